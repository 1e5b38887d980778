//! A script as a binary tree, in which a face can be moved and any two can be compared quickly.

use std::ops::Range;

use super::rays::{EyeId, Eyes};
use crate::compile::face::Face;
use crate::compile::order::cost::SORT_BYTES;
use crate::compile::script::{FaceId, Role, Script, Step};
use crate::geometry::Plane;
use crate::model::{Skeleton, SubmodelId, id};

/// A new sort, and as much again for how well a plane can be made to fit rays by chance.
pub const PLANE_BYTES: f64 = 2.0 * SORT_BYTES;

id!(
    /// A node of one tree.
    NodeId
);

/// Which of two things is painted last.
#[derive(Clone, Copy)]
pub enum Rule {
    First,
    Second,
    /// The first for eyes in front of the plane.
    Sort {
        frame: SubmodelId,
        plane: Plane,
    },
}

impl Rule {
    /// The submodel that its plane moves with.
    pub fn frame(&self) -> Option<SubmodelId> {
        if let Self::Sort { frame, .. } = self { Some(*frame) } else { None }
    }

    pub fn bytes(&self) -> f64 {
        self.frame().map_or(0.0, |_| PLANE_BYTES)
    }

    pub fn first_is_last(&self, eye: EyeId, eyes: &Eyes) -> bool {
        match self {
            Self::First => true,
            Self::Second => false,
            Self::Sort { frame, plane } => plane.distance(eyes.seen_from(*frame, eye)) > 0.0,
        }
    }
}

/// A place for a face: it becomes the first half of a new fork, whose second half is `beside`.
#[derive(Clone, Copy)]
pub struct Place {
    pub beside: NodeId,
    pub rule: Rule,
}

#[derive(Clone, Copy)]
pub enum Content {
    Leaf { face: FaceId, role: Role },
    Fork { halves: [NodeId; 2], rule: Rule },
}

pub struct Node {
    pub content: Content,
    pub parent: Option<NodeId>,
    /// The lowest submodel that all of it is within.
    pub frame: SubmodelId,
    /// The numbers of its nodes, counted depth first. Empty once it has left the tree.
    span: Range<u32>,
}

pub struct Tree<'a> {
    pub faces: Vec<Face>,
    pub nodes: Vec<Node>,
    pub root: NodeId,
    pub skeleton: &'a Skeleton,
    /// By face, its leaves for debris and for the whole model. They are the same until it is moved.
    leaves: Vec<Leaves>,
}

#[derive(Clone, Copy, Default)]
struct Leaves {
    debris: NodeId,
    whole: NodeId,
}

impl<'a> Tree<'a> {
    pub fn new(script: Script, skeleton: &'a Skeleton) -> Self {
        let leaves = vec![Leaves::default(); script.faces.len()];
        let mut tree = Self { faces: script.faces, nodes: Vec::new(), root: NodeId::default(), skeleton, leaves };
        tree.root = tree.add_steps(&script.steps);
        tree.refresh();
        tree
    }

    fn add_steps(&mut self, steps: &[Step]) -> NodeId {
        let add_step = |step: &Step| match *step {
            Step::Draw { face, role } => self.add_leaf(face, role),
            Step::Sort { frame, plane, ref branches } => {
                let halves = branches.each_ref().map(|branch| self.add_steps(branch));
                self.add_fork(halves, Rule::Sort { frame, plane })
            }
        };
        let nodes: Vec<NodeId> = steps.iter().map(add_step).collect();
        self.add_sequence(&nodes)
    }

    /// Forks first where the submodel changes, so that a part is a node which a new plane can go round.
    fn add_sequence(&mut self, nodes: &[NodeId]) -> NodeId {
        let rating = |&gap: &usize| {
            let [before, after] = [gap - 1, gap].map(|at| self[nodes[at]].frame);
            (
                before == after,
                self.skeleton.level(self.skeleton.common_frame(before, after)),
                gap.abs_diff(nodes.len() / 2),
            )
        };
        let Some(gap) = (1..nodes.len()).min_by_key(rating) else { return nodes[0] };
        let halves = [&nodes[..gap], &nodes[gap..]].map(|half| self.add_sequence(half));
        self.add_fork(halves, Rule::Second)
    }

    fn add(&mut self, content: Content, frame: SubmodelId) -> NodeId {
        self.nodes.push(Node { content, parent: None, frame, span: 0..0 });
        NodeId::at(self.nodes.len() - 1)
    }

    fn add_leaf(&mut self, face: FaceId, role: Role) -> NodeId {
        let leaf = self.add(Content::Leaf { face, role }, self.faces[face.index()].style.submodel);
        let Leaves { debris, whole } = &mut self.leaves[face.index()];
        match role {
            Role::Both => (*debris, *whole) = (leaf, leaf),
            Role::Debris => *debris = leaf,
            Role::Whole => *whole = leaf,
        }
        leaf
    }

    fn add_fork(&mut self, halves: [NodeId; 2], rule: Rule) -> NodeId {
        self.add(Content::Fork { halves, rule }, self.frame_of(halves, rule))
    }

    fn frame_of(&self, [first, second]: [NodeId; 2], rule: Rule) -> SubmodelId {
        rule.frame().unwrap_or_else(|| self.skeleton.common_frame(self[first].frame, self[second].frame))
    }

