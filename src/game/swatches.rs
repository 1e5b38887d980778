//! Turns flat colours, which the game does not light, into a texture, which it does.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::RgbaImage;

use crate::model::limits::BITMAP_SIZE;
use crate::model::{Glow, Look, Material, MaterialId, Rgb555, Robot, Texture};

/// The smallest swatch, in texels. Its middle stays clean under any filter.
const SMALLEST: u32 = 2;

/// Paints the faces of every flat colour with a swatch of one new texture, and returns how many colours that were.
/// Emissive colours and the headlight stay flat, and so bright.
pub fn light_flat_colours(robot: &mut Robot) -> usize {
    let is_dull = |material: &Material| {
        if let Look::Flat(colour) = material.look { Some(colour).filter(|_| !material.emissive) } else { None }
    };
    let colours: Vec<Option<Rgb555>> = robot.materials.iter().map(is_dull).collect();
    let mut places: BTreeMap<Rgb555, u32> =
        robot.used_materials().filter_map(|(id, _)| Some((colours[id.index()]?, 0))).collect();
    places = places.into_keys().zip(0..(BITMAP_SIZE / SMALLEST).pow(2)).collect();
    let Some(columns) = (1..).find(|columns| columns * columns >= places.len() as u32).filter(|_| !places.is_empty())
    else {
        return 0;
    };
    let (side, ordered): (u32, Vec<Rgb555>) = (BITMAP_SIZE / columns, places.keys().copied().collect());
    let image = RgbaImage::from_fn(BITMAP_SIZE, BITMAP_SIZE, |x, y| {
        let place = (y / side * columns + (x / side).min(columns - 1)) as usize;
        let [red, green, blue] = ordered[place.min(ordered.len() - 1)].to_srgb();
        [red, green, blue, 255].into()
    });
    let swatches = MaterialId::at(robot.materials.len());
    let look = Look::Texture(Texture { image: Some(Arc::new(image)), ..Texture::default() });
    robot.materials.push(Material { name: "Swatches".into(), look, emissive: false });
    for chunk in robot.submodels.iter_mut().flat_map(|submodel| &mut submodel.chunks) {
        for face in Arc::make_mut(chunk).polygons.iter_mut().filter(|face| face.glow != Some(Glow::HEADLIGHT)) {
            let Some(&place) = colours[face.material.index()].and_then(|colour| places.get(&colour)) else { continue };
            let middle: DVec2 = (UVec2::new(place % columns, place / columns).as_dvec2() + 0.5) * f64::from(side);
            face.material = swatches;
            face.corners.iter_mut().for_each(|corner| corner.uv = middle / f64::from(BITMAP_SIZE));
        }
    }
    places.len()
}
