//! The mission view.

use std::sync::Arc;

use matcen::files::OpenOptions;
use matcen::game::Mission;
use matcen::mission::Recipe;
use matcen::model::Replaced;
use matcen::open::Pick;

use crate::files::Dropped;
use crate::support::Desk;
use crate::toy_game;
use crate::window::Window;

/// A mission whose first level places robot 2, and whose second has a generator of robot 1.
pub fn opened_mission(recipe: Option<&str>) -> (Window, Desk) {
    let mut window = Window::start(None);
    let desk = window.use_toy_game();
    desk.write("d2/DESCENT2.HAM", toy_game::ham_with_other_models());
    let levels =
        [("one.rl2", toy_game::level((7, 32), &[(2, None)], &[])), ("two.rl2", toy_game::level((7, 32), &[], &[&[1]]))];
    desk.write("mine.hog", toy_game::hog(&levels));
    desk.write("mine.mn2", "name = The Mine\nnum_levels = 2\none.rl2\ntwo.rl2\n");
    recipe.into_iter().for_each(|recipe| desk.write("robots.toml", recipe));
    let mut window = Window::start_in(window.folder.clone(), Some(desk.path("mine.mn2")), 1.0);
    window.settle();
    (window, desk)
}

fn drop_on(window: &mut Window, card: &str, file: std::path::PathBuf) {
    window.hover(window.rect(card).center());
    window.harness.input_mut().dropped_files.push(Arc::new(Dropped(file)));
    window.settle();
}

#[test]
fn models_are_dropped_on_the_cast_and_the_command_builds_the_same_bytes() {
    let (mut window, desk) = opened_mission(None);
    let original = desk.read("mine.hog");
    assert!(window.has("The Mine") && window.has("Robot 1") && window.has("Robot 2") && !window.has("Robot 0"));
    drop_on(&mut window, "Robot 1", desk.path("claw.glb"));
    assert!(window.has("made by 1 generator") && window.has("rest, alert") && window.has("joints"));
    window.set("Strength", "33");
    drop_on(&mut window, "Robot 2", desk.path("drone.glb"));
    window.click("Reactors, ship and weapons");
    window.click("Reactor 0");
    window.click("Choose a model…");
    window.enter(desk.path("drone.glb").to_str().unwrap());
    window.click("Cast");
    window.click("Robot 2");
    window.click("Take out");
    let recipe = Recipe::read(&desk.path("mine.toml")).unwrap();
    let places: Vec<_> =
        recipe.robots.iter().map(|entry| (entry.settings.slot.unwrap(), entry.settings.stats.strength)).collect();
    assert_eq!(places, [(Replaced::Robot(1), Some(33.0)), (Replaced::Reactor(Some(0)), None)]);
    assert_eq!(desk.read("mine.hog"), original, "only Build writes it");

    window.click("Build");
    let built = desk.read("mine.hog");
    let files = Mission::open(&desk.path("mine.hog")).unwrap().custom_files("two").unwrap();
    assert_eq!(Vec::from_iter(files.hxm.models.iter().map(|model| model.0)), [2, 5, 6]);
    desk.write("mine.hog", original);
    desk.expect(0, "build mine.toml");
    assert!(desk.read("mine.hog") == built);
}

#[test]
fn a_recipe_keeps_its_comments_and_its_order_and_changes_can_be_undone() {
    let recipe = "# Ours\r\nmission = 'mine.hog'\r\n\r\n# The big one\r\n[[robot]]\r\nslot = 2  # by the door\r\n\
                  source = 'drone.glb'\r\n\r\n[robot.stats]\r\nmass = 3  # heavy\r\nweapon = 'laser 2'\r\n";
    let (mut window, desk) = opened_mission(Some(recipe));
    let text = || String::from_utf8(desk.read("robots.toml")).unwrap();
    window.click("Robot 2");
    window.set("Mass", "5");
    assert_eq!(text(), recipe.replace("mass = 3", "mass = 5.0"));
    window.set("Mass", "0");
    assert!(window.has("mass is 0") && text().contains("mass = 5.0"));
    window.keys("Ctrl+Z");
    assert!(text() == recipe && !desk.path("mine.toml").exists());
}

#[test]
fn a_member_opens_in_the_editor_and_comes_back_as_a_project() {
    let (mut window, desk) = opened_mission(None);
    window.click("Robot 2");
    window.click("Open in the editor");
    window.keys("Shift+B Ctrl+S");
    window.enter(desk.path("mine.matcen").to_str().unwrap());
    window.click("Back to the mission");
    let entry = Recipe::read(&desk.path("mine.toml")).unwrap().robots.remove(0);
    assert_eq!((entry.settings.slot, entry.source().into()), (Some(Replaced::Robot(2)), desk.path("mine.matcen")));
    assert!(window.has("mine.matcen") && window.has("Take out"));
}

