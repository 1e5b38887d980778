//! Every choice about how a robot is read and built.
//!
//! Each field of [`Settings`] is at once an option of the commands and a key of a recipe's entry, and its doc comment
//! is the option's help. Opening a file lays the given settings over those that its project remembers, and leaves the
//! result in [`Robot::settings`](super::Robot::settings), where the stages of a build read it.

mod values;

use std::path::PathBuf;

use clap::value_parser;
use serde::Deserialize;

pub use self::values::{ClipChoice, Engine, Fit, TextureChoice};
use self::values::{finite, positive, robot_number};
use super::{Replaced, Stats, SubmodelId, limits};

const READING: &str = "Reading the robot";
const COMPILING: &str = "Compiling";

/// How to read a robot, how to build it, and where it goes in the game. A field that is not set leaves the choice to
/// the robot's project, or else to Matcen.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
pub struct Settings {
    /// The file that a recipe's entry reads. The commands take it as an argument instead.
    #[arg(skip)]
    pub source: Option<PathBuf>,
    /// Read this robot of a HAM, HXM or HOG. Without --replace, for an HXM as output and for `play`, the robot to
    /// replace; for a V-HAM, the one to start from
    #[arg(long, help_heading = READING, value_name = "N", value_parser = robot_number)]
    #[serde(skip)]
    pub robot: Option<usize>,
    /// Read this model of a HAM, HXM or HOG
    #[arg(long, help_heading = READING, value_name = "N")]
    pub model: Option<usize>,
    /// Read this file inside a HOG, a zip archive or a folder
    #[arg(long, help_heading = READING, value_name = "NAME")]
    pub entry: Option<String>,
    /// Blender's program, which reads a .blend [default: the one that the window remembers, or that is installed]
    #[arg(long, help_heading = READING, value_name = "PROGRAM")]
    #[serde(skip)]
    pub blender: Option<PathBuf>,
    /// Scale to this radius [default: as modelled, or 5 if that is under 1 or over 50]
    #[arg(long, help_heading = READING, value_name = "R", value_parser = positive, allow_negative_numbers = true)]
    pub radius: Option<f64>,
    /// Scale by this factor
    #[arg(long, help_heading = READING, value_name = "S", value_parser = positive, allow_negative_numbers = true)]
    #[arg(conflicts_with = "radius")]
    pub scale: Option<f64>,
    /// Turn the robot about the vertical; 90 turns its front to its right [default: a download's front goes forward]
    #[arg(long, help_heading = READING, value_name = "DEGREES", value_parser = finite, allow_negative_numbers = true)]
    pub turn: Option<f64>,
    /// Pitch the robot before any turn; 90 tips its top to the front
    #[arg(long, help_heading = READING, value_name = "DEGREES", value_parser = finite, allow_negative_numbers = true)]
    pub tip: Option<f64>,
    /// Leave out this object of a scene, with all below it; * at either end is any text; may be repeated
    #[arg(long, help_heading = READING, value_name = "NAME")]
    pub skip: Vec<String>,
    /// Keep this object, even if it looks like a collision shape or another extra; '*' keeps all; may be repeated
    #[arg(long, help_heading = READING, value_name = "NAME")]
    pub keep: Vec<String>,
    /// Take more clips from this file, by the names of its bones; may be repeated
    #[arg(long = "clips", help_heading = READING, value_name = "FILE")]
    pub clip_files: Vec<PathBuf>,
    /// Make plausible poses wherever no clip suits one
    #[arg(long, help_heading = READING)]
    pub make_poses: bool,
    /// Keep a scene's origin, even if that makes the collision sphere much too large
    #[arg(long, help_heading = READING)]
    pub keep_origin: bool,
    /// Take a pose from this clip of a scene, such as fire=Attack or fire=Attack@0.4; may be repeated
    #[arg(long = "clip", help_heading = READING, value_name = "POSE=CLIP[@SECONDS]")]
    #[serde(deserialize_with = "values::clips")]
    pub clips: Vec<ClipChoice>,
    /// Start the model's run at this entry of the Polymodel Texture List, from 0 to 599
    #[arg(long, help_heading = READING, value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(..limits::TEXTURE_LIST as i64))]
    #[serde(skip)]
    pub first_texture: Option<u16>,
    /// What the robot is called, in a project and in the credits of a published mission
    #[arg(long, help_heading = READING, value_name = "TEXT")]
    pub name: Option<String>,
    /// Who made the robot
    #[arg(long, help_heading = READING, value_name = "TEXT")]
    pub author: Option<String>,
    /// On what terms others may use the robot
    #[arg(long, help_heading = READING, value_name = "TEXT")]
    pub terms: Option<String>,
    /// Statistics that overrule the robot's own.
    #[arg(skip)]
    pub stats: Stats,

