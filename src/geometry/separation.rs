//! The plane with the widest margin between two sets of points, by the GJK distance algorithm.

use glam::{DMat3, DVec3};

use super::Plane;

type Simplex = smallvec::SmallVec<[DVec3; 4]>;

const MAX_STEPS: usize = 100;

/// A plane with `front` in front of it and `back` behind, as far from both as can be. Sets that touch, or overlap by
/// less than `thickness`, usually get one too.
pub fn separating_plane(front: &[DVec3], back: &[DVec3], thickness: f64) -> Option<Plane> {
    // Sets that touch have no gap to take a direction from, so shrink them until they do.
    [0.0, 1.0, 10.0, 100.0].into_iter().find_map(|shrink| {
        let plane = rough_plane(front, back, shrink * thickness)?;
        (plane.span(back).1 <= thickness).then_some(plane)
    })
}

/// The plane that would separate the sets if each were smaller by `shrink`, halfway through their gap or overlap.
pub fn rough_plane(front: &[DVec3], back: &[DVec3], shrink: f64) -> Option<Plane> {
    let level = Plane { normal: widest_gap(&shrunk(front, shrink), &shrunk(back, shrink))?, offset: 0.0 };
    Some(Plane { offset: (level.span(front).0 + level.span(back).1) / 2.0, ..level })
}

fn shrunk(points: &[DVec3], by: f64) -> Vec<DVec3> {
    let centre = super::polygon::centre(points);
    let reach = points.iter().map(|point| point.distance(centre)).fold(by.max(f64::MIN_POSITIVE), f64::max);
    points.iter().map(|point| point.lerp(centre, by / reach)).collect()
}

/// The direction of the shortest line from the hull of `back` to that of `front`.
fn widest_gap(front: &[DVec3], back: &[DVec3]) -> Option<DVec3> {
    let furthest =
        |points: &[DVec3], way: DVec3| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
    let mut gap = *front.first()? - *back.first()?;
    let mut simplex = Simplex::from_elem(gap, 1);
    for _ in 0..MAX_STEPS {
        let support = furthest(front, -gap)? - furthest(back, gap)?;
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
    let base = face[0];
    let edges: [DVec3; 3] = std::array::from_fn(|i| face.get(i + 1).map_or(DVec3::ZERO, |&corner| corner - base));
    let edges = DMat3::from_cols(edges[0], edges[1], edges[2]);
    let unused = DVec3::from_array(std::array::from_fn(|i| f64::from(i + 1 >= face.len())));
    let gram = edges.transpose() * edges + DMat3::from_diagonal(unused);
    let shares = (gram.determinant() > 0.0).then(|| gram.inverse() * (edges.transpose() * -base))?;
    (shares.min_element() >= 0.0 && shares.element_sum() <= 1.0).then(|| base + edges * shares)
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
