//! Scenes with Draco and meshopt compression, and with instances.

use std::io::Cursor;
use std::path::Path;

use image::RgbaImage;
use matcen::files::OpenOptions;
use matcen::format::gltf::{INSTANCING, WEBP};
use matcen::geometry::Bounds;
use matcen::model::{Robot, Topology};
use matcen::open;
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

use crate::support::{open, sample, shared};
use crate::toy_scene::{Scene, cuboid, data_uri, square};

const MESHOPT: &str = "EXT_meshopt_compression";

fn volumes(robot: &Robot) -> Vec<f64> {
    robot.submodels.iter().map(|part| part.chunks.iter().map(|chunk| chunk.volume()).sum()).collect()
}

pub fn draco() -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models/draco.glb")).unwrap()
}

#[test]
fn a_draco_scene_is_the_plain_one_but_for_rounding() {
    let opened = open::open_bytes(&draco(), "draco.glb".as_ref(), &OpenOptions::default()).unwrap();
    let plain = open(&sample("drone.glb"));
    assert_eq!((opened.robot.guns.len(), opened.robot.materials.len()), (plain.guns.len(), plain.materials.len()));
    assert_eq!(opened.robot.points().count(), plain.points().count(), "no crack is left between materials");
    for (unpacked, plain) in volumes(&opened.robot).into_iter().zip(volumes(&plain)) {
        assert!((unpacked / plain - 1.0).abs() < 0.01, "{unpacked} {plain}");
    }
}

#[test]
fn a_damaged_draco_stream_is_refused_or_read_and_never_panics() {
    let bytes = draco();
    let start = bytes.windows(5).position(|window| window == b"DRACO").unwrap();
    let opens = |offset: &usize| {
        let mut damaged = bytes.clone();
        damaged[start + offset] ^= 0xFF;
        open::open_bytes(&damaged, "draco.glb".as_ref(), &OpenOptions::default()).is_ok()
    };
    assert!((0..120).filter(opens).count() < 120);
}

/// A scene of so many primitives that all use one Draco stream, and each state so many triangles.
fn draco_refusal(stream: &[u8], primitives: usize, triangles: u64) -> String {
    let mut scene = Scene::new();
    let buffer = scene.buffer(stream);
    scene.add("bufferViews", json!({ "buffer": buffer, "byteLength": stream.len() }));
    scene.add("accessors", json!({ "componentType": 5126, "count": 3, "type": "VEC3" }));
    scene.add("accessors", json!({ "componentType": 5125, "count": 3 * triangles, "type": "SCALAR" }));
    let packed = json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": {} } });
    let primitive = json!({ "attributes": { "POSITION": 0 }, "indices": 1, "extensions": packed });
    scene.add("meshes", json!({ "primitives": vec![primitive; primitives] }));
    scene.add("nodes", json!({ "mesh": 0 }));
    scene.open_with(&OpenOptions::default()).unwrap_err().to_string()
}

#[test]
fn draco_primitives_are_held_to_the_limits_before_they_are_unpacked() {
    assert!(draco_refusal(b"no stream", 2, 1_000_000).contains("cannot be unpacked"));
    assert!(draco_refusal(b"no stream", 2, 1_000_001).contains("more than 2000000 triangles"));
}

#[test]
fn a_draco_stream_that_holds_more_than_is_stated_is_held_to_the_limits() {
    let two_to_the_21 = [0x80, 0x80, 0x80, 1];
    let two_to_the_22 = [0x80, 0x80, 0x80, 2];
    // Edgebreaker, with these many points and faces.
    let faces = [&b"DRACO\x02\x02\x01\x01\0\0\0"[..], &two_to_the_21, &two_to_the_21, &[0], &two_to_the_21, &[0; 64]];
    // Sequential, with no faces, these many points and no attributes.
    let points = [&b"DRACO\x02\x02\x01\0\0\0\0"[..], &two_to_the_22, &[1, 0]];
    for (stream, primitives) in [(faces.concat(), 1), (points.concat(), 2)] {
        let refusal = draco_refusal(&stream, primitives, 1);
        assert!(refusal.contains("more than 2000000 triangles"), "{refusal}");
    }
}

/// A box of 4 x 2 x 2 with positions of 16 bits, and with no plain copy.
pub fn packed_box() -> Scene {
    let corner = |[x, y, z]: [f32; 3]| [x as i16, y as i16, z as i16, 0].map(i16::to_le_bytes);
    let points: Vec<u8> = cuboid([200.0, 100.0, 100.0]).into_iter().flat_map(corner).flatten().collect();
    let mut streams = [vertexcodec::encode_vertex_buffer_bound(36, 8), indexcodec::encode_index_buffer_bound(36, 36)]
        .map(|size| vec![0; size]);
    let lengths = [
        vertexcodec::encode_vertex_buffer(&mut streams[0], &points, 36, 8),
        indexcodec::encode_index_buffer(&mut streams[1], &Vec::from_iter(0..36)),
    ];
    let mut scene = Scene::new();
    scene.add("buffers", json!({ "byteLength": 400, "extensions": { MESHOPT: { "fallback": true } } }));
    for (index, (mode, stride, kind, shape)) in
        [("ATTRIBUTES", 8, 5122, "VEC3"), ("TRIANGLES", 2, 5123, "SCALAR")].into_iter().enumerate()
    {
        let length = lengths[index];
        let buffer = scene.buffer(&streams[index]);
        let packed = json!({ "buffer": buffer, "byteLength": length, "byteStride": stride, "count": 36, "mode": mode });
        let view =
            json!({ "buffer": 0, "byteLength": 36 * stride, "byteStride": stride, "extensions": { MESHOPT: packed } });
        let view = scene.add("bufferViews", view);
        scene.add("accessors", json!({ "bufferView": view, "componentType": kind, "count": 36, "type": shape }));
    }
    scene.add("meshes", json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }));
    scene.add("nodes", json!({ "mesh": 0, "scale": [0.01, 0.01, 0.01] }));
    scene.0["extensionsRequired"] = json!([MESHOPT, "KHR_mesh_quantization"]);
    scene
}

