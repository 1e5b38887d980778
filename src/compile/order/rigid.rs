//! An exact draw order for faces that do not move against each other.
//!
//! Where the graph of which face can hide which has no cycle, one fixed order is right from every eye. So a plane is
//! spent only on a *knot*, a group of faces that hide each other in a cycle, and each side is then ordered afresh.
//! Every plane gives a right order; the search is only for few bytes. Planes are ranked by a guess at their cost, and
//! the best few are *rehearsed*: carried through quickly to the end, to see what they really cost.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::candidates;
use super::divide::{Branch, Division};
use super::graph::Graph;
use super::{cost, runs};
use crate::compile::CompileError;
use crate::compile::face::{Face, Node};
use crate::geometry::Plane;
use crate::model::SubmodelId;
use crate::report::Progress;

/// How many planes are tried on each knot, with full care and in a rehearsal.
const TRIALS: usize = 48;
const REHEARSAL_TRIALS: usize = 12;
/// How many of the best are then rehearsed.
const KNOT_REHEARSALS: usize = 6;
const SUBMODEL_REHEARSALS: usize = 4;
/// For larger knots a rehearsal takes long, and foretells little.
const LARGEST_REHEARSED_KNOT: usize = 150;

type Ordered = Result<Vec<Node>, CompileError>;

pub fn graph_of(faces: &[Face], thickness: f64) -> Graph {
    Graph::of(&faces.iter().map(|face| &face.facet).collect::<Vec<_>>(), thickness)
}

/// Whether any of `front` can hide any of `back`, and the reverse. Only if both is a plane needed between them.
pub fn ways_to_hide(front: &[&Face], back: &[&Face], thickness: f64) -> [bool; 2] {
    [(front, back), (back, front)].map(|(tops, unders)| {
        tops.iter().any(|top| unders.iter().any(|under| top.facet.can_hide(&under.facet, thickness)))
    })
}

/// Faces in a fixed order, which is right but for those that hide each other in a cycle.
pub fn without_planes(faces: &[Face], thickness: f64) -> Vec<Node> {
    let graph = graph_of(faces, thickness);
    graph.knots(graph.everyone()).iter().flatten().map(|&face| Node::Face(faces[face].clone())).collect()
}

fn submodels(faces: &[Face]) -> Vec<SubmodelId> {
    faces.iter().map(|face| face.style.submodel).collect()
}

#[derive(Clone, Copy)]
enum Care<'r> {
    /// This order may be kept, and counts towards progress.
    Full,
    /// A quick order, made to see what a plane above it leads to. It counts its own cuts.
    Rehearsal(&'r AtomicUsize),
}

