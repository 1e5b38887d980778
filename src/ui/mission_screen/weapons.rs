//! The page of the mission view with a form for each weapon that the recipe adds.

use eframe::egui::{self, RichText, Ui};
use toml_edit::Value;

use crate::format::vham::slots;
use crate::format::weapon::{FIELDS, FieldKind, WeaponField};
use crate::game::Game;
use crate::mission::{RecipeText, WeaponEntry};
use crate::model::{Difficulty, Span, WeaponValue, names};
use crate::session::{Command, MissionCommand, MissionPlan, Purpose, name_of};
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, theme};

const WIDTH: f32 = 200.0;

#[derive(Default)]
pub struct WeaponForms {
    /// A weapon's index, a key and its value while that is dragged. It is written when the pointer lets go.
    dragged: Option<(usize, &'static str, WeaponValue)>,
}

impl WeaponForms {
    pub fn show(&mut self, cx: &mut PanelContext, mission: &MissionPlan, ui: &mut Ui) {
        let weapons = &mission.open.recipe.weapons;
        ui.horizontal(|ui| {
            if weapons.len() < slots::WEAPONS.len() && ui.button("Add a weapon").clicked() {
                cx.send(Command::Mission(MissionCommand::AddWeapon));
            }
            ui.weak("A robot fires it once you choose it as that robot's Weapon.");
        });
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, weapon) in weapons.iter().enumerate() {
                ui.separator();
                ui.push_id(index, |ui| self.form(cx, ui, &mission.open.game, index, weapon));
            }
        });
        if let Some((index, key, value)) = self.dragged.take_if(|_| !ui.input(|input| input.pointer.any_down())) {
            cx.send(Command::Mission(MissionCommand::SetWeaponKey(index, key, Some(as_toml(value)))));
        }
    }

    fn form(&mut self, cx: &mut PanelContext, ui: &mut Ui, game: &Game, index: usize, weapon: &WeaponEntry) {
        let design = &weapon.design;
        let set = |key, value| Command::Mission(MissionCommand::SetWeaponKey(index, key, value));
        ui.set_max_width(ui.available_width().min(520.0));
        if let Some(name) = widgets::row(ui, "Name", |ui| widgets::text(ui, "Weapon's name", &design.name, false).1) {
            cx.send(Command::Mission(MissionCommand::RenameWeapon(index, name)));
        }
        let base = game.base_of(design).ok();
        let stock = usable_weapons(game);
        let shown = base.map_or(String::new(), |(number, _)| names::WEAPONS.label(number));
        let labels = stock.iter().map(|&number| names::WEAPONS.label(number));
        if let Some(chosen) = widgets::row(ui, "Based on", |ui| widgets::choose(ui, "Based on", &shown, WIDTH, labels))
        {
            cx.send(set("based_on", Some(RecipeText::weapon_value(stock[chosen]))));
        }
        widgets::row(ui, "Model", |ui| {
            if ui.button(weapon.source.as_deref().map_or("Give it a model…".into(), name_of)).clicked() {
                cx.ask_for_path(Purpose::WeaponModel(index));
            }
            if weapon.source.is_some() && ui.button("Use the stock look").clicked() {
                cx.send(set("source", None));
            }
            if ui.button("Remove the weapon").clicked() {
                cx.send(Command::Mission(MissionCommand::RemoveWeapon(index)));
            }
        });
        let Some(record) = game.weapon_record(design).ok().or(base.map(|(_, record)| record.clone())) else { return };
        for field in FIELDS {
            let is_own = design.values.contains_key(field.key);
            let dragged = self.dragged.as_ref().filter(|dragged| (dragged.0, dragged.1) == (index, field.key));
            let value = dragged.map_or_else(|| record.get(field), |dragged| dragged.2.clone());
            let name = field.key[..1].to_uppercase() + &field.key[1..].replace('_', " ");
            ui.horizontal(|ui| {
                let label = RichText::new(&name).color(if is_own { theme::SELECTED } else { theme::WEAK });
                ui.allocate_ui_with_layout(
                    [90.0, 20.0].into(),
                    egui::Layout::left_to_right(egui::Align::Center),
                    |ui| {
                        ui.set_width(90.0);
                        ui.label(label).on_hover_text(field.help);
                    },
                );
                if let Some(value) = edit(ui, game, &name, field, value) {
                    self.dragged = Some((index, field.key, value));
                }
                if is_own
                    && widgets::icon_button(ui, widgets::icons::UNDO, &format!("Reset {name}"), 20.0, false).clicked()
                {
                    cx.send(set(field.key, None));
                }
            });
        }
    }
}

