//! HAM: Descent 2's tables of robots, joints, models and texture slots.

use std::collections::BTreeMap;

use binrw::binrw;

use super::bytes::{FormatError, RawList, Reader, Writer};
use super::polymodel::ModelEntry;
use super::robot::{JointRecord, RobotRecord};
use super::sounds;
use super::weapon::{WEAPON_SIZE, Weapon, WeaponRecord};
use crate::model::limits::GUNS;
use crate::model::{Fix, FixVec};

/// How a HAM starts.
pub const SIGNATURE: &[u8] = b"HAM!";
const DEMO_VERSION: i32 = 2;
const FULL_VERSION: i32 = 3;
const DEMO_WEAPON_SIZE: usize = 118;
pub(super) const CLIP_SIZE: usize = 82;
pub(super) const POWERUP_SIZE: usize = 16;
pub(super) const EFFECT_SIZE: usize = 130;
pub(super) const PLAYER_SHIP_SIZE: usize = 132;

/// The tables that a HAM, a V-HAM and Descent 1's PIG all have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lists {
    /// The robots.
    pub robots: Vec<RobotRecord>,
    /// The joints of all robots' poses.
    pub joints: Vec<JointRecord>,
    /// The models.
    pub models: Vec<ModelEntry>,
    /// ObjBitmaps: a bitmap number in each slot.
    pub bitmap_slots: Vec<u16>,
    /// ObjBitmapPtrs, the Polymodel Texture List: a bitmap slot in each entry.
    pub texture_list: Vec<u16>,
}

/// The parts of a game's other tables that refer to models or bitmaps, or that a robot's record refers to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Surroundings {
    /// The bitmap slots that the game animates, each with its first frame.
    pub animations: Vec<(usize, u16)>,
    /// All the frames of each of those slots.
    pub animation_frames: BTreeMap<usize, Vec<u16>>,
    /// The seconds that each frame is shown for, in those of the slots whose animation is a plain loop.
    pub frame_times: BTreeMap<usize, Fix>,
    /// The bitmaps that anything but a model shows: walls, explosions, effects, weapons, gauges and cockpits.
    pub scenery_bitmaps: Vec<u16>,
    /// Where the multiplayer ships' colours start in the texture list.
    pub ship_colours: Option<usize>,
    /// The reactors.
    pub reactors: Vec<Reactor>,
    /// The slot of the player's ship.
    pub ship: Option<usize>,
    /// The slot of the marker.
    pub marker: Option<usize>,
    /// The slot of the model of the mine's exit. Only the demo has it in its table.
    pub exit: Option<usize>,
    /// The weapons.
    pub weapons: Vec<Weapon>,
    /// Their whole records by number, where the game has such records.
    pub weapon_records: BTreeMap<usize, WeaponRecord>,
    /// The powerups that have a picture.
    pub powerups: Vec<usize>,
    /// The video clips that have frames.
    pub clips: Vec<usize>,
    /// The sample that each sound plays; one past the end is silence.
    pub sounds: Vec<u8>,
    /// The samples' names, where the file that holds them is at hand.
    pub samples: Vec<String>,
}

/// A reactor's model and guns.
#[binrw]
#[brw(little)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reactor {
    /// Its model's slot.
    pub model: u32,
    /// How many guns are in use.
    pub gun_count: u32,
    /// The muzzles.
    pub gun_points: [FixVec; GUNS],
    /// Where they point.
    pub gun_directions: [FixVec; GUNS],
}

/// `descent2.ham` or `d2demo.ham`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ham {
    /// Its robots, joints, models and texture slots.
    pub lists: Lists,
    /// In the demo, how far from the end of the file its sounds start.
    sounds_from_end: Option<i32>,
    /// A bitmap number for each wall, then a record for each.
    walls: RawList,
    sounds: RawList,
    videos: RawList,
    effects: RawList,
    doors: RawList,
    weapons: RawList,
    powerups: RawList,
    gauges: RawList,
    player_ship: Vec<u8>,
    cockpits: Vec<u16>,
    ship_colours: i32,
    reactors: Vec<Reactor>,
    rest: Vec<u8>,
}

