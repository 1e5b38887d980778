//! Poses and guns for models that were not made for the game.

use std::collections::HashSet;

use glam::{DVec3, Quat, dvec3};
use matcen::files::OpenOptions;
use matcen::import;
use matcen::model::Settings;
use matcen::model::{Angles, Pose, Rigging, Robot, SubmodelId, Topology, limits};
use serde_json::json;

use crate::support::{codes, open, shared};
use crate::toy_game;
use crate::toy_scene::{Point, Scene, cuboid};

/// Adds a clip of one second in which each node turns about Z through its angles, in degrees.
fn add_clip(scene: &mut Scene, name: &str, turns: &[(usize, [f32; 3])]) {
    let input = scene.accessor(&[[0.0], [0.5], [1.0]]);
    let keys = |degrees: [f32; 3]| degrees.map(|angle| Quat::from_rotation_z(angle.to_radians()).to_array());
    let samplers: Vec<_> =
        turns.iter().map(|turn| json!({ "input": input, "output": scene.accessor(&keys(turn.1)) })).collect();
    let channel =
        |(at, turn): (usize, &(usize, _))| json!({ "sampler": at, "target": { "node": turn.0, "path": "rotation" } });
    let channels: Vec<_> = turns.iter().enumerate().map(channel).collect();
    scene.add("animations", json!({ "name": name, "samplers": samplers, "channels": channels }));
}

fn shifted(points: Vec<Point>, by: Point) -> Vec<Point> {
    points.into_iter().map(|point| std::array::from_fn(|axis| point[axis] + by[axis])).collect()
}

/// A body with a hat that never moves, and arms that are nodes 0 and so on, each longer than the last.
fn with_arms(count: usize) -> Scene {
    let mut scene = Scene::new();
    for arm in 0..count {
        let half = 0.4 + 0.1 * arm as f32;
        let node = json!({ "name": format!("Arm{arm}"), "translation": [2, 0, 0.4 * arm as f32 - 2.0] });
        scene.object(node, &shifted(cuboid([half, 0.1, 0.1]), [half, 0.0, 0.0]), &[], None);
    }
    scene.block(json!({ "name": "Hat", "translation": [0, 2, 0] }), 0.5);
    scene.block(json!({ "name": "Body", "children": Vec::from_iter(0..=count) }), 2.0);
    scene
}

/// Every arm swings in every clip, by another angle in each.
fn fighter(arms: usize) -> Scene {
    let mut scene = with_arms(arms);
    for (name, far) in
        [("Rig|IDLE", 12.0), ("Rig|Walking", 30.0), ("robot_Attack.001", 70.0), ("HitReact", -20.0), ("Death", 90.0)]
    {
        add_clip(&mut scene, name, &Vec::from_iter((0..arms).map(|arm| (arm, [10.0, far, 10.0]))));
    }
    scene
}

/// The turn of the first joint about glTF's Z in each pose.
fn degrees(robot: &Robot) -> [f64; 5] {
    robot.submodels[1].joint.poses.map(|angles| -angles.to_radians()[1].to_degrees().round())
}

fn with_options(settings: Settings) -> OpenOptions {
    OpenOptions { settings, ..OpenOptions::default() }
}

fn choosing(choices: &[&str]) -> OpenOptions {
    with_options(Settings { clips: choices.iter().map(|it| it.parse().unwrap()).collect(), ..Default::default() })
}

#[test]
fn everyday_clips_become_poses_from_the_first_frame_of_idle() {
    let opened = fighter(1).open();
    let robot = &opened.robot;
    let [rest, alert, fire, recoil, flinch] = degrees(&opened.robot);
    assert_eq!([rest, alert, fire, flinch], [0.0, 20.0, 60.0, -30.0]);
    assert!((20.0..40.0).contains(&recoil), "recoil is on the way back from the attack, not at {recoil}");
    assert_eq!(
        (robot.submodels.len(), robot.guns.len(), robot.rigging),
        (2, 1, Rigging::Derived),
        "the hat is no part"
    );
    let tip = robot.submodels[1].points().map(|point| point.y).fold(0.0, f64::max);
    assert!(
        (tip - 0.8 * 10f64.to_radians().sin() - 0.1 * 10f64.to_radians().cos()).abs() < 1e-5,
        "built in the idle frame"
    );
    assert!(opened.problems[0].message.contains("alert is \"Rig|Walking\" at 0.50 s"), "{:?}", opened.problems);
}

