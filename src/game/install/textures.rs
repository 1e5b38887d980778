//! Finds room for a robot's textures: a run of the texture list, bitmap slots, and bitmap numbers for own images.
//!
//! All three come from beyond what the game uses, so nothing else changes its look. Whatever the robot had from an
//! earlier conversion it takes again. Slots are taken from the top, because a V-HAM fills them from the bottom.

use std::collections::BTreeSet;

use image::RgbaImage;

use super::{Patch, Target, runs};
use crate::format::bitmap::Bitmap;
use crate::format::pog::Pog;
use crate::game::{Game, Tables, kinds};
use crate::model::{Material, Robot, Texture, limits};
use crate::report::{Problem, counted, listed};

/// The size of the game's table of bitmaps.
const BITMAP_NUMBERS: u16 = 2620;

/// What an entry of the texture list should show.
#[derive(Clone, PartialEq)]
pub(super) enum Want {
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
pub(super) fn wants(game: &Game, robot: &Robot, count: usize, dither: bool, report: &mut Vec<Problem>) -> Vec<Want> {
    let list = robot.texture_list();
    let used: Vec<Option<Want>> =
        (0..count as u16).map(|entry| want(game, robot, &robot[list.material(entry)?], dither, report)).collect();
    // No polygon uses a gap, but the game still looks it up.
    let filler = used.iter().flatten().next().cloned().unwrap_or(Want::Stock(1));
    used.into_iter().map(|want| want.unwrap_or_else(|| filler.clone())).collect()
}

fn want(game: &Game, robot: &Robot, material: &Material, dither: bool, report: &mut Vec<Problem>) -> Option<Want> {
    let texture = material.texture()?;
    let own =
        |image: &RgbaImage, dither| game.own_bitmap(&material.name, image, dither, material.emissive).map(Want::Own);
    if let Some(image) = &texture.image {
        return own(image, dither);
    }
    let Some(number) = game.stock_bitmap(robot, texture) else {
        let message = format!("\"{}\" has no picture, and will be a grey chequerboard.", material.name);
        report.push(kinds::PLACEHOLDER_BITMAP.problem(message));
        return own(&Texture::placeholder(), false);
    };
    let animation = game.tables.surroundings.animations.iter().find(|animation| animation.1 == number);
    match animation {
        // Whether a bitmap is lit is its own flag, so an emissive material needs a copy.
        _ if material.emissive && !game.art.bitmap(number)?.is_unlit() => own(&*game.art.image(number)?, false),
        Some(&(slot, _)) => Some(Want::Animation(slot as u16)),
        None => Some(Want::Stock(number)),
    }
}

/// Gives each different want a slot, and each own bitmap a number, from the fronts of those lists.
pub(super) fn fill(wants: &[Want], slots: &[usize], numbers: &[usize]) -> Result<Filled, Box<Problem>> {
    let mut different: Vec<&Want> = Vec::new();
    for want in wants.iter().filter(|want| !matches!(want, Want::Animation(_))) {
        if !different.contains(&want) {
            different.push(want);
        }
    }
    let own = different.iter().filter(|want| matches!(want, Want::Own(_))).count();
    if own > numbers.len() {
        let advice = "Use fewer images, use the game's bitmaps, or name robots with --borrow to take theirs";
        return Err(shortage(own, "bitmap", numbers.len(), advice).into());
    }
    if different.len() > slots.len() {
        return Err(shortage(different.len(), "bitmap slot", slots.len(), "Use fewer textures").into());
    }
    let mut filled = Filled { run: Vec::new(), slots: Vec::new(), bitmaps: Vec::new() };
    for (&slot, want) in slots.iter().zip(&different) {
        let number = match want {
            Want::Own(bitmap) => {
                filled.bitmaps.push((numbers[filled.bitmaps.len()], bitmap.clone()));
                numbers[filled.bitmaps.len() - 1] as u16
            }
            Want::Stock(number) | Want::Animation(number) => *number,
        };
        filled.slots.push((slot, number));
    }
    let slot_of = |want: &Want| match want {
        Want::Animation(slot) => *slot,
        _ => slots[different.iter().position(|known| *known == want).unwrap_or(0)] as u16,
    };
    filled.run = wants.iter().map(slot_of).collect();
    Ok(filled)
}

pub(super) fn shortage(needed: usize, noun: &str, free: usize, advice: &str) -> Problem {
    kinds::NO_ROOM.problem(format!("The robot needs {}, and {free} can be had. {advice}.", counted(needed, noun)))
}

/// The bitmap numbers past the end of the PIG that nothing has taken.
pub(super) fn spare_numbers(game: &Game, tables: &Tables, pog: &Pog) -> Vec<usize> {
    let shown: BTreeSet<u16> = tables.bitmap_slots.values().copied().collect();
    let free = (game.art.count() + 1..BITMAP_NUMBERS).filter(|number| !shown.contains(number));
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
        let (stock, others) = (&game.tables, now.entries_in_use(&[model].into()));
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

/// The game's bitmaps that nothing shows but these robots' own stock models, the first robot's first.
fn private_bitmaps(game: &Game, now: &Tables, robots: &[usize], replaced: usize) -> Vec<usize> {
    let stock = &game.tables;
    let simpler = |slot: &usize| stock.models.get(slot)?.links(0).simpler.map(usize::from);
    let chain = |&robot: &usize| std::iter::successors(stock.robot(robot).map(|found| found.1), simpler).take(8);
    let models: Vec<usize> = robots.iter().flat_map(chain).collect();
    let is_stock = |slot: &usize| *slot == replaced || now.models.get(slot) == stock.models.get(slot);
    let only_theirs = |slot: &usize| now.robots_with(*slot).all(|robot| robots.contains(&robot));
    let others = now.entries_in_use(&models.iter().copied().filter(is_stock).filter(only_theirs).collect());
    let mut shown: BTreeSet<u16> = others.into_iter().filter_map(|entry| now.bitmap_at(entry)).collect();
    shown.extend(&stock.surroundings.scenery_bitmaps);
    let entries = models.iter().filter_map(|slot| stock.models.get(slot)).flat_map(|model| model.texture_run());
    entries.filter_map(|entry| stock.bitmap_at(entry)).filter(|&number| shown.insert(number)).map(usize::from).collect()
}

/// Takes what a model slot holds out of a level's tables, and finds the bitmap numbers that its own images may have.
fn vacate(game: &Game, patch: &Patch, model: usize, target: &Target) -> (Tables, Held, Vec<usize>) {
    let mut now = game.clone().with_hxm(&patch.hxm).tables;
    let mut private = private_bitmaps(game, &now, &[&[target.robot], &target.lenders[..]].concat(), model);
    let held = Held::release(game, &mut now, &patch.pog, model, &private);
    private.retain(|&number| patch.pog.bitmaps.get(number).is_none());
    let numbers = [&held.numbers[..], &spare_numbers(game, &now, &patch.pog), &private].concat();
    (now, held, numbers)
}

impl Game {
    /// How many own images a robot may have in place of the target, in a level that has `patch` already.
    pub fn bitmaps_to_replace(&self, patch: &Patch, target: &Target) -> usize {
        self.tables.robot(target.robot).map_or(0, |(_, model)| vacate(self, patch, model, target).2.len())
    }

    /// How many own images a new robot may have, in a mission whose V-HAM this game has over it.
    pub fn bitmaps_to_add(&self, pog: &Pog) -> usize {
        spare_numbers(self, &self.tables, pog).len()
    }
}

/// Puts the textures for a model slot into the patch, and returns where its run starts.
pub(super) fn place(
    game: &Game,
    patch: &mut Patch,
    model: usize,
    wants: &[Want],
    target: &Target,
    report: &mut Vec<Problem>,
) -> Result<usize, Box<Problem>> {
    let (now, held, mut numbers) = vacate(game, patch, model, target);
    numbers.retain(|&number| !wants.contains(&Want::Stock(number as u16)));

    let beyond = |table: &std::collections::BTreeMap<usize, u16>| {
        table.keys().last().map_or(0, |last| last + 1)..limits::TEXTURE_LIST
    };
    let (in_use, pointed_at): (_, BTreeSet<u16>) =
        (now.entries_in_use(&[model].into()), now.texture_list.values().copied().collect());
    let is_free = |slot: &usize| !now.bitmap_slots.contains_key(slot) && !pointed_at.contains(&(*slot as u16));
    let new_slots = beyond(&game.tables.bitmap_slots).rev().filter(is_free).filter(|slot| !held.slots.contains(slot));
    let filled = fill(wants, &held.slots.iter().copied().chain(new_slots).collect::<Vec<_>>(), &numbers)?;
    let is_free = |entry: &usize| !now.texture_list.contains_key(entry) && !in_use.contains(entry);
    let free: BTreeSet<usize> = beyond(&game.tables.texture_list).filter(is_free).collect();
    let as_before =
        held.entries.first().copied().filter(|&first| (first..first + wants.len()).all(|e| free.contains(&e)));
    let too_few = || shortage(wants.len(), "consecutive texture list slot", longest_run(&free), "Use fewer textures");
    let first = if wants.is_empty() {
        0
    } else {
        as_before.or_else(|| runs(&free, wants.len()).next_back()).ok_or_else(too_few)?
    };

    let borrowed: Vec<String> = filled.bitmaps.iter().filter_map(|own| game.art.name(own.0 as u16)).collect();
    if !borrowed.is_empty() {
        let message = format!("No spare bitmap numbers are left, so own images replace {}.", listed(borrowed));
        report.push(kinds::BORROWED.problem(message));
    }
    let run: Vec<(usize, u16)> = (first..).zip(filled.run).collect();
    patch.hxm.texture_list.exchange(&held.entries, run);
    patch.hxm.bitmap_slots.exchange(&held.slots, filled.slots);
    patch.pog.bitmaps.exchange(&held.numbers, filled.bitmaps);
    report.extend(repainted(game, &patch.pog, wants));
    Ok(first)
}

fn longest_run(free: &BTreeSet<usize>) -> usize {
    Vec::from_iter(free).chunk_by(|a, b| **a + 1 == **b).map(<[_]>::len).max().unwrap_or(0)
}

fn repainted(game: &Game, pog: &Pog, wants: &[Want]) -> Option<Problem> {
    let is_replaced = |want: &Want| match want {
        Want::Stock(number) => pog.bitmaps.get(usize::from(*number)).and(game.art.name(*number)),
        _ => None,
    };
    let names: BTreeSet<String> = wants.iter().filter_map(is_replaced).collect();
    let message = format!("The level's POG replaces {}, so the robot will show that instead.", listed(&names));
    (!names.is_empty()).then(|| kinds::REPLACED_BITMAP.problem(message))
}
