//! Reads every triangle of the scene, where it is as modelled, and finds the node that it moves with.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine2, DMat4, DVec2, DVec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::materials;
use super::nodes::Nodes;
use crate::format::gltf::{Accessor, Document, GltfError};
use crate::import::kinds;
use crate::model::{Chunk, Corner, Glow, MaterialId, PointId, Polygon};
use crate::report::{Problem, counted, listed};

/// The most triangles that a scene may have, counting each copy of a shared mesh.
pub const MAX_TRIANGLES: usize = 2_000_000;
/// The most shape keys of one mesh that may be in effect.
const MAX_SHAPE_KEYS: usize = 64;
/// A vertex with this much of its weight on one bone is rigid.
const RIGID_WEIGHT: f64 = 0.99;

pub(super) struct Triangle {
    /// In Descent's axes and winding.
    pub points: [DVec3; 3],
    pub uvs: Option<[DVec2; 3]>,
    /// The mean vertex colour, linear.
    pub tint: DVec3,
    pub source: Option<Index<json::Material>>,
    /// Filled in by [`materials::assign`].
    pub paint: (MaterialId, Option<Glow>),
}

/// The triangles that each node carries: its own mesh's, or as a bone its share of a skinned one.
pub(super) fn gather(
    document: &Document,
    nodes: &Nodes,
    report: &mut Vec<Problem>,
) -> Result<BTreeMap<usize, Vec<Triangle>>, GltfError> {
    let mut by_node: BTreeMap<usize, Vec<Triangle>> = BTreeMap::new();
    let (mut loose, mut total) = (BTreeSet::new(), 0usize);
    for (place, node) in nodes.all.iter().enumerate() {
        let Some(mesh) = node.json.mesh else { continue };
        let mesh = document.get(mesh)?;
        let shape_weights = node.json.weights.as_ref().or(mesh.weights.as_ref()).map_or(&[][..], Vec::as_slice);
        let mut soft = 0;
        let in_mesh = |error: GltfError| GltfError(format!("in \"{}\", {error}", node.name));
        for primitive in &mesh.primitives {
            let reader = Reader::new(document, nodes, place, primitive, shape_weights).map_err(in_mesh)?;
            let count = reader.as_ref().map_or(0, Reader::count);
            total = total.saturating_add(count.max(1));
            if total > MAX_TRIANGLES {
                return Err(GltfError(format!(
                    "it has more than {MAX_TRIANGLES} triangles, and a robot holds about 1,000; \
                     export it without subdivision, or with a Decimate modifier"
                )));
            }
            let Some(reader) = reader else {
                loose.insert(&node.name);
                continue;
            };
            for index in 0..count {
                let (triangle, (owner, share)) = reader.triangle(index).map_err(in_mesh)?;
                soft += usize::from(share < RIGID_WEIGHT);
                by_node.entry(owner).or_default().push(triangle);
            }
        }
        if soft > 0 {
            let (name, count) = (&node.name, counted(soft, "triangle"));
            let message = format!("\"{name}\" has {count} between bones. Each went to one bone, so joints may gape.");
            report.push(kinds::SOFT_SKIN.problem(message));
        }
    }
    if !loose.is_empty() {
        let names = listed(loose.iter().map(|name| format!("\"{name}\"")));
        report.push(kinds::SKIPPED.problem(format!("Skipped the lines and points of {names}.")));
    }
    Ok(by_node)
}

/// A chunk in which every corner has a point of its own.
pub(super) fn to_chunk(triangles: &[Triangle], place: impl Fn(DVec3) -> DVec3) -> Chunk {
    let polygon = |(index, triangle): (usize, &Triangle)| {
        let corner =
            |at: usize| Corner { point: PointId::at(3 * index + at), uv: triangle.uvs.unwrap_or_default()[at] };
        Polygon { corners: (0..3).map(corner).collect(), material: triangle.paint.0, glow: triangle.paint.1 }
    };
    Chunk {
        points: triangles.iter().flat_map(|triangle| triangle.points).map(place).collect(),
        polygons: triangles.iter().enumerate().map(polygon).collect(),
    }
}

/// Reads one primitive of one node.
struct Reader<'a> {
    nodes: &'a Nodes<'a>,
    node: usize,
    mode: Mode,
    material: Option<Index<json::Material>>,
    indices: Option<Accessor<'a>>,
    positions: Accessor<'a>,
    shape_keys: Vec<(Accessor<'a>, f64)>,
    uvs: Option<(Accessor<'a>, DAffine2)>,
    colours: Option<Accessor<'a>>,
    skin: Option<Skin<'a>>,
}

struct Skin<'a> {
    bones: &'a [Index<json::Node>],
    inverse_binds: Option<Accessor<'a>>,
    joints: Accessor<'a>,
    weights: Accessor<'a>,
}

/// A node, and how much of something follows it.
type Share = (usize, f64);

