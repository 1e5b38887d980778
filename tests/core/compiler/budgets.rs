//! The budgets of points, bytes and calls, and what keeps a robot safe in DOS.

use crate::support::{for_opengl, spawnable};
use matcen::check::{Assessment, Options};
use matcen::format::pof;
use matcen::import::from_stored;
use matcen::model::{Paint, Program, Robot, limits};
use matcen::report::{Remedy, Severity};

use super::poses::swing;
use super::shapes::*;
use super::{assess, assess_with, awkward, built, codes, is_proved, oracle, sample};

pub fn assess_for_pof(robot: &Robot) -> Assessment {
    assess_with(robot, Options { pof: true, ..Options::default() })
}

pub fn pof_bytes(assessment: &Assessment) -> usize {
    pof::write(&built(assessment).model).len()
}

fn wrong_pct(assessment: &Assessment) -> f64 {
    assessment.sorting.as_ref().unwrap().mean_wrong_pct()
}

pub fn assert_safe(assessment: &Assessment) {
    let program = &built(assessment).program;
    let budget = assessment.budget;
    assert!(
        budget.calls <= limits::CALLS && !codes(assessment).iter().any(|code| code.ends_with("-data")),
        "{budget:?}"
    );
    assert!(budget.spawn_points <= limits::SPAWNED_POINTS, "{budget:?}");
    assert!(program.polygons.iter().all(|polygon| polygon.corners.len() <= limits::WRITTEN_CORNERS));
    let whole = [&program.undercoat[..], &program.steps].concat();
    for steps in program.debris.iter().flatten().chain([&program.steps]) {
        assert_eq!(oracle::t_junctions(program, steps), 0);
    }
    assert!(
        oracle::wrong_pct(program, &whole) <= oracle::wrong_pct(program, &program.steps) + 0.05,
        "the undercoat shows"
    );
    // The game prepares each flat colour in place, once for each time that the whole model reaches it.
    let reached: Vec<usize> = program.polygons_in(&whole).collect();
    for index in (0..program.polygons.len()).filter(|&index| matches!(program.polygons[index].paint, Paint::Colour(_)))
    {
        assert_eq!(reached.iter().filter(|&&other| other == index).count(), 1);
    }
}

#[test]
fn a_pof_that_cannot_be_loadable_keeps_its_order_and_says_so() {
    let assessment = assess_for_pof(&body(vec![ring(3.0, 1.0, 32, 12)]));
    assert!(is_proved(&assessment) && codes(&assessment).contains(&"pof-size"));
}

#[test]
fn still_robots_are_proved_spawnable_and_loadable() {
    for robot in ["warped.glb", "toomany.glb", "mirrored.glb"].map(awkward) {
        let assessment = assess_for_pof(&robot);
        assert!(is_proved(&assessment) && pof_bytes(&assessment) <= limits::POF_BYTES, "{:?}", assessment.budget);
        assert!(assessment.budget.spawn_points <= limits::SPAWNED_POINTS);
        assert_safe(&assessment);
    }
}

#[test]
fn a_pof_that_is_short_of_bytes_keeps_the_planes_that_matter_most() {
    for (file, most_wrong_pct) in [("spider.glb", 0.7), ("turret.glb", 0.7), ("posed-hulk.glb", 2.0)] {
        let assessment = assess_for_pof(&awkward(file));
        assert!(pof_bytes(&assessment) <= limits::POF_BYTES, "{file}");
        assert!(wrong_pct(&assessment) <= most_wrong_pct, "{file}: {}", wrong_pct(&assessment));
    }
}

#[test]
fn random_heaps_are_safe_within_any_budget() {
    for seed in 0..12 {
        let mut robot = random_heap(seed);
        if seed % 3 == 0 {
            (1..robot.submodels.len() as u32).for_each(|joint| swing(&mut robot, joint, 20.0));
        }
        let budget = robot.points().count() + [0, 10, 40, 800][seed as usize % 4];
        let robot = Robot { point_budget: Some(budget), ..robot };
        let assessment = assess(&robot);
        assert!(assessment.budget.points <= budget, "seed {seed}");
        assert!(oracle::changed_pct(&built(&assessment).program, &robot, None) < 0.2, "seed {seed}");
        assert_safe(&assessment);
    }
}