fn usable_weapons(game: &Game) -> Vec<usize> {
    (0..game.tables.surroundings.weapons.len()).filter(|&number| game.unusable_weapon(number).is_none()).collect()
}

/// Shows one value, and returns a new one.
fn edit(ui: &mut Ui, game: &Game, name: &str, field: &WeaponField, value: WeaponValue) -> Option<WeaponValue> {
    let number = |ui: &mut Ui, name: &str, value: f64, width: f32, span: Span| {
        let new = widgets::number(ui, name, value, width, span.usual / 100.0)?.clamp(span.least, span.most);
        Some(if span.whole { new.round() } else { new })
    };
    match (field.kind, value) {
        (FieldKind::Number(span) | FieldKind::Whole(span), WeaponValue::Number(value)) => {
            number(ui, name, value, WIDTH, span).map(WeaponValue::Number)
        }
        (FieldKind::Five(span), WeaponValue::Five(values)) => {
            let mut new = values;
            for (value, difficulty) in new.iter_mut().zip(Difficulty::ALL) {
                *value = number(ui, &format!("{name}, {}", difficulty.name()), *value, 56.0, span).unwrap_or(*value);
            }
            (new != values).then_some(WeaponValue::Five(new))
        }
        (_, WeaponValue::Switch(mut on)) => {
            ui.checkbox(&mut on, "").accessible_name(name).changed().then_some(WeaponValue::Switch(on))
        }
        (FieldKind::Keyword(words), WeaponValue::Name(now)) => {
            let chosen = widgets::choose(ui, name, &now, WIDTH, words.iter().map(|word| word.to_string()))?;
            Some(WeaponValue::Name(words[chosen].into()))
        }
        (kind, WeaponValue::Number(now)) => {
            let entries: Vec<(usize, String)> = match kind {
                FieldKind::Sound => game.sounds().map(|(sound, name)| (sound, format!("{sound} {name}"))).collect(),
                FieldKind::Clip => {
                    game.tables.surroundings.clips.iter().map(|&it| (it, format!("Clip {it}"))).collect()
                }
                _ => usable_weapons(game).into_iter().map(|it| (it, names::WEAPONS.label(it))).collect(),
            };
            let entries = entries.into_iter().map(|(number, label)| (number as f64, label));
            let choices = Vec::from_iter([(-1.0, "None".to_string())].into_iter().chain(entries));
            let shown =
                choices.iter().find(|choice| choice.0 == now).map_or(now.to_string(), |choice| choice.1.clone());
            let chosen = widgets::choose(ui, name, &shown, WIDTH, choices.iter().map(|choice| choice.1.clone()))?;
            Some(WeaponValue::Number(choices[chosen].0))
        }
        _ => None,
    }
}

fn as_toml(value: WeaponValue) -> Value {
    let number = |number: f64| if number.fract() == 0.0 { Value::from(number as i64) } else { number.into() };
    match value {
        WeaponValue::Switch(on) => on.into(),
        WeaponValue::Number(value) => number(value),
        WeaponValue::Five(values) => values.map(number).into_iter().collect(),
        WeaponValue::Name(name) => name.into(),
    }
}
