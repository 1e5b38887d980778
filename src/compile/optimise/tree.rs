//! A draw order as a binary tree, from which any branch can be taken and put back elsewhere.

use std::ops::Range;
use std::sync::Arc;

use super::samples::{EyeId, Samples};
use crate::compile::draw_tree::{DrawStep, FaceId};
use crate::compile::face::Face;
use crate::compile::input::SortInput;
use crate::geometry::Plane;
use crate::model::{Skeleton, SubmodelId, id, limits};

id!(
    /// A node of one tree.
    NodeId
);

/// A plane of the tree.
pub struct SortPlane {
    pub frame: SubmodelId,
    pub plane: Plane,
    /// The modeller pinned it, so no face may cross it.
    pub is_pinned: bool,
    in_front: Box<[bool]>,
}

/// Decides which half of a fork is painted last. Without a plane it is always the second half. With one, it is the
/// second half for viewpoints in front of the plane.
#[derive(Clone, Default)]
pub struct Rule(pub Option<Arc<SortPlane>>);

impl Rule {
    pub fn sort(frame: SubmodelId, plane: Plane, is_pinned: bool, samples: &Samples) -> Self {
        Self(Some(Arc::new(SortPlane { frame, plane, is_pinned, in_front: samples.eyes_in_front(frame, &plane) })))
    }

    pub fn frame(&self) -> Option<SubmodelId> {
        self.0.as_ref().map(|sort| sort.frame)
    }

    pub fn is_pinned(&self) -> bool {
        self.0.as_ref().is_some_and(|sort| sort.is_pinned)
    }

    /// For each viewpoint, whether it is in front of the plane. None if there is no plane.
    pub fn eyes_in_front(&self) -> Option<&[bool]> {
        self.0.as_ref().map(|sort| &*sort.in_front)
    }

    pub fn second_is_last(&self, eye: EyeId) -> bool {
        self.eyes_in_front().is_none_or(|in_front| in_front[eye.index()])
    }
}

/// A position for a branch: it becomes one half of a new fork, whose other half is `beside`.
#[derive(Clone)]
pub struct TreePosition {
    pub beside: NodeId,
    pub rule: Rule,
    pub is_second: bool,
}

impl TreePosition {
    /// The position straight after a node.
    pub fn after(beside: NodeId) -> Self {
        Self { beside, rule: Rule::default(), is_second: true }
    }
}

pub enum Content {
    Leaf(FaceId),
    Fork([NodeId; 2], Rule),
}

/// The first or last step of a branch, reduced to what the count of calls and runs depends on.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct EndStep {
    pub frame: SubmodelId,
    /// Whether the step draws faces of `frame` only.
    pub is_pure: bool,
}

/// What a branch holds.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// The nearest common ancestor of the submodels of all its faces and planes.
    pub frame: SubmodelId,
    /// One bit for each submodel that has a face in it.
    pub submodels: u16,
    /// Its first step and its last.
    pub ends: [EndStep; 2],
}

impl Summary {
    pub fn of_face(submodel: SubmodelId) -> Self {
        Self::of_step(submodel, 1 << submodel.0)
    }

    pub fn of_step(frame: SubmodelId, submodels: u16) -> Self {
        Self { frame, submodels, ends: [EndStep { frame, is_pure: submodels == 1 << frame.0 }; 2] }
    }
}

pub struct TreeNode {
    pub content: Content,
    pub parent: Option<NodeId>,
    pub summary: Summary,
    /// The ranks of its leaves, counted from first halves to second.
    pub ranks: Range<u32>,
}

/// The skeleton as tables, since the search asks about it millions of times.
pub struct SkeletonTables {
    common: [[SubmodelId; limits::SUBMODELS]; limits::SUBMODELS],
    levels: [i32; limits::SUBMODELS],
}

impl SkeletonTables {
    fn of(skeleton: &Skeleton) -> Self {
        let mut frames = Self { common: Default::default(), levels: Default::default() };
        for a in skeleton.ids() {
            frames.levels[a.index()] = skeleton.level(a) as i32;
            skeleton.ids().for_each(|b| frames.common[a.index()][b.index()] = skeleton.common_frame(a, b));
        }
        frames
    }

    pub fn common(&self, a: SubmodelId, b: SubmodelId) -> SubmodelId {
        self.common[a.index()][b.index()]
    }

    /// The calls that it takes to draw something of `to` after something of `from`.
    pub fn calls(&self, from: SubmodelId, to: SubmodelId) -> i32 {
        self.levels[to.index()] - self.levels[self.common(from, to).index()]
    }
}

pub struct Tree {
    pub nodes: Vec<TreeNode>,
    pub root: NodeId,
    pub frames: SkeletonTables,
    /// The leaf of each face.
    pub leaves: Vec<NodeId>,
    /// The rank of each face: its index among the leaves, from first halves to second.
    pub rank_of: Vec<u32>,
    /// The face at each rank.
    pub face_at: Vec<FaceId>,
    /// The fork that the last `detach` left unused, for `attach` to use again.
    spare: Option<NodeId>,
}