#[test]
fn a_chosen_clip_and_time_overrule_the_names() {
    let scene = fighter(1);
    let robot =
        scene.open_with(&choosing(&["fire=death", "FLINCH=Rig|Walking@0.25", "alert=walking@0"])).unwrap().robot;
    let [_, alert, fire, _, flinch] = degrees(&robot);
    assert_eq!([alert, fire, flinch], [0.0, 80.0, 10.0]);
    let refusal = |choice: &str| scene.open_with(&choosing(&[choice])).unwrap_err().to_string();
    assert!(refusal("fire=Dance").contains("no clip \"Dance\", only \"Rig|IDLE\", "));
    assert!(refusal("fire=Death@3").contains("\"Death\" ends at 1.00 seconds"));
}

#[test]
fn a_clip_of_any_name_is_better_than_none() {
    let mut scene = with_arms(1);
    add_clip(&mut scene, "Take 001", &[(0, [0.0, 50.0, 0.0])]);
    assert_eq!(degrees(&scene.open().robot)[..2], [0.0, 50.0]);
    scene.add("nodes", json!({ "name": "gun0" }));
    let opened = scene.open();
    assert_eq!(
        (opened.robot.submodels.len(), codes(&opened.problems)),
        (3, vec!["ignored-animation"]),
        "made for the game"
    );
}

#[test]
fn the_joints_that_move_most_are_kept() {
    let robot = fighter(12).open().robot;
    let mut arms: Vec<usize> = robot.submodels[1..].iter().map(|part| part.name[3..].parse().unwrap()).collect();
    arms.sort_unstable();
    assert_eq!(arms, Vec::from_iter(3..12));
}

#[test]
fn derived_joints_are_folded_until_the_replaced_robot_has_slots_for_them() {
    let desk = toy_game::desk();
    desk.write("fighter.gltf", fighter(6).bytes());
    desk.expect(0, "convert fighter.gltf fighter.matcen");
    for (source, robot, parts) in [("fighter.gltf", 0, 5), ("fighter.matcen", 1, 6), ("fighter.matcen", 2, 1)] {
        desk.expect(0, &format!("convert {source} {robot}.hxm --game d2 --robot {robot}"))
            .says(&["Arm0", "[fewer-joints]"]);
        let written = open(&desk.path(&format!("{robot}.hxm")));
        assert_eq!((written.submodels.len(), written.guns.len()), (parts, 1));
    }
    desk.write(
        "r.toml",
        "game = 'd2'\n[[robot]]\nsource = 'fighter.gltf'\nturn = 180\nkeep_origin = true\nclips.fire = 'Death@0.5'\n",
    );
    desk.expect(0, "build r.toml").says(&["fire is \"Death\" at 0.50 s"]);
    assert_eq!(desk.json("info r.hog --game d2 --json")["submodels"].as_array().unwrap().len(), 6);
    desk.expect(2, "info fighter.gltf --clip dance=Death").says(&["the poses are rest"]);
    desk.expect(2, "info fighter.matcen --clip fire=Death").says(&["has no clips"]);
}

/// A square bar along X from -3 to 3, whose weight passes smoothly from one bone to a second at its middle.
fn soft_bar() -> Scene {
    let ring = |step: usize, corner: usize| {
        [1.5 * step as f32 - 3.0, [-0.5, 0.5, 0.5, -0.5][corner % 4], [-0.5, -0.5, 0.5, 0.5][corner % 4]]
    };
    let sides =
        (0..4).flat_map(|at| (0..4).map(move |n| [ring(at, n), ring(at, n + 1), ring(at + 1, n + 1), ring(at + 1, n)]));
    let ends = [[3, 2, 1, 0].map(|n| ring(0, n)), [0, 1, 2, 3].map(|n| ring(4, n))];
    let points: Vec<Point> = sides.chain(ends).flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect();
    let share = |point: &Point| (point[0] / 2.5 + 0.3).clamp(0.0, 1.0);
    let weights: Vec<[f32; 4]> = points.iter().map(|point| [1.0 - share(point), share(point), 0.0, 0.0]).collect();
    let mut scene = Scene::new();
    let tail = scene.add("nodes", json!({ "name": "Tail" }));
    let trunk = scene.add("nodes", json!({ "name": "Trunk", "children": [tail] }));
    let skin = scene.add("skins", json!({ "joints": [trunk, tail] }));
    scene.object(json!({ "skin": skin }), &points, &[], None);
    for (name, values) in [("JOINTS_0", vec![[0.0, 1.0, 0.0, 0.0]; points.len()]), ("WEIGHTS_0", weights)] {
        scene.0["meshes"][0]["primitives"][0]["attributes"][name] = scene.accessor(&values).into();
    }
    add_clip(&mut scene, "Wag", &[(tail, [0.0, 45.0, 0.0])]);
    scene
}

