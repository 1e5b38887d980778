//! Missions as other people have made them open, and `check` reports only what is wrong with them.

use matcen::format::hxm::Hxm;
use matcen::format::pig::Pig;
use matcen::format::vham::VHam;
use matcen::game::{Edition, Game, Mission};

use super::author_folder::{AuthorFolder, HOG};
use crate::support::{Desk, shared};
use crate::toy_game::{self, level};

/// The code of each warning and error that `check` reports.
fn codes_of_check(desk: &Desk, status: i32, arguments: &str) -> Vec<String> {
    let report: serde_json::Value =
        serde_json::from_str(&desk.expect(status, &format!("check {arguments} --json")).stdout).unwrap();
    let problems = report["problems"].as_array().unwrap().iter().filter(|problem| problem["severity"] != "note");
    problems.map(|problem| problem["code"].as_str().unwrap().into()).collect()
}

/// The toy game under the names of the Macintosh's demo, whose HAM has the full game's version.
fn add_demo(desk: &Desk) {
    desk.write("demo/d2demo.ham", toy_game::ham());
    desk.write("demo/d2demo.pig", toy_game::pig(toy_game::PIG_BITMAPS));
    desk.write("demo/d2demo.hog", toy_game::hog(&[("groupa.256", toy_game::palette())]));
}

#[test]
fn a_mission_of_loose_levels_opens_builds_and_is_given_back() {
    let author = AuthorFolder::new();
    std::fs::remove_file(author.desk.path(HOG)).unwrap();
    author.desk.write("one.rl2", level((7, 32), &[(2, None)], &[]));
    author.desk.write("two.rl2", level((7, 32), &[(1, None)], &[]));
    author.desk.expect(0, "list mine.mn2 --game d2").says(&["two.rl2", "1 placed"]);
    author.desk.expect(0, "check mine.mn2 --game d2");
    author.build(&["still; slot = 2"]);
    assert!(author.level("two").tables.models[&3] != author.game.tables.models[&3]);
    assert!(author.mission().packed().hog.get("one.rl2").is_some());
    author.build(&[]);
    assert!(!author.desk.path(HOG).exists());
}

#[test]
fn a_vham_counts_only_inside_a_hog() {
    let author = AuthorFolder::new();
    let desk = &author.desk;
    desk.expect(0, "convert still.matcen mine.ham --game d2");
    desk.write("mine.mn2", "zname = Mine\r\nnum_levels = 1\r\none.rl2\r\n");
    assert!(author.mission().vham.is_none());
    desk.expect(1, "check mine.mn2 --game d2").says(&["only beside the HOG"]);
    desk.write("mine.mn2", "d2x-name = Mine\r\nnum_levels = 1\r\none.rl2\r\n");
    assert_eq!(codes_of_check(desk, 0, "mine.mn2 --game d2"), [""; 0]);

    desk.write("other.hog", toy_game::hog(&[("other.ham", desk.read("mine.ham"))]));
    desk.write("mine.mn2", "!name = Mine\r\n!ham = other.ham\r\nnum_levels = 1\r\none.rl2\r\n");
    assert_eq!(author.mission().loaded_vham(), VHam::read(&desk.read("mine.ham")).ok().as_ref());
}

#[test]
fn only_vertigos_robots_have_vertigos_names() {
    let author = AuthorFolder::new();
    author.desk.expect(0, "convert still.matcen mine.ham --game d2");
    author.desk.write("d2x.ham", author.desk.read("mine.ham"));
    let name = |file: &str| author.desk.json(&format!("list {file} --game d2 --json"))["robots"][0]["name"].clone();
    assert_eq!([name("mine.ham"), name("d2x.ham")], [serde_json::Value::Null, "Compact Lifter".into()]);
}

#[test]
fn a_hog_of_300_files_is_one_too_many() {
    let author = AuthorFolder::new();
    author.edit_hog(|hog| (3..299).for_each(|number| hog.set(&format!("{number}.txt"), vec![1])));
    assert_eq!(codes_of_check(&author.desk, 0, "mine.mn2"), [""; 0]);
    author.edit_hog(|hog| hog.set("last.txt", vec![1]));
    assert_eq!(codes_of_check(&author.desk, 0, "mine.mn2"), ["full-hog"]);
}

#[test]
fn nothing_is_lent_where_the_cast_is_unknown() {
    let author = AuthorFolder::new();
    let past_the_table = level((7, 32), &[(2, None), (70, None)], &[]);
    let for_xl = level((27, 40), &[(2, None)], &[]);
    let plain = level((7, 32), &[(2, None)], &[]);
    for (level, may_lend) in [(past_the_table, false), (for_xl, false), (plain, true)] {
        author.desk.write(HOG, toy_game::hog(&[("one.rl2", level)]));
        assert_eq!(author.try_build("", &["arm; slot = 2"]).is_ok(), may_lend);
    }
    assert!(author.try_build("", &["arm; slot = 2; borrow = []"]).is_err(), "only the named lenders lend");
}

