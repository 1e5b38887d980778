//! Adds robots and weapons to a mission's V-HAM, and takes them out again.
//!
//! The V-HAM gives each of them a number, a record and a model slot, and each robot some joint slots. From then on they
//! are replaced like the game's own, by each level's HXM, because only a level knows which bitmaps it has to spare.

use std::collections::BTreeMap;
use std::ops::Range;

use super::level::Level;
use super::other::empty_model;
use crate::format::disk::FileError;
use crate::format::mission_file::{self, AddedRobots};
use crate::format::record::{Bytes, VHamChange};
use crate::format::robot::{JointList, JointRecord, RobotRecord};
use crate::format::vham::{VHam, slots};
use crate::format::weapon::Weapon;
use crate::format::{Generation, ModelEntry};
use crate::game::{Game, Mission, WeaponFault};
use crate::model::{Fix, Robot, WeaponDesign, limits};
use crate::report::plain;

/// The model of a weapon that was a sprite is this many times as large as the sphere that it hits with.
const SPRITE_LENGTH_RATIO: f64 = 1.5;

/// A mission's V-HAM while robots and weapons are added to it.
pub(super) struct Additions<'a> {
    /// The game with the author's own V-HAM, if the mission has one.
    game: &'a Game,
    vham: VHam,
    /// The number of the first robot that is not the author's.
    first_robot: usize,
    /// The joint slots that each added robot was given.
    joints: BTreeMap<usize, Range<usize>>,
    weapon_names: BTreeMap<usize, String>,
    /// The model slots that were added.
    models: Vec<usize>,
}

impl<'a> Additions<'a> {
    pub fn new(mission: &Mission, game: &'a Game) -> Self {
        let vham = mission.vham.clone().unwrap_or_default();
        let first_robot = slots::ROBOTS.start + vham.lists.robots.len();
        Self { game, vham, first_robot, joints: BTreeMap::new(), weapon_names: BTreeMap::new(), models: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.joints.is_empty() && self.weapon_names.is_empty()
    }

    /// The numbers that added robots may have.
    pub fn robot_numbers(&self) -> Range<usize> {
        self.first_robot..slots::ROBOTS.end
    }

    fn add_model_slot(&mut self, radius: f64) -> Result<usize, String> {
        let slot = slots::MODELS.start + self.vham.lists.models.len();
        if !slots::MODELS.contains(&slot) {
            return Err(format!("a V-HAM holds {} models, and this would be one more", slots::MODELS.len()));
        }
        let mut model = empty_model();
        model.polymodel.radius = Fix::nearest(radius);
        self.vham.lists.models.push(ModelEntry::new(&model));
        self.models.push(slot);
        Ok(slot)
    }

    /// Adds a weapon, and returns its number. With `has_model` it gets an empty model, for the levels to replace.
    pub fn add_weapon(&mut self, design: &WeaponDesign, has_model: bool) -> Result<usize, WeaponFault> {
        let at_name = |reason: String| WeaponFault { key: "name".into(), reason };
        let number = slots::WEAPONS.start + self.vham.weapons().len();
        if !slots::WEAPONS.contains(&number) {
            return Err(at_name(format!("a mission can add {} weapons, and this is one more", slots::WEAPONS.len())));
        }
        if self.weapon_names.values().any(|name| design.is_named(name)) {
            return Err(at_name(format!("another weapon is named \"{}\" too", plain(&design.name))));
        }
        let mut record = self.game.weapon_record(design)?;
        if has_model {
            let tables = &self.game.tables;
            let base = self.game.base_of(design).map_err(at_name)?.0;
            let (radius, length_ratio) = match tables.surroundings.weapons[base] {
                Weapon::Model { outer, .. } if tables.models.contains_key(&outer) => {
                    (tables.models[&outer].radius(), None)
                }
                _ => {
                    let size = record.number("sprite_size", 0).unwrap_or_default().max(1.0);
                    (size * SPRITE_LENGTH_RATIO, Some(SPRITE_LENGTH_RATIO))
                }
            };
            record.set_model(self.add_model_slot(design.radius.unwrap_or(radius)).map_err(at_name)?, length_ratio);
        }
        self.vham.add_weapon(&record);
        self.weapon_names.insert(number, design.name.clone());
        Ok(number)
    }

    /// Adds the next robot, with this record. It is given room for any of the `models`; with none it keeps the record's.
    pub fn add_robot(&mut self, mut record: RobotRecord, models: &[&Robot]) -> Result<(), String> {
        let first = slots::JOINTS.start + self.vham.lists.joints.len();
        let mut joints = first..first;
        if let Some(model) = models.first() {
            record.model = self.add_model_slot(model.radius())? as i32;
            let skeleton_joints = |robot: &&Robot| {
                let skeleton = robot.skeleton();
                skeleton.ids().filter(|&id| skeleton.moves(id)).count() * crate::model::Pose::ALL.len()
            };
            joints.end =
                (first + models.iter().map(skeleton_joints).max().unwrap_or(0)).min(slots::JOINTS.end).max(first);
            self.vham.lists.joints.extend(joints.clone().map(|_| JointRecord::default()));
            own_joints(&mut record, joints.clone());
        }
        self.joints.insert(slots::ROBOTS.start + self.vham.lists.robots.len(), joints);
        self.vham.lists.robots.push(record);
        Ok(())
    }

    /// The game with the V-HAM as it now is, and with the names of its weapons.
    pub fn game(&self) -> Game {
        let mut game = if self.is_empty() { self.game.clone() } else { self.game.clone().with_vham(&self.vham) };
        game.tables.weapon_names = self.weapon_names.clone();
        game
    }

    /// Fills the V-HAM's own slots from the first level that has a model for each. DOS takes a robot's collision
    /// radius from there, and a level editor that drops a record from an HXM then leaves a whole robot.
    pub fn copy_from<'b>(&mut self, levels: impl Iterator<Item = &'b Level> + Clone) {
        let lists = &mut self.vham.lists;
        for &slot in &self.models {
            let mut files = levels.clone().map(|level| &level.files().hxm);
            let Some((hxm, model)) = files.find_map(|hxm| Some((hxm, hxm.models.get(slot)?))) else { continue };
            // The V-HAM has no textures, since every level gives the model its own.
            let mut model = model.to_model(0);
            model.polymodel.first_texture = 0;
            lists.models[slot - slots::MODELS.start] = ModelEntry::new(&model);
            for (number, record) in hxm.robots.iter().filter(|(_, record)| record.model_slot() == Some(slot)) {
                let Some(own) = self.joints.get(&number) else { continue };
                let mut record = record.clone();
                if !record.joint_slots().all(|joint| own.contains(&joint)) {
                    record.joint_lists = Default::default();
                }
                for joint in record.joint_slots() {
                    lists.joints[joint - slots::JOINTS.start] = hxm.joints.get(joint).copied().unwrap_or_default();
                }
                lists.robots[number - slots::ROBOTS.start] = record;
            }
        }
    }

