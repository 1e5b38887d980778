//! The orders that a robot's geometry can have. Each is worked out when it is first asked for, and then kept.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::coarse_debris;
use super::draw_tree::DrawTree;
use super::face::{Face, OrderNode, distinct_points, point_count};
use super::input::SortInput;
use super::optimise::{Effort, StartingOrder, optimise};
use super::order::joints::{self, JointTree};
use super::order::rigid::{Sorter, without_planes};
use super::outcome::{CompileError, CompileResult};
use super::surface::DrawnSurface;
use crate::model::limits;
use crate::report::{Problem, Progress};
use crate::storage::Cache;

/// An exact sort is given up when it has made this many cuts for each point that it may add. Cuts share points.
const CUTS_PER_POINT: usize = 2;
/// The thorough exact sort takes seconds for more faces than this, and saves a few bytes in a hundred. So it is used
/// only if the quick one just misses the budget of points.
const MANY_FACES: usize = 500;

/// A large robot with loose joints is left to the optimiser if it has more faces than this for each spare point. An exact
/// sort would most likely be given up.
const FACES_PER_SPARE_POINT: usize = 8;

/// How much of a robot's shape its simplified debris keeps. Only a POF that is short of bytes gets less than the most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebrisDetail {
    Most,
    Medium,
    Least,
}

impl DebrisDetail {
    pub const ALL: [Self; 3] = [Self::Most, Self::Medium, Self::Least];

    fn points(self) -> usize {
        match self {
            Self::Most => limits::SPAWNED_POINTS,
            Self::Medium => 100,
            Self::Least => 50,
        }
    }
}

/// A draw order, with the problems that were found while making it.
pub struct Order {
    pub draw_tree: DrawTree,
    pub problems: Vec<Problem>,
}

/// An order that is exact among the faces that never move against each other.
pub struct Exact {
    pub order: Order,
    pub has_loose_joints: bool,
}

pub struct Orders {
    pub input: SortInput,
    trimmed: OnceLock<DrawnSurface>,
    uncut_surface: OnceLock<DrawnSurface>,
    exact: OnceLock<Option<Exact>>,
    optimised: OnceLock<Order>,
    uncut: OnceLock<Order>,
    with_few_cuts: OnceLock<Order>,
    without_cuts: OnceLock<Order>,
    own_debris: OnceLock<Option<Vec<DrawTree>>>,
    simplified_debris: [OnceLock<Vec<DrawTree>>; DebrisDetail::ALL.len()],
}

/// Returns the cell's value, computing it first if need be. Cancelled work leaves the cell empty.
fn once<T>(cell: &OnceLock<T>, work: impl FnOnce() -> CompileResult<T>) -> CompileResult<&T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => work().map(|result| cell.get_or_init(|| result)),
    }
}

/// Turns the error for too many cuts into None.
fn unless_too_many_cuts<T>(outcome: CompileResult<T>) -> CompileResult<Option<T>> {
    outcome.map(Some).or_else(|error| if error == CompileError::TooTangled { Ok(None) } else { Err(error) })
}

impl Orders {
    pub fn new(input: SortInput) -> Self {
        let (trimmed, uncut_surface, own_debris, simplified_debris) = Default::default();
        let (exact, optimised, uncut, with_few_cuts, without_cuts) = Default::default();
        Self {
            input,
            trimmed,
            uncut_surface,
            exact,
            optimised,
            uncut,
            with_few_cuts,
            without_cuts,
            own_debris,
            simplified_debris,
        }
    }

    /// The orders that the cache has for the same input, or else new ones, which it then keeps.
    pub fn cached(input: SortInput, cache: &Cache) -> Arc<Self> {
        cache.find(|orders: &Arc<Self>| orders.input == input).unwrap_or_else(|| {
            let orders = Arc::new(Self::new(input));
            cache.keep(orders.clone());
            orders
        })
    }

    /// Whether an order has been found already.
    pub fn is_solved(&self) -> bool {
        let is_exact = self.exact.get().and_then(Option::as_ref).is_some_and(|exact| !exact.has_loose_joints);
        is_exact || self.optimised.get().or(self.uncut.get()).is_some()
    }

    fn draw_tree(&self, nodes: Vec<OrderNode>) -> DrawTree {
        DrawTree::of(nodes, &self.input.motion.skeleton)
    }

    pub fn points(&self, draw_tree: &DrawTree) -> usize {
        point_count(&draw_tree.faces, self.input.parts.len())
    }

