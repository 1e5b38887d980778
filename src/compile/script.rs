//! The finished draw order, for the whole model and for each submodel alone as debris.
//!
//! The two share one tree. A *moved* face stands in it twice: where its own submodel needs it, which is exact and
//! serves debris, and where the whole model is wrong least often.

use std::collections::HashMap;

use super::face::{Face, Node};
use crate::geometry::Plane;
use crate::model::{Skeleton, SubmodelId, id};

id!(
    /// A face of one script.
    FaceId
);

/// What a face is drawn for at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Both,
    Debris,
    Whole,
}

pub enum Step {
    Draw {
        face: FaceId,
        role: Role,
    },
    /// The plane moves with `frame`, which all its faces are within. The front branch is the first.
    Sort {
        frame: SubmodelId,
        plane: Plane,
        branches: [Vec<Step>; 2],
    },
}

#[derive(Default)]
pub struct Script {
    pub faces: Vec<Face>,
    pub steps: Vec<Step>,
}

impl Script {
    /// The script of a tree, with its early faces moved to the start.
    pub fn of(tree: Vec<Node>, skeleton: &Skeleton) -> Self {
        let mut script = Self::default();
        let steps = script.adopt(tree, skeleton);
        for (id, _) in skeleton.tree_order() {
            let early =
                draws_in(&steps).filter(|&(face, role)| role == Role::Debris && script[face].style.submodel == id);
            let early: Vec<Step> = early.map(|(face, _)| Step::Draw { face, role: Role::Whole }).collect();
            script.steps.extend(early);
        }
        script.steps.extend(steps);
        script
    }

    fn adopt(&mut self, nodes: Vec<Node>, skeleton: &Skeleton) -> Vec<Step> {
        let step = |node: Node| match node {
            Node::Face(face) => {
                let role = if face.style.early { Role::Debris } else { Role::Both };
                self.faces.push(face);
                Step::Draw { face: FaceId::at(self.faces.len() - 1), role }
            }
            Node::Sort { plane, front, back } => {
                let branches = [front, back].map(|branch| self.adopt(branch, skeleton));
                let frames = branches.iter().flatten().map(|step| self.frame_of(step));
                let frame = frames.reduce(|a, b| skeleton.common_frame(a, b)).unwrap_or_default();
                Step::Sort { frame, plane, branches }
            }
        };
        nodes.into_iter().map(step).collect()
    }

    /// The submodel that a step moves with.
    pub fn frame_of(&self, step: &Step) -> SubmodelId {
        match *step {
            Step::Draw { face, .. } => self[face].style.submodel,
            Step::Sort { frame, .. } => frame,
        }
    }

    /// The moved faces, in stretches of one submodel that follow each other in both of their places.
    pub fn moved_stretches(&self) -> Vec<Vec<FaceId>> {
        let mut followings: HashMap<[FaceId; 2], usize> = HashMap::new();
        let mut pending = vec![&self.steps];
        while let Some(steps) = pending.pop() {
            for (index, step) in steps.iter().enumerate() {
                match (step, steps.get(index + 1)) {
                    (Step::Sort { branches, .. }, _) => pending.extend(branches),
                    (&Step::Draw { face, role }, Some(&Step::Draw { face: next, role: next_role }))
                        if role == next_role && self[face].style.submodel == self[next].style.submodel =>
                    {
                        *followings.entry([face, next]).or_default() += 1;
                    }
                    _ => {}
                }
            }
        }
        let moved: Vec<FaceId> =
            draws_in(&self.steps).filter(|draw| draw.1 == Role::Whole).map(|draw| draw.0).collect();
        moved.chunk_by(|&a, &b| followings.get(&[a, b]) == Some(&2)).map(<[FaceId]>::to_vec).collect()
    }
}

impl std::ops::Index<FaceId> for Script {
    type Output = Face;

    fn index(&self, face: FaceId) -> &Face {
        &self.faces[face.index()]
    }
}

/// Every place where a face is drawn, front branches first.
pub fn draws_in(steps: &[Step]) -> impl Iterator<Item = (FaceId, Role)> {
    let mut pending: Vec<&Step> = steps.iter().rev().collect();
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                &Step::Draw { face, role } => return Some((face, role)),
                Step::Sort { branches, .. } => pending.extend(branches.iter().flatten().rev()),
            }
        }
    })
}
