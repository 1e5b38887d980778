//! Reads the meshes that the scene's nodes show, with only the vertices that their triangles use.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::file::GltfFile;
use crate::format::scene::{
    Influences, MAX_TRIANGLES, MeshId, MeshPart, SceneError, SceneMaterial, SceneMaterialId, SceneMesh, SceneNode,
};

/// The most shape keys of one mesh that may be in effect.
const MAX_SHAPE_KEYS: usize = 64;
/// How many sets of four bones a vertex may have.
const BONE_SETS: u32 = 2;
/// The most distances that are measured to find neighbours for the vertices of one mesh that have no usable weights.
const MAX_NEIGHBOUR_TESTS: usize = 1 << 24;

/// Gives each node its mesh. Nodes share a mesh unless their shape keys or their skinning differ.
pub fn read(
    file: &GltfFile,
    materials: &[SceneMaterial],
    nodes: &mut [SceneNode],
) -> Result<Vec<SceneMesh>, SceneError> {
    let mut meshes = Vec::new();
    let mut ids = HashMap::new();
    let mut total = 0usize;
    for node in nodes {
        let json = &file.root.nodes[node.number_in_file];
        let Some(index) = json.mesh else { continue };
        let source = file.get(index)?;
        let own_weights = json.weights.as_ref().map(|all| Vec::from_iter(all.iter().map(|weight| weight.to_bits())));
        let id = *ids.entry((index, own_weights, node.skin.is_some())).or_insert(MeshId::at(meshes.len()));
        node.mesh = Some(id);
        if id.index() < meshes.len() {
            continue;
        }
        let shape_weights = json.weights.as_ref().or(source.weights.as_ref()).map_or(&[][..], Vec::as_slice);
        let in_node = |error: SceneError| error.in_node(&node.name);
        let mut mesh = SceneMesh::default();
        for primitive in &source.primitives {
            let reader = PrimitiveReader::new(file, materials, primitive, shape_weights, node.skin.is_some());
            let reader = reader.map_err(in_node)?;
            total = total.saturating_add(reader.as_ref().map_or(0, PrimitiveReader::triangle_count).max(1));
            if total > MAX_TRIANGLES {
                return Err(SceneError::too_many_triangles());
            }
            let Some(reader) = reader else {
                mesh.has_lines_or_points = true;
                continue;
            };
            let substitutes = reader.weight_substitutes().map_err(in_node)?;
            mesh.repaired_weights += substitutes.len();
            mesh.parts.push(reader.read(&substitutes).map_err(in_node)?);
        }
        meshes.push(mesh);
    }
    Ok(meshes)
}

/// For each vertex whose skin weights are not numbers, the nearest vertex that has usable ones, if there is any.
type Substitutes = BTreeMap<usize, Option<usize>>;

struct PrimitiveReader<'a> {
    mode: Mode,
    material: Option<SceneMaterialId>,
    indices: Option<Accessor<'a>>,
    positions: Accessor<'a>,
    /// The offsets of each shape key that is in effect, and its weight.
    shape_keys: Vec<(Accessor<'a>, f64)>,
    uvs: Option<Accessor<'a>>,
    colours: Option<Accessor<'a>>,
    /// Joints and their weights, four to a set. Empty if the mesh is not skinned.
    bone_sets: Vec<(Accessor<'a>, Accessor<'a>)>,
}