    fn trimmed(&self, progress: &Progress) -> CompileResult<&DrawnSurface> {
        once(&self.trimmed, || Ok(DrawnSurface::settled(&self.input, self.input.trim, progress)?))
    }

    /// The surface that the optimiser starts from when there is no exact order. Overlaps in one plane are cut out if
    /// the points allow, and it is trimmed only if nothing else is within the budget.
    pub fn uncut_surface(&self, progress: &Progress) -> CompileResult<&DrawnSurface> {
        once(&self.uncut_surface, || {
            let settled = DrawnSurface::settled(&self.input, false, progress)?;
            let modelled = DrawnSurface::modelled(&self.input.parts);
            Ok(match [&settled, &modelled].into_iter().find(|surface| surface.points() <= self.input.most_points) {
                Some(surface) => surface.clone(),
                None => std::cmp::min_by_key(self.trimmed(progress)?, &modelled, |surface| surface.points()).clone(),
            })
        })
    }

    /// The order with no planes and no cuts: the fewest bytes, and all that a depth buffer needs.
    pub fn plain(&self, progress: &Progress) -> CompileResult<Order> {
        let DrawnSurface { parts, problems } = self.uncut_surface(progress)?;
        let order = self.input.motion.skeleton.tree_order().into_iter();
        let nodes = order.flat_map(|(id, _)| without_planes(&parts[id.index()], self.input.tolerance.flat));
        Ok(Order { draw_tree: self.draw_tree(nodes.collect()), problems: problems.clone() })
    }

    /// The exact order, or None if it needs too many points. If some joints have no plane, it must leave half of the
    /// spare points for the optimiser.
    pub fn exact(&self, progress: &Progress) -> CompileResult<Option<&Exact>> {
        let exact = once(&self.exact, || {
            let SortInput { motion, tolerance, most_points, .. } = &self.input;
            let surface = self.trimmed(progress)?;
            progress.report("Finding joint planes", 0.0)?;
            let JointTree { nodes, has_loose_joints, problems } = joints::split_at_joints(&self.input, &surface.parts);
            let modelled = DrawnSurface::modelled(&self.input.parts).points().min(*most_points);
            let most_points = if has_loose_joints { modelled.midpoint(*most_points) } else { *most_points };
            let Some(spare) = most_points.checked_sub(surface.points()) else { return Ok(None) };
            let faces = surface.parts.iter().map(Vec::len).sum();
            if has_loose_joints && faces > MANY_FACES && spare * FACES_PER_SPARE_POINT < faces {
                return Ok(None);
            }
            progress.report("Sorting", 0.0)?;
            let sort = |order: fn(&Sorter, &[Face]) -> CompileResult<Vec<OrderNode>>| {
                let sorter = Sorter::new(tolerance.flat, faces, CUTS_PER_POINT * spare, progress);
                let nodes = unless_too_many_cuts(joints::sort_rigid(&nodes, motion, &|faces| order(&sorter, faces)))?;
                CompileResult::Ok(nodes.map(|nodes| self.draw_tree(nodes)))
            };
            let mut sorted = None;
            if faces > MANY_FACES {
                sorted = sort(|sorter, faces| sorter.order_quickly(faces))?;
            }
            let is_just_over = sorted.as_ref().is_some_and(|quick| self.points(quick) > most_points);
            if faces <= MANY_FACES || is_just_over && !has_loose_joints {
                sorted = sort(|sorter, faces| sorter.order(faces))?.or(sorted);
            }
            let problems = [&surface.problems[..], &problems].concat();
            let exact = |draw_tree| Exact { order: Order { draw_tree, problems }, has_loose_joints };
            Ok(sorted.filter(|draw_tree| self.points(draw_tree) <= most_points).map(exact))
        });
        exact.map(Option::as_ref)
    }

    /// Finds the order that a robot gets unless it is short of bytes or calls.
    pub fn solve(&self, progress: &Progress) -> CompileResult<()> {
        match self.exact(progress)? {
            Some(exact) if exact.has_loose_joints => self.optimised(&exact.order, progress).map(drop),
            Some(_) => Ok(()),
            None => self.uncut(progress).map(drop),
        }
    }

    /// The exact order, after the optimiser has improved it round the joints that have no plane.
    pub fn optimised(&self, exact: &Order, progress: &Progress) -> CompileResult<&Order> {
        once(&self.optimised, || {
            let draw_tree =
                optimise(exact.draw_tree.clone(), StartingOrder::Exact, &self.input, Effort::Full, progress)?;
            Ok(Order { draw_tree, problems: exact.problems.clone() })
        })
    }

