//! Guns, poses, playback, debris and statistics.

use std::sync::Arc;

use eframe::egui::vec2;
use glam::{DVec3, dvec3};
use matcen::edit::tools::{Lock, gizmo};
use matcen::model::{Angles, LootKind, Pose, SubmodelId};
use serde_json::json;
use tempfile::TempDir;

use crate::toy_scene::{Scene, cuboid};
use crate::window::Window;

/// A body from -1 to 1, and a cube of this half size on each side: "Right" at +X, then "Left".
pub fn two_armed(half: f32) -> Vec<u8> {
    let mut scene = Scene::new();
    let paint = scene.add("materials", json!({ "name": "Paint" }));
    let arms = [("Right", -3), ("Left", 3)].map(|(name, x)| {
        scene.object(json!({ "name": name, "translation": [x, 0, 0] }), &cuboid([half; 3]), &[], Some(paint))
    });
    scene.object(json!({ "name": "Body", "children": arms }), &cuboid([1.0; 3]), &[], Some(paint));
    scene.bytes()
}

#[test]
fn clips_turns_and_the_origin_are_chosen_in_undo_steps() {
    let mut scene = Scene::new();
    let arm = scene.object(json!({ "name": "Arm", "translation": [4, 0, 0] }), &cuboid([1.0, 0.2, 0.2]), &[], None);
    scene.block(json!({ "name": "Body", "children": [arm] }), 1.0);
    for (name, degrees) in [("Idle", 0.0f32), ("Shoot", 30.0), ("Wave", 60.0)] {
        scene.key(name, arm, "rotation", glam::Quat::from_rotation_x(degrees.to_radians()).to_array());
    }
    let folder = Arc::new(TempDir::new().unwrap());
    let path = folder.path().join("toy.gltf");
    std::fs::write(&path, scene.bytes()).unwrap();
    let mut window = Window::start_in(folder, Some(path), 1.0);
    window.click("Poses");
    assert_eq!(window.angles("Arm", Pose::Fire), [30, 0, 0]);
    window.click("Clip for fire");
    window.click("Wave");
    assert_eq!(window.angles("Arm", Pose::Fire), [60, 0, 0]);

    window.command("Turn the robot round");
    assert_eq!(window.angles("Arm", Pose::Fire), [-60, 0, 0], "the turn keeps the choice");
    assert!(window.robot().guns[0].position.z > 0.0, "the gun is at the new front");
    let centred = window.robot().radius();
    window.command("Keep the file's origin");
    assert!(window.robot().radius() > 1.35 * centred);
    window.command("Centre the robot");
    assert!((window.robot().radius() - centred).abs() < 1e-3);
    assert_eq!(window.steps(), ["Choose the fire clip", "Turn the robot", "Choose the origin", "Centre the robot"]);

    (0..4).for_each(|_| window.keys("Ctrl+Z"));
    window.command("Reload");
    assert_eq!(window.angles("Arm", Pose::Fire), [30, 0, 0], "undo takes the choices back too");
}

impl Window {
    /// The robot of [`two_armed`], opened from `toy.gltf`.
    pub fn two_armed() -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        let path = folder.path().join("toy.gltf");
        std::fs::write(&path, two_armed(0.5)).unwrap();
        Self::start_in(folder, Some(path), 1.0)
    }

    /// The same, with the right arm turned by 90° of heading when alert.
    pub fn posed() -> Self {
        let mut window = Self::two_armed();
        window.click("Poses");
        window.click("Alert");
        window.click_on([3.0, 0.0, 0.5]);
        window.set("Heading", "90");
        window
    }

    pub fn part(&self, name: &str) -> SubmodelId {
        self.robot().numbered_submodels().find(|part| part.1.name == name).unwrap().0
    }

    /// Pitch, bank and heading, in whole degrees.
    pub fn angles(&self, name: &str, pose: Pose) -> [i32; 3] {
        self.robot()[self.part(name)].joint.poses[pose.index()].to_radians().map(|it| it.to_degrees().round() as i32)
    }

    /// Whether the last frame asked for another.
    pub fn is_drawing(&self) -> bool {
        self.harness.output().viewport_output.values().any(|it| it.repaint_delay < std::time::Duration::from_secs(60))
    }

    fn handle(&self, lock: Lock) -> Vec<eframe::egui::Pos2> {
        let (view, rect) = self.app().active_view();
        let editor = self.app().editor();
        let (motion, centre) = editor.gizmo(Some(Default::default())).unwrap();
        let handle = gizmo::handles(motion, centre, &view).into_iter().find(|handle| handle.lock == lock).unwrap();
        handle.path.iter().map(|place| rect.min + vec2(place.x as f32, place.y as f32)).collect()
    }
}

