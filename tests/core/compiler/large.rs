//! Models near and past the engine's limits.

use matcen::model::{Chunk, Robot, limits};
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
    for words in ["4616 points, 3616 more", "\"Ring\" has 4608", "\"Pod\" has 8"] {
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
    let uncut = wrong_pct(360);
    let cut = wrong_pct(600);
    assert!(cut < 0.6 * uncut, "{uncut}% without cuts, and {cut}% with");
}

#[test]
fn cancelled_work_stops() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(matcen::check::assess(&sunken_arm(), &Default::default(), &progress).err(), Some(Cancelled));
}
