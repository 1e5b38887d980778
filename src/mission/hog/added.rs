//! Gives numbers to the robots and weapons that a recipe and its projects add.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entries::{OpenEntry, SourceReader};
use super::slots::without_role;
use crate::build::BuildError;
use crate::format::disk::FileError;
use crate::game::{CustomFiles, Game};
use crate::mission::additions::Additions;
use crate::mission::level::Level;
use crate::mission::recipe::{Entry, Recipe};
use crate::model::{AddedWeapon, Fit, Replaced, Robot, Settings};
use crate::report::plain;

fn at_line(recipe: &Recipe, line: usize, reason: &str) -> BuildError {
    FileError::new(&recipe.path, format!("line {line}: {reason}")).into()
}

/// Adds the recipe's weapons, and then those that the robots bring and the recipe lacks. Each robot is given the
/// weapons that it fires. Returns an entry for each weapon's model, to go into all of `levels`.
pub(super) fn add_weapons(
    additions: &mut Additions,
    entries: &mut [OpenEntry],
    reader: &SourceReader,
    levels: &[String],
) -> Result<Vec<OpenEntry>, BuildError> {
    let recipe = reader.recipe;
    let mut added: Vec<(usize, AddedWeapon)> = Vec::new();
    let mut side_files = Vec::new();
    for weapon in &recipe.weapons {
        let settings = Settings { source: weapon.source.clone(), turn: weapon.turn, ..Settings::default() };
        let mut opened = weapon.source.is_some().then(|| reader.source(settings)).transpose()?;
        side_files.extend(opened.iter_mut().flat_map(|opened| opened.side_files.drain(..)));
        let number = additions.add_weapon(&weapon.design, opened.is_some());
        let number = number.map_err(|fault| at_line(recipe, weapon.line_of(&fault.key), &fault.reason))?;
        added.push((number, AddedWeapon { design: weapon.design.clone(), model: opened.map(|it| it.robot.into()) }));
    }
    for OpenEntry { entry, robot, .. } in entries {
        let mut fired = Vec::new();
        for (_, name) in robot.stats.added_weapons() {
            let is_in_recipe = recipe.weapons.iter().any(|weapon| weapon.design.is_named(name));
            let own = robot.weapons.iter().find(|weapon| weapon.design.is_named(name)).filter(|_| !is_in_recipe);
            if let Some(own) = own.filter(|own| added.iter().all(|(_, other)| other != *own)) {
                let number = additions.add_weapon(&own.design, own.model.is_some()).map_err(|fault| {
                    at_line(recipe, entry.line, &format!("in its weapon \"{}\", {}", plain(name), fault.reason))
                })?;
                added.push((number, own.clone()));
            }
            fired.extend(added.iter().map(|(_, weapon)| weapon).find(|it| it.design.is_named(name)).cloned());
        }
        fired.dedup();
        robot.weapons = fired;
    }
    let entry_of = |(number, weapon): (usize, AddedWeapon)| {
        let source = Some(weapon.design.name.clone().into());
        let robot = weapon_model(&weapon, number)?;
        let mut entry = Entry::default();
        entry.settings = Settings { source, slot: robot.settings.slot, ..Settings::default() };
        let side_files = std::mem::take(&mut side_files);
        Some(OpenEntry { entry, index: None, robot, levels: levels.into(), problems: Vec::new(), side_files })
    };
    Ok(added.into_iter().filter_map(entry_of).collect())
}

/// The model of an added weapon, with the settings that put it in the place of the weapon with this number.
pub(in crate::mission) fn weapon_model(weapon: &AddedWeapon, number: usize) -> Option<Robot> {
    let mut model = Robot::clone(weapon.model.as_ref()?);
    model.stats = Default::default();
    model.settings =
        Settings { slot: Some(Replaced::Weapon(number)), fit: Some(Fit::ToLimits), keep_size: false, ..model.settings };
    Some(model)
}

/// Adds the robots whose slot is `new`, and makes each one's number its slot.
pub(super) fn add_robots(
    additions: &mut Additions,
    entries: &mut [OpenEntry],
    recipe: &Recipe,
    game: &Arc<Game>,
) -> Result<(), BuildError> {
    let numbers = additions.robot_numbers();
    let named: BTreeSet<usize> = recipe.robots.iter().filter_map(|entry| entry.settings.number).collect();
    let mut free = numbers.clone().filter(|number| !named.contains(number));
    let mut added = Vec::from_iter(entries.iter_mut().filter(|it| it.entry.is_added()));
    for OpenEntry { entry, robot, .. } in added.iter_mut().map(|it| &mut **it) {
        let number = entry.settings.number.or_else(|| free.next());
        let number = number.ok_or_else(|| at_line(recipe, entry.line, "the V-HAM has no room for another robot"))?;
        if !numbers.contains(&number) {
            let reason = format!("the mission's own V-HAM has a robot {number}; slot = {number} replaces that one");
            return Err(at_line(recipe, entry.line, &reason));
        }
        if robot.settings.based_on.is_none() {
            let base = default_base(robot, game);
            robot.settings.based_on = Some(base);
            robot.stats = robot.stats.or(&without_role(game, Replaced::Robot(base)));
        }
        robot.settings.slot = Some(Replaced::Robot(number));
        robot.settings.keep_size = true;
    }
    let last = added.iter().filter_map(|it| it.robot.settings.slot?.robot()).max();
    for number in numbers.start..last.map_or(0, |last| last + 1) {
        let own = Vec::from_iter(added.iter().filter(|it| it.robot.settings.slot == Some(Replaced::Robot(number))));
        let OpenEntry { entry, robot, .. } = &**own.first().copied().unwrap_or(&added[0]);
        let refused = |reason: String| at_line(recipe, entry.line, &reason);
        let base = robot.settings.based_on.unwrap_or_default();
        game.radius_of(base).map_err(|error| refused(error.reason))?;
        let mut models = Vec::from_iter(own.iter().filter(|it| it.entry.has_model()).map(|it| &it.robot));
        // A number whose entry has been taken out stays empty, so that the later robots keep theirs.
        let nothing = Robot::default();
        models.extend(own.is_empty().then_some(&nothing));
        additions.add_robot(game.tables.robots[&base].clone(), &models).map_err(refused)?;
    }
    Ok(())
}

/// The stock robot that is nearest to an added one in size, and is an ordinary enemy.
fn default_base(robot: &Robot, game: &Arc<Game>) -> usize {
    // Every stock robot has room for one without guns, whose poses need no joints.
    let unarmed = Robot { guns: Vec::new(), rigging: Default::default(), ..robot.clone() };
    let added = crate::format::vham::slots::ROBOTS.collect();
    Level::new(game.clone(), CustomFiles::default()).default_slot(&unarmed, &added).unwrap_or(0)
}