#[test]
fn cuts_are_given_up_before_shape() {
    let robot = Robot { point_budget: Some(limits::SPAWNED_POINTS), ..awkward("turret.glb") };
    let assessment = assess(&robot);
    assert!(
        assessment.budget.points <= limits::SPAWNED_POINTS && wrong_pct(&assessment) < 1.0,
        "{:?}",
        assessment.sorting
    );
    assert_eq!(oracle::changed_pct(&built(&assessment).program, &robot, None), 0.0);
}

#[test]
fn a_budget_that_cannot_be_met_is_refused_with_the_figures() {
    let problem = assess(&Robot { point_budget: Some(15), ..sunken_arm() }).problems.remove(0);
    assert_eq!(
        (problem.kind.code, problem.severity, problem.remedy),
        ("over-budget", Severity::Error, Some(Remedy::Fit(15)))
    );
    assert!(problem.message.contains("has 20 points, but it was to fit 15"), "{}", problem.message);

    let problem = assess(&spawnable(body(vec![ring(3.0, 1.0, 20, 10)]))).problems.remove(0);
    assert_eq!((problem.kind.code, problem.severity), ("spawn-points", Severity::Error));
}

#[test]
fn opengl_gets_no_planes_and_no_cuts_and_is_told_of_dos() {
    let robot = for_opengl(awkward("spider.glb"));
    let assessment = assess(&robot);
    let budget = assessment.budget;
    assert_eq!((budget.points, budget.sorts, budget.calls), (robot.points().count(), 0, robot.submodels.len() - 1));
    assert!(codes(&assessment).contains(&"needs-depth-buffer") && assessment.worst() == Some(Severity::Note));
    assert_eq!(oracle::changed_pct(&built(&assessment).program, &robot, None), 0.0);
}

#[test]
fn an_undercoat_is_not_opened_as_more_polygons() {
    let flat = |robot: &mut Robot| robot.materials[0] = robot.materials[1].clone();
    let mut robot =
        body(vec![ring(2.0, 0.5, 16, 6), rod([-3.0, 0.2, 0.1].into(), [3.0, 0.0, 0.3].into(), [0.4; 2], 16)]);
    flat(&mut robot);
    let assessment = assess(&robot);
    let model = &built(&assessment).model;
    let Program { undercoat, .. } = &built(&assessment).program;
    assert!(!undercoat.is_empty() && is_proved(&assessment), "{:?}", assessment.budget);
    assert_safe(&assessment);
    assert_eq!(from_stored(model.clone()).unwrap().submodels[0].polygon_count(), assessment.budget.polygons);
}

#[test]
fn stored_data_is_compiled_afresh_for_a_pof_that_it_would_overfill() {
    let stored = from_stored(built(&assess(&sample("hulk.glb"))).model.clone()).unwrap();
    let kept = assess(&stored);
    assert!(pof_bytes(&kept) > limits::POF_BYTES && is_proved(&kept));
    let for_pof = assess_for_pof(&stored);
    assert!(pof_bytes(&for_pof) <= limits::POF_BYTES || built(&for_pof).model == built(&kept).model);
    assert_eq!(codes(&for_pof).contains(&"pof-size"), pof_bytes(&for_pof) > limits::POF_BYTES);
}

#[test]
fn no_more_wrong_than_the_games_own_robots_is_a_note() {
    let severity = |robot: &Robot| {
        assess(robot).problems.iter().find(|problem| problem.kind.code == "wrong-order").map(|problem| problem.severity)
    };
    assert_eq!(severity(&sample("claw.glb")), Some(Severity::Note));
    assert_eq!(severity(&Robot { point_budget: Some(124), ..awkward("spider.glb") }), Some(Severity::Warning));
}
