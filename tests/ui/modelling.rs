//! The modelling tools, as a Blender user works them.

use eframe::egui::{Event, Key, Modifiers, vec2};
use glam::{DVec3, dvec3};
use matcen::edit::Level;
use matcen::model::{Shape, SubmodelId};

use crate::window::{Window, repository};

/// A box under X symmetry, with its side at X = 1 selected and in view.
fn with_side_selected() -> Window {
    let mut window = Window::with_box();
    window.keys("Shift+X Shift+3");
    window.click_on([1.0, -0.7, 0.7]);
    window
}

fn counts(window: &Window) -> (usize, usize) {
    (window.robot().points().count(), window.robot().submodels.iter().map(|part| part.polygon_count()).sum())
}

fn has_point(window: &Window, wanted: [f64; 3]) -> bool {
    window.robot().points().any(|point| point.distance(wanted.into()) < 1e-3)
}

#[test]
fn under_symmetry_each_cap_tapers_and_tilts_in_place() {
    let mut window = with_side_selected();
    window.keys("E 1 Enter S 0 . 5 Enter");
    assert!(has_point(&window, [2.0, 0.5, 0.5]) && has_point(&window, [-2.0, 0.5, 0.5]));
    window.keys("R Z 3 0 Enter");
    assert!(has_point(&window, [2.25, -0.433, 0.5]) && has_point(&window, [-2.25, -0.433, 0.5]));
}

#[test]
fn under_symmetry_an_extrusion_follows_the_pointer() {
    let mut window = with_side_selected();
    window.keys("I 0 . 5 Enter");
    window.hover(window.place([1.0, 0.0, 0.0]));
    window.keys("E");
    window.click_on([2.5, 0.0, 0.0]);
    assert_eq!(window.robot().bounds().size().x, 5.0);
}

#[test]
fn a_limbs_pivot_goes_to_a_corner_of_the_body() {
    let mut window = Window::with_box();
    window.add_box([1.5, -2.0, 0.0], [1.0, 3.0, 1.0]);
    window.keys("Ctrl+G Shift+1");
    let bounds = window.robot().bounds();
    window.click_on([1.0, 1.0, 1.0]);
    window.keys("Shift+P");
    assert_eq!((window.robot()[SubmodelId(1)].joint.pivot, window.robot().bounds()), (DVec3::ONE, bounds));

    window.click_at(window.rect("Body").center());
    window.keys("Shift+P");
    assert!(window.has("Make a limb active") && window.robot().bounds() == bounds);
}

#[test]
fn a_new_shape_is_seen_and_on_the_middle_plane_and_keeps_its_sides() {
    let mut window = Window::with_box();
    window.keys("Shift+X Shift+B");
    assert_eq!(window.app().editor().selection_bounds().centre(), dvec3(0.0, 2.0, 0.0));
    let from = window.place([0.0, 4.0, 0.0]);
    window.drag_with(from, from + vec2(90.0, 0.0), eframe::egui::PointerButton::Middle, Modifiers::SHIFT);
    window.click("Add prism");
    assert_eq!(window.shapes().len(), 3, "it has no twin");

    window.keys("G X 3 Enter R X 3 0 Enter");
    window.set("Sides", "10/2");
    assert_eq!(counts(&window).0, 2 * 8 + 2 * 10);
}

#[test]
fn the_palette_runs_what_is_named_or_says_why_not_and_knows_blenders_words() {
    let mut window = Window::with_box();
    window.keys("Escape");
    for name in ["delete", "join"] {
        window.command(name);
        assert!(
            window.has("Select something first")
                && window.steps() == ["Add box"]
                && window.app().editor().tool().is_none()
        );
    }
    let words = [
        ("cube", "Add box"),
        ("cylinder", "Add prism"),
        ("vertex", "Select points"),
        ("origin", "Pivot to selection"),
        ("grab", "Move"),
        ("unwrap", "Box projection"),
        ("import", "Open…"),
        ("color", "Colours"),
    ];
    for (word, command) in words {
        let before = window.count(command);
        window.keys("F3");
        window.harness.event(Event::Text(word.into()));
        window.settle();
        assert!(window.count(command) > before, "{word}");
        window.keys("Escape");
    }
}

#[test]
fn keys_that_the_editor_uses_press_no_button() {
    for first in ["Tab", "Shift+Tab"] {
        let mut window = Window::with_box();
        window.hover(window.place(DVec3::ZERO));
        window.keys(&format!("{first} G Y 1 Enter"));
        assert_eq!((window.robot().bounds().centre(), window.steps().len()), (DVec3::Y, 2));
        assert!(!eframe::egui::Popup::is_any_open(&window.harness.ctx));
    }
}

#[test]
fn numbers_may_be_sums_and_an_axis_key_twice_gives_the_selections_own() {
    let mut window = Window::with_box();
    window.hover(window.place(DVec3::ZERO));
    window.keys("G Y 1 / 2");
    window.harness.event(Event::Text("*".into()));
    window.keys("3 Minus Enter");
    assert_eq!(window.robot().bounds().centre(), DVec3::Y * -1.5);
    window.keys("Ctrl+Z R X 3 0 Enter G Z Z 2 Enter");
    assert!(window.robot().bounds().centre().distance(dvec3(0.0, -1.0, 3f64.sqrt())) < 1e-6);

    let mut window = with_side_selected();
    window.keys("G Z Z 1 Enter");
    assert_eq!(window.robot().bounds().size(), dvec3(4.0, 2.0, 2.0));
}

