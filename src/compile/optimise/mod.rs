//! Spends points, calls and bytes where they put the most pixels right.
//!
//! Rays through the robot say which face must be painted over which. Everything has a price in bytes, a wrong ray
//! too, and a move is made if it lowers the sum. A branch of the order may go to another place, perhaps with a new
//! plane (`moves`). A piece cut from a face may do the same, and a cut may be shifted or taken back (`cuts`). The
//! order is valid after every move, and lowering the worth of a ray gives back what was least worth having.

mod chord;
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
use super::USUAL_WRONG_PCT;
use super::input::Input;
use super::script::Script;
use crate::report::{Cancelled, Progress};

/// The evidence for a full search. Planes are fitted to eyes, so those count for more than rays from each.
const FULL: Density = Density { eyes: 3000, rays_per_eye: 2500, occlusions: 220_000 };
/// Enough to find the planes between limbs.
const QUICK: Density = Density { eyes: 400, rays_per_eye: 400, occlusions: 36_000 };
/// Choosing what to give up takes less than finding it did.
const THRIFTY: Density = Density { eyes: 2000, rays_per_eye: 2500, occlusions: 130_000 };
/// How many rounds of cuts and moves are made with each set of rays, and what a pixel is then worth beside its real
/// worth. Cuts gain only once they have joined up into rings, so the first rounds overspend. After a few rounds the order
/// mostly fits the noise of its rays, so the last rounds take fresh ones, and give back whatever does not pay on those.
/// The third set is only for a robot that the second found worse than the game's own, with half of its points to spare.
const PASSES: [(usize, f64); 3] = [(4, 2.0), (1, 0.8), (1, 0.6)];
/// On fresh rays, a robot that is better than the game's own gives back more, and a worse one less, within these factors.
const CORRECTION: [f64; 2] = [0.7, 1.4];
/// Every so many rounds, branches of any size may move. In between, only those of a few faces.
const ROUNDS_PER_LARGE_MOVES: usize = 3;
/// The bytes that it is worth to put one percent of the pixels right, at least and at most. At the most, a robot with
/// deep joints comes out about as well as the game's own.
const WORTH: [f64; 2] = [30_000.0, 320_000.0];
/// The worth for a robot that is one percent wrong without cuts. It grows with the square, since few faults go unseen.
const WORTH_AT_ONE_PCT: f64 = 350_000.0;
/// The worth while a submodel gets its first planes. It is low, because moving single faces later mends the rest.
const SPLITTING_WORTH: f64 = 50_000.0;
/// To meet a budget of bytes, the worth is divided by this again and again, until hardly a plane would pay.
const THRIFT_STEP: f64 = 1.6;
const LEAST_THRIFTY_WORTH: f64 = 100.0;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A fair order at once, with no cuts.
    Quick,
    Full,
}

/// What the order that the optimiser starts from is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Parts that never move against each other are in an exact order.
    Exact,
    /// Each submodel's faces are in no order yet.
    Unsorted,
}

fn worth_at(wrong_pct: f64) -> f64 {
    (WORTH_AT_ONE_PCT * wrong_pct * wrong_pct).clamp(WORTH[0], WORTH[1])
}

/// A better order of a script, within the input's budget of points and the limit on calls.
pub fn optimise(
    mut script: Script,
    start: Start,
    input: &Input,
    effort: Effort,
    progress: &Progress,
) -> Result<Script, Cancelled> {
    progress.report("Casting rays", 0.0)?;
    let samples = Samples::cast(&script.faces, input, if effort == Effort::Quick { QUICK } else { FULL }, 0);
    if start == Start::Unsorted {
        progress.report("Sorting without cuts", 0.0)?;
        let ray_price = samples.ray_price(SPLITTING_WORTH);
        let thickness = input.tolerance.flat;
        script.steps =
            Splitter { faces: &script.faces, samples: &samples, ray_price, thickness }.order_all(&script.steps);
    }
    let mut optimiser = Optimiser::new(script, samples, input, WORTH[1]);
    progress.report("Moving faces", 0.0)?;
    optimiser.move_branches(Branches::All);
    if effort == Effort::Quick {
        return Ok(optimiser.script());
    }
    let worth = worth_at(optimiser.wrong_pct());
    let mut round = 0;
    // How many times worse than the game's own it was on fresh rays. Those that it was fitted to flatter it.
    let mut excess = 1.0;
    let all_rounds: usize = PASSES.iter().map(|pass| pass.0).sum();
    for (pass, (rounds, factor)) in PASSES.into_iter().enumerate() {
        if pass > 1 && (excess <= 1.0 || optimiser.spare_points() < optimiser.point_count()) {
            break;
        }
        if pass == 0 {
            optimiser.set_worth(worth * factor);
        } else {
            progress.report("Casting rays", 0.0)?;
            optimiser = optimiser.with_fresh_rays(FULL, pass as u64);
            excess = optimiser.wrong_pct() / USUAL_WRONG_PCT;
            optimiser.set_worth(worth * factor * (excess * excess).clamp(CORRECTION[0], CORRECTION[1]));
            optimiser.recut_faces();
        }
        for _ in 0..rounds {
            round += 1;
            let share = round as f32 / all_rounds as f32;
            progress.report("Cutting faces", share)?;
            optimiser.cut_faces();
            optimiser.recut_faces();
            progress.report("Moving faces", share)?;
            optimiser.move_branches(if round % ROUNDS_PER_LARGE_MOVES == 0 { Branches::All } else { Branches::Small });
            progress.report("Cutting faces", share)?;
            optimiser.recut_faces();
        }
    }
    Ok(optimiser.script())
}

/// Gives back the planes and cuts that are least worth their bytes, until `written` takes the script.
pub fn economise<T>(
    script: Script,
    input: &Input,
    progress: &Progress,
    written: impl Fn(&Script) -> Result<Option<T>, Cancelled>,
) -> Result<Option<T>, Cancelled> {
    progress.report("Casting rays", 0.0)?;
    let samples = Samples::cast(&script.faces, input, THRIFTY, PASSES.len() as u64);
    let mut optimiser = Optimiser::new(script, samples, input, WORTH[1]);
    let mut worth = WORTH[1];
    while worth > LEAST_THRIFTY_WORTH {
        progress.report("Giving up cuts", 0.0)?;
        worth /= THRIFT_STEP;
        optimiser.set_worth(worth);
        optimiser.recut_faces();
        optimiser.move_branches(Branches::Small);
        if let Some(written) = written(&optimiser.script())? {
            return Ok(Some(written));
        }
    }
    Ok(None)
}