#[test]
fn a_soft_skin_becomes_sealed_parts_that_overlap_in_every_pose() {
    let robot = soft_bar().open().robot;
    let [trunk, tail] = [0, 1].map(|part| &robot.submodels[part].chunks);
    assert!([trunk, tail].iter().all(|chunks| chunks.len() == 1 && Topology::of(&chunks[0]).is_sealed()));
    assert!(
        (trunk[0].volume() - 3.5).abs() < 1e-5,
        "the cut is flat, where the weights are equal: {}",
        trunk[0].volume()
    );
    let skeleton = robot.skeleton();
    assert!(degrees(&robot)[1] > 10.0);
    for pose in Pose::ALL {
        let motion = skeleton.motions(&skeleton.angles(Some(pose)))[1];
        let inside = trunk[0].bounds();
        let mut points = tail[0].points.iter().map(|&point| motion.transform_point3(point));
        assert!(points.any(|point| point.cmpgt(inside.min).all() && point.cmplt(inside.max).all()), "{pose:?}");
    }
}

#[test]
fn a_foot_that_the_file_hangs_from_the_root_hangs_from_its_leg() {
    let mut scene = Scene::new();
    let leg = scene.object(
        json!({ "name": "Leg", "translation": [0, -1, 0] }),
        &shifted(cuboid([0.2, 1.0, 0.2]), [0.0, -1.0, 0.0]),
        &[],
        None,
    );
    scene.block(json!({ "name": "Body", "children": [leg] }), 1.0);
    let foot = scene.object(json!({ "name": "Foot", "translation": [0, -3, 0] }), &cuboid([0.6, 0.1, 0.3]), &[], None);
    add_clip(&mut scene, "Step", &[(leg, [0.0, 15.0, 30.0])]);
    let ankles = [0.0f32, 15.0, 30.0].map(f32::to_radians).map(|turn| [2.0 * turn.sin(), -1.0 - 2.0 * turn.cos(), 0.0]);
    let input = scene.0["animations"][0]["samplers"][0]["input"].clone();
    let output = scene.accessor(&ankles);
    let channel = json!({ "sampler": 1, "target": { "node": foot, "path": "translation" } });
    for (list, item) in [("samplers", json!({ "input": input, "output": output })), ("channels", channel)] {
        scene.0["animations"][0][list].as_array_mut().unwrap().push(item);
    }
    let robot = scene.open().robot;
    let foot = &robot.submodels[2];
    assert_eq!((&*foot.name, foot.joint.parent), ("Foot", Some(SubmodelId(1))));
    assert_eq!((degrees(&robot)[1], foot.joint.poses[1].to_radians()[1].to_degrees().round()), (30.0, 30.0));
}

fn gun_places(robot: &Robot) -> Vec<DVec3> {
    robot.guns.iter().map(|gun| (gun.position * 10.0).round() / 10.0).collect()
}

#[test]
fn guns_come_from_markers_then_barrels_then_the_front() {
    let barrel = |x: f32| shifted(cuboid([0.1, 0.1, 0.8]), [x, 0.5, 2.0]);
    let found = |barrels: &[f32], marker: Option<&str>| {
        let mut scene = Scene::new();
        let children =
            Vec::from_iter(marker.map(|name| scene.add("nodes", json!({ "name": name, "translation": [0, 1, 2] }))));
        let points: Vec<Point> = barrels.iter().flat_map(|&x| barrel(x)).chain(cuboid([2.0; 3])).collect();
        scene.object(json!({ "children": children }), &points, &[], None);
        let mut robot = scene.open().robot;
        import::find_guns(&mut robot);
        gun_places(&robot)
    };
    let tips = [dvec3(-1.0, 0.5, 2.8), dvec3(1.0, 0.5, 2.8)];
    for name in ["Muzzle", "ShootPoint_L", "bullet_spawn"] {
        assert_eq!(found(&[-1.0, 1.0], Some(name)), [dvec3(0.0, 1.0, 2.0)], "{name}");
    }
    assert_eq!(found(&[], Some("Barrel")), [dvec3(0.0, 1.0, 2.0)]);
    assert_eq!(found(&[-1.0, 1.0], Some("Antenna")), tips);
    assert_eq!(found(&[], None), [dvec3(0.0, 0.0, 2.0)]);
}

