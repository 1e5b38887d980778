//! Reads the names of the game's samples. Sounds have no names of their own, so they go by these.

use super::bytes::{FormatError, Reader, name_from};

const HEADER_SIZE: usize = 20;

/// The names in `descent2.s11` or `descent2.s22`.
pub fn read(bytes: &[u8]) -> Result<Vec<String>, FormatError> {
    let mut reader = Reader::new(bytes);
    reader.signature(b"DSND", "a file of sounds")?;
    reader.version(&[1], "a file of sounds")?;
    let count = reader.count("the sounds")?;
    names(&mut reader, count)
}

/// Reads `count` headers.
pub(super) fn names(reader: &mut Reader, count: usize) -> Result<Vec<String>, FormatError> {
    let headers = reader.take(count.saturating_mul(HEADER_SIZE), "the directory of sounds")?;
    Ok(headers.chunks(HEADER_SIZE).map(|header| name_from(&header[..8])).collect())
}
