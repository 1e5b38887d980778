//! The scenes of `tests/cases/downloads`. Each stands for a kind of fault that real downloads have.

use std::path::{Path, PathBuf};

use glam::DVec3;
use matcen::files::{self, OpenOptions, Opened};
use matcen::format::palette::Palette;
use matcen::model::{Look, Material, Pose, Rgb555, Robot, Settings};
use matcen::report::Severity;
use matcen::{check, fit, import, texture};
use serde_json::json;

use crate::compiler::shapes;
use crate::support::{Desk, codes};
use crate::toy_game;
use crate::toy_scene::{Scene, cuboid};

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/downloads").join(name)
}

fn open_with(name: &str, settings: Settings) -> Opened {
    files::open(&path(name), &OpenOptions { settings, ..OpenOptions::default() }).unwrap()
}

fn open(name: &str) -> Opened {
    open_with(name, Settings::default())
}

/// The robot with the guns that it would get in the game.
fn armed(name: &str) -> Robot {
    let mut robot = open(name).robot;
    import::find_guns(&mut robot);
    robot
}

fn left_out(opened: &Opened) -> Vec<&str> {
    opened.decisions.objects.iter().filter(|it| it.left_out.is_some()).map(|it| it.name.as_str()).collect()
}

fn clip_of(opened: &Opened, pose: Pose) -> &str {
    &opened.clips.used.iter().find(|used| used.pose == pose).unwrap().clip
}

/// Where a gun is in the robot's box, from 0 to 1 along each axis.
fn place_in_box(robot: &Robot, gun: usize) -> DVec3 {
    (robot.guns[gun].position - robot.bounds().min) / robot.bounds().size()
}

fn gun_in(robot: &Robot, pose: Pose) -> DVec3 {
    let skeleton = robot.skeleton();
    let gun = robot.guns[0];
    skeleton.motions(&skeleton.angles(Some(pose)))[gun.submodel.index()].transform_point3(gun.position)
}

#[test]
fn a_gun_is_at_the_tip_of_the_limb_that_the_fire_pose_aims() {
    let robot = armed("gun-in-hips.glb");
    let [gun] = robot.guns[..] else { panic!("{:?}", robot.guns) };
    let arm = &robot[gun.submodel];
    let lowest = arm.points().map(|point| point.y).fold(f64::INFINITY, f64::min);
    assert!(arm.name == "ArmR" && (gun.position.y - lowest).abs() < 0.1, "{gun:?}");
}

#[test]
fn without_a_barrel_one_gun_is_on_the_chest_or_the_turret() {
    // The body's front is at 0.75 of a depth of 6, and the turret's at 0.5 of the same depth.
    for (name, front) in [("gun-in-air.glb", 3.75 / 6.0), ("false-barrel.glb", 3.5 / 6.0)] {
        let robot = armed(name);
        let place = place_in_box(&robot, 0);
        assert!(robot.guns.len() == 1 && (place.x - 0.5).abs() < 0.01 && place.y > 0.5, "{name}: {place}");
        assert!((place.z - front).abs() < 0.01, "{name}: {place}");
    }
}

#[test]
fn a_model_that_faces_back_is_turned_unless_a_turn_is_given() {
    let opened = open("faces-back.glb");
    assert!(codes(&opened.problems).contains(&"turned") && opened.decisions.turn_degrees == 180.0);
    let given = |degrees| open_with("faces-back.glb", Settings { turn: Some(degrees), ..Settings::default() }).robot;
    assert!(given(180.0).is_same_model(&opened.robot) && !given(0.0).is_same_model(&opened.robot));
    assert!(gun_in(&opened.robot, Pose::Fire).z > 0.0);
    for name in ["gun-in-hips.glb", "rest-mid-stride.glb", "false-barrel.glb"] {
        assert_eq!(open(name).decisions.turn_degrees, 0.0, "{name}");
    }
}

#[test]
fn a_model_that_faces_sideways_is_turned_to_the_front() {
    let bytes = std::fs::read(path("faces-back.glb")).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let mut scene = Scene(serde_json::from_slice(&bytes[20..20 + length]).unwrap());
    scene.0["buffers"][0]["uri"] = crate::toy_scene::data_uri(&bytes[28 + length..]).into();
    for quarter in [1.0, -1.0] {
        scene.0["nodes"][0]["rotation"] = json!([0, quarter * 0.5_f64.sqrt(), 0, 0.5_f64.sqrt()]);
        let robot = scene.open().robot;
        assert!(robot.bounds().size().abs_diff_eq(open("faces-back.glb").robot.bounds().size(), 1e-3));
        assert!(gun_in(&robot, Pose::Fire).z > 1.0, "{quarter}");
    }
}

