//! The plane that best divides two crowds of eyes.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use crate::geometry::Plane;

/// The fit looks at no more eyes than this.
const SAMPLE: usize = 300;
/// Later steps hardly turn the plane.
const NEWTON_STEPS: usize = 5;
/// Keeps the fit finite where a plane parts the crowds cleanly.
const DAMPING: f32 = 0.02;

/// Heights over the plane are sorted as whole numbers, which is quicker, of this many to the distance of an eye.
const HEIGHT_STEPS: f32 = 1e6;

/// The plane with the most weight in front of it, of eyes that all look at `target`. Some weights are negative.
///
/// Logistic regression finds its direction, and counting finds how far along it lies.
pub fn dividing_plane(eyes: &[(Vec3, f32)], target: Vec3) -> Option<Plane> {
    let some = eyes.iter().step_by(eyes.len().div_ceil(SAMPLE).max(1));
    let reach = some.clone().map(|eye| eye.0.distance(target)).sum::<f32>() / some.len() as f32;
    // Homogeneous, and scaled so that a far eye counts no more than a near one.
    let sample: Vec<(Vec4, f32)> =
        some.map(|&(eye, weight)| ((eye - target).extend(reach / 4.0).normalize(), weight)).collect();
    let mut fit = Vec4::ZERO;
    for _ in 0..NEWTON_STEPS {
        let mut slope = fit * DAMPING;
        let mut curvature = Mat4::IDENTITY * DAMPING;
        for &(eye, weight) in &sample {
            // This sigmoid needs only a square root, which unlike `exp` rounds alike on every system.
            let height = fit.dot(eye);
            let flatness = (1.0 + height * height).sqrt().recip();
            let spread = eye * (weight.abs() * (flatness * flatness * flatness));
            slope += eye * (weight.abs() * height * flatness - weight);
            curvature += Mat4::from_cols(spread * eye.x, spread * eye.y, spread * eye.z, spread * eye.w);
        }
        fit -= curvature.inverse() * slope;
    }
    let normal = fit.xyz().try_normalize()?;
    let height = |eye: Vec3| ((normal.dot(eye - target) / reach) * HEIGHT_STEPS) as i32;
    let mut heights: Vec<(i32, f32)> = eyes.iter().map(|&(eye, weight)| (height(eye), weight)).collect();
    heights.sort_unstable_by_key(|&(height, _)| height);
    let behind = heights.windows(2).scan(0.0, |weight, pair| {
        *weight += pair[0].1;
        Some((*weight, pair[0].0.midpoint(pair[1].0) as f32 / HEIGHT_STEPS * reach + normal.dot(target)))
    });
    let (_, offset) = behind.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Plane { normal: normal.as_dvec3().normalize(), offset: offset.into() })
}
