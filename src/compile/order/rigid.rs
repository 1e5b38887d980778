//! An exact draw order for faces that do not move against each other.
//!
//! Where the graph of which face can hide which has no cycle, one fixed order is correct from every viewpoint. So a
//! plane is used only to split a cycle, and each side is then ordered afresh. Any plane gives a correct order; the
//! search only minimises bytes. Planes are ranked by an estimate of their cost. The best few then get a *lookahead*: a
//! quick sort to the end, which measures what they really cost.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::candidates;
use super::divide::{Branch, Division};
use super::graph::Graph;
use super::{cost, runs};
use crate::compile::CompileError;
use crate::compile::face::{Face, OrderNode};
use crate::geometry::Plane;
use crate::model::SubmodelId;
use crate::report::Progress;

/// How many planes are tried on each cycle, in the final pass, in the quick one, and in a lookahead.
const TRIALS: usize = 48;
const QUICK_TRIALS: usize = 32;
const LOOKAHEAD_TRIALS: usize = 12;
/// How many of the best planes get a lookahead.
const CYCLE_LOOKAHEADS: usize = 6;
const SUBMODEL_LOOKAHEADS: usize = 4;
/// For larger cycles a lookahead is slow, and predicts the final cost poorly.
const LARGEST_LOOKAHEAD_CYCLE: usize = 150;

type Ordered = Result<Vec<OrderNode>, CompileError>;

pub fn graph_of(faces: &[Face], thickness: f64) -> Graph {
    Graph::of(&faces.iter().map(|face| &face.facet).collect::<Vec<_>>(), thickness)
}

/// Whether any face of `front` can hide any of `back`, and the reverse. They need a plane between them only if both are
/// true.
pub fn ways_to_hide(front: &[&Face], back: &[&Face], thickness: f64) -> [bool; 2] {
    [(front, back), (back, front)].map(|(tops, unders)| {
        tops.iter().any(|top| unders.iter().any(|under| top.facet.can_hide(&under.facet, thickness)))
    })
}

/// Puts faces in a fixed order. It is correct except among faces that hide each other in a cycle.
pub fn without_planes(faces: &[Face], thickness: f64) -> Vec<OrderNode> {
    let graph = graph_of(faces, thickness);
    graph.components(graph.all_faces()).iter().flatten().map(|&face| OrderNode::Face(faces[face].clone())).collect()
}

fn submodels(faces: &[Face]) -> Vec<SubmodelId> {
    faces.iter().map(|face| face.style.submodel).collect()
}

#[derive(Clone, Copy)]
enum SortPass<'r> {
    /// The thorough pass, which reports progress.
    Final,
    /// A pass with no lookahead, whose order is kept.
    Quick,
    /// A still quicker pass that measures the cost of a plane above it. It has its own count of cuts.
    Lookahead(&'r AtomicUsize),
}

impl SortPass<'_> {
    fn is_final(self) -> bool {
        matches!(self, Self::Final)
    }
}

pub struct Sorter<'a> {
    thickness: f64,
    progress: &'a Progress,
    /// Past this many cuts it gives up, with [`CompileError::TooTangled`].
    most_cuts: usize,
    expected_faces: usize,
    placed_faces: AtomicUsize,
    cuts: AtomicUsize,
}

impl<'a> Sorter<'a> {
    pub fn new(thickness: f64, expected_faces: usize, most_cuts: usize, progress: &'a Progress) -> Self {
        Self {
            thickness,
            progress,
            most_cuts,
            expected_faces,
            placed_faces: AtomicUsize::new(0),
            cuts: AtomicUsize::new(0),
        }
    }

    /// Adds to a count of cuts, and returns the new count. It is an error if that passes the limit.
    fn count_cuts(&self, count: &AtomicUsize, more: usize) -> Result<usize, CompileError> {
        let cuts = count.fetch_add(more, Ordering::Relaxed) + more;
        if cuts <= self.most_cuts { Ok(cuts) } else { Err(CompileError::TooTangled) }
    }

    /// Counts cuts and placed faces, and reports progress. It is an error if the sort must stop.
    fn account(&self, cuts: usize, placed: usize) -> Result<(), CompileError> {
        let cuts = self.count_cuts(&self.cuts, cuts)?;
        let placed = self.placed_faces.fetch_add(placed, Ordering::Relaxed) + placed;
        Ok(self.progress.report("Sorting", placed as f32 / (self.expected_faces + cuts).max(1) as f32)?)
    }

    /// An exact order of few bytes.
    pub fn order(&self, faces: &[Face]) -> Ordered {
        self.by_submodels(faces, SortPass::Final)
    }

    /// An exact order in a fraction of the time, with some more cuts.
    pub fn order_quickly(&self, faces: &[Face]) -> Ordered {
        self.by_submodels(faces, SortPass::Quick)
    }

    /// Keeps each submodel's faces together where it can, since each change of submodel costs calls.
    fn by_submodels(&self, faces: &[Face], pass: SortPass) -> Ordered {
        let owners = submodels(faces);
        let mut graph = graph_of(faces, self.thickness);
        if owners.iter().all(|owner| *owner == owners[0]) {
            return self.by_components(faces, &graph, pass);
        }
        for (face, owner) in owners.iter().enumerate() {
            let first = owners.iter().position(|other| other == owner).unwrap_or(face);
            graph.set(face, first, true);
            graph.set(first, face, true);
        }
        let groups = runs::in_few_runs(&owners, &graph);
        each(&groups, faces, |group| self.part_submodels(group, pass))
    }

