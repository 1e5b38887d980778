//! The tab of statistics. One that is not set shows the value of the robot that is replaced.

use eframe::egui::{Align, Layout, RichText, Ui, vec2};

use crate::edit::ops;
use crate::game::{Game, POWERUP_NAMES};
use crate::model::{Behaviour, Loot, LootKind, PerDifficulty, Stats};
use crate::report::listed;
use crate::ui::app::App;
use crate::ui::{actions, icons, theme, widgets};

const DIFFICULTIES: [&str; 5] = ["Trainee", "Rookie", "Hotshot", "Ace", "Insane"];
const BEHAVIOURS: [&str; 7] = ["Still", "Normal", "Get behind", "Run away", "Snipe", "Station", "Follow"];
/// In Descent 2's table, for when no game is at hand.
const WEAPONS: usize = 62;
const NAME_WIDTH: f32 = 104.0;
const RESET_WIDTH: f32 = 20.0;

/// Where one statistic is kept.
type Field<T> = fn(&mut Stats) -> &mut Option<T>;

/// The statistics as they are being changed in this frame.
struct Form {
    own: Stats,
    usual: Stats,
    /// The name of the statistic that was changed.
    changed: Option<&'static str>,
}

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.add_space(2.0);
    let (game, host) = (app.library.stock.clone(), app.host());
    let usual = host.and_then(|host| game.tables.robot(host)).map(|(record, _)| record.stats());
    ui.horizontal(|ui| {
        ui.weak(host.map_or("Defaults need Descent 2.".into(), |host| format!("Defaults are robot {host}'s.")));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| actions::INTO_MISSION.button(app, ui, "Choose…"));
    });
    let mut form = Form { own: app.state().robot.stats.clone(), usual: usual.unwrap_or_default(), changed: None };
    form.own.faults().iter().for_each(|fault| _ = ui.colored_label(theme::ERROR, format!("Out of range: {fault}.")));
    form.body(ui);
    form.attack(ui, &game);
    form.movement(ui);
    form.loot(ui, &game);
    if let Some(name) = form.changed {
        app.adjust(name, |draft| ops::set_stats(draft, form.own));
    }
}

fn number(ui: &mut Ui, name: &str, value: f64, speed: f64) -> Option<f64> {
    widgets::number(ui, name, value, ui.available_width(), speed)
}

/// A list of `choices`, of which the one at `place` is shown.
fn pick(ui: &mut Ui, name: &str, place: usize, choices: &[String]) -> Option<usize> {
    let shown = choices.get(place).cloned().unwrap_or_else(|| "One that the game lacks".into());
    widgets::choose(ui, name, &shown, ui.available_width(), choices.iter().cloned())
}

fn weapon_names(game: &Game) -> Vec<String> {
    let records = game.tables.robots.iter().filter(|(_, record)| record.model_slot().is_some() && record.shoots());
    let armed: Vec<(usize, Option<u8>)> = records.map(|(&robot, record)| (robot, record.stats().weapon)).collect();
    let name = |weapon: usize| match armed.iter().filter(|it| it.1 == Some(weapon as u8)).collect::<Vec<_>>() {
        users if users.is_empty() => weapon.to_string(),
        users => format!("{weapon}, as robot {}", listed(users.iter().take(3).map(|user| user.0))),
    };
    let count = Some(game.tables.surroundings.weapons).filter(|&count| count > 0).unwrap_or(WEAPONS);
    (0..count.min(i8::MAX as usize)).map(name).collect()
}