#[test]
fn a_rocket_is_tipped_onto_its_nose() {
    let desk = Desk::new();
    desk.write("rocket.glb", std::fs::read(path("nose-up.glb")).unwrap());
    desk.expect(0, "convert rocket.glb rocket.matcen --tip 90");
    let robot = crate::support::open(&desk.path("rocket.matcen"));
    let nose = robot.points().max_by(|a, b| a.z.total_cmp(&b.z)).unwrap();
    assert!(nose.abs_diff_eq(DVec3::new(0.0, 0.0, 4.0), 1e-4), "{nose}");
}

#[test]
fn rest_is_a_typical_frame() {
    let hanging_arms = open("rest-first-frame.glb").robot.bounds().size();
    assert!(hanging_arms.x < 4.5, "{hanging_arms}");
    let standing = open("rest-mid-stride.glb");
    assert!(standing.robot.bounds().size().z < 1.8, "{}", standing.robot.bounds().size());
    assert_ne!(clip_of(&standing, Pose::Fire), "LookAround");

    let [passing, striding] = ["rest=Walk", "rest=Walk@0"].map(|choice| {
        let settings = Settings { clips: vec![choice.parse().unwrap()], ..Settings::default() };
        open_with("rest-mid-stride.glb", settings).robot.bounds().size().z
    });
    assert!(passing < 0.7 * striding, "{passing} and {striding}");
}

#[test]
fn a_clip_with_fire_in_its_name_beats_an_unknown_one() {
    assert_eq!(clip_of(&open("fire-clip.glb"), Pose::Fire), "Gun_Fire_Recoil");
}

#[test]
fn a_rig_takes_its_clips_from_another_file() {
    assert!(open("rig-no-clips.glb").problems.iter().all(|problem| problem.severity == Severity::Note));
    let desk = toy_game::desk();
    desk.write("rig.glb", std::fs::read(path("rig-no-clips.glb")).unwrap());
    desk.write("clips/more.glb", std::fs::read(path("rig-no-clips.anim.glb")).unwrap());
    desk.expect(0, "convert rig.glb rig.matcen --clips clips/more.glb").says(&["fire is \"Attack\""]);
    assert!(crate::support::open(&desk.path("rig.matcen")).skeleton().is_animated());
    desk.expect(2, "info rig.glb --clips drone.glb").says(&["drone.glb: it has no clips"]);
    desk.expect(2, "info rig.glb --clips claw.glb").says(&["move no bone"]);

    let entry = "source = '../rig.glb'\nclip_files = ['more.glb']\nfit = 60";
    desk.write("clips/r.toml", format!("game = '../d2'\n[[robot]]\n{entry}\n"));
    desk.expect(0, "build clips/r.toml").says(&["fire is \"Attack\""]);
}

#[test]
fn poses_are_made_for_a_rig_without_clips_or_with_only_a_walk() {
    let making = || Settings { make_poses: true, ..Settings::default() };
    for name in ["rig-no-clips.glb", "extra-floor.glb"] {
        let robot = open_with(name, making()).robot;
        let skeleton = robot.skeleton();
        let poses: std::collections::HashSet<_> = Pose::ALL.map(|pose| skeleton.angles(Some(pose))).into();
        assert_eq!((poses.len(), robot.guns.len()), (5, 2), "{name}");
        assert!(gun_in(&robot, Pose::Fire).z > gun_in(&robot, Pose::Rest).z + 1.0, "{name}");
    }
    let walker = open_with("rest-mid-stride.glb", making());
    assert_eq!(Vec::from_iter(walker.clips.used.iter().map(|it| it.pose)), [Pose::Rest, Pose::Alert]);
    assert!(codes(&walker.problems).contains(&"made-poses"));
    let problems = open_with("gun-in-air.glb", making()).problems;
    assert!(problems.iter().any(|it| it.kind.code == "made-poses" && it.severity == Severity::Warning));
}

