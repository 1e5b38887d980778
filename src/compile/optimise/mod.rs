//! Spends points, calls and bytes where they put the most pixels right.
//!
//! Rays through the robot say which face must be painted over which. Everything has a price in bytes, including a wrong
//! ray, and a move is made if it lowers the total. A branch of the order may go to another position, perhaps with a new
//! plane (`moves`). A piece cut from a face may do the same, and a cut may be shifted or undone (`cuts`). The order is
//! valid after every move. The *worth* is how many bytes it is worth to correct one percent of the pixels. Lowering it
//! undoes the least useful cuts and planes.

mod chord;
mod common_forks;
mod cuts;
mod moves;
mod placement;
mod plane_fit;
mod points;
mod price;
mod raster;
mod samples;
mod split;
mod state;
mod tree;

use self::moves::Branches;
use self::samples::{Density, Samples};
use self::split::Splitter;
use self::state::Optimiser;

use super::draw_tree::DrawTree;
use super::input::SortInput;
use crate::report::{Cancelled, Progress};

/// The median share of wrong pixels among the game's own robots, in percent.
pub(crate) const USUAL_WRONG_PCT: f64 = 0.35;
/// The rays for a full search. Planes are fitted to viewpoints, so many viewpoints matter more than many rays from
/// each.
const FULL: Density = Density { eyes: 3000, rays_per_eye: 2500, occlusions: 220_000 };
/// The rays for a quick order, which are enough to find the planes between limbs.
const QUICK: Density = Density { eyes: 400, rays_per_eye: 400, occlusions: 36_000 };
/// The rays for removing cuts and planes, which needs fewer than finding them does.
const REDUCING: Density = Density { eyes: 2000, rays_per_eye: 2500, occlusions: 130_000 };
/// Cuts gain only once they have joined up into rings, so the first rounds overspend. After a few rounds the order is
/// overfitted to its rays, so later passes cast fresh ones, and undo whatever does not pay on those. The third pass
/// runs only if the robot is still worse than the game's own, and has half of its points to spare.
const PASSES: [Pass; 3] = [
    Pass { rounds: 4, worth_factor: 2.0 },
    Pass { rounds: 1, worth_factor: 0.8 },
    Pass { rounds: 1, worth_factor: 0.6 },
];
/// A robot with more faces than this has small ones, so that cutting them gains little and takes long.
const MANY_FACES: usize = 600;
/// Such a robot is not cut if moves alone leave a good percentage of wrong pixels. It gets one round if they leave a
/// fair one, and otherwise a shorter first pass.
const GOOD_WITHOUT_CUTS_PCT: f64 = 0.3;
const FAIR_WITHOUT_CUTS_PCT: f64 = 0.5;
const PASSES_WHEN_FAIR: [Pass; 1] = [Pass { rounds: 1, worth_factor: 1.0 }];
const PASSES_WHEN_POOR: [Pass; 3] = [Pass { rounds: 2, ..PASSES[0] }, PASSES[1], PASSES[2]];
/// The range of a further factor on the worth in later passes. It is low for a robot that is better than the game's
/// own, and high for one that is worse.
const CORRECTION: [f64; 2] = [0.7, 1.4];
/// Every so many rounds, branches of any size may move. In between, only those of a few faces.
const ROUNDS_PER_LARGE_MOVES: usize = 3;
/// The range of the worth. At the upper end, a robot with deep joints comes out about as well as the game's own.
const WORTH: [f64; 2] = [30_000.0, 320_000.0];
/// The worth for a robot that has one percent of wrong pixels without cuts. It grows with the square of that share,
/// because a few wrong pixels go unnoticed.
const WORTH_AT_ONE_PCT: f64 = 350_000.0;
/// The worth while a submodel gets its first planes. It is low, because moving single faces later corrects the rest.
const SPLITTING_WORTH: f64 = 50_000.0;
/// The worth and the passes for an order with few cuts, which a POF that is short of bytes may have room for.
const FEW_CUTS_WORTH: f64 = 15_000.0;
const PASSES_FOR_FEW_CUTS: [Pass; 2] = [PASSES_WHEN_POOR[0], PASSES_WHEN_POOR[1]];
/// To meet a budget of bytes, the worth is repeatedly divided by the first number, down to the second. Hardly any plane
/// pays at that worth.
const REDUCING_STEP: f64 = 1.6;
const LEAST_REDUCING_WORTH: f64 = 100.0;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// One pass of moves, with no cuts.
    Quick,
    /// The same, on many rays.
    WithoutCuts,
    /// Only the cuts that gain most.
    FewCuts,
    Full,
}

/// The kind of order that the optimiser starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartingOrder {
    /// Parts that never move against each other are in an exact order.
    Exact,
    /// Each submodel's faces are in no order yet.
    Unsorted,
}

/// Some rounds of cuts and moves that share one set of rays.
#[derive(Clone, Copy)]
struct Pass {
    rounds: usize,
    worth_factor: f64,
}

fn worth_at(wrong_pct: f64) -> f64 {
    (WORTH_AT_ONE_PCT * wrong_pct * wrong_pct).clamp(WORTH[0], WORTH[1])
}

