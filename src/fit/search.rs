//! Tries the strategies, and chooses the result that looks most like the source when the game draws it.

use std::cell::RefCell;
use std::sync::Arc;

use super::FitOptions;
use super::contact::Contacts;
use super::importance::Importance;
use super::likeness::{ReferencePictures, Unlikeness};
use super::source::Source;
use super::strategies::{Strategies, Strategy};
use super::surface::{PaintedMesh, PixelSpace};
use super::symmetry::Symmetry;
use crate::check;
use crate::compile::{Compiled, USUAL_WRONG_PCT};
use crate::format::pof;
use crate::model::{Engine, Program, Robot, limits};
use crate::report::{Cancelled, Progress};

/// Two results whose percentages of unlikeness differ by less than this look equally good.
const SAME_PCT: f64 = 0.15;
/// A robot whose draw order changes less of the picture than this percentage is better left alone.
const FITS_PCT: f64 = 0.5;
/// A robot that stands still is refused if its order is worse than the game's own robots, and a smaller shape is tried,
/// which leaves the points for an exact order. It is used after all if that would add more than this to its score.
const MOST_PCT_FOR_ORDER: f64 = 10.0;
/// A wrong draw order flickers as the robot turns, so its pixels count this many times.
const ORDER_WEIGHT: f64 = 2.0;
/// All results have the same joints, so each is expected to lose at least this share of what the best so far loses to
/// its draw order.
const SHARED_ORDER_LOSS: f64 = 0.5;
/// The shares of its usual points that the shape gets. Each is tried only if the one before gave no result within the
/// limits.
const SHARES: [f64; 4] = [1.0, 0.75, 0.5, 0.25];
/// The second strategy is tried only if the first leaves a score above this. Below it, the second seldom wins.
const GOOD_PCT: f64 = 5.0;
/// A larger shape is tried if it is expected to lower the score by this much, since unlikeness falls as the points
/// rise. This is for the game's whole budget, and less for a smaller one, which is quicker to try.
const WORTH_RETRY_PCT: f64 = 0.4;

/// A result, and how it looks.
#[derive(Clone)]
pub struct Candidate {
    pub robot: Robot,
    pub unlikeness: Unlikeness,
    /// Its draw order, once it has been compiled for an engine that needs one.
    pub program: Option<Arc<Program>>,
    /// Its unlikeness with the errors of draw order weighted in. Lower is better.
    score: f64,
    /// The part of the score that comes from its draw order.
    order_loss: f64,
    /// For a robot that stands still, the percentage of pixels that show the wrong polygon, whatever its colour.
    wrong_pct: f64,
    /// Its points. They include those of cuts once it has been compiled.
    points: usize,
}

impl Candidate {
    fn modelled(robot: Robot, unlikeness: Unlikeness) -> Self {
        Self {
            points: robot.points().count(),
            score: unlikeness.unlike_pct,
            order_loss: 0.0,
            wrong_pct: 0.0,
            program: None,
            robot,
            unlikeness,
        }
    }

    fn beats(&self, other: Option<&Self>) -> bool {
        self.beats_after(0.0, other)
    }

    /// Whether it would still be better once `loss` is added to its score.
    fn beats_after(&self, loss: f64, other: Option<&Self>) -> bool {
        other.is_none_or(|other| self.score + loss < other.score - SAME_PCT)
    }
}