impl Form {
    /// A line with the name, what `edit` draws, and a button that takes a set value back. Returns the value.
    /// `start` is what it gets when it is first set and there is no robot to take it from.
    fn line<T: Copy>(
        &mut self,
        ui: &mut Ui,
        (name, help): (&'static str, &str),
        (field, start): (Field<T>, T),
        edit: impl FnOnce(&mut Ui, T) -> Option<T>,
    ) -> Option<T> {
        let (own, usual) = (*field(&mut self.own), *field(&mut self.usual));
        ui.horizontal(|ui| {
            let label = RichText::new(name).color(if own.is_some() { theme::SELECTED } else { theme::WEAK });
            cell(ui, NAME_WIDTH, |ui| ui.label(label).on_hover_text(help));
            let new = cell(ui, ui.available_width() - RESET_WIDTH - 6.0, |ui| match own.or(usual) {
                Some(value) => edit(ui, value),
                None => ui.button("Set").accessible_name(format!("Set {name}")).clicked().then_some(start),
            });
            let reset =
                |ui: &mut Ui| widgets::icon_button(ui, icons::UNDO, &format!("Reset {name}"), RESET_WIDTH, false);
            if new.is_some() || own.is_some() && reset(ui).on_hover_text("Keep the replaced robot's.").clicked() {
                self.set(name, field, new);
            }
        });
        own.or(usual)
    }

    fn set<T>(&mut self, name: &'static str, field: Field<T>, value: Option<T>) {
        (*field(&mut self.own), self.changed) = (value, Some(name));
    }

    /// A statistic with a value for each difficulty. `step` is what a drag changes it by, and 1 makes it whole.
    fn five(
        &mut self,
        ui: &mut Ui,
        (name, unit): (&'static str, &str),
        field: Field<PerDifficulty>,
        start: f64,
        step: f64,
    ) {
        let help = format!("For {}.", listed(DIFFICULTIES));
        let unit = |ui: &mut Ui, _| {
            ui.label(RichText::new(unit).small().color(theme::WEAK));
            None
        };
        let Some(mut values) = self.line(ui, (name, &help), (field, PerDifficulty([start; 5])), unit) else { return };
        ui.add_space(-4.0);
        ui.horizontal(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 2.0);
            let width = ((ui.available_width() - 12.0) / 5.0).floor();
            for (place, level) in DIFFICULTIES.into_iter().enumerate() {
                let shown =
                    ui.scope(|ui| widgets::number(ui, &format!("{name}, {level}"), values.0[place], width, step / 4.0));
                shown.response.on_hover_text(level);
                if let Some(value) = shown.inner {
                    values.0[place] = if step == 1.0 { value.round() } else { value };
                    self.set(name, field, Some(values));
                }
            }
        });
    }

    fn body(&mut self, ui: &mut Ui) {
        let strength = ("Strength", "The damage that destroys it. A level 1 laser bolt does 10.");
        self.line(ui, strength, (|it| &mut it.strength, 50.0), |ui, value| number(ui, "Strength", value, 0.5));
        let mass = ("Mass", "The player's ship has 4.");
        self.line(ui, mass, (|it| &mut it.mass, 4.0), |ui, value| number(ui, "Mass", value, 0.05));
        self.line(ui, ("Score", "Points for destroying it, up to 32767."), (|it| &mut it.score, 500), |ui, value| {
            number(ui, "Score", value.into(), 5.0).map(|value| value.round() as i16)
        });
        let behaviour = ("Behaviour", "When a generator makes it. A level sets this for each robot placed in it.");
        self.line(ui, behaviour, (|it| &mut it.behaviour, Behaviour::Normal), |ui, value| {
            pick(ui, "Behaviour", value as usize, &BEHAVIOURS.map(String::from)).map(|place| Behaviour::ALL[place])
        });
    }

