//! A first order for the faces of one submodel, with planes but no cuts.
//!
//! The faces are halved again and again, each time by the plane that orders the most rays for the few that it gets
//! wrong. A plane is kept only if the best fixed order of its faces would be worse by more than the plane costs.

use super::samples::{Occlusion, Samples};
use crate::compile::face::Face;
use crate::compile::order::candidates::promising_planes;
use crate::compile::order::cost::SORT_BYTES;
use crate::compile::order::graph::Graph;
use crate::compile::order::rigid::graph_of;
use crate::compile::script::{FaceId, Step};
use crate::geometry::Plane;

/// How many planes are tried on each set of faces.
const TRIALS: usize = 8;
/// Of the rays that a plane leaves for later, about this share ends up wrong or costs as much in planes.
const LATER_LOSS: f64 = 0.05;
/// A face that can hide another counts as this many rays, which orders the pairs that no ray met.
const UNSEEN_WEIGHT: f32 = 0.01;

pub struct Splitter<'a> {
    pub faces: &'a [Face],
    pub samples: &'a Samples,
    /// In bytes.
    pub ray_price: f64,
    pub thickness: f64,
}

/// Some faces, and the rays among them. In those, each face is numbered by its place here.
struct Cell {
    members: Vec<FaceId>,
    occlusions: Vec<Occlusion>,
    graph: Graph,
}

impl Splitter<'_> {
    /// Orders each stretch of one submodel's faces.
    pub fn order_all(&self, steps: &[Step]) -> Vec<Step> {
        let submodel = |step: &Step| step.face().map(|face| self.faces[face.index()].style.submodel);
        let stretch = |steps: &[Step]| match steps[0] {
            Step::Draw(_) => self.order(steps.iter().filter_map(Step::face).collect()),
            Step::Sort { frame, plane, ref branches } => {
                vec![Step::Sort { frame, plane, branches: branches.each_ref().map(|branch| self.order_all(branch)) }]
            }
        };
        steps.chunk_by(|a, b| submodel(a).is_some() && submodel(a) == submodel(b)).flat_map(stretch).collect()
    }

    fn order(&self, members: Vec<FaceId>) -> Vec<Step> {
        let graph = graph_of(&self.faces_of(&members), self.thickness);
        let of_face = |face: &FaceId| {
            let own = self.samples.of_face[face.index()].iter().map(|&index| self.samples.occlusions[index as usize]);
            own.filter(|occlusion| occlusion.faces[0] == *face).collect::<Vec<_>>()
        };
        let all: Vec<Occlusion> = members.iter().flat_map(of_face).collect();
        let occlusions = among(&all, members.iter().map(|face| face.index()), self.faces.len());
        self.split(&Cell { members, occlusions, graph }).0
    }

    fn faces_of(&self, members: &[FaceId]) -> Vec<Face> {
        members.iter().map(|face| self.faces[face.index()].clone()).collect()
    }

    /// An order, and its cost in bytes.
    fn split(&self, cell: &Cell) -> (Vec<Step>, f64) {
        let (order, lost) = cell.fixed_order();
        let fixed = (order.into_iter().map(|place| Step::Draw(cell.members[place])).collect(), self.ray_price * lost);
        if fixed.1 <= SORT_BYTES {
            return fixed;
        }
        let faces = self.faces_of(&cell.members);
        let planes = promising_planes(&faces, &cell.graph, TRIALS, self.thickness);
        let trials = planes.into_iter().filter_map(|plane| self.try_plane(cell, &faces, plane));
        let Some(Trial { plane, in_front, lost, .. }) = trials.min_by(|a, b| a.rating.total_cmp(&b.rating)) else {
            return fixed;
        };
        let branch = |side: bool| {
            self.split(&cell.only(&(0..faces.len()).filter(|&it| in_front[it] == side).collect::<Vec<_>>()))
        };
        let ((front, front_cost), (back, back_cost)) = rayon::join(|| branch(true), || branch(false));
        let cost = SORT_BYTES + self.ray_price * lost + front_cost + back_cost;
        let sort = Step::Sort { frame: faces[0].style.submodel, plane, branches: [front, back] };
        if cost < fixed.1 { (vec![sort], cost) } else { fixed }
    }

    fn try_plane(&self, cell: &Cell, faces: &[Face], plane: Plane) -> Option<Trial> {
        let eyes = self.samples.eyes_in_front(faces[0].style.submodel, &plane);
        let spans: Vec<(f64, f64)> = faces.iter().map(|face| plane.span(face.points())).collect();
        let mut in_front: Vec<bool> = spans.iter().map(|span| span.0 + span.1 > 0.0).collect();
        // By face, what it loses behind the plane and in front of it, with the others where they are.
        let mut losses = vec![[0.0; 2]; faces.len()];
        for occlusion in &cell.occlusions {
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
        for occlusion in &cell.occlusions {
            let [top, under] = occlusion.faces.map(|face| in_front[face.index()]);
            let weight = if top != under { f64::from(occlusion.weight) } else { 0.0 };
            parted += weight;
            lost += if top != eyes[occlusion.eye.index()] { weight } else { 0.0 };
        }
        (parted > 0.0).then_some(Trial { plane, in_front, lost, rating: lost - LATER_LOSS * parted })
    }
}

/// What a plane does to a cell.
struct Trial {
    plane: Plane,
    in_front: Vec<bool>,
    lost: f64,
    /// Lower is better.
    rating: f64,
}

/// The occlusions between `kept` faces out of `count`, with each face numbered by its place among those.
fn among(occlusions: &[Occlusion], kept: impl Iterator<Item = usize>, count: usize) -> Vec<Occlusion> {
    let mut places = vec![None; count];
    kept.enumerate().for_each(|(place, face)| places[face] = Some(FaceId::at(place)));
    let renumbered =
        |it: &Occlusion| Some(Occlusion { faces: [places[it.faces[0].index()]?, places[it.faces[1].index()]?], ..*it });
    occlusions.iter().filter_map(renumbered).collect()
}

impl Cell {
    fn only(&self, kept: &[usize]) -> Self {
        Self {
            members: kept.iter().map(|&place| self.members[place]).collect(),
            occlusions: among(&self.occlusions, kept.iter().copied(), self.members.len()),
            graph: self.graph.among(kept),
        }
    }

    /// An order with few rays against it, and their weight. Next is always the face that has least to cover of what is
    /// unpainted, for how much must cover it.
    fn fixed_order(&self) -> (Vec<usize>, f64) {
        let count = self.members.len();
        // By face, how much it must cover and how much must cover it, and its rays.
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
        let mut unpainted = self.graph.everyone().clone();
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
