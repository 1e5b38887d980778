//! Robots for each level, added robots and weapons, balance, and the players' zip.

use std::io::Read;

use matcen::format::level::{Occupant, OccupantKind, room, with_player_beside};
use matcen::format::mission_file::MissionFile;
use matcen::format::weapon::Weapon;
use matcen::format::{hog::Hog, project};
use matcen::game::Mission;
use matcen::mission::Publication;
use matcen::model::{Behaviour, WeaponId};
use serde_json::json;

use super::author_folder::{AuthorFolder, HOG, small_robot};
use crate::support::{Desk, codes, shared};
use crate::toy_game::{self, level};

const WEAPON: &str =
    "[[weapon]]\nname = 'Acid bolt'\nbased_on = 1\ndamage = 25\nhoming = true\nsource = 'still.matcen'";

/// An author whose first level places robots 2 and 66, and whose second places robot 2 three times.
fn author() -> AuthorFolder {
    let author = AuthorFolder::new();
    let levels =
        [("one.rl2", level((7, 32), &[(2, None), (66, None)], &[])), ("two.rl2", level((7, 32), &[(2, None); 3], &[]))];
    author.desk.write(HOG, toy_game::hog(&levels));
    author
}

fn parts_of(author: &AuthorFolder, level: &str, robot: usize) -> usize {
    author.level(level).tables.robot_model(robot).unwrap().polymodel.submodels.len()
}

fn unpacked(desk: &Desk, name: &str) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(desk.read(name))).unwrap();
    let file = |index| {
        let mut file = zip.by_index(index).unwrap();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(file.name_raw()).into_owned(), bytes)
    };
    (0..3).map(file).collect()
}

#[test]
fn one_slot_holds_different_robots_in_different_levels() {
    let author = AuthorFolder::new();
    author.build(&["arm; slot = 1; levels = ['one']", "arms; slot = 1; levels = ['TWO.rl2']"]);
    assert_eq!(["one", "two"].map(|level| parts_of(&author, level, 1)), [2, 3]);
    author.build(&["arms; slot = 1; levels = ['one']", "still; slot = 1"]);
    assert_eq!(["one", "two"].map(|level| parts_of(&author, level, 1)), [3, 1], "an entry for all levels gives way");
    let error = |robots: &[&str]| author.try_build("", robots).unwrap_err().to_string();
    assert!(
        error(&["arm; slot = 1; levels = ['one']", "arms; slot = 1; levels = ['one', 'two']"])
            .contains("another entry")
    );
    assert!(error(&["arm; levels = ['three']"]).contains("no level \"three\""));
}

#[test]
fn joints_are_shared_out_over_all_entries_of_a_level() {
    let author = AuthorFolder::new();
    author.desk.write(HOG, toy_game::hog(&[("one.rl2", level((7, 32), &[(0, None), (1, None), (2, None)], &[]))]));
    author
        .save("download", &matcen::model::Robot { rigging: matcen::model::Rigging::Derived, ..small_robot(6, 1, 2.0) });
    author.build(&["download; slot = 0", "download; slot = 1", "download; slot = 2"]);
    // The game has 45 joint slots, and each limb takes 5. The last robot's are in runs too short for three limbs.
    assert_eq!([0, 1, 2].map(|robot| parts_of(&author, "one", robot) - 1), [3, 3, 2]);
}

#[test]
fn a_level_gives_its_room_to_the_robots_that_it_shows() {
    let author = AuthorFolder::new();
    let levels = [("one.rl2", level((7, 32), &[(0, None)], &[])), ("two.rl2", level((7, 32), &[(2, None)], &[]))];
    author.desk.write(HOG, toy_game::hog(&levels));
    author
        .save("download", &matcen::model::Robot { rigging: matcen::model::Rigging::Derived, ..small_robot(7, 1, 2.0) });
    let built = author.try_build("", &["download; slot = 0", "download; slot = 2"]).unwrap();
    assert_eq!([parts_of(&author, "one", 0), parts_of(&author, "two", 2)], [8, 8]);
    assert!(built.contributions().all(|(_, it)| !codes(&it.problems).contains(&"fewer-joints")));
}

