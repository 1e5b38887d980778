//! Into the game from the window, and back from Blender.

use std::fs;
use std::time::Duration;

use matcen::files::{self, OpenOptions};
use matcen::format::hxm::Hxm;
use matcen::format::vham::VHam;
use matcen::model::{Look, Pose, Settings};

use crate::rig::two_armed;
use crate::window::Window;

impl Window {
    /// Runs frames until something that another thread or program does has happened.
    fn wait_until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        for _ in 0..3000 {
            self.settle();
            if has_happened(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("it never happened");
    }

    /// How far the robot reaches to the right, to six decimals.
    fn reach(&self) -> f64 {
        (self.robot().bounds().max.x * 1e6).round() / 1e6
    }

    fn strength_in(&self, name: &str, robot: usize) -> Option<f64> {
        Hxm::read(&fs::read(self.path(name)).unwrap()).unwrap().robots.get(robot)?.stats().strength
    }

    fn replaced(&self, name: &str) -> Vec<usize> {
        Hxm::read(&fs::read(self.path(name)).unwrap()).unwrap().robots.iter().map(|(number, _)| number).collect()
    }
}

#[test]
fn a_robot_is_refused_then_lent_joints_and_written() {
    let mut window = Window::posed();
    let _game = window.use_toy_game();
    window.click("Stats");
    window.set("Strength", "60");
    window.click("Mission");
    assert!(window.has("3 of 5 have room"));
    window.click("Add a gun");
    assert!(window.has("2 of 5 have room"));
    window.click("Robot 2");
    assert!(window.has("Robot 2 has 0 joint slots, and the poses need 2"));
    window.click("Write…");
    window.give_path("level1");
    assert!(window.has("The poses need 2 joint slots, and robot 2 has 0") && !window.has("--"));
    assert!(!window.path("level1.hxm").exists());

    window.click("Lenders: none");
    window.click("Robot 1 (Medium Lifter), 25 joint slots");
    window.click("Put the robot in a mission");
    window.click("Write level1.hxm");
    assert!(
        window.has("Robot 2 (Spider Processor) is replaced")
            && window.has("Robot 1 lent its joints")
            && !window.has("--")
    );
    let options =
        OpenOptions { settings: Settings { robot: Some(2), ..Settings::default() }, ..OpenOptions::default() };
    let written = files::open(&window.path("level1.hxm"), &options).unwrap().robot;
    assert_eq!((written.guns.len(), window.strength_in("level1.hxm", 2)), (1, Some(60.0)));
    assert_eq!(written[window.part("Right")].joint.poses[Pose::Alert.index()].heading, 16384);
    assert!((written.radius() - 4.0).abs() < 0.01);

    window.keys("Enter");
    window.click("Reset Strength");
    window.click("Mission");
    window.click("Write level1.hxm");
    assert_eq!(window.strength_in("level1.hxm", 2), Some(100.0), "a statistic that was reset is the game's again");

    window.keys("Enter Ctrl+E");
    window.give_path("level1.hxm");
    window.click("Merge");
    window.click("Robot 3");
    window.click("Write level1.hxm");
    assert!(window.has("Robot 3 shares model 4 with robot 4") && !window.has("--"));
    window.click("Robot 0");
    window.click("Write level1.hxm");
    let mut replaced = window.replaced("level1.hxm");
    replaced.sort_unstable();
    assert_eq!(replaced, [0, 1, 2]);
}

#[test]
fn a_hog_in_the_dialog_leads_to_the_mission_view() {
    let mut window = Window::with_box();
    let _game = window.use_toy_game();
    window.click("Mission");
    window.click("Write…");
    window.give_path("mine.hog");
    assert!(window.has("Open a mission") && !window.path("mine.hog.hxm").exists());
}

#[test]
fn own_images_go_into_a_pog_and_a_v_ham_adds_a_robot() {
    let mut window = Window::start(Some(crate::support::sample("drone.glb")));
    let _game = window.use_toy_game();
    window.click("Mission");
    window.click("Add a robot (V-HAM)");
    window.click("Write…");
    window.give_path("mine");
    assert!(window.has("Added as robot 66") && window.path("mine.pog").exists());
    VHam::read(&fs::read(window.path("mine.ham")).unwrap()).unwrap();
}

#[cfg(unix)]
#[test]
fn play_asks_for_the_program_and_runs_it_on_a_test_room() {
    use std::os::unix::fs::PermissionsExt;
    let mut window = Window::two_armed();
    let _game = window.use_toy_game();
    // One that is named is never looked for elsewhere, so the real game cannot start.
    let path = window.path("settings/game.toml");
    let settings = files::GameSettings::read(&path).unwrap();
    files::GameSettings { rebirth: Some(window.path("gone")), ..settings }.write(&path).unwrap();
    let seen = window.path("seen");
    let quit = window.path("quit");
    let wait = format!("for i in $(seq 600); do [ -e '{}' ] || sleep 0.1; done", quit.display());
    let script = format!("#!/bin/sh\nls missions > '{}'\n{wait}\necho Error: no sound\nexit 3\n", seen.display());
    fs::write(window.path("game.sh"), script).unwrap();
    fs::set_permissions(window.path("game.sh"), PermissionsExt::from_mode(0o755)).unwrap();

    window.click("Play");
    window.click("Choose the program…");
    window.give_path("game.sh");
    assert!(window.has("press Return three times"));
    window.keys("Enter Shift+B");
    assert!(window.has("Playing") && window.steps() == ["Add box"], "the window works meanwhile");
    fs::write(quit, "").unwrap();
    window.wait_until(|window| window.has("Error: no sound"));
    assert_eq!(fs::read_to_string(seen).unwrap(), "matcen.hog\nmatcen.mn2\n");
    assert_eq!(files::GameSettings::read(&path).unwrap().rebirth, Some(window.path("game.sh")));
}

#[test]
fn a_saved_gltf_reloads_as_one_step_and_keeps_the_work_done_here() {
    let mut window = Window::posed();
    window.keys("Alt+0 Shift+3");
    window.click_on([3.0, 0.0, 0.5]);
    window.click("Inspector");
    window.click("Material");
    window.click("New colour");
    window.keys("Alt+P");
    window.click_on([3.0, 0.5, 0.0]);
    window.keys("Alt+T");
    window.click_on([0.0, 0.0, 1.0]);
    window.click("Stats");
    window.click("Set Strength");
    window.keys("4 Minus");
    let before = window.robot().clone();
    let view = window.app().active_view().0;
    let steps = window.steps().len();
    window.harness.run_steps(200);
    assert!(!window.is_drawing(), "watching costs no frames");

    fs::write(window.path("toy.gltf"), two_armed(0.75)).unwrap();
    window.wait_until(|window| window.steps().len() > steps);
    let robot = window.robot();
    let right = window.part("Right");
    assert_eq!((window.reach(), &window.steps()[steps..]), (3.75, &["Reload toy.gltf"][..]));
    assert_eq!((&robot.stats, &robot.guns, window.app().active_view().0), (&before.stats, &before.guns, view));
    assert!(robot[right].pinned_plane.is_some() && robot[right].pinned_plane == before[right].pinned_plane);
    assert_eq!(window.angles("Right", Pose::Alert), [0, 0, 90]);
    let (chunk, colour): (_, &Look) = (&robot[right].chunks[0], &before.materials.last().unwrap().look);
    let painted = chunk.polygons.iter().filter(|face| robot[face.material].look == *colour);
    assert_eq!(painted.map(|face| chunk.outline(face).iter().all(|it| it.z > 0.74)).collect::<Vec<_>>(), [true]);

    window.keys("Ctrl+Z");
    assert_eq!(window.robot(), &before);
    window.keys("Ctrl+R");
    assert_eq!(window.reach(), 3.75, "an undone reload is no edit to ask about");
}

#[test]
fn a_reload_asks_before_it_drops_geometry() {
    let mut window = Window::two_armed();
    fs::write(window.path("toy.gltf"), two_armed(0.25)).unwrap();
    window.wait_until(|window| window.reach() == 3.25);
    assert!(!window.has("unsaved"));
    fs::write(window.path("toy.gltf"), "{ cut off").unwrap();
    window.wait_until(|window| window.has("Not reloaded"));

    window.keys("Shift+B");
    fs::write(window.path("toy.gltf"), two_armed(0.75)).unwrap();
    window.wait_until(|window| window.has("Reload toy.gltf?"));
    window.click("Not now");
    assert_eq!((window.robot().chunks().count(), window.reach()), (4, 3.25));
    window.keys("Ctrl+R");
    window.click("Reload");
    assert_eq!((window.robot().chunks().count(), window.reach()), (3, 3.75));
}

#[test]
fn the_window_shows_another_robot_and_asks_before_it_goes() {
    let mut window = Window::with_box();
    let desk = window.use_toy_game();
    let options = files::ExportOptions {
        game: window.app().game().clone().into(),
        identity: Some(desk.path("other")),
        ..Default::default()
    };
    let robot = matcen::model::Robot { settings: Settings::replacing_robot(2), ..window.robot().clone() };
    files::export(&robot, &window.path("l.hxm"), &options, &Default::default()).unwrap();
    let theirs = fs::read(window.path("l.hxm")).unwrap();
    window.keys("Ctrl+E");
    window.give_path("l.hxm");
    window.click("Merge");
    window.click("Robot 2");
    assert!(window.has("another custom robot in place of robot 2"));
    window.click("Write l.hxm");
    assert!(window.has("Replace the custom robot 2?") && !window.path("l.hxm.bak").exists());
    window.click("Replace it");
    assert!(
        window.has("Robot 2 (Spider Processor) is replaced") && fs::read(window.path("l.hxm.bak")).unwrap() == theirs
    );
}

#[test]
fn a_lost_device_hands_the_work_to_a_new_window() {
    let mut window = Window::with_box();
    window.keys("Shift+D X 2 Enter");
    let robot = window.robot().clone();
    let folder = window.folder.clone();
    let rescue = window.rescue.clone();
    window.device.poll(eframe::wgpu::PollType::wait_indefinitely()).unwrap();
    window.device.destroy();
    // egui panics if it paints with a lost device, and then the window is dropped in the same way.
    drop(window);
    assert!(rescue.has_work());
    let mut window = Window::rescued(folder, None, 1.0, rescue);
    assert!(window.robot() == &robot && window.has("graphics device was lost") && window.has("unsaved"));
    window.keys("Ctrl+Z");
    assert_eq!(window.robot().chunks().count(), 1);
}
