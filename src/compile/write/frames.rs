//! Turns a script into sequences of records, with the calls between submodels and each one's debris entry.
//!
//! A submodel whose polygons lie together gets the game's usual *body*: its point list, then its polygons, which
//! serves both the whole model and debris. One whose polygons are scattered among those of others has its points
//! defined in a *prelude*, and a second skeleton for debris that jumps to the same polygon records. They are never
//! copied, because DOS Descent 2 rewrites flat colours in place on its one walk from the start.

use std::collections::HashMap;

use glam::DVec3;

use super::layout::{Item, SequenceId, Sequences};
use super::round::PointList;
use crate::compile::face::points_of;
use crate::compile::script::{FaceId, Role, Script, Step, draws_in};
use crate::format::model_data::Record;
use crate::geometry::{Bounds, Plane};
use crate::model::{FixVec, Skeleton, SubmodelId};

/// A step in some submodel's frame.
enum Op {
    Draw(FaceId),
    /// `near` is a point on the plane among its faces: the rounded normal is truest there.
    Sort {
        plane: Plane,
        near: DVec3,
        branches: [Vec<Op>; 2],
    },
    Call(SubmodelId, Vec<Op>),
    /// A stretch of one submodel that has become a sequence.
    Run {
        owner: SubmodelId,
        sequence: SequenceId,
        role: Role,
    },
}

impl Op {
    /// Whether the whole model and debris both do all of it, so that it can be part of a run.
    fn is_shared(&self) -> bool {
        match self {
            Self::Draw(_) => true,
            Self::Sort { branches, .. } => branches.iter().flatten().all(Self::is_shared),
            Self::Call(..) | Self::Run { .. } => false,
        }
    }
}

pub struct Framer<'a> {
    script: &'a Script,
    skeleton: &'a Skeleton,
    offsets: &'a [FixVec],
    lists: &'a [PointList],
    /// By face.
    records: Vec<Vec<Record>>,
    sequences: Sequences,
    /// The sequence of each stretch of moved faces, by its first face.
    moved: HashMap<FaceId, SequenceId>,
    /// By submodel, how many places run its polygons.
    run_counts: Vec<usize>,
}

impl<'a> Framer<'a> {
    pub fn new(
        script: &'a Script,
        skeleton: &'a Skeleton,
        offsets: &'a [FixVec],
        lists: &'a [PointList],
        records: Vec<Vec<Record>>,
    ) -> Self {
        let (sequences, moved, run_counts) = (Sequences::default(), HashMap::new(), vec![0; lists.len()]);
        Self { script, skeleton, offsets, lists, records, sequences, moved, run_counts }
    }

    /// The sequences, the one that draws the whole model, and those that draw each submodel alone.
    pub fn frame(mut self) -> (Sequences, SequenceId, Vec<SequenceId>) {
        for stretch in self.script.moved_stretches() {
            let items = stretch.iter().flat_map(|&face| self.polygons(face)).collect();
            self.moved.insert(stretch[0], self.sequences.add(items));
        }
        let mut ops = self.ops(&self.script.steps, SubmodelId::ROOT);
        self.count_runs(&ops, SubmodelId::ROOT);
        self.gather_runs(&mut ops, SubmodelId::ROOT);

        let mut main = self.prelude(SubmodelId::ROOT);
        main.extend(self.items(&ops, SubmodelId::ROOT));
        let main = self.sequences.add(main);
        let entries = self.skeleton.ids().map(|id| {
            let mut items = Vec::from_iter((!self.has_body(id)).then(|| self.point_list(id)));
            items.extend(self.debris(&ops, id));
            self.sequences.add(items)
        });
        let entries = entries.collect();
        (self.sequences, main, entries)
    }

    /// The child of `frame` that holds all of a step, if one does.
    fn home(&self, step: &Step, frame: SubmodelId) -> Option<SubmodelId> {
        self.skeleton.lineage(self.script.frame_of(step)).find(|&above| self.skeleton[above].parent == Some(frame))
    }

    fn ops(&self, steps: &[Step], frame: SubmodelId) -> Vec<Op> {
        let op = |steps: &[Step]| match (self.home(&steps[0], frame), &steps[0]) {
            (Some(child), _) => Some(Op::Call(child, self.ops(steps, child))),
            (None, &Step::Draw { face, role: Role::Both }) => Some(Op::Draw(face)),
            (None, &Step::Draw { face, role }) => {
                self.moved.get(&face).map(|&sequence| Op::Run { owner: frame, sequence, role })
            }
            (None, Step::Sort { plane, branches, .. }) => {
                let faces = draws_in(steps).map(|(face, _)| &self.script[face]);
                let near = plane.project(points_of(faces).collect::<Bounds>().centre());
                Some(Op::Sort {
                    plane: *plane,
                    near,
                    branches: branches.each_ref().map(|steps| self.ops(steps, frame)),
                })
            }
        };
        let share_a_call =
            |a: &Step, b: &Step| self.home(a, frame).is_some_and(|home| self.home(b, frame) == Some(home));
        steps.chunk_by(share_a_call).filter_map(op).collect()
    }

