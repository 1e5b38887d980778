//! The one table of actions. Menus, tool bars, keys, the command palette and the manual's key table all come from it.

mod edit;
mod file;
mod manual;
mod model;
mod rig;
mod select;
mod shape;
mod texture;
mod view;

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers, RichText, Ui};

pub use self::edit::*;
pub use self::file::*;
pub use self::manual::{GESTURES, key_manual};
pub use self::model::*;
pub use self::rig::*;
pub use self::select::*;
pub use self::shape::*;
pub use self::texture::*;
pub use self::view::*;
use super::app::App;
use super::icons::{self, Icon};
use super::{theme, widgets};
use crate::edit::{Draft, Outcome};
use crate::report::Severity;

/// Actions that belong together.
pub type Group = &'static [Action];

/// Each menu with its groups.
pub const MENUS: &[(&str, &[Group])] = &[
    ("File", &[OPENING, SAVING, MISSIONS, INTO_THE_GAME, LINK, LEAVING]),
    ("Edit", &[HISTORY, CLIPBOARD, RULES, &[TEXTURE_LOCK], SNAPPING]),
    ("Select", &[LEVELS, &[SWITCH_LEVEL], SELECTING, RUNS, HIDING]),
    ("Add", &[PRIMITIVES, DRAWING, &[ADD_BY_NAME, ADD_REFERENCE]]),
    ("Transform", &[TRANSFORMS, GIZMOS, NUDGES, MIRRORS, &[RADIAL]]),
    ("Shape", &[PULLS, BEVELS, CUTS, SOLIDS, BOOLEANS, MENDING, NORMALS]),
    ("Texture", &[DRAWER, PAINTING, NEW_MATERIALS, MATERIAL_TOOLS, UV_MOTIONS, UV_LAYOUTS]),
    ("Robot", &[TREE, PLACING, PLANES, &[SEAT_JOINT], GUNS, COMPILING]),
    ("Pose", &[POSES, POSING, POSE_COPIES, PLAYBACK]),
    ("View", &[ASPECTS, ORBITS, FRAMING]),
    ("Show", &[MODES, &[X_RAY], OVERLAYS]),
    ("Help", &[HELP]),
];

/// One thing that the user can ask for.
#[derive(Clone, Copy)]
pub struct Action {
    pub label: &'static str,
    pub help: &'static str,
    /// Shortcuts such as `Ctrl+Shift+Z`, parted by spaces. Ctrl is Command on a Mac.
    keys: &'static str,
    icon: Option<Icon>,
    /// Other words that find it, such as Blender's.
    pub words: &'static str,
    enabled: fn(&App) -> bool,
    /// Why it cannot be done, when it is not enabled.
    obstacle: &'static str,
    checked: Option<fn(&App) -> bool>,
    effect: fn(&mut App),
}

impl Action {
    /// An action that is available whenever a robot is open.
    const fn new(label: &'static str, help: &'static str, effect: fn(&mut App)) -> Self {
        let enabled: fn(&App) -> bool = |app| app.start.is_none();
        Self {
            label,
            help,
            keys: "",
            icon: None,
            words: "",
            enabled,
            obstacle: "That cannot be done now.",
            checked: None,
            effect,
        }
    }

    const fn keys(self, keys: &'static str) -> Self {
        Self { keys, ..self }
    }

    const fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    const fn when(self, enabled: fn(&App) -> bool) -> Self {
        Self { enabled, ..self }
    }

    const fn needs(self, enabled: fn(&App) -> bool, obstacle: &'static str) -> Self {
        Self { obstacle, ..self.when(enabled) }
    }

    const fn words(self, words: &'static str) -> Self {
        Self { words, ..self }
    }

    const fn always(self) -> Self {
        self.when(|_| true)
    }

    const fn on_selection(self) -> Self {
        self.needs(|app| !app.state().selection.is_empty(), "Select something first.")
    }

    const fn checked(self, checked: fn(&App) -> bool) -> Self {
        Self { checked: Some(checked), ..self }
    }

    pub fn is_enabled(&self, app: &App) -> bool {
        (self.enabled)(app)
    }

    fn is_checked(&self, app: &App) -> bool {
        self.checked.is_some_and(|checked| checked(app))
    }