    /// Works out all that follows from the forks' halves.
    fn refresh(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.span = 0..0);
        self.number(self.root, None, 0);
    }

    fn number(&mut self, node: NodeId, parent: Option<NodeId>, start: u32) -> u32 {
        let mut end = start + 1;
        if let Content::Fork { halves, rule } = self[node].content {
            end = halves.into_iter().fold(end, |next, half| self.number(half, Some(node), next));
            self.nodes[node.index()].frame = self.frame_of(halves, rule);
        }
        (self.nodes[node.index()].parent, self.nodes[node.index()].span) = (parent, start..end);
        end
    }

    /// Puts `new` where `old` hangs.
    fn replace(&mut self, old: NodeId, new: NodeId) {
        match self[old].parent.map(|parent| &mut self.nodes[parent.index()].content) {
            Some(Content::Fork { halves, .. }) => *halves = halves.map(|half| if half == old { new } else { half }),
            _ => self.root = new,
        }
        self.refresh();
    }

    fn insert(&mut self, face: FaceId, role: Role, place: Place) {
        let leaf = self.add_leaf(face, role);
        let fork = self.add_fork([leaf, place.beside], place.rule);
        self.replace(place.beside, fork);
    }

    /// Whether a place that was found earlier is still in the tree, with every plane in a frame that holds its faces.
    pub fn allows(&self, face: FaceId, place: Place) -> bool {
        let needed = self.skeleton.common_frame(self[self.leaf(face)].frame, self[place.beside].frame);
        let own = place.rule.frame().unwrap_or(needed);
        let above = self.turns_above(place.beside).find_map(|turn| turn.rule.frame()).unwrap_or(SubmodelId::ROOT);
        self.holds(self.root, place.beside)
            && self.skeleton.is_within(needed, own)
            && self.skeleton.is_within(own, above)
    }

    /// Moves a face in the whole model. As debris it stays where it is.
    pub fn move_face(&mut self, face: FaceId, place: Place) {
        let (old, was_moved) = (self.leaf(face), self.is_moved(face));
        self.insert(face, Role::Whole, place);
        self.nodes[old.index()].content = Content::Leaf { face, role: Role::Debris };
        let vacated = self.turns_above(old).next().filter(|_| was_moved);
        if let Some(Turn { fork, other, .. }) = vacated {
            self.replace(fork, other);
        }
    }

    /// Replaces a face by two pieces, and returns the second's id.
    pub fn cut(&mut self, face: FaceId, [kept, other]: [Face; 2]) -> FaceId {
        let (piece, Leaves { debris, whole }) = (FaceId::at(self.faces.len()), self.leaves[face.index()]);
        self.faces[face.index()] = kept;
        self.faces.push(other);
        self.leaves.push(Leaves::default());
        let roles = if debris == whole {
            vec![(whole, Role::Both)]
        } else {
            vec![(debris, Role::Debris), (whole, Role::Whole)]
        };
        for (beside, role) in roles {
            self.insert(piece, role, Place { beside, rule: Rule::First });
        }
        piece
    }

    /// Where the whole model draws a face.
    pub fn leaf(&self, face: FaceId) -> NodeId {
        self.leaves[face.index()].whole
    }

    /// Where the exact order put a face.
    pub fn home(&self, face: FaceId) -> NodeId {
        self.leaves[face.index()].debris
    }

    pub fn is_moved(&self, face: FaceId) -> bool {
        self.leaf(face) != self.home(face)
    }

    pub fn holds(&self, outer: NodeId, inner: NodeId) -> bool {
        !self[inner].span.is_empty() && self[outer].span.contains(&self[inner].span.start)
    }

    /// The forks from a node up to the root.
    pub fn turns_above(&self, node: NodeId) -> impl Iterator<Item = Turn<'_>> + use<'_, 'a> {
        let turn = |node: NodeId| {
            let fork = self[node].parent?;
            let Content::Fork { halves: [first, second], ref rule } = self[fork].content else { return None };
            Some(Turn {
                fork,
                half: node,
                other: if first == node { second } else { first },
                is_first: first == node,
                rule,
            })
        };
        std::iter::successors(turn(node), move |below| turn(below.fork))
    }

    /// The fork that parts `node` from `other`. None if it holds it.
    pub fn parting(&self, node: NodeId, other: NodeId) -> Option<Turn<'_>> {
        self.turns_above(node).find(|turn| self.holds(turn.other, other))
    }

    pub fn into_script(self) -> Script {
        Script { steps: self.steps(self.root), faces: self.faces }
    }

    fn steps(&self, node: NodeId) -> Vec<Step> {
        match self[node].content {
            Content::Leaf { face, role } => vec![Step::Draw { face, role }],
            Content::Fork { halves, rule } => match (rule, halves.map(|half| self.steps(half))) {
                (Rule::Sort { frame, plane }, branches) => vec![Step::Sort { frame, plane, branches }],
                (Rule::First, [last, earlier]) | (Rule::Second, [earlier, last]) => {
                    earlier.into_iter().chain(last).collect()
                }
            },
        }
    }
}

/// A fork, as seen from one of its halves.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub fork: NodeId,
    pub half: NodeId,
    pub other: NodeId,
    is_first: bool,
    pub rule: &'a Rule,
}

impl Turn<'_> {
    /// Whether this half is painted after the other.
    pub fn is_last(&self, eye: EyeId, eyes: &Eyes) -> bool {
        self.rule.first_is_last(eye, eyes) == self.is_first
    }
}

impl std::ops::Index<NodeId> for Tree<'_> {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }
}
