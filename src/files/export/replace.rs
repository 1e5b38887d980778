//! The one way from robots to their places in levels. A loose HXM, a test room and a whole mission all come through here.

use std::collections::BTreeSet;

use super::levels::{Job, Level, distinct};
use super::other;
use super::outcome::{ExportError, Exported};
use super::prepare::Replacing;
use crate::check;
use crate::files::problems;
use crate::format::hxm::Form;
use crate::game::{Edition, Game, Room, StockModel, Target};
use crate::model::{Engine, Replaced, Robot, limits};
use crate::report::{Advice, Progress, Severity};

/// What is known of the mission that the robots go into.
#[derive(Clone, Debug, Default)]
pub(in crate::files) struct Stage {
    /// The robots that its author has changed. None of them is chosen as a default slot.
    pub changed: BTreeSet<usize>,
    /// The robots that a generator or a boss spawns, and so must be spawnable unless a job says otherwise.
    pub spawned: BTreeSet<usize>,
    /// Whether every level could be read, so that no other robot is spawned.
    pub knows_cast: bool,
    /// The robots that it never shows, which lend their joints and bitmaps unasked.
    pub unseen: BTreeSet<usize>,
}

/// Puts each job's robot into every one of `levels`, of which there is at least one. A job that fails changes nothing.
pub(in crate::files) fn replace_all(
    jobs: &[Job],
    levels: &mut [Level],
    stage: &Stage,
    progress: &Progress,
) -> Vec<Result<Exported, ExportError>> {
    for level in levels.iter_mut().filter(|level| level.game.edition == Edition::Descent1) {
        let asked = jobs.iter().find_map(|job| job.options.long_records);
        level.files.hxm.form = Form::hx1(asked.unwrap_or(level.files.hxm.form == Form::LongHx1));
    }
    let places = places(jobs, &levels[0].game, stage);
    let mut results: Vec<_> = places.iter().map(|place| place.clone().map(|_| Exported::default())).collect();
    let targets: Vec<(usize, &Target)> = (0..)
        .zip(&places)
        .filter_map(|(job, place)| if let Ok(Place::Robot(target)) = place { Some((job, target)) } else { None })
        .collect();
    let mut waiting = targets.clone();
    while !waiting.is_empty() {
        // A lender that is itself replaced goes first, so that it lends only what its new model leaves over.
        let is_waiting = |lender: &usize| waiting.iter().any(|other| other.1.robot == *lender);
        let is_ready = |target: &Target| !target.lenders.iter().any(|it| *it != target.robot && is_waiting(it));
        let next = (0..waiting.len()).min_by_key(|&at| (!is_ready(waiting[at].1), !waiting[at].1.lenders.is_empty()));
        let (job, target) = waiting[next.unwrap_or(0)];
        let lenders = target.lenders.iter().copied().filter(|lender| !is_waiting(lender)).collect();
        results[job] = replace(&jobs[job], &Target { lenders, ..target.clone() }, stage, levels, progress);
        waiting.retain(|other| other.0 != job);
    }
    for (job, place) in places.iter().enumerate() {
        if let Ok(Place::Other(stock)) = place {
            results[job] = other::replace(&jobs[job], stock, levels, progress);
        }
    }
    for (job, target) in targets {
        let rooms = distinct(levels).map(|level| level.game.room_left(&level.files, target));
        let room = rooms.reduce(|a, b| Room { joints: a.joints.min(b.joints), bitmaps: a.bitmaps.min(b.bitmaps) });
        results[job].iter_mut().for_each(|out| out.room = room);
    }
    levels.iter_mut().for_each(|level| level.files.mend_joint_lists());
    results
}

/// Where a job's robot goes.
#[derive(Clone)]
enum Place {
    Robot(Target),
    Other(StockModel),
}

fn places(jobs: &[Job], game: &Game, stage: &Stage) -> Vec<Result<Place, ExportError>> {
    let replaced = |job: &Job| job.options.destination.replaced.map(|replaced| game.settled(replaced));
    let named = jobs.iter().filter_map(|job| replaced(job)?.robot());
    let lenders = jobs.iter().flat_map(|job| job.options.destination.lenders.iter().copied());
    let mut taken: BTreeSet<usize> = named.chain(lenders).chain(stage.changed.iter().copied()).collect();
    let mut slots = BTreeSet::new();
    let place = |job: &Job| {
        let to = &job.options.destination;
        game.takes_robots()?;
        let none_free = || Advice::Replace.because("no robot that nobody has changed has room for this one");
        let robot = match replaced(job) {
            Some(Replaced::Robot(number)) => number,
            None => game.default_slot(&job.robot, &taken).ok_or_else(none_free)?,
            Some(other) => {
                let stock = game.stock_model(other)?;
                let is_free = stock.slots().all(|slot| slots.insert(slot));
                let twice = || Advice::Replace.because(format!("another entry replaces {other} or a part of it too"));
                return Ok(is_free.then_some(Place::Other(stock)).ok_or_else(twice)?);
            }
        };
        to.lenders.iter().chain([&robot]).try_for_each(|&number| game.radius_of(number).map(drop))?;
        taken.insert(robot);
        Ok(Place::Robot(Target { robot, lenders: to.lenders.clone(), dither: to.dither }))
    };
    let mut places: Vec<Result<Place, ExportError>> = jobs.iter().map(place).collect();
    let unseen = &stage.unseen - &taken;
    for place in places.iter_mut().flatten() {
        if let Place::Robot(target) = place {
            target.lenders.extend(&unseen);
        }
    }
    places
}

fn replace(
    job: &Job,
    target: &Target,
    stage: &Stage,
    levels: &mut [Level],
    progress: &Progress,
) -> Result<Exported, ExportError> {
    let mut out = Exported::of(&job.robot);
    let game = &levels[0].game;
    let replaced = Replaced::Robot(target.robot);
    // Only DOS has the limit, and it loads neither an HX1 nor a robot that was made for a depth buffer.
    let has_limit = game.edition != Edition::Descent1 && out.robot.engine == Engine::Any;
    if has_limit && stage.spawned.contains(&target.robot) && job.may_be_made_spawnable && !out.robot.spawnable {
        out.robot.spawnable = true;
        let message = format!("A generator or a boss spawns {replaced}, so it is held to what DOS can spawn.");
        let is_larger = out.robot.points().count() > limits::SPAWNED_POINTS;
        out.problems.extend(is_larger.then(|| problems::SPAWNED.problem(message)));
    }
    let kinds = Vec::from_iter(distinct(levels));
    let has_room = |robot: &Robot| kinds.iter().all(|level| level.game.has_joint_slots(&level.files, robot, target));
    let bitmaps = kinds.iter().map(|level| level.game.bitmaps_to_replace(&level.files, target)).min().unwrap_or(0);
    let slot = game.model_slot(replaced)?;
    let model =
        out.compile_for_game(Some(Replacing { game, replaced, slot }), has_room, bitmaps, &job.options, progress)?;
    if stage.knows_cast && !stage.spawned.contains(&target.robot) {
        for problem in out.problems.iter_mut().filter(|problem| problem.kind == check::problems::SPAWN_POINTS) {
            let message = format!("{} None does in this mission. Build again if you add one.", problem.message);
            *problem = problem.kind.problem(message).rated(Severity::Note).advised(None);
        }
    }
    let robot = out.robot.clone();
    out.install(levels, |level| level.game.replace(&level.files, &robot, &model, target))?;
    Ok(out.placed(replaced, slot, &levels[0]))
}
