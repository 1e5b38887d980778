//! Joints that turn.

use glam::{DVec3, dvec3};
use matcen::check::Built;
use matcen::geometry::Plane;
use matcen::model::{Angles, Pose, Robot, SubmodelId};

use super::shapes::*;
use super::trimming::least_x;
use super::{assess, awkward, built, is_proved, oracle, sample};

pub fn swing(robot: &mut Robot, joint: u32, degrees: f64) {
    let turn = degrees.to_radians();
    let poses = [[0.0; 3], [0.0, turn, 0.0], [0.0, 0.0, turn], [0.0, -turn, 0.0], [turn, 0.0, -turn]];
    robot[SubmodelId(joint)].joint.poses = poses.map(Angles::from_radians);
}

/// Checks the shape in each pose and each piece of debris, and returns the share of wrong pixels in each pose.
fn wrong_pcts(robot: &Robot) -> [f64; 5] {
    let assessment = assess(robot);
    let program = &built(&assessment).program;
    for debris in program.debris.iter().map(|steps| steps.as_ref().unwrap()) {
        assert_eq!(oracle::wrong_pct(program, debris), 0.0, "as debris");
        assert!(oracle::hollow_pct(program, debris) < 0.2, "as debris");
    }
    Pose::ALL.map(|pose| {
        assert!(oracle::changed_pct(program, robot, Some(pose)) < 0.2, "{pose:?}");
        let posed = oracle::posed(program, Some(pose));
        oracle::wrong_pct(&posed, &posed.steps)
    })
}

#[test]
fn sunken_limbs_are_nearly_right_in_every_pose() {
    for robot in [sample("claw.glb"), sample("rigged.glb"), awkward("spider.glb"), awkward("turret.glb")] {
        let name = &robot.submodels[1].name;
        let wrong = wrong_pcts(&robot);
        assert!(wrong.iter().sum::<f64>() / 5.0 <= 0.5 && wrong.iter().all(|&pct| pct <= 2.0), "{name}: {wrong:?}");
    }
}

#[test]
fn no_face_crosses_a_pinned_plane() {
    // The plane faces the wrong way, so crossing it would put many pixels right.
    let mut robot = sunken_arm();
    let plane = Plane::new(DVec3::X, DVec3::X);
    swing(&mut robot, 1, 10.0);
    robot[SubmodelId(1)].pinned_plane = Some(plane);
    let assessment = assess(&robot);
    let Built { planes, program, .. } = built(&assessment);
    assert!(planes[0].is_sole && planes[0].plane == plane, "{planes:?}");
    assert!(oracle::wrong_pct(program, &program.steps) > 0.5);
}

#[test]
fn an_arm_that_stays_clear_is_proved_in_every_pose() {
    let mut robot = sunken_arm();
    robot[SubmodelId(1)] =
        part("Arm", Some(0), [1.5, 0.0, 0.0], vec![rod(dvec3(1.5, 0.0, 0.0), dvec3(3.0, 0.0, 0.0), [0.3; 2], 6)]);
    swing(&mut robot, 1, 60.0);
    let assessment = assess(&robot);
    assert!(is_proved(&assessment));
    assert_eq!((assessment.budget.sorts, assessment.sorting.unwrap().poses.len()), (1, 5));
}

#[test]
fn only_what_stays_buried_is_trimmed() {
    let mut robot = sunken_arm();
    swing(&mut robot, 1, 30.0);
    let end = least_x(&built(&assess(&robot)).program, SubmodelId(1));
    assert!((0.5..0.85).contains(&end), "{end}");
    assert!(wrong_pcts(&robot).iter().all(|&pct| pct < 0.5));
}

#[test]
fn what_comes_out_between_two_poses_is_not_trimmed() {
    // The peg lies in the slab at 0 and 170 degrees, and stands out of it on the way.
    let peg = part("Peg", Some(0), [0.0; 3], vec![cuboid([0.2, -0.1, -3.0], [1.5, 0.1, 0.0])]);
    let mut robot = robot(vec![part("Slab", None, [0.0; 3], vec![cuboid([-3.0, -0.6, -2.0], [3.0, 0.6, 2.0])]), peg]);
    robot[SubmodelId(1)].joint.poses[1] = Angles::from_radians([0.0, 170f64.to_radians(), 0.0]);
    let assessment = assess(&robot);
    let polygons = built(&assessment).program.polygons.iter().filter(|polygon| polygon.submodel == SubmodelId(1));
    assert!(polygons.flat_map(|polygon| &polygon.corners).any(|corner| corner.distance(dvec3(1.5, 0.1, 0.0)) < 1e-3));
}

#[test]
fn random_turning_heaps_keep_their_shape_and_sound_debris() {
    for seed in 0..6 {
        let mut robot = random_heap(seed);
        (1..robot.submodels.len() as u32).step_by(2).for_each(|joint| swing(&mut robot, joint, 15.0));
        let reported = assess(&robot).sorting.unwrap().mean_wrong_pct();
        let found = wrong_pcts(&robot).iter().sum::<f64>() / 5.0;
        assert!((reported - found).abs() <= 0.2 + 0.35 * found, "seed {seed}: reported {reported}, found {found}");
    }
}
