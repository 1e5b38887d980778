//! Move, rotate and scale, by key, by gizmo or by dragging the selection.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DMat3, DVec3};

use super::axes::{Lock, own_axes};
use super::drag::{self, Typed};
use super::{Flow, Guides, Input, Pointer, Tool, ToolContext};
use crate::edit::{ChunkRef, Document, Item, Level, Outcome, Repeat, State, ops};
use crate::geometry::tolerance::NOISE;
use crate::geometry::{Bounds, Plane, Ray, polygon};
use crate::model::{PointId, Pose, SubmodelId};

const ANGLE_STEP: f64 = 5.0;
const SCALE_STEP: f64 = 0.1;
/// The first reach of proportional editing as a share of the robot's radius, and how much each key press changes it.
const FIRST_REACH: f64 = 0.5;
const REACH_GROWTH: f64 = 1.25;
const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

/// The three kinds of transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TransformKind {
    /// Moves along a line or in a plane.
    #[default]
    Move,
    /// Rotates about the middle of the selection.
    Rotate,
    /// Scales from the middle of the selection.
    Scale,
}

impl TransformKind {
    /// The centre of this transform for a selection with these bounds. A single submodel turns about its pivot, as in
    /// the game.
    pub fn centre(self, state: &State, bounds: Bounds) -> DVec3 {
        match state.selection.single() {
            Some(Item::Submodel(part)) if self != Self::Move => state.robot[part].joint.pivot,
            _ => bounds.centre(),
        }
    }
}

/// Transforms the selection.
#[derive(Debug)]
pub struct Transform {
    motion: TransformKind,
    lock: Lock,
    /// The selection's own axes and their name, while the transform is locked to those instead of the model's.
    own_axes: Option<(DMat3, &'static str)>,
    typed: Typed,
    centre: DVec3,
    moving: BTreeMap<ChunkRef, BTreeSet<PointId>>,
    start: Option<Pointer>,
    /// The selected point that snaps to others.
    leader: DVec3,
    is_drag: bool,
    is_copy: bool,
    /// The joint that it turns in a pose, instead of moving the selection.
    joint: Option<(Pose, SubmodelId)>,
    /// How far unselected points follow, or 0 if they stay.
    reach: f64,
    /// The edit that is being previewed.
    edit: Option<Repeat>,
    reading: String,
    guides: Guides,
}

impl Transform {
    /// A transform that follows the pointer until a click.
    pub fn new(document: &Document, motion: TransformKind) -> Outcome<Self> {
        let state = document.committed();
        let bounds = state.selection_bounds(|part| document.rules.plane(state, part));
        if bounds.is_empty() {
            return Err("Select something first.".into());
        }
        let centre = motion.centre(state, bounds);
        let (typed, start, is_drag, is_copy, reading, guides) = Default::default();
        let moving = state.selection.points(&state.robot);
        Ok(Self {
            motion,
            lock: Lock::Free,
            own_axes: None,
            typed,
            centre,
            moving,
            start,
            leader: centre,
            is_drag,
            is_copy,
            joint: None,
            reach: 0.0,
            edit: None,
            reading,
            guides,
        })
    }

    /// Turns the active submodel's joint in a pose.
    pub(crate) fn posing(document: &Document, pose: Pose) -> Outcome<Self> {
        let skeleton = document.committed().robot.skeleton();
        let part = document.committed().active;
        skeleton[part].parent.ok_or(ops::ROOT_IS_STILL)?;
        let centre =
            skeleton.motions(&skeleton.angles(Some(pose)))[part.index()].transform_point3(skeleton[part].pivot);
        Ok(Self { centre, joint: Some((pose, part)), ..Self::new(document, TransformKind::Rotate)? })
    }

    /// Follows the pointer from `start` until the button comes up.
    pub(crate) fn dragged(self, lock: Lock, start: &Pointer, document: &Document) -> Self {
        let mut tool = Self { lock, is_drag: true, ..self };
        tool.begin(start, document);
        tool
    }

    /// Moves a copy, and leaves the selection itself.
    pub(crate) fn copying(self) -> Self {
        Self { is_copy: true, ..self }
    }

    fn begin(&mut self, pointer: &Pointer, document: &Document) -> Pointer {
        let robot = &document.committed().robot;
        let gap = |point: &DVec3| pointer.view.project(*point).map_or(f64::INFINITY, |at| at.distance(pointer.place));
        let points = self.moving.iter().flat_map(|(&at, ids)| ids.iter().map(move |&id| robot[at][id]));
        self.leader = points.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(self.centre);
        *self.start.insert(*pointer)
    }

