//! The form for a robot's statistics, with a line for each row of their table.

use eframe::egui::{Align, Layout, RichText, Ui, vec2};

use super::{icons, theme};
use crate::game::{Edition, Game};
use crate::model::{
    Access, Behaviour, Boss, Difficulty, Field, Loot, LootKind, PerDifficulty, Sound, Span, Statistic, Stats, WeaponId,
    names,
};
use crate::ui::widgets;

const BEHAVIOURS: [&str; 7] = ["Still", "Normal", "Get behind", "Run away", "Snipe", "Station", "Follow"];
const NAME_WIDTH: f32 = 104.0;
const RESET_WIDTH: f32 = 20.0;
const FIRST_LOOT: Loot = Loot { kind: LootKind::Powerup, id: 1, count: 1, chance: 50.0 };

/// The statistics as they are being changed in this frame.
struct StatsForm<'a> {
    game: &'a Game,
    /// The names of the added weapons that may be chosen.
    weapons: &'a [String],
    own: Stats,
    usual: Stats,
    /// The name of the statistic that was changed.
    changed: Option<&'static str>,
}

/// Shows the statistics `own`, with the values of `usual` for those that are not set. If one is changed, returns its
/// name and the new statistics. `weapons` are the names of the added weapons that may be chosen.
pub fn show(ui: &mut Ui, game: &Game, weapons: &[String], own: &Stats, usual: Stats) -> Option<(&'static str, Stats)> {
    let is_added_weapon =
        |key: &str| own.added_weapons().any(|(own_key, name)| own_key == key && weapons.contains(name));
    let checked = own.clone().keeping(|key| !is_added_weapon(key));
    let faults = if game.edition == Edition::None {
        own.faults()
    } else {
        game.resolve_stats(&checked).err().unwrap_or_default()
    };
    let mut form = StatsForm { game, weapons, own: own.clone(), usual, changed: None };
    for group in Stats::TABLE.chunk_by(|a, b| a.group == b.group) {
        widgets::heading(ui, group[0].group);
        for line in group.iter().filter(|line| game.reads_statistic(line.key)) {
            form.statistic(ui, line);
            for fault in faults.iter().filter(|fault| fault.key == line.key) {
                ui.colored_label(theme::ERROR, format!("Refused: {}.", fault.reason.replace('_', " ")));
            }
        }
    }
    form.changed.map(|name| (name, form.own))
}

/// A list of the game's robots. Returns the one that was chosen to take all statistics from.
pub fn copy_from(ui: &mut Ui, game: &Game) -> Option<usize> {
    const NAME: &str = "Copy statistics from…";
    let robots = game.robots();
    let labels = robots.iter().map(|info| format!("{} {}", info.robot, info.name.unwrap_or("added")));
    widgets::choose(ui, NAME, NAME, ui.available_width(), labels).map(|index| robots[index].robot)
}

fn number(ui: &mut Ui, name: &str, value: f64, width: f32, span: Span) -> Option<f64> {
    // Dragging by a hundred screen points changes the value by about its usual size.
    let speed = (span.usual / 100.0).max(if span.whole { 0.05 } else { 0.0 });
    widgets::number(ui, name, value, width, speed).map(|value| if span.whole { value.round() } else { value })
}

/// A list of values with their names. `other` names the present value if the list lacks it.
fn pick<T: PartialEq>(ui: &mut Ui, name: &str, now: &T, other: String, mut choices: Vec<(T, String)>) -> Option<T> {
    let shown = choices.iter().find(|choice| choice.0 == *now).map_or(other, |choice| choice.1.clone());
    let place = widgets::choose(ui, name, &shown, ui.available_width(), choices.iter().map(|it| it.1.clone()))?;
    Some(choices.swap_remove(place).0)
}