#[test]
fn the_editor_shows_an_entry_as_it_is_built_and_its_project_takes_the_keys_over() {
    let entry =
        "source = 'claw.glb'\nslot = 1\nturn = 180\nscale = 2\nclips = { fire = 'flinch' }\nstats.strength = 123";
    let (mut window, desk) = opened_mission(Some(&format!("mission = 'mine.hog'\n[[robot]]\n{entry}\n")));
    let built = |window: &mut Window| {
        window.click("Build");
        assert!(window.has("The mission is built"), "the entry's size gets a warning");
        window.keys("Escape");
        let pick = Pick { robot: Some(1), ..Pick::default() };
        let options = OpenOptions {
            settings: crate::support::picking(&pick),
            game: window.app().game().clone().into(),
            ..OpenOptions::default()
        };
        let robot = matcen::files::open(&desk.path("mine.hog"), &options).unwrap().robot;
        let poses = Vec::from_iter(robot.submodels.iter().map(|part| part.joint.poses));
        ((robot.guns[0].position * 100.0).round(), poses, robot.stats.strength)
    };
    let before = built(&mut window);
    window.click("Robot 1");
    window.click("Open in the editor");
    assert!(window.robot().guns[0].position.z < 0.0 && window.robot().stats.strength == Some(123.0));
    window.keys("Ctrl+S");
    window.enter(desk.path("claw.matcen").to_str().unwrap());
    window.click("Back to the mission");
    assert_eq!(built(&mut window), before);

    window.set("Strength", "50");
    window.set("Mass", "7");
    window.click("Open in the editor");
    window.click("Stats");
    window.set("Strength", "200");
    window.keys("Ctrl+S");
    window.click("Back to the mission");
    assert_eq!(built(&mut window).2, Some(200.0));
    assert_eq!(Recipe::read(&desk.path("robots.toml")).unwrap().robots[0].settings.stats.keys(), ["mass"]);
}

#[test]
fn another_model_does_not_inherit_a_turn() {
    let (mut window, desk) =
        opened_mission(Some("mission = 'mine.hog'\n[[robot]]\nsource = 'drone.glb'\nslot = 1\nturn = 90\n"));
    drop_on(&mut window, "Robot 1", desk.path("claw.glb"));
    assert_eq!(Recipe::read(&desk.path("robots.toml")).unwrap().robots[0].settings.turn, None);
}

#[test]
fn a_card_that_lacks_joints_offers_lenders() {
    let (mut window, desk) =
        opened_mission(Some("mission = 'mine.hog'\n[[robot]]\nsource = 'claw.glb'\nslot = 2\nborrow = []\n"));
    window.click("Robot 2");
    window.click("Lenders");
    window.click("Add 1 Medium Lifter, with 25 joints");
    assert_eq!(Recipe::read(&desk.path("robots.toml")).unwrap().robots[0].settings.borrow, Some(vec![1]));
}

#[test]
fn a_campaign_is_made_in_the_window_and_the_command_publishes_the_same_bytes() {
    let (mut window, desk) = opened_mission(None);
    let recipe = || Recipe::read(&desk.path("mine.toml")).unwrap();
    drop_on(&mut window, "Robot 1", desk.path("drone.glb"));
    window.click("two.rl2");
    drop_on(&mut window, "Robot 1", desk.path("claw.glb"));
    assert!(window.has("apply to two.rl2 only"));
    assert_eq!(
        Vec::from_iter(recipe().robots.iter().map(|it| it.settings.levels.clone())),
        [None, Some(vec!["two.rl2".into()])]
    );

    window.click("All levels");
    window.click("Added weapons");
    window.click("Add a weapon");
    window.set("Weapon's name", "Acid");
    window.set("Damage, Hotshot", "25");
    window.click("Give it a model…");
    window.enter(desk.path("drone.glb").to_str().unwrap());
    window.click("Cast");
    window.click("Add a robot…");
    window.enter(desk.path("claw.glb").to_str().unwrap());
    window.click("Robot 66");
    window.click("Weapon");
    window.click("Acid");
    window.click("Balance");
    window.set("laser of robot 2", "7");
    assert_eq!(recipe().robots[3].settings.stats.strength, Some(65.0));
    assert!(window.number("damage/s of robot 66") > window.number("damage/s of robot 0"));

    window.click("Publish…");
    window.enter(desk.path("window.zip").to_str().unwrap());
    desk.expect(0, "publish mine.toml command.zip");
    assert!(desk.read("window.zip") == desk.read("command.zip"));
}

#[test]
fn an_edit_straight_after_a_build_is_kept_with_what_the_build_chose() {
    let (mut window, desk) = opened_mission(None);
    window.click("Add a robot…");
    window.enter(desk.path("claw.glb").to_str().unwrap());
    let unbuilt = desk.read("mine.toml");
    window.click("Build");
    window.keys("Escape");
    assert_ne!(desk.read("mine.toml"), unbuilt, "the build has written into the recipe");
    window.click("Robot 66");
    window.set("Strength", "77");
    let settings = Recipe::read(&desk.path("mine.toml")).unwrap().robots.remove(0).settings;
    assert_eq!(settings.stats.strength, Some(77.0));
}

#[test]
fn taking_out_with_a_level_selected_leaves_the_other_levels() {
    let (mut window, desk) = opened_mission(Some("mission = 'mine.hog'\n[[robot]]\nsource = 'drone.glb'\nslot = 1\n"));
    window.click("two.rl2");
    window.click("Robot 1");
    window.click("Take out");
    assert!(window.has("Taken out of two.rl2 only"));
    assert_eq!(
        Recipe::read(&desk.path("robots.toml")).unwrap().robots[0].settings.levels,
        Some(vec!["one.rl2".into()])
    );
}

#[test]
fn statistics_are_copied_to_a_robot_that_keeps_its_model_and_harm_is_shown_by_the_build() {
    let (mut window, desk) = opened_mission(Some("mission = 'mine.hog'\n[[robot]]\nslot = 1\nstats.strength = 7\n"));
    window.click("Robot 2");
    window.click("Copy statistics from…");
    window.click("1 Medium Lifter");
    let copy = Recipe::read(&desk.path("robots.toml")).unwrap().robots.remove(1);
    let stats = &copy.settings.stats;
    assert_eq!((copy.has_model(), stats.strength, stats.score), (false, Some(7.0), Some(500)), "{stats:?}");
    window.click("Build");
    assert!(window.has("The mission is built") && window.has("does nothing to the 1 robot"));
}
