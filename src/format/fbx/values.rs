//! The library's vectors and transforms, as ours.

use glam::{DMat4, DQuat, DVec3, Vec3, dvec3};

use crate::format::scene::LocalTransform;

/// The most bytes that the library may allocate for one job. A small file can claim any number.
pub const MEMORY_LIMIT: usize = 1 << 30;

pub fn vector(vector: ufbx::Vec3) -> DVec3 {
    dvec3(vector.x, vector.y, vector.z)
}

pub fn rotation(rotation: ufbx::Quat) -> DQuat {
    DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w)
}

/// The red, green and blue of a colour, with anything that is not a number as black.
pub fn colour(colour: ufbx::Vec4) -> Vec3 {
    Some(dvec3(colour.x, colour.y, colour.z).as_vec3()).filter(|it| it.is_finite()).unwrap_or_default()
}

pub fn matrix(m: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ])
}

pub fn local_transform(transform: &ufbx::Transform) -> LocalTransform {
    LocalTransform {
        scale: vector(transform.scale),
        rotation: rotation(transform.rotation),
        translation: vector(transform.translation),
        matrix: None,
    }
}
