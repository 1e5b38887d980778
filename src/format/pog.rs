//! POG: the bitmaps that one level replaces.

use super::bitmap::Bitmap;
use super::bytes::{FormatError, Reader, Writer};
use super::hxm::Replacements;

/// How a POG starts.
pub const SIGNATURE: &[u8] = b"DPOG";

/// A level's `.pog`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pog {
    /// By bitmap number.
    pub bitmaps: Replacements<Bitmap>,
}

impl Pog {
    /// Reads a POG.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        reader.signature(SIGNATURE, "a POG")?;
        reader.version(&[1], "a POG")?;
        let numbers: Vec<u16> = reader.list("the bitmap numbers")?;
        let bitmaps = Bitmap::read_all(reader.many(numbers.len(), "the directory")?, &reader)?;
        Ok(Self { bitmaps: numbers.into_iter().map(u32::from).zip(bitmaps).collect() })
    }

    /// The file.
    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        let mut pixels = Vec::new();
        let numbers: Vec<u16> = self.bitmaps.iter().map(|(number, _)| number as u16).collect();
        writer.bytes(SIGNATURE).put(&1i32).list(&numbers);
        for (_, bitmap) in self.bitmaps.iter() {
            writer.put(&bitmap.header).count(pixels.len());
            pixels.extend_from_slice(&bitmap.data);
        }
        [writer.0, pixels].concat()
    }
}
