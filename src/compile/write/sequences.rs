//! Turns a draw tree into sequences of records, with the calls between submodels and each one's debris entry.
//!
//! A submodel whose polygons are consecutive gets the game's usual *body*: its point list and then its polygons, which
//! serves both the whole model and the debris. Any other submodel has its points defined in a *prelude* at the start of
//! the model. Wherever its debris and the whole model take the same steps, both jump to one shared *run* of records.

use std::collections::HashMap;

use glam::DVec3;

use super::layout::{PendingRecord, RELAY_BYTES, SequenceId, Sequences};
use crate::compile::debris::{Debris, DebrisPolygons};
use crate::compile::draw_tree::{DrawStep, DrawTree, FaceId, draws_in};
use crate::compile::face::points_of;
use crate::format::model_data::Record;
use crate::geometry::Bounds;
use crate::model::{FixVec, Skeleton, SubmodelId, limits};

/// A submodel's point lists, each with its first slot.
pub struct SubmodelPoints {
    pub debris_list: (u16, Vec<FixVec>),
    /// The points that the whole model needs and the debris does not.
    pub whole_list: (u16, Vec<FixVec>),
}

impl SubmodelPoints {
    pub fn points(&self) -> impl Iterator<Item = FixVec> {
        self.debris_list.1.iter().chain(&self.whole_list.1).copied()
    }
}

fn point_list((first, points): &(u16, Vec<FixVec>)) -> Option<PendingRecord> {
    (!points.is_empty()).then(|| PendingRecord::plain(Record::Points { first: *first, points: points.clone() }))
}

/// Identifies a step within one tree, by its first face and the number of its other faces.
type StepKey = (Option<FaceId>, usize);

fn key(step: &DrawStep) -> StepKey {
    let mut faces = draws_in(std::slice::from_ref(step));
    (faces.next(), faces.count())
}

pub struct Sequencer<'a> {
    pub draw_tree: &'a DrawTree,
    pub skeleton: &'a Skeleton,
    pub offsets: &'a [FixVec],
    pub pivots: &'a [DVec3],
    pub scale: f64,
    /// The records that draw each face.
    pub records: Vec<Vec<Record>>,
}

struct SequencerState<'a> {
    sequencer: &'a Sequencer<'a>,
    sequences: Sequences,
    /// Each step of the whole model, with those that follow it in its sequence.
    whole: HashMap<StepKey, &'a [DrawStep]>,
    /// Each run by its first step, with how many steps it has.
    runs: HashMap<StepKey, (SequenceId, usize)>,
    /// What it costs to share a run: two jumps, and in a large model the relays that keep one of them in reach.
    run_bytes: usize,
}

impl Sequencer<'_> {
    /// The sequences, the one that draws the whole model, and those that draw each submodel alone.
    pub fn sequence(&self, parts: &[SubmodelPoints], debris: &[Debris]) -> (Sequences, SequenceId, Vec<SequenceId>) {
        let relays = self.records.iter().flatten().map(Record::size).sum::<usize>() / limits::JUMP;
        let sequences = Sequences::default();
        let run_bytes = RELAY_BYTES * (2 + relays / 2);
        let mut state =
            SequencerState { sequencer: self, sequences, whole: HashMap::new(), runs: HashMap::new(), run_bytes };
        state.index(&self.draw_tree.steps);
        let mut entries = Vec::new();
        let mut preludes = Vec::new();
        for (id, (part, Debris { steps, polygons })) in self.skeleton.ids().zip(parts.iter().zip(debris)) {
            let has_body = !steps.is_empty() && state.shared_steps(steps) == steps.len();
            let mut items = Vec::from_iter(point_list(&part.debris_list));
            items.extend(if has_body { state.whole_items(steps, id) } else { state.debris_items(steps, id) });
            let entry = state.sequences.add(items);
            let common = match polygons {
                _ if has_body => state.runs.insert(key(&steps[0]), (entry, steps.len())).and(None),
                DebrisPolygons::Shared => point_list(&part.debris_list),
                DebrisPolygons::OwnAndPredrawn => Some(PendingRecord::run(entry)),
                DebrisPolygons::Own => None,
            };
            preludes.push(common.into_iter().chain(point_list(&part.whole_list)).collect());
            entries.push(entry);
        }
        let mut main = state.prelude(SubmodelId::ROOT, &mut preludes);
        main.extend(state.whole_items(&self.draw_tree.steps, SubmodelId::ROOT));
        let main = state.sequences.add(main);
        (state.sequences, main, entries)
    }
}

impl<'a> SequencerState<'a> {
    fn index(&mut self, steps: &'a [DrawStep]) {
        for (position, step) in steps.iter().enumerate() {
            self.whole.insert(key(step), &steps[position..]);
            if let DrawStep::Sort { branches, .. } = step {
                branches.iter().for_each(|branch| self.index(branch));
            }
        }
    }

