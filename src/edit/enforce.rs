//! Runs an operation, and holds its result to the rules.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::DVec3;

use super::{ChunkRef, Draft, Outcome, Rules, State, solid, symmetry};
use crate::geometry::tolerance::FURTHEST;
use crate::model::{Chunk, ChunkId};

impl Draft {
    /// Runs `operation` on a copy of `before`, and enforces the rules on the result.
    pub fn run(before: &State, rules: &Rules, operation: impl FnOnce(&mut Self) -> Outcome) -> Outcome<State> {
        let tolerance = before.robot.tolerance();
        let mut draft = Self {
            state: before.clone(),
            rules: rules.clone(),
            tolerance,
            notes: Vec::new(),
            is_rough: false,
            added: BTreeMap::new(),
            legal: Vec::new(),
            chosen_side: None,
        };
        operation(&mut draft)?;
        let legal = before.robot.chunks().map(|(_, _, chunk)| chunk).chain(&draft.legal);
        draft.legalise(&legal.map(Arc::as_ptr).collect())?;
        if draft.rules.symmetry {
            symmetry::restore(before, &mut draft);
            symmetry::refuse_if_lopsided(&before.robot, &draft)?;
        }
        symmetry::narrow_selection(&mut draft);
        draft.drop_empty_chunks();
        if draft.robot.skeleton() != before.robot.skeleton() {
            draft.robot.clip_shapes = Default::default();
        }
        Ok(draft.state)
    }

    /// Splits the illegal polygons of every chunk that changed.
    fn legalise(&mut self, unchanged: &HashSet<*const Chunk>) -> Outcome {
        let is_new = |at: &ChunkRef| !unchanged.contains(&Arc::as_ptr(&self.robot[*at]));
        let changed: Vec<ChunkRef> = ChunkRef::all(&self.robot).filter(is_new).collect();
        let in_range = |point: DVec3| point.abs().cmplt(DVec3::splat(FURTHEST)).all();
        let points =
            changed.iter().map(|&at| &self.robot[at]).chain(&self.legal).flat_map(|it| it.points.iter().copied());
        let pivots = self.robot.submodels.iter().map(|part| part.joint.pivot);
        let planes = self.robot.submodels.iter().filter_map(|part| part.pinned_plane.map(|it| it.normal * it.offset));
        if !points.chain(pivots).chain(planes).all(in_range) {
            return Err("That is too far from the origin. Use a smaller number.".into());
        }
        let tolerance = self.robot.tolerance();
        for at in changed {
            if let Some(legal) = solid::legalised(&self.robot[at], &tolerance) {
                self.replace(at, legal);
            }
        }
        Ok(())
    }

    /// Drops the chunks that were emptied.
    fn drop_empty_chunks(&mut self) {
        if self.robot.chunks().all(|(_, _, chunk)| !chunk.points.is_empty()) {
            return;
        }
        let mut places = HashMap::new();
        for (part, _) in self.robot.numbered_submodels() {
            let kept = ChunkRef::within(&self.robot, part).filter(|&at| !self.robot[at].points.is_empty());
            places.extend(kept.enumerate().map(|(place, at)| (at, ChunkRef { part, chunk: ChunkId::at(place) })));
        }
        self.robot.submodels.iter_mut().for_each(|part| part.chunks.retain(|chunk| !chunk.points.is_empty()));
        self.renumber(|at| places.get(&at).copied(), Some);
    }
}
