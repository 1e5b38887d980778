//! Fits the plane that best separates two sets of viewpoints.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use crate::geometry::Plane;

/// The fit looks at no more eyes than this.
const SAMPLE: usize = 300;
/// Later steps hardly turn the plane.
const NEWTON_STEPS: usize = 5;
/// Regularisation, which keeps the fit finite where a plane separates the sets perfectly.
const DAMPING: f32 = 0.02;

/// Heights over the plane are sorted as integers, which is quicker. The mean distance of a viewpoint is this many
/// steps.
const HEIGHT_STEPS: f32 = 1e6;

/// The plane that has the greatest total weight of viewpoints in front of it, and the total weight behind it. Weights
/// may be negative, and all viewpoints look at `target`.
///
/// Logistic regression finds the plane's normal, and a sweep over the sorted heights finds its offset.
pub fn dividing_plane(eyes: &[(Vec3, f32)], target: Vec3) -> Option<(Plane, f32)> {
    let some = eyes.iter().step_by(eyes.len().div_ceil(SAMPLE).max(1));
    let reach = some.clone().map(|eye| eye.0.distance(target)).sum::<f32>() / some.len() as f32;
    // The coordinates are homogeneous and normalised, so that a far viewpoint counts no more than a near one.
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
    let (weight_behind, offset) = behind.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((Plane { normal: normal.as_dvec3().normalize(), offset: offset.into() }, weight_behind))
}
