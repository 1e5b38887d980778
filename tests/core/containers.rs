//! The game's files: reading, picking from them, and writing them back.

use std::path::Path;

use matcen::files::{self, ExportOptions, OpenOptions};
use matcen::format::ham::Ham;
use matcen::format::hog::Hog;
use matcen::format::hxm::Hxm;
use matcen::format::pog::Pog;
use matcen::format::vham::VHam;
use matcen::format::{pof, pol};
use matcen::game::Game;
use matcen::model::Settings;
use matcen::model::{Look, Rgb555, Robot};
use matcen::open::{self, Pick};

use crate::support::{Desk, open, shared};
use crate::toy_game::{self, int};

fn export(robot: &Robot, path: &Path, game: &std::sync::Arc<Game>) -> Vec<u8> {
    files::export(robot, path, &ExportOptions { game: game.clone(), ..Default::default() }, &Default::default())
        .unwrap();
    std::fs::read(path).unwrap()
}

#[test]
fn a_pol_is_read_with_either_header() {
    let desk = Desk::new();
    let mut model = toy_game::model(2);
    (model.links.dying, model.links.simpler, model.links.slot) = (Some(7), Some(0), 12);
    let long = pol::write(&model);
    assert_eq!(
        (&long[..16], long.len()),
        (&b"HMEL\x01\0\0\0\x0c\0\0\0\x04\0\0\0"[..], 758 + model.polymodel.data.len())
    );
    desk.write("short.POL", [&long[..12], &long[16..], b"extra"].concat());
    desk.expect(0, "convert short.POL again.pol");
    assert_eq!(desk.read("again.pol"), long);
}

#[test]
fn a_pof_keeps_guns_poses_and_model_data() {
    let desk = Desk::new();
    desk.expect(0, "convert claw.glb claw.pof");
    desk.expect(0, "convert claw.pof again.pof");
    assert_eq!(desk.read("claw.pof"), desk.read("again.pof"));
    let source = open(&desk.path("claw.glb"));
    let read = open(&desk.path("claw.pof"));
    assert!(source.submodels.iter().zip(&read.submodels).all(|(a, b)| a.joint.poses == b.joint.poses));
    assert!(read.guns[0].position.abs_diff_eq(source.guns[0].position, 1e-4));
}

#[test]
fn unchanged_containers_keep_every_byte() {
    let desk = toy_game::desk();
    desk.expect(0, "convert claw.glb a.hxm --game d2 --robot 0");
    desk.expect(0, "convert claw.glb a.ham --game d2");
    let ham = toy_game::ham();
    let hog = desk.read("d2/descent2.hog");
    let vham = desk.read("a.ham");
    let pog = desk.read("a.pog");
    let hxm = [desk.read("a.hxm"), vec![0; 4]].concat();
    let long_name = [&b"D2X"[..], &[b'a'; 13], &(-2i32).to_le_bytes(), &[b'b'; 255], b"\0hi"].concat();
    assert_eq!(Ham::read(&ham).unwrap().write(), ham);
    assert_eq!(Hog::read(&hog).unwrap().write(), hog);
    assert_eq!(Hog::read(&long_name).unwrap().write(), long_name);
    assert_eq!(Hxm::read(&hxm).unwrap().write(), hxm);
    assert_eq!(Pog::read(&pog).unwrap().write(), pog);
    assert_eq!(VHam::read(&vham).unwrap().write(), vham);
    assert_eq!(VHam::read(&vham[8..]).unwrap().write(), vham[8..], "an xname mission's has no header");
}

#[test]
fn the_full_games_ham_resolves_textures() {
    let desk = toy_game::desk();
    let listed = desk.json("list d2/DESCENT2.HAM --json");
    assert_eq!(listed["robots"].as_array().unwrap().len(), 5);
    assert_eq!(listed["models"][2]["textures"], serde_json::json!(["rbot012", "eye01"]));
    let game = Game::open(&desk.path("d2")).unwrap();
    assert_eq!(game.palettes, ["groupa", "water"]);
    let image = game.art.image(game.art.number("RBOT002.001").unwrap()).unwrap();
    assert_eq!([image[(0, 0)].0, image[(63, 63)].0], [[0, 0, 0, 255], [0, 146, 97, 255]]);
    assert_eq!(game.texture_list()[8].robots, [3, 4]);
    assert_eq!(desk.json("info d2/DESCENT2.HAM --robot 0 --json")["links"]["simpler"], 1);
}

