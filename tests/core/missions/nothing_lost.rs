//! No build or conversion loses a mission author's work.

use std::collections::BTreeSet;

use matcen::build;
use matcen::files::GameSettings;
use matcen::format::hog::Hog;
use matcen::format::vham::VHam;
use matcen::format::{level, pog::Pog};
use matcen::game::{CustomFiles, Mission};
use matcen::mission;
use matcen::report::Progress;

use super::author_folder::{AuthorFolder, HOG, small_robot};
use super::{custom_files, looks, motions};
use crate::support::codes;

#[test]
fn a_level_that_is_saved_during_a_build_is_kept() {
    let author = AuthorFolder::new();
    let progress = Progress::default();
    let recipe = author.recipe("", &["arms", "arm", "still"]);
    let mut hog = author.mission().hog;
    hog.set("three.rl2", level::room(&[], "groupa"));
    author.desk.write("saved.hog", hog.write());
    std::thread::scope(|scope| {
        let build = scope.spawn(|| mission::build(&recipe, &author.game, &Default::default(), &progress).unwrap());
        // The first stage begins only after the HOG has been read.
        while progress.stage().0.is_empty() && !build.is_finished() {
            std::thread::yield_now();
        }
        std::fs::rename(author.desk.path("saved.hog"), author.desk.path(HOG)).unwrap();
    });
    assert!(author.mission().hog.get("three.rl2").is_some());
}

#[test]
fn a_default_slot_is_one_that_nobody_has_changed() {
    let author = AuthorFolder::new();
    let usual = author.build(&["still"])[0];
    author.build(&[]);
    let own = author.authors_robot(usual);
    author.edit_files("two", |files| *files = own);
    let before = author.level("two");
    let second = author.build(&["still"])[0];
    assert_ne!(second, usual);
    super::assert_only_changed(&before, &author.level("two"), &[second]);
    assert_eq!(author.build(&["still"]), [second], "its own robot does not count as a change");

    author.build(&[]);
    author.set_strength("one", second, 5.0);
    assert!(![usual, second].contains(&author.build(&["still"])[0]));
}

#[test]
fn the_missions_statistics_stay_unless_the_recipe_sets_them() {
    let author = AuthorFolder::new();
    author.set_strength("one", 0, 33.0);
    author.build(&["arm; slot = 0"]);
    assert_eq!([author.strength("one", 0), author.strength("two", 0)], [33.0, 100.0]);
    author.build(&["arm; slot = 0; stats.strength = 60"]);
    assert_eq!([author.strength("one", 0), author.strength("two", 0)], [60.0, 60.0]);
    author.set_strength("two", 0, 44.0);
    author.build(&["arm; slot = 0"]);
    assert_eq!(
        [author.strength("one", 0), author.strength("two", 0)],
        [33.0, 44.0],
        "an edit after a build is the mission's"
    );
}

#[test]
fn what_the_recipe_no_longer_says_is_taken_back() {
    let author = AuthorFolder::new();
    let own = author.authors_robot(0);
    author.edit_files("one", |files| *files = own);
    let original = author.desk.read(HOG);
    let before = ["one", "two"].map(|level| author.level(level));
    author.save("many", &small_robot(5, 1, 2.0));
    let built = author.try_build("", &["still; slot = 0", "many; slot = 2; borrow = [1]"]).unwrap();
    assert!(codes(&built.entries[0].result.as_ref().unwrap().problems).contains(&"displaced"));
    assert!(motions(&author.level("one"))[&1].is_empty());

    author.build(&["still; slot = 2"]);
    super::assert_only_changed(&before[0], &author.level("one"), &[2]);
    author.try_build("levels = ['one']", &["still; slot = 2"]).unwrap();
    super::assert_only_changed(&before[1], &author.level("two"), &[]);
    author.build(&[]);
    assert!(author.desk.read(HOG) == original);
}

#[test]
fn a_custom_robot_lends_only_the_joints_that_it_does_not_use() {
    let author = AuthorFolder::new();
    let both = ["arms; slot = 2; borrow = [0]", "arms; slot = 0; borrow = [2]"];
    author.build(&[both[0], "arms; slot = 0"]);
    let first = author.desk.read(HOG);
    let level = author.level("one");
    assert_eq!([motions(&level)[&0].len(), motions(&level)[&2].len()], [10, 10]);
    author.build(&[both[0], "arms; slot = 0"]);
    assert!(author.desk.read(HOG) == first);

    author.save("many", &small_robot(3, 1, 2.0));
    let refused = author.try_build("", &[both[0], "many; slot = 0; borrow = [4]"]).unwrap_err().to_string();
    assert!(refused.contains("Robot 0 is a custom robot, and keeps the joints"), "{refused}");
    assert!(author.desk.read(HOG) == first);
}

