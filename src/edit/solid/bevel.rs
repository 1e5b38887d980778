//! Bevels edges and corners of any sealed surface, convex or not.
//!
//! Each polygon corner at a bevelled point is moved: into the polygon if both its edges are bevelled, and otherwise
//! along the edges that are not. Strips then replace each bevelled edge, and a cap closes each hole.

use std::collections::{BTreeSet, HashMap};

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::rounding::{self, Arcs};
use super::texture::{continued, slid};
use super::{exact, keeping_loose_points};
use crate::edit::{Outcome, Refusal};
use crate::geometry::polygon;
use crate::geometry::tolerance::SAME_DIRECTION_RADIANS;
use crate::mesh::{self, UvMap};
use crate::model::{Chunk, Corner, PointId, Polygon, PolygonId};

/// Two edges that meet with a lower cosine than this run straight on, so sliding along one never leaves the other.
const STRAIGHT: f64 = -0.98;

/// A bevel that is too wide goes this share of the way to where a polygon would vanish.
const CLAMPED_SHARE: f64 = 0.95;

/// What to bevel. Every edge at these points has one polygon on each side.
pub struct Bevel<'a> {
    /// The edges to bevel, each with its lower point first.
    pub edges: &'a BTreeSet<[PointId; 2]>,
    /// The ends of those edges, and any corners to cut off.
    pub points: &'a BTreeSet<PointId>,
    /// How far the polygons beside an edge are cut back.
    pub width: f64,
    /// How many strips replace each edge.
    pub segments: usize,
}

/// The new points that take the place of one corner of a polygon.
type Row = SmallVec<[PointId; 2]>;

/// The first polygon that a bevel would swallow.
struct TooWide {
    polygon: PolygonId,
    /// The share of the width at which one of its edges would be left too short.
    share: f64,
}

/// A corner with the points before and after it.
fn with_neighbours(face: &Polygon) -> impl Iterator<Item = (PointId, Corner, PointId)> + '_ {
    let corners = &face.corners;
    let count = face.corners.len();
    (0..count).map(move |at| (corners[(at + count - 1) % count].point, corners[at], corners[(at + 1) % count].point))
}

fn direction(chunk: &Chunk, from: PointId, to: PointId) -> DVec3 {
    (chunk[to] - chunk[from]).normalize_or_zero()
}

fn add_point(points: &mut Vec<DVec3>, position: DVec3) -> PointId {
    points.push(exact(position));
    PointId::at(points.len() - 1)
}

