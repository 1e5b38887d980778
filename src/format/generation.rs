//! Which of the two games a mission is for, and what its files are called there.

use super::hog::split_name;

/// Descent 1 or Descent 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Generation {
    /// Descent, whose ports read an HX1 and a PG1.
    Descent1,
    /// Descent 2, which reads an HXM and a POG.
    #[default]
    Descent2,
}

impl Generation {
    /// The game that a level, a mission's description or a level's custom file belongs to, by its extension.
    pub fn of_file(name: &str) -> Self {
        let first = Self::Descent1;
        let mut extensions = first.levels().into_iter().chain(first.custom_files()).chain([first.description()]);
        if extensions.any(|end| split_name(name).1.eq_ignore_ascii_case(end)) { first } else { Self::Descent2 }
    }

    /// The extensions of the full game's levels and of its demo's.
    pub fn levels(self) -> [&'static str; 2] {
        [["rdl", "sdl"], ["rl2", "sl2"]][self as usize]
    }

    /// The extension of a mission's description.
    pub fn description(self) -> &'static str {
        ["msn", "mn2"][self as usize]
    }

    /// The extensions of a level's replaced records and of its replaced bitmaps.
    pub fn custom_files(self) -> [&'static str; 2] {
        [["hx1", "pg1"], ["hxm", "pog"]][self as usize]
    }

    /// The number in its name.
    pub fn number(self) -> usize {
        self as usize + 1
    }
}
