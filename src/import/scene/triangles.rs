//! Reads every triangle of the scene, where it is as modelled, with the nodes that it follows.

use std::collections::BTreeSet;

use glam::{DAffine2, DMat4, DVec2, DVec3, Vec3};

use super::nodes::Nodes;
use super::shading::Cover;
use super::weights::{BoneWeights, dominant};
use crate::format::scene::{MAX_TRIANGLES, MeshPart, Scene, SceneError, SceneMaterialId, Skin, Transparency};
use crate::import::problems;
use crate::model::{Chunk, Corner, Glow, MaterialId, PointId, Polygon};
use crate::report::{Problem, counted, listed};

#[derive(Clone)]
pub(super) struct SceneTriangle {
    /// In Descent's axes and winding.
    pub points: [DVec3; 3],
    pub uvs: Option<[DVec2; 3]>,
    /// The vertex colours, linear.
    pub tints: [Vec3; 3],
    pub source: Option<SceneMaterialId>,
    /// Filled in by [`assign`](super::materials::assign).
    pub paint: (MaterialId, Option<Glow>),
    /// The node whose mesh it is part of.
    pub object: usize,
    /// The bones that its corners follow, if that mesh is skinned.
    pub skin: Option<Box<[BoneWeights; 3]>>,
}

impl SceneTriangle {
    /// The nodes that a corner follows.
    pub fn weights(&self, corner: usize) -> BoneWeights {
        self.skin.as_ref().map_or_else(|| smallvec::smallvec![(self.object as u32, 1.0)], |skin| skin[corner].clone())
    }

    /// The mean vertex colour.
    pub fn tint(&self) -> Vec3 {
        self.tints.iter().sum::<Vec3>() / 3.0
    }

    /// The node that it follows most.
    pub fn owner(&self) -> usize {
        dominant(&(0..3).flat_map(|corner| self.weights(corner)).collect(), |node| node)
    }

    /// A piece of this triangle, with the same paint. Each corner is given as a point, and the barycentric weights to
    /// take its colour and texture coordinates from.
    pub fn piece(&self, corners: [(DVec3, DVec3); 3]) -> Self {
        let uvs = self.uvs.map(|[a, b, c]| corners.map(|(_, share)| a + (b - a) * share.y + (c - a) * share.z));
        let tints =
            corners.map(|(_, share)| glam::Mat3::from_cols_array_2d(&self.tints.map(Vec3::into)) * share.as_vec3());
        Self { points: corners.map(|corner| corner.0), uvs, tints, ..self.clone() }
    }
}

