//! Chooses the robot's submodels among the nodes that carry faces, and finds their joints.

use std::collections::BTreeMap;

use glam::DVec3;

use super::nodes::Nodes;
use super::poses::{Motion, Poses};
use super::triangles::Triangle;
use crate::geometry::{Bounds, polygon};
use crate::import::kinds;
use crate::model::{Angles, Joint, Pose, SubmodelId, limits};
use crate::report::{Problem, counted, listed};

/// How many empties above a part are tried as its pivot.
const MAX_PIVOT_SEARCH: usize = 8;

/// A future submodel.
pub(super) struct Part {
    /// The node that it is, then those that were folded into it.
    pub nodes: Vec<usize>,
    pub joint: Joint,
}

/// The submodel that a node moves with: the nearest at or above it, or else the body.
pub(super) fn carrier(nodes: &Nodes, parts: &[Part], node: usize) -> SubmodelId {
    let above = parts.iter().enumerate().filter(|(_, part)| nodes.is_within(node, part.nodes[0]));
    SubmodelId::at(above.max_by_key(|(_, part)| part.nodes[0]).map_or(0, |(index, _)| index))
}

/// A node with faces.
struct Candidate {
    node: usize,
    /// The nearest node with faces above it.
    parent: Option<usize>,
    area: f64,
    pivot: DVec3,
    moves: bool,
}

/// The parts, body first, within the engine's limits. None if no node has faces.
pub(super) fn arrange(
    nodes: &Nodes,
    by_node: &BTreeMap<usize, Vec<Triangle>>,
    poses: &Poses,
    report: &mut Vec<Problem>,
) -> Option<Vec<Part>> {
    let mut candidates = candidates(nodes, by_node);
    let roots = candidates.iter().filter(|candidate| candidate.parent.is_none());
    let body = roots.rev().max_by(|a, b| a.area.total_cmp(&b.area))?.node;
    let radius = by_node.values().flatten().flat_map(|triangle| triangle.points).collect::<Bounds>().radius();
    for candidate in &mut candidates {
        let parent = candidate.parent.or(Some(body).filter(|&body| body != candidate.node));
        let motions = poses.relative(candidate.node, parent);
        if parent.is_some() {
            candidate.pivot = pivot(nodes, candidate, &motions, radius);
            candidate.moves = motions.iter().any(|motion| motion.angles() != Angles::ZERO);
        }
        report.extend(unplayable(&nodes[candidate.node].name, candidate.pivot, &motions, parent.is_none(), radius));
    }
    let kept = most_important(nodes, &candidates, body);
    let part = |candidate: &&Candidate| Part {
        nodes: vec![candidate.node],
        joint: Joint { pivot: candidate.pivot, ..Joint::default() },
    };
    let mut parts: Vec<Part> = kept.iter().map(part).collect();
    for index in 1..parts.len() {
        let node = parts[index].nodes[0];
        let parent = nodes[node].parent.map_or(SubmodelId::ROOT, |above| carrier(nodes, &parts, above));
        parts[index].joint.parent = Some(parent);
        parts[index].joint.poses = poses.relative(node, Some(parts[parent.index()].nodes[0])).map(Motion::angles);
    }
    fold(nodes, &candidates, &mut parts, report);
    Some(parts)
}

fn candidates(nodes: &Nodes, by_node: &BTreeMap<usize, Vec<Triangle>>) -> Vec<Candidate> {
    let mut above: Vec<usize> = Vec::new();
    let candidate = |(&node, triangles): (&usize, &Vec<Triangle>)| {
        while above.pop_if(|&mut top| !nodes.is_within(node, top)).is_some() {}
        let parent = above.last().copied();
        above.push(node);
        // Rounded, so that noise does not choose between mirrored twins.
        let area = f64::from(triangles.iter().map(|triangle| polygon::area(&triangle.points)).sum::<f64>() as f32);
        Candidate { node, parent, area, pivot: nodes[node].origin(), moves: false }
    };
    by_node.iter().map(candidate).collect()
}

