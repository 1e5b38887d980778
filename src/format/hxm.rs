//! HXM: the robots, joints, models and texture slots that one level replaces. Descent 1's HX1 has the same layout.

use super::Generation;
use super::bytes::{FormatError, Reader, Writer};
use super::polymodel::ModelEntry;
use super::robot::{JointRecord, RobotRecord};

/// How an HXM starts. The letters really are in this order.
pub const SIGNATURE: &[u8] = b"HMX!";

/// Records, each with the slot that it overwrites, in the file's order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacements<T>(Vec<(u32, T)>);

impl<T> Default for Replacements<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<(u32, T)> for Replacements<T> {
    fn from_iter<I: IntoIterator<Item = (u32, T)>>(records: I) -> Self {
        Self(records.into_iter().collect())
    }
}

impl<T> Replacements<T> {
    /// Each slot with its record. Where a slot comes twice, the later wins.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, &T)> {
        self.0.iter().map(|(slot, record)| (*slot as usize, record))
    }

    /// The record for a slot.
    pub fn get(&self, slot: usize) -> Option<&T> {
        self.0.iter().rfind(|entry| entry.0 as usize == slot).map(|entry| &entry.1)
    }

    /// Puts a record in the place of the slot's old one, or else at the end.
    pub fn set(&mut self, slot: usize, record: T) {
        match self.0.iter_mut().rfind(|entry| entry.0 as usize == slot) {
            Some(entry) => entry.1 = record,
            None => self.0.push((slot as u32, record)),
        }
    }

    /// Takes out the record that counts for a slot.
    pub fn remove(&mut self, slot: usize) -> Option<T> {
        let place = self.0.iter().rposition(|entry| entry.0 as usize == slot)?;
        Some(self.0.remove(place).1)
    }

    /// Puts a record at a place in the list, or at its end if it is shorter.
    pub fn insert(&mut self, place: usize, slot: usize, record: T) {
        self.0.insert(place.min(self.0.len()), (slot as u32, record));
    }

    /// Orders the records by slot.
    pub fn sort(&mut self) {
        self.0.sort_by_key(|entry| entry.0);
    }

    /// Sets the `new` records, and drops those in `old` slots that get none.
    pub fn exchange(&mut self, old: &[usize], new: Vec<(usize, T)>) {
        self.0.retain(|entry| !old.contains(&(entry.0 as usize)) || new.iter().any(|new| new.0 == entry.0 as usize));
        new.into_iter().for_each(|(slot, record)| self.set(slot, record));
    }
}

/// The kinds of file that have this layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Descent 2's.
    #[default]
    Hxm,
    /// Descent 1's, whose flat colours are palette indices.
    Hx1,
    /// The same, with four more bytes in each model's record, where 64-bit D1X-Rebirth 0.58.1 and Redux have the rest
    /// of a pointer.
    LongHx1,
}

impl Form {
    /// An HX1 with long records or with standard ones.
    pub fn hx1(long_records: bool) -> Self {
        if long_records { Self::LongHx1 } else { Self::Hx1 }
    }
}

/// The offset at which a long record has its four extra bytes.
const POINTER_END: usize = 12;

/// A level's `.hxm` or `.hx1`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hxm {
    /// Which kind of file it is.
    pub form: Form,
    /// Robot records.
    pub robots: Replacements<RobotRecord>,
    /// Joints.
    pub joints: Replacements<JointRecord>,
    /// Models.
    pub models: Replacements<ModelEntry>,
    /// ObjBitmaps: bitmap numbers.
    pub bitmap_slots: Replacements<u16>,
    /// ObjBitmapPtrs: bitmap slots.
    pub texture_list: Replacements<u16>,
    /// Older tools end the file with four zeros.
    rest: Vec<u8>,
}

impl Hxm {
    /// Reads an HXM.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::read_form(bytes, Form::Hxm)
    }

    /// Reads an HXM, or an HX1 of either form. Nothing in an HX1 says which it is, but only one reads to its end.
    pub fn read_for(generation: Generation, bytes: &[u8]) -> Result<Self, FormatError> {
        if generation == Generation::Descent2 {
            return Self::read(bytes);
        }
        match [Form::Hx1, Form::LongHx1].map(|form| Self::read_form(bytes, form)) {
            [Ok(standard), Ok(long)] if standard.rest.len() <= long.rest.len() => Ok(standard),
            [standard, long] => long.or(standard),
        }
    }

    fn read_form(bytes: &[u8], form: Form) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        reader.signature(SIGNATURE, "an HXM")?;
        reader.version(&[1], "an HXM")?;
        let padding = if form == Form::LongHx1 { 4 } else { 0 };
        let model =
            |reader: &mut Reader| Ok((reader.read("a model's slot")?, ModelEntry::read_padded(reader, padding)?));
        Ok(Self {
            form,
            robots: Replacements(reader.list("the robots")?),
            joints: Replacements(reader.list("the joints")?),
            models: (0..reader.count("the models")?).map(|_| model(&mut reader)).collect::<Result<_, FormatError>>()?,
            bitmap_slots: Replacements(reader.list("the bitmap slots")?),
            texture_list: Replacements(reader.list("the texture list")?),
            rest: reader.rest().to_vec(),
        })
    }

    /// The file.
    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.bytes(SIGNATURE).put(&1i32).list(&self.robots.0).list(&self.joints.0).count(self.models.0.len());
        for (slot, model) in &self.models.0 {
            let pointer_end = writer.put(slot).0.len() + POINTER_END;
            model.write(&mut writer);
            if self.form == Form::LongHx1 {
                writer.0.splice(pointer_end..pointer_end, [0; 4]);
            }
        }
        writer.list(&self.bitmap_slots.0).list(&self.texture_list.0).bytes(&self.rest);
        writer.0
    }
}
