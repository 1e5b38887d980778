//! Who is in a mission, and what a build makes of that.

use std::collections::BTreeSet;

use matcen::format::level::{Drop, Placed, Population};
use matcen::game::{CustomFiles, Game, Mission};
use matcen::mission::Recipe;
use serde_json::json;

use crate::support::{Desk, sample, shared};
use crate::toy_game::{self, level};

#[test]
fn levels_of_every_version_give_the_same_population() {
    let placed = vec![Placed { robot: 3, drop: Drop::Robot(14) }, Placed { robot: 20, drop: Drop::Usual }];
    let wanted = Population { placed, generators: vec![vec![1, 19], vec![]], ..Population::default() };
    for versions in [(1, 22), (1, 25), (5, 31), (7, 32), (8, 32), (27, 40)] {
        let wanted = Population { has_spawning_triggers: versions.0 > 8, ..wanted.clone() };
        let bytes = level(versions, &[(3, Some(14)), (20, None)], &[&[1, 19], &[]]);
        assert_eq!(Population::read(&bytes).as_ref(), Ok(&wanted), "{versions:?}");
        assert!(Population::read(&bytes[..bytes.len() - 1]).is_err());
    }
}

/// Level one places robot 2, which drops robot 3, and level two has a generator of robot 1.
fn mission_desk(entries: &str) -> Desk {
    let desk = toy_game::desk();
    let levels =
        [("one.rl2", level((7, 32), &[(2, Some(3)), (2, None)], &[])), ("two.rl2", level((7, 32), &[], &[&[1]]))];
    desk.write("mine.hog", toy_game::hog(&levels));
    desk.write("mine.mn2", "name = Mine\nnum_levels = 2\none.rl2\ntwo.rl2\n");
    desk.write("r.toml", format!("game = 'd2'\nmission = 'mine.mn2'\n{entries}"));
    desk
}

#[test]
fn list_shows_the_cast_in_text_and_json() {
    let desk = mission_desk("");
    desk.expect(0, "list mine.mn2").says(&[
        "1 Medium Lifter",
        "made by 1 generator",
        "2 placed",
        "dropped by Spider Processor",
    ]);
    let listed = desk.json("list mine.hog --game d2 --json");
    let one = json!({"level": "one.rl2", "placed": 0, "generators": 0, "dropped_by": [2], "released_by": []});
    assert_eq!(listed["cast"][2], json!({"robot": 3, "name": "Class 1 Drone", "levels": [one]}));
    assert_eq!(listed["levels"], json!(["one.rl2", "two.rl2"]));
}

#[test]
fn drops_and_bosses_bring_in_robots_that_no_level_names() {
    let desk = mission_desk("");
    let mission = Mission::open(&desk.path("mine.hog")).unwrap();
    let game = Game::open(&desk.path("d2")).unwrap();
    let [dropper, boss] = ["drop = { kind = 'robot', id = 0 }", "boss = 22"].map(|text| toml::from_str(text).unwrap());
    let cast = mission.cast(&game, &[(3, &dropper), (0, &boss)]).unwrap();
    assert_eq!(cast.robots(), BTreeSet::from([0, 1, 2, 3, 37]));
    assert_eq!(cast.of_level("one.rl2").unwrap().spawned(), BTreeSet::from([37]));
}

#[test]
fn a_build_takes_its_slots_and_lenders_from_robots_that_never_appear() {
    // Robot 2 is nearest to the drone in size, but it is shown.
    mission_desk("[[robot]]\nsource = 'drone.glb'\n").expect(0, "build r.toml").says(&["Robot 0 (Medium Hulk)"]);
    // Robot 2 has no joints. Robot 1 has the most, but it is shown.
    let desk = mission_desk("[[robot]]\nsource = 'claw.glb'\nreplace = 'spider processor'\n");
    desk.expect(0, "build r.toml").says(&["Robot 0 lent its joints"]);
    let files = Mission::open(&desk.path("mine.hog")).unwrap().custom_files("one").unwrap();
    assert!(files.hxm.robots.get(1).is_none() && files.hxm.robots.get(2).unwrap().joint_slots().count() > 0);
}

