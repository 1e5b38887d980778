//! Compiles and checks the robot in the background after each edit. A sketch of the order comes first, to be shown
//! until the real one is ready.

use std::sync::Arc;

use super::{Document, Job, Poll, Revision, Waker};
use crate::check::{self, Assessment, unplayed_poses};
use crate::compile::JointPlane;
use crate::model::{Program, Robot, TextureList};
use crate::report::Progress;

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
    fn new(robot: &Robot, revision: Revision, assessment: Assessment) -> Self {
        let compiled = assessment.built.as_ref().map(|it| (Arc::new(it.program.clone()), robot.texture_list()));
        Self { revision, assessment, compiled }
    }

    /// The joints' planes in order of use.
    pub fn planes(&self) -> &[JointPlane] {
        self.assessment.built.as_ref().map_or(&[], |built| &built.planes)
    }
}

/// What a job is working out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    Sketch,
    Assess,
}

impl Task {
    fn run(self, robot: &Robot, options: &check::Options, progress: &Progress) -> Option<Assessment> {
        if self == Self::Sketch {
            return Some(Assessment { built: Some(check::sketch(robot, options, progress)?), ..Assessment::default() });
        }
        let mut assessment = check::assess(robot, options, progress).ok()?;
        assessment.problems.extend(unplayed_poses(robot));
        assessment.problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
        Some(assessment)
    }
}

/// Keeps a [`Verdict`] up to date.
#[derive(Debug, Default)]
pub struct BackgroundCheck {
    verdict: Option<Arc<Verdict>>,
    /// Of a later revision than the verdict. It has an order and nothing else.
    sketch: Option<Arc<Verdict>>,
    /// The last verdict on a committed robot, which outlasts those on previews.
    committed: Option<Arc<Verdict>>,
    job: Option<(Task, Job<Option<Verdict>>)>,
    asked: Option<(Revision, check::Options)>,
    failed: bool,
}

impl BackgroundCheck {
    /// Collects a finished result and starts on the newest revision. Returns whether the verdict changed.
    /// With `live`, the previews of a gesture are sketched too, and assessed if the gesture pauses.
    pub fn update(&mut self, document: &Document, options: &check::Options, live: bool, waker: &Waker) -> bool {
        let mut changed = false;
        let mut next = None;
        if let Some((task, job)) = &self.job {
            match (*task, job.poll()) {
                (_, Poll::Running) => {}
                (Task::Sketch, Poll::Done(sketch)) => {
                    (self.sketch, self.job, next) =
                        (sketch.map(Arc::new).or(self.sketch.take()), None, Some(Task::Assess));
                }
                (Task::Assess, Poll::Done(verdict)) => {
                    (self.verdict, self.sketch, self.job, changed) = (verdict.map(Arc::new), None, None, true);
                }
                (_, Poll::Failed) => {
                    (*self, changed) = (Self { asked: self.asked.take(), failed: true, ..Self::default() }, true);
                }
            }
        }
        let of_committed = self.verdict.as_ref().filter(|it| it.revision == document.committed_revision());
        self.committed = of_committed.cloned().or(self.committed.take());
        let (robot, revision) = match live {
            true => (document.robot(), document.revision()),
            false => (&document.committed().robot, document.committed_revision()),
        };
        let wanted = Some((revision, options.clone()));
        let is_sketching = matches!(self.job, Some((Task::Sketch, _)));
        // During a gesture each sketch is let finish, or none would ever be shown.
        if self.asked != wanted && !(is_sketching && document.is_previewing()) {
            (self.asked, self.failed, next) = (wanted, false, Some(Task::Sketch));
        }
        if let Some(task) = next {
            let robot = robot.clone();
            let options = options.clone();
            let work =
                move |progress: &Progress| Some(Verdict::new(&robot, revision, task.run(&robot, &options, progress)?));
            self.job = Some((task, Job::start(waker, work)));
        }
        changed
    }

    /// The latest verdict, which may be about an earlier revision.
    pub fn verdict(&self) -> Option<&Arc<Verdict>> {
        self.verdict.as_ref()
    }

    /// The assessments of the committed robot and of the previewed one, as far as each is known.
    pub fn before_and_after(&self, document: &Document) -> [Option<&Assessment>; 2] {
        let verdicts = [(&self.committed, document.committed_revision()), (&self.verdict, document.revision())];
        verdicts.map(|(verdict, revision)| Some(&verdict.as_ref().filter(|it| it.revision == revision)?.assessment))
    }

    /// The newest order: that of the verdict, or a sketch whose assessment holds nothing else.
    pub fn newest_order(&self) -> Option<&Arc<Verdict>> {
        self.sketch.as_ref().or(self.verdict.as_ref())
    }

    /// Whether the compiler is at work.
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// See [`Job::stage`].
    pub fn stage(&self) -> Option<(&'static str, f32)> {
        self.job.as_ref().and_then(|(_, job)| job.stage())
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