    fn axes(&self) -> DMat3 {
        self.own_axes.map_or(DMat3::IDENTITY, |own| own.0)
    }

    fn name(&self) -> &'static str {
        match self.joint {
            Some(_) => "Pose joint",
            None if self.is_copy => "Duplicate",
            None => ["Move", "Rotate", "Scale"][self.motion as usize],
        }
    }

    fn offset(&mut self, start: &Pointer, pointer: &Pointer, context: &ToolContext) -> DVec3 {
        let axes = self.axes();
        let mask = self.lock.mask();
        if let Some(distance) = self.typed.value() {
            return axes * if self.lock == Lock::Free { DVec3::X } else { mask } * distance;
        }
        let is_still = |item| match item {
            Item::Point(at, id) => self.is_copy || self.moving.get(&at).is_none_or(|ids| !ids.contains(&id)),
            _ => false,
        };
        let snaps = context.snapping.points && !pointer.control;
        let target =
            snaps.then(|| context.picker.nearest(&pointer.view, pointer.place, Level::Point, is_still)).flatten();
        if let Some((_, target)) = target {
            self.guides.dots.push(target);
            return axes * (axes.transpose() * (target - self.leader) * mask);
        }
        let in_plane =
            |normal| axes.transpose() * drag::across(&Plane::new(normal, self.centre), self.centre, start, pointer);
        let travel = match self.lock {
            Lock::Free => in_plane(pointer.view.camera.forward()),
            Lock::Plane(axis) => in_plane(axes.col(axis)) * mask,
            Lock::Axis(axis) => {
                mask * drag::along(&Ray { origin: self.centre, direction: axes.col(axis) }, start, pointer)
            }
        };
        axes * travel.map(|distance| context.snapping.round(distance, context.snapping.step(), pointer))
    }

    fn measure(&mut self, start: &Pointer, pointer: &Pointer, context: &ToolContext) -> Repeat {
        let arm = |it: &Pointer| it.place - it.view.project(self.centre).unwrap_or(it.view.size / 2.0);
        let from = arm(start);
        let to = arm(pointer);
        let forward = pointer.view.camera.forward();
        let centre = self.centre;
        let about_centre =
            move |linear| DAffine3::from_translation(centre) * linear * DAffine3::from_translation(-centre);
        let edit = match self.motion {
            TransformKind::Move => {
                let offset = self.offset(start, pointer, context);
                let typed = self.typed.value().map(|_| self.typed.show(0.0));
                self.reading = typed.unwrap_or_else(|| offset.to_array().map(drag::number).join(", "));
                let numbers = AXIS_NAMES.into_iter().zip(offset.to_array()).collect();
                return self
                    .edit_by(numbers, context, |numbers| DAffine3::from_translation(DVec3::from_slice(numbers)));
            }
            TransformKind::Rotate => {
                let axis =
                    if let Lock::Axis(axis) | Lock::Plane(axis) = self.lock { self.axes().col(axis) } else { -forward };
                let swept = -libm::atan2(from.perp_dot(to), from.dot(to)).to_degrees() * axis.dot(forward).signum();
                let degrees = self.typed.value().unwrap_or(context.snapping.round(swept, ANGLE_STEP, pointer));
                self.reading = format!("{}°", self.typed.show(degrees));
                let turn =
                    move |numbers: &[f64]| about_centre(DAffine3::from_axis_angle(axis, numbers[0].to_radians()));
                self.edit_by(vec![("Degrees", degrees)], context, turn)
            }
            TransformKind::Scale => {
                // The starting distance has a lower limit, because the ratio would leap if the drag began at the centre
                // itself.
                let ratio = 1.0 + (to.length() - from.length()) / from.length().max(40.0);
                let factor = self.typed.value().unwrap_or(context.snapping.round(ratio, SCALE_STEP, pointer));
                self.reading = format!("× {}", self.typed.show(factor));
                let axes = self.axes();
                let mask = self.lock.mask();
                self.edit_by(vec![("Factor", factor)], context, move |numbers| {
                    let stretch = DMat3::from_diagonal(DVec3::ONE + mask * (numbers[0] - 1.0));
                    about_centre(DAffine3::from_mat3(axes * stretch * axes.transpose()))
                })
            }
        };
        self.guides.lines.push(([self.centre, pointer.view.unproject(pointer.place, self.centre)], None));
        edit
    }