/// The result that is most like the source and within the limits, or the smallest if none is. None if the best is the
/// unchanged robot.
pub fn best_candidate(
    robot: &Robot,
    space: PixelSpace,
    surface: &PaintedMesh,
    reference: &ReferencePictures,
    options: &FitOptions,
    progress: &Progress,
) -> Result<Option<Candidate>, Cancelled> {
    let pose_samples = space.pose_samples(robot);
    // The first result that was refused for its order. From then on, only those with an exact order are compiled.
    let misordered: RefCell<Option<Candidate>> = RefCell::default();
    let compile = |candidate: &Candidate| -> Result<Option<Candidate>, Cancelled> {
        let is_inexact = || check::misses_exact_order(&candidate.robot, &options.check, progress);
        if misordered.borrow().is_some() && is_inexact()? {
            return Ok(None);
        }
        let compiled = in_game(candidate, reference, options, progress)?;
        if compiled.as_ref().is_some_and(|it| it.wrong_pct > USUAL_WRONG_PCT) && is_inexact()? {
            misordered.replace(compiled);
            return Ok(None);
        }
        Ok(compiled)
    };
    let as_it_is = || compile(&Candidate::modelled(robot.clone(), Unlikeness::default()));
    // A robot without animation that has too few spare points for an exact order usually looks better when simplified a
    // little.
    let lacks_exact_order = !surface.paints.is_empty() && check::misses_exact_order(robot, &options.check, progress)?;
    let unchanged = if lacks_exact_order { None } else { as_it_is()? };
    if surface.paints.is_empty() || unchanged.as_ref().is_some_and(|it| it.unlikeness.unlike_pct <= FITS_PCT) {
        return Ok(None);
    }

    let source = Source::new(surface, &pose_samples);
    let importance = Importance { source: &source, symmetry: &Symmetry::of(&source), protected: &options.protected };
    let strategies = Strategies { robot, options, space, importance, contacts: Contacts::new(&source) };
    let is_animated = robot.skeleton().is_animated();
    let in_order = strategies.in_order();
    // Follows one strategy, updates `best`, and returns the candidate as it was modelled.
    let attempt = |strategy: Strategy, share: f64, best: &mut Option<Candidate>| {
        let Some(candidate) = best_painted(strategies.follow(strategy, share, progress)?, reference) else {
            return Ok(None);
        };
        // Compiling is slow and cannot improve a score, so a candidate that is already worse than the best is skipped.
        let foreseen = best.as_ref().filter(|_| is_animated).map_or(0.0, |best| SHARED_ORDER_LOSS * best.order_loss);
        if candidate.beats_after(foreseen, best.as_ref()) {
            let compiled = compile(&candidate)?;
            *best = compiled.filter(|it| it.beats(best.as_ref())).or(best.take());
        }
        Ok::<_, Cancelled>(Some(candidate))
    };
    let mut best = unchanged;
    let mut smallest: Option<Candidate> = None;
    for share in SHARES {
        smallest = None;
        let mut leader = None;
        for strategy in in_order {
            if strategy != in_order[0] && best.as_ref().is_some_and(|it| it.score <= GOOD_PCT) {
                break;
            }
            let before = best.as_ref().map(|it| it.score);
            let modelled = attempt(strategy, share, &mut best)?;
            smallest = smallest.into_iter().chain(modelled).min_by_key(|it| it.points);
            leader = if best.as_ref().map(|it| it.score) == before { leader } else { Some(strategy) };
        }
        // A result that needed fewer cuts than usual leaves points that a larger shape could use.
        if let Some((strategy, Candidate { points, score, .. })) = leader.zip(best.as_ref()) {
            let used = *points as f64 / options.points as f64;
            let [now, larger] = [share, share / used].map(|share| strategy.shape_points(robot, options, share));
            if score * (1.0 - used) > WORTH_RETRY_PCT * options.points as f64 / limits::POINTS as f64
                && larger > now
                && !options.check.pof
            {
                attempt(strategy, share / used, &mut best)?;
            }
        }
        if best.is_some() || smallest.as_ref().is_some_and(|it| it.points > options.modelled_points(robot)) {
            break;
        }
    }
    if lacks_exact_order && best.as_ref().is_none_or(|it| it.score > FITS_PCT) {
        best = as_it_is()?.filter(|it| !best.as_ref().is_some_and(|best| best.beats(Some(it)))).or(best);
    }
    let misordered = misordered.take().filter(|it| it.beats_after(MOST_PCT_FOR_ORDER, best.as_ref()));
    Ok(misordered.or(best).or(smallest).filter(|it| it.robot != *robot))
}

/// The best of these robots as a depth buffer shows them. A later one wins only if it is clearly better.
fn best_painted(robots: Vec<Robot>, reference: &ReferencePictures) -> Option<Candidate> {
    let candidates = robots.into_iter().map(|robot| (reference.modelled(&robot), robot));
    let candidates = candidates.map(|(unlikeness, robot)| Candidate::modelled(robot, unlikeness));
    candidates.reduce(|best, next| if next.beats(Some(&best)) { next } else { best })
}

/// A candidate as the game will draw it, unless it cannot be compiled within the limits.
fn in_game(
    modelled: &Candidate,
    reference: &ReferencePictures,
    options: &FitOptions,
    progress: &Progress,
) -> Result<Option<Candidate>, Cancelled> {
    let robot = &modelled.robot;
    if modelled.points > options.modelled_points(robot) {
        return Ok(None);
    }
    // A depth buffer needs no cuts, so only a limit on bytes could refuse the robot.
    if robot.settings.engine() == Engine::OpenGl && !options.check.pof {
        return Ok(Some(modelled.clone()));
    }
    // The compiler leaves the debris of a POF whole if there is no room for a simplified copy.
    let can_spawn =
        |built: &Compiled| built.facts.spawn_points <= limits::SPAWNED_POINTS || !robot.settings.simplifies_debris();
    let loads = |built: &Compiled| {
        !options.check.pof || pof::write(&built.model).len() <= limits::POF_BYTES && can_spawn(built)
    };
    let built = check::unchecked(robot, &options.check, progress)?;
    Ok(built.filter(|built| built.facts.point_count <= options.points && loads(built)).map(|built| {
        let unlikeness = match robot.settings.engine() {
            Engine::Any => reference.measure(robot, Some(&built.program), &robot.materials),
            Engine::OpenGl => modelled.unlikeness,
        };
        let order_loss = ORDER_WEIGHT * (unlikeness.unlike_pct - modelled.score).max(0.0);
        let score = modelled.score + order_loss;
        let wrong_pct = if robot.skeleton().is_animated() { 0.0 } else { check::rough_wrong_pct(&built.program) };
        let points = built.facts.point_count;
        let program = (robot.settings.engine() == Engine::Any).then(|| built.program.into());
        Candidate { robot: robot.clone(), unlikeness, program, score, order_loss, wrong_pct, points }
    }))
}