#[test]
fn an_entry_keeps_its_slot_once_a_level_shows_that_robot() {
    let desk = mission_desk("[[robot]]\nsource = 'drone.glb'\n");
    let set_level = |robot: u8| {
        let mut mission = Mission::open(&desk.path("mine.hog")).unwrap();
        mission.hog.set("two.rl2", level((7, 32), &[(robot, None)], &[]));
        desk.write("mine.hog", mission.hog.write());
    };
    set_level(2);
    desk.expect(0, "build r.toml").says(&["Robot 0 (Medium Hulk)"]);
    // Robot 1 is now the only one that never appears.
    set_level(0);
    desk.expect(0, "build r.toml").says(&["Robot 0 (Medium Hulk)", "up to date"]);
}

#[test]
fn a_second_build_compiles_only_what_has_changed() {
    // No other test uses these sizes, so none shares what this process remembers.
    let entries = |radius| {
        format!("[[robot]]\nsource = 'drone.glb'\nradius = 4.321\n[[robot]]\nsource = 'drone.glb'\nradius = {radius}\n")
    };
    let options = matcen::mission::MissionOptions::default();
    let remembered = |entries: String| {
        let desk = mission_desk(&entries);
        let recipe = Recipe::read(&desk.path("r.toml")).unwrap();
        let game = Game::open(&desk.path("d2")).unwrap();
        let built = matcen::mission::plan(&recipe, &game, &options, &Default::default()).unwrap();
        Vec::from_iter(built.entries.into_iter().map(|entry| entry.result.unwrap().model.unwrap().compiled.was_cached))
    };
    assert_eq!(remembered(entries(5.432)), [false, false]);
    assert_eq!(remembered(entries(6.543)), [true, false]);
}

#[test]
#[cfg(not(windows))]
fn another_process_takes_up_the_results_and_writes_the_same() {
    let desk = mission_desk("[[robot]]\nsource = 'claw.glb'\nslot = 1\nfit = 100\n");
    let authors = desk.read("mine.hog");
    let build = || {
        desk.write("mine.hog", &authors);
        (desk.expect(0, "build r.toml").stderr, desk.read("mine.hog"))
    };
    let rewrite_results = |change: fn(&[u8]) -> Vec<u8>| {
        for entry in desk.path(".cache/matcen/builds").read_dir().unwrap().flatten() {
            std::fs::write(entry.path(), change(&std::fs::read(entry.path()).unwrap())).unwrap();
        }
    };
    fn reworded(file: &[u8]) -> Vec<u8> {
        str::from_utf8(&file[4..]).unwrap().replace("Simplified from", "Remembered from").into()
    }
    let first = build();
    assert!(build() == first);
    rewrite_results(|file| [&file[..4], &reworded(file)].concat());
    assert!(build() == first, "a result that fails its checksum is worked out again");
    rewrite_results(|file| [&crc32fast::hash(&reworded(file)).to_le_bytes()[..], &reworded(file)].concat());
    assert!(build().0.contains("Remembered from"));
    rewrite_results(|file| file[..file.len() / 2].into());
    assert!(build() == first, "a result that is cut short is worked out again");
}

#[test]
fn a_robot_that_a_generator_makes_becomes_spawnable() {
    let spawn_points = |more: &str| {
        let desk = mission_desk(&format!("[[robot]]\nsource = 'hulk.glb'\nslot = 1\n{more}"));
        desk.write("hulk.glb", std::fs::read(sample("hulk.glb")).unwrap());
        desk.expect(0, "build r.toml");
        desk.json("info mine.hog --robot 1 --game d2 --json")["budget"]["spawn_points"].as_u64().unwrap()
    };
    assert!(spawn_points("") <= 199 && spawn_points("spawnable = false") > 199);
}

