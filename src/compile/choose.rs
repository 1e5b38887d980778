//! Chooses the best order that is within a robot's budgets, by writing it and looking at the bytes.

use std::sync::Arc;

use super::input::{Finish, Input};
use super::optimise::economise;
use super::order::cost::record_bytes;
use super::orders::{Order, Orders};
use super::script::Script;
use super::{CompileError, Compiled, Options, debris, record, write};
use crate::format::{model_data, pof};
use crate::model::{Engine, Robot, limits};
use crate::report::Progress;

type Outcome<T> = Result<T, CompileError>;

pub struct Chooser<'a> {
    robot: &'a Robot,
    pub orders: Arc<Orders>,
    finish: Finish,
    progress: &'a Progress,
    /// For the whole of a POF.
    most_bytes: Option<usize>,
}

fn pof_bytes(compiled: &Compiled) -> usize {
    pof::write(&compiled.model).len()
}

impl<'a> Chooser<'a> {
    pub fn new(robot: &'a Robot, options: &Options, progress: &'a Progress) -> Outcome<Self> {
        progress.report("Preparing", 0.0)?;
        let (input, finish) = Input::of(robot, options.trim);
        if input.parts.iter().flatten().all(|lump| lump.faces.is_empty()) {
            return Err(CompileError::Empty);
        }
        let orders = if options.cached { Orders::remembered(input) } else { Arc::new(Orders::new(input)) };
        Ok(Self { robot, orders, finish, progress, most_bytes: options.pof.then_some(limits::POF_BYTES) })
    }

    /// The exact order if it fits, improved round loose joints. Otherwise the best that the budgets buy.
    pub fn best(mut self) -> Outcome<Compiled> {
        let orders = self.orders.clone();
        let progress = self.progress;
        let surface = orders.uncut_surface(progress)?;
        if surface.points() > limits::POINTS {
            return Err(CompileError::TooLarge);
        }
        if self.robot.engine == Engine::OpenGl {
            return self.plain();
        }
        // Where giving up every cut would not make the POF loadable, none is given up.
        let polygon_bytes: f64 =
            surface.parts.iter().flatten().map(|face| record_bytes(face, face.points().len())).sum();
        let may_load = self.most_bytes.is_some_and(|most| polygon_bytes <= most as f64);
        let least_bytes = may_load.then(|| self.plain()).transpose()?.map(|plain| pof_bytes(&plain));
        self.most_bytes.take_if(|most| least_bytes.is_none_or(|least| least > *most));

        if let Some(exact) = orders.exact(progress)? {
            let start = &exact.order.script;
            let problems = &exact.order.problems;
            let written = self.written(start, None, problems).ok();
            let bytes = written.as_ref().map_or(0, pof_bytes);
            if let Some(written) = written.filter(|written| !exact.has_loose_joints && self.fits(written)) {
                return Ok(written);
            }
            // As with points, half of the bytes to spare are left for the optimiser.
            if least_bytes.zip(self.most_bytes).is_none_or(|(least, most)| bytes <= least.midpoint(most))
                && let Some(best) = self.made_to_fit(orders.optimised(&exact.order, progress)?, Some(start))?
            {
                return Ok(best);
            }
        }
        self.made_to_fit(orders.uncut(progress)?, None)?.map_or_else(|| self.plain(), Ok)
    }

    /// A fair order at once.
    pub fn quick(&self) -> Outcome<Compiled> {
        if self.robot.engine == Engine::OpenGl {
            return self.plain();
        }
        let Order { script, problems } = self.orders.quick(self.progress)?;
        self.written(&script, None, &problems)
    }

    fn plain(&self) -> Outcome<Compiled> {
        let Order { script, problems } = self.orders.plain(self.progress)?;
        self.written(&script, None, &problems)
    }

    /// A robot that is modelled with more than its budget gets no cuts, and the checks refuse it.
    fn fits(&self, compiled: &Compiled) -> bool {
        let modelled = self.orders.uncut_surface(self.progress).map_or(0, |surface| surface.points());
        compiled.facts.point_count <= self.orders.input.most_points.max(modelled)
            && compiled.facts.calls <= limits::CALLS
            && self.most_bytes.is_none_or(|most| pof_bytes(compiled) <= most)
    }

    /// An order as it is, or else without as many of its cuts and planes as it takes.
    fn made_to_fit(&self, order: &Order, exact: Option<&Script>) -> Outcome<Option<Compiled>> {
        let fitting = |script: &Script| match self.written(script, exact, &order.problems) {
            Err(CompileError::Cancelled(cancelled)) => Err(cancelled),
            written => Ok(written.ok().filter(|written| self.fits(written))),
        };
        match fitting(&order.script)? {
            None => Ok(economise(order.script.clone(), &self.orders.input, self.progress, fitting)?),
            fitted => Ok(fitted),
        }
    }

    fn written(
        &self,
        script: &Script,
        exact: Option<&Script>,
        problems: &[crate::report::Problem],
    ) -> Outcome<Compiled> {
        let input = &self.orders.input;
        let mut script = script.clone();
        let has_many_points = self.orders.points(&script) > limits::SPAWNED_POINTS;
        let own = if has_many_points { self.orders.own_debris(self.progress)? } else { None };
        self.progress.report("Writing", 0.0)?;
        let skeleton = self.robot.skeleton();
        let mut debris: Vec<_> =
            skeleton.ids().map(|id| debris::shared(&script, exact, id, input.tolerance.flat)).collect();
        if let Some(own) = own {
            debris::make_spawnable(&mut script, &mut debris, own);
        }
        let polymodel = write::polymodel(&script, &debris, &self.finish, &skeleton, self.robot.tolerance())?;
        let mut model = record::with_attachments(polymodel, self.robot);
        let (program, facts) = model_data::decode(&model).map_err(|_| CompileError::TooTangled)?;
        debug_assert!(own.is_none() || facts.spawn_points <= limits::SPAWNED_POINTS, "own debris can be spawned");
        record::record_joint_planes(&mut model.polymodel, &program, self.robot);
        Ok(Compiled { model, program, facts, problems: problems.to_vec() })
    }
}
