//! The one way from robots to their places in levels. A loose HXM, a test room and a whole mission all come through here.

use std::collections::BTreeSet;

use super::options::ExportOptions;
use super::outcome::{ExportError, Exported};
use super::prepare::Replacing;
use crate::game::{CustomFiles, Game, Room, Target};
use crate::model::{Replaced, Robot};
use crate::report::{Advice, Progress};

/// A level that gets the robots.
#[derive(Clone)]
pub(in crate::files) struct Level {
    /// The game before the level's own files.
    pub game: Game,
    pub files: CustomFiles,
}

/// A robot on its way in.
#[derive(Clone)]
pub(in crate::files) struct Job {
    pub robot: Robot,
    pub options: ExportOptions,
}

/// Puts each job's robot into every one of `levels`, of which there is at least one. A job that fails changes nothing.
/// No robot that is `changed` is chosen as a default slot.
pub(in crate::files) fn replace_all(
    jobs: &[Job],
    levels: &mut [Level],
    changed: &BTreeSet<usize>,
    progress: &Progress,
) -> Vec<Result<Exported, ExportError>> {
    let targets = targets(jobs, &levels[0].game, changed);
    let mut results: Vec<_> = targets.iter().map(|target| target.clone().map(|_| Exported::default())).collect();
    let mut waiting: Vec<(usize, &Target)> =
        (0..).zip(&targets).filter_map(|(at, it)| Some((at, it.as_ref().ok()?))).collect();
    while !waiting.is_empty() {
        // A lender that is itself replaced goes first, so that it lends only what its new model leaves over.
        let is_waiting = |lender: &usize| waiting.iter().any(|other| other.1.robot == *lender);
        let is_ready = |target: &Target| !target.lenders.iter().any(|it| *it != target.robot && is_waiting(it));
        let next = (0..waiting.len()).min_by_key(|&at| (!is_ready(waiting[at].1), !waiting[at].1.lenders.is_empty()));
        let (job, target) = waiting[next.unwrap_or(0)];
        let lenders = target.lenders.iter().copied().filter(|lender| !is_waiting(lender)).collect();
        results[job] = replace(&jobs[job], &Target { lenders, ..target.clone() }, levels, progress);
        waiting.retain(|other| other.0 != job);
    }
    for (result, target) in results.iter_mut().zip(&targets) {
        if let (Ok(out), Ok(target)) = (result, target) {
            let rooms = levels.iter().map(|level| level.game.room_left(&level.files, target));
            out.room = rooms.reduce(|a, b| Room { joints: a.joints.min(b.joints), bitmaps: a.bitmaps.min(b.bitmaps) });
        }
    }
    levels.iter_mut().for_each(|level| level.files.mend_joint_lists());
    results
}

fn targets(jobs: &[Job], game: &Game, changed: &BTreeSet<usize>) -> Vec<Result<Target, ExportError>> {
    let destinations = jobs.iter().map(|job| &job.options.destination);
    let named = destinations.flat_map(|to| to.replaced.and_then(Replaced::robot).into_iter().chain(to.lenders.clone()));
    let mut taken: BTreeSet<usize> = named.chain(changed.iter().copied()).collect();
    let target = |job: &Job| {
        let to = &job.options.destination;
        game.takes_robots()?;
        let none_free = || Advice::Replace.because("no robot that nobody has changed has room for this one");
        let robot = match to.replaced {
            Some(Replaced::Robot(number)) => number,
            None => game.default_slot(&job.robot, &taken).ok_or_else(none_free)?,
        };
        to.lenders.iter().chain([&robot]).try_for_each(|&number| game.radius_of(number).map(drop))?;
        taken.insert(robot);
        Ok(Target { robot, lenders: to.lenders.clone(), dither: to.dither })
    };
    jobs.iter().map(target).collect()
}

fn replace(job: &Job, target: &Target, levels: &mut [Level], progress: &Progress) -> Result<Exported, ExportError> {
    let (mut out, game) = (Exported::of(&job.robot), &levels[0].game);
    let has_room = |robot: &Robot| levels.iter().all(|level| level.game.has_joint_slots(&level.files, robot, target));
    let bitmaps = levels.iter().map(|level| level.game.bitmaps_to_replace(&level.files, target)).min().unwrap_or(0);
    let replacing = Replacing { game, number: target.robot, radius: game.radius_of(target.robot)? };
    let model = out.compile_for_game(Some(replacing), has_room, bitmaps, &job.options, progress)?;

    let replaced = levels.iter().map(|level| level.game.replace(&level.files, &out.robot, &model, target));
    let replaced = replaced.collect::<Result<Vec<_>, _>>().map_err(|error| out.refused(*error))?;
    for (level, (files, problems)) in levels.iter_mut().zip(replaced) {
        level.files = files;
        // A mission has many levels, with the same things to say about each.
        let fresh = Vec::from_iter(problems.into_iter().filter(|problem| !out.problems.contains(problem)));
        out.problems.extend(fresh);
    }
    let Level { game, files } = &levels[0];
    let written = game.tables.robot(target.robot).and_then(|(_, slot)| files.hxm.models.get(slot));
    out.robot.first_texture = written.map_or(0, |model| model.texture_run().start as u16);
    out.number = Some(target.robot);
    Ok(out)
}
