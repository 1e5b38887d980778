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
    let indices: Vec<u32> = part.triangles.as_flattened().iter().map(|&vertex| first_alike[vertex as usize]).collect();

    let used = if part.colours.is_some() { 5 } else { 2 * usize::from(part.uvs.is_some()) };
    let (count, _) = simplifier::simplify_with_attributes(
        part.triangles.as_flattened_mut(),
        &indices,
        &VertexData { positions: positions.as_flattened(), count: positions.len(), stride: size_of::<[f32; 3]>() },
        &Attributes {
            data: attributes.as_flattened(),
            stride: size_of::<[f32; 5]>(),
            weights: &ATTRIBUTE_WEIGHTS[..used],
            count: used,
        },
        None,
        &SimplifyTarget {
            target_index_count: 3 * (indices.len() as f64 / 3.0 * share).ceil() as usize,
            target_error: MOST_ERROR,
            // The border of a part may meet another part, so moving it would open a crack. The repeated vertices are no
            // longer used, and must not count.
            options: simplifier::SIMPLIFY_LOCK_BORDER | simplifier::SIMPLIFY_SPARSE,
        },
    );
    part.triangles.truncate(count / 3);
}
