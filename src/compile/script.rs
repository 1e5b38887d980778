//! A finished draw order.

use super::face::{Face, Node};
use crate::geometry::Plane;
use crate::model::{Skeleton, SubmodelId, id};

id!(
    /// A face of one script.
    FaceId
);

#[derive(Clone, PartialEq)]
pub enum Step {
    Draw(FaceId),
    /// The plane moves with `frame`, which all its faces are within. The front branch is the first.
    Sort {
        frame: SubmodelId,
        plane: Plane,
        branches: [Vec<Step>; 2],
    },
}

impl Step {
    pub fn face(&self) -> Option<FaceId> {
        if let Self::Draw(face) = *self { Some(face) } else { None }
    }
}

#[derive(Clone, Default)]
pub struct Script {
    pub faces: Vec<Face>,
    pub steps: Vec<Step>,
    /// By face, the one that it was cut from, of the script that the optimiser started with.
    pub origins: Vec<FaceId>,
}

impl Script {
    pub fn of(tree: Vec<Node>, skeleton: &Skeleton) -> Self {
        let mut script = Self::default();
        script.steps = script.adopt(tree, skeleton);
        script.origins = (0..script.faces.len()).map(FaceId::at).collect();
        script
    }

    fn adopt(&mut self, nodes: Vec<Node>, skeleton: &Skeleton) -> Vec<Step> {
        let step = |node: Node| match node {
            Node::Face(face) => {
                self.faces.push(face);
                Step::Draw(FaceId::at(self.faces.len() - 1))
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
            Step::Draw(face) => self[face].style.submodel,
            Step::Sort { frame, .. } => frame,
        }
    }
}

impl std::ops::Index<FaceId> for Script {
    type Output = Face;

    fn index(&self, face: FaceId) -> &Face {
        &self.faces[face.index()]
    }
}

/// Every face that steps draw, front branches first.
pub fn draws_in(steps: &[Step]) -> impl Iterator<Item = FaceId> {
    let mut pending: Vec<&Step> = steps.iter().rev().collect();
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                &Step::Draw(face) => return Some(face),
                Step::Sort { branches, .. } => pending.extend(branches.iter().flatten().rev()),
            }
        }
    })
}

/// Steps with each face replaced by any number of others.
pub fn substituted(steps: &[Step], faces: &impl Fn(FaceId) -> Vec<FaceId>) -> Vec<Step> {
    let step = |step: &Step| match *step {
        Step::Draw(face) => faces(face).into_iter().map(Step::Draw).collect(),
        Step::Sort { frame, plane, ref branches } => {
            vec![Step::Sort { frame, plane, branches: branches.each_ref().map(|branch| substituted(branch, faces)) }]
        }
    };
    steps.iter().flat_map(step).collect()
}
