//! Keeps the history small while painting. A step that changed a few pixels of an image keeps only those pixels.

use std::sync::Arc;

use image::{Rgba, RgbaImage};

use crate::model::Robot;

/// A patch takes 12 bytes for a pixel where the image takes 4, so it is worth having only for a small share of them.
const LARGEST_SHARE: usize = 4;

/// The pixels in which one material's image differs from that of the neighbouring step.
#[derive(Debug)]
pub(super) struct ImagePatch {
    material: usize,
    pixels: Box<[(u32, u32, Rgba<u8>)]>,
}

fn image_of(robot: &Robot, material: usize) -> Option<&Arc<RgbaImage>> {
    robot.materials.get(material)?.texture()?.image.as_ref()
}

fn set_image(robot: &mut Robot, material: usize, image: Option<Arc<RgbaImage>>) {
    if let Some(texture) = robot.materials[material].texture_mut() {
        texture.image = image;
    }
}

/// Takes from `robot` each image that is nearly or exactly that of `neighbour`, and returns the differences. An image
/// that is the same must go too, or this step would keep it alive after the next stroke.
pub(super) fn take_patches(robot: &mut Robot, neighbour: &Robot) -> Vec<ImagePatch> {
    let patch = |material: usize| {
        let own = image_of(robot, material)?;
        let other = image_of(neighbour, material).filter(|other| other.dimensions() == own.dimensions())?;
        if Arc::ptr_eq(own, other) {
            return Some(ImagePatch { material, pixels: Box::default() });
        }
        let most = own.pixels().len() / LARGEST_SHARE;
        let differing = own.enumerate_pixels().zip(other.pixels()).filter(|((.., own), other)| own != other);
        let pixels: Box<[_]> = differing.map(|((column, row, &own), _)| (column, row, own)).take(most + 1).collect();
        (pixels.len() <= most).then_some(ImagePatch { material, pixels })
    };
    let patches: Vec<ImagePatch> = (0..robot.materials.len()).filter_map(patch).collect();
    patches.iter().for_each(|patch| set_image(robot, patch.material, None));
    patches
}

/// Gives a robot back the images that [`take_patches`] took, given the same neighbour.
pub(super) fn restore_images(robot: &mut Robot, patches: &[ImagePatch], neighbour: &Robot) {
    for patch in patches {
        let mut image = image_of(neighbour, patch.material).cloned();
        if let Some(image) = image.as_mut().filter(|_| !patch.pixels.is_empty()).map(Arc::make_mut) {
            patch.pixels.iter().for_each(|&(column, row, colour)| image[(column, row)] = colour);
        }
        set_image(robot, patch.material, image);
    }
}
