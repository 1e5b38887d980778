//! Models near and past the engine's limits.

use matcen::fit::fit;
use matcen::model::{Chunk, Robot, Topology, limits};
use matcen::report::{Cancelled, Progress, Remedy};

use super::shapes::*;
use super::{assess, built, is_proved, oracle};

fn too_dense() -> Robot {
    let pod = part("Pod", Some(0), [4.0, 0.0, 0.0], vec![cuboid([4.0, -1.0, -1.0], [5.0, 1.0, 1.0])]);
    robot(vec![part("Ring", None, [0.0; 3], vec![ring(3.0, 1.0, 96, 48)]), pod])
}

#[test]
fn every_jump_fits_in_a_model_three_times_as_long() {
    let mut random = fastrand::Rng::with_seed(1);
    let barrel = part("Barrel", Some(0), [0.0; 3], vec![potato(22, 20, 0.0, &mut random)]);
    let robot = robot(vec![part("Ring", None, [0.0; 3], vec![ring(4.0, 1.0, 32, 15)]), barrel]);
    let assessment = assess(&robot);
    assert!(
        assessment.budget.bytes > 90_000 && assessment.budget.longest_jump <= limits::JUMP,
        "{:?}",
        assessment.budget
    );
    assert!(is_proved(&assessment));
    assert!(oracle::changed_pct(&built(&assessment).program, &robot, None) < 0.1);
}

#[test]
fn a_refusal_names_the_parts_and_offers_to_fit() {
    let assessment = assess(&too_dense());
    let problem = &assessment.problems[0];
    assert_eq!((problem.kind.code, &problem.remedy), ("too-many-points", &Some(Remedy::Fit(1000))));
    for words in ["4616 points, 3616 more", "\"Ring\" has 4608", "\"Pod\" has 8", "--fit"] {
        assert!(problem.message.contains(words), "{}", problem.message);
    }
}

#[test]
fn a_tangle_that_no_exact_order_fits_gets_what_the_points_buy() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut shard = |_| Chunk::from_faces([(); 3].map(|()| random_point(3.0, &mut random)).to_vec(), &[[0, 1, 2]], RED);
    let shards = [
        part("A", None, [0.0; 3], (0..60).map(&mut shard).collect()),
        part("B", Some(0), [0.0; 3], (0..60).map(&mut shard).collect()),
    ];
    let wrong_pct = |points: usize| {
        let assessment = assess(&Robot { point_budget: Some(points), ..robot(shards.to_vec()) });
        assert!(
            assessment.budget.points <= points && assessment.budget.calls <= limits::CALLS,
            "{:?}",
            assessment.budget
        );
        let program = &built(&assessment).program;
        oracle::wrong_pct(program, &program.steps)
    };
    let (uncut, cut) = (wrong_pct(360), wrong_pct(600));
    assert!(cut < 0.6 * uncut, "{uncut}% without cuts, and {cut}% with");
}

#[test]
fn fitting_meets_the_budget_and_keeps_the_shape() {
    let dense = too_dense();
    let fitted = fit(&dense, 199, true, &Progress::default()).unwrap();
    let assessment = assess(&fitted.robot);
    assert!((150..=199).contains(&assessment.budget.points), "{:?}", assessment.budget);
    assert!(is_proved(&assessment) && fitted.problems[0].message.contains("The surface moved"));
    assert_eq!(fitted.robot.skeleton(), dense.skeleton());
    for ((_, _, before), (_, _, after)) in dense.chunks().zip(fitted.robot.chunks()) {
        assert!(Topology::of(after).is_sealed());
        assert!((after.volume() / before.volume() - 1.0).abs() < 0.08);
        // The texture was laid on as one linear function of position.
        let corners = after.polygons.iter().flat_map(|face| &face.corners);
        assert!(
            corners
                .map(|c| (c.uv.x - (after[c.point].x + 0.3 * after[c.point].z) / 2.0).abs())
                .all(|shift| shift < 0.15)
        );
    }
}

#[test]
fn a_model_that_fits_is_left_alone() {
    let fitted = fit(&sunken_arm(), 199, true, &Progress::default()).unwrap();
    assert!(fitted.robot == Robot { point_budget: Some(199), ..sunken_arm() } && fitted.problems.is_empty());
}

#[test]
fn an_impossible_budget_is_reported() {
    let fitted = fit(&sunken_arm(), 3, true, &Progress::default()).unwrap();
    assert_eq!(fitted.problems[1].kind.code, "fit-missed");
    assert!(fitted.robot.submodels.iter().all(|part| part.polygon_count() >= 4));
}

#[test]
fn cancelled_work_stops() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(fit(&too_dense(), 199, true, &progress).err(), Some(Cancelled));
    assert_eq!(matcen::check::assess(&sunken_arm(), &Default::default(), &progress).err(), Some(Cancelled));
}
