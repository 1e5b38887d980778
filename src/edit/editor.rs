//! A document together with the tool in use.

use std::cell::{Cell, Ref, RefCell};
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::paint::{Brush, Unwrapping};
use super::tools::{Flow, Input, Pointer, Proposal, Select, Snapping, Tool, ToolContext, TransformKind};
use super::{
    Animation, Document, Draft, EdgePath, Item, Job, Level, Outcome, Picker, Playback, Poll, Refusal, Repeat, Revision,
    State, Waker,
};
use crate::game::Game;
use crate::geometry::Bounds;
use crate::model::{MaterialId, Pose, Robot, SubmodelId};
use crate::report::{Problem, Progress};

/// An edit that is being made on another thread.
#[derive(Debug)]
struct SlowEdit {
    name: String,
    /// Whether the result is to be shown for approval first.
    is_proposal: bool,
    from: Revision,
    job: Job<Outcome<(State, Vec<Problem>)>>,
}

/// What the picker was last brought up to date with.
#[derive(Debug, PartialEq)]
struct PickerInputs {
    stamp: Revision,
    motions: Vec<DAffine3>,
    shows_guns: bool,
    x_ray: bool,
}

/// Everything that the window edits, and nothing of how it looks.
#[derive(Debug)]
pub struct Editor {
    /// The robot and its history.
    pub document: Document,
    /// How tools snap.
    pub snapping: Snapping,
    /// Why the last edit was not made. The session takes it and shows it to the user.
    pub refusal: Option<Refusal>,
    /// The notes and warnings from the last edit that ran on another thread.
    pub notes: Vec<Problem>,
    /// The pose in which the robot is shown and picked. Tools that work on the robot as built put this back to None.
    pub pose: Option<Pose>,
    /// What is being played, in place of the pose.
    pub playback: Option<Playback>,
    /// Whether guns are drawn and can be picked.
    pub shows_guns: bool,
    /// Whether surfaces are seen, picked and cut through.
    pub x_ray: bool,
    /// The game whose bitmaps and palette the paint mode uses.
    pub game: Arc<Game>,
    /// What the paint mode paints with.
    pub brush: Brush,
    /// How the robot is to be unwrapped.
    pub unwrapping: Unwrapping,
    tool: Option<Box<dyn Tool>>,
    /// The last operation of a tool, its name, and the revision of the robot that it left.
    last: Option<(&'static str, Repeat, Revision)>,
    slow: Option<SlowEdit>,
    picker: RefCell<Picker>,
    picker_inputs: RefCell<Option<PickerInputs>>,
    bounds: Cell<Option<(Revision, Bounds)>>,
}

impl Editor {
    /// An editor for this robot, with no history and no tool in use.
    pub fn new(robot: Robot) -> Self {
        let document = Document::new(robot);
        Self {
            picker: Picker::new(document.state()).into(),
            picker_inputs: RefCell::default(),
            document,
            snapping: Snapping::default(),
            refusal: None,
            notes: Vec::new(),
            pose: None,
            playback: None,
            shows_guns: false,
            x_ray: false,
            game: Arc::default(),
            brush: Brush::default(),
            unwrapping: Unwrapping::default(),
            tool: None,
            last: None,
            slow: None,
            bounds: Cell::default(),
        }
    }

    /// The state to show.
    pub fn state(&self) -> &State {
        self.document.state()
    }

    /// Shows a pose, or with None the robot as built.
    pub(crate) fn show_pose(&mut self, pose: Option<Pose>) {
        self.cancel();
        self.pose = pose;
        self.playback = None;
    }

    /// Starts to play something.
    pub(crate) fn play(&mut self, animation: Animation) {
        self.cancel();
        self.playback = Some(Playback::new(animation));
    }

    /// Whether the robot is being shown breaking apart.
    pub(crate) fn shows_debris(&self) -> bool {
        self.playback.as_ref().is_some_and(|playback| playback.animation == Animation::Debris)
    }

    /// While a pose is shown, that pose and the joint which Rotate turns in it.
    pub(crate) fn posed_joint(&self) -> Option<(Pose, SubmodelId)> {
        let is_posing = self.playback.is_none() && self.state().selection.has_geometry();
        self.pose.filter(|_| is_posing).map(|pose| (pose, self.state().active))
    }

    /// The kind of gizmo to show and its middle, given the kind that the user prefers. In a pose it turns a joint.
    pub fn gizmo(&self, preferred: Option<TransformKind>) -> Option<(TransformKind, DVec3)> {
        if let Some((_, part)) = self.posed_joint() {
            let pivot = self.motions()[part.index()].transform_point3(self.state().robot[part].joint.pivot);
            return (part != SubmodelId::ROOT).then_some((TransformKind::Rotate, pivot));
        }
        let bounds = Some(self.selection_bounds()).filter(|bounds| self.is_as_built() && !bounds.is_empty())?;
        preferred.map(|motion| (motion, motion.centre(self.state(), bounds)))
    }

