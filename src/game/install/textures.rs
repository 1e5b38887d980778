//! Finds room for a robot's textures: a run of the texture list, bitmap slots, and bitmap numbers for own images.
//!
//! Entries and slots come from beyond what the game uses. They are taken from the top, because a V-HAM fills them from
//! the bottom. Own images first take the numbers of bitmaps that only the replaced robot shows, because Inferno drops a
//! POG with any number past the PIG. Then they take numbers from the end of the game's table downwards, because the
//! ports use those just past the PIG.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use image::RgbaImage;

use super::{CustomFiles, Target, runs};
use crate::format::bitmap::Bitmap;
use crate::format::pog::Pog;
use crate::game::{Edition, Game, Tables, problems};
use crate::model::{Material, Robot, Texture, limits};
use crate::report::{Advice, Problem, counted, listed};

/// The sizes of the two games' tables of bitmaps.
const BITMAP_NUMBERS: [u16; 2] = [1800, 2620];

/// The model slot that textures are for, and whose bitmaps it may take.
pub(super) struct Claim<'a> {
    pub model: usize,
    /// The game's models that will no longer be seen: the replaced one, and those that go with it.
    pub own_models: Vec<usize>,
    /// The robot that is replaced, if it is one.
    pub robot: Option<usize>,
    pub lenders: &'a [usize],
}

impl<'a> Claim<'a> {
    pub fn of_robot(model: usize, target: &'a Target) -> Self {
        Self { model, own_models: vec![model], robot: Some(target.robot), lenders: &target.lenders }
    }
}

/// What an entry of the texture list should show.
#[derive(Clone, PartialEq)]
pub(super) enum Wanted {
    /// A bitmap slot that the game animates.
    Animation(u16),
    /// One of the game's bitmaps.
    Stock(u16),
    /// New pixels.
    Own(Bitmap),
}

/// Where a robot's textures went.
pub(super) struct Filled {
    /// A bitmap slot for each entry of its run.
    pub run: Vec<u16>,
    /// The bitmap number to put in each of the slots that it took.
    pub slots: Vec<(usize, u16)>,
    pub bitmaps: Vec<(usize, Bitmap)>,
}

/// What each of the model's `count` entries should show.
pub(super) fn wanted(game: &Game, robot: &Robot, count: usize, dither: bool, report: &mut Vec<Problem>) -> Vec<Wanted> {
    let list = robot.texture_list();
    let used: Vec<Option<Wanted>> =
        (0..count as u16).map(|entry| want(game, robot, &robot[list.material(entry)?], dither, report)).collect();
    // No polygon uses a gap, but the game still looks it up.
    let filler = used.iter().flatten().next().cloned().unwrap_or(Wanted::Stock(1));
    used.into_iter().map(|want| want.unwrap_or_else(|| filler.clone())).collect()
}

fn want(game: &Game, robot: &Robot, material: &Material, dither: bool, report: &mut Vec<Problem>) -> Option<Wanted> {
    let texture = material.texture()?;
    let own =
        |image: &RgbaImage, dither| game.own_bitmap(&material.name, image, dither, material.emissive).map(Wanted::Own);
    if let Some(image) = &texture.image {
        return own(image, dither);
    }
    let Some(number) = game.stock_bitmap(robot, texture) else {
        let message = format!("\"{}\" has no picture, and will be a grey chequerboard.", material.name);
        report.push(problems::PLACEHOLDER_BITMAP.problem(message));
        return own(&Texture::placeholder(), false);
    };
    let animation = game.tables.surroundings.animations.iter().find(|animation| animation.1 == number);
    match animation {
        // Whether a bitmap is lit is its own flag, so an emissive material needs a copy.
        _ if material.emissive && !game.art.bitmap(number)?.is_unlit() => own(&*game.art.image(number)?, false),
        Some(&(slot, _)) => Some(Wanted::Animation(slot as u16)),
        None => Some(Wanted::Stock(number)),
    }
}