/// Builds a binary tree from the steps of a draw tree.
pub struct TreeBuilder<'a> {
    pub faces: &'a [Face],
    pub input: &'a SortInput,
    pub samples: &'a Samples,
    pub random: &'a mut fastrand::Rng,
}

impl TreeBuilder<'_> {
    pub fn tree(mut self, steps: &[DrawStep]) -> Tree {
        let leaves = vec![NodeId::default(); self.faces.len()];
        let frames = SkeletonTables::of(&self.input.motion.skeleton);
        let mut tree = Tree {
            nodes: Vec::new(),
            root: NodeId::default(),
            frames,
            leaves,
            rank_of: Vec::new(),
            face_at: Vec::new(),
            spare: None,
        };
        tree.root = self.sequence(&mut tree, steps);
        tree.renumber();
        tree
    }

    fn sequence(&mut self, tree: &mut Tree, steps: &[DrawStep]) -> NodeId {
        let add_step = |step: &DrawStep| match *step {
            DrawStep::Draw(face) => tree.add_leaf(face, self.faces[face.index()].style.submodel),
            DrawStep::Sort { frame, plane, branches: [ref front, ref back] } => {
                let halves = [back, front].map(|branch| self.sequence(tree, branch));
                tree.add_fork(halves, Rule::sort(frame, plane, self.input.pins.contains(&Some(plane)), self.samples))
            }
        };
        let nodes: Vec<NodeId> = steps.iter().map(add_step).collect();
        self.join(tree, &nodes)
    }

    /// Joins a sequence of nodes into a binary tree. The top forks lie where the submodel changes, so that a limb is a
    /// branch that can move as one. Ties are broken at random, so each rebuild offers other branches.
    fn join(&mut self, tree: &mut Tree, nodes: &[NodeId]) -> NodeId {
        let rating = |&gap: &usize| {
            let [before, after] = [gap - 1, gap].map(|at| tree[nodes[at]].summary.ends[0]);
            let level = tree.frames.levels[tree.frames.common(before.frame, after.frame).index()];
            (before == after && after.is_pure, level, self.random.u32(..))
        };
        let Some(gap) = (1..nodes.len()).min_by_key(rating) else { return nodes[0] };
        let halves = [&nodes[..gap], &nodes[gap..]].map(|half| self.join(tree, half));
        tree.add_fork(halves, Rule::default())
    }
}

impl Tree {
    fn add(&mut self, content: Content, summary: Summary) -> NodeId {
        self.nodes.push(TreeNode { content, parent: None, summary, ranks: 0..0 });
        NodeId::at(self.nodes.len() - 1)
    }

    /// A leaf that is not yet attached.
    pub fn add_leaf(&mut self, face: FaceId, submodel: SubmodelId) -> NodeId {
        let leaf = self.add(Content::Leaf(face), Summary::of_face(submodel));
        self.leaves.resize(self.leaves.len().max(face.index() + 1), leaf);
        self.leaves[face.index()] = leaf;
        leaf
    }

    fn add_fork(&mut self, halves: [NodeId; 2], rule: Rule) -> NodeId {
        let summary = self.summary_of(halves, &rule);
        let fork = self.add(Content::Fork(halves, rule), summary);
        halves.iter().for_each(|half| self.nodes[half.index()].parent = Some(fork));
        fork
    }

    fn summary_of(&self, halves: [NodeId; 2], rule: &Rule) -> Summary {
        let [first, second] = halves.map(|half| self[half].summary);
        let submodels = first.submodels | second.submodels;
        let frame = self.frames.common(first.frame, second.frame);
        let sequence = Summary { frame, submodels, ends: [first.ends[0], second.ends[1]] };
        rule.frame().map_or(sequence, |frame| Summary::of_step(frame, submodels))
    }

    /// Ranks the leaves afresh. Until then, ranks are as they were before any branch moved.
    pub fn renumber(&mut self) {
        self.rank_of.resize(self.leaves.len(), 0);
        self.face_at.resize(self.leaves.len(), FaceId::default());
        let end = self.number(self.root, 0);
        self.face_at.truncate(end as usize);
    }

    /// Renumbers after one branch has moved. Ranks change only below the lowest fork that holds both its old and its
    /// new position.
    pub fn renumber_round(&mut self, branch: NodeId) {
        let mut forks = std::iter::successors(self[branch].parent, |&node| self[node].parent).skip(1);
        match forks.find(|&fork| self[fork].ranks.contains(&self[branch].ranks.start)) {
            Some(fork) => _ = self.number(fork, self[fork].ranks.start),
            None => self.renumber(),
        }
    }

    /// Ranks the leaves below `node` from `start` on, and returns the next unused rank.
    fn number(&mut self, node: NodeId, start: u32) -> u32 {
        let end = match self[node].content {
            Content::Leaf(face) => {
                self.rank_of[face.index()] = start;
                self.face_at[start as usize] = face;
                start + 1
            }
            Content::Fork(halves, _) => halves.into_iter().fold(start, |next, half| self.number(half, next)),
        };
        self.nodes[node.index()].ranks = start..end;
        end
    }

