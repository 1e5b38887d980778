//! A fit that is worked out in the background, to be looked at before it is applied.

use crate::edit::{Job, Poll, Waker};
use crate::fit::{self, Fitted};
use crate::model::Robot;
use crate::report::{Cancelled, Severity};

/// How far a fit has come.
pub enum FitState {
    /// It is being worked out.
    Running(Job<Result<Fitted, Cancelled>>),
    /// It is finished.
    Done(Box<Fitted>),
    /// It ended through a fault in Matcen.
    Failed,
}

/// One attempt to fit the open robot. Dropping it stops the work.
pub struct FitPreview {
    /// The options that it was started with.
    pub options: fit::Options,
    /// What has come of them.
    pub state: FitState,
}

impl FitPreview {
    pub(super) fn start(robot: &Robot, options: fit::Options, waker: &Waker) -> Self {
        let robot = robot.clone();
        let job_options = options.clone();
        let job = Job::start(waker, move |progress| fit::fit(&robot, &job_options, progress));
        Self { options, state: FitState::Running(job) }
    }

    pub(super) fn update(&mut self) {
        let FitState::Running(job) = &self.state else { return };
        match job.poll() {
            Poll::Running => {}
            Poll::Done(Ok(fitted)) => self.state = FitState::Done(fitted.into()),
            Poll::Done(Err(Cancelled)) | Poll::Failed => self.state = FitState::Failed,
        }
    }

    /// The result, once there is one.
    pub fn fitted(&self) -> Option<&Fitted> {
        let FitState::Done(fitted) = &self.state else { return None };
        Some(fitted)
    }

    /// The result, if it has no error.
    pub fn usable(&self) -> Option<&Fitted> {
        self.fitted().filter(|fitted| fitted.problems.iter().all(|problem| problem.severity < Severity::Error))
    }

    /// Whether the result's colours were baked into bitmaps, which the game shows in its palette.
    pub fn is_baked(&self) -> bool {
        self.options.bitmaps > 0 && self.fitted().is_some_and(|fitted| fitted.unlikeness.is_some())
    }
}
