//! A level's custom files, together with the game that they lie over.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::build::Destination;
use crate::format::{ModelEntry, model_data, pig};
use crate::game::{CustomFiles, Edition, Game, Tables};
use crate::mission::problems;
use crate::model::{Paint, StoredModel, limits};
use crate::report::Problem;

/// A level that robots can be put into.
#[derive(Clone, Debug)]
pub struct Level {
    /// The game without the level's own files.
    pub(in crate::mission) game: Arc<Game>,
    files: CustomFiles,
    /// The game's tables with the files laid over them.
    pub(super) tables: Tables,
    /// The robots that the mission shows, as far as that is known. Others are preferred as slots and as lenders.
    pub shown_robots: BTreeSet<usize>,
    /// The bitmap numbers that the mission's other files use, which no own image may take.
    pub(in crate::mission) reserved_bitmaps: BTreeSet<u16>,
    /// The robots that certainly never appear in this level. They lend their joints and bitmaps unasked.
    pub(in crate::mission) unseen_robots: BTreeSet<usize>,
    /// The robots that are being replaced together, and so have no more use for their stock joints and bitmaps.
    pub(in crate::mission) replaced_robots: BTreeSet<usize>,
    /// The robots that this level spawns, if that is known.
    pub(in crate::mission) spawned_robots: Option<BTreeSet<usize>>,
    /// Who reads the files.
    pub(in crate::mission) destination: Destination,
}

impl Level {
    /// A level with these files. `game` must not have them over it already.
    pub fn new(game: Arc<Game>, files: CustomFiles) -> Self {
        let tables = game.tables.clone().with_hxm(&files.hxm);
        Self {
            game,
            files,
            tables,
            shown_robots: BTreeSet::new(),
            reserved_bitmaps: BTreeSet::new(),
            unseen_robots: BTreeSet::new(),
            replaced_robots: BTreeSet::new(),
            spawned_robots: None,
            destination: Destination::default(),
        }
    }

    /// Whether a generator or a boss may spawn this robot, as far as is known.
    pub(in crate::mission) fn may_spawn(&self, number: usize) -> bool {
        self.spawned_robots.as_ref().is_none_or(|spawned| spawned.contains(&number))
    }

    /// The level's HXM and POG.
    pub fn files(&self) -> &CustomFiles {
        &self.files
    }

    /// Changes the files, and keeps the tables in step with them.
    pub(in crate::mission) fn edit(&mut self, change: impl FnOnce(&mut CustomFiles)) {
        change(&mut self.files);
        self.tables = self.game.tables.clone().with_hxm(&self.files.hxm);
    }

    /// The same level with other files.
    pub(in crate::mission) fn with_files(&self, files: CustomFiles) -> Self {
        let mut level = self.clone();
        level.edit(|own| *own = files);
        level
    }

    /// The game's own tables.
    pub(super) fn stock(&self) -> &Tables {
        &self.game.tables
    }

    /// Whether the level gives this robot another model than the game's.
    pub(super) fn has_custom_model(&self, number: usize) -> bool {
        let slots = [self.stock(), &self.tables].map(|tables| tables.robots.get(&number)?.model_slot());
        let model = |tables: &Tables, slot: usize| tables.models.get(&slot).map(|model| model.to_model(0).polymodel);
        // Two entries may differ only in stale bytes, so those that differ are compared again as models.
        let is_replaced = |slot: usize| {
            self.tables.models.get(&slot) != self.stock().models.get(&slot)
                && model(&self.tables, slot) != model(self.stock(), slot)
        };
        slots.into_iter().flatten().any(is_replaced)
    }

    /// Whether a robot would go into both levels in just the same way. In a long mission most levels are alike.
    pub(in crate::mission) fn is_like(&self, other: &Self) -> bool {
        self.game.art.palette() == other.game.art.palette()
            && self.game.art.palette_name() == other.game.art.palette_name()
            && self.files == other.files
            && self.unseen_robots == other.unseen_robots
            && self.spawned_robots == other.spawned_robots
    }

    /// A model as this game's custom files hold it. Descent 1 stores flat colours as indices of its palette.
    pub(super) fn stored_form(&self, model: &StoredModel) -> ModelEntry {
        let entry = ModelEntry::new(model);
        match self.game.art.palette() {
            Some(palette) if self.game.edition == Edition::Descent1 => pig::with_indexed_colours(entry, palette),
            _ => entry,
        }
    }

    /// How many more flat colours the level has room for. None in Descent 1, which has no limit.
    pub(in crate::mission) fn colours_left(&self) -> Option<usize> {
        flat_colours(&self.game, &self.tables).map(|taken| limits::COLOUR_TABLE.saturating_sub(taken))
    }

    /// The warning for a level whose models have more flat colours than DOS holds.
    pub(in crate::mission) fn colour_overflow(&self) -> Option<Problem> {
        colour_overflow(&self.game, &self.tables)
    }
}

/// DOS keeps one table of flat colours for all models, and never checks whether it is full.
pub(super) fn colour_overflow(game: &Game, tables: &Tables) -> Option<Problem> {
    let found = flat_colours(game, tables)?;
    let limit = limits::COLOUR_TABLE;
    let message = format!("All models together now have {found} flat colours. DOS holds {limit}, and may crash.");
    (found > limit).then(|| problems::COLOUR_TABLE.problem(message))
}

/// How many different flat colours all models have. None in Descent 1, which has no table for them.
fn flat_colours(game: &Game, tables: &Tables) -> Option<usize> {
    let programs = tables.models.values().filter_map(|model| model_data::decode(&model.to_model(0)).ok());
    let paints = programs.flat_map(|(program, _)| program.polygons).map(|polygon| polygon.paint);
    let colours = paints.filter_map(|paint| if let Paint::Colour(rgb) = paint { Some(rgb) } else { None });
    (game.edition != Edition::Descent1).then(|| colours.collect::<BTreeSet<_>>().len())
}
