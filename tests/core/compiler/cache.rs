//! The sketch that is shown at once, and the orders that are remembered.

use std::sync::Arc;

use matcen::check::{self, Options};
use matcen::model::{Look, Rgb555, Robot, StoredModel};
use matcen::report::Progress;

use super::poses::swing;
use super::shapes::*;
use super::{built, oracle};

/// A robot that no other test has, so that none can have left its order.
fn swinging_arm(degrees: f64) -> Robot {
    let mut robot = sunken_arm();
    robot.submodels[1].chunks[0] = Arc::new(painted((*robot.submodels[1].chunks[0]).clone(), RED));
    swing(&mut robot, 1, degrees);
    robot
}

/// The model, and whether an order had to be searched for.
fn compiled(robot: &Robot, options: &Options) -> (StoredModel, bool) {
    let progress = Progress::default();
    let assessment = check::assess(robot, options, &progress).unwrap();
    let has_searched =
        progress.timings().iter().any(|(stage, _)| ["Trimming", "Sorting", "Casting rays"].contains(stage));
    (built(&assessment).model.clone(), has_searched)
}

#[test]
fn paint_statistics_and_size_are_not_sorted_again() {
    let robot = swinging_arm(23.0);
    let mut changed = robot.clone();
    changed.materials[RED.index()].look = Look::Flat(Rgb555(77));
    changed.stats.strength = Some(5.0);
    changed.scale(1.37);
    let corners =
        Arc::make_mut(&mut changed.submodels[0].chunks[0]).polygons.iter_mut().flat_map(|face| &mut face.corners);
    corners.for_each(|corner| corner.uv *= 0.5);
    let afresh = compiled(&changed, &Options::default()).0;
    let options = Options::default();
    compiled(&robot, &options);
    assert!(compiled(&changed, &options) == (afresh, false));
    assert!(compiled(&swinging_arm(24.0), &options).1, "other poses need another order");
}

#[test]
fn a_sketch_is_a_fair_order_of_the_same_shape() {
    let robot = super::awkward("posed-hulk.glb");
    let options = Options::default();
    let program = check::sketch(&robot, &options, &Progress::default()).unwrap().program;
    assert_eq!(oracle::changed_pct(&program, &robot, None), 0.0);
    let wrong = oracle::wrong_pct(&program, &program.steps);
    assert!(wrong < 4.0, "{wrong}");
}
