//! Turns the draw order into sequences of records, with the calls between submodels and each one's debris entry.
//!
//! A submodel whose polygons lie together gets the game's usual *body*: its point list, then its polygons, which
//! serves both the whole model and debris. One whose polygons are scattered among those of others has its points
//! defined ahead, and a second skeleton for debris that jumps to the same polygon records. They are never copied,
//! because DOS Descent 2 rewrites flat colours in place on its one walk from the start.

use glam::DVec3;

use super::layout::{Item, SequenceId, Sequences};
use super::round::PointList;
use crate::compile::face::{Node, faces_in, points_of};
use crate::format::model_data::Record;
use crate::geometry::{Bounds, Plane};
use crate::model::{FixVec, Skeleton, SubmodelId};

/// A step in some submodel's frame.
enum Op {
    Draw(Vec<Record>),
    /// `near` is a point on the plane among its faces: the rounded normal is truest there.
    Sort {
        plane: Plane,
        near: DVec3,
        branches: [Vec<Op>; 2],
    },
    Call(SubmodelId, Vec<Op>),
    /// A stretch with no calls, all of one submodel, that has become a sequence.
    Run(SubmodelId, SequenceId),
}

impl Op {
    fn has_call(&self) -> bool {
        match self {
            Self::Draw(_) | Self::Run(..) => false,
            Self::Sort { branches, .. } => branches.iter().flatten().any(Self::has_call),
            Self::Call(..) => true,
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
    /// By submodel.
    calls: Vec<usize>,
    runs: Vec<usize>,
}

impl<'a> Framer<'a> {
    pub fn new(
        skeleton: &'a Skeleton,
        offsets: &'a [FixVec],
        lists: &'a [PointList],
        records: Vec<Vec<Record>>,
    ) -> Self {
        let (records, none) = (records.into_iter(), vec![0; lists.len()]);
        Self { skeleton, offsets, lists, records, sequences: Sequences::default(), calls: none.clone(), runs: none }
    }

    /// The sequences, the one that draws the whole model, and those that draw each submodel alone.
    pub fn frame(mut self, tree: &[Node]) -> (Sequences, SequenceId, Vec<SequenceId>) {
        let mut ops = self.ops(tree, SubmodelId::ROOT);
        self.count_runs(&ops, SubmodelId::ROOT);
        self.gather_runs(&mut ops, SubmodelId::ROOT);

        let mut main = self.points_ahead(SubmodelId::ROOT);
        main.extend(self.items(&ops, SubmodelId::ROOT));
        let main = self.sequences.add(main);
        let entries = self.skeleton.ids().map(|id| {
            let mut items = if self.has_body(id) { Vec::new() } else { vec![self.point_list(id)] };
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
                    self.calls[child.index()] += 1;
                    Op::Call(child, self.ops(&rest[..taken], child))
                }
                (None, Node::Face(_)) => Op::Draw(self.records.next().unwrap_or_default()),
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
        for stretch in ops.chunk_by(|a, b| !a.has_call() && !b.has_call()) {
            match &stretch[0] {
                op if !op.has_call() => self.runs[frame.index()] += 1,
                Op::Sort { branches, .. } => branches.iter().for_each(|branch| self.count_runs(branch, frame)),
                Op::Call(child, inner) => self.count_runs(inner, *child),
                Op::Draw(_) | Op::Run(..) => {}
            }
        }
    }

    fn has_body(&self, id: SubmodelId) -> bool {
        self.runs[id.index()] == 1
    }

    /// Replaces each longest stretch without calls by a run.
    fn gather_runs(&mut self, ops: &mut Vec<Op>, frame: SubmodelId) {
        let mut rest = std::mem::take(ops).into_iter().peekable();
        while let Some(mut op) = rest.next() {
            if !op.has_call() {
                let stretch: Vec<Op> =
                    [op].into_iter().chain(std::iter::from_fn(|| rest.next_if(|op| !op.has_call()))).collect();
                let mut items = Vec::from_iter(self.has_body(frame).then(|| self.point_list(frame)));
                items.extend(self.items(&stretch, frame));
                op = Op::Run(frame, self.sequences.add(items));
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

    /// What defines the points of a scattered submodel, and of those below it that are called more than once.
    fn points_ahead(&mut self, id: SubmodelId) -> Vec<Item> {
        let mut items = Vec::from_iter((!self.has_body(id)).then(|| self.point_list(id)));
        for child in self.skeleton.children(id) {
            if self.calls[child.index()] != 1 {
                let inner = self.points_ahead(child);
                items.extend((!inner.is_empty()).then(|| self.call(child, inner)));
            }
        }
        items
    }

    fn call(&mut self, child: SubmodelId, items: Vec<Item>) -> Item {
        Item::call(child.0 as u16, self.offsets[child.index()], self.sequences.add(items))
    }

    fn sort(&mut self, plane: &Plane, near: DVec3, frame: SubmodelId, branches: [Vec<Item>; 2]) -> Item {
        let [front, back] = branches.map(|items| self.sequences.add(items));
        Item::sort(FixVec::nearest(plane.normal), self.lists[frame.index()].local(near), front, back)
    }

    fn items(&mut self, ops: &[Op], frame: SubmodelId) -> Vec<Item> {
        let mut items = Vec::new();
        for op in ops {
            match op {
                Op::Draw(records) => items.extend(records.iter().cloned().map(Item::plain)),
                Op::Run(_, run) => items.push(Item::run(*run)),
                Op::Sort { plane, near, branches } => {
                    let branches = branches.each_ref().map(|branch| self.items(branch, frame));
                    items.push(self.sort(plane, *near, frame, branches));
                }
                Op::Call(child, inner) => {
                    let mut called =
                        if self.calls[child.index()] == 1 { self.points_ahead(*child) } else { Vec::new() };
                    called.extend(self.items(inner, *child));
                    items.push(self.call(*child, called));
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
                Op::Run(owner, run) if *owner == id => items.push(Item::run(*run)),
                Op::Run(..) | Op::Draw(_) => {}
                Op::Call(_, inner) => items.extend(self.debris(inner, id)),
                Op::Sort { plane, near, branches } => {
                    let branches = branches.each_ref().map(|branch| self.debris(branch, id));
                    if branches.iter().any(Vec::is_empty) {
                        items.extend(branches.into_iter().flatten());
                    } else {
                        items.push(self.sort(plane, *near, id, branches));
                    }
                }
            }
        }
        items
    }
}
