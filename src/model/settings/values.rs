//! The types of those settings that are more than a number or a switch, and how options and recipes spell them.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::model::names::{self, base_name};
use crate::model::{Pose, Replaced, limits};

/// The engines that a robot is made for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Engine {
    /// Every engine, DOS included
    #[default]
    Any,
    /// Only ports with a depth buffer, which need no sorting and so no cuts
    #[value(name = "opengl")]
    OpenGl,
}

impl Engine {
    /// The side of the largest bitmap that a model may have.
    pub(crate) fn largest_bitmap(self) -> u32 {
        if self == Self::OpenGl { limits::OPENGL_BITMAP_SIZE } else { limits::BITMAP_SIZE }
    }

    /// The side of the bitmap that an own image of this width and height becomes.
    pub(crate) fn bitmap_side(self, (width, height): (u32, u32)) -> u32 {
        width.max(height).clamp(limits::BITMAP_SIZE, self.largest_bitmap()).next_power_of_two()
    }
}

impl TryFrom<String> for Engine {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        names::keyword(&text, &[("any", Self::Any), ("opengl", Self::OpenGl)])
    }
}

/// How far a robot is simplified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// Until it is within the limits of the file that it is written to.
    ToLimits,
    /// Until it has at most this many points, cuts included.
    Points(usize),
}

impl Fit {
    /// The text that stands for `--fit` with no number.
    pub(crate) const TO_LIMITS: &str = "limits";
    /// The points of a tetrahedron, which is the simplest solid.
    const FEWEST_POINTS: usize = 4;

    fn of_points(points: usize) -> Result<Self, String> {
        if (Self::FEWEST_POINTS..=limits::POINTS).contains(&points) {
            Ok(Self::Points(points))
        } else {
            Err(format!("fit must be from {} to {} points", Self::FEWEST_POINTS, limits::POINTS))
        }
    }
}

impl std::str::FromStr for Fit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == Self::TO_LIMITS {
            return Ok(Self::ToLimits);
        }
        Self::of_points(text.parse().map_err(|_| "wanted a whole number of points")?)
    }
}

/// `POSE=CLIP[@SECONDS]`: take a pose from a clip of the file.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipChoice {
    /// The pose that the clip gives.
    pub pose: Pose,
    /// The clip's name, in any letter case, with or without its prefix.
    pub clip: String,
    /// The time in the clip. Without one, Matcen chooses the frame.
    pub seconds: Option<f64>,
}

impl ClipChoice {
    /// Parses `CLIP[@SECONDS]`. An `@` that no number follows is part of the name.
    pub fn new(pose: Pose, text: &str) -> Result<Self, &'static str> {
        let timed = text.rsplit_once('@').and_then(|(clip, time)| Some((clip, time.trim().parse::<f64>().ok()?)));
        let (clip, seconds) = timed.map_or((text, None), |(clip, seconds)| (clip, Some(seconds)));
        if clip.trim().is_empty() {
            Err("wanted the name of a clip, such as Attack or Attack@0.4")
        } else if seconds.is_some_and(|seconds| !seconds.is_finite() || seconds < 0.0) {
            Err("the time in a clip is 0 or more seconds")
        } else {
            Ok(Self { pose, clip: clip.trim().into(), seconds })
        }
    }
}

impl std::str::FromStr for ClipChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (pose, clip) = text.split_once('=').ok_or("wanted POSE=CLIP[@SECONDS], such as fire=Attack@0.4")?;
        Self::new(Pose::named(pose.trim()).ok_or("the poses are rest, alert, fire, recoil and flinch")?, clip)
    }
}

impl std::fmt::Display for ClipChoice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", self.pose.name(), self.clip)?;
        self.seconds.map_or(Ok(()), |seconds| write!(f, "@{seconds}"))
    }
}

/// `MATERIAL=BITMAP`: paint a material with a bitmap of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureChoice {
    /// The material's name, in any letter case.
    pub material: String,
    /// The bitmap's name or number.
    pub bitmap: String,
}

impl TextureChoice {
    /// Whether this choice is about the material with that name. `Steel` also means `Steel.001`.
    pub(crate) fn applies_to(&self, material: &str) -> bool {
        [material, base_name(material)].iter().any(|name| name.to_lowercase() == self.material.to_lowercase())
    }
}

impl std::str::FromStr for TextureChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (material, bitmap) = text.rsplit_once('=').unwrap_or_default();
        let choice = Self { material: material.trim().into(), bitmap: bitmap.trim().into() };
        let is_whole = !choice.material.is_empty() && !choice.bitmap.is_empty();
        is_whole.then_some(choice).ok_or("wanted MATERIAL=BITMAP, such as Hull=rbot056")
    }
}

pub(super) fn robot_number(text: &str) -> Result<usize, String> {
    names::ROBOTS.find(text)
}

pub(super) fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("wanted a number")
}

pub(super) fn share(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("wanted a number from 0 to 1")
}

/// The strength that `--shade` has when it is given no number.
pub(super) const USUAL_SHADE: &str = "0.6";

pub(super) fn shade<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected true, false or a strength from 0 to 1")]
    enum Text {
        Switch(bool),
        Strength(f64),
    }
    let text = match Text::deserialize(deserializer)? {
        Text::Switch(false) => return Ok(None),
        Text::Switch(true) => USUAL_SHADE.into(),
        Text::Strength(strength) => strength.to_string(),
    };
    share(&text).map(Some).map_err(|fault| D::Error::custom(format!("shade: {fault}")))
}

pub(super) fn hue<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let degrees = f64::deserialize(deserializer)?;
    degrees.is_finite().then_some(Some(degrees)).ok_or_else(|| D::Error::custom("hue: wanted a number of degrees"))
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("wanted a number above 0")
}

/// Reads a recipe's list of robots, each of which is a number or a name.
pub(super) fn robots<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<usize>>, D::Error> {
    let number = |named: Replaced| named.robot().ok_or_else(|| D::Error::custom(format!("{named} is no robot")));
    Vec::deserialize(deserializer)?.into_iter().map(number).collect::<Result<_, _>>().map(Some)
}

pub(super) fn robot<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    let named = Replaced::deserialize(deserializer)?;
    named.robot().map(Some).ok_or_else(|| D::Error::custom(format!("{named} is no robot")))
}

pub(super) fn fit<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Fit>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected true, false or a number of points")]
    enum Text {
        Switch(bool),
        Points(usize),
    }
    match Text::deserialize(deserializer)? {
        Text::Switch(is_wanted) => Ok(is_wanted.then_some(Fit::ToLimits)),
        Text::Points(points) => Fit::of_points(points).map(Some).map_err(D::Error::custom),
    }
}

pub(super) fn clips<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<ClipChoice>, D::Error> {
    let table = BTreeMap::<Pose, String>::deserialize(deserializer)?;
    let choices = table.into_iter().map(|(pose, clip)| ClipChoice::new(pose, &clip));
    choices.collect::<Result<_, _>>().map_err(|fault| D::Error::custom(format!("clips: {fault}")))
}

pub(super) fn textures<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<TextureChoice>, D::Error> {
    let table = BTreeMap::<String, String>::deserialize(deserializer)?;
    Ok(table.into_iter().map(|(material, bitmap)| TextureChoice { material, bitmap }).collect())
}
