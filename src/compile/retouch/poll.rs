//! What the rays through one face ask of its place in the order, and the place that suits most of them.

use glam::{DVec3, Vec3};

use super::rays::{EyeId, Rays};
use super::side::dividing_plane;
use super::tree::{Content, NodeId, PLANE_BYTES, Place, Rule, Tree};
use crate::compile::script::FaceId;
use crate::compile::spots::Spot;
use crate::geometry::Plane;
use crate::model::SubmodelId;

/// For how many nodes a new plane is tried.
const PLANE_TRIALS: usize = 3;
/// The share of the contested votes that a plane is expected to lose, in choosing those nodes.
const PESSIMISM: f64 = 0.4;
/// What it counts to take away one of several faces that are wrongly painted over a spot. With nothing, none would go.
const PARTIAL_WEIGHT: f32 = 0.5;

/// A ray that needs the face painted over `rival`, or under it.
#[derive(Clone, Copy)]
pub struct Vote {
    rival: FaceId,
    eye: EyeId,
    wants_over: bool,
    weight: f32,
    point: Vec3,
}

impl Vote {
    pub fn weight(&self) -> f64 {
        self.weight.into()
    }

    pub fn point(&self) -> DVec3 {
        self.point.as_dvec3()
    }
}

fn weight_of<'a>(votes: impl Iterator<Item = &'a Vote>) -> f64 {
    votes.map(Vote::weight).sum()
}

/// Votes on one face, or on a part of it.
pub struct Poll<'a> {
    pub ballot: Ballot<'a>,
    /// By rival.
    pub votes: Vec<Vote>,
}

/// What a poll is about.
#[derive(Clone, Copy)]
pub struct Ballot<'a> {
    pub face: FaceId,
    pub tree: &'a Tree<'a>,
    pub rays: &'a Rays,
    /// Pinned planes, which no face may cross.
    pub walls: &'a [Plane],
    /// The bytes that one vote is worth.
    pub price: f64,
}

/// What a face would lose at or in one node.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Votes that are lost by being on this side of the fork above.
    lost: f64,
    /// Votes with a rival in this node: those that want the face under it, and over it.
    within: [f64; 2],
}

impl Tally {
    /// What any fixed order against the node loses.
    fn contested(&self) -> f64 {
        self.within[0].min(self.within[1])
    }
}

impl<'a> Poll<'a> {
    pub fn take(ballot: Ballot<'a>) -> Self {
        let (face, mut votes) = (ballot.face, Vec::new());
        for ray in ballot.rays.through(face) {
            let Some(own) = ray.hits.iter().find(|hit| hit.face == face) else { continue };
            let vote = |rival: FaceId, is_decisive: bool| {
                let weight = if is_decisive { 1.0 } else { PARTIAL_WEIGHT };
                Vote { rival, eye: ray.eye, wants_over: face == ray.nearest, weight, point: own.point }
            };
            if face == ray.nearest {
                let others = ray.hits.iter().rev().filter(|hit| hit.face != face);
                votes.extend(others.enumerate().map(|(place, hit)| vote(hit.face, place == 0)));
            } else {
                votes.push(vote(ray.nearest, ray.offenders().iter().all(|hit| hit.face == face)));
            }
        }
        votes.sort_by_key(|vote| vote.rival);
        Self { ballot, votes }
    }

    /// The votes from part of the face.
    pub fn only(&self, includes: impl Fn(DVec3) -> bool) -> Self {
        Self { ballot: self.ballot, votes: self.votes.iter().filter(|vote| includes(vote.point())).copied().collect() }
    }

    fn by_rival(&self) -> impl Iterator<Item = (NodeId, &[Vote])> {
        self.votes.chunk_by(|a, b| a.rival == b.rival).map(|votes| (self.ballot.tree.leaf(votes[0].rival), votes))
    }

    /// Where the face is now.
    pub fn present_place(&self) -> Place {
        Place { beside: self.ballot.tree.leaf(self.ballot.face), rule: Rule::First }
    }

    /// For each vote, whether it is lost with the face at `place`.
    pub fn losses(&self, place: Place) -> impl Iterator<Item = bool> {
        let Ballot { tree, rays, .. } = self.ballot;
        self.by_rival().flat_map(move |(rival, votes)| {
            let turn = tree.parting(place.beside, rival);
            let is_over = move |eye| {
                turn.map_or_else(|| place.rule.first_is_last(eye, &rays.eyes), |turn| turn.is_last(eye, &rays.eyes))
            };
            votes.iter().map(move |vote| is_over(vote.eye) != vote.wants_over)
        })
    }

