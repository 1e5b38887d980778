//! Models with no joint that turns are drawn exactly right.

use crate::support::with_settings;
use glam::{DAffine3, DVec3};
use matcen::check::Options;
use matcen::model::{Glow, Robot};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::shapes::*;
use super::{assess, assess_with, built, codes, is_proved, oracle, sample};

fn assert_exact(robot: &Robot, options: Options) {
    let assessment = assess_with(robot, options);
    let program = &built(&assessment).program;
    assert!(!codes(&assessment).iter().any(|code| code.ends_with("-data")), "{:#?}", assessment.problems);
    assert_eq!(oracle::wrong_pct(program, &program.steps), 0.0);
    assert!(oracle::changed_pct(program, robot, None) < 0.2);
    for debris in program.debris.iter().map(|steps| steps.as_ref().unwrap()) {
        assert_eq!(oracle::wrong_pct(program, debris), 0.0, "as debris");
        assert!(oracle::hollow_pct(program, debris) < 0.2, "as debris");
    }
    assert!(is_proved(&assessment));
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn random_solids_that_pass_through_each_other(seed: u64, trim in prop::bool::weighted(0.8)) {
        assert_exact(&with_settings(random_heap(seed), |settings| settings.trim = Some(trim)), Options::default());
    }
}

#[test]
fn a_cube_needs_no_plane() {
    let budget = assess(&body(vec![cube()])).budget;
    // A point list, six textured quads, an end, and the spare end.
    assert_eq!((budget.points, budget.polygons, budget.sorts, budget.bytes), (8, 6, 0, 104 + 6 * 88 + 2 + 2));
}

#[test]
fn a_ring_needs_planes_but_no_cuts() {
    let robot = body(vec![ring(2.0, 0.6, 16, 8)]);
    let budget = assess(&robot).budget;
    assert_eq!((budget.points, budget.polygons), (128, 128));
    assert!((1..=4).contains(&budget.sorts));
    assert_exact(&robot, Options::default());
}

#[test]
fn linked_rings_that_no_plane_parts() {
    let link = moved(ring(2.0, 0.5, 8, 4), DAffine3::from_translation(DVec3::X * 2.0) * DAffine3::from_rotation_x(1.5));
    let parts =
        vec![part("A", None, [0.0; 3], vec![ring(2.0, 0.5, 8, 4)]), part("B", Some(0), [2.0, 0.0, 0.0], vec![link])];
    assert_exact(&robot(parts), Options::default());
}

#[test]
fn a_rough_warped_shell() {
    assert_exact(&body(vec![potato(8, 12, 1.2, &mut fastrand::Rng::with_seed(3))]), Options::default());
}

#[test]
fn small_and_far_off_models() {
    for (scale, shift) in [(0.2, 0.0), (1.0, 3000.0), (300.0, 0.0)] {
        let mut robot = random_heap(12);
        let motion = DAffine3::from_translation(DVec3::splat(shift)) * DAffine3::from_scale(DVec3::splat(scale));
        for chunk in robot.submodels.iter_mut().flat_map(|part| &mut part.chunks) {
            *chunk = moved((**chunk).clone(), motion).into();
        }
        assert_exact(&robot, Options::default());
    }
}

#[test]
fn the_samples_stay_within_their_budgets() {
    for (name, bytes) in [("drone.glb", 11_500), ("hulk.glb", 57_000)] {
        // These budgets are for the order alone, and simplified debris is a second copy of the shape.
        let robot = crate::support::with_settings(sample(name), |settings| settings.spawnable = Some(false));
        assert!(assess(&robot).budget.bytes <= bytes, "{name}");
        assert_exact(&robot, Options::default());
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    for robot in [random_heap(5), sample("claw.glb")] {
        let data = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| built(&assess_with(&robot, Options::default())).model.clone())
        };
        assert!(data(1) == data(5));
    }
}

#[test]
fn glow_never_passes_to_another_polygon() {
    let mut engine = cube();
    engine.polygons[0].glow = Some(Glow::ENGINE);
    let assessment = assess(&body(vec![engine]));
    let program = &built(&assessment).program;
    let glowing = program.polygons.iter().position(|polygon| polygon.glow.is_some()).unwrap();
    for eye in [DVec3::X, DVec3::Y, DVec3::Z, -DVec3::ONE, DVec3::NEG_Y].map(|way| way * 9.0) {
        // The game gives the glow to the first polygon that it draws from that record on.
        let lit = program.draw_order(eye).into_iter().find(|&index| index >= glowing).unwrap();
        assert!(lit == glowing || matcen::geometry::polygon::area(&program.polygons[lit].corners) == 0.0);
    }
    assert!(is_proved(&assessment));
}
