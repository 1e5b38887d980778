//! Validators for the editable robot: its polygons, normals and chunks.

use std::collections::BTreeSet;

use glam::{DMat3, DVec3};

use super::problems;
use crate::compile::joint_turns;
use crate::geometry::separation::separating_plane;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Facet, Probe, Solid, convex_hull, polygon};
use crate::mesh::{self, BentFace};
use crate::model::{Chunk, ChunkId, Edge, PolygonId, Robot, Shape, SubmodelId, Topology, limits};
use crate::report::{Kind, Problem, Remedy, counted, listed};

/// Above this many polygons, which is far past the engine's limits, only the quickest tests are made.
const MOST_POLYGONS: usize = 8000;
/// A chunk that fills this share of its hull has only dents.
const NEARLY_CONVEX: f64 = 0.97;
/// A chunk has no detail that its hull would lose if this share of its points lie on the hull.
const MOST_POINTS_SHARE: f64 = 0.85;

/// One chunk, as validators see it.
struct CheckedChunk<'a> {
    submodel: SubmodelId,
    id: ChunkId,
    chunk: &'a Chunk,
    topology: Topology,
    tolerance: Tolerance,
    /// The faces that are bent enough to be seen.
    bent_faces: Vec<BentFace>,
    /// What messages call it.
    label: String,
}

const VALIDATORS: [fn(&CheckedChunk) -> Option<Problem>; 7] =
    [warped, bent, concave, oversized, degenerate, normals, shape];

/// What is wrong with the robot's polygons and chunks. This is quick, and compiles nothing.
pub fn shape_problems(robot: &Robot) -> Vec<Problem> {
    let tolerance = robot.tolerance();
    let is_small = robot.submodels.iter().map(|part| part.polygon_count()).sum::<usize>() <= MOST_POLYGONS;
    let chunks = robot.chunks().map(|(submodel, id, chunk)| {
        let part = robot.label(submodel);
        let label = if robot[submodel].chunks.len() == 1 { part } else { format!("{part} (chunk {id})") };
        let mut bent_faces = if is_small { mesh::bent_faces(chunk, &tolerance, &robot.materials) } else { Vec::new() };
        bent_faces.retain(|face| face.warp > tolerance.visible);
        CheckedChunk { submodel, id, chunk, topology: Topology::of(chunk), tolerance, bent_faces, label }
    });
    let chunks: Vec<CheckedChunk> = chunks.collect();
    let mut problems: Vec<Problem> =
        chunks.iter().flat_map(|checked| VALIDATORS.iter().filter_map(|check| check(checked))).collect();
    if is_small {
        problems.extend(penetrations(&chunks));
    }
    for (id, _) in robot.numbered_submodels().filter(|(_, part)| part.polygon_count() == 0 && !chunks.is_empty()) {
        problems
            .push(problems::EMPTY_SUBMODEL.problem(format!("{} has no polygons.", robot.label(id))).in_submodel(id));
    }
    problems
}

impl CheckedChunk<'_> {
    fn problem(&self, kind: &'static Kind, message: String, polygons: Vec<PolygonId>) -> Problem {
        kind.problem(message).at(self.submodel, self.id, polygons)
    }

    /// One problem for all polygons that have a flaw.
    fn flawed(&self, kind: &'static Kind, adjective: &str, has_flaw: impl Fn(&[DVec3]) -> bool) -> Option<Problem> {
        let flawed = self.chunk.numbered_polygons().filter(|(_, polygon)| has_flaw(&self.chunk.outline(polygon)));
        let ids: Vec<PolygonId> = flawed.map(|(id, _)| id).collect();
        let message = format!("{} has {}.", self.label, counted(ids.len(), &format!("{adjective} polygon")));
        (!ids.is_empty()).then(|| self.problem(kind, message, ids))
    }

    fn has_area(&self, outline: &[DVec3]) -> bool {
        polygon::width(outline) > self.tolerance.weld / 2.0
    }
}

fn warped(checked: &CheckedChunk) -> Option<Problem> {
    let is_warped = |outline: &[DVec3]| checked.has_area(outline) && polygon::warp(outline) > checked.tolerance.visible;
    Some(checked.flawed(problems::WARPED_POLYGON, "warped", is_warped)?.mended_by(Remedy::SplitPolygons))
}

