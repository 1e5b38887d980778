//! The budgets that depend on how a robot is compiled, and not only on how it is modelled.

use super::engine::excess;
use super::{Options, problems};
use crate::format::model_data::{DataFacts, Purpose};
use crate::format::pof;
use crate::model::{Robot, StoredModel, limits};
use crate::report::{Problem, Remedy, Severity};

/// A budget that model data is past, with how much it uses.
#[derive(Clone, Copy)]
pub enum Excess {
    Points { used: usize, budget: usize },
    SpawnPoints(usize),
    Calls(usize),
    PofBytes(usize),
}

impl Excess {
    pub fn all(robot: &Robot, model: &StoredModel, facts: &DataFacts, options: &Options) -> Vec<Self> {
        let used = facts.point_count;
        let pof_bytes = options.pof.then(|| pof::write(model).len());
        let excesses = [
            robot.point_budget.filter(|&budget| used > budget).map(|budget| Self::Points { used, budget }),
            (facts.spawn_points > limits::SPAWNED_POINTS).then_some(Self::SpawnPoints(facts.spawn_points)),
            (facts.calls > limits::CALLS).then_some(Self::Calls(facts.calls)),
            pof_bytes.filter(|&bytes| bytes > limits::POF_BYTES).map(Self::PofBytes),
        ];
        excesses.into_iter().flatten().collect()
    }

    /// Whether this budget was asked for, so that stored model data is compiled afresh to meet it.
    pub(crate) fn is_asked_for(self, robot: &Robot) -> bool {
        match self {
            Self::Points { .. } | Self::PofBytes(_) => true,
            Self::SpawnPoints(_) => robot.settings.is_spawnable(),
            Self::Calls(_) => false,
        }
    }

    /// The problem with this excess, unless the robot's settings or the `purpose` of its data ask for it.
    pub fn problem(self, robot: &Robot, purpose: Purpose) -> Option<Problem> {
        match self {
            Self::Points { used, budget } => {
                let message = format!(
                    "With no cuts at all the model has {used} points, but it was to fit {budget}. Fit it again, to that \
                     or to more."
                );
                Some(problems::OVER_BUDGET.problem(message).mended_by(Remedy::Fit(budget)))
            }
            Self::SpawnPoints(points) => {
                let severity = match purpose {
                    _ if robot.settings.is_spawnable() => Severity::Error,
                    _ if !robot.settings.simplifies_debris() || points > limits::POINTS => return None,
                    Purpose::DepthBuffer => return None,
                    Purpose::NeverSpawned => Severity::Note,
                    Purpose::Any => Severity::Warning,
                };
                let limit = limits::SPAWNED_POINTS;
                let message = format!(
                    "With {points} points, no generator or boss may spawn this robot in DOS, which allows {limit} for that."
                );
                Some(problems::SPAWN_POINTS.problem(message).mended_by(Remedy::Fit(limit)).rated(severity))
            }
            Self::Calls(calls) => {
                let calls = excess(calls, "call", limits::CALLS);
                Some(problems::TOO_MANY_CALLS.problem(format!("The model data makes {calls} in D2X-XL. Recompile it.")))
            }
            Self::PofBytes(bytes) => pof_size(bytes).map(|mut problem| {
                problem.message.push_str(" Giving up every cut would not be enough: it needs fewer polygons.");
                problem
            }),
        }
    }
}

/// The warning for a POF file of this size, if the game could not load it.
pub fn pof_size(bytes: usize) -> Option<Problem> {
    let finding = (bytes > limits::POF_BYTES).then(|| excess(bytes, "byte", limits::POF_BYTES))?;
    let message = format!("The POF has {finding}, and would crash the game as it starts. An HXM has no such limit.");
    Some(problems::POF_SIZE.problem(message))
}
