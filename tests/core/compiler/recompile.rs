//! Stored model data: judging it as it is, and sorting it afresh.

use crate::support::with_settings;
use matcen::check::Options;
use matcen::format::pol;
use matcen::import::from_stored;
use matcen::model::{Robot, SubmodelId};

use super::shapes::*;
use super::trimming::least_x;
use super::{assess, assess_with, built, codes, is_proved, oracle};

fn recompiling(robot: &Robot) -> Robot {
    with_settings(robot.clone(), |settings| settings.recompile = true)
}

/// The robot as it comes back from a POL.
fn stored(robot: &Robot, options: Options) -> Robot {
    from_stored(pol::read(&pol::write(&built(&assess_with(robot, options)).model)).unwrap()).unwrap()
}

/// A robot whose joint plane faces the wrong way.
fn missorted() -> Robot {
    let mut model = built(&assess(&sunken_arm())).model.clone();
    model.polymodel.data[28..32].rotate_left(2);
    from_stored(model).unwrap()
}

#[test]
fn a_stored_fault_is_measured_and_shown_but_not_mended_unasked() {
    let robot = missorted();
    let assessment = assess(&robot);
    let program = &built(&assessment).program;
    let sorting = assessment.sorting.as_ref().unwrap();
    assert_eq!(built(&assessment).model.polymodel, robot.original.as_ref().unwrap().polymodel);
    let found = oracle::wrong_pct(program, &program.steps);
    assert!(
        !sorting.proved && found > 1.0 && (sorting.wrong_pct / found - 1.0).abs() < 0.4,
        "{sorting:?}, found {found}"
    );

    let problem = assessment.problems.iter().find(|problem| problem.kind.code == "wrong-order").unwrap();
    let view = problem.view.unwrap();
    let ray = matcen::geometry::Ray { origin: view.eye, direction: (view.target - view.eye).normalize() };
    let order = program.draw_order(view.eye);
    let painted = order.iter().rev().find_map(|&index| ray.hit_polygon(&program.polygons[index].corners)).unwrap();
    assert!(painted > view.eye.distance(view.target) + 0.01, "the view shows the fault");
    assert_eq!(problem.place.polygons.len(), 1);
}

#[test]
fn recompiling_mends_it() {
    assert!(is_proved(&assess(&recompiling(&missorted()))));
}

#[test]
fn rounds_of_recompiling_add_no_bytes() {
    for seed in [2, 3, 9] {
        let mut robot = stored(&random_heap(seed), Options::default());
        for _ in 0..2 {
            let again = stored(&recompiling(&robot), Options::default());
            let size = |robot: &Robot| robot.original.as_ref().unwrap().polymodel.data.len();
            assert!(size(&again) <= size(&robot), "seed {seed}");
            robot = again;
        }
    }
}

#[test]
fn old_cuts_are_merged_before_sorting() {
    let halves = [cuboid([-1.0; 3], [0.0, 1.0, 1.0]), cuboid([0.0, -1.0, -1.0], [1.0; 3])];
    let robot = stored(&body(halves.to_vec()), Options::default());
    assert_eq!((assess(&robot).budget.polygons, assess(&recompiling(&robot)).budget.polygons), (10, 6));
}

#[test]
fn a_pol_is_not_trimmed_across_its_joints() {
    let mut robot = stored(&with_settings(sunken_arm(), |settings| settings.trim = Some(false)), Options::default());
    robot.scale(2.0);
    let assessment = assess(&recompiling(&robot));
    assert!((least_x(&built(&assessment).program, SubmodelId(1)) - 0.4).abs() < 1e-3);
    assert!(!codes(&assessment).contains(&"trimmed"));
}

#[test]
fn a_small_radius_is_a_warning_until_recompiled() {
    let mut model = built(&assess(&body(vec![cube()]))).model.clone();
    model.polymodel.radius.0 /= 2;
    let robot = from_stored(model).unwrap();
    assert_eq!(codes(&assess(&robot)), ["small-radius"]);
    assert!(assess(&recompiling(&robot)).budget.radius >= 3f64.sqrt());
}