    /// Why it cannot be done now, if so.
    pub fn obstacle(&self, app: &App) -> Option<&'static str> {
        (!self.is_enabled(app)).then_some(if app.start.is_some() {
            "Open or start a robot first."
        } else {
            self.obstacle
        })
    }

    /// Does it, or says why it cannot be done now.
    pub fn run(&self, app: &mut App) {
        match self.obstacle(app) {
            None => (self.effect)(app),
            Some(obstacle) => app.tell(Severity::Note, format!("{}: {obstacle}", self.label.trim_end_matches('…'))),
        }
        app.context.request_repaint();
    }

    fn shortcuts(&self) -> impl Iterator<Item = KeyboardShortcut> + use<> {
        self.keys.split_whitespace().filter_map(|keys| {
            let [command, shift, alt] = ["Ctrl+", "Shift+", "Alt+"].map(|held| keys.contains(held));
            let modifiers = Modifiers { command, shift, alt, ..Modifiers::NONE };
            Some(KeyboardShortcut::new(modifiers, Key::from_name(keys.rsplit('+').next()?)?))
        })
    }

    /// Its first shortcut, as this system writes it.
    pub fn shortcut_text(&self) -> String {
        let keys = self.keys.split(' ').next().unwrap_or_default();
        if cfg!(target_os = "macos") { keys.replace("Ctrl", "Cmd") } else { keys.into() }
    }

    fn finish(&self, app: &mut App, response: egui::Response) {
        let obstacle = self.obstacle(app);
        let tip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(self.label).strong());
                if !self.keys.is_empty() {
                    widgets::key_cap(ui, &self.shortcut_text());
                }
            });
            ui.weak(self.help);
            obstacle.into_iter().for_each(|obstacle| _ = ui.label(obstacle));
        };
        if response.on_hover_ui(tip).on_disabled_hover_ui(tip).clicked() {
            self.run(app);
        }
    }

    /// Shows it as a line of a menu.
    pub fn menu_item(&self, app: &mut App, ui: &mut Ui) {
        let icon = if self.checked.is_some() { self.is_checked(app).then_some(icons::TICK) } else { self.icon };
        let button =
            egui::Button::new((egui::Atom::custom(egui::IdSalt::new("icon"), egui::vec2(18.0, 16.0)), self.label));
        let response = ui.add_enabled(self.is_enabled(app), button.shortcut_text(self.shortcut_text()));
        if let Some(icon) = icon {
            let colour = if response.enabled() { theme::TEXT } else { theme::HOVER };
            icon.paint(ui.painter(), response.rect.left_center() + egui::vec2(11.0, 0.0), 13.0, colour);
        }
        self.finish(app, response.accessible_name(self.label));
    }

    /// Shows it as its icon, or as its label if it has none.
    pub fn tool(&self, app: &mut App, ui: &mut Ui, side: f32) {
        let on = self.is_checked(app);
        let shown = ui.add_enabled_ui(self.is_enabled(app), |ui| match self.icon {
            Some(icon) => widgets::icon_button(ui, icon, self.label, side, on),
            None => ui.add(egui::Button::selectable(on, self.label).min_size(egui::vec2(0.0, side))),
        });
        self.finish(app, shown.inner);
    }

    /// Shows it as a button with this text.
    pub fn button(&self, app: &mut App, ui: &mut Ui, text: &str) {
        let response = ui.add_enabled(self.is_enabled(app), egui::Button::new(text).selected(self.is_checked(app)));
        self.finish(app, response);
    }
}

/// Makes one whole edit: at once, or for a dense robot on another thread.
fn apply(app: &mut App, name: &str, operation: fn(&mut Draft) -> Outcome) {
    if app.state().is_dense() {
        app.editor.edit_slowly(name, &app.waker, move |draft, _| operation(draft));
    } else {
        app.edit(name, operation);
    }
}

/// Every action, with the name of its menu.
pub fn all() -> impl Iterator<Item = (&'static str, &'static Action)> {
    MENUS.iter().flat_map(|&(menu, groups)| groups.iter().copied().flatten().map(move |action| (menu, action)))
}

/// The action that a key runs.
pub fn for_key(key: Key, held: Modifiers) -> Option<&'static Action> {
    let find = |held: Modifiers| {
        let is_pressed = |keys: KeyboardShortcut| keys.logical_key == key && held.matches_exact(keys.modifiers);
        all().map(|pair| pair.1).find(|action| action.shortcuts().any(is_pressed))
    };
    // Some layouts need Shift for a sign.
    let is_sign =
        matches!(key, Key::Slash | Key::Period | Key::Plus | Key::Equals | Key::OpenBracket | Key::CloseBracket);
    find(held).or_else(|| find(Modifiers { shift: false, ..held }).filter(|_| is_sign))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_shortcut_is_a_real_key_and_runs_one_action() {
        let mut shortcuts = HashSet::new();
        let mut labels = HashSet::new();
        for (_, action) in all() {
            assert!(labels.insert(action.label), "{} is in the table twice", action.label);
            assert_eq!(action.shortcuts().count(), action.keys.split_whitespace().count(), "{}", action.keys);
            assert!(action.shortcuts().all(|keys| shortcuts.insert(keys)), "{} is taken twice", action.keys);
        }
    }
}
