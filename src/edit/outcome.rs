//! What an operation returns.

use crate::report::Cancelled;

/// Why an edit was not made, and what would work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self(reason.into())
    }
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self(reason)
    }
}

impl From<Cancelled> for Refusal {
    fn from(_: Cancelled) -> Self {
        "Cancelled.".into()
    }
}

/// What an operation returns.
pub type Outcome<T = ()> = Result<T, Refusal>;