/// Improves a draw tree, within the input's budget of points and the limit on calls.
pub fn optimise(
    mut draw_tree: DrawTree,
    start: StartingOrder,
    input: &SortInput,
    effort: Effort,
    progress: &Progress,
) -> Result<DrawTree, Cancelled> {
    progress.report("Casting rays", 0.0)?;
    let samples = Samples::cast(&draw_tree.faces, input, if effort == Effort::Quick { QUICK } else { FULL }, 0);
    if start == StartingOrder::Unsorted {
        progress.report("Sorting without cuts", 0.0)?;
        let ray_price = samples.ray_price(SPLITTING_WORTH);
        let thickness = input.tolerance.flat;
        draw_tree.steps =
            Splitter { faces: &draw_tree.faces, samples: &samples, ray_price, thickness }.order_all(&draw_tree.steps);
    }
    let mut optimiser = Optimiser::new(draw_tree, samples, input, WORTH[1]);
    progress.report("Moving faces", 0.0)?;
    if effort != Effort::Full {
        optimiser.move_branches(Branches::All);
        if effort == Effort::FewCuts {
            cut_and_move(&mut optimiser, &PASSES_FOR_FEW_CUTS, FEW_CUTS_WORTH, progress)?;
        }
    } else if optimiser.faces.len() <= MANY_FACES {
        optimiser.move_branches(Branches::All);
        let worth = worth_at(optimiser.wrong_pct());
        cut_and_move(&mut optimiser, &PASSES, worth, progress)?;
    } else {
        let fresh_samples = optimiser.move_branches_while_casting(Branches::All, FULL, PASSES.len() as u64 + 1);
        let worth = worth_at(optimiser.wrong_pct());
        optimiser.set_samples(fresh_samples);
        let passes: &[Pass] = match optimiser.wrong_pct() {
            ..GOOD_WITHOUT_CUTS_PCT => &[],
            ..FAIR_WITHOUT_CUTS_PCT => &PASSES_WHEN_FAIR,
            _ => &PASSES_WHEN_POOR,
        };
        cut_and_move(&mut optimiser, passes, worth, progress)?;
    }
    Ok(optimiser.draw_tree())
}

fn cut_and_move(optimiser: &mut Optimiser, passes: &[Pass], worth: f64, progress: &Progress) -> Result<(), Cancelled> {
    let all_rounds: usize = passes.iter().map(|pass| pass.rounds).sum();
    let mut round = 0;
    let mut fresh_samples = None;
    for (number, pass) in passes.iter().enumerate() {
        let mut is_poor = true;
        if number == 0 {
            optimiser.set_worth(worth * pass.worth_factor);
        } else {
            let Some(samples) = fresh_samples.take() else { break };
            optimiser.set_samples(samples);
            // How many times more wrong pixels it has than the game's own robots. This is measured on fresh rays,
            // because the rays that it was optimised for underestimate the error.
            let excess = optimiser.wrong_pct() / USUAL_WRONG_PCT;
            is_poor = excess > 1.0;
            optimiser.set_worth(worth * pass.worth_factor * (excess * excess).clamp(CORRECTION[0], CORRECTION[1]));
            optimiser.recut_faces();
        }
        for rounds_left in (0..pass.rounds).rev() {
            round += 1;
            let share = round as f32 / all_rounds as f32;
            progress.report("Cutting faces", share)?;
            optimiser.cut_faces();
            optimiser.recut_faces();
            progress.report("Moving faces", share)?;
            let which = if round % ROUNDS_PER_LARGE_MOVES == 0 { Branches::All } else { Branches::Small };
            let can_gain = number == 0 || is_poor && optimiser.spare_points() >= optimiser.point_count();
            if rounds_left == 0 && number + 1 < passes.len() && can_gain {
                fresh_samples = Some(optimiser.move_branches_while_casting(which, FULL, number as u64 + 1));
            } else {
                optimiser.move_branches(which);
                progress.report("Cutting faces", share)?;
                optimiser.recut_faces();
            }
        }
    }
    Ok(())
}

/// About what percentage of the pixels an order gets wrong, on rays that it was not optimised for.
pub fn wrong_pct(draw_tree: &DrawTree, input: &SortInput) -> f64 {
    let samples = Samples::cast(&draw_tree.faces, input, REDUCING, PASSES.len() as u64 + 2);
    Optimiser::new(draw_tree.clone(), samples, input, WORTH[1]).wrong_pct()
}

/// Removes the planes and cuts that are least worth their bytes, until `written` accepts the draw tree.
pub fn reduce_to_budget<T>(
    draw_tree: DrawTree,
    input: &SortInput,
    progress: &Progress,
    written: impl Fn(&DrawTree) -> Result<Option<T>, Cancelled>,
) -> Result<Option<T>, Cancelled> {
    progress.report("Casting rays", 0.0)?;
    let samples = Samples::cast(&draw_tree.faces, input, REDUCING, PASSES.len() as u64);
    let mut optimiser = Optimiser::new(draw_tree, samples, input, WORTH[1]);
    let mut worth = WORTH[1];
    while worth > LEAST_REDUCING_WORTH {
        progress.report("Giving up cuts", 0.0)?;
        worth /= REDUCING_STEP;
        optimiser.set_worth(worth);
        optimiser.recut_faces();
        optimiser.move_branches(Branches::Small);
        if let Some(written) = written(&optimiser.draw_tree())? {
            return Ok(Some(written));
        }
    }
    Ok(None)
}
