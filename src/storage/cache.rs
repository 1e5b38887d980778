//! Keeps the results of slow work, in memory and on disk, so that work whose input has not changed is not repeated.
//!
//! A key must hold everything that its result depends on. The way to be sure of that is to give the work nothing but
//! what is in the key.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::write::write_atomically;

/// How many values of one type stay in memory. That is enough for every model of a large mission.
const VALUES_IN_MEMORY: usize = 64;
/// How many files stay on disk. That is two results for each model of several large missions.
const FILES_ON_DISK: usize = 200;
/// How many bytes those files may have together, and how many one of them may have.
const BYTES_ON_DISK: u64 = 200 << 20;
const BYTES_OF_A_FILE: usize = 16 << 20;
const EXTENSION: &str = "result";

/// The values of each type, the most recently used first.
type Memory = HashMap<TypeId, Vec<Box<dyn Any + Send>>>;

/// Results of earlier work. Clones share their contents, and the default one is empty and never touches the disk.
/// Whatever goes wrong with the disk only means that the work is done again.
#[derive(Clone, Debug, Default)]
pub struct Cache {
    memory: Arc<Mutex<Memory>>,
    folder: Option<PathBuf>,
}

/// Results are the same with any cache, so two sets of options that differ only in their caches are equal.
impl PartialEq for Cache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Cache {}

/// A result, and whether it came from the cache.
pub(crate) struct Lookup<V> {
    pub value: V,
    pub was_cached: bool,
}

impl Cache {
    /// A cache that also keeps results in this folder, for later runs of Matcen.
    pub fn at(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    /// The user's cache, which is `matcen/builds` in the system's folder for caches.
    pub fn usual() -> Self {
        let folders = etcetera::choose_base_strategy();
        folders.map(|folders| Self::at(folders.cache_dir().join("matcen").join("builds"))).unwrap_or_default()
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The most recently used value of this type in memory that `matches`.
    pub(crate) fn find<T: Any + Clone>(&self, matches: impl Fn(&T) -> bool) -> Option<T> {
        let mut memory = self.memory();
        let values = memory.get_mut(&TypeId::of::<T>())?;
        let index = values.iter().position(|value| value.downcast_ref().is_some_and(&matches))?;
        values[..=index].rotate_right(1);
        values[0].downcast_ref().cloned()
    }

    /// Keeps a value in memory, for [`find`](Self::find).
    pub(crate) fn keep<T: Any + Send>(&self, value: T) {
        let mut memory = self.memory();
        let values = memory.entry(TypeId::of::<T>()).or_default();
        values.truncate(VALUES_IN_MEMORY - 1);
        values.insert(0, Box::new(value));
    }

    /// The result of `work` for this key, which is kept in memory. A failure is not kept.
    pub(crate) fn in_memory<K, V, E>(&self, key: K, work: impl FnOnce(&K) -> Result<V, E>) -> Result<Lookup<V>, E>
    where
        K: Any + Send + Clone + PartialEq,
        V: Any + Send + Clone,
    {
        if let Some((_, value)) = self.find(|(known, _): &(K, V)| *known == key) {
            return Ok(Lookup { value, was_cached: true });
        }
        let value = work(&key)?;
        self.keep((key, value.clone()));
        Ok(Lookup { value, was_cached: false })
    }

    /// The result of `work` for this key, which is kept in memory and on disk.
    pub(crate) fn on_disk<K, V, E>(&self, key: K, work: impl FnOnce(&K) -> Result<V, E>) -> Result<Lookup<V>, E>
    where
        K: Any + Send + Clone + PartialEq + Serialize,
        V: Any + Send + Clone + Serialize + DeserializeOwned,
    {
        let mut was_on_disk = false;
        let lookup = self.in_memory(key, |key| {
            let path = self.folder.as_ref().and_then(|folder| Some(folder.join(file_name(key).ok()?)));
            if let Some(value) = path.as_deref().and_then(|path| read(path).ok()) {
                was_on_disk = true;
                return Ok(value);
            }
            let value = work(key)?;
            _ = path.map(|path| write(&path, &value));
            Ok(value)
        })?;
        Ok(Lookup { was_cached: lookup.was_cached || was_on_disk, ..lookup })
    }
}

/// Hashes whatever is written to it, so that a large key need not be held in memory as text.
struct HashWriter(DefaultHasher);

impl io::Write for HashWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Another build of Matcen may give another result, so the program's size and date are part of every key.
fn file_name<K: Serialize>(key: &K) -> io::Result<String> {
    let program = std::env::current_exe()?.metadata()?;
    let version = (env!("CARGO_PKG_VERSION"), program.len(), program.modified()?);
    let mut hasher = BufWriter::new(HashWriter(DefaultHasher::new()));
    serde_json::to_writer(&mut hasher, &(version, std::any::type_name::<K>(), key))?;
    Ok(format!("{:016x}.{EXTENSION}", hasher.into_inner()?.0.finish()))
}

/// A file holds the checksum of a value's JSON, and then that JSON.
fn read<V: DeserializeOwned>(path: &Path) -> io::Result<V> {
    let bytes = fs::read(path)?;
    let is_intact = |(checksum, json): &(&[u8; 4], &[u8])| **checksum == crc32fast::hash(json).to_le_bytes();
    let (_, json) = bytes.split_first_chunk().filter(is_intact).ok_or(io::ErrorKind::InvalidData)?;
    let value = serde_json::from_slice(json)?;
    // The oldest files are deleted first, so a new date keeps a file that is in use.
    File::options().write(true).open(path)?.set_modified(SystemTime::now())?;
    Ok(value)
}

fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_vec(value)?;
    if json.len() > BYTES_OF_A_FILE {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    write_atomically(path, &[&crc32fast::hash(&json).to_le_bytes()[..], &json].concat())?;
    remove_oldest_files(folder)
}

fn remove_oldest_files(folder: &Path) -> io::Result<()> {
    let files = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let results = files.filter(|file| file.extension().is_some_and(|it| it == EXTENSION));
    let mut results = Vec::from_iter(results.filter_map(|file| Some((file.metadata().ok()?, file))));
    results.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    let mut bytes = 0;
    for (newer_files, (metadata, file)) in results.iter().enumerate() {
        bytes += metadata.len();
        if newer_files >= FILES_ON_DISK || bytes > BYTES_ON_DISK {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}
