//! Glowing paint.
//!
//! The game lights a whole bitmap or none of it. So glowing paint on a lit polygon goes on a *layer*: a copy of the
//! polygon just above it, whose unlit bitmap is clear wherever nothing was painted. A layer is an ordinary chunk, and is
//! recognised by where it lies.

use std::sync::Arc;

use image::Rgba;

use super::canvas::{Canvas, is_page};
use super::face::Face;
use super::own_texels::shrunk_to_page;
use crate::edit::ChunkRef;
use crate::model::{Chunk, ChunkId, PolygonId};

/// How far a layer lies above its polygon, as a share of the robot's radius. It is enough for a port's depth buffer.
const LIFT: f64 = 0.004;
/// A layer is still recognised at this many times that height, since the robot may have changed its size.
const HIGHEST: f64 = 4.0;
pub(super) const CLEAR: Rgba<u8> = Rgba([0; 4]);

impl Canvas {
    pub(super) fn find_layers(&mut self) {
        let reach = self.robot.radius() * LIFT * HIGHEST;
        let may_be_layer = |face: &Face| {
            let material = &self.robot[face.material];
            self.robot[face.at].polygons.len() == 1 && material.emissive && is_page(material)
        };
        let lies_on = |layer: &Face, base: &Face| {
            let is_covered = |corner: &_| base.outline.iter().any(|under| under.distance(*corner) <= reach);
            !may_be_layer(base) && base.normal.dot(layer.normal) > 0.99 && layer.outline.iter().all(is_covered)
        };
        let layers = self.faces.iter().enumerate().filter(|(_, face)| may_be_layer(face));
        let base_of = |layer: &Face| self.faces.iter().position(|base| lies_on(layer, base));
        self.layer_bases = layers.filter_map(|(number, layer)| Some((number, base_of(layer)?))).collect();
    }

    pub(super) fn layer_on(&self, base: usize) -> Option<usize> {
        self.layer_bases.iter().find(|pair| *pair.1 == base).map(|pair| *pair.0)
    }

    /// The face that takes glowing paint for this one: itself if it is unlit, or else its layer, which is made if need be.
    pub(super) fn glowing_face(&mut self, number: usize) -> usize {
        if self.is_unlit(self.faces[number].material) {
            return number;
        }
        self.layer_on(number).unwrap_or_else(|| self.add_layer(number))
    }

    fn add_layer(&mut self, number: usize) -> usize {
        let base = self.faces[number].clone();
        let lift = base.normal * self.robot.radius() * LIFT;
        let points = base.outline.iter().map(|&corner| corner + lift).collect();
        let corners: Vec<usize> = (0..base.outline.len()).collect();
        let chunks = &mut self.robot[base.at.part].chunks;
        let at = ChunkRef { part: base.at.part, chunk: ChunkId::at(chunks.len()) };
        chunks.push(Arc::new(Chunk::from_faces(points, &[corners], base.material)));
        let layer = self.add_face(Face::of(&self.robot, at, PolygonId::at(0)));
        let cells = base.flattened().into_iter().map(|corner| corner * self.density).collect();
        self.place(layer, &shrunk_to_page(cells), true, CLEAR);
        let texels = self.own_texels(layer, None);
        for page in self.images_mut(self.faces[layer].material) {
            texels.iter().for_each(|texel| page[texel.pixel] = CLEAR);
        }
        self.is_private[layer] = true;
        self.layer_bases.insert(layer, number);
        layer
    }

    /// The chunks of the layers that have no paint on them, and so only cost points.
    pub fn empty_layers(&self) -> Vec<ChunkRef> {
        let is_empty = |layer: &usize| {
            let face = &self.faces[*layer];
            let Some(page) = self.own_image(face.material) else { return false };
            let texels = face.texels(page.dimensions().into(), None);
            texels.iter().all(|texel| !texel.is_shown() || page[texel.pixel][3] == 0)
        };
        self.layer_bases.keys().copied().filter(is_empty).map(|layer| self.faces[layer].at).collect()
    }
}