#[test]
fn one_bad_file_or_model_hides_no_other() {
    let author = AuthorFolder::new();
    author.build(&["still; slot = 2", "arm; slot = 1"]);
    author.edit_files("one", |files| {
        let mut model = files.hxm.models.get(2).unwrap().to_model(2);
        model.polymodel.data[..2].fill(0x77);
        files.hxm.models.set(2, matcen::format::ModelEntry::new(&model));
        let mut model = files.hxm.models.get(3).unwrap().to_model(3);
        model.polymodel.radius = matcen::model::Fix::nearest(1.0);
        files.hxm.models.set(3, matcen::format::ModelEntry::new(&model));
    });
    author.edit_hog(|hog| hog.set("two.hxm", b"HMX! cut".into()));
    author.desk.expect(1, "check mine.mn2 --game d2").says(&["in two.hxm", "Model 2:", "Model 3:"]);
    author.desk.expect(0, "list mine.hog --game d2").says(&["in two.hxm", "2 models"]);
    author.desk.expect(0, "convert mine.hog out.matcen --game d2 --robot 2");
}

#[test]
fn an_hxm_of_statistics_only_passes() {
    let author = AuthorFolder::new();
    author.set_strength("one", 2, 12.0);
    author.desk.write("stats.hxm", author.files("one").hxm.write());
    for game in ["", " --game d2"] {
        assert_eq!(codes_of_check(&author.desk, 0, &format!("stats.hxm{game}")), [""; 0]);
    }
}

#[test]
fn a_mission_for_the_full_game_gets_one_line_from_the_demo() {
    let author = AuthorFolder::new();
    add_demo(&author.desk);
    let mut record = author.game.tables.robots[&0].clone();
    record.model = 150;
    record.set_stats(&toml::from_str("weapon = 60").unwrap());
    let mut hxm = Hxm::default();
    (40..62).for_each(|number| hxm.robots.set(number, record.clone()));
    author.edit_hog(|hog| hog.set("one.hxm", hxm.write()));
    assert_eq!(codes_of_check(&author.desk, 0, "mine.mn2 --game demo"), ["full-game"]);
}

#[test]
fn a_file_made_with_the_demo_says_so() {
    let author = AuthorFolder::new();
    add_demo(&author.desk);
    assert_eq!(Game::open(&author.desk.path("demo")).unwrap().edition, Edition::Descent2Demo);
    author.desk.expect(0, "convert still.matcen l.hxm --game demo --robot 2").says(&["works only with the demo"]);
}

#[test]
fn a_file_of_one_game_never_takes_the_others_texture_list() {
    let desk = toy_game::desk();
    desk.write("d1/descent.pig", toy_game::descent1_pig());
    desk.write("d1/descent.hog", toy_game::hog(&[("palette.256", toy_game::palette())]));
    desk.expect(0, "convert drone.glb l.hx1 --game d1 --robot 0");
    desk.expect(0, "convert drone.glb m.hxm --game d2 --robot 0");
    for arguments in ["l.hx1 --game d2", "m.hxm --game d1"] {
        let listed = desk.json(&format!("list {arguments} --json"));
        let textures = listed["models"][0]["textures"].as_array().unwrap();
        assert!(textures.iter().all(|name| !name.as_str().unwrap().starts_with("rbot")), "{listed}");
    }
}

#[test]
#[cfg(unix)]
fn an_hx1_that_would_end_the_installed_game_says_so() {
    use std::os::unix::fs::PermissionsExt;
    let desk = toy_game::descent1_desk();
    desk.write("bin/d1x-rebirth", b"\x7FELF\x02 D1X-Rebirth v0.58.1");
    std::fs::set_permissions(desk.path("bin/d1x-rebirth"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let warns = |options: &str| {
        let mut command = desk.command(&format!("convert drone.glb l.hx1 --game d1 --robot 0{options}"));
        String::from_utf8(command.env("PATH", desk.path("bin")).output().unwrap().stderr).unwrap().contains("would end")
    };
    assert_eq!([warns(""), warns(" --long-records")], [true, false]);
}

#[test]
fn the_macintoshs_pigs_have_two_colours_exchanged() {
    let first_pixel = |size: usize| {
        let mut pig = toy_game::pig(1);
        pig.resize(size, 0);
        Pig::read(&pig).unwrap().bitmaps[0].pixels().unwrap()[0]
    };
    assert_eq!([first_pixel(4_929_683), first_pixel(4_929_684)], [0, 255]);
}

#[test]
#[ignore = "needs ../shared"]
fn only_the_shareware_leaves_lines_of_its_table_out() {
    let desk = Desk::new();
    let shareware = Game::open(&shared("game-data/d1-shareware")).unwrap();
    let file = |name| std::fs::read(matcen::format::disk::find_file(&shareware.folder, name).unwrap()).unwrap();
    let mut registered = file("descent.pig");
    registered.resize(7_640_220, 0);
    desk.write("d1/descent.pig", registered);
    desk.write("d1/descent.hog", file("descent.hog"));
    let entries = |game: &Game| game.tables.texture_list.len();
    assert!(entries(&Game::open(&desk.path("d1")).unwrap()) > entries(&shareware));
}

#[test]
fn a_level_with_a_boss_has_no_reactor() {
    use matcen::format::level::{Occupant, OccupantKind, room};
    let author = AuthorFolder::new();
    let kinds =
        [OccupantKind::Robot(2, matcen::model::Behaviour::Still), OccupantKind::Reactor { number: 0, model: 1 }];
    let level = room(&kinds.map(|kind| Occupant { kind, radius: 5.0 }), "groupa");
    author.desk.write(HOG, toy_game::hog(&[("one.rl2", level)]));
    let reactors = |stats| Mission::cast(&author.mission(), &author.game, &[(2, &toml::from_str(stats).unwrap())]);
    assert_eq!(["", "boss = 1"].map(|stats| reactors(stats).unwrap().reactors().len()), [1, 0]);
}
