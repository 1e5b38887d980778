//! The arguments that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};

use super::output::complain;
use super::progress;
use crate::check::{self, Assessment, Rules};
use crate::edit::{self, Draft, ops};
use crate::files::{self, ExportOptions, GameSettings, OpenOptions, Opened, Overrides, Pick};
use crate::fit::{self, Unlikeness};
use crate::game::{self, Game, TextureChoice};
use crate::import::{ClipChoice, SceneOptions, Size};
use crate::model::{Engine, Replaced, limits, names};
use crate::report::{Advice, Severity};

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
        match settings().and_then(|settings| settings.game.map(|folder| self.load_from(&folder)).transpose()) {
            Ok(Some(game)) => return Ok(game),
            Err(error) if self.palette.is_some() => return Err(error),
            Err(error) => complain!("warning: going on without the remembered game. {error}"),
            Ok(None) => anyhow::ensure!(self.palette.is_none(), "--palette needs --game"),
        }
        Ok(Arc::default())
    }

    /// The game that was named, or else `otherwise`, or else the one that the window remembers or that is installed.
    pub fn find(&self, otherwise: Option<&Path>) -> Result<Arc<Game>> {
        let folder = match self.game.as_deref().or(otherwise) {
            Some(folder) => Some(folder.to_path_buf()),
            None => settings()?.game.or_else(|| game::usual_folders().into_iter().next()),
        };
        self.load_from(&folder.ok_or_else(|| Advice::GameFolder.because("no game was found in the usual places"))?)
    }

    fn load_from(&self, folder: &Path) -> Result<Arc<Game>> {
        Ok(Arc::new(self.palette.iter().try_fold(Game::open(folder)?, |game, name| game.with_palette(name))?))
    }
}

pub(super) fn settings() -> Result<GameSettings> {
    Ok(GameSettings::usual_path().map(|path| GameSettings::read(&path)).transpose()?.unwrap_or_default())
}

/// Which robot to read from a file, and what to change on the way in.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Reading the robot")]
pub(super) struct Reading {
    /// Read this robot of a HAM, HXM or HOG. Without --replace, for an HXM as output and for `play`, the robot to replace; for a V-HAM, the one to start from
    #[arg(long, value_name = "N", value_parser = robot)]
    pub robot: Option<usize>,
    /// Read this model of a HAM, HXM or HOG
    #[arg(long, value_name = "N")]
    model: Option<usize>,
    /// Read this file inside a HOG
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Scale to this radius [default: as modelled, or 5 if that is under 1 or over 50]
    #[arg(long, value_name = "R", value_parser = positive, allow_negative_numbers = true, conflicts_with = "scale")]
    radius: Option<f64>,
    /// Scale by this factor
    #[arg(long, value_name = "S", value_parser = positive, allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Turn the robot about the vertical; 90 turns its front to its right
    #[arg(long, value_name = "DEGREES", value_parser = finite, allow_negative_numbers = true)]
    turn: Option<f64>,
    /// Keep a glTF scene's origin, even if that makes the collision sphere much too large
    #[arg(long)]
    keep_origin: bool,
    /// Take a pose from this clip of a glTF scene, such as fire=Attack or fire=Attack@0.4; may be repeated
    #[arg(long = "clip", value_name = "POSE=CLIP[@SECONDS]")]
    clips: Vec<ClipChoice>,
    /// Start the model's run at this entry of the Polymodel Texture List, from 0 to 599
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..limits::TEXTURE_LIST as i64))]
    pub first_texture: Option<u16>,
    /// Paint a material with a bitmap of the game, such as Hull=rbot056; may be repeated
    #[arg(long = "texture", value_name = "MATERIAL=BITMAP")]
    textures: Vec<TextureChoice>,
    /// Turn flat colours, which the game does not light, into a texture, which it does [default: for an HXM or V-HAM]
    #[arg(long, alias = "lit-colors")]
    lit_colours: bool,
    /// Leave flat colours unlit in an HXM or V-HAM too
    #[arg(long, alias = "flat-colors", conflicts_with = "lit_colours")]
    flat_colours: bool,
    /// If the robot has no guns, put one at its front
    #[arg(long)]
    add_gun: bool,
    /// Reshape the hidden end of each sunken limb, so that one plane sorts it through its whole swing
    #[arg(long)]
    seat_joints: bool,
}

