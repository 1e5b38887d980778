//! The spatial index that the picker searches.

use std::sync::Arc;

use crate::geometry::{Bounds, Bvh};
use crate::model::{Chunk, ChunkId, PointId, PolygonId};

#[derive(Clone, Copy, Debug)]
pub enum Element {
    Polygon(PolygonId),
    LoosePoint(PointId),
}

/// The polygons and loose points of one submodel, indexed by position.
#[derive(Debug, Default)]
pub struct Index {
    pub elements: Vec<(ChunkId, Element)>,
    pub bvh: Bvh,
}

impl Index {
    pub fn new(chunks: &[Arc<Chunk>]) -> Self {
        let mut elements = Vec::new();
        let mut boxes = Vec::<Bounds>::new();
        for (id, chunk) in chunks.iter().enumerate().map(|(index, chunk)| (ChunkId::at(index), chunk)) {
            let mut loose = vec![true; chunk.points.len()];
            for (number, face) in chunk.numbered_polygons() {
                face.points().for_each(|point| loose[point.index()] = false);
                elements.push((id, Element::Polygon(number)));
                boxes.push(face.points().map(|point| chunk[point]).collect());
            }
            for point in (0..loose.len()).filter(|&index| loose[index]).map(PointId::at) {
                elements.push((id, Element::LoosePoint(point)));
                boxes.push(Bounds::from_iter([chunk[point]]));
            }
        }
        Self { elements, bvh: boxes.into_iter().enumerate().collect() }
    }
}
