//! The selected polygons as they lie on their texture.

use glam::{DVec2, DVec3, dvec2};

use super::ops::selected::textured_selection;
use super::{Outcome, State};
use crate::geometry::polygon;
use crate::geometry::tolerance::UV_SEAM;
use crate::model::{Glow, MaterialId, limits};

const TEXELS: f64 = limits::BITMAP_SIZE as f64;
/// In screen points: how far the handles stand from the polygons, and how near the pointer must come.
const HANDLE_GAP: f64 = 14.0;
const REACH: f64 = 7.0;

/// The selected polygons that have a texture, in texture coordinates.
#[derive(Clone, Debug)]
pub struct UvLayout {
    /// The outline of each polygon.
    pub faces: Vec<Vec<DVec2>>,
    /// The top left of the box round them.
    pub min: DVec2,
    /// The bottom right of that box.
    pub max: DVec2,
    /// The material of the first polygon.
    pub material: MaterialId,
    /// Whether all of them glow with the engine.
    pub glows: bool,
}

/// What a drag takes hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UvGrip {
    /// All the polygons.
    Faces,
    /// Every corner that lies here.
    Corner(DVec2),
    /// A side or corner of the box, as -1, 0 or 1 each way.
    Scale(DVec2),
    /// The handle that turns them.
    Turn,
}

impl UvLayout {
    /// The layout of a state's selection.
    pub fn of(state: &State) -> Outcome<Self> {
        let chosen = textured_selection(state)?;
        let polygons = || chosen.iter().map(|&(at, id)| &state.robot[at][id]);
        let faces: Vec<Vec<DVec2>> = polygons().map(|face| face.corners.iter().map(|it| it.uv).collect()).collect();
        let corners = || faces.iter().flatten().copied();
        let min = corners().fold(DVec2::MAX, DVec2::min);
        let max = corners().fold(DVec2::MIN, DVec2::max);
        let material = polygons().next().map(|face| face.material).unwrap_or_default();
        Ok(Self { faces, min, max, material, glows: polygons().all(|face| face.glow == Some(Glow::ENGINE)) })
    }

    /// The middle of the box.
    pub fn centre(&self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// The size of the box.
    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    /// Rounds coordinates to the nearest whole number of texels.
    pub(crate) fn snapped(uv: DVec2) -> DVec2 {
        (uv * TEXELS).round() / TEXELS
    }

    /// The handles with their places, where one texture is `zoom` screen points wide.
    pub fn handles(&self, zoom: f64) -> Vec<(UvGrip, DVec2)> {
        let reach = self.size() / 2.0 + HANDLE_GAP / zoom;
        let ways = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];
        let ways = ways.into_iter().map(|(x, y)| dvec2(x.into(), y.into()));
        let turn = (UvGrip::Turn, self.centre() - DVec2::Y * (reach.y + 1.5 * HANDLE_GAP / zoom));
        ways.map(|way| (UvGrip::Scale(way), self.centre() + way * reach)).chain([turn]).collect()
    }

    /// What a drag from `place` would take hold of.
    pub(crate) fn grip_at(&self, place: DVec2, zoom: f64) -> Option<UvGrip> {
        let corners = self.faces.iter().flatten().map(|&uv| (UvGrip::Corner(uv), uv));
        let grips = self.handles(zoom).into_iter().chain(corners).map(|(grip, at)| (grip, at.distance(place) * zoom));
        let nearest = grips.filter(|grip| grip.1 <= REACH).min_by(|a, b| a.1.total_cmp(&b.1));
        let is_inside = ((place - self.centre()).abs() - self.size() / 2.0).max_element() * zoom <= HANDLE_GAP;
        nearest.map(|grip| grip.0).or(is_inside.then_some(UvGrip::Faces))
    }

    /// Whether some polygon shows more than a line or a spot of the texture.
    pub fn has_area(&self) -> bool {
        let area = |face: &Vec<DVec2>| polygon::area(&face.iter().map(|uv| uv.extend(0.0)).collect::<Vec<DVec3>>());
        self.faces.iter().any(|face| area(face) > UV_SEAM * UV_SEAM)
    }
}