/// Gives each different want a slot, and each own bitmap a number, from the fronts of those lists.
pub(super) fn fill(wants: &[Wanted], slots: &[usize], numbers: &[usize]) -> Result<Filled, Box<Problem>> {
    let mut different: Vec<&Wanted> = Vec::new();
    for want in wants.iter().filter(|want| !matches!(want, Wanted::Animation(_))) {
        if !different.contains(&want) {
            different.push(want);
        }
    }
    let own = different.iter().filter(|want| matches!(want, Wanted::Own(_))).count();
    if own > numbers.len() {
        let problem = shortage(own, "bitmap", numbers.len(), "Use fewer images, or the game's bitmaps");
        return Err(problem.advised(Some(Advice::Lenders)).into());
    }
    if different.len() > slots.len() {
        return Err(shortage(different.len(), "bitmap slot", slots.len(), "Use fewer textures").into());
    }
    let mut filled = Filled { run: Vec::new(), slots: Vec::new(), bitmaps: Vec::new() };
    for (&slot, want) in slots.iter().zip(&different) {
        let number = match want {
            Wanted::Own(bitmap) => {
                filled.bitmaps.push((numbers[filled.bitmaps.len()], bitmap.clone()));
                numbers[filled.bitmaps.len() - 1] as u16
            }
            Wanted::Stock(number) | Wanted::Animation(number) => *number,
        };
        filled.slots.push((slot, number));
    }
    let slot_of = |want: &Wanted| match want {
        Wanted::Animation(slot) => *slot,
        _ => slots[different.iter().position(|known| *known == want).unwrap_or(0)] as u16,
    };
    filled.run = wants.iter().map(slot_of).collect();
    Ok(filled)
}

pub(super) fn shortage(needed: usize, noun: &str, free: usize, advice: &str) -> Problem {
    let message = format!("The robot needs {}, and {free} can be had. {advice}.", counted(needed, noun));
    problems::NO_ROOM.problem(message).advised(None)
}

/// The bitmap numbers past the end of the PIG that nothing has taken, the highest first.
pub(super) fn spare_numbers(game: &Game, tables: &Tables, pog: &Pog) -> Vec<usize> {
    let shown: BTreeSet<u16> = tables.bitmap_slots.values().chain(&tables.reserved_bitmaps).copied().collect();
    let free = (game.art.count() + 1..BITMAP_NUMBERS[game.edition.generation() as usize])
        .rev()
        .filter(|number| !shown.contains(number));
    free.map(usize::from).filter(|&number| pog.bitmaps.get(number).is_none()).collect()
}

/// What an earlier conversion of a model took, and nothing else uses.
#[derive(Default)]
struct Held {
    entries: Vec<usize>,
    slots: Vec<usize>,
    numbers: Vec<usize>,
}

impl Held {
    /// Also takes them out of `now`.
    fn release(game: &Game, now: &mut Tables, pog: &Pog, model: usize, own_stock: &[usize]) -> Self {
        let stock = &game.tables;
        let others = now.entries_in_use(&[model].into());
        let mut held = Self::default();
        let run = now.models.get(&model).map_or(0..0, |model| model.texture_run());
        held.entries = run.filter(|entry| !stock.texture_list.contains_key(entry) && !others.contains(entry)).collect();
        let slots: Vec<u16> = held.entries.iter().filter_map(|entry| now.texture_list.remove(entry)).collect();
        for slot in slots {
            let is_shared = now.texture_list.values().any(|&other| other == slot);
            if is_shared || stock.bitmap_slots.contains_key(&slot.into()) {
                continue;
            }
            let Some(number) = now.bitmap_slots.remove(&slot.into()) else { continue };
            held.slots.push(slot.into());
            let is_spare = number > game.art.count() && now.bitmap_slots.values().all(|&other| other != number);
            if pog.bitmaps.get(number.into()).is_some() && (is_spare || own_stock.contains(&number.into())) {
                held.numbers.push(number.into());
            }
        }
        held
    }
}

