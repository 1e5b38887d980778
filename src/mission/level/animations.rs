//! Finds bitmap numbers for the frames of recoloured animations.
//!
//! Neither an HXM nor a V-HAM can add an animation. A POG can only give new pixels to the frames of one that the game
//! has, and whatever shows those frames changes too. So frames take free numbers, as own images do: the animation's own
//! if nothing else shows it, or else those of a spare animation that runs most nearly like it.

use std::collections::{BTreeMap, BTreeSet};

use super::textures::{FRAME_NAME, RecolouredAnimation, WantedTexture};
use crate::build::problems;
use crate::format::bitmap::Bitmap;
use crate::format::ham::Surroundings;
use crate::format::pog::Pog;
use crate::game::Tables;
use crate::report::{Advice, Problem, plain};

/// The game goes on by at most one frame of an animation in each of its own, which take about this long.
const SHORTEST_FRAME_SECONDS: f64 = 1.0 / 30.0;

/// A recoloured animation as one of the game's animations would play it.
struct Placement {
    slot: u16,
    /// The new pixels for each of that animation's bitmap numbers.
    bitmaps: BTreeMap<usize, Bitmap>,
    /// How many times faster than before it runs.
    speed: f64,
    /// The share of its frames that are shown.
    shown_share: f64,
}

impl Placement {
    fn unlikeness(&self) -> f64 {
        self.speed.max(self.speed.recip()) / self.shown_share
    }
}

impl RecolouredAnimation {
    /// The frames spread over the animation of `slot`, as many times over as best keeps their speed.
    fn placed_in(&self, slot: usize, surroundings: &Surroundings) -> Option<Placement> {
        let numbers = surroundings.animation_frames.get(&slot)?;
        let seconds = |slot: usize, frames: usize| {
            Some(surroundings.frame_times.get(&slot)?.to_f64().max(SHORTEST_FRAME_SECONDS) * frames as f64)
        };
        let count = self.frames.len();
        let cycles = match slot == usize::from(self.slot) {
            true => 1.0,
            false if numbers.len() < 2 => return None,
            false => seconds(slot, numbers.len())? / seconds(self.slot.into(), count)?,
        };
        let repeats = (cycles.round() as usize).clamp(1, (numbers.len() / count).max(1));
        let frame = |index: usize| self.frames[index * count * repeats / numbers.len() % count].clone();
        Some(Placement {
            slot: slot as u16,
            bitmaps: numbers.iter().enumerate().map(|(index, &number)| (number.into(), frame(index))).collect(),
            speed: repeats as f64 / cycles,
            shown_share: (numbers.len() as f64 / count as f64).min(1.0),
        })
    }
}

/// Turns each recoloured animation that is `wanted` into a plain one, and returns the new pixels for its frames. Their
/// numbers are taken out of `free`, but not so many that an own image would go without. An animation that finds no
/// numbers keeps the game's colours.
pub(super) fn place_frames(
    surroundings: &Surroundings,
    pog: &Pog,
    wanted: &mut [WantedTexture],
    free: &mut Vec<usize>,
    notes: &mut Vec<Problem>,
) -> Vec<(usize, Bitmap)> {
    let own_images = wanted.iter().filter(|texture| matches!(texture, WantedTexture::Own(_))).count();
    let mut bitmaps = BTreeMap::new();
    // Every animation is offered its own frames before any borrows another's.
    for may_borrow in [false, true] {
        for texture in wanted.iter_mut() {
            let WantedTexture::Recoloured(animation) = &*texture else { continue };
            let has_room = |placement: &Placement| {
                let is_there = |number: &usize, bitmap: &Bitmap| {
                    bitmaps.get(number).or_else(|| pog.bitmaps.get(*number)) == Some(bitmap)
                };
                let missing = Vec::from_iter(placement.bitmaps.iter().filter(|it| !is_there(it.0, it.1)));
                missing.iter().all(|(number, _)| free.contains(number)) && missing.len() + own_images <= free.len()
            };
            let own_slot = usize::from(animation.slot);
            let slots = surroundings.animation_frames.keys().filter(|&&slot| (slot != own_slot) == may_borrow);
            let placements = slots.filter_map(|&slot| animation.placed_in(slot, surroundings)).filter(has_room);
            let best = placements.min_by(|a, b| a.unlikeness().total_cmp(&b.unlikeness()));
            if best.is_none() && !may_borrow {
                continue;
            }
            notes.extend(may_borrow.then(|| note(&animation.material, best.as_ref())));
            let slot = best.as_ref().map_or(animation.slot, |placement| placement.slot);
            let frames = surroundings.animation_frames.get(&slot.into());
            free.retain(|&number| frames.is_none_or(|frames| !frames.contains(&(number as u16))));
            bitmaps.extend(best.into_iter().flat_map(|placement| placement.bitmaps));
            *texture = WantedTexture::Animation(slot);
        }
    }
    bitmaps.into_iter().filter(|(number, bitmap)| pog.bitmaps.get(*number) != Some(bitmap)).collect()
}

fn note(material: &str, borrowed: Option<&Placement>) -> Problem {
    let shared = format!("Something else may show the animation of \"{}\"", plain(material));
    match borrowed {
        Some(placement) => problems::BORROWED_ANIMATION.problem(format!(
            "{shared}, so its new frames go into a spare one, at {:.0}% of its speed.",
            placement.speed * 100.0
        )),
        None => problems::NOT_RECOLOURED
            .problem(format!("{shared}, and the level can spare no other, so it keeps its old colours."))
            .advised(Some(Advice::Lenders)),
    }
}

/// The numbers of the recoloured frames that these entries of the texture list show.
pub(super) fn recoloured_frames(
    tables: &Tables,
    pog: &Pog,
    entries: impl IntoIterator<Item = usize>,
) -> BTreeSet<usize> {
    let shown = entries.into_iter().flat_map(|entry| tables.frames_at(entry)).map(usize::from);
    shown.filter(|&number| pog.bitmaps.get(number).is_some_and(|bitmap| bitmap.name() == FRAME_NAME)).collect()
}
