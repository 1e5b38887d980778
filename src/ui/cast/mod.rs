//! The mission view: a mission's levels and its cast, and the models that replace them.
//!
//! It stands in the start screen's place. A model that is opened from it goes into the editor, and closing that comes back.

mod details;
mod members;
mod work;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use eframe::egui::{self, Align, CentralPanel, Layout, Panel, RichText, Ui};

use super::advice::advised;
use super::app::App;
use super::game::Gallery;
use super::{actions, problems, theme, widgets};
use crate::edit::Job;
use crate::files::{Archive, ExportError, Exported, MissionBuild, Watcher};
use crate::game::{Cast, Game};
use crate::model::{Replaced, Stats};
use crate::report::{counted, plain};
use crate::session::{OpenMission, name_of};

pub struct MissionView {
    open: OpenMission,
    /// What a build of the recipe as it is would give.
    planned: Option<Result<MissionBuild, ExportError>>,
    planning: Option<Job<Result<MissionBuild, ExportError>>>,
    /// What each entry of the recipe replaces.
    places: Vec<Option<Replaced>>,
    /// The game as the chosen level has it without the recipe.
    stage: Game,
    gallery: Gallery,
    /// The level whose cast is shown. With none, all are.
    level: Option<String>,
    page: members::Page,
    selected: Option<Replaced>,
    /// Statistics that are being dragged, and are written when the pointer lets go.
    dragged_stats: Option<Stats>,
    /// A file that was dropped, and when. The pointer's place arrives only after the drop.
    dropped: Option<(PathBuf, f64)>,
    /// What the robot in the editor was opened for.
    editing: Option<Replaced>,
    /// The statistics that it was opened with.
    stats_before_editing: Stats,
    watcher: Option<Watcher>,
    /// Set when the recipe, the HOG or a source has been saved.
    was_saved: Arc<AtomicBool>,
}

impl MissionView {
    fn new(open: OpenMission) -> Self {
        let stage = Self::stage_of(&open, None);
        Self {
            planned: None,
            planning: None,
            places: open.places(None),
            gallery: Gallery::new(Archive::of_game(&stage)),
            stage,
            open,
            level: None,
            page: members::Page::Cast,
            selected: None,
            dragged_stats: None,
            dropped: None,
            editing: None,
            stats_before_editing: Stats::default(),
            watcher: None,
            was_saved: Arc::default(),
        }
    }

    fn stage_of(open: &OpenMission, level: Option<&String>) -> Game {
        let MissionBuild { mission, cast, .. } = &open.authors;
        let level = level.cloned().or(mission.levels().into_iter().next()).unwrap_or_default();
        mission.game_in(&level, &open.game).unwrap_or_else(|_| Game::clone(&open.game)).with_cast(cast)
    }

    /// What the window's title calls it.
    pub fn title(&self) -> String {
        let title = self.open.authors.mission.description.as_ref().map(|file| plain(&file.title));
        title.filter(|title| !title.is_empty()).unwrap_or_else(|| name_of(&self.open.recipe.path))
    }

    pub fn is_busy(&self) -> bool {
        self.planning.is_some() || self.dropped.is_some()
    }

    fn plan(&self) -> Option<&MissionBuild> {
        self.planned.as_ref()?.as_ref().ok()
    }

    fn cast(&self) -> &Cast {
        &self.plan().unwrap_or(&self.open.authors).cast
    }

    fn entry_for(&self, replaced: Replaced) -> Option<usize> {
        self.places.iter().position(|place| *place == Some(replaced))
    }

