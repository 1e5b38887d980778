//! Edits a recipe as text, so that its comments and its order stay as their author left them.

use std::path::{Path, PathBuf};

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use super::parse::{Recipe, decode};
use crate::format::disk::{self, FileError};
use crate::format::vham::slots;
use crate::model::{Field, Replaced, Stats, names};

const ENTRIES: &str = "robot";
const WEAPONS: &str = "weapon";

/// A recipe's file.
#[derive(Clone, Debug)]
pub struct RecipeText {
    path: PathBuf,
    document: DocumentMut,
    /// Whether its lines end as on Windows.
    has_returns: bool,
}

impl RecipeText {
    /// Reads the contents of the recipe at `path`.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self, FileError> {
        // Parsing it as a recipe first gives any fault a message with its line.
        Recipe::parse(bytes, path)?;
        let text = decode(bytes).unwrap_or_default();
        let document = text.replace("\r\n", "\n").parse().map_err(|error| FileError::new(path, error))?;
        Ok(Self { path: path.into(), document, has_returns: text.contains("\r\n") })
    }

    /// A recipe that puts nothing into a mission yet.
    pub fn new(path: &Path, mission: &Path, game: &Path) -> Self {
        let mut text = Self { path: path.into(), document: DocumentMut::new(), has_returns: cfg!(windows) };
        text.document["game"] = Value::from(disk::located(game).to_string_lossy().replace('\\', "/")).into();
        text.document["mission"] = text.file(mission).into();
        text
    }

    /// The file's contents.
    pub fn to_bytes(&self) -> Vec<u8> {
        let text = self.document.to_string();
        if self.has_returns { text.replace('\n', "\r\n") } else { text }.into_bytes()
    }

    /// The recipe that this text gives.
    pub fn recipe(&self) -> Result<Recipe, FileError> {
        Recipe::parse(&self.to_bytes(), &self.path)
    }

    /// A path as this recipe names it.
    pub fn file(&self, path: &Path) -> Value {
        disk::relative_to(path, &self.path).to_string_lossy().replace('\\', "/").into()
    }

    fn entries(&mut self) -> &mut ArrayOfTables {
        self.tables(ENTRIES)
    }

    fn tables(&mut self, key: &str) -> &mut ArrayOfTables {
        let entries = &mut self.document[key];
        // A recipe may also have them as a list of inline tables.
        *entries = Item::ArrayOfTables(std::mem::take(entries).into_array_of_tables().unwrap_or_default());
        entries.as_array_of_tables_mut().expect("it was just made one")
    }

    /// Adds an entry at the end. Its model is simplified if it has to be.
    pub fn add(&mut self, source: &Path, replaced: Replaced) {
        let entry = [("source", self.file(source)), ("slot", slot_value(replaced)), ("fit", true.into())];
        self.entries().push(Table::from_iter(entry));
    }

    /// Adds an entry without a model at the end.
    pub(crate) fn add_statistics(&mut self, robot: usize) {
        self.entries().push(Table::from_iter([("slot", slot_value(Replaced::Robot(robot)))]));
    }

    /// Makes an entry one that adds the robot with this number.
    pub(crate) fn set_added(&mut self, entry: usize, number: usize) {
        self.set(entry, "replace", None);
        self.set(entry, "slot", Some(Replaced::New.keyword().into()));
        self.set(entry, "number", Some((number as i64).into()));
    }

    /// Limits an entry to these levels.
    pub(crate) fn set_levels(&mut self, entry: usize, levels: &[String]) {
        self.set(entry, "levels", Some(levels.iter().collect()));
    }

    /// Sets a key of the whole recipe, or with no value takes it out.
    pub(crate) fn set_at_top(&mut self, key: &str, value: Option<Value>) {
        put(self.document.as_table_mut(), key, value);
    }

    /// Adds a weapon at the end.
    pub(crate) fn add_weapon(&mut self, name: &str, based_on: usize) {
        self.tables(WEAPONS)
            .push(Table::from_iter([("name", name.into()), ("based_on", Self::weapon_value(based_on))]));
    }

    /// A stock weapon as people would write it.
    pub(crate) fn weapon_value(number: usize) -> Value {
        let name = names::WEAPONS.get(number).filter(|name| names::WEAPONS.find(name) == Ok(number));
        name.map_or(Value::from(number as i64), Value::from)
    }

    /// Sets a key of a weapon, or with no value takes it out.
    pub(crate) fn set_in_weapon(&mut self, weapon: usize, key: &str, value: Option<Value>) {
        if let Some(weapon) = self.tables(WEAPONS).get_mut(weapon) {
            put(weapon, key, value);
        }
    }

    /// Takes a weapon out, with the comments that stand before it.
    pub(crate) fn remove_weapon(&mut self, weapon: usize) {
        self.tables(WEAPONS).remove(weapon);
    }

    /// Gives an entry that names no slot the one that a build has chosen.
    pub(in crate::mission) fn set_slot(&mut self, entry: usize, replaced: Replaced) {
        let number = replaced.robot().map(|number| Value::from(number as i64));
        self.set(entry, "slot", Some(number.unwrap_or_else(|| slot_value(replaced))));
    }

    /// Takes an entry out, with the comments that stand before it.
    pub fn remove(&mut self, entry: usize) {
        self.entries().remove(entry);
    }

    /// Sets a key of an entry, or with no value takes it out.
    pub fn set(&mut self, entry: usize, key: &str, value: Option<Value>) {
        if let Some(entry) = self.entries().get_mut(entry) {
            put(entry, key, value);
        }
    }

    /// Gives an entry another source, and takes out the keys that were about the old one.
    pub fn set_source(&mut self, entry: usize, source: &Path) {
        self.set(entry, "source", Some(self.file(source)));
        let about_scenes = ["clips", "clip_files", "make_poses", "skip", "keep", "keep_origin"];
        for key in about_scenes.into_iter().chain(["entry", "model", "textures", "turn", "tip", "scale"]) {
            self.set(entry, key, None);
        }
    }

    /// Gives an entry a project that was made from it, and takes out the keys that this project now holds.
    pub(crate) fn hand_over_to_project(&mut self, entry: usize, project: &Path) {
        self.set_source(entry, project);
        let remembered = ["name", "author", "terms", "engine", "spawnable", "flat_colours", "trim", "dither", "stats"];
        for key in remembered.into_iter().chain(["lit_colours", "lit_colors", "add_gun", "seat_joints"]) {
            self.set(entry, key, None);
        }
    }

    /// Gives an entry these statistics. Only the lines of those that differ from `old` are written.
    pub fn set_stats(&mut self, entry: usize, old: &Stats, new: &Stats) {
        let Some(entry) = self.entries().get_mut(entry) else { return };
        let Some(table) = entry.entry("stats").or_insert(toml_edit::table()).as_table_like_mut() else { return };
        let changed = toml_edit::ser::to_document(&new.without(old)).expect("statistics are numbers and names");
        for line in Stats::TABLE {
            let value = changed.get(line.key).cloned().and_then(|item| item.into_value().ok());
            if value.is_some() || !new.keys().contains(&line.key) {
                let key = if line.key == "behaviour" && table.contains_key("behavior") { "behavior" } else { line.key };
                put(table, key, value.map(|value| readable(line.field, value)));
            }
        }
        if table.is_empty() {
            entry.remove("stats");
        }
    }
}