#[test]
fn an_added_robot_fires_an_added_weapon_and_all_of_it_is_taken_back() {
    let author = author();
    let [hog, mn2] = [HOG, "mine.mn2"].map(|name| author.desk.read(name));
    author.try_build(WEAPON, &["arms; slot = 'new'; stats.weapon = 'acid bolt'"]).unwrap();
    assert_eq!(author.desk.read("mine.mn2"), [b"z", &mn2[..]].concat());
    assert!(String::from_utf8(author.desk.read("r.toml")).unwrap().contains("number = 66"));
    let game = author.level("one");
    assert_eq!(game.tables.robots[&66].stats().weapon, Some(WeaponId::Number(62)));
    let Weapon::Model { outer, inner: None } = game.tables.surroundings.weapons[62] else {
        panic!("it is still a sprite")
    };
    let entries = game.tables.models[&outer].texture_run();
    assert!(
        !entries.is_empty() && entries.map(|it| game.tables.bitmap_at(it).unwrap()).all(|it| game.art.is_replaced(it))
    );
    let record = &game.tables.surroundings.weapon_records[&62];
    assert_eq!([record.number("damage", 4), record.number("speed", 0)], [Some(25.0), Some(90.0)]);
    assert_eq!(super::poses(&game, 66), super::source_poses(&author.desk, "arms.matcen"));
    let own_radius = author.mission().vham.unwrap().lists.models[1].radius();
    assert!((own_radius - small_robot(2, 1, 3.0).radius()).abs() < 0.01, "DOS collides with the V-HAM's radius");
    super::assert_only_changed(&author.game, &author.level("two"), &[0, 1]);
    author.desk.expect(0, "check mine.mn2 --game d2");
    author.desk.expect(0, "build r.toml").says(&["up to date"]);

    author.build(&[]);
    assert!(author.desk.read(HOG) == hog && author.desk.read("mine.mn2") == mn2);
}

#[test]
fn a_vham_that_the_mission_has_is_extended_and_added_robots_keep_their_numbers() {
    let author = author();
    author.desk.expect(0, "convert still.matcen mine.ham --game d2");
    author.edit_hog(|hog| hog.set("mine.ham", author.desk.read("mine.ham")));
    author.desk.write("mine.mn2", "zname = Mine\r\nnum_levels = 2\r\none.rl2\r\ntwo.rl2\r\n");
    let before = [HOG, "mine.mn2"].map(|name| author.desk.read(name));
    assert_eq!(author.build(&["arm; slot = 'new'", "arms; slot = 'new'"]), [67, 68]);
    assert_eq!(author.build(&["arms; slot = 'new'; number = 68"]), [68]);
    assert_eq!([66, 68].map(|robot| parts_of(&author, "two", robot)), [1, 3]);
    author.build(&[]);
    assert!([HOG, "mine.mn2"].map(|name| author.desk.read(name)) == before);
}

#[test]
fn a_weapon_that_would_break_the_game_is_refused_at_its_line() {
    let author = author();
    let before = author.desk.read(HOG);
    let weapon = |name: &str, keys: &str| format!("[[weapon]]\nname = '{name}'\nbased_on = 1\n{keys}\n");
    for (keys, wanted) in [
        ("speed = 0", "line 6: speed is 0"),
        ("mass = 1\nlifetime = -1", "line 7: lifetime is -1"),
        ("child = 40", "line 6: there is no weapon 40"),
        ("wall_clip = 9", "line 6: Descent 2 has no video clip 9"),
        ("bounce = 'often'", "line 6: \"often\" is not one of"),
        ("damag = 5", "line 6: a weapon has no key `damag`"),
    ] {
        author.recipe(&weapon("Bolt", keys), &[]);
        author.desk.expect(2, "build r.toml").says(&[wanted]);
    }
    author.recipe(&(1..=8).map(|number| weapon(&format!("Bolt {number}"), "")).collect::<String>(), &[]);
    author.desk.expect(2, "build r.toml").says(&["line 32", "can add 7 weapons"]);
    author.recipe(&weapon("Plasma", ""), &[]);
    author.desk.expect(2, "build r.toml").says(&["choose another name"]);
    assert!(author.desk.read(HOG) == before);
}

#[test]
fn an_entry_may_set_statistics_alone_and_list_shows_the_balance() {
    let author = author();
    let entries = "[[robot]]\nslot = 2\nstats = { strength = 45, fire_wait = 0.5 }\n\
                   [[robot]]\nslot = 2\nlevels = ['two']\nstats.strength = 95";
    author.recipe(entries, &[]);
    author.desk.expect(0, "build r.toml").says(&["Robot 2 (Spider Processor): statistics in two.rl2"]);
    assert_eq!(author.files("two").hxm.models.iter().len(), 0);
    let sheet = author.desk.json("list mine.mn2 --game d2 --json")["balance"].clone();
    let row =
        |index: usize| ["strength", "hits_to_kill", "damage_per_second", "placed"].map(|key| sheet[index][key].clone());
    // On Hotshot the toy game's laser does 10, and the robots' weapon 5.
    assert_eq!(row(0), [json!(45.0), json!({"laser": 5}), json!(10.0), json!({"one.rl2": 1})]);
    assert_eq!(row(1), [json!(95.0), json!({"laser": 10}), json!(10.0), json!({"two.rl2": 3})]);
    author
        .desk
        .expect(0, "list mine.hog --game d2 --difficulty insane")
        .says(&["Balance on Insane", "14.0  3 in two.rl2"]);
    let info = author.desk.json("info mine.hog --entry two.hxm --robot 2 --game d2 --json");
    assert_eq!(info["balance"]["hits_to_kill"], sheet[1]["hits_to_kill"]);
}

