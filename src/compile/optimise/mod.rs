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
mod passes;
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
use self::passes::{FINE, PASSES, cut_and_move, passes_for_many_faces};
use self::samples::{Density, Samples};
use self::split::Splitter;
use self::state::Optimiser;

use super::draw_tree::DrawTree;
use super::input::SortInput;
use crate::report::{Cancelled, Progress};

/// The median share of wrong pixels among the game's own robots, in percent.
pub(crate) const USUAL_WRONG_PCT: f64 = 0.35;
/// The rays for a quick order, which are enough to find the planes between limbs.
const QUICK: Density = Density { eyes: 400, rays_per_eye: 400, occlusions: 36_000 };
/// The rays for removing cuts and planes, which needs fewer than finding them does.
const REDUCING: Density = Density { eyes: 2000, rays_per_eye: 2500, occlusions: 130_000 };
/// A robot with more faces than this has small ones, so that cutting them gains little and takes long.
const MANY_FACES: usize = 600;
/// The range of the worth. At the upper end, a robot with deep joints comes out about as well as the game's own.
const WORTH: [f64; 2] = [30_000.0, 320_000.0];
/// The worth for a robot that has one percent of wrong pixels without cuts. It grows with the square of that share,
/// because a few wrong pixels go unnoticed.
const WORTH_AT_ONE_PCT: f64 = 350_000.0;
/// The worth while a submodel gets its first planes. It is low, because moving single faces later corrects the rest.
const SPLITTING_WORTH: f64 = 50_000.0;
/// To meet a budget of bytes, the worth is repeatedly divided by the first number, down to the second. Hardly any plane
/// pays at that worth.
const REDUCING_STEP: f64 = 1.6;
const LEAST_REDUCING_WORTH: f64 = 100.0;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// One pass of moves, with no cuts.
    Quick,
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
    let has_many_faces = draw_tree.faces.len() > MANY_FACES;
    let density = match effort {
        Effort::Quick => QUICK,
        Effort::Full if has_many_faces => FINE,
        Effort::Full => PASSES[0].rays,
    };
    let samples = Samples::cast(&draw_tree.faces, input, density, 0);
    if start == StartingOrder::Unsorted {
        progress.report("Sorting without cuts", 0.0)?;
        let ray_price = samples.ray_price(SPLITTING_WORTH);
        let thickness = input.tolerance.flat;
        draw_tree.steps =
            Splitter { faces: &draw_tree.faces, samples: &samples, ray_price, thickness }.order_all(&draw_tree.steps);
    }
    let mut optimiser = Optimiser::new(draw_tree, samples, input, WORTH[1]);
    progress.report("Moving faces", 0.0)?;
    if effort == Effort::Quick {
        optimiser.move_branches(Branches::All);
    } else if !has_many_faces {
        optimiser.move_branches(Branches::All);
        let worth = worth_at(optimiser.wrong_pct());
        cut_and_move(&mut optimiser, &PASSES, worth, progress)?;
    } else {
        let fresh_samples = optimiser.move_branches_while_casting(Branches::All, FINE, PASSES.len() as u64 + 1);
        let worth = worth_at(optimiser.wrong_pct());
        optimiser.set_samples(fresh_samples);
        let passes = passes_for_many_faces(optimiser.wrong_pct());
        cut_and_move(&mut optimiser, passes, worth, progress)?;
    }
    Ok(optimiser.draw_tree())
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
