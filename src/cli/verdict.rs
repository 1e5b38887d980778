//! How a command ends.

use std::path::Path;

use super::advice::Wording;
use super::output::{self, say_to_stderr};
use crate::build::BuildError;

/// How a command ended, if its input could be used. The value is its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Success = 0,
    Refused = 1,
}

/// Prints why `source` was refused. Any other failure is returned as an error.
pub(super) fn refusal(source: &Path, error: BuildError, wording: Wording) -> anyhow::Result<Verdict> {
    let BuildError::Refused(problems) = error else { return Err(error.into()) };
    output::remarks(&problems, wording);
    say_to_stderr!("{}: refused, so nothing was written.", source.display());
    Ok(Verdict::Refused)
}
