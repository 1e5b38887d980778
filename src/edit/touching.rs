//! Convex chunks that touch, taken as the one solid that they look like.
//!
//! Keep convex leaves a concave shape as several convex pieces. Two chunks count as pieces of one solid if they lie
//! face to face and their outer surface runs on from one to the other. A barrel that only stands on a hull does not.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::solid::{self, Boolean};
use super::{ChunkRef, Draft, Item, Outcome, State, symmetry};
use crate::geometry::tolerance::SAME_DIRECTION_RADIANS;
use crate::geometry::{Facet, Plane, polygon};
use crate::model::{Chunk, Edge, PointId, PolygonId, Robot, Topology};

/// Chunks with more polygons than this are too slow to unite for a click or a preview.
const MOST_POLYGONS: usize = 400;

pub(super) type Segment = [DVec3; 2];
/// Where some points of some chunks are to go.
pub(super) type Moves = BTreeMap<ChunkRef, BTreeMap<PointId, DVec3>>;

fn facets(chunk: &Chunk) -> Vec<Facet> {
    let facet = |corners: Vec<DVec3>| Some(Facet { plane: polygon::plane(&corners)?, corners });
    chunk.polygons.iter().filter_map(|face| facet(chunk.outline(face))).collect()
}

fn are_pieces_of_one(a: &Chunk, b: &Chunk, slack: f64) -> bool {
    let [own, other] = [a, b].map(facets);
    let pairs = || own.iter().flat_map(|first| other.iter().map(move |second| (first, second)));
    let is_face_to_face = |(first, second): (&Facet, &Facet)| {
        let corners = || second.corners.iter().rev().copied().collect();
        first.plane.normal.dot(second.plane.normal) < 0.0
            && first.overlaps_coplanar(&Facet { corners: corners(), plane: second.plane.flipped() }, slack)
    };
    let is_flush = |(first, second): (&Facet, &Facet)| {
        first.plane.normal.distance(second.plane.normal) < SAME_DIRECTION_RADIANS
            && first.plane.distance(second.corners[0]).abs() <= slack
    };
    pairs().any(is_flush) && pairs().any(is_face_to_face)
}

/// Whether two segments lie on one line and share a stretch of it.
pub(super) fn overlap(a: Segment, b: Segment, slack: f64) -> bool {
    let way = (a[1] - a[0]).normalize_or_zero();
    let [from, to] = b.map(|end| (end - a[0]).dot(way));
    b.iter().all(|end| (end - a[0]).cross(way).length() <= slack)
        && from.max(to).min(a[0].distance(a[1])) - from.min(to).max(0.0) > slack
}

/// The planes of the two polygons at an edge, unless the surface is flat there.
pub(super) fn planes_at(chunk: &Chunk, edge: &Edge) -> Option<[Plane; 2]> {
    let ([a], [b]) = (&edge.forward[..], &edge.backward[..]) else { return None };
    let [a, b] = [a, b].map(|&id| polygon::plane(&chunk.outline(&chunk[id])));
    Some([a?, b?]).filter(|[a, b]| a.normal.distance(b.normal) >= SAME_DIRECTION_RADIANS)
}

/// The solid that some chunks make together.
pub(super) fn united(robot: &Robot, chunks: &[ChunkRef]) -> Outcome<Chunk> {
    let unite = |whole: Chunk, at: &ChunkRef| {
        Ok(solid::combined(&whole, &robot[*at], Boolean::Union, &robot.materials)?.unwrap_or_default())
    };
    chunks[1..].iter().try_fold(Chunk::clone(&robot[chunks[0]]), unite)
}

/// Whether a point lies in a convex chunk or on its surface.
fn holds(chunk: &Chunk, point: DVec3, slack: f64) -> bool {
    facets(chunk).iter().all(|side| side.plane.distance(point) <= slack)
}

