//! A zip archive that is read in memory. Nothing is written to disk, so no name in it can lead outside it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::sync::Arc;

use super::disk::MAX_FILE_BYTES;
use crate::report::plain;

/// The most files that an archive may list.
const MAX_FILES: usize = 20_000;

pub(crate) struct ZipArchive<'a> {
    archive: RefCell<zip::ZipArchive<Cursor<&'a [u8]>>>,
    /// The name of each entry, with `/` between its folders.
    names: Vec<String>,
    /// The files that have been unpacked. A scene may name one many times.
    unpacked: RefCell<HashMap<usize, Arc<Vec<u8>>>>,
}

impl<'a> ZipArchive<'a> {
    /// Reads the list of files, and unpacks none.
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let damaged = |error| format!("it is a ZIP archive that cannot be read ({error}); download it again");
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.len() > MAX_FILES {
            return Err(format!("it holds more than {MAX_FILES} files; unpack the one model that you want"));
        }
        let mut names = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            names.push(String::from_utf8_lossy(entry.name_raw()).replace('\\', "/"));
        }
        Ok(Self { archive: archive.into(), names, unpacked: RefCell::default() })
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The bytes of the file at this index of [`names`](Self::names). All files that are unpacked must together keep
    /// within the limit on one file, which is checked first.
    pub fn unpack(&self, index: usize) -> Result<Arc<Vec<u8>>, String> {
        let mut unpacked = self.unpacked.borrow_mut();
        if let Some(known) = unpacked.get(&index) {
            return Ok(known.clone());
        }
        let unreadable = |why: &dyn ToString| {
            format!("{}, which cannot be unpacked: {}", plain(&self.names[index]), why.to_string())
        };
        let mut archive = self.archive.borrow_mut();
        let entry = archive.by_index(index).map_err(|error| unreadable(&error))?;
        let room = MAX_FILE_BYTES - unpacked.values().map(|bytes| bytes.len() as u64).sum::<u64>();
        let size = entry.size();
        if size > room {
            return Err(unreadable(&format!("the model's files would pass {} MB", MAX_FILE_BYTES >> 20)));
        }
        let mut bytes = Vec::new();
        // Reading on to the end is what verifies the checksum.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
        if bytes.len() as u64 != size {
            return Err(unreadable(&"it has another size than the archive states"));
        }
        Ok(unpacked.entry(index).or_insert(Arc::new(bytes)).clone())
    }
}
