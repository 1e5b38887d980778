//! Turns a script into sequences of records, with the calls between submodels and each one's debris entry.
//!
//! A submodel whose polygons lie together gets the game's usual *body*: its point list, then its polygons, which
//! serves both the whole model and debris. Any other has its points defined in a *prelude*. Wherever its debris and the
//! whole model take the same steps, both jump to one *run* of records.

use std::collections::HashMap;

use glam::DVec3;

use super::layout::{Item, RELAY_BYTES, SequenceId, Sequences};
use crate::compile::debris::{Debris, Polygons};
use crate::compile::face::points_of;
use crate::compile::script::{FaceId, Script, Step, draws_in};
use crate::format::model_data::Record;
use crate::geometry::Bounds;
use crate::model::{FixVec, Skeleton, SubmodelId, limits};

/// A submodel's point lists, each with its first slot.
pub struct Part {
    pub debris_list: (u16, Vec<FixVec>),
    /// What only the whole model needs.
    pub whole_list: (u16, Vec<FixVec>),
}

impl Part {
    pub fn points(&self) -> impl Iterator<Item = FixVec> {
        self.debris_list.1.iter().chain(&self.whole_list.1).copied()
    }
}

fn point_list((first, points): &(u16, Vec<FixVec>)) -> Option<Item> {
    (!points.is_empty()).then(|| Item::plain(Record::Points { first: *first, points: points.clone() }))
}

/// Tells apart the steps of one tree: a step's first face, and how many it has.
type StepKey = (Option<FaceId>, usize);

fn key(step: &Step) -> StepKey {
    let mut faces = draws_in(std::slice::from_ref(step));
    (faces.next(), faces.count())
}

pub struct Framer<'a> {
    pub script: &'a Script,
    pub skeleton: &'a Skeleton,
    pub offsets: &'a [FixVec],
    pub pivots: &'a [DVec3],
    pub scale: f64,
    /// By face.
    pub records: Vec<Vec<Record>>,
}

struct Framing<'a> {
    framer: &'a Framer<'a>,
    sequences: Sequences,
    /// Each step of the whole model, with those that follow it in its sequence.
    whole: HashMap<StepKey, &'a [Step]>,
    /// Each run by its first step, with how many steps it has.
    runs: HashMap<StepKey, (SequenceId, usize)>,
    /// What it costs to share a run: two jumps, and in a large model the relays that keep one of them in reach.
    run_bytes: usize,
}

impl Framer<'_> {
    /// The sequences, the one that draws the whole model, and those that draw each submodel alone.
    pub fn frame(&self, parts: &[Part], debris: &[Debris]) -> (Sequences, SequenceId, Vec<SequenceId>) {
        let relays = self.records.iter().flatten().map(Record::size).sum::<usize>() / limits::JUMP;
        let sequences = Sequences::default();
        let run_bytes = RELAY_BYTES * (2 + relays / 2);
        let mut framing = Framing { framer: self, sequences, whole: HashMap::new(), runs: HashMap::new(), run_bytes };
        framing.index(&self.script.steps);
        let mut entries = Vec::new();
        let mut preludes = Vec::new();
        for (id, (part, Debris { steps, polygons })) in self.skeleton.ids().zip(parts.iter().zip(debris)) {
            let has_body = !steps.is_empty() && framing.shared_steps(steps) == steps.len();
            let mut items = Vec::from_iter(point_list(&part.debris_list));
            items.extend(if has_body { framing.whole_items(steps, id) } else { framing.debris_items(steps, id) });
            let entry = framing.sequences.add(items);
            let common = match polygons {
                _ if has_body => framing.runs.insert(key(&steps[0]), (entry, steps.len())).and(None),
                Polygons::Shared => point_list(&part.debris_list),
                Polygons::Undercoat => Some(Item::run(entry)),
                Polygons::Own => None,
            };
            preludes.push(common.into_iter().chain(point_list(&part.whole_list)).collect());
            entries.push(entry);
        }
        let mut main = framing.prelude(SubmodelId::ROOT, &mut preludes);
        main.extend(framing.whole_items(&self.script.steps, SubmodelId::ROOT));
        let main = framing.sequences.add(main);
        (framing.sequences, main, entries)
    }
}