/// Adds to `moves` the points of other pieces that lie on an edge which moves, so that their solid does not come apart.
/// A piece that moves as a whole takes nothing along, and nor does a piece take its twin, which follows by symmetry.
pub(super) fn take_along(draft: &Draft, moves: &mut Moves) {
    let slack = draft.tolerance.flat;
    let mut followers = Vec::new();
    for (&at, goals) in moves.iter().filter(|_| draft.rules.keep_convex) {
        let chunk = &draft.robot[at];
        let pieces = if goals.len() < chunk.points.len() { draft.pieces_of(at) } else { Vec::new() };
        let twin = pieces.get(1).and_then(|_| symmetry::twin_chunk(draft, at));
        let goal = |point: PointId| goals.get(&point).copied().unwrap_or(chunk[point]);
        for &other in pieces.iter().skip(1).filter(|&&other| Some(other) != twin) {
            for (index, &point) in draft.robot[other].points.iter().enumerate() {
                let is_on = |&(from, to): &(PointId, PointId)| {
                    polygon::distance_to_edge(chunk[from], chunk[to], point) <= slack
                };
                let Some((from, to)) = chunk.polygons.iter().flat_map(|face| face.edges()).find(is_on) else {
                    continue;
                };
                let share = polygon::share_along(chunk[from], chunk[to], point);
                let shift = solid::exact((goal(from) - chunk[from]).lerp(goal(to) - chunk[to], share));
                followers.extend((shift != DVec3::ZERO).then_some((other, PointId::at(index), point + shift)));
            }
        }
    }
    for (at, point, goal) in followers {
        moves.entry(at).or_default().entry(point).or_insert(goal);
    }
}

impl State {
    /// The pieces of the solid that a chunk belongs to, the chunk itself first. It is alone if they are too many.
    pub(super) fn pieces_of(&self, at: ChunkRef) -> Vec<ChunkRef> {
        let robot = &self.robot;
        let is_small = |it: &ChunkRef| robot[*it].polygons.len() <= MOST_POLYGONS;
        let mut pieces = vec![at];
        if !is_small(&at) {
            return pieces;
        }
        let slack = robot.tolerance().flat;
        let is_piece = |it: &ChunkRef| {
            let edges = Topology::of(&robot[*it]);
            solid::is_solid(&robot[*it], &edges) && solid::is_convex(&robot[*it], &edges, slack)
        };
        let others =
            ChunkRef::within(robot, at.part).filter(|it| *it != at && !self.hidden.contains(it) && is_small(it));
        let mut others = Vec::from_iter(others.map(|other| (other, robot[other].bounds())));
        let mut polygons = 0;
        let mut next = 0;
        while let Some(&piece) = pieces.get(next) {
            polygons += robot[piece].polygons.len();
            if polygons > MOST_POLYGONS {
                return vec![at];
            }
            let bounds = robot[piece].bounds();
            let joined = others.extract_if(.., |(other, other_bounds)| {
                other_bounds.meets(&bounds, slack)
                    && are_pieces_of_one(&robot[piece], &robot[*other], slack)
                    && is_piece(&piece)
                    && is_piece(other)
            });
            pieces.extend(Vec::from_iter(joined.map(|(other, _)| other)));
            next += 1;
        }
        pieces
    }

    /// The pieces of the solid that a chunk belongs to, if any of these points of the chunk lies on another piece.
    pub(super) fn pieces_at(&self, at: ChunkRef, points: &[PointId]) -> Option<Vec<ChunkRef>> {
        let robot = &self.robot;
        let pieces = Some(self.pieces_of(at)).filter(|pieces| pieces.len() > 1)?;
        let slack = robot.tolerance().flat;
        let holds_a_point =
            |other: &ChunkRef| points.iter().any(|&point| holds(&robot[*other], robot[at][point], slack));
        pieces[1..].iter().any(holds_a_point).then_some(pieces)
    }

