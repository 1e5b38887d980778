//! Measures of one polygon, given as its corners in order, and cutting it with a plane.

use glam::DVec3;

use super::{Plane, Side};

/// Each corner with the next, all the way round.
pub fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The triangles from the first of so many corners, as corner numbers. It is how the game fills a polygon.
pub(crate) fn fan(corners: usize) -> impl Iterator<Item = [usize; 3]> {
    (2..corners).map(|last| [0, last - 1, last])
}

/// The corners of a regular polygon round a unit `axis`.
pub fn circle(centre: DVec3, axis: DVec3, radius: f64, corners: usize) -> Vec<DVec3> {
    let spoke = axis.any_orthonormal_vector() * radius;
    let step = std::f64::consts::TAU / corners as f64;
    (0..corners).map(|corner| centre + spoke.rotate_axis(axis, corner as f64 * step)).collect()
}

/// The outward normal, as long as the polygon's area.
pub fn area_vector(corners: &[DVec3]) -> DVec3 {
    let Some((&first, rest)) = corners.split_first() else { return DVec3::ZERO };
    rest.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first)).sum::<DVec3>() / 2.0
}

/// The area, which is never negative.
pub fn area(corners: &[DVec3]) -> f64 {
    area_vector(corners).length()
}

/// The mean of the corners.
pub fn centre(corners: &[DVec3]) -> DVec3 {
    corners.iter().sum::<DVec3>() / corners.len().max(1) as f64
}

/// The plane that fits the corners, unless they enclose no area.
pub fn plane(corners: &[DVec3]) -> Option<Plane> {
    area_vector(corners).try_normalize().map(|normal| Plane::new(normal, centre(corners)))
}

/// Roughly the polygon's width across its narrow way: exact for a thin triangle, twice too much for a strip.
pub fn width(corners: &[DVec3]) -> f64 {
    let perimeter: f64 = edges(corners).map(|(from, to)| from.distance(to)).sum();
    if perimeter > 0.0 { 4.0 * area(corners) / perimeter } else { 0.0 }
}

/// How far the worst corner stands off the polygon's plane.
pub fn warp(corners: &[DVec3]) -> f64 {
    plane(corners).map_or(0.0, |plane| {
        let (least, greatest) = plane.span(corners);
        greatest.max(-least)
    })
}

/// How far the worst corner lies outside the line of an edge. Zero for a convex polygon.
pub fn overhang(corners: &[DVec3]) -> f64 {
    let normal = area_vector(corners);
    edge_planes(corners, normal).map(|wall| wall.span(corners).1).fold(0.0, f64::max)
}

/// For each edge, the upright plane through it that faces away from the polygon.
pub fn edge_planes(corners: &[DVec3], normal: DVec3) -> impl Iterator<Item = Plane> + '_ {
    edges(corners).filter_map(move |(from, to)| Some(Plane::new((to - from).cross(normal).try_normalize()?, from)))
}

/// The step that moves a corner one unit away from both its edges, given the unit direction away from each.
pub(crate) fn mitre(first: DVec3, second: DVec3) -> DVec3 {
    (first + second) / (1.0 + first.dot(second))
}

/// The share of the way from `from` to `to` at which the edge between them comes nearest to `point`.
pub(crate) fn share_along(from: DVec3, to: DVec3, point: DVec3) -> f64 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// How far `point` is from the edge between two others.
pub(crate) fn distance_to_edge(from: DVec3, to: DVec3, point: DVec3) -> f64 {
    point.distance(from.lerp(to, share_along(from, to, point)))
}

/// Whether a point that is level with an end of an edge, or just past it, counts as lying on the edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EdgeEnds {
    Included,
    Excluded,
}

/// The share of the way from `from` to `to` at which `point` lies, if it is within `slack` of the edge between them.
pub(crate) fn share_on_edge(from: DVec3, to: DVec3, point: DVec3, slack: f64, ends: EdgeEnds) -> Option<f64> {
    let share = share_along(from, to, point);
    let is_between = ends == EdgeEnds::Included || 0.0 < share && share < 1.0;
    (is_between && point.distance_squared(from.lerp(to, share)) <= slack * slack).then_some(share)
}

/// The T-junctions of an edge: those `candidates` that lie on it, in order from `from`, each with its share of the way.
pub(crate) fn points_on_edge<T>(
    from: DVec3,
    to: DVec3,
    candidates: impl IntoIterator<Item = (DVec3, T)>,
    slack: f64,
    ends: EdgeEnds,
) -> Vec<(f64, T)> {
    let on_edge = |(point, item)| Some((share_on_edge(from, to, point, slack, ends)?, item));
    let mut found: Vec<(f64, T)> = candidates.into_iter().filter_map(on_edge).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
}

