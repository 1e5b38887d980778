//! Rounds faces to the game's numbers, and gives their points slots.

use std::collections::HashMap;

use glam::{DVec2, DVec3, I64Vec3};

use crate::compile::face::Face;
use crate::format::model_data::{self, Record};
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::{Fix, FixVec, Paint, limits};

/// One submodel's points, in its own frame.
pub struct PointList {
    pub first_slot: usize,
    pub points: Vec<FixVec>,
    pivot: DVec3,
    tolerance: Tolerance,
    /// Points by their cell in a grid twice as wide as the weld distance.
    grid: HashMap<I64Vec3, Vec<usize>>,
}

#[derive(Clone, Copy)]
struct Corner {
    point: FixVec,
    uv: DVec2,
}

impl PointList {
    /// `pivot` is as the game will have it, already rounded.
    pub fn new(first_slot: usize, pivot: DVec3, tolerance: Tolerance) -> Self {
        Self { first_slot, points: Vec::new(), pivot, tolerance, grid: HashMap::new() }
    }

    /// A position of model space, in this submodel's frame.
    pub fn local(&self, position: DVec3) -> FixVec {
        FixVec::nearest(position - self.pivot)
    }

    fn cell(&self, position: DVec3) -> I64Vec3 {
        (position / (2.0 * self.tolerance.weld)).floor().as_i64vec3()
    }

    /// A known point within the weld distance.
    fn find(&self, point: FixVec) -> Option<usize> {
        let (position, weld) = (point.to_dvec3(), self.tolerance.weld);
        let reach = |corner: u8| DVec3::from_array([1, 2, 4].map(|axis| if corner & axis == 0 { -weld } else { weld }));
        let near = (0..8).filter_map(|corner| self.grid.get(&self.cell(position + reach(corner)))).flatten().copied();
        let distance = |index: usize| self.points[index].to_dvec3().distance(position);
        near.filter(|&index| distance(index) <= weld).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    fn slot(&mut self, point: FixVec) -> u16 {
        let index = self.find(point).unwrap_or_else(|| {
            self.grid.entry(self.cell(point.to_dvec3())).or_default().push(self.points.len());
            self.points.push(point);
            self.points.len() - 1
        });
        (self.first_slot + index) as u16
    }

    /// The records that draw a face. None, if rounding leaves nothing of it.
    pub fn records(&mut self, face: &Face) -> Vec<Record> {
        let corners = self.rounded_outline(face);
        let mut records = Vec::new();
        // Cuts add corners, so a face can end up with too many.
        for first in (1..corners.len().saturating_sub(1)).step_by(limits::CORNERS - 2) {
            let blade = corners[first..].iter().take(limits::CORNERS - 1);
            let piece: Vec<Corner> = corners[..1].iter().chain(blade).copied().collect();
            let polygon = self.polygon(face, &piece);
            match face.style.glow {
                Some(glow) => {
                    records.extend([Record::Glow(glow.0), polygon.clone()].into_iter().chain(glow_sink(polygon)))
                }
                None => records.push(polygon),
            }
        }
        records
    }

    /// Rounding can turn a very short edge any way, and so dent the outline. Such corners are dropped.
    fn rounded_outline(&self, face: &Face) -> Vec<Corner> {
        let mut corners: Vec<Corner> = Vec::new();
        for (&position, &uv) in face.points().iter().zip(&face.uvs) {
            let point = self.local(position);
            let point = self.find(point).map_or(point, |index| self.points[index]);
            if corners.iter().all(|known| known.point.to_dvec3().distance(point.to_dvec3()) > self.tolerance.weld) {
                corners.push(Corner { point, uv });
            }
        }
        let normal = face.plane().normal;
        while corners.len() >= 3 {
            let outline: Vec<DVec3> = corners.iter().map(|corner| corner.point.to_dvec3()).collect();
            if polygon::edge_planes(&outline, normal).all(|wall| wall.span(&outline).1 <= 2.0 * self.tolerance.flat) {
                return corners;
            }
            let around = |i: usize| [i + outline.len() - 1, i, i + 1].map(|at| outline[at % outline.len()]);
            let bulge = |i: usize| polygon::area_vector(&around(i)).dot(normal);
            corners.remove((0..outline.len()).min_by(|&a, &b| bulge(a).total_cmp(&bulge(b))).unwrap_or(0));
        }
        Vec::new()
    }

    fn polygon(&mut self, face: &Face, corners: &[Corner]) -> Record {
        let slots = corners.iter().map(|corner| self.slot(corner.point)).collect();
        let point = self.local(face.plane().project(corners[0].point.to_dvec3() + self.pivot));
        let normal = FixVec::nearest(face.plane().normal);
        match face.style.paint {
            Paint::Colour(colour) => Record::Flat(model_data::Face { point, normal, paint: colour.0, slots }),
            Paint::Texture(paint) => {
                // Textures repeat, so coordinates too far out for the game's texture mapper can be brought home.
                let far_out = corners.iter().any(|corner| corner.uv.abs().max_element() > limits::UV);
                let shift = if far_out { corners[0].uv.round() } else { DVec2::ZERO };
                let uvl = |corner: &Corner| (corner.uv - shift).extend(0.0).to_array().map(Fix::nearest);
                let uvls = corners.iter().map(uvl).collect();
                Record::Textured { face: model_data::Face { point, normal, paint, slots }, uvls }
            }
        }
    }
}

/// When a glowing polygon faces away, the game passes its glow to the next textured polygon that it draws. This one
/// has no area and faces the other way, so it takes the glow exactly then.
fn glow_sink(glowing: Record) -> Option<Record> {
    let Record::Textured { face, uvls } = glowing else { return None };
    let normal = FixVec::nearest(-face.normal.to_dvec3());
    let face = model_data::Face { normal, slots: vec![face.slots[0]; 3], ..face };
    Some(Record::Textured { face, uvls: vec![uvls[0]; 3] })
}
