//! The players' names for robots, weapons and powerups, and how a typed name finds its number.
//!
//! The game's files name none of them. Descent 1's have the same numbers as the first of Descent 2's.

/// The names of one of the game's tables, by number. A number that the game does not use has an empty name.
#[derive(Clone, Copy, Debug)]
pub struct Names {
    noun: &'static str,
    names: &'static [&'static str],
}

/// How many robots Descent 2 has. A mission's V-HAM decides what the later numbers are.
pub const STOCK_ROBOTS: usize = 66;

/// Descent 2's robots, and from 66 on those of its Vertigo add-on.
#[rustfmt::skip]
pub const ROBOTS: Names = Names { noun: "robot", names: &[
    "Medium Hulk", "Medium Lifter", "Spider Processor", "Class 1 Drone", "Class 2 Drone", "Cloaked Driller",
    "Cloaked Hulk", "Supervisor", "Secondary Lifter", "Heavy Driller",
    "Gopher", "Laser Platform", "Missile Platform", "Splitter Pod", "Baby Spider", "Fusion Hulk", "Super Hulk",
    "Level 7 Boss", "Cloaked Lifter", "Class 1 Driller",
    "Light Hulk", "Advanced Lifter", "Defense Prototype", "Descent 1 Final Boss", "BPER", "Smelter", "Ice Spindle",
    "Bulk Destroyer", "TRN Racer", "Fox Attack Bot",
    "Sidearm", "Red Fatty", "Spare Boss", "Guide-Bot", "Mine Guard", "Evil Twin", "ITSC", "ITD", "PEST", "PIG",
    "Diamond Claw", "Red Hornet", "Thief", "Seeker", "E-Bandit", "Fire Boss", "Water Boss", "Boarshead", "Spider",
    "Omega Defense Spawn",
    "Sidearm Modula", "LOU Guard", "Alien 1 Boss", "Popcorn", "Cloaked Diamond Claw", "Cloaked Smelter", "Guppy",
    "Smelter Copy", "Omega Defense Spawn Copy", "BPER Copy",
    "Spider Copy", "Spawn Copy", "Ice Boss", "Spawn", "Final Boss", "Mini Reactor", "Compact Lifter", "Fervid 99",
    "Fiddler", "Class 2 Heavy Driller",
    "Smelter II", "MAX", "Sniper NG", "Logikill", "Canary", "Vertigo Boss 1", "Vertigo Boss 2", "SPIKE",
] };

/// The weapons. Those that start with "Robot" are tamer copies of the player's.
#[rustfmt::skip]
pub const WEAPONS: Names = Names { noun: "weapon", names: &[
    "Laser 1", "Laser 2", "Laser 3", "Laser 4", "Blue energy ball", "Drone fireball", "Reactor ball", "",
    "Concussion missile", "Flare",
    "Robot blue laser", "Vulcan", "Spreadfire", "Plasma", "Fusion", "Homing missile", "Proximity bomb",
    "Smart missile", "Mega missile", "Smart missile blob",
    "Robot spreadfire", "Robot homing missile", "Robot concussion missile", "Silent spreadfire", "Robot red laser",
    "Robot green laser", "Robot plasma", "Spider fireball", "Robot mega missile", "Robot smart missile blob",
    "Laser 5", "Laser 6", "Gauss", "Helix", "Phoenix", "Omega", "Flash missile", "Guided missile", "Smart mine",
    "Mercury missile",
    "Earthshaker", "Robot vulcan", "PEST fireball", "Robot white laser", "Robot phoenix", "Robot fast phoenix",
    "Robot helix", "Smart mine blob", "Sidearm ball", "Robot smart mine blob",
    "Robot flash missile", "Placed mine", "Robot gauss", "Robot smart mine", "Earthshaker child",
    "Robot mercury missile", "Fast smart mine blob", "Robot smart missile", "Robot earthshaker",
    "Robot earthshaker child",
    "Robot omega", "Robot homing flash missile",
] };