    /// The edit that makes the `motion` of these numbers. Where nearby points can follow, their reach is the last number.
    fn edit_by(
        &self,
        mut numbers: Vec<(&'static str, f64)>,
        context: &ToolContext,
        motion: impl Fn(&[f64]) -> DAffine3 + Send + Sync + 'static,
    ) -> Repeat {
        let Self { is_copy, joint, .. } = *self;
        let count = numbers.len();
        numbers.extend(self.can_be_proportional(context).then_some(("Reach", self.reach)));
        Repeat::new(&numbers, move |draft, numbers| {
            let motion = motion(numbers);
            match joint {
                _ if is_copy => ops::duplicate(draft, &motion),
                _ if motion.abs_diff_eq(DAffine3::IDENTITY, NOISE) => Ok(()),
                Some((pose, part)) => ops::turn_joint(draft, pose, part, motion.matrix3),
                None => ops::transform_proportionally(draft, &motion, numbers.get(count).copied().unwrap_or(0.0)),
            }
        })
    }

    fn can_be_proportional(&self, context: &ToolContext) -> bool {
        context.document.committed().level < Level::Chunk
            && !self.moving.is_empty()
            && !self.is_copy
            && self.joint.is_none()
    }
}

impl Tool for Transform {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        match input {
            Input::Confirm => return self.typed.finish(context, self.name()),
            Input::Press if !self.is_drag => return self.typed.finish(context, self.name()),
            Input::Release if self.is_drag => return self.typed.finish(context, self.name()),
            Input::Key(letter @ 'x'..='z') => {
                let axis = letter as usize - 'x' as usize;
                let wanted = if pointer.shift { Lock::Plane(axis) } else { Lock::Axis(axis) };
                // Pressing an axis key locks to the model's axis. Pressing it again locks to the selection's own, and a
                // third press unlocks.
                (self.lock, self.own_axes) = match (self.lock == wanted, self.own_axes) {
                    (true, None) if self.joint.is_none() => (wanted, Some(own_axes(context.document.committed()))),
                    (true, _) => (Lock::Free, None),
                    (false, _) => (wanted, None),
                };
            }
            Input::Key('o') if self.can_be_proportional(context) => {
                let first = context.document.committed().robot.bounds().radius() * FIRST_REACH;
                self.reach = if self.reach > 0.0 { 0.0 } else { first };
            }
            Input::Key('[') => self.reach /= REACH_GROWTH,
            Input::Key(']') => self.reach *= REACH_GROWTH,
            _ => self.typed.feed(input),
        }
        let start = self.start.unwrap_or_else(|| self.begin(pointer, context.document));
        let reach = pointer.view.camera.distance / 2.0;
        let locked = (0..3).filter(|&axis| self.lock != Lock::Free && self.lock.mask()[axis] > 0.0);
        let line = |axis: usize| ([-reach, reach].map(|far| self.centre + self.axes().col(axis) * far), Some(axis));
        self.guides = Guides { lines: locked.map(line).collect(), ..Guides::default() };
        if self.reach > 0.0 {
            let circle = polygon::circle(self.centre, pointer.view.camera.forward(), self.reach, 48);
            self.guides.lines.extend(polygon::edges(&circle).map(|(from, to)| ([from, to], None)));
        }
        let edit = self.measure(&start, pointer, context);
        self.typed.preview(context, |draft| edit.apply(draft));
        self.edit = Some(edit);
        Flow::Continue
    }

    fn repeat(&self) -> Option<Repeat> {
        self.edit.clone()
    }

    fn status(&self) -> String {
        let kind = self.own_axes.map(|own| format!("{} ", own.1)).unwrap_or_default();
        let lock = match self.lock {
            Lock::Free => String::new(),
            Lock::Axis(axis) => format!(" on {kind}{}", AXIS_NAMES[axis]),
            Lock::Plane(axis) => format!(" but not on {kind}{}", AXIS_NAMES[axis]),
        };
        format!("{}{lock}: {}", self.name(), self.reading)
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        const HINTS: [(&str, &str); 7] = [
            ("Click", "confirm"),
            ("X Y Z", "lock to axis; twice, its own"),
            ("Shift+X Y Z", "lock to plane"),
            ("0-9", "type a value"),
            ("O [ ]", "proportional, its reach"),
            ("Ctrl", "snap or not"),
            ("Esc", "cancel"),
        ];
        &HINTS[usize::from(self.is_drag)..]
    }

    fn keeps_pose(&self) -> bool {
        self.joint.is_some()
    }

    fn guides(&self) -> Guides {
        self.guides.clone()
    }
}
