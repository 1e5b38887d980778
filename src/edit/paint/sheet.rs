//! All of a robot's own images side by side in one, for painting in another program.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::{Rgba, RgbaImage, imageops};

use super::face::faces_of;
use crate::edit::{Draft, Outcome, Refusal};
use crate::geometry::polygon;
use crate::model::{Material, MaterialId, Robot, Texture};
use crate::report::plain;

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
            return Err(Refusal(format!("The image must stay {width}x{height} pixels.")));
        }
        for tile in &self.tiles {
            let now = outlines_on(&draft.robot, tile.material);
            let kept = tile.outlines.iter().filter(|outline| now.contains(outline)).count();
            let material = draft.robot.materials.get_mut(tile.material.index());
            let name = material.as_ref().map_or("a material".into(), |it| format!("\"{}\"", plain(&it.name)));
            let is_as_written = |texture: &&mut Texture| {
                texture.image.as_ref().is_some_and(|image| UVec2::from(image.dimensions()) == tile.size)
                    && 2 * kept >= tile.outlines.len()
            };
            let Some(texture) = material.and_then(Material::texture_mut).filter(is_as_written) else {
                return Err(Refusal(format!("The layout of {name} has changed since. Use Edit outside again.")));
            };
            for (column, row) in (0..tile.size.y).flat_map(|row| (0..tile.size.x).map(move |column| (column, row))) {
                let on_sheet = (tile.corner.x + column, tile.corner.y + row);
                if edited[on_sheet] != self.image[on_sheet] {
                    texture.keep_unpainted();
                    texture.image.iter_mut().for_each(|image| Arc::make_mut(image)[(column, row)] = edited[on_sheet]);
                }
            }
        }
        Ok(())
    }
}
