//! A first order for the faces of one submodel, with planes but no cuts.
//!
//! The faces are divided recursively, each time by the plane with the best balance of rays that it orders and rays that
//! it gets wrong. A plane is kept only if the best fixed order of its faces would be worse by more than the plane
//! costs.

use rayon::prelude::*;

use super::samples::{OcclusionSample, Samples};
use crate::compile::draw_tree::{DrawStep, FaceId};
use crate::compile::face::Face;
use crate::compile::order::candidates::promising_planes;
use crate::compile::order::cost::SORT_BYTES;
use crate::compile::order::graph::Graph;
use crate::compile::order::rigid::graph_of;
use crate::geometry::Plane;

/// How many planes are tried on each set of faces.
const TRIALS: usize = 8;
/// The expected cost of a ray that a plane leaves unordered, as a share of a wrong ray. It ends up wrong, or needs more
/// planes.
const LATER_LOSS: f64 = 0.05;
/// A face that can hide another counts as this many rays, which orders the pairs that no ray met.
const UNSEEN_WEIGHT: f32 = 0.01;

pub struct Splitter<'a> {
    pub faces: &'a [Face],
    pub samples: &'a Samples,
    /// The price of a wrong ray, in bytes.
    pub ray_price: f64,
    pub thickness: f64,
}

/// Some faces, and the occlusions among them. Those occlusions number each face by its index in `members`.
struct FaceSet {
    members: Vec<FaceId>,
    occlusions: Vec<OcclusionSample>,
    graph: Graph,
}

impl Splitter<'_> {
    /// Orders each run of one submodel's faces.
    pub fn order_all(&self, steps: &[DrawStep]) -> Vec<DrawStep> {
        let submodel = |step: &DrawStep| step.face().map(|face| self.faces[face.index()].style.submodel);
        let stretch = |steps: &[DrawStep]| match steps[0] {
            DrawStep::Draw(_) => self.order(steps.iter().filter_map(DrawStep::face).collect()),
            DrawStep::Sort { frame, plane, branches: [ref front, ref back] } => {
                let branches = rayon::join(|| self.order_all(front), || self.order_all(back)).into();
                vec![DrawStep::Sort { frame, plane, branches }]
            }
        };
        let runs = steps.par_chunk_by(|a, b| submodel(a).is_some() && submodel(a) == submodel(b));
        runs.flat_map_iter(stretch).collect()
    }

    fn order(&self, members: Vec<FaceId>) -> Vec<DrawStep> {
        let graph = graph_of(&self.faces_of(&members), self.thickness);
        let of_face = |face: &FaceId| {
            let own = self.samples.of_face[face.index()].iter().map(|&index| self.samples.occlusions[index as usize]);
            own.filter(|occlusion| occlusion.faces[0] == *face).collect::<Vec<_>>()
        };
        let all: Vec<OcclusionSample> = members.iter().flat_map(of_face).collect();
        let occlusions = among(&all, members.iter().map(|face| face.index()), self.faces.len());
        self.split(&FaceSet { members, occlusions, graph }).0
    }

    fn faces_of(&self, members: &[FaceId]) -> Vec<Face> {
        members.iter().map(|face| self.faces[face.index()].clone()).collect()
    }

    /// An order, and its cost in bytes.
    fn split(&self, set: &FaceSet) -> (Vec<DrawStep>, f64) {
        let (order, lost) = set.fixed_order();
        let fixed =
            (order.into_iter().map(|member| DrawStep::Draw(set.members[member])).collect(), self.ray_price * lost);
        if fixed.1 <= SORT_BYTES {
            return fixed;
        }
        let faces = self.faces_of(&set.members);
        let planes = promising_planes(&faces, &set.graph, TRIALS, self.thickness);
        let trials = planes.into_par_iter().filter_map(|plane| self.try_plane(set, &faces, plane));
        let Some(Trial { plane, in_front, lost, .. }) = trials.min_by(|a, b| a.rating.total_cmp(&b.rating)) else {
            return fixed;
        };
        let branch = |side: bool| {
            self.split(&set.only(&(0..faces.len()).filter(|&it| in_front[it] == side).collect::<Vec<_>>()))
        };
        let ((front, front_cost), (back, back_cost)) = rayon::join(|| branch(true), || branch(false));
        let cost = SORT_BYTES + self.ray_price * lost + front_cost + back_cost;
        let sort = DrawStep::Sort { frame: faces[0].style.submodel, plane, branches: [front, back] };
        if cost < fixed.1 { (vec![sort], cost) } else { fixed }
    }

    fn try_plane(&self, set: &FaceSet, faces: &[Face], plane: Plane) -> Option<Trial> {
        let eyes = self.samples.eyes_in_front(faces[0].style.submodel, &plane);
        let spans: Vec<(f64, f64)> = faces.iter().map(|face| plane.span(face.points())).collect();
        let mut in_front: Vec<bool> = spans.iter().map(|span| span.0 + span.1 > 0.0).collect();
        // For each face, the weight of its wrong rays if it goes behind the plane and if it goes in front, while the
        // others stay.
        let mut losses = vec![[0.0; 2]; faces.len()];
        for occlusion in &set.occlusions {
            let [top, under] = occlusion.faces.map(FaceId::index);
            let eye = eyes[occlusion.eye.index()];
            let weight = f32::from(occlusion.weight);
            losses[top][usize::from(!eye)] += if in_front[under] == eye { weight } else { 0.0 };
            losses[under][usize::from(eye)] += if in_front[top] != eye { weight } else { 0.0 };
        }
        for ((side, [behind, ahead]), span) in in_front.iter_mut().zip(losses).zip(spans) {
            if span.0 < 0.0 && span.1 > 0.0 && behind != ahead {
                *side = ahead < behind;
            }
        }
        let mut lost = 0.0;
        let mut parted = 0.0;
        for occlusion in &set.occlusions {
            let [top, under] = occlusion.faces.map(|face| in_front[face.index()]);
            let weight = if top != under { f64::from(occlusion.weight) } else { 0.0 };
            parted += weight;
            lost += if top != eyes[occlusion.eye.index()] { weight } else { 0.0 };
        }
        (parted > 0.0).then_some(Trial { plane, in_front, lost, rating: lost - LATER_LOSS * parted })
    }
}

