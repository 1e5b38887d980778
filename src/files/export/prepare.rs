//! The steps between a robot and the model data that goes into a file.

use super::options::ExportOptions;
use super::outcome::{ExportError, Exported};
use crate::check::{self, Options};
use crate::fit::{self, Fitted};
use crate::game::{self, Game, kinds};
use crate::geometry::tolerance::SAME_RADIUS;
use crate::import;
use crate::model::{Rigging, Robot, StoredModel, limits};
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

/// The robot that ours stands in for.
pub(super) struct Replacing<'a> {
    pub game: &'a Game,
    pub number: usize,
    pub radius: f64,
}

impl Exported {
    /// Fits the robot for a file that has room for so many `bitmaps`.
    pub(super) fn fit(
        &mut self,
        bitmaps: usize,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<(), ExportError> {
        let Fitted { robot, unlikeness, problems } = fit(&self.robot, options.fit, bitmaps, &options.check, progress)?;
        (self.robot, self.unlikeness) = (robot, unlikeness);
        for problem in problems {
            if problem.severity == Severity::Error {
                return Err(self.refused(problem));
            }
            self.problems.push(problem);
        }
        Ok(())
    }

    /// Compiles and checks the robot as it now is. An error refuses it.
    pub(super) fn compile(&mut self, options: &ExportOptions, progress: &Progress) -> Result<StoredModel, ExportError> {
        let assessment = check::assess(&self.robot, &options.check, progress)?;
        let is_sound = assessment.worst() < Some(Severity::Error);
        self.problems.extend(assessment.problems);
        (self.budget, self.sorting) = (Some(assessment.budget), assessment.sorting);
        self.model = assessment.built.filter(|_| is_sound).map(|built| built.model);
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
        if let Some(old) = &replacing {
            self.problems.extend(inherit_guns_and_poses(&mut self.robot, old.game, old.number));
        }
        if self.robot.rigging != Rigging::Authored {
            self.problems.extend(import::find_guns(&mut self.robot));
        }
        if self.robot.rigging == Rigging::Derived {
            self.problems.extend(import::fold_joints(&mut self.robot, has_room));
        }
        self.fit(bitmaps, options, progress)?;
        if let Some(old) = replacing {
            self.problems.extend(hold_to_radius(
                &mut self.robot,
                old.number,
                old.radius,
                options.destination.keep_size,
            ));
        }
        self.problems.extend(as_in_game(&mut self.robot, bitmaps));
        self.compile(options, progress)
    }
}

fn hold_to_radius(robot: &mut Robot, number: usize, wanted: f64, keep_size: bool) -> Option<Problem> {
    let stored =
        robot.original.as_ref().filter(|_| import::is_unedited(robot)).map(|model| model.polymodel.radius.to_f64());
    let radius = stored.unwrap_or_else(|| robot.radius());
    let is_near = (radius / wanted - 1.0).abs() <= SAME_RADIUS;
    if is_near && (keep_size || stored.is_some()) || robot.radius() == 0.0 || wanted <= 0.0 {
        None
    } else if keep_size {
        Some(kinds::RADIUS_MISMATCH.problem(format!(
            "The radius is {radius:.2}, but DOS and older ports will collide with robot {number}'s own radius of {wanted:.2}."
        )))
    } else {
        let factor = wanted / robot.radius();
        robot.scale(factor);
        Some(
            kinds::FITTED_RADIUS
                .problem(format!("Scaled by {factor:.3} to fit robot {number}'s collision radius of {wanted:.2}.")),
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
        kinds::BORROWED
            .problem(format!("The model has robot {number}'s shape, so it keeps that robot's guns and poses."))
    })
}