/// Whether `point`, seen along `normal`, lies in the convex polygon or on its outline.
pub fn contains(corners: &[DVec3], normal: DVec3, point: DVec3) -> bool {
    edges(corners).all(|(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0)
}

/// A corner that can be cut: it has a position, and whatever else it carries can be blended along an edge.
pub trait Vertex: Copy {
    /// Where it is.
    fn position(&self) -> DVec3;
    /// The corner a share `t` of the way to `other`.
    fn towards(&self, other: &Self, t: f64) -> Self;
}

impl Vertex for DVec3 {
    fn position(&self) -> DVec3 {
        *self
    }

    fn towards(&self, other: &Self, t: f64) -> Self {
        self.lerp(*other, t)
    }
}

/// What became of a polygon that was cut.
#[derive(Clone, Debug, PartialEq)]
pub enum Cut<V> {
    /// It lies in front, whole.
    Front,
    /// It lies behind, whole.
    Back,
    /// It lies in the plane.
    On,
    /// It fell in two.
    Pieces {
        /// The piece in front of the plane.
        front: Vec<V>,
        /// The piece behind it.
        back: Vec<V>,
    },
}

/// Cuts a convex polygon. Corners within `thickness` of the plane go to both pieces.
pub fn cut<V: Vertex>(corners: &[V], plane: &Plane, thickness: f64) -> Cut<V> {
    let height = |corner: &V| plane.distance(corner.position());
    let span = corners.iter().map(height).fold((0.0, 0.0), |(least, greatest), h| (h.min(least), h.max(greatest)));
    match Side::of_span(span, thickness) {
        Side::Front => return Cut::Front,
        Side::Back => return Cut::Back,
        Side::On => return Cut::On,
        Side::Both => {}
    }
    let mut front = Vec::with_capacity(corners.len() + 1);
    let mut back = Vec::with_capacity(corners.len() + 1);
    for (from, to) in edges(corners) {
        let here = height(&from);
        let there = height(&to);
        if here >= -thickness {
            front.push(from);
        }
        if here <= thickness {
            back.push(from);
        }
        // Always blend from the front corner, so that neighbours get exactly the same point on a shared edge.
        let crossing = if here > thickness && there < -thickness {
            from.towards(&to, here / (here - there))
        } else if here < -thickness && there > thickness {
            to.towards(&from, there / (there - here))
        } else {
            continue;
        };
        front.push(crossing);
        back.push(crossing);
    }
    Cut::Pieces { front, back }
}

/// The part of a convex polygon that is not in front of `plane`. Empty if there is none.
pub fn behind<V: Vertex>(corners: Vec<V>, plane: &Plane, thickness: f64) -> Vec<V> {
    match cut(&corners, plane, thickness) {
        Cut::Front => Vec::new(),
        Cut::Back | Cut::On => corners,
        Cut::Pieces { back, .. } => back,
    }
}

/// Triangles that cover a polygon, concave or warped, as corner numbers in the polygon's own winding.
pub fn triangulate(corners: &[DVec3]) -> Vec<[usize; 3]> {
    let Some(normal) = area_vector(corners).try_normalize() else {
        return fan(corners.len()).collect();
    };
    let (across, up) = normal.any_orthonormal_pair();
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(corners.iter().map(|p| [p.dot(across), p.dot(up)]), &[], &mut indices);
    let wound = |&[a, b, c]: &[usize; 3]| {
        if area_vector(&[corners[a], corners[b], corners[c]]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    indices.as_chunks().0.iter().map(wound).collect()
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    const SQUARE: [DVec3; 4] = [dvec3(0., 0., 0.), dvec3(2., 0., 0.), dvec3(2., 2., 0.), dvec3(0., 2., 0.)];
    const ARROW: [DVec3; 4] = [dvec3(0., 0., 0.), dvec3(2., 1., 0.), dvec3(4., 0., 0.), dvec3(2., 3., 0.)];

    #[test]
    fn cutting_keeps_area_and_winding() {
        let plane = Plane::new(dvec3(1., 2., 3.).normalize(), dvec3(1., 0.7, 0.));
        let Cut::Pieces { front, back } = cut(&SQUARE, &plane, 1e-9) else { panic!("the plane crosses the square") };
        assert!((area_vector(&front) + area_vector(&back) - DVec3::Z * 4.0).length() < 1e-12);
        assert_eq!((plane.side(&front, 1e-9), plane.side(&back, 1e-9)), (Side::Front, Side::Back));
    }

    #[test]
    fn only_a_concave_outline_overhangs() {
        assert_eq!(overhang(&SQUARE), 0.0);
        assert!(overhang(&ARROW) > 1.0);
    }

    #[test]
    fn triangles_cover_a_concave_outline() {
        let covered: DVec3 = triangulate(&ARROW).iter().map(|t| area_vector(&t.map(|i| ARROW[i]))).sum();
        assert_eq!(covered, area_vector(&ARROW));
    }
}
