//! Unpacks the primitives that Draco compressed.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};
use glam::DVec3;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::accessor::Accessor;
use super::extensions::DRACO;
use super::file::GltfFile;
use crate::format::scene::{MAX_TRIANGLES, SceneError};
use crate::geometry::Bounds;
use crate::mesh;

/// The diagonal of a cell of the coarsest grid that encoders use by default, 11 bits, as a share of a mesh's size.
const CRACK_SHARE: f64 = 1.74 / 2047.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DracoStream {
    buffer_view: Index<json::buffer::View>,
    /// The id of each attribute in the stream.
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

/// The extension of a primitive that is compressed and has faces. Points and lines are skipped anyway.
fn extension(primitive: &Primitive) -> Option<&serde_json::Value> {
    let has_faces = matches!(primitive.mode, Checked::Valid(Mode::Triangles | Mode::TriangleStrip));
    primitive.extensions.as_ref()?.others.get(DRACO).filter(|_| has_faces)
}

/// How many triangles the accessors say that the streams hold.
fn stated_triangles(root: &json::Root) -> u64 {
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives).filter(|it| extension(it).is_some());
    primitives.filter_map(|it| Some(root.get(it.indices?)?.count.0 / 3)).fold(0, u64::saturating_add)
}

/// Gives each compressed primitive new accessors with its plain data. The stated sizes of all are checked first.
pub(super) fn unpack(file: &mut GltfFile) -> Result<(), SceneError> {
    if stated_triangles(&file.root) > MAX_TRIANGLES as u64 {
        return Err(SceneError::too_many_triangles());
    }
    let mut meshes = std::mem::take(&mut file.root.meshes);
    let mut triangles_left = MAX_TRIANGLES;
    for primitives in meshes.iter_mut().map(|mesh| &mut mesh.primitives) {
        let mut positions = Vec::new();
        for primitive in primitives {
            let Some(extension) = extension(primitive) else { continue };
            let packed = DracoStream::deserialize(extension).map_err(SceneError::damaged)?;
            let mesh = decode(file, &packed, triangles_left)?;
            // Points that no face uses count too, or many primitives could unpack one stream of them without end.
            let triangles = mesh.num_faces().max(mesh.num_points() / 3);
            triangles_left = triangles_left.checked_sub(triangles).ok_or_else(SceneError::too_many_triangles)?;
            replace_accessors(file, primitive, &packed, &mesh)?;
            let position = Checked::Valid(Semantic::Positions);
            positions
                .extend(primitive.attributes.get_mut(&position).filter(|_| packed.attributes.contains_key(&position)));
        }
        if positions.len() > 1 {
            weld_primitives(file, positions)?;
        }
    }
    file.root.meshes = meshes;
    Ok(())
}

/// A stream may hold more than its accessors state, so the decoder holds its own counts to the limits too.
fn decode(file: &GltfFile, packed: &DracoStream, most_triangles: usize) -> Result<Mesh, SceneError> {
    let limits = DecodeLimits::default().with_max_faces(most_triangles as u64).with_max_decoded_bytes(file.room());
    let mut stream = DecoderBuffer::new(file.view(packed.buffer_view)?.0).with_limits(limits);
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => SceneError::too_many_triangles(),
        _ => SceneError::damaged(format!("a mesh with Draco compression cannot be unpacked ({error})")),
    })?;
    Ok(mesh)
}

fn replace_accessors(
    file: &mut GltfFile,
    primitive: &mut Primitive,
    packed: &DracoStream,
    mesh: &Mesh,
) -> Result<(), SceneError> {
    for (semantic, &id) in &packed.attributes {
        let Some(accessor) = primitive.attributes.get_mut(semantic) else { continue };
        let json::Accessor { type_: shape @ Checked::Valid(valid), normalized, .. } = *file.get(*accessor)? else {
            continue;
        };
        let attribute = mesh.attribute_by_unique_id(id);
        let attribute = attribute.ok_or_else(|| SceneError::damaged(format!("a Draco mesh has no attribute {id}")))?;
        let full = match attribute.data_type() {
            DataType::Int8 if normalized => f32::from(i8::MAX),
            DataType::Uint8 if normalized => f32::from(u8::MAX),
            DataType::Int16 if normalized => f32::from(i16::MAX),
            DataType::Uint16 if normalized => f32::from(u16::MAX),
            _ => 1.0,
        };
        file.make_room(mesh.num_points().saturating_mul(valid.multiplicity() * size_of::<f32>()))?;
        let values = attribute.read_f32s(mesh.num_points(), valid.multiplicity());
        let bytes = values.into_iter().flat_map(|value| (value / full).to_le_bytes()).collect();
        *accessor = add_accessor(file, bytes, ComponentType::F32, shape, mesh.num_points());
    }
    let indices = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes()).collect();
    let scalar = Checked::Valid(json::accessor::Type::Scalar);
    primitive.indices = Some(add_accessor(file, indices, ComponentType::U32, scalar, 3 * mesh.num_faces()));
    primitive.mode = Checked::Valid(Mode::Triangles);
    Ok(())
}

/// Each primitive is rounded to a grid of its own, so the points that two of a mesh share no longer quite meet.
fn weld_primitives(file: &mut GltfFile, positions: Vec<&mut Index<json::Accessor>>) -> Result<(), SceneError> {
    let mut points = Vec::new();
    let mut counts = Vec::new();
    for index in &positions {
        let list = Accessor::new(file, **index)?;
        counts.push(list.count());
        for vertex in 0..list.count() {
            points.push(DVec3::from(list.get(vertex)?));
        }
    }
    let distance = CRACK_SHARE * points.iter().copied().collect::<Bounds>().size().max_element();
    let targets = mesh::weld_targets(&points, distance);
    let mut welded = targets.into_iter().map(|target| points[target.index()].as_vec3().to_array());
    for (index, count) in positions.into_iter().zip(counts) {
        let bytes = welded.by_ref().take(count).flatten().flat_map(f32::to_le_bytes).collect();
        *index = add_accessor(file, bytes, ComponentType::F32, Checked::Valid(json::accessor::Type::Vec3), count);
    }
    Ok(())
}

fn add_accessor(
    file: &mut GltfFile,
    bytes: Vec<u8>,
    component: ComponentType,
    shape: Checked<json::accessor::Type>,
    count: usize,
) -> Index<json::Accessor> {
    let view = json::buffer::View {
        byte_length: bytes.len().into(),
        buffer: Index::new(file.add_buffer(bytes) as u32),
        byte_offset: None,
        byte_stride: None,
        name: None,
        target: None,
        extensions: None,
        extras: None,
    };
    let accessor = json::Accessor {
        buffer_view: Some(file.root.push(view)),
        count: count.into(),
        component_type: Checked::Valid(GenericComponentType(component)),
        type_: shape,
        normalized: false,
        byte_offset: None,
        extensions: None,
        extras: None,
        min: None,
        max: None,
        name: None,
        sparse: None,
    };
    file.root.push(accessor)
}
