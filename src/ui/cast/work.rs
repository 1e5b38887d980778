//! What the mission view does: opening a mission, changing its recipe, building it and playing it.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::MissionView;
use super::details::Request;
use crate::edit::{Job, Poll};
use crate::files::{ExportError, FileError, MissionBuild, Rebirth, Watcher};
use crate::format::disk::has_extension;
use crate::format::project;
use crate::game::Edition;
use crate::report::{Advice, Severity, counted, listed};
use crate::session::{OpenMission, name_of};
use crate::ui::advice::advised;
use crate::ui::app::App;
use crate::ui::chooser::Purpose;
use crate::ui::dialogs::Dialog;
use crate::ui::game::Card;
use crate::ui::opening::Next;

impl MissionView {
    /// Starts finding out what the recipe now gives, and follows its files.
    fn replan(&mut self, app: &App) {
        self.places = self.open.places(None);
        self.planning = Some(Job::start(&app.waker, self.open.building(false, &app.setup.cache)));
        let was_saved = self.was_saved.clone();
        let waker = app.waker.clone();
        let side_files = self.plan().map(|plan| plan.side_files.clone()).unwrap_or_default();
        let files = [self.open.recipe.sources(), side_files, Vec::from_iter(self.open.recipe.mission.clone())].concat();
        let on_save = move || {
            was_saved.store(true, Ordering::Relaxed);
            waker();
        };
        // Without a watcher, saves are still taken up by the next change or build.
        self.watcher = Watcher::new(&files, on_save).ok();
    }

    /// Changes the recipe, or says why that was refused.
    fn change(&mut self, app: &mut App, change: impl FnOnce(&mut OpenMission) -> Result<(), FileError>) {
        let sources = self.open.recipe.sources();
        if let Err(error) = change(&mut self.open) {
            app.tell(Severity::Warning, format!("Not changed. {}: {}.", name_of(&error.path), error.reason));
        }
        // Results go by the entries' places in the recipe.
        self.planned.take_if(|_| sources.len() > self.open.recipe.sources().len());
        self.replan(app);
    }

    /// Puts a model in the place of the chosen member.
    pub(super) fn use_model(&mut self, app: &mut App, path: &Path) {
        let Some(member) = self.selected else {
            return app.tell(Severity::Warning, "Drop the model on the member of the cast that it replaces.");
        };
        let entry = self.entry_for(member);
        self.change(app, |open| open.replace(member, entry, path));
    }
}

impl App {
    /// Whether the mission view is what the window shows.
    pub(in crate::ui) fn shows_mission(&self) -> bool {
        self.mission.is_some() && self.start.is_some()
    }

    fn with_mission(&mut self, act: impl FnOnce(&mut MissionView, &mut App)) {
        if let Some(mut view) = self.mission.take() {
            act(&mut view, self);
            self.mission = Some(view);
        }
    }

    /// Takes what opening a mission gave. If it lacks only a game, it asks for one and tries again.
    pub(in crate::ui) fn take_mission(&mut self, path: PathBuf, opened: Result<OpenMission, ExportError>) {
        match opened {
            Ok(open) => {
                self.mission = None;
                self.proceed(Next::Start);
                self.settings.remember(&path);
                self.mission = Some(MissionView::new(open));
                self.with_mission(|view, app| view.replan(app));
            }
            Err(error) if error.advice() == Some(Advice::GameFolder) => {
                if self.session.games.stock.edition != Edition::None {
                    self.tell(Severity::Warning, format!("{error}."));
                }
                self.tasks.mission_awaiting_game = Some(path);
                self.ask_for_game(|app| {
                    app.tasks.mission_awaiting_game.take().into_iter().for_each(|it| app.proceed(Next::Open(it)))
                });
            }
            Err(error) => {
                let text = advised(&error.to_string(), error.advice());
                self.show_message(format!("{} cannot be opened", name_of(&path)), text, Vec::new());
            }
        }
    }

    /// Takes up finished plans and saved files.
    pub(in crate::ui) fn poll_mission(&mut self) {
        if self.shows_mission() {
            self.with_mission(|view, app| {
                if view.was_saved.swap(false, Ordering::Relaxed) {
                    view.change(app, |open| open.reread().map(drop));
                }
                match view.planning.as_ref().map_or(Poll::Running, Job::poll) {
                    Poll::Running => return,
                    Poll::Done(planned) => view.planned = Some(planned),
                    Poll::Failed => {
                        app.tell(Severity::Error, "The mission cannot be built. This is a fault in Matcen.")
                    }
                }
                (view.planning, view.places) = (None, view.open.places(view.plan()));
                view.draw_replacements();
            });
        }
    }

    /// Holds a dropped model until it is known which card it fell on.
    pub(in crate::ui) fn drop_on_cast(&mut self, path: PathBuf) {
        self.with_mission(|view, app| view.dropped = Some((path, app.context.time())));
    }

    /// Uses a file as the chosen member's model, or as its wreck.
    pub(in crate::ui) fn use_for_member(&mut self, path: &Path, is_wreck: bool) {
        self.with_mission(|view, app| {
            match view.selected.and_then(|member| view.entry_for(member)).filter(|_| is_wreck) {
                Some(entry) => {
                    view.change(app, |open| open.edit(|text| text.set(entry, "wreck", Some(text.file(path)))))
                }
                None => view.use_model(app, path),
            }
        });
    }

