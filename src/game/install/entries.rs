//! Models that may have only certain entries of the texture list: the ship, and every model of Descent 1.
//!
//! An HX1 cannot change the texture list, so a model keeps the run of the one that it replaces. Each still entry of that
//! run has a bitmap slot of its own, which can be pointed at any bitmap.

use std::ops::Range;

use super::CustomFiles;
use super::textures::{Claim, Wanted, fill, place, shortage, spare_numbers};
use crate::game::{Edition, Game, ship};
use crate::model::{Material, Robot};
use crate::report::Problem;

/// The entries of its run that a model's textures may take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entries {
    /// Those that can show anything.
    pub free: Vec<u16>,
    /// Those that keep the game's bitmap, each with its name: animations and team colours.
    pub fixed: Vec<(u16, String)>,
}

impl Entries {
    /// The entry that shows this material already.
    pub fn showing(&self, material: &Material) -> Option<u16> {
        let bitmap = material.texture().filter(|texture| texture.image.is_none())?.bitmap.as_ref()?;
        self.fixed.iter().find(|fixed| fixed.1.eq_ignore_ascii_case(bitmap)).map(|fixed| fixed.0)
    }

    /// The robot's textures that need a free entry.
    pub fn needing<'a>(&'a self, robot: &'a Robot) -> impl Iterator<Item = usize> + 'a {
        let needs = |material: &Material| material.texture().is_some() && self.showing(material).is_none();
        robot.used_materials().filter(move |(_, material)| needs(material)).map(|(id, _)| id.index())
    }

    /// Gives each texture its entry, as far as they go.
    pub fn assign(&self, robot: &mut Robot) {
        let loose: Vec<(usize, u16)> = self.needing(robot).zip(self.free.iter().copied()).collect();
        for (index, material) in robot.materials.iter_mut().enumerate() {
            let entry = self.showing(material).or(loose.iter().find(|it| it.0 == index).map(|it| it.1));
            material.texture_mut().into_iter().for_each(|texture| texture.entry = entry);
        }
    }
}

impl Game {
    /// The entries that a model in this slot may take, if it is not free to have any.
    pub fn entries_for(&self, slot: usize) -> Option<Entries> {
        let is_ship = self.is_ship_model(slot);
        let run = if is_ship || self.edition == Edition::Descent1 { self.kept_run(slot) } else { return None };
        let is_fixed =
            |place: usize| is_ship && ship::TEAM_ENTRIES.contains(&place) || self.is_animated(run.start + place);
        let (fixed, free): (Vec<usize>, Vec<usize>) =
            (0..if is_ship { ship::TEXTURES } else { run.len() }).partition(|&place| is_fixed(place));
        let named = |place: usize| Some((place as u16, self.name_at(run.start + place)?));
        Some(Entries {
            free: free.into_iter().map(|place| place as u16).collect(),
            fixed: fixed.into_iter().filter_map(named).collect(),
        })
    }

    /// A model's stock run, with that of its simpler model if it follows, since ours has none.
    fn kept_run(&self, slot: usize) -> Range<usize> {
        let Some(model) = self.tables.models.get(&slot) else { return 0..0 };
        let simpler = model.links(0).simpler.and_then(|simpler| self.tables.models.get(&simpler.into()));
        let run = model.texture_run();
        let next = simpler.map(|simpler| simpler.texture_run());
        run.start..next.filter(|next| next.start == run.end).map_or(run.end, |next| next.end)
    }

    fn is_animated(&self, entry: usize) -> bool {
        let slot = self.tables.texture_list.get(&entry).map(|&slot| usize::from(slot));
        self.edition == Edition::Descent1 && self.tables.surroundings.animations.iter().any(|it| Some(it.0) == slot)
    }
}

/// Puts the textures for a model slot into the files, in the way that its game allows. Returns where its run starts.
pub(super) fn place_textures(
    game: &Game,
    files: &mut CustomFiles,
    claim: &Claim,
    wants: Vec<Wanted>,
    report: &mut Vec<Problem>,
) -> Result<usize, Box<Problem>> {
    match game.edition {
        Edition::Descent1 => repaint_run(game, files, claim.model, wants),
        _ => place(game, files, claim, wants, report),
    }
}

/// Points the slots of a Descent 1 model's stock run at what it `wants`, and returns where that run starts.
fn repaint_run(game: &Game, files: &mut CustomFiles, model: usize, wants: Vec<Wanted>) -> Result<usize, Box<Problem>> {
    let run = game.kept_run(model);
    if wants.len() > run.len() {
        return Err(shortage(wants.len(), "texture", run.len(), "Replace a model that has more").into());
    }
    let slot_of = |entry: &usize| game.tables.texture_list.get(entry).map(|&slot| usize::from(slot));
    let still = run.clone().zip(wants).filter(|(entry, _)| !game.is_animated(*entry));
    let first_frame = |slot: u16| game.tables.surroundings.animations.iter().find(|it| it.0 == usize::from(slot));
    let held_still = |want: Wanted| match want {
        Wanted::Animation(slot) => Wanted::Stock(first_frame(slot).map_or(1, |animation| animation.1)),
        want => want,
    };
    let (slots, wants): (Vec<usize>, Vec<Wanted>) =
        still.filter_map(|(entry, want)| Some((slot_of(&entry)?, held_still(want)))).unzip();

    // Pixels that only these slots showed belong to a model that is now gone.
    let old: Vec<u16> = slots.iter().filter_map(|&slot| files.hxm.bitmap_slots.remove(slot)).collect();
    let now = game.level_tables(files).now;
    let is_unused = |number: &u16| *number > game.art.count() && now.bitmap_slots.values().all(|other| other != number);
    files.pog.bitmaps.exchange(&Vec::from_iter(old.into_iter().filter(is_unused).map(usize::from)), Vec::new());

    let filled = fill(&wants, &slots, &spare_numbers(game, &now, &files.pog))?;
    for (&slot, &source) in slots.iter().zip(&filled.run) {
        let number = filled.slots.iter().find(|it| it.0 == usize::from(source)).map_or(1, |it| it.1);
        if game.tables.bitmap_slots.get(&slot) != Some(&number) {
            files.hxm.bitmap_slots.set(slot, number);
        }
    }
    files.pog.bitmaps.exchange(&[], filled.bitmaps);
    Ok(run.start)
}
