//! The dialog that finds any action by its name.

use eframe::egui::{self, Key, Modifiers, Ui};

use crate::ui::actions::{self, Action};
use crate::ui::context::PanelContext;
use crate::ui::widgets;

#[derive(Debug, Default)]
pub struct CommandSearch {
    query: String,
    cursor: usize,
    /// The text that the field started with. It is part of the field's id, so that egui puts the caret at its end.
    opening: &'static str,
}

/// The actions that match every word of the query. Matches in the name come first, then in the other words, then in the
/// help. Being enabled only settles ties, so that Enter never runs a worse match in place of a disabled one.
fn matches(cx: &PanelContext, query: &str) -> Vec<&'static Action> {
    let query = query.trim().to_lowercase().replace("color", "colour").replace("center", "centre");
    let words =
        |text: &str| text.to_lowercase().split(|it: char| !it.is_alphanumeric()).map(String::from).collect::<Vec<_>>();
    let wanted: Vec<String> = words(&query).into_iter().filter(|word| !word.is_empty()).collect();
    let has_all = |text: &str, is_match: fn(&str, &str) -> bool| {
        let words = words(text);
        wanted.iter().all(|wanted| words.iter().any(|word| is_match(word, wanted)))
    };
    let rank = |(menu, action): (&str, &'static Action)| {
        let label = action.label.trim_end_matches('…').to_lowercase();
        let named = format!("{} {}", action.label, action.words);
        let tests = [
            label == query,
            has_all(action.words, |word, wanted| word == wanted),
            label.starts_with(&query),
            has_all(&label, |word, wanted| word.starts_with(wanted)),
            has_all(&named, |word, wanted| word.starts_with(wanted)),
            has_all(&format!("{menu} {named} {}", action.help), |word, wanted| {
                word.trim_end_matches('s') == wanted.trim_end_matches('s')
            }),
        ];
        Some(((tests.iter().position(|&passed| passed)?, !action.is_enabled(cx)), action))
    };
    let mut found: Vec<_> = actions::all().filter_map(rank).collect();
    found.sort_by_key(|pair| pair.0);
    found.into_iter().map(|pair| pair.1).collect()
}

impl CommandSearch {
    pub fn searching(opening: &'static str) -> Self {
        Self { query: opening.into(), cursor: 0, opening }
    }

    /// Returns the action that was chosen.
    pub fn show(&mut self, cx: &PanelContext, ui: &mut Ui) -> Option<&'static Action> {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|it| it.consume_key(Modifiers::NONE, key)));
        let field = egui::TextEdit::singleline(&mut self.query)
            .id_salt(self.opening)
            .hint_text("Search commands")
            .margin(6)
            .desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Command");
        field.request_focus();
        let found = matches(cx, &self.query);
        let moved = (self.cursor + usize::from(down)).saturating_sub(usize::from(up));
        self.cursor = if field.changed() { 0 } else { moved.min(found.len().saturating_sub(1)) };
        let mut chosen = found.get(self.cursor).copied().filter(|_| enter);
        egui::ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (index, &action) in found.iter().enumerate() {
                let row = |ui: &mut Ui| {
                    widgets::list_row(ui, None, action.label, &action.shortcut_text(), index == self.cursor)
                };
                let response = ui.add_enabled_ui(action.is_enabled(cx), row).inner;
                if index == self.cursor && (up || down || field.changed()) {
                    response.scroll_to_me(None);
                }
                chosen = response.clicked().then_some(action).or(chosen);
            }
        });
        ui.separator();
        ui.add(
            egui::Label::new(
                egui::RichText::new(
                    found
                        .get(self.cursor)
                        .map_or("No command has those words.", |it| it.why_disabled(cx).unwrap_or(it.help)),
                )
                .weak(),
            )
            .truncate(),
        );
        chosen
    }
}