    pub(in crate::ui) fn can_undo_in_mission(&self, redo: bool) -> bool {
        self.shows_mission() && self.mission.as_ref().is_some_and(|view| view.open.can_undo(redo))
    }

    pub(in crate::ui) fn undo_in_mission(&mut self, redo: bool) {
        self.with_mission(|view, app| view.change(app, |open| open.undo(redo)));
    }

    pub(super) fn answer_member(&mut self, request: Request) {
        self.with_mission(|view, app| {
            let Some(member) = view.selected else { return };
            match (request, view.entry_for(member)) {
                (Request::ChooseModel, _) => app.choose(Purpose::Member),
                (Request::ChooseWreck, _) => app.choose(Purpose::Wreck),
                (Request::Edit, entry) => {
                    let copy =
                        || Next::Pick(view.gallery.archive.clone(), Card::of(member, &view.stage).pick, member.title());
                    let entry = entry.map(|entry| view.open.recipe.robots[entry].clone());
                    app.proceed(entry.map_or_else(copy, |entry| Next::Entry(entry.into())));
                    view.editing = Some(member);
                }
                (Request::TakeOut, Some(entry)) => view.change(app, |open| open.edit(|text| text.remove(entry))),
                (Request::Set(key, value), Some(entry)) => {
                    view.change(app, |open| open.edit(|text| text.set(entry, key, value)))
                }
                (Request::SetStats(stats), Some(entry)) => {
                    let old = view.open.recipe.robots[entry].stats.clone();
                    view.change(app, |open| open.edit(|text| text.set_stats(entry, &old, &stats)));
                }
                (_, None) => {}
            }
        });
    }

    /// Tells the editor what the robot that it has just taken up stands in for, if it came from the mission view.
    pub(in crate::ui) fn note_member(&mut self) {
        self.session.cast_member = self.mission.as_mut().and_then(|view| view.editing.take());
        self.with_mission(|view, app| {
            view.stats_before_editing = app.state().robot.stats.clone();
            let entry = app.session.cast_member.and_then(|member| view.entry_for(member));
            let entry = entry.map(|entry| &view.open.recipe.robots[entry]);
            if let Some(entry) = entry.filter(|it| it.turn != 0.0 && has_extension(&it.source, project::EXTENSION)) {
                app.tell(Severity::Note, format!("The mission turns this project by {} degrees.", entry.turn));
            }
        });
    }

    /// A member's model that was saved as a project becomes its source.
    pub(in crate::ui) fn return_to_mission(&mut self) {
        let project = self.session.file.path.clone().filter(|path| has_extension(path, project::EXTENSION));
        let edited = self.session.cast_member.take().zip(project);
        self.with_mission(|view, app| {
            let Some((member, path)) = edited else { return view.replan(app) };
            let Some(entry) = view.entry_for(member) else {
                return view.change(app, |open| open.replace(member, None, &path));
            };
            let radius = view.result(entry).and_then(|result| Some(result.as_ref().ok()?.robot.radius()));
            let before = std::mem::take(&mut view.stats_before_editing);
            view.change(app, |open| open.take_project(entry, &path, &before, radius));
        });
    }

    /// Writes the HOG, and with `plays` then starts the game on it.
    pub(in crate::ui) fn build_mission(&mut self, plays: bool) {
        let Some(view) = &mut self.mission else { return };
        let reread = view.open.reread();
        let game = view.open.game.clone();
        let work = view.open.building(true, &self.setup.cache);
        let rebirth = plays.then(|| self.session.games.rebirth_for(&game));
        // The build does the same work, and two at once would take twice as long.
        view.planning = None;
        let rebirth = match (reread, rebirth.transpose()) {
            (Err(error), _) => return self.show_message("The mission was not built", error, Vec::new()),
            (_, Err(_)) => return self.dialog = Some(Dialog::Rebirth),
            (_, Ok(rebirth)) => rebirth,
        };
        self.in_background("Building the mission", move |progress| {
            let built = work(progress);
            move |app: &mut App| {
                app.with_mission(|view, app| view.replan(app));
                match (built, rebirth) {
                    (Ok(built), Some(rebirth)) => app.play_mission(built, rebirth, game),
                    (Ok(built), None) => app.tell(Severity::Note, report(&built)),
                    (Err(ExportError::Refused(mut problems)), _) => {
                        problems.retain(|problem| problem.severity == Severity::Error);
                        app.show_message("The mission was not built", "Its HOG is as it was.", problems);
                    }
                    (Err(error), _) => {
                        app.show_message(
                            "The mission was not built",
                            advised(&error.to_string(), error.advice()),
                            Vec::new(),
                        );
                    }
                }
            }
        });
    }

    fn play_mission(&mut self, built: MissionBuild, rebirth: Rebirth, game: std::sync::Arc<crate::game::Game>) {
        let keys = "In the game, press Return past the title screens, and choose New game. The mission is selected.";
        self.show_message("The game is starting", format!("{}\n\n{keys}", report(&built)), Vec::new());
        self.playing = Some(Job::start(&self.waker, move |_| rebirth.play_mission(&built.mission, &game)));
    }
}

fn report(built: &MissionBuild) -> String {
    if built.written.is_empty() {
        return format!("{} is up to date.", name_of(&built.mission.path));
    }
    let models = counted(built.entries.len(), "model");
    let levels = counted(built.levels.len(), "level");
    format!("Built {models} into {levels}. Wrote {}.", listed(built.written.iter().map(|path| name_of(path))))
}
