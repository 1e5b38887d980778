//! What an export gives, or why it gives nothing.

use std::path::PathBuf;

use crate::check::{Budget, Sorting};
use crate::fit::Unlikeness;
use crate::format::disk::FileError;
use crate::game::Room;
use crate::model::{Replaced, Robot, StoredModel};
use crate::report::{Advice, Cancelled, Problem, Severity, Unusable};

/// What was written.
#[derive(Clone, Debug, Default)]
pub struct Exported {
    /// The robot as it went into the file: scaled, simplified, and with its run of the texture list.
    pub robot: Robot,
    /// Its compiled form, if it was compiled.
    pub model: Option<StoredModel>,
    /// Warnings and notes.
    pub problems: Vec<Problem>,
    /// What it uses, if it was compiled.
    pub budget: Option<Budget>,
    /// How right its draw order is, if it was compiled.
    pub sorting: Option<Sorting>,
    /// How much fitting changed its picture, if it was simplified.
    pub unlikeness: Option<Unlikeness>,
    /// Its robot number in an HXM or V-HAM.
    pub number: Option<usize>,
    /// What it replaced, in the most exact terms.
    pub replaced: Option<Replaced>,
    /// What is left for it in the fullest level, if it replaced something.
    pub room: Option<Room>,
    /// Whether it was fitted and compiled earlier, and not again.
    pub was_remembered: bool,
    /// The files.
    pub written: Vec<PathBuf>,
}

impl Exported {
    pub(in crate::files) fn of(robot: &Robot) -> Self {
        Self { robot: robot.clone(), ..Self::default() }
    }

    pub(super) fn refused(&mut self, problem: Problem) -> ExportError {
        ExportError::Refused(std::iter::once(problem).chain(self.problems.drain(..)).collect())
    }
}

/// Why nothing was written.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ExportError {
    /// The robot breaks a rule of the engine, or there is no room for it. At least one problem is an error.
    #[error("{}", .0.iter().filter(|p| p.severity == Severity::Error).map(|p| &*p.message).collect::<Vec<_>>().join(" "))]
    Refused(Vec<Problem>),
    /// A file cannot be used.
    #[error(transparent)]
    File(#[from] FileError),
    /// A choice cannot be used, such as a slot that the game does not have.
    #[error(transparent)]
    Choice(#[from] Unusable),
    /// Someone asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl ExportError {
    /// The choice that would mend it. Each problem of a refusal has its own.
    pub fn advice(&self) -> Option<Advice> {
        match self {
            Self::File(error) => error.advice,
            Self::Choice(error) => error.advice,
            Self::Refused(_) | Self::Cancelled(_) => None,
        }
    }
}
