//! The page of the mission view that shows all robots' figures side by side, and lets them be edited.

use eframe::egui::{self, RichText, Ui};

use crate::game::{BalanceRow, Game, MAIN_WEAPONS};
use crate::model::{Difficulty, Replaced, Stats};
use crate::report::{listed, plain};
use crate::session::{Command, MissionCommand, MissionPlan};
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, theme};

const NAME_WIDTH: f32 = 150.0;
const CELL_WIDTH: f32 = 58.0;
const ROW_HEIGHT: f32 = 22.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Column {
    Robot,
    Strength,
    Speed,
    /// The hits to kill, with the weapon at this index of [`MAIN_WEAPONS`].
    Hits(usize),
    Damage,
    #[default]
    Placed,
}

impl Column {
    fn all() -> impl Iterator<Item = Self> {
        let hits = (0..MAIN_WEAPONS.len()).map(Self::Hits);
        [Self::Robot, Self::Strength, Self::Speed].into_iter().chain(hits).chain([Self::Damage, Self::Placed])
    }

    fn name(self) -> &'static str {
        match self {
            Self::Robot => "robot",
            Self::Strength => "strength",
            Self::Speed => "speed",
            Self::Hits(weapon) => MAIN_WEAPONS[weapon].1,
            Self::Damage => "damage/s",
            Self::Placed => "placed",
        }
    }

    fn value(self, row: &BalanceRow) -> Option<f64> {
        match self {
            Self::Robot => Some(row.robot as f64),
            Self::Strength => row.balance.strength,
            Self::Speed => row.balance.speed,
            Self::Hits(weapon) => row.balance.hits_to_kill.get(MAIN_WEAPONS[weapon].1).map(|&hits| hits as f64),
            Self::Damage => row.balance.damage_per_second,
            Self::Placed => Some(row.placed.values().sum::<usize>() as f64),
        }
    }

    /// The statistics that give a row this value.
    fn statistics(self, row: &BalanceRow, value: f64, game: &Game, difficulty: Difficulty) -> Option<Stats> {
        let now = game.tables.robots.get(&row.robot)?.stats();
        let mut stats = Stats::default();
        match self {
            Self::Strength => stats.strength = Some(value),
            Self::Hits(weapon) => {
                stats.strength = game.strength_for(MAIN_WEAPONS[weapon].0, value.round() as usize, difficulty)
            }
            Self::Speed => stats.speed.insert(now.speed?).0[difficulty as usize] = value,
            Self::Damage if value > 0.0 => {
                let wait = &mut stats.fire_wait.insert(now.fire_wait?).0[difficulty as usize];
                *wait = (*wait * self.value(row).filter(|&old| old > 0.0)? / value * 1e3).round() / 1e3;
            }
            Self::Robot | Self::Damage | Self::Placed => return None,
        }
        Some(stats)
    }
}

#[derive(Default)]
pub struct BalanceSheet {
    difficulty: Difficulty,
    sorted_by: Column,
    is_ascending: bool,
    rows: Vec<BalanceRow>,
    /// The plan, level and difficulty that the rows are of.
    rows_are_of: Option<(u64, Option<String>, Difficulty)>,
    /// A cell and its value while that is dragged. It is written when the pointer lets go.
    dragged: Option<(BalanceRow, Column, f64)>,
}

impl BalanceSheet {
    pub fn show(&mut self, cx: &mut PanelContext, mission: &MissionPlan, selected: &mut Option<Replaced>, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let names = Difficulty::ALL.iter().map(|difficulty| difficulty.name().to_string());
            if let Some(chosen) = widgets::choose(ui, "Difficulty", self.difficulty.name(), 110.0, names) {
                self.difficulty = Difficulty::ALL[chosen];
            }
            ui.weak("Under each weapon are the hits that destroy the robot.");
        });
        self.update_rows(mission);
        egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 2.0;
            ui.horizontal(|ui| Column::all().for_each(|column| self.heading(ui, column)));
            egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, shown| {
                for index in shown {
                    ui.push_id(index, |ui| ui.horizontal(|ui| self.row(ui, index, selected)));
                }
            });
        });
        if let Some((row, column, value)) = self.dragged.take_if(|_| !ui.input(|input| input.pointer.any_down())) {
            let level = row.placed.keys().next().or(mission.level.as_ref());
            if let Some(stats) = column.statistics(&row, value, &mission.built_game(level), self.difficulty) {
                cx.send(Command::Mission(MissionCommand::AddStats(row.robot, level.cloned(), stats.into())));
            }
        }
    }

    fn update_rows(&mut self, mission: &MissionPlan) {
        let wanted = Some((mission.plan_count, mission.level.clone(), self.difficulty));
        if let Some(plan) = mission.plan().filter(|_| self.rows_are_of != wanted) {
            let game = &mission.open.game;
            let mut cast = plan.cast.clone();
            cast.levels.retain(|(name, _)| mission.level.as_ref().is_none_or(|level| level == name));
            self.rows = plan.mission.balance(game, &cast, self.difficulty);
            let unseen = game.tables.robots.keys().filter(|robot| self.rows.iter().all(|row| row.robot != **robot));
            let unseen = Vec::from_iter(unseen.filter_map(|&robot| game.balance_row(robot, game, self.difficulty)));
            self.rows.extend(unseen);
            self.rows_are_of = wanted;
        }
        let sign = if self.is_ascending { 1.0 } else { -1.0 };
        let key = |row: &BalanceRow| sign * self.sorted_by.value(row).unwrap_or(-1.0);
        self.rows.sort_by(|a, b| key(a).total_cmp(&key(b)).then(a.robot.cmp(&b.robot)));
    }

    fn heading(&mut self, ui: &mut Ui, column: Column) {
        let width = if column == Column::Robot { NAME_WIDTH } else { CELL_WIDTH };
        let button = egui::Button::selectable(self.sorted_by == column, RichText::new(column.name()).small());
        if ui.add_sized([width, ROW_HEIGHT], button).accessible_name(format!("Sort by {}", column.name())).clicked() {
            self.is_ascending = if self.sorted_by == column { !self.is_ascending } else { column == Column::Robot };
            self.sorted_by = column;
        }
    }

    fn row(&mut self, ui: &mut Ui, index: usize, selected: &mut Option<Replaced>) {
        let row = &self.rows[index];
        let member = Replaced::Robot(row.robot);
        let colour = if row.is_custom { theme::SELECTED } else { theme::TEXT };
        let name = RichText::new(format!("{} {}", row.robot, row.name.unwrap_or("added"))).color(colour);
        let button = egui::Button::selectable(*selected == Some(member), name).truncate().right_text("");
        if ui.add_sized([NAME_WIDTH, ROW_HEIGHT], button).clicked() {
            *selected = Some(member);
        }
        for column in Column::all().filter(|column| ![Column::Robot, Column::Placed].contains(column)) {
            let dragged = self.dragged.as_ref().filter(|(own, own_column, _)| own == row && *own_column == column);
            let Some(value) = dragged.map(|dragged| dragged.2).or(column.value(row)) else {
                ui.add_sized([CELL_WIDTH, ROW_HEIGHT], egui::Label::new("?"));
                continue;
            };
            let name = format!("{} of robot {}", column.name(), row.robot);
            if let Some(value) = widgets::number(ui, &name, value, CELL_WIDTH, (value / 100.0).max(0.05)) {
                self.dragged = Some((row.clone(), column, value));
            }
        }
        let placed = row.placed.iter().filter(|(_, count)| **count > 0);
        ui.weak(listed(placed.map(|(level, count)| format!("{count} in {}", plain(level)))));
    }
}
