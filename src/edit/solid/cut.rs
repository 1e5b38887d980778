//! Cuts that divide polygons and leave the surface, and its texture, where it is.

use std::collections::{BTreeSet, HashMap};

use glam::{DVec2, DVec3};

use super::exact;
use crate::geometry::{Plane, polygon};
use crate::model::{Chunk, Corner, PointId, Polygon, PolygonId};

/// The point at `position` on a polygon's outline. If there is none, the edge there is divided, in its neighbour too.
pub fn point_on_outline(chunk: &mut Chunk, id: PolygonId, position: DVec3, slack: f64) -> Option<PointId> {
    if let Some(point) = chunk[id].points().find(|&point| chunk[point].distance(position) <= slack) {
        return Some(point);
    }
    let (a, b) = chunk[id].edges().find(|&(a, b)| polygon::distance_to_edge(chunk[a], chunk[b], position) <= slack)?;
    let point = PointId::at(chunk.points.len());
    let share = polygon::share_along(chunk[a], chunk[b], position);
    chunk.points.push(exact(chunk[a].lerp(chunk[b], share)));
    for face in chunk.polygons.iter_mut().filter(|face| face.points().any(|point| point == a)) {
        let Some(at) = face.edges().position(|edge| edge == (a, b) || edge == (b, a)) else { continue };
        let from = face.corners[at];
        let to = face.corners[(at + 1) % face.corners.len()];
        let uv = from.uv + (to.uv - from.uv) * if from.point == a { share } else { 1.0 - share };
        face.corners.insert(at + 1, Corner { point, uv });
    }
    Some(point)
}

/// Divides a polygon between two of its corners, and returns the new half. None if one half would have no area.
pub fn divide(chunk: &mut Chunk, id: PolygonId, ends: [PointId; 2], slack: f64) -> Option<PolygonId> {
    let mut corners = chunk[id].corners.clone();
    corners.rotate_left(chunk[id].points().position(|point| point == ends[0])?);
    let middle = corners.iter().position(|corner| corner.point == ends[1])?;
    let halves = [corners[..=middle].to_vec(), [&corners[middle..], &corners[..1]].concat()];
    let [first, second] = halves.map(|corners| Polygon { corners, ..chunk[id] });
    [&first, &second].iter().all(|half| polygon::width(&chunk.outline(half)) > slack).then_some(())?;
    chunk.polygons[id.index()] = first;
    chunk.polygons.push(second);
    Some(PolygonId::at(chunk.polygons.len() - 1))
}

/// Where a plane enters and leaves a convex polygon that lies on both sides of it.
pub fn chord(chunk: &Chunk, face: &Polygon, plane: &Plane, slack: f64) -> Option<[DVec3; 2]> {
    let heights = || face.points().map(|point| plane.distance(chunk[point]));
    (heights().any(|height| height > slack) && heights().any(|height| height < -slack)).then_some(())?;
    let mut crossings = face.edges().filter_map(|(a, b)| {
        let [here, there] = [a, b].map(|end| plane.distance(chunk[end]));
        let crosses = here * there < 0.0 && there.abs() > slack;
        if here.abs() <= slack {
            Some(chunk[a])
        } else {
            crosses.then(|| chunk[a].lerp(chunk[b], here / (here - there)))
        }
    });
    Some([crossings.next()?, crossings.last()?])
}

/// Divides a polygon along a plane. Returns the new edge and the new half.
pub fn cut_polygon(chunk: &mut Chunk, id: PolygonId, plane: &Plane, slack: f64) -> Option<([PointId; 2], PolygonId)> {
    let [from, to] = chord(chunk, &chunk[id], plane, slack)?;
    let ends = [point_on_outline(chunk, id, from, slack)?, point_on_outline(chunk, id, to, slack)?];
    Some((ends, divide(chunk, id, ends, slack)?))
}

/// The corners at which a polygon's outline turns, if there are four.
fn quad_corners(chunk: &Chunk, id: PolygonId, slack: f64) -> Option<[DVec3; 4]> {
    let outline = chunk.outline(&chunk[id]);
    let at = |index: usize| outline[index % outline.len()];
    let turns =
        |&index: &usize| polygon::distance_to_edge(at(index + outline.len() - 1), at(index + 1), at(index)) > slack;
    (0..outline.len()).filter(turns).map(at).collect::<Vec<_>>().try_into().ok()
}

