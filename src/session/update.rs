//! What a session does once a frame: it collects finished work, and keeps up with the robot and its files.

use super::fit_preview::FitState;
use super::material_preview::MaterialDetail;
use super::mission_plan::MissionPlan;
use super::prompt::Prompt;
use super::state::Session;
use crate::edit::Poll;

/// The previews that are on show. Those that nobody looks at are not worked out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Previews {
    /// Whether the draw order is shown, and so must follow a gesture as well as finished edits.
    pub draw_order: bool,
    /// How much of the materials is shown.
    pub materials: MaterialDetail,
}

impl Session {
    /// Collects finished background work, and starts whatever has become necessary.
    pub fn update(&mut self, previews: Previews) {
        self.editor.game = self.games.shown.clone();
        self.finish_slow_edit();
        self.finish_task();
        self.update_mission();
        self.notice_end_of_game();
        self.reload_if_saved();
        self.take_back_outside_image();
        if let Some(Prompt::Fit(preview)) = &mut self.prompt {
            preview.update();
        }
        self.update_check(previews.draw_order);
        self.facts.update(&self.editor.document);
        self.update_materials(previews.materials);
        self.update_autosave();
    }

    /// Whether any background work is under way, other than the game itself.
    pub fn is_busy(&self) -> bool {
        self.is_blocked()
            || self.background_check.is_busy()
            || self.materials.is_busy()
            || matches!(&self.prompt, Some(Prompt::Fit(preview)) if matches!(preview.state, FitState::Running(_)))
            || self.shown_mission().is_some_and(MissionPlan::is_busy)
    }

    fn finish_task(&mut self) {
        let Some((name, job)) = &self.task else { return };
        match job.poll() {
            Poll::Running => {}
            Poll::Done(finish) => {
                self.task = None;
                finish(self);
            }
            Poll::Failed => {
                let title = format!("{name} failed");
                self.task = None;
                self.show_message(
                    title,
                    "This is a fault in Matcen. The robot and its file are unchanged.",
                    Vec::new(),
                );
            }
        }
    }

    fn update_check(&mut self, shows_order: bool) {
        let document = &self.editor.document;
        // A proposal is checked only once the committed robot has been, since its cost is shown against that.
        let is_comparing = self.editor.is_proposing() && self.background_check.before_and_after(document)[0].is_some();
        if self.background_check.update(
            document,
            &self.games.shown,
            &self.checks,
            shows_order || is_comparing,
            &self.waker,
        ) {
            let planes = self.background_check.verdict().into_iter().flat_map(|verdict| verdict.planes());
            self.editor.document.rules.chosen_planes = planes.map(|joint| (joint.child, joint.plane)).collect();
        }
    }

    fn update_materials(&mut self, detail: MaterialDetail) {
        if detail == MaterialDetail::Hidden {
            return self.materials.stop();
        }
        let options = self.export_options();
        self.materials.update(&self.editor.document, options, detail, &self.waker);
    }
}
