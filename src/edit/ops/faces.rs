//! Operations on polygons.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{move_points, some};
use crate::edit::solid::{self, exact};
use crate::edit::{ChunkRef, Draft, Item, Outcome, State, symmetry};
use crate::geometry::{Ray, polygon};
use crate::mesh::{self, UvMap};
use crate::model::{Chunk, Corner, PointId, Polygon, PolygonId, Shape, Topology};

type Chosen = BTreeSet<PolygonId>;

fn chosen_polygons(draft: &mut Draft) -> Outcome<BTreeMap<ChunkRef, Chosen>> {
    symmetry::widen_selection(draft);
    some(draft.selection.polygons(&draft.robot), "a polygon")
}

/// The middle of the first selected patch of polygons, and the way that it faces.
pub fn extrusion_axis(state: &State) -> Outcome<Ray> {
    let polygons = some(state.selection.polygons(&state.robot), "a polygon")?;
    let (&at, chosen) = polygons.first_key_value().ok_or("Select a polygon first.")?;
    let (chunk, directions) = (&state.robot[at], directions(&state.robot[at], chosen)?);
    let direction = directions.values().next().copied().unwrap_or(DVec3::Y);
    let patch: Vec<DVec3> = directions.iter().filter(|pair| *pair.1 == direction).map(|pair| chunk[*pair.0]).collect();
    Ok(Ray { origin: polygon::centre(&patch), direction })
}

/// For each point of the chosen polygons, the way that its connected patch faces.
fn directions(chunk: &Chunk, chosen: &Chosen) -> Outcome<BTreeMap<PointId, DVec3>> {
    let mut patches = UnionFind::new(chunk.points.len());
    chosen.iter().flat_map(|&id| chunk[id].edges()).for_each(|(a, b)| _ = patches.union(a.index(), b.index()));
    let mut sums: HashMap<usize, (DVec3, f64)> = HashMap::new();
    for face in chosen.iter().map(|&id| &chunk[id]) {
        let area = polygon::area_vector(&chunk.outline(face));
        let sum = sums.entry(patches.find(face.corners[0].point.index())).or_default();
        *sum = (sum.0 + area, sum.1 + area.length());
    }
    if sums.values().any(|(sum, area)| sum.length() <= area / 100.0) {
        return Err("These polygons face every way. Select some on one side only.".into());
    }
    let direction = |point: PointId| (point, sums[&patches.find(point.index())].0.normalize());
    Ok(chosen.iter().flat_map(|&id| chunk[id].points()).map(direction).collect())
}

/// Moves the selected polygons along their normals, and their neighbours with them.
pub fn push(draft: &mut Draft, distance: f64) -> Outcome {
    let mut ways = BTreeMap::new();
    for (at, chosen) in chosen_polygons(draft)? {
        ways.insert(at, directions(&draft.robot[at], &chosen)?);
    }
    move_points(draft, |at, id, point| {
        point + exact(ways.get(&at).and_then(|it| it.get(&id)).unwrap_or(&DVec3::ZERO) * distance)
    })
}

/// Lifts the selected polygons on new walls. A whole sheet becomes a solid. Where a chunk that is kept convex would
/// not stay so, what is lifted becomes a chunk of its own.
pub fn extrude(draft: &mut Draft, distance: f64) -> Outcome {
    let polygons = chosen_polygons(draft)?;
    if distance.abs() <= draft.tolerance.visible {
        return Ok(());
    }
    let mut tops = Vec::new();
    for (at, chosen) in polygons {
        let before = draft.robot[at].clone();
        let directions = directions(&before, &chosen)?;
        let after = extruded(&before, &chosen, |point| exact(directions[&point] * distance));
        if !draft.rules.keep_convex || draft.shape(&before) != Shape::Convex || draft.shape(&after) == Shape::Convex {
            *draft.chunk_mut(at) = after;
            tops.extend(chosen.iter().map(|&id| Item::Polygon(at, id)));
            continue;
        }
        if distance < 0.0 {
            return Err(
                "A pit would make the chunk concave. Turn off Keep convex (K), or push the face (Alt+E).".into()
            );
        }
        for face in chosen.iter().map(|&id| &before[id]) {
            let (base, lift) = (mesh::subset(&before.points, vec![face.clone()]), directions[&face.corners[0].point]);
            let prism = extruded(&base, &Chosen::from([PolygonId(0)]), |_| exact(lift * distance));
            if prism.volume() > polygon::area(&before.outline(face)) * draft.tolerance.visible / 2.0 {
                tops.push(Item::Polygon(draft.add_piece(at, prism), PolygonId(0)));
            }
        }
    }
    draft.select(tops);
    Ok(())
}

/// The chosen polygons keep their numbers.
fn extruded(before: &Chunk, chosen: &Chosen, lift: impl Fn(PointId) -> DVec3) -> Chunk {
    let edges: HashSet<(PointId, PointId)> = chosen.iter().flat_map(|&id| before[id].edges()).collect();
    let is_sheet = chosen.len() == before.polygons.len();
    let mut chunk = before.clone();
    solid::keeping_loose_points(&mut chunk, |chunk| {
        let mut lifted = BTreeMap::new();
        for &id in chosen {
            for corner in &mut chunk.polygons[id.index()].corners {
                corner.point = *lifted.entry(corner.point).or_insert_with(|| {
                    chunk.points.push(before[corner.point] + lift(corner.point));
                    PointId::at(chunk.points.len() - 1)
                });
            }
        }
        for face in chosen.iter().map(|&id| &before[id]) {
            for (from, to) in face.edges().filter(|&(from, to)| !edges.contains(&(to, from))) {
                let corners =
                    [from, to, lifted[&to], lifted[&from]].map(|point| Corner { point, uv: Default::default() });
                let mut wall = Polygon { corners: corners.to_vec(), material: face.material, glow: None };
                solid::project_uvs(&chunk.points, &mut wall);
                chunk.polygons.push(wall);
            }
            if is_sheet {
                let mut floor = face.clone();
                floor.flip();
                chunk.polygons.push(floor);
            }
        }
        mesh::drop_unused_points(chunk);
    });
    if is_sheet && chunk.volume() < 0.0 {
        chunk.polygons.iter_mut().for_each(Polygon::flip);
    }
    chunk
}