    /// Paint a material with a bitmap of the game, such as Hull=rbot056; may be repeated
    #[arg(long = "texture", help_heading = READING, value_name = "MATERIAL=BITMAP")]
    #[serde(deserialize_with = "values::textures")]
    pub textures: Vec<TextureChoice>,
    /// Turn flat colours, which the game does not light, into a texture, which it does [default: for an HXM or V-HAM]
    #[arg(long, help_heading = READING, alias = "lit-colors")]
    #[serde(alias = "lit_colors")]
    pub lit_colours: bool,
    /// Leave flat colours unlit in an HXM or V-HAM too
    #[arg(long, help_heading = READING, alias = "flat-colors", conflicts_with = "lit_colours")]
    #[arg(num_args = 0, default_missing_value = "true")]
    pub flat_colours: Option<bool>,
    /// Turn every colour's hue, the game's bitmaps included; 120 takes red to green, and green to blue
    #[arg(long, help_heading = READING, value_name = "DEGREES", value_parser = finite, allow_negative_numbers = true)]
    #[serde(deserialize_with = "values::hue")]
    pub hue: Option<f64>,
    /// Bake occlusion, worn edges and a scene's normal and occlusion maps into the paint, with a strength from 0 to 1 [default: 0.6]
    #[arg(long, help_heading = READING, value_name = "STRENGTH", value_parser = values::share)]
    #[arg(num_args = 0..=1, default_missing_value = values::USUAL_SHADE)]
    #[serde(deserialize_with = "values::shade")]
    pub shade: Option<f64>,
    /// If the robot has no guns, put one at its front
    #[arg(long, help_heading = READING)]
    pub add_gun: bool,
    /// Reshape the hidden end of each sunken limb, so that one plane sorts it through its whole swing
    #[arg(long, help_heading = READING)]
    pub seat_joints: bool,

    /// Simplify until the engine's limits hold, or to at most N points
    #[arg(long, help_heading = COMPILING, value_name = "N", num_args = 0..=1, default_missing_value = Fit::TO_LIMITS)]
    #[serde(deserialize_with = "values::fit")]
    pub fit: Option<Fit>,
    /// The most bitmaps that a fit may bake onto. Only the window's Fit dialog sets this.
    #[arg(skip)]
    #[serde(skip)]
    pub fit_bitmaps: Option<usize>,
    /// The submodels that a fit simplifies last. Only the window's Fit dialog sets this.
    #[arg(skip)]
    #[serde(skip)]
    pub protected: Vec<SubmodelId>,
    /// Simplify the whole robot to the 199 points that DOS can spawn, and not only its debris
    #[arg(long, help_heading = COMPILING, num_args = 0, default_missing_value = "true")]
    pub spawnable: Option<bool>,
    /// The engines that it must look right in [default: any]
    #[arg(long, help_heading = COMPILING, value_enum, ignore_case = true)]
    pub engine: Option<Engine>,
    /// Keep surface that is buried in other parts
    #[arg(long = "no-trim", help_heading = COMPILING, num_args = 0, default_missing_value = "false")]
    pub trim: Option<bool>,
    /// Sort a game model afresh, instead of keeping its model data
    #[arg(long, help_heading = COMPILING)]
    pub recompile: bool,

    /// A robot's number or name, reactor, reactor:N, ship, marker, weapon:N or model:N. --robot then picks from the input
    #[arg(long = "replace", help_heading = Self::REPLACING, value_name = "WHAT")]
    #[serde(alias = "replace")]
    pub slot: Option<Replaced>,
    /// For a robot that a V-HAM adds, the robot whose sounds and other fields it starts from.
    #[arg(skip)]
    #[serde(deserialize_with = "values::robot")]
    pub based_on: Option<usize>,
    /// The number that a recipe's added robot has in the mission's levels.
    #[arg(skip)]
    pub number: Option<usize>,
    /// The levels that a recipe's entry is limited to.
    #[arg(skip)]
    pub levels: Option<Vec<String>>,
    /// Whether the robot keeps its size, and is not scaled to what it replaces. Giving a radius or a scale sets this.
    #[arg(skip)]
    #[serde(skip)]
    pub keep_size: bool,
    /// Robots that may give up their joints or bitmaps if the replaced one has too few
    #[arg(long, help_heading = Self::REPLACING, value_name = "N,N", value_delimiter = ',', value_parser = robot_number)]
    #[serde(deserialize_with = "values::robots")]
    pub borrow: Option<Vec<usize>>,
    /// Dither own images as they are brought to the palette
    #[arg(long, help_heading = COMPILING, num_args = 0, default_missing_value = "true")]
    pub dither: Option<bool>,
    /// What remains of a reactor [default: made from the reactor]
    #[arg(long, help_heading = Self::REPLACING, value_name = "FILE")]
    pub wreck: Option<PathBuf>,
    /// Write an HX1 for 64-bit D1X-Rebirth 0.58.1 or Redux, which no other version reads
    #[arg(long, help_heading = Self::REPLACING, num_args = 0, default_missing_value = "true")]
    #[serde(skip)]
    pub long_records: Option<bool>,
}