#[test]
fn a_barrel_beside_something_longer_is_known_by_its_own_shape() {
    let mut scene = Scene::new();
    scene.block(json!({}), 2.0);
    scene.object(json!({ "translation": [2.21, 0, 0.5] }), &cuboid([0.2, 0.2, 1.0]), &[], None);
    let mut robot = scene.open().robot;
    import::find_guns(&mut robot);
    assert_eq!(gun_places(&robot), [dvec3(-2.2, 0.0, 1.5)]);
}

#[test]
fn a_weapon_shoots_from_its_front_wherever_its_bone_ends() {
    let mut scene = with_arms(1);
    let end = scene.add("nodes", json!({ "name": "Gun_end", "translation": [0, 1, -1] }));
    let barrels = [-0.5, 0.5].map(|x| shifted(cuboid([0.2, 0.2, 1.0]), [x, 0.0, 0.0])).concat();
    scene.object(json!({ "name": "Gun", "translation": [0, 2.5, 0], "children": [end] }), &barrels, &[], None);
    add_clip(&mut scene, "Walk", &[(0, [0.0, 50.0, 0.0])]);
    for turn_degrees in [0.0, 180.0] {
        let options = with_options(Settings { turn: Some(turn_degrees), keep_origin: true, ..Settings::default() });
        assert_eq!(gun_places(&scene.open_with(&options).unwrap().robot), [-0.5, 0.5].map(|x| dvec3(x, 2.5, 1.0)));
    }
}

#[test]
fn a_still_download_gets_a_gun_as_it_enters_the_game() {
    let desk = toy_game::desk();
    desk.write("still.gltf", with_arms(1).bytes());
    assert_eq!(open(&desk.path("still.gltf")).guns, []);
    desk.expect(0, "convert still.gltf a.hxm --game d2 --robot 0").says(&["[found-guns]"]);
    assert_eq!(open(&desk.path("a.hxm")).guns.len(), 1);
}

#[test]
fn a_turn_takes_guns_and_poses_along() {
    let claw = open(&crate::support::sample("claw.glb"));
    let settings = Settings { turn: Some(90.0), ..Settings::default() };
    let turned = matcen::files::open(&crate::support::sample("claw.glb"), &with_options(settings)).unwrap().robot;
    let posed = |robot: &Robot| {
        let motions = robot.skeleton().motions(&robot.skeleton().angles(Some(Pose::Fire)));
        let points = robot.numbered_submodels().flat_map(|(id, part)| part.points().map(move |point| (id, point)));
        points
            .map(|(id, point)| motions[id.index()].transform_point3(point))
            .chain([robot.guns[0].position])
            .collect::<Vec<_>>()
    };
    for (before, after) in posed(&claw).into_iter().zip(posed(&turned)) {
        assert!(after.abs_diff_eq(dvec3(before.z, before.y, -before.x), 2e-3), "{before} {after}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn other_peoples_animated_models_move_and_shoot() {
    let folder = shared("wild");
    for name in ["wasp", "walker", "flyer", "mech", "crawler", "beetle"] {
        let opened = matcen::files::open(&folder.join(format!("{name}.glb")), &OpenOptions::default()).unwrap();
        let robot = &opened.robot;
        let skeleton = opened.robot.skeleton();
        let poses: HashSet<Vec<Angles>> = Pose::ALL.into_iter().map(|pose| skeleton.angles(Some(pose))).collect();
        assert!(
            poses.len() >= 3 && !robot.guns.is_empty() && codes(&opened.problems).contains(&"poses-from-clips"),
            "{name}"
        );
        assert!(
            robot.submodels.len() <= limits::SUBMODELS && skeleton.ids().all(|id| skeleton.level(id) <= limits::LEVELS)
        );
    }
}
