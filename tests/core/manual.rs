//! The manual says what the program does.

use std::path::{Path, PathBuf};

use matcen::report::Kind;
use matcen::{check, compile, files, game, import};

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// With `UPDATE_DOCS=1`, it rewrites the page instead.
#[test]
fn the_table_of_problems_is_current() {
    let groups: [(&str, &[&Kind]); 5] = [
        ("Importing", import::kinds::ALL),
        ("Shape, limits and draw order", check::kinds::ALL),
        ("Compiling", compile::kinds::ALL),
        ("Textures and robots in the game", game::kinds::ALL),
        ("Writing files", files::kinds::ALL),
    ];
    let mut codes: Vec<&str> = groups.iter().flat_map(|group| group.1).map(|kind| kind.code).collect();
    codes.sort_unstable();
    assert_eq!(codes.windows(2).find(|pair| pair[0] == pair[1]), None, "a code has two meanings");

    let row = |kind: &&Kind| {
        let severity = format!("{:?}", kind.severity).to_lowercase();
        format!("| `{}` | {severity} | {} | {} |\n", kind.code, kind.meaning, kind.advice)
    };
    let table = |(title, kinds): (&str, &[&Kind])| {
        format!(
            "\n## {title}\n\n| Code | Usually | Meaning | What to do |\n|---|---|---|---|\n{}",
            kinds.iter().map(row).collect::<String>()
        )
    };
    let current = std::fs::read_to_string(page("docs/problems.md")).unwrap().replace("\r\n", "\n");
    let wanted = current.split("\n## ").take(1).map(String::from).chain(groups.map(table)).collect::<String>();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(page("docs/problems.md"), &wanted).unwrap();
    } else {
        assert!(current == wanted, "docs/problems.md is out of date: run this test with UPDATE_DOCS=1");
    }
}
