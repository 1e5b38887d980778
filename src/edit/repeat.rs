//! An operation with its numbers, so that it can be made again with others.

use std::sync::Arc;

use super::{Draft, Outcome};

type Operation = dyn Fn(&mut Draft, &[f64]) -> Outcome + Send + Sync;

/// The last operation of a tool.
#[derive(Clone)]
pub struct Repeat {
    /// The name and the value of each of its numbers.
    pub numbers: Vec<(&'static str, f64)>,
    operation: Arc<Operation>,
}

impl Repeat {
    pub(in crate::edit) fn new(
        numbers: &[(&'static str, f64)],
        operation: impl Fn(&mut Draft, &[f64]) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        Self { numbers: numbers.into(), operation: Arc::new(operation) }
    }

    pub(in crate::edit) fn apply(&self, draft: &mut Draft) -> Outcome {
        (self.operation)(draft, &Vec::from_iter(self.numbers.iter().map(|number| number.1)))
    }
}

impl std::fmt::Debug for Repeat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.numbers.fmt(f)
    }
}
