//! Getting the whole robot into the game: in a mission's files, or in a test room.

mod dialog;
mod play;

use std::path::PathBuf;
use std::sync::Arc;

pub use self::dialog::MissionDialog;
pub use self::play::ask_for_rebirth;
use super::advice::advised;
use super::app::App;
use super::dialogs::Dialog;
use super::filing::name_of;
use crate::check;
use crate::edit::{Job, Revision};
use crate::files::{self, ExportError, ExportOptions, Exported, FileError, Format};
use crate::format::hxm::Hxm;
use crate::game::Game;
use crate::report::{Problem, Severity, listed};

/// Where the open robot goes in the game.
#[derive(Debug, Default)]
pub struct Destination {
    /// Through a V-HAM, and not an HXM.
    is_added: bool,
    /// The robot that the user chose to replace, or to start from.
    robot: Option<usize>,
    lenders: Vec<usize>,
    keep_size: bool,
    path: Option<PathBuf>,
    /// The robot that is replaced until one is chosen, with the revision and the game that it was found for.
    suggested: Option<(Revision, Arc<Game>, Option<usize>)>,
}

impl Destination {
    /// What the chosen HXM holds already.
    fn existing(&self) -> Hxm {
        let path = self.path.as_ref().filter(|_| !self.is_added);
        path.and_then(|path| FileError::parse(path, Hxm::read).ok()).unwrap_or_default()
    }
}

/// The game, while it runs.
pub type Playing = Job<Result<(), FileError>>;

impl App {
    /// The robot to replace: the chosen one, or the one that this was opened from, or the best that has room.
    pub(super) fn host(&mut self) -> Option<usize> {
        let (game, revision) = (self.library.stock.clone(), self.editor.document.committed_revision());
        if self.destination.suggested.as_ref().is_none_or(|it| it.0 != revision || !Arc::ptr_eq(&it.1, &game)) {
            let robot = &self.state().robot;
            let best = game.default_slot(robot, &Default::default());
            self.destination.suggested = Some((revision, game.clone(), best));
        }
        let suggested = self.destination.suggested.as_ref().and_then(|it| it.2);
        [self.destination.robot, suggested].into_iter().flatten().find(|&number| game.radius_of(number).is_ok())
    }

    /// Runs `then` if the window's game is one that takes whole robots.
    fn with_descent_2(&mut self, then: impl FnOnce(&mut App)) {
        let game = &self.library.stock;
        match game.radius_of(game.robots().first().map_or(0, |info| info.robot)) {
            Ok(_) => then(self),
            Err(reason) => self.complain(
                "Another game is needed",
                advised(&format!("A whole robot cannot be written: {reason}"), reason.advice),
                Vec::new(),
            ),
        }
    }

    /// Opens the dialog that writes an HXM or a V-HAM.
    pub(super) fn show_mission_dialog(&mut self) {
        self.editor.cancel();
        self.with_game(|app| app.with_descent_2(|app| app.show_refusal(Vec::new())));
    }

    fn show_refusal(&mut self, problems: Vec<Problem>) {
        self.dialog = Some(Dialog::Mission(MissionDialog::new(self, problems).into()));
    }

    /// Takes `path` as the file to write, if it is an HXM or a V-HAM.
    pub(super) fn aim_at(&mut self, path: &std::path::Path) -> bool {
        let Ok(format @ (Format::Hxm | Format::VHam)) = Format::of(path) else { return false };
        (self.destination.is_added, self.destination.path) = (format == Format::VHam, Some(path.into()));
        true
    }

    fn mission_options(&mut self) -> ExportOptions {
        // Own images take the palette that they are shown in, but slots are counted without any mission's layers.
        let stock = &self.library.stock;
        let game = Game::clone(stock).with_palette(self.game.art.palette_name()).map_or(stock.clone(), Arc::new);
        let (robot, to) = (self.host(), &self.destination);
        let (lenders, keep_size, dither) = (to.lenders.clone(), to.keep_size, self.settings.dither);
        let replaced = robot.map(crate::model::Replaced::Robot);
        let destination = crate::model::Destination { replaced, based_on: None, lenders, keep_size, dither };
        let identity = self.filing.path.as_deref().map(|path| files::Pick::default().identity(path));
        ExportOptions { check: self.checks, game, destination, identity, ..ExportOptions::default() }
    }

    /// Writes the robot into an HXM or a V-HAM.
    pub(super) fn write_mission(&mut self, path: PathBuf) {
        self.aim_at(&path);
        let (robot, options) = (self.state().robot.clone(), self.mission_options());
        self.in_background(&format!("Writing {}", name_of(&path)), move |progress| {
            let written = files::export(&robot, &path, &options, progress);
            move |app: &mut App| match written {
                Ok(exported) => app.report_mission(exported),
                Err(ExportError::Refused(problems)) => app.show_refusal(problems),
                Err(error) => {
                    app.destination.path = None;
                    app.complain(
                        format!("{} was not written", name_of(&path)),
                        advised(&error.to_string(), error.advice()),
                        Vec::new(),
                    );
                }
            }
        });
    }

    fn report_mission(&mut self, mut exported: Exported) {
        // Notes on its shape are in the Problems tab, and would bury those on what was done to the game.
        exported.problems.retain(|it| it.severity > Severity::Note || !check::kinds::ALL.contains(&it.kind));
        let (names, number) = (listed(exported.written.iter().map(|path| name_of(path))), exported.number.unwrap_or(0));
        let (title, advice) = match self.destination.is_added {
            true => (format!("Added as robot {number}"), ""),
            false => (
                format!("Robot {number} is replaced"),
                " Put the HXM, and its POG if it has one, into the mission's HOG under the level's name.",
            ),
        };
        self.complain(title, format!("Wrote {names}.{advice}"), exported.problems);
    }
}
