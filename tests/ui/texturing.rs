//! Materials, painting, the texture list and the UV editor.

use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use glam::{DVec2, dvec2};
use image::RgbaImage;
use matcen::edit::UvLayout;
use matcen::format::{pol, project};
use matcen::game::{Preview, Shown};
use matcen::model::{Glow, Material, Polygon};

use crate::window::Window;

/// On the box, away from its gizmo.
const FRONT: [f64; 3] = [-0.5, -0.6, 1.0];
const TOP: [f64; 3] = [-0.6, 1.0, -0.5];

impl Window {
    /// The polygon of the box that a point lies on.
    fn face(&self, point: [f64; 3]) -> &Polygon {
        let chunk = self.robot().chunks().next().unwrap().2;
        let axis = point.iter().position(|it| it.abs() == 1.0).unwrap();
        chunk.polygons.iter().find(|face| face.points().all(|it| chunk[it][axis] == point[axis])).unwrap()
    }

    fn material(&self, point: [f64; 3]) -> &Material {
        &self.robot()[self.face(point).material]
    }

    fn uvs(&self, point: [f64; 3]) -> Vec<DVec2> {
        self.face(point).corners.iter().map(|corner| corner.uv).collect()
    }

    /// The box round the selection's texture coordinates, in texels.
    fn texels(&self) -> [f64; 4] {
        let layout = UvLayout::of(self.app().editor().state()).unwrap();
        [layout.min.x, layout.min.y, layout.max.x, layout.max.y].map(|uv| (uv * 64e3).round() / 1e3)
    }

    fn with_front_selected() -> Self {
        let mut window = Self::with_box();
        window.keys("Escape Shift+3");
        window.click_on(FRONT);
        window
    }
}

#[test]
fn bitmaps_paint_by_click_by_drag_and_by_brush() {
    let mut window = Window::with_box();
    window.click("Bitmaps");
    assert!(window.has("Find the game…"));
    let _desk = window.use_toy_game();
    assert!(window.has("8 bitmaps"), "the gauge is not 64x64");
    window.click("rbot002");
    assert_eq!([FRONT, TOP].map(|at| &*window.material(at).name), ["rbot002"; 2]);

    window.keys("Escape");
    window.drag(window.rect("eye01").center(), window.place(TOP));
    assert_eq!([FRONT, TOP].map(|at| &*window.material(at).name), ["rbot002", "eye01"]);

    window.set("Search bitmaps", "ROCK");
    assert!(window.has("1 bitmap") && !window.has("rbot002"));
    window.click("rock001");
    window.drag(window.place(FRONT), window.place(TOP));
    assert_eq!([FRONT, TOP].map(|at| &*window.material(at).name), ["rock001"; 2]);
    assert_eq!(window.steps(), ["Add box", "Paint", "Paint", "Paint"]);

    window.keys("Ctrl+Z Alt+I");
    window.click_on(TOP);
    window.click_on(FRONT);
    assert_eq!(window.material(FRONT).name, "eye01");
    assert_eq!(window.robot().materials.len(), 3);
}

#[test]
fn a_run_slid_by_hand_is_what_a_pol_and_a_project_keep() {
    let mut window = Window::with_box();
    let _desk = window.use_toy_game();
    window.click("Bitmaps");
    window.click("rbot012");
    window.click("Texture list");
    assert!(window.has("every texture as it was modelled") && window.has("Shared with robot 1."));
    let export = |window: &mut Window, name: &str| {
        window.keys("Ctrl+E");
        window.give_path(name);
        window.keys("Enter");
        pol::read(&std::fs::read(window.path(name)).unwrap()).unwrap().polymodel.first_texture
    };
    assert_eq!(export(&mut window, "chosen.pol"), 4);

    let frame = window.rect("The run");
    window.drag(frame.center(), frame.center() + vec2(frame.width() * 2.0, 0.0));
    assert_eq!(window.steps(), ["Add box", "Paint", "Slide run"]);
    assert!(window.has("will show rbot005 instead of rbot012"));
    assert_eq!(export(&mut window, "slid.pol"), 6);
    assert_eq!(&project::read(project::write(window.robot()).unwrap().as_bytes()).unwrap(), window.robot());

    window.keys("Shift+M");
    let frame = window.rect("The run");
    window.drag(window.rect("Material rbot012").center(), frame.center() - vec2(frame.width() * 5.0, 0.0));
    assert_eq!(export(&mut window, "placed.pol"), 1);

    window.click("Choose it for me");
    assert_eq!(export(&mut window, "again.pol"), 4);
}

#[test]
fn materials_are_added_renamed_and_replaced() {
    let mut window = Window::with_front_selected();
    let _desk = window.use_toy_game();
    std::fs::write(window.path("broken.png"), "no picture").unwrap();
    RgbaImage::from_pixel(128, 32, [250, 10, 10, 255].into()).save(window.path("Rost é.PNG")).unwrap();
    window.command("material from an image");
    window.give_path("broken.png");
    assert!(window.has("not a PNG, JPEG or WebP"));
    window.keys("Enter");
    window.command("material from an image");
    window.give_path("Rost é.PNG");
    assert_eq!([FRONT, TOP].map(|at| &*window.material(at).name), ["Rost é", "Hull"]);
    let shown = window.app().game().show(window.robot(), Preview::Hxm { dither: false });
    assert_eq!(shown[1].image().map(|image| (image.dimensions(), image[(9, 9)].0)), Some(((64, 64), [243, 0, 0, 255])));

    window.set("Material name", "Rust");
    window.click("Emissive");
    window.click("Bitmap…");
    window.click("rbot003");
    let material = window.material(FRONT);
    assert_eq!((&*material.name, material.emissive), ("Rust", true));
    assert_eq!(material.texture().map(|it| (it.bitmap.as_deref(), it.image.is_some())), Some((Some("rbot003"), false)));

    window.keys("A");
    window.click("rbot003");
    window.command("remove unused");
    assert_eq!((window.robot().materials.len(), &*window.material(TOP).name), (1, "Rust"));
    let steps =
        ["Add material", "Rename material", "Set emissive", "Replace material", "Paint", "Remove unused materials"];
    assert_eq!(window.steps()[1..], steps);
}

