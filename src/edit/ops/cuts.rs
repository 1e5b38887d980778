//! Loop cuts, the knife and subdividing: operations that add edges and change no shape.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::rebuild::rebuild;
use super::selected::{not_too_dense, not_too_many, or_refuse};
use crate::edit::solid::cut;
use crate::edit::symmetry::{self, FLIP};
use crate::edit::{ChunkRef, Draft, Item, Outcome, Refusal};
use crate::geometry::{Plane, Ray, polygon};
use crate::model::{Chunk, Edge, PointId, PolygonId, Robot, Topology, limits};

/// Cuts round the ring of quads that crosses an edge, at each of these shares of the way along it. Under Keep convex, a
/// cut goes on into the other pieces of the solid.
pub fn loop_cut(draft: &mut Draft, at: ChunkRef, [a, b]: [PointId; 2], shares: &[f64]) -> Outcome {
    let chunk = &draft.robot[at];
    let slack = draft.tolerance.flat;
    if !shares.iter().all(|&share| share > 0.0 && share < 1.0) {
        return Err("The cut must lie between the ends of the edge.".into());
    }
    let pieces = if draft.rules.keep_convex { draft.pieces_of(at) } else { vec![at] };
    let mut starts: BTreeMap<ChunkRef, Vec<DVec3>> = BTreeMap::new();
    for &share in shares {
        let reached = pieces_reached(&draft.robot, &pieces, chunk[a].lerp(chunk[b], share), slack);
        reached.into_iter().for_each(|(piece, position)| starts.entry(piece).or_default().push(position));
    }
    let is_symmetric = |piece: ChunkRef| symmetry::images(draft, &draft.robot[piece]).is_some();
    let work = Vec::from_iter(starts.into_iter().map(|(piece, positions)| (piece, (positions, is_symmetric(piece)))));
    rebuild(draft, work, |at, before, (positions, is_symmetric)| {
        let mut chunk = before.clone();
        let cuts: Vec<[PointId; 2]> = positions.iter().flat_map(|&it| cut::cut_loop(&mut chunk, it, slack)).collect();
        if cuts.is_empty() {
            let topology = Topology::of(before);
            let reason = "A loop cut runs through quads, and this edge borders none. Use the knife.";
            return Err(Refusal::at(reason, before, topology.edge(a, b).into_iter().flat_map(Edge::polygons)));
        }
        let first_new = before.points.len();
        for position in positions.iter().filter(|_| is_symmetric).map(|&position| position * FLIP) {
            if chunk.points[first_new..].iter().all(|point| point.distance(position) > slack) {
                cut::cut_loop(&mut chunk, position, slack);
            }
        }
        let edges = edges_along(at, &chunk, &cuts, slack);
        Ok((chunk, edges))
    })
}

/// The pieces that a loop cut runs through from a `start` on the first of them, each with a point where it enters.
fn pieces_reached(robot: &Robot, pieces: &[ChunkRef], start: DVec3, slack: f64) -> Vec<(ChunkRef, DVec3)> {
    let crossings = |piece: ChunkRef, position: DVec3| {
        let mut chunk = Chunk::clone(&robot[piece]);
        Vec::from_iter(cut::cut_loop(&mut chunk, position, slack).into_iter().flatten().map(|end| chunk[end]))
    };
    let mut reached = vec![(pieces[0], start)];
    let mut others = pieces[1..].to_vec();
    let mut next = 0;
    while let Some(&(piece, position)) = reached.get(next).filter(|_| !others.is_empty()) {
        let exits = crossings(piece, position);
        others.retain(|&other| {
            let entry = exits.iter().find(|&&exit| !crossings(other, exit).is_empty());
            reached.extend(entry.map(|&entry| (other, entry)));
            entry.is_none()
        });
        next += 1;
    }
    reached
}

/// The edges that lie on these cuts, which later cuts may have divided.
fn edges_along(at: ChunkRef, chunk: &Chunk, cuts: &[[PointId; 2]], slack: f64) -> Vec<Item> {
    let holds =
        |cut: &[PointId; 2], point| polygon::distance_to_edge(chunk[cut[0]], chunk[cut[1]], chunk[point]) <= slack;
    let whole: BTreeSet<(PointId, PointId)> = cuts.iter().map(|&[a, b]| (a.min(b), a.max(b))).collect();
    let edges = || chunk.polygons.iter().flat_map(|face| face.edges()).map(|(a, b)| (a.min(b), a.max(b)));
    let left: BTreeSet<(PointId, PointId)> = edges().filter(|edge| whole.contains(edge)).collect();
    let divided: Vec<[PointId; 2]> = whole.difference(&left).map(|&(a, b)| [a, b]).collect();
    let pieces = edges().filter(|&(a, b)| divided.iter().any(|cut| holds(cut, a) && holds(cut, b)));
    left.iter().copied().chain(pieces).map(|(a, b)| Item::edge(at, a, b)).collect()
}

/// One straight stroke of the knife, as the rays from the eye through its two ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke(pub [Ray; 2]);

