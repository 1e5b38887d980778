//! Whole robots in HXMs, V-HAMs and missions.

pub mod author_folder;
mod campaign;
mod history;
mod level_editors;
mod never_broken;
mod nothing_lost;
mod published;
mod upgrade;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};

use matcen::format::bitmap::Bitmap;
use matcen::format::hog::Hog;
use matcen::format::hxm::Hxm;
use matcen::format::pog::Pog;
use matcen::format::robot::{JointRecord, RobotRecord};
use matcen::game::{CustomFiles, Game, Mission};
use matcen::model::{Angles, Links};

use crate::support::{Desk, open, shared};
use crate::toy_game;

fn custom_files(desk: &Desk, stem: &str) -> CustomFiles {
    let pog = std::fs::read(desk.path(&format!("{stem}.pog"))).map(|bytes| Pog::read(&bytes).unwrap());
    CustomFiles { hxm: Hxm::read(&desk.read(&format!("{stem}.hxm"))).unwrap(), pog: pog.unwrap_or_default() }
}

fn stock(desk: &Desk) -> Game {
    Game::open(&desk.path("d2")).unwrap()
}

/// Each model's data, and the bitmaps that its textures resolve to.
fn looks(game: &Game) -> BTreeMap<usize, (Vec<u8>, Vec<Option<Bitmap>>)> {
    let bitmap = |entry| game.art.bitmap(game.tables.bitmap_at(entry)?).cloned();
    let models = game.tables.models.iter();
    models.map(|(&slot, model)| (slot, (model.data().to_vec(), model.texture_run().map(bitmap).collect()))).collect()
}

/// Each robot's joints, in the order of its lists.
fn motions(game: &Game) -> BTreeMap<usize, Vec<JointRecord>> {
    let joints = |record: &RobotRecord| record.joint_slots().map(|slot| game.tables.joints[&slot]).collect();
    game.tables.robots.iter().map(|(&number, record)| (number, joints(record))).collect()
}

/// Asserts that nothing but these robots looks or moves differently, walls included.
#[track_caller]
fn assert_only_changed(before: &Game, after: &Game, robots: &[usize]) {
    // A replaced robot's simpler model is no longer drawn, and gives up its bitmaps too.
    let simpler = |slot: &usize| before.tables.models[slot].links(0).simpler.map(usize::from);
    let slots = robots.iter().map(|&robot| before.tables.robot(robot).unwrap().1);
    let models: Vec<usize> = slots.flat_map(|slot| std::iter::successors(Some(slot), simpler)).collect();
    let old = looks(before);
    let new = looks(after);
    assert!(old.iter().all(|(slot, look)| models.contains(slot) || new[slot] == *look));
    let old = motions(before);
    let new = motions(after);
    assert!(old.iter().all(|(robot, joints)| robots.contains(robot) || new[robot] == *joints));
    assert!(before.tables.surroundings.scenery_bitmaps.iter().all(|&number| !after.art.is_replaced(number)));
}

fn poses(game: &Game, robot: usize) -> Vec<[Angles; 5]> {
    game.tables.robot_model(robot).unwrap().poses.unwrap()
}

fn source_poses(desk: &Desk, file: &str) -> Vec<[Angles; 5]> {
    open(&desk.path(file)).submodels.iter().map(|part| part.joint.poses).collect()
}

#[test]
fn a_replaced_robot_is_whole_and_disturbs_nothing() {
    let desk = toy_game::desk();
    desk.expect(0, "convert claw.glb l.hxm --game d2 --robot 0").says(&["collision radius of 5.00"]);
    let before = stock(&desk);
    let after = stock(&desk).with_files(&custom_files(&desk, "l"));
    assert_only_changed(&before, &after, &[0]);
    let model = after.tables.robot_model(0).unwrap();
    assert_eq!((model.links, model.guns.len()), (Links::default(), 1), "its own slot, and no simpler model");
    assert!((model.polymodel.radius.to_f64() - 5.0).abs() < 1e-3);
    assert_eq!(poses(&after, 0), source_poses(&desk, "claw.glb"));
    assert_eq!(after.tables.robots[&0].joint_lists[0][0].count, 4, "the game waits only for the joints of group 0");
    assert_eq!(after.tables.robots[&0].stats(), before.tables.robots[&0].stats());
    assert!(looks(&after)[&0].1.iter().all(|bitmap| bitmap.as_ref().unwrap().fits_models()));
    desk.expect(0, "convert claw.glb l.hxm --game d2 --robot 0 --radius 9").says(&["warning: The radius is 9.00"]);
}

