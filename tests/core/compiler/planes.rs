//! Joint planes: the stock layout, their order, and pinning.

use glam::DVec3;
use matcen::geometry::Plane;
use matcen::model::{Robot, SubmodelId};
use matcen::report::Remedy;

use super::shapes::*;
use super::{assess, built, codes, is_proved, oracle};

/// Polytron32's textbook case. Prong B is the root, and prong A stands beside it and is taller. A block sits on B, and
/// the plane under the block crosses prong A.
fn prongs(block_first: bool, pinned: bool) -> Robot {
    let mut prong = part("Prong A", Some(0), [1.0, 0.0, 0.0], vec![cuboid([1.0, -1.0, -1.0], [2.0, 4.0, 1.0])]);
    let mut block = part("Block", Some(0), [0.0, 1.0, 0.0], vec![cuboid([-1.0, 1.0, -0.5], [0.5, 2.0, 0.5])]);
    prong.pinned_plane = pinned.then(|| Plane::new(DVec3::NEG_X, DVec3::X));
    block.pinned_plane = pinned.then(|| Plane::new(DVec3::NEG_Y, DVec3::Y));
    let children = if block_first { [block, prong] } else { [prong, block] };
    robot([part("Prong B", None, [0.0; 3], vec![cube()])].into_iter().chain(children).collect())
}

#[test]
fn children_hang_in_the_stock_layout() {
    let assessment = assess(&prongs(false, false));
    let polymodel = &built(&assessment).model.polymodel;
    let word = |at: usize| u16::from_le_bytes([polymodel.data[at], polymodel.data[at + 1]]);
    for (wrapper, child) in [(0, 1), (56, 2)] {
        assert_eq!([0, 28, 30, 32, 34, 36, 54].map(|at| word(wrapper + at)), [4, 56, 34, 0, 6, child, 0]);
    }
    assert_eq!((polymodel.submodels[0].entry, word(112)), (112, 7));
    assert_eq!(polymodel.submodels[1].plane_normal.to_dvec3(), DVec3::NEG_X, "it points at the parent");
}

#[test]
fn pinned_planes_in_the_right_order_are_proved() {
    let robot = prongs(false, true);
    let assessment = assess(&robot);
    let planes: Vec<_> =
        built(&assessment).planes.iter().map(|joint| (joint.child, Some(joint.plane), joint.within.len())).collect();
    assert_eq!(planes, [1, 2].map(|id| (SubmodelId(id), robot[SubmodelId(id)].pinned_plane, id as usize - 1)));
    assert!(is_proved(&assessment) && assessment.problems.is_empty(), "{:#?}", assessment.problems);
}

#[test]
fn pinned_planes_in_the_wrong_order_are_honoured_and_reported() {
    let assessment = assess(&prongs(true, true));
    let program = &built(&assessment).program;
    assert!(oracle::wrong_pct(program, &program.steps) > 0.1);
    assert!(!is_proved(&assessment) && codes(&assessment).contains(&"wrong-order"));
    let problem = assessment.problems.iter().find(|problem| problem.kind.code == "plane-order").unwrap();
    assert_eq!(problem.remedy, Some(Remedy::Renumber([0, 2, 1].map(SubmodelId).to_vec())));
    assert!(problem.message.contains("\"Block\" cuts \"Prong A\""), "{}", problem.message);
}

#[test]
fn free_planes_are_reordered_when_number_order_cannot_work() {
    let assessment = assess(&prongs(true, false));
    let order: Vec<u32> = built(&assessment).planes.iter().map(|joint| joint.child.0).collect();
    assert_eq!(order, [2, 1]);
    assert!(is_proved(&assessment));
    assert_eq!(codes(&assessment), ["planes-reordered"]);
}

#[test]
fn a_joint_that_needs_several_planes_shows_the_chief_one() {
    let assessment = assess(&super::sample("claw.glb"));
    let planes = &built(&assessment).planes;
    assert_eq!(planes.len(), 4);
    let shoulder = planes.iter().find(|joint| joint.child == SubmodelId(1)).unwrap();
    assert!(shoulder.plane.distance(DVec3::ZERO) > 0.0 && shoulder.plane.distance(DVec3::new(-1.8, 0.0, 0.7)) < 0.0);
    assert!(planes.iter().any(|joint| !joint.is_sole));
}

#[test]
fn a_pinned_plane_through_its_own_part_is_reported() {
    let mut robot = prongs(false, false);
    robot[SubmodelId(1)].pinned_plane = Some(Plane::new(DVec3::NEG_X, DVec3::X * 1.5));
    assert!(codes(&assess(&robot)).contains(&"plane-cuts-joint"));
}
