//! Dialogs, drawn in the window so that they work on every desktop.

use std::time::Duration;

use eframe::egui::{self, Align, Id, Key, Layout, Modal, RichText, Ui};

use super::app::App;
use super::chooser::Chooser;
use super::fitting::FitDialog;
use super::game::{Browser, GameDialog};
use super::mission::{self, MissionDialog};
use super::opening::Next;
use super::palette::Palette;
use super::saving::Overwrite;
use super::{actions, link, problems, theme, widgets};
use crate::report::Problem;
use crate::session::Reloaded;

pub enum Dialog {
    /// There are unsaved changes, and the user wants to do this.
    Unsaved(Next),
    Overwrite(Overwrite),
    Message {
        title: String,
        text: String,
        problems: Vec<Problem>,
    },
    Path(Chooser),
    Palette(Palette),
    Game(GameDialog),
    Browser(Box<Browser>),
    Mission(Box<MissionDialog>),
    /// This HXM has another custom robot under this number.
    Displace(std::path::PathBuf, usize),
    Fit(Box<FitDialog>),
    /// DXX-Rebirth was not found.
    Rebirth,
    /// The linked file was saved again, and reloading it would lose work.
    Reload(Box<Reloaded>),
    Keys,
    About,
}

pub fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(17.0).color(egui::Color32::WHITE));
    ui.add_space(4.0);
}

/// A row of buttons, the main one first. Returns the place of the one that was clicked.
pub fn buttons(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
        let button = |place: &usize| {
            if *place == 0 { widgets::main_button(ui, names[0]) } else { ui.button(names[*place]) }.clicked()
        };
        (0..names.len()).filter(button).last()
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

/// The same, with Enter for the main one.
pub fn answer(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    buttons(ui, names).or(ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter)).then_some(0))
}

fn modal(name: &str) -> Modal {
    Modal::new(Id::unique(name)).frame(theme::frame(theme::PANEL, 18, 16).corner_radius(8).stroke((1.0, theme::HOVER)))
}

pub fn show(app: &mut App) {
    waiting(app);
    let Some(dialog) = app.dialog.take() else { return };
    let shown = modal(&format!("{:?}", std::mem::discriminant(&dialog))).show(&app.context.clone(), |ui| {
        ui.set_width(if matches!(dialog, Dialog::Keys | Dialog::Mission(_) | Dialog::Browser(_) | Dialog::Fit(_)) {
            820.0
        } else {
            480.0
        });
        contents(app, ui, dialog)
    });
    if shown.should_close() {
        app.tasks.after_saving = None;
    } else if app.dialog.is_none() {
        app.dialog = shown.inner;
    }
}

/// Draws a dialog, and returns it if it stays open.
fn contents(app: &mut App, ui: &mut Ui, mut dialog: Dialog) -> Option<Dialog> {
    let is_answered = match &mut dialog {
        Dialog::Unsaved(_) => {
            title(ui, &format!("Save the changes to {}?", app.session.file.name));
            ui.label("They are lost if you do not save them.");
            let Some(choice) = answer(ui, &["Save", "Cancel", "Don't save"]) else { return Some(dialog) };
            match (choice, dialog) {
                (0, Dialog::Unsaved(next)) => {
                    app.tasks.after_saving = Some(next);
                    app.save();
                }
                (2, Dialog::Unsaved(next)) => app.proceed(next),
                _ => {}
            }
            return None;
        }
        Dialog::Overwrite(overwrite) => overwrite.show(app, ui),
        Dialog::Message { title: heading, text, problems } => {
            title(ui, heading);
            ui.add(egui::Label::new(&*text).selectable(true));
            egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| problems::list(ui, problems));
            answer(ui, &["OK"]).is_some()
        }
        Dialog::Path(chooser) => {
            let closed = chooser.show(ui);
            match &closed {
                Some(Some(path)) => app.use_path(chooser.purpose, path.clone()),
                Some(None) => app.tasks.after_saving = None,
                None => {}
            }
            closed.is_some()
        }
        Dialog::Palette(palette) => palette.show(app, ui).inspect(|action| action.run(app)).is_some(),
        Dialog::Game(game) => game.show(app, ui),
        Dialog::Browser(browser) => browser.show(app, ui),
        Dialog::Mission(mission) => mission.show(app, ui),
        Dialog::Fit(fitting) => fitting.show(app, ui),
        Dialog::Displace(path, number) => mission::ask_to_displace(app, ui, path, *number),
        Dialog::Rebirth => mission::ask_for_rebirth(app, ui),
        Dialog::Reload(_) => {
            let Dialog::Reload(saved) = dialog else { return None };
            return link::ask(app, ui, saved).map(Dialog::Reload);
        }
        Dialog::Keys => keys(ui),
        Dialog::About => {
            title(ui, concat!("Matcen ", env!("CARGO_PKG_VERSION")));
            ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
            ui.weak(format!("Licence: {}\nGraphics: {}", env!("CARGO_PKG_LICENSE"), app.graphics.adapter_name()));
            answer(ui, &["OK"]).is_some()
        }
    };
    (!is_answered).then_some(dialog)
}

fn keys(ui: &mut Ui) -> bool {
    title(ui, "Keys and mouse");
    let height = ui.ctx().content_rect().height() - 220.0;
    let line = |ui: &mut Ui, keys: &str, effect: &str, help: &str| {
        ui.horizontal(|ui| {
            let start = ui.cursor().left();
            widgets::key_cap(ui, keys);
            ui.add_space((start + 190.0 - ui.cursor().left()).max(0.0));
            ui.label(effect);
            ui.add(egui::Label::new(RichText::new(help).weak()).truncate());
        });
    };
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        actions::GESTURES.iter().for_each(|(input, effect)| line(ui, input, effect, ""));
        for (menu, groups) in actions::MENUS {
            widgets::heading(ui, menu);
            for action in groups.iter().copied().flatten().filter(|action| !action.shortcut_text().is_empty()) {
                line(ui, &action.shortcut_text(), action.label, action.help);
            }
        }
    });
    answer(ui, &["Close"]).is_some()
}

/// Holds input back during long work, and shows its progress with a way to stop it.
fn waiting(app: &mut App) {
    let context = app.context.clone();
    let task = app.tasks.task.as_ref().map(|(name, job)| (name.as_str(), job.stage()));
    let Some((name, stage)) = task.or(app.editor.slow_edit()) else { return };
    context.request_repaint_after(Duration::from_millis(100));
    let Some((stage, share)) = stage else {
        Modal::new(Id::unique("briefly"))
            .frame(egui::Frame::NONE)
            .backdrop_color(egui::Color32::TRANSPARENT)
            .show(&context, |_| {});
        return;
    };
    let shown = modal("waiting").show(&context, |ui| {
        ui.set_width(340.0);
        title(ui, name);
        if !stage.is_empty() {
            ui.weak(stage);
            ui.add(egui::ProgressBar::new(share).desired_height(8.0)).accessible_name(stage);
        }
        buttons(ui, &["Cancel"]).is_some() || ui.input(|input| input.key_pressed(Key::Escape))
    });
    if shown.inner {
        (app.tasks.task, app.tasks.after_saving) = (None, None);
        app.editor.cancel();
    }
}
