//! Chooses the best order that is within a robot's budgets, by writing it and looking at the bytes.

use std::sync::Arc;

use super::draw_tree::DrawTree;
use super::input::{PaintAndScale, SortInput};
use super::optimise::{reduce_to_budget, wrong_pct};
use super::order::cost::record_bytes;
use super::orders::{DebrisDetail, Order, Orders};
use super::outcome::CompileResult;
use super::surface::DrawnSurface;
use super::{CompileError, CompileOptions, Compiled, debris, record, write};
use crate::format::model_data::{self, Purpose};
use crate::format::pof;
use crate::model::{Engine, Robot, limits};
use crate::report::Progress;

/// The share of a POF's spare bytes that simplified debris should keep within. The rest is for cuts and planes.
const DEBRIS_BYTES_SHARE: f64 = 0.4;
/// An order that had to be reduced is used at once if it leaves at most this percentage wrong. Otherwise simpler orders
/// are tried too: some cuts cannot be undone, and reducing then gives up planes that are worth far more.
const GOOD_REDUCED_PCT: f64 = 0.5;

/// An order that is within the budgets.
struct Fitting {
    compiled: Compiled,
    draw_tree: DrawTree,
    /// Whether cuts or planes had to be given up.
    is_reduced: bool,
}

pub struct OrderChooser<'a> {
    robot: &'a Robot,
    pub orders: Arc<Orders>,
    paint_and_scale: PaintAndScale,
    progress: &'a Progress,
    /// The size limit of the whole POF file, if the robot must keep to one.
    most_bytes: Option<usize>,
    /// None while the debris keeps the robot's whole shape.
    debris_detail: Option<DebrisDetail>,
}

fn pof_bytes(compiled: &Compiled) -> usize {
    pof::write(&compiled.model).len()
}

impl<'a> OrderChooser<'a> {
    pub fn new(robot: &'a Robot, options: &CompileOptions, progress: &'a Progress) -> CompileResult<Self> {
        progress.report("Preparing", 0.0)?;
        let (input, paint_and_scale) = SortInput::of(robot, robot.settings.trims());
        if input.parts.iter().flatten().all(|chunk| chunk.faces.is_empty()) {
            return Err(CompileError::Empty);
        }
        let orders = Orders::cached(input, &options.cache);
        let most_bytes = options.pof.then_some(limits::POF_BYTES);
        Ok(Self { robot, orders, paint_and_scale, progress, most_bytes, debris_detail: None })
    }