#[test]
fn guns_are_placed_on_a_surface_and_moved_by_gizmo() {
    let mut window = Window::two_armed();
    window.keys("Shift+X Alt+T");
    window.click_on([3.0, 0.0, 0.5]);
    let guns = |window: &Window| Vec::from_iter(window.robot().guns.iter().map(|it| (it.submodel, it.position)));
    let right = window.part("Right");
    let left = window.part("Left");
    assert_eq!(guns(&window), [(right, dvec3(3.0, 0.0, 0.5)), (left, dvec3(-3.0, 0.0, 0.5))]);
    assert_eq!(window.robot().guns[0].direction, DVec3::Z);

    let arrow = window.handle(Lock::Axis(1));
    window.drag(arrow[1], arrow[1] + (arrow[1] - arrow[0]));
    let lifted = window.robot().guns[0].position;
    assert!(lifted.y > 0.2 && lifted.with_y(0.0) == dvec3(3.0, 0.0, 0.5), "{lifted}");
    assert_eq!(window.robot().guns[1].position, lifted.with_x(-3.0), "its twin follows");

    window.keys("Shift+X Escape");
    window.click_on(lifted.with_x(-3.0));
    window.set("Muzzle Z", "2");
    window.click("Earlier");
    assert_eq!(guns(&window), [(left, dvec3(-3.0, lifted.y, 2.0)), (right, lifted)]);
    window.click("To a surface");
    window.click_on([0.5, 0.5, 1.0]);
    assert!(guns(&window)[0].0 == SubmodelId::ROOT && guns(&window)[0].1.distance(dvec3(0.5, 0.5, 1.0)) < 0.01);
    window.keys("Delete");
    assert_eq!(guns(&window), [(right, lifted)]);
    assert_eq!(window.steps(), ["Place gun", "Move", "Move gun", "Renumber gun", "Place gun", "Delete"]);

    (0..8).for_each(|_| window.click("Add at the front"));
    assert!(window.robot().guns.len() == 8 && window.has("at most 8 guns"));
}

#[test]
fn joints_are_posed_by_angles_keys_and_gizmo() {
    let mut window = Window::posed();
    let shape = window.robot().bounds();
    assert_eq!(window.angles("Right", Pose::Alert), [0, 0, 90]);
    window.keys("Alt+3 R X 1 2 0 Enter");
    assert_eq!(window.angles("Right", Pose::Fire), [120, 0, 0], "not 60° of pitch with the other two turned over");

    window.keys("Alt+4");
    let ring = window.handle(Lock::Axis(2));
    window.drag(ring[24], ring[34]);
    let [pitch, bank, heading] = window.angles("Right", Pose::Recoil);
    assert!(pitch == 0 && heading == 0 && (20..70).contains(&bank), "{pitch} {bank} {heading}");
    assert_eq!(window.app().editor().pose, Some(Pose::Recoil));
    assert_eq!(window.robot().bounds(), shape);
    assert_eq!(window.steps(), ["Pose joint"; 3]);

    window.click_on([0.0, 0.0, 1.0]);
    window.keys("R");
    assert!(window.has("The game never turns the root"));
}

#[test]
fn a_pose_is_copied_and_mirrored() {
    let mut window = Window::posed();
    window.set("Pitch", "10");
    window.click("Copy to");
    window.click("Copy to flinch");
    window.click("Mirror");
    let arms = |window: &Window, pose| ["Right", "Left"].map(|name| window.angles(name, pose));
    assert_eq!(arms(&window, Pose::Flinch), [[0; 3], [10, 0, -90]]);
    window.click("Alert");
    window.click("To other side");
    assert_eq!(arms(&window, Pose::Alert), [[10, 0, 90], [10, 0, -90]]);
    window.keys("Shift+X");
    window.set("Bank", "-5");
    assert_eq!(arms(&window, Pose::Alert), [[10, -5, 90], [10, 5, -90]]);
    window.click("Clear");
    assert_eq!(arms(&window, Pose::Alert), [[0; 3]; 2]);
}

