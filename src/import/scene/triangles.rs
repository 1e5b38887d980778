//! Reads every triangle of the scene, where it is as modelled, with the nodes that it follows.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine2, DMat4, DVec2, DVec3, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::mapping;
use super::nodes::Nodes;
use super::weights::{Weights, leader};
use crate::format::gltf::{Accessor, Document, GltfError, MAX_TRIANGLES};
use crate::import::problems;
use crate::model::{Chunk, Corner, Glow, MaterialId, PointId, Polygon};
use crate::report::{Problem, counted, listed};

/// The most shape keys of one mesh that may be in effect.
const MAX_SHAPE_KEYS: usize = 64;
/// How many sets of four bones a vertex may have.
const BONE_SETS: u32 = 2;
/// The most distances that are measured to find neighbours for the vertices of one mesh that have no usable weights.
const MAX_NEIGHBOUR_TESTS: usize = 1 << 24;

#[derive(Clone)]
pub(super) struct Triangle {
    /// In Descent's axes and winding.
    pub points: [DVec3; 3],
    pub uvs: Option<[DVec2; 3]>,
    /// The vertex colours, linear.
    pub tints: [Vec3; 3],
    pub source: Option<Index<json::Material>>,
    /// Filled in by [`assign`](super::materials::assign).
    pub paint: (MaterialId, Option<Glow>),
    /// The node whose mesh it is part of.
    pub object: usize,
    /// The bones that its corners follow, if that mesh is skinned.
    pub skin: Option<Box<[Weights; 3]>>,
}

impl Triangle {
    /// The nodes that a corner follows.
    pub fn weights(&self, corner: usize) -> Weights {
        self.skin.as_ref().map_or_else(|| smallvec::smallvec![(self.object as u32, 1.0)], |skin| skin[corner].clone())
    }

    /// The mean vertex colour.
    pub fn tint(&self) -> Vec3 {
        self.tints.iter().sum::<Vec3>() / 3.0
    }

    /// The node that it follows most.
    pub fn owner(&self) -> usize {
        leader(&(0..3).flat_map(|corner| self.weights(corner)).collect(), |node| node)
    }

    /// A triangle with its paint. Each corner is a point, and the shares of this one's corners that colour it.
    pub fn piece(&self, corners: [(DVec3, DVec3); 3]) -> Self {
        let uvs = self.uvs.map(|[a, b, c]| corners.map(|(_, share)| a + (b - a) * share.y + (c - a) * share.z));
        let tints =
            corners.map(|(_, share)| glam::Mat3::from_cols_array_2d(&self.tints.map(Vec3::into)) * share.as_vec3());
        Self { points: corners.map(|corner| corner.0), uvs, tints, ..self.clone() }
    }
}

