//! An edit that is shown first, and made only if the modeller accepts it.

use super::{Flow, Input, Pointer, Tool, ToolContext};

/// Waits while the document previews an edit.
#[derive(Debug)]
pub struct Proposal {
    /// Of the undo step.
    pub name: &'static str,
}

impl Tool for Proposal {
    fn feed(&mut self, input: Input, _: &Pointer, _: &mut ToolContext) -> Flow {
        if input == Input::Confirm { Flow::Commit(self.name) } else { Flow::Continue }
    }

    fn status(&self) -> String {
        format!("{}: this is a preview. Enter keeps it, and Esc does not.", self.name)
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        &[("Enter", "keep it"), ("Esc", "cancel"), ("Alt+drag", "orbit"), ("F9", "show errors")]
    }

    fn keeps_pose(&self) -> bool {
        true
    }

    fn holds_view(&self) -> bool {
        false
    }
}
