//! Edits that keep paint and count right under symmetry, edge tools, wider selections, and changing the last operation.

use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3, dvec3};
use matcen::edit::ops::{self, Primitive};
use matcen::edit::paint::{self, Face, Unwrapping};
use matcen::edit::{Document, Item, Level};
use matcen::game::Game;
use matcen::geometry::{Ray, polygon};
use matcen::model::{Robot, Shape};

use super::{add, assert_legal, chunks, edit, is_symmetric, select, shapes, volume, with};

/// Panics unless every polygon of `before` that an edit did not come `near` is still there, with the same paint.
#[track_caller]
fn assert_paint_kept(before: &Robot, after: &Robot, is_near: impl Fn(&Face) -> bool) {
    let faces = Vec::from_iter(paint::faces_of(after));
    let mut compared = 0;
    for old in paint::faces_of(before).filter(|face| !is_near(face)) {
        let middle = polygon::centre(&old.outline);
        for point in old.outline.iter().map(|corner| corner.lerp(middle, 0.31)) {
            let holds = |face: &&Face| {
                face.normal.dot(old.normal) > 0.999
                    && (point - face.outline[0]).dot(face.normal).abs() < 1e-3
                    && polygon::contains(&face.outline, face.normal, point)
            };
            let same = |new: &Face| new.material == old.material && new.uv_at(point).distance(old.uv_at(point)) < 2e-3;
            if faces.iter().any(|face| holds(&face)) {
                assert!(faces.iter().filter(holds).any(same), "the paint at {point} changed");
                compared += 1;
            }
        }
    }
    assert!(compared > 0);
}

#[test]
fn random_edits_leave_the_paint_of_untouched_surface_alone_with_and_without_symmetry() {
    let mut made = [0; 8];
    for seed in 0..160 {
        let mut rng = Rng::with_seed(seed);
        let mut document = with(Primitive::Box);
        document.rules.symmetry = true;
        add(&mut document, Primitive::Prism, [2.0, 0.5, 0.0], [1.0, 2.0, 1.0]);
        if seed % 2 == 1 {
            // The box and this one are pieces of one solid.
            add(&mut document, Primitive::Box, [0.0, 0.0, -2.0], [2.0; 3]);
        }
        document.select(|state| state.select([]));
        // Unwrapping gives the two sides different paint.
        edit(&mut document, |draft| paint::unwrap(draft, &Game::default(), &Unwrapping::default()));
        document.rules.symmetry = seed % 4 != 0;
        document.rules.keep_convex = seed % 3 == 0;
        let kind = rng.usize(..made.len());
        document.select(|state| {
            state.level = if kind < 3 { Level::Edge } else { Level::Polygon };
            state.select(rng.choice(Vec::from_iter(state.selectable())));
        });
        let before = document.state().clone();
        let points = before.selection.points(&before.robot);
        let touched = Vec::from_iter(points.iter().flat_map(|(&at, ids)| ids.iter().map(move |&id| (at, id))));
        let amount = 0.05 + rng.f64() / 5.0;
        let outcome = document.edit("Edit", |draft| match kind {
            0 => ops::bevel(draft, amount, 1 + seed as usize % 3),
            1 => ops::slide_edges(draft, amount),
            2 => ops::transform_proportionally(draft, &DAffine3::from_translation(DVec3::Y * amount), 0.3),
            3 => ops::extrude(draft, amount),
            4 => ops::inset(draft, amount / 2.0),
            5 => ops::subdivide(draft, 1),
            6 => ops::push(draft, amount),
            _ => ops::new_submodel(draft),
        });
        if outcome.is_ok() {
            println!("seed {seed}, operation {kind}");
            made[kind] += 1;
            assert_legal(document.state());
            let is_touched = |corner: &DVec3| {
                touched
                    .iter()
                    .map(|&(at, id)| before.robot[at][id])
                    .any(|it| it.with_x(it.x.abs()).distance(corner.with_x(corner.x.abs())) < 1e-3)
            };
            // A bevel and a cut leave even their neighbours' paint where it is.
            assert_paint_kept(&before.robot, document.robot(), |face| {
                ![0, 5].contains(&kind) && face.outline.iter().any(is_touched)
            });
        }
    }
    assert!(made.iter().all(|&count| count > 0), "{made:?}");
}

