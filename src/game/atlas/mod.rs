//! Brings own images to 64x64 without letting the colours of different faces run together.
//!
//! Shrinking works for most images, if each texel takes only those pixels that faces really show. Where even that
//! gives some face another's colours, or blurs a pattern away, the islands of the UV map are cut out and packed afresh,
//! each with a border of its own, on as few bitmaps as keep their look.

mod canvas;
mod islands;
mod pack;

use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec3};
use image::RgbaImage;

use self::canvas::Canvas;
pub(super) use self::canvas::shrink;
use self::islands::{Face, Island};
use self::pack::Shrinking;
use super::problems;
use crate::model::limits::BITMAP_SIZE;
use crate::model::{Look, Material, MaterialId, Robot, Texture};
use crate::report::{Problem, counted};

/// A colour that is off by more than this, of 255 in any channel, is lost.
const BLEED: f32 = 10.0;
/// Bitmaps are scarce in the full game. More are used only if the islands cannot be packed at all.
pub const MOST_PAGES: usize = 4;
/// A robot with more faces of one material is far past the engine's limits, and will be refused.
const MOST_FACES: usize = 20_000;

/// New images, and for each island its image and the map from old to new texture coordinates.
struct Layout {
    pages: Vec<RgbaImage>,
    places: Vec<(usize, DAffine2)>,
}

/// Makes every own image of the robot 64x64. Texture coordinates change only where an image has to be repacked.
pub fn fit_images(robot: &mut Robot) -> Vec<Problem> {
    let own = robot.used_materials().filter_map(|(id, material)| Some((id, material.texture()?.image.clone()?)));
    let misfits: Vec<_> = own.filter(|(_, image)| image.dimensions() != (BITMAP_SIZE, BITMAP_SIZE)).collect();
    misfits.into_iter().filter_map(|(id, image)| fit(robot, id, &image)).collect()
}

fn fit(robot: &mut Robot, id: MaterialId, image: &RgbaImage) -> Option<Problem> {
    let faces = islands::faces(robot, id);
    // A texture that repeats across a face has no unused part, and no border to keep.
    if image.is_empty() || faces.len() > MOST_FACES || faces.iter().any(Face::repeats) {
        set_image(&mut robot.materials[id.index()], shrink(image));
        return None;
    }
    let islands = islands::group(faces, image);
    let in_place = paint(image, &islands, vec![(0, DAffine2::IDENTITY); islands.len()], 1);
    let mut least = bleed(image, &islands, &in_place);
    let mut best = None;
    for pages in 1..=MOST_PAGES {
        if least <= BLEED {
            break;
        }
        let [any, whole] = [Shrinking::Any, Shrinking::Whole].map(|shrinking| pack::pack(&islands, pages, shrinking));
        let painted = |(places, pages)| {
            let layout = paint(image, &islands, places, pages);
            (bleed(image, &islands, &layout), layout)
        };
        // Where nothing has to shrink, the two are the same.
        let whole = (whole != any).then(|| painted(whole));
        let any = painted(any);
        let (found, layout) = whole.filter(|whole| whole.0 < any.0).unwrap_or(any);
        // Another bitmap, or a new layout, has to be clearly better.
        if found <= BLEED || found < least - BLEED {
            (least, best) = (found, Some(layout));
        }
    }
    let Some(layout) = best else {
        in_place.pages.into_iter().for_each(|page| set_image(&mut robot.materials[id.index()], page));
        return None;
    };
    let name = robot[id].name.clone();
    let pages = counted(layout.pages.len(), "bitmap");
    apply(robot, id, &islands, layout);
    Some(
        problems::REPACKED_IMAGE
            .problem(format!("The image of \"{name}\" was repacked onto {pages}, to keep its look.")),
    )
}

fn set_image(material: &mut Material, image: RgbaImage) {
    if let Some(texture) = material.texture_mut() {
        texture.image = Some(Arc::new(image));
    }
}

fn paint(image: &RgbaImage, islands: &[Island], places: Vec<(usize, DAffine2)>, pages: usize) -> Layout {
    let mut canvases = vec![Canvas::default(); pages];
    for (island, (page, map)) in islands.iter().zip(&places) {
        for uv in island.faces.iter().flat_map(|face| face.samples(map)) {
            canvases[*page].add(map.transform_point2(uv), canvas::sample(image, uv));
        }
    }
    let background = shrink(image);
    Layout { pages: canvases.into_iter().map(|canvas| canvas.finish(&background)).collect(), places }
}

/// How far off the mean colour of the worst face is, or the average place on all faces if that is further.
fn bleed(image: &RgbaImage, islands: &[Island], layout: &Layout) -> f32 {
    let errors = |face: &Face, (page, map): &(usize, DAffine2)| {
        let difference =
            |uv: DVec2| canvas::sample(&layout.pages[*page], map.transform_point2(uv)) - canvas::sample(image, uv);
        let mut sum = Vec3::ZERO;
        let mut blur = 0.0;
        let mut count = 0.0;
        for off in face.samples(map).map(|uv| difference(uv).truncate()) {
            (sum, blur, count) = (sum + off, blur + off.abs().max_element(), count + 1.0);
        }
        ((sum / count).abs().max_element(), blur / count * face.area, face.area)
    };
    let faces =
        islands.iter().zip(&layout.places).flat_map(|(island, place)| island.faces.iter().map(move |f| (f, place)));
    let add = |sum: (f32, f32, f32), face: (f32, f32, f32)| (sum.0.max(face.0), sum.1 + face.1, sum.2 + face.2);
    let (worst, blur, area) = faces.map(|(face, place)| errors(face, place)).fold((0.0, 0.0, 0.0), add);
    worst.max(blur / area)
}

fn apply(robot: &mut Robot, id: MaterialId, islands: &[Island], layout: Layout) {
    let original = robot[id].clone();
    let first_new = robot.materials.len();
    for (page, image) in layout.pages.into_iter().enumerate() {
        if page == 0 {
            set_image(&mut robot.materials[id.index()], image);
        } else {
            let look = Look::Texture(Texture { image: Some(Arc::new(image)), ..Texture::default() });
            robot.materials.push(Material { name: format!("{} {}", original.name, page + 1), look, ..original });
        }
    }
    for (island, (page, map)) in islands.iter().zip(layout.places) {
        for face in &island.faces {
            let (submodel, chunk, polygon) = face.place;
            let polygon = &mut Arc::make_mut(&mut robot[submodel].chunks[chunk.index()]).polygons[polygon.index()];
            polygon.material = page.checked_sub(1).map_or(id, |later| MaterialId::at(first_new + later));
            polygon.corners.iter_mut().zip(&face.uvs).for_each(|(corner, &uv)| corner.uv = map.transform_point2(uv));
        }
    }
}