#[test]
fn a_later_levels_own_robot_returns() {
    let author = AuthorFolder::new();
    author.build(&["arm; slot = 0"]);
    let own = author.authors_robot(0);
    author.edit_hog(|hog| hog.set("three.rl2", level::room(&[], "groupa")));
    author.edit_files("three", |files| *files = own.clone());
    author.build(&["arm; slot = 0"]);
    author.build(&["arms; slot = 0"]);
    author.build(&["arms; slot = 1"]);
    assert!(looks(&author.level("three"))[&0] == looks(&author.game.clone().with_files(&own))[&0]);
    author.build(&[]);
    assert!(author.files("three") == own);
}

#[test]
fn a_model_that_the_author_made_of_ours_keeps_its_textures_and_joints() {
    let author = AuthorFolder::new();
    author.build(&["arm; slot = 2; borrow = [0]"]);
    author.edit_files("one", |files| {
        let mut model = files.hxm.models.get(3).unwrap().to_model(3);
        model.polymodel.radius.0 += 1;
        files.hxm.models.set(3, matcen::format::ModelEntry::new(&model));
    });
    let edited = author.level("one");
    author.build(&[]);
    super::assert_only_changed(&edited, &author.level("one"), &[]);
    assert!(author.files("two") == CustomFiles::default());
}

#[test]
fn converting_over_another_robot_keeps_a_backup() {
    let author = AuthorFolder::new();
    let desk = &author.desk;
    let [hxm, pog] = author.authors_robot(0).write();
    desk.write("l.hxm", &hxm);
    desk.write("l.pog", &pog);
    desk.expect(0, "convert arm.matcen l.hxm --game d2 --robot 0").says(&["[displaced]", "l.hxm.bak"]);
    let with_arm = desk.read("l.hxm");
    desk.expect(0, "convert arm.matcen l.hxm --game d2 --robot 0");
    assert!(!desk.path("l.hxm.bak2").exists(), "its own robot needs no backup");
    desk.expect(0, "convert arms.matcen l.hxm --game d2 --robot 0");
    assert!([desk.read("l.hxm.bak"), desk.read("l.pog.bak"), desk.read("l.hxm.bak2")] == [hxm, pog, with_arm]);
}

#[test]
fn converting_again_takes_back_statistics_and_lenders() {
    let author = AuthorFolder::new();
    let mut robot = small_robot(1, 1, 2.0);
    robot.stats.strength = Some(5.0);
    author.save("a", &robot);
    author.desk.expect(0, "convert a.matcen l.hxm --game d2 --robot 2 --borrow 0");
    author.save("a", &small_robot(1, 1, 2.0));
    for name in ["l", "fresh"] {
        author.desk.expect(0, &format!("convert a.matcen {name}.hxm --game d2 --robot 2 --borrow 1"));
    }
    assert!(custom_files(&author.desk, "l") == custom_files(&author.desk, "fresh"));
}

#[test]
fn a_vhams_robot_is_updated_where_it_is() {
    let author = AuthorFolder::new();
    let convert =
        |name: &str, keys: &str| author.desk.expect(0, &format!("convert {name}.matcen m.ham --game d2{keys}"));
    let added = || {
        let vham = VHam::read(&author.desk.read("m.ham")).unwrap();
        author.game.clone().with_vham(&vham).with_pog(&Pog::read(&author.desk.read("m.pog")).unwrap())
    };
    convert("arm", "");
    convert("still", "");
    let before = added();
    let mut robot = small_robot(2, 2, 2.5);
    robot.guns[0].position.x = 0.5;
    author.save("arm", &robot);
    convert("arm", "").says(&["updated robot is number 66"]);
    let after = added();
    super::assert_only_changed(&before, &after, &[66]);
    assert_eq!((after.tables.robots.get(&68), after.tables.robots[&66].gun_points[0].0[0].to_f64()), (None, 0.5));
    assert_eq!(
        (motions(&after)[&66].len(), Pog::read(&author.desk.read("m.pog")).unwrap().bitmaps.iter().len()),
        (10, 5)
    );
    convert("arm", " --replace 68").says(&["new robot is number 68"]);
}

