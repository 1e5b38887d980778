//! Finds what could be a part, what it hangs from, and where it turns.
//!
//! The file's own tree is only a hint. Rigs for inverse kinematics parent the feet to the root, and some clips slide
//! bones about. So a limb's parent is whichever other limb stays nearest to it throughout the clips.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat4, DVec3};

use crate::geometry::polygon;
use crate::import::rig::{Limb, Moments, PoseTarget, moment_of};
use crate::import::scene::nodes::Nodes;
use crate::import::scene::skin;
use crate::import::scene::triangles::SceneTriangle;
use crate::import::scene::weights::{BoneWeights, dominant};

/// Only the largest so many bones are tried as joints, which bounds the search.
const MAX_LIMBS: usize = 64;
/// So many points stand for a limb's surface when distances are measured.
const LIMB_POINTS: usize = 256;
/// A bone whose origin strays less than this share of the radius from its parent is a true hinge.
const HINGE_SHARE: f64 = 0.02;
/// The distance to the file's own parent is multiplied by this, so that it wins unless another limb is much nearer.
const OWN_PARENT_FACTOR: f64 = 0.25;
/// The surface that no clip moves becomes the body if it is at least this share of the whole.
const STILL_BODY_SHARE: f64 = 0.1;
/// A pivot stays within this share of a cut's radius from its middle, so that the parts overlap however it turns.
const PIVOT_REACH: f64 = 0.6;

/// The scene's surface, divided among limbs.
pub(super) struct Limbs {
    /// The body first, and parents before their children.
    pub tree: Vec<Limb>,
    /// The node that each limb is.
    pub nodes: Vec<usize>,
    /// Each node's limb.
    pub of_node: Vec<usize>,
    /// For each limb and ordered pair of nodes, the moments of its surface weighted by both.
    moments: BTreeMap<(usize, [usize; 2]), DMat4>,
}

/// Each corner of each triangle, with its share of the area.
fn corners(triangles: &[SceneTriangle]) -> impl Iterator<Item = (DVec3, BoneWeights, f64)> + '_ {
    triangles.iter().flat_map(|triangle| {
        let area = polygon::area(&triangle.points) / 3.0;
        (0..3).map(move |corner| (triangle.points[corner], triangle.weights(corner), area))
    })
}

/// Chooses as limbs the animated nodes that carry the most surface, with the body first. Also returns, for each node,
/// the index of the nearest limb at or above it.
fn largest(nodes: &Nodes, triangles: &[SceneTriangle], animated: &BTreeSet<usize>) -> (Vec<usize>, Vec<usize>) {
    let movers = nodes.nearest_above(|node| animated.contains(&node));
    let mut areas = BTreeMap::new();
    let mut still = BTreeSet::new();
    for (_, weights, area) in corners(triangles) {
        let mover = dominant(&weights, |node| movers[node]);
        still.extend(mover.is_none().then(|| dominant(&weights, |node| node)));
        *areas.entry(mover).or_insert(0.0) += area;
    }
    let total = areas.values().sum::<f64>();
    let still_area = areas.get(&None).copied().unwrap_or(0.0);
    let mut moving: Vec<usize> = areas.keys().flatten().copied().collect();
    moving.sort_by(|&a, &b| areas[&Some(b)].total_cmp(&areas[&Some(a)]));
    moving.truncate(MAX_LIMBS);
    moving.sort_unstable();
    let carried = |&top: &usize| areas.range(Some(top)..Some(nodes[top].end)).map(|(_, area)| area).sum::<f64>();
    let trunk = moving.iter().copied().rev().max_by(|a, b| carried(a).total_cmp(&carried(b)));
    let holder = still.iter().copied().find(|&top| trunk.is_some_and(|trunk| nodes.is_within(trunk, top)));
    let base = still.first().copied().filter(|_| still_area >= STILL_BODY_SHARE * total);
    let body = holder.or(base).or(trunk).unwrap_or(0);
    let limbs: Vec<usize> = std::iter::once(body).chain(moving.into_iter().filter(|&node| node != body)).collect();
    let index_of = |above: Option<usize>| limbs.iter().position(|&node| Some(node) == above).unwrap_or(0);
    let of_node = nodes.nearest_above(|node| limbs.contains(&node)).into_iter().map(index_of).collect();
    (limbs, of_node)
}