impl Bevel<'_> {
    fn has(&self, a: PointId, b: PointId) -> bool {
        self.edges.contains(&[a.min(b), a.max(b)])
    }

    /// The new point on each edge that leaves a bevelled point and is not bevelled itself.
    fn slides(&self, before: &Chunk, points: &mut Vec<DVec3>) -> HashMap<(PointId, PointId), PointId> {
        let mut distances = std::collections::BTreeMap::<_, Vec<f64>>::new();
        let corners = before.polygons.iter().flat_map(with_neighbours).filter(|it| self.points.contains(&it.1.point));
        for (previous, Corner { point, .. }, next) in corners {
            let cosine = direction(before, point, previous).dot(direction(before, point, next));
            for (along, other) in [(previous, next), (next, previous)].into_iter().filter(|it| !self.has(point, it.0)) {
                let distance =
                    (self.has(point, other) && cosine > STRAIGHT).then(|| (1.0 - cosine * cosine).sqrt().recip());
                distances.entry((point, along)).or_default().extend(distance);
            }
        }
        let slide = |((from, to), distances): ((PointId, PointId), Vec<f64>)| {
            let widths =
                if distances.is_empty() { 1.0 } else { distances.iter().sum::<f64>() / distances.len() as f64 };
            ((from, to), add_point(points, before[from] + direction(before, from, to) * widths * self.width))
        };
        distances.into_iter().map(slide).collect()
    }

    /// Where two bevelled edges make a corner of one flat face, the new point for each edge that runs into that face from
    /// there. They all get the corner's mitre: such edges only split the face, and sliding along them would warp the strips.
    fn mitres(&self, before: &Chunk, points: &mut Vec<DVec3>) -> HashMap<(PointId, PointId), PointId> {
        let mut corners = std::collections::BTreeMap::new();
        for face in before.polygons.iter().filter(|face| face.points().any(|point| self.points.contains(&point))) {
            let normal = polygon::area_vector(&before.outline(face)).normalize_or_zero();
            corners.extend(with_neighbours(face).map(|(previous, it, next)| ((it.point, next), (previous, normal))));
        }
        let mut mitres = HashMap::new();
        for (&(point, next), &(mut previous, normal)) in corners.iter().filter(|it| self.has(it.0.0, it.0.1)) {
            let mut inner_ends = Vec::new();
            while !self.has(point, previous) && !inner_ends.contains(&previous) {
                let beside = corners.get(&(point, previous));
                let Some(beside) = beside.filter(|it| it.1.distance(normal) < SAME_DIRECTION_RADIANS) else { break };
                inner_ends.push(std::mem::replace(&mut previous, beside.0));
            }
            let arriving = direction(before, previous, point);
            let leaving = direction(before, point, next);
            if self.has(point, previous) && !inner_ends.is_empty() && -arriving.dot(leaving) > STRAIGHT {
                let step = polygon::mitre(normal.cross(arriving), normal.cross(leaving)) * self.width;
                let mitre = add_point(points, before[point] + step);
                mitres.extend(inner_ends.into_iter().map(|end| ((point, end), mitre)));
            }
        }
        mitres
    }

    /// The bevelled chunk, with the new polygons after the old. A bevel that would leave an edge shorter than `least` is
    /// made narrower.
    pub fn apply(&self, before: &Chunk, least: f64) -> Outcome<Chunk> {
        let narrower = |too_wide: TooWide| match self.width * too_wide.share * CLAMPED_SHARE {
            width if width > least => Bevel { width, ..*self }.at_full_width(before, least),
            _ => Err(too_wide),
        };
        self.at_full_width(before, least).or_else(narrower).map_err(|too_wide| {
            Refusal::at("A polygon beside the bevel is too narrow to cut anything from.", before, [too_wide.polygon])
        })
    }

    /// The bevelled chunk, unless that would leave an edge shorter than `least`.
    fn at_full_width(&self, before: &Chunk, least: f64) -> Result<Chunk, TooWide> {
        let mut first_swallowed: Option<TooWide> = None;
        let mut chunk = before.clone();
        let slides = self.slides(before, &mut chunk.points);
        let mitres = if slides.is_empty() { HashMap::new() } else { self.mitres(before, &mut chunk.points) };
        // For each directed edge, the polygon that has it, and its new ends in that polygon.
        let mut sides = HashMap::with_capacity(2 * self.edges.len());
        // For each new point, a polygon that has it, and the corner that it stands for.
        let mut origins: Vec<Option<(PolygonId, PointId)>> = Vec::new();
        let mut areas = vec![0.0; before.polygons.len()];
        for (id, face) in before.numbered_polygons().filter(|it| it.1.points().any(|p| self.points.contains(&p))) {
            let (normal, area) = polygon::area_vector(&before.short_outline(face)).normalize_and_length();
            areas[id.index()] = area;
            let row = |(previous, corner, next): (PointId, Corner, PointId)| match [previous, next]
                .iter()
                .find_map(|&other| mitres.get(&(corner.point, other)))
            {
                Some(&mitre) => smallvec![mitre],
                None => self.give_way(before, (previous, corner, next), normal, &slides, &mut chunk.points),
            };
            let rows: Vec<Row> = with_neighbours(face).map(row).collect();
            for (at, (from, to)) in face.edges().enumerate() {
                let ends = [rows[at][rows[at].len() - 1], rows[(at + 1) % rows.len()][0]];
                let left = (chunk[ends[1]] - chunk[ends[0]]).dot(direction(before, from, to));
                if ends != [from, to] && (left.is_nan() || left <= least) {
                    // An edge shortens in proportion to the width.
                    let length = before[from].distance(before[to]);
                    let share = ((length - least) / (length - left)).max(0.0);
                    if first_swallowed.as_ref().is_none_or(|first| share < first.share) {
                        first_swallowed = Some(TooWide { polygon: id, share });
                    }
                }
                sides.insert((from, to), (id, ends));
            }
            origins.resize(chunk.points.len(), None);
            for (corner, row) in face.points().zip(&rows) {
                row.iter().for_each(|point| origins[point.index()] = Some((id, corner)));
            }
            let map = UvMap::fit(&before.points, &face.corners);
            let points = &chunk.points;
            let moved =
                face.corners.iter().zip(rows).flat_map(|(&old, row)| row.into_iter().map(move |new| (old, new)));
            let corners = &mut chunk.polygons[id.index()].corners;
            corners.clear();
            corners.extend(moved.map(|(old, new)| slid(points, map, old, new)));
        }
        if let Some(too_wide) = first_swallowed {
            return Err(too_wide);
        }
        chunk.polygons.reserve(self.edges.len() * self.segments + self.points.len());
        let mut arcs = Arcs::new(self.edges, before, self.segments);
        for &[a, b] in self.edges {
            let [(left, [left_a, left_b]), (right, [right_b, right_a])] = [sides[&(a, b)], sides[&(b, a)]];
            let like = &before[std::cmp::max_by_key(left, right, |id| areas[id.index()].to_bits())];
            let at_a = arcs.across([a, b], [left_a, right_a], &mut chunk.points);
            let at_b = arcs.across([b, a], [left_b, right_b], &mut chunk.points);
            for (at_a, at_b) in at_a.windows(2).zip(at_b.windows(2)) {
                chunk.polygons.push(continued(&chunk.points, like, &[at_b[0], at_a[0], at_a[1], at_b[1]]));
            }
        }
        arcs.insert_into(&mut chunk.polygons[..before.polygons.len()], &chunk.points);
        for rim in mesh::open_loops(&chunk) {
            let is_new = rim.iter().all(|point| point.index() >= before.points.len());
            let Some((owner, corner)) = rim.iter().find_map(|point| *origins.get(point.index())?).filter(|_| is_new)
            else {
                continue;
            };
            let caps = if self.segments > 1 { rounding::caps(&chunk.points, rim, before[corner]) } else { vec![rim] };
            chunk.polygons.extend(caps.iter().map(|cap| continued(&chunk.points, &before[owner], cap)));
        }
        let mut bevelled = before.clone();
        keeping_loose_points(&mut bevelled, |it| *it = mesh::subset(&chunk.points, chunk.polygons));
        Ok(bevelled)
    }

    /// The points that take the place of one corner of a polygon.
    fn give_way(
        &self,
        before: &Chunk,
        (previous, Corner { point, .. }, next): (PointId, Corner, PointId),
        normal: DVec3,
        slides: &HashMap<(PointId, PointId), PointId>,
        points: &mut Vec<DVec3>,
    ) -> Row {
        if !self.points.contains(&point) {
            return smallvec![point];
        }
        let arriving = direction(before, previous, point);
        let leaving = direction(before, point, next);
        let step = polygon::mitre(normal.cross(arriving), normal.cross(leaving)) * self.width;
        let mut inner = || add_point(points, before[point] + step);
        let is_straight = -arriving.dot(leaving) <= STRAIGHT;
        match [previous, next].map(|other| slides.get(&(point, other)).copied()) {
            [Some(first), Some(second)] => smallvec![first, second],
            [None, None] => smallvec![inner()],
            [Some(first), None] if is_straight => smallvec![first, inner()],
            [None, Some(second)] if is_straight => smallvec![inner(), second],
            [Some(only), None] | [None, Some(only)] => smallvec![only],
        }
    }
}