#[test]
fn extras_are_left_out_with_one_note_and_can_be_kept() {
    let cases = [
        ("extra-collider.glb", "UCX_Hips_00"),
        ("extra-variants.glb", "GoldShip"),
        ("extra-floor.glb", "Shadow"),
        ("extra-flame.glb", "Exhaust"),
    ];
    for (name, extra) in cases {
        let opened = open(name);
        assert_eq!(left_out(&opened), [extra]);
        assert_eq!(opened.problems.iter().filter(|problem| problem.message.contains(extra)).count(), 1);
        for keep in [extra, "*"] {
            let kept = open_with(name, Settings { keep: vec![keep.into()], ..Settings::default() });
            assert!(kept.robot.points().count() > opened.robot.points().count(), "{name}");
        }
    }
    assert_eq!(armed("extra-variants.glb").guns.len(), 2);
}

#[test]
fn lower_levels_of_detail_and_a_plinth_go_but_never_from_a_robot_for_the_game() {
    let mut scene = Scene::new();
    scene.block(json!({ "name": "Bot_LOD0" }), 1.0);
    scene.block(json!({ "name": "Bot_LOD1" }), 1.1);
    scene.object(json!({ "name": "Cube", "translation": [0, -1.2, 0] }), &cuboid([3.0, 0.2, 3.0]), &[], None);
    assert_eq!(left_out(&scene.open()), ["Bot_LOD1", "Cube"]);
    scene.add("nodes", json!({ "name": "gun0" }));
    assert_eq!(left_out(&scene.open()), [""; 0]);
}

#[test]
fn named_objects_are_skipped_with_all_below_them() {
    let skipping = |name: &str| Settings { skip: vec![name.into()], ..Settings::default() };
    assert_eq!(left_out(&open_with("fire-clip.glb", skipping("chest"))), ["Chest", "ArmL", "ArmR"]);
    assert_eq!(left_out(&open_with("fire-clip.glb", skipping("Leg*"))), ["LegL", "LegR"]);
    let desk = Desk::new();
    let guns = |settings| {
        let options = OpenOptions { settings, ..OpenOptions::default() };
        files::open(&crate::support::sample("hulk.glb"), &options).unwrap().robot.guns.len()
    };
    assert_eq!((guns(Settings::default()), guns(skipping("Shoulder.R"))), (2, 1), "a gun goes with its limb");
    desk.expect(2, "info drone.glb --skip Wings").says(&["no object \"Wings\" to skip, only"]);
    desk.expect(2, "info drone.glb --skip *").says(&["all its objects are skipped"]);
}

#[test]
fn only_the_lamp_on_an_emission_map_is_unlit() {
    let robot = open("all-unlit.glb").robot;
    let faces = || robot.chunks().flat_map(|(_, _, chunk)| &chunk.polygons);
    let unlit = faces().filter(|face| robot[face.material].emissive).count();
    assert!(unlit > 0 && 20 * unlit < faces().count(), "{unlit}");
}

fn fitted(robot: &Robot, points: usize) -> fit::Fitted {
    fit::fit(robot, &fit::FitOptions { points, ..Default::default() }, &Default::default()).unwrap()
}

#[test]
fn a_model_that_needs_no_simplifying_still_gets_many_bitmaps() {
    let robot = fitted(&open("one-bitmap.glb").robot, 416).robot;
    assert!(robot.points().count() == 8 && robot.texture_list().count() >= 4, "{}", robot.texture_list().count());
}

#[test]
fn a_fit_that_changes_much_of_the_picture_is_a_warning() {
    let result = fitted(&open("quiet-unlike.glb").robot, 100);
    assert!(result.unlikeness.unwrap().unlike_pct > 10.0 && result.problems[0].severity == Severity::Warning);
}

/// A palette of greys, with a dark green, a dark blue, a bright green and a bright blue, but no cyan.
fn palette_without_cyan() -> Palette {
    let mut colours: Vec<[u8; 3]> = (0..256).map(|index| [(index % 64) as u8; 3]).collect();
    colours[64..68].copy_from_slice(&[[0, 30, 0], [0, 0, 30], [0, 63, 20], [0, 30, 63]]);
    colours.resize(9472 / 3 + 1, [0; 3]);
    Palette::read(colours.as_flattened()).unwrap()
}

#[test]
fn a_hue_that_the_palette_lacks_is_mixed_in_an_image_and_reported_in_a_flat_colour() {
    let cyan = [40, 190, 180];
    let grey = [120, 120, 120, 255];
    let image = image::RgbaImage::from_fn(64, 64, |x, _| if x < 32 { [40, 190, 180, 255] } else { grey }.into());
    let mut robot = shapes::body(vec![shapes::cube(), shapes::painted(shapes::cube(), shapes::RED)]);
    robot.materials[0].texture_mut().unwrap().image = Some(image.into());
    robot.materials[1] = Material::flat("Cyan", Rgb555::from_srgb(cyan));
    let note = texture::keep_hues(&mut robot, &palette_without_cyan()).unwrap();
    assert!(note.kind.code == "lost-hue" && robot.materials[1].look == Look::Flat(Rgb555::from_srgb(cyan)));
    let image = robot.materials[0].texture().unwrap().image.clone().unwrap();
    let [red, green, blue] = [0, 1, 2].map(|channel| image[(4, 4)][channel].midpoint(image[(5, 4)][channel]));
    assert!(red < 60 && green > 130 && blue > 130, "{red} {green} {blue}");
    assert_eq!(image[(40, 4)].0, grey);
}

