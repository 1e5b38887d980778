//! The one-room level in which robots stand when there is no mission to put them in.

use std::path::{Path, PathBuf};

use crate::files::export::Exported;
use crate::format::level::{self, Occupant};
use crate::format::{disk, hog};
use crate::game::Game;
use crate::model::Behaviour;

pub(super) const LEVEL: &str = "room.rl2";

/// The room, with each of these robots in it.
pub(super) fn room<'a>(robots: impl IntoIterator<Item = &'a Exported>, game: &Game) -> Vec<u8> {
    let occupant = |out: &Exported| {
        let radius = out.robot.radius().max(game.radius_of(out.number?).unwrap_or(0.0));
        // One that stands still stays in view, and still aims and fires.
        Some(Occupant {
            robot: out.number? as u8,
            radius,
            behaviour: out.robot.stats.behaviour.unwrap_or(Behaviour::Still),
        })
    };
    level::room(&Vec::from_iter(robots.into_iter().filter_map(occupant)), game.art.palette_name())
}

/// The HOG of a recipe that names none. It has the recipe's name, unless the game could not load a new one so named.
pub(super) fn own_hog(recipe: &Path) -> PathBuf {
    let (namesake, stem) = (disk::companion(recipe, "hog"), recipe.file_stem().unwrap_or_default().to_string_lossy());
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || ['-', '_'].contains(letter);
    if namesake.exists() {
        return namesake;
    }
    if stem.len() <= hog::MAX_STEM && stem.chars().all(|letter| is_plain(&letter)) {
        return recipe.with_extension("hog");
    }
    // The digits keep apart recipes whose names start alike.
    let digits = format!("{:04x}", crc32fast::hash(stem.as_bytes()) as u16);
    let start: String = stem.chars().filter(is_plain).take(hog::MAX_STEM - digits.len()).collect();
    disk::in_any_case(&recipe.with_file_name(format!("{}{digits}.hog", start.to_ascii_lowercase())))
}
