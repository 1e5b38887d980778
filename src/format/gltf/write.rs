//! Writes a robot as a `.glb` that Blender opens, and that imports as the same robot.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3};
use image::RgbaImage;
use quantette::deps::palette::Srgb;
use serde_json::{Value, json};

use super::conventions::{GENERATOR, mirror};
use crate::format::scene::{GLOW_SUFFIXES, PLACEHOLDER_IMAGE};
use crate::geometry::polygon;
use crate::model::{Glow, Look, Material, MaterialId, Pose, Robot, Submodel, SubmodelId, Texture, has_clear_pixels};

const FLOAT: u32 = 5126;
const NEAREST: u32 = 9728;
/// Each pose is reached after ten frames at Blender's usual rate.
const POSE_SECONDS: f64 = 10.0 / 24.0;

type MaterialAndGlow = (MaterialId, Option<Glow>);

/// The bytes of the `.glb`. `images` has, for each material, the picture of its texture if there is one.
pub fn write(robot: &Robot, images: &[Option<Arc<RgbaImage>>]) -> Vec<u8> {
    let faces = robot.chunks().flat_map(|(_, _, chunk)| &chunk.polygons);
    let list = robot.texture_list();
    let mut paints: Vec<MaterialAndGlow> = faces.map(|face| (face.material, face.glow)).collect();
    paints
        .sort_by_key(|&(material, glow)| (list.entry(material).unwrap_or(u16::MAX), material, glow.map(|glow| glow.0)));
    paints.dedup();
    let mut file = GlbBuilder::default();
    for &(id, glow) in &paints {
        file.material(&robot[id], glow, images.get(id.index()).and_then(Option::as_ref));
    }
    for (id, submodel) in robot.numbered_submodels() {
        file.submodel(robot, id, submodel, &paints);
    }
    for (number, gun) in robot.guns.iter().enumerate() {
        let translation = to_gltf(gun.position - robot[gun.submodel].joint.pivot);
        let extras = json!({ "direction": gun.direction });
        file.add("nodes", json!({ "name": format!("gun{number}"), "translation": translation, "extras": extras }));
    }
    if robot.skeleton().is_animated() {
        Pose::ALL.into_iter().for_each(|pose| file.animation(robot, pose));
    }
    file.finish(!robot.submodels.is_empty())
}

fn to_gltf(vector: DVec3) -> DVec3 {
    mirror().transform_vector3(vector)
}

#[derive(Default)]
struct GlbBuilder {
    lists: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
    textures: Vec<(Arc<RgbaImage>, usize)>,
}

