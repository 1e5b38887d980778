//! Brings own images to 64x64 without letting the colours of different faces run together.
//!
//! Shrinking works for most images, if each texel takes only those pixels that faces really show. Where even that
//! gives some face another's colours, or blurs a pattern away, the islands of the UV map are cut out and packed afresh,
//! each with a border of its own, on as few bitmaps as keep their look.

use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec3};
use image::RgbaImage;

use super::canvas::{PageCanvas, page_material};
use super::islands::{self, Island, IslandFace};
use super::pack_boxes::{Shrinking, pack_boxes};
use super::problems;
use super::sampling::{colour_at, premultiplied, shrink};
use crate::model::limits::BITMAP_SIZE;
use crate::model::{Material, MaterialId, Robot};
use crate::report::{Problem, counted};

/// A colour that is off by more than this, of 255 in any channel, looks wrong.
const VISIBLE_ERROR: f32 = 10.0;
/// Bitmaps are scarce in the full game. More are used only if the islands cannot be packed at all.
pub const MOST_PAGES: usize = 4;
/// A robot with more faces of one material is far past the engine's limits, and will be refused.
const MOST_FACES: usize = 20_000;

/// New images, and for each island its image and the map from old to new texture coordinates.
struct Repacked {
    pages: Vec<RgbaImage>,
    placements: Vec<(usize, DAffine2)>,
}

/// Makes every own image of the robot 64x64. Texture coordinates change only where an image has to be repacked. A robot
/// for OpenGL alone keeps its images, since its bitmaps may be larger.
pub fn fit_images(robot: &mut Robot) -> Vec<Problem> {
    if robot.settings.engine().largest_bitmap() > BITMAP_SIZE {
        return Vec::new();
    }
    let own = robot.used_materials().filter_map(|(id, material)| Some((id, material.texture()?.image.clone()?)));
    let wrong_size: Vec<_> = own.filter(|(_, image)| image.dimensions() != (BITMAP_SIZE, BITMAP_SIZE)).collect();
    wrong_size.into_iter().filter_map(|(id, image)| fit_image(robot, id, &image)).collect()
}

fn fit_image(robot: &mut Robot, id: MaterialId, image: &RgbaImage) -> Option<Problem> {
    let faces = islands::faces(robot, id);
    // A texture that repeats across a face has no unused part, and no border to keep.
    if image.is_empty() || faces.len() > MOST_FACES || faces.iter().any(IslandFace::repeats) {
        set_image(&mut robot.materials[id.index()], shrink(image));
        return None;
    }
    let islands = islands::group(faces, image);
    let in_place = paint(image, &islands, vec![(0, DAffine2::IDENTITY); islands.len()], 1);
    let mut least = colour_error(image, &islands, &in_place);
    let mut best = None;
    for pages in 1..=MOST_PAGES {
        if least <= VISIBLE_ERROR {
            break;
        }
        let [any, whole] = [Shrinking::Any, Shrinking::Whole].map(|shrinking| pack_boxes(&islands, pages, shrinking));
        let painted = |(placements, pages)| {
            let repacked = paint(image, &islands, placements, pages);
            (colour_error(image, &islands, &repacked), repacked)
        };
        // Where nothing has to shrink, the two are the same.
        let whole = (whole != any).then(|| painted(whole));
        let any = painted(any);
        let (found, repacked) = whole.filter(|whole| whole.0 < any.0).unwrap_or(any);
        // Another bitmap, or a new layout, has to be clearly better.
        if found <= VISIBLE_ERROR || found < least - VISIBLE_ERROR {
            least = found;
            best = Some(repacked);
        }
    }
    let Some(repacked) = best else {
        in_place.pages.into_iter().for_each(|page| set_image(&mut robot.materials[id.index()], page));
        return None;
    };
    let name = robot[id].name.clone();
    let pages = counted(repacked.pages.len(), "bitmap");
    apply(robot, id, &islands, repacked);
    Some(
        problems::REPACKED_IMAGE
            .problem(format!("The image of \"{name}\" was repacked onto {pages}, to keep its look.")),
    )
}

fn set_image(material: &mut Material, image: RgbaImage) {
    if let Some(texture) = material.texture_mut() {
        texture.image = Some(Arc::new(image));
        texture.unpainted = None;
    }
}

fn paint(image: &RgbaImage, islands: &[Island], placements: Vec<(usize, DAffine2)>, pages: usize) -> Repacked {
    let mut canvases = vec![PageCanvas::default(); pages];
    for (island, (page, map)) in islands.iter().zip(&placements) {
        for uv in island.faces.iter().flat_map(|face| face.samples(map)) {
            canvases[*page].add(map.transform_point2(uv), colour_at(image, uv));
        }
    }
    let background = shrink(image);
    Repacked { pages: canvases.into_iter().map(|canvas| canvas.padded(&background)).collect(), placements }
}

/// The colour error of new pages: that of the worst face's mean colour, or the mean error over all faces if that is
/// greater.
fn colour_error(image: &RgbaImage, islands: &[Island], repacked: &Repacked) -> f32 {
    let errors = |face: &IslandFace, (page, map): &(usize, DAffine2)| {
        let difference = |uv: DVec2| {
            premultiplied(colour_at(&repacked.pages[*page], map.transform_point2(uv)))
                - premultiplied(colour_at(image, uv))
        };
        let mut sum = Vec3::ZERO;
        let mut blur = 0.0;
        let mut count = 0.0;
        for off in face.samples(map).map(|uv| difference(uv).truncate()) {
            sum += off;
            blur += off.abs().max_element();
            count += 1.0;
        }
        ((sum / count).abs().max_element(), blur / count * face.area, face.area)
    };
    let faces = islands
        .iter()
        .zip(&repacked.placements)
        .flat_map(|(island, placement)| island.faces.iter().map(move |f| (f, placement)));
    let add = |sum: (f32, f32, f32), face: (f32, f32, f32)| (sum.0.max(face.0), sum.1 + face.1, sum.2 + face.2);
    let (worst, blur, area) = faces.map(|(face, placement)| errors(face, placement)).fold((0.0, 0.0, 0.0), add);
    worst.max(blur / area)
}

fn apply(robot: &mut Robot, id: MaterialId, islands: &[Island], repacked: Repacked) {
    let original = robot[id].clone();
    let first_new = robot.materials.len();
    for (page, image) in repacked.pages.into_iter().enumerate() {
        if page == 0 {
            set_image(&mut robot.materials[id.index()], image);
        } else {
            robot.materials.push(page_material(format!("{} {}", original.name, page + 1), image, original.emissive));
        }
    }
    for (island, (page, map)) in islands.iter().zip(repacked.placements) {
        for face in &island.faces {
            let (submodel, chunk, polygon) = face.polygon_at;
            let polygon = &mut Arc::make_mut(&mut robot[submodel].chunks[chunk.index()]).polygons[polygon.index()];
            polygon.material = page.checked_sub(1).map_or(id, |later| MaterialId::at(first_new + later));
            polygon.corners.iter_mut().zip(&face.uvs).for_each(|(corner, &uv)| corner.uv = map.transform_point2(uv));
        }
    }
}
