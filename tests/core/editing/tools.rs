//! Bevels, cuts, insets, bridges and booleans.

use glam::{DAffine3, DVec3, dvec3};
use matcen::edit::ops::{self, Primitive, RoundShape, Stroke};
use matcen::edit::{ChunkRef, Document, EdgePath, Item, Level};
use matcen::geometry::{Ray, polygon};
use matcen::mesh::UvMap;
use matcen::model::{Chunk, PointId, Shape, Topology};
use matcen::report::Progress;

use super::{add, chunks, counts, edit, select, shapes, shift, volume, with};

fn first(document: &Document) -> ChunkRef {
    ChunkRef::all(document.robot()).next().unwrap()
}

fn edge(document: &Document, from: [f64; 3], to: [f64; 3]) -> [PointId; 2] {
    let points = &chunks(document)[0].points;
    [from, to].map(|end| PointId::at(points.iter().position(|point| point.distance(end.into()) < 1e-6).unwrap()))
}

/// Asserts that whatever still lies in a side of the first box shows the texture that was there.
fn assert_textures_stayed(document: &Document) {
    let start = with(Primitive::Box);
    let old = chunks(&start)[0];
    let mut checked = 0;
    for side in &old.polygons {
        let plane = polygon::plane(&old.outline(side)).unwrap();
        let map = UvMap::fit(&old.points, &side.corners).unwrap();
        for chunk in chunks(document) {
            let lies_there = |face: &&_| chunk.outline(face).iter().all(|&corner| plane.distance(corner).abs() < 1e-6);
            for face in chunk.polygons.iter().filter(lies_there) {
                assert!(map.fits(&chunk.points, &face.corners, 1e-6));
                checked += 1;
            }
        }
    }
    assert!(checked >= 5);
}

#[test]
fn a_bevel_cuts_edges_and_corners_back_by_its_width() {
    type Test = fn(DVec3) -> bool;
    let cases: [(Level, Test, _); 4] = [
        (Level::Edge, |point| point.x + point.y == 2.0, (10, 7, 7.75)),
        (Level::Point, |point| point == DVec3::ONE, (10, 7, 7.979)),
        (Level::Polygon, |point| point.y == 1.0, (12, 10, 7.167)),
        (Level::Chunk, |_| true, (24, 26, 5.667)),
    ];
    for (level, test, wanted) in cases {
        let mut document = with(Primitive::Box);
        select(&mut document, level, test);
        edit(&mut document, |draft| ops::bevel(draft, 2.5, 1));
        assert_eq!(counts(&document)[0].0, wanted.0, "a bevel that is too wide is clamped");
        document.undo();
        edit(&mut document, |draft| ops::bevel(draft, 0.5, 1));
        assert_eq!((counts(&document), shapes(document.robot())), (vec![wanted], vec![Shape::Convex]), "{level:?}");
        assert_textures_stayed(&document);
    }
}

#[test]
fn the_segments_of_a_bevel_lie_on_a_circle_and_keep_a_box_convex() {
    type Test = fn(DVec3) -> bool;
    // Each case has the number of points that one segment gives, and that each further segment adds.
    let cases: [(Level, Test, usize, usize); 3] = [
        (Level::Edge, |point| point.x + point.y == 2.0, 10, 2),
        (Level::Polygon, |point| point.y == 1.0, 12, 4),
        (Level::Chunk, |_| true, 24, 24),
    ];
    for (level, test, first, further) in cases {
        for segments in [2, 3, ops::MOST_SEGMENTS] {
            let mut document = with(Primitive::Box);
            // The shape must be convex by itself, and not only once it is wrapped in its hull.
            document.rules.keep_convex = false;
            select(&mut document, level, test);
            edit(&mut document, |draft| ops::bevel(draft, 0.5, segments));
            super::assert_legal(document.state());
            let (points, _, volume) = counts(&document)[0];
            assert_eq!((points, shapes(document.robot())), (first + further * (segments - 1), vec![Shape::Convex]));
            assert_textures_stayed(&document);
            let inscribed = segments as f64 * (std::f64::consts::FRAC_PI_2 / segments as f64).sin() / 2.0;
            let cut_off = 2.0 * 0.25 * (1.0 - inscribed);
            assert!(level != Level::Edge || (8.0 - cut_off - volume).abs() < 1e-3, "{volume}");
        }
    }
}

#[test]
fn a_bevel_fills_an_inner_edge() {
    let mut document = with(Primitive::Box);
    document.rules.keep_convex = false;
    add(&mut document, Primitive::Box, [1.0, 1.0, 0.0], [2.0, 2.0, 4.0]);
    edit(&mut document, |draft| ops::subtract(draft, false, &Progress::default()));
    select(&mut document, Level::Edge, |point| point.x == 0.0 && point.y == 0.0);
    edit(&mut document, |draft| ops::bevel(draft, 0.5, 1));
    assert_eq!((volume(&document), shapes(document.robot())), (6.25, vec![Shape::Concave]));
    document.undo();
    edit(&mut document, |draft| ops::bevel(draft, 0.5, 3));
    assert_eq!(volume(&document), 6.125, "three segments fill half as much");
}

