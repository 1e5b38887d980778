//! New shapes.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat4, DVec3, DVec4, dvec3};

use crate::edit::solid::{self, LoosePolygon};
use crate::edit::{ChunkRef, Draft, Item, Outcome, symmetry};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Plane, polygon};
use crate::model::{Chunk, Corner, MaterialId, Polygon, Topology, limits};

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
    pub(crate) fn is_round(self) -> bool {
        matches!(self, Self::Prism | Self::Cone | Self::Sphere)
    }

    /// Its points, between -1 and 1.
    fn points(self, sides: usize) -> Vec<DVec3> {
        let square = |y: f64| [dvec3(-1., y, -1.), dvec3(1., y, -1.), dvec3(1., y, 1.), dvec3(-1., y, 1.)];
        // The ring is turned by half a side, so that a flat side faces forward and the shape is symmetric.
        let ring = |y: f64, radius: f64| {
            // If the number of sides is a multiple of four, the flat sides touch the bounding box, and the corners
            // reach further.
            let radius = if sides.is_multiple_of(4) { radius / libm::cos(PI / sides as f64) } else { radius };
            let angles = (0..sides).map(move |side| (side as f64 + 0.5) * TAU / sides as f64);
            angles.map(move |angle| dvec3(libm::sin(angle) * radius, y, libm::cos(angle) * radius))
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
                latitudes
                    .flat_map(|angle| ring(libm::cos(angle), libm::sin(angle)))
                    .chain([DVec3::Y, DVec3::NEG_Y])
                    .collect()
            }
        }
    }
}

/// A shape between -1 and 1, moved by `motion`. Its points keep the order of [`Primitive::points`], by which
/// [`RoundShape::of`] recognises it.
fn build_shape(shape: Primitive, sides: usize, motion: &DAffine3, material: MaterialId) -> Outcome<Chunk> {
    let unit = solid::hull(&shape.points(sides), &Tolerance::for_radius(1.0));
    let mut chunk = solid::transformed(&unit.ok_or("A shape needs at least three sides.")?, motion);
    let area: f64 = chunk.polygons.iter().map(|face| polygon::area(&chunk.outline(face))).sum();
    if chunk.volume() <= area * solid::own_tolerance(&chunk).flat {
        return Err("A shape needs width, height and depth.".into());
    }
    for face in &mut chunk.polygons {
        face.material = material;
        solid::project_uvs(&chunk.points, face);
    }
    Ok(chunk)
}

/// Adds a shape to the active submodel, and selects it.
pub fn add_primitive(draft: &mut Draft, shape: Primitive, sides: usize, centre: DVec3, size: DVec3) -> Outcome {
    let motion = DAffine3::from_translation(centre) * DAffine3::from_scale(size / 2.0);
    let chunk = build_shape(shape, sides, &motion, draft.usual_material())?;
    let at = draft.add(draft.active, chunk);
    draft.select([Item::Chunk(at)]);
    Ok(())
}

/// A prism, cone or sphere that has at most been moved, turned and scaled since it was added.
#[derive(Clone, Copy, Debug)]
pub struct RoundShape {
    shape: Primitive,
    /// The number of sides round its axis.
    pub sides: usize,
    model_from_shape: DAffine3,
}

impl RoundShape {
    /// Recognises a chunk as a prism, cone or sphere. It looks only at the points, so it works for copies, twins and
    /// saved robots too.
    pub fn of(chunk: &Chunk) -> Option<Self> {
        let round = Primitive::ALL.into_iter().filter(|shape| shape.is_round());
        let kinds = round.flat_map(|shape| (3..=limits::CORNERS).map(move |sides| (shape, sides)));
        kinds.filter(|&(_, sides)| [0, 1, 2].iter().any(|poles| chunk.points.len() % sides == *poles)).find_map(
            |(shape, sides)| {
                let unit = Some(shape.points(sides)).filter(|unit| unit.len() == chunk.points.len())?;
                let pairs = || unit.iter().zip(&chunk.points).map(|(from, to)| (from.extend(1.0), to.extend(1.0)));
                let outer = |a: DVec4, b: DVec4| DMat4::from_cols(a * b.x, a * b.y, a * b.z, a * b.w);
                let spread: DMat4 = pairs().map(|(from, _)| outer(from, from)).sum();
                let model_from_shape =
                    DAffine3::from_mat4(pairs().map(|(from, to)| outer(to, from)).sum::<DMat4>() * spread.inverse());
                let slack = solid::own_tolerance(chunk).flat;
                let fits = unit
                    .iter()
                    .zip(&chunk.points)
                    .all(|(&from, &to)| model_from_shape.transform_point3(from).distance(to) <= slack);
                (fits && Topology::of(chunk).is_sealed()).then_some(Self { shape, sides, model_from_shape })
            },
        )
    }
}

/// Rebuilds a [`RoundShape`] with another number of sides. Each new polygon is painted like the old one that faced most
/// nearly the same way.
pub fn set_sides(draft: &mut Draft, at: ChunkRef, sides: usize) -> Outcome {
    let before = draft.robot[at].clone();
    let round = RoundShape::of(&before).ok_or("This chunk has been reshaped, so its sides can no longer be set.")?;
    let mut chunk = build_shape(round.shape, sides, &round.model_from_shape, MaterialId(0))?;
    if symmetry::images(draft, &before).is_some() && symmetry::images(draft, &chunk).is_none() {
        // A shape is symmetric across its own X axis, so that axis is aligned with the robot's X to keep the robot
        // symmetric.
        let across = round.model_from_shape.inverse().transform_vector3(DVec3::X);
        let turn = DAffine3::from_rotation_y(libm::atan2(-across.z, across.x));
        chunk = build_shape(round.shape, sides, &(round.model_from_shape * turn), MaterialId(0))?;
    }
    let normal = |chunk: &Chunk, face: &Polygon| polygon::area_vector(&chunk.outline(face)).normalize_or_zero();
    let repainted = |face: &Polygon| {
        let like =
            before.polygons.iter().min_by_key(|old| normal(&before, old).distance(normal(&chunk, face)).to_bits())?;
        let corners = face.corners.iter().map(|corner| Corner { uv: like.spot().unwrap_or(corner.uv), ..*corner });
        Some(Polygon { corners: corners.collect(), ..*like })
    };
    chunk.polygons = chunk.polygons.iter().filter_map(repainted).collect();
    draft.replace(at, chunk);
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
    let sheet = solid::assemble([LoosePolygon::projected(&outline, draft.usual_material())]);
    if sheet.polygons.is_empty() {
        return Err("An outline needs three corners that are not in a line.".into());
    }
    let at = draft.add(draft.active, sheet);
    let polygons = crate::edit::Level::Polygon.items(&draft.robot, at);
    draft.select(polygons);
    Ok(())
}
