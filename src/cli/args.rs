//! The arguments that several commands share. Those about the robot are the fields of [`Settings`].

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::output::say_to_stderr;
use super::progress;
use crate::build::{InspectedRobot, Output, Pipeline};
use crate::check::{self, Rules};
use crate::files::{self, GameSettings, OpenOptions, Opened};
use crate::game::{self, Game};
use crate::mission::MissionOptions;
use crate::model::{Fit, Replaced, Settings};
use crate::report::{Advice, Severity};
use crate::storage::Cache;

/// Which game's data to use.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "The game")]
pub(super) struct GameArgs {
    /// The game's folder, for its bitmaps, texture list and robots
    #[arg(long, value_name = "DIR")]
    pub game: Option<PathBuf>,
    /// The level's palette: groupa, water, fire, ice, alien1 or alien2 [default: groupa]
    #[arg(long, value_name = "NAME")]
    palette: Option<String>,
}

impl GameArgs {
    /// The game that was named, or else the one that the window remembers, or else none.
    pub fn load(&self) -> Result<Arc<Game>> {
        if let Some(folder) = &self.game {
            return self.load_from(folder);
        }
        match game_settings().and_then(|settings| settings.game.map(|folder| self.load_from(&folder)).transpose()) {
            Ok(Some(game)) => return Ok(game),
            Err(error) if self.palette.is_some() => return Err(error),
            Err(error) => say_to_stderr!("warning: going on without the remembered game. {error}"),
            Ok(None) => anyhow::ensure!(self.palette.is_none(), "--palette needs --game"),
        }
        Ok(Arc::default())
    }

    /// The game that was named, or else `otherwise`, or else the one that the window remembers or that is installed.
    pub fn find(&self, otherwise: Option<&Path>) -> Result<Arc<Game>> {
        let folder = match self.game.as_deref().or(otherwise) {
            Some(folder) => Some(folder.to_path_buf()),
            None => game_settings()?.game.or_else(|| game::usual_folders().into_iter().next()),
        };
        self.load_from(&folder.ok_or_else(|| Advice::GameFolder.because("no game was found in the usual places"))?)
    }

    fn load_from(&self, folder: &Path) -> Result<Arc<Game>> {
        Ok(Arc::new(self.palette.iter().try_fold(Game::open(folder)?, |game, name| game.with_palette(name))?))
    }
}

pub(super) fn game_settings() -> Result<GameSettings> {
    Ok(GameSettings::usual_path().map(|path| GameSettings::read(&path)).transpose()?.unwrap_or_default())
}

/// DXX-Rebirth's program, if the window remembers one.
pub(super) fn remembered_rebirth() -> Option<PathBuf> {
    game_settings().ok()?.rebirth
}

fn remembered_blender() -> Option<PathBuf> {
    game_settings().ok()?.blender
}

/// What the commands build missions with.
pub(super) fn mission_options() -> MissionOptions {
    MissionOptions { cache: Cache::usual(), rebirth: remembered_rebirth(), blender: remembered_blender() }
}

/// How to read, build and check a robot.
#[derive(Args, Clone, Debug)]
pub(super) struct RobotArgs {
    #[command(flatten)]
    pub settings: Settings,
    /// Whose rules the model is held to
    #[arg(long, help_heading = "Compiling", value_enum, ignore_case = true, default_value_t = RulesName::Engine)]
    rules: RulesName,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum RulesName {
    /// The game's
    Engine,
    /// Also Polytron32's: lower limits, one sealed convex chunk in each submodel, no penetration
    Polytron,
}

/// How a robot enters the game, which decides what `--robot` means when there is no `--replace`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entrance {
    /// It replaces the robot that `--robot` names.
    Replacing,
    /// It is added, and starts from the robot that `--robot` names.
    Added,
}

/// Whether a file could not be read because it holds several models.
fn needs_pick(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|it: &files::FileError| it.advice == Some(Advice::Pick))
}

/// Hides the options about a robot's slot from the help of a command that writes nothing into the game.
pub(super) fn hide_replacing(arg: clap::Arg) -> clap::Arg {
    let is_about_replacing = arg.get_help_heading() == Some(Settings::REPLACING);
    arg.hide(is_about_replacing)
}

impl RobotArgs {
    pub fn check_options(&self) -> check::Options {
        let rules = match self.rules {
            RulesName::Engine => Rules::Engine,
            RulesName::Polytron => Rules::Polytron,
        };
        check::Options { rules, ..Default::default() }
    }

    /// Reads the robot, and gives it these settings.
    pub fn open(&self, path: &Path, game: &Arc<Game>) -> Result<Opened> {
        open(path, game, self.settings.clone())
    }

    /// Reads a robot that is only to be looked at.
    pub fn open_to_inspect(&self, path: &Path, game: &Arc<Game>) -> Result<Opened> {
        let Settings { slot, borrow, wreck, long_records, .. } = &self.settings;
        let is_placed = slot.is_some() || borrow.is_some() || wreck.is_some() || long_records.is_some();
        anyhow::ensure!(!is_placed, "--replace, --borrow, --wreck and --long-records are for `convert` and `play`");
        self.open(path, game)
    }

    /// Reads a robot that goes into the game.
    pub fn open_for_game(&self, path: &Path, game: &Arc<Game>, entrance: Entrance) -> Result<Opened> {
        let mut settings = self.settings.clone();
        let Some(number) = settings.robot.take_if(|_| settings.slot.is_none()) else { return self.open(path, game) };
        match entrance {
            Entrance::Replacing => settings.slot = Some(Replaced::Robot(number)),
            Entrance::Added => settings.based_on = Some(number),
        }
        // The number is about the output, but it also picks from an input that has several robots.
        match open(path, game, settings.clone()) {
            Err(error) if needs_pick(&error) => open(path, game, Settings { robot: Some(number), ..settings }),
            opened => opened,
        }
    }

    /// Builds a robot for an output without writing it. The preview has the problems of opening too, the worst first.
    pub fn preview(&self, opened: &Opened, output: Output) -> Result<InspectedRobot> {
        let check = &self.check_options();
        let mut preview = progress::shown(|progress| {
            Pipeline { game: &opened.game, output, check, progress }.preview(&opened.robot)
        })?;
        let problems = &mut preview.assessment.problems;
        problems.splice(..0, opened.problems.iter().cloned());
        // Having no guns is only a note here, because another tool may be meant to add them.
        problems.extend(check::unplayed_poses(&preview.robot).map(|problem| problem.rated(Severity::Note)));
        problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
        Ok(preview)
    }
}

fn open(path: &Path, game: &Arc<Game>, settings: Settings) -> Result<Opened> {
    anyhow::ensure!(
        settings.robot.is_none() || settings.model.is_none(),
        "--robot and --model both pick; give only one"
    );
    let settings = Settings { blender: settings.blender.or_else(remembered_blender), ..settings };
    let options = OpenOptions { settings, game: game.clone(), ..OpenOptions::default() };
    Ok(crate::open::open(path, &options)?.with_current_scene(path, &options)?)
}

/// The number after `--fit` is optional, and clap would take a file name that follows the option for that number.
pub(super) fn with_fit_spelt_out(words: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut words = words.peekable();
    std::iter::from_fn(move || {
        let word = words.next()?;
        let has_number = words.peek().and_then(|next| next.to_str()).is_some_and(|next| next.parse::<f64>().is_ok());
        Some(if word == "--fit" && !has_number { format!("--fit={}", Fit::TO_LIMITS).into() } else { word })
    })
}
