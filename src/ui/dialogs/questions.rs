//! The dialogs that are only some text and a row of buttons.

use std::path::Path;

use eframe::egui::{self, Ui};

use super::layout;
use crate::report::Problem;
use crate::session::{Command, Purpose, Reloaded, name_of};
use crate::ui::context::PanelContext;
use crate::ui::widgets::problem_list;

/// Shows a row of buttons, the main one first, and sends the command of the one that is clicked.
fn offer<const N: usize>(
    cx: &mut PanelContext,
    ui: &mut Ui,
    row: fn(&mut Ui, &[&str]) -> Option<usize>,
    choices: [(&str, Command); N],
) {
    let clicked = row(ui, &choices.each_ref().map(|choice| choice.0));
    if let Some((_, command)) = clicked.and_then(|index| choices.into_iter().nth(index)) {
        cx.send(command);
    }
}

fn bullets(ui: &mut Ui, lines: &[String]) {
    lines.iter().for_each(|line| _ = ui.label(format!("•  {line}")));
}

pub fn message(cx: &mut PanelContext, ui: &mut Ui, title: &str, text: &str, problems: &[Problem]) {
    layout::title(ui, title);
    ui.add(egui::Label::new(text).selectable(true));
    egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| problem_list::list(ui, problems));
    offer(cx, ui, layout::answer, [("OK", Command::Dismiss)]);
}

pub fn unsaved(cx: &mut PanelContext, ui: &mut Ui) {
    layout::title(ui, &format!("Save the changes to {}?", cx.session.file.name));
    ui.label("They are lost if you do not save them.");
    offer(
        cx,
        ui,
        layout::answer,
        [("Save", Command::Save), ("Cancel", Command::Dismiss), ("Don't save", Command::Accept)],
    );
}

pub fn overwrite(cx: &mut PanelContext, ui: &mut Ui, path: &Path, is_changed: bool, losses: &[String]) {
    layout::title(ui, &format!("Save over {}?", name_of(path)));
    ui.label(match is_changed {
        true => "Another window or program has changed it. Saving over it loses those changes.",
        false => "That format cannot hold all of the robot.",
    });
    bullets(ui, losses);
    ui.weak("A new .matcen project holds everything, and leaves that file as it is.");
    let save_as = ("Save as a project…", Command::AskForPath(Purpose::Save));
    offer(cx, ui, layout::answer, [save_as, ("Cancel", Command::Dismiss), ("Save over it", Command::Accept)]);
}

pub fn displace(cx: &mut PanelContext, ui: &mut Ui, path: &Path, number: usize) {
    layout::title(ui, &format!("Replace the custom robot {number}?"));
    ui.label(format!("{} has another robot in that place.", name_of(path)));
    ui.weak("If you replace it, the file as it is now is kept as a backup beside it.");
    offer(cx, ui, layout::buttons, [("Choose another robot", Command::PutInGame), ("Replace it", Command::Accept)]);
}

pub fn rebirth(cx: &mut PanelContext, ui: &mut Ui) {
    layout::title(ui, "Where is DXX-Rebirth?");
    ui.label("Play needs the program d2x-rebirth, or for Descent 1 d1x-rebirth, which was not found. Install it, or show where it is.");
    ui.weak("It runs in a temporary folder, so your pilots, settings and missions stay as they are.");
    offer(
        cx,
        ui,
        layout::buttons,
        [("Choose the program…", Command::AskForPath(Purpose::Rebirth)), ("Not now", Command::Dismiss)],
    );
}

pub fn blender(cx: &mut PanelContext, ui: &mut Ui) {
    layout::title(ui, "Where is Blender?");
    ui.label("A .blend is read by Blender, which was not found. Install it, or show where it is.");
    ui.weak("Or, in Blender, choose File, Export, glTF 2.0, and open that file.");
    let choose = ("Choose the program…", Command::AskForPath(Purpose::Blender));
    offer(cx, ui, layout::buttons, [choose, ("Not now", Command::Dismiss)]);
}

pub fn reload(cx: &mut PanelContext, ui: &mut Ui, reloaded: &Reloaded) {
    let name = cx.session.link.as_ref().map(|link| name_of(&link.path)).unwrap_or_default();
    layout::title(ui, &format!("Reload {name}?"));
    ui.label(if reloaded.step.is_some() {
        "This reads it again, which drops:"
    } else {
        "It was saved again. Reloading it drops:"
    });
    bullets(ui, &reloaded.reload.losses);
    ui.weak("Undo takes a reload back.");
    let stop = ("Stop following it", Command::FollowLink(false));
    offer(cx, ui, layout::buttons, [("Reload", Command::Accept), ("Not now", Command::Dismiss), stop]);
}