#[test]
fn an_hxm_without_its_pog_is_reported() {
    let desk = toy_game::desk();
    desk.expect(0, "convert claw.glb l.hxm --game d2 --robot 0");
    desk.expect(0, "list l.hxm --game d2").says(&["Hull"]);
    // Only a number past the PIG shows that a POG is missing, and only what players get has such numbers.
    desk.write("d2/GroupA.PIG", toy_game::pig(toy_game::BITMAPS.len()));
    desk.expect(0, "play drone.glb --game d2 --robot 0 --out room");
    desk.write("lone.hxm", Hog::read(&desk.read("room/matcen.hog")).unwrap().get("room.hxm").unwrap());
    desk.expect(0, "check lone.hxm --game d2").says(&["Own images are in a POG"]);
}

#[test]
fn two_robots_share_an_hxm_in_either_order_and_keep_their_slots() {
    let desk = toy_game::desk();
    let jobs = ["claw.glb STEM.hxm --game d2 --robot 0", "rigged.glb STEM.hxm --game d2 --robot 1"];
    for (stem, order) in [("a", [0, 1]), ("b", [1, 0])] {
        order.iter().for_each(|&job| drop(desk.expect(0, &format!("convert {}", jobs[job].replace("STEM", stem)))));
        let files = || (desk.read(&format!("{stem}.hxm")), desk.read(&format!("{stem}.pog")));
        let first = files();
        order.iter().for_each(|&job| drop(desk.expect(0, &format!("convert {}", jobs[job].replace("STEM", stem)))));
        assert!(first == files(), "converting again gives the same bytes");
    }
    let [a, b] = ["a", "b"].map(|stem| stock(&desk).with_files(&custom_files(&desk, stem)));
    assert!(looks(&a) == looks(&b) && motions(&a) == motions(&b));
    assert_eq!([poses(&a, 0), poses(&a, 1)], ["claw.glb", "rigged.glb"].map(|file| source_poses(&desk, file)));
    assert_only_changed(&stock(&desk), &a, &[0, 1]);

    // Robot 0's simpler model is no longer drawn, and shows whatever has taken its bitmaps.
    let mut a = a;
    a.tables.models.remove(&1);
    desk.expect(0, "convert drone.glb a.hxm --game d2 --robot 0");
    assert_only_changed(&a, &stock(&desk).with_files(&custom_files(&desk, "a")), &[0]);
    assert_eq!(custom_files(&desk, "a").pog.bitmaps.iter().len(), 6, "the claw's bitmaps are reused, not left behind");
}

#[test]
fn too_few_joints_are_refused_until_a_lender_is_named() {
    let desk = toy_game::desk();
    let refused = desk.expect(1, "convert rigged.glb l.hxm --game d2 --robot 0");
    refused.says(&["need 23 joint slots", "robot 0 has 20", "in place of robot 1", "--borrow"]);
    assert!(!desk.path("l.hxm").exists() && !desk.path("l.pog").exists());
    desk.expect(0, "convert rigged.glb l.hxm --game d2 --robot 2 --borrow 1,0").says(&["Robot 1 lent its joints"]);
    let first = desk.read("l.hxm");
    let after = stock(&desk).with_files(&custom_files(&desk, "l"));
    assert_only_changed(&stock(&desk), &after, &[1, 2]);
    assert_eq!((poses(&after, 2), motions(&after)[&1].len()), (source_poses(&desk, "rigged.glb"), 0));
    desk.expect(0, "convert rigged.glb l.hxm --game d2 --robot 2 --borrow 1,0");
    assert_eq!(desk.read("l.hxm"), first);
}

#[test]
fn a_shared_model_or_a_missing_robot_is_refused() {
    let desk = toy_game::desk();
    desk.expect(1, "convert drone.glb l.hxm --game d2 --robot 3")
        .says(&["shares model 4 with robot 4", "robot 1, 0 or 2"]);
    desk.expect(2, "convert drone.glb l.hxm --game d2 --robot 5").says(&["no robot 5; its robots are 0 to 4"]);
    desk.expect(2, "convert drone.glb l.hxm --robot 0").says(&["--game"]);
    desk.expect(2, "convert drone.glb l.hxm --game d2").says(&["--replace N"]);
    desk.expect(2, "convert drone.glb d2/DESCENT2.HAM --game d2").says(&["cannot be merged into"]);
    assert_eq!(desk.read("d2/DESCENT2.HAM"), toy_game::ham());
}

