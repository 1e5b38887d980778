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

/// The lines of a description, each with its line end. They stay bytes, so that text in any encoding stays as it is.
fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| b"\r\n".contains(byte))
}

/// The key of a line, or the file name that it starts with.
fn first_word(line: &[u8]) -> &[u8] {
    without_bom(line).split(|byte| b"=,;".contains(byte)).next().unwrap_or_default().trim_ascii()
}

/// Where the first line with this key has that key.
fn position_of_key(bytes: &[u8], key: &str) -> Option<usize> {
    let mut start = 0;
    for line in lines(bytes) {
        if first_word(line).eq_ignore_ascii_case(key.as_bytes()) {
            return Some(start + line.len() - without_bom(line).trim_ascii_start().len());
        }
        start += line.len();
    }
    None
}

/// The description with `zname` for `name`, which makes the game load the mission's V-HAM. None if it has no `name`.
pub fn with_vham_key(bytes: &[u8]) -> Option<Vec<u8>> {
    let (before, after) = bytes.split_at(position_of_key(bytes, "name")?);
    Some([before, b"z", after].concat())
}

/// The description as it was before [`with_vham_key`]. None if it has no `zname`.
pub fn without_vham_key(bytes: &[u8]) -> Option<Vec<u8>> {
    let (before, after) = bytes.split_at(position_of_key(bytes, "zname")?);
    Some([before, &after[1..]].concat())
}

/// The description of the same mission, played from this level on, and without its secret levels.
pub fn starting_at(bytes: &[u8], level: &str) -> Vec<u8> {
    let file = MissionFile::read(bytes);
    let later = file.levels.iter().map(String::as_str).skip_while(|it| !it.eq_ignore_ascii_case(level)).skip(1);
    let levels = Vec::from_iter(std::iter::once(level).chain(later));
    let listed = file.levels.iter().chain(&file.secret_levels).map(String::as_str);
    let dropped = Vec::from_iter(listed.chain(["num_levels", "num_secrets"]));
    let is_kept = |line: &&[u8]| !dropped.iter().any(|word| first_word(line).eq_ignore_ascii_case(word.as_bytes()));
    // DOS editors end a text with Ctrl+Z, after which the game reads nothing.
    let kept = lines(bytes).filter(is_kept).flatten().copied().take_while(|&byte| byte != 0x1A);
    kept.chain(format!("\r\nnum_levels = {}\r\n{}\r\n", levels.len(), levels.join("\r\n")).into_bytes()).collect()
}
