//! Opens everything in one of the game's files for checking, so that no fault hides another.

use std::path::Path;

use super::container::{Container, about};
use super::contents::Pick;
use super::opened::{OpenOptions, Opened};
use super::problems;
use crate::format::disk::FileError;
use crate::model::StoredModel;
use crate::report::Problem;

/// What there is to check in a container.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// What would break the game in its robots' records, and what could not be read.
    pub problems: Vec<Problem>,
    /// Each different model that it brings, with a name for it such as `Model 12`.
    pub models: Vec<(String, Opened)>,
    /// Whether it is for the full game and was read with the demo, so that its textures cannot be told.
    pub needs_full_game: bool,
    /// Whether it has any model, robot or level at all.
    pub has_contents: bool,
}

/// Reads the records of a container that the options pick, and all of its models.
pub fn inspect(path: &Path, options: &OpenOptions) -> Result<Inspection, FileError> {
    let pick = Pick::of(&options.settings);
    let container = Container::of_path(path, pick.entry.as_deref(), &options.game).map_err(|it| about(path, it))?;
    let mut inspection = Inspection { needs_full_game: container.needs_full_game, ..Inspection::default() };
    let unreadable = |reason: String| problems::UNREADABLE.problem(reason);
    inspection.problems.extend(container.unreadable.iter().map(|it| unreadable(format!("It cannot be read {it}."))));
    if container.needs_full_game {
        let message = "It is for the full Descent 2, so with the demo only the shapes of its models were checked.";
        inspection.problems.push(problems::FULL_GAME.problem(message));
    }
    for layer in container.layers.iter().filter(|_| !container.needs_full_game) {
        for problem in layer.record_problems(&pick) {
            // Each level of a mission may have the same robot.
            inspection.problems.extend((!inspection.problems.contains(&problem)).then_some(problem));
        }
    }

    let mut open = |name: String, only: Container, model: usize| match only.open(
        &Pick { model: Some(model), ..Pick::default() },
        None,
        &options.game,
    ) {
        Ok(opened) => inspection.models.push((name, opened)),
        Err(error) => inspection.problems.push(unreadable(format!("{name}: {error}."))),
    };
    let mut seen: Vec<StoredModel> = Vec::new();
    for layer in &container.layers {
        for &slot in layer.models.iter().filter(|&&slot| layer.name.is_empty() || !layer.restores(slot)) {
            let Some(model) = layer.game.tables.model(slot).filter(|model| !seen.contains(model)) else { continue };
            let is_second_in_slot = seen.iter().any(|other| other.links.slot == model.links.slot);
            let name =
                if is_second_in_slot { format!("Model {slot} of {}", layer.name) } else { format!("Model {slot}") };
            open(name, container.with_only(layer), slot);
            seen.push(model);
        }
    }
    (0..container.loose.len()).for_each(|model| open(format!("Model {model}"), container.clone(), model));
    let contents = container.contents();
    inspection.has_contents = contents.models.len() + contents.robots.len() + contents.levels.len() > 0;
    Ok(inspection)
}