impl<'a> Reader<'a> {
    /// None for lines and points.
    fn new(
        document: &'a Document,
        nodes: &'a Nodes<'a>,
        node: usize,
        primitive: &Primitive,
        shape_weights: &[f32],
    ) -> Result<Option<Self>, GltfError> {
        let open = |index: Option<Index<json::Accessor>>| index.map(|index| Accessor::new(document, index)).transpose();
        let attribute = |semantic| open(primitive.attributes.get(&Checked::Valid(semantic)).copied());
        let (Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)), Some(positions)) =
            (primitive.mode, attribute(Semantic::Positions)?)
        else {
            return Ok(None);
        };
        let mut shape_keys = Vec::new();
        for (target, &weight) in primitive.targets.iter().flatten().zip(shape_weights).filter(|key| *key.1 != 0.0) {
            shape_keys.extend(open(target.positions)?.map(|offsets| (offsets, f64::from(weight))));
            if shape_keys.len() > MAX_SHAPE_KEYS {
                return Err(GltfError(format!("over {MAX_SHAPE_KEYS} shape keys are in effect; apply them first")));
            }
        }
        let skin = match (nodes[node].json.skin, attribute(Semantic::Joints(0))?, attribute(Semantic::Weights(0))?) {
            (Some(skin), Some(joints), Some(weights)) => {
                let skin = document.get(skin)?;
                Some(Skin { bones: &skin.joints, inverse_binds: open(skin.inverse_bind_matrices)?, joints, weights })
            }
            _ => None,
        };
        let (uv_set, uv_transform) = materials::uv_source(primitive.material.map(|m| document.get(m)).transpose()?);
        let uvs = attribute(Semantic::TexCoords(uv_set))?.map(|uvs| (uvs, uv_transform));
        let (indices, colours) = (open(primitive.indices)?, attribute(Semantic::Colors(0))?);
        Ok(Some(Self {
            nodes,
            node,
            mode,
            material: primitive.material,
            indices,
            positions,
            shape_keys,
            uvs,
            colours,
            skin,
        }))
    }

    fn count(&self) -> usize {
        let vertices = self.indices.as_ref().unwrap_or(&self.positions).count();
        if self.mode == Mode::Triangles { vertices / 3 } else { vertices.saturating_sub(2) }
    }

    fn triangle(&self, index: usize) -> Result<(Triangle, Share), GltfError> {
        let places = match self.mode {
            Mode::TriangleStrip => [index, index + 1 + index % 2, index + 2 - index % 2],
            Mode::TriangleFan => [0, index + 1, index + 2],
            _ => [3 * index, 3 * index + 1, 3 * index + 2],
        };
        let (mut points, mut uvs, mut tint) = ([DVec3::ZERO; 3], [DVec2::ZERO; 3], DVec3::ZERO);
        let (mut shares, mut handedness) = (Vec::new(), 0.0);
        for (corner, place) in places.into_iter().enumerate() {
            let vertex = self.indices.as_ref().map_or(Ok(place), |list| list.get(place).map(|[at]| at as usize))?;
            let transform = self.transform(vertex, &mut shares)?;
            handedness += transform.determinant();
            points[corner] = (transform * self.position(vertex)?.extend(1.0)).truncate();
            if let Some((list, transform)) = &self.uvs {
                uvs[corner] = transform.transform_point2(list.get(vertex)?.into());
            }
            tint += self.colours.as_ref().map_or(Ok([1.0; 3]), |list| list.get(vertex)).map(DVec3::from)?;
        }
        if !(points.iter().all(|point| point.is_finite()) && uvs.iter().all(|uv| uv.is_finite())) {
            return Err(GltfError::damaged("a vertex is at infinity"));
        }
        if handedness < 0.0 {
            points.swap(1, 2);
            uvs.swap(1, 2);
        }
        let total = |bone: usize| shares.iter().filter(|share| share.0 == bone).map(|share| share.1 / 3.0).sum::<f64>();
        let owner = shares.iter().map(|&(bone, _)| (bone, total(bone))).max_by(|a, b| a.1.total_cmp(&b.1));
        let (uvs, tint) = (self.uvs.as_ref().map(|_| uvs), tint / 3.0);
        let triangle = Triangle { points, uvs, tint, source: self.material, paint: Default::default() };
        Ok((triangle, owner.unwrap_or((self.node, 1.0))))
    }

    fn position(&self, vertex: usize) -> Result<DVec3, GltfError> {
        let shifted = |sum: DVec3, (key, weight): &(Accessor, f64)| Ok(sum + DVec3::from(key.get(vertex)?) * weight);
        self.shape_keys.iter().try_fold(self.positions.get(vertex)?.into(), shifted)
    }

    /// From the mesh into the scene. Notes which bones the vertex follows.
    fn transform(&self, vertex: usize, shares: &mut Vec<Share>) -> Result<DMat4, GltfError> {
        let Some(skin) = &self.skin else { return Ok(self.nodes[self.node].world) };
        let (joints, weights): ([f64; 4], [f64; 4]) = (skin.joints.get(vertex)?, skin.weights.get(vertex)?);
        let total: f64 = weights.iter().filter(|&&weight| weight > 0.0).sum();
        let mut blend = if total > 0.0 { DMat4::ZERO } else { self.nodes[self.node].world };
        for (joint, weight) in joints.map(|joint| joint as usize).into_iter().zip(weights).filter(|pair| pair.1 > 0.0) {
            let bone = skin.bones.get(joint).and_then(|&bone| self.nodes.find(bone));
            let bone = bone.ok_or_else(|| GltfError::damaged(format!("bone {joint} is not in the scene")))?;
            let bind = skin.inverse_binds.as_ref().map(|list| list.get(joint)).transpose()?;
            blend += self.nodes[bone].world
                * bind.map_or(DMat4::IDENTITY, |m| DMat4::from_cols_array(&m))
                * (weight / total);
            shares.push((bone, weight / total));
        }
        Ok(blend)
    }
}
