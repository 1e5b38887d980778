//! Compiles and checks the robot in the background after each edit.

use std::sync::Arc;

use super::{Document, Job, Poll, Revision, Waker};
use crate::check::{self, Assessment};
use crate::compile::JointPlane;
use crate::game::unplayed_poses;
use crate::model::{Program, TextureList};

/// What the compiler and the checks made of one revision.
#[derive(Debug)]
pub struct Verdict {
    /// Of the robot that was assessed.
    pub revision: Revision,
    /// The result.
    pub assessment: Assessment,
    /// What the game would draw, with the materials of its texture numbers.
    pub compiled: Option<(Arc<Program>, TextureList)>,
}

impl Verdict {
    /// The joints' planes in order of use.
    pub fn planes(&self) -> &[JointPlane] {
        self.assessment.built.as_ref().map_or(&[], |built| &built.planes)
    }
}

/// Keeps a [`Verdict`] up to date.
#[derive(Debug, Default)]
pub struct Assessor {
    verdict: Option<Arc<Verdict>>,
    job: Option<Job<Option<Verdict>>>,
    asked: Option<(Revision, check::Options)>,
    failed: bool,
}

impl Assessor {
    /// Collects a finished result and starts on the newest revision. Returns whether the verdict changed.
    /// With `live`, the previews of a gesture are assessed too, as fast as the compiler can follow.
    pub fn update(&mut self, document: &Document, options: &check::Options, live: bool, waker: &Waker) -> bool {
        let mut changed = false;
        match self.job.as_ref().map_or(Poll::Running, Job::poll) {
            Poll::Running => {}
            Poll::Done(verdict) => (self.verdict, self.job, changed) = (verdict.map(Arc::new), None, true),
            Poll::Failed => (self.verdict, self.job, self.failed, changed) = (None, None, true, true),
        }
        let (robot, revision) = match live {
            true => (document.robot(), document.revision()),
            false => (&document.committed().robot, document.committed_revision()),
        };
        let wanted = Some((revision, *options));
        if self.asked != wanted && (self.job.is_none() || !document.is_previewing()) {
            let (robot, options) = (robot.clone(), *options);
            (self.asked, self.failed) = (wanted, false);
            self.job = Some(Job::start(waker, move |progress| {
                let mut assessment = check::assess(&robot, &options, progress).ok()?;
                assessment.problems.extend(unplayed_poses(&robot));
                assessment.problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
                let compiled = assessment.built.as_ref().map(|it| (Arc::new(it.program.clone()), robot.texture_list()));
                Some(Verdict { revision, assessment, compiled })
            }));
        }
        changed
    }

    /// The latest verdict, which may be about an earlier revision.
    pub fn verdict(&self) -> Option<&Arc<Verdict>> {
        self.verdict.as_ref()
    }

    /// Whether the compiler is at work.
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// See [`Job::stage`].
    pub fn stage(&self) -> Option<(&'static str, f32)> {
        self.job.as_ref().and_then(Job::stage)
    }

    /// Whether the compiler panicked on the latest revision.
    pub fn has_failed(&self) -> bool {
        self.failed
    }

    /// Stops until the next edit, or until [`restart`](Self::restart).
    pub fn cancel(&mut self) {
        self.job = None;
    }

    /// Assesses the robot again.
    pub fn restart(&mut self) {
        self.asked = None;
    }
}
