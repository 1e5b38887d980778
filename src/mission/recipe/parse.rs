//! Reads a recipe, and names the line of any fault in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::format::disk::{self, FileError, beside};
use crate::format::hog;
use crate::game::Mission;
use crate::model::{Settings, StatFault};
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
}

/// A second reading of the same text, which finds the line of each statistic.
#[derive(Deserialize)]
struct Spans {
    #[serde(default)]
    robot: Vec<EntrySpans>,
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
    /// The file that its robot is read from.
    pub fn source(&self) -> &Path {
        self.settings.source.as_deref().unwrap_or(Path::new(""))
    }

    /// The line at which a faulty statistic is set.
    pub(in crate::mission) fn line_of(&self, fault: &StatFault) -> usize {
        self.stat_lines.get(fault.key).copied().unwrap_or(self.line)
    }

    fn fault(&self, earlier: &[Self]) -> Option<String> {
        let Settings { source, slot, radius, scale, turn, .. } = &self.settings;
        let is_size = |size: f64| size.is_finite() && size > 0.0;
        let rival = earlier.iter().find(|other| slot.is_some() && other.settings.slot == *slot);
        if source.is_none() {
            Some("`source` is missing".into())
        } else if radius.is_some() && scale.is_some() {
            Some("give radius or scale, not both".into())
        } else if !radius.or(*scale).is_none_or(is_size) {
            Some("radius and scale must be more than 0".into())
        } else if !turn.is_none_or(f64::is_finite) {
            Some("turn must be a number of degrees".into())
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
        let spans = toml::from_str::<Spans>(&text).map(|spans| spans.robot).unwrap_or_default();
        for (entry, spans) in parsed.robot.into_iter().zip(spans) {
            let stat_lines = spans.stats.into_iter().map(|(key, value)| (key, line(value.span().start))).collect();
            let mut entry = Entry { line: line(entry.span().start), stat_lines, settings: entry.into_inner() };
            for file in entry.settings.wreck.iter_mut().chain(&mut entry.settings.source) {
                *file = beside(path, &file.to_string_lossy());
            }
            if let Some(fault) = entry.settings.stats.faults().first() {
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
        Ok(Self { path: path.into(), game, mission, levels: parsed.levels, long_records, robots })
    }

    /// The HOG that it builds into.
    pub fn hog(&self) -> PathBuf {
        self.mission.clone().unwrap_or_else(|| own_hog(&self.path))
    }

    /// The recipe itself, and each robot's source.
    pub fn sources(&self) -> Vec<PathBuf> {
        let sources = self.robots.iter().flat_map(|robot| robot.settings.wreck.iter().chain(&robot.settings.source));
        std::iter::once(&self.path).chain(sources).cloned().collect()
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
