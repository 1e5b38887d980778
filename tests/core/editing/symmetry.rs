//! X symmetry, and the pivots of limbs.

use glam::{DAffine3, DVec3, dvec3};
use matcen::edit::ops::{self, Primitive};
use matcen::edit::{Document, Item, Level};
use matcen::geometry::{Bounds, Ray};
use matcen::model::{Shape, SubmodelId};
use matcen::report::Progress;

use super::{add, chunks, edit, is_symmetric, select, shapes, shift, volume, with};

fn body() -> Document {
    let mut document = with(Primitive::Box);
    document.rules.symmetry = true;
    document
}

fn make_submodel(document: &mut Document) {
    edit(document, |draft| ops::add_submodel(draft, draft.active, &draft.selection.chunks(&draft.robot)));
}

fn pivots(document: &Document) -> Vec<DVec3> {
    document.robot().submodels.iter().map(|part| (part.joint.pivot * 1e6).round() / 1e6).collect()
}

fn middles(document: &Document, part: u32) -> Vec<f64> {
    document.robot()[SubmodelId(part)].chunks.iter().map(|chunk| chunk.bounds().centre().x).collect()
}

/// A leg on each side, which hangs from the top of the body's flank.
fn with_legs(x: f64) -> Document {
    let mut document = body();
    add(&mut document, Primitive::Box, [x, -1.5, 0.0], [1.0, 4.0, 1.0]);
    make_submodel(&mut document);
    document
}

#[test]
fn only_the_chosen_side_stays_selected() {
    for side in [1.0, -1.0] {
        let mut document = body();
        select(&mut document, Level::Polygon, |point| point.x == side);
        edit(&mut document, |draft| ops::inset(draft, 0.5));
        edit(&mut document, |draft| ops::extrude(draft, 1.0));
        let axes = ops::extrusion_axes(document.state()).unwrap();
        assert_eq!(axes, [Ray { origin: DVec3::X * 2.0 * side, direction: DVec3::X * side }]);
        assert_eq!(volume(&document), 10.0);
    }
}

#[test]
fn one_command_makes_both_limbs_with_their_pivots_where_they_meet_the_body() {
    // Flush on either side, and sunk in.
    for (x, pivot) in
        [(1.5, dvec3(1.0, -0.25, 0.0)), (-1.5, dvec3(-1.0, -0.25, 0.0)), (1.25, dvec3(0.982143, -0.357143, 0.0))]
    {
        assert_eq!(pivots(&with_legs(x)), [DVec3::ZERO, pivot, pivot.with_x(-pivot.x)]);
    }
    let mut document = with_legs(1.5);
    edit(&mut document, |draft| ops::rename(draft, SubmodelId(1), "Leg.R"));
    assert_eq!(document.robot()[SubmodelId(2)].name, "Leg.L");
    let apart = pivots(&with_legs(2.0))[1];
    assert!(apart.x == 1.5 && apart.y > -1.0, "{apart}");
}

#[test]
fn a_foot_belongs_to_the_leg_on_its_own_side() {
    for start in [0.0, 1.5] {
        let mut document = with_legs(1.5);
        add(&mut document, Primitive::Box, [start, -4.0, 0.0], [1.0; 3]);
        shift(&mut document, DVec3::X * (-1.5 - start)).unwrap();
        assert_eq!([1, 2].map(|part| middles(&document, part)), [[1.5; 2], [-1.5; 2]]);
        assert_eq!(document.state().selection.single().map(Item::part), Some(SubmodelId(2)));

        make_submodel(&mut document);
        let parents: Vec<_> = document.robot().submodels[3..].iter().map(|part| part.joint.parent.unwrap().0).collect();
        assert_eq!((parents, pivots(&document)[3]), (vec![2, 1], dvec3(-1.5, -3.5, 0.0)));
        edit(&mut document, |draft| ops::delete_submodel(draft, SubmodelId(1)));
        assert_eq!((document.robot().submodels.len(), is_symmetric(document.robot())), (3, true));
    }
}

#[test]
fn sockets_are_cut_on_both_sides_into_pieces_that_mirror_each_other() {
    let mut document = body();
    add(&mut document, Primitive::Box, [1.0, 0.25, 0.0], [1.0; 3]);
    edit(&mut document, |draft| ops::subtract(draft, false, &Progress::default()));
    assert_eq!((volume(&document), is_symmetric(document.robot())), (7.0, true));
    assert!(
        shapes(document.robot()).iter().all(|&shape| shape == Shape::Convex) && chunks(&document).len() <= 5,
        "{:?}",
        super::counts(&document)
    );
}

#[test]
fn a_ring_takes_in_the_twin_that_stands_in_it() {
    let mut document = body();
    add(&mut document, Primitive::Box, [0.5, 0.0, 2.0], [0.25, 0.25, 2.0]);
    edit(&mut document, |draft| ops::radial_array(draft, &Ray { origin: DVec3::ZERO, direction: DVec3::Z }, 6));
    assert_eq!((chunks(&document).len(), document.state().selection.len()), (7, 6));
    edit(&mut document, |draft| ops::transform(draft, &DAffine3::from_translation(DVec3::Z)));
    assert_eq!(document.robot().points().collect::<Bounds>().max.z, 4.0);
}

#[test]
fn a_copy_in_the_same_place_keeps_a_twin_whichever_chunk_moves() {
    for moved in 1..=3 {
        let mut document = body();
        add(&mut document, Primitive::Box, [3.0, 0.0, 0.0], [1.0; 3]);
        edit(&mut document, |draft| ops::duplicate(draft, &DAffine3::IDENTITY));
        assert_eq!(middles(&document, 0), [0.0, 3.0, -3.0, 3.0]);
        document.select(|state| {
            state.level = Level::Chunk;
            let chunk = state.selectable().nth(moved);
            state.select(chunk);
        });
        shift(&mut document, DVec3::Y * 2.0).unwrap();
        let mut places = Vec::from_iter(chunks(&document).iter().map(|it| it.bounds().centre().truncate().to_array()));
        places.sort_by(|a, b| a.partial_cmp(b).unwrap());
        assert_eq!(places, [[-3.0, 0.0], [-3.0, 2.0], [0.0, 0.0], [3.0, 0.0], [3.0, 2.0]], "chunk {moved}");
    }
}
