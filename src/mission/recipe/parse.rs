//! Reads a recipe, and names the line of any fault in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::format::disk::{self, FileError, beside};
use crate::format::vham::slots;
use crate::format::{hog, project};
use crate::game::Mission;
use crate::model::{Engine, Replaced, Settings, StatFault, WeaponDesign, names};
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
    /// The weapons that it adds.
    pub weapons: Vec<WeaponEntry>,
}

/// One `[[weapon]]` of a recipe.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct WeaponEntry {
    /// The file of its model.
    pub source: Option<PathBuf>,
    /// Degrees to turn that model about the vertical.
    pub turn: Option<f64>,
    /// Its other keys.
    #[serde(flatten)]
    pub design: WeaponDesign,
    /// The line of each of its keys.
    #[serde(skip)]
    key_lines: BTreeMap<String, usize>,
}

impl WeaponEntry {
    /// The line at which a key is set.
    pub(in crate::mission) fn line_of(&self, key: &str) -> usize {
        self.key_lines.get(key).or(self.key_lines.get("name")).copied().unwrap_or(1)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    game: Option<String>,
    mission: Option<String>,
    levels: Option<Vec<String>>,
    long_records: Option<bool>,
    #[serde(default)]
    robot: Vec<Spanned<Settings>>,
    #[serde(default)]
    weapon: Vec<WeaponEntry>,
}

/// A second reading of the same text, which finds the line of each statistic and of each weapon's key.
#[derive(Default, Deserialize)]
struct Spans {
    #[serde(default)]
    robot: Vec<EntrySpans>,
    #[serde(default)]
    weapon: Vec<BTreeMap<String, Spanned<serde::de::IgnoredAny>>>,
}

#[derive(Deserialize)]
struct EntrySpans {
    #[serde(default)]
    stats: BTreeMap<String, Spanned<serde::de::IgnoredAny>>,
}

/// One `[[robot]]` of a recipe.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// The values of its keys.
    pub settings: Settings,
    /// The line of the recipe at which it starts.
    pub line: usize,
    /// The line of each of its statistics.
    stat_lines: BTreeMap<String, usize>,
}

impl Entry {
    /// Whether it brings a model, and not only statistics.
    pub fn has_model(&self) -> bool {
        self.has_source() || self.repainted_robot().is_some()
    }

    /// Whether its model comes from a file.
    pub(crate) fn has_source(&self) -> bool {
        self.settings.source.is_some()
    }

    /// The game's robot that it recolours or shades, if it does that and has no source.
    pub(crate) fn repainted_robot(&self) -> Option<usize> {
        let Settings { slot, hue, shade, .. } = &self.settings;
        slot.and_then(Replaced::robot).filter(|_| !self.has_source() && hue.or(*shade).is_some())
    }

    /// Whether it adds a robot, and replaces none.
    pub(crate) fn is_added(&self) -> bool {
        self.settings.slot == Some(Replaced::New)
    }

    /// The slot that it names. That of an added robot is its number, once it has one.
    pub fn slot(&self) -> Option<Replaced> {
        if self.is_added() { self.settings.number.map(Replaced::Robot) } else { self.settings.slot }
    }

    /// The file that its robot is read from, or an empty path.
    pub fn source(&self) -> &Path {
        self.settings.source.as_deref().unwrap_or(Path::new(""))
    }

    /// The line at which a faulty statistic is set.
    pub(in crate::mission) fn line_of(&self, fault: &StatFault) -> usize {
        self.stat_lines.get(fault.key).copied().unwrap_or(self.line)
    }