    /// Whether the robot is shown in no pose, and stands still.
    pub(crate) fn is_as_built(&self) -> bool {
        self.pose.is_none() && self.playback.is_none()
    }

    /// Where the pose or the playback puts each submodel.
    pub fn motions(&self) -> Vec<DAffine3> {
        if let Some(playback) = &self.playback {
            return playback.motions(self.document.robot());
        }
        let skeleton = self.document.robot().skeleton();
        skeleton.motions(&skeleton.angles(self.pose))
    }

    /// The box round the selection, as built.
    pub fn selection_bounds(&self) -> Bounds {
        let state = self.state();
        let stamp = self.document.stamp();
        let known = self.bounds.get().filter(|known| known.0 == stamp).map(|known| known.1);
        let bounds = known.unwrap_or_else(|| state.selection_bounds(|part| self.document.rules.plane(state, part)));
        self.bounds.set(Some((stamp, bounds)));
        bounds
    }

    /// The picker, brought up to date with the committed state and the shown pose.
    pub(crate) fn picker(&self) -> Ref<'_, Picker> {
        let inputs = PickerInputs {
            stamp: self.document.committed_stamp(),
            motions: self.motions(),
            shows_guns: self.shows_guns,
            x_ray: self.x_ray,
        };
        if self.picker_inputs.borrow().as_ref() != Some(&inputs) {
            let mut picker = self.picker.borrow_mut();
            picker.follow(self.document.committed(), &inputs.motions);
            picker.set_pickable(self.shows_guns, self.x_ray);
            self.picker_inputs.replace(Some(inputs));
        }
        self.picker.borrow()
    }

    /// What a click would select or act on.
    pub(crate) fn hovered(&self, pointer: &Pointer) -> Option<Item> {
        match &self.tool {
            Some(tool) => tool.hovered(),
            None => Some(self.picker()).filter(|picker| !picker.is_busy())?.pick(&pointer.view, pointer.place),
        }
    }

    /// Makes one whole edit, and returns whether it was made.
    pub fn edit(&mut self, name: &str, operation: impl FnOnce(&mut Draft) -> Outcome) -> bool {
        self.cancel();
        self.refusal = self.document.edit(name, operation).err();
        self.refusal.is_none()
    }

    /// Starts an edit that may take a while. [`Editor::poll`] commits it.
    pub(crate) fn edit_slowly(
        &mut self,
        name: &str,
        waker: &Waker,
        operation: impl FnOnce(&mut Draft, &Progress) -> Outcome + Send + 'static,
    ) {
        self.cancel();
        self.notes.clear();
        let state = self.document.committed().clone();
        let rules = self.document.rules.clone();
        let job = Job::start(waker, move |progress| {
            let mut notes = Vec::new();
            let noted = |draft: &mut Draft| operation(draft, progress).map(|()| notes = draft.notes.clone());
            Ok((Draft::run(&state, &rules, noted)?, notes))
        });
        self.slow =
            Some(SlowEdit { name: name.into(), is_proposal: false, from: self.document.committed_revision(), job });
    }

    /// The name of the slow edit that is under way, and its [stage](Job::stage).
    pub fn slow_edit(&self) -> Option<(&str, Option<(&'static str, f32)>)> {
        self.slow.as_ref().map(|slow| (slow.name.as_str(), slow.job.stage()))
    }

    /// Commits a slow edit that has finished.
    pub fn poll(&mut self) {
        let outcome = match self.slow.as_ref().map_or(Poll::Running, |slow| slow.job.poll()) {
            Poll::Running => return,
            Poll::Done(outcome) => outcome,
            Poll::Failed => Err("That failed through a fault in Matcen. The robot is unchanged.".into()),
        };
        let Some(slow) = self.slow.take().filter(|slow| slow.from == self.document.committed_revision()) else {
            return;
        };
        match outcome {
            Ok((state, notes)) => {
                // The paint mode goes on after a fill that it has handed to another thread.
                self.tool.take_if(|tool| !tool.is_painting());
                self.notes = notes;
                self.document.show(state);
                match slow.is_proposal {
                    true => self.tool = Some(Box::new(Proposal { name: slow.name })),
                    false => self.document.commit(&slow.name),
                }
            }
            Err(refusal) => self.refusal = Some(refusal),
        }
    }

    /// The tool in use.
    pub fn tool(&self) -> Option<&dyn Tool> {
        self.tool.as_deref()
    }

    /// Starts the tool that `make` builds for the document, or keeps the refusal if it builds none.
    pub fn start<T: Tool + 'static>(&mut self, make: impl FnOnce(&Document) -> Outcome<T>) {
        self.cancel();
        match make(&self.document) {
            Ok(tool) => {
                self.show_pose(self.pose.filter(|_| tool.keeps_pose()));
                self.tool = Some(Box::new(tool) as _);
                self.refusal = None;
            }
            Err(refusal) => self.refusal = Some(refusal),
        }
    }

