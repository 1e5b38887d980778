//! What the Draw order page has chosen to show in the views.

use std::sync::Arc;

use crate::check::{Misorder, PlaneNode};
use crate::edit::Verdict;

#[derive(Default)]
pub struct OrderView {
    /// The compiled robot that the other fields refer to.
    pub verdict: Option<Arc<Verdict>>,
    /// The number of the selected plane.
    pub plane: Option<usize>,
    /// How many polygons the Game mode paints, while the slider is short of its end.
    pub most_painted: Option<usize>,
    /// The wrong pixel that was clicked.
    pub misorder: Option<Misorder>,
}

impl OrderView {
    /// Forgets its choices once the robot has been compiled again, or the page is shut.
    pub fn follow(&mut self, verdict: Option<&Arc<Verdict>>) {
        if self.verdict.as_ref().map(Arc::as_ptr) != verdict.map(Arc::as_ptr) {
            *self = Self { verdict: verdict.cloned(), ..Self::default() };
        }
    }

    pub fn node(&self) -> Option<&PlaneNode> {
        self.verdict.as_ref()?.tree.planes.get(self.plane? - 1)
    }
}
