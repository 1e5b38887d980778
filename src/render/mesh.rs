//! One submodel's geometry on the GPU. Edges, points and normals are built when they are first shown.

use std::cell::OnceCell;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::gpu::{Gpu, Items};
use super::pictures::{Swatch, Swatches};
use super::{Marks, Mode, Overlay, Rgba, Sketch};
use crate::geometry::polygon;
use crate::geometry::tolerance::Tolerance;
use crate::model::{Chunk, ChunkId, PointId, Polygon, Shape, Topology};

const CALM: [Rgba; 5] =
    [[118, 156, 176, 255], [122, 168, 150, 255], [138, 148, 186, 255], [108, 166, 170, 255], [146, 166, 140, 255]];
/// Violet is dark where the selection and the reflex edges are bright, so they differ for colour-blind eyes too.
const CONCAVE: Rgba = [120, 80, 210, 255];
const OPEN: Rgba = [225, 80, 190, 255];
/// If more edges than this meet at one point, drawing some of them twice is quicker than searching for duplicates.
const MOST_EDGES_AT_A_POINT: usize = 32;
const REFLEX_EDGE: Rgba = [255, 30, 30, 255];
const OPEN_EDGE: Rgba = [255, 240, 60, 255];

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    colour: Rgba,
    shape_colour: Rgba,
    layer: u32,
    chunk: u32,
}

impl Vertex {
    pub fn new(position: DVec3, normal: DVec3, uv: DVec2, Swatch { layer, colour }: Swatch) -> Self {
        let position = position.as_vec3().into();
        let normal = normal.as_vec3().into();
        let uv = uv.as_vec2().into();
        Self { position, normal, uv, colour, shape_colour: colour, layer, chunk: 0 }
    }
}

/// The indices that fill a polygon whose vertices start at `first`.
pub(super) fn fan(first: u32, corners: usize) -> impl Iterator<Item = u32> {
    polygon::fan(corners).flatten().map(move |corner| first + corner as u32)
}

#[derive(Debug)]
pub(super) struct Triangles {
    pub vertices: Items,
    pub indices: Items,
}

#[derive(Debug, Default)]
pub(super) struct PartMesh {
    chunks: Vec<(ChunkId, Arc<Chunk>)>,
    topologies: OnceCell<Vec<Topology>>,
    /// The triangles without, and with, the colours that show each chunk's shape. Finding the shapes is slow, so it is
    /// done only when needed.
    triangles: [OnceCell<Option<Triangles>>; 2],
    wireframe: OnceCell<Overlay>,
    points: OnceCell<Overlay>,
    normals: OnceCell<Overlay>,
    convexity: OnceCell<Overlay>,
}

impl PartMesh {
    /// Sets the chunks, and drops what was built unless they are the same chunks as before.
    pub(crate) fn set_chunks(&mut self, chunks: Vec<(ChunkId, Arc<Chunk>)>) {
        let identity = |(id, chunk): &(ChunkId, Arc<Chunk>)| (*id, Arc::as_ptr(chunk));
        if !chunks.iter().map(identity).eq(self.chunks.iter().map(identity)) {
            *self = Self { chunks, ..Self::default() };
        }
    }

    pub(crate) fn forget_paint(&mut self) {
        self.triangles = Default::default();
    }

    fn topologies(&self) -> impl Iterator<Item = (&Chunk, &Topology)> {
        let found = self.topologies.get_or_init(|| self.chunks.iter().map(|(_, chunk)| Topology::of(chunk)).collect());
        self.chunks.iter().map(|(_, chunk)| &**chunk).zip(found)
    }

