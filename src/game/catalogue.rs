//! What a game holds, for lists and browsers, and its models as editable robots.

use serde::Serialize;

use super::{Game, problems};
use crate::format::model_data::DataError;
use crate::import;
use crate::model::{Robot, StoredModel};
use crate::report::{Problem, counted};

/// One line of a list of robots.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RobotInfo {
    /// Its number.
    pub robot: usize,
    /// What players call the game's robot of that number.
    pub name: Option<&'static str>,
    /// Its model's slot.
    pub model: usize,
    /// Its collision radius, if its model is at hand.
    pub radius: Option<f64>,
    /// How many guns it has.
    pub guns: usize,
    /// How many joint slots its poses take.
    pub joints: usize,
    /// Whether it fires a weapon.
    pub shoots: bool,
    /// Such as `boss`.
    pub role: Option<&'static str>,
}

/// One line of a list of models.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelInfo {
    /// Its slot.
    pub model: usize,
    /// The POF that it came from, if any.
    pub file: Option<String>,
    /// The robots that are drawn with it.
    pub robots: Vec<usize>,
    /// How many submodels it has.
    pub submodels: usize,
    /// The size of its model data.
    pub bytes: usize,
    /// Its collision radius.
    pub radius: f64,
    /// Where its run of the texture list starts.
    pub first_texture: usize,
    /// The bitmap name of each entry of that run; empty where unknown.
    pub textures: Vec<String>,
}

/// One entry of the Polymodel Texture List.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ListEntry {
    /// Its place in the list.
    pub entry: usize,
    /// The number of the bitmap that it shows.
    pub bitmap: Option<u16>,
    /// The models whose runs include it.
    pub models: Vec<usize>,
    /// The robots that are drawn with those models.
    pub robots: Vec<usize>,
    /// Whether it is a multiplayer ship's colour.
    pub ship_colour: bool,
}

impl Game {
    /// The robots that the game has not left out.
    pub fn robots(&self) -> Vec<RobotInfo> {
        let info = |(&robot, record): (&usize, &crate::format::robot::RobotRecord)| {
            let model = record.model_slot()?;
            Some(RobotInfo {
                robot,
                name: self.robot_name(robot),
                model,
                radius: self.tables.models.get(&model).map(|model| model.radius()),
                guns: record.gun_count.into(),
                joints: record.joint_slots().collect::<std::collections::BTreeSet<_>>().len(),
                shoots: record.shoots(),
                role: record.role(),
            })
        };
        self.tables.robots.iter().filter_map(info).collect()
    }

    /// Every model.
    pub fn models(&self) -> Vec<ModelInfo> {
        let name = |entry| self.own_name_at(entry).or_else(|| self.name_at(entry));
        let info = |(&model, entry): (&usize, &crate::format::ModelEntry)| ModelInfo {
            model,
            file: self.tables.model_names.get(&model).cloned(),
            robots: self.tables.robots_with(model).collect(),
            submodels: entry.submodel_count(),
            bytes: entry.data().len(),
            radius: entry.radius(),
            first_texture: entry.texture_run().start,
            textures: entry.texture_run().map(|entry| name(entry).unwrap_or_default()).collect(),
        };
        self.tables.models.iter().map(info).collect()
    }

    /// The Polymodel Texture List, as far as it is filled.
    pub fn texture_list(&self) -> Vec<ListEntry> {
        let tables = &self.tables;
        let describe = |&entry: &usize| {
            let users = tables.models.iter().filter(|(_, model)| model.texture_run().contains(&entry));
            let models: Vec<usize> = users.map(|(&slot, _)| slot).collect();
            let robots = models.iter().flat_map(|&model| tables.robots_with(model)).collect();
            let ship_colour = tables.ship_colours().is_some_and(|run| run.contains(&entry));
            ListEntry { entry, bitmap: tables.bitmap_at(entry), models, robots, ship_colour }
        };
        tables.texture_list.keys().map(describe).collect()
    }

    /// The name of the bitmap that an entry of the texture list shows.
    pub(crate) fn name_at(&self, entry: usize) -> Option<String> {
        self.art.name(self.tables.bitmap_at(entry)?)
    }

    /// The name of the own image that an entry shows. A POG that only repaints one of the game's bitmaps keeps its name.
    fn own_name_at(&self, entry: usize) -> Option<String> {
        let number = self.tables.bitmap_at(entry).filter(|&number| self.art.is_replaced(number))?;
        Some(self.art.bitmap(number)?.name()).filter(|name| !name.is_empty() && self.art.number(name) != Some(number))
    }

    /// Turns one of the game's models, or a POL's, into an editable robot. Each texture is named for the bitmap
    /// that its entry shows, and carries the pixels if they come from a POG.
    pub fn edit(&self, mut model: StoredModel) -> Result<Robot, DataError> {
        let first = usize::from(model.polymodel.first_texture);
        let run = first..first + usize::from(model.polymodel.texture_count);
        model.texture_names = run.map(|entry| self.name_at(entry).unwrap_or_default()).collect();
        let mut robot = import::from_stored(model)?;
        for material in &mut robot.materials {
            let Some(texture) = material.texture_mut() else { continue };
            let number = texture.entry.and_then(|entry| self.tables.bitmap_at(first + usize::from(entry)));
            if let Some(number) = number.filter(|&number| self.art.is_replaced(number)) {
                texture.image = self.art.image(number);
                if let Some(name) = texture.entry.and_then(|entry| self.own_name_at(first + usize::from(entry))) {
                    texture.bitmap = None;
                    material.name = name;
                }
                material.emissive = self.art.bitmap(number).is_some_and(|bitmap| bitmap.is_unlit());
            }
        }
        Ok(robot)
    }

    /// The warning for a robot whose own images [`edit`](Self::edit) could not read, for want of a POG or a palette.
    pub(crate) fn unread_images(&self, robot: &Robot) -> Option<Problem> {
        let entries = robot.texture_list();
        let entries = entries.iter().map(|(_, entry)| usize::from(robot.first_texture) + usize::from(entry));
        let numbers: Vec<u16> = entries.filter_map(|entry| self.tables.bitmap_at(entry)).collect();
        let missing = numbers.iter().filter(|&&number| number > 0 && self.art.bitmap(number).is_none()).count();
        if missing > 0 && self.art.count() > 0 {
            return Some(problems::UNKNOWN_BITMAP.problem(format!(
                "{} of the robot cannot be found in {}. Own images are in a POG, which must lie beside the file under the same name.",
                counted(missing, "bitmap"),
                self.edition
            )));
        }
        let own = numbers.iter().filter(|&&number| self.art.is_replaced(number));
        let count = Some(own.count()).filter(|&count| count > 0 && self.art.palette().is_none())?;
        let message = format!("Left out {} of the POG, for want of a palette.", counted(count, "image"));
        Some(problems::NO_PALETTE.problem(message))
    }

    /// The slot of the game's own copy of a POF, if it has one. Of several, the one whose textures agree best.
    pub(crate) fn twin_of(&self, model: &StoredModel) -> Option<usize> {
        let agreement = |run: std::ops::Range<usize>| {
            run.zip(&model.texture_names)
                .filter(|(at, name)| self.tables.bitmap_at(*at) == self.art.number(name))
                .count()
        };
        let twins = self.tables.models.iter().filter(|(_, entry)| entry.data() == model.polymodel.data);
        twins.rev().max_by_key(|(_, entry)| agreement(entry.texture_run())).map(|(&slot, _)| slot)
    }
}