impl Ham {
    /// Reads the demo's or the full game's HAM.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        reader.signature(SIGNATURE, "a HAM")?;
        let demo = reader.version(&[DEMO_VERSION, FULL_VERSION], "a HAM")? == DEMO_VERSION;
        let sounds_at = demo.then(|| reader.read::<i32>("the header")).transpose()?;
        let walls = reader.raw_list(22, "the walls")?;
        let sounds = reader.raw_list(2, "the sounds")?;
        let videos = reader.raw_list(CLIP_SIZE, "the clips")?;
        let effects = reader.raw_list(EFFECT_SIZE, "the effects")?;
        let doors = reader.raw_list(126, "the doors")?;
        let robots = reader.list("the robots")?;
        let joints = reader.list("the joints")?;
        let weapons = reader.raw_list(if demo { DEMO_WEAPON_SIZE } else { WEAPON_SIZE }, "the weapons")?;
        let powerups = reader.raw_list(POWERUP_SIZE, "the powerups")?;
        let models = ModelEntry::read_table(&mut reader)?;
        let gauges = reader.raw_list(4, "the gauges")?;
        let bitmap_slots: Vec<u16> = reader.list("the bitmap slots")?;
        let texture_list = reader.many(bitmap_slots.len(), "the texture list")?;
        Ok(Self {
            lists: Lists { robots, joints, models, bitmap_slots, texture_list },
            sounds_from_end: sounds_at.map(|at| (bytes.len() as i32).wrapping_sub(at)),
            walls,
            sounds,
            videos,
            effects,
            doors,
            weapons,
            powerups,
            gauges,
            player_ship: reader.take(PLAYER_SHIP_SIZE, "the player's ship")?.to_vec(),
            cockpits: reader.list("the cockpits")?,
            ship_colours: reader.read("the ship colours")?,
            reactors: reader.list("the reactors")?,
            rest: reader.rest().to_vec(),
        })
    }

    /// The file.
    pub fn write(&self) -> Vec<u8> {
        let lists = &self.lists;
        let mut body = Writer::default();
        [&self.walls, &self.sounds, &self.videos, &self.effects, &self.doors]
            .into_iter()
            .fold(&mut body, Writer::raw_list);
        body.list(&lists.robots).list(&lists.joints).raw_list(&self.weapons).raw_list(&self.powerups);
        ModelEntry::write_table(&lists.models, &mut body);
        body.raw_list(&self.gauges).list(&lists.bitmap_slots).all(&lists.texture_list).bytes(&self.player_ship);
        body.list(&self.cockpits).put(&self.ship_colours).list(&self.reactors).bytes(&self.rest);
        let mut file = Writer::default();
        file.bytes(SIGNATURE);
        match self.sounds_from_end {
            Some(from_end) => file.put(&(DEMO_VERSION, (12 + body.0.len() as i32).wrapping_sub(from_end))),
            None => file.put(&FULL_VERSION),
        };
        [file.0, body.0].concat()
    }

    /// Whether it is the demo's, whose slots differ from the full game's.
    pub(crate) fn is_demo(&self) -> bool {
        self.sounds_from_end.is_some()
    }

    /// The parts of its other tables that robots and models have to do with.
    pub fn surroundings(&self) -> Surroundings {
        let ship = Reader::new(&self.player_ship);
        let rest = Reader::new(&self.rest);
        let slot = |mut reader: Reader| reader.read::<i32>("").ok()?.try_into().ok();
        let samples = self.sounds_from_end.and_then(|from_end| {
            let mut reader = rest.at(self.rest.len().checked_sub(from_end.try_into().ok()?)?);
            let count = reader.count("").ok()?;
            sounds::names(&mut reader, count).ok()
        });
        Surroundings {
            animations: self.effects.records().filter_map(animation).collect(),
            animation_frames: animation_frames(self.effects.records()),
            frame_times: self.effects.records().filter_map(frame_time).collect(),
            scenery_bitmaps: self.scenery_bitmaps(),
            ship_colours: self.ship_colours.try_into().ok(),
            reactors: self.reactors.clone(),
            ship: slot(ship),
            exit: slot(rest.at(4)).filter(|_| self.is_demo()),
            marker: slot(rest),
            weapons: self.weapons.records().map(Weapon::of_descent2).collect(),
            weapon_records: self.weapons.records().map(WeaponRecord::of_descent2).enumerate().collect(),
            powerups: shown_powerups(self.powerups.records()),
            clips: shown_clips(self.videos.records()),
            sounds: self.sounds.records().flatten().copied().take(self.sounds.records().len()).collect(),
            samples: samples.unwrap_or_default(),
        }
    }

    fn scenery_bitmaps(&self) -> Vec<u16> {
        /// Where an effect names the wall that it animates, and the two effects that may follow it.
        const WALL_AT: usize = 90;
        const NEXT_EFFECTS_AT: [usize; 2] = [98, 110];
        let walls: Vec<u8> = self.walls.records().flatten().copied().take(2 * self.walls.records().len()).collect();
        let next_effects = self.effects.records().flat_map(|effect| NEXT_EFFECTS_AT.map(|at| word_at(effect, at)));
        let next_effects = Vec::from_iter(next_effects.map(usize::from));
        let is_only_on_models = |number: usize, effect: &[u8]| {
            animation(effect).is_some() && word_at(effect, WALL_AT).cast_signed() < 0 && !next_effects.contains(&number)
        };
        let effects = self.effects.records().enumerate().filter(|(number, effect)| !is_only_on_models(*number, effect));
        let clips = self.videos.records().chain(effects.map(|(_, effect)| effect));
        let pictures_at: &[usize] = if self.is_demo() { &[34, 116] } else { &[39, 121, 123] };
        let weapons = self.weapons.records().flat_map(|weapon| pictures_at.iter().map(|&at| word_at(weapon, at)));
        let cockpit = self.gauges.records().flat_map(words).chain(self.cockpits.iter().copied());
        words(&walls).chain(clips.flat_map(frames)).chain(weapons).chain(cockpit).collect()
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u16> + '_ {
    bytes.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word))
}

