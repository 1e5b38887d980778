//! The Draw order page, the panel of the last operation, refusals and notes that show their place, and the view that a
//! project remembers.

use eframe::egui::{Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::toy_scene::{Scene, cuboid};
use crate::window::{Window, repository};

#[test]
fn the_page_names_each_plane_and_explains_a_wrong_pixel() {
    let mut window = Window::start(None);
    window.click("Hulk");
    window.keys("Shift+O");
    let first = window.app().verdict().unwrap().tree.planes[0].name.clone();
    window.click(&format!("Plane 1: {first}"));
    assert!(first.starts_with("through Torso"), "{first}");
    assert!(window.has("Plane 1 divides the whole robot") && window.has("First, from this eye"));
    assert!(window.has("No joint plane splits off"));

    let robot_pixels = |window: &mut Window| {
        let rect = window.app().active_view().1;
        let picture = window.harness.render().unwrap();
        let inside = |x: u32, y: u32| rect.contains(eframe::egui::pos2(x as f32, y as f32));
        Vec::from_iter(picture.enumerate_pixels().filter(|it| inside(it.0, it.1)).map(|(x, y, pixel)| (x, y, pixel.0)))
    };
    window.click(&format!("Plane 1: {first}"));
    window.keys("F8");
    let whole = robot_pixels(&mut window);
    let slider = window.rect("Paint as far as polygon").right_center();
    window.drag(slider + vec2(200.0, 0.0), slider + vec2(60.0, 0.0));
    assert!(robot_pixels(&mut window).iter().zip(&whole).filter(|(a, b)| a != b).count() > 2000);

    let mut window = crate::scenarios::planes_in_the_wrong_order();
    window.click("Problems");
    window.click_at(window.rect("wrong-order").center() - vec2(0.0, 24.0));
    let red = Vec::from_iter(robot_pixels(&mut window).into_iter().filter(|it| it.2 == [255, 0, 0, 255]));
    let (x, y, _) = red[red.len() / 2];
    window.click_at(eframe::egui::pos2(x as f32 + 0.5, y as f32 + 0.5));
    assert!(window.has("is painted over polygon"));
}

#[test]
fn the_last_operations_numbers_can_be_changed_until_the_next_one() {
    let mut window = Window::with_box();
    window.hover(window.place([0.0, 0.0, 1.0]));
    window.keys("G X 2 Enter");
    window.set("Last x", "3");
    window.set("Last y", "1");
    assert_eq!(window.robot().bounds().centre().to_array(), [3.0, 1.0, 0.0]);
    window.hover(window.place([0.0, 0.0, 1.0]));
    window.keys("Ctrl+B 0 . 2 Enter");
    let narrow = window.robot().clone();
    window.set("Last width", "0");
    assert!(*window.robot() == narrow, "a number that would undo the step is not taken");
    window.set("Last width", "0.4");
    assert!(window.robot().radius() < narrow.radius());
    assert_eq!(window.steps(), ["Add box", "Move", "Bevel"]);
    window.keys("Ctrl+Z");
    assert!(!window.has("Last width"));
}

#[test]
fn a_project_opens_with_its_camera_hidden_chunks_and_keep_convex() {
    let mut left = Window::with_box();
    left.hover(left.place([0.0, 0.0, 1.0]));
    left.keys("H K 4 8 Ctrl+S");
    left.give_path("left.matcen");
    left.keys("4 6");
    assert!(!left.app().session().is_modified(), "looking round is no change");
    let found = Window::start(Some(left.path("left.matcen")));
    let [was, is] = [&left, &found].map(|window| window.app().active_view().0.camera);
    assert!(was.eye().distance(is.eye()) < 1e-9);
    assert_eq!(
        (found.app().editor().state().hidden.len(), found.app().editor().document.rules.keep_convex),
        (1, false)
    );
}

#[test]
fn a_bevel_gets_segments_by_key_and_in_the_panel() {
    let mut window = Window::with_box();
    window.hover(window.place([0.0, 0.0, 1.0]));
    window.keys("Ctrl+B 0 . 3 CloseBracket CloseBracket CloseBracket OpenBracket Enter");
    assert_eq!((window.robot().points().count(), window.number("Last segments")), (72, 3.0));
    window.set("Last segments", "2");
    assert_eq!((window.robot().points().count(), window.steps()), (48, vec!["Add box", "Bevel"]));
}

#[test]
fn edges_are_slid_and_extruded_and_selections_widened_from_the_window() {
    let mut window = Window::with_box();
    window.hover(window.place([0.0, 0.0, 1.0]));
    window.command("Subdivide");
    window.keys("1 Enter Escape Shift+2");
    window.click_holding(window.place([0.5, 0.0, 1.0]), Modifiers::ALT);
    window.command("Slide edges");
    window.keys("0 . 5 Enter");
    assert_eq!(window.robot().points().filter(|point| point.y.abs() == 0.5).count(), 8);

    let selected = |window: &Window| window.app().editor().state().selection.len();
    window.keys("Ctrl+Z Escape Shift+3");
    window.click_on([-0.6, 1.0, -0.6]);
    window.keys("Ctrl+Shift+G");
    assert_eq!(selected(&window), 8);
    window.keys("Ctrl+Alt+G");
    assert_eq!(selected(&window), 1);
    window.command("Select similar");
    window.keys("X Shift+2");
    window.click_holding(window.place([0.5, 1.0, 1.0]), Modifiers::ALT);
    window.keys("E 1 Enter");
    assert_eq!(window.robot().bounds().max.y, 2.0);

    window.keys("Ctrl+Z Escape Shift+1");
    window.click_on([1.0, 0.0, 1.0]);
    window.keys("G O X 0 . 2 Enter");
    window.set("Last reach", "2");
    assert!(window.robot().points().any(|point| point.y == 1.0 && (1.05..1.15).contains(&point.x)));
}

#[test]
fn a_refusal_marks_the_polygon_that_is_in_the_way_until_the_next_edit() {
    let mut window = Window::with_box();
    window.keys("Escape Shift+3");
    window.click_on([0.6, -0.6, 1.0]);
    let is_marked = |window: &mut Window, point: [f64; 3]| {
        let place = window.place(point);
        window.harness.render().unwrap()[(place.x as u32, place.y as u32)].0 == [200, 0, 60, 255]
    };
    window.keys("I 3 Enter");
    assert!(window.has("wider than the polygon"));
    assert!(is_marked(&mut window, [0.5, 1.0, 1.0]) && !is_marked(&mut window, [0.5, 1.0, -1.0]));
    window.keys("I 0 . 2 Enter");
    assert!(!is_marked(&mut window, [0.5, 1.0, 1.0]));
}

#[test]
fn a_click_on_the_note_of_flipped_faces_selects_them() {
    let mut scene = Scene::new();
    let mut triangles = cuboid([1.0; 3]);
    // The two triangles of the top face inward, and so does all of a second box.
    triangles[18..24].reverse();
    scene.object(json!({}), &triangles, &[], None);
    scene.object(
        json!({ "translation": [0.0, -4.0, 0.0] }),
        &Vec::from_iter(cuboid([0.5; 3]).into_iter().rev()),
        &[],
        None,
    );
    let folder = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let path = folder.path().join("boxes.gltf");
    std::fs::write(&path, scene.bytes()).unwrap();
    let mut window = Window::start_in(folder, Some(path), 1.0);
    window.click("Problems");
    let folds = Vec::from_iter(window.harness.get_all_by_label_contains("with nothing to do").map(|fold| fold.rect()));
    window.click_at(folds[folds.len() - 1].center());
    window.click("flipped-faces");
    let state = window.app().editor().state();
    let polygons = state.selection.polygons(&state.robot);
    assert_eq!(Vec::from_iter(polygons.values().map(|ids| ids.len())), [1, 6]);
    let (&at, ids) = polygons.first_key_value().unwrap();
    let top = state.robot[at].outline(&state.robot[at][*ids.first().unwrap()]);
    assert!(top.iter().all(|corner| corner.y == state.robot.bounds().max.y));
}

#[test]
fn the_meters_count_cuts_apart_and_a_joint_shows_what_is_in_its_way() {
    let mut window = Window::start(None);
    window.click("Hulk");
    let tree = &window.app().verdict().unwrap().tree;
    assert!(tree.cut_points > 0 && tree.modelled_points <= window.robot().points().count());
    assert!(window.has(&format!("{} are modelled, {} from cuts", tree.modelled_points, tree.cut_points)));

    let joint = window.app().verdict().unwrap().planes().iter().find(|joint| !joint.is_sole).unwrap().clone();
    window.click(&window.robot()[joint.child].name.clone());
    window.click("Show what is in the way");
    let state = window.app().editor().state();
    let points = state.selection.points(&state.robot);
    let heights = Vec::from_iter(
        points.iter().flat_map(|(&at, ids)| ids.iter().map(move |&id| joint.plane.distance(state.robot[at][id]))),
    );
    assert!(heights.iter().any(|&height| height > 0.0) && heights.iter().any(|&height| height < 0.0));
    assert!(window.has("needs no seating") && !window.has("Seat the joint"));
}

#[test]
fn the_uv_editor_leaves_a_usable_view_and_the_tabs_fit_their_panel() {
    let mut window = Window::start(Some(repository("sample_models/hulk.glb")));
    let [first, last] = ["Import", "History"].map(|tab| window.rect(tab));
    assert!(first.top() == last.top() && (1250.0..=1280.0).contains(&last.right()), "{last:?}");
    window.keys("U Shift+O");
    let view = window.app().active_view().1;
    assert!(view.width() >= 480.0 && view.height() >= 380.0, "{view:?}");
}
