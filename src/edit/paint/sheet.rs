//! All of a robot's own images side by side in one, for painting in another program.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::{Rgba, RgbaImage, imageops};

use super::face::faces_of;
use crate::edit::{Draft, Outcome, Refusal};
use crate::geometry::polygon;
use crate::model::{Material, MaterialId, Robot, Texture};
use crate::report::plain;
use crate::texture::differing_pixels;

/// The longest side that Matcen reads back.
const LONGEST_SIDE: u32 = 8192;
const OUTLINE: Rgba<u8> = Rgba([255, 0, 255, 255]);

/// One material's part of a sheet.
#[derive(Clone, Debug)]
struct Tile {
    material: MaterialId,
    corner: UVec2,
    size: UVec2,
    /// The texture coordinates of the polygons that were on it when the sheet was made.
    outlines: Vec<Vec<DVec2>>,
}

/// The own images as they were last written or read.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The images, in rows.
    pub image: RgbaImage,
    tiles: Vec<Tile>,
}

fn outlines_on(robot: &Robot, material: MaterialId) -> Vec<Vec<DVec2>> {
    faces_of(robot).filter(|face| face.material == material).map(|face| face.uvs).collect()
}

impl Sheet {
    /// The sheet of the own images that are in use.
    pub fn of(robot: &Robot) -> Outcome<Self> {
        let images: Vec<_> =
            robot.used_materials().filter_map(|(id, it)| Some((id, it.texture()?.image.as_ref()?))).collect();
        let sizes = images.iter().map(|(_, image)| UVec2::from(image.dimensions()));
        let step = sizes.reduce(UVec2::max).ok_or("The robot has no bitmaps of its own yet. Unwrap it first.")?;
        let count = images.len() as u32;
        let columns = (1..).find(|columns| columns * columns >= count).unwrap_or(1);
        let size = step * UVec2::new(columns, count.div_ceil(columns));
        if size.max_element() > LONGEST_SIDE {
            return Err("The robot's images are too large for one file. Unwrap it first.".into());
        }
        let mut sheet = Self { image: RgbaImage::new(size.x, size.y), tiles: Vec::new() };
        for (index, (material, image)) in (0..).zip(images) {
            let corner = step * UVec2::new(index % columns, index / columns);
            imageops::replace(&mut sheet.image, &**image, corner.x.into(), corner.y.into());
            let outlines = outlines_on(robot, material);
            sheet.tiles.push(Tile { material, corner, size: image.dimensions().into(), outlines });
        }
        Ok(sheet)
    }

    /// A clear image of the same size, with the outline of each polygon.
    pub fn outlines(&self) -> RgbaImage {
        let mut image = RgbaImage::new(self.image.width(), self.image.height());
        for tile in &self.tiles {
            let size = tile.size.as_dvec2();
            for (from, to) in tile.outlines.iter().flat_map(|outline| polygon::edges(outline)) {
                let steps = ((to - from) * size).abs().max_element().ceil().clamp(1.0, LONGEST_SIDE.into());
                for step in 0..=steps as u32 {
                    let uv = from.lerp(to, f64::from(step) / steps).fract_gl();
                    let pixel = tile.corner + (uv * size).as_uvec2().min(tile.size.saturating_sub(UVec2::ONE));
                    image[(pixel.x, pixel.y)] = OUTLINE;
                }
            }
        }
        image
    }

    /// Gives the robot the pixels in which `edited` differs from this sheet. What was painted in Matcen meanwhile stays.
    pub fn take_back(&self, draft: &mut Draft, edited: &RgbaImage) -> Outcome {
        if edited.dimensions() != self.image.dimensions() {
            let (width, height) = self.image.dimensions();
            return Err(Refusal::from(format!("The image must stay {width}x{height} pixels.")));
        }
        let changes = Vec::from_iter(differing_pixels(edited, &self.image));
        for tile in &self.tiles {
            let bits = |outline: &Vec<DVec2>| Vec::from_iter(outline.iter().map(|uv| uv.to_array().map(f64::to_bits)));
            let now: HashSet<_> = outlines_on(&draft.robot, tile.material).iter().map(bits).collect();
            let kept = tile.outlines.iter().filter(|outline| now.contains(&bits(outline))).count();
            let material = draft.robot.materials.get_mut(tile.material.index());
            let name = material.as_ref().map_or("a material".into(), |it| format!("\"{}\"", plain(&it.name)));
            let is_as_written = |texture: &&mut Texture| {
                texture.image.as_ref().is_some_and(|image| UVec2::from(image.dimensions()) == tile.size)
                    && 2 * kept >= tile.outlines.len()
            };
            let Some(texture) = material.and_then(Material::texture_mut).filter(is_as_written) else {
                return Err(Refusal::from(format!("The layout of {name} has changed since. Use Edit outside again.")));
            };
            let on_tile = |&(place, colour): &((u32, u32), Rgba<u8>)| {
                let pixel = UVec2::from(place).checked_sub(tile.corner)?;
                pixel.cmplt(tile.size).all().then_some((pixel.into(), colour))
            };
            let mut changes = changes.iter().filter_map(on_tile).peekable();
            if changes.peek().is_some() {
                texture.keep_unpainted();
                let Some(image) = texture.image.as_mut().map(Arc::make_mut) else { continue };
                changes.for_each(|(pixel, colour): ((u32, u32), _)| image[pixel] = colour);
            }
        }
        Ok(())
    }
}
