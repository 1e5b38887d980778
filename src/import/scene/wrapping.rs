//! The game repeats every texture. If the source clamps or mirrors one instead, that effect is painted into a larger
//! image.

use glam::{DVec2, I64Vec2};

use image::RgbaImage;

use super::triangles::SceneTriangle;
use crate::format::scene::Wrap;
use crate::geometry::tolerance::UV_SHIFT;

/// The most pixels that an image may grow to.
const MAX_PIXELS: f64 = (1 << 22) as f64;

/// What lies beyond an image's edges, across and down.
#[derive(Clone, Copy)]
pub(super) struct Wrapping(pub [Wrap; 2]);

impl Wrapping {
    /// The least and greatest texture coordinates in use, taken as 0 and 1 along an axis where repeating does no harm.
    fn range(self, triangles: &[&mut SceneTriangle]) -> [DVec2; 2] {
        let uvs = triangles.iter().flat_map(|triangle| triangle.uvs.iter().flatten());
        let (low, high) = uvs.fold((DVec2::ZERO, DVec2::ONE), |(low, high), &uv| (low.min(uv), high.max(uv)));
        let differs = glam::BVec2::from(self.0.map(|mode| mode != Wrap::Repeat));
        let is_wrong = differs & (-low).max(high - 1.0).cmpgt(DVec2::splat(UV_SHIFT));
        [DVec2::select(is_wrong, low, DVec2::ZERO), DVec2::select(is_wrong, high, DVec2::ONE)]
    }

    /// Whether these triangles would look different if their image repeated.
    pub fn matters(self, triangles: &[&mut SceneTriangle]) -> bool {
        self.range(triangles) != [DVec2::ZERO, DVec2::ONE]
    }

    /// Makes an image of the whole range that the triangles show, and remaps them onto it. None if that is needless, or
    /// the image would be too large.
    pub fn unroll(self, image: &RgbaImage, triangles: &mut [&mut SceneTriangle]) -> Option<RgbaImage> {
        let [low, high] = self.range(triangles);
        let size = I64Vec2::new(image.width().into(), image.height().into());
        let first = (low * size.as_dvec2()).floor();
        let end = (high * size.as_dvec2()).ceil();
        if !self.matters(triangles) || (end - first).element_product() > MAX_PIXELS {
            return None;
        }
        for uv in triangles.iter_mut().flat_map(|triangle| triangle.uvs.iter_mut().flatten()) {
            *uv = (*uv * size.as_dvec2() - first) / (end - first);
        }
        let source = |axis: usize, at: u32| {
            let at = first[axis] as i64 + i64::from(at);
            let size = size[axis];
            let inside = match self.0[axis] {
                Wrap::Mirror => at.rem_euclid(2 * size).min((-1 - at).rem_euclid(2 * size)),
                _ => at.clamp(0, size - 1),
            };
            inside as u32
        };
        let [width, height] = (end - first).as_uvec2().to_array();
        Some(RgbaImage::from_fn(width, height, |x, y| image[(source(0, x), source(1, y))]))
    }
}