#[test]
fn a_build_says_what_a_boss_and_a_behaviour_really_do() {
    let author = author();
    let robot = Occupant { kind: OccupantKind::Robot(2, Behaviour::Still), radius: 5.0 };
    let reactor = Occupant { kind: OccupantKind::Reactor { number: 0, model: 1 }, radius: 5.0 };
    author.edit_hog(|hog| hog.set("one.rl2", room(&[robot, reactor], "groupa")));
    author.recipe("[[robot]]\nslot = 2\nstats = { boss = 1, behaviour = 'snipe' }", &[]);
    let wanted = ["one.rl2 loses its reactor", "two.rl2 has 3 bosses", "does nothing to the 4 robots"];
    author.desk.expect(0, "build r.toml").says(&wanted);
}

#[test]
fn a_project_takes_its_statistics_weapon_and_credits_into_any_slot() {
    let author = author();
    let entry = "arm; slot = 1; stats.weapon = 'Acid bolt'; author = 'Ada'; name = 'Spitter'; terms = 'CC0'";
    let built = author.try_build(WEAPON, &[entry]).unwrap();
    let mut robot = built.entries[0].result.clone().unwrap().model.unwrap().compiled.robot;
    robot.stats = author.mission().game_in("one", &built.game).unwrap().statistics_of(1).unwrap();
    robot.stats.weapon = Some(WeaponId::Added("Acid bolt".into()));
    author.save("spitter", &robot);
    assert!(project::read(&author.desk.read("spitter.matcen")).unwrap().weapons[0].model.is_some());
    let fights = |slot: usize| {
        let game = author.level("two");
        (game.tables.robots[&slot].stats(), game.tables.surroundings.weapon_records[&62].clone())
    };
    let before = fights(1);
    author.build(&["spitter; slot = 0"]);
    assert_eq!(fights(0), before);
    author.desk.expect(0, "info spitter.matcen --game d2").says(&["Name: Spitter", "Author: Ada"]);
    author.desk.expect(0, "play spitter.matcen --game d2 --out room");
    assert!(Mission::open(&author.desk.path("room/matcen.hog")).unwrap().loaded_vham().is_some());
    author.desk.expect(1, "convert spitter.matcen l.hxm --game d2 --robot 0").says(&["only where a recipe builds it"]);
}

#[test]
fn a_fitted_project_is_not_fitted_again() {
    let author = author();
    author.desk.expect(0, "convert claw.glb claw.matcen --fit 60");
    let built = author.try_build("", &["claw; slot = 1; fit = true"]).unwrap();
    assert!(built.entries[0].result.clone().unwrap().model.unwrap().compiled.unlikeness.is_none());
}

#[test]
fn publish_writes_the_same_zip_twice_and_touches_none_of_the_authors_files() {
    let author = author();
    author.desk.write("mine.txt", "Made in a weekend.");
    author.recipe(WEAPON, &["arms; slot = 'new'; author = 'Ada'; terms = 'CC0'", "arm; slot = 2"]);
    let files = || [HOG, "mine.mn2", "r.toml"].map(|name| author.desk.read(name));
    let before = files();
    author.desk.expect(0, "publish r.toml a.zip");
    assert!(files() == before && !author.desk.path("mine.hog.bak").exists());
    author.desk.expect(0, "build r.toml");
    author.desk.expect(0, "publish r.toml b.zip");
    assert!(author.desk.read("a.zip") == author.desk.read("b.zip"));

    let [(mn2, description), (hog, bytes), (txt, text)] = &unpacked(&author.desk, "a.zip")[..] else { panic!() };
    assert_eq!([mn2, hog, txt], ["mine.mn2", "mine.hog", "mine.txt"]);
    let hog = Hog::read(bytes).unwrap();
    assert!(description.starts_with(b"zname") && hog.get("mine.ham").is_some() && hog.get("matcen.rec").is_none());
    let text = String::from_utf8_lossy(text);
    for wanted in ["Made in a weekend.", "one.rl2\r\n  two.rl2", "It needs OpenGL", "arms, by Ada. CC0"] {
        assert!(text.contains(wanted), "{text}");
    }
    author.desk.expect(2, "publish r.toml mine.hog").says(&[".zip"]);
}