    /// Works out an edit on another thread and previews it. Enter then makes it an undo step of this name.
    pub(crate) fn propose(
        &mut self,
        name: &str,
        waker: &Waker,
        operation: impl FnOnce(&mut Draft, &Progress) -> Outcome + Send + 'static,
    ) {
        self.edit_slowly(name, waker, operation);
        self.slow.iter_mut().for_each(|slow| slow.is_proposal = true);
    }

    /// Whether an edit is being shown for approval.
    pub(crate) fn is_proposing(&self) -> bool {
        self.tool().is_some_and(Tool::is_proposal)
    }

    /// Selects the loop or ring through the edge under the pointer. With Shift, it is added to the selection.
    pub(crate) fn select_edge_path(&mut self, pointer: &Pointer, path: EdgePath) {
        let Some((at, ends)) = self.picker().edge_at(&pointer.view, pointer.place) else { return };
        self.document.select(|state| {
            if state.level >= Level::Chunk {
                state.selection = Default::default();
                state.level = Level::Edge;
            }
            let kept = state.selection.iter().filter(|item| pointer.shift && item.level().is_some());
            state.select(kept.chain(state.edge_path_through(at, ends, path)).collect::<Vec<_>>());
        });
    }

    /// Hands input to the tool. With none in use, a press starts selecting.
    pub fn feed(&mut self, input: Input, pointer: &Pointer) {
        self.feed_from(None, input, pointer);
    }

    /// Whether the paint mode is the tool in use.
    pub fn is_painting(&self) -> bool {
        self.tool().is_some_and(Tool::is_painting)
    }

    /// Hands the paint mode input from over a material's texture. The pointer's place is in texture coordinates.
    pub fn feed_on_texture(&mut self, material: MaterialId, input: Input, pointer: &Pointer) {
        if self.is_painting() {
            self.feed_from(Some(material), input, pointer);
        }
    }

    fn feed_from(&mut self, texture: Option<MaterialId>, input: Input, pointer: &Pointer) {
        // A second stroke would start from the robot without the first, and so replace it.
        if let Some(slow) = self.slow.as_ref().filter(|_| self.is_painting()) {
            if input == Input::Press {
                self.refusal = Some(format!("{} is still being painted. Draw again in a moment.", slow.name).into());
            }
            return;
        }
        let may_move = self.is_as_built();
        let idle = || (input == Input::Press).then(|| Box::new(Select::new(pointer, may_move)) as _);
        let Some(mut tool) = self.tool.take().or_else(idle) else { return };
        self.picker();
        let mut context = ToolContext {
            document: &mut self.document,
            picker: self.picker.get_mut(),
            snapping: self.snapping,
            pose: self.pose,
            game: &self.game,
            brush: &mut self.brush,
            texture,
            refusal: None,
            deferred: None,
        };
        let flow = tool.feed(input, pointer, &mut context);
        self.refusal = context.refusal.or(self.refusal.take());
        if let Some((name, edit)) = context.deferred {
            let waker: Waker = Arc::new(|| ());
            self.edit_slowly(name, &waker, |draft, _| edit(draft));
        }
        match flow {
            Flow::Continue => self.tool = Some(tool),
            Flow::Commit(name) => {
                let before = self.document.committed_revision();
                self.document.commit(name);
                let after = self.document.committed_revision();
                self.last = tool.repeat().filter(|_| after != before).map(|repeat| (name, repeat, after));
            }
            Flow::Done => {}
            Flow::Then(next) => {
                self.tool = Some(next);
                self.feed(Input::Move, pointer);
            }
        }
    }

    /// The name and the numbers of the last operation, for as long as they can be changed.
    pub fn last_operation(&self) -> Option<(&'static str, &Repeat)> {
        let is_last =
            |revision| revision == self.document.committed_revision() && self.document.redo_names().next().is_none();
        let (name, repeat, _) = self.last.as_ref().filter(|last| is_last(last.2) && self.tool.is_none())?;
        Some((name, repeat))
    }

    /// Makes the last operation again with one number changed, in place of its undo step. If that is refused or would
    /// change nothing, the step stays as it was.
    pub fn change_last_operation(&mut self, index: usize, value: f64) {
        let Some((name, mut repeat)) = self.last_operation().map(|(name, repeat)| (name, repeat.clone())) else {
            return;
        };
        repeat.numbers.get_mut(index).into_iter().for_each(|number| number.1 = value);
        self.document.undo();
        let before = self.document.committed().clone();
        self.refusal = self.document.edit(name, |draft| repeat.apply(draft)).err();
        if self.document.redo_names().next().is_some() {
            self.document.select(|state| *state = before);
            self.document.redo();
        } else {
            self.last = Some((name, repeat, self.document.committed_revision()));
        }
    }

    /// Ends the tool in use, and drops its preview. Returns whether there was anything to cancel.
    pub fn cancel(&mut self) -> bool {
        let was_busy = self.tool.take().is_some() | self.slow.take().is_some() | self.document.is_previewing();
        self.document.cancel();
        was_busy
    }
}
