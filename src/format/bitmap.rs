//! One bitmap of a PIG or POG: palette indices, plain or run-length encoded.

use binrw::binrw;

use super::bytes::{FormatError, Reader, name_bytes, name_from};

const TRANSPARENT: u8 = 1;
const SUPER_TRANSPARENT: u8 = 2;
const UNLIT: u8 = 4;
const ENCODED: u8 = 8;
const WIDE_ROWS: u8 = 32;
const IS_FRAME: u8 = 64;
const FRAME_NUMBER: u8 = 63;
const RUN: u8 = 0xE0;

/// The index that a transparent bitmap does not draw.
pub const CLEAR: u8 = 255;
/// The index that cuts through both layers of a wall. An own image must use neither it nor [`CLEAR`] as a colour.
pub const SUPER_CLEAR: u8 = 254;

/// An entry of Descent 2's directory of bitmaps, without the offset of its pixels.
#[binrw]
#[brw(little)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub name: [u8; 8],
    pub frame: u8,
    pub width: u8,
    pub height: u8,
    /// Four more bits of the width, then four of the height.
    pub high_bits: u8,
    pub flags: u8,
    pub average: u8,
}

/// A bitmap, with its pixels as the file has them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    pub(super) header: Header,
    pub(super) data: Vec<u8>,
    /// Macintosh files exchange indices 0 and 255.
    pub(super) swapped: bool,
}

impl Bitmap {
    /// A square bitmap for a model. It is transparent if any pixel is [`CLEAR`].
    pub fn for_model(name: &str, pixels: Vec<u8>, average: u8, unlit: bool) -> Self {
        let mut field = [0; 8];
        field.iter_mut().zip(name_bytes(name)).for_each(|(byte, letter)| *byte = letter);
        let flags = if pixels.contains(&CLEAR) { TRANSPARENT } else { 0 } | if unlit { UNLIT } else { 0 };
        let [side, high] = (pixels.len().isqrt() as u16).to_le_bytes();
        let high_bits = high << 4 | high;
        let header = Header { name: field, frame: 0, width: side, height: side, high_bits, flags, average };
        Self { header, data: pixels, swapped: false }
    }

    /// Reads the pixels of a directory's entries, whose offsets count from `pixels`.
    pub(super) fn read_all(directory: Vec<(Header, u32)>, pixels: &Reader) -> Result<Vec<Self>, FormatError> {
        // Entries may share pixels, so a small file could ask for endless copies. This bounds the total.
        let mut room = pixels.rest().len().saturating_mul(4).max(1 << 24);
        let read = |(header, offset): (Header, u32)| {
            let mut bitmap = Self { header, data: Vec::new(), swapped: false };
            let what = format!("the bitmap \"{}\"", bitmap.name());
            let mut reader = pixels.at(pixels.position().saturating_add(offset as usize));
            let (width, height) = bitmap.size();
            // An encoded bitmap starts with its size, which counts those four bytes.
            let length =
                if header.flags & ENCODED == 0 { width * height } else { reader.clone().read::<u32>(&what)?.max(4) };
            room =
                room.checked_sub(length as usize).ok_or_else(|| reader.fault(format!("{what} has an absurd size")))?;
            bitmap.data = reader.take(length as usize, &what)?.to_vec();
            Ok(bitmap)
        };
        directory.into_iter().map(read).collect()
    }

    /// Its name. The frames of an animation share one.
    pub fn name(&self) -> String {
        name_from(&self.header.name)
    }

    /// Its place in its animation, if it is part of one.
    pub fn frame(&self) -> Option<u8> {
        (self.header.frame & IS_FRAME != 0).then_some(self.header.frame & FRAME_NUMBER)
    }

    /// Width and height.
    pub fn size(&self) -> (u32, u32) {
        let Header { width, height, high_bits, .. } = self.header;
        (u32::from(width) | u32::from(high_bits & 15) << 8, u32::from(height) | u32::from(high_bits >> 4) << 8)
    }

    /// Whether it has the size that a model's texture must have.
    pub fn fits_models(&self) -> bool {
        let side = crate::model::limits::BITMAP_SIZE;
        self.size() == (side, side)
    }

    /// Whether it stays bright in the dark.
    pub(crate) fn is_unlit(&self) -> bool {
        self.header.flags & UNLIT != 0
    }

    /// Whether the game leaves pixels of this index out.
    pub(crate) fn is_clear(&self, index: u8) -> bool {
        match index {
            CLEAR => self.header.flags & TRANSPARENT != 0,
            SUPER_CLEAR => self.header.flags & SUPER_TRANSPARENT != 0,
            _ => false,
        }
    }

    /// The palette indices, in rows from the top. None if the encoding is broken.
    pub fn pixels(&self) -> Option<Vec<u8>> {
        let mut pixels = if self.header.flags & ENCODED == 0 { self.data.clone() } else { self.decode()? };
        if self.swapped {
            pixels.iter_mut().filter(|index| [0, 255].contains(index)).for_each(|index| *index = !*index);
        }
        Some(pixels)
    }

    fn decode(&self) -> Option<Vec<u8>> {
        let width = self.size().0 as usize;
        let height = self.size().1 as usize;
        let size_bytes = if self.header.flags & WIDE_ROWS == 0 { 1 } else { 2 };
        let (sizes, mut rows) = self.data.get(4..)?.split_at_checked(height * size_bytes)?;
        let mut pixels = Vec::new();
        for size in sizes.chunks(size_bytes) {
            let row;
            (row, rows) =
                rows.split_at_checked(size.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))?;
            let end = pixels.len() + width;
            let mut codes = row.iter().copied();
            while pixels.len() < end {
                match codes.next()? {
                    RUN => return None,
                    code if code > RUN => pixels.extend(std::iter::repeat_n(codes.next()?, (code - RUN).into())),
                    index => pixels.push(index),
                }
            }
            pixels.truncate(end);
        }
        Some(pixels)
    }
}
