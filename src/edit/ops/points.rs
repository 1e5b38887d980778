//! Adding, deleting and joining points, and making polygons of them.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::move_points;
use super::rebuild::merge;
use super::selected::or_refuse;
use super::tree::{delete_submodels, with_opposites};
use crate::edit::solid::{self, exact};
use crate::edit::symmetry::{self, FLIP};
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome};
use crate::geometry::{Plane, polygon};
use crate::mesh::{self, UvMap};
use crate::mesh::{PointFinder, open_loops};
use crate::model::{Chunk, Corner, MaterialId, PointId, Polygon, PolygonId, SubmodelId, Topology};

/// Adds a point. On an edge it divides the edge, on a polygon it makes a fan of it, and elsewhere it stands loose.
pub fn add_point(draft: &mut Draft, position: DVec3, on: Option<ChunkRef>) -> Outcome {
    let position = exact(position);
    let slack = draft.tolerance.flat;
    let Some(at) = on else {
        let at = draft.add(draft.active, Chunk { points: vec![position], polygons: Vec::new() });
        let earlier = draft.selection.iter().filter(|item| matches!(item, Item::Point(..)));
        let points: Vec<Item> = earlier.chain([Item::Point(at, PointId(0))]).collect();
        draft.select(points);
        return Ok(());
    };
    let is_symmetric = symmetry::images(draft, &draft.robot[at]).is_some();
    let chunk = draft.chunk_mut(at);
    let point = insert_point(chunk, position, slack).ok_or("There is a point there already.")?;
    if is_symmetric {
        insert_point(chunk, position * FLIP, slack);
    }
    draft.select([Item::Point(at, point)]);
    Ok(())
}

fn insert_point(chunk: &mut Chunk, position: DVec3, slack: f64) -> Option<PointId> {
    chunk.points.iter().all(|other| other.distance(position) > slack).then_some(())?;
    let point = PointId::at(chunk.points.len());
    chunk.points.push(position);
    for mut face in std::mem::take(&mut chunk.polygons) {
        let along = |(place, (a, b)): (usize, (Corner, Corner))| {
            let share = polygon::share_along(chunk[a.point], chunk[b.point], position);
            (polygon::distance_to_edge(chunk[a.point], chunk[b.point], position) <= slack)
                .then(|| (place + 1, a.uv.lerp(b.uv, share)))
        };
        let on_edge = polygon::edges(&face.corners).enumerate().find_map(along);
        let outline = chunk.outline(&face);
        let holds =
            |it: Plane| it.distance(position).abs() <= slack && polygon::contains(&outline, it.normal, position);
        if let Some((place, uv)) = on_edge {
            face.corners.insert(place, Corner { point, uv });
        } else if polygon::plane(&outline).is_some_and(holds) {
            let uv = UvMap::fit(&chunk.points, &face.corners).map(|map| map.at(position)).unwrap_or_default();
            let blade = |(a, b)| Polygon { corners: vec![a, b, Corner { point, uv }], ..face };
            chunk.polygons.extend(polygon::edges(&face.corners).map(blade));
            continue;
        }
        chunk.polygons.push(face);
    }
    Some(point)
}

/// Deletes the selection. Points and edges take their polygons with them, but a chunk that is kept convex closes up.
pub fn delete(draft: &mut Draft) -> Outcome {
    symmetry::widen_selection(draft);
    let items: Vec<Item> = or_refuse(draft.selection.iter().collect(), "something to delete")?;
    super::guns::delete_guns(draft);
    let parts = items.iter().filter(|item| matches!(item, Item::Submodel(_)) && item.part() != SubmodelId::ROOT);
    let parts = with_opposites(draft, parts.map(|item| item.part()));
    let mut groups = draft.selection.by_chunk(&draft.robot);
    if draft.level == Level::Submodel {
        let chunks: Vec<ChunkRef> = groups.keys().copied().collect();
        groups.extend(symmetry::with_twins(draft, &chunks).into_iter().map(|at| (at, vec![Item::Chunk(at)])));
    }
    draft.select([]);
    for (at, items) in groups {
        let left = without(draft, &draft.robot[at], &items)?;
        draft.replace(at, left);
    }
    for item in items {
        if let Item::Plane(part) = item {
            draft.robot[part].pinned_plane = None;
        }
    }
    if !parts.is_empty() {
        delete_submodels(draft, &parts);
    }
    Ok(())
}