/// The game's bitmaps that nothing shows but the claim's own stock models and those of `lenders`, its own first.
fn private_bitmaps(game: &Game, now: &Tables, claim: &Claim, lenders: &[usize]) -> Vec<usize> {
    // What Descent 1's walls show is not known here, and it has spare numbers enough.
    if game.edition == Edition::Descent1 {
        return Vec::new();
    }
    let stock = &game.tables;
    let replaced = claim.model;
    let simpler = |slot: &usize| stock.models.get(slot)?.links(0).simpler.map(usize::from);
    let lent = lenders.iter().filter_map(|&robot| Some(stock.robot(robot)?.1));
    let chain = |slot: usize| std::iter::successors(Some(slot), simpler).take(8);
    let models: Vec<usize> = claim.own_models.iter().copied().chain(lent).flat_map(chain).collect();
    let robots: Vec<usize> = lenders.iter().copied().chain(claim.robot).collect();
    let is_stock = |slot: &usize| *slot == replaced || now.models.get(slot) == stock.models.get(slot);
    let only_theirs = |slot: &usize| now.robots_with(*slot).all(|robot| robots.contains(&robot));
    let others = now.entries_in_use(&models.iter().copied().filter(is_stock).filter(only_theirs).collect());
    let mut shown: BTreeSet<u16> = others.into_iter().filter_map(|entry| now.bitmap_at(entry)).collect();
    shown.extend(stock.surroundings.scenery_bitmaps.iter().chain(&stock.reserved_bitmaps));
    let entries = models.iter().filter_map(|slot| stock.models.get(slot)).flat_map(|model| model.texture_run());
    entries.filter_map(|entry| stock.bitmap_at(entry)).filter(|&number| shown.insert(number)).map(usize::from).collect()
}

/// Takes what a model slot holds out of a level's tables, and finds the bitmap numbers that its own images may have.
/// Those of lenders come last, because a lender then shows them too.
fn vacate(game: &Game, files: &CustomFiles, claim: &Claim) -> (Tables, Held, Vec<usize>) {
    let mut now = game.level_tables(files).now;
    let [own, all] = [&[], claim.lenders].map(|lenders| private_bitmaps(game, &now, claim, lenders));
    let held = Held::release(game, &mut now, &files.pog, claim.model, &all);
    let mut pog = files.pog.clone();
    pog.bitmaps.exchange(&held.numbers, Vec::new());
    let lent = all.iter().copied().filter(|number| !own.contains(number));
    let mut numbers: Vec<usize> = own.iter().copied().chain(spare_numbers(game, &now, &pog)).chain(lent).collect();
    numbers.retain(|&number| pog.bitmaps.get(number).is_none());
    (now, held, numbers)
}

/// Takes the textures of a robot's replaced model out of the files.
pub(super) fn remove(game: &Game, files: &mut CustomFiles, model: usize, robot: usize) {
    let (_, held, _) = vacate(game, files, &Claim::of_robot(model, &Target { robot, ..Target::default() }));
    files.hxm.texture_list.exchange(&held.entries, Vec::new());
    files.hxm.bitmap_slots.exchange(&held.slots, Vec::new());
    files.pog.bitmaps.exchange(&held.numbers, Vec::new());
}

/// Another custom model may have taken the number of a bitmap that this one wants. This one then gets a copy.
fn copy_taken_bitmaps(game: &Game, now: &Tables, pog: &Pog, wants: &mut [Wanted]) {
    let added = now.bitmap_slots.iter().filter(|(slot, _)| !game.tables.bitmap_slots.contains_key(slot));
    let taken: BTreeSet<u16> = added.map(|slot| *slot.1).filter(|&it| pog.bitmaps.get(it.into()).is_some()).collect();
    for want in wants {
        if let Wanted::Stock(number) = *want
            && let Some(bitmap) = game.art.bitmap(number).filter(|_| taken.contains(&number))
        {
            *want = Wanted::Own(bitmap.clone());
        }
    }
}

impl Game {
    /// How many own images a robot may have in place of the target, in a level that has `files` already.
    pub fn bitmaps_to_replace(&self, files: &CustomFiles, target: &Target) -> usize {
        self.tables.robot(target.robot).map_or(0, |(_, model)| self.bitmaps_for(files, &Claim::of_robot(model, target)))
    }