#[test]
fn the_rim_of_a_pit_is_one_loop_and_is_chamfered_whether_or_not_the_box_is_kept_convex() {
    for (keep_convex, symmetry) in [(true, false), (true, true), (false, false)] {
        let mut document = with(Primitive::Box);
        document.rules.keep_convex = keep_convex;
        document.rules.symmetry = symmetry;
        edit(&mut document, |draft| ops::add_primitive(draft, Primitive::Prism, 8, DVec3::Y, DVec3::ONE));
        edit(&mut document, |draft| ops::subtract(draft, false, &Default::default()));
        let before = volume(&document);
        let pieces = chunks(&document).len();
        select(&mut document, Level::Edge, |point| point.y == 1.0 && point.with_y(0.0).length() < 0.6);
        if keep_convex {
            let Some(Item::Edge(at, ends)) = document.state().selection.iter().next() else { panic!("no rim") };
            document.select(|state| state.select(state.edge_path_through(at, ends, matcen::edit::EdgePath::Loop)));
        }
        edit(&mut document, |draft| ops::bevel(draft, 0.15, 1));
        assert_legal(document.state());

        // The chamfer takes a triangle that is swept round the octagon, whose sides are `apothem` from its middle.
        let apothem = ((8.0 - before) / 0.5 / (8.0 * std::f64::consts::FRAC_PI_8.tan())).sqrt();
        let removed = 0.15 * 0.15 / 2.0 * 16.0 * std::f64::consts::FRAC_PI_8.tan() * (apothem + 0.05);
        assert!((before - volume(&document) - removed).abs() < 5e-4, "{} for {removed}", before - volume(&document));
        assert!(chunks(&document).len() <= 2 * pieces);
    }
}

#[test]
fn a_bevel_or_a_cut_of_the_scarabs_socket_under_symmetry_changes_nothing_else() {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/core/data/scarab.matcen");
    let scarab = crate::support::open(&path);
    let mut document = Document::new(scarab.clone());
    document.rules.symmetry = true;
    select(&mut document, Level::Edge, |point| {
        point.z == 2.5 && point.x.abs() < 0.76 && (-0.81..0.41).contains(&point.y)
    });
    edit(&mut document, |draft| ops::bevel(draft, 0.08, 1));
    assert_paint_kept(&scarab, document.robot(), |_| false);
    assert!(chunks(&document)[0].points.iter().all(|point| point.x != 0.0), "the hull is not split down the middle");

    document.undo();
    document.rules.keep_convex = false;
    add(&mut document, Primitive::Box, [0.0, -0.2, 2.1], [0.3; 3]);
    edit(&mut document, |draft| ops::subtract(draft, false, &Default::default()));
    assert_paint_kept(&scarab, document.robot(), |_| false);
}

#[test]
fn a_ring_of_five_round_the_middle_has_five_chunks_under_symmetry() {
    for centre in [[2.0, 0.5, 0.0], [0.0, 2.0, 0.0]] {
        let mut document = Document::new(Robot::default());
        document.rules.symmetry = true;
        add(&mut document, Primitive::Box, centre, [0.5; 3]);
        edit(&mut document, |draft| ops::radial_array(draft, &Ray { origin: DVec3::ZERO, direction: DVec3::Z }, 5));
        assert_eq!(chunks(&document).len(), 5);
    }
}

