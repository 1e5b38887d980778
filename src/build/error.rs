//! Why a build gives nothing.

use crate::format::disk::FileError;
use crate::report::{Advice, Cancelled, Problem, Severity, Unusable};

/// Why nothing was built or written.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BuildError {
    /// The robot breaks a rule of the engine, or there is no room for it. At least one problem is an error.
    #[error("{}", error_messages(.0))]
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

fn error_messages(problems: &[Problem]) -> String {
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
    errors.map(|error| error.message.as_str()).collect::<Vec<_>>().join(" ")
}

impl BuildError {
    /// A refusal for one error, followed by the warnings and notes that the build had gathered until then.
    pub(crate) fn refused(error: Problem, earlier: &[Problem]) -> Self {
        Self::Refused([&[error], earlier].concat())
    }

    /// Refuses a robot if any of its problems is an error.
    pub(crate) fn unless_sound(problems: &[Problem]) -> Result<(), Self> {
        let has_error = problems.iter().any(|problem| problem.severity == Severity::Error);
        if has_error { Err(Self::Refused(problems.to_vec())) } else { Ok(()) }
    }

    /// The choice that would mend the error. A refusal has none, because each of its problems has its own.
    pub fn advice(&self) -> Option<Advice> {
        match self {
            Self::File(error) => error.advice,
            Self::Choice(error) => error.advice,
            Self::Refused(_) | Self::Cancelled(_) => None,
        }
    }
}
