//! Chooses the robot's submodels among the nodes that carry faces, and finds their joints.

use std::collections::BTreeMap;

use glam::DVec3;

use super::nodes::Nodes;
use super::poses::{AffineMotion, NamedPoses};
use super::triangles::SceneTriangle;
use crate::geometry::{Bounds, polygon};
use crate::import::problems;
use crate::model::{Angles, Joint, Pose, SubmodelId, limits};
use crate::report::{Problem, counted, listed};

/// How many empties above a part are tried as its pivot.
const MAX_PIVOT_SEARCH: usize = 8;
/// A root with less than this share of the largest one's surface is not the body, wherever it is.
const LEAST_BODY_SHARE: f64 = 0.1;

/// A future submodel.
pub(super) struct PlannedSubmodel {
    /// The node that it is made from.
    pub node: usize,
    pub joint: Joint,
}

/// The future submodels.
pub(super) struct Parts {
    /// The body first.
    pub all: Vec<PlannedSubmodel>,
    /// The submodel that each node moves with.
    pub carriers: Vec<SubmodelId>,
}

/// A node with faces.
struct PartCandidate {
    node: usize,
    /// The nearest node with faces above it.
    parent: Option<usize>,
    area: f64,
    bounds: Bounds,
    pivot: DVec3,
    moves: bool,
}

/// The parts, body first, within the engine's limits. None if no node has faces.
pub(super) fn arrange(
    nodes: &Nodes,
    triangles: &[SceneTriangle],
    poses: &NamedPoses,
    is_download: bool,
    report: &mut Vec<Problem>,
) -> Option<Parts> {
    let mut candidates = candidates(nodes, triangles);
    let body = body(&candidates)?;
    let radius = triangles.iter().flat_map(|triangle| triangle.points).collect::<Bounds>().radius();
    for candidate in &mut candidates {
        let parent = candidate.parent.or(Some(body).filter(|&body| body != candidate.node));
        let motions = poses.relative(candidate.node, parent);
        if parent.is_some() {
            candidate.pivot = pivot(nodes, candidate, &motions, radius);
            candidate.moves = motions.iter().any(|motion| motion.angles() != Angles::ZERO);
        }
        report.extend(unplayable(
            &nodes[candidate.node].source.name,
            candidate.pivot,
            &motions,
            parent.is_none(),
            radius,
        ));
    }
    let kept = most_important(nodes, &candidates, body);
    let index_of = |node: usize| kept.iter().position(|part| part.node == node);
    let carrier = |above: Option<usize>| SubmodelId::at(above.and_then(index_of).unwrap_or(0));
    let carriers: Vec<SubmodelId> =
        nodes.nearest_above(|node| index_of(node).is_some()).into_iter().map(carrier).collect();
    let part = |&&PartCandidate { node, pivot, .. }: &&PartCandidate| {
        let parent =
            (node != body).then(|| nodes[node].source.parent.map_or(SubmodelId::ROOT, |above| carriers[above]));
        let angles =
            |parent: SubmodelId| poses.relative(node, Some(kept[parent.index()].node)).map(AffineMotion::angles);
        PlannedSubmodel { node, joint: Joint { parent, pivot, poses: parent.map(angles).unwrap_or_default() } }
    };
    let parts = Parts { all: kept.iter().map(part).collect(), carriers };
    // A download without poses loses nothing by having its parts joined.
    report.extend(folded(nodes, &candidates, &parts).filter(|_| !is_download));
    Some(parts)
}

fn candidates(nodes: &Nodes, triangles: &[SceneTriangle]) -> Vec<PartCandidate> {
    let mut by_node: BTreeMap<usize, (f64, Bounds)> = BTreeMap::new();
    for triangle in triangles {
        let (area, bounds) = by_node.entry(triangle.owner()).or_insert((0.0, Bounds::EMPTY));
        *area += polygon::area(&triangle.points);
        *bounds = bounds.union(triangle.points.into_iter().collect());
    }
    by_node.retain(|_, (area, _)| *area > 0.0);
    let nearest = nodes.nearest_above(|node| by_node.contains_key(&node));
    let candidate = |(&node, &(area, bounds)): (&usize, &(f64, Bounds))| {
        let parent = nodes[node].source.parent.and_then(|above| nearest[above]);
        // Rounded, so that noise does not choose between mirrored twins.
        PartCandidate { node, parent, area: f64::from(area as f32), bounds, pivot: nodes[node].origin(), moves: false }
    };
    by_node.iter().map(candidate).collect()
}