    pub(super) fn bitmaps_for(&self, files: &CustomFiles, claim: &Claim) -> usize {
        let (now, held, numbers) = vacate(self, files, claim);
        let entries = longest_run(&free_entries(self, &now, claim.model));
        // An HX1 takes neither, since it cannot change those tables.
        let places = (self.edition != Edition::Descent1).then(|| entries.min(free_slots(self, &now, &held).len()));
        numbers.len().min(places.unwrap_or(usize::MAX))
    }
}

/// Puts the textures for a model slot into the files, and returns where its run starts.
pub(super) fn place(
    game: &Game,
    files: &mut CustomFiles,
    claim: &Claim,
    mut wants: Vec<Wanted>,
    report: &mut Vec<Problem>,
) -> Result<usize, Box<Problem>> {
    let (now, held, mut numbers) = vacate(game, files, claim);
    let model = claim.model;
    copy_taken_bitmaps(game, &now, &files.pog, &mut wants);
    numbers.retain(|&number| !wants.contains(&Wanted::Stock(number as u16)));

    let filled = fill(&wants, &free_slots(game, &now, &held), &numbers)?;
    let free = free_entries(game, &now, model);
    let as_before =
        held.entries.first().copied().filter(|&first| (first..first + wants.len()).all(|e| free.contains(&e)));
    let too_few = || shortage(wants.len(), "consecutive texture list slot", longest_run(&free), "Use fewer textures");
    let first = if wants.is_empty() {
        0
    } else {
        as_before.or_else(|| runs(&free, wants.len()).next_back()).ok_or_else(too_few)?
    };

    let private = private_bitmaps(game, &now, claim, &[]);
    let lent = filled.bitmaps.iter().filter(|own| !private.contains(&own.0));
    let borrowed: Vec<String> = lent.filter_map(|own| game.art.name(own.0 as u16)).collect();
    if !borrowed.is_empty() {
        let message =
            format!("No spare bitmap numbers are left, so own images replace the lenders' {}.", listed(borrowed));
        report.push(problems::BORROWED.problem(message));
    }
    let run: Vec<(usize, u16)> = (first..).zip(filled.run).collect();
    files.hxm.texture_list.exchange(&held.entries, run);
    files.hxm.bitmap_slots.exchange(&held.slots, filled.slots);
    files.pog.bitmaps.exchange(&held.numbers, filled.bitmaps);
    report.extend(repainted(game, &files.pog, &wants));
    Ok(first)
}

/// The places past the last that the game has in one of its two tables.
fn beyond(table: &BTreeMap<usize, u16>) -> Range<usize> {
    table.keys().last().map_or(0, |last| last + 1)..limits::TEXTURE_LIST
}

/// The bitmap slots that a model may take, those that it `held` first.
fn free_slots(game: &Game, now: &Tables, held: &Held) -> Vec<usize> {
    let pointed_at: BTreeSet<u16> = now.texture_list.values().copied().collect();
    let is_free = |slot: &usize| !now.bitmap_slots.contains_key(slot) && !pointed_at.contains(&(*slot as u16));
    let new_slots = beyond(&game.tables.bitmap_slots).rev().filter(is_free).filter(|slot| !held.slots.contains(slot));
    held.slots.iter().copied().chain(new_slots).collect()
}

fn free_entries(game: &Game, now: &Tables, model: usize) -> BTreeSet<usize> {
    let in_use = now.entries_in_use(&[model].into());
    let is_free = |entry: &usize| !now.texture_list.contains_key(entry) && !in_use.contains(entry);
    beyond(&game.tables.texture_list).filter(is_free).collect()
}

fn longest_run(free: &BTreeSet<usize>) -> usize {
    Vec::from_iter(free).chunk_by(|a, b| **a + 1 == **b).map(<[_]>::len).max().unwrap_or(0)
}

fn repainted(game: &Game, pog: &Pog, wants: &[Wanted]) -> Option<Problem> {
    let is_replaced = |want: &Wanted| match want {
        Wanted::Stock(number) => pog.bitmaps.get(usize::from(*number)).and(game.art.name(*number)),
        _ => None,
    };
    let names: BTreeSet<String> = wants.iter().filter_map(is_replaced).collect();
    let message = format!("The level's POG replaces {}, so the robot will show that instead.", listed(&names));
    (!names.is_empty()).then(|| problems::REPLACED_BITMAP.problem(message))
}