#[test]
fn with_no_spare_bitmaps_only_the_robots_private_ones_are_taken() {
    let desk = toy_game::desk();
    desk.write("d2/GroupA.PIG", toy_game::pig(toy_game::BITMAPS.len()));
    desk.expect(0, "convert drone.glb m.hxm --game d2 --robot 0").says(&["baked onto the 2 bitmaps"]);
    desk.expect(0, "convert claw.glb l.hxm --game d2 --robot 0");
    let first = custom_files(&desk, "l");
    assert!(looks(&stock(&desk)).iter().skip(2).eq(looks(&stock(&desk).with_files(&first)).iter().skip(2)));
    desk.expect(0, "convert claw.glb l.hxm --game d2 --robot 0");
    assert!(custom_files(&desk, "l") == first);
}

#[test]
fn a_robot_with_poses_and_no_guns_is_offered_one() {
    let desk = toy_game::desk();
    let mut robot = open(&desk.path("claw.glb"));
    robot.guns.clear();
    matcen::files::export(&robot, &desk.path("tame.matcen"), &Default::default(), &Default::default()).unwrap();
    desk.expect(0, "convert tame.matcen l.hxm --game d2 --robot 0").says(&["never play its poses", "--add-gun"]);
    desk.expect(0, "convert tame.matcen l.hxm --game d2 --robot 0 --add-gun");
    assert_eq!(desk.json("info l.hxm --json")["guns"].as_array().unwrap().len(), 1);
}

#[test]
fn a_vham_adds_robots_that_read_back() {
    let desk = toy_game::desk();
    desk.expect(0, "convert claw.glb m.ham --game d2").says(&["number 66"]);
    desk.expect(0, "convert rigged.glb m.ham --game d2 --robot 1").says(&["number 67"]);
    let first = desk.read("m.ham");
    desk.expect(0, "convert claw.glb m.ham --game d2").says(&["number 66"]);
    assert_eq!(desk.read("m.ham"), first);
    let vham = matcen::format::vham::VHam::read(&first).unwrap();
    let after = stock(&desk).with_vham(&vham).with_pog(&Pog::read(&desk.read("m.pog")).unwrap());
    assert_only_changed(&stock(&desk), &after, &[]);
    assert_eq!((poses(&after, 67), after.tables.robots[&67].model), (source_poses(&desk, "rigged.glb"), 167));
    assert_eq!(desk.json("info m.ham --robot 66 --game d2 --json")["textures"][1]["own_image"], true);
}

const RECIPE: &str = "game = 'd2'\nmission = 'Mine.HOG'\n\n[[robot]]\nsource = 'claw.glb'\nslot = 0\n\
    [robot.stats]\nstrength = 60\nspeed = [1, 2, 3, 4, 5]\n\n[[robot]]\nsource = 'drone.glb'\ntextures.Vent = 'rbot012'\n";

fn mission_desk() -> Desk {
    let desk = toy_game::desk();
    let level = |palette| matcen::format::level::room(&[], palette);
    desk.write(
        "Mine.HOG",
        toy_game::hog(&[("ONE.RL2", level("groupa")), ("a.txt", b"hi".to_vec()), ("two.rl2", level("water"))]),
    );
    desk.write("r.toml", format!("\u{feff}{}", RECIPE.replace('\n', "\r\n")));
    desk
}

#[test]
fn a_recipe_fills_every_level_and_keeps_the_rest() {
    let desk = mission_desk();
    let original = desk.read("Mine.HOG");
    desk.expect(0, "build r.toml");
    assert!(desk.read("Mine.HOG").starts_with(&original) && desk.read("Mine.HOG.bak") == original);
    let mission = Mission::open(&desk.path("Mine.HOG")).unwrap();
    assert_ne!(mission.hog.get("one.pog"), mission.hog.get("two.pog"), "each is in its level's palette");
    for level in ["one", "two"] {
        let game = mission.game_in(level, &stock(&desk)).unwrap();
        let stats = game.tables.robots[&0].stats();
        assert_eq!((stats.strength, stats.speed.unwrap().0[4], stats.score), (Some(60.0), 5.0, Some(500)));
        assert_eq!(game.models()[3].textures[0], "rbot012", "the drone took robot 2, the nearest in size");
    }
    desk.expect(0, "build r.toml").says(&["up to date"]);
    assert_eq!(desk.json("info Mine.HOG --robot 0 --game d2 --json")["stats"]["strength"], 60.0);

    desk.write("r.toml", RECIPE.replace("strength = 60\n", ""));
    desk.expect(0, "build r.toml");
    assert!(desk.json("info Mine.HOG --robot 0 --game d2 --json")["stats"]["strength"].is_null());
    assert_eq!(desk.read("Mine.HOG.orig"), original);
}

