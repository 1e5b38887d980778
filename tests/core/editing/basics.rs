//! Primitives, moving points, mending and splitting.

use std::sync::Arc;

use glam::{DVec3, dvec3};
use matcen::edit::ops::{self, Keep, Primitive};
use matcen::edit::{ChunkRef, Document, Item, Level};
use matcen::geometry::tolerance::UV_SHIFT;
use matcen::geometry::{Plane, Side, polygon};
use matcen::mesh::UvMap;
use matcen::model::{Chunk, Polygon, Robot, Shape, Topology};
use matcen::report::Progress;

use super::{assert_legal, chunks, counts, edit, select, shapes, shift, with};

#[test]
fn primitives_are_convex_and_have_no_needless_faces() {
    for (shape, wanted) in Primitive::ALL.into_iter().zip([(8, 6), (6, 5), (5, 5), (16, 10), (9, 9), (26, 32)]) {
        let document = with(shape);
        let (points, polygons, volume) = counts(&document)[0];
        assert_eq!(((points, polygons), shapes(document.robot())), (wanted, vec![Shape::Convex]), "{shape:?}");
        assert!(volume > 0.0);
    }
}

#[test]
fn a_bent_face_splits_and_joins_again_with_its_texture() {
    for keep_convex in [true, false] {
        let mut document = with(Primitive::Box);
        document.rules.keep_convex = keep_convex;
        let corners = |document: &Document| {
            let chunk = chunks(document)[0];
            let all = chunk.polygons.iter().flat_map(|face| &face.corners);
            let mut all: Vec<String> = all.map(|corner| format!("{} {}", chunk[corner.point], corner.uv)).collect();
            all.sort();
            all
        };
        let start = corners(&document);
        select(&mut document, Level::Point, |point| point == DVec3::ONE);
        for _ in 0..100 {
            shift(&mut document, dvec3(0.1, 0.7, 0.3)).unwrap();
            assert_eq!(counts(&document)[0].1, 9);
            shift(&mut document, -dvec3(0.1, 0.7, 0.3)).unwrap();
            assert_eq!(corners(&document), start);
        }
    }
}

#[test]
fn a_convex_chunk_refuses_a_dent_unless_it_is_set_free() {
    let mut document = with(Primitive::Box);
    select(&mut document, Level::Polygon, |point| point.z == 1.0);
    edit(&mut document, |draft| ops::inset(draft, 0.5));
    assert!(document.edit("Push", |draft| ops::push(draft, -0.5)).unwrap_err().reason.contains("Keep convex"));
    document.rules.keep_convex = false;
    edit(&mut document, |draft| ops::extrude(draft, -0.5));
    assert_eq!((counts(&document), shapes(document.robot())), (vec![(16, 14, 7.5)], vec![Shape::Concave]));

    // Across the pit, the cut is a ring.
    edit(&mut document, |draft| ops::clip(draft, &Plane::new(DVec3::Z, DVec3::Z * 0.75), Keep::Both));
    assert_eq!(counts(&document).iter().map(|it| it.2).collect::<Vec<_>>(), [6.75, 0.75]);
    assert_eq!(shapes(document.robot()), [Shape::Concave; 2]);
}

#[test]
fn holes_are_filled_and_points_added_welded_and_deleted() {
    let mut document = with(Primitive::Box);
    for refill in [ops::fill_holes, ops::make_polygon] {
        select(&mut document, Level::Polygon, |point| point.y == 1.0);
        edit(&mut document, ops::delete);
        assert_eq!(shapes(document.robot()), [Shape::Open]);
        select(&mut document, Level::Point, |point| point.y == 1.0);
        edit(&mut document, refill);
        assert_eq!(counts(&document), [(8, 6, 8.0)]);
    }
    let at = ChunkRef::all(document.robot()).next();
    edit(&mut document, |draft| ops::add_point(draft, DVec3::Y, at));
    shift(&mut document, DVec3::Y * 3.0).unwrap();
    assert_eq!(counts(&document), [(9, 9, 12.0)]);
    edit(&mut document, ops::delete);
    assert_eq!(counts(&document), [(8, 6, 8.0)]);
    select(&mut document, Level::Point, |point| point.y == 1.0);
    edit(&mut document, ops::weld);
    assert_eq!(counts(&document), [(5, 5, 2.667)]);
}

#[test]
fn chunks_attach_flush_and_wrap_into_a_hull() {
    let mut document = with(Primitive::Box);
    edit(&mut document, |draft| {
        ops::add_primitive(draft, Primitive::Pyramid, 4, dvec3(5.0, 5.0, 0.0), DVec3::splat(2.0))
    });
    select(&mut document, Level::Polygon, |point| point.y == 4.0);
    let side = [dvec3(1., -1., -1.), dvec3(1., 1., -1.), dvec3(1., 1., 1.), dvec3(1., -1., 1.)];
    edit(&mut document, |draft| ops::attach(draft, &side));
    assert!(chunks(&document)[1].points.contains(&dvec3(3.0, 0.0, 0.0)));
    select(&mut document, Level::Chunk, |_| true);
    for join in [ops::convex_hull, ops::weld] {
        edit(&mut document, join);
        assert_eq!((counts(&document), shapes(document.robot())), (vec![(9, 9, 10.667)], vec![Shape::Convex]));
        document.undo();
    }
}

