//! Takes points out of one chunk, by sliding each along an edge into a neighbour.
//!
//! A point that stands for a curved patch is finally nudged outwards, so that its faces cut through the old surface
//! instead of all lying inside it. Points of flat faces and sharp corners stay exactly where they were.

use glam::{DVec2, DVec3};

use super::quadric::Quadric;
use crate::geometry::tolerance::UV_SEAM;
use crate::geometry::{Plane, polygon};
use crate::mesh::UvMap;
use crate::model::{Chunk, Corner, MaterialId, PointId, Polygon, Topology};

/// How much more a border or a seam resists moving than the surface does.
const BORDER_WEIGHT: f64 = 4.0;
/// Moving a point where seams meet shifts them; it counts as this share of the move, on top of the error in shape.
const SEAM_SHIFT_COST: f64 = 0.1;
/// A little is added for an edge's length, so that a flat or round surface thins out evenly.
const LENGTH_COST: f64 = 0.003;
/// No triangle may turn further than the angle with this cosine.
const LEAST_ALIGNMENT: f64 = 0.25;
/// A point is nudged by at most this share of its shortest edge.
const LONGEST_NUDGE: f64 = 0.25;
/// A tetrahedron cannot lose a point.
const FEWEST_POINTS: usize = 4;

#[derive(Clone)]
pub struct Collapser {
    /// All triangles. One that is gone has no corners.
    chunk: Chunk,
    /// By material.
    textured: Vec<bool>,
    /// By point, its triangles. One that is gone has none.
    fans: Vec<Vec<usize>>,
    quadrics: Vec<Quadric>,
    points_left: usize,
}

/// What a point looks like in some of its triangles.
type Wedge = (MaterialId, DVec2);

impl Collapser {
    pub fn new(source: &Chunk, textured: Vec<bool>) -> Self {
        let triangles = source.polygons.iter().flat_map(|face| {
            let triangle =
                |corners: [usize; 3]| Polygon { corners: corners.map(|at| face.corners[at]).to_vec(), ..*face };
            polygon::triangulate(&source.outline(face)).into_iter().map(triangle)
        });
        let distinct = |triangle: &Polygon| triangle.edges().all(|(from, to)| from != to);
        let chunk = Chunk { points: source.points.clone(), polygons: triangles.filter(distinct).collect() };
        let mut fans = vec![Vec::new(); chunk.points.len()];
        for (index, triangle) in chunk.polygons.iter().enumerate() {
            triangle.points().for_each(|point| fans[point.index()].push(index));
        }
        let points_left = fans.iter().filter(|fan| !fan.is_empty()).count();
        let mut collapser = Self { quadrics: vec![Quadric::ZERO; fans.len()], chunk, textured, fans, points_left };
        collapser.gather_quadrics();
        collapser
    }

    fn gather_quadrics(&mut self) {
        let topology = Topology::of(&self.chunk);
        for (index, triangle) in self.chunk.polygons.iter().enumerate() {
            let outline = self.chunk.outline(triangle);
            let Some(plane) = polygon::plane(&outline) else { continue };
            for (from, to) in triangle.edges() {
                self.quadrics[from.index()] += Quadric::of_plane(&plane, polygon::area(&outline));
                let continues = |other: usize| {
                    let faces_alike =
                        polygon::area_vector(&self.chunk.outline(&self.chunk.polygons[other])).dot(plane.normal) > 0.0;
                    faces_alike && [from, to].iter().all(|&end| alike(self.wedge(index, end), self.wedge(other, end)))
                };
                let mut others =
                    topology.edge(from, to).into_iter().flat_map(|edge| edge.polygons()).map(|id| id.index());
                let along = self.chunk[to] - self.chunk[from];
                if !others.any(|other| other != index && continues(other)) {
                    let wall = Plane::new(along.cross(plane.normal).normalize_or_zero(), self.chunk[from]);
                    let border = Quadric::of_plane(&wall, BORDER_WEIGHT * along.length_squared());
                    [from, to].iter().for_each(|end| self.quadrics[end.index()] += border);
                }
            }
        }
    }

    pub fn points_left(&self) -> usize {
        self.points_left
    }

    pub fn point_ids(&self) -> impl Iterator<Item = PointId> + use<> {
        (0..self.fans.len()).map(PointId::at)
    }

    fn wedge(&self, triangle: usize, point: PointId) -> Wedge {
        let Polygon { corners, material, .. } = &self.chunk.polygons[triangle];
        let corner = corners.iter().find(|corner| corner.point == point).filter(|_| self.textured[material.index()]);
        (*material, corner.map_or(DVec2::ZERO, |corner| corner.uv))
    }

    pub fn neighbours(&self, point: PointId) -> Vec<PointId> {
        let corners = self.fans[point.index()].iter().flat_map(|&triangle| self.chunk.polygons[triangle].points());
        let mut neighbours: Vec<PointId> = corners.filter(|&other| other != point).collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        neighbours
    }

