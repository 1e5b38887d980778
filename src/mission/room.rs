//! The one-room level in which robots stand when there is no mission to put them in.

use super::recipe::Recipe;
use crate::format::Generation;
use crate::format::level::{self, Occupant, OccupantKind};
use crate::game::{Game, Mission};
use crate::model::{Behaviour, Replaced, Robot};

pub(super) fn level_name(generation: Generation) -> &'static str {
    ["room.rdl", "room.rl2"][generation as usize]
}

/// The room, with each of these robots and other models in it. Each comes with its custom model, if it has one.
pub(super) fn room<'a>(models: impl IntoIterator<Item = (Replaced, Option<&'a Robot>)>, game: &Game) -> Vec<u8> {
    let occupant = |(replaced, robot): (Replaced, Option<&Robot>)| {
        let slot = game.model_slot(replaced).ok()?;
        let kind = match replaced {
            // A robot that stands still stays in view, and still aims and fires.
            Replaced::Robot(number) => OccupantKind::Robot(
                number as u8,
                robot.and_then(|robot| robot.stats.behaviour).unwrap_or(Behaviour::Still),
            ),
            Replaced::Reactor(number) => OccupantKind::Reactor { number: number? as u8, model: slot as u8 },
            _ => OccupantKind::Exhibit(slot as u8),
        };
        Some(Occupant { kind, radius: robot.map_or(0.0, Robot::radius).max(game.tables.models[&slot].radius()) })
    };
    let occupants = Vec::from_iter(models.into_iter().filter_map(occupant));
    level::room_for(game.edition.generation(), &occupants, game.art.palette_name())
}

/// Whether the mission's level is a room that a build of this recipe made, and that nobody has edited since.
pub(super) fn has_own_room(recipe: &Recipe, mission: &Mission) -> bool {
    recipe.mission.is_none() && mission.hog.get(level_name(mission.generation)).is_some_and(level::is_untouched_room)
}