#[test]
fn publish_refuses_a_mission_that_would_end_the_game() {
    let author = author();
    author.recipe("", &[]);
    author.desk.write("mine.mn2", "zname = Mine\r\nnum_levels = 2\r\none.rl2\r\nlost.rl2\r\n");
    author.desk.expect(1, "publish r.toml a.zip").says(&["[missing-vham]", "[missing-level]"]);
    assert!(!author.desk.path("a.zip").exists());
}

#[test]
fn publish_chooses_the_engine_and_the_form_of_an_hx1() {
    let desk = toy_game::descent1_desk();
    desk.write("r.toml", "game = 'd1'\n[[robot]]\nsource = 'drone.glb'\nslot = 0\n");
    let text = |options: &str| {
        desk.expect(0, &format!("publish r.toml a.zip{options}"));
        String::from_utf8(unpacked(&desk, "a.zip").remove(2).1).unwrap()
    };
    assert!(text("").contains("except 64-bit") && !text("").contains("OpenGL"));
    assert!(text(" --long-records").contains("D1X-Redux") && text(" --engine opengl").contains("OpenGL"));
}

#[test]
fn play_starts_in_a_level_and_beside_a_robot() {
    let author = author();
    let robot = |number| Occupant { kind: OccupantKind::Robot(number, Behaviour::Still), radius: 5.0 };
    let second = room(&[robot(0), robot(1), robot(1), robot(1), robot(1)], "groupa");
    author.edit_hog(|hog| hog.set("two.rl2", second.clone()));
    let recipe = author.recipe("", &["still; slot = 0"]);
    let publication = Publication::new(&recipe, &author.game, &author.options, &Default::default()).unwrap();
    let levels = |mission: Mission| MissionFile::read(&mission.description_bytes.unwrap()).levels;
    assert_eq!(levels(publication.starting_at(None, None).unwrap()), ["one.rl2", "two.rl2"]);
    assert_eq!(levels(publication.starting_at(Some("TWO"), None).unwrap()), ["two.rl2"]);
    let beside = publication.starting_at(None, Some(0)).unwrap();
    assert!(beside.hog.get("two.rl2") != Some(&second) && levels(beside) == ["two.rl2"]);
    assert!(publication.starting_at(Some("one"), Some(0)).unwrap_err().reason.contains("does not place robot 0"));
    assert!(codes(&publication.build.problems).iter().all(|code| *code != "hidden-file"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_player_is_put_near_every_robot_of_the_demo() {
    let hog = Hog::read(
        &std::fs::read(matcen::format::disk::in_any_case(&shared("game-data/d2-demo").join("d2demo.hog"))).unwrap(),
    )
    .unwrap();
    for (name, level) in hog.files_of_type("sl2") {
        for placed in matcen::format::level::Population::read(level).unwrap().placed {
            let moved = with_player_beside(level, placed.robot).unwrap().unwrap();
            assert!(moved != level && moved.len() == level.len(), "{name}");
        }
    }
}

#[test]
fn watch_builds_again_when_a_level_editor_saves_the_hog() {
    use std::io::{BufRead, BufReader};
    let author = author();
    author.recipe("", &["still; slot = 2"]);
    let mut watching =
        author.desk.command("build r.toml --watch").stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watching.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("Watching")));
    author.edit_hog(|hog| hog.set("three.rl2", level((7, 32), &[(2, None)], &[])));
    assert!(lines.any(|line| line.starts_with("Watching")));
    watching.kill().unwrap();
    watching.wait().unwrap();
    assert_eq!(author.files("three").hxm.models.iter().len(), 1);
}

#[test]
#[ignore = "needs ../shared"]
fn with_the_demo_a_vham_comes_with_the_models_that_the_game_frees_for_it() {
    let desk = Desk::new();
    let folder = shared("game-data/d2-demo");
    desk.write("r.toml", "[[robot]]\nsource = 'drone.glb'\nslot = 'new'\n");
    assert!(desk.command("build r.toml --game").arg(&folder).output().unwrap().status.success());
    let game = matcen::game::Game::open(&folder).unwrap();
    let hxm = Mission::open(&desk.path("r.hog")).unwrap().custom_files("room").unwrap().hxm;
    let mut weapon_models = game.tables.surroundings.weapons.iter().flat_map(|weapon| weapon.models());
    assert!(
        weapon_models.all(|slot| hxm.models.get(slot).map(|it| it.data()) == Some(game.tables.models[&slot].data()))
    );
}
