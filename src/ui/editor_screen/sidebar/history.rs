//! The tab that lists the undo steps.

use eframe::egui::Ui;

use crate::session::Command;
use crate::ui::context::PanelContext;
use crate::ui::widgets;

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    /// Steps listed on each side of the present one. Undo itself has no limit.
    const LISTED: usize = 100;
    let document = &cx.session.editor.document;
    let now = document.undo_names().len();
    let done = std::iter::once("Start").chain(document.undo_names());
    let steps = done.chain(document.redo_names()).enumerate().skip(now.saturating_sub(LISTED)).take(2 * LISTED);
    let mut wanted = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (step, name) in steps.collect::<Vec<_>>().into_iter().rev() {
        let remark = if step > now { "undone" } else { "" };
        if widgets::list_row(ui, None, name, remark, step == now).clicked() {
            wanted = Some(step);
        }
    }
    if let Some(step) = wanted {
        cx.send(Command::GoToStep(step));
    }
}