#[test]
fn a_loop_cut_goes_all_round_and_is_selected_and_dissolved_as_a_loop() {
    let mut document = with(Primitive::Box);
    let at = first(&document);
    let ends = edge(&document, [1.0, -1.0, 1.0], [1.0; 3]);
    document.select(|state| state.level = Level::Edge);
    assert_eq!(document.state().edge_path_through(at, ends, EdgePath::Ring).len(), 4);
    edit(&mut document, |draft| ops::loop_cut(draft, at, ends, &[0.75]));
    assert_eq!(counts(&document), [(12, 10, 8.0)]);
    assert_textures_stayed(&document);
    let cut = document.state().selection.clone();
    let ends = edge(&document, [1.0, 0.5, 1.0], [-1.0, 0.5, 1.0]);
    document.select(|state| state.select([Item::edge(at, ends[0], ends[1])]));
    document.select(|state| state.select_edge_paths(EdgePath::Loop));
    assert_eq!((&document.state().selection, cut.len()), (&cut, 4));
    edit(&mut document, ops::dissolve);
    assert_eq!(counts(&document), [(8, 6, 8.0)]);
    assert_textures_stayed(&document);
}

#[test]
fn the_knife_cuts_what_is_seen_or_right_through() {
    let stroke = Stroke([-3.0, 3.0].map(|x| Ray { origin: dvec3(x, x / 6.0, 9.0), direction: DVec3::NEG_Z }));
    for (through, wanted) in [(false, (10, 7, 8.0)), (true, (12, 10, 8.0))] {
        let mut document = with(Primitive::Box);
        edit(&mut document, |draft| ops::knife(draft, &[stroke], through));
        assert_eq!((counts(&document), shapes(document.robot())), (vec![wanted], vec![Shape::Convex]));
        assert_textures_stayed(&document);
    }
}

#[test]
fn subdividing_is_taken_back_by_dissolving() {
    let mut document = with(Primitive::Box);
    edit(&mut document, |draft| ops::subdivide(draft, 2));
    assert_eq!(counts(&document), [(98, 96, 8.0)]);
    assert_textures_stayed(&document);
    edit(&mut document, ops::dissolve);
    assert_eq!(counts(&document), [(8, 6, 8.0)]);
}

#[test]
fn a_region_is_inset_and_extruded_as_one() {
    let mut document = with(Primitive::Box);
    select(&mut document, Level::Polygon, |point| point.z == 1.0);
    edit(&mut document, |draft| ops::subdivide(draft, 1));
    edit(&mut document, |draft| ops::inset(draft, 0.5));
    assert_eq!(counts(&document), [(21, 17, 8.0)]);
    assert_textures_stayed(&document);
    edit(&mut document, |draft| ops::extrude(draft, 2.0));
    assert_eq!((counts(&document).len(), volume(&document)), (2, 10.0));

    let mut document = with(Primitive::Box);
    select(&mut document, Level::Polygon, |point| point != DVec3::NEG_ONE);
    edit(&mut document, |draft| ops::inset(draft, 0.25));
    assert_eq!(counts(&document), [(14, 12, 8.0)], "three sides round a corner get one border");
    assert_textures_stayed(&document);
}

#[test]
fn a_bridge_joins_two_chunks_or_tunnels_through_one() {
    for (keep_convex, count) in [(true, 3), (false, 1)] {
        let mut document = with(Primitive::Box);
        document.rules.keep_convex = keep_convex;
        add(&mut document, Primitive::Prism, [0.0, 4.0, 0.0], [2.0; 3]);
        let apart = volume(&document);
        select(&mut document, Level::Polygon, |point| point.y == 1.0 || point.y == 3.0);
        edit(&mut document, |draft| ops::bridge(draft, &Progress::default()));
        assert_eq!(chunks(&document).len(), count);
        assert!(!shapes(document.robot()).contains(&Shape::Open) && (6.0..8.0).contains(&(volume(&document) - apart)));

        let mut document = with(Primitive::Box);
        document.rules.keep_convex = keep_convex;
        document.select(|state| state.set_level(Level::Polygon));
        edit(&mut document, |draft| ops::inset_each(draft, 0.5));
        select(&mut document, Level::Polygon, |point| point.x.abs() == 0.5 && point.y.abs() == 0.5);
        edit(&mut document, |draft| ops::bridge(draft, &Progress::default()));
        assert_eq!((volume(&document), chunks(&document).len()), (6.0, if keep_convex { 4 } else { 1 }));
    }
}