#[test]
fn an_outline_of_many_corners_is_split_and_a_crossed_one_refused() {
    let mut document = Document::new(Robot::default());
    let floor = Plane::new(DVec3::Y, DVec3::ZERO);
    edit(&mut document, |draft| ops::add_outline(draft, &polygon::circle(DVec3::ZERO, DVec3::Y, 3.0, 30), &floor));
    edit(&mut document, |draft| ops::extrude(draft, -1.0));
    assert_legal(document.state());
    assert!(shapes(document.robot()) == [Shape::Convex] && counts(&document)[0].2 > 28.0);
    let bow = [DVec3::ZERO, dvec3(2.0, 0.0, 2.0), DVec3::X * 2.0, DVec3::Z];
    assert!(document.edit("Draw", |draft| ops::add_outline(draft, &bow, &floor)).is_err());
}

#[test]
fn splitting_keeps_the_surface_and_its_texture() {
    let mut split = 0;
    for sample in ["claw", "hulk"] {
        let path = format!("{}/sample_models/{sample}.glb", env!("CARGO_MANIFEST_DIR"));
        let robot = matcen::files::open(path.as_ref(), &Default::default()).unwrap().robot;
        for (at, _) in ChunkRef::all(&robot).zip(shapes(&robot)).filter(|pair| pair.1 == Shape::Concave) {
            let mut document = Document::new(robot.clone());
            let whole = &robot[at];
            document.select(|state| state.select([Item::Chunk(at)]));
            edit(&mut document, |draft| ops::split_into_convex(draft, &Progress::default()));
            let state = document.state();
            let pieces: Vec<&Arc<Chunk>> =
                state.selection.chunks(&state.robot).iter().map(|&at| &state.robot[at]).collect();
            let notches = Topology::of(whole).reflex_edges(whole, 1e-4).count();
            assert!(pieces.len() <= 2 * notches + 1, "{} pieces for {notches} reflex edges", pieces.len());
            let growth = (pieces.iter().map(|piece| piece.volume()).sum::<f64>() / whole.volume() - 1.0).abs();
            let is_bent = !matcen::mesh::bent_faces(whole, &robot.tolerance(), &robot.materials).is_empty();
            split += 1;
            assert!(growth < if is_bent { 0.05 } else { 1e-3 });
            if is_bent {
                continue;
            }
            for face in &whole.polygons {
                let outline = whole.outline(face);
                let map = UvMap::fit(&whole.points, &face.corners).unwrap();
                let middle = polygon::centre(&outline);
                let plane = polygon::plane(&outline).unwrap();
                let shows_it = |piece: &Chunk, new: &Polygon| {
                    let outline = piece.outline(new);
                    let uv = UvMap::fit(&piece.points, &new.corners).unwrap().at(middle);
                    plane.side(&outline, 1e-3) == Side::On
                        && polygon::edge_planes(&outline, plane.normal).all(|wall| wall.distance(middle) < 1e-3)
                        && new.material == face.material
                        && (robot[face.material].texture().is_none() || uv.distance(map.at(middle)) < UV_SHIFT)
                };
                assert!(
                    pieces.iter().any(|piece| piece.polygons.iter().any(|new| shows_it(piece, new))),
                    "{sample} {at:?}"
                );
            }
        }
    }
    assert!(split >= 3);
}

#[test]
fn a_ring_splits_into_no_more_pieces_than_it_has_sides() {
    let point = |index: usize| {
        let round = (index / 4) as f64 * 30f64.to_radians();
        let (radius, height) = [(2., 0.), (2., 1.), (3., 1.), (3., 0.)][index % 4];
        dvec3(round.cos() * radius, height, round.sin() * radius)
    };
    let at = |ring: usize, side: usize| ring % 12 * 4 + side % 4;
    let faces: Vec<[usize; 4]> = (0..48)
        .map(|it| (it / 4, it % 4))
        .map(|(r, s)| [at(r, s), at(r + 1, s), at(r + 1, s + 1), at(r, s + 1)])
        .collect();
    let mut robot = with(Primitive::Box).robot().clone();
    robot.submodels[0].chunks =
        vec![Arc::new(Chunk::from_faces((0..48).map(point).collect(), &faces, Default::default()))];
    let mut document = Document::new(robot);
    select(&mut document, Level::Chunk, |_| true);
    edit(&mut document, |draft| ops::split_into_convex(draft, &Progress::default()));
    assert_eq!(shapes(document.robot()), [Shape::Convex; 12]);
    assert!((chunks(&document).iter().map(|piece| piece.volume()).sum::<f64>() - 15.0).abs() < 1e-6);
}

#[test]
fn symmetry_moves_the_other_half_of_a_chunk() {
    let mut document = with(Primitive::Box);
    document.rules.symmetry = true;
    select(&mut document, Level::Point, |point| point == DVec3::ONE);
    shift(&mut document, dvec3(0.5, 0.25, 0.0)).unwrap();
    assert!(chunks(&document)[0].points.contains(&dvec3(-1.5, 1.25, 1.0)));
    select(&mut document, Level::Polygon, |point| point.z == -1.0);
    edit(&mut document, ops::flip_normals);
    assert_eq!(chunks(&document).len(), 1);
}
