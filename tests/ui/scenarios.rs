//! Whole jobs, from an empty window to a POL that passes the checks.

use eframe::egui::{Role, vec2};
use egui_kittest::kittest::Queryable;
use glam::dvec3;
use matcen::geometry::Bounds;
use matcen::model::{Shape, SubmodelId};

use crate::window::Window;

#[test]
fn a_body_with_two_gun_pods_by_symmetry() {
    let mut window = Window::with_box();
    window.click("X symmetry");
    window.click("Add box");
    window.hover(window.place([0.0, 2.0, 0.0]));
    window.keys("S 0 . 5 Enter G X 1 . 5 Enter G Y Minus 2 Enter");
    assert_eq!(window.shapes(), [Shape::Convex; 3]);

    // A barrel on one pod grows on both.
    window.keys("Shift+3");
    window.click_on([1.75, -0.3, 0.5]);
    window.keys("I 0 . 2 5 Enter E 1 Enter");
    let bounds: Vec<Bounds> = window.robot().chunks().map(|(.., chunk)| chunk.bounds()).collect();
    for side in [1.0, -1.0] {
        let barrel = Bounds::from_iter([dvec3(1.25 * side, -0.25, 0.5), dvec3(1.75 * side, 0.25, 1.5)]);
        assert!(bounds.contains(&barrel), "{bounds:?}");
    }
    assert_eq!(window.shapes(), [Shape::Convex; 5]);
    assert_eq!(window.steps(), ["Add box", "Add box", "Scale", "Move", "Move", "Inset", "Extrude"]);

    window.keys("Shift+4 Escape 1");
    window.drag(window.place([2.6, 0.8, 0.0]), window.place([1.15, -0.8, 0.0]));
    window.keys("Ctrl+G Escape");
    assert_eq!(window.robot().submodels.iter().map(|part| part.chunks.len()).collect::<Vec<_>>(), [1, 2, 2]);
    assert_eq!(window.export_sound_pol().submodels, 3);
}

#[test]
fn a_u_is_drawn_pulled_up_and_split() {
    let mut window = Window::empty();
    window.keys("7 P");
    let outline = [(-3, -2), (3, -2), (3, 3), (1, 3), (1, 0), (-1, 0), (-1, 3), (-3, 3), (-3, -2)];
    outline.into_iter().for_each(|(x, z)| window.click_on([x.into(), 0.0, z.into()]));
    assert_eq!(window.shapes(), [Shape::Open]);
    assert!(window.robot()[SubmodelId::ROOT].polygon_count() >= 3, "the concave outline was split");

    // Seen from above, up the screen is up.
    window.click_on([-3.0, 0.0, -3.0]);
    assert_eq!(window.shapes(), [Shape::Concave]);
    let volume = |window: &Window| window.robot().chunks().map(|(.., chunk)| chunk.volume()).sum::<f64>();
    assert!((volume(&window) - 24.0).abs() < 1e-9);

    window.click("Split into convex chunks");
    window.click("Keep");
    assert_eq!(window.shapes(), [Shape::Convex; 3]);
    assert!((volume(&window) - 24.0).abs() < 1e-6);
    assert_eq!(window.steps(), ["Draw polygon", "Extrude", "Split into convex chunks"]);
    window.export_sound_pol();
}

#[test]
fn a_flipped_face_is_reported_and_mended_with_one_click() {
    let mut window = Window::with_box();
    let sound = window.robot().clone();
    window.keys("Shift+3");
    window.click_on([0.6, -0.6, 1.0]);
    window.keys("N Escape");
    assert_eq!(window.codes(), ["inconsistent-normals"]);

    window.click("Problems");
    window.click_at(window.rect("inconsistent-normals").center() - vec2(0.0, 24.0));
    assert_eq!(window.app().editor().selection_bounds().centre(), dvec3(0.0, 0.0, 1.0), "the face is selected");
    window.click("Turn outward");
    assert_eq!(window.codes(), [""; 0]);
    assert_eq!(window.robot(), &sound);
    assert_eq!(window.export_sound_pol().polygons, 6);
}

/// Polytron32's textbook case: the plane under the cap crosses the prong, and comes first.
pub fn planes_in_the_wrong_order() -> Window {
    let mut window = Window::with_box();
    window.add_box([0.0, 1.5, 0.0], [1.0; 3]);
    window.add_box([2.5, 0.5, -0.5], [1.0, 4.0, 1.0]);
    for (name, part, face) in [("Cap", [0.0, 1.7, 0.5], [-0.6, 1.0, 0.8]), ("Prong", [2.7, -1.0, 0.0], [1.0, 0.0, 0.7])]
    {
        window.click_on(part);
        window.keys("Ctrl+G F2");
        window.enter(name);
        window.click("Pin to face");
        window.click_on(face);
    }
    assert!(window.codes().contains(&"plane-order"), "{:?}", window.codes());
    window
}