#[test]
fn booleans_give_the_right_volumes_also_where_faces_coincide() {
    // Over a corner, flush with two sides, and as a pocket.
    for (centre, size, shared) in
        [([1.0; 3], [2.0; 3], 1.0), ([1.0, 0.0, 0.0], [2.0; 3], 4.0), ([0.0, 0.0, 1.0], [1.0; 3], 0.5)]
    {
        for keep_convex in [true, false] {
            let mut document = with(Primitive::Box);
            document.rules.keep_convex = keep_convex;
            add(&mut document, Primitive::Box, centre, size);
            let both = volume(&document);
            let progress = &Progress::default();
            let check = |document: &mut Document, wanted: f64| {
                assert_eq!(volume(document), wanted);
                let shapes = shapes(document.robot());
                assert!(if keep_convex {
                    shapes.iter().all(|&it| it == Shape::Convex)
                } else {
                    shapes.len() == 1 && shapes[0] != Shape::Open
                });
                document.undo();
                select(document, Level::Chunk, |_| true);
            };
            edit(&mut document, |draft| ops::subtract(draft, false, progress));
            assert_textures_stayed(&document);
            check(&mut document, 8.0 - shared);
            edit(&mut document, |draft| ops::union(draft, progress));
            check(&mut document, both - shared);
            edit(&mut document, |draft| ops::intersect(draft, progress));
            check(&mut document, shared);
        }
    }
}

#[test]
fn a_cut_that_touches_nothing_or_leaves_a_hollow_is_refused() {
    for (centre, reason) in [([0.0, 1.5, 0.0], "passes into no"), ([0.0; 3], "hollow")] {
        let mut document = with(Primitive::Box);
        add(&mut document, Primitive::Box, centre, [1.0; 3]);
        assert!(
            document
                .edit("Cut", |draft| ops::subtract(draft, false, &Progress::default()))
                .unwrap_err()
                .reason
                .contains(reason)
        );
    }
}

#[test]
fn joined_chunks_are_not_hulled_and_separate_again() {
    let mut document = with(Primitive::Box);
    add(&mut document, Primitive::Box, [0.0, 4.0, 0.0], [2.0; 3]);
    select(&mut document, Level::Chunk, |_| true);
    edit(&mut document, ops::join);
    select(&mut document, Level::Point, |point| point.y == 5.0);
    shift(&mut document, DVec3::Y).unwrap();
    assert_eq!(counts(&document), [(16, 12, 20.0)]);
    select(&mut document, Level::Chunk, |_| true);
    edit(&mut document, ops::separate);
    assert_eq!(counts(&document), [(8, 6, 8.0), (8, 6, 12.0)]);
}

#[test]
fn texture_lock_keeps_the_size_of_texels() {
    let density = |chunk: &Chunk| {
        let shown = |face: &matcen::model::Polygon| {
            polygon::area(&face.corners.iter().map(|it| it.uv.extend(0.0)).collect::<Vec<_>>())
        };
        chunk
            .polygons
            .iter()
            .map(|face| (shown(face) / polygon::area(&chunk.outline(face)) * 1e6).round() / 1e6)
            .collect::<Vec<_>>()
    };
    for is_locked in [true, false] {
        let mut document = with(Primitive::Box);
        document.rules.texture_lock = is_locked;
        edit(&mut document, |draft| ops::transform(draft, &DAffine3::from_scale(dvec3(2.0, 1.0, 1.0))));
        select(&mut document, Level::Edge, |point| point.y == 1.0 && point.z == 1.0);
        shift(&mut document, dvec3(0.0, 2.0, 0.5)).unwrap();
        assert_eq!(density(chunks(&document)[0]) == [0.25; 6], is_locked);
    }
}

#[test]
fn a_prism_takes_other_sides_until_it_is_reshaped() {
    let mut document = with(Primitive::Prism);
    let at = first(&document);
    let motion = DAffine3::from_rotation_x(1.0) * DAffine3::from_scale(dvec3(1.0, 3.0, 1.0));
    edit(&mut document, |draft| ops::transform(draft, &motion));
    edit(&mut document, |draft| ops::set_sides(draft, at, 5));
    let prism = chunks(&document)[0];
    assert_eq!((RoundShape::of(prism).unwrap().sides, Topology::of(prism).edges.len()), (5, 15));
    assert!(prism.points.iter().all(|&point| (motion.inverse().transform_point3(point).y.abs() - 1.0).abs() < 1e-6));
    document.select(|state| state.select([Item::Point(at, PointId(0))]));
    edit(&mut document, |draft| ops::transform(draft, &DAffine3::from_scale(DVec3::splat(1.2))));
    assert!(RoundShape::of(chunks(&document)[0]).is_none());
}
