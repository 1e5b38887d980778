//! A fit that is worked out in the background, to be looked at before it is applied.

use std::sync::{Arc, OnceLock};

use crate::build::{BuildError, FittedRobot, Output, Pipeline};
use crate::edit::{Job, Poll, Waker};
use crate::files::ExportOptions;
use crate::fit::{Drafts, FitOptions};
use crate::model::{Fit, Robot, SubmodelId};
use crate::report::Severity;

/// What the Fit dialog lets the user choose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FitChoices {
    /// The most points, cuts included.
    pub points: usize,
    /// The most bitmaps that colours may be baked onto.
    pub bitmaps: usize,
    /// The submodels that are simplified last.
    pub protected: Vec<SubmodelId>,
}

/// How far a fit has come.
pub enum FitState {
    /// It is being worked out.
    Running(Job<Result<FittedRobot, BuildError>>),
    /// It is finished.
    Done(Box<FittedRobot>),
    /// It ended through a fault in Matcen.
    Failed,
}

/// One attempt to fit the open robot. Dropping it stops the work.
pub struct FitPreview {
    /// The options that it was started with.
    pub options: FitChoices,
    /// What has come of them.
    pub state: FitState,
    /// Rough shapes at every size, once they are known. Attempts that protect the same submodels share them.
    drafts: Arc<OnceLock<Option<Drafts>>>,
}

impl FitChoices {
    fn fit_options(&self) -> FitOptions {
        FitOptions { points: self.points, protected: self.protected.clone(), ..FitOptions::default() }
    }
}

impl FitPreview {
    pub(super) fn start(
        robot: &Robot,
        options: FitChoices,
        last: Option<&Self>,
        export: ExportOptions,
        waker: &Waker,
    ) -> Self {
        let last = last.filter(|last| last.options.protected == options.protected);
        let drafts = last.map(|last| last.drafts.clone()).unwrap_or_default();
        let mut robot = robot.clone();
        robot.settings.fit = Some(Fit::Points(options.points));
        robot.settings.fit_bitmaps = Some(options.bitmaps);
        robot.settings.protected = options.protected.clone();
        let shared_drafts = drafts.clone();
        let fit_options = options.fit_options();
        let wake = waker.clone();
        let job = Job::start(waker, move |progress| {
            if shared_drafts.get().is_none() {
                _ = shared_drafts.set(Drafts::of(&robot, &fit_options, progress)?);
                wake();
            }
            Pipeline { game: &export.game, output: Output::Editable, check: &export.check, progress }.fit(&robot)
        });
        Self { options, state: FitState::Running(job), drafts }
    }

    /// A rough shape of `robot` for these choices, to show until their fit is finished.
    pub fn draft(&self, robot: &Robot, choices: &FitChoices) -> Option<&Robot> {
        Some(self.drafts.get()?.as_ref()?.nearest(robot, &choices.fit_options()))
    }

    pub(super) fn update(&mut self) {
        let FitState::Running(job) = &self.state else { return };
        match job.poll() {
            Poll::Running => {}
            Poll::Done(Ok(fitted)) => self.state = FitState::Done(fitted.into()),
            Poll::Done(Err(_)) | Poll::Failed => self.state = FitState::Failed,
        }
    }

    /// The result, once there is one.
    pub fn fitted(&self) -> Option<&FittedRobot> {
        let FitState::Done(fitted) = &self.state else { return None };
        Some(fitted)
    }

    /// The result, if it has no error.
    pub fn usable(&self) -> Option<&FittedRobot> {
        self.fitted().filter(|fitted| fitted.problems.iter().all(|problem| problem.severity < Severity::Error))
    }

    /// Whether the result's colours were baked into bitmaps, which the game shows in its palette.
    pub fn is_baked(&self) -> bool {
        self.options.bitmaps > 0 && self.fitted().is_some_and(|fitted| fitted.unlikeness.is_some())
    }
}
