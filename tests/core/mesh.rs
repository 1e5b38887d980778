//! Welding, joining, orienting and splitting into shells.

use glam::{DVec2, DVec3, dvec2, dvec3};
use matcen::geometry::polygon;
use matcen::geometry::tolerance::Tolerance;
use matcen::mesh;
use matcen::model::{Chunk, Look, Material, MaterialId, PolygonId, Texture, Topology};
use proptest::prelude::*;

fn tolerance() -> Tolerance {
    Tolerance::for_radius(5.0)
}

fn welded(triangles: impl IntoIterator<Item = [DVec3; 3]>) -> Chunk {
    let points: Vec<DVec3> = triangles.into_iter().flatten().collect();
    let faces: Vec<[usize; 3]> = (0..points.len() / 3).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]).collect();
    let mut chunk = Chunk::from_faces(points, &faces, MaterialId(0));
    mesh::weld(&mut chunk, tolerance().weld);
    chunk
}

fn halves([a, b, c, d]: [DVec3; 4]) -> [[DVec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// The skin of a set of unit cubes.
fn voxels(cells: &[[i32; 3]]) -> Vec<[DVec3; 3]> {
    let mut triangles = Vec::new();
    for (cell, axis, sign) in cells.iter().flat_map(|c| (0..3).flat_map(move |a| [(c, a, 1.0), (c, a, -1.0)])) {
        let out = DVec3::AXES[axis] * sign;
        let across = DVec3::AXES[(axis + 1) % 3] * sign;
        let up = DVec3::AXES[(axis + 2) % 3];
        let centre = DVec3::from(cell.map(f64::from));
        if !cells.contains(&(centre + out).as_ivec3().to_array()) {
            triangles.extend(halves(
                [-across - up, across - up, across + up, up - across].map(|c| centre + (out + c) / 2.0),
            ));
        }
    }
    triangles
}

fn joined(mut chunk: Chunk, textured: bool) -> Chunk {
    let plating = Material { name: "Plating".into(), look: Look::Texture(Texture::default()), emissive: false };
    mesh::join(&mut chunk, &tolerance(), &Vec::from_iter(textured.then_some(plating)));
    chunk
}

fn area(chunk: &Chunk) -> f64 {
    chunk.polygons.iter().map(|face| polygon::area(&chunk.outline(face))).sum()
}

#[test]
fn a_subdivided_cube_is_eight_points_and_six_quads() {
    let cells: Vec<[i32; 3]> = (0..27).map(|n| [n % 3, n / 3 % 3, n / 9]).collect();
    let cube = joined(welded(voxels(&cells)), false);
    assert_eq!((cube.points.len(), cube.polygons.len()), (8, 6));
}

#[test]
fn a_finely_divided_disc_keeps_its_outline_in_the_fewest_pieces() {
    let rim = |step: u32| DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 56.0).extend(0.0) * 5.0;
    let disc = joined(welded((0..56).map(|step| [DVec3::ZERO, rim(step), rim(step + 1)])), false);
    assert_eq!(disc.points.len(), 56, "only the centre is needless");
    assert_eq!(disc.polygons.iter().map(|face| face.corners.len()).collect::<Vec<_>>(), [20, 20, 20]);
}

#[test]
fn a_texture_that_would_shift_keeps_its_triangles() {
    let square = |skew: f64, seam: f64| {
        let mut chunk = welded(halves([DVec3::ZERO, DVec3::X, dvec3(1., 1., 0.), DVec3::Y]));
        let points = chunk.points.clone();
        chunk
            .polygons
            .iter_mut()
            .flat_map(|face| &mut face.corners)
            .for_each(|c| c.uv = points[c.point.index()].truncate());
        chunk.polygons[1].corners[2].uv.x += skew / 64.0;
        chunk.polygons[1].corners.iter_mut().for_each(|corner| corner.uv += dvec2(seam, 0.0));
        chunk
    };
    // Moving one corner's texture by some texels moves the middle by half of that.
    assert_eq!(joined(square(2.5, 0.0), true).polygons.len(), 1);
    assert_eq!(joined(square(3.1, 0.0), true).polygons.len(), 2);
    assert_eq!(joined(square(0.0, 0.01), true).polygons.len(), 2);
    assert_eq!(joined(square(30.0, 0.5), false).polygons.len(), 1, "a flat colour ignores UVs");
}

#[test]
fn a_warped_quad_stays_two_triangles() {
    assert_eq!(joined(welded(halves([DVec3::ZERO, DVec3::X, dvec3(1., 1., 0.01), DVec3::Y])), false).polygons.len(), 2);
}

#[test]
fn solids_that_share_a_face_or_an_edge_are_separate_shells() {
    for second in [[1, 0, 0], [1, 1, 0], [1, 1, 1]] {
        let shells = mesh::shells(&welded([voxels(&[[0; 3]]), voxels(&[second])].concat()));
        assert_eq!(shells.iter().map(|shell| shell.volume().round()).collect::<Vec<_>>(), [1.0, 1.0], "{second:?}");
    }
}

#[test]
fn back_to_back_faces_are_not_doubles() {
    let [a, b, c] = [DVec3::ZERO, DVec3::X, DVec3::Y];
    let mut chunk = welded([[a, b, c], [c, b, a], [b, c, a]]);
    assert_eq!((mesh::drop_doubles(&mut chunk), chunk.polygons.len()), (1, 2));
}

#[test]
fn dropping_a_sliver_leaves_a_solid_sealed() {
    let mut triangles = voxels(&[[0; 3]]);
    let [a, b, c] = triangles.remove(0);
    triangles.extend([[a, b, a.midpoint(b)], [a, a.midpoint(b), c], [a.midpoint(b), b, c]]);
    let mut chunk = welded(triangles);
    assert_eq!(mesh::drop_degenerate(&mut chunk, &tolerance()), 1);
    assert!(Topology::of(&chunk).is_sealed());
    assert_eq!(joined(chunk, false).points.len(), 8);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn joining_keeps_a_random_solid_whole(cells in prop::collection::btree_set([0..4, 0..4, 0..3], 1..40), turn in 0.0..3.0) {
        let cells = Vec::from_iter(cells);
        let rotation = glam::DQuat::from_axis_angle(dvec3(1., 2., 3.).normalize(), turn);
        let before = welded(voxels(&cells).into_iter().map(|triangle| triangle.map(|point| rotation * point)));
        let after = joined(before.clone(), false);
        prop_assert!((after.volume() - cells.len() as f64).abs() < 1e-6);
        prop_assert!((area(&after) - area(&before)).abs() < 1e-6);
        prop_assert!(Topology::of(&after).is_sealed());
        prop_assert!(after.polygons.len() <= before.polygons.len() / 2 + 2);
        prop_assert!(after.polygons.iter().all(|face| mesh::is_legal(&after.points, &face.corners, &tolerance())));
    }

    #[test]
    fn exactly_the_flipped_faces_are_flipped_back(wrong in prop::collection::btree_set(0..28usize, 0..=28)) {
        let mut solid = welded(voxels(&[[0, 0, 0], [1, 0, 0], [1, 1, 0]]));
        wrong.iter().for_each(|&face| solid.polygons[face].flip());
        prop_assert_eq!(mesh::orient_outward(&mut solid), wrong.into_iter().map(PolygonId::at).collect::<Vec<_>>());
    }
}
