//! A refusal shows the polygons that are in the way.

use glam::{DVec3, dvec3};
use matcen::edit::ops::{self, Primitive};
use matcen::edit::{Document, Draft, Level, Outcome};
use matcen::geometry::polygon;

use super::{add, edit, select, with};

/// The middles of the polygons that the refusal of an operation shows.
#[track_caller]
fn in_the_way(document: &mut Document, operation: impl FnOnce(&mut Draft) -> Outcome) -> Vec<DVec3> {
    let refusal = document.edit("Edit", operation).unwrap_err();
    refusal.in_the_way.iter().map(|outline| (polygon::centre(outline) * 1e4).round() / 1e4).collect()
}

#[test]
fn an_inset_shows_the_one_polygon_that_is_too_narrow() {
    let mut document = with(Primitive::Box);
    add(&mut document, Primitive::Box, [4.0, 0.0, 0.0], [0.5, 2.0, 2.0]);
    select(&mut document, Level::Polygon, |point| point.y == 1.0);
    assert_eq!(in_the_way(&mut document, |draft| ops::inset(draft, 0.5)), [dvec3(4.0, 1.0, 0.0)]);
}

#[test]
fn a_dent_or_a_pit_shows_the_polygons_that_would_be_hollow() {
    let mut document = with(Primitive::Box);
    select(&mut document, Level::Polygon, |point| point.y == 1.0);
    edit(&mut document, |draft| ops::inset(draft, 0.5));
    assert_eq!(in_the_way(&mut document, |draft| ops::extrude(draft, -0.5)), [DVec3::Y]);
    let border = in_the_way(&mut document, |draft| ops::push(draft, -0.5));
    assert!(border.len() == 4 && border.iter().all(|middle| middle.with_y(0.0).length() == 0.75), "{border:?}");
}

#[test]
fn tools_that_need_a_sealed_chunk_show_the_polygons_round_its_hole() {
    let mut document = with(Primitive::Pyramid);
    select(&mut document, Level::Polygon, |point| point.y == -1.0);
    edit(&mut document, ops::delete);
    select(&mut document, Level::Chunk, |_| true);
    assert_eq!(in_the_way(&mut document, |draft| ops::split_into_convex(draft, &Default::default())).len(), 4);
    assert_eq!(in_the_way(&mut document, |draft| ops::subtract(draft, false, &Default::default())).len(), 4);
    assert_eq!(in_the_way(&mut document, |draft| ops::bevel(draft, 0.1, 1)).len(), 1);
}
