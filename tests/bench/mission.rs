//! How long a large mission takes to open and to build: `cargo bench --bench mission`.
//!
//! The mission has 30 levels of 300 objects and 200 KB each, for the tests' small game, and three robots. The first steps
//! run in one process, as in the window and under `build --watch`. The last are each a `matcen build` of their own.

#[allow(dead_code)]
#[path = "../core/support.rs"]
mod support;
#[allow(dead_code)]
#[path = "../core/toy_game.rs"]
mod toy_game;
#[allow(dead_code)]
#[path = "../core/toy_scene.rs"]
mod toy_scene;

use std::sync::Arc;
use std::time::Instant;

use matcen::game::Game;
use matcen::model::Replaced;
use matcen::report::Progress;
use matcen::session::OpenMission;

const LEVELS: usize = 30;
const MINE_BYTES: usize = 200_000;

fn main() {
    let desk = toy_game::desk();
    let level = [toy_game::level((7, 32), &[(2, None); 100], &[&[3]]), vec![0; MINE_BYTES]].concat();
    let names: Vec<String> = (1..=LEVELS).map(|number| format!("level{number}.rl2")).collect();
    desk.write("big.hog", toy_game::hog(&Vec::from_iter(names.iter().map(|name| (name.as_str(), level.clone())))));
    let game = Arc::new(Game::open(&desk.path("d2")).unwrap());
    let models = support::sample("../tests/models");
    println!("| Step | Seconds | Models compiled |\n|---|--:|--:|");

    let start = Instant::now();
    let mut mission = OpenMission::read(&desk.path("big.hog"), &game).unwrap();
    assert_eq!(mission.authors.cast.known().count(), LEVELS);
    println!("| Open {LEVELS} levels | {:.2} | 0 |", start.elapsed().as_secs_f64());

    for (robot, source) in
        [desk.path("claw.glb"), models.join("turret.glb"), support::sample("dense.glb")].iter().enumerate()
    {
        mission.replace(Replaced::Robot(robot), None, source).unwrap();
    }
    build("Build three robots", &mission);
    build("Build again", &mission);
    mission.edit(|text| text.set_stats(2, &Default::default(), &toml::from_str("strength = 9").unwrap())).unwrap();
    build("After one robot's strength has changed", &mission);
    mission.replace(Replaced::Robot(0), Some(0), &desk.path("drone.glb")).unwrap();
    build("After one robot's model has changed", &mission);

    let command = |step: &str| {
        let results = || desk.path(".cache/matcen/builds").read_dir().map_or(0, Iterator::count);
        let start = Instant::now();
        let before = results();
        desk.expect(0, "build big.toml");
        // Each model leaves two: its fit and its compile.
        println!("| {step} | {:.2} | {} |", start.elapsed().as_secs_f64(), (results() - before) / 2);
    };
    command("`matcen build`");
    command("`matcen build` again");
    mission.replace(Replaced::Robot(0), Some(0), &desk.path("claw.glb")).unwrap();
    command("`matcen build` after one robot's model has changed");
}

fn build(step: &str, mission: &OpenMission) {
    let start = Instant::now();
    let progress = Progress::default();
    let built = mission.building(true, &Default::default())(&progress).unwrap();
    let compiled = built.entries.iter().flat_map(|entry| &entry.result).filter(|out| !out.compiled.was_cached).count();
    println!("| {step} | {:.2} | {compiled} |", start.elapsed().as_secs_f64());
}
