//! What the game expects of the player's ship: team colours in its last two textures, and glows.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::geometry::polygon;
use crate::model::names::base_name;
use crate::model::{Glow, Look, Material, MaterialId, Robot, Texture};

/// A face looks along an axis if its normal has at least this share of it.
const FACING: f64 = 0.5;
/// A ship with no marked or emissive engine glows on the faces that look back from this last share of its length.
const TAIL_SHARE: f64 = 0.1;

/// Gives the materials named `Team`, `Team 1` or `Team 2` the first player's `bitmaps`, and returns how many there were.
pub fn paint_team_colours(robot: &mut Robot, bitmaps: &[&String]) -> usize {
    let team_entry = |material: &Material| {
        let name: String = base_name(&material.name).to_lowercase().replace([' ', '_', '-'], "");
        let stock = material.texture().and_then(|texture| texture.bitmap.as_ref());
        let by_bitmap = bitmaps.iter().position(|bitmap| stock.is_some_and(|stock| stock.eq_ignore_ascii_case(bitmap)));
        by_bitmap.or(name.starts_with("team").then(|| usize::from(name.ends_with('2'))))
    };
    let marked = robot.used_materials().filter_map(|(id, material)| Some((id, *bitmaps.get(team_entry(material)?)?)));
    let marked: Vec<(MaterialId, &String)> = marked.collect();
    let size = robot.radius();
    for &(id, bitmap) in &marked {
        let look = Look::Texture(Texture { bitmap: Some(bitmap.clone()), ..Texture::default() });
        if let Look::Flat(_) = std::mem::replace(&mut robot.materials[id.index()].look, look) {
            map_from_above(robot, id, size);
        }
    }
    marked.len()
}

/// Gives a material that was a flat colour the texture coordinates that the team's patterned bitmaps need.
fn map_from_above(robot: &mut Robot, material: MaterialId, size: f64) {
    for chunk in robot.submodels.iter_mut().flat_map(|part| &mut part.chunks).map(Arc::make_mut) {
        for face in chunk.polygons.iter_mut().filter(|face| face.material == material) {
            for corner in &mut face.corners {
                let point = chunk.points[corner.point.index()] / size;
                corner.uv = DVec2::new(point.x, point.y - point.z);
            }
        }
    }
}

/// Marks the engines and the headlight of a ship that has none marked: emissive faces that look back or ahead, or for
/// the engines the end of the tail. The engine glow works only on textures, and the headlight only on flat colours.
pub fn mark_glows(robot: &mut Robot) {
    let materials = robot.materials.clone();
    let bounds = robot.bounds();
    let tail = bounds.min.z + TAIL_SHARE * bounds.size().z;
    let is_textured = |material: &Material| material.texture().is_some();
    let mut mark = |glow: Glow, suits: &dyn Fn(&Material, DVec3, DVec3) -> bool| {
        if robot.chunks().flat_map(|(_, _, chunk)| &chunk.polygons).any(|face| face.glow == Some(glow)) {
            return;
        }
        for chunk in robot.submodels.iter_mut().flat_map(|part| &mut part.chunks).map(Arc::make_mut) {
            for face in &mut chunk.polygons {
                let outline: Vec<DVec3> = face.points().map(|point| chunk.points[point.index()]).collect();
                let normal = polygon::area_vector(&outline).normalize_or_zero();
                if suits(&materials[face.material.index()], polygon::centre(&outline), normal) {
                    face.glow = Some(glow);
                }
            }
        }
    };
    mark(Glow::ENGINE, &|material, _, normal| is_textured(material) && material.emissive && normal.z < -FACING);
    mark(Glow::ENGINE, &|material, centre, normal| is_textured(material) && centre.z <= tail && normal.z < -FACING);
    mark(Glow::HEADLIGHT, &|material, _, normal| !is_textured(material) && material.emissive && normal.z > FACING);
}
