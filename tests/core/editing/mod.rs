//! The modelling operations, one by one and at random.

mod basics;
mod bent;
mod one_solid;
mod paint;
mod random;
mod refusals;
mod second_thoughts;
mod surface;
mod symmetry;
mod tools;

use glam::{DAffine3, DVec3};
use matcen::edit::ops::{self, Primitive};
use matcen::edit::{Document, Draft, Item, Level, Outcome, State};
use matcen::geometry::{Plane, polygon};
use matcen::model::{Chunk, Robot, Shape, Topology, limits};

fn edit(document: &mut Document, operation: impl FnOnce(&mut Draft) -> Outcome) {
    document.edit("Edit", operation).unwrap();
}

fn with(shape: Primitive) -> Document {
    let mut document = Document::new(Robot::default());
    edit(&mut document, |draft| ops::add_primitive(draft, shape, 8, DVec3::ZERO, DVec3::splat(2.0)));
    document
}

fn chunks(document: &Document) -> Vec<&Chunk> {
    document.robot().chunks().map(|(.., chunk)| &**chunk).collect()
}

fn shapes(robot: &Robot) -> Vec<Shape> {
    robot.chunks().map(|(.., chunk)| Topology::of(chunk).shape(chunk, robot.tolerance().flat)).collect()
}

/// Points, polygons and volume of each chunk.
fn counts(document: &Document) -> Vec<(usize, usize, f64)> {
    chunks(document).iter().map(|it| (it.points.len(), it.polygons.len(), (it.volume() * 1e3).round() / 1e3)).collect()
}

/// Selects the items of a level whose points all pass a test.
fn select(document: &mut Document, level: Level, test: impl Fn(DVec3) -> bool) {
    document.select(|state| {
        state.level = level;
        let passes = |item: &Item| {
            let chunk = &state.robot[item.chunk().unwrap()];
            item.points(chunk).iter().all(|&point| test(chunk[point]))
        };
        state.selection = state.selectable().filter(passes).collect();
    });
}

fn shift(document: &mut Document, by: DVec3) -> Outcome {
    document.edit("Move", |draft| ops::transform(draft, &DAffine3::from_translation(by)))
}

fn assert_legal(state: &State) {
    let robot = &state.robot;
    let tolerance = state.robot.tolerance();
    for (.., chunk) in robot.chunks() {
        assert!(!chunk.points.is_empty());
        for outline in chunk.polygons.iter().map(|face| chunk.outline(face)) {
            assert!((3..=limits::CORNERS).contains(&outline.len()), "{} corners", outline.len());
            assert!(polygon::area(&outline) > 0.0, "no area");
            assert!(polygon::warp(&outline) <= tolerance.flat, "warped");
            assert!(polygon::overhang(&outline) <= tolerance.flat, "concave");
        }
    }
    // Panics if the selection names anything that is gone.
    state.selection_bounds(|_| Plane::new(DVec3::X, DVec3::ZERO));
    assert!(state.active.index() < robot.submodels.len());
}

fn add(document: &mut Document, shape: Primitive, centre: [f64; 3], size: [f64; 3]) {
    edit(document, |draft| ops::add_primitive(draft, shape, 6, centre.into(), size.into()));
}

fn volume(document: &Document) -> f64 {
    (chunks(document).iter().map(|chunk| chunk.volume()).sum::<f64>() * 1e4).round() / 1e4
}

/// Whether every point has a mirror image.
fn is_symmetric(robot: &Robot) -> bool {
    let slack = robot.tolerance().flat;
    robot.points().all(|point| robot.points().any(|other| other.distance(point.with_x(-point.x)) <= slack))
}
