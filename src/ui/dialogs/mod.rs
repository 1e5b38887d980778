//! Dialogs, drawn in the window so that they work on every desktop. Most show the session's [`Prompt`].

mod browser;
mod command_search;
mod file_types;
mod fit;
pub mod game;
mod help;
mod layout;
mod path;
mod put_in_game;
mod questions;
mod waiting;

use eframe::egui::Ui;

use self::browser::Browser;
use self::command_search::CommandSearch;
use self::fit::FitDialog;
use self::game::GameDialog;
use self::path::PathDialog;
use self::put_in_game::PutInGameDialog;
use super::context::PanelContext;
use super::view_state::Popup;
use super::widgets::advice::advised;
use crate::session::{Command, Prompt};

pub use self::file_types::{is_model, purpose_of_dropped};

const NARROW: f32 = 480.0;
const WIDE: f32 = 820.0;

/// What the dialog of the open prompt keeps between frames. Each dialog makes its own when it is first drawn.
#[derive(Default)]
struct PromptState {
    path: Option<PathDialog>,
    game: Option<GameDialog>,
    browser: Option<Browser>,
    put_in_game: Option<PutInGameDialog>,
    fit: Option<FitDialog>,
}

#[derive(Default)]
pub struct Dialogs {
    /// The count of the prompt that `state` belongs to.
    prompt_count: u64,
    state: PromptState,
    search: Option<CommandSearch>,
}

impl Dialogs {
    pub fn show(&mut self, cx: &mut PanelContext) {
        let prompt = cx.session.prompt();
        if prompt.is_none() || self.prompt_count != cx.session.prompt_count {
            self.prompt_count = cx.session.prompt_count;
            self.state = PromptState::default();
        }
        if let Some(prompt) = prompt {
            cx.view.popup = None;
            let modal = layout::modal(&format!("{:?}", std::mem::discriminant(prompt)));
            if modal.show(cx.egui, |ui| self.state.show(cx, ui, prompt)).should_close() {
                cx.send(Command::Dismiss);
            }
        }
        match cx.view.popup {
            Some(popup) => self.show_popup(cx, popup),
            None => self.search = None,
        }
        waiting::show(cx);
    }

    fn show_popup(&mut self, cx: &mut PanelContext, popup: Popup) {
        let mut chosen = None;
        let shown = layout::modal(&format!("Popup {:?}", std::mem::discriminant(&popup))).show(cx.egui, |ui| {
            ui.set_width(if popup == Popup::Keys { WIDE } else { NARROW });
            match popup {
                Popup::CommandSearch(text) => {
                    chosen = self.search.get_or_insert_with(|| CommandSearch::searching(text)).show(cx, ui);
                    chosen.is_some()
                }
                Popup::Keys => help::keys(ui),
                Popup::About => help::about(cx, ui),
            }
        });
        if shown.inner || shown.should_close() {
            cx.view.popup = None;
            self.search = None;
        }
        if let Some(action) = chosen {
            action.run(cx);
        }
    }
}

impl PromptState {
    fn show(&mut self, cx: &mut PanelContext, ui: &mut Ui, prompt: &Prompt) {
        let is_wide = matches!(prompt, Prompt::Browse { .. } | Prompt::PutInGame(_) | Prompt::Fit(_));
        ui.set_width(if is_wide { WIDE } else { NARROW });
        match prompt {
            Prompt::Message { title, text, advice, problems } => {
                questions::message(cx, ui, title, &advised(text, *advice), problems)
            }
            Prompt::Unsaved(_) => questions::unsaved(cx, ui),
            Prompt::Overwrite { path, is_changed, losses } => questions::overwrite(cx, ui, path, *is_changed, losses),
            Prompt::Displace(path, number) => questions::displace(cx, ui, path, *number),
            Prompt::Rebirth => questions::rebirth(cx, ui),
            Prompt::Blender => questions::blender(cx, ui),
            Prompt::Reload(reloaded) => questions::reload(cx, ui, reloaded),
            Prompt::Path(purpose) => self.path.get_or_insert_with(|| PathDialog::new(cx, *purpose)).show(cx, ui),
            Prompt::Game(error) => self.game.get_or_insert_with(GameDialog::new).show(cx, ui, error.as_ref()),
            Prompt::Browse { title, archive, .. } => {
                self.browser.get_or_insert_with(|| Browser::new(archive)).show(cx, ui, title)
            }
            Prompt::PutInGame(refusal) => {
                self.put_in_game.get_or_insert_with(|| PutInGameDialog::new(cx, refusal.clone())).show(cx, ui)
            }
            Prompt::Fit(preview) => self.fit.get_or_insert_with(|| FitDialog::new(cx, preview)).show(cx, ui, preview),
        }
    }
}