fn bent(checked: &CheckedChunk) -> Option<Problem> {
    let faces = &checked.bent_faces;
    let worst = faces.iter().map(|face| face.fold_degrees).reduce(f64::max)?;
    let message = format!("{} has {}, folded by up to {worst:.0}°.", checked.label, counted(faces.len(), "bent face"));
    let polygons = faces.iter().flat_map(|face| face.polygons.iter().copied()).collect();
    Some(checked.problem(problems::BENT_FACE, message, polygons).mended_by(Remedy::Flatten))
}

fn concave(checked: &CheckedChunk) -> Option<Problem> {
    let is_concave =
        |outline: &[DVec3]| checked.has_area(outline) && polygon::overhang(outline) > checked.tolerance.visible;
    Some(checked.flawed(problems::CONCAVE_POLYGON, "concave", is_concave)?.mended_by(Remedy::SplitPolygons))
}

fn oversized(checked: &CheckedChunk) -> Option<Problem> {
    let problem =
        checked.flawed(problems::OVERSIZED_POLYGON, "oversized", |outline| outline.len() > limits::CORNERS)?;
    Some(problem.mended_by(Remedy::SplitPolygons))
}

fn degenerate(checked: &CheckedChunk) -> Option<Problem> {
    let problem = checked.flawed(problems::DEGENERATE_POLYGON, "degenerate", |outline| !checked.has_area(outline))?;
    Some(problem.mended_by(Remedy::DeletePolygons))
}

fn normals(checked: &CheckedChunk) -> Option<Problem> {
    let inconsistent = checked.topology.edges.iter().any(|edge| edge.is_inconsistent());
    // A surface with back faces is sealed, and has no volume but for rounding.
    let radius = checked.chunk.bounds().radius();
    let is_inside_out = checked.chunk.volume() < -checked.tolerance.flat * radius * radius;
    if !(inconsistent || checked.topology.is_sealed() && is_inside_out) {
        return None;
    }
    let flipped = mesh::orient_outward(&mut checked.chunk.clone());
    let (kind, message) = match (flipped.len(), inconsistent) {
        (0, _) => return None,
        (count, true) => (
            problems::INCONSISTENT_NORMALS,
            format!("{} has {} facing the wrong way.", checked.label, counted(count, "polygon")),
        ),
        (_, false) => (problems::INWARD_NORMALS, format!("{} is inside out.", checked.label)),
    };
    Some(checked.problem(kind, message, flipped).mended_by(Remedy::RecalculateOutside))
}

fn shape(checked: &CheckedChunk) -> Option<Problem> {
    let CheckedChunk { topology, chunk, label, tolerance, .. } = checked;
    match topology.shape(chunk, tolerance.flat) {
        Shape::Convex => None,
        Shape::Open => {
            let edges = counted(topology.edges.iter().filter(|edge| edge.is_open()).count(), "open edge");
            Some(
                checked
                    .problem(problems::OPEN_CHUNK, format!("{label} is not sealed: it has {edges}."), Vec::new())
                    .mended_by(Remedy::FillHoles),
            )
        }
        // In a chunk that is inside out every edge is reflex, and `normals` reports that chunk already.
        Shape::Concave if chunk.volume() < 0.0 => None,
        Shape::Concave => {
            let is_fold = |edge: &&Edge| {
                checked.bent_faces.iter().any(|face| edge.polygons().all(|id| face.polygons.contains(&id)))
            };
            let edges: Vec<&Edge> = topology.reflex_edges(chunk, tolerance.flat).collect();
            let (cause, remedy) = match edges.iter().copied().filter(is_fold).count() {
                0 if is_nearly_convex(chunk, tolerance) => (", in shallow dents".into(), Remedy::ConvexHull),
                0 => (String::new(), Remedy::SplitIntoConvex),
                folds => (format!(", {folds} of them in bent faces"), Remedy::Flatten),
            };
            let message = format!("{label} is concave: it has {}{cause}.", counted(edges.len(), "reflex edge"));
            Some(checked.problem(problems::CONCAVE_CHUNK, message, Vec::new()).mended_by(remedy))
        }
    }
}

/// Whether a chunk's hull would look much the same. A socket takes little volume too, but the hull loses its points.
fn is_nearly_convex(chunk: &Chunk, tolerance: &Tolerance) -> bool {
    let triangles =
        (chunk.polygons.len() <= MOST_POLYGONS).then(|| convex_hull(&chunk.points, tolerance.weld)).flatten();
    triangles.map(|it| Chunk::from_faces(chunk.points.clone(), &it, Default::default())).is_some_and(|hull| {
        let keeps_points = hull.polygons.iter().flat_map(|face| face.points()).collect::<BTreeSet<_>>().len() as f64;
        chunk.volume() >= NEARLY_CONVEX * hull.volume() && keeps_points >= MOST_POINTS_SHARE * chunk.points.len() as f64
    })
}

