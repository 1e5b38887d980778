//! The parts of the manual that are made by the program.

use std::fs;

use egui_kittest::kittest::Queryable;
use image::DynamicImage;

use crate::scenarios::planes_in_the_wrong_order;
use crate::window::{Window, repository};

#[test]
fn the_page_of_keys_is_current() {
    let path = repository("docs/keys.md");
    let page = matcen::ui::key_manual();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let written = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == page, "run `UPDATE_DOCS=1 cargo test --test ui keys`");
}

/// The harness fails on a letter that the fonts lack, and on a field without a name.
#[test]
fn every_menu_and_dialog_opens() {
    let mut window = Window::start(None);
    window.click("Claw");
    for menu in
        ["File", "Edit", "Select", "Add", "Transform", "Shape", "Texture", "Robot", "Pose", "View", "Show", "Help"]
    {
        window.click(menu);
        window.keys("Escape");
    }
    for (command, shown) in [("keys and mouse", "Close"), ("about", "Graphics")] {
        window.command(command);
        assert!(window.has(shown));
        window.keys("Escape");
    }
    window.command("size reference");
    window.keys("Shift+A");
    window.harness.event(eframe::egui::Event::Text("cone".into()));
    window.keys("Enter");
    assert_eq!(window.steps(), ["Add cone"]);
    window.command("flinch");
    assert_eq!(window.app().editor().pose, Some(matcen::model::Pose::Flinch));
}

fn picture(window: &mut Window) -> DynamicImage {
    window.harness.remove_cursor();
    // Until notices have gone.
    window.harness.run_steps(200);
    DynamicImage::from(window.harness.render().unwrap()).into_rgb8().into()
}

fn photograph(window: &mut Window, name: &str) {
    picture(window).save(repository(&format!("docs/images/{name}.png"))).unwrap();
}

/// `cargo test --test ui screenshots -- --ignored`
#[test]
#[ignore = "writes docs/images"]
fn screenshots() {
    let mut window = Window::start(None);
    window.click("Warden");
    window.click_at(window.rect("Claw.R").center());
    photograph(&mut window, "window");

    let mut window = Window::start(Some(repository("tests/models/warped.glb")));
    window.command("bent faces");
    window.keys("Plus Plus");
    window.click("Problems");
    photograph(&mut window, "bent");

    let mut window = planes_in_the_wrong_order();
    window.keys("Escape Shift+Z F9 Home Minus");
    window.click("Problems");
    photograph(&mut window, "planes");

    let mut window = Window::start(None);
    window.click("Claw");
    window.click("Poses");
    window.click("Fire");
    window.command("gun points");
    let forearm = window.robot().submodels.last().unwrap().name.clone();
    window.click_at(window.rect(&forearm).center());
    photograph(&mut window, "poses");

    let mut window = Window::start(None);
    window.click("Drone");
    window.keys("U Shift+M Shift+3 Home");
    window.click_on([0.0; 3]);
    photograph(&mut window, "textures");

    let mut window = Window::start(None);
    window.click("Hornet");
    window.keys("Ctrl+Shift+P U Home Plus");
    photograph(&mut window, "painting");

    let mut window = Window::start(None);
    window.click("Hulk");
    window.keys("Shift+O Home");
    let first = window.app().verdict().unwrap().tree.planes[0].name.clone();
    window.click(&format!("Plane 1: {first}"));
    photograph(&mut window, "draw-order");

    let mut window = Window::start(Some(repository("sample_models/dense.glb")));
    window.command("Fit to the engine");
    let [source, result] = ["Source: ", "Result: "].map(|caption| window.harness.get_by_label_contains(caption).rect());
    let pictures = source.union(result);
    let corner = pictures.min;
    let size = pictures.size();
    let cropped = picture(&mut window).crop_imm(corner.x as u32, corner.y as u32, size.x as u32, size.y as u32);
    cropped.save(repository("docs/images/fit.png")).unwrap();

    let entries = [("claw.glb", "1"), ("drone.glb", "2"), ("rigged.glb", "'reactor'")];
    let entries = entries.map(|(source, replaced)| format!("[[robot]]\nsource = '{source}'\nreplace = {replaced}\n"));
    let (mut window, _desk) =
        crate::mission_screen::opened_mission(Some(&format!("mission = 'mine.hog'\n{}", entries.concat())));
    window.click("Robot 1");
    photograph(&mut window, "mission");
}
