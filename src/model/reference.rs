//! Pictures to model from.

use std::sync::Arc;

use glam::DVec3;
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use crate::geometry::{Aspect, Camera};

/// A picture that the editor shows in the straight views along one axis. It is never exported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    /// From this side it reads the right way round.
    pub aspect: Aspect,
    /// In sRGB.
    #[serde(with = "super::pixels")]
    pub image: Arc<RgbaImage>,
    /// Where its middle is.
    pub centre: DVec3,
    /// In game units. Its height follows from its shape.
    pub width: f64,
    /// From 0 to 1.
    pub opacity: f64,
}

impl Reference {
    /// Where its top left and bottom right corners are.
    pub fn corners(&self) -> [DVec3; 2] {
        let camera = Camera::default().facing(self.aspect);
        let shape = f64::from(self.image.height()) / f64::from(self.image.width());
        let half = (camera.right() - camera.up() * shape) * self.width / 2.0;
        [self.centre - half, self.centre + half]
    }

    /// Whether a camera looks straight at it, from either side.
    pub(crate) fn is_seen_by(&self, camera: &Camera) -> bool {
        camera.parallel && camera.forward().abs() == camera.facing(self.aspect).forward().abs()
    }
}
