//! HOG: a plain archive, for the game's own files or one mission's.

use super::bytes::{FormatError, Reader, Writer, name_bytes, name_from};

/// How a HOG starts, and how one of D2X-XL's with long names does.
pub const SIGNATURES: [&[u8]; 2] = [b"DHF", b"D2X"];
/// The most files that DOS Descent 2 and D2X-XL take in one. With more, they quit.
pub const MAX_FILES: usize = 299;
/// The most letters in a mission's file name. DOS has no more, and DXX-Rebirth 0.58.1 crashes on more.
pub const MAX_STEM: usize = 8;
const NAME_SIZE: usize = 13;
const LONG_NAME_SIZE: usize = 256;

/// An archive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hog {
    extended: bool,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    /// The name's field, with whatever stale bytes follow its NUL.
    short_name: [u8; NAME_SIZE],
    long_name: Option<Vec<u8>>,
    data: Vec<u8>,
}

impl Entry {
    fn name(&self) -> String {
        name_from(self.long_name.as_deref().unwrap_or(&self.short_name))
    }
}

impl Hog {
    /// Reads a HOG.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        let extended = bytes.starts_with(SIGNATURES[1]);
        reader.signature(SIGNATURES[usize::from(extended)], "a HOG of Descent 1 or 2")?;
        let mut entries = Vec::new();
        while !reader.rest().is_empty() {
            let (short_name, length): ([u8; NAME_SIZE], i32) = reader.read("a file's name and size")?;
            let long_name = (extended && length < 0).then(|| reader.take(LONG_NAME_SIZE, "a long name")).transpose()?;
            let mut entry = Entry { short_name, long_name: long_name.map(<[u8]>::to_vec), data: Vec::new() };
            let length = if extended { length.unsigned_abs() } else { length.cast_unsigned() };
            entry.data = reader.take(length as usize, &entry.name())?.to_vec();
            entries.push(entry);
        }
        Ok(Self { extended, entries })
    }

    /// The file.
    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.bytes(SIGNATURES[usize::from(self.extended)]);
        for Entry { short_name, long_name, data } in &self.entries {
            let length = data.len() as i32 * if long_name.is_some() { -1 } else { 1 };
            writer.bytes(short_name).put(&length).bytes(long_name.as_deref().unwrap_or_default()).bytes(data);
        }
        writer.0
    }

    /// Each file's name and contents, in order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (String, &[u8])> {
        self.entries.iter().map(|entry| (entry.name(), &entry.data[..]))
    }

    /// The files with an extension, in any letter case.
    pub fn files_of_type<'a>(&'a self, extension: &'a str) -> impl Iterator<Item = (String, &'a [u8])> {
        self.files().filter(move |(name, _)| split_name(name).1.eq_ignore_ascii_case(extension))
    }

    /// The first file of that name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.files().find(|file| file.0.eq_ignore_ascii_case(name)).map(|file| file.1)
    }

    /// Takes out every file of that name, in any letter case.
    pub fn remove(&mut self, name: &str) {
        self.entries.retain(|entry| !entry.name().eq_ignore_ascii_case(name));
    }

    /// Whether a file of this name can be stored without cutting the name off.
    pub(crate) fn takes_name(&self, name: &str) -> bool {
        name_bytes(name).count() < if self.extended { LONG_NAME_SIZE } else { NAME_SIZE }
    }

    /// Replaces a file where it is, or adds it at the end.
    pub fn set(&mut self, name: &str, data: Vec<u8>) {
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.name().eq_ignore_ascii_case(name)) {
            entry.data = data;
            return;
        }
        let padded = |size: usize| name_bytes(name).take(size - 1).chain(std::iter::repeat(0)).take(size);
        let mut short_name = [0; NAME_SIZE];
        short_name.iter_mut().zip(padded(NAME_SIZE)).for_each(|(byte, letter)| *byte = letter);
        let long_name = (self.extended && name.len() >= NAME_SIZE).then(|| padded(LONG_NAME_SIZE).collect());
        self.entries.push(Entry { short_name, long_name, data });
    }
}

/// A file name's stem and extension.
pub fn split_name(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}
