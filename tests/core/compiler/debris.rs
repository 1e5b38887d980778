//! The simplified debris that lets DOS spawn a robot of any size.

use glam::{DVec3, dvec3};
use matcen::check::Assessment;
use matcen::import::from_stored;
use matcen::model::{MaterialId, Robot, limits};
use matcen::report::Severity;

use super::budgets::{assert_safe, assess_for_pof, pof_bytes};
use super::shapes::*;
use super::{assess, built, codes, is_proved, oracle};
use crate::support::{Desk, for_opengl, sample, with_settings};

/// A ring of 240 points, which is concave all round its hole, with a barrel of 48.
fn large_robot(material: MaterialId) -> Robot {
    let barrel = rod(dvec3(0.0, 0.0, 1.5), dvec3(0.0, 0.0, 4.0), [0.8; 2], 24);
    robot(vec![
        part("Ring", None, [0.0; 3], vec![painted(ring(3.0, 1.0, 24, 10), material)]),
        part("Barrel", Some(0), [0.0, 0.0, 1.5], vec![painted(barrel, material)]),
    ])
}

fn debris_area(assessment: &Assessment) -> f64 {
    let program = &built(assessment).program;
    let polygons = program.debris.iter().flatten().flat_map(|steps| program.polygons_in(steps));
    polygons.map(|index| matcen::geometry::polygon::area(&program.polygons[index].corners)).sum()
}

fn never_spawned(robot: Robot) -> Robot {
    with_settings(robot, |settings| settings.spawnable = Some(false))
}

#[test]
fn a_large_robot_keeps_its_shape_and_gets_debris_that_dos_can_spawn() {
    for material in [PLATING, RED] {
        let robot = Robot { point_budget: Some(288), ..large_robot(material) };
        let assessment = assess(&robot);
        assert_safe(&assessment);
        assert!(assessment.worst() < Some(Severity::Warning) && assessment.budget.points == 288, "{assessment:?}");
        assert_eq!(oracle::changed_pct(&built(&assessment).program, &robot, None), 0.0);
        let kept_area = debris_area(&assessment) / debris_area(&assess(&never_spawned(robot)));
        assert!(kept_area > 0.9, "the debris has {kept_area} of the robot's surface");

        let read_back = from_stored(built(&assessment).model.clone()).unwrap();
        let polygons: usize = read_back.submodels.iter().map(|part| part.polygon_count()).sum();
        assert_eq!((read_back.points().count(), polygons), (288, assessment.budget.polygons));
        assert!(assess(&read_back).worst() < Some(Severity::Warning));
    }
}

#[test]
fn a_solid_contains_what_its_surface_winds_round_even_if_a_polygon_is_missing() {
    let mut open_ring = ring(3.0, 1.0, 48, 24);
    open_ring.polygons.pop();
    let solid = matcen::check::solid_of([&open_ring], &body(vec![open_ring.clone()]).tolerance());
    let mut random = fastrand::Rng::with_seed(1);
    let mut inside = 0;
    for _ in 0..500 {
        let point = (dvec3(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0) * dvec3(4.0, 4.0, 1.0);
        let from_core = dvec3(point.truncate().length() - 3.0, 0.0, point.z).length();
        if (from_core - 1.0).abs() > 0.05 {
            assert_eq!(solid.contains(point), from_core < 1.0, "{point}");
            inside += usize::from(from_core < 1.0);
        }
    }
    assert!(inside > 100);
}

#[test]
fn an_undercoat_stays_inside_the_robot() {
    let robot = large_robot(RED);
    let assessment = assess(&robot);
    let program = &built(&assessment).program;
    assert!(!program.undercoat.is_empty() && is_proved(&assessment));
    let chunks = robot.chunks().map(|(_, _, chunk)| &**chunk);
    let solid = matcen::check::solid_of(chunks, &robot.tolerance());
    for polygon in program.polygons_in(&program.undercoat).map(|index| &program.polygons[index]) {
        let centre = polygon.corners.iter().sum::<DVec3>() / polygon.corners.len() as f64;
        for corner in &polygon.corners {
            assert!(solid.contains(centre.lerp(*corner, 0.7) - polygon.plane.normal * 0.002), "{polygon:?}");
        }
    }
}

#[test]
fn a_few_flat_faces_cost_a_textured_robot_no_undercoat() {
    let mut hull = ring(3.0, 1.0, 24, 10);
    hull.polygons[0].material = RED;
    let assessment = assess(&body(vec![hull]));
    assert_safe(&assessment);
    assert_eq!((built(&assessment).program.undercoat.len(), assessment.budget.colours), (0, 1));
}

#[test]
fn simplified_debris_keeps_a_pof_loadable() {
    for material in [PLATING, RED] {
        let assessment = assess_for_pof(&body(vec![painted(ring(3.0, 1.0, 22, 10), material)]));
        assert_safe(&assessment);
        assert!(pof_bytes(&assessment) <= limits::POF_BYTES, "{:?}", assessment.budget);
    }
}

#[test]
fn debris_stays_whole_where_nothing_spawns_the_robot() {
    for robot in [never_spawned(large_robot(PLATING)), for_opengl(large_robot(PLATING))] {
        let assessment = assess(&robot);
        assert!(assessment.budget.spawn_points >= 288 && !codes(&assessment).contains(&"spawn-points"));
    }
}

#[test]
fn what_was_asked_for_is_no_warning_when_it_is_read_back() {
    let desk = Desk::new();
    desk.write("hulk.glb", std::fs::read(sample("hulk.glb")).unwrap());
    desk.expect(0, "convert hulk.glb hulk.pol --engine opengl");
    desk.expect(0, "check hulk.pol --strict").says(&["needs-depth-buffer"]);

    let mut model = built(&assess(&never_spawned(large_robot(PLATING)))).model.clone();
    let read_back = assess(&from_stored(model.clone()).unwrap());
    assert!(codes(&read_back).contains(&"spawn-points") && read_back.worst() == Some(Severity::Note));
    // Without the note behind its records, it is a model like any other tool's.
    model.polymodel.data.extend([0, 0]);
    assert_eq!(assess(&from_stored(model).unwrap()).worst(), Some(Severity::Warning));
}