/// Chooses the body: the root node that is nearest to the middle of all the surface. If several contain that middle, it
/// is the largest of them.
fn body(candidates: &[PartCandidate]) -> Option<usize> {
    let total: f64 = candidates.iter().map(|part| part.area).sum();
    let middle: DVec3 = candidates.iter().map(|part| part.bounds.centre() * (part.area / total)).sum();
    let roots = || candidates.iter().filter(|part| part.parent.is_none());
    let least = roots().map(|part| part.area * LEAST_BODY_SHARE).fold(0.0, f64::max);
    // Measured to the inner half of its box, since a wing's box may reach into the body.
    let distance = |part: &PartCandidate| {
        ((middle - part.bounds.centre()).abs() - part.bounds.size() / 4.0).max(DVec3::ZERO).length() as f32
    };
    let large = roots().filter(|part| part.area >= least);
    Some(large.min_by(|a, b| distance(a).total_cmp(&distance(b)).then(b.area.total_cmp(&a.area)))?.node)
}

/// A part's pivot: its own origin, or that of an empty or a bone above it if the part swings about that.
fn pivot(nodes: &Nodes, part: &PartCandidate, motions: &[AffineMotion; 5], radius: f64) -> DVec3 {
    let upwards = std::iter::successors(Some(part.node), |&node| nodes[node].source.parent);
    let between = upwards.take_while(|&node| Some(node) != part.parent).take(MAX_PIVOT_SEARCH);
    let stays = |origin: &DVec3| motions.iter().all(|motion| !motion.shifts(*origin, radius));
    between.map(|node| nodes[node].origin()).find(stays).unwrap_or(part.pivot)
}

fn unplayable(name: &str, pivot: DVec3, motions: &[AffineMotion; 5], is_body: bool, radius: f64) -> Vec<Problem> {
    let faults: [(&str, &dyn Fn(AffineMotion) -> bool); 3] = [
        ("moved", &|motion| motion.shifts(pivot, radius)),
        ("scaled or sheared", &AffineMotion::scales),
        ("the body, and is turned", &|motion| is_body && motion.angles() != Angles::ZERO),
    ];
    let problem = |(fault, test): (&str, &dyn Fn(AffineMotion) -> bool)| {
        let poses = listed(Pose::ALL.into_iter().filter(|pose| test(motions[pose.index()])).map(Pose::name));
        let message = format!("\"{name}\" is {fault} in {poses}. The game cannot do that, so it is left out.");
        (!poses.is_empty()).then(|| problems::UNPLAYABLE_MOTION.problem(message))
    };
    faults.into_iter().filter_map(problem).collect()
}

/// Chooses as many parts as the engine holds, preferring those that move, and then the largest. They are returned in
/// submodel order.
fn most_important<'a>(nodes: &Nodes, candidates: &'a [PartCandidate], body: usize) -> Vec<&'a PartCandidate> {
    let mut ranked: Vec<&PartCandidate> = candidates.iter().collect();
    ranked.sort_by_key(|part| std::cmp::Reverse((part.node == body, part.moves, part.area.to_bits())));
    let mut kept: Vec<&PartCandidate> = Vec::new();
    for candidate in ranked {
        kept.push(candidate);
        let level = |part: &&PartCandidate| kept[1..].iter().filter(|top| nodes.is_within(part.node, top.node)).count();
        if kept.len() > limits::SUBMODELS || kept.iter().map(level).any(|level| level > limits::LEVELS) {
            kept.pop();
        }
    }
    // If a file lists parents before their children, its order is kept. Blender lists parents last, so there the order
    // of the tree is used.
    let number = |node: usize| nodes[node].source.number_in_file;
    let in_order = kept[1..].iter().all(|part| number(part.parent.unwrap_or(body)) < number(part.node));
    kept[1..].sort_by_key(|part| if in_order { number(part.node) } else { part.node });
    kept
}

fn folded(nodes: &Nodes, candidates: &[PartCandidate], parts: &Parts) -> Option<Problem> {
    let mut moves = Vec::new();
    let mut folded = Vec::new();
    for candidate in candidates {
        let into = parts.all[parts.carriers[candidate.node].index()].node;
        if into != candidate.node {
            let name = &nodes[candidate.node].source.name;
            let parent = &nodes[into].source.name;
            folded.push(format!("\"{name}\" into \"{parent}\""));
            moves.extend(candidate.moves.then(|| format!("\"{name}\"")));
        }
    }
    (!folded.is_empty()).then(|| {
        let most = limits::SUBMODELS;
        let levels = limits::LEVELS;
        let found = counted(candidates.len(), "part");
        let stiff = if moves.is_empty() { String::new() } else { format!(" {} can no longer move.", listed(moves)) };
        problems::FOLDED.problem(format!(
            "The game holds {most} parts in {levels} levels below the body, and the scene has {found}. Folded {}.{stiff}",
            listed(folded)
        ))
    })
}
