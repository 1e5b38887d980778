//! The orders that a robot's geometry can have. Each is worked out when it is first asked for, and then kept.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::CompileError;
use super::face::{Face, Node, distinct_points, point_count};
use super::input::Input;
use super::optimise::{Effort, Start, optimise};
use super::order::joints::{self, Hung};
use super::order::rigid::{Sorter, without_planes};
use super::script::Script;
use super::surface::Surface;
use crate::model::limits;
use crate::report::{Problem, Progress};

/// How many geometries are remembered: enough for a few steps of undo, or the robots of a recipe that is watched.
const REMEMBERED: usize = 12;
/// An exact sort is given up when it has made this many cuts for each point that it may add. Cuts share points.
const CUTS_PER_POINT: usize = 2;
/// The careful exact sort takes seconds for more faces than this, so a quick one first shows whether it can succeed.
const MANY_FACES: usize = 600;

type Outcome<T> = Result<T, CompileError>;

/// An order, and what the modeller should know of it.
pub struct Order {
    pub script: Script,
    pub problems: Vec<Problem>,
}

/// An order that is exact among the faces that never move against each other.
pub struct Exact {
    pub order: Order,
    pub has_loose_joints: bool,
}

pub struct Orders {
    pub input: Input,
    trimmed: OnceLock<Surface>,
    uncut_surface: OnceLock<Surface>,
    exact: OnceLock<Option<Exact>>,
    optimised: OnceLock<Order>,
    uncut: OnceLock<Order>,
    own_debris: OnceLock<Option<Vec<Script>>>,
}

/// Work that is cancelled leaves the cell empty.
fn once<T>(cell: &OnceLock<T>, work: impl FnOnce() -> Outcome<T>) -> Outcome<&T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => work().map(|result| cell.get_or_init(|| result)),
    }
}

/// None for a sort that was given up.
fn unless_tangled<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    outcome.map(Some).or_else(|error| if error == CompileError::TooTangled { Ok(None) } else { Err(error) })
}

impl Orders {
    pub fn new(input: Input) -> Self {
        let (trimmed, uncut_surface, exact, optimised, uncut, own_debris) = Default::default();
        Self { input, trimmed, uncut_surface, exact, optimised, uncut, own_debris }
    }