#[test]
fn descent_1s_pig_gives_models_in_true_colours() {
    let desk = Desk::new();
    desk.write("d1/DESCENT.PIG", toy_game::descent1_pig());
    desk.write("d1/descent.hog", toy_game::hog(&[("palette.256", toy_game::palette())]));
    let options = OpenOptions { settings: Settings { robot: Some(0), ..Settings::default() }, ..Default::default() };
    let robot = files::open(&desk.path("d1/DESCENT.PIG"), &options).unwrap().robot;
    assert_eq!((robot.guns.len(), robot.guns[1].position.x), (2, 3.0));
    assert_eq!(robot.materials[1].name, "eye01");
    // The flat face's low byte is 255, which this palette makes a light grey.
    assert_eq!(robot.materials[2].look, Look::Flat(Rgb555::from_srgb([223; 3])));
}

#[test]
fn wrong_files_and_folders_say_what_was_found_and_wanted() {
    let desk = toy_game::desk();
    desk.write("cut.ham", &toy_game::ham()[..3000]);
    desk.write("text.pol", "hello");
    desk.write("space.pof", [b"PSPO".to_vec(), int(2117)].concat());
    desk.write("half/descent2.ham", toy_game::ham());
    desk.expect(2, "list cut.ham").says(&["cut.ham: byte ", "inside the robots", "cut off"]);
    desk.expect(2, "info text.pol").says(&["starts with \"hell\"", "POL"]);
    desk.expect(2, "info space.pof").says(&["version 2117", "FreeSpace"]);
    desk.expect(2, "info drone.glb --game .").says(&["found claw.glb", "wanted descent2.ham"]);
    desk.expect(2, "info drone.glb --game half").says(&["found descent2.ham, but not the groupa.pig"]);
    desk.expect(2, "info d2/DESCENT2.HAM").says(&["holds 5 models", "--robot N"]);
    desk.expect(2, "info d2/DESCENT2.HAM --robot 5").says(&["only for 0, 1, 2, 3 and 4"]);
    desk.expect(2, "info d2/GroupA.PIG").says(&["holds no models"]);
    desk.expect(2, "info d2/descent2.hog --entry x.pof").says(&["no file \"x.pof\""]);
}

