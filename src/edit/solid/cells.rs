//! Divides space by planes through reflex edges until the solid in each cell is convex. Planes that resolve many such
//! edges at once are preferred. Only convex cells are ever cut, so no cap has to be triangulated.

use glam::DVec3;

use super::{faces_of, hull, solid_of};
use crate::edit::Outcome;
use crate::geometry::tolerance::{SAME_DIRECTION_RADIANS, Tolerance};
use crate::geometry::{Bounds, Plane, Side, polygon};
use crate::model::{Chunk, Topology};
use crate::report::Progress;

/// The planes of this many reflex edges are weighed for each cut.
const EDGES_TRIED: usize = 48;
/// A bound on the work, for surfaces that intersect themselves. It is several times what any valid surface needs.
const CELLS_PER_POLYGON: usize = 32;
/// The most random noise that is added to a plane's score. It equals the score for resolving three reflex edges.
const MOST_NOISE: i64 = 192;
pub const FAILED: &str = "This chunk cannot be split exactly. Check that its surface does not pass through itself.";

/// A stretch of a reflex edge, and the normals of the faces that meet there.
#[derive(Clone, Copy)]
struct ReflexEdge {
    ends: [DVec3; 2],
    normals: [DVec3; 2],
}

impl ReflexEdge {
    /// Whether a plane through the edge leaves no more than a straight angle of solid on either side.
    fn is_resolved_by(&self, plane: &Plane) -> bool {
        let along = (self.ends[1] - self.ends[0]).normalize_or_zero();
        let [first, second] = [self.normals[0].cross(along), along.cross(self.normals[1])];
        plane.normal.dot(first) * plane.normal.dot(second) <= SAME_DIRECTION_RADIANS * SAME_DIRECTION_RADIANS
    }

    fn planes(&self, others: &[Self]) -> impl Iterator<Item = Plane> {
        let [a, b] = self.ends;
        let own = [self.normals[0], self.normals[1], (self.normals[0] - self.normals[1]).normalize_or_zero()];
        let next = others.iter().filter(move |other| other.ends.contains(&b) != other.ends.contains(&a));
        let shared =
            next.filter_map(move |it| Plane::through(a, b, *it.ends.iter().find(|end| ![a, b].contains(end))?));
        own.into_iter()
            .map(move |normal| Plane::new(normal, a))
            .chain(shared)
            .filter(|plane| self.is_resolved_by(plane))
    }

    fn behind(&self, plane: &Plane, slack: f64) -> Option<Self> {
        let [a, b] = self.ends.map(|end| plane.distance(end));
        let crossing = self.ends[0].lerp(self.ends[1], a / (a - b));
        match plane.side(&self.ends, slack) {
            Side::Back => Some(*self),
            Side::Both => {
                Some(Self { ends: if a < 0.0 { [self.ends[0], crossing] } else { [crossing, self.ends[1]] }, ..*self })
            }
            Side::Front | Side::On => None,
        }
    }
}

/// A convex piece of space, with the surface and the reflex edges inside it.
struct Cell {
    corners: Vec<DVec3>,
    surface: Vec<(Plane, Vec<DVec3>)>,
    reflex_edges: Vec<ReflexEdge>,
}

impl Cell {
    fn behind(&self, plane: &Plane, tolerance: &Tolerance) -> Self {
        let slack = tolerance.weld;
        let within =
            self.surface.iter().filter(|(_, outline)| matches!(plane.side(outline, slack), Side::Back | Side::Both));
        Self {
            corners: corners_behind(&self.corners, plane, tolerance),
            surface: within.map(|(own, outline)| (*own, polygon::behind(outline.clone(), plane, slack))).collect(),
            reflex_edges: self.reflex_edges.iter().filter_map(|reflex_edge| reflex_edge.behind(plane, slack)).collect(),
        }
    }

