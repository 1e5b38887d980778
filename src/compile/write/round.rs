//! Rounds faces to the game's numbers, and closes the T-junctions that cuts leave.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3};

use super::outline;
use crate::compile::draw_tree::{DrawTree, FaceId};
use crate::compile::face::Face;
use crate::compile::input::PaintAndScale;
use crate::format::model_data::{self, Record};
use crate::geometry::polygon::EdgeEnds;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, polygon};
use crate::mesh::PointFinder;
use crate::model::{Fix, FixVec, Paint, PointId, limits};

/// A point that was cut on an edge can lie this many weld distances off it, once it and the edge's ends are welded and
/// rounded.
const OFF_EDGE: f64 = 2.0;

/// Some of one submodel's points, in its own frame.
pub struct PointList<'a> {
    pub points: Vec<FixVec>,
    /// The faces that were added last.
    outlines: Vec<(FaceId, Vec<OutlineCorner>)>,
    draw_tree: &'a DrawTree,
    paint_and_scale: &'a PaintAndScale,
    pivot: DVec3,
    tolerance: Tolerance,
    finder: PointFinder,
}

#[derive(Clone, Copy)]
struct OutlineCorner {
    point: usize,
    /// Where it is in the draw tree, before scaling and rounding.
    exact: DVec3,
}

impl<'a> PointList<'a> {
    /// `pivot` is as the game will have it, already rounded.
    pub fn new(
        draw_tree: &'a DrawTree,
        paint_and_scale: &'a PaintAndScale,
        pivot: DVec3,
        tolerance: Tolerance,
    ) -> Self {
        Self {
            points: Vec::new(),
            outlines: Vec::new(),
            draw_tree,
            paint_and_scale,
            pivot,
            tolerance,
            finder: PointFinder::new(&[], tolerance.weld),
        }
    }

    /// A position of the draw tree, in this submodel's frame.
    fn local(&self, position: DVec3) -> FixVec {
        FixVec::nearest(position * self.paint_and_scale.scale - self.pivot)
    }

    fn position(&self, point: usize) -> DVec3 {
        self.points[point].to_dvec3()
    }

    /// The index of the nearest listed point within the weld distance. If there is none, `point` is added.
    fn intern(&mut self, point: FixVec) -> usize {
        if let Some(known) = self.finder.nearest(point.to_dvec3()) {
            return known.index();
        }
        self.finder.insert(PointId::at(self.points.len()), point.to_dvec3());
        self.points.push(point);
        self.points.len() - 1
    }

    /// Adds the points of faces that are drawn together. A face that is too thin to survive rounding is dropped.
    pub fn add(&mut self, faces: impl Iterator<Item = FaceId>) {
        self.outlines.clear();
        for id in faces {
            let face = &self.draw_tree[id];
            let mut corners = Vec::<OutlineCorner>::new();
            if polygon::width(face.points()) * self.paint_and_scale.scale <= self.tolerance.weld / 2.0 {
                continue;
            }
            for &exact in face.points() {
                let point = self.intern(self.local(exact));
                corners
                    .extend(corners.iter().all(|known| known.point != point).then_some(OutlineCorner { point, exact }));
            }
            self.outlines.push((id, corners));
        }
    }

    /// The records that draw each of the faces that were added last. `slot` numbers the points.
    pub fn records(&self, slot: impl Fn(usize) -> u16) -> Vec<(FaceId, Vec<Record>)> {
        let used: BTreeSet<usize> = self.outlines.iter().flat_map(|it| &it.1).map(|corner| corner.point).collect();
        let mut by_x: Vec<(DVec3, usize)> = used.into_iter().map(|point| (self.position(point), point)).collect();
        by_x.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        let of_face = |&(id, ref corners): &(FaceId, Vec<OutlineCorner>)| {
            let face = &self.draw_tree[id];
            let corners = self.with_points_on_edges(corners, &by_x);
            let positions: Vec<DVec3> = corners.iter().map(|corner| self.position(corner.point)).collect();
            let pieces = outline::drawable_pieces(&positions, face.plane().normal, &self.tolerance).into_iter();
            let records = pieces.flat_map(|piece| {
                let polygon = self.polygon(face, &piece.into_iter().map(|at| corners[at]).collect::<Vec<_>>(), &slot);
                let Some(glow) = self.paint_and_scale.sources.look(face).1 else { return vec![polygon] };
                [Record::Glow(glow.0), polygon.clone()].into_iter().chain(glow_sink(polygon)).collect()
            });
            (id, records.collect())
        };
        self.outlines.iter().map(of_face).collect()
    }

    /// Where a neighbour's corner lies on an edge, the game draws the two edges apart and a crack shows between them.
    /// So that point becomes a corner here too.
    fn with_points_on_edges(&self, corners: &[OutlineCorner], by_x: &[(DVec3, usize)]) -> Vec<OutlineCorner> {
        let slack = OFF_EDGE * self.tolerance.weld;
        let mut all = Vec::<OutlineCorner>::new();
        for (from, to) in polygon::edges(corners) {
            let [start, end] = [from, to].map(|corner| self.position(corner.point));
            let reach: Bounds = [start, end].into_iter().collect();
            let near = by_x[by_x.partition_point(|it| it.0.x < reach.min.x - slack)..].iter();
            let near = near.take_while(|it| it.0.x <= reach.max.x + slack);
            let mut between = polygon::points_on_edge(start, end, near.copied(), slack, EdgeEnds::Excluded);
            between.retain(|&(_, point)| corners.iter().chain(&all).all(|corner| corner.point != point));
            all.push(from);
            all.extend(
                between
                    .into_iter()
                    .map(|(share, point)| OutlineCorner { point, exact: from.exact.lerp(to.exact, share) }),
            );
        }
        all
    }

    fn polygon(&self, face: &Face, corners: &[OutlineCorner], slot: &impl Fn(usize) -> u16) -> Record {
        let slots = corners.iter().map(|corner| slot(corner.point)).collect();
        let point = self.local(face.plane().project(corners[0].exact));
        let normal = FixVec::nearest(face.plane().normal);
        match self.paint_and_scale.sources.look(face).0 {
            Paint::Colour(colour) => Record::Flat(model_data::Face { point, normal, paint: colour.0, slots }),
            Paint::Texture(paint) => {
                let uvs: Vec<DVec2> =
                    corners.iter().map(|corner| self.paint_and_scale.sources.uv_at(face, corner.exact)).collect();
                // Textures repeat, so coordinates that are too large for the game's texture mapper can be shifted by
                // whole repeats.
                let far_out = uvs.iter().any(|uv| uv.abs().max_element() > limits::UV);
                let shift = if far_out { uvs[0].round() } else { DVec2::ZERO };
                let uvls = uvs.iter().map(|&uv| (uv - shift).extend(0.0).to_array().map(Fix::nearest)).collect();
                Record::Textured { face: model_data::Face { point, normal, paint, slots }, uvls }
            }
        }
    }
}

/// A polygon to draw after a glowing one. When a glowing polygon faces away, the game applies its glow to the next
/// textured polygon that it draws. This one has no area and faces the other way, so it absorbs the glow in just that
/// case.
fn glow_sink(glowing: Record) -> Option<Record> {
    let Record::Textured { face, uvls } = glowing else { return None };
    let normal = FixVec::nearest(-face.normal.to_dvec3());
    let face = model_data::Face { normal, slots: vec![face.slots[0]; 3], ..face };
    Some(Record::Textured { face, uvls: vec![uvls[0]; 3] })
}