    /// The orders of the same input as earlier in this process, if it was among the last few.
    pub fn remembered(input: Input) -> Arc<Self> {
        static RECENT: Mutex<Vec<Arc<Orders>>> = Mutex::new(Vec::new());
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|orders| orders.input == input);
        let orders = known.map_or_else(|| Arc::new(Self::new(input)), |place| recent.remove(place));
        recent.truncate(REMEMBERED - 1);
        recent.insert(0, orders.clone());
        orders
    }

    /// Whether an order has been found already.
    pub fn is_solved(&self) -> bool {
        let is_exact = self.exact.get().and_then(Option::as_ref).is_some_and(|exact| !exact.has_loose_joints);
        is_exact || self.optimised.get().or(self.uncut.get()).is_some()
    }

    fn script(&self, nodes: Vec<Node>) -> Script {
        Script::of(nodes, &self.input.motion.skeleton)
    }

    pub fn points(&self, script: &Script) -> usize {
        point_count(&script.faces, self.input.parts.len())
    }

    fn trimmed(&self, progress: &Progress) -> Outcome<&Surface> {
        once(&self.trimmed, || Ok(Surface::settled(&self.input, self.input.trim, progress)?))
    }

    /// The surface with no cuts but those that settle overlaps in one plane, if there are points for them. It is
    /// trimmed only if nothing else fits.
    pub fn uncut_surface(&self, progress: &Progress) -> Outcome<&Surface> {
        once(&self.uncut_surface, || {
            let settled = Surface::settled(&self.input, false, progress)?;
            let modelled = Surface::modelled(&self.input.parts);
            Ok(match [&settled, &modelled].into_iter().find(|surface| surface.points() <= self.input.most_points) {
                Some(surface) => surface.clone(),
                None => std::cmp::min_by_key(self.trimmed(progress)?, &modelled, |surface| surface.points()).clone(),
            })
        })
    }

    /// The order with no planes and no cuts: the fewest bytes, and all that a depth buffer needs.
    pub fn plain(&self, progress: &Progress) -> Outcome<Order> {
        let Surface { parts, problems } = self.uncut_surface(progress)?;
        let order = self.input.motion.skeleton.tree_order().into_iter();
        let nodes = order.flat_map(|(id, _)| without_planes(&parts[id.index()], self.input.tolerance.flat));
        Ok(Order { script: self.script(nodes.collect()), problems: problems.clone() })
    }

    /// None if it would take too many points. Where joints are loose, half of those to spare are left for them.
    pub fn exact(&self, progress: &Progress) -> Outcome<Option<&Exact>> {
        let exact = once(&self.exact, || {
            let Input { motion, tolerance, most_points, .. } = &self.input;
            let surface = self.trimmed(progress)?;
            progress.report("Finding joint planes", 0.0)?;
            let Hung { nodes, has_loose_joints, problems } = joints::hang(&self.input, &surface.parts);
            let modelled = Surface::modelled(&self.input.parts).points().min(*most_points);
            let most_points = if has_loose_joints { modelled.midpoint(*most_points) } else { *most_points };
            let Some(spare) = most_points.checked_sub(surface.points()) else { return Ok(None) };
            let faces = surface.parts.iter().map(Vec::len).sum();
            progress.report("Sorting", 0.0)?;
            let sort = |order: fn(&Sorter, &[Face]) -> Outcome<Vec<Node>>| {
                let sorter = Sorter::new(tolerance.flat, faces, CUTS_PER_POINT * spare, progress);
                let nodes = unless_tangled(joints::sort_rigid(&nodes, motion, &|faces| order(&sorter, faces)))?;
                Outcome::Ok(nodes.map(|nodes| self.script(nodes)))
            };
            let mut sorted = None;
            if faces > MANY_FACES {
                sorted = sort(|sorter, faces| sorter.order_quickly(faces))?;
            }
            if faces <= MANY_FACES || sorted.is_some() && !has_loose_joints {
                sorted = sort(|sorter, faces| sorter.order(faces))?.or(sorted);
            }
            let problems = [&surface.problems[..], &problems].concat();
            let exact = |script| Exact { order: Order { script, problems }, has_loose_joints };
            Ok(sorted.filter(|script| self.points(script) <= most_points).map(exact))
        });
        exact.map(Option::as_ref)
    }

    /// What the optimiser makes of the exact order.
    pub fn optimised(&self, exact: &Order, progress: &Progress) -> Outcome<&Order> {
        once(&self.optimised, || {
            let script = optimise(exact.script.clone(), Start::Exact, &self.input, Effort::Full, progress)?;
            Ok(Order { script, problems: exact.problems.clone() })
        })
    }

    /// What it makes of the uncut surface.
    pub fn uncut(&self, progress: &Progress) -> Outcome<&Order> {
        once(&self.uncut, || self.by_evidence(self.uncut_surface(progress)?, Effort::Full, progress))
    }

    /// A fair order at once.
    pub fn quick(&self, progress: &Progress) -> Outcome<Order> {
        self.by_evidence(&Surface::modelled(&self.input.parts), Effort::Quick, progress)
    }

    fn by_evidence(&self, surface: &Surface, effort: Effort, progress: &Progress) -> Outcome<Order> {
        progress.report("Finding joint planes", 0.0)?;
        let Hung { nodes, problems, .. } = joints::hang(&self.input, &surface.parts);
        let script = optimise(self.script(nodes), Start::Unsorted, &self.input, effort, progress)?;
        Ok(Order { script, problems: [&surface.problems[..], &problems].concat() })
    }

    /// An order for each submodel alone, with few enough points in all for DOS to spawn the robot. Each is exact if
    /// there are points for that. None if the robot is modelled with too many.
    pub fn own_debris(&self, progress: &Progress) -> Outcome<Option<&[Script]>> {
        let scripts = once(&self.own_debris, || {
            let modelled = Surface::modelled(&self.input.parts);
            let Some(mut spare) = limits::SPAWNED_POINTS.checked_sub(modelled.points()) else { return Ok(None) };
            progress.report("Sorting debris", 0.0)?;
            let mut scripts = Vec::new();
            for (modelled, settled) in
                modelled.parts.into_iter().zip(Surface::settled(&self.input, false, progress)?.parts)
            {
                let most_points = distinct_points(&modelled).len() + spare;
                let quiet = Progress::default();
                let sorter = Sorter::new(self.input.tolerance.flat, 0, CUTS_PER_POINT * spare, &quiet);
                let exact = unless_tangled(sorter.order(&settled))?.map(|nodes| self.script(nodes));
                let script = match exact.filter(|script| distinct_points(&script.faces).len() <= most_points) {
                    Some(exact) => exact,
                    None => {
                        let unsorted = self.script(modelled.into_iter().map(Node::Face).collect());
                        optimise(unsorted, Start::Unsorted, &self.input, Effort::Quick, &quiet)?
                    }
                };
                spare = most_points - distinct_points(&script.faces).len();
                scripts.push(script);
            }
            Ok(Some(scripts))
        });
        scripts.map(Option::as_deref)
    }
}