#[test]
fn stored_model_data_is_compiled_afresh_where_it_is_spawned() {
    let desk = mission_desk("[[robot]]\nsource = 'hulk.glb'\nslot = 2\n");
    desk.write("hulk.glb", std::fs::read(sample("hulk.glb")).unwrap());
    desk.expect(0, "build r.toml");
    desk.expect(0, "convert mine.hog whole.matcen --robot 2 --game d2");
    desk.write(
        "r.toml",
        "game = 'd2'\nmission = 'mine.mn2'\n[[robot]]\nsource = 'whole.matcen'\nslot = 1\nradius = 4\n",
    );
    desk.expect(0, "build r.toml");
    let info = desk.json("info mine.hog --entry two.hxm --robot 1 --game d2 --json");
    assert!(info["budget"]["spawn_points"].as_u64().unwrap() <= 199);
}

#[test]
fn a_large_robot_keeps_its_debris_whole_where_nothing_spawns_it() {
    let desk = mission_desk("[[robot]]\nsource = 'hulk.glb'\nslot = 2\n");
    desk.write("hulk.glb", std::fs::read(sample("hulk.glb")).unwrap());
    assert!(!desk.expect(0, "build r.toml").stderr.contains("spawn"));
    assert!(desk.json("info mine.hog --robot 2 --game d2 --json")["budget"]["spawn_points"].as_u64().unwrap() > 199);
}

#[test]
fn own_bitmaps_are_as_few_as_the_texture_list_has_room_for() {
    let game = Game::open(&toy_game::desk().path("d2")).unwrap();
    let mut files = CustomFiles::default();
    let room =
        |files: &CustomFiles| matcen::mission::Level::new(game.clone().into(), files.clone()).bitmaps_for_robot(2, &[]);
    assert!(room(&files) > 8);
    files.hxm.texture_list.exchange(&[], (0..597).map(|entry| (entry, 0)).collect());
    assert_eq!(room(&files), 3);
}

#[test]
fn check_goes_through_every_model_of_a_mission() {
    let desk = mission_desk("[[robot]]\nsource = 'claw.glb'\nslot = 1\n[[robot]]\nsource = 'hulk.glb'\nslot = 0\n");
    desk.write("hulk.glb", std::fs::read(sample("hulk.glb")).unwrap());
    desk.expect(0, "build r.toml");
    desk.expect(0, "check mine.hog --game d2").says(&["Model 0: ", "Model 2: In pose", "0 errors"]);
}

#[test]
fn a_statistic_that_would_break_the_game_is_refused_at_its_own_line() {
    let stats =
        |line: &str| mission_desk(&format!("[[robot]]\nsource = 'drone.glb'\n[robot.stats]\nmass = 2\n{line}\n"));
    stats("boss = 9").expect(2, "build r.toml").says(&["line 7: boss is 9"]);
    stats("weapon = 'missile'").expect(2, "build r.toml").says(&["line 7:", "Homing missile (15)"]);
    stats("weapon = 'gauss'").expect(1, "build r.toml").says(&["line 7", "no weapon 32"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_levels_of_both_demos_are_read() {
    for (hog, folder, placed) in [("d2demo.hog", "d2-demo", 3), ("descent.hog", "d1-shareware", 7)] {
        let folder = shared(&format!("game-data/{folder}"));
        let game = Game::open(&folder).unwrap();
        let cast = Mission::open(&folder.join(hog)).unwrap().cast(&game, &[]).unwrap();
        assert_eq!(cast.known().count(), placed);
        assert!(cast.robots().len() >= 9 && cast.robots().iter().all(|&robot| game.tables.robot(robot).is_some()));
    }
}

#[test]
fn a_robot_without_room_is_not_sent_to_a_slot_that_the_recipe_fills() {
    let entries = String::from_iter((0..3).map(|slot| format!("[[robot]]\nsource = 'claw.glb'\nslot = {slot}\n")));
    let refused = mission_desk(&entries).expect(1, "build r.toml").stderr;
    assert!(refused.contains("No robot has room for it alone"), "{refused}");
}