#[test]
#[ignore = "needs ../shared"]
fn the_games_palette_keeps_sky_blue_and_salmon_or_says_that_it_cannot() {
    let game = matcen::game::Game::open(&crate::support::shared("game-data/d2-demo")).unwrap();
    let mut robot = open("lost-hue.glb").robot;
    let before = robot.materials.clone();
    let note = texture::keep_hues(&mut robot, game.art.palette().unwrap()).map(|it| it.message).unwrap_or_default();
    assert_eq!(robot.materials[0], before[0], "grey is left alone");
    for (old, new) in before.iter().zip(&robot.materials).skip(1) {
        let Look::Flat(colour) = old.look else { panic!("{old:?}") };
        assert!(old != new || note.contains(&colour.to_hex()), "{old:?}");
    }
}

#[test]
fn faces_that_show_no_hole_get_no_back_faces() {
    let opened = open("false-inside-out.glb");
    let problems = [opened.problems, check::shape_problems(&opened.robot)].concat();
    assert!(!codes(&problems).iter().any(|code| ["back-faces", "inward-normals"].contains(code)), "{problems:?}");
}

#[test]
fn like_notes_are_one_line() {
    let opened = open("repeated-notes.glb");
    let dropped = Vec::from_iter(opened.problems.iter().filter(|problem| problem.kind.code == "dropped-faces"));
    assert!(dropped.len() == 1 && dropped[0].message.contains("4 degenerate triangles"), "{dropped:?}");
}

#[test]
fn an_image_is_found_in_any_letter_case() {
    let opened = open("image-case.glb");
    assert!(opened.robot.materials[0].texture().unwrap().image.is_some() && opened.side_files[0].exists());
}

#[test]
fn a_clip_that_slides_a_part_counts_as_unlike_and_one_that_turns_it_does_not() {
    let warns = |path: &str, move_arm: &dyn Fn(&mut Scene, usize)| {
        let mut scene = Scene::new();
        let arm = scene.block(json!({ "name": "Arm", "translation": [3, 0, 0] }), 1.5);
        let head = scene.block(json!({ "name": "Head", "translation": [0, 3, 0] }), 1.0);
        scene.block(json!({ "name": "Body", "children": [arm, head] }), 2.0);
        scene.key("Idle", head, "rotation", [0.0, 0.0, 0.0, 1.0]);
        scene.key("Shoot", head, "rotation", [0.0, 0.38, 0.0, 0.92]);
        move_arm(&mut scene, arm);
        let settings = Settings { clips: vec!["fire=Shoot@0".parse().unwrap()], ..Settings::default() };
        let robot = scene.open_with(&OpenOptions { settings, ..OpenOptions::default() }).unwrap().robot;
        assert!(robot.skeleton().is_animated(), "{path}");
        codes(&fitted(&robot, 1000).problems).contains(&"unlike-source")
    };
    assert!(warns("slide", &|scene, arm| scene.key("Shoot", arm, "translation", [9.0, 0.0, 0.0])));
    assert!(!warns("turn", &|scene, arm| scene.key("Shoot", arm, "rotation", [0.38, 0.0, 0.0, 0.92])));
}

#[test]
fn a_fit_leaves_room_for_a_chequer_on_every_face_whose_hue_is_lacking() {
    let mut ring = shapes::body(vec![shapes::ring(3.0, 1.0, 48, 24)]);
    ring.materials = vec![Material::flat("Cyan", Rgb555::from_srgb([0, 200, 200]))];
    let options = fit::FitOptions { points: 199, palette: Some(palette_without_cyan()), ..Default::default() };
    let mut robot = fit::fit(&ring, &options, &Default::default()).unwrap().robot;
    assert!(robot.chunks().flat_map(|(.., chunk)| &chunk.polygons).all(|face| face.spot().is_none()));
    assert_eq!(texture::keep_hues(&mut robot, &palette_without_cyan()), None);
}
