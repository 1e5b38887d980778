//! The Draw order page, the panel of the last operation, and the view that a project remembers.

use eframe::egui::vec2;

use crate::window::Window;

#[test]
fn the_page_names_each_plane_and_explains_a_wrong_pixel() {
    let mut window = Window::start(None);
    window.click("Hulk");
    window.keys("Shift+O");
    let first = window.app().verdict().unwrap().tree.planes[0].name.clone();
    window.click(&format!("Plane 1: {first}"));
    assert!(window.has("It divides the whole robot") && window.has("First, from this eye"));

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
