//! The plane with the widest margin between two sets of points, by the GJK distance algorithm.

use std::borrow::Cow;

use glam::{DMat3, DVec3};

use super::Plane;

type Simplex = smallvec::SmallVec<[DVec3; 4]>;

const MAX_STEPS: usize = 100;

/// A plane with `front` in front of it and `back` behind, as far from both as can be. Sets that touch, or overlap by
/// less than `thickness`, usually get one too.
pub fn separating_plane(front: &[DVec3], back: &[DVec3], thickness: f64) -> Option<Plane> {
    // Sets that touch have no gap to take a direction from, so shrink them until they do.
    let shrunk_by = |shrink: f64| rough_plane(front, back, shrink * thickness);
    let separates = |plane: &Plane| plane.span(back).1 <= thickness;
    shrunk_by(0.0).filter(separates).or_else(|| {
        // Sets that overlap even when they are shrunk most need no other tries.
        let last = shrunk_by(100.0)?;
        [1.0, 10.0].into_iter().filter_map(shrunk_by).chain([last]).find(separates)
    })
}

/// The plane that would separate the sets if each were smaller by `shrink`, halfway through their gap or overlap.
pub fn rough_plane(front: &[DVec3], back: &[DVec3], shrink: f64) -> Option<Plane> {
    let level = Plane { normal: widest_gap(&shrunk(front, shrink), &shrunk(back, shrink))?, offset: 0.0 };
    Some(Plane { offset: (level.span(front).0 + level.span(back).1) / 2.0, ..level })
}

fn shrunk(points: &[DVec3], by: f64) -> Cow<'_, [DVec3]> {
    if by == 0.0 {
        return points.into();
    }
    let centre = super::polygon::centre(points);
    let reach = points.iter().map(|point| point.distance(centre)).fold(by.max(f64::MIN_POSITIVE), f64::max);
    points.iter().map(|point| point.lerp(centre, by / reach)).collect()
}

/// The direction of the shortest line from the hull of `back` to that of `front`.
fn widest_gap(front: &[DVec3], back: &[DVec3]) -> Option<DVec3> {
    let mut gap = *front.first()? - *back.first()?;
    let mut simplex = Simplex::from_elem(gap, 1);
    for _ in 0..MAX_STEPS {
        let support = furthest(front, -gap) - furthest(back, gap);
        if gap.dot(gap - support) <= 1e-9 * gap.length_squared() {
            break;
        }
        simplex.push(support);
        let (nearer, smaller) = nearest_to_origin(&simplex)?;
        if smaller.len() == 4 {
            return None;
        }
        if nearer.length_squared() >= gap.length_squared() {
            break;
        }
        gap = nearer;
        simplex = smaller;
    }
    gap.try_normalize()
}

/// The point that lies furthest in a direction. There must be one.
fn furthest(points: &[DVec3], way: DVec3) -> DVec3 {
    let mut best = 0;
    let mut greatest = f64::NEG_INFINITY;
    for (index, point) in points.iter().enumerate() {
        let height = point.dot(way);
        if height >= greatest {
            best = index;
            greatest = height;
        }
    }
    points[best]
}

/// The point of a simplex nearest to the origin, and the corners of the face that it lies on. Only faces with the
/// newest corner are tried, because that corner was added for being nearer than the others.
fn nearest_to_origin(simplex: &[DVec3]) -> Option<(DVec3, Simplex)> {
    let face =
        |mask: u32| -> Simplex { (0..simplex.len()).filter(|i| mask >> i & 1 == 1).map(|i| simplex[i]).collect() };
    let faces = (1 << (simplex.len() - 1)..1 << simplex.len()).map(face);
    let projections = faces.filter_map(|face| Some((projection_inside(&face)?, face)));
    projections.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))
}

/// The origin's projection onto the span of `face`, if it falls inside the face.
fn projection_inside(face: &[DVec3]) -> Option<DVec3> {
    let is_inside = |shares: DVec3| shares.min_element() >= 0.0 && shares.element_sum() <= 1.0;
    match *face {
        [only] => Some(only),
        [base, other] => {
            let edge = other - base;
            let share = -base.dot(edge) / edge.length_squared();
            (0.0..=1.0).contains(&share).then(|| base + edge * share)
        }
        [base, second, third] => {
            let [first_edge, second_edge] = [second - base, third - base];
            let normal = first_edge.cross(second_edge);
            let across = base.cross(normal) / normal.length_squared();
            let shares = DVec3::new(across.dot(second_edge), -across.dot(first_edge), 0.0);
            (shares.is_finite() && is_inside(shares)).then(|| base + first_edge * shares.x + second_edge * shares.y)
        }
        _ => {
            let edges = DMat3::from_cols(face[1] - face[0], face[2] - face[0], face[3] - face[0]);
            is_inside(edges.try_inverse()? * -face[0]).then_some(DVec3::ZERO)
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    fn cube(at: DVec3) -> Vec<DVec3> {
        (0..8).map(|i| at + dvec3(f64::from(i & 1), f64::from(i >> 1 & 1), f64::from(i >> 2))).collect()
    }

    #[test]
    fn finds_the_widest_margin() {
        let plane = separating_plane(&cube(dvec3(2., 2., 0.3)), &cube(DVec3::ZERO), 1e-4).unwrap();
        assert!(plane.normal.abs_diff_eq(dvec3(1., 1., 0.).normalize(), 1e-6));
        assert!(plane.distance(dvec3(1.5, 1.5, 0.)).abs() < 1e-6);
    }

    #[test]
    fn separates_what_touches_but_not_what_overlaps() {
        let plane = separating_plane(&cube(dvec3(1., 0.4, 0.3)), &cube(DVec3::ZERO), 1e-4).unwrap();
        assert!(plane.normal.abs_diff_eq(DVec3::X, 1e-4));
        assert_eq!(separating_plane(&cube(dvec3(0.9, 0.4, 0.3)), &cube(DVec3::ZERO), 1e-4), None);
    }
}
