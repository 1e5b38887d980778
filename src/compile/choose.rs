//! Chooses the best order that is within a robot's budgets, by writing it and looking at the bytes.

use std::sync::Arc;

use super::draw_tree::DrawTree;
use super::input::{PaintAndScale, SortInput};
use super::optimise::reduce_to_budget;
use super::order::cost::record_bytes;
use super::orders::{Order, Orders};
use super::outcome::CompileResult;
use super::{CompileError, CompileOptions, Compiled, debris, record, write};
use crate::format::{model_data, pof};
use crate::model::{Engine, Robot, limits};
use crate::report::Progress;

pub struct OrderChooser<'a> {
    robot: &'a Robot,
    pub orders: Arc<Orders>,
    paint_and_scale: PaintAndScale,
    progress: &'a Progress,
    /// The size limit of the whole POF file, if the robot must keep to one.
    most_bytes: Option<usize>,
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
        Ok(Self { robot, orders, paint_and_scale, progress, most_bytes: options.pof.then_some(limits::POF_BYTES) })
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
        let least_bytes = may_load.then(|| self.plain()).transpose()?.map(|plain| pof_bytes(&plain));
        self.most_bytes.take_if(|most| least_bytes.is_none_or(|least| least > *most));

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
                && let Some(best) = self.made_to_fit(orders.optimised(&exact.order, progress)?, Some(start))?
            {
                return Ok(best);
            }
        }
        self.made_to_fit(orders.uncut(progress)?, None)?.map_or_else(|| self.plain(), Ok)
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
    fn made_to_fit(&self, order: &Order, exact: Option<&DrawTree>) -> CompileResult<Option<Compiled>> {
        let fitting = |draw_tree: &DrawTree| match self.written(draw_tree, exact, &order.problems) {
            Err(CompileError::Cancelled(cancelled)) => Err(cancelled),
            written => Ok(written.ok().filter(|written| self.fits(written))),
        };
        match fitting(&order.draw_tree)? {
            None => Ok(reduce_to_budget(order.draw_tree.clone(), &self.orders.input, self.progress, fitting)?),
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
        let own = if has_many_points { self.orders.own_debris(self.progress)? } else { None };
        self.progress.report("Writing", 0.0)?;
        let skeleton = self.robot.skeleton();
        let mut debris: Vec<_> =
            skeleton.ids().map(|id| debris::shared(&draw_tree, exact, id, input.tolerance.flat)).collect();
        if let Some(own) = own {
            debris::make_spawnable(&mut draw_tree, &mut debris, own);
        }
        let polymodel =
            write::polymodel(&draw_tree, &debris, &self.paint_and_scale, &skeleton, self.robot.tolerance())?;
        let mut model = record::with_attachments(polymodel, self.robot);
        let (program, facts) = model_data::decode(&model).map_err(|_| CompileError::TooTangled)?;
        debug_assert!(own.is_none() || facts.spawn_points <= limits::SPAWNED_POINTS, "own debris can be spawned");
        record::record_joint_planes(&mut model.polymodel, &program, self.robot);
        Ok(Compiled { model, program, facts, problems: problems.to_vec() })
    }
}
