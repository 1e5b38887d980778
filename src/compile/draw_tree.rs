//! A finished draw order: a BSP tree whose leaves are sequences of faces.

use super::face::{Face, OrderNode};
use crate::geometry::Plane;
use crate::model::{Skeleton, SubmodelId, id};

id!(
    /// A face of one draw tree.
    FaceId
);

#[derive(Clone, PartialEq)]
pub enum DrawStep {
    Draw(FaceId),
    /// A plane with its front and its back branch. It moves with `frame`, which is a common ancestor of the submodels
    /// of all its faces.
    Sort {
        frame: SubmodelId,
        plane: Plane,
        branches: [Vec<DrawStep>; 2],
    },
}

impl DrawStep {
    pub fn face(&self) -> Option<FaceId> {
        if let Self::Draw(face) = *self { Some(face) } else { None }
    }
}

#[derive(Clone, Default)]
pub struct DrawTree {
    pub faces: Vec<Face>,
    pub steps: Vec<DrawStep>,
    /// For each face, the face that it was cut from, in the tree that the optimiser started with.
    pub origins: Vec<FaceId>,
}

impl DrawTree {
    pub fn of(tree: Vec<OrderNode>, skeleton: &Skeleton) -> Self {
        let mut draw_tree = Self::default();
        draw_tree.steps = draw_tree.adopt(tree, skeleton);
        draw_tree.origins = (0..draw_tree.faces.len()).map(FaceId::at).collect();
        draw_tree
    }

    fn adopt(&mut self, nodes: Vec<OrderNode>, skeleton: &Skeleton) -> Vec<DrawStep> {
        let step = |node: OrderNode| match node {
            OrderNode::Face(face) => {
                self.faces.push(face);
                DrawStep::Draw(FaceId::at(self.faces.len() - 1))
            }
            OrderNode::Sort { plane, front, back } => {
                let branches = [front, back].map(|branch| self.adopt(branch, skeleton));
                let frames = branches.iter().flatten().map(|step| self.frame_of(step));
                let frame = frames.reduce(|a, b| skeleton.common_frame(a, b)).unwrap_or_default();
                DrawStep::Sort { frame, plane, branches }
            }
        };
        nodes.into_iter().map(step).collect()
    }

    /// The submodel that a step moves with.
    pub fn frame_of(&self, step: &DrawStep) -> SubmodelId {
        match *step {
            DrawStep::Draw(face) => self[face].style.submodel,
            DrawStep::Sort { frame, .. } => frame,
        }
    }
}

impl std::ops::Index<FaceId> for DrawTree {
    type Output = Face;

    fn index(&self, face: FaceId) -> &Face {
        &self.faces[face.index()]
    }
}

/// Every face that steps draw, front branches first.
pub fn draws_in(steps: &[DrawStep]) -> impl Iterator<Item = FaceId> {
    let mut pending: Vec<&DrawStep> = steps.iter().rev().collect();
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                &DrawStep::Draw(face) => return Some(face),
                DrawStep::Sort { branches, .. } => pending.extend(branches.iter().flatten().rev()),
            }
        }
    })
}

/// Copies steps, replacing each face by any number of others.
pub fn substituted(steps: &[DrawStep], faces: &impl Fn(FaceId) -> Vec<FaceId>) -> Vec<DrawStep> {
    let step = |step: &DrawStep| match *step {
        DrawStep::Draw(face) => faces(face).into_iter().map(DrawStep::Draw).collect(),
        DrawStep::Sort { frame, plane, ref branches } => {
            vec![DrawStep::Sort {
                frame,
                plane,
                branches: branches.each_ref().map(|branch| substituted(branch, faces)),
            }]
        }
    };
    steps.iter().flat_map(step).collect()
}