#[test]
fn damaged_files_are_errors_and_never_panics() {
    let desk = toy_game::desk();
    for output in ["a.pol", "a.pof", "a.hxm --robot 0", "a.ham", "a.glb"] {
        desk.expect(0, &format!("convert claw.glb {output} --game d2"));
    }
    desk.write("a.hog", toy_game::hog(&[("l.hxm", desk.read("a.hxm")), ("l.pog", desk.read("a.pog"))]));
    desk.write("d1.pig", toy_game::descent1_pig());
    let game = std::sync::Arc::new(Game::open(&desk.path("d2")).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for name in
        ["a.pol", "a.pof", "a.hxm", "a.ham", "a.pog", "a.hog", "a.glb", "rigged.glb", "d2/DESCENT2.HAM", "d1.pig"]
    {
        let whole = desk.read(name);
        let mut refused = 0;
        let pick = Pick { robot: name.ends_with("HAM").then_some(0), ..Pick::default() };
        for round in 0..200 {
            let mut bytes = whole[..if round % 4 == 0 { random.usize(..whole.len()) } else { whole.len() }].to_vec();
            let reach = bytes.len().min(if round % 2 == 0 { 2000 } else { usize::MAX });
            for _ in 0..reach.min(6) {
                bytes[random.usize(..reach)] = [0, 1, 0x7F, 0x80, 0xFF, b'9', random.u8(..)][random.usize(..7)];
            }
            let options =
                OpenOptions { game: game.clone(), settings: crate::support::picking(&pick), ..Default::default() };
            refused += usize::from(open::open_bytes(&bytes, Path::new(name), &options).is_err());
        }
        assert!(refused >= 40, "{name}: most of the 50 that were cut off cannot be whole");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_stock_model_is_written_back_with_the_same_data() {
    let data = shared("game-data");
    let desk = Desk::new();
    let mut pofs = 0;
    for path in ["d2-demo/d2demo.hog", "d1-shareware/descent.hog"].map(|name| data.join(name)) {
        let bytes = std::fs::read(&path).unwrap();
        let hog = Hog::read(&bytes).unwrap();
        assert_eq!(hog.write(), bytes);
        for (name, bytes) in hog.files_of_type("pof") {
            let before = pof::read(bytes).unwrap();
            let opened = open::open_bytes(bytes, Path::new(&name), &Default::default()).unwrap();
            let after = pof::read(&export(&opened.robot, &desk.path("out.pof"), &opened.game)).unwrap();
            assert_eq!((after.polymodel, after.texture_names), (before.polymodel, before.texture_names), "{name}");
            pofs += 1;
        }
    }
    assert_eq!(pofs, 87);
    let path = data.join("d2-demo/d2demo.ham");
    let bytes = std::fs::read(&path).unwrap();
    let game = std::sync::Arc::new(Game::of_file(&path).unwrap());
    assert_eq!((Ham::read(&bytes).unwrap().write() == bytes, game.tables.models.len()), (true, 71));
    for slot in 0..71 {
        let before = game.tables.model(slot).unwrap();
        let after = pol::read(&export(&game.edit(before.clone()).unwrap(), &desk.path("out.pol"), &game)).unwrap();
        assert_eq!((after.polymodel, after.links), (before.polymodel, before.links), "model {slot}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn stock_robots_come_back_from_glb_with_their_guns_poses_and_bitmaps() {
    let folder = shared("game-data/d2-demo");
    let desk = Desk::new();
    let game = std::sync::Arc::new(Game::open(&folder).unwrap());
    assert_eq!(game.robots().len(), 10);
    for number in game.robots().iter().map(|info| info.robot) {
        let before = game.edit(game.tables.robot_model(number).unwrap()).unwrap();
        export(&before, &desk.path("robot.glb"), &game);
        let back =
            files::open(&desk.path("robot.glb"), &OpenOptions { game: game.clone(), ..Default::default() }).unwrap();
        let looks = |robot: &Robot| {
            robot
                .materials
                .iter()
                .filter_map(|m| m.texture())
                .map(|t| (t.bitmap.clone(), t.image.is_some()))
                .collect::<Vec<_>>()
        };
        assert_eq!(looks(&back.robot), looks(&before), "robot {number}");
        export(&back.robot, &desk.path("robot.pof"), &game);
        let after = open(&desk.path("robot.pof"));
        assert_eq!((after.submodels.len(), after.guns.len()), (before.submodels.len(), before.guns.len()));
        assert!(after.bounds().size().abs_diff_eq(before.bounds().size(), 0.01), "robot {number}");
        assert!(
            after
                .guns
                .iter()
                .zip(&before.guns)
                .all(|(a, b)| a.submodel == b.submodel && a.position.distance(b.position) < 1e-3)
        );
        for (a, b) in after.skeleton().joints.iter().zip(&before.skeleton().joints) {
            assert!(a.parent == b.parent && a.pivot.distance(b.pivot) < 1e-3, "robot {number}");
            assert!(
                a.poses.iter().zip(b.poses).all(|(a, b)| a.rotation().abs_diff_eq(b.rotation(), 1e-3)),
                "robot {number}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_sharewares_robots_take_their_textures_from_its_table() {
    let folder = shared("game-data/d1-shareware");
    let game = Game::open(&folder).unwrap();
    let textures = |robot: usize| game.models()[game.tables.robot(robot).unwrap().1].textures.clone();
    assert_eq!(textures(0), ["rbot010", "rbot011", "rbot012"]);
    assert_eq!(textures(16), ["rbot048", "rbot049", "rbot012"], "the same POF in other colours");
    assert!(game.models().iter().flat_map(|model| &model.textures).all(|name| !name.is_empty()));
    assert!((1..=game.art.count()).all(|number| game.art.image(number).is_some()));
}
