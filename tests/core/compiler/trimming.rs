//! Buried surface, caps, and faces that overlap in one plane.

use glam::{DVec3, dvec3};
use matcen::geometry::polygon;
use matcen::model::{Chunk, Look, Paint, Program, Rgb555, SubmodelId, Texture};

use super::shapes::*;
use super::{assess, built, codes, is_proved, oracle};

const ARM: SubmodelId = SubmodelId(1);

pub fn least_x(program: &Program, submodel: SubmodelId) -> f64 {
    let polygons = program.polygons.iter().filter(|polygon| polygon.submodel == submodel);
    polygons.flat_map(|polygon| &polygon.corners).map(|corner| corner.x).fold(f64::MAX, f64::min)
}

#[test]
fn a_sunken_arm_ends_at_the_body_with_a_cap() {
    let assessment = assess(&sunken_arm());
    let program = &built(&assessment).program;
    assert!((least_x(program, ARM) - 1.0).abs() < 1e-3);
    assert_eq!(oracle::hollow_pct(program, program.debris[1].as_ref().unwrap()), 0.0);
    assert_eq!((assessment.budget.polygons, assessment.budget.sorts), (6 + 8, 1));
    assert!(codes(&assessment).contains(&"trimmed"));
}

#[test]
fn without_trimming_the_arm_is_whole_and_still_drawn_right() {
    let assessment = assess(&crate::support::with_settings(sunken_arm(), |settings| settings.trim = Some(false)));
    assert!((least_x(&built(&assessment).program, ARM) - 0.2).abs() < 1e-3);
    assert!(is_proved(&assessment) && !codes(&assessment).contains(&"trimmed"));
}

#[test]
fn a_part_that_is_all_buried_is_kept() {
    let core = part("Core", Some(0), [0.0; 3], vec![cuboid([-0.5; 3], [0.5; 3])]);
    let assessment = assess(&robot(vec![part("Body", None, [0.0; 3], vec![cube()]), core]));
    assert_eq!(built(&assessment).program.debris[1].as_ref().unwrap().len(), 6);
    assert!(is_proved(&assessment));
}

#[test]
fn surface_inside_another_chunk_of_the_same_part_goes() {
    let chunks = vec![cube(), cuboid([-0.5; 3], [0.5; 3]), cuboid([0.0, -0.5, -0.5], [2.0, 0.5, 0.5])];
    let assessment = assess(&body(chunks));
    let area: f64 = built(&assessment).program.polygons.iter().map(|drawn| polygon::area(&drawn.corners)).sum();
    assert!((area - (24.0 + 5.0)).abs() < 1e-3, "the cube, and the five faces that stick out of it: {area}");
}

#[test]
fn nothing_is_trimmed_behind_a_texture_with_holes() {
    let mut cage = body(vec![cube(), painted(cuboid([-0.5; 3], [0.5; 3]), RED)]);
    cage.materials[0].look =
        Look::Texture(Texture { image: Some(image::RgbaImage::new(4, 4).into()), ..Texture::default() });
    assert_eq!(assess(&cage).budget.polygons, 12);
}

#[test]
fn a_decal_wins_from_every_eye_even_in_another_part() {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| dvec3(x, y, 1.0));
    let decal = || Chunk::from_faces(corners.to_vec(), &[[0, 1, 2, 3]], RED);
    let apart =
        robot(vec![part("Body", None, [0.0; 3], vec![cube()]), part("Badge", Some(0), [0.0; 3], vec![decal()])]);
    for robot in [body(vec![decal(), cube()]), apart] {
        let assessment = assess(&robot);
        assert_eq!(
            oracle::paints_at(&built(&assessment).program, dvec3(0.1, 0.2, 1.0), DVec3::Z),
            [Paint::Colour(Rgb555(31 << 10))]
        );
        assert!(is_proved(&assessment));
    }
}

#[test]
fn of_two_coplanar_faces_the_smaller_shows() {
    let assessment = assess(&body(vec![painted(cube(), RED), painted(cuboid([0.5, 0.0, 0.0], [2.0, 0.5, 1.0]), BLUE)]));
    assert_eq!(
        oracle::paints_at(&built(&assessment).program, dvec3(0.7, 0.2, 1.0), DVec3::Z),
        [Paint::Colour(Rgb555(31))]
    );
    assert!(is_proved(&assessment));
}
