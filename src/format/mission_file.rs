//! The MN2 of Descent 2 and the MSN of Descent 1: a mission's title and levels, and whether it has a V-HAM.

use super::disk::without_bom;

/// The V-HAM that the game loads with a mission.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum AddedRobots {
    /// None, whatever files the mission has. Its title is given as `name`.
    #[default]
    None,
    /// The one named after the mission. Its title is given as `zname` or `xname`.
    Namesake,
    /// The one named after the mission, if there is one, in D2X-XL. Its title is given as `d2x-name`.
    NamesakeIfAny,
    /// The one that `!ham` names, in DXX-Rebirth. Its title is given as `!name`.
    File(String),
}

/// A mission's description.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MissionFile {
    /// As the game's menu shows it.
    pub title: String,
    /// The V-HAM that the game loads.
    pub added_robots: AddedRobots,
    /// The file names of its levels, in order of play.
    pub levels: Vec<String>,
    /// The file names of its secret levels.
    pub secret_levels: Vec<String>,
}

impl MissionFile {
    /// Reads one. Like the game, this passes over every line that it does not know.
    pub fn read(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(without_bom(bytes));
        let mut lines =
            text.split(['\r', '\n']).map(|line| line.split([';', '\x1a']).next().unwrap_or_default().trim());
        let mut file = Self::default();
        let mut title_key = None;
        let mut named_vham = None;
        while let Some(line) = lines.next() {
            let Some((key, value)) = line.split_once('=') else { continue };
            let key = key.trim().to_ascii_lowercase();
            let value = value.trim();
            let mut names = || {
                let listed = lines.by_ref().filter(|line| !line.is_empty()).take(value.parse().unwrap_or(0));
                listed.map(|line| line.split(',').next().unwrap_or_default().trim().to_string()).collect()
            };
            match key.as_str() {
                "name" | "xname" | "zname" | "!name" | "d2x-name" if title_key.is_none() => {
                    file.title = value.into();
                    title_key = Some(key);
                }
                "!ham" => named_vham = Some(value.to_string()),
                "num_levels" => file.levels = names(),
                "num_secrets" => file.secret_levels = names(),
                _ => {}
            }
        }
        file.added_robots = match (title_key.as_deref(), named_vham) {
            (Some("xname" | "zname"), _) => AddedRobots::Namesake,
            (Some("d2x-name"), _) => AddedRobots::NamesakeIfAny,
            (Some("!name"), Some(name)) => AddedRobots::File(name),
            _ => AddedRobots::None,
        };
        file
    }
}
