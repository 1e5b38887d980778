//! Selecting, transforming and navigating.

use std::sync::Arc;

use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, ViewportId, vec2};
use glam::{DVec3, dvec3};
use matcen::edit::{Item, Level};
use matcen::model::{Shape, SubmodelId};

use crate::window::{Window, repository};

fn selected(window: &Window) -> usize {
    window.app().editor().state().selection.len()
}

#[test]
fn clicks_and_boxes_select_at_every_level() {
    let mut window = Window::with_box();
    window.keys("Escape Shift+1");
    window.click_on([1.0, 1.0, 1.0]);
    window.click_holding(window.place([-1.0, -1.0, 1.0]), Modifiers::SHIFT);
    assert_eq!(selected(&window), 2);
    window.keys("Ctrl+I");
    assert_eq!(selected(&window), 6);
    window.keys("Escape");
    window.click_on([-1.0, -1.0, -1.0]);
    assert_eq!(selected(&window), 0, "a hidden point is not clicked");

    window.keys("Shift+2");
    window.click_on([0.0, 1.0, 1.0]);
    assert_eq!(window.app().editor().selection_bounds().size(), dvec3(2.0, 0.0, 0.0));
    window.keys("L");
    assert_eq!(selected(&window), 12);

    window.keys("Escape Shift+1 1");
    window.drag(window.place([2.0, 2.0, 0.0]), window.place([-2.0, 0.5, 0.0]));
    assert_eq!(selected(&window), 2, "a box takes only what is seen");
    window.keys("Escape Alt+Z");
    window.drag(window.place([2.0, 2.0, 0.0]), window.place([-2.0, 0.5, 0.0]));
    assert_eq!(selected(&window), 4, "with X-ray it reaches the points behind");
    window.keys("Shift+3");
    assert_eq!(window.app().editor().selection_bounds().centre(), DVec3::Y);
}

#[test]
fn the_gizmo_drags_along_its_axis_and_escape_cancels() {
    let mut window = Window::with_box();
    let start = window.robot().clone();
    window.drag(window.place([0.0, 1.0, 0.0]), window.place([0.0, 3.0, 0.0]) + vec2(30.0, 0.0));
    assert_eq!(window.robot().bounds().centre(), dvec3(0.0, 2.0, 0.0));
    window.keys("Ctrl+Z G");
    window.hover(window.place([3.0, 0.0, 0.0]));
    assert_ne!(window.robot(), &start);
    window.keys("Escape");
    assert_eq!((window.robot(), window.steps()), (&start, vec!["Add box"]));
}

#[test]
fn arrows_nudge_and_points_snap() {
    let mut window = Window::with_box();
    window.keys("1 Up Up Left");
    assert_eq!(window.robot().bounds().centre(), dvec3(0.25, 0.5, 0.0), "from the front, left is +X");
    window.add_box([3.1, 0.3, 0.0], [2.0; 3]);
    window.keys("0 Shift+V");
    window.hover(window.place([4.1, 1.3, 1.0]));
    window.keys("G");
    window.click_on([-0.75, 1.5, 1.0]);
    assert!(window.app().editor().selection_bounds().max.distance(dvec3(-0.75, 1.5, 1.0)) < 1e-9);
}

