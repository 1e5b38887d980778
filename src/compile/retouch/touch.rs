//! The most gainful change to one face: a move of all of it, or of a piece.

use glam::DVec3;

use super::poll::Poll;
use super::tree::{Place, Tree};
use crate::compile::order::cost::{RUN_BYTES, cut_bytes};
use crate::compile::script::FaceId;
use crate::compile::spots::{Spot, best_cut};
use crate::geometry::Plane;

/// A face that leaves its run parts it in two, and is a run itself.
const FIRST_MOVE_BYTES: f64 = 2.5 * RUN_BYTES;
const LATER_MOVE_BYTES: f64 = 0.5 * RUN_BYTES;
/// From how many of a face's wrong spots a cut is tried, and how often each is then bettered.
const CUT_TRIALS: usize = 3;
const CUT_STEPS: usize = 2;

#[derive(Clone, Copy)]
pub struct Touch {
    pub face: FaceId,
    /// Only the piece behind this plane moves.
    pub cut: Option<Plane>,
    pub place: Place,
}

/// About what it adds to the model data to move a face, or a piece of it.
pub fn bytes(tree: &Tree, face: FaceId, is_cut: bool) -> f64 {
    match (is_cut, tree.is_moved(face)) {
        (true, _) => FIRST_MOVE_BYTES + cut_bytes(&tree.faces[face.index()]),
        (false, false) => FIRST_MOVE_BYTES,
        (false, true) => LATER_MOVE_BYTES,
    }
}

pub struct Proposer<'a> {
    poll: Poll<'a>,
    /// For each vote, whether it is lost as things stand.
    losses: Vec<bool>,
}

impl<'a> Proposer<'a> {
    pub fn new(poll: Poll<'a>) -> Self {
        Self { losses: poll.losses(poll.present_place()).collect(), poll }
    }

    fn bytes(&self, is_cut: bool) -> f64 {
        bytes(self.poll.ballot.tree, self.poll.ballot.face, is_cut)
    }

    /// The spots that would change with the face at `place`, each with the bytes that this is worth.
    fn changes(&self, place: Place) -> impl Iterator<Item = Spot> {
        let outcomes = self.poll.votes.iter().zip(&self.losses).zip(self.poll.losses(place));
        outcomes.filter(|&((_, &now), then)| now != then).map(|((vote, &was_lost), _)| {
            let worth = vote.weight() * self.poll.ballot.price;
            Spot { point: vote.point(), gain: if was_lost { worth } else { -worth } }
        })
    }

    /// What a touch is worth in bytes, less what it costs.
    pub fn gain(&self, touch: Touch) -> f64 {
        let moving =
            self.changes(touch.place).filter(|spot| touch.cut.is_none_or(|cut| cut.distance(spot.point) <= 0.0));
        moving.map(|spot| spot.gain).sum::<f64>() - touch.place.rule.bytes() - self.bytes(touch.cut.is_some())
    }

    /// The best touch found, with its gain.
    pub fn best(&self, may_cut: bool, random: &mut fastrand::Rng) -> Option<(f64, Touch)> {
        let (poll, face) = (&self.poll, self.poll.ballot.face);
        let mut touches = Vec::from_iter(poll.best_place().map(|place| Touch { face, cut: None, place }));
        let lost = poll.votes.iter().zip(&self.losses).filter(|(_, lost)| **lost);
        let wrong: Vec<DVec3> = lost.map(|(vote, _)| vote.point()).collect();
        if may_cut && wrong.len() as f64 * poll.ballot.price > self.bytes(true) {
            for _ in 0..CUT_TRIALS {
                let centre = wrong[random.usize(..wrong.len())];
                let mut distances: Vec<f64> = wrong.iter().map(|point| point.distance(centre)).collect();
                let reach =
                    *distances.select_nth_unstable_by(random.usize(wrong.len() / 4..wrong.len()), f64::total_cmp).1;
                touches.extend(self.cut_from(poll.only(|point| point.distance(centre) <= reach)));
            }
        }
        let rated = touches.into_iter().map(|touch| (self.gain(touch), touch));
        rated.filter(|&(gain, _)| gain > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Finds by turns the best place for a patch of the face, and the piece that gains most there.
    fn cut_from(&self, mut patch: Poll<'a>) -> Option<Touch> {
        let (face, mut cut) = (patch.ballot.face, None);
        for _ in 0..CUT_STEPS {
            let spots: Vec<Spot> = self.changes(patch.best_place()?).collect();
            let found = best_cut(&patch.ballot.tree.faces[face.index()], &spots);
            let (_, plane) = found.filter(|&(gain, _)| gain > FIRST_MOVE_BYTES / 2.0)?;
            (cut, patch) = (Some(plane), self.poll.only(|point| plane.distance(point) <= 0.0));
        }
        Some(Touch { face, cut, place: patch.best_place()? })
    }
}