fn robot(text: &str) -> Result<usize, String> {
    names::ROBOTS.find(text)
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("wanted a number")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("wanted a number above 0")
}

/// Whether a file could not be read because it holds several models.
pub(super) fn needs_pick(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|it: &files::FileError| it.advice == Some(Advice::Pick))
}

impl Reading {
    /// The same, for one model of the file.
    pub fn of_model(&self, model: usize) -> Self {
        Self { model: Some(model), ..self.clone() }
    }

    pub fn size(&self) -> Size {
        self.radius.map(Size::Radius).or(self.scale.map(Size::Scale)).unwrap_or_default()
    }

    pub fn pick(&self) -> Pick {
        Pick { entry: self.entry.clone(), model: self.model, robot: self.robot }
    }

    /// Reads the robot, and changes it as all the arguments ask. The options are for the game that it is shown with.
    pub fn open(&self, path: &Path, game: &Arc<Game>, compiling: &Compiling) -> Result<(Opened, ExportOptions)> {
        self.open_with(path, game, compiling, Overrides::default())
    }

    /// The same, for a robot that goes into `game`.
    pub fn open_for_game(
        &self,
        path: &Path,
        game: &Arc<Game>,
        compiling: &Compiling,
        replacing: &Replacing,
        adds: bool,
    ) -> Result<(Opened, ExportOptions)> {
        // Without --replace, --robot is about the output, and also picks from an input that has several robots.
        let (picked, other) = if replacing.replace.is_some() { (self.robot, None) } else { (None, self.robot) };
        let overrides = Overrides {
            replaced: replacing.replace.or(other.filter(|_| !adds).map(Replaced::Robot)),
            based_on: other.filter(|_| adds),
            ..replacing.overrides()
        };
        let open = |robot| Self { robot, ..self.clone() }.open_with(path, game, compiling, overrides.clone());
        let (opened, options) = match open(picked) {
            Err(error) if other.is_some() && needs_pick(&error) => open(other)?,
            opened => opened?,
        };
        let scene = SceneOptions { turn_degrees: self.turn.unwrap_or(0.0), ..SceneOptions::default() };
        let of_wreck = OpenOptions { size: self.size(), scene, game: game.clone(), ..OpenOptions::default() };
        let wreck = replacing.wreck.as_ref().map(|path| files::open(path, &of_wreck)).transpose()?;
        let wreck = wreck.map(|wreck| wreck.robot.into());
        let long_records = replacing.long_records.then_some(true);
        Ok((opened, ExportOptions { game: game.clone(), wreck, long_records, ..options }))
    }

    pub fn open_with(
        &self,
        path: &Path,
        game: &Arc<Game>,
        compiling: &Compiling,
        overrides: Overrides,
    ) -> Result<(Opened, ExportOptions)> {
        anyhow::ensure!(self.robot.is_none() || self.model.is_none(), "--robot and --model both pick; give only one");
        let pick = self.pick();
        let size = self.size();
        let textures = self.textures.clone();
        let first_texture = self.first_texture;
        let scene = SceneOptions {
            clips: self.clips.clone(),
            turn_degrees: self.turn.unwrap_or(0.0),
            keep_origin: self.keep_origin,
        };
        let mut opened =
            files::open(path, &OpenOptions { size, scene, game: game.clone(), pick, textures, first_texture })?;
        let overrides = Overrides {
            has_size: size != Size::Auto,
            flat_colours: self.flat_colours.then_some(true),
            lit_colours: self.lit_colours,
            add_gun: self.add_gun,
            trim: compiling.no_trim.then_some(false),
            fit: compiling.fit.map(usize::from),
            spawnable: compiling.spawnable.then_some(true),
            engine: compiling.engine,
            ..overrides
        };
        let shown_with = opened.game.clone();
        let mut options = overrides.apply(&mut opened, shown_with);
        (options.check.recompile, options.check.rules) = (compiling.recompile, compiling.rules.into());
        let limbs = if self.seat_joints { check::sunken_joints(&opened.robot) } else { Vec::new() };
        if !limbs.is_empty() {
            let state = edit::State::new(opened.robot);
            opened.robot = Draft::run(&state, &Default::default(), |draft| ops::seat_joints(draft, &limbs))?.robot;
        }
        Ok((opened, options))
    }
}