    /// A path of edges that goes on over all the pieces of a solid. `path_in` gives the edges of the path through an
    /// edge, within that edge's own piece.
    pub(super) fn path_over_pieces(
        &self,
        at: ChunkRef,
        ends: [PointId; 2],
        path_in: impl Fn(ChunkRef, [PointId; 2]) -> Vec<Edge>,
    ) -> Vec<(ChunkRef, Edge)> {
        let slack = self.robot.tolerance().visible;
        let segment = |at: ChunkRef, ends: [PointId; 2]| ends.map(|end| self.robot[at][end]);
        let mut others = BTreeSet::from_iter(self.pieces_of(at).into_iter().skip(1));
        let mut path = Vec::from_iter(path_in(at, ends).into_iter().map(|edge| (at, edge)));
        let mut next = 0;
        while let Some(reached) = path.get(next).map(|(at, edge)| segment(*at, edge.ends)) {
            others.retain(|&other| {
                let mut edges =
                    self.robot[other].polygons.iter().flat_map(|face| face.edges()).map(<[PointId; 2]>::from);
                let shared = edges.find(|&ends| overlap(reached, segment(other, ends), slack));
                path.extend(shared.into_iter().flat_map(|ends| path_in(other, ends)).map(|edge| (other, edge)));
                shared.is_none()
            });
            next += 1;
        }
        path
    }

    /// Whether a polygon of one of some `pieces` lies against another of them, and so inside their solid.
    pub(super) fn is_inner_polygon(&self, pieces: &[ChunkRef], at: ChunkRef, id: PolygonId) -> bool {
        let middle = polygon::centre(&self.robot[at].outline(&self.robot[at][id]));
        let holds_it =
            |other: &ChunkRef| holds(&self.robot[*other], middle, solid::own_tolerance(&self.robot[at]).flat);
        pieces.iter().filter(|&&other| other != at).any(holds_it)
    }

    /// The loop through an edge of a solid of several pieces: the border of one of the two flat faces at that edge, which
    /// is the one with more corners. None if the edge is no sharp edge of such a solid.
    pub(super) fn outer_loop(&self, at: ChunkRef, ends: [PointId; 2]) -> Option<Vec<Item>> {
        let pieces = self.pieces_at(at, &ends)?;
        let whole = united(&self.robot, &pieces).ok()?;
        let slack = self.robot.tolerance().visible;
        let topology = Topology::of(&whole);
        let sharp =
            topology.edges.iter().filter_map(|it| Some((it.ends.map(|end| whole[end]), planes_at(&whole, it)?)));
        let sharp: Vec<(Segment, [Plane; 2])> = sharp.collect();
        let clicked = ends.map(|end| self.robot[at][end]);
        let &(first, planes) = sharp.iter().find(|edge| overlap(edge.0, clicked, slack))?;
        let border = |plane: Plane| {
            let is_its = |other: &Plane| other.normal.distance(plane.normal) < SAME_DIRECTION_RADIANS;
            let mut left =
                Vec::from_iter(sharp.iter().filter(|it| it.0 != first && it.1.iter().any(is_its)).map(|it| it.0));
            let mut found = vec![first];
            let mut next = 0;
            while let Some(&edge) = found.get(next) {
                found.extend(left.extract_if(.., |other| other.iter().any(|end| edge.contains(end))));
                next += 1;
            }
            found
        };
        let rank = |border: &Vec<Segment>| {
            let way = |edge: &Segment| (edge[1] - edge[0]).normalize_or_zero();
            let turns =
                |a: &Segment, b: &Segment| a.iter().any(|end| b.contains(end)) && way(a).cross(way(b)).length() > 0.01;
            let corners = border.iter().map(|a| border.iter().filter(|b| turns(a, b)).count()).sum::<usize>();
            (corners, border.iter().map(|edge| edge[0].distance(edge[1])).sum::<f64>().to_bits())
        };
        let segments = planes.map(border).into_iter().max_by_key(rank)?;
        let edges =
            pieces.iter().flat_map(|&at| Topology::of(&self.robot[at]).edges.into_iter().map(move |it| (at, it.ends)));
        let is_on_loop = |&(at, ends): &(ChunkRef, [PointId; 2])| {
            let own = ends.map(|end| self.robot[at][end]);
            segments.iter().any(|&segment| overlap(segment, own, slack))
        };
        Some(edges.filter(is_on_loop).map(|(at, ends)| Item::Edge(at, ends)).collect())
    }
}