/// The part's own origin, unless it swings about that of an empty or a bare bone above it.
fn pivot(nodes: &Nodes, part: &Candidate, motions: &[Motion; 5], radius: f64) -> DVec3 {
    let upwards = std::iter::successors(Some(part.node), |&node| nodes[node].parent);
    let between = upwards.take_while(|&node| Some(node) != part.parent).take(MAX_PIVOT_SEARCH);
    let stays = |origin: &DVec3| motions.iter().all(|motion| !motion.shifts(*origin, radius));
    between.map(|node| nodes[node].origin()).find(stays).unwrap_or(part.pivot)
}

fn unplayable(name: &str, pivot: DVec3, motions: &[Motion; 5], is_body: bool, radius: f64) -> Vec<Problem> {
    let faults: [(&str, &dyn Fn(Motion) -> bool); 3] = [
        ("moved", &|motion| motion.shifts(pivot, radius)),
        ("scaled or sheared", &Motion::scales),
        ("the body, and is turned", &|motion| is_body && motion.angles() != Angles::ZERO),
    ];
    let problem = |(fault, test): (&str, &dyn Fn(Motion) -> bool)| {
        let poses = listed(Pose::ALL.into_iter().filter(|pose| test(motions[pose.index()])).map(Pose::name));
        let message = format!("\"{name}\" is {fault} in {poses}. The game cannot do that, so it is left out.");
        (!poses.is_empty()).then(|| kinds::UNPLAYABLE_MOTION.problem(message))
    };
    faults.into_iter().filter_map(problem).collect()
}

/// As many parts as the engine holds: those that move first, then the largest. They come back in submodel order.
fn most_important<'a>(nodes: &Nodes, candidates: &'a [Candidate], body: usize) -> Vec<&'a Candidate> {
    let mut ranked: Vec<&Candidate> = candidates.iter().collect();
    ranked.sort_by_key(|part| std::cmp::Reverse((part.node == body, part.moves, part.area.to_bits())));
    let mut kept: Vec<&Candidate> = Vec::new();
    for candidate in ranked {
        kept.push(candidate);
        let level = |part: &&Candidate| kept[1..].iter().filter(|top| nodes.is_within(part.node, top.node)).count();
        if kept.len() > limits::SUBMODELS || kept.iter().map(level).any(|level| level > limits::LEVELS) {
            kept.pop();
        }
    }
    // A file that lists parents first has an order of its own. Blender lists them last.
    let number = |node: usize| nodes[node].number_in_file;
    let in_order = kept[1..].iter().all(|part| number(part.parent.unwrap_or(body)) < number(part.node));
    kept[1..].sort_by_key(|part| if in_order { number(part.node) } else { part.node });
    kept
}

fn fold(nodes: &Nodes, candidates: &[Candidate], parts: &mut [Part], report: &mut Vec<Problem>) {
    let (mut moves, mut folded) = (Vec::new(), Vec::new());
    for candidate in candidates {
        let into = carrier(nodes, parts, candidate.node).index();
        if parts[into].nodes[0] != candidate.node {
            parts[into].nodes.push(candidate.node);
            let (name, parent) = (&nodes[candidate.node].name, &nodes[parts[into].nodes[0]].name);
            folded.push(format!("\"{name}\" into \"{parent}\""));
            moves.extend(candidate.moves.then(|| format!("\"{name}\"")));
        }
    }
    if !folded.is_empty() {
        let (most, levels, found) = (limits::SUBMODELS, limits::LEVELS, counted(candidates.len(), "part"));
        let stiff = if moves.is_empty() { String::new() } else { format!(" {} can no longer move.", listed(moves)) };
        report.push(kinds::FOLDED.problem(format!(
            "The game holds {most} parts in {levels} levels below the body, and the scene has {found}. Folded {}.{stiff}",
            listed(folded)
        )));
    }
}