    /// Orders submodels that hide each other: face by face, or with a plane first if that is cheaper.
    fn part_submodels(&self, faces: &[Face], pass: SortPass) -> Ordered {
        let graph = graph_of(faces, self.thickness);
        let cyclic = cost::cyclic_pairs(faces, &graph, graph.all_faces());
        if cyclic == 0 {
            return self.by_components(faces, &graph, pass);
        }
        let mut planes = candidates::between_submodels(faces, self.thickness);
        if pass.is_final() {
            planes.extend(candidates::promising_planes(faces, &graph, TRIALS, self.thickness));
        }
        let divisions =
            self.ranked(faces, &graph, planes, |division| cost::for_submodels(faces, &graph, division, cyclic));
        if !pass.is_final() {
            return divisions
                .first()
                .map_or_else(|| self.by_components(faces, &graph, pass), |best| self.sort(best, pass));
        }
        let options: Vec<Option<&Division>> =
            divisions.iter().take(SUBMODEL_LOOKAHEADS).map(Some).chain([None]).collect();
        with_lookahead(&options, |option, pass| match option {
            Some(division) => self.sort(division, pass),
            None => self.by_components(faces, &graph, pass),
        })
    }

    fn by_components(&self, faces: &[Face], graph: &Graph, pass: SortPass) -> Ordered {
        let components = runs::in_few_runs(&submodels(faces), graph);
        if !matches!(pass, SortPass::Lookahead(_)) {
            self.account(0, components.iter().filter(|component| component.len() == 1).count())?;
        }
        each(&components, faces, |component| match component {
            [single] => Ok(vec![OrderNode::Face(single.clone())]),
            _ => self.split_cycle(component, pass),
        })
    }

    fn split_cycle(&self, faces: &[Face], pass: SortPass) -> Ordered {
        self.progress.check()?;
        let graph = graph_of(faces, self.thickness);
        let trials = match pass {
            SortPass::Final => TRIALS,
            SortPass::Quick => QUICK_TRIALS,
            SortPass::Lookahead(_) => LOOKAHEAD_TRIALS,
        };
        let planes = candidates::promising_planes(faces, &graph, trials, self.thickness);
        let divisions = self.ranked(faces, &graph, planes, |division| cost::for_cycle(faces, &graph, division));
        match &divisions[..] {
            // Cutting everything along one face's own plane always frees that face.
            [] => self.sort(&Division::new(faces, &graph, *faces[0].plane(), self.thickness, true), pass),
            [best, ..] if !pass.is_final() || faces.len() > LARGEST_LOOKAHEAD_CYCLE => self.sort(best, pass),
            all => with_lookahead(&all[..all.len().min(CYCLE_LOOKAHEADS)], |division, pass| self.sort(division, pass)),
        }
    }

    /// Divides the faces by each plane, and returns the divisions that `estimate` gives a cost, the cheapest first.
    fn ranked<'f>(
        &self,
        faces: &'f [Face],
        graph: &Graph,
        planes: Vec<Plane>,
        estimate: impl Fn(&Division) -> Option<f64> + Sync,
    ) -> Vec<Division<'f>> {
        let trials = planes.into_par_iter().filter_map(|plane| {
            let division = Division::new(faces, graph, plane, self.thickness, false);
            Some((estimate(&division)?, division))
        });
        let mut trials: Vec<(f64, Division)> = trials.collect();
        trials.sort_by(|a, b| a.0.total_cmp(&b.0));
        trials.dedup_by(|a, b| a.0 == b.0);
        trials.into_iter().map(|(_, division)| division).collect()
    }

    fn sort(&self, division: &Division, pass: SortPass) -> Ordered {
        match pass {
            SortPass::Final | SortPass::Quick => self.account(division.cuts().count(), 0)?,
            SortPass::Lookahead(cuts) => drop(self.count_cuts(cuts, division.cuts().count())?),
        }
        let [front, back] = Branch::BOTH.map(|branch| division.faces(branch));
        let ways = ways_to_hide(&front.iter().collect::<Vec<_>>(), &back.iter().collect::<Vec<_>>(), self.thickness);
        let (front, back) = rayon::join(|| self.by_submodels(&front, pass), || self.by_submodels(&back, pass));
        // Sometimes the cuts alone break the cycle, and the plane is not needed.
        Ok(match ways {
            [true, true] => OrderNode::sort(division.plane, front?, back?),
            [false, _] => [front?, back?].concat(),
            [true, false] => [back?, front?].concat(),
        })
    }
}

/// Orders each group of faces, and concatenates the results.
fn each(groups: &[Vec<usize>], faces: &[Face], order: impl Fn(&[Face]) -> Ordered + Sync) -> Ordered {
    let ordered =
        groups.par_iter().map(|group| order(&group.iter().map(|&face| faces[face].clone()).collect::<Vec<_>>()));
    Ok(ordered.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// Runs a lookahead for each option, and then the final pass for the cheapest. The lookahead's order is kept if it is
/// the smaller.
fn with_lookahead<T: Sync>(options: &[T], carry_out: impl Fn(&T, SortPass) -> Ordered + Sync) -> Ordered {
    if let [only] = options {
        return carry_out(only, SortPass::Final);
    }
    let lookaheads =
        options.par_iter().filter_map(|option| match carry_out(option, SortPass::Lookahead(&AtomicUsize::new(0))) {
            Err(CompileError::TooTangled) => None,
            nodes => Some(nodes.map(|nodes| (cost::tree_bytes(&nodes), nodes, option))),
        });
    let lookaheads = lookaheads.collect::<Result<Vec<_>, CompileError>>()?;
    let (bytes, lookahead, best) =
        lookaheads.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(CompileError::TooTangled)?;
    let final_order = carry_out(best, SortPass::Final)?;
    Ok(if cost::tree_bytes(&final_order) <= bytes { final_order } else { lookahead })
}
