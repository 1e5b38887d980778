//! An exact draw order for faces that do not move against each other.
//!
//! Where the graph of which face can hide which has no cycle, one fixed order is right from every eye. So a plane is
//! spent only on a *knot*, a group of faces that hide each other in a cycle, and each side is then ordered afresh.
//! Planes are chosen by the bytes that they cost now, plus an estimate for the knots that they leave.

use std::sync::atomic::{AtomicUsize, Ordering};

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::candidates::{promising_planes, tune};
use super::divide::{Branch, Division, Wish};
use super::graph::Graph;
use super::runs;
use crate::compile::CompileError;
use crate::compile::face::{Face, Node};
use crate::format::model_data::Record;
use crate::model::{Paint, limits};
use crate::report::Progress;

/// A sort record and the ends of its two branches.
pub const SORT_BYTES: f64 = 36.0;
/// A call into a submodel, and the same again for its debris.
pub const RUN_BYTES: f64 = 56.0;
/// Each cut makes about one new point, so with this many the model is far past the limit.
const HOPELESS_CUTS: usize = 2 * limits::POINTS;

/// What cutting a face adds: a record, two corners on each piece, and the new points.
pub fn cut_bytes(face: &Face) -> f64 {
    (Record::polygon_size(3, matches!(face.style.paint, Paint::Texture(_))) + 24) as f64
}

pub fn graph_of(faces: &[Face], thickness: f64) -> Graph {
    Graph::of(&faces.iter().map(|face| &face.facet).collect::<Vec<_>>(), thickness)
}

pub struct Sorter<'a> {
    pub thickness: f64,
    progress: &'a Progress,
    expected_faces: usize,
    placed_faces: AtomicUsize,
    cuts: AtomicUsize,
}

impl<'a> Sorter<'a> {
    pub fn new(thickness: f64, expected_faces: usize, progress: &'a Progress) -> Self {
        Self { thickness, progress, expected_faces, placed_faces: AtomicUsize::new(0), cuts: AtomicUsize::new(0) }
    }

    /// Counts cuts and placed faces, and says whether to go on.
    pub fn account(&self, cuts: usize, placed: usize) -> Result<(), CompileError> {
        let cuts = self.cuts.fetch_add(cuts, Ordering::Relaxed) + cuts;
        let placed = self.placed_faces.fetch_add(placed, Ordering::Relaxed) + placed;
        self.progress.report("Sorting", placed as f32 / (self.expected_faces + cuts).max(1) as f32)?;
        if cuts > HOPELESS_CUTS { Err(CompileError::TooTangled) } else { Ok(()) }
    }

    pub fn order(&self, faces: Vec<Face>) -> Result<Vec<Node>, CompileError> {
        let graph = graph_of(&faces, self.thickness);
        let knots = runs::in_few_runs(&faces.iter().map(|face| face.style.submodel).collect::<Vec<_>>(), &graph);
        self.account(0, knots.iter().filter(|knot| knot.len() == 1).count())?;
        let ordered = knots.par_iter().map(|knot| match knot[..] {
            [single] => Ok(vec![Node::Face(faces[single].clone())]),
            _ => self.untie(knot.iter().map(|&index| faces[index].clone()).collect()),
        });
        Ok(ordered.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn untie(&self, faces: Vec<Face>) -> Result<Vec<Node>, CompileError> {
        let graph = graph_of(&faces, self.thickness);
        let division = self.best_division(&faces, &graph);
        self.account(division.cuts().count(), 0)?;
        let [front, back] = Branch::BOTH.map(|branch| division.faces(branch));
        let (front, back) = rayon::join(|| self.order(front), || self.order(back));
        Ok(Node::sort(division.plane, front?, back?))
    }

    fn best_division<'f>(&self, faces: &'f [Face], graph: &Graph) -> Division<'f> {
        let planes = promising_planes(faces, graph, tune("TRIALS", 48.0) as usize, self.thickness);
        let trials = planes.into_par_iter().filter_map(|plane| {
            let division = Division::new(faces, graph, plane, self.thickness, |_, mostly| Wish::Either(mostly));
            Some((estimated_bytes(faces, graph, &division)?, division))
        });
        // Cutting everything along one face's own plane always frees that face.
        let sure = || Division::new(faces, graph, *faces[0].plane(), self.thickness, |_, _| Wish::Cut);
        trials.min_by(|a, b| a.0.total_cmp(&b.0)).map_or_else(sure, |(_, division)| division)
    }
}

/// The bytes that a division costs now and later, unless it leaves a knot as large as before.
fn estimated_bytes(faces: &[Face], graph: &Graph, division: &Division) -> Option<f64> {
    let mut bytes: f64 = division.cuts().map(|index| cut_bytes(&faces[index])).sum();
    let mut submodels = [0u32; 2];
    for branch in Branch::BOTH {
        let (members, graph) = (division.members(branch), division.graph(graph, branch));
        submodels[branch as usize] = members.ones().fold(0, |set, index| set | 1 << faces[index].style.submodel.0);
        for knot in graph.knots(members).iter().filter(|knot| knot.len() > 1) {
            if knot.len() == faces.len() {
                return None;
            }
            bytes += knot_bytes(&graph, knot);
        }
    }
    Some(bytes + tune("RB", 1.0) * RUN_BYTES * f64::from((submodels[0] & submodels[1]).count_ones()))
}

/// A guess at what untying a knot will cost. Pairs that hide each other are what forces planes and cuts.
fn knot_bytes(graph: &Graph, knot: &[usize]) -> f64 {
    let mut members = FixedBitSet::with_capacity(graph.everyone().len());
    members.extend(knot.iter().copied());
    let mutual: f64 = knot.iter().map(|&face| (graph.mutual_count(face, &members) as f64).sqrt()).sum();
    let size = knot.len() as f64;
    SORT_BYTES + tune("KA", 3.0) * size * size.log2() + tune("KB", 6.0) * mutual
}
