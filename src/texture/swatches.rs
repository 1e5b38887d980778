//! Turns flat colours, which the game does not light, into a texture, which it does.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::RgbaImage;

use super::canvas::page_material;
use crate::model::limits::BITMAP_SIZE;
use crate::model::{Glow, Look, Material, MaterialId, Rgb555, Robot};

/// The smallest swatch, in texels. Its middle stays clean under any filter.
const SMALLEST: u32 = 2;

/// Paints the faces of every flat colour with a swatch of one new texture, and returns how many colours that were.
/// Emissive colours and the headlight stay flat, and so bright.
pub fn light_flat_colours(robot: &mut Robot) -> usize {
    let colour_to_light = |material: &Material| {
        if let Look::Flat(colour) = material.look { Some(colour).filter(|_| !material.emissive) } else { None }
    };
    let colours: Vec<Option<Rgb555>> = robot.materials.iter().map(colour_to_light).collect();
    let mut cells: BTreeMap<Rgb555, u32> =
        robot.used_materials().filter_map(|(id, _)| Some((colours[id.index()]?, 0))).collect();
    cells = cells.into_keys().zip(0..(BITMAP_SIZE / SMALLEST).pow(2)).collect();
    let Some(columns) = (1..).find(|columns| columns * columns >= cells.len() as u32).filter(|_| !cells.is_empty())
    else {
        return 0;
    };
    let side = BITMAP_SIZE / columns;
    let ordered: Vec<Rgb555> = cells.keys().copied().collect();
    let image = RgbaImage::from_fn(BITMAP_SIZE, BITMAP_SIZE, |x, y| {
        let cell = (y / side * columns + (x / side).min(columns - 1)) as usize;
        let [red, green, blue] = ordered[cell.min(ordered.len() - 1)].to_srgb();
        [red, green, blue, 255].into()
    });
    let swatches = MaterialId::at(robot.materials.len());
    robot.materials.push(page_material("Swatches".into(), image, false));
    for chunk in robot.submodels.iter_mut().flat_map(|submodel| &mut submodel.chunks) {
        for face in Arc::make_mut(chunk).polygons.iter_mut().filter(|face| face.glow != Some(Glow::HEADLIGHT)) {
            let Some(&cell) = colours[face.material.index()].and_then(|colour| cells.get(&colour)) else { continue };
            let middle: DVec2 = (UVec2::new(cell % columns, cell / columns).as_dvec2() + 0.5) * f64::from(side);
            face.material = swatches;
            face.corners.iter_mut().for_each(|corner| corner.uv = middle / f64::from(BITMAP_SIZE));
        }
    }
    cells.len()
}