    /// The plane to cut by, or None if the solid in the cell is convex. `noise` is added to the score of each plane.
    fn splitter(&self, slack: f64, mut noise: impl FnMut() -> i64) -> Option<Plane> {
        let cuts = |plane: &Plane| self.surface.iter().filter(|it| plane.side(&it.1, slack) == Side::Both).count();
        let worth = |plane: &Plane| {
            let reflex_edge = |reflex_edge: &ReflexEdge| match plane.side(&reflex_edge.ends, slack) {
                Side::On if reflex_edge.is_resolved_by(plane) => 64,
                Side::Both => -48,
                _ => 0,
            };
            let is_face = self.surface.iter().any(|it| plane.side(&it.1, slack) == Side::On);
            self.reflex_edges.iter().map(reflex_edge).sum::<i64>() - 2 * cuts(plane) as i64 + 4 * i64::from(is_face)
        };
        let tried = self.reflex_edges.iter().step_by(self.reflex_edges.len().div_ceil(EDGES_TRIED).max(1));
        tried
            .flat_map(|reflex_edge| reflex_edge.planes(&self.reflex_edges))
            .max_by_key(|plane| worth(plane) + noise())
            .or_else(|| {
                // Without reflex edges, the cell may still hold separate convex pieces, which a face's plane divides.
                let parts = |plane: &Plane| self.surface.iter().any(|it| plane.span(&it.1).1 > 2.0 * slack);
                self.surface.iter().map(|it| it.0).filter(parts).min_by_key(cuts)
            })
    }
}

/// The corners of what is left of a convex solid behind `plane`.
fn corners_behind(corners: &[DVec3], plane: &Plane, tolerance: &Tolerance) -> Vec<DVec3> {
    let slack = tolerance.weld;
    match plane.side(corners, slack) {
        Side::Back => corners.to_vec(),
        Side::Front | Side::On => Vec::new(),
        Side::Both => {
            let sides = hull(corners, tolerance).map(|solid| faces_of(&solid).collect::<Vec<_>>()).unwrap_or_default();
            let left: Vec<DVec3> =
                sides.iter().flat_map(|side| polygon::behind(side.outline(), plane, slack)).collect();
            hull(&left, tolerance).map(|solid| solid.points).unwrap_or_default()
        }
    }
}

/// Unpainted convex solids that fill a chunk of flat polygons, or its part behind the plane `half`. Attempt 0 always
/// takes the best plane. Later attempts add noise to the scores, which may leave fewer cells in the end.
pub fn convex_cells(
    chunk: &Chunk,
    half: Option<Plane>,
    attempt: u64,
    tolerance: &Tolerance,
    progress: &Progress,
) -> Outcome<Vec<Chunk>> {
    let start = half.iter().fold(whole(chunk, tolerance), |cell, plane| cell.behind(plane, tolerance));
    let mut pending = vec![start];
    let mut solids = Vec::new();
    let inside = solid_of(chunk);
    let volume = chunk.volume();
    let mut found = 0.0;
    let mut cuts_left = CELLS_PER_POLYGON * chunk.polygons.len();
    let mut random = fastrand::Rng::with_seed(attempt);
    while let Some(cell) = pending.pop() {
        progress.report("Splitting", (found / volume) as f32)?;
        cuts_left = cuts_left.checked_sub(1).ok_or(FAILED)?;
        if cell.corners.is_empty() {
            continue;
        }
        if let Some(plane) = cell.splitter(tolerance.weld, || if attempt == 0 { 0 } else { random.i64(0..MOST_NOISE) })
        {
            pending.extend([plane, plane.flipped()].map(|side| cell.behind(&side, tolerance)));
            continue;
        }
        let corners = cell.surface.iter().fold(cell.corners, |left, it| corners_behind(&left, &it.0, tolerance));
        if let Some(solid) = hull(&corners, tolerance).filter(|solid| inside.contains(polygon::centre(&solid.points))) {
            found += solid.volume();
            solids.push(solid);
        }
    }
    Ok(solids)
}

fn whole(chunk: &Chunk, tolerance: &Tolerance) -> Cell {
    let Bounds { min, max } = chunk.bounds();
    let corner = |bits: usize| DVec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min);
    let normal = |id| polygon::area_vector(&chunk.outline(&chunk[id])).normalize_or_zero();
    let topology = Topology::of(chunk);
    let reflex_edges = topology.reflex_edges(chunk, tolerance.weld).map(|edge| ReflexEdge {
        ends: edge.ends.map(|end| chunk[end]),
        normals: [normal(edge.forward[0]), normal(edge.backward[0])],
    });
    let surface = faces_of(chunk).filter_map(|face| Some((face.plane()?, face.outline()))).collect();
    Cell { corners: (0..8).map(corner).collect(), surface, reflex_edges: reflex_edges.collect() }
}