#[test]
fn a_faulty_recipe_names_its_line_and_writes_nothing() {
    let desk = mission_desk();
    let original = desk.read("Mine.HOG");
    for (right, wrong, status, phrase) in [
        ("strength", "strenght", 2, "line 8: unknown field `strenght`"),
        ("slot = 0", "slot = 99", 2, "line 4: Descent 2 has no robot 99"),
        ("[1, 2, 3, 4, 5]", "[1, 2]", 2, "line 9: expected one number, or a list of five"),
        ("strength = 60", "mass = 0", 2, "mass is 0"),
        ("strength = 60", "weapon = 9", 1, "no weapon 9"),
        ("game = 'd2'", "game = \"C:\\Games\"", 2, "single quotes"),
        ("game = 'd2'", "game = 'd2'\nlevels = ['three']", 2, "no level \"three\""),
        ("drone.glb", "gone.glb", 2, "gone.glb"),
        ("claw.glb", "rigged.glb", 1, "rigged.glb: The poses need"),
    ] {
        desk.write("r.toml", RECIPE.replace(right, wrong));
        desk.expect(status, "build r.toml").says(&[phrase]);
    }
    assert_eq!(desk.read("Mine.HOG"), original);
}

#[test]
fn watching_builds_again_when_a_source_is_saved() {
    let desk = mission_desk();
    let mut command = desk.command("build r.toml --watch");
    let mut child = command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let (sender, builds) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        lines.map_while(Result::ok).filter(|line| line.starts_with("Watching")).try_for_each(|line| sender.send(line))
    });
    let built = || builds.recv_timeout(std::time::Duration::from_secs(120)).map(|_| desk.read("Mine.HOG"));
    let first = built();
    desk.write("claw.glb", desk.read("drone.glb"));
    let second = built();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_ne!(first.unwrap(), second.unwrap());
}

#[test]
fn play_writes_a_room_and_picks_a_robot_with_room() {
    let desk = toy_game::desk();
    desk.expect(0, "play rigged.glb --game d2 --out try").says(&["Robot 1 ("]);
    let hog = Hog::read(&desk.read("try/matcen.hog")).unwrap();
    assert_eq!(hog.files().map(|file| file.0).collect::<Vec<_>>(), ["room.rl2", "room.hxm", "room.pog", "matcen.rec"]);
    assert_eq!(hog.get("room.rl2").unwrap().len(), 771 + 235 + 4, "a room, one live robot and a checksum");
    desk.write("mine/matcen.mn2", "name = My own\n");
    desk.expect(2, "play drone.glb --game d2 --out mine").says(&["here already"]);
}

#[cfg(unix)]
#[test]
fn play_runs_the_game_on_copies_of_the_users_files() {
    assert_plays("D2X-Rebirth -tracker_hostaddr", "Library/Preferences/D2X Rebirth", ".d2x-rebirth");
    assert_plays("D2X-Redux", "Library/Preferences/D2X Redux", ".d2x-redux");
}

