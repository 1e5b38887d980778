//! What an action is, and how it is shown as a menu item or a button.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers, RichText, Ui};

use crate::edit::{Draft, Outcome};
use crate::report::Severity;
use crate::session::Command;
use crate::ui::context::PanelContext;
use crate::ui::widgets::icons::{self, Icon};
use crate::ui::widgets::{self, theme};

/// Actions that belong together.
pub type Group = &'static [Action];

/// One thing that the user can ask for.
#[derive(Clone, Copy)]
pub struct Action {
    pub label: &'static str,
    pub help: &'static str,
    /// Shortcuts such as `Ctrl+Shift+Z`, parted by spaces. Ctrl is Command on a Mac.
    pub(super) keys: &'static str,
    icon: Option<Icon>,
    /// Other words that find it in the command search, such as Blender's.
    pub words: &'static str,
    enabled: fn(&PanelContext) -> bool,
    /// Why it cannot be done, when it is not enabled.
    why_disabled: &'static str,
    checked: Option<fn(&PanelContext) -> bool>,
    effect: fn(&mut PanelContext),
}

impl Action {
    /// An action that is available whenever a robot is open.
    pub(super) const fn new(label: &'static str, help: &'static str, effect: fn(&mut PanelContext)) -> Self {
        let enabled: fn(&PanelContext) -> bool = |cx| cx.is_editing();
        Self {
            label,
            help,
            keys: "",
            icon: None,
            words: "",
            enabled,
            why_disabled: "That cannot be done now.",
            checked: None,
            effect,
        }
    }

    pub(super) const fn keys(self, keys: &'static str) -> Self {
        Self { keys, ..self }
    }

    pub(super) const fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub(super) const fn when(self, enabled: fn(&PanelContext) -> bool) -> Self {
        Self { enabled, ..self }
    }

    pub(super) const fn needs(self, enabled: fn(&PanelContext) -> bool, why_disabled: &'static str) -> Self {
        Self { why_disabled, ..self.when(enabled) }
    }

    pub(super) const fn words(self, words: &'static str) -> Self {
        Self { words, ..self }
    }

    pub(super) const fn always(self) -> Self {
        self.when(|_| true)
    }

    pub(super) const fn on_selection(self) -> Self {
        self.needs(|cx| !cx.state().selection.is_empty(), "Select something first.")
    }

    pub(super) const fn checked(self, checked: fn(&PanelContext) -> bool) -> Self {
        Self { checked: Some(checked), ..self }
    }

    pub fn is_enabled(&self, cx: &PanelContext) -> bool {
        (self.enabled)(cx)
    }

    fn is_checked(&self, cx: &PanelContext) -> bool {
        self.checked.is_some_and(|checked| checked(cx))
    }

    /// Why it cannot be done now, if so.
    pub fn why_disabled(&self, cx: &PanelContext) -> Option<&'static str> {
        (!self.is_enabled(cx)).then_some(if !cx.is_editing() {
            "Open or start a robot first."
        } else {
            self.why_disabled
        })
    }

    /// Does it, or says why it cannot be done now.
    pub fn run(&self, cx: &mut PanelContext) {
        match self.why_disabled(cx) {
            None => (self.effect)(cx),
            Some(why_disabled) => {
                cx.notify(Severity::Note, format!("{}: {why_disabled}", self.label.trim_end_matches('…')))
            }
        }
        cx.egui.request_repaint();
    }

    pub(super) fn shortcuts(&self) -> impl Iterator<Item = KeyboardShortcut> + use<> {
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

    fn respond(&self, cx: &mut PanelContext, response: egui::Response) {
        let why_disabled = self.why_disabled(cx);
        let tip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(self.label).strong());
                if !self.keys.is_empty() {
                    widgets::key_cap(ui, &self.shortcut_text());
                }
            });
            ui.weak(self.help);
            why_disabled.into_iter().for_each(|why_disabled| _ = ui.label(why_disabled));
        };
        if response.on_hover_ui(tip).on_disabled_hover_ui(tip).clicked() {
            self.run(cx);
        }
    }

    /// Shows it as a line of a menu.
    pub fn menu_item(&self, cx: &mut PanelContext, ui: &mut Ui) {
        let icon = if self.checked.is_some() { self.is_checked(cx).then_some(icons::TICK) } else { self.icon };
        let button =
            egui::Button::new((egui::Atom::custom(egui::IdSalt::new("icon"), egui::vec2(18.0, 16.0)), self.label));
        let response = ui.add_enabled(self.is_enabled(cx), button.shortcut_text(self.shortcut_text()));
        if let Some(icon) = icon {
            let colour = if response.enabled() { theme::TEXT } else { theme::HOVER };
            icon.paint(ui.painter(), response.rect.left_center() + egui::vec2(11.0, 0.0), 13.0, colour);
        }
        self.respond(cx, response.accessible_name(self.label));
    }

    /// Shows it as its icon, or as its label if it has none.
    pub fn tool(&self, cx: &mut PanelContext, ui: &mut Ui, side: f32) {
        let on = self.is_checked(cx);
        let shown = ui.add_enabled_ui(self.is_enabled(cx), |ui| match self.icon {
            Some(icon) => widgets::icon_button(ui, icon, self.label, side, on),
            None => ui.add(egui::Button::selectable(on, self.label).min_size(egui::vec2(0.0, side))),
        });
        self.respond(cx, shown.inner);
    }

    /// Shows it as a button with this text.
    pub fn button(&self, cx: &mut PanelContext, ui: &mut Ui, text: &str) {
        let response = ui.add_enabled(self.is_enabled(cx), egui::Button::new(text).selected(self.is_checked(cx)));
        self.respond(cx, response);
    }
}

/// Makes one whole edit: at once, or for a dense robot on another thread.
pub fn apply(cx: &mut PanelContext, name: &str, operation: fn(&mut Draft) -> Outcome) {
    if cx.state().is_dense() {
        cx.send(Command::EditSlowly(name.into(), Box::new(move |draft, _| operation(draft))));
    } else {
        cx.edit(name, operation);
    }
}

/// Groups of actions as the lines of a menu.
pub fn menu(cx: &mut PanelContext, ui: &mut Ui, groups: &[Group]) {
    ui.set_min_width(230.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    let height = ui.ctx().content_rect().height() - 60.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            group.iter().for_each(|action| action.menu_item(cx, ui));
        }
    });
}