#[test]
fn a_quantised_meshopt_scene_is_unpacked() {
    let opened = packed_box().open();
    assert!((volumes(&opened.robot)[0] - 16.0).abs() < 1e-4 && opened.problems.is_empty());
}

#[test]
fn meshopt_views_are_held_to_the_limits_before_they_are_unpacked() {
    let refusal = |view: usize, key: &str, value: Value| {
        let mut scene = packed_box();
        scene.0["bufferViews"][view]["extensions"][MESHOPT][key] = value;
        scene.open_with(&OpenOptions::default()).unwrap_err().to_string()
    };
    assert!(refusal(0, "count", json!(1u64 << 40)).contains("pass 512 MB"));
    assert!(refusal(1, "count", json!(6_000_003)).contains("more than 2000000 triangles"));
    let sequence = json!({ "buffer": 1, "byteLength": 9, "byteStride": 2, "count": 6_000_003, "mode": "INDICES" });
    let mut scene = packed_box();
    scene.0["bufferViews"][1]["extensions"][MESHOPT] = sequence;
    assert!(scene.open_with(&OpenOptions::default()).unwrap_err().to_string().contains("more than 2000000 triangles"));
    for (view, key, value) in [(0, "byteStride", 0), (0, "byteLength", 9), (1, "count", 35), (1, "buffer", 9)] {
        assert!(refusal(view, key, json!(value)).contains("cannot be unpacked"), "{key}");
    }
}

#[test]
fn a_webp_image_is_read() {
    let mut scene = Scene::new();
    let image = RgbaImage::from_fn(2, 2, |x, y| [90 * x as u8, 200, 9 * y as u8, 255].into());
    let material = scene.textured("Hull", &RgbaImage::new(1, 1));
    scene.object(
        json!({}),
        &square(0.0),
        &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
        Some(material),
    );
    let mut webp = Cursor::new(Vec::new());
    image.write_to(&mut webp, image::ImageFormat::WebP).unwrap();
    scene.0["images"][0] = json!({ "uri": data_uri(webp.get_ref()) });
    scene.0["textures"][0] = json!({ "extensions": { WEBP: { "source": 0 } } });
    scene.0["extensionsRequired"] = json!([WEBP]);
    assert_eq!(scene.open().robot.materials[0].texture().unwrap().image.as_deref(), Some(&image));
}

/// A cube of side 2 with two instances, on a node that doubles them.
pub fn instanced_cubes() -> Scene {
    let mut scene = Scene::new();
    let half_turn_about_y = [0.0, 1.0, 0.0, 0.0];
    let attributes = json!({
        "TRANSLATION": scene.accessor(&[[0.0, 0.0, 0.0], [0.0, 2.0, 0.0]]),
        "ROTATION": scene.accessor(&[[0.0, 0.0, 0.0, 1.0], half_turn_about_y]),
        "SCALE": scene.accessor(&[[1.0, 1.0, 1.0], [0.5, 0.5, 0.5]]),
    });
    scene.block(json!({ "scale": [2, 2, 2], "extensions": { INSTANCING: { "attributes": attributes } } }), 1.0);
    scene.0["extensionsRequired"] = json!([INSTANCING]);
    scene
}

#[test]
fn every_instance_of_a_mesh_is_imported() {
    let opened = instanced_cubes().open();
    assert!(opened.problems.is_empty(), "{:?}", opened.problems);
    assert!((volumes(&opened.robot).iter().sum::<f64>() - (64.0 + 8.0)).abs() < 1e-4);
    assert!(opened.robot.points().collect::<Bounds>().size().abs_diff_eq(glam::dvec3(4.0, 7.0, 4.0), 1e-9));
}

#[test]
fn instances_count_as_objects() {
    let mut scene = instanced_cubes();
    scene.0["accessors"][0] = json!({ "componentType": 5126, "count": 1u64 << 40, "type": "VEC3" });
    assert!(scene.open_with(&OpenOptions::default()).unwrap_err().to_string().contains("more than 100000 objects"));
}

#[test]
#[ignore = "needs ../shared"]
fn other_peoples_compressed_files_open() {
    let folder = shared("wild");
    assert!(open(&folder.join("frog-mech.glb")).skeleton().is_animated());
    let pirate = open(&folder.join("pirate.glb"));
    assert!(
        pirate.points().count() > 2000 && pirate.chunks().any(|(.., chunk)| Topology::of(chunk).edges.len() > 1000)
    );
}