    /// What has become of an entry, as far as that is known.
    fn result(&self, entry: usize) -> Option<&Result<Exported, ExportError>> {
        let built = self.plan()?.entries.get(entry)?;
        (self.open.recipe.robots.get(entry)?.source == built.source).then_some(&built.result)
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(mut view) = app.mission.take() else { return };
    let panel = |x, y| theme::frame(theme::PANEL, x, y);
    let command = Panel::top("mission").frame(panel(12, 8)).show(ui, |ui| header(app, &view, ui)).inner;
    Panel::left("levels").frame(panel(8, 4)).exact_size(170.0).resizable(false).show(ui, |ui| levels(&mut view, ui));
    let side = Panel::right("member").frame(panel(10, 6)).default_size(356.0).size_range(280.0..=560.0);
    let request = side.show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| details::show(&mut view, ui)).inner
    });
    CentralPanel::no_frame().frame(theme::frame(theme::BAR, 10, 8)).show(ui, |ui| members::show(app, &mut view, ui));
    app.mission = Some(view);
    request.inner.into_iter().for_each(|request| app.answer_member(request));
    command.into_iter().for_each(|action| action.run(app));
}

fn header(app: &App, view: &MissionView, ui: &mut Ui) -> Option<actions::Action> {
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(view.title()).size(18.0).color(egui::Color32::WHITE));
        let recipe = &view.open.recipe;
        ui.weak(format!("{} in {}", counted(recipe.robots.len(), "replacement"), name_of(&recipe.path)))
            .on_hover_text("Every change is saved in this recipe at once. `matcen build` takes it too.");
        if let Some(job) = &view.planning {
            ui.ctx().request_repaint_after(Duration::from_millis(100));
            ui.weak(format!("{}…", job.stage().map_or("Working", |stage| stage.0)));
        }
        let buttons = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let all = [(actions::BUILD, "Build"), (actions::PLAY_MISSION, "Play"), (actions::CLOSE_MISSION, "Close")];
            let is_clicked = |&(action, name): &(actions::Action, &str)| {
                let button = ui.add_enabled_ui(app.playing.is_none() || name != "Play", |ui| {
                    if name == "Build" { widgets::main_button(ui, name) } else { ui.button(name) }
                });
                button.inner.on_hover_text(action.help).clicked()
            };
            all.into_iter().filter(is_clicked).last()
        });
        buttons.inner
    });
    row.inner.map(|clicked| clicked.0)
}

fn levels(view: &mut MissionView, ui: &mut Ui) {
    widgets::heading(ui, "Levels");
    ui.spacing_mut().item_spacing.y = 1.0;
    let cast = view.cast();
    let mut chosen = None;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let all = (None, "All levels".into(), cast.robots().len().to_string());
        let each = cast.levels.iter().map(|(name, cast)| {
            (Some(name.clone()), plain(name), cast.as_ref().map_or("?".into(), |cast| cast.robots.len().to_string()))
        });
        for (level, name, robots) in std::iter::once(all).chain(each) {
            let is_left_out = view.plan().zip(level.as_ref()).is_some_and(|(plan, it)| !plan.levels.contains(it));
            let row = widgets::list_row(
                ui,
                None,
                &name,
                if is_left_out { "not built" } else { &robots },
                view.level == level,
            );
            chosen = row
                .on_hover_text("How many kinds of robot can appear there.")
                .clicked()
                .then_some(level)
                .or(chosen.take());
        }
    });
    if let Some(level) = chosen {
        view.stage = MissionView::stage_of(&view.open, level.as_ref());
        (view.gallery, view.level) = (Gallery::new(Archive::of_game(&view.stage)), level);
        view.draw_replacements();
    }
}

/// What bears on the whole mission, and on entries that have no card.
fn mission_problems(view: &MissionView, ui: &mut Ui) {
    let fault = |ui: &mut Ui, text: String, error: &ExportError| {
        _ = ui.colored_label(theme::ERROR, advised(&text, error.advice()))
    };
    match &view.planned {
        Some(Err(error)) => fault(ui, error.to_string(), error),
        Some(Ok(plan)) => {
            for (entry, place) in plan.entries.iter().zip(&view.places) {
                let has_card = place.is_some_and(|place| view.stage.model_slot(place).is_ok());
                if let Some(error) = entry.result.as_ref().err().filter(|_| !has_card) {
                    fault(ui, format!("{}: {error}", name_of(&entry.source)), error);
                }
            }
            problems::list(ui, &plan.problems);
        }
        None => {}
    }
}
