//! Operations on polygons.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::move_points;
use super::one_solid::OneSolid;
use super::rebuild::rebuild;
use super::selected::{chosen_polygons, or_refuse};
use crate::edit::solid::{self, exact};
use crate::edit::{ChunkRef, Draft, Item, Outcome, Refusal, State};
use crate::geometry::{Ray, polygon};
use crate::mesh;
use crate::model::{Chunk, Corner, PointId, Polygon, PolygonId, Shape, Topology};

type Chosen = BTreeSet<PolygonId>;

/// The middle of each selected patch of polygons, and the way that it faces.
pub fn extrusion_axes(state: &State) -> Outcome<Vec<Ray>> {
    let mut axes = Vec::new();
    for (at, chosen) in or_refuse(state.selection.polygons(&state.robot), "a polygon")? {
        let chunk = &state.robot[at];
        let directions = directions(&state.robot[at], &chosen)?;
        for patch in mesh::patches(chunk, &Vec::from_iter(chosen), |_| true) {
            let corners: Vec<DVec3> = patch.iter().flat_map(|&id| chunk.outline(&chunk[id])).collect();
            axes.push(Ray {
                origin: polygon::centre(&corners),
                direction: directions[&chunk[patch[0]].corners[0].point],
            });
        }
    }
    Ok(axes)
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
        if !draft.keeps_convex(&before) || draft.shape(&after) == Shape::Convex {
            let lifted = chosen.iter().map(|&id| Item::Polygon(at, id)).collect();
            rebuild(draft, [(at, (after, lifted))], |_, _, new_items| Ok(new_items))?;
            tops.extend(draft.selection.iter());
            continue;
        }
        if distance < 0.0 {
            let reason = "A pit would make the chunk concave. Turn off Keep convex (K), or push the face (Alt+E).";
            return Err(Refusal::at(reason, &before, chosen));
        }
        let lifted = |patch: &[PolygonId]| {
            let base = mesh::subset(&before.points, patch.iter().map(|&id| before[id].clone()).collect());
            let lift = exact(directions[&before[patch[0]].corners[0].point] * distance);
            (extruded(&base, &(0..patch.len()).map(PolygonId::at).collect(), |_| lift), patch.len())
        };
        for patch in mesh::patches(&before, &Vec::from_iter(chosen), |_| true) {
            // A collapsed or bent wall would be repaired later, and that repair would leave the prism open.
            let is_sound = |prism: &Chunk| solid::legalised(prism, &solid::own_tolerance(prism)).is_none();
            let whole = Some(lifted(&patch))
                .filter(|whole| is_sound(&whole.0) && whole.0.volume() > 0.0 && draft.keeps_convex(&whole.0));
            for (prism, count) in whole.map_or_else(|| patch.chunks(1).map(lifted).collect(), |whole| vec![whole]) {
                if is_sound(&prism)
                    && prism.volume()
                        > polygon::area(&prism.outline(&prism.polygons[0])) * draft.tolerance.visible / 2.0
                {
                    let piece = draft.add_piece(at, prism);
                    tops.extend((0..count).map(|top| Item::Polygon(piece, PolygonId::at(top))));
                }
            }
        }
    }
    draft.select(tops);
    Ok(())
}

/// The chunk with the chosen polygons lifted on new walls. Those polygons keep their numbers.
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

/// Shrinks each patch of the selected polygons inside one border of this width. A patch may run over several convex
/// pieces of one solid.
pub fn inset(draft: &mut Draft, width: f64) -> Outcome {
    let mut polygons = chosen_polygons(draft)?;
    if width <= draft.tolerance.visible {
        return Ok(());
    }
    let mut solids = OneSolid::all_at(draft, &draft.selection.points(&draft.robot));
    solids.retain(|solid| solid.pieces.iter().filter(|at| polygons.contains_key(at)).count() > 1);
    let shares = Vec::from_iter(solids.iter().map(|solid| solid.take_share(&mut polygons)));
    inset_patches(draft, polygons, width, connected)?;
    let least = draft.tolerance.visible;
    for (solid, chosen) in solids.into_iter().zip(shares) {
        solid.change_polygons(draft, &chosen, |whole, chosen| {
            connected(whole, chosen).iter().try_for_each(|patch| solid::inset(whole, patch, width, least))
        })?;
    }
    Ok(())
}

/// Shrinks each selected polygon inside a border of its own.
pub fn inset_each(draft: &mut Draft, width: f64) -> Outcome {
    let polygons = chosen_polygons(draft)?;
    if width <= draft.tolerance.visible {
        return Ok(());
    }
    inset_patches(draft, polygons, width, one_by_one)
}

fn connected(chunk: &Chunk, chosen: &[PolygonId]) -> Vec<Vec<PolygonId>> {
    let patches = mesh::patches(chunk, chosen, |_| true).into_iter();
    // A patch that is a whole closed surface has no outline to inset from.
    let is_closed = |patch: &[PolygonId]| mesh::outlines(chunk, patch).is_some_and(|loops| loops.is_empty());
    patches.flat_map(|patch| if is_closed(&patch) { one_by_one(chunk, &patch) } else { vec![patch] }).collect()
}

fn one_by_one(_: &Chunk, chosen: &[PolygonId]) -> Vec<Vec<PolygonId>> {
    chosen.iter().map(|&id| vec![id]).collect()
}

fn inset_patches(
    draft: &mut Draft,
    polygons: BTreeMap<ChunkRef, Chosen>,
    width: f64,
    patches: fn(&Chunk, &[PolygonId]) -> Vec<Vec<PolygonId>>,
) -> Outcome {
    let least = draft.tolerance.visible;
    rebuild(draft, polygons, |at, before, chosen| {
        let mut chunk = before.clone();
        let chosen = Vec::from_iter(chosen);
        patches(before, &chosen).iter().try_for_each(|patch| solid::inset(&mut chunk, patch, width, least))?;
        Ok((chunk, chosen.into_iter().map(|id| Item::Polygon(at, id)).collect()))
    })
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

/// The selected polygons. If the selected points or edges cover no polygon, the polygons that they lie on.
fn touched_polygons(draft: &mut Draft) -> Outcome<BTreeMap<ChunkRef, Chosen>> {
    chosen_polygons(draft).or_else(|_| {
        let around = |(at, items): (ChunkRef, Vec<Item>)| {
            let chunk = &draft.robot[at];
            let topology = Topology::of(&draft.robot[at]);
            let is_touched = |ends: [PointId; 2]| {
                items.contains(&Item::Edge(at, ends)) || ends.iter().any(|&end| items.contains(&Item::Point(at, end)))
            };
            let edges = topology.edges.iter().filter(|edge| is_touched(edge.ends));
            (!chunk.polygons.is_empty()).then(|| (at, edges.flat_map(|edge| edge.polygons()).collect()))
        };
        or_refuse(draft.selection.by_chunk(&draft.robot).into_iter().filter_map(around).collect(), "a polygon")
    })
}

/// Lists a polygon's corners in a new order, given by their present indices. The new order must still follow the
/// outline.
pub(crate) fn reorder_corners(draft: &mut Draft, at: ChunkRef, id: PolygonId, order: &[usize]) -> Outcome {
    let face = &mut draft.chunk_mut(at).polygons[id.index()];
    let count = order.len();
    let steps_by = |step: usize| polygon::edges(order).all(|(a, b)| (a + step) % count == b);
    if count != face.corners.len() || !(steps_by(1) || steps_by(count - 1)) {
        return Err("In that order the outline would cross itself.".into());
    }
    face.corners = order.iter().map(|&place| face.corners[place]).collect();
    Ok(())
}