    /// The votes that a place loses, with the cost of its plane in votes too.
    fn cost(&self, place: Place) -> f64 {
        let lost = self.votes.iter().zip(self.losses(place)).filter_map(|(vote, lost)| lost.then_some(vote));
        weight_of(lost) + place.rule.bytes() / self.ballot.price
    }

    pub fn best_place(&self) -> Option<Place> {
        let tallies = self.tallies();
        let mut sites = self.sites(&tallies);
        let contested = |node: NodeId| tallies[node.index()].contested();
        let fixed = sites.iter().map(|&(beside, lost)| {
            let [under, over] = tallies[beside.index()].within;
            (lost + contested(beside), Place { beside, rule: if over > under { Rule::First } else { Rule::Second } })
        });
        let fixed = fixed.min_by(|a, b| a.0.total_cmp(&b.0))?;

        sites.retain(|&(node, lost)| lost + PLANE_BYTES / self.ballot.price < fixed.0 && contested(node) > 0.0);
        let guess = |&(node, lost): &(NodeId, f64)| lost + PESSIMISM * contested(node);
        sites.sort_by(|a, b| guess(a).total_cmp(&guess(b)));
        sites.dedup_by_key(|&mut (node, _)| tallies[node.index()].within);
        let sorted = sites.iter().take(PLANE_TRIALS).filter_map(|&(node, _)| self.sorted_against(node));
        let offers = [fixed].into_iter().chain(sorted.map(|place| (self.cost(place), place)));
        offers.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
    }

    fn tallies(&self) -> Vec<Tally> {
        let Ballot { tree, rays, .. } = self.ballot;
        let mut tallies = vec![Tally::default(); tree.nodes.len()];
        for (rival, votes) in self.by_rival() {
            let wishes = [false, true].map(|over| weight_of(votes.iter().filter(|vote| vote.wants_over == over)));
            tallies[rival.index()].within = wishes;
            for turn in tree.turns_above(rival) {
                let within = &mut tallies[turn.fork.index()].within;
                *within = [within[0] + wishes[0], within[1] + wishes[1]];
                tallies[turn.other.index()].lost += match turn.rule {
                    Rule::Sort { .. } => {
                        weight_of(votes.iter().filter(|vote| turn.is_last(vote.eye, &rays.eyes) == vote.wants_over))
                    }
                    Rule::First | Rule::Second => wishes[usize::from(turn.is_last(votes[0].eye, &rays.eyes))],
                };
            }
        }
        tallies
    }

    fn submodel(&self) -> SubmodelId {
        self.ballot.tree.faces[self.ballot.face.index()].style.submodel
    }

    /// The nodes that the face could go beside, with the votes lost to rivals outside each.
    fn sites(&self, tallies: &[Tally]) -> Vec<(NodeId, f64)> {
        let Ballot { face, tree, walls, .. } = self.ballot;
        let is_wall = |rule: &Rule| matches!(rule, Rule::Sort { plane, .. } if walls.contains(plane));
        let room =
            tree.turns_above(tree.home(face)).find(|turn| is_wall(turn.rule)).map_or(tree.root, |wall| wall.half);
        let lost_outside = [room].into_iter().chain(tree.turns_above(room).map(|turn| turn.fork));
        let (mut sites, mut next) = (vec![(room, lost_outside.map(|node| tallies[node.index()].lost).sum())], 0);
        while let Some(&(node, lost)) = sites.get(next) {
            next += 1;
            let Content::Fork { halves, rule } = tree[node].content else { continue };
            // A plane that turns with a limb can sort only that limb's faces.
            let is_shut =
                is_wall(&rule) || rule.frame().is_some_and(|frame| !tree.skeleton.is_within(self.submodel(), frame));
            if !is_shut && tallies[node.index()].within != [0.0; 2] {
                sites.extend(halves.map(|half| (half, lost + tallies[half.index()].lost)));
            }
        }
        sites
    }

    /// The place beside a node, with the plane that best divides the eyes which want the face over it from the rest.
    fn sorted_against(&self, beside: NodeId) -> Option<Place> {
        let Ballot { face, tree, rays, .. } = self.ballot;
        let frame = tree.skeleton.common_frame(self.submodel(), tree[beside].frame);
        let votes = self.by_rival().filter(|&(rival, _)| tree.holds(beside, rival)).flat_map(|(_, votes)| votes);
        let gain = |vote: &Vote| if vote.wants_over { -vote.weight() } else { vote.weight() };
        let eyes: Vec<Spot> =
            votes.map(|vote| Spot { point: rays.eyes.seen_from(frame, vote.eye), gain: gain(vote) }).collect();
        let plane = dividing_plane(&eyes, tree.faces[face.index()].centre())?;
        Some(Place { beside, rule: Rule::Sort { frame, plane } })
    }
}
