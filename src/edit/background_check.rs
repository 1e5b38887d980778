//! Compiles and checks the robot in the background after each edit. A quick draw order comes first, to be shown until
//! the final one is ready.

use std::sync::Arc;

use super::{Document, Job, Poll, Revision, Waker};
use crate::check::{self, Assessment, PlaneTree, unplayed_poses};
use crate::compile::JointPlane;
use crate::game::Game;
use crate::model::{Program, Robot, TextureList};
use crate::report::Progress;

/// What the compiler and the checks made of one revision.
#[derive(Debug)]
pub struct Verdict {
    /// The revision of the robot that was assessed.
    pub revision: Revision,
    /// The problems, the budget and the compiled model.
    pub assessment: Assessment,
    /// What the game would draw, with the materials of its texture numbers.
    pub compiled: Option<(Arc<Program>, TextureList)>,
    /// The cutting planes of that.
    pub tree: PlaneTree,
}

impl Verdict {
    fn new(robot: &Robot, revision: Revision, assessment: Assessment) -> Self {
        let compiled = assessment.built.as_ref().map(|it| (Arc::new(it.program.clone()), robot.texture_list()));
        let tree = assessment.built.as_ref().map(|it| PlaneTree::of(&it.program, robot, &it.planes));
        Self { revision, assessment, compiled, tree: tree.unwrap_or_default() }
    }

    /// The joints' planes in order of use.
    pub fn planes(&self) -> &[JointPlane] {
        self.assessment.built.as_ref().map_or(&[], |built| &built.planes)
    }
}

/// What a job is working out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    QuickOrder,
    Assess,
}

impl Task {
    fn run(self, robot: &Robot, options: &check::Options, progress: &Progress) -> Option<Assessment> {
        if self == Self::QuickOrder {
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
    /// A quick order for a later revision than the verdict's. Its assessment holds only the compiled model.
    quick_order: Option<Arc<Verdict>>,
    /// The last verdict on a committed robot, which outlasts those on previews.
    committed: Option<Arc<Verdict>>,
    job: Option<(Task, Job<Option<Verdict>>)>,
    asked: Option<(Revision, check::Options)>,
    /// The game whose bitmaps the last job was started with.
    game: Arc<Game>,
    failed: bool,
}

impl BackgroundCheck {
    /// Collects a finished result and starts on the newest revision. Returns whether the verdict changed. With `live`,
    /// the previews of a gesture get a quick order too, and are assessed if the gesture pauses.
    pub fn update(
        &mut self,
        document: &Document,
        game: &Arc<Game>,
        options: &check::Options,
        live: bool,
        waker: &Waker,
    ) -> bool {
        let mut changed = false;
        let mut next = None;
        if let Some((task, job)) = &self.job {
            match (*task, job.poll()) {
                (_, Poll::Running) => {}
                (Task::QuickOrder, Poll::Done(quick_order)) => {
                    self.quick_order = quick_order.map(Arc::new).or(self.quick_order.take());
                    self.job = None;
                    next = Some(Task::Assess);
                }
                (Task::Assess, Poll::Done(verdict)) => {
                    self.verdict = verdict.map(Arc::new);
                    self.quick_order = None;
                    self.job = None;
                    changed = true;
                }
                (_, Poll::Failed) => {
                    *self = Self { asked: self.asked.take(), game: game.clone(), failed: true, ..Self::default() };
                    changed = true;
                }
            }
        }
        let of_committed = self.verdict.as_ref().filter(|it| it.revision == document.committed_revision());
        self.committed = of_committed.cloned().or(self.committed.take());
        let (robot, revision) = match live {
            true => (document.robot(), document.revision()),
            false => (&document.committed().robot, document.committed_revision()),
        };
        if !Arc::ptr_eq(&self.game, game) {
            self.game = game.clone();
            self.asked = None;
        }
        let wanted = Some((revision, options.clone()));
        let is_ordering = matches!(self.job, Some((Task::QuickOrder, _)));
        // During a gesture each quick compile is allowed to finish. Restarting it with every move would show no order
        // at all.
        if self.asked != wanted && !(is_ordering && document.is_previewing()) {
            self.asked = wanted;
            self.failed = false;
            next = Some(Task::QuickOrder);
        }
        if let Some(task) = next {
            let mut robot = robot.clone();
            game.mark_bitmap_holes(&mut robot);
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
    pub(crate) fn before_and_after(&self, document: &Document) -> [Option<&Assessment>; 2] {
        let verdicts = [(&self.committed, document.committed_revision()), (&self.verdict, document.revision())];
        verdicts.map(|(verdict, revision)| Some(&verdict.as_ref().filter(|it| it.revision == revision)?.assessment))
    }

    /// The newest draw order: the verdict's, or a quick one whose assessment holds only the compiled model.
    pub(crate) fn newest_order(&self) -> Option<&Arc<Verdict>> {
        self.quick_order.as_ref().or(self.verdict.as_ref())
    }

    /// Whether the compiler is at work.
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// The stage that the compiler has reached, as [`Job::stage`] gives it.
    pub fn stage(&self) -> Option<(&'static str, f32)> {
        self.job.as_ref().and_then(|(_, job)| job.stage())
    }

    /// Whether the compiler panicked on the latest revision.
    pub(crate) fn has_failed(&self) -> bool {
        self.failed
    }

    /// Stops until the next edit, or until [`restart`](Self::restart).
    pub fn cancel(&mut self) {
        self.job = None;
    }

    /// Assesses the robot again.
    pub(crate) fn restart(&mut self) {
        self.asked = None;
    }
}
