//! Bevels.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::one_solid::OneSolid;
use super::rebuild::rebuild;
use super::selected::{not_too_dense, or_refuse};
use crate::edit::solid::Bevel;
use crate::edit::touching::{self, Segment};
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome, Refusal, symmetry};
use crate::model::{Chunk, Edge, PointId, PolygonId, Topology};

/// The most strips that round one edge.
pub const MOST_SEGMENTS: usize = 8;
const FLAT: &str = "These edges lie in a flat face, so there is nothing to cut off.";

/// What to bevel in one chunk.
#[derive(Default)]
struct Chosen {
    /// The edges, each with its lower point first. If there are none, the points are corners to cut off.
    edges: BTreeSet<[PointId; 2]>,
    points: BTreeSet<PointId>,
}

impl Chosen {
    fn edges(edges: BTreeSet<[PointId; 2]>) -> Self {
        Self { points: edges.iter().flatten().copied().collect(), edges }
    }
}

/// Cuts the selected edges back by `width` on each side, and rounds each with so many `segments`. If the selected points
/// make no edge, it cuts those off.
pub fn bevel(draft: &mut Draft, width: f64, segments: usize) -> Outcome {
    not_too_dense(draft)?;
    symmetry::widen_selection(draft);
    let edges = draft.selection.edges(&draft.robot);
    if edges.is_empty() {
        return bevel_corners(draft, width);
    }
    if !(1..=MOST_SEGMENTS).contains(&segments) {
        return Err(format!("A bevel has from 1 to {MOST_SEGMENTS} segments.").into());
    }
    apply(draft, edges.into_iter().map(|(at, edges)| (at, Chosen::edges(edges))).collect(), width, segments)
}

/// Cuts the selected points back by `width` along each of their edges.
pub fn bevel_corners(draft: &mut Draft, width: f64) -> Outcome {
    symmetry::widen_selection(draft);
    let points = or_refuse(draft.selection.points(&draft.robot), "edges or corners to bevel")?;
    let work = points.into_iter().map(|(at, points)| (at, Chosen { points, ..Chosen::default() }));
    apply(draft, work.collect(), width, 1)
}

fn is_plain(edge: &Edge) -> bool {
    edge.forward.len() == 1 && edge.backward.len() == 1
}

fn is_flat(chunk: &Chunk, edge: &Edge) -> bool {
    is_plain(edge) && touching::planes_at(chunk, edge).is_none()
}

fn apply(draft: &mut Draft, mut work: BTreeMap<ChunkRef, Chosen>, width: f64, segments: usize) -> Outcome {
    let level = draft.level;
    let least = draft.tolerance.visible;
    let solids = OneSolid::all_at(draft, &work.iter().map(|(&at, chosen)| (at, chosen.points.clone())).collect());
    let places = Vec::from_iter(solids.iter().map(|solid| Places::of(draft, solid, solid.take_share(&mut work))));
    let mut flat = None;
    for (&at, chosen) in &mut work {
        flat = flat.or(leave_out_flat_edges(&draft.robot[at], chosen)?);
    }
    work.retain(|_, chosen| !chosen.points.is_empty());
    if let Some(refusal) = flat.filter(|_| work.is_empty() && solids.is_empty()) {
        return Err(refusal);
    }
    if width <= least {
        return Ok(());
    }
    let bevelled =
        |chunk: &Chunk, Chosen { edges, points }: &Chosen| Bevel { edges, points, width, segments }.apply(chunk, least);
    rebuild(draft, work, |at, before, chosen| {
        let chunk = bevelled(before, &chosen)?;
        let new_polygons = (before.polygons.len()..chunk.polygons.len()).map(|id| Item::Polygon(at, PolygonId::at(id)));
        let selected = if level >= Level::Chunk { vec![Item::Chunk(at)] } else { new_polygons.collect() };
        Ok((chunk, selected))
    })?;
    draft.set_level(level);
    for (solid, places) in solids.into_iter().zip(places) {
        solid.change(draft, |whole| bevelled(whole, &places.on(whole, least)?))?;
    }
    Ok(())
}

/// Takes the edges that lie in a flat face out of those that are chosen, and returns the refusal for them if there were
/// any. It fails if the bevel would meet a hole.
fn leave_out_flat_edges(chunk: &Chunk, chosen: &mut Chosen) -> Outcome<Option<Refusal>> {
    let topology = Topology::of(chunk);
    let edges = chosen.edges.iter().filter_map(|&[a, b]| topology.edge(a, b));
    let (flat, sharp): (Vec<&Edge>, Vec<&Edge>) = edges.partition(|edge| is_flat(chunk, edge));
    if !flat.is_empty() {
        *chosen = Chosen::edges(sharp.into_iter().map(|edge| edge.ends).collect());
    }
    let is_in_the_way = |edge: &&Edge| !is_plain(edge) && edge.ends.iter().any(|end| chosen.points.contains(end));
    if let Some(edge) = topology.edges.iter().find(is_in_the_way) {
        let reason = "A bevel needs one polygon on each side of every edge that it meets. Fill the holes first.";
        return Err(Refusal::at(reason, chunk, edge.polygons()));
    }
    Ok(flat.first().map(|edge| Refusal::at(FLAT, chunk, edge.polygons())))
}

/// Where the chosen edges or corners of a solid's pieces are. Uniting the pieces gives them other numbers.
struct Places {
    edges: Vec<Segment>,
    corners: Vec<DVec3>,
}

impl Places {
    fn of(draft: &Draft, solid: &OneSolid, work: BTreeMap<ChunkRef, Chosen>) -> Self {
        let mut edges = Vec::new();
        let mut corners = Vec::new();
        for (at, chosen) in work {
            let chunk = &draft.robot[at];
            edges.extend(chosen.edges.iter().map(|ends| ends.map(|end| chunk[end])));
            corners.extend(chosen.points.iter().filter(|_| chosen.edges.is_empty()).map(|&point| chunk[point]));
        }
        if solid.is_symmetric {
            edges.extend(Vec::from_iter(edges.iter().map(|ends| ends.map(|end| end * symmetry::FLIP))));
            corners.extend(Vec::from_iter(corners.iter().map(|corner| corner * symmetry::FLIP)));
        }
        Self { edges, corners }
    }

    /// The sharp edges or the corners of the `whole` solid that lie there.
    fn on(&self, whole: &Chunk, slack: f64) -> Outcome<Chosen> {
        let is_chosen = |edge: &&Edge| {
            let own = edge.ends.map(|end| whole[end]);
            !is_flat(whole, edge) && self.edges.iter().any(|&segment| touching::overlap(segment, own, slack))
        };
        let mut chosen = Chosen::edges(Topology::of(whole).edges.iter().filter(is_chosen).map(|it| it.ends).collect());
        let is_corner = |point: &PointId| self.corners.iter().any(|corner| corner.distance(whole[*point]) <= slack);
        chosen.points.extend((0..whole.points.len()).map(PointId::at).filter(is_corner));
        match chosen.points.is_empty() {
            true if self.edges.is_empty() => {
                Err("These points are no corners of the solid that their chunks make.".into())
            }
            true => Err(FLAT.into()),
            false => Ok(chosen),
        }
    }
}
