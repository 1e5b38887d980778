//! Reads the meshes as triangles, and their skins.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, Vec3, dvec2};
use quantette::deps::palette::Srgb;

use super::values::{colour, matrix, vector};
use crate::format::scene::{
    Bone, Influences, MAX_TRIANGLES, MeshId, MeshPart, SceneError, SceneMaterialId, SceneMesh, SceneNode, Skin, SkinId,
};

/// Gives each node its mesh and skin. Nodes share a mesh unless they give it different materials.
pub fn read(
    source: &ufbx::Scene,
    nodes: &mut [SceneNode],
    positions: &[Option<usize>],
) -> Result<(Vec<SceneMesh>, Vec<Skin>), SceneError> {
    let mut meshes = Vec::new();
    let mut skins = Vec::new();
    let mut known = HashMap::new();
    let mut triangles = 0;
    for node in nodes {
        let source_node = &source.nodes[node.number_in_file];
        let Some(mesh) = source_node.mesh.as_deref() else { continue };
        let materials: Vec<&ufbx::Material> = source_node.materials.iter().map(|material| &**material).collect();
        let key = (mesh.element.typed_id, Vec::from_iter(materials.iter().map(|it| it.element.typed_id)));
        if !known.contains_key(&key) {
            triangles += mesh.num_triangles.max(1);
            if triangles > MAX_TRIANGLES {
                return Err(SceneError::too_many_triangles());
            }
            let skin = mesh.skin_deformers.first().map(|skin| read_skin(skin, positions));
            known.insert(key.clone(), (MeshId::at(meshes.len()), skin.is_some().then(|| SkinId::at(skins.len()))));
            meshes.push(read_mesh(mesh, &materials).map_err(|error| error.in_node(&node.name))?);
            skins.extend(skin);
        }
        let (mesh, skin) = known[&key];
        node.mesh = Some(mesh);
        node.skin = skin;
    }
    Ok((meshes, skins))
}

fn read_skin(skin: &ufbx::SkinDeformer, positions: &[Option<usize>]) -> Skin {
    let bone = |cluster: &ufbx::SkinCluster| {
        let node = positions[cluster.bone_node.as_ref()?.element.typed_id as usize]?;
        Some(Bone { node, bone_from_mesh: matrix(&cluster.geometry_to_bone) })
            .filter(|it| it.bone_from_mesh.is_finite())
    };
    Skin { bones: skin.clusters.iter().map(|cluster| bone(cluster)).collect() }
}

fn read_mesh(mesh: &ufbx::Mesh, materials: &[&ufbx::Material]) -> Result<SceneMesh, SceneError> {
    // For each of the mesh's material slots, the indices of its triangles' corners.
    let mut corners_by_slot: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let mut corners = Vec::new();
    for (number, &face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        let count = 3 * ufbx::triangulate_face_vec(&mut corners, mesh, face) as usize;
        let slot = mesh.face_material.get(number).map_or(0, |&slot| slot as usize);
        corners_by_slot.entry(slot).or_default().extend(corners[..count].iter().map(|&corner| corner as usize));
    }
    let parts = corners_by_slot.iter().map(|(&slot, corners)| read_part(mesh, corners, materials.get(slot).copied()));
    Ok(SceneMesh {
        parts: parts.collect::<Result<_, _>>()?,
        has_lines_or_points: mesh.num_line_faces + mesh.num_point_faces > 0,
        repaired_weights: 0,
    })
}

fn read_part(mesh: &ufbx::Mesh, corners: &[usize], material: Option<&ufbx::Material>) -> Result<MeshPart, SceneError> {
    let texture = material.and_then(|material| material.pbr.base_color.texture.as_deref());
    let vertices = || corners.iter().map(|&corner| mesh.vertex_indices[corner] as usize);
    let position = |vertex: usize| {
        let offsets = mesh.blend_deformers.iter().map(|keys| vector(ufbx::get_blend_vertex_offset(keys, vertex)));
        offsets.fold(vector(mesh.vertices[vertex]), |sum, offset| sum + offset)
    };
    let uv_set = texture.and_then(|texture| mesh.uv_sets.iter().find(|set| *set.name == *texture.uv_set));
    let uv_list = uv_set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
    let uv = |&corner: &usize| {
        let own = dvec2(uv_list[corner].x, uv_list[corner].y).extend(0.0);
        let transformed = texture.filter(|it| it.has_uv_transform);
        let on_image = transformed.map_or(own, |it| matrix(&it.uv_to_texture).transform_point3(own));
        DVec2::new(on_image.x, 1.0 - on_image.y)
    };
    let skin = mesh.skin_deformers.first();
    let part = MeshPart {
        material: material.map(|material| SceneMaterialId(material.element.typed_id)),
        triangles: (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect(),
        positions: vertices().map(position).collect(),
        uvs: uv_list.exists.then(|| corners.iter().map(uv).collect()),
        // In these formats the vertex colours of a textured mesh are usually masks for some engine's shader.
        colours: vertex_colours(mesh, corners).filter(|_| texture.is_none()),
        alphas: None,
        influences: skin.map(|skin| vertices().map(|vertex| influences(skin, vertex)).collect()),
    };
    let is_finite =
        part.positions.iter().all(|it| it.is_finite()) && part.uvs.iter().flatten().all(|it| it.is_finite());
    is_finite.then_some(part).ok_or_else(|| SceneError::damaged("it holds a number that is infinite or NaN"))
}

/// The colour of each corner in linear RGB. None if there are none, or if all are black, as an unused layer is.
fn vertex_colours(mesh: &ufbx::Mesh, corners: &[usize]) -> Option<Vec<Vec3>> {
    let linear = |&corner: &usize| {
        let stored = Srgb::<f32>::from(colour(mesh.vertex_color[corner]).to_array());
        Vec3::from_array(stored.into_linear::<f32>().into())
    };
    let colours: Vec<Vec3> = mesh.vertex_color.exists.then(|| corners.iter().map(linear).collect())?;
    colours.iter().any(|&it| it != Vec3::ZERO).then_some(colours)
}

fn influences(skin: &ufbx::SkinDeformer, vertex: usize) -> Influences {
    let range = skin.vertices.get(vertex).map_or(0..0, |it| it.weight_begin..it.weight_begin + it.num_weights);
    let weights = range.filter_map(|index| skin.weights.get(index as usize));
    let usable = weights.filter(|it| it.weight > 0.0 && it.weight.is_finite());
    usable.map(|it| (it.cluster_index as usize, it.weight)).collect()
}
