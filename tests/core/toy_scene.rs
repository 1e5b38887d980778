//! Builds small glTF scenes by hand.

use std::io::Cursor;
use std::path::Path;

use base64::Engine;
use image::{Rgba, RgbaImage};
use matcen::files::{FileError, OpenOptions, Opened};
use matcen::open;
use serde_json::{Value, json};

pub type Point = [f32; 3];

/// The outward triangles of a box about the origin, in glTF's winding.
pub fn cuboid([x, y, z]: Point) -> Vec<Point> {
    let corner = |bits: usize| [(1, x), (2, y), (4, z)].map(|(bit, half)| if bits & bit == 0 { -half } else { half });
    let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    quads.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).map(corner).collect()
}

/// The two triangles of a square that faces +Z.
pub fn square(x: f32) -> Vec<Point> {
    [[0., 0.], [2., 0.], [2., 2.], [0., 0.], [2., 2.], [0., 2.]].map(|[u, v]| [x + u, v, 0.]).to_vec()
}

pub struct Scene(pub Value);

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

impl Scene {
    /// One with no scene list, so that all root nodes count.
    pub fn new() -> Self {
        Self(json!({ "asset": { "version": "2.0" } }))
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self.0.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn buffer(&mut self, bytes: &[u8]) -> usize {
        self.add("buffers", json!({ "byteLength": bytes.len(), "uri": data_uri(bytes) }))
    }

    pub fn accessor<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let bytes: Vec<u8> = values.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        let buffer = self.buffer(&bytes);
        let view = self.add("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }));
        let shape = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "count": values.len(), "type": shape }),
        )
    }

    /// Adds a node with a mesh of its own, and returns the node.
    pub fn object(&mut self, mut node: Value, triangles: &[Point], uvs: &[[f32; 2]], material: Option<usize>) -> usize {
        let mut primitive = json!({ "attributes": { "POSITION": self.accessor(triangles) }, "material": material });
        if !uvs.is_empty() {
            primitive["attributes"]["TEXCOORD_0"] = self.accessor(uvs).into();
        }
        node["mesh"] = self.add("meshes", json!({ "primitives": [primitive] })).into();
        self.add("nodes", node)
    }

    pub fn block(&mut self, node: Value, half: f32) -> usize {
        self.object(node, &cuboid([half; 3]), &[], None)
    }

    pub fn textured(&mut self, name: &str, image: &RgbaImage) -> usize {
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, image::ImageFormat::Png).unwrap();
        let source = self.add("images", json!({ "uri": data_uri(png.get_ref()) }));
        let index = self.add("textures", json!({ "source": source }));
        self.add(
            "materials",
            json!({ "name": name, "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } }),
        )
    }

    /// Adds an animation with one key for one property of one node.
    pub fn key<const N: usize>(&mut self, name: &str, node: usize, path: &str, value: [f32; N]) {
        let sampler = json!({ "input": self.accessor(&[[0.0]]), "output": self.accessor(&[value]) });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.add("animations", json!({ "name": name, "samplers": [sampler], "channels": [channel] }));
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.to_string().into_bytes()
    }

    pub fn open_with(&self, options: &OpenOptions) -> Result<Opened, FileError> {
        open::open_bytes(&self.bytes(), Path::new("toy.gltf"), options)
    }

    pub fn open(&self) -> Opened {
        self.open_with(&OpenOptions::default()).unwrap()
    }
}

/// A plain grey square with a groove across it at a quarter of its height, a ridge at half, and a shadow at its foot.
pub fn square_with_maps() -> Scene {
    let slope = |row: u32| match row {
        62..64 | 128..130 => -0.6,
        64..66 | 126..128 => 0.6,
        _ => 0.0f32,
    };
    let encoded = |value: f32| (value * 127.5 + 127.5).round() as u8;
    let normal = |_, row: u32| Rgba([128, encoded(slope(row)), encoded((1.0 - slope(row) * slope(row)).sqrt()), 255]);
    let light = |_, row: u32| Rgba([if row < 48 { 255 } else { 60 }, 0, 0, 255]);
    let mut scene = Scene::new();
    scene.textured("Normals", &RgbaImage::from_fn(256, 256, normal));
    scene.textured("Occlusion", &RgbaImage::from_fn(64, 64, light));
    let material = json!({
        "name": "Plate",
        "pbrMetallicRoughness": { "baseColorFactor": [0.3, 0.3, 0.3, 1.0] },
        "normalTexture": { "index": 0 },
        "occlusionTexture": { "index": 1 },
    });
    let material = scene.add("materials", material);
    let corners = square(0.0);
    let uvs = Vec::from_iter(corners.iter().map(|corner| [corner[0] / 2.0, 1.0 - corner[1] / 2.0]));
    scene.object(json!({}), &corners, &uvs, Some(material));
    scene
}