fn without(draft: &Draft, chunk: &Chunk, items: &[Item]) -> Outcome<Chunk> {
    let doomed: BTreeSet<Item> = items.iter().copied().collect();
    let Some(at) = items[0].chunk().filter(|_| items[0].level() < Some(Level::Chunk)) else {
        return Ok(Chunk::default());
    };
    let gone = |item: &Item| item.points(chunk).into_iter().map(|point| chunk[point]);
    let gone: Vec<DVec3> = items.iter().filter(|item| item.level() != Some(Level::Polygon)).flat_map(gone).collect();
    let gone = PointFinder::new(&gone, 0.0);
    let stays = |(id, face): &(PolygonId, &Polygon)| {
        let goes = |(a, b)| doomed.contains(&Item::Point(at, a)) || doomed.contains(&Item::edge(at, a, b));
        !doomed.contains(&Item::Polygon(at, *id)) && !face.edges().any(goes)
    };
    let mut left =
        mesh::subset(&chunk.points, chunk.numbered_polygons().filter(stays).map(|it| it.1.clone()).collect());
    let loose = solid::loose_points(chunk);
    let closes_up = items[0].level() != Some(Level::Polygon);
    if closes_up && left.polygons.len() < chunk.polygons.len() && draft.keeps_convex(chunk) {
        let is_kept = |point: &DVec3| gone.find(*point).is_none() && !loose.contains(point);
        let points: Vec<DVec3> = chunk.points.iter().copied().filter(is_kept).collect();
        if !points.is_empty() {
            let hull =
                solid::painted_hull(&points, &solid::faces_of(chunk).collect::<Vec<_>>(), chunk.polygons[0].material);
            left = hull.ok_or("Too few points would be left for a solid. Turn off Keep convex (K) to delete them.")?;
        }
    }
    left.points.extend(loose.into_iter().filter(|&point| gone.find(point).is_none()));
    Ok(left)
}

/// Makes one chunk of those that the selection touches, and returns it with the selected points in it.
fn merge_selected(draft: &mut Draft, what: &str) -> Outcome<(ChunkRef, Vec<PointId>)> {
    let at = merge(draft, or_refuse(draft.selection.chunks(&draft.robot), what)?)?;
    let points = draft.selection.points(&draft.robot).into_values().flatten().collect();
    draft.select([]);
    Ok((at, points))
}

/// Makes a polygon of the selected points, facing as its neighbours do or else away from its submodel.
pub fn make_polygon(draft: &mut Draft) -> Outcome {
    let (at, mut rim) = merge_selected(draft, "three or more points")?;
    let fallback = draft.usual_material();
    let inside = draft.part_centre(at.part);
    let chunk = draft.chunk_mut(at);
    let chosen: BTreeSet<PointId> = rim.iter().copied().collect();
    if chunk
        .polygons
        .iter()
        .any(|face| chosen.len() == face.corners.len() && face.points().all(|p| chosen.contains(&p)))
    {
        return Err("These points are a polygon already.".into());
    }
    let is_chosen = |hole: &Vec<PointId>| hole.len() == chosen.len() && hole.iter().all(|point| chosen.contains(point));
    if let Some(hole) = open_loops(chunk).into_iter().find(is_chosen) {
        rim = hole;
    } else {
        sort_round(chunk, &mut rim, inside).ok_or("A polygon needs three points that are not in a line.")?;
    }
    let id = close(chunk, &rim, fallback);
    draft.select([Item::Polygon(at, id)]);
    Ok(())
}

