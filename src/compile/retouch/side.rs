//! The plane that best divides two crowds of eyes.

use glam::{DMat4, DVec3, DVec4, Vec4Swizzles};

use crate::compile::spots::{Spot, best_along};
use crate::geometry::Plane;

/// The fit looks at no more eyes than this.
const SAMPLE: usize = 400;
const NEWTON_STEPS: usize = 6;
/// Keeps the fit finite where a plane parts the crowds cleanly.
const DAMPING: f64 = 0.02;

/// An eye, and how much it wants to be in front of the plane. Negative for behind.
#[derive(Clone, Copy)]
pub struct Pull {
    pub eye: DVec3,
    pub to_front: f64,
}

/// The plane that suits the most of these eyes, which all look at `target`.
///
/// Logistic regression finds its direction, and counting finds how far along it lies.
pub fn dividing_plane(pulls: &[Pull], target: DVec3) -> Option<Plane> {
    let reach = pulls.iter().map(|pull| pull.eye.distance(target)).sum::<f64>() / pulls.len() as f64;
    // Homogeneous, and scaled so that a far eye counts no more than a near one.
    let homogeneous = |pull: &Pull| ((pull.eye - target).extend(reach / 4.0).normalize(), pull.to_front);
    let sample: Vec<(DVec4, f64)> =
        pulls.iter().step_by(pulls.len().div_ceil(SAMPLE).max(1)).map(homogeneous).collect();
    let mut fit = DVec4::ZERO;
    for _ in 0..NEWTON_STEPS {
        let (mut slope, mut curvature) = (fit * DAMPING, DMat4::IDENTITY * DAMPING);
        for &(eye, to_front) in &sample {
            let chance = 1.0 / (1.0 + (-fit.dot(eye)).exp());
            let spread = eye * to_front.abs() * chance * (1.0 - chance);
            slope += eye * (to_front.abs() * chance - to_front.max(0.0));
            curvature += DMat4::from_cols(spread * eye.x, spread * eye.y, spread * eye.z, spread * eye.w);
        }
        fit -= curvature.inverse() * slope;
    }
    let normal = fit.xyz().try_normalize()?;
    let behind = pulls.iter().map(|pull| Spot { point: pull.eye, gain: -pull.to_front });
    best_along(normal, behind).map(|(_, plane)| plane)
}
