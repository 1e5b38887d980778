//! What goes into an author's mission is safe in level editors, and no command loses anyone's work.

use glam::DVec3;
use matcen::format::record::NAME_IN_HOG;
use matcen::format::{model_data, project};
use matcen::game::{CustomFiles, Game, Mission};
use matcen::geometry::Aspect;
use matcen::mission::Recipe;
use matcen::model::{Reference, Robot, limits};

use super::author_folder::{AuthorFolder, HOG, small_robot};
use super::{assert_only_changed, custom_files, stock};
use crate::compiler::shapes::{cuboid, part, robot};
use crate::support::{Desk, codes, open, sample};
use crate::toy_game::{self, PIG_BITMAPS, level};

/// A robot of so many separate boxes, each with 8 points.
fn boxes(count: usize) -> Robot {
    let cube = |index: usize| {
        let corner = [index % 4, index / 4 % 4, index / 16].map(|step| 2.0 * step as f64 - 3.5);
        cuboid(corner, corner.map(|low| low + 1.0))
    };
    robot(vec![part("Body", None, [0.0; 3], (0..count).map(cube).collect())])
}

fn points_of(game: &Game, robot: usize) -> usize {
    model_data::decode(&game.tables.robot_model(robot).unwrap()).unwrap().1.point_count
}

fn highest_bitmap(files: &CustomFiles) -> usize {
    files.bitmap_numbers().max().unwrap_or(0).into()
}

fn hidden_files(desk: &Desk) -> Vec<String> {
    let names = desk.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.contains("matcen-")).collect()
}

#[test]
fn own_images_take_no_number_past_the_pig() {
    let author = AuthorFolder::new();
    author.save("many", &small_robot(0, 5, 1.0));
    author.desk.expect(0, "convert many.matcen l.hxm --game d2 --robot 2");
    let files = custom_files(&author.desk, "l");
    assert!(files.pog.bitmaps.iter().len() == 5 && highest_bitmap(&files) <= PIG_BITMAPS);
    assert_only_changed(&author.game, &author.game.clone().with_files(&files), &[2]);
    author.desk.expect(0, "convert many.matcen v.ham --game d2").says(&["inside the HOG"]);
    let pog = matcen::format::pog::Pog::read(&author.desk.read("v.pog")).unwrap();
    assert!(pog.bitmaps.iter().all(|(number, _)| number <= PIG_BITMAPS));
}

#[test]
fn images_are_baked_onto_the_bitmaps_that_there_are_and_players_get_them_all() {
    let author = AuthorFolder::new();
    for pig in ["d2/GroupA.PIG", "d2/water.pig"] {
        author.desk.write(pig, toy_game::pig(toy_game::BITMAPS.len()));
    }
    author.save("many", &small_robot(0, 5, 1.0));
    author.desk.expect(0, "convert many.matcen l.hxm --game d2 --robot 0").says(&["5 images were baked"]);
    assert!(highest_bitmap(&custom_files(&author.desk, "l")) <= toy_game::BITMAPS.len());
    author.desk.expect(0, "play many.matcen --game d2 --robot 0 --out room");
    let room = Mission::open(&author.desk.path("room/matcen.hog")).unwrap().custom_files("room").unwrap();
    assert_eq!(room.pog.bitmaps.iter().len(), 5);
}

#[test]
fn robots_that_a_level_never_shows_lend_their_bitmaps() {
    let mut author = AuthorFolder::new();
    author.desk.write("d2/GroupA.PIG", toy_game::pig(toy_game::BITMAPS.len()));
    author.game = stock(&author.desk);
    author.desk.write(HOG, toy_game::hog(&[("one.rl2", level((7, 32), &[(2, None), (3, None)], &[]))]));
    author.build(&["still; slot = 2"]);
    let files = author.files("one");
    assert!(files.pog.bitmaps.iter().len() == 3 && highest_bitmap(&files) <= toy_game::BITMAPS.len());
    assert_only_changed(&author.game, &author.level("one"), &[0, 1, 2]);
}

#[test]
fn a_fit_keeps_to_the_points_that_dle_holds_unless_more_are_asked_for() {
    let desk = toy_game::desk();
    desk.write("dense.glb", std::fs::read(sample("dense.glb")).unwrap());
    let converted = desk.expect(0, "convert dense.glb l.hxm --game d2 --robot 2 --fit");
    assert!(points_of(&stock(&desk).with_files(&custom_files(&desk, "l")), 2) <= limits::EDITOR_POINTS);
    assert!(!converted.stderr.contains("DLE"));
    desk.expect(0, "convert dense.glb l.hxm --game d2 --robot 2 --fit --engine opengl").says(&["DLE holds 416"]);
}