    /// Makes `new` a child of `parent` in place of `old`, and updates the summaries above it.
    fn replace(&mut self, parent: Option<NodeId>, old: NodeId, new: NodeId) {
        self.nodes[new.index()].parent = parent;
        match parent.map(|parent| &mut self.nodes[parent.index()].content) {
            Some(Content::Fork(halves, _)) => *halves = halves.map(|half| if half == old { new } else { half }),
            _ => self.root = new,
        }
        let mut above = Some(new);
        while let Some(node) = above {
            if let Content::Fork(halves, rule) = &self[node].content {
                self.nodes[node.index()].summary = self.summary_of(*halves, rule);
            }
            above = self[node].parent;
        }
    }

    /// Takes a branch out of the tree, and returns its old position. None for the root and for the halves of a pinned
    /// plane, which cannot move.
    pub fn detach(&mut self, branch: NodeId) -> Option<TreePosition> {
        let position = self.positions_above(branch).next().filter(|position| !position.rule.is_pinned())?.to_position();
        let fork = self[branch].parent?;
        self.replace(self[fork].parent, fork, position.beside);
        self.spare = Some(fork);
        Some(position)
    }

    /// Whether a rule can order what moves with `frame`. A plane that turns with a limb can sort only that limb's faces.
    pub fn can_sort(&self, rule: &Rule, frame: SubmodelId) -> bool {
        rule.frame().is_none_or(|own| self.frames.common(own, frame) == own)
    }

    pub fn has(&self, face: FaceId) -> bool {
        self.face_at.get(self.rank_of[face.index()] as usize) == Some(&face)
    }

    /// Removes a face from the tree permanently.
    pub fn remove(&mut self, face: FaceId) {
        let branch = self.leaves[face.index()];
        self.detach(branch);
        if let Some(fork) = self.spare.take() {
            self.nodes[fork.index()] = TreeNode {
                content: Content::Leaf(FaceId::default()),
                parent: None,
                summary: Summary::default(),
                ranks: 0..0,
            };
        }
        self.nodes[branch.index()].parent = None;
        self.renumber();
    }

    pub fn attach(&mut self, branch: NodeId, TreePosition { beside, rule, is_second }: TreePosition) {
        let parent = self[beside].parent;
        let halves = if is_second { [beside, branch] } else { [branch, beside] };
        let fork = self.spare.take().unwrap_or_else(|| self.add(Content::Leaf(FaceId::default()), Summary::default()));
        self.nodes[fork.index()].content = Content::Fork(halves, rule);
        halves.iter().for_each(|half| self.nodes[half.index()].parent = Some(fork));
        self.replace(parent, beside, fork);
    }

    /// The position of a node, then that of its parent, and so on up to the root.
    pub fn positions_above(&self, node: NodeId) -> impl Iterator<Item = Above<'_>> {
        let above = |half: NodeId| {
            let fork = self[half].parent?;
            let Content::Fork([first, second], rule) = &self[fork].content else { return None };
            let is_second = *second == half;
            Some(Above { fork, half, beside: if is_second { *first } else { *second }, rule, is_second })
        };
        std::iter::successors(above(node), move |below| above(below.fork))
    }

    /// How many calls the order makes.
    pub fn calls(&self) -> i32 {
        let enter = |frame, half: NodeId| self.frames.calls(frame, self[half].summary.ends[0].frame);
        let at_fork = |node: &TreeNode| match &node.content {
            Content::Leaf(_) => 0,
            Content::Fork([first, second], rule) => match rule.frame() {
                Some(frame) => enter(frame, *first) + enter(frame, *second),
                None => enter(self[*first].summary.ends[1].frame, *second),
            },
        };
        enter(SubmodelId::ROOT, self.root) + self.nodes.iter().map(at_fork).sum::<i32>()
    }

    pub fn steps(&self) -> Vec<DrawStep> {
        self.steps_of(self.root)
    }

    fn steps_of(&self, node: NodeId) -> Vec<DrawStep> {
        let mut steps = Vec::new();
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            match self[node].content {
                Content::Leaf(face) => steps.push(DrawStep::Draw(face)),
                Content::Fork([first, second], Rule(None)) => pending.extend([second, first]),
                Content::Fork([back, front], Rule(Some(ref sort))) => {
                    let branches = [front, back].map(|half| self.steps_of(half));
                    steps.push(DrawStep::Sort { frame: sort.frame, plane: sort.plane, branches });
                }
            }
        }
        steps
    }
}

/// A fork, as seen from one of its halves.
#[derive(Clone, Copy)]
pub struct Above<'a> {
    pub fork: NodeId,
    pub half: NodeId,
    pub beside: NodeId,
    pub rule: &'a Rule,
    pub is_second: bool,
}

impl Above<'_> {
    fn to_position(self) -> TreePosition {
        TreePosition { beside: self.beside, rule: self.rule.clone(), is_second: self.is_second }
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = TreeNode;

    fn index(&self, node: NodeId) -> &TreeNode {
        &self.nodes[node.index()]
    }
}