impl GlbBuilder {
    fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            self.add("bufferViews", json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() }));
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        view
    }

    fn accessor<const N: usize>(&mut self, values: &[[f64; N]]) -> usize {
        let view = self.view(&values.as_flattened().iter().flat_map(|&x| (x as f32).to_le_bytes()).collect::<Vec<_>>());
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|axis| values.iter().map(|value| value[axis] as f32).reduce(pick)).collect()
        };
        let shape = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        let count = values.len();
        let min = extreme(f32::min);
        let max = extreme(f32::max);
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": shape, "min": min, "max": max }),
        )
    }

    fn texture(&mut self, name: &str, image: &Arc<RgbaImage>) -> usize {
        if let Some(known) = self.textures.iter().find(|known| Arc::ptr_eq(&known.0, image)) {
            return known.1;
        }
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, image::ImageFormat::Png).expect("an image with pixels can be encoded");
        let view = self.view(png.get_ref());
        let source = self.add("images", json!({ "name": name, "mimeType": "image/png", "bufferView": view }));
        self.lists.entry("samplers").or_insert_with(|| vec![json!({ "magFilter": NEAREST })]);
        let texture = self.add("textures", json!({ "source": source, "sampler": 0 }));
        self.textures.push((image.clone(), texture));
        texture
    }

    fn material(&mut self, material: &Material, glow: Option<Glow>, image: Option<&Arc<RgbaImage>>) {
        let suffix = glow.and_then(|glow| GLOW_SUFFIXES.get(usize::from(glow.0))).unwrap_or(&"");
        let mut item =
            json!({ "name": format!("{}{suffix}", material.name), "pbrMetallicRoughness": { "metallicFactor": 0 } });
        let mut brightness = [1.0; 3];
        match (&material.look, image.filter(|image| !image.is_empty())) {
            (Look::Flat(colour), _) => {
                brightness = Srgb::from(colour.to_srgb()).into_linear::<f32>().into();
                item["pbrMetallicRoughness"]["baseColorFactor"] = json!([&brightness[..], &[1.0]].concat());
            }
            (Look::Texture(texture), image) => {
                let placeholder = Arc::new(Texture::placeholder());
                let name = texture.bitmap.as_ref().unwrap_or(&material.name);
                let (name, image) = image.map_or((PLACEHOLDER_IMAGE, &placeholder), |image| (name, image));
                let used = json!({ "index": self.texture(name, image) });
                if material.emissive {
                    item["emissiveTexture"] = used.clone();
                }
                if has_clear_pixels(image) {
                    item["alphaMode"] = json!("MASK");
                }
                item["pbrMetallicRoughness"]["baseColorTexture"] = used;
            }
        }
        if material.emissive {
            item["emissiveFactor"] = json!(brightness);
        }
        self.add("materials", item);
    }

    /// Submodels are the first nodes, in their own order, and guns the rest.
    fn submodel(&mut self, robot: &Robot, id: SubmodelId, submodel: &Submodel, paints: &[MaterialAndGlow]) {
        let parent_pivot = submodel.joint.parent.map_or(DVec3::ZERO, |parent| robot[parent].joint.pivot);
        let mut node = json!({ "name": submodel.name, "translation": to_gltf(submodel.joint.pivot - parent_pivot) });
        let parts =
            robot.numbered_submodels().filter(|(_, part)| part.joint.parent == Some(id)).map(|(id, _)| id.index());
        let guns =
            (robot.submodels.len()..).zip(&robot.guns).filter(|(_, gun)| gun.submodel == id).map(|(node, _)| node);
        let children: Vec<usize> = parts.chain(guns).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        let primitives: Vec<Value> =
            (0..paints.len()).filter_map(|at| self.primitive(submodel, at, paints[at])).collect();
        if !primitives.is_empty() {
            node["mesh"] = json!(self.add("meshes", json!({ "name": submodel.name, "primitives": primitives })));
        }
        self.add("nodes", node);
    }

    fn primitive(&mut self, submodel: &Submodel, material: usize, paint: MaterialAndGlow) -> Option<Value> {
        const UNSIGNED_INT: u32 = 5125;
        let mut positions = Vec::new();
        let mut normals = Vec::new();
        let mut uvs = Vec::new();
        let mut indices = Vec::new();
        for chunk in &submodel.chunks {
            for face in chunk.polygons.iter().filter(|face| (face.material, face.glow) == paint) {
                let outline = chunk.outline(face);
                let first = positions.len();
                let normal = to_gltf(polygon::area_vector(&outline).normalize_or(DVec3::Y)).to_array();
                let triangles = polygon::triangulate(&outline).into_iter().flat_map(|[a, b, c]| [a, c, b]);
                indices.extend(triangles.flat_map(|corner| ((first + corner) as u32).to_le_bytes()));
                positions.extend(outline.iter().map(|&point| to_gltf(point - submodel.joint.pivot).to_array()));
                normals.extend(outline.iter().map(|_| normal));
                uvs.extend(face.corners.iter().map(|corner| corner.uv.to_array()));
            }
        }
        let view = (!indices.is_empty()).then(|| self.view(&indices))?;
        let count = indices.len() / 4;
        let indices = self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR" }),
        );
        let attributes = json!({ "POSITION": self.accessor(&positions), "NORMAL": self.accessor(&normals), "TEXCOORD_0": self.accessor(&uvs) });
        Some(json!({ "attributes": attributes, "indices": indices, "material": material }))
    }

    /// Adds an animation that runs from the model as built to the pose, so that Blender opens the file with all angles
    /// zero.
    fn animation(&mut self, robot: &Robot, pose: Pose) {
        let times = self.accessor(&[[1.0 / 24.0], [POSE_SECONDS]]);
        let flip = DMat3::from_mat4(mirror());
        let skeleton = robot.skeleton();
        let mut samplers = Vec::new();
        let mut channels = Vec::new();
        for id in skeleton.ids().filter(|&id| skeleton.moves(id)) {
            let rotation = DQuat::from_mat3(&(flip * skeleton[id].poses[pose.index()].rotation() * flip));
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": id, "path": "rotation" } }));
            let keys = self.accessor(&[DQuat::IDENTITY.to_array(), rotation.to_array()]);
            samplers.push(json!({ "input": times, "output": keys }));
        }
        self.add("animations", json!({ "name": pose.name(), "samplers": samplers, "channels": channels }));
    }

    fn finish(mut self, has_root: bool) -> Vec<u8> {
        self.add("scenes", if has_root { json!({ "nodes": [0] }) } else { json!({}) });
        if !self.buffer.is_empty() {
            self.add("buffers", json!({ "byteLength": self.buffer.len() }));
        }
        let mut root = json!({ "asset": { "version": "2.0", "generator": GENERATOR }, "scene": 0 });
        self.lists.into_iter().for_each(|(name, items)| root[name] = items.into());
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let bin = Some(self.buffer).filter(|buffer| !buffer.is_empty()).map(Into::into);
        gltf::Glb { header, json: root.to_string().into_bytes().into(), bin }
            .to_vec()
            .expect("writing to memory cannot fail")
    }
}
