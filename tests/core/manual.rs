//! The manual says what the program does.

use std::path::{Path, PathBuf};

use matcen::cli::Wording;
use matcen::format::weapon::FieldKind;
use matcen::model::{Boss, Field, Stats, names};
use matcen::report::Kind;
use matcen::{check, compile, files, game, import};

use crate::toy_game;

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

#[test]
fn the_table_of_problems_is_current() {
    let groups: [(&str, &[&Kind]); 10] = [
        ("Opening files", matcen::open::problems::ALL),
        ("Importing", import::problems::ALL),
        ("Shape, limits and draw order", check::problems::ALL),
        ("Images", matcen::texture::problems::ALL),
        ("Fitting", matcen::fit::problems::ALL),
        ("Compiling", compile::problems::ALL),
        ("The game's textures", game::problems::ALL),
        ("Building for a slot", matcen::build::problems::ALL),
        ("Levels and missions", matcen::mission::problems::ALL),
        ("Writing files", files::problems::ALL),
    ];
    let mut codes: Vec<&str> = groups.iter().flat_map(|group| group.1).map(|kind| kind.code).collect();
    codes.sort_unstable();
    assert_eq!(codes.windows(2).find(|pair| pair[0] == pair[1]), None, "a code has two meanings");

    let row = |kind: &&Kind| {
        let severity = format!("{:?}", kind.severity).to_lowercase();
        format!(
            "| `{}` | {severity} | {} | {} |\n",
            kind.code,
            kind.meaning,
            Wording::Options.after(kind.advice, kind.choice)
        )
    };
    let table = |(title, kinds): (&str, &[&Kind])| {
        format!(
            "\n## {title}\n\n| Code | Usually | Meaning | What to do |\n|---|---|---|---|\n{}",
            kinds.iter().map(row).collect::<String>()
        )
    };
    hold_sections("docs/problems.md", groups.map(table).concat());
}

#[test]
fn the_tables_of_statistics_and_names_are_current() {
    let mut descent1 = game::Game::default();
    descent1.edition = game::Edition::Descent1;
    let mut text = String::from("\n## Keys\n\n| Key | Meaning |\n|---|---|\n");
    for line in Stats::TABLE {
        let five = if matches!(line.field, Field::Five(..)) { " *" } else { "" };
        let ignored = if descent1.reads_statistic(line.key) { "" } else { " †" };
        text += &format!("| `{}`{five}{ignored} | {} |\n", line.key, line.help);
    }
    text += "\n## Keys of an added weapon\n\n| Key | Meaning |\n|---|---|\n";
    for field in matcen::format::weapon::FIELDS {
        let values = match field.kind {
            FieldKind::Five(_) => " *".into(),
            FieldKind::Keyword(words) => format!(": {}", words.join(", ")),
            _ => String::new(),
        };
        text += &format!("| `{}`{values} | {} |\n", field.key, field.help);
    }
    text += "\n## Bosses\n\n| `boss` | Acts as | Releases robots |\n|--:|---|---|\n";
    for boss in Boss::ALL {
        let released: Vec<String> = boss.releases.iter().map(usize::to_string).collect();
        text += &format!("| {} | {} | {} |\n", boss.code, boss.summary, released.join(", "));
    }
    for (title, table) in [("Robots", names::ROBOTS), ("Weapons", names::WEAPONS), ("Powerups", names::POWERUPS)] {
        let labels: Vec<String> = table.iter().map(|(number, _)| table.label(number)).collect();
        let rows: String = labels.chunks(5).map(|row| format!("| {} |\n", row.join(" | "))).collect();
        text += &format!("\n## {title}\n\n| | | | | |\n|---|---|---|---|---|\n{rows}");
    }
    hold_sections("docs/statistics.md", text);
}

/// Holds a page to these `sections` after its opening. With `UPDATE_DOCS=1`, it rewrites the page instead.
fn hold_sections(name: &str, sections: String) {
    let current = std::fs::read_to_string(page(name)).unwrap().replace("\r\n", "\n");
    let wanted = current.split("\n## ").take(1).collect::<String>() + &sections;
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(page(name), &wanted).unwrap();
    } else {
        assert!(current == wanted, "{name} is out of date: run this test with UPDATE_DOCS=1");
    }
}

fn pages() -> Vec<PathBuf> {
    let docs = page("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([page("README.md")]).collect()
}

#[test]
fn every_link_leads_somewhere() {
    for path in pages() {
        for rest in std::fs::read_to_string(&path).unwrap().split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            if link.contains("://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            assert!(anchor.is_empty() || anchors(&target).contains(&anchor.into()), "{}: {link}", path.display());
        }
    }
}

/// The anchors that GitHub gives to the headings of a page.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        words.replace(|letter: char| !letter.is_alphanumeric() && !" -".contains(letter), "").replace(' ', "-")
    };
    std::fs::read_to_string(page).unwrap().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// The arguments of each command that a page shows as a block, with the toy game and its robot for the real ones.
fn commands(text: &str) -> Vec<String> {
    let lines = text
        .lines()
        .filter_map(|line| line.strip_prefix("    matcen ").or(line.strip_prefix("    cargo run --release -- ")));
    let for_toy_game = |line: &str| {
        let words: Vec<&str> = line.split(" > ").next().unwrap().split(' ').collect();
        let word = |at: usize| match (words[at.saturating_sub(1)], words[at]) {
            ("--robot" | "--replace", _) => "1",
            (_, "DIR") => "d2",
            (_, "DIR/groupa.pig") => "d2/GroupA.PIG",
            (_, "Hull=rbot056") => "Hull=rbot012",
            (_, "descent2.ham" | "DIR/descent2.ham") => "d2/DESCENT2.HAM",
            // Everything short of starting the game.
            (_, "play") => "play --out played",
            (_, word) => word,
        };
        (0..words.len()).map(word).collect::<Vec<_>>().join(" ")
    };
    lines.map(for_toy_game).collect()
}

#[test]
fn the_commands_that_the_manual_shows_work() {
    let mut count = 0;
    for path in pages() {
        let desk = toy_game::desk();
        desk.write("d2/DESCENT2.HAM", toy_game::ham_with_other_models());
        for sample in page("sample_models").read_dir().unwrap().map(|entry| entry.unwrap()) {
            desk.write(
                &format!("sample_models/{}", sample.file_name().display()),
                std::fs::read(sample.path()).unwrap(),
            );
        }
        let recipe = String::from_utf8(desk.read("mission.toml")).unwrap();
        desk.write("sample_models/mission.toml", recipe.replace("slot = 38", "slot = 1"));
        desk.write("robot.glb", desk.read("drone.glb"));
        for command in commands(&std::fs::read_to_string(&path).unwrap()) {
            desk.expect(0, &command);
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} commands were found");
}
