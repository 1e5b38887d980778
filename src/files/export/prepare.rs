//! The steps between a robot and the model data that goes into a file.

use super::options::ExportOptions;
use super::outcome::{ExportError, Exported};
use super::textures;
use crate::check::{self, Assessment, Options};
use crate::files::cache::KeptProblem;
use crate::files::recent::Recent;
use crate::fit::{self, Fitted};
use crate::game::{self, Entries, Game, problems};
use crate::geometry::tolerance::SAME_RADIUS;
use crate::import;
use crate::model::{Replaced, Rigging, Robot, StoredModel, limits};
use crate::report::{Cancelled, Problem, Progress, Severity};

/// Fits a robot to so many points, if a number is given or it has too many to be spawnable.
pub fn fit(
    robot: &Robot,
    points: Option<usize>,
    bitmaps: usize,
    check: &Options,
    progress: &Progress,
) -> Result<Fitted, Cancelled> {
    let is_too_large = robot.spawnable && robot.points().count() > limits::SPAWNED_POINTS;
    match points.or(is_too_large.then(|| robot.point_budget.unwrap_or(limits::POINTS))) {
        Some(points) => {
            fit::fit(robot, &fit::Options { points, bitmaps, check: *check, ..Default::default() }, progress)
        }
        None => Ok(Fitted::unchanged(robot.clone())),
    }
}

/// Whether a robot's flat colours become a texture, in a file that has room for so many `bitmaps`. The game does not
/// light flat colours, which makes a robot look like a cut-out. Its own models stay as they are.
pub fn lights_flat_colours(robot: &Robot, bitmaps: usize) -> bool {
    let images = robot.used_materials().filter_map(|(_, material)| material.texture()?.image.as_ref()).count();
    !robot.flat_colours && robot.original.is_none() && images < bitmaps
}

/// Paints a robot as it will be in a mission that has room for so many `bitmaps`.
pub fn as_in_game(robot: &mut Robot, bitmaps: usize) -> Vec<Problem> {
    let problems = Vec::from_iter(game::fit_images(robot));
    if lights_flat_colours(robot, bitmaps) {
        game::light_flat_colours(robot);
    }
    problems
}

/// What ours stands in for.
pub(super) struct Replacing<'a> {
    pub game: &'a Game,
    pub replaced: Replaced,
    /// Its model's slot.
    pub slot: usize,
}

/// All that the slow part of a robot's way into the game depends on.
#[derive(PartialEq)]
struct Preparation {
    robot: Robot,
    fit: Option<usize>,
    check: Options,
    bitmaps: usize,
    keep_size: bool,
    place: Option<(Replaced, f64, Option<Entries>)>,
}

