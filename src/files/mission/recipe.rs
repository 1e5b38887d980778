//! The recipe that `matcen build` reads: a TOML file that says which robots go into which mission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use crate::files::Cache;
use crate::files::export::Overrides;
use crate::files::open::{OpenOptions, Pick};
use crate::format::disk::{self, FileError, beside};
use crate::game::{Game, Mission, TextureChoice};
use crate::import::{ClipChoice, SceneOptions, Size};
use crate::model::{Engine, Pose, Replaced, StatFault, Stats, limits};
use crate::report::plain;

/// A recipe, checked, with its paths made relative to where Matcen runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// The recipe's own file.
    pub path: PathBuf,
    /// The game's folder.
    pub game: Option<PathBuf>,
    /// The mission's HOG. Without one, a HOG named after the recipe is used, and made if it is missing.
    pub mission: Option<PathBuf>,
    /// The levels that get the robots. Without a list, all do.
    pub levels: Option<Vec<String>>,
    /// Whether a mission of Descent 1 gets the longer model records.
    pub long_records: Option<bool>,
    /// What goes in. With nothing here, a build only takes the last one back.
    pub robots: Vec<Entry>,
    /// Where a build keeps its slow work. It is the caller's to set, and no key of the file.
    pub cache: Cache,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    game: Option<String>,
    mission: Option<String>,
    levels: Option<Vec<String>>,
    long_records: Option<bool>,
    #[serde(default)]
    robot: Vec<Spanned<Entry>>,
}

/// The same text again, for where each statistic stands.
#[derive(Deserialize)]
struct Places {
    #[serde(default)]
    robot: Vec<EntryPlaces>,
}

#[derive(Deserialize)]
struct EntryPlaces {
    #[serde(default)]
    stats: BTreeMap<String, Spanned<serde::de::IgnoredAny>>,
}

/// One `[[robot]]`. `docs/missions.md` has the meaning of each key.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are the recipe's keys")]
pub struct Entry {
    pub source: PathBuf,
    pub entry: Option<String>,
    pub model: Option<usize>,
    #[serde(alias = "replace")]
    pub slot: Option<Replaced>,
    pub radius: Option<f64>,
    pub scale: Option<f64>,
    #[serde(default)]
    pub turn: f64,
    #[serde(default)]
    pub keep_origin: bool,
    #[serde(default)]
    pub clips: BTreeMap<Pose, String>,
    #[serde(default, deserialize_with = "points")]
    pub fit: Option<usize>,
    pub spawnable: Option<bool>,
    pub flat_colours: Option<bool>,
    pub engine: Option<Engine>,
    pub trim: Option<bool>,
    #[serde(default, deserialize_with = "robots")]
    pub borrow: Option<Vec<usize>>,
    pub wreck: Option<PathBuf>,
    pub dither: Option<bool>,
    #[serde(default, alias = "lit_colors")]
    pub lit_colours: bool,
    #[serde(default)]
    pub add_gun: bool,
    #[serde(default)]
    pub textures: BTreeMap<String, String>,
    #[serde(default)]
    pub stats: Stats,
    /// Where it starts in the recipe's file.
    #[serde(skip)]
    pub line: usize,
    /// The line of each of its statistics.
    #[serde(skip)]
    pub stat_lines: BTreeMap<String, usize>,
}

fn robots<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<usize>>, D::Error> {
    let number = |it: Replaced| it.robot().ok_or_else(|| serde::de::Error::custom(format!("{it} is no robot")));
    Vec::deserialize(deserializer)?.into_iter().map(number).collect::<Result<_, _>>().map(Some)
}

fn points<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected true, false or a number of points")]
    enum Fit {
        Limits(bool),
        Points(usize),
    }
    Ok(match Fit::deserialize(deserializer)? {
        Fit::Limits(wanted) => wanted.then_some(limits::POINTS),
        Fit::Points(points) => Some(points),
    })
}

