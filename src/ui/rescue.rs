//! Carries the open work over to a new window when the graphics device is lost, as it is when a driver is updated or
//! restarts.

use std::cell::RefCell;
use std::rc::Rc;

use crate::session::Session;

/// Where a window that has lost its device leaves its work. Clones share it.
#[derive(Clone, Default)]
pub struct Rescue(Rc<RefCell<Option<Session>>>);

impl Rescue {
    /// Whether a window has left its work here.
    pub fn has_work(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub(super) fn keep(&self, session: Session) {
        self.0.replace(Some(session));
    }

    pub(super) fn take(&self) -> Option<Session> {
        self.0.take()
    }
}