impl Exported {
    /// Fits the robot for a file that has room for so many `bitmaps`.
    pub(super) fn fit(
        &mut self,
        bitmaps: usize,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<(), ExportError> {
        if options.fit.is_none() && !self.robot.spawnable {
            return Ok(());
        }
        let key = ("fit", &self.robot, options.fit, bitmaps, format!("{:?}", options.check));
        let ((robot, unlikeness, problems), _) = options.cache.get_or_try(&key, || {
            let Fitted { robot, unlikeness, problems } =
                fit(&self.robot, options.fit, bitmaps, &options.check, progress)?;
            // A robot that is left alone may have large images, which need no second copy.
            let changed = Some(robot).filter(|robot| *robot != self.robot);
            Ok::<_, Cancelled>((changed, unlikeness, Vec::from_iter(problems.into_iter().map(KeptProblem))))
        })?;
        self.unlikeness = unlikeness;
        if let Some(robot) = robot {
            self.robot = robot;
        }
        for KeptProblem(problem) in problems {
            if problem.severity == Severity::Error {
                return Err(self.refused(problem));
            }
            self.problems.push(problem);
        }
        Ok(())
    }

    /// Compiles and checks the robot as it now is. An error refuses it.
    pub(super) fn compile(&mut self, options: &ExportOptions, progress: &Progress) -> Result<StoredModel, ExportError> {
        let key = ("compile", &self.robot, format!("{:?}", options.check));
        let (problems, compiled);
        (compiled, self.was_remembered) = options.cache.get_or_try(&key, || {
            let assessment = check::assess(&self.robot, &options.check, progress)?;
            let is_sound = assessment.worst() < Some(Severity::Error);
            let Assessment { built, problems, budget, sorting } = assessment;
            let model = built.filter(|_| is_sound).map(|built| built.model);
            Ok::<_, Cancelled>((model, Some(budget), sorting, Vec::from_iter(problems.into_iter().map(KeptProblem))))
        })?;
        (self.model, self.budget, self.sorting, problems) = compiled;
        // The triangles of a fit are not the modeller's to flatten.
        let is_fitted = self.unlikeness.is_some();
        let problems = problems.into_iter().map(|KeptProblem(problem)| problem);
        self.problems.extend(problems.filter(|it| !is_fitted || it.kind != check::problems::BENT_FACE));
        self.model.clone().ok_or_else(|| ExportError::Refused(std::mem::take(&mut self.problems)))
    }

    /// Compiles the robot for a mission. `has_room` says whether there are slots for a robot's joints, and there are
    /// numbers for so many `bitmaps`. The fit comes before the scaling, as it does in the editor, and because it can
    /// change the radius.
    pub(super) fn compile_for_game(
        &mut self,
        replacing: Option<Replacing>,
        has_room: impl Fn(&Robot) -> bool,
        bitmaps: usize,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<StoredModel, ExportError> {
        if let Some((old, number)) = replacing.as_ref().and_then(|old| Some((old, old.replaced.robot()?))) {
            self.problems.extend(inherit_guns_and_poses(&mut self.robot, old.game, number));
        }
        if self.robot.rigging != Rigging::Authored {
            self.problems.extend(import::find_guns(&mut self.robot));
        }
        if self.robot.rigging == Rigging::Derived {
            self.problems.extend(import::fold_joints(&mut self.robot, has_room));
        }
        self.prepare(replacing, bitmaps, options, progress, Self::compile)?;
        Ok(self.model.clone().unwrap_or_default())
    }

    /// Fits, scales and paints the robot for its place, and has `finish` compile it. The results of the last few are
    /// remembered, so that building a mission again takes time only for the robots that have changed.
    pub(super) fn prepare(
        &mut self,
        replacing: Option<Replacing>,
        bitmaps: usize,
        options: &ExportOptions,
        progress: &Progress,
        finish: fn(&mut Self, &ExportOptions, &Progress) -> Result<StoredModel, ExportError>,
    ) -> Result<(), ExportError> {
        static PREPARED: Recent<Preparation, Exported> = Recent::new();
        let stats = std::mem::take(&mut self.robot.stats);
        let place = replacing
            .as_ref()
            .map(|old| (old.replaced, old.game.tables.models[&old.slot].radius(), old.game.entries_for(old.slot)));
        let entries = place.as_ref().and_then(|place| place.2.as_ref());
        let bitmaps =
            entries.map_or(bitmaps, |entries| bitmaps.min(textures::own_images_allowed(&self.robot, entries)));
        // No robot has a use for more, so a change in what other robots leave over seldom matters.
        let images = self.robot.used_materials().filter_map(|(_, it)| it.texture()?.image.as_ref()).count();
        let bitmaps = bitmaps.min(fit::BITMAPS.max(images * game::MOST_PAGES) + 1);
        let fit = options.fit;
        let check = options.check;
        let keep_size = options.destination.keep_size;
        let key = Preparation { robot: self.robot.clone(), fit, check, bitmaps, keep_size, place: place.clone() };
        let mut is_recent = true;
        let prepared = PREPARED.get_or_try(
            key,
            |_| true,
            || {
                is_recent = false;
                let mut out = Self::of(&self.robot);
                out.fit(bitmaps, options, progress)?;
                if let Some((replaced, radius, _)) = &place {
                    out.problems.extend(hold_to_radius(&mut out.robot, *replaced, *radius, keep_size));
                }
                out.problems.extend(as_in_game(&mut out.robot, bitmaps));
                if let Some((old, entries)) = replacing.as_ref().zip(entries) {
                    out.problems.extend(textures::confine(&mut out.robot, old.game, entries));
                }
                finish(&mut out, options, progress)?;
                Ok(out)
            },
        );
        let earlier = std::mem::take(&mut self.problems);
        *self = prepared.map_err(|error| match error {
            ExportError::Refused(problems) => ExportError::Refused([&earlier[..], &problems].concat()),
            error => error,
        })?;
        self.problems.splice(..0, earlier);
        (self.robot.stats, self.was_remembered) = (stats, is_recent || self.was_remembered);
        Ok(())
    }
}

pub(super) fn hold_to_radius(robot: &mut Robot, replaced: Replaced, wanted: f64, keep_size: bool) -> Option<Problem> {
    let stored =
        robot.original.as_ref().filter(|_| import::is_unedited(robot)).map(|model| model.polymodel.radius.to_f64());
    let radius = stored.unwrap_or_else(|| robot.radius());
    let is_near = (radius / wanted - 1.0).abs() <= SAME_RADIUS;
    if is_near && (keep_size || stored.is_some()) || robot.radius() == 0.0 || wanted <= 0.0 {
        None
    } else if keep_size {
        Some(problems::RADIUS_MISMATCH.problem(match replaced {
            Replaced::Robot(_) => format!(
                "The radius is {radius:.2}, but DOS and older ports will collide with {replaced}'s own radius of {wanted:.2}."
            ),
            Replaced::Reactor(_) | Replaced::Ship => {
                format!("The radius is {radius:.2}, but the game will collide with {replaced}'s own radius of {wanted:.2}.")
            }
            _ => format!("The radius is {radius:.2} instead of {wanted:.2}, which changes what {replaced} hits."),
        }))
    } else {
        let factor = wanted / robot.radius();
        robot.scale(factor);
        Some(
            problems::FITTED_RADIUS
                .problem(format!("Scaled by {factor:.3} to fit {replaced}'s collision radius of {wanted:.2}.")),
        )
    }
}

/// A POL has no guns or poses. If it has the tree of the robot that it replaces, that robot's still suit it.
fn inherit_guns_and_poses(robot: &mut Robot, game: &Game, number: usize) -> Option<Problem> {
    let is_bare = robot.original.as_ref()?.poses.is_none() && robot.guns.is_empty() && !robot.skeleton().is_animated();
    let old = import::from_stored(game.tables.robot_model(number)?).ok()?;
    let tree =
        |robot: &Robot| robot.submodels.iter().map(|part| (part.joint.parent, part.joint.pivot)).collect::<Vec<_>>();
    let is_same = tree(robot) == tree(&old) && robot.bounds() == old.bounds();
    (is_bare && is_same).then(|| {
        robot.guns = old.guns;
        robot.submodels.iter_mut().zip(&old.submodels).for_each(|(part, old)| part.joint.poses = old.joint.poses);
        problems::BORROWED
            .problem(format!("The model has robot {number}'s shape, so it keeps that robot's guns and poses."))
    })
}