impl Limbs {
    /// `frames` holds each node's motion from rest in some frames of the clips.
    pub fn new(
        nodes: &Nodes,
        triangles: &[SceneTriangle],
        animated: &BTreeSet<usize>,
        frames: &[Vec<DMat4>],
        radius: f64,
    ) -> Self {
        let (limbs, of_node) = largest(nodes, triangles, animated);
        let contacts = LimbContacts::new(triangles, &of_node, limbs.len());
        let origin = |limb: usize| nodes[limbs[limb]].origin();
        let drift = |limb: usize, parent: usize| {
            let carried_by =
                |frame: &[DMat4], limb_there: usize| frame[limbs[limb_there]].transform_point3(origin(limb));
            let gaps = frames.iter().map(|frame| carried_by(frame, limb).distance(carried_by(frame, parent)));
            gaps.sum::<f64>() / frames.len().max(1) as f64
        };
        let is_hinge = |limb: usize, parent: usize| drift(limb, parent) < HINGE_SHARE * radius;
        let cost = |limb: usize, parent: usize| {
            let is_own = nodes.is_within(limbs[limb], limbs[parent])
                && nodes[limbs[limb]].source.parent.is_some_and(|above| of_node[above] == parent);
            let apart = drift(limb, parent) + contacts.nearest(parent, origin(limb)).distance(origin(limb));
            if !is_own {
                apart
            } else if is_hinge(limb, parent) {
                0.0
            } else {
                apart * OWN_PARENT_FACTOR
            }
        };
        let costs: Vec<Vec<f64>> =
            (0..limbs.len()).map(|limb| (0..limbs.len()).map(|parent| cost(limb, parent)).collect()).collect();

        // Prim's algorithm, from the body outwards.
        let mut order = vec![0];
        let mut tree = vec![Limb { parent: 0, pivot: origin(0) }];
        loop {
            let loose = (0..limbs.len()).filter(|limb| !order.contains(limb));
            let links = loose.flat_map(|limb| (0..order.len()).map(move |parent| (limb, parent)));
            let cheapest = links.min_by(|a, b| costs[a.0][order[a.1]].total_cmp(&costs[b.0][order[b.1]]));
            let Some((limb, parent)) = cheapest else { break };
            let pivot = contacts.pivot([limb, order[parent]], origin(limb), is_hinge(limb, order[parent]));
            tree.push(Limb { parent, pivot });
            order.push(limb);
        }
        let index_of = |limb: usize| order.iter().position(|&other| other == limb).unwrap_or(0);
        let of_node: Vec<usize> = of_node.iter().copied().map(index_of).collect();
        let moments = moments(triangles, &of_node);
        Self { tree, nodes: order.iter().map(|&limb| limbs[limb]).collect(), of_node, moments }
    }

    /// Where these motions of the nodes put the skin of each limb.
    pub fn target(&self, motions: &[DMat4]) -> PoseTarget {
        let mut target = vec![Moments::ZERO; self.tree.len()];
        for (&(limb, pair), &rest) in &self.moments {
            target[limb] += Moments::moved(rest, pair.map(|node| motions[node]));
        }
        target
    }
}

fn moments(triangles: &[SceneTriangle], of_node: &[usize]) -> BTreeMap<(usize, [usize; 2]), DMat4> {
    let mut sums = BTreeMap::new();
    for (point, weights, area) in corners(triangles) {
        let limb = dominant(&weights, |node| of_node[node]);
        // The weights must add up to 1 more exactly than they are stored, or rest would seem to move.
        let total: f64 = weights.iter().map(|&(_, weight)| f64::from(weight)).sum();
        for (first, second) in weights.iter().flat_map(|first| weights.iter().map(move |second| (first, second))) {
            let share = f64::from(first.1) * f64::from(second.1) / (total * total);
            *sums.entry((limb, [first.0 as usize, second.0 as usize])).or_insert(DMat4::ZERO) +=
                moment_of(point, area * share);
        }
    }
    sums
}

/// Where limbs meet.
struct LimbContacts {
    /// Some points of each limb.
    points: Vec<Vec<DVec3>>,
    /// For each ordered pair of limbs, the points at which the skin passes from one to the other.
    cuts: BTreeMap<[usize; 2], Vec<DVec3>>,
}

impl LimbContacts {
    fn new(triangles: &[SceneTriangle], of_node: &[usize], count: usize) -> Self {
        let mut points = vec![Vec::new(); count];
        let mut cuts = BTreeMap::<_, Vec<_>>::new();
        let limb_of = |node: usize| of_node[node];
        for triangle in triangles {
            let dominants = [0, 1, 2].map(|corner| dominant(&triangle.weights(corner), limb_of));
            for (from, to) in polygon::edges(&[0, 1, 2]) {
                points[dominants[from]].push(triangle.points[from]);
                if dominants[from] != dominants[to] {
                    let (point, _) = skin::crossing(triangle, [from, to], &dominants, limb_of);
                    cuts.entry([dominants[from], dominants[to]]).or_default().push(point);
                }
            }
        }
        let thinned = |all: &Vec<DVec3>| all.iter().copied().step_by(all.len() / LIMB_POINTS + 1).collect();
        Self { points: points.iter().map(thinned).collect(), cuts }
    }

    fn nearest(&self, limb: usize, to: DVec3) -> DVec3 {
        let points = self.points[limb].iter().copied();
        points.min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to))).unwrap_or(to)
    }

    /// The point near a bone's origin about which its limb can turn without leaving its parent.
    fn pivot(&self, [limb, parent]: [usize; 2], origin: DVec3, is_hinge: bool) -> DVec3 {
        if let Some(cut) = self.cuts.get(&[limb, parent]) {
            let centre = polygon::centre(cut);
            let radius = cut.iter().map(|point| point.distance(centre)).sum::<f64>() / cut.len() as f64;
            centre + (origin - centre).clamp_length_max(PIVOT_REACH * radius)
        } else if is_hinge {
            origin
        } else {
            let gap =
                |point: &DVec3| self.nearest(parent, *point).distance(*point) + PIVOT_REACH * point.distance(origin);
            self.points[limb].iter().copied().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(origin)
        }
    }
}
