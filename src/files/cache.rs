//! Keeps the results of slow work on disk, so that a build in a new process repeats none that has not changed.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::write::write_atomically;
use crate::report::{Advice, FaultView, Place, Problem, Remedy, Severity};
use crate::{check, compile, fit};

/// Two results for each model of several large missions. Each takes about half a megabyte.
const KEPT: usize = 200;
const EXTENSION: &str = "result";

/// A folder of results, or by default none. Whatever goes wrong with it only means that the work is done again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cache(Option<PathBuf>);

impl Cache {
    /// The one in this folder.
    pub fn at(folder: PathBuf) -> Self {
        Self(Some(folder))
    }

    /// The user's: `matcen/builds` in the system's folder for caches.
    pub fn usual() -> Self {
        Self(etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir().join("matcen").join("builds")))
    }

    /// The result of `work`, which depends on nothing but `key`, and whether it was found here.
    pub(super) fn get_or_try<V: Serialize + DeserializeOwned, E>(
        &self,
        key: &impl Serialize,
        work: impl FnOnce() -> Result<V, E>,
    ) -> Result<(V, bool), E> {
        let path = self.0.as_ref().and_then(|folder| Some(folder.join(name_of(key).ok()?)));
        if let Some(known) = path.as_deref().and_then(|path| read(path).ok()) {
            return Ok((known, true));
        }
        let value = work()?;
        _ = path.map(|path| write(&path, &value));
        Ok((value, false))
    }
}

struct Digest(DefaultHasher);

impl io::Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Another build of Matcen may give another result, so the program itself is part of every key.
fn name_of(key: &impl Serialize) -> io::Result<String> {
    let program = std::env::current_exe()?.metadata()?;
    let mut digest = BufWriter::new(Digest(DefaultHasher::new()));
    serde_json::to_writer(&mut digest, &(env!("CARGO_PKG_VERSION"), program.len(), program.modified()?, key))?;
    Ok(format!("{:016x}.{EXTENSION}", digest.into_inner()?.0.finish()))
}

fn read<V: DeserializeOwned>(path: &Path) -> io::Result<V> {
    let value = serde_json::from_slice(&fs::read(path)?)?;
    // What is used stays longest.
    File::options().write(true).open(path)?.set_modified(SystemTime::now())?;
    Ok(value)
}

fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    write_atomically(path, &serde_json::to_vec(value)?).map_err(io::Error::other)?;
    let files = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let mut results: Vec<PathBuf> = files.filter(|file| file.extension().is_some_and(|it| it == EXTENSION)).collect();
    results.sort_by_cached_key(|file| file.metadata().and_then(|facts| facts.modified()).ok());
    results.iter().rev().skip(KEPT).try_for_each(fs::remove_file)
}

/// A problem of fitting, compiling or checking, in a form that can be read again.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Fields", try_from = "Fields")]
pub(super) struct KeptProblem(pub Problem);

type Fields = (String, Severity, String, Place, Option<FaultView>, Option<Remedy>, Option<Advice>);

impl From<KeptProblem> for Fields {
    fn from(KeptProblem(Problem { kind, severity, message, place, view, remedy, advice }): KeptProblem) -> Self {
        (kind.code.into(), severity, message, place, view, remedy, advice)
    }
}

impl TryFrom<Fields> for KeptProblem {
    type Error = String;

    fn try_from((code, severity, message, place, view, remedy, advice): Fields) -> Result<Self, String> {
        let mut kinds = [fit::problems::ALL, compile::problems::ALL, check::problems::ALL].into_iter().flatten();
        let kind = kinds.find(|kind| kind.code == code).ok_or(code)?;
        Ok(Self(Problem { kind, severity, message, place, view, remedy, advice }))
    }
}