    fn attack(&mut self, ui: &mut Ui, game: &Game) {
        widgets::heading(ui, "Attack");
        self.line(
            ui,
            ("Attacks by", "Clawing robots charge at the player."),
            (|it| &mut it.melee, false),
            |ui, value| {
                pick(ui, "Attacks by", value.into(), &["Shooting".into(), "Clawing".into()]).map(|place| place == 1)
            },
        );
        let weapons = weapon_names(game);
        self.line(ui, ("Weapon", "Its number in the game's table."), (|it| &mut it.weapon, 0), |ui, value| {
            pick(ui, "Weapon", value.into(), &weapons).map(|place| place as u8)
        });
        let choices = [&["None".into()], &weapons[..]].concat();
        self.line(ui, ("Second weapon", "Gun 0 fires it."), (|it| &mut it.second_weapon, -1), |ui, value: i8| {
            let place = usize::try_from(value).map_or(0, |weapon| weapon + 1);
            pick(ui, "Second weapon", place, &choices).map(|place| place as i8 - 1)
        });
        ui.label(RichText::new("Rows of five run from Trainee to Insane.").small().color(theme::WEAK));
        self.five(ui, ("Fire wait", "seconds between bursts"), |it| &mut it.fire_wait, 2.0, 0.04);
        self.five(ui, ("Burst", "shots"), |it| &mut it.burst, 1.0, 1.0);
    }

    fn movement(&mut self, ui: &mut Ui) {
        widgets::heading(ui, "Movement");
        self.five(ui, ("Speed", "units a second; a cube is 20"), |it| &mut it.speed, 30.0, 2.0);
        self.five(ui, ("Turn time", "seconds"), |it| &mut it.turn_time, 1.0, 0.04);
        self.five(ui, ("Evasion", "0 to about 6"), |it| &mut it.evasion, 1.0, 1.0);
        self.five(ui, ("Field of view", "degrees from straight ahead"), |it| &mut it.field_of_view, 60.0, 2.0);
    }

    fn loot(&mut self, ui: &mut Ui, game: &Game) {
        widgets::heading(ui, "When destroyed");
        let powerups = (0..).zip(POWERUP_NAMES).filter(|(_, name)| !name.is_empty());
        let powerups = powerups.map(|(id, name)| ((LootKind::Powerup, id), name.to_owned()));
        let robots =
            game.robots().into_iter().map(|it| ((LootKind::Robot, it.robot as u8), format!("Robot {}", it.robot)));
        let (things, names): (Vec<_>, Vec<_>) = powerups.chain(robots).unzip();
        let (field, start): (Field<Loot>, _) =
            (|it| &mut it.drop, Loot { kind: LootKind::Powerup, id: 1, count: 1, chance: 50.0 });
        let shown = self.line(ui, ("Drops", "A powerup, or more robots."), (field, start), |ui, loot| {
            let other = || format!("{:?} {}", loot.kind, loot.id);
            let now =
                things.iter().position(|it| *it == (loot.kind, loot.id)).map_or_else(other, |it| names[it].clone());
            let now = if loot.count == 0 { "Nothing".into() } else { now };
            let choices = std::iter::once("Nothing".into()).chain(names.iter().cloned());
            let Some(place) = widgets::choose(ui, "Drops", &now, ui.available_width(), choices)?.checked_sub(1) else {
                return Some(Loot { count: 0, ..loot });
            };
            let ((kind, id), amounts) = (things[place], if loot.count == 0 { start } else { loot });
            Some(Loot { kind, id, ..amounts })
        });
        let Some(loot) = shown.filter(|loot| loot.count > 0) else { return };
        let amount = |ui: &mut Ui, name: &str, value: f64, speed: f64| {
            let line = ui.horizontal(|ui| {
                cell(ui, NAME_WIDTH, |ui| ui.weak(name));
                cell(ui, ui.available_width() - RESET_WIDTH - 6.0, |ui| number(ui, name, value, speed))
            });
            line.inner
        };
        if let Some(count) = amount(ui, "At most", loot.count.into(), 0.05) {
            self.set("Drops", field, Some(Loot { count: count.round() as u8, ..loot }));
        }
        if let Some(chance) = amount(ui, "Chance, %", loot.chance, 0.5) {
            self.set("Drops", field, Some(Loot { chance, ..loot }));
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