impl<'a> Framing<'a> {
    fn index(&mut self, steps: &'a [Step]) {
        for (place, step) in steps.iter().enumerate() {
            self.whole.insert(key(step), &steps[place..]);
            if let Step::Sort { branches, .. } = step {
                branches.iter().for_each(|branch| self.index(branch));
            }
        }
    }

    /// How many of these steps, from the first, the whole model takes too.
    fn shared_steps(&self, steps: &[Step]) -> usize {
        let whole = self.whole.get(&key(&steps[0])).copied().unwrap_or_default();
        steps.iter().zip(whole).take_while(|(a, b)| a == b).count()
    }

    /// Flat colours are never copied, since the game prepares only those that the whole model draws.
    fn is_cheaper_to_copy(&self, steps: &[Step]) -> bool {
        let records = || draws_in(steps).flat_map(|face| &self.framer.records[face.index()]);
        records().all(|record| !matches!(record, Record::Flat(_)))
            && records().map(Record::size).sum::<usize>() <= self.run_bytes
    }

    fn debris_items(&mut self, mut steps: &[Step], id: SubmodelId) -> Vec<Item> {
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
                items.push(Item::run(run));
            }
            steps = &steps[shared.max(1)..];
        }
        items
    }

    fn whole_items(&mut self, mut steps: &[Step], frame: SubmodelId) -> Vec<Item> {
        let Framer { skeleton, script, .. } = self.framer;
        // The child of `frame` that holds all of a step, if one does.
        let home =
            |step: &Step| skeleton.lineage(script.frame_of(step)).find(|&above| skeleton[above].parent == Some(frame));
        let mut items = Vec::new();
        while let Some(step) = steps.first() {
            let mut taken = 1;
            if let Some(child) = home(step) {
                taken = steps.iter().take_while(|step| home(step) == Some(child)).count();
                let called = self.whole_items(&steps[..taken], child);
                items.extend(self.call(child, called));
            } else if let Some(&(run, length)) = self.runs.get(&key(step)) {
                taken = length;
                items.push(Item::run(run));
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
        step: &Step,
        frame: SubmodelId,
        branch_items: fn(&mut Self, &[Step], SubmodelId) -> Vec<Item>,
    ) -> Vec<Item> {
        let Framer { script, records, pivots, scale, .. } = self.framer;
        let (plane, branches) = match step {
            Step::Draw(face) => return records[face.index()].iter().cloned().map(Item::plain).collect(),
            Step::Sort { plane, branches, .. } => {
                (plane, branches.each_ref().map(|branch| branch_items(self, branch, frame)))
            }
        };
        if branches.iter().any(Vec::is_empty) {
            return branches.concat();
        }
        // The rounded normal is truest near the plane's point, so that is put among its faces.
        let faces = draws_in(std::slice::from_ref(step)).map(|face| &script[face]);
        let point = plane.project(points_of(faces).collect::<Bounds>().centre()) * *scale - pivots[frame.index()];
        let [front, back] = branches.map(|items| self.sequences.add(items));
        vec![Item::sort(FixVec::nearest(plane.normal), FixVec::nearest(point), front, back)]
    }

    fn prelude(&mut self, id: SubmodelId, preludes: &mut [Vec<Item>]) -> Vec<Item> {
        let mut items = std::mem::take(&mut preludes[id.index()]);
        for child in self.framer.skeleton.children(id) {
            let inner = self.prelude(child, preludes);
            items.extend(self.call(child, inner));
        }
        items
    }

    fn call(&mut self, child: SubmodelId, items: Vec<Item>) -> Option<Item> {
        let offset = self.framer.offsets[child.index()];
        (!items.is_empty()).then(|| Item::call(child.0 as u16, offset, self.sequences.add(items)))
    }
}
