//! Turns the draw order into sequences of records, with the calls between submodels and each one's debris entry.
//!
//! A submodel whose polygons lie together gets the game's usual *body*: its point list, then its polygons, which
//! serves both the whole model and debris. One whose polygons are scattered among those of others has its points
//! defined in a *prelude*, and a second skeleton for debris that jumps to the same polygon records. They are never
//! copied, because DOS Descent 2 rewrites flat colours in place on its one walk from the start. The prelude also
//! paints the early faces, which keep their places in the order only as debris.

use glam::DVec3;

use super::layout::{Item, SequenceId, Sequences};
use super::round::PointList;
use crate::compile::face::{Node, faces_in, points_of};
use crate::format::model_data::Record;
use crate::geometry::{Bounds, Plane};
use crate::model::{FixVec, Skeleton, SubmodelId};

/// A step in some submodel's frame.
enum Op {
    Draw {
        records: Vec<Record>,
        early: bool,
    },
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
        early: bool,
    },
}

impl Op {
    /// If it could be part of a run, whether that would be an early one.
    fn kind_of_run(&self) -> Option<bool> {
        match self {
            Self::Draw { early, .. } | Self::Run { early, .. } => Some(*early),
            Self::Sort { branches, .. } => {
                let mut kinds = branches.iter().flatten().map(Self::kind_of_run);
                let first = kinds.next()?;
                first.filter(|_| kinds.all(|kind| kind == first))
            }
            Self::Call(..) => None,
        }
    }
}

pub struct Framer<'a> {
    skeleton: &'a Skeleton,
    offsets: &'a [FixVec],
    lists: &'a [PointList],
    /// The records of each face, in the order of the tree.
    records: std::vec::IntoIter<Vec<Record>>,
    sequences: Sequences,
    /// By submodel, whether each of its runs is early.
    runs: Vec<Vec<bool>>,
    /// By submodel, what runs its early faces.
    early_runs: Vec<Vec<Item>>,
}

impl<'a> Framer<'a> {
    pub fn new(
        skeleton: &'a Skeleton,
        offsets: &'a [FixVec],
        lists: &'a [PointList],
        records: Vec<Vec<Record>>,
    ) -> Self {
        let (runs, early_runs) = (vec![Vec::new(); lists.len()], vec![Vec::new(); lists.len()]);
        Self {
            skeleton,
            offsets,
            lists,
            records: records.into_iter(),
            sequences: Sequences::default(),
            runs,
            early_runs,
        }
    }

    /// The sequences, the one that draws the whole model, and those that draw each submodel alone.
    pub fn frame(mut self, tree: &[Node]) -> (Sequences, SequenceId, Vec<SequenceId>) {
        let mut ops = self.ops(tree, SubmodelId::ROOT);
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

    /// The child of `frame` that holds all of a node, if one does.
    fn home(&self, node: &Node, frame: SubmodelId) -> Option<SubmodelId> {
        let branch_of = |id| self.skeleton.lineage(id).find(|&above| self.skeleton[above].parent == Some(frame));
        let mut owners = faces_in(std::slice::from_ref(node)).map(|face| branch_of(face.style.submodel));
        let first = owners.next()?;
        first.filter(|_| owners.all(|owner| owner == first))
    }

    fn ops(&mut self, nodes: &[Node], frame: SubmodelId) -> Vec<Op> {
        let (mut ops, mut rest) = (Vec::new(), nodes);
        while let Some(node) = rest.first() {
            let mut taken = 1;
            ops.push(match (self.home(node, frame), node) {
                (Some(child), _) => {
                    taken = rest.iter().take_while(|node| self.home(node, frame) == Some(child)).count();
                    Op::Call(child, self.ops(&rest[..taken], child))
                }
                (None, Node::Face(face)) => {
                    Op::Draw { records: self.records.next().unwrap_or_default(), early: face.style.early }
                }
                (None, Node::Sort { plane, front, back }) => {
                    let near = plane.project(points_of(faces_in(&rest[..1])).collect::<Bounds>().centre());
                    Op::Sort { plane: *plane, near, branches: [self.ops(front, frame), self.ops(back, frame)] }
                }
            });
            rest = &rest[taken..];
        }
        ops
    }

    fn count_runs(&mut self, ops: &[Op], frame: SubmodelId) {
        for stretch in ops.chunk_by(|a, b| a.kind_of_run().is_some() && a.kind_of_run() == b.kind_of_run()) {
            match (stretch[0].kind_of_run(), &stretch[0]) {
                (Some(early), _) => self.runs[frame.index()].push(early),
                (None, Op::Sort { branches, .. }) => branches.iter().for_each(|branch| self.count_runs(branch, frame)),
                (None, Op::Call(child, inner)) => self.count_runs(inner, *child),
                (None, Op::Draw { .. } | Op::Run { .. }) => {}
            }
        }
    }

    fn has_body(&self, id: SubmodelId) -> bool {
        self.runs[id.index()] == [false]
    }

    /// Replaces each longest stretch that can be a run by one.
    fn gather_runs(&mut self, ops: &mut Vec<Op>, frame: SubmodelId) {
        let mut rest = std::mem::take(ops).into_iter().peekable();
        while let Some(mut op) = rest.next() {
            if let Some(early) = op.kind_of_run() {
                let more = std::iter::from_fn(|| rest.next_if(|op| op.kind_of_run() == Some(early)));
                let stretch: Vec<Op> = [op].into_iter().chain(more).collect();
                let mut items = Vec::from_iter(self.has_body(frame).then(|| self.point_list(frame)));
                items.extend(self.items(&stretch, frame));
                let sequence = self.sequences.add(items);
                self.early_runs[frame.index()].extend(early.then(|| Item::run(sequence)));
                op = Op::Run { owner: frame, sequence, early };
            } else if let Op::Sort { branches, .. } = &mut op {
                branches.iter_mut().for_each(|branch| self.gather_runs(branch, frame));
            } else if let Op::Call(child, inner) = &mut op {
                self.gather_runs(inner, *child);
            }
            ops.push(op);
        }
    }

    fn point_list(&self, id: SubmodelId) -> Item {
        let list = &self.lists[id.index()];
        Item::plain(Record::Points { first: list.first_slot as u16, points: list.points.clone() })
    }

    fn prelude(&mut self, id: SubmodelId) -> Vec<Item> {
        let mut items = Vec::from_iter((!self.has_body(id)).then(|| self.point_list(id)));
        items.append(&mut self.early_runs[id.index()]);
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
                Op::Draw { records, .. } => items.extend(records.iter().cloned().map(Item::plain)),
                Op::Run { sequence, early, .. } => items.extend((!early).then(|| Item::run(*sequence))),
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
                Op::Run { owner, sequence, .. } if *owner == id => items.push(Item::run(*sequence)),
                Op::Run { .. } | Op::Draw { .. } => {}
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
