//! Reads and writes the little-endian records and counted lists that all the game's files are made of.

use std::io::Cursor;

use binrw::{BinRead, BinWrite};

/// The error for a file that is not laid out as its format demands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("byte {byte}: {reason}")]
pub struct FormatError {
    /// Where in the file.
    pub byte: usize,
    /// What was found, and what was wanted.
    pub reason: String,
}

/// Reads a file from some position on. No read allocates more than the file could hold.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// A reader of the same file at another place.
    pub fn at(&self, at: usize) -> Self {
        Self { bytes: self.bytes, at }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    pub fn fault(&self, reason: impl Into<String>) -> FormatError {
        FormatError { byte: self.at, reason: reason.into() }
    }

    fn cut_off(&self, what: &str) -> FormatError {
        self.fault(format!("the data ends at byte {}, inside {what}; the file is cut off or damaged", self.bytes.len()))
    }

    /// Reads the signature of the `format`.
    pub fn signature(&mut self, signature: &[u8], format: &str) -> Result<(), FormatError> {
        if !self.rest().starts_with(signature) {
            let found = self.rest()[..signature.len().min(self.rest().len())].escape_ascii();
            return Err(
                self.fault(format!("found \"{found}\", but {format} starts with \"{}\"", signature.escape_ascii()))
            );
        }
        self.at += signature.len();
        Ok(())
    }

    /// Reads a 32-bit version number, which must be one of `known`.
    pub fn version(&mut self, known: &[i32], format: &str) -> Result<i32, FormatError> {
        let before = self.clone();
        let version = self.read("the version")?;
        let reason = || format!("{format} of version {version} is unknown; Matcen reads {known:?}");
        known.contains(&version).then_some(version).ok_or_else(|| before.fault(reason()))
    }

    pub fn take(&mut self, length: usize, what: &str) -> Result<&'a [u8], FormatError> {
        let taken = self.rest().get(..length).ok_or_else(|| self.cut_off(what))?;
        self.at += length;
        Ok(taken)
    }

    /// A reader of the next `length` bytes alone, which this one skips.
    pub fn section(&mut self, length: usize, what: &str) -> Result<Self, FormatError> {
        let at = self.at;
        self.take(length, what)?;
        Ok(Self { bytes: &self.bytes[..self.at], at })
    }

    pub fn read<T: for<'b> BinRead<Args<'b> = ()>>(&mut self, what: &str) -> Result<T, FormatError> {
        self.read_with((), what)
    }

    pub fn read_with<T: BinRead>(&mut self, arguments: T::Args<'_>, what: &str) -> Result<T, FormatError> {
        let mut cursor = Cursor::new(self.rest());
        let value = T::read_le_args(&mut cursor, arguments).map_err(|_| self.cut_off(what))?;
        self.at += cursor.position() as usize;
        Ok(value)
    }

    pub fn many<T: for<'b> BinRead<Args<'b> = ()>>(&mut self, count: usize, what: &str) -> Result<Vec<T>, FormatError> {
        (0..count).map(|_| self.read(what)).collect()
    }

    /// Reads a 32-bit count of things that each take at least a byte.
    pub fn count(&mut self, what: &str) -> Result<usize, FormatError> {
        let before = self.clone();
        let count = self.read::<i32>(what)?;
        let left = self.rest().len();
        let reason =
            || format!("the size of {what} is {count}, with {left} bytes left; the file is cut off or damaged");
        usize::try_from(count).ok().filter(|&count| count <= left).ok_or_else(|| before.fault(reason()))
    }

    /// Reads a count, and that many values.
    pub fn list<T: for<'b> BinRead<Args<'b> = ()>>(&mut self, what: &str) -> Result<Vec<T>, FormatError> {
        let count = self.count(what)?;
        self.many(count, what)
    }

    /// Reads a count, and that many records of `size` bytes, which are left as they are.
    pub fn raw_list(&mut self, size: usize, what: &str) -> Result<RawList, FormatError> {
        let count = self.count(what)?;
        Ok(RawList { size, bytes: self.take(count.saturating_mul(size), what)?.to_vec() })
    }

    /// Reads text up to a NUL.
    pub fn text(&mut self, what: &str) -> Result<String, FormatError> {
        let length = self.rest().iter().position(|&byte| byte == 0).ok_or_else(|| self.cut_off(what))?;
        Ok(name_from(self.take(length + 1, what)?))
    }
}

/// A table whose records are kept byte for byte.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct RawList {
    size: usize,
    bytes: Vec<u8>,
}

impl RawList {
    pub fn push(&mut self, record: &[u8]) {
        self.size = record.len();
        self.bytes.extend_from_slice(record);
    }

    pub fn records(&self) -> std::slice::ChunksExact<'_, u8> {
        self.bytes.chunks_exact(self.size.max(1))
    }
}

/// The name in a field that ends at its first NUL, if it has one.
pub(super) fn name_from(field: &[u8]) -> String {
    crate::report::plain(&field.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect::<String>())
}

/// A name as the game's files can hold it: printable ASCII.
pub(super) fn name_bytes(name: &str) -> impl Iterator<Item = u8> + '_ {
    name.chars().map(|letter| if letter.is_ascii_graphic() || letter == ' ' { letter as u8 } else { b'_' })
}

/// A file that is being put together.
#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn put<T: for<'b> BinWrite<Args<'b> = ()>>(&mut self, value: &T) -> &mut Self {
        let end = self.0.len() as u64;
        let mut cursor = Cursor::new(&mut self.0);
        cursor.set_position(end);
        value.write_le(&mut cursor).expect("writing to memory cannot fail");
        self
    }

    pub fn all<T: for<'b> BinWrite<Args<'b> = ()>>(&mut self, values: &[T]) -> &mut Self {
        values.iter().fold(self, Self::put)
    }

    pub fn list<T: for<'b> BinWrite<Args<'b> = ()>>(&mut self, values: &[T]) -> &mut Self {
        self.count(values.len()).all(values)
    }

    pub fn raw_list(&mut self, list: &RawList) -> &mut Self {
        self.count(list.records().len()).bytes(&list.bytes)
    }

    pub fn count(&mut self, count: usize) -> &mut Self {
        self.put(&(count as i32))
    }
}