/// How to compile.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Compiling")]
pub(super) struct Compiling {
    /// Simplify until the engine's limits hold, or to at most N points
    #[arg(long, value_name = "N", num_args = 0..=1, value_parser = value_parser!(u16).range(4..=limits::POINTS as i64))]
    fit: Option<u16>,
    /// Make it safe for a generator or a boss to spawn in DOS, simplifying only if that needs it
    #[arg(long)]
    spawnable: bool,
    /// The engines that it must look right in [default: any]
    #[arg(long, value_enum, ignore_case = true)]
    engine: Option<Engine>,
    /// Keep surface that is buried in other parts
    #[arg(long)]
    no_trim: bool,
    /// Sort a game model afresh, instead of keeping its model data
    #[arg(long)]
    recompile: bool,
    /// Whose rules the model is held to
    #[arg(long, value_enum, ignore_case = true, default_value_t = RulesName::Engine)]
    rules: RulesName,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum RulesName {
    /// The game's
    Engine,
    /// Also Polytron32's: lower limits, one sealed convex chunk in each submodel, no penetration
    Polytron,
}

/// The number after `--fit` is optional, and clap would take a file name that follows for it.
pub(super) fn with_fit_spelt_out(words: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut words = words.peekable();
    std::iter::from_fn(move || {
        let word = words.next()?;
        let has_number = words.peek().and_then(|next| next.to_str()).is_some_and(|next| next.parse::<f64>().is_ok());
        Some(if word == "--fit" && !has_number { format!("--fit={}", limits::POINTS).into() } else { word })
    })
}

impl From<RulesName> for Rules {
    fn from(name: RulesName) -> Self {
        match name {
            RulesName::Engine => Self::Engine,
            RulesName::Polytron => Self::Polytron,
        }
    }
}

/// Simplifies the robot if asked, and checks it. The assessment takes over the problems of opening. `as_in_game` first
/// paints the robot as a mission would have it.
pub(super) fn assess(
    opened: &mut Opened,
    options: &ExportOptions,
    as_in_game: bool,
) -> Result<(Assessment, Option<Unlikeness>)> {
    progress::shown(|progress| {
        let mut fitted = files::fit(&opened.robot, options.fit, fit::BITMAPS, &options.check, progress)?;
        if as_in_game {
            fitted.problems.extend(files::as_in_game(&mut fitted.robot, usize::MAX));
        }
        opened.robot = fitted.robot;
        let mut assessment = check::assess(&opened.robot, &options.check, progress)?;
        assessment.problems.splice(..0, opened.problems.drain(..).chain(fitted.problems));
        // Only a note here: another tool may be meant to add the guns.
        assessment.problems.extend(game::unplayed_poses(&opened.robot).map(|it| it.rated(Severity::Note)));
        assessment.problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
        Ok((assessment, fitted.unlikeness))
    })
}

/// How to put a robot into the game.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Replacing a robot")]
pub(super) struct Replacing {
    /// A robot's number or name, reactor, reactor:N, ship, marker, weapon:N or model:N. --robot then picks from the input
    #[arg(long, value_name = "WHAT")]
    replace: Option<Replaced>,
    /// Robots that may give up their joints or bitmaps if the replaced one has too few
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = robot)]
    borrow: Option<Vec<usize>>,
    /// Dither own images as they are brought to the palette
    #[arg(long)]
    dither: bool,
    /// What remains of a reactor [default: made from the reactor]
    #[arg(long, value_name = "FILE")]
    wreck: Option<PathBuf>,
    /// Write an HX1 for 64-bit D1X-Rebirth 0.58.1 or Redux, which no other version reads
    #[arg(long)]
    long_records: bool,
}

impl Replacing {
    pub fn overrides(&self) -> Overrides {
        let replaced = self.replace;
        let lenders = self.borrow.clone();
        let dither = self.dither.then_some(true);
        Overrides { replaced, lenders, dither, ..Overrides::default() }
    }
}
