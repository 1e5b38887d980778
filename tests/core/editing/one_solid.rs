//! Convex chunks that touch are one solid to the tools.

use glam::{DVec3, dvec3};
use matcen::edit::ops::{self, Primitive};
use matcen::edit::paint::faces_of;
use matcen::edit::{ChunkRef, Document, EdgePath, Item, Level};
use matcen::geometry::polygon;
use matcen::model::{PointId, Shape};

use super::{add, assert_legal, chunks, edit, is_symmetric, select, shapes, shift, volume, with};

/// A box from -1 to 1, and another on top of it.
fn tower(symmetry: bool) -> Document {
    let mut document = with(Primitive::Box);
    document.rules.symmetry = symmetry;
    add(&mut document, Primitive::Box, [0.0, 2.0, 0.0], [2.0; 3]);
    document
}

/// The top front edge of the upper box.
fn top_edge(document: &Document) -> (ChunkRef, [PointId; 2]) {
    let at = ChunkRef::all(document.robot()).last().unwrap();
    let point = |x: f64| document.robot()[at].points.iter().position(|&point| point == dvec3(x, 3.0, 1.0)).unwrap();
    (at, [-1.0, 1.0].map(|x| PointId::at(point(x))))
}

fn selected_area(document: &Document) -> f64 {
    let robot = document.robot();
    let polygons = document.state().selection.polygons(robot);
    let areas = polygons.iter().flat_map(|(&at, ids)| ids.iter().map(move |&id| robot[at].outline(&robot[at][id])));
    (areas.map(|outline| polygon::area(&outline)).sum::<f64>() * 1e4).round() / 1e4
}

#[test]
fn a_loop_is_cut_selected_and_slid_over_both_pieces() {
    let mut document = tower(false);
    let (at, ends) = top_edge(&document);
    document.select(|state| {
        state.level = Level::Polygon;
        state.select(state.edge_path_through(at, ends, EdgePath::Ring));
    });
    assert_eq!(selected_area(&document), 24.0, "the band goes round the outside");

    edit(&mut document, |draft| ops::loop_cut(draft, at, ends, &[0.75]));
    let places_of_cut =
        |document: &Document| Vec::from_iter(document.robot().points().map(|point| point.x).filter(|x| x.abs() < 1.0));
    assert_eq!(places_of_cut(&document), [0.5; 8]);
    let cut = document.state().selection.clone();
    let Some(Item::Edge(at, ends)) = cut.iter().next() else { panic!("the cut is not selected") };
    document.select(|state| state.select(state.edge_path_through(at, ends, EdgePath::Loop)));
    assert_eq!(document.state().selection, cut);

    edit(&mut document, |draft| ops::slide_edges(draft, 0.5));
    let slid = places_of_cut(&document);
    assert!(slid[0] != 0.5 && slid == [slid[0]; 8] && volume(&document) == 16.0, "{slid:?}");
}

#[test]
fn a_point_that_two_pieces_share_moves_in_both_unless_the_rule_is_off() {
    for (keep_convex, symmetry, moved) in [(true, false, 2), (true, true, 4), (false, false, 1)] {
        let mut document = tower(symmetry);
        document.rules.keep_convex = keep_convex;
        select(&mut document, Level::Point, |point| point == DVec3::ONE);
        document.select(|state| state.selection = state.selection.iter().take(1).collect());
        shift(&mut document, DVec3::Z).unwrap();
        assert_eq!(document.robot().points().filter(|point| point.z == 2.0).count(), moved);
    }
}

#[test]
fn a_bevel_of_both_pieces_leaves_no_groove_between_them() {
    for symmetry in [false, true] {
        let mut whole = Document::new(Default::default());
        add(&mut whole, Primitive::Box, [0.0, 1.0, 0.0], [2.0, 4.0, 2.0]);
        let mut pieces = tower(symmetry);
        for document in [&mut whole, &mut pieces] {
            select(document, Level::Chunk, |_| true);
            edit(document, |draft| ops::bevel(draft, 0.25, 2));
        }
        assert_eq!((volume(&pieces), pieces.state().selection.len()), (volume(&whole), chunks(&pieces).len()));
    }
}

#[test]
fn a_patch_over_both_pieces_gets_one_border() {
    for symmetry in [false, true] {
        let mut document = tower(symmetry);
        select(&mut document, Level::Polygon, |point| point.x == 1.0);
        edit(&mut document, |draft| ops::inset(draft, 0.25));
        assert_legal(document.state());
        assert!(faces_of(document.robot()).all(|face| face.material.index() == 0));
        assert_eq!((volume(&document), selected_area(&document)), (16.0, 1.5 * 3.5));
        edit(&mut document, |draft| ops::extrude(draft, 1.0));
        assert_eq!(volume(&document), 16.0 + 5.25 * if symmetry { 2.0 } else { 1.0 });
        assert!(shapes(document.robot()).iter().all(|&shape| shape == Shape::Convex));
        assert_eq!(is_symmetric(document.robot()), symmetry);
    }
}