#[test]
fn flat_colours_lose_the_glow_and_can_be_lit() {
    let mut window = Window::with_front_selected();
    window.click("Glows with the engine");
    assert_eq!([FRONT, TOP].map(|at| window.face(at).glow), [Some(Glow::ENGINE), None]);
    window.click("Colours");
    window.click("Mixed colour");
    assert_eq!(window.face(FRONT).glow, None, "the game would give it to the next textured polygon");
    let flat = window.app().game().show(window.robot(), Preview::Modelled).remove(1);
    assert_eq!(flat, Shown::Colour([197, 74, 49]));

    window.command("light flat colours");
    window.keys("Alt+I");
    window.click_on(FRONT);
    window.click_on(TOP);
    assert_eq!((&*window.material(TOP).name, window.face(TOP).spot()), ("Swatches", Some(dvec2(0.5, 0.5))));
    window.keys("Escape");
    window.export_sound_pol();
}

#[test]
fn each_drag_in_the_uv_editor_is_one_step() {
    let mut window = Window::with_front_selected();
    window.keys("U");
    window.click("Fit");
    window.hover(window.rect("UV view").center());
    assert_eq!(window.texels(), [0.0, 0.0, 64.0, 64.0]);
    window.keys("Escape");
    window.click_on(FRONT);
    // A new selection is framed with this much room round it.
    let view = window.rect("UV view");
    let middle = view.center();
    let side = (view.width() - 70.0).min(view.height() - 100.0) / 1.15;
    let corner = middle + vec2(side, side) / 2.0;

    window.drag(middle, middle + vec2(side / 8.0, 0.0));
    assert_eq!(window.texels(), [8.0, 0.0, 72.0, 64.0]);
    window.keys("Ctrl+Z");
    window.drag(corner + vec2(14.0, 14.0), middle + vec2(14.0, 14.0));
    assert_eq!(window.texels(), [0.0, 0.0, 32.0, 32.0]);
    window.drag(middle, corner);
    assert_eq!(window.uvs(FRONT).iter().filter(|uv| **uv == DVec2::ONE).count(), 1);
    window.drag(middle - vec2(0.0, side / 2.0 + 35.0), middle + vec2(side / 2.0, 0.0));
    assert!(window.uvs(FRONT).iter().any(|uv| uv.distance(DVec2::Y) < 1e-9), "a quarter turn clockwise");
    assert_eq!(window.steps()[2..], ["Scale UVs", "Move UV corner", "Rotate UVs"]);

    let before = window.robot().clone();
    window.hover(middle);
    window.button(middle, PointerButton::Primary, true, Modifiers::NONE);
    (1..4).for_each(|step| window.hover(middle + vec2(20.0 * step as f32, 0.0)));
    assert_ne!(window.robot(), &before);
    window.harness.key_press(Key::Escape);
    window.hover(corner);
    window.button(corner, PointerButton::Primary, false, Modifiers::NONE);
    assert_eq!(window.robot(), &before);
}

#[test]
fn a_window_with_every_panel_open_is_idle() {
    let mut window = Window::with_front_selected();
    let _desk = window.use_toy_game();
    window.keys("U Shift+M");
    for page in ["Bitmaps", "Colours", "Texture list"] {
        window.click(page);
        window.harness.remove_cursor();
        window.harness.run_steps(20);
        assert!(!window.harness.ctx.has_requested_repaint(), "{page}");
    }
}

#[test]
fn uvs_are_projected_flipped_snapped_and_wrapped() {
    let mut window = Window::with_front_selected();
    window.keys("U");
    window.click("Box");
    let boxed = window.uvs(FRONT);
    window.click("Planar");
    assert_eq!(window.uvs(FRONT), boxed.iter().map(|uv| uv + 0.5).collect::<Vec<_>>());
    window.click("Flip UVs across");
    assert_eq!(window.uvs(FRONT), boxed.iter().map(|uv| uv * dvec2(-1.0, 1.0) + 0.5).collect::<Vec<_>>());
    window.set("Span U", "20.4");
    window.set("At V", "3");
    window.click("Snap");
    assert_eq!(window.texels(), [0.0, 3.0, 20.0, 67.0]);

    window.click_on(TOP);
    window.click("Wrap");
    window.click_on(FRONT);
    assert_eq!(window.texels(), [0.0, -61.0, 20.0, 3.0], "the top goes on above the front");
    assert_eq!(window.steps().last(), Some(&"Wrap from a neighbour"));
}

#[test]
fn the_dithering_that_is_previewed_reaches_the_pog() {
    let mut window = Window::start(Some(crate::window::repository("sample_models/drone.glb")));
    let _game = window.use_toy_game();
    let pog = |window: &mut Window, name: &str| {
        window.keys("Ctrl+E");
        window.give_path(&format!("{name}.hxm"));
        window.click(&format!("Write {name}.hxm"));
        window.keys("Enter");
        std::fs::read(window.path(&format!("{name}.pog"))).unwrap()
    };
    let plain = pog(&mut window, "plain");
    window.command("Dither own images");
    assert!(pog(&mut window, "dithered") != plain);
}