    /// Puts the V-HAM into the mission's HOG, makes the description load it, and returns what that changed.
    pub fn store(&self, mission: &mut Mission) -> Result<Option<VHamChange>, FileError> {
        if self.is_empty() {
            return Ok(None);
        }
        let name = mission.vham_name();
        let refusal = |reason: String| FileError::new(&mission.path, reason);
        let before = mission.hog.get(&name).map(|bytes| Bytes(bytes.into()));
        let key = mission.description.as_ref().map(|file| file.added_robots.clone());
        match key {
            _ if mission.generation == Generation::Descent1 => {
                return Err(refusal("Descent 1 has no V-HAM, so no robot or weapon can be added to it".into()));
            }
            None => {
                return Err(refusal("adding a robot or a weapon changes the mission's MN2, and it has none".into()));
            }
            Some(AddedRobots::File(_)) if before.is_none() => {
                return Err(refusal(format!(
                    "its V-HAM, {}, belongs to another HOG, and cannot be added to",
                    plain(&name)
                )));
            }
            _ if !mission.hog.takes_name(&name) => {
                return Err(refusal("its V-HAM is named after it, so its name may have at most 8 letters".into()));
            }
            _ => {}
        }
        let bytes = self.vham.write();
        let written = crc32fast::hash(&bytes);
        mission.hog.set(&name, bytes);
        mission.vham = Some(self.vham.clone());
        let changed_key = key == Some(AddedRobots::None) && change_description(mission, mission_file::with_vham_key);
        Ok(Some(VHamChange { name, written, before, changed_key }))
    }
}

/// Makes a record name these joint slots, so that the robot which replaces it may take them.
fn own_joints(record: &mut RobotRecord, joints: Range<usize>) {
    record.gun_submodels = Default::default();
    record.gun_count = record.gun_count.max(2);
    record.joint_lists = Default::default();
    for (list, first) in record.joint_lists.as_flattened_mut().iter_mut().zip(joints.clone().step_by(limits::SUBMODELS))
    {
        *list = JointList { count: (joints.end - first).min(limits::SUBMODELS) as i16, first: first as i16 };
    }
}

/// Changes the description, and the copy of it that a level editor may have put into the HOG. Returns whether it did.
fn change_description(mission: &mut Mission, change: fn(&[u8]) -> Option<Vec<u8>>) -> bool {
    let name = mission.namesake(mission.generation.description());
    if let Some(changed) = mission.hog.get(&name).and_then(change) {
        mission.hog.set(&name, changed);
    }
    let changed = mission.description_bytes.as_deref().and_then(change);
    changed.map(|bytes| mission.set_description(bytes)).is_some()
}

/// Gives the mission its author's V-HAM and description back. A V-HAM that was changed since is now the author's.
pub(super) fn take_back(mission: &mut Mission, change: &VHamChange) -> Result<(), FileError> {
    match (mission.hog.get(&change.name).map(crc32fast::hash), &change.before) {
        (Some(checksum), _) if checksum != change.written => return Ok(()),
        (Some(_), Some(before)) => mission.hog.set(&change.name, before.0.clone()),
        _ => mission.hog.remove(&change.name),
    }
    if change.changed_key {
        change_description(mission, mission_file::without_vham_key);
    }
    mission.vham = mission.read_vham()?;
    Ok(())
}