impl Settings {
    /// The heading in `--help` of the options that only matter when a robot is written into the game.
    pub(crate) const REPLACING: &str = "Replacing a robot";

    /// Settings that put a robot in the place of the game's robot with this number.
    pub fn replacing_robot(number: usize) -> Self {
        Self { slot: Some(Replaced::Robot(number)), ..Self::default() }
    }

    /// These settings, with each choice that they leave open taken from those that a project `remembered`.
    pub(crate) fn over(self, remembered: &Self) -> Self {
        Self {
            slot: self.slot.or(remembered.slot),
            based_on: self.based_on.or(remembered.based_on),
            borrow: self.borrow.or_else(|| remembered.borrow.clone()),
            keep_size: self.keep_size || self.radius.or(self.scale).is_some() || remembered.keep_size,
            dither: self.dither.or(remembered.dither),
            trim: self.trim.or(remembered.trim),
            spawnable: self.spawnable.or(remembered.spawnable),
            engine: self.engine.or(remembered.engine),
            flat_colours: self.flat_colours.or(remembered.flat_colours),
            ..self
        }
    }

    /// Only the choices about a scene that a project's link to it remembers.
    pub(crate) fn for_scene_link(&self) -> Self {
        Self {
            entry: self.entry.clone(),
            turn: self.turn,
            tip: self.tip,
            skip: self.skip.clone(),
            keep: self.keep.clone(),
            clip_files: self.clip_files.clone(),
            make_poses: self.make_poses,
            shade: self.shade,
            keep_origin: self.keep_origin,
            clips: self.clips.clone(),
            ..Self::default()
        }
    }

    /// The degrees by which every hue is to be turned, unless that would change nothing.
    pub(crate) fn turn_of_hue(&self) -> Option<f64> {
        self.hue.filter(|degrees| degrees.rem_euclid(360.0) != 0.0)
    }

    /// Whether it has a choice about clips or objects, which only a scene has.
    pub(crate) fn needs_scene(&self) -> bool {
        !(self.clips.is_empty() && self.clip_files.is_empty() && self.skip.is_empty() && self.keep.is_empty())
    }

    /// Only the settings that change what is read from a file.
    pub(crate) fn for_reading(&self) -> Self {
        Self {
            robot: self.robot,
            model: self.model,
            blender: self.blender.clone(),
            radius: self.radius,
            scale: self.scale,
            first_texture: self.first_texture,
            textures: self.textures.clone(),
            // Reading depends on whether there will be a fit, but not on its points.
            fit: self.fit.map(|_| Fit::ToLimits),
            ..self.for_scene_link()
        }
    }

    /// The settings that are left to follow once a file has been read.
    pub(crate) fn without_reading(self) -> Self {
        Self {
            source: None,
            robot: None,
            model: None,
            entry: None,
            blender: None,
            radius: None,
            scale: None,
            turn: None,
            tip: None,
            skip: Vec::new(),
            keep: Vec::new(),
            clip_files: Vec::new(),
            make_poses: false,
            keep_origin: false,
            clips: Vec::new(),
            first_texture: None,
            name: None,
            author: None,
            terms: None,
            stats: Stats::default(),
            levels: None,
            wreck: None,
            ..self
        }
    }

    /// Only the settings that fitting and compiling read. Their results are cached, so a change to any other setting
    /// repeats neither.
    pub(crate) fn for_compiling(&self) -> Self {
        Self {
            spawnable: self.spawnable,
            engine: Some(self.engine()),
            flat_colours: self.keeps_flat_colours().then_some(true),
            trim: Some(self.trims()),
            recompile: self.recompile,
            ..Self::default()
        }
    }

    /// The engines that the robot must look right in.
    pub fn engine(&self) -> Engine {
        self.engine.unwrap_or_default()
    }

    /// Whether the whole robot must have few enough points for DOS to spawn it.
    pub fn is_spawnable(&self) -> bool {
        self.spawnable == Some(true)
    }

    /// Whether a robot that has too many points for DOS to spawn gets simplified debris, and keeps its own shape.
    pub(crate) fn simplifies_debris(&self) -> bool {
        self.spawnable.is_none() && self.engine() == Engine::Any
    }

    /// Whether flat colours stay flat, and so unlit, even in a file that could hold a bitmap for them.
    pub(crate) fn keeps_flat_colours(&self) -> bool {
        self.flat_colours == Some(true)
    }

    /// Whether surface that is buried in every pose is left out.
    pub(crate) fn trims(&self) -> bool {
        self.trim != Some(false)
    }

    /// Whether own images are dithered as they are brought to the palette.
    pub(crate) fn dithers(&self) -> bool {
        self.dither == Some(true)
    }

    /// The robots that were named as lenders of joints and bitmaps.
    pub fn lenders(&self) -> &[usize] {
        self.borrow.as_deref().unwrap_or_default()
    }
}