/// Cuts round the ring of quads that crosses an edge at `position`, and returns the new edges.
pub fn cut_loop(chunk: &mut Chunk, position: DVec3, slack: f64) -> Vec<[PointId; 2]> {
    let is_on =
        |face: &Polygon| face.edges().any(|(a, b)| polygon::distance_to_edge(chunk[a], chunk[b], position) <= slack);
    let first = chunk.polygons.iter().position(is_on).map(PolygonId::at);
    let Some(start) = first.and_then(|id| point_on_outline(chunk, id, position, slack)) else { return Vec::new() };
    let mut pending = vec![start, start];
    let mut done = BTreeSet::new();
    let mut made = Vec::new();
    while let Some(from) = pending.pop() {
        // A quad that has this point inside one of its sides, and the same share of the way along the opposite side.
        let across = |(id, face): (PolygonId, &Polygon)| {
            (face.points().any(|point| point == from) && !done.contains(&id)).then_some(())?;
            let corners = quad_corners(chunk, id, slack).filter(|corners| !corners.contains(&chunk[from]))?;
            let side = |at: usize| [0, 1, 2, 3].map(|step| corners[(at + step) % 4]);
            let [a, b, c, d] =
                (0..4).map(side).find(|it| polygon::distance_to_edge(it[0], it[1], chunk[from]) <= slack)?;
            Some((id, d.lerp(c, polygon::share_along(a, b, chunk[from]))))
        };
        let Some((id, opposite)) = chunk.numbered_polygons().find_map(across) else { continue };
        done.insert(id);
        if let Some(to) = point_on_outline(chunk, id, opposite, slack)
            && let Some(half) = divide(chunk, id, [from, to], slack)
        {
            done.insert(half);
            made.push([from, to]);
            pending.push(to);
        }
    }
    made
}

/// Halves these edges. A polygon with all its edges halved falls in one piece for each corner, and one with two is
/// divided between them. Returns the edges that lie where the given ones did or between their middles.
pub fn subdivide(chunk: &mut Chunk, edges: &BTreeSet<[PointId; 2]>, slack: f64) -> BTreeSet<[PointId; 2]> {
    let sorted = |a: PointId, b: PointId| [a.min(b), a.max(b)];
    let mut middles = HashMap::new();
    let mut made = BTreeSet::new();
    let first_new = chunk.points.len();
    for &[a, b] in edges {
        let middle = PointId::at(chunk.points.len());
        chunk.points.push(exact(chunk[a].midpoint(chunk[b])));
        middles.insert([a, b], middle);
        made.extend([[a, middle], [b, middle]]);
    }
    for id in (0..chunk.polygons.len()).map(PolygonId::at) {
        let halved = |(a, b): (Corner, Corner)| {
            let middle = middles.get(&sorted(a.point, b.point)).map(|&point| Corner { point, uv: a.uv.midpoint(b.uv) });
            std::iter::once(a).chain(middle)
        };
        let corners: Vec<Corner> = polygon::edges(&chunk[id].corners).flat_map(halved).collect();
        let new: Vec<Corner> = corners.iter().copied().filter(|corner| corner.point.index() >= first_new).collect();
        let old = std::mem::replace(&mut chunk.polygons[id.index()].corners, corners);
        if new.len() == old.len() {
            let mut pieces = quartered(chunk, &old, &new).into_iter();
            chunk.polygons[id.index()].corners = pieces.next().unwrap_or_default();
            let pieces: Vec<Polygon> = pieces.map(|corners| Polygon { corners, ..chunk[id] }).collect();
            made.extend(pieces.iter().flat_map(Polygon::edges).map(|(a, b)| sorted(a, b)));
            chunk.polygons.extend(pieces);
        } else if let [a, b] = new[..] {
            made.extend(divide(chunk, id, [a.point, b.point], slack).map(|_| sorted(a.point, b.point)));
        }
    }
    made
}

/// A triangle as four, and any other polygon as quads round a new point in its middle.
fn quartered(chunk: &mut Chunk, corners: &[Corner], middles: &[Corner]) -> Vec<Vec<Corner>> {
    let count = corners.len();
    let tips = (0..count).map(|at| vec![middles[(at + count - 1) % count], corners[at], middles[at]]);
    if count == 3 {
        return std::iter::once(middles.to_vec()).chain(tips).collect();
    }
    let uv = corners[0].uv + corners.iter().map(|it| it.uv - corners[0].uv).sum::<DVec2>() / count as f64;
    let centre = Corner { point: PointId::at(chunk.points.len()), uv };
    chunk.points.push(exact(polygon::centre(&corners.iter().map(|it| chunk[it.point]).collect::<Vec<_>>())));
    tips.map(|tip| [tip, vec![centre]].concat()).collect()
}
