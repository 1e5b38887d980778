//! A robot with its history.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::image_patch::{ImagePatch, restore_images, take_patches};
use super::{Draft, Outcome, Rules, State};
use crate::model::Robot;

/// Names one version of something. No two versions share one, even in different documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(u64);

impl Revision {
    fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Debug)]
struct Version {
    state: State,
    /// Names this version of the robot alone.
    revision: Revision,
    /// Names this version of the whole state, with what is selected and hidden.
    stamp: Revision,
}

/// A version in the history. Of its images it keeps only how they differ from those of the version one step nearer to
/// the present.
#[derive(Debug)]
struct Step {
    name: String,
    version: Version,
    patches: Vec<ImagePatch>,
}

impl Step {
    fn new(name: &str, mut version: Version, nearer: &Version) -> Self {
        let patches = take_patches(&mut version.state.robot, &nearer.state.robot);
        Self { name: name.into(), version, patches }
    }
}

/// A robot being edited. Each undo step keeps a whole [`State`], which shares all that did not change.
#[derive(Debug)]
pub struct Document {
    /// The rules that every edit must keep, such as symmetry.
    pub rules: Rules,
    current: Version,
    preview: Option<Version>,
    undone: Vec<Step>,
    done: Vec<Step>,
    saved: Option<Revision>,
}

impl Document {
    /// A document with no history and nothing to save.
    pub fn new(robot: Robot) -> Self {
        let revision = Revision::fresh();
        Self {
            rules: Rules::default(),
            current: Version { state: State::new(robot), revision, stamp: revision },
            preview: None,
            undone: Vec::new(),
            done: Vec::new(),
            saved: Some(revision),
        }
    }

    fn shown(&self) -> &Version {
        self.preview.as_ref().unwrap_or(&self.current)
    }

    /// The state to show: the preview, if there is one.
    pub fn state(&self) -> &State {
        &self.shown().state
    }

    /// The robot to show.
    pub fn robot(&self) -> &Robot {
        &self.state().robot
    }

    /// The state that every preview starts from.
    pub(crate) fn committed(&self) -> &State {
        &self.current.state
    }

    /// Changes whenever the shown robot does.
    pub(crate) fn revision(&self) -> Revision {
        self.shown().revision
    }

    /// Changes whenever the committed robot does.
    pub fn committed_revision(&self) -> Revision {
        self.current.revision
    }

    /// Changes whenever anything in the shown state does.
    pub(crate) fn stamp(&self) -> Revision {
        self.shown().stamp
    }

    /// Changes whenever anything in the committed state does.
    pub(crate) fn committed_stamp(&self) -> Revision {
        self.current.stamp
    }

    /// Whether a gesture has changed something that is not committed yet.
    pub fn is_previewing(&self) -> bool {
        self.preview.is_some()
    }

    /// Shows what `operation` makes of the committed state. If it is refused, the last preview stays.
    pub(crate) fn preview(&mut self, operation: impl FnOnce(&mut Draft) -> Outcome) -> Outcome {
        let state = Draft::run(&self.current.state, &self.rules, operation)?;
        self.show(state);
        Ok(())
    }

    /// Shows a state that [`Draft::run`] made from the committed one.
    pub fn show(&mut self, state: State) {
        let same = [&self.current, self.shown()].into_iter().find(|known| is_same(&known.state.robot, &state.robot));
        let stamp = Revision::fresh();
        self.preview = Some(Version { revision: same.map_or(stamp, |it| it.revision), state, stamp });
    }

    /// Makes the preview an undo step of this name, unless it left the robot as it was.
    pub fn commit(&mut self, name: &str) {
        let Some(version) = self.preview.take() else { return };
        let before = std::mem::replace(&mut self.current, version);
        if before.revision != self.current.revision {
            self.done.push(Step::new(name, before, &self.current));
            self.undone.clear();
        }
    }

    /// Drops the preview.
    pub fn cancel(&mut self) {
        self.preview = None;
    }

    /// Makes one whole edit.
    pub fn edit(&mut self, name: &str, operation: impl FnOnce(&mut Draft) -> Outcome) -> Outcome {
        self.cancel();
        self.preview(operation)?;
        self.commit(name);
        Ok(())
    }

    /// Changes what is selected or hidden, which is no undo step. `change` must leave the robot alone.
    pub fn select(&mut self, change: impl FnOnce(&mut State)) {
        self.preview = None;
        change(&mut self.current.state);
        self.current.stamp = Revision::fresh();
    }

    /// The names of the steps that can be undone, oldest first.
    pub fn undo_names(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.done.iter().map(|step| step.name.as_str())
    }

    /// The names of the steps that can be redone, next first.
    pub(crate) fn redo_names(&self) -> impl Iterator<Item = &str> {
        self.undone.iter().rev().map(|step| step.name.as_str())
    }

    /// Takes back one step, and returns its name.
    pub fn undo(&mut self) -> Option<String> {
        let step = self.done.pop()?;
        let back = self.go_to(step);
        Some(self.undone.push_mut(back).name.clone())
    }

    /// Makes one undone step again, and returns its name.
    pub fn redo(&mut self) -> Option<String> {
        let step = self.undone.pop()?;
        let back = self.go_to(step);
        Some(self.done.push_mut(back).name.clone())
    }

    /// Makes a step's version the present one, and returns the step that leads back.
    fn go_to(&mut self, mut step: Step) -> Step {
        self.preview = None;
        restore_images(&mut step.version.state.robot, &step.patches, &self.current.state.robot);
        let left = std::mem::replace(&mut self.current, step.version);
        Step::new(&step.name, left, &self.current)
    }

    /// Whether the committed robot differs from the saved one.
    pub fn is_modified(&self) -> bool {
        self.saved != Some(self.current.revision)
    }

    /// Notes which revision is on disk, if any.
    pub(crate) fn set_saved(&mut self, revision: Option<Revision>) {
        self.saved = revision;
    }
}

/// Compares two robots without looking inside the chunks that they share, so that it costs no more than the edit did.
fn is_same(a: &Robot, b: &Robot) -> bool {
    let bare = |robot: &Robot| {
        let mut bare = robot.clone();
        bare.submodels.iter_mut().for_each(|part| part.chunks.clear());
        bare
    };
    a.chunks().count() == b.chunks().count()
        && a.chunks().zip(b.chunks()).all(|(a, b)| a.0 == b.0 && (Arc::ptr_eq(a.2, b.2) || a.2 == b.2))
        && bare(a) == bare(b)
}