/// Shrinks each selected polygon inside a border of this width.
pub fn inset(draft: &mut Draft, width: f64) -> Outcome {
    let polygons = chosen_polygons(draft)?;
    if width <= draft.tolerance.visible {
        return Ok(());
    }
    let least = draft.tolerance.visible;
    for (&at, chosen) in &polygons {
        let chunk = draft.chunk_mut(at);
        for &id in chosen {
            let outer = chunk[id].clone();
            let inner = shrunk(&chunk.outline(&outer), width, least).ok_or("The border is wider than the polygon.")?;
            let map = UvMap::fit(&chunk.points, &outer.corners);
            let uv = |point: DVec3| map.map(|map| map.at(point)).unwrap_or_default();
            let corner = |(index, &point): (usize, &DVec3)| Corner { point: PointId::at(index), uv: uv(point) };
            let corners: Vec<Corner> = (chunk.points.len()..).zip(&inner).map(corner).collect();
            chunk.points.extend(inner);
            for ((a, b), (inner_a, inner_b)) in polygon::edges(&outer.corners).zip(polygon::edges(&corners)) {
                chunk.polygons.push(Polygon { corners: vec![a, b, inner_b, inner_a], ..outer });
            }
            chunk.polygons[id.index()].corners = corners;
        }
    }
    draft.select(polygons.iter().flat_map(|(&at, chosen)| chosen.iter().map(move |&id| Item::Polygon(at, id))));
    Ok(())
}

/// A convex outline with each edge moved inward, unless that leaves an edge shorter than `least`.
fn shrunk(outline: &[DVec3], width: f64, least: f64) -> Option<Vec<DVec3>> {
    let walls: Vec<DVec3> = polygon::edge_planes(outline, polygon::area_vector(outline)).map(|it| it.normal).collect();
    (walls.len() == outline.len()).then_some(())?;
    let mitre = |index: usize| {
        let (a, b) = (walls[(index + walls.len() - 1) % walls.len()], walls[index]);
        exact(outline[index] - (a + b) / (1.0 + a.dot(b)) * width)
    };
    let inner: Vec<DVec3> = (0..outline.len()).map(mitre).collect();
    let runs_on = |((a, b), (c, d)): ((DVec3, DVec3), (DVec3, DVec3))| (b - a).normalize().dot(d - c) > least;
    let fits = polygon::edges(outline).zip(polygon::edges(&inner)).all(runs_on);
    fits.then_some(inner)
}

/// Turns the selected polygons to face the other way.
pub fn flip_normals(draft: &mut Draft) -> Outcome {
    for (at, chosen) in touched_polygons(draft)? {
        let chunk = draft.chunk_mut(at);
        chosen.iter().for_each(|id| chunk.polygons[id.index()].flip());
    }
    Ok(())
}

/// Turns the selected polygons outward.
pub fn recalculate_outside(draft: &mut Draft) -> Outcome {
    for (at, chosen) in touched_polygons(draft)? {
        let inward = mesh::orient_outward(&mut Chunk::clone(&draft.robot[at]));
        inward.iter().filter(|id| chosen.contains(id)).for_each(|id| draft.chunk_mut(at).polygons[id.index()].flip());
    }
    Ok(())
}

/// The selected polygons or, where points or edges cover none, those that they lie on.
fn touched_polygons(draft: &mut Draft) -> Outcome<BTreeMap<ChunkRef, Chosen>> {
    chosen_polygons(draft).or_else(|_| {
        let around = |(at, items): (ChunkRef, Vec<Item>)| {
            let (chunk, topology) = (&draft.robot[at], Topology::of(&draft.robot[at]));
            let is_touched = |ends: [PointId; 2]| {
                items.contains(&Item::Edge(at, ends)) || ends.iter().any(|&end| items.contains(&Item::Point(at, end)))
            };
            let edges = topology.edges.iter().filter(|edge| is_touched(edge.ends));
            (!chunk.polygons.is_empty()).then(|| (at, edges.flat_map(|edge| edge.polygons()).collect()))
        };
        some(draft.selection.by_chunk(&draft.robot).into_iter().filter_map(around).collect(), "a polygon")
    })
}

/// Lists a polygon's corners in a new order, given by their present places. It must still go round the outline.
pub fn reorder_corners(draft: &mut Draft, at: ChunkRef, id: PolygonId, order: &[usize]) -> Outcome {
    let (face, count) = (&mut draft.chunk_mut(at).polygons[id.index()], order.len());
    let steps_by = |step: usize| polygon::edges(order).all(|(a, b)| (a + step) % count == b);
    if count != face.corners.len() || !(steps_by(1) || steps_by(count - 1)) {
        return Err("In that order the outline would cross itself.".into());
    }
    face.corners = order.iter().map(|&place| face.corners[place]).collect();
    Ok(())
}
