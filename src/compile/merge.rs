//! Puts pieces of a plane back together, wherever two make one convex face.
//!
//! This goes by shape and not by shared points, because cuts leave T-junctions.

use glam::DVec2;

use super::face::{Corner, Face};
use crate::geometry::polygon;
use crate::geometry::tolerance::{Tolerance, UV_SHIFT};
use crate::model::{Paint, limits};

/// Merges pieces that were cut from one face.
pub fn pieces(faces: Vec<Face>, tolerance: &Tolerance) -> Vec<Face> {
    merge(faces, tolerance, |_, _| true)
}

/// Merges any faces that look as if they were cut from one, such as those of a model that was compiled before.
pub fn old_cuts(faces: Vec<Face>, tolerance: &Tolerance) -> Vec<Face> {
    merge(faces, tolerance, |large, small| {
        let (least, greatest) = large.plane().span(small.points());
        let continues = || small.corners().iter().all(|c| large.uv_at(c.position).distance(c.uv) <= UV_SHIFT / 4.0);
        large.style == small.style
            && large.plane().normal.dot(small.plane().normal) > 0.0
            && greatest.max(-least) <= tolerance.flat / 2.0
            && (matches!(large.style.paint, Paint::Colour(_)) || continues())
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
fn union(large: &Face, small: &Face, tolerance: &Tolerance) -> Option<Face> {
    let whole = large.reshaped(&hull([large.corners(), small.corners()].concat(), large, tolerance.weld));
    let excess = whole.area() - large.area() - small.area();
    let fits = excess.abs() <= tolerance.weld * small.bounds().radius() * 4.0;
    (fits && (3..=limits::CORNERS).contains(&whole.points().len())).then_some(whole)
}

/// The convex outline of corners in the plane of `face`, without those within `slack` of a straight edge.
fn hull(corners: Vec<Corner>, face: &Face, slack: f64) -> Vec<Corner> {
    let across = face.plane().normal.any_orthonormal_vector();
    let up = face.plane().normal.cross(across);
    let flat = |corner: &Corner| DVec2::new(corner.position.dot(across), corner.position.dot(up));
    let mut sorted = corners;
    sorted.sort_by(|a, b| flat(a).x.total_cmp(&flat(b).x).then(flat(a).y.total_cmp(&flat(b).y)));
    let chain = |corners: &mut dyn Iterator<Item = &Corner>| {
        let mut chain: Vec<Corner> = Vec::new();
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
    let is_straight = |outline: &[Corner], i: usize| {
        let [a, b, c] = [i + outline.len() - 1, i, i + 1].map(|at| outline[at % outline.len()].position);
        2.0 * polygon::area(&[a, b, c]) <= slack * a.distance(c)
    };
    while let Some(straight) = (0..outline.len()).find(|&i| outline.len() > 3 && is_straight(&outline, i)) {
        outline.remove(straight);
    }
    outline
}
