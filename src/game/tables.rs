//! The game's tables as it holds them in memory, after any layers.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use crate::check::InstalledRobot;
use crate::format::ModelEntry;
use crate::format::ham::{Lists, Surroundings};
use crate::format::hxm::{Hxm, Replacements};
use crate::format::robot::{JointRecord, RobotRecord};
use crate::format::vham::{VHam, slots};
use crate::model::{Angles, FixVec, StoredGun, StoredModel, SubmodelId};
use crate::report::Problem;

/// The multiplayer ships' colours: two entries for each of seven players.
const SHIP_COLOURS: usize = 14;
/// The game treats these robot numbers specially, whatever their records say: the first never fires, the second loses
/// part of its debris, and the third never moves.
const SPECIAL_ROBOTS: [usize; 3] = [7, 44, 65];

/// Each table by slot. A slot that nothing fills is absent.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    /// The robots.
    pub robots: BTreeMap<usize, RobotRecord>,
    /// The joints.
    pub joints: BTreeMap<usize, JointRecord>,
    /// The models.
    pub models: BTreeMap<usize, ModelEntry>,
    /// A bitmap number for each slot.
    pub bitmap_slots: BTreeMap<usize, u16>,
    /// A bitmap slot for each entry.
    pub texture_list: BTreeMap<usize, u16>,
    /// What else bears on models.
    pub surroundings: Surroundings,
    /// The file that each model came from, where the game has such files.
    pub model_names: BTreeMap<usize, String>,
    /// The reactors that the mission shows, as far as that is known.
    pub shown_reactors: BTreeSet<usize>,
    /// The names of the weapons that a recipe adds, by number.
    pub weapon_names: BTreeMap<usize, String>,
    /// Whether the added robots are those of the Vertigo add-on.
    pub has_vertigo: bool,
}

impl Tables {
    /// A game's own tables. Files pad the texture tables with zeros, which are left out here.
    pub fn new(lists: Lists, surroundings: Surroundings) -> Self {
        let mut tables = Self { surroundings, ..Self::default() };
        tables.append(lists, [0; 5]);
        let entries = tables.entries_in_use(&BTreeSet::new()).last().map_or(0, |last| last + 1);
        tables.texture_list.split_off(&entries);
        let animated = tables.surroundings.animations.iter().map(|animation| animation.0);
        let last_slot = tables.texture_list.values().map(|&slot| usize::from(slot)).chain(animated).max();
        tables.bitmap_slots.split_off(&last_slot.map_or(0, |last| last + 1));
        tables
    }

    fn append(&mut self, lists: Lists, [robot, joint, model, slot, entry]: [usize; 5]) {
        self.robots.extend((robot..).zip(lists.robots));
        self.joints.extend((joint..).zip(lists.joints));
        self.models.extend((model..).zip(lists.models));
        self.bitmap_slots.extend((slot..).zip(lists.bitmap_slots));
        self.texture_list.extend((entry..).zip(lists.texture_list));
    }

    /// The tables with what a V-HAM adds.
    pub(crate) fn with_vham(mut self, vham: &VHam) -> Self {
        let ranges = [slots::ROBOTS, slots::JOINTS, slots::MODELS, slots::BITMAP_SLOTS, slots::TEXTURE_LIST];
        self.append(vham.lists.clone(), ranges.map(|range| range.start));
        if !vham.weapons().is_empty() {
            self.surroundings.weapons.resize(slots::WEAPONS.start, Default::default());
            self.surroundings.weapons.extend(vham.weapons());
            self.surroundings.weapon_records.extend((slots::WEAPONS.start..).zip(vham.weapon_records()));
        }
        self
    }

    /// The tables with what an HXM replaces.
    pub(crate) fn with_hxm(mut self, hxm: &Hxm) -> Self {
        fn overwrite<T: Clone>(table: &mut BTreeMap<usize, T>, records: &Replacements<T>) {
            table.extend(records.iter().map(|(slot, record)| (slot, record.clone())));
        }
        overwrite(&mut self.robots, &hxm.robots);
        overwrite(&mut self.joints, &hxm.joints);
        overwrite(&mut self.models, &hxm.models);
        overwrite(&mut self.bitmap_slots, &hxm.bitmap_slots);
        overwrite(&mut self.texture_list, &hxm.texture_list);
        self
    }

    /// The bitmap that an entry of the texture list shows; for an animated one, its first frame.
    pub fn bitmap_at(&self, entry: usize) -> Option<u16> {
        let slot = usize::from(*self.texture_list.get(&entry)?);
        let animation = self.surroundings.animations.iter().find(|animation| animation.0 == slot);
        animation.map(|animation| animation.1).or(self.bitmap_slots.get(&slot).copied()).filter(|&number| number > 0)
    }

