//! An edit that is shown first, and made only if the modeller accepts it.

use super::{Flow, Input, Pointer, Tool, ToolContext};

/// Waits while the document previews an edit.
#[derive(Debug)]
pub struct Proposal {
    /// The name of the undo step.
    pub name: String,
}

impl Tool for Proposal {
    fn feed(&mut self, input: Input, _: &Pointer, context: &mut ToolContext) -> Flow {
        if matches!(input, Input::Confirm | Input::Press) {
            context.document.commit(&self.name);
            return Flow::Done;
        }
        Flow::Continue
    }

    fn status(&self) -> String {
        self.name.clone()
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        &[("Enter or click", "keep it"), ("Esc", "cancel"), ("Alt+drag", "orbit"), ("F9", "show errors")]
    }

    fn is_proposal(&self) -> bool {
        true
    }

    fn keeps_pose(&self) -> bool {
        true
    }

    fn holds_view(&self) -> bool {
        false
    }
}