    pub fn triangles(&self, gpu: &Gpu, swatches: &Swatches, mode: Mode, tolerance: Tolerance) -> Option<&Triangles> {
        let by_shape = mode == Mode::Chunks;
        let build = || {
            let mut shapes =
                by_shape.then(|| self.topologies().map(|(chunk, edges)| edges.shape(chunk, tolerance.flat)));
            let corners =
                self.chunks.iter().flat_map(|(_, chunk)| &chunk.polygons).map(|face| face.corners.len()).sum();
            let mut vertices = Vec::with_capacity(corners);
            let mut indices = Vec::with_capacity(corners);
            let mut outline = Vec::new();
            for (id, chunk) in &self.chunks {
                let shape_colour = match shapes.as_mut().and_then(Iterator::next) {
                    Some(Shape::Concave) => CONCAVE,
                    Some(Shape::Open) => OPEN,
                    _ => CALM[(id.index() + chunk.points.len()) % CALM.len()],
                };
                for face in &chunk.polygons {
                    outline.clear();
                    outline.extend(face.points().map(|point| chunk[point]));
                    let normal = polygon::area_vector(&outline).normalize_or_zero();
                    let swatch = swatches.of(face.material);
                    let swatch = swatch.with_glow(face.glow);
                    indices.extend(fan(vertices.len() as u32, face.corners.len()));
                    let corners = face.corners.iter().map(|at| Vertex::new(chunk[at.point], normal, at.uv, swatch));
                    vertices.extend(corners.map(|vertex| Vertex { shape_colour, chunk: id.0, ..vertex }));
                }
            }
            let vertices = gpu.upload(&vertices, wgpu::BufferUsages::VERTEX)?;
            Some(Triangles { vertices, indices: gpu.upload(&indices, wgpu::BufferUsages::INDEX)? })
        };
        self.triangles[usize::from(by_shape)].get_or_init(build).as_ref()
    }

    pub(crate) fn marks(&self, gpu: &Gpu, marks: Marks, tolerance: Tolerance) -> impl Iterator<Item = &Overlay> {
        type Draw = fn(&PartMesh, &mut Sketch, Tolerance);
        let layers: [(bool, &OnceCell<Overlay>, Draw); 4] = [
            (marks.wireframe, &self.wireframe, Self::draw_wireframe),
            (marks.convexity, &self.convexity, Self::draw_convexity),
            (marks.normals, &self.normals, Self::draw_normals),
            (marks.points, &self.points, Self::draw_points),
        ];
        layers.into_iter().filter(|layer| layer.0).map(move |(_, overlay, draw)| {
            overlay.get_or_init(|| {
                let mut sketch = Sketch::default();
                draw(self, &mut sketch, tolerance);
                sketch.upload(gpu)
            })
        })
    }

    fn draw_wireframe(&self, sketch: &mut Sketch, _: Tolerance) {
        for (_, chunk) in &self.chunks {
            // This finds each edge once, and is quicker than building a `Topology`, which sorts the edges.
            let mut reached = vec![SmallVec::<[PointId; 6]>::new(); chunk.points.len()];
            for (from, to) in chunk.polygons.iter().flat_map(Polygon::edges).map(|(a, b)| (a.min(b), a.max(b))) {
                if !reached[from.index()].iter().take(MOST_EDGES_AT_A_POINT).any(|&known| known == to) {
                    reached[from.index()].push(to);
                    sketch.cased_line(chunk[from], chunk[to], [215, 222, 232, 170], 0.8);
                }
            }
        }
    }

    fn draw_convexity(&self, sketch: &mut Sketch, tolerance: Tolerance) {
        for (chunk, topology) in self.topologies() {
            let reflex = topology.reflex_edges(chunk, tolerance.flat).map(|edge| (edge, REFLEX_EDGE));
            let open = topology.edges.iter().filter(|edge| edge.is_open()).map(|edge| (edge, OPEN_EDGE));
            for (edge, colour) in reflex.chain(open) {
                sketch.cased_line(chunk[edge.ends[0]], chunk[edge.ends[1]], colour, 2.5);
            }
        }
    }

    fn draw_normals(&self, sketch: &mut Sketch, _: Tolerance) {
        for (_, chunk) in &self.chunks {
            for outline in chunk.polygons.iter().map(|face| chunk.outline(face)) {
                let centre = polygon::centre(&outline);
                let area = polygon::area_vector(&outline);
                let arrow = area.normalize_or_zero() * area.length().sqrt() * 0.4;
                sketch.cased_line(centre, centre + arrow, [140, 240, 255, 255], 1.3);
                sketch.arrow(centre, centre + arrow, [140, 240, 255, 255], 1.3);
            }
        }
    }

    fn draw_points(&self, sketch: &mut Sketch, _: Tolerance) {
        for &point in self.chunks.iter().flat_map(|(_, chunk)| &chunk.points) {
            sketch.cased_line(point, point, [225, 232, 242, 255], 4.0);
        }
    }
}
