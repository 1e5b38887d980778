//! One robot as the GPU holds it. Setting it again uploads only the submodels that changed.

use std::cell::OnceCell;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3};

use super::game::GameMesh;
use super::gpu::{Gpu, Items};
use super::mesh::PartMesh;
use super::pictures::{ImageArray, Swatches};
use crate::game::Shown;
use crate::geometry::tolerance::Tolerance;
use crate::model::{ChunkId, Program, Robot, SubmodelId, TextureList};

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Instance {
    motion: [f32; 12],
    submodel: u32,
}

/// A robot, its compiled form and its pose, ready to draw.
#[derive(Debug)]
pub struct Scene {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    pub(super) parts: Vec<PartMesh>,
    pub(super) swatches: Swatches,
    uploaded_images: usize,
    pub(super) pictures: ImageArray,
    pub(super) tolerance: Tolerance,
    motions: Vec<DAffine3>,
    as_debris: bool,
    /// The compiled modes stop after this many polygons, if it is set.
    pub most_painted: Option<usize>,
    instances: OnceCell<Option<Items>>,
    compiled: Option<(Arc<Program>, TextureList)>,
    game: OnceCell<GameMesh>,
}

impl Scene {
    pub(super) fn new(gpu: Gpu, layout: wgpu::BindGroupLayout) -> Self {
        let pictures = ImageArray::new(&gpu, &layout, &[]);
        Self {
            parts: Vec::new(),
            swatches: Swatches::default(),
            uploaded_images: 0,
            pictures,
            tolerance: Tolerance::for_radius(0.0),
            motions: Vec::new(),
            as_debris: false,
            most_painted: None,
            instances: OnceCell::new(),
            compiled: None,
            game: OnceCell::new(),
            gpu,
            layout,
        }
    }

    /// Sets the robot, with a picture for each of its materials and only the chunks that are `shown`.
    pub fn set_robot(&mut self, robot: &Robot, pictures: &[Shown], shown: impl Fn(SubmodelId, ChunkId) -> bool) {
        let swatches = Swatches::new(&self.gpu, robot, pictures);
        if !self.pictures.suits(&self.gpu, &swatches.images) {
            self.pictures = ImageArray::new(&self.gpu, &self.layout, &swatches.images);
        }
        self.uploaded_images += self.pictures.upload(&self.gpu, &swatches.images);
        if !swatches.has_same_layers(&self.swatches) {
            self.parts.iter_mut().for_each(PartMesh::forget_paint);
            self.game = OnceCell::new();
        }
        self.swatches = swatches;
        if self.parts.len() != robot.submodels.len() {
            self.parts.resize_with(robot.submodels.len(), PartMesh::default);
            self.instances = OnceCell::new();
        }
        for (mesh, (id, part)) in self.parts.iter_mut().zip(robot.numbered_submodels()) {
            let chunks = part.numbered_chunks().filter(|&(chunk, _)| shown(id, chunk));
            mesh.set_chunks(chunks.map(|(number, chunk)| (number, chunk.clone())).collect());
        }
        self.tolerance = robot.tolerance();
    }

    /// How many images of materials it has sent to the GPU so far.
    pub fn uploaded_images(&self) -> usize {
        self.uploaded_images
    }

    /// Sets what the compiled modes show, with the texture list of the robot that it was compiled from.
    pub fn set_program(&mut self, compiled: Option<(Arc<Program>, TextureList)>) {
        self.compiled = compiled;
        self.game = OnceCell::new();
    }

    /// Moves each submodel. `as_debris` makes the compiled modes draw each alone, from its debris entry.
    pub fn set_motions(&mut self, motions: &[DAffine3], as_debris: bool) {
        self.as_debris = as_debris;
        if self.motions != motions {
            self.motions = motions.to_vec();
            self.instances = OnceCell::new();
            self.game = OnceCell::new();
        }
    }

    /// The transform of each submodel, followed by the identity for things that never move.
    pub(super) fn instances(&self) -> Option<&Items> {
        let instance = |index: usize| {
            let motion = self.motions.get(index).filter(|_| index < self.parts.len()).unwrap_or(&DAffine3::IDENTITY);
            Instance { motion: motion.to_cols_array().map(|value| value as f32), submodel: index as u32 }
        };
        let all = || (0..=self.parts.len()).map(instance).collect::<Vec<_>>();
        self.instances.get_or_init(|| self.gpu.upload(&all(), wgpu::BufferUsages::VERTEX)).as_ref()
    }

    /// The compiled model's vertices, and its triangles in the game's order. None if nothing is compiled.
    pub(super) fn painted(&self, eye: DVec3) -> Option<(&Items, Vec<u32>)> {
        let (program, list) = self.compiled.as_ref()?;
        let game = self.game.get_or_init(|| GameMesh::new(&self.gpu, program, list, &self.swatches, &self.motions));
        let order = if self.as_debris {
            game.debris(program, &self.motions, eye)
        } else {
            game.whole(eye, self.most_painted.unwrap_or(usize::MAX))
        };
        Some((game.vertices.as_ref()?, order))
    }
}