#[test]
fn a_robot_with_more_points_is_whole_in_a_loose_file_and_for_players_and_a_stand_in_in_the_hog() {
    let author = AuthorFolder::new();
    author.save("big", &boxes(60));
    author.desk.expect(0, "convert big.matcen l.hxm --game d2 --robot 2").says(&["DLE holds 416"]);
    assert!(points_of(&author.game.clone().with_files(&custom_files(&author.desk, "l")), 2) >= 480);
    let built = author.try_build("", &["big; slot = 2"]).unwrap();
    assert!(codes(&built.entries[0].result.as_ref().unwrap().problems).contains(&"stand-in"));
    assert!(points_of(&author.level("one"), 2) <= limits::EDITOR_POINTS);
    let recipe = author.recipe("", &["big; slot = 2"]);
    let players = matcen::mission::build_for_players(&recipe, &author.game, &author.options, &Default::default());
    assert!(points_of(&players.unwrap().mission.game_in("one", &author.game).unwrap(), 2) >= 480);
}

#[test]
fn a_pof_that_the_game_cannot_load_is_refused() {
    let desk = Desk::new();
    desk.write("big.matcen", project::write(&boxes(120)).unwrap());
    desk.expect(1, "convert big.matcen big.pof").says(&["would crash the game", "--fit"]);
    assert!(!desk.path("big.pof").exists());
    desk.expect(0, "convert big.matcen big.pof --fit");
    assert!(desk.read("big.pof").len() <= limits::POF_BYTES);
}

#[test]
fn converting_onto_handiwork_keeps_a_backup() {
    let desk = Desk::new();
    let warden = std::fs::read(sample("warden.matcen")).unwrap();
    desk.write("warden.matcen", &warden);
    desk.expect(0, "convert warden.matcen warden.matcen --fit 40").says(&["warden.matcen.bak"]);
    desk.expect(0, "convert drone.glb warden.matcen").says(&["warden.matcen.bak2"]);
    assert!(desk.read("warden.matcen.bak") == warden);
    let claw = desk.read("claw.glb");
    desk.expect(0, "convert drone.glb claw.glb");
    desk.expect(0, "convert rigged.glb claw.glb");
    assert!(desk.read("claw.glb.bak") == claw && !desk.path("claw.glb.bak2").exists(), "Matcen's own needs no backup");
}

#[test]
fn the_authors_robot_returns_although_the_record_was_dropped() {
    let author = AuthorFolder::new();
    let own = author.authors_robot(2);
    author.edit_files("one", |files| *files = own.clone());
    author.build(&["still; slot = 2"]);
    author.edit_hog(|hog| hog.remove(NAME_IN_HOG));
    author.build(&["arm; slot = 1"]);
    author.build(&[]);
    assert!(author.files("one") == own);
}

#[test]
fn without_any_record_the_last_backup_is_kept() {
    let author = AuthorFolder::new();
    author.build(&["arm; slot = 1"]);
    author.edit_files("one", |files| *files = author.authors_robot(2));
    let with_own = author.desk.read(HOG);
    author.build(&["still; slot = 2"]);
    author.edit_hog(|hog| hog.remove(NAME_IN_HOG));
    std::fs::remove_file(author.desk.path("mine.hog.rec")).unwrap();
    author.build(&["arm; slot = 1"]);
    assert!(author.desk.read("mine.hog.bak.old") == with_own);
}

#[test]
fn converts_that_run_at_once_all_arrive() {
    let author = AuthorFolder::new();
    for round in 0..8 {
        let convert = |robot| format!("convert still.matcen r{round}.hxm --game d2 --robot {robot}");
        let author = &author;
        std::thread::scope(|scope| {
            (0..3).for_each(|robot| _ = scope.spawn(move || author.desk.expect(0, &convert(robot))))
        });
        let files = custom_files(&author.desk, &format!("r{round}"));
        assert_eq!([files.hxm.models.iter().len(), files.pog.bitmaps.iter().len()], [3, 9]);
    }
    assert_eq!(hidden_files(&author.desk), [""; 0]);
}

