//! Unpacks the buffer views that meshoptimizer compressed.

use gltf::json::{self, Index};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

use super::extensions::MESHOPT;
use super::file::GltfFile;
use crate::format::scene::{MAX_TRIANGLES, SceneError};

/// The widest element that the format allows.
const MAX_STRIDE: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshoptView {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: StreamMode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum StreamMode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// Whether a buffer only holds a plain copy of compressed data, for readers that need one. It may have no bytes at all.
pub(super) fn is_fallback(buffer: &json::Buffer) -> bool {
    let extension = |name: &&str| buffer.extensions.as_ref()?.others.get(*name);
    MESHOPT.iter().filter_map(extension).any(|extension| extension["fallback"] == true)
}

/// Points each compressed view at a new buffer with its plain bytes. The sizes of all are checked first.
pub(super) fn unpack(file: &mut GltfFile) -> Result<(), SceneError> {
    let mut views = Vec::new();
    let mut triangles = 0usize;
    for (number, view) in file.root.buffer_views.iter().enumerate() {
        let Some(extension) = MESHOPT.iter().find_map(|name| view.extensions.as_ref()?.others.get(*name)) else {
            continue;
        };
        let packed = MeshoptView::deserialize(extension).map_err(SceneError::damaged)?;
        triangles = triangles.saturating_add(if packed.mode == StreamMode::Attributes { 0 } else { packed.count / 3 });
        views.push((number, packed));
    }
    if triangles > MAX_TRIANGLES {
        return Err(SceneError::too_many_triangles());
    }
    file.make_room(views.iter().map(|(_, it)| it.count.saturating_mul(it.byte_stride)).fold(0, usize::saturating_add))?;
    for (number, packed) in views {
        let plain = file.bytes(packed.buffer, packed.byte_offset, packed.byte_length).and_then(|it| packed.decode(it));
        let plain =
            plain.ok_or_else(|| SceneError::damaged(format!("compressed buffer view {number} cannot be unpacked")))?;
        let length = plain.len().into();
        let buffer = Index::new(file.add_buffer(plain) as u32);
        let view = &mut file.root.buffer_views[number];
        view.buffer = buffer;
        view.byte_offset = None;
        view.byte_length = length;
    }
    Ok(())
}

/// Runs a filter that works on wider numbers than bytes.
fn filter_as<T: bytemuck::Pod>(bytes: &mut [u8], filter: fn(&mut [T])) {
    let mut numbers: Vec<T> = bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect();
    filter(&mut numbers);
    bytes.copy_from_slice(bytemuck::cast_slice(&numbers));
}

impl MeshoptView {
    fn decode(&self, stream: &[u8]) -> Option<Vec<u8>> {
        let Self { count, byte_stride: stride, .. } = *self;
        if self.mode != StreamMode::Attributes {
            let mut indices = [2, 4].contains(&stride).then(|| vec![0u32; count])?;
            match self.mode {
                StreamMode::Indices => indexcodec::decode_index_sequence(&mut indices, stream).ok()?,
                _ if count.is_multiple_of(3) => indexcodec::decode_index_buffer(&mut indices, stream).ok()?,
                _ => return None,
            }
            return Some(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect());
        }
        let mut bytes =
            ((1..=MAX_STRIDE).contains(&stride) && stride.is_multiple_of(4)).then(|| vec![0; count * stride])?;
        vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, stream).ok()?;
        match (self.filter, stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => filter_as(&mut bytes, vertexfilter::decode_filter_oct8),
            (Filter::Octahedral, 8) => filter_as(&mut bytes, vertexfilter::decode_filter_oct16),
            (Filter::Quaternion, 8) => filter_as(&mut bytes, vertexfilter::decode_filter_quat),
            (Filter::Exponential, _) => filter_as(&mut bytes, vertexfilter::decode_filter_exp),
            (Filter::Color, 4) => vertexfilter::decode_filter_color8(&mut bytes),
            (Filter::Color, 8) => filter_as(&mut bytes, vertexfilter::decode_filter_color16),
            _ => return None,
        }
        Some(bytes)
    }
}