/// Plays a game whose program has this text in it, and which keeps the user's files in one of these folders.
#[cfg(unix)]
fn assert_plays(text: &str, on_macos: &str, elsewhere: &str) {
    use std::os::unix::fs::PermissionsExt;
    let desk = toy_game::desk();
    let own = if cfg!(target_os = "macos") { on_macos } else { elsewhere };
    desk.write(&format!("{own}/descent.cfg"), "LastPlayer=ace\nLastMission=Mine\n");
    desk.write(&format!("{own}/ace.plr"), "keys");
    let report =
        format!("{{ echo \"$@\"; cat descent.cfg ace.plr; ls missions; }} > '{}'", desk.path("seen").display());
    desk.write(
        "game.sh",
        format!("#!/bin/sh\n# {text}\ncd \"$HOME/{own}\"\n{report}\necho changed | tee ace.plr > descent.cfg\n"),
    );
    std::fs::set_permissions(desk.path("game.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    desk.expect(0, "play drone.glb --game d2 --rebirth ./game.sh").says(&["press Return three times"]);
    let seen = String::from_utf8(desk.read("seen")).unwrap();
    assert_eq!(seen.contains("-tracker_hostaddr 127.0.0.1"), text.contains("-tracker_hostaddr"));
    for wanted in ["-pilot ace", "LastMission=Matcen test", "keys", "matcen.mn2"] {
        assert!(seen.contains(wanted), "{wanted} in {seen}");
    }
    assert_eq!(desk.read(&format!("{own}/descent.cfg")), b"LastPlayer=ace\nLastMission=Mine\n");
    assert_eq!(desk.read(&format!("{own}/ace.plr")), b"keys");
}

#[test]
#[ignore = "needs ../shared"]
fn the_sample_recipe_disturbs_nothing_in_the_demo() {
    let folder = shared("game-data/d2-demo");
    let desk = Desk::new();
    assert!(desk.command("build mission.toml --game").arg(&folder).output().unwrap().status.success());
    let before = Game::open(&folder).unwrap();
    let mission = Mission::open(&desk.path("mission.hog")).unwrap();
    let replaced: Vec<usize> =
        mission.custom_files("room").unwrap().hxm.robots.iter().map(|(number, _)| number).collect();
    assert_eq!(replaced, [38, 50]);
    let after = mission.game_in("room", &before).unwrap();
    assert_only_changed(&before, &after, &replaced);
    assert_eq!(poses(&after, 38), source_poses(&desk, "claw.glb"));
}

#[test]
fn images_that_cannot_be_read_without_the_game_are_reported() {
    let desk = toy_game::desk();
    desk.expect(0, "convert drone.glb a.hxm --game d2 --robot 1");
    desk.expect(0, "convert a.hxm a.matcen").says(&["4 images", "[no-palette]"]);
    assert_eq!(desk.expect(0, "convert a.hxm b.matcen --game d2").stderr, "");
}

#[test]
fn a_recipes_own_room_follows_the_recipe_until_someone_edits_it() {
    let desk = toy_game::desk();
    let room = |name: &str, slots: &[usize]| {
        let robots =
            slots.iter().map(|slot| format!("[[robot]]\nsource = 'drone.glb'\nslot = {slot}\nborrow = [3, 4]\n"));
        desk.write(&format!("{name}.toml"), robots.collect::<String>());
        desk.expect(0, &format!("build {name}.toml --game d2"));
        Hog::read(&desk.read(&format!("{name}.hog"))).unwrap().get("room.rl2").unwrap().to_vec()
    };
    let mut edited = room("grown", &[1]);
    assert_eq!(room("grown", &[1, 2]), room("fresh", &[1, 2]));

    let mut hog = Hog::read(&desk.read("grown.hog")).unwrap();
    edited[100] ^= 1;
    hog.set("room.rl2", edited.clone());
    desk.write("grown.hog", hog.write());
    assert_eq!(room("grown", &[1, 2]), edited);
}

#[test]
fn a_new_mission_gets_a_name_that_the_game_can_load() {
    let desk = toy_game::desk();
    desk.write("Größerer_Roboter.toml", "[[robot]]\nsource = 'drone.glb'\nslot = 1\n");
    desk.expect(0, "build Größerer_Roboter.toml --game d2").says(&["Wrote grer5699.hog", "Wrote grer5699.mn2"]);
    desk.expect(0, "build Größerer_Roboter.toml --game d2").says(&["up to date"]);
}

#[test]
fn an_entry_with_a_hue_and_no_source_recolours_the_games_robot_and_nothing_else() {
    let author = author_folder::AuthorFolder::new();
    author.try_build("[[robot]]\nslot = 0\nhue = 120", &[]).unwrap();
    let before = looks(&author.game);
    let after = looks(&author.level("one.rl2"));
    let first_colour = |bitmaps: &[Option<Bitmap>]| toy_game::colour(bitmaps[0].as_ref().unwrap().pixels().unwrap()[9]);
    let [red, green, blue] = first_colour(&before[&0].1);
    assert_eq!(first_colour(&after[&0].1), [blue, red, green]);
    assert!((2..5).all(|slot| before[&slot] == after[&slot]));
}
