//! The recipe that `matcen build` reads: a TOML file that says which robots go into which mission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::{FileError, Pick};
use crate::format::disk;
use crate::game::TextureChoice;
use crate::import::{ClipChoice, SceneOptions, Size};
use crate::model::{Engine, Pose, Stats, limits};
use crate::report::plain;

/// A recipe, checked, with its paths made relative to where Matcen runs.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The recipe's own file.
    pub path: PathBuf,
    /// The game's folder.
    pub game: Option<PathBuf>,
    /// The mission's HOG. Without one, a HOG named after the recipe is used, and made if it is missing.
    pub mission: Option<PathBuf>,
    pub(super) levels: Option<Vec<String>>,
    pub(super) robots: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    game: Option<String>,
    mission: Option<String>,
    levels: Option<Vec<String>>,
    #[serde(default)]
    robot: Vec<Spanned<Entry>>,
}

/// One `[[robot]]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub source: PathBuf,
    entry: Option<String>,
    model: Option<usize>,
    pub slot: Option<usize>,
    radius: Option<f64>,
    scale: Option<f64>,
    #[serde(default)]
    turn: f64,
    #[serde(default)]
    keep_origin: bool,
    #[serde(default)]
    clips: BTreeMap<Pose, String>,
    fit: Option<Fit>,
    pub spawnable: Option<bool>,
    pub flat_colours: Option<bool>,
    pub engine: Option<Engine>,
    pub trim: Option<bool>,
    #[serde(default)]
    pub borrow: Vec<usize>,
    #[serde(default)]
    pub dither: bool,
    #[serde(default, alias = "lit_colors")]
    pub lit_colours: bool,
    #[serde(default)]
    pub add_gun: bool,
    #[serde(default)]
    textures: BTreeMap<String, String>,
    #[serde(default)]
    pub stats: Stats,
    #[serde(skip)]
    pub line: usize,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "expected true, false or a number of points")]
enum Fit {
    Limits(bool),
    Points(usize),
}

impl Entry {
    pub fn size(&self) -> Size {
        self.radius.map(Size::Radius).or(self.scale.map(Size::Scale)).unwrap_or_default()
    }

    pub fn scene(&self) -> SceneOptions {
        SceneOptions { clips: self.clips().flatten().collect(), turn_degrees: self.turn, keep_origin: self.keep_origin }
    }

    fn clips(&self) -> impl Iterator<Item = Result<ClipChoice, &'static str>> {
        self.clips.iter().map(|(&pose, clip)| ClipChoice::new(pose, clip))
    }

    pub fn fit(&self) -> Option<usize> {
        match self.fit? {
            Fit::Limits(wanted) => wanted.then_some(limits::POINTS),
            Fit::Points(points) => Some(points),
        }
    }

    pub fn pick(&self) -> Pick {
        Pick { entry: self.entry.clone(), model: self.model, robot: None }
    }

    pub fn textures(&self) -> Vec<TextureChoice> {
        self.textures.clone().into_iter().map(|(material, bitmap)| TextureChoice { material, bitmap }).collect()
    }

    fn fault(&self, earlier: &[Self]) -> Option<String> {
        let is_size = |size: f64| size.is_finite() && size > 0.0;
        let twin = earlier.iter().find(|other| self.slot.is_some() && other.slot == self.slot);
        if self.radius.is_some() && self.scale.is_some() {
            Some("give radius or scale, not both".into())
        } else if !self.radius.or(self.scale).is_none_or(is_size) {
            Some("radius and scale must be more than 0".into())
        } else if self.fit().is_some_and(|points| !(4..=limits::POINTS).contains(&points)) {
            Some(format!("fit must be from 4 to {} points", limits::POINTS))
        } else if !self.turn.is_finite() {
            Some("turn must be a number of degrees".into())
        } else if let Some(fault) = self.clips().find_map(Result::err) {
            Some(format!("clips: {fault}"))
        } else if let Some(twin) = twin {
            Some(format!("its slot is taken by the robot at line {}", twin.line))
        } else {
            self.stats.faults().first().map(ToString::to_string)
        }
    }
}

impl Recipe {
    /// Reads a recipe.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&disk::read(path).map_err(|error| FileError::new(path, error))?, path)
    }

    /// Reads the contents of the recipe at `path`.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self, FileError> {
        let text = decode(bytes)
            .ok_or_else(|| FileError::new(path, "a recipe is a text file such as mission.toml, saved as UTF-8"))?;
        let line = |byte: usize| text.bytes().take(byte).filter(|&byte| byte == b'\n').count() + 1;
        let at = |line: usize, fault: &str| FileError::new(path, format!("line {line}: {}", plain(fault)));
        let parsed: Text = toml::from_str(&text).map_err(|error| {
            let line = line(error.span().map_or(0, |span| span.start));
            let message = error.message().replace("usize", "a whole number");
            at(line, &format!("{message}{}", hint(text.lines().nth(line - 1).unwrap_or_default(), &message)))
        })?;
        let mut robots: Vec<Entry> = Vec::new();
        for entry in parsed.robot {
            let mut entry = Entry { line: line(entry.span().start), ..entry.into_inner() };
            entry.source = beside(path, &entry.source.to_string_lossy());
            if let Some(fault) = entry.fault(&robots) {
                return Err(at(entry.line, &format!("in this robot, {fault}")));
            }
            robots.push(entry);
        }
        if robots.is_empty() {
            return Err(FileError::new(path, "it names no robot; add a [[robot]] with a source"));
        }
        let [game, mission] = [parsed.game, parsed.mission].map(|name| name.map(|name| beside(path, &name)));
        if mission.as_ref().is_some_and(|mission| disk::has_extension(mission, "mn2")) {
            return Err(FileError::new(path, "mission must name the .hog that lies beside the .mn2"));
        }
        Ok(Self { path: path.into(), game, mission, levels: parsed.levels, robots })
    }

    /// The recipe itself, and each robot's source.
    pub fn sources(&self) -> Vec<PathBuf> {
        std::iter::once(&self.path).chain(self.robots.iter().map(|robot| &robot.source)).cloned().collect()
    }
}

/// What to write instead of a line that TOML refuses, for the usual slips.
fn hint(line: &str, message: &str) -> &'static str {
    if line.trim_start().starts_with("[robot]") {
        "; write [[robot]], with two brackets"
    } else if line.contains('\\') && line.contains('"') {
        "; write a Windows path in 'single quotes', or with / for \\"
    } else if message.starts_with("invalid type: string") {
        "; only names and paths take quotes"
    } else {
        ""
    }
}

/// Notepad writes UTF-8 with or without a mark, or UTF-16 with one.
fn decode(bytes: &[u8]) -> Option<String> {
    match bytes.strip_prefix(b"\xFF\xFE") {
        Some(wide) => {
            String::from_utf16(&wide.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)).collect::<Vec<_>>())
                .ok()
        }
        None => String::from_utf8(disk::without_bom(bytes).to_vec()).ok(),
    }
}

/// A path as a recipe gives it: from the recipe's folder or from `~`, with either kind of slash.
fn beside(recipe: &Path, name: &str) -> PathBuf {
    let name = name.replace('\\', "/");
    let at_home = name.strip_prefix("~/").and_then(|rest| Some(etcetera::home_dir().ok()?.join(rest)));
    at_home.unwrap_or_else(|| recipe.parent().unwrap_or(recipe).join(name))
}