    /// Compiles with the exact order if that is within the budgets, after optimising it round any joint that has no
    /// plane. Otherwise it compiles with the best order that the budgets allow.
    pub fn best(mut self) -> CompileResult<Compiled> {
        let orders = self.orders.clone();
        let progress = self.progress;
        let surface = orders.uncut_surface(progress)?;
        if surface.points() > limits::POINTS {
            return Err(CompileError::TooLarge);
        }
        if self.robot.settings.engine() == Engine::OpenGl {
            return self.plain();
        }
        // If the POF would be too large even without cuts, the size limit is dropped: a worse order would gain nothing.
        let polygon_bytes: f64 =
            surface.parts.iter().flatten().map(|face| record_bytes(face, face.points().len())).sum();
        let may_load = self.most_bytes.is_some_and(|most| polygon_bytes <= most as f64);
        let mut least_bytes = may_load.then(|| self.plain()).transpose()?.map(|plain| pof_bytes(&plain));
        self.most_bytes.take_if(|most| least_bytes.is_none_or(|least| least > *most));
        let modelled_points = DrawnSurface::modelled(&orders.input.parts).points();
        if self.robot.settings.simplifies_debris() && modelled_points > limits::SPAWNED_POINTS {
            match least_bytes.zip(self.most_bytes) {
                Some((least, most)) => least_bytes = Some(self.choose_debris_for_pof(least, most)?),
                None => self.debris_detail = Some(DebrisDetail::Most),
            }
        }

        // The debris does not depend on the order, and the optimiser keeps only one core busy.
        let debris = || self.debris_detail.map(|detail| orders.simplified_debris(detail, &Progress::default()).is_ok());
        if self.most_bytes.is_none() {
            rayon::join(|| orders.solve(progress), debris).0?;
        }
        let mut rivals: Vec<(f64, Compiled)> = Vec::new();
        // Returns the result if nothing else need be tried, and otherwise keeps it as a rival.
        let mut consider = |fitting: Option<Fitting>| {
            let Fitting { compiled, draw_tree, is_reduced } = fitting?;
            if !is_reduced && rivals.is_empty() {
                return Some(compiled);
            }
            let wrong_pct = wrong_pct(&draw_tree, &orders.input);
            if wrong_pct <= GOOD_REDUCED_PCT {
                return Some(compiled);
            }
            rivals.push((wrong_pct, compiled));
            None
        };
        if let Some(exact) = orders.exact(progress)? {
            let start = &exact.order.draw_tree;
            let problems = &exact.order.problems;
            let written = self.written(start, None, problems).ok();
            let bytes = written.as_ref().map_or(0, pof_bytes);
            if let Some(written) = written.filter(|written| !exact.has_loose_joints && self.fits(written)) {
                return Ok(written);
            }
            // The exact order is a useful start only if it leaves the optimiser half of the spare bytes.
            if least_bytes.zip(self.most_bytes).is_none_or(|(least, most)| bytes <= least.midpoint(most))
                && let Some(best) = consider(self.made_to_fit(orders.optimised(&exact.order, progress)?, Some(start))?)
            {
                return Ok(best);
            }
        }
        for order in [Orders::uncut, Orders::with_few_cuts, Orders::without_cuts] {
            if let Some(best) = consider(self.made_to_fit(order(&orders, progress)?, None)?) {
                return Ok(best);
            }
        }
        if let Some((_, best)) = rivals.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
            return Ok(best);
        }
        let plain = self.plain()?;
        if self.fits(&plain) || self.debris_detail.take().is_none() { Ok(plain) } else { self.plain() }
    }

    /// Sets the most detailed debris that a POF has room for, if it has room for any. Returns the size of the POF with
    /// that debris and no cuts. Without such debris, that size is `least_bytes`.
    fn choose_debris_for_pof(&mut self, least_bytes: usize, most_bytes: usize) -> CompileResult<usize> {
        let wanted_bytes = least_bytes + (DEBRIS_BYTES_SHARE * (most_bytes - least_bytes) as f64) as usize;
        for detail in DebrisDetail::ALL {
            self.debris_detail = Some(detail);
            let bytes = pof_bytes(&self.plain()?);
            if bytes <= if detail == DebrisDetail::Least { most_bytes } else { wanted_bytes } {
                return Ok(bytes);
            }
        }
        self.debris_detail = None;
        Ok(least_bytes)
    }

    /// The narrower use that the robot is made for, if that shows in its model data.
    fn purpose(&self, has_too_many_points_to_spawn: bool) -> Purpose {
        match self.robot.settings.engine() {
            Engine::OpenGl => Purpose::DepthBuffer,
            Engine::Any if has_too_many_points_to_spawn && self.robot.settings.spawnable == Some(false) => {
                Purpose::NeverSpawned
            }
            Engine::Any => Purpose::Any,
        }
    }

    /// Compiles quickly, with an approximate order and no cuts.
    pub fn quick(&self) -> CompileResult<Compiled> {
        if self.robot.settings.engine() == Engine::OpenGl {
            return self.plain();
        }
        let Order { draw_tree, problems } = self.orders.quick(self.progress)?;
        self.written(&draw_tree, None, &problems)
    }

    fn plain(&self) -> CompileResult<Compiled> {
        let Order { draw_tree, problems } = self.orders.plain(self.progress)?;
        self.written(&draw_tree, None, &problems)
    }

    /// Whether a result is within the budgets. A robot that is modelled with too many points counts as within them if
    /// cuts added none. The checks refuse it later.
    fn fits(&self, compiled: &Compiled) -> bool {
        let modelled = self.orders.uncut_surface(self.progress).map_or(0, |surface| surface.points());
        compiled.facts.point_count <= self.orders.input.most_points.max(modelled)
            && compiled.facts.calls <= limits::CALLS
            && self.most_bytes.is_none_or(|most| pof_bytes(compiled) <= most)
    }

    /// Writes an order, first removing as many of its cuts and planes as the budgets require. None if that is not
    /// enough.
    fn made_to_fit(&self, order: &Order, exact: Option<&DrawTree>) -> CompileResult<Option<Fitting>> {
        let fitting = |draw_tree: &DrawTree, is_reduced: bool| match self.written(draw_tree, exact, &order.problems) {
            Err(CompileError::Cancelled(cancelled)) => Err(cancelled),
            written => {
                let compiled = written.ok().filter(|written| self.fits(written));
                Ok(compiled.map(|compiled| Fitting { compiled, draw_tree: draw_tree.clone(), is_reduced }))
            }
        };
        let reduced = |draw_tree: &DrawTree| fitting(draw_tree, true);
        match fitting(&order.draw_tree, false)? {
            None => Ok(reduce_to_budget(order.draw_tree.clone(), &self.orders.input, self.progress, reduced)?),
            fitted => Ok(fitted),
        }
    }

    fn written(
        &self,
        draw_tree: &DrawTree,
        exact: Option<&DrawTree>,
        problems: &[crate::report::Problem],
    ) -> CompileResult<Compiled> {
        let input = &self.orders.input;
        let mut draw_tree = draw_tree.clone();
        let has_many_points = self.orders.points(&draw_tree) > limits::SPAWNED_POINTS;
        let own = match self.debris_detail {
            _ if !has_many_points => None,
            Some(detail) => Some(self.orders.simplified_debris(detail, self.progress)?),
            None => self.orders.own_debris(self.progress)?,
        };
        self.progress.report("Writing", 0.0)?;
        let skeleton = self.robot.skeleton();
        let mut debris: Vec<_> =
            skeleton.ids().map(|id| debris::shared(&draw_tree, exact, id, input.tolerance.flat)).collect();
        if let Some(own) = own {
            debris::make_spawnable(&mut draw_tree, &mut debris, own);
        }
        let mut polymodel =
            write::polymodel(&draw_tree, &debris, &self.paint_and_scale, &skeleton, self.robot.tolerance())?;
        polymodel.data.extend(self.purpose(has_many_points && own.is_none()).note());
        let mut model = record::with_attachments(polymodel, self.robot);
        let (program, facts) = model_data::decode(&model).map_err(|_| CompileError::TooTangled)?;
        debug_assert!(own.is_none() || facts.spawn_points <= limits::SPAWNED_POINTS, "own debris can be spawned");
        record::record_joint_planes(&mut model.polymodel, &program, self.robot);
        Ok(Compiled { model, program, facts, problems: problems.to_vec() })
    }
}