#[test]
fn the_next_command_finishes_or_undoes_an_interrupted_write() {
    let author = AuthorFolder::new();
    let desk = &author.desk;
    desk.expect(0, "convert still.matcen whole.hxm --game d2 --robot 2");
    // The POG is in place, and the HXM is not yet.
    desk.write("l.pog", desk.read("whole.pog"));
    desk.write(".l.hxm.matcen-new", desk.read("whole.hxm"));
    let step = |name| serde_json::json!({ "name": name, "old": null, "is_removal": false });
    desk.write(".matcen-journal", serde_json::json!([step("l.pog"), step("l.hxm")]).to_string());
    desk.expect(0, "list l.hxm");
    assert!(custom_files(desk, "l") == custom_files(desk, "whole"));
    // A write that was still being staged leaves nothing.
    desk.write(".m.hxm.matcen-new", "half");
    desk.write(".matcen-journal", "");
    desk.expect(0, "list l.hxm");
    assert!(hidden_files(desk).is_empty() && !desk.path("m.hxm").exists());
}

#[test]
fn a_second_recipe_is_refused_with_the_way_to_join_them() {
    let author = AuthorFolder::new();
    author.build(&["still; slot = 2"]);
    let built = author.desk.read(HOG);
    author.desk.write("b.toml", "game = 'd2'\nmission = 'mine.hog'\n[[robot]]\nsource = 'arm.matcen'\n");
    author.desk.expect(2, "build b.toml").says(&["copy this recipe's entries into r.toml"]);
    assert!(author.desk.read(HOG) == built);
    std::fs::rename(author.desk.path("r.toml"), author.desk.path("renamed.toml")).unwrap();
    author.desk.expect(0, "build renamed.toml").says(&["mine.hog"]);
}

#[test]
fn a_chosen_slot_is_written_into_the_recipe_and_stays() {
    let author = AuthorFolder::new();
    let [slot] = author.build(&["still"])[..] else { panic!() };
    let recipe = String::from_utf8(author.desk.read("r.toml")).unwrap();
    assert!(recipe.contains(&format!("slot = {slot}")), "{recipe}");
    author.edit_hog(|hog| hog.set("one.rl2", level((7, 32), &[(slot as u8, None)], &[])));
    author.set_strength("one", slot, 33.0);
    author.save_with_dle("one");
    std::fs::rename(author.desk.path("still.matcen"), author.desk.path("renamed.matcen")).unwrap();
    author.desk.write("r.toml", recipe.replace("still", "renamed"));
    author.desk.expect(0, "build r.toml");
    let custom = matcen::mission::Level::new(author.game.clone().into(), author.files("one")).custom_robots();
    assert_eq!((custom, author.strength("one", slot)), ([slot].into(), 33.0));
}

#[test]
fn a_robot_that_an_entry_drops_counts_as_seen() {
    let author = AuthorFolder::new();
    let slots = author.build(&["still", "still"]);
    let dropping = format!("still; stats.drop = {{ kind = 'robot', id = {} }}", slots[1]);
    assert!(!author.build(&[&dropping, "still"]).contains(&slots[1]));
}

#[test]
fn a_robot_that_appears_is_not_taken_while_an_unseen_one_can_borrow_room() {
    let author = AuthorFolder::new();
    author.desk.write(HOG, toy_game::hog(&[("one.rl2", level((7, 32), &[(1, None)], &[]))]));
    // Only robot 1 has 25 joint slots of its own, and it appears.
    author.save("many", &small_robot(4, 1, 2.0));
    assert!(!author.build(&["many", "still"]).contains(&1));
}

#[test]
fn a_level_beside_the_hog_is_read_and_built() {
    let author = AuthorFolder::new();
    author.desk.write(HOG, toy_game::hog(&[("one.rl2", level((7, 32), &[(2, None)], &[]))]));
    author.desk.write("TWO.RL2", level((7, 32), &[(0, None), (2, None)], &[]));
    author.build(&["arm; slot = 2"]);
    assert!(author.files("two").hxm.models.iter().len() == 1 && author.mission().hog.get("two.rl2").is_none());
    assert_only_changed(&author.game, &author.level("two"), &[1, 2]);
}

#[test]
fn deleting_a_converted_hxm_takes_its_images_back() {
    let author = AuthorFolder::new();
    author.desk.expect(0, "convert still.matcen l.hxm --game d2 --robot 0");
    std::fs::remove_file(author.desk.path("l.hxm")).unwrap();
    author.desk.expect(0, "convert still.matcen l.hxm --game d2 --robot 2");
    assert_only_changed(&author.game, &author.game.clone().with_files(&custom_files(&author.desk, "l")), &[2]);
}