    /// The triangles of `from` that also have `to`, and those that do not.
    fn split_fan(&self, from: PointId, to: PointId) -> (Vec<usize>, Vec<usize>) {
        self.fans[from.index()]
            .iter()
            .partition(|&&triangle| self.chunk.polygons[triangle].points().any(|point| point == to))
    }

    /// The texture coordinates at `to` that go with a triangle's at `from`, if an `edge` triangle shows them.
    fn carried_uv(&self, triangle: usize, edge: &[usize], from: PointId, to: PointId) -> Option<DVec2> {
        let twin = edge.iter().find(|&&other| alike(self.wedge(other, from), self.wedge(triangle, from)))?;
        Some(self.wedge(*twin, to).1)
    }

    /// Where `from` can go most cheaply, and the squared distance that this costs.
    pub fn best_move(&self, from: PointId) -> Option<(f64, PointId)> {
        let neighbours = Some(self.neighbours(from)).filter(|_| self.points_left > FEWEST_POINTS)?;
        let cost = |&to: &PointId| {
            let (edge, rest) = self.split_fan(from, to);
            let shifts_seam = rest.iter().any(|&triangle| self.carried_uv(triangle, &edge, from, to).is_none());
            let share = if shifts_seam { SEAM_SHIFT_COST } else { LENGTH_COST };
            (
                self.quadrics[from.index()].error(self.chunk[to])
                    + (share * self.chunk[from].distance(self.chunk[to])).powi(2),
                to,
            )
        };
        let mut moves: Vec<(f64, PointId)> = neighbours.iter().map(cost).collect();
        moves.sort_by(|a, b| a.0.total_cmp(&b.0));
        moves.into_iter().find(|&(_, to)| self.keeps_surface(from, to, &neighbours))
    }

    /// Whether the move neither pinches the surface nor folds a triangle over.
    fn keeps_surface(&self, from: PointId, to: PointId, neighbours: &[PointId]) -> bool {
        let (edge, rest) = self.split_fan(from, to);
        let is_apex =
            |point: &PointId| edge.iter().any(|&triangle| self.chunk.polygons[triangle].points().any(|p| p == *point));
        let stays_upright = |&triangle: &usize| {
            let points = || self.chunk.polygons[triangle].points();
            let normal = |outline: Vec<DVec3>| polygon::area_vector(&outline).normalize_or_zero();
            let before = normal(points().map(|point| self.chunk[point]).collect());
            let after = normal(points().map(|point| self.chunk[if point == from { to } else { point }]).collect());
            before == DVec3::ZERO || before.dot(after) >= LEAST_ALIGNMENT
        };
        self.neighbours(to).iter().filter(|point| neighbours.contains(point)).all(is_apex)
            && rest.iter().all(stays_upright)
    }

    pub fn collapse(&mut self, from: PointId, to: PointId) {
        let (edge, rest) = self.split_fan(from, to);
        // Across a seam, each side's texture stays where it lies on the surface.
        let locked_uv = |triangle: usize| {
            let wedge = self.wedge(triangle, from);
            let mut twins = rest.iter().filter(|&&other| alike(self.wedge(other, from), wedge));
            let map = twins.find_map(|&other| UvMap::fit(&self.chunk.points, &self.chunk.polygons[other].corners));
            map.map_or(wedge.1, |map| map.at(self.chunk[to]))
        };
        let uv = |&triangle: &usize| self.carried_uv(triangle, &edge, from, to).unwrap_or_else(|| locked_uv(triangle));
        let uvs: Vec<DVec2> = rest.iter().map(uv).collect();
        for (&triangle, uv) in rest.iter().zip(uvs) {
            let corners = self.chunk.polygons[triangle].corners.iter_mut();
            corners.filter(|corner| corner.point == from).for_each(|corner| *corner = Corner { point: to, uv });
        }
        self.fans[to.index()].extend(rest);
        self.fans[from.index()].clear();
        self.points_left -= 1;
        for triangle in edge {
            for corner in
                std::mem::take(&mut self.chunk.polygons[triangle].corners).iter().filter(|corner| corner.point != from)
            {
                let fan = &mut self.fans[corner.point.index()];
                fan.retain(|&other| other != triangle);
                self.points_left -= usize::from(fan.is_empty());
            }
        }
        let moved = self.quadrics[from.index()];
        self.quadrics[to.index()] += moved;
    }

    /// What is left, as triangles.
    pub fn chunk(&self) -> Chunk {
        let left = self.chunk.polygons.iter().filter(|triangle| !triangle.corners.is_empty());
        let nudged = |point: PointId| {
            let (position, neighbours) = (self.chunk[point], self.neighbours(point));
            let room =
                neighbours.iter().map(|&other| self.chunk[other].distance(position)).reduce(f64::min).unwrap_or(0.0);
            position + self.quadrics[point.index()].step_to_best(position).clamp_length_max(LONGEST_NUDGE * room)
        };
        crate::mesh::subset(&self.point_ids().map(nudged).collect::<Vec<_>>(), left.cloned().collect())
    }
}

fn alike(a: Wedge, b: Wedge) -> bool {
    a.0 == b.0 && a.1.distance(b.1) <= UV_SEAM
}
