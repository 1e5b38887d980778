//! Second moments of a surface. From them, the error of any rigid motion follows without visiting the points again.

use glam::{DMat3, DMat4, DQuat, DVec3, DVec4};

/// Each squaring doubles the steps of a power iteration. This many converge even for the twist of a thin limb.
const SQUARINGS: usize = 20;
/// The iteration stops early once the other eigenvalues have shrunk to this share of the leading one.
const CONVERGED: f64 = 1e-7;
/// A bias towards no rotation, as a share of the covariance. It decides the result where the surface does not.
const STIFFNESS: f64 = 1e-5;

/// Second moments of points `p` at rest and their targets `q`, weighted by area, in homogeneous coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Moments {
    /// The sum of `p pᵀ`.
    pub rest: DMat4,
    /// The sum of `q pᵀ`.
    pub cross: DMat4,
    /// The sum of `q · q`.
    target: f64,
}

/// The term of one point in [`Moments::rest`].
pub(crate) fn moment_of(point: DVec3, area: f64) -> DMat4 {
    let column = point.extend(1.0) * area;
    DMat4::from_cols(column * point.x, column * point.y, column * point.z, column)
}

/// The sum of the products of matching entries.
fn inner(a: DMat4, b: DMat4) -> f64 {
    (0..4).map(|column| a.col(column).dot(b.col(column))).sum()
}

impl Moments {
    pub const ZERO: Self = Self { rest: DMat4::ZERO, cross: DMat4::ZERO, target: 0.0 };

    /// The moments of points that follow one bone. For a blended skin, sum this over each ordered pair of its bones,
    /// with `rest` weighted by both.
    pub fn moved(rest: DMat4, [first, second]: [DMat4; 2]) -> Self {
        let cross = first * rest;
        Self { rest, cross, target: inner(cross, second) }
    }

    /// The sum of squared distances to the targets after `motion`.
    pub fn error(&self, motion: DMat4) -> f64 {
        (inner(motion * self.rest - self.cross * 2.0, motion) + self.target).max(0.0)
    }

    /// The sum of squared distances between where two motions put the points.
    pub fn distance(&self, a: DMat4, b: DMat4) -> f64 {
        inner((a - b) * self.rest, a - b).max(0.0)
    }
}

impl std::ops::AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        *self =
            Self { rest: self.rest + other.rest, cross: self.cross + other.cross, target: self.target + other.target };
    }
}

/// The best turn about `pivot` for a [`Moments::cross`], or with no pivot the best rigid motion.
pub(crate) fn best_motion(cross: DMat4, pivot: Option<DVec3>) -> DMat4 {
    let area = cross.w_axis.w;
    if area <= 0.0 {
        return DMat4::IDENTITY;
    }
    let [from, to] = [cross.row(3), cross.w_axis].map(|sum| pivot.unwrap_or(sum.truncate() / area));
    let centred = DMat4::from_translation(-to) * cross * DMat4::from_translation(-from).transpose();
    let rotation = best_rotation(DMat3::from_mat4(centred));
    DMat4::from_rotation_translation(rotation, to - rotation * from)
}

/// Horn's method: the quaternion is the leading eigenvector of a matrix made from the covariance.
fn best_rotation(covariance: DMat3) -> DQuat {
    let size = covariance.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    if !size.is_normal() {
        return DQuat::IDENTITY;
    }
    let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] =
        (covariance / size + DMat3::IDENTITY * STIFFNESS).to_cols_array_2d();
    let horn = DMat4::from_cols_array_2d(&[
        [xx - yy - zz, xy + yx, zx + xz, yz - zy],
        [xy + yx, yy - xx - zz, yz + zy, zx - xz],
        [zx + xz, yz + zy, zz - xx - yy, xy - yx],
        [yz - zy, zx - xz, xy - yx, xx + yy + zz],
    ]);
    // No eigenvalue is below -2, so after this shift the leading one is also the largest in size.
    let mut power = (horn + DMat4::IDENTITY * 2.0) / 8.0;
    for _ in 0..SQUARINGS {
        // The eigenvalues sum to 1, so their squares do too only if one of them is all that is left.
        let sum_of_squares = inner(power, power);
        power = power * power / sum_of_squares;
        if sum_of_squares > 1.0 - CONVERGED {
            break;
        }
    }
    let longest = (0..4).map(|column| power.col(column)).max_by(|a, b| a.length().total_cmp(&b.length()));
    DQuat::from_vec4(longest.and_then(DVec4::try_normalize).unwrap_or(DVec4::W))
}