/// The triangles of every mesh.
pub(super) fn gather(
    scene: &Scene,
    nodes: &Nodes,
    report: &mut Vec<Problem>,
) -> Result<Vec<SceneTriangle>, SceneError> {
    let mut triangles = Vec::new();
    let mut loose = BTreeSet::new();
    let mut total = 0;
    for (index, node) in scene.nodes.iter().enumerate() {
        let Some(mesh) = node.mesh.map(|id| &scene.meshes[id.index()]) else { continue };
        for part in &mesh.parts {
            // An empty part counts too, since many copies of many such parts would take long to pass over.
            total += part.triangles.len().max(1);
            if total > MAX_TRIANGLES {
                return Err(SceneError::too_many_triangles());
            }
            let map = part.material.and_then(|id| scene.materials[id.index()].main_map());
            let instance = PartInstance {
                nodes,
                node: index,
                part,
                skin: node.skin.map(|id| &scene.skins[id.index()]).filter(|_| part.influences.is_some()),
                image_from_uv: map.map_or(DAffine2::IDENTITY, |map| map.image_from_uv),
            };
            let transparency = part.material.map_or(Transparency::None, |id| scene.materials[id.index()].transparency);
            for &vertices in part.triangles.iter().filter(|&&it| !is_faded_out(part, it, transparency)) {
                triangles.push(instance.triangle(vertices).map_err(|error| error.in_node(&node.name))?);
            }
        }
        loose.extend(mesh.has_lines_or_points.then_some(&node.name));
        if mesh.repaired_weights > 0 {
            let name = &node.name;
            let count = counted(mesh.repaired_weights, "point");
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

/// Whether the alpha of its vertex colours makes a triangle more clear than solid. The game cannot fade a face.
fn is_faded_out(part: &MeshPart, vertices: [u32; 3], transparency: Transparency) -> bool {
    let mean = |alphas: &Vec<f32>| vertices.iter().map(|&vertex| alphas[vertex as usize]).sum::<f32>() / 3.0;
    part.alphas.as_ref().map(mean).is_some_and(|alpha| Cover::of(transparency, alpha) != Cover::Solid)
}

/// A chunk in which every corner has a point of its own.
pub(super) fn to_chunk(triangles: &[SceneTriangle], model_from_scene: impl Fn(DVec3) -> DVec3) -> Chunk {
    let polygon = |(index, triangle): (usize, &SceneTriangle)| {
        let corner =
            |at: usize| Corner { point: PointId::at(3 * index + at), uv: triangle.uvs.unwrap_or_default()[at] };
        Polygon { corners: (0..3).map(corner).collect(), material: triangle.paint.0, glow: triangle.paint.1 }
    };
    Chunk {
        points: triangles.iter().flat_map(|triangle| triangle.points).map(model_from_scene).collect(),
        polygons: triangles.iter().enumerate().map(polygon).collect(),
    }
}

/// One part of a mesh, as one node shows it.
struct PartInstance<'a> {
    nodes: &'a Nodes<'a>,
    node: usize,
    part: &'a MeshPart,
    skin: Option<&'a Skin>,
    image_from_uv: DAffine2,
}

impl PartInstance<'_> {
    fn triangle(&self, vertices: [u32; 3]) -> Result<SceneTriangle, SceneError> {
        let mut points = [DVec3::ZERO; 3];
        let mut uvs = [DVec2::ZERO; 3];
        let mut tints = [Vec3::ONE; 3];
        let mut weights = <[BoneWeights; 3]>::default();
        let mut handedness = 0.0;
        for (corner, vertex) in vertices.into_iter().map(|vertex| vertex as usize).enumerate() {
            let world_from_mesh = self.world_from_mesh(vertex, &mut weights[corner])?;
            handedness += world_from_mesh.determinant();
            points[corner] = (world_from_mesh * self.part.positions[vertex].extend(1.0)).truncate();
            if let Some(list) = &self.part.uvs {
                uvs[corner] = self.image_from_uv.transform_point2(list[vertex]);
            }
            if let Some(list) = &self.part.colours {
                tints[corner] = list[vertex];
            }
        }
        if !(points.iter().all(|point| point.is_finite()) && uvs.iter().all(|uv| uv.is_finite())) {
            return Err(SceneError::damaged("a vertex is at infinity"));
        }
        if handedness < 0.0 {
            points.swap(1, 2);
            uvs.swap(1, 2);
            tints.swap(1, 2);
            weights.swap(1, 2);
        }
        Ok(SceneTriangle {
            points,
            uvs: self.part.uvs.as_ref().map(|_| uvs),
            tints,
            source: self.part.material,
            paint: Default::default(),
            object: self.node,
            skin: self.skin.map(|_| Box::new(weights)),
        })
    }

    /// The transform of one vertex. The nodes that it follows are added to `weights`.
    fn world_from_mesh(&self, vertex: usize, weights: &mut BoneWeights) -> Result<DMat4, SceneError> {
        let influences = self.part.influences.as_ref().map_or(&[][..], |all| &all[vertex]);
        let Some(skin) = self.skin.filter(|_| !influences.is_empty()) else {
            weights.push((self.node as u32, 1.0));
            return Ok(self.nodes[self.node].world);
        };
        let total = influences.iter().map(|&(_, weight)| weight).sum::<f64>();
        let mut blend = DMat4::ZERO;
        for &(number, weight) in influences {
            let missing = || SceneError::damaged(format!("bone {number} is not in the scene, or has no bind matrix"));
            let bone = skin.bones.get(number).copied().flatten().ok_or_else(missing)?;
            blend += self.nodes[bone.node].world * bone.bone_from_mesh * (weight / total);
            weights.push((bone.node as u32, (weight / total) as f32));
        }
        Ok(blend)
    }
}
