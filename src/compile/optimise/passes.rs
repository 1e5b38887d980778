//! How many rounds of cuts and moves a robot gets, on which rays and at what worth.

use super::USUAL_WRONG_PCT;
use super::moves::Branches;
use super::samples::Density;
use super::state::Optimiser;
use crate::report::{Cancelled, Progress};

/// The rays that decide what is kept. Planes are fitted to viewpoints, so there are many of those.
const FULL: Density = Density { eyes: 1500, rays_per_eye: 2500, occlusions: 150_000 };
/// The rays for finding cuts. More rounds on few rays find more than few rounds on many, in the same time.
const SPARSE: Density = Density { occlusions: 60_000, ..FULL };
/// The rays for a robot of many small faces, each of which few rays meet.
pub const FINE: Density = Density { eyes: 3000, occlusions: 220_000, ..FULL };

/// Cuts gain only once they have joined up into rings, so the first passes overspend. After a few rounds the order is
/// overfitted to its rays, so each pass casts fresh ones. The later passes undo whatever does not pay on those.
pub const PASSES: [Pass; 4] = [OVERSPENDING, OVERSPENDING, PRUNING, LAST_PRUNING];
const OVERSPENDING: Pass = Pass { rounds: 3, rays: SPARSE, worth_factor: 2.0, prunes: false };
const PRUNING: Pass = Pass { rounds: 1, rays: FULL, worth_factor: 0.55, prunes: true };
/// It runs only if the robot is still worse than the game's own, and has half of its points to spare.
const LAST_PRUNING: Pass = Pass { worth_factor: 0.45, ..PRUNING };
/// A robot of many faces is not cut if moves alone leave a good percentage of wrong pixels. It gets one round if they leave a
/// fair one, and otherwise it overspends for two rounds.
const GOOD_WITHOUT_CUTS_PCT: f64 = 0.3;
const FAIR_WITHOUT_CUTS_PCT: f64 = 0.5;
const PASSES_WHEN_FAIR: [Pass; 1] = [Pass { rounds: 1, rays: FINE, worth_factor: 1.0, prunes: false }];
const PASSES_WHEN_POOR: [Pass; 3] = [
    Pass { rounds: 2, rays: FINE, ..OVERSPENDING },
    Pass { rays: FINE, worth_factor: 0.8, ..PRUNING },
    Pass { rays: FINE, worth_factor: 0.6, ..LAST_PRUNING },
];
/// The range of a further factor on the worth in passes that prune. It is low for a robot that is better than the game's
/// own, and high for one that is worse.
const CORRECTION: [f64; 2] = [0.7, 1.4];
/// Every so many rounds, branches of any size may move. In between, only those of a few faces.
const ROUNDS_PER_LARGE_MOVES: usize = 3;

/// Some rounds of cuts and moves that share one set of rays.
#[derive(Clone, Copy)]
pub struct Pass {
    rounds: usize,
    pub rays: Density,
    worth_factor: f64,
    /// Whether its job is to undo what earlier passes overspent.
    prunes: bool,
}

/// The passes for a robot of many faces, which moves alone have left with `wrong_pct`.
pub fn passes_for_many_faces(wrong_pct: f64) -> &'static [Pass] {
    match wrong_pct {
        ..GOOD_WITHOUT_CUTS_PCT => &[],
        ..FAIR_WITHOUT_CUTS_PCT => &PASSES_WHEN_FAIR,
        _ => &PASSES_WHEN_POOR,
    }
}

/// Makes the passes. The optimiser must hold the rays of the first.
pub fn cut_and_move(
    optimiser: &mut Optimiser,
    passes: &[Pass],
    worth: f64,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let all_rounds: usize = passes.iter().map(|pass| pass.rounds).sum();
    let mut round = 0;
    let mut fresh_samples = None;
    for (number, pass) in passes.iter().enumerate() {
        if number > 0 {
            let Some(samples) = fresh_samples.take() else { break };
            optimiser.set_samples(samples);
        }
        // How many times more wrong pixels it has than the game's own robots. This is measured on fresh rays, because
        // the rays that it was optimised for underestimate the error.
        let excess = if pass.prunes { optimiser.wrong_pct() / USUAL_WRONG_PCT } else { 1.0 };
        optimiser.set_worth(worth * pass.worth_factor * (excess * excess).clamp(CORRECTION[0], CORRECTION[1]));
        optimiser.recut_faces();
        for rounds_left in (0..pass.rounds).rev() {
            round += 1;
            let share = round as f32 / all_rounds as f32;
            progress.report("Cutting faces", share)?;
            optimiser.cut_faces();
            optimiser.recut_faces();
            progress.report("Moving faces", share)?;
            let which = if round % ROUNDS_PER_LARGE_MOVES == 0 { Branches::All } else { Branches::Small };
            let can_gain = !pass.prunes || excess > 1.0 && optimiser.spare_points() >= optimiser.point_count();
            if let Some(next) = passes.get(number + 1).filter(|_| rounds_left == 0 && can_gain) {
                fresh_samples = Some(optimiser.move_branches_while_casting(which, next.rays, number as u64 + 1));
            } else {
                optimiser.move_branches(which);
                progress.report("Cutting faces", share)?;
                optimiser.recut_faces();
            }
        }
    }
    Ok(())
}
