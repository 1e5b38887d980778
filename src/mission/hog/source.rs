//! The mission on disk that a recipe builds into: reading it, finding its last build's record, and writing it back.

use std::path::{Path, PathBuf};

use super::record::{has_built_models, record_in};
use crate::format::disk::{self, FileError};
use crate::format::hog::Hog;
use crate::format::level;
use crate::format::record::{self, NAME_IN_HOG, Record};
use crate::game::{Game, Mission};
use crate::mission::recipe::Recipe;
use crate::mission::room::{level_name, room};
use crate::report::plain;
use crate::storage::{Transaction, is_same_file};

/// A mission as a build found it.
pub(super) struct MissionSource {
    pub mission: Mission,
    /// Whether its description was made for it, and is not on disk yet.
    is_new: bool,
}

impl MissionSource {
    /// Reads the recipe's mission. A recipe that names none gets a new one of one room.
    pub fn read(recipe: &Recipe, game: &Game, transaction: &mut Transaction) -> Result<Self, FileError> {
        let path = recipe.hog();
        let bytes = transaction.read(&path)?;
        let mut mission = match &bytes {
            Some(bytes) => Mission::new(&path, Hog::read(bytes).map_err(|error| FileError::new(&path, error))?)?,
            None if recipe.mission.is_some() => Mission::open(&path)?,
            None => one_room(recipe, &path, game)?,
        };
        game.is_for(mission.generation).map_err(|error| FileError::advised(&path, error))?;
        let is_new = bytes.is_none() && recipe.mission.is_none() && mission.description.is_none();
        if is_new {
            let title = recipe.path.file_stem().unwrap_or_default().to_string_lossy();
            mission.set_description(level::mission_file(&title, level_name(mission.generation)));
        }
        Ok(Self { mission, is_new })
    }

    fn beside(&self, extension: &str) -> PathBuf {
        disk::in_any_case(&self.mission.path.with_added_extension(extension))
    }

    /// What the record calls a recipe: its path from the HOG's folder.
    pub fn name_of(&self, recipe: &Recipe) -> String {
        disk::relative_to(&recipe.path, &self.mission.path).to_string_lossy().replace('\\', "/")
    }

    /// The record of the last build. If a tool has dropped it from the HOG, the copy beside the HOG stands in.
    pub fn last_record(&self, recipe: &Recipe, transaction: &mut Transaction) -> Result<Option<Record>, FileError> {
        let mission = &self.mission;
        let copy = transaction.read(&self.beside(record::EXTENSION))?;
        // The HOG may instead have been replaced by an older one, which the copy does not describe.
        let copy = copy.and_then(|bytes| Record::read(&bytes).ok());
        let record = record_in(mission)?.or_else(|| copy.filter(|copy| has_built_models(mission, copy)));
        if let Some(other) = record.as_ref().and_then(|record| record.recipe.as_deref()) {
            self.refuse_rival(recipe, other)?;
        }
        Ok(record)
    }

    /// A build takes the last one back, so it would remove the robots of any other recipe that builds the same HOG.
    fn refuse_rival(&self, recipe: &Recipe, other: &str) -> Result<(), FileError> {
        let path = disk::beside(&self.mission.path, other);
        let builds_it = Recipe::read(&path).is_ok_and(|other| is_same_file(&other.hog(), &self.mission.path));
        if !builds_it || is_same_file(&path, &recipe.path) {
            return Ok(());
        }
        let other = plain(other);
        let reason = format!(
            "its mission has the robots of {other}, which this build would take out. To have both, copy this recipe's \
             entries into {other} and build that. To switch to this recipe, first delete or rename {other}"
        );
        Err(FileError::new(&recipe.path, reason))
    }

    /// Without a record, custom models in the HOG may have overwritten the author's own, which only the last backup
    /// still has. This build replaces that backup, so it is copied first.
    fn keep_last_backup(&self, transaction: &mut Transaction) -> Result<(), FileError> {
        let mission = &self.mission;
        let has_models = |level: &String| mission.custom_files(level).is_ok_and(|it| it.hxm.models.iter().len() > 0);
        let backup = self.beside("bak");
        if mission.levels().iter().any(has_models) && transaction.read(&backup)?.is_some() {
            transaction.keep_copies(&[&backup], "old");
        }
        Ok(())
    }

    /// Adds the writes that put the `built` mission in this one's place, with its backups and a copy of its record.
    /// `had_record` is whether the last build could be taken back.
    pub fn write(&self, built: &Mission, had_record: bool, transaction: &mut Transaction) -> Result<(), FileError> {
        let path = &self.mission.path;
        let is_empty = built.hog.files().len() == 0;
        if built.hog != self.mission.hog {
            if !had_record {
                self.keep_last_backup(transaction)?;
            }
            if !had_record && !self.beside("orig").exists() {
                transaction.copy(path, self.beside("orig"));
            }
            transaction.copy(path, self.beside("bak"));
        }
        let description = disk::companion(path, built.generation.description());
        if built.description_bytes != self.mission.description_bytes && transaction.read(&description)?.is_some()
            || self.is_new
        {
            transaction.write(description, built.description_bytes.clone().unwrap_or_default());
        }
        match built.hog.get(NAME_IN_HOG) {
            Some(record) => transaction.write(self.beside(record::EXTENSION), record.into()),
            None => transaction.remove(self.beside(record::EXTENSION)),
        }
        if is_empty {
            transaction.remove(path.clone())
        } else {
            transaction.write(path.clone(), built.hog.write())
        }
        Ok(())
    }
}

fn one_room(recipe: &Recipe, path: &Path, game: &Game) -> Result<Mission, FileError> {
    if recipe.robots.is_empty() {
        return Err(FileError::new(&recipe.path, "it names no robot; add a [[robot]] with a source"));
    }
    let generation = game.edition.generation();
    let mut hog = Hog::default();
    hog.set(level_name(generation), room([], game));
    Mission::new(path, hog)
}
