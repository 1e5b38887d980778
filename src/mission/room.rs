//! The one-room level in which robots stand when there is no mission to put them in.

use std::path::{Path, PathBuf};

use super::install::Installed;
use crate::format::level::{self, Occupant, OccupantKind};
use crate::format::{Generation, disk, hog};
use crate::game::Game;
use crate::model::{Behaviour, Replaced};

pub(super) fn level_name(generation: Generation) -> &'static str {
    ["room.rdl", "room.rl2"][generation as usize]
}

/// The room, with each of these robots and other models in it.
pub(super) fn room<'a>(models: impl IntoIterator<Item = &'a Installed>, game: &Game) -> Vec<u8> {
    let occupant = |installed: &Installed| {
        let robot = &installed.compiled.robot;
        let slot = game.model_slot(installed.replaced).ok()?;
        let kind = match installed.replaced {
            // A robot that stands still stays in view, and still aims and fires.
            Replaced::Robot(number) => {
                OccupantKind::Robot(number as u8, robot.stats.behaviour.unwrap_or(Behaviour::Still))
            }
            Replaced::Reactor(number) => OccupantKind::Reactor { number: number? as u8, model: slot as u8 },
            _ => OccupantKind::Exhibit(slot as u8),
        };
        Some(Occupant { kind, radius: robot.radius().max(game.tables.models[&slot].radius()) })
    };
    let occupants = Vec::from_iter(models.into_iter().filter_map(occupant));
    level::room_for(game.edition.generation(), &occupants, game.art.palette_name())
}

/// The HOG of a recipe that names no mission. It has the recipe's name, shortened if the game could not load that.
pub(super) fn own_hog(recipe: &Path) -> PathBuf {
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