/// The space inside some chunks.
pub fn solid_of<'a>(chunks: impl IntoIterator<Item = &'a Chunk>, tolerance: &Tolerance) -> Solid {
    let outlines = chunks.into_iter().flat_map(|chunk| {
        let pieces = chunk.polygons.iter().flat_map(|face| mesh::split_polygon(&chunk.points, face, tolerance));
        pieces.map(|piece| chunk.outline(&piece))
    });
    outlines.filter_map(|corners| Some(Facet { plane: polygon::plane(&corners)?, corners })).collect()
}

/// The limbs that seating could mend: each turns, meets its parent, and has no plane between the two. Both are sealed,
/// so that what is cut away can be capped.
pub fn sunken_joints(robot: &Robot) -> Vec<SubmodelId> {
    let skeleton = robot.skeleton();
    let tolerance = robot.tolerance();
    let is_sunken = |&limb: &SubmodelId| {
        let Some(parent) = skeleton[limb].parent.filter(|_| skeleton.moves(limb)) else { return false };
        let chunks = |part: SubmodelId| robot[part].chunks.iter().map(|chunk| &**chunk);
        if !chunks(limb).chain(chunks(parent)).all(|chunk| Topology::of(chunk).is_sealed()) {
            return false;
        }
        let [own, host] = [limb, parent].map(|part| solid_of(chunks(part), &tolerance));
        let meets = |guest: &Solid, host: &Solid| {
            guest.facets().any(|it| is_inside(it, host, Probe::InFront, tolerance.proof()))
        };
        let pivot = skeleton[limb].pivot;
        let turned = |turn: DMat3| robot[limb].points().map(move |point| pivot + turn * (point - pivot));
        let swept: Vec<DVec3> = joint_turns(robot, limb).into_iter().flat_map(turned).collect();
        separating_plane(&robot[parent].points().collect::<Vec<_>>(), &swept, tolerance.flat).is_none()
            && (meets(&own, &host) || meets(&host, &own))
    };
    skeleton.ids().filter(is_sunken).collect()
}

/// Whether any of a facet is inside a solid.
fn is_inside(facet: &Facet, solid: &Solid, probe: Probe, thickness: f64) -> bool {
    !solid.partition(facet.corners.clone(), &facet.plane, probe, thickness).inside.is_empty()
}

/// For each chunk, one problem that names the earlier chunks that it passes into.
fn penetrations(chunks: &[CheckedChunk]) -> Vec<Problem> {
    let solids: Vec<Solid> = chunks.iter().map(|checked| solid_of([checked.chunk], &checked.tolerance)).collect();
    let sealed: Vec<bool> = chunks.iter().map(|checked| checked.topology.is_sealed()).collect();
    let enters = |guest: usize, host: usize| {
        let thickness = chunks[guest].tolerance.proof();
        // A sheet that lies on a face is a decal, but a solid that does so is inside.
        let probe = if sealed[guest] { Probe::Behind } else { Probe::InFront };
        sealed[host]
            && solids[guest].bounds().meets(solids[host].bounds(), -thickness)
            // Chunks on two sides of a face only touch, though the probe would pass through a thin one.
            && !solids[host].facets().any(|wall| {
                wall.plane.span(&chunks[guest].chunk.points).0 >= -thickness && wall.plane.span(&chunks[host].chunk.points).1 <= thickness
            })
            && solids[guest].facets().any(|facet| is_inside(facet, &solids[host], probe, thickness))
    };
    let problems = chunks.iter().enumerate().filter_map(|(index, checked)| {
        let others: Vec<usize> = (0..index).filter(|&other| enters(index, other) || enters(other, index)).collect();
        let names = listed(others.iter().map(|&other| &chunks[other].label));
        let message = format!("{} passes into {names}.", checked.label);
        (!others.is_empty()).then(|| checked.problem(problems::PENETRATION, message, Vec::new()))
    });
    problems.collect()
}

/// The warning for a robot that has poses and no gun, which the game never animates.
pub fn unplayed_poses(robot: &Robot) -> Option<Problem> {
    let message = "The robot has no guns, so the game will never play its poses.";
    (robot.guns.is_empty() && robot.skeleton().is_animated())
        .then(|| problems::NO_GUNS.problem(message).mended_by(Remedy::AddGun))
}