impl Stroke {
    fn mirrored(self) -> Self {
        Self(self.0.map(|ray| Ray { origin: ray.origin * FLIP, direction: ray.direction * FLIP }))
    }

    fn blade(&self) -> Option<Plane> {
        let [from, to] = self.0;
        let normal = from.direction.cross(to.at(1.0) - from.origin).try_normalize()?;
        Some(Plane::new(normal, from.origin))
    }

    /// The polygons that the stroke passes over: the visible ones, or all of them with `through`.
    fn crossed(&self, robot: &Robot, chunks: &[ChunkRef], through: bool, slack: f64) -> Vec<(ChunkRef, PolygonId)> {
        let (Some(blade), [from, to]) = (self.blade(), self.0) else { return Vec::new() };
        let walls = [
            Plane::new(from.direction.cross(blade.normal), from.origin),
            Plane::new(blade.normal.cross(to.direction), to.origin),
        ];
        let mut met = Vec::new();
        for (at, chunk) in chunks.iter().map(|&at| (at, &robot[at])) {
            for (id, face) in chunk.numbered_polygons() {
                let Some(chord) = cut::chord(chunk, face, &blade, slack) else { continue };
                let within = walls.iter().fold(chord.to_vec(), |left, wall| polygon::behind(left, wall, 0.0));
                if within.iter().any(|end| end.distance(within[0]) > 4.0 * slack) {
                    met.push((at, id, polygon::centre(&within), chunk.outline(face)));
                }
            }
        }
        // Only polygons that the stroke crosses too can hide one that it crosses.
        let is_seen = |middle: DVec3, outline: &[DVec3]| {
            let direction = if from.origin == to.origin { (from.origin - middle).normalize() } else { -from.direction };
            let to_eye = Ray { origin: middle + direction * slack, direction };
            polygon::area_vector(outline).dot(direction) > 0.0
                && met.iter().all(|it| to_eye.hit_polygon(&it.3).is_none())
        };
        met.iter().filter(|it| through || is_seen(it.2, &it.3)).map(|it| (it.0, it.1)).collect()
    }
}

/// Cuts the polygons under the strokes, in the selected chunks or else in all. A polygon must stay convex, so a stroke
/// that ends inside one runs on to its edge.
pub fn knife(draft: &mut Draft, strokes: &[Stroke], through: bool) -> Outcome {
    let selected = draft.selection.chunks(&draft.robot);
    let chunks = if selected.is_empty() { draft.shown().collect() } else { symmetry::with_twins(draft, &selected) };
    not_too_many(chunks.iter().map(|&at| draft.robot[at].polygons.len()).sum(), "polygons")?;
    let paired: Vec<ChunkRef> =
        chunks.iter().copied().filter(|&at| symmetry::twin_chunk(draft, at).is_some()).collect();
    let slack = draft.tolerance.flat;
    let mut robot = draft.robot.clone();
    let mut made = Vec::new();
    let mut changed = BTreeSet::new();
    for &stroke in strokes {
        // Both sides are marked before either is cut, and halves inherit the mark, so that the result is symmetric.
        let mut marks =
            [(stroke, &chunks), (stroke.mirrored(), &paired)].map(|it| it.0.crossed(&robot, it.1, through, slack));
        for (side, blade) in [stroke, stroke.mirrored()].iter().filter_map(Stroke::blade).enumerate() {
            for (at, id) in std::mem::take(&mut marks[side]) {
                let chunk = std::sync::Arc::make_mut(&mut robot[at.part].chunks[at.chunk.index()]);
                let Some((ends, half)) = cut::cut_polygon(chunk, id, &blade, slack) else { continue };
                if marks[1].contains(&(at, id)) {
                    marks[1].push((at, half));
                }
                changed.insert(at);
                made.extend((side == 0).then_some((at, ends)));
            }
        }
    }
    rebuild(draft, changed.into_iter().map(|at| (at, ())), |at, _, ()| {
        let cuts: Vec<[PointId; 2]> = made.iter().filter(|cut| cut.0 == at).map(|cut| cut.1).collect();
        Ok((Chunk::clone(&robot[at]), edges_along(at, &robot[at], &cuts, slack)))
    })
}

/// Halves the selected edges, so many times over, and divides the polygons between them.
pub fn subdivide(draft: &mut Draft, times: usize) -> Outcome {
    symmetry::widen_selection(draft);
    let level = draft.level;
    let slack = draft.tolerance.flat;
    not_too_dense(draft)?;
    let edges = or_refuse(draft.selection.edges(&draft.robot), "edges or polygons to subdivide")?;
    rebuild(draft, edges, |at, before, mut edges| {
        let mut chunk = before.clone();
        for _ in 0..times {
            edges = cut::subdivide(&mut chunk, &edges, slack);
            if chunk.points.len() - before.points.len() > limits::POINTS {
                return Err(Refusal::from(format!(
                    "That adds more than the {} points that a robot can have.",
                    limits::POINTS
                )));
            }
        }
        Ok((chunk, edges.into_iter().map(|ends| Item::Edge(at, ends)).collect()))
    })?;
    draft.set_level(level);
    Ok(())
}