#[test]
fn polygons_part_from_their_chunk_with_caps_for_a_new_submodel() {
    for symmetry in [false, true] {
        let mut document = with(Primitive::Box);
        document.rules.symmetry = symmetry;
        select(&mut document, Level::Polygon, |point| point.x > 0.0);
        edit(&mut document, |draft| ops::extrude(draft, 1.0));
        select(&mut document, Level::Polygon, |point| point.x >= 1.0);
        edit(&mut document, ops::new_submodel);
        let volumes =
            document.robot().submodels.iter().map(|part| part.chunks.iter().map(|it| it.volume()).sum::<f64>().round());
        assert_eq!(Vec::from_iter(volumes), [8.0, 4.0, 4.0][..2 + usize::from(symmetry)]);
        assert!(shapes(document.robot()).iter().all(|&shape| shape == Shape::Convex));
    }
}

#[test]
fn a_bevel_that_is_too_wide_is_clamped() {
    let mut document = with(Primitive::Box);
    edit(&mut document, |draft| ops::bevel(draft, 50.0, 1));
    assert_legal(document.state());
    assert_eq!((shapes(document.robot()), chunks(&document)[0].polygons.len()), (vec![Shape::Convex], 26));
}

#[test]
fn a_loop_slides_to_either_side_and_an_open_rim_is_extruded() {
    let mut document = with(Primitive::Box);
    edit(&mut document, |draft| ops::subdivide(draft, 1));
    let mut heights = [0.5, -0.5].map(|share| {
        select(&mut document, Level::Edge, |point| point.y == 0.0);
        edit(&mut document, |draft| ops::slide_edges(draft, share));
        let ring = Vec::from_iter(document.robot().points().map(|point| point.y).filter(|y| y.abs() < 1.0));
        assert!(ring.iter().all(|&y| y == ring[0]) && volume(&document) == 8.0, "{ring:?}");
        document.undo();
        ring[0]
    });
    heights.sort_by(f64::total_cmp);
    assert_eq!(heights, [-0.5, 0.5]);

    let mut document = with(Primitive::Box);
    select(&mut document, Level::Edge, |point| point.y > 0.0);
    assert!(document.edit("Extrude", |draft| ops::extrude_edges(draft, 1.0)).is_err());
    select(&mut document, Level::Polygon, |point| point.y > 0.0);
    edit(&mut document, ops::delete);
    select(&mut document, Level::Edge, |point| point.y > 0.0);
    edit(&mut document, |draft| ops::extrude_edges(draft, 1.0));
    edit(&mut document, ops::fill_holes);
    assert_eq!(volume(&document), 12.0);
}

#[test]
fn nearby_points_follow_a_proportional_move_and_selections_grow_and_shrink() {
    let mut document = with(Primitive::Box);
    document.rules.keep_convex = false;
    document.rules.symmetry = true;
    edit(&mut document, |draft| ops::subdivide(draft, 3));
    select(&mut document, Level::Point, |point| point == DVec3::Y);
    let count_after = |document: &mut Document, change: fn(&mut matcen::edit::State)| {
        document.select(change);
        document.state().selection.len()
    };
    assert_eq!(count_after(&mut document, matcen::edit::State::grow_selection), 5);
    assert_eq!(count_after(&mut document, matcen::edit::State::shrink_selection), 1);
    edit(&mut document, |draft| ops::transform_proportionally(draft, &DAffine3::from_translation(DVec3::Y), 1.0));
    let height = |x: f64| {
        document
            .robot()
            .points()
            .filter(|it| DVec2::new(it.x - x, it.z) == DVec2::ZERO)
            .map(|it| it.y)
            .fold(0.0, f64::max)
    };
    assert_eq!([0.0, 0.5, -0.5, 1.0].map(height), [2.0, 1.5, 1.5, 1.0]);
    assert!(is_symmetric(document.robot()));

    select(&mut document, Level::Polygon, |point| point.cmpge(dvec3(0.5, -2.0, 0.5)).all() && point.y == -1.0);
    assert_eq!(count_after(&mut document, matcen::edit::State::select_similar), 64);
}
