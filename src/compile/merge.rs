//! Merges coplanar faces wherever two of them make one convex face.
//!
//! Faces are matched by shape and not by shared points, because cuts leave T-junctions.

use glam::{DVec2, DVec3};

use super::face::Face;
use super::paint::SourcePolygons;
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::limits;

/// Merges pieces that were cut from one face.
pub fn pieces(faces: Vec<Face>, tolerance: &Tolerance) -> Vec<Face> {
    merge(faces, tolerance, |_, _| true)
}

/// Merges any faces that look as if they were cut from one, such as those of a model that was compiled before.
pub fn old_cuts(faces: Vec<Face>, sources: &SourcePolygons, tolerance: &Tolerance) -> Vec<Face> {
    merge(faces, tolerance, |large, small| {
        let (least, greatest) = large.plane().span(small.points());
        greatest.max(-least) <= tolerance.flat / 2.0 && sources.continues(large, small)
    })
}

fn merge(faces: Vec<Face>, tolerance: &Tolerance, belong_together: impl Fn(&Face, &Face) -> bool) -> Vec<Face> {
    let mut merged: Vec<Face> = Vec::with_capacity(faces.len());
    for mut face in faces {
        let joined_with = |face: &Face, other: &Face| {
            if face.plane().normal.dot(other.plane().normal) < 0.99
                || !face.bounds().meets(&other.bounds(), tolerance.flat)
            {
                return None;
            }
            let (large, small) = if face.area() > other.area() { (face, other) } else { (other, face) };
            belong_together(large, small).then(|| union(large, small, tolerance)).flatten()
        };
        while let Some((at, whole)) =
            merged.iter().enumerate().rev().find_map(|(at, other)| Some((at, joined_with(&face, other)?)))
        {
            merged.remove(at);
            face = whole;
        }
        merged.push(face);
    }
    merged
}

/// The face that covers both and nothing else, if that is convex.
pub fn union(large: &Face, small: &Face, tolerance: &Tolerance) -> Option<Face> {
    let whole = large.reshaped(hull([large.points(), small.points()].concat(), large, tolerance.weld));
    let excess = whole.area() - large.area() - small.area();
    let fits = excess.abs() <= tolerance.weld * small.bounds().radius() * 4.0;
    (fits && (3..=limits::CORNERS).contains(&whole.points().len())).then_some(whole)
}

/// The convex outline of corners in the plane of `face`, without those within `slack` of a straight edge.
fn hull(corners: Vec<DVec3>, face: &Face, slack: f64) -> Vec<DVec3> {
    let across = face.plane().normal.any_orthonormal_vector();
    let up = face.plane().normal.cross(across);
    let flat = |corner: &DVec3| DVec2::new(corner.dot(across), corner.dot(up));
    let mut sorted = corners;
    sorted.sort_by(|a, b| flat(a).x.total_cmp(&flat(b).x).then(flat(a).y.total_cmp(&flat(b).y)));
    let chain = |corners: &mut dyn Iterator<Item = &DVec3>| {
        let mut chain: Vec<DVec3> = Vec::new();
        for corner in corners {
            while let [.., a, b] = &chain[..]
                && (flat(b) - flat(a)).perp_dot(flat(corner) - flat(a)) <= 0.0
            {
                chain.pop();
            }
            chain.push(*corner);
        }
        chain.pop();
        chain
    };
    let mut outline = [chain(&mut sorted.iter()), chain(&mut sorted.iter().rev())].concat();
    let is_straight = |outline: &[DVec3], i: usize| {
        let [a, b, c] = [i + outline.len() - 1, i, i + 1].map(|at| outline[at % outline.len()]);
        2.0 * polygon::area(&[a, b, c]) <= slack * a.distance(c)
    };
    while let Some(straight) = (0..outline.len()).find(|&i| outline.len() > 3 && is_straight(&outline, i)) {
        outline.remove(straight);
    }
    outline
}
