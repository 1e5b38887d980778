//! Each validator and limit, on the smallest robot that trips it.

use glam::{DVec3, dvec3};
use matcen::check::{Options, Rules};
use matcen::import::from_stored;
use matcen::model::{Chunk, Gun, PolygonId, Robot, SubmodelId};
use matcen::report::Severity;

use super::shapes::*;
use super::{assess, assess_with, built, codes, is_proved};

fn altered_cube(change: impl FnOnce(&mut Chunk)) -> Robot {
    let mut chunk = cube();
    change(&mut chunk);
    body(vec![chunk])
}

fn row(count: u32, parent: impl Fn(u32) -> u32) -> Robot {
    let link = |index: u32| {
        let x = f64::from(index);
        part(
            &format!("Link {index}"),
            (index > 0).then(|| parent(index)),
            [x, 0.0, 0.0],
            vec![cuboid([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0])],
        )
    };
    robot((0..count).map(link).collect())
}

fn severity(robot: &Robot, code: &str) -> Option<Severity> {
    assess(robot).problems.iter().find(|problem| problem.kind.code == code).map(|problem| problem.severity)
}

#[test]
fn what_the_compiler_handles_is_a_note() {
    let arrow = [dvec3(0., 0., 0.), dvec3(2., 1., 0.), dvec3(4., 0., 0.), dvec3(2., 3., 0.)];
    let cases = [
        ("warped-polygon", altered_cube(|chunk| chunk.points[0].x += 0.3)),
        ("concave-polygon", body(vec![Chunk::from_faces(arrow.to_vec(), &[[0, 1, 2, 3]], RED)])),
        ("oversized-polygon", body(vec![rod(DVec3::ZERO, DVec3::Z, [2.0; 2], 50)])),
        (
            "degenerate-polygon",
            body(vec![cube(), Chunk::from_faces(vec![DVec3::X, DVec3::ZERO, DVec3::NEG_X], &[[0, 1, 2]], RED)]),
        ),
        ("open-chunk", altered_cube(|chunk| drop(chunk.polygons.pop()))),
        ("concave-chunk", body(vec![ring(2.0, 0.5, 6, 4)])),
        ("penetration", sunken_arm()),
    ];
    for (code, robot) in cases {
        let assessment = assess(&robot);
        assert!(
            codes(&assessment).contains(&code) && assessment.worst() == Some(Severity::Note),
            "{code}: {:#?}",
            assessment.problems
        );
        assert!(
            is_proved(&assessment) && built(&assessment).program.polygons.iter().all(|drawn| drawn.corners.len() <= 13)
        );
    }
}

#[test]
fn parts_that_only_touch_have_no_problem() {
    assert_eq!(codes(&assess(&row(5, |index| index - 1))), [""; 0]);
}

#[test]
fn wrong_normals_are_warnings_that_name_the_polygons() {
    let problem = assess(&altered_cube(|chunk| chunk.polygons[2].flip())).problems.remove(0);
    assert_eq!((problem.kind.code, problem.severity), ("inconsistent-normals", Severity::Warning));
    assert_eq!(problem.place.polygons, [PolygonId(2)]);
    let inside_out = altered_cube(|chunk| chunk.polygons.iter_mut().for_each(|face| face.flip()));
    assert_eq!(codes(&assess(&inside_out)), ["inward-normals"]);
}

#[test]
fn hard_limits_are_errors() {
    let gun = Gun { submodel: SubmodelId::ROOT, position: DVec3::Z, direction: DVec3::Z };
    let cases = [
        ("too-many-submodels", row(11, |_| 0), Severity::Error),
        ("too-deep", row(6, |index| index - 1), Severity::Error),
        ("too-many-guns", Robot { guns: vec![gun; 9], ..body(vec![cube()]) }, Severity::Error),
        ("too-many-textures", Robot { first_texture: 600, ..body(vec![cube()]) }, Severity::Error),
        ("out-of-range", altered_cube(|chunk| chunk.points[0].x = 40_000.0), Severity::Error),
        ("out-of-range", altered_cube(|chunk| chunk.points[0].x = f64::NAN), Severity::Error),
        ("empty-model", Robot::default(), Severity::Error),
        ("too-many-points", body(vec![ring(3.0, 1.0, 64, 16)]), Severity::Error),
    ];
    for (code, robot, expected) in cases {
        assert_eq!(severity(&robot, code), Some(expected), "{code}");
    }
    assert_eq!(severity(&row(10, |_| 0), "too-many-submodels"), None);
}

#[test]
fn a_part_with_no_polygons_still_gets_a_point() {
    let mut robot = row(3, |index| index - 1);
    robot[SubmodelId(1)].chunks.clear();
    let assessment = assess(&robot);
    assert_eq!((codes(&assessment), assessment.budget.points), (vec!["empty-submodel"], 17));
    assert!(built(&assessment).program.debris.iter().all(Option::is_some));
}

#[test]
fn stored_data_that_would_crash_the_game_is_an_error() {
    let sound = built(&assess(&row(2, |_| 0))).model.clone();
    let mut bad_debris = sound.clone();
    bad_debris.polymodel.submodels[0].entry = 0;
    let mut no_spare_end = sound;
    let data = &mut no_spare_end.polymodel.data;
    let last_word = data.len() as u16 - 2;
    data[28..30].copy_from_slice(&last_word.to_le_bytes());
    for model in [bad_debris, no_spare_end] {
        assert_eq!(severity(&from_stored(model).unwrap(), "broken-data"), Some(Severity::Error));
    }
}

#[test]
fn polytrons_rules_are_stricter() {
    let worst = |robot: &Robot| assess_with(robot, Options { rules: Rules::Polytron, ..Options::default() }).worst();
    assert_eq!(worst(&row(3, |index| index - 1)), None);
    for robot in [sunken_arm(), body(vec![ring(2.0, 0.5, 6, 4)]), body(vec![cube(), cuboid([2.0; 3], [3.0; 3])])] {
        assert_eq!((assess(&robot).worst() < Some(Severity::Warning), worst(&robot)), (true, Some(Severity::Error)));
    }
}