#[test]
fn bevel_loop_cut_knife_and_array_preview_and_are_one_step_each() {
    let mut window = Window::with_box();
    window.hover(window.place([1.0, 0.0, 1.0]));
    window.keys("Ctrl+Shift+R");
    assert_eq!((counts(&window), window.steps().len()), ((12, 10), 1));
    window.click_on([1.0, 0.0, 1.0]);
    window.click_on([1.0, 0.5, 1.0]);
    assert!(has_point(&window, [-1.0, 0.5, -1.0]));

    window.keys("Escape");
    window.click_holding(window.place([0.3, 0.5, 1.0]), Modifiers::ALT);
    assert_eq!((window.app().editor().state().level, window.app().editor().state().selection.len()), (Level::Edge, 4));
    window.keys("Ctrl+Delete Shift+K");
    [[-1.0, -1.0, 1.0], [1.0, 1.0, 1.0]].into_iter().for_each(|corner| window.click_on(corner));
    window.keys("Enter");
    assert_eq!(counts(&window), (8, 7));

    window.keys("Ctrl+Z Shift+4 A Ctrl+B");
    window.hover(window.place([1.0, 1.0, 1.0]) + vec2(25.0, 0.0));
    assert_eq!(counts(&window), (24, 26));
    window.keys("1 / 4 Enter");
    assert!(has_point(&window, [1.0, 0.75, 0.75]));

    window.add_box([0.5, 0.0, 1.5], [0.25, 0.25, 1.0]);
    window.hover(window.place([-0.4, 0.4, 1.0]));
    window.keys("Shift+R 4 Enter");
    assert!(has_point(&window, [0.125, 0.625, 2.0]));
    assert_eq!(window.steps(), ["Add box", "Loop cut", "Dissolve", "Bevel", "Add box", "Radial array"]);
}

#[test]
fn a_subtraction_is_shown_with_its_cost_before_it_is_made() {
    let mut window = Window::with_box();
    window.add_box([0.0, 0.0, 1.0], [1.0; 3]);
    let before = window.robot().clone();
    window.keys("Alt+Minus");
    assert!(window.has("2 to 5 chunks") && window.has(" bytes"));
    window.click("Cancel");
    assert_eq!(window.robot(), &before);
    window.keys("Alt+Minus");
    window.click("Keep");
    assert_eq!((window.shapes(), window.steps().last()), (vec![Shape::Convex; 5], Some(&"Subtract")));
}

#[test]
fn bent_faces_are_shown_and_mended_from_the_problems() {
    let mut window = Window::start(Some(repository("tests/models/warped.glb")));
    let bytes = |window: &Window| window.app().verdict().unwrap().assessment.budget.bytes;
    let reddish =
        |window: &mut Window| window.harness.render().unwrap().pixels().filter(|it| it[0] > 170 && it[1] < 120).count();
    let before = bytes(&window);
    let plain = reddish(&mut window);
    window.command("bent faces");
    assert!(reddish(&mut window) > plain + 500);
    window.click("Problems");
    window.click("Flatten");
    assert!(window.has(&format!("{before} to ")));
    window.click("Keep");
    assert!(!window.codes().contains(&"bent-face") && bytes(&window) < before * 9 / 10);
    assert_eq!(window.steps(), ["Flatten"]);
}

#[test]
fn a_reference_image_shows_in_its_straight_views_and_is_saved() {
    let mut window = Window::with_box();
    let image = image::RgbaImage::from_fn(8, 4, |x, _| if x < 4 { [0, 255, 0, 255] } else { [0; 4] }.into());
    image.save(window.path("plan.png")).unwrap();
    window.command("add a reference");
    window.give_path("plan.png");
    window.set("Opacity", "1");
    let is_green = |window: &mut Window, point: [f64; 3]| {
        let place = window.place(point);
        window.harness.render().unwrap()[(place.x as u32, place.y as u32)].0 == [0, 255, 0, 255]
    };
    for (view, is_shown) in [(Key::Num1, true), (Key::Num9, true), (Key::Num0, false)] {
        window.keys(view.name());
        assert_eq!([2.0, -2.0].map(|x| is_green(&mut window, [x, 1.0, 0.0])), [is_shown, false], "{view:?}");
    }
    window.keys("Ctrl+S");
    window.give_path("robot.matcen");
    assert_eq!(&crate::support::open(&window.path("robot.matcen")), window.robot());
    assert_eq!(window.robot().references.len(), 1);
}

#[test]
fn seating_a_joint_is_previewed_and_is_one_step() {
    let mut window = Window::with_box();
    window.add_box([0.0, 1.5, 0.0], [0.5, 3.0, 0.5]);
    window.keys("Ctrl+G Alt+2 R Z 3 0 Enter");
    let sunken = window.robot().clone();
    window.click("Seat the joint");
    assert!(window.robot() != &sunken && window.steps().last() == Some(&"Pose joint"));
    window.click("Keep");
    assert!(
        window.app().verdict().unwrap().assessment.sorting.as_ref().unwrap().proved
            && window.steps().last() == Some(&"Seat the joint")
    );
    window.keys("Ctrl+Z");
    assert_eq!(window.robot(), &sunken);
}