#[test]
fn a_build_and_a_vham_take_different_bitmap_numbers() {
    let author = AuthorFolder::new();
    let built = || -> BTreeSet<u16> { author.files("one").bitmap_numbers().collect() };
    author.build(&["still; slot = 2"]);
    author.desk.expect(0, "convert arm.matcen mine.ham --game d2");
    let added: BTreeSet<u16> =
        VHam::read(&author.desk.read("mine.ham")).unwrap().lists.bitmap_slots.into_iter().collect();
    assert!(built().contains(&49) && built().is_disjoint(&added));
    author.edit_hog(|hog| hog.set("mine.ham", author.desk.read("mine.ham")));
    author.build(&["still; slot = 2", "still; slot = 1"]);
    assert!(built().len() == 6 && built().is_disjoint(&added));
}

#[test]
fn a_file_in_another_letter_case_is_the_same_file() {
    let author = AuthorFolder::new();
    let desk = &author.desk;
    std::fs::rename(desk.path(HOG), desk.path("MINE.HOG")).unwrap();
    desk.write("mine.toml", "[[robot]]\nsource = 'ARM.matcen'\n");
    desk.expect(0, "build mine.toml --game d2");
    assert!(Mission::open(&desk.path("MINE.HOG")).unwrap().hog.get("two.hxm").is_some());
    desk.expect(0, "convert arm.matcen LEVEL1.HXM --game d2 --robot 0");
    desk.expect(0, "convert still.matcen level1.hxm --game d2 --robot 1");
    let names = matcen::format::disk::names_in(&desk.path("")).unwrap();
    assert!(!names.iter().any(|name| name.starts_with("level1") || name == HOG), "{names:?}");
    assert_eq!(desk.json("list LEVEL1.HXM --json")["robots"].as_array().unwrap().len(), 2);
}

#[test]
fn an_edited_test_mission_is_kept() {
    let desk = AuthorFolder::new().desk;
    desk.expect(0, "play arm.matcen --game d2 --out .");
    desk.expect(0, "play still.matcen --game d2 --out .");
    let played = Hog::read(&desk.read("matcen.hog")).unwrap();
    let mut level = played.get("room.rl2").unwrap().to_vec();
    level[100] ^= 1;
    let mut hxm = matcen::format::hxm::Hxm::read(played.get("room.hxm").unwrap()).unwrap();
    hxm.robots.set(4, Default::default());
    for (name, bytes) in [("room.rl2", level), ("room.hxm", hxm.write()), ("room.txb", b"briefing".into())] {
        let mut hog = played.clone();
        hog.set(name, bytes);
        desk.write("matcen.hog", hog.write());
        desk.expect(2, "play arm.matcen --game d2 --out .").says(&["here already"]);
        assert!(desk.read("matcen.hog") == hog.write());
    }
}

#[test]
fn settings_that_do_not_parse_are_kept() {
    let desk = crate::support::Desk::new();
    let text = "game = \"C:\\Games\"\nrebirth = 'mine'\n";
    desk.write("game.toml", text);
    let error = GameSettings::update(&desk.path("game.toml"), |settings| settings.game = None).unwrap_err();
    assert!(error.to_string().contains("left as it is") && desk.read("game.toml") == text.as_bytes());
}

#[test]
fn a_plan_says_what_became_of_each_entry_and_writes_nothing() {
    let author = AuthorFolder::new();
    let original = author.desk.read(HOG);
    let recipe = author.recipe("", &["arms; slot = 2", "gone", "arm; slot = 0"]);
    let plan = mission::plan(&recipe, &author.game, &Default::default(), &Progress::default()).unwrap();
    let [refused, missing, built] = [0, 1, 2].map(|entry| plan.entries[entry].result.clone());
    assert!(matches!((refused, missing), (Err(build::BuildError::Refused(_)), Err(build::BuildError::File(_)))));
    let built = built.unwrap().model.unwrap();
    // The toy game has 40 bitmaps that nothing shows, and robots 0 and 2 have 4 of their own. The image takes one.
    assert_eq!(built.room, mission::Room { joints: 15, bitmaps: 43 });
    assert!(plan.mission.hog.get("one.hxm").is_some() && author.desk.read(HOG) == original);
}
