//! Keeps the history small while painting. A step that changed a few pixels of an image keeps only those pixels.

use std::sync::Arc;

use image::RgbaImage;

use crate::model::Robot;
use crate::texture::{Texel, differing_pixels};

/// A patch takes 12 bytes for a pixel where the image takes 4, so it is worth having only for a small share of them.
const LARGEST_SHARE: usize = 4;
/// No stroke changes more pixels than this, and listing those of a large recoloured image would hold up the window.
const MOST_PIXELS: usize = 1 << 18;

/// One of a robot's images: a material's own, or the one that the eraser brings back.
#[derive(Clone, Copy, Debug)]
struct ImageRef {
    material: usize,
    is_unpainted: bool,
}

impl ImageRef {
    fn get(self, robot: &Robot) -> Option<&Arc<RgbaImage>> {
        let texture = robot.materials.get(self.material)?.texture()?;
        if self.is_unpainted { texture.unpainted.as_ref() } else { texture.image.as_ref() }
    }

    fn set(self, robot: &mut Robot, image: Option<Arc<RgbaImage>>) {
        match robot.materials[self.material].texture_mut() {
            Some(texture) if self.is_unpainted => texture.unpainted = image,
            Some(texture) => texture.image = image,
            None => {}
        }
    }
}

/// The pixels in which one image differs from that of the neighbouring step.
#[derive(Debug)]
pub(super) struct ImagePatch {
    image: ImageRef,
    pixels: Box<[Texel]>,
}

/// Takes from `robot` each image that is nearly or exactly that of `neighbour`, and returns the differences. An image
/// that is the same must go too, or this step would keep it alive after the next stroke.
pub(super) fn take_patches(robot: &mut Robot, neighbour: &Robot) -> Vec<ImagePatch> {
    let patch = |image: ImageRef| {
        let own = image.get(robot)?;
        let other = image.get(neighbour).filter(|other| other.dimensions() == own.dimensions())?;
        if Arc::ptr_eq(own, other) {
            return Some(ImagePatch { image, pixels: Box::default() });
        }
        let most = (own.pixels().len() / LARGEST_SHARE).min(MOST_PIXELS);
        let pixels: Box<[_]> = differing_pixels(own, other).take(most + 1).collect();
        (pixels.len() <= most).then_some(ImagePatch { image, pixels })
    };
    let both = |material| [false, true].map(|is_unpainted| ImageRef { material, is_unpainted });
    let patches: Vec<ImagePatch> = (0..robot.materials.len()).flat_map(both).filter_map(patch).collect();
    patches.iter().for_each(|patch| patch.image.set(robot, None));
    patches
}

/// Gives a robot back the images that [`take_patches`] took, given the same neighbour.
pub(super) fn restore_images(robot: &mut Robot, patches: &[ImagePatch], neighbour: &Robot) {
    for patch in patches {
        let mut image = patch.image.get(neighbour).cloned();
        if let Some(image) = image.as_mut().filter(|_| !patch.pixels.is_empty()).map(Arc::make_mut) {
            patch.pixels.iter().for_each(|&(pixel, colour)| image[pixel] = colour);
        }
        patch.image.set(robot, image);
    }
}