    /// Every bitmap that an entry of the texture list shows at any time.
    pub(crate) fn frames_at(&self, entry: usize) -> Vec<u16> {
        let frames = self.texture_list.get(&entry).and_then(|&it| self.surroundings.animation_frames.get(&it.into()));
        frames.cloned().unwrap_or_else(|| Vec::from_iter(self.bitmap_at(entry)))
    }

    /// Whether an HXM names a robot, model or joint that these tables do not have.
    pub(crate) fn lacks_slots_of(&self, hxm: &Hxm) -> bool {
        let lacks_parts = |record: &RobotRecord| {
            record.model_slot().is_some_and(|slot| !self.models.contains_key(&slot))
                || record.joint_slots().any(|slot| !self.joints.contains_key(&slot))
        };
        hxm.robots.iter().any(|(number, record)| self.robot(number).is_none() || lacks_parts(record))
            || hxm.models.iter().any(|(slot, _)| !self.models.contains_key(&slot))
    }

    /// The entries of the texture list that the ships' colours and the models use, leaving out the `excepted` models.
    pub(crate) fn entries_in_use(&self, excepted: &BTreeSet<usize>) -> BTreeSet<usize> {
        let runs =
            self.models.iter().filter(|(slot, _)| !excepted.contains(slot)).map(|(_, model)| model.texture_run());
        runs.chain(self.ship_colours()).flatten().collect()
    }

    pub(super) fn ship_colours(&self) -> Option<std::ops::Range<usize>> {
        self.surroundings.ship_colours.map(|first| first..first.saturating_add(SHIP_COLOURS))
    }

    /// The robots that are drawn with a model.
    pub(crate) fn robots_with(&self, model: usize) -> impl Iterator<Item = usize> + '_ {
        self.robots.iter().filter(move |(_, record)| record.model_slot() == Some(model)).map(|(&number, _)| number)
    }

    /// A robot's record and model slot, if it has a model.
    pub fn robot(&self, number: usize) -> Option<(&RobotRecord, usize)> {
        let record = self.robots.get(&number)?;
        Some((record, record.model_slot().filter(|slot| self.models.contains_key(slot))?))
    }

    /// Whether a model in this robot's place would be seen, and would act as its record says.
    pub(crate) fn is_plain_robot(&self, number: usize) -> bool {
        !SPECIAL_ROBOTS.contains(&number) && self.robots.get(&number).is_some_and(|record| !record.is_cloaked())
    }

    /// What would break the game in a robot's record, as far as these tables can tell.
    pub fn record_problems(&self, number: usize) -> Vec<Problem> {
        let Some(record) = self.robots.get(&number).filter(|record| record.model >= 0) else { return Vec::new() };
        let installed = InstalledRobot {
            number,
            record,
            joints: record.joint_slots().filter_map(|slot| self.joints.get(&slot).copied()).collect(),
            submodels: self.robot(number).map(|(_, slot)| self.models[&slot].submodel_count()),
            weapons: &self.surroundings.weapons,
        };
        installed.problems()
    }

    /// A robot's model, with its guns and poses.
    pub fn robot_model(&self, number: usize) -> Option<StoredModel> {
        let (record, slot) = self.robot(number)?;
        let mut model = self.models[&slot].to_model(slot as u32);
        let gun = |(&position, &submodel): (&FixVec, &u8)| StoredGun {
            submodel: SubmodelId(submodel.into()),
            position,
            direction: FixVec::nearest(DVec3::Z),
        };
        model.guns =
            record.gun_points.iter().zip(&record.gun_submodels).take(record.gun_count.into()).map(gun).collect();
        let mut poses = vec![[Angles::ZERO; 5]; model.polymodel.submodels.len()];
        for (pose, list) in record.lists_in_use().iter().flat_map(|lists| lists.iter().enumerate()) {
            for joint in list.slots().filter_map(|slot| self.joints.get(&slot)).filter(|joint| joint.submodel > 0) {
                if let Some(angles) = poses.get_mut(joint.submodel as usize) {
                    angles[pose] = joint.angles;
                }
            }
        }
        // An HXM read without its game may lack the joints that its robot points at.
        model.poses = record.joint_slots().all(|slot| self.joints.contains_key(&slot)).then_some(poses);
        Some(model)
    }

    /// A model, with the guns and poses of the first robot or reactor that uses it.
    pub fn model(&self, slot: usize) -> Option<StoredModel> {
        if let Some(robot) = self.robots_with(slot).next() {
            return self.robot_model(robot);
        }
        let mut model = self.models.get(&slot)?.to_model(slot as u32);
        if let Some(reactor) = self.surroundings.reactors.iter().find(|reactor| reactor.model as usize == slot) {
            let gun = |(position, direction)| StoredGun { submodel: SubmodelId::ROOT, position, direction };
            let guns = reactor.gun_points.into_iter().zip(reactor.gun_directions);
            model.guns = guns.take(reactor.gun_count as usize).map(gun).collect();
        }
        Some(model)
    }
}