fn sort_round(chunk: &Chunk, rim: &mut [PointId], inside: DVec3) -> Option<()> {
    let points: Vec<DVec3> = rim.iter().map(|&point| chunk[point]).collect();
    let centre = polygon::centre(&points);
    let longest = |a: &DVec3, b: &DVec3| a.length().total_cmp(&b.length());
    let across = points.iter().map(|point| point - centre).max_by(longest)?.try_normalize()?;
    let normal = points.iter().map(|point| across.cross(point - centre)).max_by(longest)?;
    (normal.length() > solid::own_tolerance(chunk).visible).then_some(())?;
    let angle = |id: &PointId| {
        libm::atan2(normal.normalize().cross(across).dot(chunk[*id] - centre), across.dot(chunk[*id] - centre))
    };
    rim.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    let topology = Topology::of(chunk);
    let vote = |(a, b): (PointId, PointId)| {
        let surplus = topology.edge(a, b).map_or(0, |edge| edge.backward.len() as i32 - edge.forward.len() as i32);
        if a < b { surplus } else { -surplus }
    };
    let agreement: i32 = polygon::edges(rim).map(vote).sum();
    if agreement < 0 || agreement == 0 && normal.dot(centre - inside) < 0.0 {
        rim.reverse();
    }
    Some(())
}

/// Adds a polygon that is painted like a neighbour.
fn close(chunk: &mut Chunk, rim: &[PointId], fallback: MaterialId) -> PolygonId {
    let neighbour = chunk.polygons.iter().find(|face| face.points().any(|point| rim.contains(&point)));
    let corners = rim.iter().map(|&point| Corner { point, uv: Default::default() }).collect();
    let mut face = Polygon { corners, material: neighbour.map_or(fallback, |face| face.material), glow: None };
    solid::project_uvs(&chunk.points, &mut face);
    chunk.polygons.push(face);
    PolygonId::at(chunk.polygons.len() - 1)
}

/// Closes each hole that the selection touches.
pub fn fill_holes(draft: &mut Draft) -> Outcome {
    symmetry::widen_selection(draft);
    let mut lids = Vec::new();
    for (at, points) in or_refuse(draft.selection.points(&draft.robot), "a chunk, or the rim of a hole,")? {
        for rim in open_loops(&draft.robot[at]) {
            if rim.iter().any(|point| points.contains(point)) {
                lids.push(Item::Polygon(at, close(draft.chunk_mut(at), &rim, MaterialId(0))));
            }
        }
    }
    if lids.is_empty() {
        return Err("The selection touches no hole.".into());
    }
    if draft.level < Level::Chunk {
        draft.select(lids);
    }
    Ok(())
}

/// Merges the selected points or edges into one point. Of polygons and chunks, it merges the points that coincide.
pub fn weld(draft: &mut Draft) -> Outcome {
    let level = draft.level;
    let (at, points) = merge_selected(draft, "points to weld")?;
    let mut distance = draft.tolerance.visible;
    if level < Level::Polygon {
        let centre = exact(polygon::centre(&points.iter().map(|&point| draft.robot[at][point]).collect::<Vec<_>>()));
        draft.select(points.iter().map(|&point| Item::Point(at, point)));
        move_points(draft, |_, _, _| centre)?;
        distance = solid::own_tolerance(&draft.robot[at]).weld;
    } else {
        draft.select([Item::Chunk(at)]);
    }
    let mut chunk = Chunk::clone(&draft.robot[at]);
    let loose = solid::loose_points(&chunk);
    let tolerance = solid::own_tolerance(&chunk);
    mesh::weld(&mut chunk, distance);
    mesh::drop_degenerate(&mut chunk, &tolerance);
    mesh::drop_doubles(&mut chunk);
    drop_inner_walls(&mut chunk);
    for point in loose {
        if chunk.points.iter().all(|other| other.distance(point) > distance) {
            chunk.points.push(point);
        }
    }
    draft.replace(at, chunk);
    Ok(())
}

/// Drops pairs of polygons that lie back to back between two welded solids.
fn drop_inner_walls(chunk: &mut Chunk) {
    let topology = Topology::of(chunk);
    let key = |face: &Polygon| face.points().collect::<BTreeSet<_>>();
    let is_crowded = |(a, b)| topology.edge(a, b).is_some_and(|edge| edge.polygons().count() > 2);
    let mut counts = BTreeMap::new();
    for face in chunk.polygons.iter().filter(|face| face.edges().all(is_crowded)) {
        *counts.entry(key(face)).or_insert(0) += 1;
    }
    chunk.polygons.retain(|face| counts.get(&key(face)) != Some(&2));
    mesh::drop_unused_points(chunk);
}
