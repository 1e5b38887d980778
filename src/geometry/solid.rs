//! Which parts of a polygon lie inside a closed surface.
//!
//! The polygon is cut wherever the surface meets it, and each piece is then tested at one point by its winding
//! number. Unlike a BSP tree of the surface, that cuts little and forgives T-junctions and self-intersection.

use glam::{DVec2, DVec3};

use super::polygon::{self, Cut, Vertex};
use super::{Bounds, Facet, Plane, Side};

/// The space inside some outward-facing polygons.
#[derive(Clone, Debug)]
pub struct Solid {
    facets: Vec<(Facet, Bounds)>,
    bounds: Bounds,
}

/// Which side of a polygon is tested. It matters where the polygon lies in the solid's own surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// The front is tested, so such a polygon is inside if it faces into the solid.
    InFront,
    /// The back is tested, so such a polygon is inside if it faces the same way as the surface.
    Behind,
}

/// The pieces of a polygon. If it is all on one side, it is whole.
#[derive(Clone, Debug)]
pub struct Partition<V> {
    /// The pieces inside the solid.
    pub inside: Vec<Vec<V>>,
    /// The pieces outside the solid.
    pub outside: Vec<Vec<V>>,
}

impl FromIterator<Facet> for Solid {
    fn from_iter<I: IntoIterator<Item = Facet>>(facets: I) -> Self {
        let boxed = |facet: Facet| {
            let bounds = facet.corners.iter().copied().collect();
            (facet, bounds)
        };
        let facets: Vec<(Facet, Bounds)> = facets.into_iter().map(boxed).collect();
        Self { bounds: facets.iter().fold(Bounds::EMPTY, |all, facet| all.union(facet.1)), facets }
    }
}

impl Solid {
    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    pub(crate) fn facets(&self) -> impl Iterator<Item = &Facet> {
        self.facets.iter().map(|facet| &facet.0)
    }

    /// Its volume, or roughly so if it is not quite closed.
    pub fn volume(&self) -> f64 {
        let cone = |facet: &Facet| -facet.plane.distance(self.bounds.centre()) * polygon::area(&facet.corners) / 3.0;
        self.facets().map(cone).sum()
    }

    /// Whether `point` is inside: whether the winding number of the surface round it is more than one half.
    pub fn contains(&self, point: DVec3) -> bool {
        if !self.bounds.meets(&Bounds { min: point, max: point }, 0.0) {
            return false;
        }
        let mut sum = AngleSum { direction: DVec2::X, turns: 0 };
        for facet in self.facets() {
            let first = facet.corners[0] - point;
            for pair in facet.corners[1..].windows(2) {
                sum.add(half_solid_angle([first, pair[0] - point, pair[1] - point]));
            }
        }
        // A winding number of one half is a solid angle of 2π, and so a sum of more than π.
        sum.turns > 0
    }

    /// Cuts a convex polygon that lies in `plane` into the pieces inside the solid and those outside.
    pub(crate) fn partition<V: Vertex>(
        &self,
        corners: Vec<V>,
        plane: &Plane,
        probe: Probe,
        thickness: f64,
    ) -> Partition<V> {
        let positions = |corners: &[V]| corners.iter().map(Vertex::position).collect::<Vec<_>>();
        let bounds: Bounds = corners.iter().map(Vertex::position).collect();
        if !bounds.meets(&self.bounds, thickness) {
            return Partition { inside: Vec::new(), outside: vec![corners] };
        }
        let mut pieces = vec![corners.clone()];
        for (facet, _) in self.facets.iter().filter(|facet| facet.1.meets(&bounds, thickness)) {
            let Some(along) = plane.normal.cross(facet.plane.normal).try_normalize() else { continue };
            if plane.side(&facet.corners, thickness) == Side::On {
                continue;
            }
            let facet_span = chord(&facet.corners, plane, along, thickness);
            for index in 0..pieces.len() {
                let crossing = chord(&positions(&pieces[index]), &facet.plane, along, thickness);
                if facet_span.1.min(crossing.1) > facet_span.0.max(crossing.0)
                    && let Cut::Pieces { front, back } = polygon::cut(&pieces[index], &facet.plane, thickness)
                {
                    pieces[index] = front;
                    pieces.push(back);
                }
            }
        }
        let step = plane.normal * thickness * if probe == Probe::InFront { 1.5 } else { -1.5 };
        let is_inside = |piece: &Vec<V>| self.contains(polygon::centre(&positions(piece)) + step);
        match pieces.into_iter().partition::<Vec<_>, _>(is_inside) {
            (inside, _) if inside.is_empty() => Partition { inside, outside: vec![corners] },
            (_, outside) if outside.is_empty() => Partition { inside: vec![corners], outside },
            (inside, outside) => Partition { inside, outside },
        }
    }
}

/// Half the solid angle of a triangle that is seen from the origin, as a direction with that angle to the X axis. This is
/// Van Oosterom and Strackee's formula.
fn half_solid_angle([a, b, c]: [DVec3; 3]) -> DVec2 {
    let la = a.length();
    let lb = b.length();
    let lc = c.length();
    DVec2::new(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb, a.dot(b.cross(c)))
}

/// A sum of angles. Turning one direction by another is several times quicker than finding each angle with `atan2`.
struct AngleSum {
    /// The direction at the sum's angle to the X axis, which is from -π to π.
    direction: DVec2,
    /// The whole turns that the sum has besides.
    turns: i32,
}

impl AngleSum {
    /// Adds the angle from the X axis to a direction of any length. A direction of no length adds nothing.
    fn add(&mut self, angle: DVec2) {
        let turned = self.direction.rotate(angle);
        let size = turned.abs().max_element();
        if !size.is_normal() {
            return;
        }
        self.turns += match [self.direction, angle, turned].map(|direction| direction.y >= 0.0) {
            [true, true, false] => 1,
            [false, false, true] => -1,
            _ => 0,
        };
        self.direction = turned / size;
    }
}

/// The interval, measured in the direction `along`, over which a polygon touches or crosses `plane`.
fn chord(corners: &[DVec3], plane: &Plane, along: DVec3, thickness: f64) -> (f64, f64) {
    let touching = polygon::edges(corners).filter_map(|(from, to)| {
        let here = plane.distance(from);
        let there = plane.distance(to);
        let crossing = (here * there < 0.0).then(|| from.lerp(to, here / (here - there)));
        if here.abs() <= thickness { Some(from) } else { crossing }
    });
    let places = touching.map(|point| point.dot(along));
    places.fold((f64::INFINITY, f64::NEG_INFINITY), |(start, stop), place| (start.min(place), stop.max(place)))
}