    fn fault(&self, earlier: &[Self]) -> Option<String> {
        let Settings { slot, radius, scale, turn, tip, number, based_on, levels, .. } = &self.settings;
        let is_size = |size: f64| size.is_finite() && size > 0.0;
        let is_everywhere = |entry: &Self| entry.slot().is_some() && entry.settings.levels.is_none();
        let rival =
            earlier.iter().find(|other| is_everywhere(self) && is_everywhere(other) && other.slot() == self.slot());
        if !self.has_model() && !matches!(slot, Some(Replaced::Robot(_) | Replaced::New)) {
            Some("`source` is missing. Without one, `slot` must name the robot that gets the statistics".into())
        } else if !self.has_model() && self.settings.hue.or(self.settings.shade).is_some() {
            Some("an added robot needs a `source` to take `hue` or `shade`".into())
        } else if !self.is_added() && number.or(*based_on).is_some() {
            Some("`number` and `based_on` are for a robot with slot = \"new\"".into())
        } else if number.is_some_and(|number| !slots::ROBOTS.contains(&number)) {
            Some(format!("an added robot's number is from {} to {}", slots::ROBOTS.start, slots::ROBOTS.end - 1))
        } else if levels.as_ref().is_some_and(Vec::is_empty) {
            Some("`levels` names no level".into())
        } else if radius.is_some() && scale.is_some() {
            Some("give radius or scale, not both".into())
        } else if !radius.or(*scale).is_none_or(is_size) {
            Some("radius and scale must be more than 0".into())
        } else if !turn.iter().chain(tip).all(|degrees| degrees.is_finite()) {
            Some("turn and tip must each be a number of degrees".into())
        } else {
            rival.map(|rival| format!("its slot is taken by the robot at line {}", rival.line))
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
        let spans = toml::from_str::<Spans>(&text).unwrap_or_default();
        let mut weapons = parsed.weapon;
        for (weapon, spans) in weapons.iter_mut().zip(spans.weapon) {
            weapon.key_lines = spans.into_iter().map(|(key, value)| (key, line(value.span().start))).collect();
            weapon.source = weapon.source.as_ref().map(|file| beside(path, &file.to_string_lossy()));
        }
        for (entry, spans) in parsed.robot.into_iter().zip(spans.robot) {
            let stat_lines = spans.stats.into_iter().map(|(key, value)| (key, line(value.span().start))).collect();
            let mut entry = Entry { line: line(entry.span().start), stat_lines, settings: entry.into_inner() };
            let Settings { source, wreck, clip_files, .. } = &mut entry.settings;
            for file in wreck.iter_mut().chain(source).chain(clip_files) {
                *file = beside(path, &file.to_string_lossy());
            }
            if let Some(fault) = entry.settings.stats.faults().first() {
                return Err(at(entry.line_of(fault), &fault.reason));
            }
            // A project may bring weapons of its own, which only opening it shows.
            let is_unknown = |name: &str| {
                !weapons.iter().any(|it| it.design.is_named(name))
                    && !disk::has_extension(entry.source(), project::EXTENSION)
            };
            if let Some((key, name)) = entry.settings.stats.added_weapons().find(|(_, name)| is_unknown(name)) {
                let fault = StatFault { key, reason: names::WEAPONS.find(name).err().unwrap_or_default() };
                return Err(at(entry.line_of(&fault), &fault.reason));
            }
            if let Some(fault) = entry.fault(&robots) {
                return Err(at(entry.line, &format!("in this robot, {fault}")));
            }
            robots.push(entry);
        }
        let [game, mission] = [parsed.game, parsed.mission].map(|name| name.map(|name| beside(path, &name)));
        let mission = mission.as_deref().map(Mission::hog_of);
        let long_records = parsed.long_records;
        Ok(Self { path: path.into(), game, mission, levels: parsed.levels, long_records, robots, weapons })
    }

    /// The recipe with this engine for every entry, and this form of HX1, where they are given.
    pub(crate) fn overruled(mut self, engine: Option<Engine>, long_records: Option<bool>) -> Self {
        self.robots.iter_mut().for_each(|entry| entry.settings.engine = engine.or(entry.settings.engine));
        Self { long_records: long_records.or(self.long_records), ..self }
    }

    /// The HOG that it builds into.
    pub fn hog(&self) -> PathBuf {
        self.mission.clone().unwrap_or_else(|| own_hog(&self.path))
    }

    /// The files of its mission that a level editor saves: the HOG, the description and any loose levels.
    pub(crate) fn mission_files(&self) -> Vec<PathBuf> {
        let hog = self.hog();
        let Ok(mission) = Mission::open(&hog) else { return vec![hog] };
        let loose = mission.loose.iter().filter_map(|(name, _)| mission.loose_file(name));
        [disk::companion(&hog, mission.generation.description()), hog].into_iter().chain(loose).collect()
    }

    /// The recipe itself, and each robot's and weapon's source.
    pub fn sources(&self) -> Vec<PathBuf> {
        let sources = self.robots.iter().flat_map(|robot| robot.settings.wreck.iter().chain(&robot.settings.source));
        let weapons = self.weapons.iter().flat_map(|weapon| &weapon.source);
        std::iter::once(&self.path).chain(sources).chain(weapons).cloned().collect()
    }
}

/// The HOG of a recipe that names no mission. It has the recipe's name, shortened if the game could not load that.
fn own_hog(recipe: &Path) -> PathBuf {
    let same_name = disk::companion(recipe, "hog");
    let stem = recipe.file_stem().unwrap_or_default().to_string_lossy();
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || ['-', '_'].contains(letter);
    if same_name.exists() {
        return same_name;
    }
    if stem.len() <= hog::MAX_STEM && stem.chars().all(|letter| is_plain(&letter)) {
        return recipe.with_extension("hog");
    }
    // The digits keep apart recipes whose names start alike.
    let digits = format!("{:04x}", crc32fast::hash(stem.as_bytes()) as u16);
    let start: String = stem.chars().filter(is_plain).take(hog::MAX_STEM - digits.len()).collect();
    disk::in_any_case(&recipe.with_file_name(format!("{}{digits}.hog", start.to_ascii_lowercase())))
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