/// The powerups that a robot can drop.
#[rustfmt::skip]
pub const POWERUPS: Names = Names { noun: "powerup", names: &[
    "Extra life", "Energy", "Shield", "Laser upgrade", "Blue key", "Red key", "Yellow key", "", "", "",
    "Concussion missile", "4 concussion missiles", "Quad lasers", "Vulcan cannon", "Spreadfire cannon",
    "Plasma cannon", "Fusion cannon", "Proximity bombs", "Homing missile", "4 homing missiles",
    "Smart missile", "Mega missile", "Vulcan ammunition", "Cloak", "", "Invulnerability", "", "",
    "Gauss cannon", "Helix cannon",
    "Phoenix cannon", "Omega cannon", "Super laser", "Full map", "Energy converter", "Ammunition rack", "Afterburner",
    "Headlight", "Flash missile", "4 flash missiles",
    "Guided missile", "4 guided missiles", "Smart mines", "Mercury missile", "4 mercury missiles",
    "Earthshaker missile",
] };

impl Names {
    /// The name for a number, if it has one.
    pub fn get(self, number: usize) -> Option<&'static str> {
        self.names.get(number).copied().filter(|name| !name.is_empty())
    }

    /// Each number that has a name.
    pub fn iter(self) -> impl Iterator<Item = (usize, &'static str)> + Clone {
        self.names.iter().copied().enumerate().filter(|(_, name)| !name.is_empty())
    }

    /// As a message says it: `robot 38 (PEST)`.
    pub fn phrase(self, number: usize) -> String {
        let noun = self.noun;
        self.get(number).map_or_else(|| format!("{noun} {number}"), |name| format!("{noun} {number} ({name})"))
    }

    /// As a list shows it: `38 PEST`.
    pub fn label(self, number: usize) -> String {
        self.get(number).map_or_else(|| number.to_string(), |name| format!("{number} {name}"))
    }

    /// The number that a number or a name stands for.
    pub fn find(self, text: &str) -> Result<usize, String> {
        find(self.noun, text, self.iter())
    }
}

/// The number that `text` gives or names. A whole name wins; a part of one must fit no other.
pub fn find<'a>(
    noun: &str,
    text: &str,
    named: impl Iterator<Item = (usize, &'a str)> + Clone,
) -> Result<usize, String> {
    if let Ok(number) = text.trim().parse() {
        return Ok(number);
    }
    if text.trim().parse::<f64>().is_ok() {
        return Err(format!("there is no {noun} {}", text.trim()));
    }
    let wanted = letters(text);
    if let Some((number, _)) = named.clone().find(|(_, name)| letters(name) == wanted) {
        return Ok(number);
    }
    let mut near: Vec<(usize, &str)> = Vec::new();
    for (number, name) in named.filter(|(_, name)| !wanted.is_empty() && letters(name).contains(&wanted)) {
        if near.iter().all(|known| known.1 != name) {
            near.push((number, name));
        }
    }
    match near[..] {
        [] => Err(format!("no {noun} is named {text:?}")),
        [(number, _)] => Ok(number),
        _ => {
            let choices: Vec<String> = near.iter().map(|(number, name)| format!("{name} ({number})")).collect();
            Err(format!("{text:?} could be more than one {noun}: {}", choices.join(", ")))
        }
    }
}

/// The value of the keyword that `text` spells, in any letter case and with any marks between its words.
pub fn keyword<T: Copy>(text: &str, keywords: &[(&str, T)]) -> Result<T, String> {
    let found = keywords.iter().find(|(word, _)| letters(word) == letters(text));
    found.map(|found| found.1).ok_or_else(|| {
        let words: Vec<&str> = keywords.iter().map(|keyword| keyword.0).collect();
        format!("{text:?} is not one of {}", words.join(", "))
    })
}

/// A name without its letter case, spaces and marks.
fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A name without the number that Blender adds to a copy: `Steel` for `Steel.001`.
pub(crate) fn base_name(name: &str) -> &str {
    let is_number = |end: &str| end.len() >= 3 && end.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, end)| is_number(end)).map_or(name, |(base, _)| base)
}