/// The triangles of every mesh.
pub(super) fn gather(
    document: &Document,
    nodes: &Nodes,
    report: &mut Vec<Problem>,
) -> Result<Vec<Triangle>, GltfError> {
    let mut triangles = Vec::new();
    let mut loose = BTreeSet::new();
    let mut total = 0usize;
    for (place, node) in nodes.all.iter().enumerate() {
        let Some(mesh) = node.json.mesh else { continue };
        let mesh = document.get(mesh)?;
        let shape_weights = node.json.weights.as_ref().or(mesh.weights.as_ref()).map_or(&[][..], Vec::as_slice);
        let mut mended = 0;
        let in_mesh = |error: GltfError| GltfError(format!("in \"{}\", {error}", node.name));
        for primitive in &mesh.primitives {
            let reader = Reader::new(document, nodes, place, primitive, shape_weights).map_err(in_mesh)?;
            let count = reader.as_ref().map_or(0, Reader::count);
            total = total.saturating_add(count.max(1));
            if total > MAX_TRIANGLES {
                return Err(GltfError::too_many_triangles());
            }
            let Some(mut reader) = reader else {
                loose.insert(&node.name);
                continue;
            };
            mended += reader.mend_weights().map_err(in_mesh)?;
            for index in 0..count {
                triangles.push(reader.triangle(index).map_err(in_mesh)?);
            }
        }
        if mended > 0 {
            let name = &node.name;
            let count = counted(mended, "point");
            let message =
                format!("\"{name}\" has {count} whose weights are not numbers. They follow their neighbours.");
            report.push(problems::BAD_WEIGHTS.problem(message));
        }
    }
    if !loose.is_empty() {
        let names = listed(loose.iter().map(|name| format!("\"{name}\"")));
        report.push(problems::SKIPPED.problem(format!("Skipped the lines and points of {names}.")));
    }
    Ok(triangles)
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
    /// Joints and their weights, four to a set.
    sets: Vec<(Accessor<'a>, Accessor<'a>)>,
    /// For each vertex whose weights are not numbers, the vertex that it follows instead.
    stand_ins: BTreeMap<usize, usize>,
}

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
        let mut sets = Vec::new();
        for set in 0..BONE_SETS {
            sets.extend(attribute(Semantic::Joints(set))?.zip(attribute(Semantic::Weights(set))?));
        }
        let skin = match nodes[node].json.skin {
            Some(skin) if !sets.is_empty() => {
                let skin = document.get(skin)?;
                let stand_ins = BTreeMap::new();
                Some(Skin { bones: &skin.joints, inverse_binds: open(skin.inverse_bind_matrices)?, sets, stand_ins })
            }
            _ => None,
        };
        let (uv_set, uv_transform) = mapping::uv_source(primitive.material.map(|m| document.get(m)).transpose()?);
        let uvs = attribute(Semantic::TexCoords(uv_set))?.map(|uvs| (uvs, uv_transform));
        let indices = open(primitive.indices)?;
        let colours = attribute(Semantic::Colors(0))?;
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

    /// Lets each vertex whose weights are not numbers follow the nearest that has some, and counts them.
    fn mend_weights(&mut self) -> Result<usize, GltfError> {
        let (vertices, Some(skin)) = (self.positions.count().min(3 * MAX_TRIANGLES), &mut self.skin) else {
            return Ok(0);
        };
        let is_sound =
            |&vertex: &usize| skin.sets.iter().all(|set| vertex >= set.1.count() || set.1.get::<4>(vertex).is_ok());
        let (sound, unsound): (Vec<usize>, Vec<usize>) = (0..vertices).partition(is_sound);
        let place = |vertex: usize| self.positions.get(vertex).map(|point| (vertex, DVec3::from(point)));
        let step = sound.len().saturating_mul(unsound.len()) / MAX_NEIGHBOUR_TESTS + 1;
        let tried = sound.into_iter().step_by(step).filter(|_| !unsound.is_empty());
        let neighbours = tried.map(place).collect::<Result<Vec<_>, _>>()?;
        for &vertex in &unsound {
            let (_, point) = place(vertex)?;
            let nearest = neighbours.iter().min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)));
            skin.stand_ins.insert(vertex, nearest.map_or(vertex, |nearest| nearest.0));
        }
        Ok(unsound.len())
    }

    fn triangle(&self, index: usize) -> Result<Triangle, GltfError> {
        let places = match self.mode {
            Mode::TriangleStrip => [index, index + 1 + index % 2, index + 2 - index % 2],
            Mode::TriangleFan => [0, index + 1, index + 2],
            _ => [3 * index, 3 * index + 1, 3 * index + 2],
        };
        let mut points = [DVec3::ZERO; 3];
        let mut uvs = [DVec2::ZERO; 3];
        let mut tints = [Vec3::ONE; 3];
        let mut weights = <[Weights; 3]>::default();
        let mut handedness = 0.0;
        for (corner, place) in places.into_iter().enumerate() {
            let vertex = self.indices.as_ref().map_or(Ok(place), |list| list.get(place).map(|[at]| at as usize))?;
            let transform = self.transform(vertex, &mut weights[corner])?;
            handedness += transform.determinant();
            points[corner] = (transform * self.position(vertex)?.extend(1.0)).truncate();
            if let Some((list, transform)) = &self.uvs {
                uvs[corner] = transform.transform_point2(list.get(vertex)?.into());
            }
            if let Some(list) = &self.colours {
                tints[corner] = DVec3::from(list.get(vertex)?).as_vec3();
            }
        }
        if !(points.iter().all(|point| point.is_finite()) && uvs.iter().all(|uv| uv.is_finite())) {
            return Err(GltfError::damaged("a vertex is at infinity"));
        }
        if handedness < 0.0 {
            points.swap(1, 2);
            uvs.swap(1, 2);
            tints.swap(1, 2);
            weights.swap(1, 2);
        }
        let uvs = self.uvs.as_ref().map(|_| uvs);
        let skin = self.skin.as_ref().map(|_| Box::new(weights));
        Ok(Triangle { points, uvs, tints, source: self.material, paint: Default::default(), object: self.node, skin })
    }

    fn position(&self, vertex: usize) -> Result<DVec3, GltfError> {
        let shifted = |sum: DVec3, (key, weight): &(Accessor, f64)| Ok(sum + DVec3::from(key.get(vertex)?) * weight);
        self.shape_keys.iter().try_fold(self.positions.get(vertex)?.into(), shifted)
    }

    /// From the mesh into the scene. Notes which bones the vertex follows.
    fn transform(&self, vertex: usize, shares: &mut Weights) -> Result<DMat4, GltfError> {
        let Some(skin) = &self.skin else { return Ok(self.nodes[self.node].world) };
        let leader = skin.stand_ins.get(&vertex).copied();
        let mut pairs = Vec::new();
        // A vertex that stands in for itself found no neighbour with weights.
        for (joints, weights) in skin.sets.iter().filter(|_| leader != Some(vertex)) {
            let [joints, weights] = [joints, weights].map(|list| list.get::<4>(leader.unwrap_or(vertex)));
            pairs.extend(joints?.map(|joint| joint as usize).into_iter().zip(weights?).filter(|pair| pair.1 > 0.0));
        }
        if pairs.is_empty() {
            shares.push((self.node as u32, 1.0));
            return Ok(self.nodes[self.node].world);
        }
        let total = pairs.iter().map(|pair| pair.1).sum::<f64>();
        let mut blend = DMat4::ZERO;
        for (joint, weight) in pairs {
            let bone = skin.bones.get(joint).and_then(|&bone| self.nodes.find(bone));
            let bone = bone.ok_or_else(|| GltfError::damaged(format!("bone {joint} is not in the scene")))?;
            let bind = skin.inverse_binds.as_ref().map(|list| list.get(joint)).transpose()?;
            blend += self.nodes[bone].world
                * bind.map_or(DMat4::IDENTITY, |m| DMat4::from_cols_array(&m))
                * (weight / total);
            shares.push((bone as u32, (weight / total) as f32));
        }
        Ok(blend)
    }
}
