//! Places sequences of records so that every jump runs forward and fits in 15 bits, however large the model.
//!
//! Sequences are placed depth first, the smaller branch first, which also gives the layout of the game's own models. A
//! jump that would be too long goes through a *relay*: a sort record with one empty branch, which only jumps onward.

use std::collections::BTreeMap;
use std::io::Cursor;

use binrw::BinWrite;
use glam::DVec3;

use crate::compile::CompileError;
use crate::format::model_data::Record;
use crate::model::{FixVec, limits};

/// In a model that needs relays, longer sequences are split. Relays go between sequences, so there must be a gap in
/// reach of every jump.
const LONGEST_SEQUENCE: usize = 8192;
pub const RELAY_BYTES: usize = 34;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SequenceId(usize);

/// A record whose jumps are not yet known.
#[derive(Clone, Debug)]
pub struct PendingRecord {
    record: Record,
    /// A sort's front and back, or a call's target. A sort's missing branch is the end of its own sequence.
    targets: [Option<SequenceId>; 2],
}

impl PendingRecord {
    pub fn plain(record: Record) -> Self {
        Self { record, targets: [None; 2] }
    }

    pub fn sort(normal: FixVec, point: FixVec, front: SequenceId, back: SequenceId) -> Self {
        Self { record: Record::Sort { normal, point, front: 0, back: 0 }, targets: [Some(front), Some(back)] }
    }

    pub fn call(submodel: u16, offset: FixVec, target: SequenceId) -> Self {
        Self { record: Record::Call { submodel, offset, jump: 0 }, targets: [Some(target), None] }
    }

    /// Runs a sequence in the current frame.
    pub fn run(target: SequenceId) -> Self {
        let record = Record::Sort { normal: FixVec::nearest(DVec3::Z), point: FixVec::default(), front: 0, back: 0 };
        Self { record, targets: [Some(target), None] }
    }

    fn only_runs(&self) -> Option<SequenceId> {
        self.targets[0].filter(|_| self.targets[1].is_none() && !self.is_call())
    }

    fn is_call(&self) -> bool {
        matches!(self.record, Record::Call { .. })
    }
}

/// Sequences that jump to each other, with no cycle.
#[derive(Default)]
pub struct Sequences {
    all: Vec<Vec<PendingRecord>>,
}

impl Sequences {
    pub fn add(&mut self, items: Vec<PendingRecord>) -> SequenceId {
        if let [only] = &items[..]
            && let Some(target) = only.only_runs()
        {
            return target;
        }
        self.all.push(items);
        SequenceId(self.all.len() - 1)
    }

    /// The model data, starting with `main`, and where each of `entries` starts in it.
    pub fn lay_out(mut self, main: SequenceId, entries: &[SequenceId]) -> Result<(Vec<u8>, Vec<u32>), CompileError> {
        let needs_relays = self.all.iter().map(|items| size(items)).sum::<usize>() > limits::JUMP;
        if needs_relays {
            self.split_long_sequences();
        }
        let mut output = PlacedRecords::default();
        let mut starts = vec![0; self.all.len()];
        for id in self.order(main, entries) {
            let items = &self.all[id.0];
            if needs_relays {
                output.relay_before(id, items)?;
            }
            starts[id.0] = output.end as u32;
            output.place(id, items)?;
        }
        // DXX-Rebirth rejects a branch that starts in the last two bytes.
        output.push(Record::End);
        let mut data = Cursor::new(Vec::with_capacity(output.end));
        for (_, record) in &output.records {
            record.write(&mut data).expect("writing to memory cannot fail");
        }
        Ok((data.into_inner(), entries.iter().map(|id| starts[id.0]).collect()))
    }

    fn split_long_sequences(&mut self) {
        let mut index = 0;
        while let Some(items) = self.all.get_mut(index) {
            let mut bytes = 0;
            let head = items.iter().take_while(|item| {
                let fits = bytes < LONGEST_SEQUENCE;
                bytes += item.record.size();
                fits
            });
            let tail = items.split_off(head.count());
            if !tail.is_empty() {
                let tail = self.add(tail);
                self.all[index].push(PendingRecord::run(tail));
            }
            index += 1;
        }
    }

    fn targets(&self, id: SequenceId, calls: bool) -> impl Iterator<Item = SequenceId> {
        self.all[id.0].iter().filter(move |item| item.is_call() == calls).flat_map(|item| item.targets).flatten()
    }

    /// The bytes of a sequence with its branches, but not the submodels that it calls.
    fn weight(&self, id: SequenceId) -> usize {
        size(&self.all[id.0]) + self.targets(id, false).map(|branch| self.weight(branch)).sum::<usize>()
    }

