//! The arguments that several commands share.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum, value_parser};

use super::progress;
use crate::check::{self, Assessment, Rules};
use crate::edit::{self, Draft, ops};
use crate::files::{self, GameSettings, OpenOptions, Opened, Pick};
use crate::fit::{self, Unlikeness};
use crate::game::{self, Game, TextureChoice};
use crate::import::{ClipChoice, SceneOptions, Size};
use crate::model::{Engine, Robot, limits};
use crate::report::Severity;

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
    /// The game that was named, or else none.
    pub fn load(&self) -> Result<Arc<Game>> {
        anyhow::ensure!(self.game.is_some() || self.palette.is_none(), "--palette needs --game");
        self.game.as_deref().map_or(Ok(Arc::default()), |folder| self.load_from(folder))
    }

    /// The game that was named, or else `otherwise`, or else the one that the window remembers or that is installed.
    pub fn find(&self, otherwise: Option<&Path>) -> Result<Arc<Game>> {
        let folder = match self.game.as_deref().or(otherwise) {
            Some(folder) => Some(folder.to_path_buf()),
            None => settings()?.game.or_else(|| game::usual_folders().into_iter().next()),
        };
        self.load_from(&folder.context("no game was found in the usual places; name its folder with --game")?)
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
    /// Read this robot of a HAM, HXM or HOG. For an HXM as output, and for `play`, the robot to replace
    #[arg(long, value_name = "N")]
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

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("wanted a number")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("wanted a number above 0")
}

impl Reading {
    pub fn size(&self) -> Size {
        self.radius.map(Size::Radius).or(self.scale.map(Size::Scale)).unwrap_or_default()
    }

    pub fn open(&self, path: &Path, game: &Arc<Game>) -> Result<Opened> {
        anyhow::ensure!(self.robot.is_none() || self.model.is_none(), "--robot and --model both pick; give only one");
        let pick = Pick { entry: self.entry.clone(), model: self.model, robot: self.robot };
        let (size, textures, first_texture) = (self.size(), self.textures.clone(), self.first_texture);
        let scene = SceneOptions {
            clips: self.clips.clone(),
            turn_degrees: self.turn.unwrap_or(0.0),
            keep_origin: self.keep_origin,
        };
        let mut opened =
            files::open(path, &OpenOptions { size, scene, game: game.clone(), pick, textures, first_texture })?;
        opened.robot.flat_colours |= self.flat_colours;
        if self.lit_colours {
            game::light_flat_colours(&mut opened.robot);
        }
        if self.add_gun {
            game::arm(&mut opened.robot);
        }
        let limbs = if self.seat_joints { check::sunken_joints(&opened.robot) } else { Vec::new() };
        if !limbs.is_empty() {
            let state = edit::State::new(opened.robot);
            opened.robot = Draft::run(&state, &Default::default(), |draft| ops::seat_joints(draft, &limbs))?.robot;
        }
        Ok(opened)
    }

    /// The same, where `--robot` is about the output.
    pub fn open_to_replace(&self, path: &Path, game: &Arc<Game>) -> Result<Opened> {
        Self { robot: None, ..self.clone() }.open(path, game)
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
    #[arg(long, value_enum)]
    engine: Option<Engine>,
    /// Keep surface that is buried in other parts
    #[arg(long)]
    no_trim: bool,
    /// Sort a game model afresh, instead of keeping its model data
    #[arg(long)]
    recompile: bool,
    /// Whose rules the model is held to
    #[arg(long, value_enum, default_value_t = RulesName::Engine)]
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

impl Compiling {
    pub fn options(&self) -> check::Options {
        let rules = match self.rules {
            RulesName::Engine => Rules::Engine,
            RulesName::Polytron => Rules::Polytron,
        };
        check::Options { trim: !self.no_trim, recompile: self.recompile, rules, ..check::Options::default() }
    }

    /// Sets the choices that a robot carries with it. What a project has saved stays unless it is overruled.
    pub fn apply_to(&self, robot: &mut Robot) {
        robot.spawnable |= self.spawnable;
        robot.engine = self.engine.unwrap_or(robot.engine);
    }

    pub fn fit(&self) -> Option<usize> {
        self.fit.map(usize::from)
    }

    /// Simplifies the robot if asked, and checks it. The assessment takes over the problems of opening.
    pub fn assess(&self, opened: &mut Opened) -> Result<(Assessment, Option<Unlikeness>)> {
        self.apply_to(&mut opened.robot);
        progress::shown(|progress| {
            let fitted = files::fit(&opened.robot, self.fit(), fit::BITMAPS, &self.options(), progress)?;
            opened.robot = fitted.robot;
            let mut assessment = check::assess(&opened.robot, &self.options(), progress)?;
            assessment.problems.splice(..0, opened.problems.drain(..).chain(fitted.problems));
            // Only a note here: another tool may be meant to add the guns.
            assessment.problems.extend(game::unplayed_poses(&opened.robot).map(|it| it.rated(Severity::Note)));
            assessment.problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
            Ok((assessment, fitted.unlikeness))
        })
    }
}

/// How to put a robot into the game.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Replacing a robot")]
pub(super) struct Replacing {
    /// Robots that may give up their joints or bitmaps if the replaced one has too few
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    pub borrow: Vec<usize>,
    /// Dither own images as they are brought to the palette
    #[arg(long)]
    pub dither: bool,
}
