//! Nothing is lost.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{DroppedFile, ViewportEvent, ViewportId};
use matcen::edit::RecoveredFile;
use matcen::format::project;

use crate::window::{Window, repository};

#[derive(Debug)]
pub struct Dropped(pub PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

const QUESTION: &str = "Save the changes";

#[test]
fn unsaved_work_is_guarded_on_close_open_and_drop() {
    let mut window = Window::with_box();
    let robot = window.robot().clone();
    assert!(window.has("unsaved"));

    window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.settle();
    assert!(window.has(QUESTION));
    window.click("Cancel");

    window.keys("Ctrl+O");
    window.enter(repository("sample_models/drone.glb").to_str().unwrap());
    assert!(window.has(QUESTION));
    window.keys("Escape");
    assert_eq!(window.robot(), &robot);

    window.harness.input_mut().dropped_files.push(Arc::new(Dropped(repository("sample_models/drone.glb"))));
    window.settle();
    window.click("Save");
    window.give_path("größer robot");
    assert_eq!(project::read(&fs::read(window.path("größer robot.matcen")).unwrap()).unwrap(), robot);
    assert_eq!(window.robot().submodels.len(), 3, "the drop went ahead after saving");
}

#[test]
fn work_comes_back_after_a_crash() {
    let first = Window::with_box();
    let robot = first.robot().clone();
    let folder = first.folder.clone();
    assert!(RecoveredFile::find(&first.path("recovery")).is_empty(), "a live window's work is its own");
    drop(first);

    let mut second = Window::start_in(folder.clone(), None, 1.0);
    second.click("Recover");
    assert_eq!(second.robot(), &robot);
    assert!(second.has("unsaved"));
    second.keys("Ctrl+S");
    second.give_path("kept.matcen");
    drop(second);
    assert_eq!(fs::read_dir(folder.path().join("recovery")).unwrap().count(), 0);
    assert!(Window::start_in(folder, None, 1.0).has("kept.matcen"), "it is among the recent files");
}

#[test]
fn work_comes_back_after_the_graphics_device_is_lost() {
    let mut first = Window::with_box();
    first.keys("Up");
    let robot = first.robot().clone();
    let folder = first.folder.clone();
    first.device.destroy();
    let drawn = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| first.harness.render().is_ok()));
    assert!(drawn.is_err(), "the window should end in a panic");
    // No other adapter takes the work over, and the program ends.
    drop(first);

    let mut second = Window::start_in(folder, None, 1.0);
    second.click("Recover");
    assert_eq!(second.robot(), &robot);
}

#[test]
fn saving_over_a_pol_first_says_what_it_cannot_hold() {
    let mut window = Window::with_box();
    window.export_sound_pol();
    let path = window.path("robot.pol");
    let bytes = fs::read(window.path("robot.pol")).unwrap();
    let mut window = Window::start_in(window.folder.clone(), Some(path.clone()), 1.0);
    window.keys("A Up Ctrl+S");
    assert!(window.has("no names"));
    assert_eq!(fs::read(&path).unwrap(), bytes);
    window.click("Save over it");
    assert_ne!(fs::read(&path).unwrap(), bytes);
    assert!(!window.has("unsaved"));
}

#[test]
fn a_typed_path_replaces_a_file_only_when_asked_twice() {
    let mut window = Window::with_box();
    fs::write(window.path("old.pol"), "old").unwrap();
    window.keys("Ctrl+E");
    window.give_path("old.pol");
    assert_eq!(fs::read(window.path("old.pol")).unwrap(), b"old");
    window.click("Replace");
    assert!(fs::read(window.path("old.pol")).unwrap().len() > 1000);
}

#[test]
fn exporting_never_replaces_the_scene_that_the_robot_came_from() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let path = folder.path().join("drone.glb");
    let bytes = fs::read(repository("sample_models/drone.glb")).unwrap();
    fs::write(&path, &bytes).unwrap();
    let mut window = Window::start_in(folder, Some(path.clone()), 1.0);
    window.keys("Ctrl+E");
    window.give_path("drone.glb");
    window.click("Replace");
    assert!(window.has("drone.glb was not written") && fs::read(&path).unwrap() == bytes);
}

#[test]
fn a_robot_past_the_limits_is_saved_but_not_exported() {
    let mut window = Window::with_box();
    (0..11).for_each(|_| window.keys("Shift+D X 2 Enter Ctrl+G"));
    window.keys("Ctrl+E");
    window.give_path("big.pol");
    assert!(window.has("was not written") && !window.path("big.pol").exists());
    window.keys("Enter Ctrl+S");
    window.give_path("big.matcen");
    assert_eq!(&project::read(&fs::read(window.path("big.matcen")).unwrap()).unwrap(), window.robot());
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_robot() {
    let mut window = Window::with_box();
    fs::write(window.path("next.matcen"), r#"{"matcen": 99}"#).unwrap();
    window.keys("Ctrl+O");
    window.give_path("next.matcen");
    window.click("Don't save");
    assert!(window.has("newer Matcen"));
    assert_eq!(window.robot().chunks().count(), 1);
}

#[test]
fn saving_asks_first_if_another_window_has_saved_the_file() {
    let mut first = Window::with_box();
    first.keys("Ctrl+S");
    first.give_path("both.matcen");
    let path = first.path("both.matcen");
    let on_disk = || project::read(&fs::read(&path).unwrap()).unwrap();
    let mut second = Window::start_in(first.folder.clone(), Some(path.clone()), 1.0);
    second.click("Add wedge");
    second.keys("Ctrl+S");

    first.keys("Up Ctrl+S");
    assert!(first.has("has changed it"));
    assert_eq!(&on_disk(), second.robot());
    first.click("Save over it");
    first.keys("Up Ctrl+S");
    assert_eq!(&on_disk(), first.robot(), "its own save is no change");
}

#[test]
fn a_typed_name_replaces_the_one_that_is_offered() {
    let mut window = Window::with_box();
    window.keys("Ctrl+S");
    window.give_path("first.matcen");
    window.keys("Ctrl+Shift+S");
    window.harness.event(eframe::egui::Event::Text("second".into()));
    window.keys("Enter");
    assert!(window.path("second.matcen").exists());
}

#[test]
fn settings_that_do_not_parse_are_kept() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let path = folder.path().join("settings/settings.json");
    let text = r#"{"four_views": true,}"#;
    fs::create_dir(folder.path().join("settings")).unwrap();
    fs::write(&path, text).unwrap();
    let mut window = Window::start_in(folder, None, 1.0);
    window.command("type paths");
    assert!(window.has("left as it is") && fs::read_to_string(&path).unwrap() == text);
}