/// The result of dividing a set of faces by one plane.
struct Trial {
    plane: Plane,
    in_front: Vec<bool>,
    lost: f64,
    /// Lower is better.
    rating: f64,
}

/// The occlusions among the `kept` faces out of `count`, with each face renumbered by its index in `kept`.
fn among(occlusions: &[OcclusionSample], kept: impl Iterator<Item = usize>, count: usize) -> Vec<OcclusionSample> {
    let mut new_ids = vec![None; count];
    kept.enumerate().for_each(|(member, face)| new_ids[face] = Some(FaceId::at(member)));
    let renumbered = |it: &OcclusionSample| {
        Some(OcclusionSample { faces: [new_ids[it.faces[0].index()]?, new_ids[it.faces[1].index()]?], ..*it })
    };
    occlusions.iter().filter_map(renumbered).collect()
}

impl FaceSet {
    fn only(&self, kept: &[usize]) -> Self {
        Self {
            members: kept.iter().map(|&member| self.members[member]).collect(),
            occlusions: among(&self.occlusions, kept.iter().copied(), self.members.len()),
            graph: self.graph.among(kept),
        }
    }

    /// A fixed order with few wrong rays, and the weight of those. It greedily paints next the face that hides the
    /// least of the unpainted faces, relative to how much of it they hide.
    fn fixed_order(&self) -> (Vec<usize>, f64) {
        let count = self.members.len();
        // For each face: the weight of the rays on which it is on top, the weight of those on which it is under, and
        // those rays.
        let mut totals = vec![[0.0f32; 2]; count];
        let mut rays = vec![Vec::new(); count];
        for pair in self.occlusions.chunk_by(|a, b| a.faces == b.faces) {
            let faces = pair[0].faces.map(FaceId::index);
            let weight = pair.iter().map(|it| f32::from(it.weight)).sum::<f32>();
            for end in 0..2 {
                totals[faces[end]][end] += weight;
                rays[faces[end]].push((faces[1 - end], 1 - end, weight));
            }
        }
        let mut unpainted = self.graph.all_faces().clone();
        let mut unseen: Vec<usize> = (0..count).map(|face| self.graph.under(face, &unpainted).count()).collect();
        let mut order = Vec::with_capacity(count);
        let mut lost = 0.0;
        loop {
            let rating =
                |face: usize| (totals[face][0] + UNSEEN_WEIGHT * unseen[face] as f32) / (totals[face][1] + 1.0);
            let ratings = unpainted.ones().map(|face| (rating(face), face));
            let Some((_, next)) = ratings.min_by(|a, b| a.0.total_cmp(&b.0)) else { return (order, lost) };
            unpainted.remove(next);
            order.push(next);
            lost += f64::from(totals[next][0]);
            self.graph.over(next, &unpainted).for_each(|top| unseen[top] -= 1);
            rays[next].iter().for_each(|&(other, end, weight)| totals[other][end] -= weight);
        }
    }
}
