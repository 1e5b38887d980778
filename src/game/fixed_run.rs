//! Models that may have only certain entries of the texture list: the ship, and every model of Descent 1.

use std::ops::Range;

use super::{Edition, Game};
use crate::model::{Material, MaterialId, Robot};

/// The ship has exactly this many textures.
pub(crate) const SHIP_TEXTURES: usize = 6;
/// The entries of the ship's run that the game exchanges for another player's or a team's colours.
pub(crate) const SHIP_TEAM_ENTRIES: Range<usize> = 4..6;

/// The entries that a model's textures must keep to. They count from the start of its run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FixedRun {
    /// The entries that can show anything.
    pub free: Vec<u16>,
    /// The entries that keep the game's bitmap, each with that bitmap's name. They are animations and team colours.
    pub reserved: Vec<(u16, String)>,
}

impl FixedRun {
    /// The reserved entry that shows this material already.
    fn entry_showing(&self, material: &Material) -> Option<u16> {
        let bitmap = material.texture().filter(|texture| texture.image.is_none())?.bitmap.as_ref()?;
        self.reserved.iter().find(|(_, name)| name.eq_ignore_ascii_case(bitmap)).map(|&(entry, _)| entry)
    }

    /// The robot's textures that no reserved entry shows.
    pub fn materials_needing_an_entry<'a>(&'a self, robot: &'a Robot) -> impl Iterator<Item = MaterialId> + 'a {
        let needs_one = |material: &Material| material.texture().is_some() && self.entry_showing(material).is_none();
        robot.used_materials().filter(move |(_, material)| needs_one(material)).map(|(id, _)| id)
    }

    /// How many of the robot's textures need a free entry to show a bitmap of the game.
    pub fn stock_textures(&self, robot: &Robot) -> usize {
        let is_stock = |id: &MaterialId| robot[*id].texture().is_some_and(|texture| texture.image.is_none());
        self.materials_needing_an_entry(robot).filter(is_stock).count()
    }

    /// How many own images there are entries for. While any entry is free that is at least one, because the stock
    /// textures can be baked onto it too.
    pub fn room_for_images(&self, robot: &Robot) -> usize {
        self.free.len().saturating_sub(self.stock_textures(robot)).max(self.free.len().min(1))
    }

    /// Gives each texture its entry, for as long as there are free ones.
    pub fn assign_entries(&self, robot: &mut Robot) {
        let given = Vec::from_iter(self.materials_needing_an_entry(robot).zip(self.free.iter().copied()));
        for (index, material) in robot.materials.iter_mut().enumerate() {
            let free_entry = given.iter().find(|(id, _)| id.index() == index).map(|&(_, entry)| entry);
            let entry = self.entry_showing(material).or(free_entry);
            if let Some(texture) = material.texture_mut() {
                texture.entry = entry;
            }
        }
    }
}

impl Game {
    /// The entries that a custom model in this slot must keep to. None if it is free to take any.
    pub(crate) fn fixed_run(&self, slot: usize) -> Option<FixedRun> {
        let is_ship = self.is_ship_model(slot);
        if !is_ship && self.edition != Edition::Descent1 {
            return None;
        }
        let run = self.stock_run(slot);
        let is_reserved =
            |entry: &usize| is_ship && SHIP_TEAM_ENTRIES.contains(entry) || self.is_animated_entry(run.start + entry);
        let length = if is_ship { SHIP_TEXTURES } else { run.len() };
        let (reserved, free): (Vec<usize>, Vec<usize>) = (0..length).partition(is_reserved);
        let named = |entry: usize| Some((entry as u16, self.name_at(run.start + entry)?));
        Some(FixedRun {
            free: free.into_iter().map(|entry| entry as u16).collect(),
            reserved: reserved.into_iter().filter_map(named).collect(),
        })
    }

    /// A stock model's run of the texture list. A custom model has no simpler model, so the run includes that of the
    /// stock one's simpler model if it follows directly.
    pub(crate) fn stock_run(&self, slot: usize) -> Range<usize> {
        let Some(model) = self.tables.models.get(&slot) else { return 0..0 };
        let simpler = model.links(0).simpler.and_then(|simpler| self.tables.models.get(&simpler.into()));
        let run = model.texture_run();
        let next = simpler.map(|simpler| simpler.texture_run());
        run.start..next.filter(|next| next.start == run.end).map_or(run.end, |next| next.end)
    }

    /// Whether an entry of Descent 1's texture list shows an animation, which an HX1 cannot change.
    pub(crate) fn is_animated_entry(&self, entry: usize) -> bool {
        let slot = self.tables.texture_list.get(&entry).map(|&slot| usize::from(slot));
        self.edition == Edition::Descent1 && self.tables.surroundings.animations.iter().any(|it| Some(it.0) == slot)
    }
}
