//! How long a large mission takes to open and to build: `cargo bench --bench mission`.
//!
//! The mission has 30 levels of 300 objects and 200 KB each, for the tests' small game, and 20 entries: three robots
//! for all levels, nine that replace one of those in three levels each, two added robots and six sets of statistics. The
//! first steps run in one process, as in the window and under `build --watch`. The last are each a `matcen build` of their own.

#[allow(dead_code)]
#[path = "../core/support.rs"]
mod support;
#[allow(dead_code)]
#[path = "../core/toy_game.rs"]
mod toy_game;
#[allow(dead_code)]
#[path = "../core/toy_scene.rs"]
mod toy_scene;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use matcen::game::Game;
use matcen::mission::MissionOptions;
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

    desk.write("big.mn2", format!("name = Big\nnum_levels = {LEVELS}\n{}\n", names.join("\n")));
    let sources = [desk.path("claw.glb"), models.join("turret.glb"), support::sample("dense.glb")];
    let entry =
        |source: &Path, keys: String| format!("[[robot]]\nsource = '{}'\nfit = true\n{keys}\n", source.display());
    let general = sources.iter().enumerate().map(|(slot, source)| entry(source, format!("slot = {slot}")));
    // The small game has no joints left for a third robot that moves.
    let still_sources = ["dense.glb", "drone.glb", "hulk.glb"].map(support::sample);
    let limited = (0..9)
        .map(|index| entry(&still_sources[index % 3], format!("slot = 2\nlevels = {:?}", &names[3 * index..][..3])));
    let added = (66..68).map(|number| entry(&sources[0], format!("slot = 'new'\nnumber = {number}\nbased_on = 1")));
    let statistics =
        names[..6].iter().map(|level| format!("[[robot]]\nslot = 3\nlevels = ['{level}']\nstats.strength = 9\n"));
    let entries: String = general.chain(limited).chain(added).chain(statistics).collect();
    desk.write("big.toml", format!("game = 'd2'\nmission = 'big.hog'\n{entries}"));
    let options = MissionOptions::default();
    let build = |step: &str, mission: &OpenMission| build(step, mission, options.clone());

    let start = Instant::now();
    let mut mission = OpenMission::read(&desk.path("big.hog"), &game).unwrap();
    assert_eq!(mission.authors.cast.known().count(), LEVELS);
    println!("| Open {LEVELS} levels and 20 entries | {:.2} | 0 |", start.elapsed().as_secs_f64());

    build("Build", &mission);
    build("Build again", &mission);
    mission.edit(|text| text.set_stats(2, &Default::default(), &toml::from_str("strength = 9").unwrap())).unwrap();
    build("After one robot's strength has changed", &mission);
    mission.edit(|text| text.set_source(0, &desk.path("drone.glb"))).unwrap();
    build("After one robot's model has changed", &mission);

    let command = |step: &str| {
        let results = || desk.path(".cache/matcen/builds").read_dir().map_or(0, Iterator::count);
        let start = Instant::now();
        let before = results();
        desk.expect(0, "build big.toml");
        println!("| {step} | {:.2} | {} fits and compiles |", start.elapsed().as_secs_f64(), results() - before);
    };
    command("`matcen build`");
    command("`matcen build` again");
    mission.edit(|text| text.set_source(0, &support::sample("hulk.glb"))).unwrap();
    command("`matcen build` after one robot's model has changed");
}

fn build(step: &str, mission: &OpenMission, options: MissionOptions) {
    let start = Instant::now();
    let progress = Progress::default();
    let built = mission.working(matcen::mission::build, options)(&progress).unwrap();
    let compiled = built.contributions().flat_map(|(_, it)| &it.model).filter(|out| !out.compiled.was_cached).count();
    println!("| {step} | {:.2} | {compiled} |", start.elapsed().as_secs_f64());
}