#[test]
fn a_double_click_opens_a_polygon_whose_corners_can_be_typed() {
    let mut window = Window::with_box();
    window.click("History");
    let place = window.place([0.7, -0.7, 1.0]);
    window.hover(place);
    for pressed in [true, false, true, false] {
        window.harness.event(Event::PointerButton {
            pos: place,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    window.settle();
    assert_eq!(window.app().editor().state().level, Level::Polygon);
    window.set("Corner 1 Z", "1.5");
    assert_eq!((window.robot().bounds().max.z, window.shapes()), (1.5, vec![Shape::Convex]));
    assert_eq!(window.robot()[SubmodelId::ROOT].polygon_count(), 7, "the bent face split");
    assert_eq!(window.steps(), ["Add box", "Move corner"]);
}

#[test]
fn dragging_a_field_is_one_step() {
    let mut window = Window::with_box();
    window.keys("Up");
    let field = window.rect("Centre X").center();
    window.drag(field, field + vec2(50.0, 0.0));
    assert!(window.robot().bounds().centre().x > 0.5);
    assert_eq!(window.steps(), ["Add box", "Nudge", "Move"]);
}

#[test]
fn clipping_keeps_one_side_or_both() {
    let mut window = Window::with_box();
    window.keys("1 C");
    window.click_on([0.5, 2.0, 0.0]);
    window.click_on([0.5, -2.0, 0.0]);
    let volumes = |window: &Window| window.robot().chunks().map(|(.., it)| it.volume().round()).collect::<Vec<_>>();
    assert_eq!(volumes(&window), [6.0]);
    window.keys("Space");
    assert_eq!(volumes(&window), [2.0]);
    window.keys("Space Enter");
    assert_eq!((volumes(&window), window.shapes()), (vec![6.0, 2.0], vec![Shape::Convex; 2]));
}

#[test]
fn what_is_copied_pastes_into_another_window() {
    let mut first = Window::with_box();
    first.harness.event(Event::Copy);
    first.harness.step();
    let [OutputCommand::CopyText(text)] = &first.harness.output().platform_output.commands[..] else { panic!() };
    let mut second = Window::empty();
    second.harness.event(Event::Paste(text.clone()));
    second.settle();
    assert_eq!((second.robot().bounds().centre(), second.shapes()), (DVec3::splat(0.5), vec![Shape::Convex]));
    assert_eq!(second.robot().materials, first.robot().materials);
}

#[test]
fn the_outliner_reparents_moves_chunks_and_hides() {
    let mut window = Window::start(Some(repository("sample_models/drone.glb")));
    window.drag(window.rect("Pod.R").center(), window.rect("Pod.L").center());
    assert_eq!(window.robot()[SubmodelId(2)].joint.parent, Some(SubmodelId(1)));
    window.click("Chunks of Pod.R");
    window.drag(window.rect("Chunk 0 of Pod.R").center(), window.rect("Pod.L").center());
    assert_eq!(window.robot().submodels.iter().map(|part| part.chunks.len()).collect::<Vec<_>>(), [1, 2, 0]);
    window.click("Hide Pod.L");
    window.keys("A");
    assert_eq!(selected(&window), 1);

    window.click("Select the plane of Pod.L");
    assert_eq!(window.app().editor().state().selection.single(), Some(Item::Plane(SubmodelId(1))));
    window.keys("Up");
    assert!(window.robot()[SubmodelId(1)].pinned_plane.is_some(), "moving a plane pins it");
}

#[test]
fn the_camera_orbits_pans_and_flies() {
    let mut window = Window::with_box();
    let camera = |window: &Window| window.app().active_view().0.camera;
    let start = camera(&window);
    let from = window.place([0.0, 3.0, 0.0]);
    window.drag_with(from, from + vec2(100.0, 0.0), PointerButton::Primary, Modifiers::ALT);
    assert!((camera(&window).heading - start.heading - 0.8).abs() < 1e-6);
    let origin = window.place(DVec3::ZERO);
    window.drag_with(from, from + vec2(40.0, 20.0), PointerButton::Middle, Modifiers::SHIFT);
    assert!(window.place(DVec3::ZERO).distance(origin + vec2(40.0, 20.0)) < 0.01);

    let before = camera(&window);
    window.button(from + vec2(40.0, 20.0), PointerButton::Secondary, true, Modifiers::NONE);
    window.harness.key_down(Key::S);
    window.harness.run_steps(4);
    assert!((camera(&window).eye() - before.eye()).normalize().dot(before.forward()) < -0.999);
    assert!(window.app().editor().tool().is_none(), "S flies back, and does not scale");
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let assert_idle = |window: &mut Window, what: &str| {
        window.hover(window.app().active_view().1.center());
        // Notices and tooltips take some seconds to come and go.
        window.harness.run_steps(200);
        let delay = window.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay;
        assert_eq!(delay, std::time::Duration::MAX, "{what}: {:?}", window.harness.ctx.repaint_causes());
    };
    assert_idle(&mut Window::start(None), "the start screen");
    assert_idle(&mut crate::mission_screen::opened_mission(None).0, "a mission");
    let mut window = Window::start(Some(repository("sample_models/drone.glb")));
    let _desk = window.use_toy_game();
    for keys in ["A", "G X 1", "Enter Q", "Shift+O F9", "Shift+M U", "Ctrl+Shift+P"] {
        window.keys(keys);
        assert_idle(&mut window, keys);
    }
}

#[test]
fn four_views_work_on_a_dense_screen() {
    let mut window = Window::start_in(Arc::new(tempfile::tempdir().unwrap()), None, 2.0);
    window.keys("Ctrl+N Shift+B Q Escape");
    window.hover(window.app().active_view().1.left_top() - vec2(100.0, 100.0));
    assert_eq!(window.app().active_view().0.camera.forward(), DVec3::NEG_Y);
    window.click_on([0.8, 1.0, 0.8]);
    assert_eq!(selected(&window), 1);
    let picture = window.harness.render().unwrap();
    let edge = window.place([1.0, 1.0, -0.5]) * 2.0;
    let is_orange =
        |x: i32| matches!(picture[((edge.x as i32 + x) as u32, edge.y as u32)].0, [250..=255, 150..170, ..60, _]);
    assert!((-2..=2).any(is_orange), "the outline is drawn where the edge is picked");
}

#[test]
fn a_typed_number_is_judged_whole() {
    let mut window = Window::with_box();
    window.hover(window.place([0.0, 0.0, 0.0]));
    window.keys("S 0 Period 5");
    assert!(!window.has("would flatten"), "0 was only the start of 0.5");
    window.keys("Enter S 8 Enter");
    let robot = window.robot().clone();
    assert_eq!(robot.bounds().size().x, 8.0);

    window.keys("I 1 2 Enter");
    assert_eq!(window.robot(), &robot, "12 is refused, and is not taken for 1");
    assert!(window.has("wider than the polygon"));
}