impl Care<'_> {
    fn is_full(self) -> bool {
        matches!(self, Self::Full)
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
        let (placed_faces, cuts) = Default::default();
        Self { thickness, progress, most_cuts, expected_faces, placed_faces, cuts }
    }

    /// Adds to a count of cuts, and gives the new one unless it is too many.
    fn count_cuts(&self, count: &AtomicUsize, more: usize) -> Result<usize, CompileError> {
        let cuts = count.fetch_add(more, Ordering::Relaxed) + more;
        if cuts <= self.most_cuts { Ok(cuts) } else { Err(CompileError::TooTangled) }
    }

    /// Counts cuts and placed faces, and says whether to go on.
    fn account(&self, cuts: usize, placed: usize) -> Result<(), CompileError> {
        let cuts = self.count_cuts(&self.cuts, cuts)?;
        let placed = self.placed_faces.fetch_add(placed, Ordering::Relaxed) + placed;
        Ok(self.progress.report("Sorting", placed as f32 / (self.expected_faces + cuts).max(1) as f32)?)
    }

    /// An exact order of few bytes.
    pub fn order(&self, faces: &[Face]) -> Ordered {
        self.by_submodels(faces, Care::Full)
    }

    /// An exact order in a fraction of the time, with some more cuts.
    pub fn order_quickly(&self, faces: &[Face]) -> Ordered {
        self.by_submodels(faces, Care::Rehearsal(&self.cuts))
    }

    /// Keeps each submodel's faces together where it can, since each change of submodel costs calls.
    fn by_submodels(&self, faces: &[Face], care: Care) -> Ordered {
        let owners = submodels(faces);
        let mut graph = graph_of(faces, self.thickness);
        if owners.iter().all(|owner| *owner == owners[0]) {
            return self.by_knots(faces, &graph, care);
        }
        for (face, owner) in owners.iter().enumerate() {
            let first = owners.iter().position(|other| other == owner).unwrap_or(face);
            graph.set(face, first, true);
            graph.set(first, face, true);
        }
        let groups = runs::in_few_runs(&owners, &graph);
        each(&groups, faces, |group| self.part_submodels(group, care))
    }

    /// Orders submodels that hide each other: face by face, or with a plane first if that is cheaper.
    fn part_submodels(&self, faces: &[Face], care: Care) -> Ordered {
        let graph = graph_of(faces, self.thickness);
        let tangled = cost::tangled_pairs(faces, &graph, graph.everyone());
        if tangled == 0 {
            return self.by_knots(faces, &graph, care);
        }
        let mut planes = candidates::between_submodels(faces, self.thickness);
        if care.is_full() {
            planes.extend(candidates::promising_planes(faces, &graph, TRIALS, self.thickness));
        }
        let divisions =
            self.ranked(faces, &graph, planes, |division| cost::for_submodels(faces, &graph, division, tangled));
        if !care.is_full() {
            return divisions.first().map_or_else(|| self.by_knots(faces, &graph, care), |best| self.sort(best, care));
        }
        let options: Vec<Option<&Division>> =
            divisions.iter().take(SUBMODEL_REHEARSALS).map(Some).chain([None]).collect();
        rehearsed(&options, |option, care| match option {
            Some(division) => self.sort(division, care),
            None => self.by_knots(faces, &graph, care),
        })
    }

    fn by_knots(&self, faces: &[Face], graph: &Graph, care: Care) -> Ordered {
        let knots = runs::in_few_runs(&submodels(faces), graph);
        if care.is_full() {
            self.account(0, knots.iter().filter(|knot| knot.len() == 1).count())?;
        }
        each(&knots, faces, |knot| match knot {
            [single] => Ok(vec![Node::Face(single.clone())]),
            _ => self.untie(knot, care),
        })
    }

    fn untie(&self, faces: &[Face], care: Care) -> Ordered {
        self.progress.check()?;
        let graph = graph_of(faces, self.thickness);
        let trials = if care.is_full() { TRIALS } else { REHEARSAL_TRIALS };
        let planes = candidates::promising_planes(faces, &graph, trials, self.thickness);
        let divisions = self.ranked(faces, &graph, planes, |division| cost::for_knot(faces, &graph, division));
        match &divisions[..] {
            // Cutting everything along one face's own plane always frees that face.
            [] => self.sort(&Division::new(faces, &graph, *faces[0].plane(), self.thickness, true), care),
            [best, ..] if !care.is_full() || faces.len() > LARGEST_REHEARSED_KNOT => self.sort(best, care),
            all => rehearsed(&all[..all.len().min(KNOT_REHEARSALS)], |division, care| self.sort(division, care)),
        }
    }

    /// The divisions by those of `planes` that have an estimate, the cheapest first.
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

    fn sort(&self, division: &Division, care: Care) -> Ordered {
        match care {
            Care::Full => self.account(division.cuts().count(), 0)?,
            Care::Rehearsal(cuts) => drop(self.count_cuts(cuts, division.cuts().count())?),
        }
        let [front, back] = Branch::BOTH.map(|branch| division.faces(branch));
        let ways = ways_to_hide(&front.iter().collect::<Vec<_>>(), &back.iter().collect::<Vec<_>>(), self.thickness);
        let (front, back) = rayon::join(|| self.by_submodels(&front, care), || self.by_submodels(&back, care));
        // Sometimes the cuts alone untie a knot.
        Ok(match ways {
            [true, true] => Node::sort(division.plane, front?, back?),
            [false, _] => [front?, back?].concat(),
            [true, false] => [back?, front?].concat(),
        })
    }
}

/// Orders each group of faces, and runs the results together.
fn each(groups: &[Vec<usize>], faces: &[Face], order: impl Fn(&[Face]) -> Ordered + Sync) -> Ordered {
    let ordered =
        groups.par_iter().map(|group| order(&group.iter().map(|&face| faces[face].clone()).collect::<Vec<_>>()));
    Ok(ordered.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// Rehearses each option, and carries out the best with full care. The rehearsal is kept if it was better still.
fn rehearsed<T: Sync>(options: &[T], carry_out: impl Fn(&T, Care) -> Ordered + Sync) -> Ordered {
    if let [only] = options {
        return carry_out(only, Care::Full);
    }
    let rehearsals =
        options.par_iter().filter_map(|option| match carry_out(option, Care::Rehearsal(&AtomicUsize::new(0))) {
            Err(CompileError::TooTangled) => None,
            nodes => Some(nodes.map(|nodes| (cost::tree_bytes(&nodes), nodes, option))),
        });
    let rehearsals = rehearsals.collect::<Result<Vec<_>, CompileError>>()?;
    let (bytes, rehearsal, best) =
        rehearsals.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(CompileError::TooTangled)?;
    let careful = carry_out(best, Care::Full)?;
    Ok(if cost::tree_bytes(&careful) <= bytes { careful } else { rehearsal })
}