fn assert_mended(mut window: Window) {
    let names: Vec<&str> = window.robot().submodels.iter().map(|part| part.name.as_str()).collect();
    assert_eq!(names, ["Body", "Prong", "Cap"]);
    assert!(window.robot().submodels[1..].iter().all(|part| part.pinned_plane.is_some()));
    assert_eq!(window.codes(), [""; 0]);
    assert_eq!(window.export_sound_pol().sorts, 2);
}

#[test]
fn planes_in_the_wrong_order_are_mended_by_dragging_in_the_outliner() {
    let mut window = planes_in_the_wrong_order();
    window.drag(window.rect("Prong").center(), window.rect("Cap").center_top() + vec2(0.0, 2.0));
    assert_mended(window);
}

#[test]
fn planes_in_the_wrong_order_are_mended_with_one_click() {
    let mut window = planes_in_the_wrong_order();
    window.click("Problems");
    window.click("Renumber");
    assert_mended(window);
}

#[test]
fn clicking_a_wrong_order_flies_to_where_it_shows() {
    let mut window = planes_in_the_wrong_order();
    let red =
        |window: &mut Window| window.harness.render().unwrap().pixels().filter(|it| it.0 == [255, 0, 0, 255]).count();
    assert_eq!(red(&mut window), 0);
    window.click("Problems");
    window.click_at(window.rect("wrong-order").center() - vec2(0.0, 24.0));
    assert!(red(&mut window) > 1000);
}

#[test]
fn a_robot_with_too_many_points_is_fitted_with_one_click() {
    let mut window = Window::start(None);
    window.click("Hulk");
    assert!(!window.codes().contains(&"spawn-points"));
    window.click("Spawnable");
    assert!(window.codes().contains(&"spawn-points"));
    window.click("Problems");
    window.click("Fit to 199 points");
    assert!(!window.steps().contains(&"Fit to the engine"), "the dialog shows the fit first");
    window.click("Apply");
    assert_eq!(window.steps().last(), Some(&"Fit to the engine"));
    assert!(window.app().verdict().unwrap().assessment.budget.spawn_points <= 199);
}

#[test]
fn the_fit_dialog_shows_the_result_and_changes_nothing_until_it_is_applied() {
    let mut window = Window::start(None);
    window.click("Hulk");
    let points = window.robot().points().count();
    let guns = window.robot().guns.clone();
    for answer in ["Cancel", "Apply"] {
        window.command("Fit to the engine");
        assert!(window.has("fits already"));
        let slider = window.harness.get_by_role(Role::Slider).rect();
        let far_end = slider.left_center() + vec2(slider.width() * 0.1, 0.0);
        window.harness.hover_at(far_end);
        window.harness.drag_at(far_end);
        window.harness.run_steps(3);
        assert!(window.has("Draft of"), "a shape follows the slider while it is held");
        window.harness.drop_at(far_end);
        window.click_at(far_end);
        assert!(window.has("unlike the source") && window.robot().points().count() == points);
        window.click(answer);
    }
    assert_eq!((window.steps(), &window.robot().guns), (vec!["Fit to the engine"], &guns));
    assert!(window.app().verdict().unwrap().assessment.budget.points < 199);
    window.keys("Ctrl+Z");
    assert_eq!(window.robot().points().count(), points);
}

#[test]
fn a_box_over_half_a_pod_takes_its_barrel_and_not_the_body() {
    let mut window = Window::with_box();
    window.click("X symmetry");
    window.click("Add box");
    window.hover(window.place([0.0, 0.0, 0.0]));
    window.keys("S 0 Period 5 Enter G X 1 Period 5 Enter G Y Minus 2 Enter Shift+3");
    window.click_on([1.5, 0.3, 0.5]);
    window.keys("I 0 Period 2 5 Enter E 1 Enter Shift+4 1");
    window.drag(window.place([2.6, 1.2, 0.0]), window.place([1.5, -1.2, 0.0]));
    window.keys("Ctrl+G");
    assert_eq!(window.robot().submodels.iter().map(|part| part.chunks.len()).collect::<Vec<_>>(), [1, 2, 2]);
}

#[test]
fn the_game_mode_draws_the_quick_order_before_the_checks_have_finished() {
    let mut window = Window::start(Some(crate::window::repository("sample_models/hulk.glb")));
    window.keys("F8 A");
    window.harness.key_press(eframe::egui::Key::ArrowUp);
    window.harness.step();
    let edited = window.app().editor().document.committed_revision();
    assert_eq!(window.steps(), ["Nudge"]);
    while window.app().drawn_order() != Some(edited) {
        window.harness.step();
    }
    assert!(window.app().verdict().is_none());
}
