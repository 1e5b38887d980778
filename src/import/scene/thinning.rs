//! Thins out a very dense scene that is about to be fitted, before any other work is spent on its triangles.

use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};
use rayon::prelude::*;

use crate::format::scene::{MeshPart, Scene};
use crate::geometry::Bounds;

/// A fit looks at pictures of a few thousand pixels, so it gains nothing from more triangles than this.
const MOST_TRIANGLES: usize = 60_000;
/// No surface moves by more than this share of its mesh's size, which is under a fifth of a pixel of those pictures.
const MOST_ERROR: f32 = 0.001;
/// The weights of the two texture coordinates, and of the three channels of a vertex colour, against that error.
const ATTRIBUTE_WEIGHTS: [f32; 5] = [0.5, 0.5, 0.02, 0.02, 0.02];
/// A large part is first thinned in slabs of this many triangles, which keeps every core busy.
const SLAB_TRIANGLES: usize = 50_000;
/// The slabs take this much of the error, and keep this many times their share of the triangles. That leaves room for a
/// last pass over the whole part, which also thins the borders between them.
const SLAB_ERROR: f32 = MOST_ERROR / 4.0;
const SLAB_RESERVE: f64 = 2.0;

/// Removes the triangles that make no visible difference, if the scene has too many.
pub(crate) fn thin_out(scene: &mut Scene) {
    let shown = scene.nodes.iter().filter_map(|node| node.mesh).flat_map(|id| &scene.meshes[id.index()].parts);
    let total: usize = shown.map(|part| part.triangles.len()).sum();
    if total > 2 * MOST_TRIANGLES {
        let parts = scene.meshes.par_iter_mut().flat_map(|mesh| &mut mesh.parts);
        parts.for_each(|part| thin_part(part, MOST_TRIANGLES as f64 / total as f64));
    }
}

fn thin_part(part: &mut MeshPart, share: f64) {
    let bounds: Bounds = part.positions.iter().copied().collect();
    if part.triangles.is_empty() || !bounds.radius().is_normal() || !part.positions.iter().all(|it| it.is_finite()) {
        return;
    }
    let position = |vertex: usize| ((part.positions[vertex] - bounds.centre()) / bounds.radius()).as_vec3().to_array();
    let attributes = |vertex: usize| {
        let uv = part.uvs.as_ref().map(|uvs| uvs[vertex].as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default();
        let colour = part.colours.as_ref().map(|all| all[vertex]).filter(|it| it.is_finite()).unwrap_or_default();
        [uv.x, uv.y, colour.x, colour.y, colour.z]
    };
    let positions: Vec<[f32; 3]> = (0..part.positions.len()).map(position).collect();
    let attributes: Vec<[f32; 5]> = (0..part.positions.len()).map(attributes).collect();
    // Files repeat a vertex wherever its normal changes, which the simplifier would take for a seam.
    let mut by_value: Vec<u32> = (0..positions.len() as u32).collect();
    let value =
        |&vertex: &u32| (positions[vertex as usize].map(f32::to_bits), attributes[vertex as usize].map(f32::to_bits));
    by_value.par_sort_by_key(value);
    let mut first_alike = vec![0; positions.len()];
    for alike in by_value.chunk_by(|a, b| value(a) == value(b)) {
        alike.iter().for_each(|&vertex| first_alike[vertex as usize] = alike[0]);
    }
    let mut triangles = std::mem::take(&mut part.triangles);
    triangles.par_iter_mut().for_each(|corners| *corners = corners.map(|vertex| first_alike[vertex as usize]));

    let used = if part.colours.is_some() { 5 } else { 2 * usize::from(part.uvs.is_some()) };
    let vertices = Vertices { positions, attributes, weights: &ATTRIBUTE_WEIGHTS[..used] };
    let goal = (triangles.len() as f64 * share).ceil() as usize;
    let mut most_error = MOST_ERROR;
    if triangles.len() > 2 * SLAB_TRIANGLES {
        let axis = bounds.size().max_position();
        let place = |corners: &[u32; 3]| (vertices.positions[corners[0] as usize][axis] * f32::from(i16::MAX)) as i16;
        triangles.par_sort_by_cached_key(place);
        let thinned = |slab: &[[u32; 3]]| {
            vertices.simplified(slab, (slab.len() as f64 * share * SLAB_RESERVE).ceil() as usize, SLAB_ERROR)
        };
        triangles = triangles.par_chunks(SLAB_TRIANGLES).flat_map_iter(thinned).collect();
        most_error -= SLAB_ERROR;
    }
    part.triangles = vertices.simplified(&triangles, goal, most_error);
}

/// A part's vertices, as the simplifier takes them.
struct Vertices {
    /// These lie within one unit of the origin.
    positions: Vec<[f32; 3]>,
    attributes: Vec<[f32; 5]>,
    /// The weights of the attributes that the part has.
    weights: &'static [f32],
}

impl Vertices {
    /// Simplifies some triangles until `goal` are left, or until the next step would exceed `most_error`.
    fn simplified(&self, triangles: &[[u32; 3]], goal: usize, most_error: f32) -> Vec<[u32; 3]> {
        let Self { positions, attributes, weights } = self;
        let mut left = triangles.to_vec();
        let (count, _) = simplifier::simplify_with_attributes(
            left.as_flattened_mut(),
            triangles.as_flattened(),
            &VertexData { positions: positions.as_flattened(), count: positions.len(), stride: size_of::<[f32; 3]>() },
            &Attributes {
                data: attributes.as_flattened(),
                stride: size_of::<[f32; 5]>(),
                weights,
                count: weights.len(),
            },
            None,
            &SimplifyTarget {
                target_index_count: 3 * goal.min(triangles.len()),
                target_error: most_error,
                // The border may meet another part or slab, so moving it would open a crack. The vertices that these
                // triangles do not use must not count.
                options: simplifier::SIMPLIFY_LOCK_BORDER | simplifier::SIMPLIFY_SPARSE,
            },
        );
        left.truncate(count / 3);
        left
    }
}