    /// How many of these steps, counted from the first, the whole model also takes in a row.
    fn shared_steps(&self, steps: &[DrawStep]) -> usize {
        let whole = self.whole.get(&key(&steps[0])).copied().unwrap_or_default();
        steps.iter().zip(whole).take_while(|(a, b)| a == b).count()
    }

    /// Whether copying these records into the debris takes fewer bytes than sharing them. Flat colours are never
    /// copied, because the game prepares only the records that the whole model draws.
    fn is_cheaper_to_copy(&self, steps: &[DrawStep]) -> bool {
        let records = || draws_in(steps).flat_map(|face| &self.sequencer.records[face.index()]);
        records().all(|record| !matches!(record, Record::Flat(_)))
            && records().map(Record::size).sum::<usize>() <= self.run_bytes
    }

    fn debris_items(&mut self, mut steps: &[DrawStep], id: SubmodelId) -> Vec<PendingRecord> {
        let mut items = Vec::new();
        while let Some(step) = steps.first() {
            let shared = self.shared_steps(steps);
            if shared == 0 || self.is_cheaper_to_copy(&steps[..shared]) {
                for step in &steps[..shared.max(1)] {
                    items.extend(self.step_items(step, id, Self::debris_items));
                }
            } else {
                let run = self.whole_items(&steps[..shared], id);
                let run = self.sequences.add(run);
                self.runs.insert(key(step), (run, shared));
                items.push(PendingRecord::run(run));
            }
            steps = &steps[shared.max(1)..];
        }
        items
    }

    fn whole_items(&mut self, mut steps: &[DrawStep], frame: SubmodelId) -> Vec<PendingRecord> {
        let Sequencer { skeleton, draw_tree, .. } = self.sequencer;
        // The child of `frame` that holds all of a step, if one does.
        let home = |step: &DrawStep| {
            skeleton.lineage(draw_tree.frame_of(step)).find(|&above| skeleton[above].parent == Some(frame))
        };
        let mut items = Vec::new();
        while let Some(step) = steps.first() {
            let mut taken = 1;
            if let Some(child) = home(step) {
                taken = steps.iter().take_while(|step| home(step) == Some(child)).count();
                let called = self.whole_items(&steps[..taken], child);
                items.extend(self.call(child, called));
            } else if let Some(&(run, length)) = self.runs.get(&key(step)) {
                taken = length;
                items.push(PendingRecord::run(run));
            } else {
                items.extend(self.step_items(step, frame, Self::whole_items));
            }
            steps = &steps[taken..];
        }
        items
    }

    /// The records of a face, or a sort with its branches as `branch_items` makes them.
    fn step_items(
        &mut self,
        step: &DrawStep,
        frame: SubmodelId,
        branch_items: fn(&mut Self, &[DrawStep], SubmodelId) -> Vec<PendingRecord>,
    ) -> Vec<PendingRecord> {
        let Sequencer { draw_tree, records, pivots, scale, .. } = self.sequencer;
        let (plane, branches) = match step {
            DrawStep::Draw(face) => return records[face.index()].iter().cloned().map(PendingRecord::plain).collect(),
            DrawStep::Sort { plane, branches, .. } => {
                (plane, branches.each_ref().map(|branch| branch_items(self, branch, frame)))
            }
        };
        if branches.iter().any(Vec::is_empty) {
            return branches.concat();
        }
        // The error of a rounded normal grows with distance from the plane's point, so that point is put among the
        // sorted faces.
        let faces = draws_in(std::slice::from_ref(step)).map(|face| &draw_tree[face]);
        let point = plane.project(points_of(faces).collect::<Bounds>().centre()) * *scale - pivots[frame.index()];
        let [front, back] = branches.map(|items| self.sequences.add(items));
        vec![PendingRecord::sort(FixVec::nearest(plane.normal), FixVec::nearest(point), front, back)]
    }

    fn prelude(&mut self, id: SubmodelId, preludes: &mut [Vec<PendingRecord>]) -> Vec<PendingRecord> {
        let mut items = std::mem::take(&mut preludes[id.index()]);
        for child in self.sequencer.skeleton.children(id) {
            let inner = self.prelude(child, preludes);
            items.extend(self.call(child, inner));
        }
        items
    }

    fn call(&mut self, child: SubmodelId, items: Vec<PendingRecord>) -> Option<PendingRecord> {
        let offset = self.sequencer.offsets[child.index()];
        (!items.is_empty()).then(|| PendingRecord::call(child.0 as u16, offset, self.sequences.add(items)))
    }
}