#[test]
fn a_posed_robot_gets_a_gun_with_one_click() {
    let mut window = Window::posed();
    assert!(window.codes().contains(&"no-guns"));
    window.click("Problems");
    window.click("Add a gun");
    assert_eq!(window.robot().guns[0].position, DVec3::Z);
    assert!(!window.codes().contains(&"no-guns"));
}

#[test]
fn a_sequence_plays_at_the_speed_of_the_game() {
    let mut window = Window::posed();
    window.keys("F9");
    window.set("Sequence", "alert 300 fire");
    assert!(window.has("Word 2, \"300\", needs the unit ms or s") && window.app().editor().playback.is_none());
    window.set("Sequence", "alert 300ms fire");
    let mut playback = window.app().editor().playback.clone().unwrap();
    // A pause, a quarter turn, the wait, a quarter turn back, and a pause.
    assert!((playback.length(window.robot()) - (0.4 + 0.25 + 0.3 + 0.25 + 0.4)).abs() < 1e-9);
    playback.seconds = 0.4 + 0.125;
    let halfway = Angles::from_rotation(playback.motions(window.robot())[window.part("Right").index()].matrix3);
    assert!((halfway.heading - 8192).abs() <= 1, "{halfway:?}");

    let mut pictures = Vec::new();
    for _ in 0..4 {
        window.harness.run_steps(4);
        assert!(window.is_drawing());
        pictures.push(window.view_picture());
    }
    assert!(pictures.windows(2).any(|pair| pair[0] != pair[1]), "the errors view follows");
    window.keys("Space");
    let paused = window.app().editor().motions();
    window.harness.run_steps(100);
    assert!(window.app().editor().motions() == paused && !window.is_drawing());
    window.keys("Escape");
    assert!(window.app().editor().playback.is_none() && window.app().editor().pose == Some(Pose::Alert));
}

impl Window {
    /// The view, less its caption and compass.
    fn view_picture(&mut self) -> image::RgbaImage {
        let rect = self.app().active_view().1.shrink2(vec2(0.0, 90.0));
        let [x, y, width, height] = [rect.left(), rect.top(), rect.width(), rect.height()].map(|it| it as u32);
        image::imageops::crop_imm(&self.harness.render().unwrap(), x, y, width, height).to_image()
    }
}

#[test]
fn debris_is_drawn_piece_by_piece_with_no_fault() {
    let mut window = Window::two_armed();
    window.command("grid and axes");
    window.keys("F9");
    window.command("preview debris");
    window.harness.run_steps(30);
    window.keys("Space");
    let motions = window.app().editor().motions();
    let picture = window.view_picture();
    let corner = window.app().active_view().1.min + vec2(0.0, 90.0);
    let backdrop = |y| *picture.get_pixel(0, y);
    for (name, centre) in [("Body", DVec3::ZERO), ("Right", DVec3::X * 3.0), ("Left", DVec3::X * -3.0)] {
        let flown = motions[window.part(name).index()].transform_point3(centre);
        assert!(flown.length() >= centre.length() * 1.3, "{name} is at {flown}");
        let place = window.place(flown) - corner;
        assert_ne!(*picture.get_pixel(place.x as u32, place.y as u32), backdrop(place.y as u32), "{name}");
    }
    assert_eq!(picture.pixels().filter(|pixel| pixel[0] > 200 && pixel[1] < 80).count(), 0);
}

#[test]
fn statistics_start_from_the_replaced_robot() {
    let mut window = Window::two_armed();
    window.click("Stats");
    window.click("Set Mass");
    assert_eq!(window.robot().stats.mass, Some(4.0));
    let _game = window.use_toy_game();
    assert!(window.has("Defaults are from robot 2 (Spider Processor)") && window.number("Strength") == 100.0);
    window.set("Strength", "0");
    assert!(window.has("strength is 0, and must be from 0.01") && window.robot().stats.strength.is_none());
    window.set("Strength", "60");
    window.click("Reset Mass");
    window.set("Speed, Ace", "45");
    window.click("Drops");
    window.click("Shield");
    window.set("Chance, %", "25");
    let stats = window.robot().stats.clone();
    assert_eq!((stats.strength, stats.mass, stats.score), (Some(60.0), None, None));
    assert_eq!(stats.speed.unwrap().0, [0.0, 0.0, 0.0, 45.0, 0.0]);
    assert_eq!(stats.drop.map(|it| (it.kind, it.id, it.count, it.chance)), Some((LootKind::Powerup, 2, 1, 25.0)));
}
