//! New shapes.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, dvec3};

use crate::edit::solid::{self, LoosePolygon};
use crate::edit::{Draft, Item, Outcome};
use crate::geometry::{Plane, polygon};

/// A convex shape to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// Six quads.
    Box,
    /// A box whose top slopes down to the front.
    Wedge,
    /// On a square base.
    Pyramid,
    /// An upright cylinder with flat sides.
    Prism,
    /// With flat sides.
    Cone,
    /// Rings of quads between two poles.
    Sphere,
}

impl Primitive {
    /// Every one.
    pub const ALL: [Self; 6] = [Self::Box, Self::Wedge, Self::Pyramid, Self::Prism, Self::Cone, Self::Sphere];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["box", "wedge", "pyramid", "prism", "cone", "sphere"][self as usize]
    }

    /// Whether its number of sides can be chosen.
    pub fn is_round(self) -> bool {
        matches!(self, Self::Prism | Self::Cone | Self::Sphere)
    }

    /// Its points, between -1 and 1.
    fn points(self, sides: usize) -> Vec<DVec3> {
        let square = |y: f64| [dvec3(-1., y, -1.), dvec3(1., y, -1.), dvec3(1., y, 1.), dvec3(-1., y, 1.)];
        // Half a step round, so that a flat side faces forward and the shape mirrors itself.
        let ring = |y: f64, radius: f64| {
            // With flat sides on all four sides, those touch the box instead of the corners.
            let radius = if sides.is_multiple_of(4) { radius / (PI / sides as f64).cos() } else { radius };
            let angles = (0..sides).map(move |side| (side as f64 + 0.5) * TAU / sides as f64);
            angles.map(move |angle| dvec3(angle.sin() * radius, y, angle.cos() * radius))
        };
        match self {
            Self::Box => [square(-1.), square(1.)].concat(),
            Self::Wedge => [&square(-1.)[..], &square(1.)[..2]].concat(),
            Self::Pyramid => [&square(-1.)[..], &[DVec3::Y]].concat(),
            Self::Prism => ring(-1., 1.).chain(ring(1., 1.)).collect(),
            Self::Cone => ring(-1., 1.).chain([DVec3::Y]).collect(),
            Self::Sphere => {
                let bands = (sides / 2).max(3);
                let latitudes = (1..bands).map(|band| band as f64 * PI / bands as f64);
                latitudes.flat_map(|angle| ring(angle.cos(), angle.sin())).chain([DVec3::Y, DVec3::NEG_Y]).collect()
            }
        }
    }
}

/// Adds a shape to the active submodel, and selects it.
pub fn add_primitive(draft: &mut Draft, shape: Primitive, sides: usize, centre: DVec3, size: DVec3) -> Outcome {
    let points: Vec<DVec3> = shape.points(sides).into_iter().map(|point| centre + point * size / 2.0).collect();
    let chunk = solid::painted_hull(&points, &[], draft.first_material());
    let at = draft.add(draft.active, chunk.ok_or("A shape needs width, height, depth and at least three sides.")?);
    draft.select([Item::Chunk(at)]);
    Ok(())
}

/// Adds a flat outline as legal polygons that face along `plane`'s normal, and selects them.
pub fn add_outline(draft: &mut Draft, outline: &[DVec3], plane: &Plane) -> Outcome {
    let mut outline: Vec<DVec3> = outline.iter().map(|&corner| plane.project(corner)).collect();
    if polygon::area_vector(&outline).dot(plane.normal) < 0.0 {
        outline.reverse();
    }
    let edges: Vec<(DVec3, DVec3)> = polygon::edges(&outline).collect();
    let parts = |(a, b): (DVec3, DVec3), (c, d): (DVec3, DVec3)| {
        (b - a).cross(c - a).dot(plane.normal) * (b - a).cross(d - a).dot(plane.normal) < 0.0
    };
    if edges.iter().any(|&one| edges.iter().any(|&other| parts(one, other) && parts(other, one))) {
        return Err("The outline crosses itself. Take back corners with Backspace.".into());
    }
    let sheet = solid::assemble([LoosePolygon::projected(&outline, draft.first_material())]);
    if sheet.polygons.is_empty() {
        return Err("An outline needs three corners that are not in a line.".into());
    }
    let at = draft.add(draft.active, sheet);
    let polygons = crate::edit::Level::Polygon.items(&draft.robot, at);
    draft.select(polygons);
    Ok(())
}
