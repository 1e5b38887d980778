//! The files that go with a loose HXM or V-HAM: its POG, and the record of what Matcen wrote into it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::format::disk::{self, FileError, has_extension};
use crate::format::pog::Pog;
use crate::format::record::{self, Record};
use crate::format::vham::VHam;
use crate::format::{FormatError, Generation};
use crate::game::{CustomFiles, Game, Mission};
use crate::mission::level::take_back;
use crate::storage::Transaction;

pub(super) struct Companions {
    path: PathBuf,
    pub pog: Pog,
    /// The POG as it is on disk.
    stored_pog: Pog,
    pub record: Record,
}

/// Reads a file that is to be merged into. One that does not exist counts as empty.
fn read_or_empty<T: Default, E: std::fmt::Display>(
    path: &Path,
    read: impl Fn(&[u8]) -> Result<T, E>,
    transaction: &mut Transaction,
) -> Result<T, FileError> {
    let explained =
        |error: &dyn std::fmt::Display| FileError::new(path, format!("it exists and cannot be merged into: {error}"));
    let bytes = transaction.read(path).map_err(|error| explained(&error.reason))?.filter(|bytes| !bytes.is_empty());
    bytes.map_or_else(|| Ok(T::default()), |bytes| read(&bytes).map_err(|error| explained(&error)))
}

/// The game that a loose file is for.
pub(super) fn generation_of(path: &Path) -> Generation {
    Generation::of_file(&path.file_name().unwrap_or_default().to_string_lossy())
}

fn pog_beside(path: &Path) -> PathBuf {
    disk::companion(path, generation_of(path).custom_files()[1])
}

fn record_path(path: &Path) -> PathBuf {
    disk::in_any_case(&path.with_added_extension(record::EXTENSION))
}

impl Companions {
    /// Reads the file at `path`, and those that go with it.
    pub fn read<T: Default>(
        path: &Path,
        read: impl Fn(&[u8]) -> Result<T, FormatError>,
        transaction: &mut Transaction,
    ) -> Result<(T, Self), FileError> {
        let main = read_or_empty(path, read, transaction)?;
        let stored_pog = read_or_empty(&pog_beside(path), Pog::read, transaction)?;
        let record = read_or_empty(&record_path(path), Record::read, transaction);
        if path.exists() {
            return Ok((main, Self { path: path.into(), pog: stored_pog.clone(), stored_pog, record: record? }));
        }
        // The file has been deleted, and the images of its robots would go on repainting those of the game.
        let record = record.unwrap_or_default();
        let mut files = CustomFiles { pog: stored_pog.clone(), ..CustomFiles::default() };
        for converted in record.robots.values().chain(record.models.values()) {
            files = take_back(&Game::default(), &files, &converted.changes).map_err(|it| FileError::new(path, it))?;
        }
        Ok((main, Self { path: path.into(), pog: files.pog, stored_pog, record: Record::default() }))
    }

    /// What the record calls the robot with this identity.
    pub fn source_name(&self, identity: Option<&Path>) -> Option<String> {
        let relative = disk::relative_to(identity?, &self.path);
        Some(relative.to_string_lossy().replace('\\', "/").to_lowercase())
    }

    /// Keeps the file and its POG as they are, and returns the name of the file's backup.
    pub fn back_up(&self, transaction: &mut Transaction) -> String {
        transaction.keep_copies(&[&self.path, &pog_beside(&self.path)], "bak")
    }

    /// The POG goes before the file: bitmaps that nothing uses yet are harmless, and a model without its bitmaps is not.
    pub fn write(self, bytes: Vec<u8>, pog: &Pog, transaction: &mut Transaction) {
        transaction.write(record_path(&self.path), self.record.write());
        if *pog != self.stored_pog {
            transaction.write(pog_beside(&self.path), pog.write());
        }
        transaction.write(self.path, bytes);
    }
}

/// The bitmap numbers that a new robot at `path` must leave alone. A V-HAM's robots appear in every level, so a V-HAM
/// keeps clear of all levels' POGs in its folder and its HOG, and a level keeps clear of every V-HAM in its folder.
pub(super) fn bitmaps_used_beside(path: &Path) -> BTreeSet<u16> {
    if generation_of(path) == Generation::Descent1 {
        return BTreeSet::new();
    }
    let folder = path.parent().unwrap_or(path);
    let files = disk::names_in(folder).unwrap_or_default().into_iter().map(|name| folder.join(name));
    if has_extension(path, "hxm") {
        let vhams = files.filter(|file| has_extension(file, "ham") || has_extension(file, "vham"));
        return vhams
            .flat_map(|file| FileError::parse(&file, VHam::read))
            .flat_map(|it| it.lists.bitmap_slots)
            .collect();
    }
    let own = disk::companion(path, "pog");
    let pogs = files.filter(|file| has_extension(file, "pog") && *file != own);
    let pogs = pogs.flat_map(|file| FileError::parse(&file, Pog::read));
    let mut numbers =
        BTreeSet::from_iter(pogs.flat_map(|pog| Vec::from_iter(pog.bitmaps.iter().map(|it| it.0 as u16))));
    if let Ok(mission) = Mission::open(&disk::companion(path, "hog")) {
        for files in mission.levels().iter().flat_map(|level| mission.custom_files(level)) {
            numbers.extend(files.bitmap_numbers());
        }
    }
    numbers
}
