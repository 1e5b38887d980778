//! The plane that best divides two crowds of eyes.

use glam::{DMat4, DVec3, DVec4, Vec4Swizzles};

use crate::compile::spots::{Spot, best_along};
use crate::geometry::Plane;

/// The fit looks at no more eyes than this.
const SAMPLE: usize = 400;
const NEWTON_STEPS: usize = 6;
/// Keeps the fit finite where a plane parts the crowds cleanly.
const DAMPING: f64 = 0.02;

/// The plane that has the most to gain behind it, of eyes that all look at `target`.
///
/// Logistic regression finds its direction, and counting finds how far along it lies.
pub fn dividing_plane(eyes: &[Spot], target: DVec3) -> Option<Plane> {
    let reach = eyes.iter().map(|eye| eye.point.distance(target)).sum::<f64>() / eyes.len() as f64;
    // Homogeneous, and scaled so that a far eye counts no more than a near one.
    let homogeneous = |eye: &Spot| ((eye.point - target).extend(reach / 4.0).normalize(), -eye.gain);
    let sample: Vec<(DVec4, f64)> = eyes.iter().step_by(eyes.len().div_ceil(SAMPLE).max(1)).map(homogeneous).collect();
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
    best_along(normal, eyes.iter().copied()).map(|(_, plane)| plane)
}
