//! Facts about the committed robot that panels show, worked out once for each change.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use crate::edit::{ChunkRef, Document, Revision};
use crate::geometry::Bounds;
use crate::model::{Chunk, MaterialId, Shape, Topology};

#[derive(Debug, Default)]
pub struct ModelFacts {
    /// Each chunk's shape, by its address. The chunk is kept alive, so that no other chunk can get that address.
    shapes: RefCell<HashMap<usize, (Arc<Chunk>, Shape)>>,
    revision: Option<Revision>,
    stamp: Option<Revision>,
    flat_tolerance: f64,
    pub polygons: usize,
    pub radius: f64,
    pub bounds: Option<Bounds>,
    pub selection_bounds: Option<Bounds>,
    pub selected_chunks: Vec<ChunkRef>,
    /// The materials of the selected polygons.
    pub materials: Vec<MaterialId>,
}

impl ModelFacts {
    pub fn update(&mut self, document: &Document) {
        if self.stamp.replace(document.committed_stamp()) == Some(document.committed_stamp()) {
            return;
        }
        let state = document.committed();
        let robot = &document.committed().robot;
        if self.revision.replace(document.committed_revision()) != Some(document.committed_revision()) {
            self.shapes.get_mut().retain(|_, (chunk, _)| Arc::strong_count(chunk) > 1);
            self.flat_tolerance = robot.tolerance().flat;
            self.radius = robot.radius();
            self.polygons = robot.submodels.iter().map(|part| part.polygon_count()).sum();
            self.bounds = Some(robot.bounds()).filter(|bounds| !bounds.is_empty());
        }
        let bounds = state.selection_bounds(|part| document.rules.plane(state, part));
        self.selection_bounds = Some(bounds).filter(|bounds| !bounds.is_empty());
        self.selected_chunks = state.selection.chunks(robot);
        self.materials = state.selection.materials(robot);
    }

    pub fn shape(&self, chunk: &Arc<Chunk>) -> Shape {
        let find = || (chunk.clone(), Topology::of(chunk).shape(chunk, self.flat_tolerance));
        self.shapes.borrow_mut().entry(Arc::as_ptr(chunk).addr()).or_insert_with(find).1
    }
}