impl StatsForm<'_> {
    fn statistic(&mut self, ui: &mut Ui, line: &Statistic) {
        let game = self.game;
        let added = self.weapons;
        let name = line.label;
        let none = |allowed: bool| allowed.then(|| (-1, "None".to_owned()));
        match line.field {
            Field::Number(at, span) => {
                self.line(ui, line, at, span.usual, |ui, value| number(ui, name, value, ui.available_width(), span));
            }
            Field::Whole(at, span) => {
                self.line(ui, line, at, span.usual as i32, |ui, value| {
                    number(ui, name, value.into(), ui.available_width(), span).map(|value| value as i32)
                });
            }
            Field::Five(at, span) => self.five(ui, line, at, span),
            Field::Switch(at) => {
                self.line(ui, line, at, true, |ui, mut on| {
                    ui.checkbox(&mut on, "").accessible_name(name).changed().then_some(on)
                });
            }
            Field::Weapon(at, span) => {
                self.line(ui, line, at, WeaponId::Number(span.usual as i16), |ui, now| {
                    let count = game.tables.surroundings.weapons.len().max(names::WEAPONS.iter().count());
                    let usable = (0..=count).filter(|&weapon| match game.edition {
                        Edition::None => names::WEAPONS.get(weapon).is_some(),
                        _ => game.unusable_weapon(weapon).is_none(),
                    });
                    let stock = usable.filter(|weapon| !game.tables.weapon_names.contains_key(weapon));
                    let stock = stock.map(|weapon| (weapon as i16, names::WEAPONS.label(weapon)));
                    let stock = none(span.least < 0.0)
                        .into_iter()
                        .chain(stock)
                        .map(|(it, label)| (WeaponId::Number(it), label));
                    let added = added.iter().map(|name| (WeaponId::Added(name.clone()), name.clone()));
                    let other = match &now {
                        WeaponId::Added(name) => name.clone(),
                        number => number.number().map_or_else(String::new, |weapon| game.weapon_label(weapon)),
                    };
                    pick(ui, name, &now, other, added.chain(stock).collect())
                });
            }
            Field::Explosion(at) => {
                self.line(ui, line, at, 0, |ui, now| {
                    let clips =
                        game.tables.surroundings.clips.iter().map(|&clip| (clip as i16, format!("Clip {clip}")));
                    let choices = none(true).into_iter().chain(clips).collect();
                    pick(ui, name, &(now as i16), format!("Clip {now}"), choices).map(i32::from)
                });
            }
            Field::Sound(at) => {
                self.line(ui, line, at, Sound::NONE, |ui, now| {
                    let sounds = game.sounds().map(|(sound, name)| (sound as i16, format!("{sound} {name}")));
                    let choices = none(true).into_iter().chain(sounds).map(|it| (Sound::Number(it.0), it.1)).collect();
                    let other = match &now {
                        Sound::Number(number) => number.to_string(),
                        Sound::Name(name) => name.clone(),
                    };
                    pick(ui, name, &now, other, choices)
                });
            }
            Field::Behaviour(at) => {
                self.line(ui, line, at, Behaviour::Normal, |ui, now| {
                    let choices = Behaviour::ALL.into_iter().zip(BEHAVIOURS.map(String::from)).collect();
                    pick(ui, name, &now, String::new(), choices)
                });
            }
            Field::Boss(at) => {
                self.line(ui, line, at, 0, |ui, now| {
                    let choices = Boss::ALL.map(|boss| (boss.code, format!("{} {}", boss.code, boss.summary)));
                    pick(ui, name, &now, now.to_string(), choices.into())
                });
            }
            Field::Drop(at) => self.loot(ui, line, at),
        }
    }

    /// Shows a statistic's name, the field that `edit` draws, and a button that resets it. Returns the value that is
    /// shown. `start` is the value that it gets when it is first set and no replaced robot has one.
    fn line<T: Clone>(
        &mut self,
        ui: &mut Ui,
        &Statistic { label: name, help, .. }: &Statistic,
        at: Access<T>,
        start: T,
        edit: impl FnOnce(&mut Ui, T) -> Option<T>,
    ) -> Option<T> {
        let is_own = at(&mut self.own).is_some();
        let shown = at(&mut self.own).clone().or_else(|| at(&mut self.usual).clone());
        ui.horizontal(|ui| {
            let label = RichText::new(name).color(if is_own { theme::SELECTED } else { theme::WEAK });
            cell(ui, NAME_WIDTH, |ui| ui.label(label).on_hover_text(help));
            let new = cell(ui, ui.available_width() - RESET_WIDTH - 6.0, |ui| match shown.clone() {
                Some(value) => edit(ui, value),
                None => ui.button("Set").accessible_name(format!("Set {name}")).clicked().then_some(start),
            });
            let reset =
                |ui: &mut Ui| widgets::icon_button(ui, icons::UNDO, &format!("Reset {name}"), RESET_WIDTH, false);
            if new.is_some() || is_own && reset(ui).on_hover_text("Keep the replaced robot's.").clicked() {
                self.set(name, at, new);
            }
        });
        shown
    }

    fn set<T>(&mut self, name: &'static str, at: Access<T>, value: Option<T>) {
        *at(&mut self.own) = value;
        self.changed = Some(name);
    }

    /// A statistic with a value for each difficulty.
    fn five(&mut self, ui: &mut Ui, line: &Statistic, at: Access<PerDifficulty>, span: Span) {
        let order = |ui: &mut Ui, _| {
            ui.label(RichText::new("Trainee to Insane").small().color(theme::WEAK));
            None
        };
        let Some(mut values) = self.line(ui, line, at, PerDifficulty([span.usual; 5]), order) else { return };
        ui.add_space(-4.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 2.0;
            let width = ((ui.available_width() - 12.0) / 5.0).floor();
            for (place, level) in Difficulty::ALL.map(Difficulty::name).into_iter().enumerate() {
                let name = format!("{}, {level}", line.label);
                let shown = ui.scope(|ui| number(ui, &name, values.0[place], width, span));
                shown.response.on_hover_text(format!("{level}. {}", line.help));
                if let Some(value) = shown.inner {
                    values.0[place] = value;
                    self.set(line.label, at, Some(values));
                }
            }
        });
    }

    fn loot(&mut self, ui: &mut Ui, line: &Statistic, at: Access<Loot>) {
        let game = self.game;
        let shown = self.line(ui, line, at, FIRST_LOOT, |ui, loot| {
            let exists = |id: &usize| game.edition == Edition::None || game.tables.surroundings.powerups.contains(id);
            let powerups = names::POWERUPS.iter().filter(|it| exists(&it.0));
            let powerups = powerups.map(|(id, name)| (Some((LootKind::Powerup, id as u8)), name.to_owned()));
            let robots = game.robots().into_iter().map(|it| it.robot);
            let robots =
                robots.map(|id| (Some((LootKind::Robot, id as u8)), format!("Robot {}", names::ROBOTS.label(id))));
            let choices = [(None, "Nothing".to_owned())].into_iter().chain(powerups).chain(robots).collect();
            let now = Some((loot.kind, loot.id)).filter(|_| loot.count > 0);
            let amounts = if loot.count == 0 { FIRST_LOOT } else { loot };
            let chosen = pick(ui, line.label, &now, loot.kind.names().phrase(loot.id.into()), choices)?;
            Some(chosen.map_or(Loot { count: 0, ..loot }, |(kind, id)| Loot { kind, id, ..amounts }))
        });
        let Some(loot) = shown.filter(|loot| loot.count > 0) else { return };
        let amount = |ui: &mut Ui, name: &str, value: f64, speed: f64| {
            let line = ui.horizontal(|ui| {
                cell(ui, NAME_WIDTH, |ui| ui.weak(name));
                let width = ui.available_width() - RESET_WIDTH - 6.0;
                cell(ui, width, |ui| widgets::number(ui, name, value, width, speed))
            });
            line.inner
        };
        if let Some(count) = amount(ui, "At most", loot.count.into(), 0.05) {
            self.set(line.label, at, Some(Loot { count: count.round() as u8, ..loot }));
        }
        if let Some(chance) = amount(ui, "Chance, %", loot.chance, 0.5) {
            self.set(line.label, at, Some(Loot { chance, ..loot }));
        }
    }
}

/// One column of a line.
fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let filled = |ui: &mut Ui| {
        ui.set_width(width);
        contents(ui)
    };
    ui.allocate_ui_with_layout(vec2(width, 22.0), Layout::left_to_right(Align::Center), filled).inner
}
