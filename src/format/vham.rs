//! V-HAM: the robots and models that one mission adds to the full game's.

use super::bytes::{FormatError, RawList, Reader, Writer};
use super::ham::Lists;
use super::polymodel::ModelEntry;
use super::weapon::{WEAPON_SIZE, Weapon, WeaponRecord};

/// How a V-HAM starts, unless it is for a mission that opens with `xname`.
pub const SIGNATURE: &[u8] = b"MAHX";

/// The slots that a V-HAM fills. DOS wants each table left one short of full.
pub mod slots {
    use std::ops::Range;

    /// Weapons.
    pub const WEAPONS: Range<usize> = 62..69;
    /// The number of the first added robot.
    pub const FIRST_ROBOT: usize = crate::model::names::STOCK_ROBOTS;
    /// Robots.
    pub const ROBOTS: Range<usize> = FIRST_ROBOT..84;
    /// Joints.
    pub const JOINTS: Range<usize> = 1145..1599;
    /// Models.
    pub const MODELS: Range<usize> = 166..199;
    /// ObjBitmaps.
    pub const BITMAP_SLOTS: Range<usize> = 422..599;
    /// ObjBitmapPtrs.
    pub const TEXTURE_LIST: Range<usize> = 502..599;
}

/// A mission's `.ham`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VHam {
    /// What it adds, from the first of each table's [`slots`] on.
    pub lists: Lists,
    headless: bool,
    weapons: RawList,
    rest: Vec<u8>,
}

impl VHam {
    /// Reads a V-HAM, with or without its header.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        let headless = !bytes.starts_with(SIGNATURE);
        // Without a header it starts with a small count of weapons.
        if !headless || !matches!(bytes, [_, 0, 0, 0, ..]) {
            reader.signature(SIGNATURE, "a V-HAM")?;
            reader.version(&[1], "a V-HAM")?;
        }
        let weapons = reader.raw_list(WEAPON_SIZE, "the weapons")?;
        let lists = Lists {
            robots: reader.list("the robots")?,
            joints: reader.list("the joints")?,
            models: ModelEntry::read_table(&mut reader)?,
            bitmap_slots: reader.list("the bitmap slots")?,
            texture_list: reader.list("the texture list")?,
        };
        Ok(Self { lists, headless, weapons, rest: reader.rest().to_vec() })
    }

    /// The file.
    pub fn write(&self) -> Vec<u8> {
        let lists = &self.lists;
        let mut writer = Writer::default();
        if !self.headless {
            writer.bytes(SIGNATURE).put(&1i32);
        }
        writer.raw_list(&self.weapons).list(&lists.robots).list(&lists.joints);
        ModelEntry::write_table(&lists.models, &mut writer);
        writer.list(&lists.bitmap_slots).list(&lists.texture_list).bytes(&self.rest);
        writer.0
    }

    /// The records of the weapons that it adds.
    pub fn weapon_records(&self) -> impl Iterator<Item = WeaponRecord> {
        self.weapons.records().map(WeaponRecord::of_descent2)
    }

    /// Adds a weapon after the others.
    pub(crate) fn add_weapon(&mut self, record: &WeaponRecord) {
        self.weapons.push(&record.0);
    }

    /// The weapons that it adds.
    pub fn weapons(&self) -> Vec<Weapon> {
        self.weapons.records().map(Weapon::of_descent2).collect()
    }
}
