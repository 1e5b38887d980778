//! The compiled model on the GPU, and the order in which the game paints it.

use glam::{DAffine3, DVec3};

use super::gpu::{Gpu, Items};
use super::mesh::{Vertex, fan};
use super::pictures::{Swatch, Swatches};
use crate::model::{Paint, Program, TextureList};

#[derive(Debug)]
pub(super) struct GameMesh {
    posed: Program,
    first_vertex: Vec<u32>,
    pub vertices: Option<Items>,
}

impl GameMesh {
    pub fn new(gpu: &Gpu, program: &Program, list: &TextureList, swatches: &Swatches, motions: &[DAffine3]) -> Self {
        let mut motions = motions.to_vec();
        motions.resize(program.skeleton.joints.len(), DAffine3::IDENTITY);
        let posed = program.posed(&motions);
        let mut vertices = Vec::new();
        let mut first_vertex = Vec::new();
        for polygon in &posed.polygons {
            let swatch = match polygon.paint {
                Paint::Colour(colour) => swatches.of_colour(colour),
                Paint::Texture(entry) => list.material(entry).map_or(Swatch::placeholder(0), |id| swatches.of(id)),
            };
            let swatch = swatch.with_glow(polygon.glow);
            first_vertex.push(vertices.len() as u32);
            let corners = polygon.corners.iter().zip(&polygon.uvs);
            vertices.extend(corners.map(|(&corner, &uv)| Vertex::new(corner, polygon.plane.normal, uv, swatch)));
        }
        Self { posed, first_vertex, vertices: gpu.upload(&vertices, wgpu::BufferUsages::VERTEX) }
    }

    /// The triangles of the whole model, in the order that the game paints them for `eye`, as far as the first
    /// `most` polygons.
    pub fn whole(&self, eye: DVec3, most: usize) -> Vec<u32> {
        self.triangles(self.posed.draw_order(eye).into_iter().take(most))
    }

    /// The triangles of each submodel drawn alone from its debris entry, the furthest piece first.
    pub fn debris(&self, program: &Program, motions: &[DAffine3], eye: DVec3) -> Vec<u32> {
        let mut pieces: Vec<(f64, Vec<usize>)> = Vec::new();
        for ((steps, joint), motion) in program.debris.iter().zip(&program.skeleton.joints).zip(motions) {
            let eye = motion.inverse().transform_point3(eye);
            pieces.extend(steps.as_ref().map(|steps| (eye.distance(joint.pivot), program.draw_order_of(steps, eye))));
        }
        pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.triangles(pieces.into_iter().flat_map(|piece| piece.1))
    }

    fn triangles(&self, order: impl IntoIterator<Item = usize>) -> Vec<u32> {
        order.into_iter().flat_map(|at| fan(self.first_vertex[at], self.posed.polygons[at].corners.len())).collect()
    }
}