impl<'a> PrimitiveReader<'a> {
    /// None for a primitive of lines or points.
    fn new(
        file: &'a GltfFile,
        materials: &[SceneMaterial],
        primitive: &Primitive,
        shape_weights: &[f32],
        is_skinned: bool,
    ) -> Result<Option<Self>, SceneError> {
        let open = |index: Option<Index<json::Accessor>>| index.map(|index| Accessor::new(file, index)).transpose();
        let attribute = |semantic| open(primitive.attributes.get(&Checked::Valid(semantic)).copied());
        let Some(positions) = attribute(Semantic::Positions)? else { return Ok(None) };
        let Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
            return Ok(None);
        };
        let mut shape_keys = Vec::new();
        for (target, &weight) in primitive.targets.iter().flatten().zip(shape_weights).filter(|key| *key.1 != 0.0) {
            shape_keys.extend(open(target.positions)?.map(|offsets| (offsets, f64::from(weight))));
            if shape_keys.len() > MAX_SHAPE_KEYS {
                return Err(SceneError(format!("over {MAX_SHAPE_KEYS} shape keys are in effect; apply them first")));
            }
        }
        let mut bone_sets = Vec::new();
        for set in (0..BONE_SETS).filter(|_| is_skinned) {
            bone_sets.extend(attribute(Semantic::Joints(set))?.zip(attribute(Semantic::Weights(set))?));
        }
        let material = primitive.material.map(|index| file.get(index).map(|_| SceneMaterialId::at(index.value())));
        let material = material.transpose()?;
        let uv_set = material.and_then(|id| materials[id.index()].main_map()).map_or(0, |map| map.uv_set);
        Ok(Some(Self {
            mode,
            material,
            indices: open(primitive.indices)?,
            positions,
            shape_keys,
            uvs: attribute(Semantic::TexCoords(uv_set))?,
            colours: attribute(Semantic::Colors(0))?,
            bone_sets,
        }))
    }

    fn triangle_count(&self) -> usize {
        let corners = self.indices.as_ref().unwrap_or(&self.positions).count();
        if self.mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) }
    }

    fn weight_substitutes(&self) -> Result<Substitutes, SceneError> {
        if self.bone_sets.is_empty() {
            return Ok(Substitutes::new());
        }
        let is_sound = |&vertex: &usize| {
            self.bone_sets.iter().all(|(_, weights)| vertex >= weights.count() || weights.get::<4>(vertex).is_ok())
        };
        let vertices = 0..self.positions.count().min(3 * MAX_TRIANGLES);
        let (sound, unsound): (Vec<usize>, Vec<usize>) = vertices.partition(is_sound);
        let located = |vertex: usize| self.positions.get(vertex).map(|point| (vertex, DVec3::from(point)));
        let step = sound.len().saturating_mul(unsound.len()) / MAX_NEIGHBOUR_TESTS + 1;
        let tried = sound.into_iter().step_by(step).filter(|_| !unsound.is_empty());
        let neighbours = tried.map(located).collect::<Result<Vec<_>, _>>()?;
        let substitute = |&vertex: &usize| {
            let (_, point) = located(vertex)?;
            let nearest = neighbours.iter().min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)));
            Ok((vertex, nearest.map(|nearest| nearest.0)))
        };
        unsound.iter().map(substitute).collect()
    }

    /// The file's vertex numbers of one triangle.
    fn triangle(&self, number: usize) -> Result<[usize; 3], SceneError> {
        let [a, b, c] = match self.mode {
            Mode::TriangleStrip => [number, number + 1 + number % 2, number + 2 - number % 2],
            Mode::TriangleFan => [0, number + 1, number + 2],
            _ => [3 * number, 3 * number + 1, 3 * number + 2],
        };
        let vertex = |corner| self.indices.as_ref().map_or(Ok(corner), |list| list.get(corner).map(|[at]| at as usize));
        Ok([vertex(a)?, vertex(b)?, vertex(c)?])
    }

    fn read(&self, substitutes: &Substitutes) -> Result<MeshPart, SceneError> {
        let mut used = Vec::new();
        let mut new_numbers = HashMap::new();
        let mut triangles = Vec::with_capacity(self.triangle_count());
        for number in 0..self.triangle_count() {
            triangles.push(self.triangle(number)?.map(|vertex| {
                *new_numbers.entry(vertex).or_insert_with(|| {
                    used.push(vertex);
                    used.len() as u32 - 1
                })
            }));
        }
        let vertices = || used.iter().copied();
        let uvs = |list: &Accessor| vertices().map(|vertex| list.get(vertex).map(glam::DVec2::from)).collect();
        let colour = |list: &Accessor, vertex| list.get(vertex).map(|rgb| DVec3::from(rgb).as_vec3());
        let colours = |list: &Accessor| vertices().map(|vertex| colour(list, vertex)).collect();
        let alphas = |list: &Accessor| vertices().map(|vertex| list.get::<4>(vertex).map(|it| it[3] as f32)).collect();
        let with_alpha = self.colours.as_ref().filter(|list| list.width() == 4);
        let influences = || vertices().map(|vertex| self.influences(vertex, substitutes)).collect();
        Ok(MeshPart {
            material: self.material,
            triangles,
            positions: vertices().map(|vertex| self.position(vertex)).collect::<Result<_, _>>()?,
            uvs: self.uvs.as_ref().map::<Result<_, SceneError>, _>(uvs).transpose()?,
            colours: self.colours.as_ref().map::<Result<_, SceneError>, _>(colours).transpose()?,
            alphas: with_alpha.map::<Result<_, SceneError>, _>(alphas).transpose()?,
            influences: (!self.bone_sets.is_empty()).then::<Result<_, SceneError>, _>(influences).transpose()?,
        })
    }

    fn position(&self, vertex: usize) -> Result<DVec3, SceneError> {
        let shifted = |sum: DVec3, (key, weight): &(Accessor, f64)| Ok(sum + DVec3::from(key.get(vertex)?) * weight);
        self.shape_keys.iter().try_fold(self.positions.get(vertex)?.into(), shifted)
    }

    fn influences(&self, vertex: usize, substitutes: &Substitutes) -> Result<Influences, SceneError> {
        let mut influences = Influences::new();
        let Some(vertex) = substitutes.get(&vertex).copied().unwrap_or(Some(vertex)) else { return Ok(influences) };
        for (joints, weights) in &self.bone_sets {
            let joints = joints.get::<4>(vertex)?.map(|joint| joint as usize);
            influences.extend(joints.into_iter().zip(weights.get::<4>(vertex)?).filter(|pair| pair.1 > 0.0));
        }
        Ok(influences)
    }
}