/// A slot as people would write it.
fn slot_value(replaced: Replaced) -> Value {
    let name = |table: names::Names, number| table.get(number).filter(|name| table.find(name) == Ok(number));
    match replaced {
        Replaced::Robot(number) => {
            let name = name(names::ROBOTS, number).filter(|_| number < slots::FIRST_ROBOT);
            name.map_or(Value::from(number as i64), Value::from)
        }
        Replaced::Weapon(number) => {
            name(names::WEAPONS, number).map_or(replaced.keyword(), |it| format!("weapon:{it}")).into()
        }
        _ => replaced.keyword().into(),
    }
}

/// Sets or removes a key. A value that replaces another keeps the comment after it.
fn put(table: &mut dyn toml_edit::TableLike, key: &str, value: Option<Value>) {
    match (table.get_mut(key), value) {
        (Some(old), Some(mut value)) => {
            if let Some(old) = old.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *old = value.into();
        }
        (None, Some(value)) => drop(table.insert(key, value.into())),
        (_, None) => drop(table.remove(key)),
    }
}

/// Spells a weapon by its name, and five equal numbers as one.
fn readable(field: Field, value: Value) -> Value {
    let numbers: Vec<Option<f64>> = value.as_array().iter().flat_map(|all| all.iter()).map(Value::as_float).collect();
    let weapon = value.as_integer().and_then(|number| names::WEAPONS.get(number.try_into().ok()?));
    match (field, weapon, &numbers[..]) {
        (Field::Weapon(..), Some(name), _) => name.into(),
        (Field::Five(..), _, [Some(first), rest @ ..]) if rest.iter().all(|it| *it == Some(*first)) => (*first).into(),
        _ => value,
    }
}
