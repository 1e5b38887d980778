//! The forms in which the input and the problems of a slow stage go into the cache.

use serde::{Deserialize, Serialize, Serializer};

use crate::model::Robot;
use crate::report::{Advice, FaultView, Place, Problem, Remedy, Severity};
use crate::{check, compile, fit};

/// A robot without its statistics, its reference images and its place in the game. The slow stages are given only
/// this, so a change to any of those finds their results still in the cache.
#[derive(Clone, PartialEq)]
pub(super) struct BareRobot(pub Robot);

impl BareRobot {
    pub fn of(robot: &Robot) -> Self {
        Self(with_extras(robot.clone(), &Robot { settings: robot.settings.for_compiling(), ..Robot::default() }))
    }
}

impl Serialize for BareRobot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A robot's own serialisation leaves its settings out.
        (&self.0, format!("{:?}", self.0.settings)).serialize(serializer)
    }
}

/// Gives the result of a slow stage everything of `source` that a [`BareRobot`] lacks.
pub(super) fn with_extras(robot: Robot, source: &Robot) -> Robot {
    Robot {
        stats: source.stats.clone(),
        weapons: source.weapons.clone(),
        credits: source.credits.clone(),
        references: source.references.clone(),
        settings: source.settings.clone(),
        wreck: source.wreck.clone(),
        fit_record: source.fit_record.clone(),
        clip_shapes: source.clip_shapes.clone(),
        ..robot
    }
}

/// A problem of fitting, compiling or checking, in a form that can be read back from disk.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Fields", try_from = "Fields")]
pub(super) struct CachedProblem(pub Problem);

type Fields = (String, Severity, String, Place, Option<FaultView>, Option<Remedy>, Option<Advice>);

impl From<CachedProblem> for Fields {
    fn from(
        CachedProblem(Problem { kind, severity, message, place, view, remedy, advice, .. }): CachedProblem,
    ) -> Self {
        (kind.code.into(), severity, message, place, view, remedy, advice)
    }
}

impl TryFrom<Fields> for CachedProblem {
    type Error = String;

    fn try_from((code, severity, message, place, view, remedy, advice): Fields) -> Result<Self, String> {
        let mut kinds = [fit::problems::ALL, compile::problems::ALL, check::problems::ALL].into_iter().flatten();
        let kind = kinds.find(|kind| kind.code == code).ok_or(code)?;
        Ok(Self(Problem { severity, place, view, remedy, advice, ..kind.problem(message) }))
    }
}
