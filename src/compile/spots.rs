//! The plane with the most to gain behind it: where to cut a face, or to divide eyes.

use glam::DVec3;

use super::face::Face;
use crate::geometry::Plane;

const DIRECTIONS: usize = 24;

/// A point, and what is gained by having it behind a plane. Often negative.
#[derive(Clone, Copy)]
pub struct Spot {
    pub point: DVec3,
    pub gain: f64,
}

/// The plane, upright on a face, with the most to gain behind it.
pub fn best_cut(face: &Face, spots: &[Spot]) -> Option<(f64, Plane)> {
    let first = (face.points()[1] - face.points()[0]).try_normalize()?;
    let second = face.plane().normal.cross(first);
    let cuts = (0..DIRECTIONS).filter_map(|step| {
        let (sin, cos) = (step as f64 / DIRECTIONS as f64 * std::f64::consts::TAU).sin_cos();
        best_along(first * cos + second * sin, spots.iter().copied())
    });
    cuts.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// Of the planes with this normal that pass between the spots, the one with the most to gain behind it.
pub fn best_along(normal: DVec3, spots: impl Iterator<Item = Spot>) -> Option<(f64, Plane)> {
    let mut heights: Vec<(f64, f64)> = spots.map(|spot| (normal.dot(spot.point), spot.gain)).collect();
    heights.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let sums = heights.windows(2).scan(0.0, |gain, pair| {
        *gain += pair[0].1;
        Some((*gain, Plane { normal, offset: pair[0].0.midpoint(pair[1].0) }))
    });
    sums.max_by(|a, b| a.0.total_cmp(&b.0))
}