    /// The order that the optimiser makes from the uncut, unsorted surface.
    pub fn uncut(&self, progress: &Progress) -> CompileResult<&Order> {
        once(&self.uncut, || self.optimised_from_unsorted(self.uncut_surface(progress)?, Effort::Full, progress))
    }

    /// An order of the uncut surface with only the cuts that gain most.
    pub fn with_few_cuts(&self, progress: &Progress) -> CompileResult<&Order> {
        once(&self.with_few_cuts, || {
            self.optimised_from_unsorted(self.uncut_surface(progress)?, Effort::FewCuts, progress)
        })
    }

    /// An order of the uncut surface with planes, but no cuts.
    pub fn without_cuts(&self, progress: &Progress) -> CompileResult<&Order> {
        once(&self.without_cuts, || {
            self.optimised_from_unsorted(self.uncut_surface(progress)?, Effort::WithoutCuts, progress)
        })
    }

    /// An approximate order with no cuts, which is quick to find.
    pub fn quick(&self, progress: &Progress) -> CompileResult<Order> {
        self.optimised_from_unsorted(&DrawnSurface::modelled(&self.input.parts), Effort::Quick, progress)
    }

    fn optimised_from_unsorted(
        &self,
        surface: &DrawnSurface,
        effort: Effort,
        progress: &Progress,
    ) -> CompileResult<Order> {
        progress.report("Finding joint planes", 0.0)?;
        let JointTree { nodes, problems, .. } = joints::split_at_joints(&self.input, &surface.parts);
        let draw_tree = optimise(self.draw_tree(nodes), StartingOrder::Unsorted, &self.input, effort, progress)?;
        Ok(Order { draw_tree, problems: [&surface.problems[..], &problems].concat() })
    }

    /// An order for each submodel alone, with few enough points in total for DOS to spawn the robot. Each order is
    /// exact if the points allow. None if the robot is modelled with too many points.
    pub fn own_debris(&self, progress: &Progress) -> CompileResult<Option<&[DrawTree]>> {
        let draw_trees = once(&self.own_debris, || {
            let modelled = DrawnSurface::modelled(&self.input.parts);
            let Some(mut spare) = limits::SPAWNED_POINTS.checked_sub(modelled.points()) else { return Ok(None) };
            progress.report("Sorting debris", 0.0)?;
            let mut draw_trees = Vec::new();
            for (modelled, settled) in
                modelled.parts.into_iter().zip(DrawnSurface::settled(&self.input, false, progress)?.parts)
            {
                let most_points = distinct_points(&modelled).len() + spare;
                let quiet = Progress::default();
                let sorter = Sorter::new(self.input.tolerance.flat, 0, CUTS_PER_POINT * spare, &quiet);
                let exact = unless_too_many_cuts(sorter.order(&settled))?.map(|nodes| self.draw_tree(nodes));
                let draw_tree = match exact.filter(|draw_tree| distinct_points(&draw_tree.faces).len() <= most_points) {
                    Some(exact) => exact,
                    None => self.debris_without_cuts(modelled)?,
                };
                spare = most_points - distinct_points(&draw_tree.faces).len();
                draw_trees.push(draw_tree);
            }
            Ok(Some(draw_trees))
        });
        draw_trees.map(Option::as_deref)
    }

    /// An order for each submodel alone, simplified until DOS can spawn the robot.
    pub fn simplified_debris(&self, detail: DebrisDetail, progress: &Progress) -> CompileResult<&[DrawTree]> {
        let draw_trees = once(&self.simplified_debris[detail as usize], || {
            progress.report("Simplifying debris", 0.0)?;
            let parts = coarse_debris::simplified(&self.input, detail.points(), progress)?;
            parts.into_par_iter().map(|faces| self.debris_without_cuts(faces)).collect()
        });
        draw_trees.map(Vec::as_slice)
    }

    fn debris_without_cuts(&self, faces: Vec<Face>) -> CompileResult<DrawTree> {
        let unsorted = self.draw_tree(faces.into_iter().map(OrderNode::Face).collect());
        if unsorted.faces.is_empty() {
            return Ok(unsorted);
        }
        Ok(optimise(unsorted, StartingOrder::Unsorted, &self.input, Effort::Quick, &Progress::default())?)
    }
}