#[test]
fn a_project_that_follows_a_scene_builds_what_the_scene_holds_now() {
    let author = AuthorFolder::new();
    let drone = open(&author.desk.path("drone.glb"));
    let imported = drone.clone().into();
    let link = project::SceneLink { path: "drone.glb".into(), follows: true, imported, ..Default::default() };
    let workspace = project::Workspace { link: Some(link), ..Default::default() };
    author.desk.write("linked.matcen", project::write_with_workspace(&drone, &workspace).unwrap());
    author.recipe("", &["linked; slot = 1"]);
    author.desk.expect(0, "build r.toml");
    author.desk.expect(0, "build r.toml").says(&["up to date"]);
    author.desk.write("drone.glb", author.desk.read("claw.glb"));
    author.desk.expect(0, "build r.toml").says(&["drone.glb has been saved since"]);
    let parts = author.level("one").tables.robot_model(1).unwrap().polymodel.submodels.len();
    assert_eq!(parts, open(&author.desk.path("claw.glb")).submodels.len());
}

#[test]
fn a_source_inside_the_missions_own_hog_gives_the_same_result_twice() {
    let author = AuthorFolder::new();
    author.edit_files("one", |files| *files = author.authors_robot(2));
    let entry = "source = 'mine.hog'\nentry = 'one.hxm'\nmodel = 3\nturn = 90\nslot = 2";
    author.desk.write("r.toml", format!("game = 'd2'\nmission = 'mine.hog'\n[[robot]]\n{entry}\n"));
    author.desk.expect(0, "build r.toml");
    author.desk.expect(0, "build r.toml").says(&["up to date"]);
}

#[test]
fn a_reference_image_stays_out_of_the_cache() {
    let author = AuthorFolder::new();
    let mut random = fastrand::Rng::with_seed(1);
    let image = image::RgbaImage::from_fn(512, 512, |_, _| [random.u8(..), random.u8(..), random.u8(..), 255].into());
    let mut with_reference = small_robot(0, 1, 1.0);
    let reference =
        Reference { aspect: Aspect::Front, image: image.into(), centre: DVec3::ZERO, width: 5.0, opacity: 1.0 };
    with_reference.references.push(reference);
    author.save("traced", &with_reference);
    author.recipe("", &["traced; slot = 2"]);
    author.desk.expect(0, "build r.toml");
    let results = author.desk.path(".cache/matcen/builds").read_dir().unwrap();
    assert!(results.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() < 100_000);
}

#[test]
fn a_level_whose_name_a_hog_would_cut_off_is_refused() {
    let author = AuthorFolder::new();
    author.desk.write(HOG, toy_game::hog(&[("level1000.rl2", level((7, 32), &[], &[]))]));
    let before = author.desk.read(HOG);
    let error = author.try_build("", &["still"]).unwrap_err().to_string();
    assert!(error.contains("level1000.hxm") && author.desk.read(HOG) == before, "{error}");
}

#[test]
fn an_mn2_with_any_line_ends_gives_its_order() {
    let author = AuthorFolder::new();
    for end in ["\r", "\n", "\r\n"] {
        author.desk.write("mine.mn2", ["name = Mine", "num_levels = 2", "two.rl2", "one.rl2", ""].join(end));
        assert_eq!(author.mission().levels(), ["two.rl2", "ONE.RL2"]);
    }
}

#[test]
fn a_loose_hxm_of_matcens_never_hides_a_build() {
    let author = AuthorFolder::new();
    author.desk.expect(0, "convert arm.matcen one.hxm --game d2 --robot 1");
    let loose = author.desk.read("one.hxm");
    assert!(codes(&author.try_build("", &["still; slot = 2"]).unwrap().problems).contains(&"moved-aside"));
    assert!(!author.desk.path("one.hxm").exists() && author.desk.read("one.hxm.bak") == loose);
    author.desk.expect(2, "convert arm.matcen one.hxm --game d2 --robot 1").says(&["Add this robot to that mission"]);
}

#[test]
fn a_recipe_that_cannot_be_written_keeps_its_slots_in_the_record() {
    let author = AuthorFolder::new();
    let recipe = Recipe { path: author.desk.path("absent.toml"), ..author.recipe("", &["still"]) };
    let build = || {
        let built = matcen::mission::build(&recipe, &author.game, &author.options, &Default::default()).unwrap();
        built.entries[0].result.as_ref().unwrap().replaced.robot().unwrap()
    };
    let slot = build();
    author.edit_hog(|hog| hog.set("one.rl2", level((7, 32), &[(slot as u8, None)], &[])));
    assert_eq!(build(), slot);
}