    /// The order to place the sequences in. Each comes after all that jump to it.
    fn order(&self, main: SequenceId, entries: &[SequenceId]) -> Vec<SequenceId> {
        let mut callers = vec![Vec::new(); self.all.len()];
        for id in (0..self.all.len()).map(SequenceId) {
            self.targets(id, false).chain(self.targets(id, true)).for_each(|target| callers[target.0].push(id));
        }
        let mut order = Vec::new();
        let mut placed = vec![false; self.all.len()];
        let mut frames: Vec<SequenceId> = entries.iter().copied().filter(|id| callers[id.0].is_empty()).collect();
        frames.push(main);
        while let Some(frame) = frames.pop() {
            let mut pending = vec![frame];
            let mut called = Vec::new();
            while let Some(id) = pending.pop() {
                place_after_callers(id, &callers, &mut placed, &mut order);
                let mut branches: Vec<SequenceId> = self.targets(id, false).collect();
                branches.sort_by_cached_key(|&branch| std::cmp::Reverse(self.weight(branch)));
                pending.extend(branches);
                called.extend(self.targets(id, true));
            }
            frames.extend(called.into_iter().rev());
        }
        order
    }
}

fn place_after_callers(id: SequenceId, callers: &[Vec<SequenceId>], placed: &mut [bool], order: &mut Vec<SequenceId>) {
    if !std::mem::replace(&mut placed[id.0], true) {
        callers[id.0].iter().for_each(|&caller| place_after_callers(caller, callers, placed, order));
        order.push(id);
    }
}

fn size(items: &[PendingRecord]) -> usize {
    items.iter().map(|item| item.record.size()).sum::<usize>() + Record::End.size()
}

/// One of a placed record's jumps.
#[derive(Clone, Copy)]
struct Jump {
    record: usize,
    branch: usize,
}

/// The records placed so far.
#[derive(Default)]
struct PlacedRecords {
    /// Each record, with its offset in the model data.
    records: Vec<(usize, Record)>,
    end: usize,
    /// The jumps that wait for each sequence, oldest first.
    waiting: BTreeMap<SequenceId, Vec<Jump>>,
}

impl PlacedRecords {
    fn push(&mut self, record: Record) {
        let start = self.end;
        self.end += record.size();
        self.records.push((start, record));
    }

    /// Points `jumps` at the next record to be placed.
    fn resolve(&mut self, jumps: Vec<Jump>) -> Result<(), CompileError> {
        for Jump { record, branch } in jumps {
            let (start, record) = &mut self.records[record];
            let length = i16::try_from(self.end - *start).map_err(|_| CompileError::TooTangled)? as u16;
            match record {
                Record::Sort { front, back, .. } => *[front, back][branch] = length,
                Record::Call { jump, .. } => *jump = length,
                _ => unreachable!("only sorts and calls jump"),
            }
        }
        Ok(())
    }

    fn place(&mut self, id: SequenceId, items: &[PendingRecord]) -> Result<(), CompileError> {
        let arriving = self.waiting.remove(&id).unwrap_or_default();
        self.resolve(arriving)?;
        let mut to_end = Vec::new();
        for item in items {
            let jump = |branch| Jump { record: self.records.len(), branch };
            for (branch, target) in item.targets.into_iter().enumerate() {
                if let Some(target) = target {
                    self.waiting.entry(target).or_default().push(jump(branch));
                }
            }
            to_end.extend(item.only_runs().map(|_| jump(1)));
            self.push(item.record.clone());
        }
        self.resolve(to_end)?;
        self.push(Record::End);
        Ok(())
    }

    /// Places relays for the waiting jumps that would be out of reach once `items` are placed, the oldest jump first.
    fn relay_before(&mut self, id: SequenceId, items: &[PendingRecord]) -> Result<(), CompileError> {
        let oldest = |jumps: &Vec<Jump>| self.records[jumps[0].record].0;
        let others = self.waiting.iter().filter(|(target, _)| **target != id);
        let mut queue: Vec<_> = others.map(|(&target, jumps)| (oldest(jumps), target)).collect();
        queue.sort_unstable();
        // A jump's relay comes after the relays of all older jumps, so those count towards its distance.
        let is_late = |(place, &(start, _)): (usize, &(usize, SequenceId))| {
            start + limits::JUMP < self.end + size(items) + RELAY_BYTES * (place + 1)
        };
        let late = queue.iter().enumerate().rposition(is_late).map_or(0, |last| last + 1);
        // Those relays may in turn put `items` out of reach of the jumps that wait for them.
        let own =
            self.waiting.get(&id).map(oldest).filter(|start| start + limits::JUMP < self.end + RELAY_BYTES * late);
        queue.truncate(late);
        queue.extend(own.map(|start| (start, id)));
        queue.sort_unstable();
        queue.into_iter().try_for_each(|(_, target)| self.place(target, &[PendingRecord::run(target)]))
    }
}
