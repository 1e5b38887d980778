//! The record of what Matcen wrote into a level's files, and of what that displaced. `docs/formats.md` describes it.
//!
//! A level editor rewrites a level's HXM and POG and drops whatever it does not know in them, but it leaves a HOG's
//! other files alone. So the record is a file of its own.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bitmap::Bitmap;
use super::bytes::{FormatError, Reader, Writer};
use super::pog::Pog;
use super::polymodel::ModelEntry;
use super::robot::{JointRecord, RobotRecord};

/// Its name in a HOG.
pub const NAME_IN_HOG: &str = "matcen.rec";
/// What is added to the name of a loose HXM or V-HAM to name its record.
pub const EXTENSION: &str = "rec";
const VERSION: u32 = 1;

/// Everything that Matcen wrote into one HOG, HXM or V-HAM.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    matcen_record: u32,
    /// In a HOG, the changes to each level, by the level's name in lower case and without its extension.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub levels: BTreeMap<String, Changes>,
    /// In a HOG, the files that a build added, in lower case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub added_files: Vec<String>,
    /// In a HOG, the path of the recipe that built it, from the HOG's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe: Option<String>,
    /// In a HOG, the source and the slot of each entry that names none, if the recipe could not be given the slot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slots: Vec<(String, usize)>,
    /// In a HOG, what was added to the mission's V-HAM.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vham: Option<VHamChange>,
    /// In a loose file, each robot that was converted into it, by number.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub robots: BTreeMap<usize, Converted>,
    /// Likewise each model that is no robot, by slot.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<usize, Converted>,
}

/// How a build changed the V-HAM in a HOG.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VHamChange {
    /// The V-HAM's name in the HOG.
    pub name: String,
    /// The checksum of the file that was written.
    pub written: u32,
    /// The file as it was before, if there was one.
    pub before: Option<Bytes>,
    /// Whether the MN2's first key was changed from `name` to `zname`.
    pub changed_key: bool,
}

/// One robot of a loose HXM or V-HAM.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Converted {
    /// Names the file that it came from.
    pub source: Option<String>,
    /// In a V-HAM, the robot that it started from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub based_on: Option<usize>,
    /// What it changed.
    pub changes: Changes,
}

/// The changes to each table of a level's files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    /// Robot records.
    pub robots: TableChanges,
    /// Joints.
    pub joints: TableChanges,
    /// Models.
    pub models: TableChanges,
    /// ObjBitmaps.
    pub bitmap_slots: TableChanges,
    /// ObjBitmapPtrs.
    pub texture_list: TableChanges,
    /// The POG's bitmaps.
    pub bitmaps: TableChanges,
}

impl Changes {
    /// Counts the slots of the HXM that `other` wrote as written here too.
    pub(crate) fn include_slots_of(&mut self, other: Self) {
        self.robots.written.extend(other.robots.written);
        self.joints.written.extend(other.joints.written);
        self.models.written.extend(other.models.written);
        self.bitmap_slots.written.extend(other.bitmap_slots.written);
    }
}

/// The changes to one table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableChanges {
    /// The [fingerprint](Item::fingerprint) of what was written into each slot.
    pub written: BTreeMap<usize, Bytes>,
    /// What was overwritten or removed: its place in the file's list, its slot, and the whole item.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub displaced: Vec<(usize, usize, Bytes)>,
}

/// Bytes, which are stored as base64.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

impl Default for Record {
    fn default() -> Self {
        Self {
            matcen_record: VERSION,
            levels: BTreeMap::new(),
            added_files: Vec::new(),
            recipe: None,
            slots: Vec::new(),
            vham: None,
            robots: BTreeMap::new(),
            models: BTreeMap::new(),
        }
    }
}

impl Record {
    /// Reads a record.
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error| format!("the record of what Matcen wrote is damaged ({error}); go back to a backup");
        let record: Self = serde_json::from_slice(super::disk::without_bom(bytes)).map_err(damaged)?;
        let is_known = record.matcen_record <= VERSION;
        is_known.then_some(record).ok_or_else(|| "the record was written by a newer Matcen. Update Matcen".into())
    }

    /// The file.
    pub fn write(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("numbers and strings can always be written")
    }
}

/// What a slot of an HXM or POG holds.
pub trait Item: Clone + PartialEq + Sized {
    /// The item's bytes, as its HXM or POG has them.
    fn to_bytes(&self) -> Bytes;

    /// Reads an item that [`to_bytes`](Self::to_bytes) wrote.
    fn from_bytes(bytes: &Bytes) -> Result<Self, FormatError>;

    /// Bytes that identify the item even after a level editor has saved it again. A small item is its own fingerprint.
    fn fingerprint(&self) -> Bytes {
        self.to_bytes()
    }
}

macro_rules! items_of_fixed_size {
    ($($item:ty),*) => {$(
        impl Item for $item {
            fn to_bytes(&self) -> Bytes {
                Bytes(std::mem::take(&mut Writer::default().put(self).0))
            }

            fn from_bytes(bytes: &Bytes) -> Result<Self, FormatError> {
                Reader::new(&bytes.0).read("a displaced record")
            }
        }
    )*};
}
items_of_fixed_size!(RobotRecord, JointRecord, u16);

fn checksum(bytes: &[u8]) -> Bytes {
    Bytes(crc32fast::hash(bytes).to_le_bytes().into())
}

impl Item for ModelEntry {
    fn to_bytes(&self) -> Bytes {
        let mut writer = Writer::default();
        self.write(&mut writer);
        Bytes(writer.0)
    }

    fn from_bytes(bytes: &Bytes) -> Result<Self, FormatError> {
        Self::read(&mut Reader::new(&bytes.0))
    }

    /// Level editors leave stale values in the pointer field and in unused submodels, so those do not count.
    fn fingerprint(&self) -> Bytes {
        checksum(&Self::new(&self.to_model(0)).to_bytes().0)
    }
}

impl Item for Bitmap {
    fn to_bytes(&self) -> Bytes {
        Bytes(Pog { bitmaps: [(0, self.clone())].into_iter().collect() }.write())
    }

    fn from_bytes(bytes: &Bytes) -> Result<Self, FormatError> {
        let missing = || FormatError { byte: 0, reason: "a displaced bitmap is missing".into() };
        Pog::read(&bytes.0)?.bitmaps.get(0).cloned().ok_or_else(missing)
    }

    /// Level editors rename bitmaps and encode them in their own way, so only the decoded pixels count.
    fn fingerprint(&self) -> Bytes {
        checksum(&self.pixels().unwrap_or_default())
    }
}
