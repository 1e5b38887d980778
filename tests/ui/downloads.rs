//! The one look at a download before it goes in.

use std::sync::Arc;

use matcen::model::Robot;
use tempfile::TempDir;

use crate::window::{Window, repository};

fn opened(name: &str) -> Window {
    let folder = Arc::new(TempDir::new().unwrap());
    let path = folder.path().join(name);
    std::fs::copy(repository("tests/cases/downloads").join(name), &path).unwrap();
    Window::start_in(folder, Some(path), 1.0)
}

fn length(robot: &Robot) -> f64 {
    robot.bounds().size().z.round()
}

#[test]
fn the_objects_of_a_download_are_chosen_in_its_panel_and_saved() {
    let mut window = opened("extra-flame.glb");
    assert_eq!(length(window.robot()), 4.0);
    window.click("Keep Exhaust (a blended effect)");
    assert_eq!((length(window.robot()), window.steps()), (12.0, vec!["Choose the objects"]));
    window.keys("Ctrl+S");
    window.give_path("ship.matcen");
    let saved = matcen::files::open(&window.path("ship.matcen"), &Default::default()).unwrap();
    assert_eq!(saved.workspace.link.unwrap().settings.keep, ["Exhaust"]);
}

#[test]
fn a_click_on_a_face_makes_that_the_front() {
    let mut window = opened("gun-in-air.glb");
    window.click("Click the front");
    window.click_on([1.7, -2.0, 2.6]);
    assert_eq!((length(window.robot()), window.steps()), (5.0, vec!["Choose the front"]));
}

#[test]
fn a_turn_counts_from_the_one_that_was_found() {
    let mut window = opened("faces-back.glb");
    assert!(window.has("Turned by 180°."));
    window.click("Turn round");
    assert!(window.has("As in the file."));
}