fn word_at(record: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([record[at], record[at + 1]])
}

/// The frames of each bitmap slot that these effect clips animate.
fn animation_frames<'a>(effects: impl Iterator<Item = &'a [u8]>) -> BTreeMap<usize, Vec<u16>> {
    let mut by_slot: BTreeMap<usize, Vec<u16>> = BTreeMap::new();
    for effect in effects {
        if let Some((slot, _)) = animation(effect) {
            by_slot.entry(slot).or_default().extend(frames(effect));
        }
    }
    by_slot
}

/// The bitmap slot that an effect clip animates, and the time of each frame. None if its flags make it no plain loop.
fn frame_time(effect: &[u8]) -> Option<(usize, Fix)> {
    const TIME_AT: usize = 8;
    const FLAGS_AT: usize = 94;
    let (slot, _) = animation(effect).filter(|_| word_at(effect, FLAGS_AT) == 0)?;
    Some((slot, Fix(i32::from_le_bytes(*effect[TIME_AT..].first_chunk()?))))
}

/// The numbers of the powerups that name a video clip to be drawn with.
pub(super) fn shown_powerups<'a>(records: impl Iterator<Item = &'a [u8]>) -> Vec<usize> {
    records.enumerate().filter(|(_, record)| record[..4] != [0xFF; 4]).map(|(number, _)| number).collect()
}

/// The numbers of the video clips that have frames.
pub(super) fn shown_clips<'a>(records: impl Iterator<Item = &'a [u8]>) -> Vec<usize> {
    records.enumerate().filter(|(_, record)| record[4].cast_signed() > 0).map(|(number, _)| number).collect()
}

/// The bitmaps of a video or effect clip.
fn frames(clip: &[u8]) -> impl Iterator<Item = u16> + '_ {
    words(&clip[18..78]).take(clip[4].into())
}

/// The bitmap slot that an effect clip animates, and its first frame.
pub(super) fn animation(effect: &[u8]) -> Option<(usize, u16)> {
    let slot = words(&effect[92..]).next()?.cast_signed().try_into().ok()?;
    Some((slot, frames(effect).next()?))
}