impl Entry {
    /// How its source is read.
    pub fn open_options(&self, game: Arc<Game>) -> OpenOptions {
        let clips = self.clips().flatten().collect();
        OpenOptions {
            size: self.radius.map(Size::Radius).or(self.scale.map(Size::Scale)).unwrap_or_default(),
            scene: SceneOptions { clips, turn_degrees: self.turn, keep_origin: self.keep_origin },
            game,
            pick: Pick { entry: self.entry.clone(), model: self.model, robot: None },
            textures: self
                .textures
                .clone()
                .into_iter()
                .map(|(material, bitmap)| TextureChoice { material, bitmap })
                .collect(),
            first_texture: None,
        }
    }

    /// What it says about its robot.
    pub fn overrides(&self) -> Overrides {
        Overrides {
            replaced: self.slot,
            based_on: None,
            lenders: self.borrow.clone(),
            has_size: self.radius.or(self.scale).is_some(),
            dither: self.dither,
            trim: self.trim,
            fit: self.fit,
            spawnable: self.spawnable,
            engine: self.engine,
            flat_colours: self.flat_colours,
            lit_colours: self.lit_colours,
            add_gun: self.add_gun,
            stats: self.stats.clone(),
        }
    }

    /// The line at which a statistic is set.
    pub fn line_of(&self, fault: &StatFault) -> usize {
        self.stat_lines.get(fault.key).copied().unwrap_or(self.line)
    }

    fn clips(&self) -> impl Iterator<Item = Result<ClipChoice, &'static str>> {
        self.clips.iter().map(|(&pose, clip)| ClipChoice::new(pose, clip))
    }

    fn fault(&self, earlier: &[Self]) -> Option<String> {
        let is_size = |size: f64| size.is_finite() && size > 0.0;
        let twin = earlier.iter().find(|other| self.slot.is_some() && other.slot == self.slot);
        if self.radius.is_some() && self.scale.is_some() {
            Some("give radius or scale, not both".into())
        } else if !self.radius.or(self.scale).is_none_or(is_size) {
            Some("radius and scale must be more than 0".into())
        } else if self.fit.is_some_and(|points| !(4..=limits::POINTS).contains(&points)) {
            Some(format!("fit must be from 4 to {} points", limits::POINTS))
        } else if !self.turn.is_finite() {
            Some("turn must be a number of degrees".into())
        } else if let Some(fault) = self.clips().find_map(Result::err) {
            Some(format!("clips: {fault}"))
        } else {
            twin.map(|twin| format!("its slot is taken by the robot at line {}", twin.line))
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
        let places = toml::from_str::<Places>(&text).map(|places| places.robot).unwrap_or_default();
        for (entry, places) in parsed.robot.into_iter().zip(places) {
            let stat_lines = places.stats.into_iter().map(|(key, value)| (key, line(value.span().start))).collect();
            let mut entry = Entry { line: line(entry.span().start), stat_lines, ..entry.into_inner() };
            for file in entry.wreck.iter_mut().chain([&mut entry.source]) {
                *file = beside(path, &file.to_string_lossy());
            }
            if let Some(fault) = entry.stats.faults().first() {
                return Err(at(entry.line_of(fault), &fault.reason));
            }
            if let Some(fault) = entry.fault(&robots) {
                return Err(at(entry.line, &format!("in this robot, {fault}")));
            }
            robots.push(entry);
        }
        let [game, mission] = [parsed.game, parsed.mission].map(|name| name.map(|name| beside(path, &name)));
        let mission = mission.as_deref().map(Mission::hog_of);
        let long_records = parsed.long_records;
        Ok(Self {
            path: path.into(),
            game,
            mission,
            levels: parsed.levels,
            long_records,
            robots,
            cache: Cache::default(),
        })
    }

    /// The recipe itself, and each robot's source.
    pub fn sources(&self) -> Vec<PathBuf> {
        let sources = self.robots.iter().flat_map(|robot| robot.wreck.iter().chain([&robot.source]));
        std::iter::once(&self.path).chain(sources).cloned().collect()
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
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    match bytes.strip_prefix(b"\xFF\xFE") {
        Some(wide) => {
            String::from_utf16(&wide.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)).collect::<Vec<_>>())
                .ok()
        }
        None => String::from_utf8(disk::without_bom(bytes).to_vec()).ok(),
    }
}
