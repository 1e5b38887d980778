//! The window's game, and the browser of its robots.

use matcen::files::{self, ExportOptions, GameSettings};
use matcen::game::{Edition, Game};

use crate::support::{self, Desk};
use crate::toy_game;
use crate::window::Window;

impl Window {
    /// Names the toy game's folder, which lasts as long as what is returned.
    pub fn use_toy_game(&mut self) -> Desk {
        let desk = toy_game::desk();
        self.command("game and mission");
        self.click("Choose a folder…");
        self.enter(desk.path("d2").to_str().unwrap());
        self.click("Done");
        desk
    }

    fn bitmap_names(&self) -> Vec<&str> {
        self.robot().materials.iter().filter_map(|material| material.texture()?.bitmap.as_deref()).collect()
    }
}

#[test]
fn the_folder_is_asked_for_once_and_remembered() {
    let mut window = Window::start(None);
    let desk = toy_game::desk();
    assert!(!window.has("Where is Descent?"));
    window.click("The game's robots…");
    window.click("Choose a folder…");
    window.enter(desk.path("").to_str().unwrap());
    assert!(window.has("no game is here: found claw.glb"));
    window.click("Choose a folder…");
    window.enter(desk.path("d2").to_str().unwrap());
    window.click("Robot 0");
    assert_eq!(window.bitmap_names(), ["rbot001", "rbot002", "rbot003"]);
    assert_eq!(GameSettings::read(&window.path("settings/game.toml")).unwrap().game, Some(desk.path("d2")));

    let mut window = Window::start_in(window.folder.clone(), None, 1.0);
    window.keys("Ctrl+Shift+O");
    window.click("Models");
    window.click("Model 3");
    assert_eq!(window.bitmap_names(), ["rbot005", "rbot003"]);

    std::fs::remove_file(desk.path("d2/GroupA.PIG")).unwrap();
    let window = Window::start_in(window.folder.clone(), None, 1.0);
    assert!(window.has("The game cannot be read") && window.app().game().edition == Edition::None);
}

#[test]
fn a_file_with_several_models_opens_in_the_browser_and_work_is_guarded() {
    let desk = toy_game::desk();
    let mut window = Window::start(Some(desk.path("d2/DESCENT2.HAM")));
    assert!(window.has("Choose from DESCENT2.HAM"));
    window.click("Robot 1");
    assert_eq!(window.bitmap_names(), ["rbot012", "eye01"]);

    let _desk = window.use_toy_game();
    window.keys("Shift+B Ctrl+Shift+O");
    window.click("Robot 2");
    assert!(window.has("Save the changes to Robot 1?"));
}

#[test]
fn a_mission_lies_over_the_game_in_any_palette() {
    let mut window = Window::empty();
    let desk = window.use_toy_game();
    let game = Game::open(&desk.path("d2")).unwrap().into();
    let cube = Window::with_box().robot().clone();
    let options = ExportOptions { game, ..ExportOptions::default() };
    let mut robot = cube;
    robot.settings = matcen::model::Settings::replacing_robot(2);
    robot.materials[0].texture_mut().unwrap().bitmap = Some("rock001".into());
    files::export(&robot, &desk.path("level.hxm"), &options, &Default::default()).unwrap();

    window.command("game and mission");
    window.click("Lay one over the game…");
    window.enter(desk.path("level.hxm").to_str().unwrap());
    window.click("Palette");
    window.click("water");
    assert_eq!(window.app().game().art.palette_name(), "water");
    window.click("Done");
    window.keys("Ctrl+Shift+O");
    window.click("Robot 2");
    assert_eq!(window.bitmap_names(), ["rock001"]);
    assert_eq!(window.app().game().art.palette_name(), "water");
}

#[test]
fn a_pol_that_was_opened_without_a_game_gets_its_bitmaps_later() {
    let desk = Desk::new();
    desk.write("two.pol", matcen::format::pol::write(&toy_game::model(2)));
    let mut window = Window::start(Some(desk.path("two.pol")));
    assert!(window.has("Its textures are the game's") && !window.has("Where is Descent?"));
    let _desk = window.use_toy_game();
    assert_eq!(window.bitmap_names(), ["rbot001", "rbot002"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_demo_has_ten_robots_to_choose_from() {
    let ham = support::shared("game-data/d2-demo/d2demo.ham");
    let mut window = Window::start(Some(ham));
    assert_eq!(window.count("Robot "), 10);
    window.click("Robot 38");
    assert!(window.robot().skeleton().is_animated() && !window.robot().guns.is_empty());
}