    fn count_runs(&mut self, ops: &[Op], frame: SubmodelId) {
        for stretch in ops.chunk_by(|a, b| a.is_shared() && b.is_shared()) {
            match &stretch[0] {
                Op::Call(child, inner) => self.count_runs(inner, *child),
                sort @ Op::Sort { branches, .. } if !sort.is_shared() => {
                    branches.iter().for_each(|branch| self.count_runs(branch, frame));
                }
                Op::Draw(_) | Op::Sort { .. } | Op::Run { .. } => self.run_counts[frame.index()] += 1,
            }
        }
    }

    fn has_body(&self, id: SubmodelId) -> bool {
        self.run_counts[id.index()] == 1
    }

    /// Replaces each longest stretch that can be a run by one.
    fn gather_runs(&mut self, ops: &mut Vec<Op>, frame: SubmodelId) {
        let mut rest = std::mem::take(ops).into_iter().peekable();
        while let Some(mut op) = rest.next() {
            if op.is_shared() {
                let more = std::iter::from_fn(|| rest.next_if(Op::is_shared));
                let stretch: Vec<Op> = [op].into_iter().chain(more).collect();
                let mut items = Vec::from_iter(self.has_body(frame).then(|| self.point_list(frame)));
                items.extend(self.items(&stretch, frame));
                op = Op::Run { owner: frame, sequence: self.sequences.add(items), role: Role::Both };
            } else if let Op::Sort { branches, .. } = &mut op {
                branches.iter_mut().for_each(|branch| self.gather_runs(branch, frame));
            } else if let Op::Call(child, inner) = &mut op {
                self.gather_runs(inner, *child);
            }
            ops.push(op);
        }
    }

    fn polygons(&self, face: FaceId) -> impl Iterator<Item = Item> {
        self.records[face.index()].iter().cloned().map(Item::plain)
    }

    fn point_list(&self, id: SubmodelId) -> Item {
        let list = &self.lists[id.index()];
        Item::plain(Record::Points { first: list.first_slot as u16, points: list.points.clone() })
    }

    fn prelude(&mut self, id: SubmodelId) -> Vec<Item> {
        let mut items = Vec::from_iter((!self.has_body(id)).then(|| self.point_list(id)));
        for child in self.skeleton.children(id) {
            let inner = self.prelude(child);
            items.extend(self.call(child, inner));
        }
        items
    }

    fn call(&mut self, child: SubmodelId, items: Vec<Item>) -> Option<Item> {
        (!items.is_empty()).then(|| Item::call(child.0 as u16, self.offsets[child.index()], self.sequences.add(items)))
    }

    fn sort(&mut self, plane: &Plane, near: DVec3, frame: SubmodelId, branches: [Vec<Item>; 2]) -> Vec<Item> {
        if branches.iter().any(Vec::is_empty) {
            return branches.concat();
        }
        let [front, back] = branches.map(|items| self.sequences.add(items));
        vec![Item::sort(FixVec::nearest(plane.normal), self.lists[frame.index()].local(near), front, back)]
    }

    /// What draws `ops` as part of the whole model.
    fn items(&mut self, ops: &[Op], frame: SubmodelId) -> Vec<Item> {
        let mut items = Vec::new();
        for op in ops {
            match op {
                Op::Draw(face) => items.extend(self.polygons(*face)),
                Op::Run { sequence, role, .. } => items.extend((*role != Role::Debris).then(|| Item::run(*sequence))),
                Op::Sort { plane, near, branches } => {
                    let branches = branches.each_ref().map(|branch| self.items(branch, frame));
                    items.extend(self.sort(plane, *near, frame, branches));
                }
                Op::Call(child, inner) => {
                    let called = self.items(inner, *child);
                    items.extend(self.call(*child, called));
                }
            }
        }
        items
    }

    /// The runs of one submodel, with the planes that lie between them.
    fn debris(&mut self, ops: &[Op], id: SubmodelId) -> Vec<Item> {
        let mut items = Vec::new();
        for op in ops {
            match op {
                Op::Run { owner, sequence, role } if *owner == id && *role != Role::Whole => {
                    items.push(Item::run(*sequence))
                }
                Op::Run { .. } | Op::Draw(_) => {}
                Op::Call(_, inner) => items.extend(self.debris(inner, id)),
                Op::Sort { plane, near, branches } => {
                    let branches = branches.each_ref().map(|branch| self.debris(branch, id));
                    items.extend(self.sort(plane, *near, id, branches));
                }
            }
        }
        items
    }
}
