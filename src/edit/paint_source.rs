//! What polygons can be painted with, whether or not the robot has a material for it yet.

use glam::DVec2;

use super::ChunkRef;
use crate::model::{Look, MaterialId, PolygonId, Rgb555, Robot, Texture};

/// Something to paint with.
#[derive(Clone, Debug, PartialEq)]
pub enum PaintSource {
    /// One of the robot's materials.
    Material(MaterialId),
    /// One spot of a material's texture, as with swatches.
    Spot(MaterialId, DVec2),
    /// The game's bitmap of this name.
    Bitmap(String),
    /// A flat colour.
    Colour(Rgb555),
}

impl PaintSource {
    /// What a polygon is painted with.
    pub(crate) fn of_polygon(robot: &Robot, at: ChunkRef, id: PolygonId) -> Self {
        let face = &robot[at][id];
        let spot = face.spot().filter(|_| robot[face.material].texture().is_some());
        spot.map_or(Self::Material(face.material), |uv| Self::Spot(face.material, uv))
    }

    /// The colour or texture that it paints. None for a material that has been deleted.
    pub fn look(&self, robot: &Robot) -> Option<Look> {
        Some(match self {
            Self::Material(id) | Self::Spot(id, _) => robot.materials.get(id.index())?.look.clone(),
            Self::Bitmap(name) => Look::Texture(Texture { bitmap: Some(name.clone()), ..Texture::default() }),
            Self::Colour(colour) => Look::Flat(*colour),
        })
    }

    /// The robot's material for it, if it has one.
    pub fn material(&self, robot: &Robot) -> Option<MaterialId> {
        let is_it = |index: &usize| match (self, &robot.materials[*index].look) {
            (Self::Material(id) | Self::Spot(id, _), _) => id.index() == *index,
            (Self::Bitmap(name), Look::Texture(texture @ Texture { bitmap: Some(own), image: None, .. })) => {
                own.eq_ignore_ascii_case(name) && texture.recolourings.is_empty()
            }
            (Self::Colour(colour), Look::Flat(own)) => own == colour,
            _ => false,
        };
        (0..robot.materials.len()).find(is_it).map(MaterialId::at)
    }

    /// The name of its material, or the name that one would get.
    pub fn name(&self, robot: &Robot) -> String {
        match (self.material(robot), self) {
            (Some(id), _) => robot[id].name.clone(),
            (None, Self::Bitmap(name)) => name.clone(),
            (None, _) => format!("Colour {}", robot.materials.len()),
        }
    }
}
