//! Convex chunks that touch, taken as the one solid that they look like.
//!
//! Keep convex leaves a concave shape as several convex pieces. Two chunks count as pieces of one solid if they lie
//! face to face and their outer surface runs on from one to the other. A barrel that only stands on a hull does not.

use glam::DVec3;

use super::solid::{self, Boolean};
use super::{ChunkRef, Item, Outcome, State};
use crate::geometry::tolerance::SAME_DIRECTION_RADIANS;
use crate::geometry::{Facet, Plane, polygon};
use crate::model::{Chunk, Edge, PointId, Robot, Topology};

/// Chunks with more polygons than this are too slow to unite for a click or a preview.
const MOST_POLYGONS: usize = 400;

pub(super) type Segment = [DVec3; 2];

fn facets(chunk: &Chunk) -> Vec<Facet> {
    let facet = |corners: Vec<DVec3>| Some(Facet { plane: polygon::plane(&corners)?, corners });
    chunk.polygons.iter().filter_map(|face| facet(chunk.outline(face))).collect()
}

fn are_pieces_of_one(a: &Chunk, b: &Chunk, slack: f64) -> bool {
    if !a.bounds().meets(&b.bounds(), slack) {
        return false;
    }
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

impl State {
    /// The pieces of the solid that a chunk belongs to, if any of these points of the chunk lies on another piece.
    pub(super) fn pieces_at(&self, at: ChunkRef, points: &[PointId]) -> Option<Vec<ChunkRef>> {
        let robot = &self.robot;
        let slack = robot.tolerance().flat;
        let is_piece = |it: &ChunkRef| {
            let topology = (robot[*it].polygons.len() <= MOST_POLYGONS).then(|| Topology::of(&robot[*it]));
            topology.is_some_and(|edges| {
                solid::is_solid(&robot[*it], &edges) && solid::is_convex(&robot[*it], &edges, slack)
            })
        };
        let mut others = Vec::from_iter(self.shown().filter(|other| other.part == at.part && *other != at));
        let mut pieces = vec![at];
        let mut next = 0;
        while let Some(&piece) = pieces.get(next) {
            let joins =
                |other: &mut ChunkRef| is_piece(other) && are_pieces_of_one(&robot[piece], &robot[*other], slack);
            pieces.extend(others.extract_if(.., |other| {
                robot[*other].bounds().meets(&robot[piece].bounds(), slack) && is_piece(&piece) && joins(other)
            }));
            next += 1;
        }
        let holds_a_point = |other: &ChunkRef| {
            let sides = facets(&robot[*other]);
            points.iter().any(|&point| sides.iter().all(|side| side.plane.distance(robot[at][point]) <= slack))
        };
        let is_small = pieces.iter().map(|&piece| robot[piece].polygons.len()).sum::<usize>() <= MOST_POLYGONS;
        (is_small && pieces[1..].iter().any(holds_a_point)).then_some(pieces)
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
