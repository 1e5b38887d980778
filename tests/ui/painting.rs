//! The paint mode, decals, the page of the whole surface, and editing in another program.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::vec2;
use image::{Rgba, RgbaImage};
use matcen::edit::paint::{BrushKind, faces_of};
use matcen::model::Robot;

use crate::files::Dropped;
use crate::window::Window;

const FRONT: [f64; 3] = [-0.5, -0.6, 1.0];
const TOP: [f64; 3] = [-0.6, 1.0, -0.5];

/// How many pixels of the own images have this colour.
fn count(robot: &Robot, [red, green, blue]: [u8; 3]) -> usize {
    let images = robot.used_materials().filter_map(|(_, material)| material.texture()?.image.as_ref());
    images.flat_map(|image| image.pixels()).filter(|pixel| pixel.0 == [red, green, blue, 255]).count()
}

#[test]
fn the_paint_mode_draws_on_the_model_and_the_texture_and_outlasts_undo() {
    let mut window = Window::with_box();
    let _desk = window.use_toy_game();
    window.keys("Ctrl+Shift+P");
    window.click("#F30000");
    window.drag(window.place(FRONT), window.place(TOP));
    let drawn = count(window.robot(), [243, 0, 0]);
    assert!(drawn > 40, "{drawn}");

    let uploaded = window.app().uploaded_images();
    window.click_on([0.5, -0.6, 1.0]);
    assert_eq!(count(window.robot(), [243, 0, 0]), drawn + 1);
    assert_eq!(window.app().uploaded_images(), uploaded + 1, "only the image that changed is sent");

    window.keys("Ctrl+Z D U");
    let middle = window.rect("UV view").center();
    window.drag(middle - vec2(40.0, 40.0), middle);
    assert_eq!(window.steps(), ["Add box", "Pencil", "Darken"]);
    window.keys("Escape");
    assert!(window.app().editor().tool().is_none());
}

#[test]
fn a_dropped_image_is_stamped_and_leaves_no_hole() {
    let mut window = Window::with_box();
    let ring = |x: u32, y: u32| if x.min(y) < 4 { Rgba([0, 0, 250, 255]) } else { Rgba([0; 4]) };
    RgbaImage::from_fn(16, 16, ring).save(window.path("badge.png")).unwrap();
    let dropped = Dropped(window.path("badge.png"));
    window.harness.input_mut().dropped_files.push(Arc::new(dropped));
    window.settle();
    window.hover(window.place(FRONT));
    let small = count(window.robot(), [0, 0, 250]);
    window.keys("CloseBracket CloseBracket R");
    assert!(small > 0 && count(window.robot(), [0, 0, 250]) > small && window.steps() == ["Add box"]);
    window.click_on(FRONT);
    window.keys("Escape");
    assert_eq!(window.steps(), ["Add box", "Decal"]);
    assert!(window.robot().used_materials().all(|(_, it)| it.texture().is_none_or(|it| !it.has_holes())));
}

#[test]
fn a_robot_is_unwrapped_recoloured_shaded_and_edited_outside() {
    let mut window = Window::with_box();
    window.click("Whole surface");
    window.click("Unwrap");
    window.click("Texel density");
    assert!(window.has("2 own bitmaps"));
    window.click("Exchange");
    assert!(count(window.robot(), [190, 40, 30]) > 4000);
    window.set("Hue", "120");
    assert!(count(window.robot(), [30, 190, 40]) > 4000);
    window.click("Shade");
    window.click("Keep");

    window.click("Edit outside…");
    window.give_path("paint.png");
    let mut sheet = image::open(window.path("paint.png")).unwrap().into_rgba8();
    let outlines = image::open(window.path("paint-outlines.png")).unwrap().into_rgba8();
    assert!(sheet.dimensions() == (128, 64) && outlines.pixels().any(|pixel| pixel[3] > 0));
    sheet[(70, 9)] = Rgba([1, 2, 3, 255]);
    sheet.save(window.path("paint.png")).unwrap();
    let started = Instant::now();
    while count(window.robot(), [1, 2, 3]) == 0 {
        assert!(started.elapsed() < Duration::from_secs(60), "it never came back");
        window.settle();
    }
    assert_eq!(window.steps(), ["Add box", "Unwrap", "Recolour", "Recolour", "Shade", "Edit outside"]);
}

#[test]
fn choosing_a_colour_for_a_material_ends_with_escape() {
    let mut window = Window::with_box();
    window.keys("Escape Shift+3 Shift+M");
    window.click("Colour…");
    window.keys("Escape");
    window.click_on(FRONT);
    window.click("Mixed colour");
    assert_eq!(window.steps(), ["Add box", "Paint"]);
    assert!(window.robot().materials[0].texture().is_some());
}

#[test]
fn marks_for_unwrapping_are_saved_and_followed_after_opening() {
    let mut left = Window::with_box();
    left.keys("Ctrl+S");
    left.give_path("marked.matcen");
    left.keys("Escape Shift+3");
    left.click_on(FRONT);
    left.click("Whole surface");
    left.click("Favour");
    left.click("Mark seams");
    assert!(left.app().session().is_modified());
    left.keys("Ctrl+S");

    let mut found = Window::start(Some(left.path("marked.matcen")));
    assert_eq!(found.app().editor().unwrapping.seams.len(), 4);
    found.command("Unwrap");
    let (front, others): (Vec<_>, Vec<_>) = faces_of(found.robot()).partition(|face| face.normal.z > 0.9);
    assert!(others.iter().all(|face| front[0].density() > 1.7 * face.density()));
}

#[test]
fn a_scenes_maps_are_shaded_in_from_its_panel_and_a_large_image_is_recoloured() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let path = folder.path().join("plate.gltf");
    std::fs::write(&path, crate::toy_scene::square_with_maps().bytes()).unwrap();
    let mut window = Window::start_in(folder, Some(path), 1.0);
    window.click("Shade from maps");
    assert!(count(window.robot(), [149; 3]) > 30_000 && window.steps() == ["Shade from maps"]);
    window.keys("Ctrl+S");
    window.give_path("plate.matcen");
    let saved = matcen::files::open(&window.path("plate.matcen"), &Default::default()).unwrap();
    assert!(saved.workspace.link.unwrap().settings.shade.is_some());

    let mut robot = saved.robot;
    let large = RgbaImage::from_pixel(1100, 1000, Rgba([200, 0, 0, 255]));
    robot.materials[0].texture_mut().unwrap().image = Some(large.into());
    std::fs::write(window.path("large.matcen"), matcen::format::project::write(&robot).unwrap()).unwrap();
    let mut large = Window::start(Some(window.path("large.matcen")));
    large.click("Whole surface");
    large.set("Hue", "120");
    assert!(count(large.robot(), [0, 200, 0]) == 1_100_000 && large.steps() == ["Recolour"]);
}

#[test]
fn the_bucket_fills_large_bitmaps_as_one_step_and_the_paint_mode_goes_on() {
    let mut robot = Window::with_box().robot().clone();
    robot.settings.engine = Some(matcen::model::Engine::OpenGl);
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let path = folder.path().join("box.matcen");
    std::fs::write(&path, matcen::format::project::write(&robot).unwrap()).unwrap();
    let mut window = Window::start_in(folder, Some(path), 1.0);
    let _desk = window.use_toy_game();
    window.keys("Ctrl+Shift+P F");
    window.click("#F30000");
    window.click_on(FRONT);
    assert!(count(window.robot(), [243, 0, 0]) > 100_000);
    window.keys("D");
    window.click_on(TOP);
    assert_eq!(window.steps(), [BrushKind::Fill.name(), "Darken"]);
}
