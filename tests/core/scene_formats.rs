//! FBX, OBJ, `.blend`, zip archives and folders, and the corners of glTF.

use std::io::{Cursor, Write};

use image::RgbaImage;
use matcen::files::{self, OpenOptions};
use matcen::model::{Look, Pose, Rgb555, Robot, Settings};
use matcen::open::open_bytes;
use serde_json::json;

use crate::support::{Desk, codes, open, sample, shared};
use crate::toy_scene::{Scene, square};

/// A pyramid with a red base, and sides that show an image.
const OBJ: &str = "mtllib Old Name.mtl\no Pyramid\nv -2 0 -2\nv 2 0 -2\nv 2 0 2\nv -2 0 2\nv 1 3 0\n\
    vt 0 0\nvt 1 0\nvt 0.5 1\nusemtl Base\nf 1 2 3 4\n\
    usemtl Side\nf 2/1 1/2 5/3\nf 3/1 2/2 5/3\nf 4/1 3/2 5/3\nf 1/1 4/2 5/3\n";
const MTL: &str = "newmtl Base\nKd 1 0 0\nnewmtl Side\nKd 0.8 0.8 0.8\nmap_Kd C:\\Users\\Ann\\Side.PNG\n";

fn png() -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_pixel(2, 2, [0, 200, 0, 255].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

pub fn pyramid_files() -> Vec<(&'static str, Vec<u8>)> {
    vec![("source/pyramid.obj", OBJ.into()), ("source/pyramid.mtl", MTL.into()), ("Textures/side.png", png())]
}

pub fn zipped(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn assert_is_pyramid(robot: &Robot) {
    let apex = robot.points().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    assert!(apex.x < 0.0 && robot.points().count() == 5 && robot.submodels[0].chunks[0].volume() > 0.0, "{apex}");
    assert_eq!(robot.materials[0].look, Look::Flat(Rgb555(0x7C00)));
    assert_eq!(robot.materials[1].texture().unwrap().image.as_ref().unwrap()[(0, 0)].0, [0, 200, 0, 255]);
    let chunk = &robot.submodels[0].chunks[0];
    let at_apex = chunk.polygons.iter().flat_map(|face| &face.corners).find(|it| chunk[it.point] == apex).unwrap();
    assert_eq!(at_apex.uv.y, 0.0, "the top of the image is at the apex");
}

#[test]
fn an_obj_opens_alone_in_its_folder_and_in_a_zip() {
    let desk = Desk::new();
    pyramid_files().into_iter().for_each(|(name, bytes)| desk.write(&format!("pack/{name}"), bytes));
    let resource_fork = ("__MACOSX/source/._pyramid.obj", vec![0]);
    desk.write("pack.zip", zipped(&[pyramid_files(), vec![resource_fork]].concat()));
    for input in ["pack/source/pyramid.obj", "pack", "pack.zip"] {
        desk.expect(0, &format!("check {input} --strict"));
        desk.expect(0, &format!("convert {input} out.matcen"));
        assert_is_pyramid(&open(&desk.path("out.matcen")));
    }
    desk.write("lone.obj", OBJ);
    desk.expect(0, "check lone.obj").says(&["warning: Its colours are in", "Old Name.mtl"]);
}

#[test]
fn several_models_are_listed_and_one_is_picked() {
    let desk = Desk::new();
    let files = [pyramid_files(), vec![("drone.glb", desk.read("drone.glb")), ("drone.obj", OBJ.into())]].concat();
    files.iter().for_each(|(name, bytes)| desk.write(&format!("pack/{name}"), bytes));
    desk.write("pack.zip", zipped(&files));
    for input in ["pack", "pack.zip"] {
        desk.expect(2, &format!("info {input}")).says(&["2 models: drone.glb and source/pyramid.obj", "--entry"]);
        assert_eq!(desk.json(&format!("info {input} --entry pyramid --json"))["budget"]["points"], 5);
        desk.expect(2, &format!("info {input} --entry tank")).says(&["no model \"tank\""]);
    }
}

#[test]
fn no_name_in_an_archive_leads_outside_it() {
    let desk = Desk::new();
    desk.write("side.png", png());
    for name in ["../side.png", "side.png", desk.path("side.png").to_str().unwrap()] {
        let library = format!("newmtl Side\nmap_Kd {name}\n");
        desk.write(
            "pack.zip",
            zipped(&[("../up/a.obj", OBJ.into()), ("a.obj", OBJ.into()), ("a.mtl", library.into())]),
        );
        let before = desk.path("").read_dir().unwrap().count();
        desk.expect(0, "check pack.zip").says(&["not in the archive"]);
        assert_eq!(desk.path("").read_dir().unwrap().count(), before);
    }
}

#[test]
fn the_size_of_an_archived_file_is_checked_before_it_is_unpacked() {
    let mut bytes = zipped(&[("a.obj", OBJ.into())]);
    let directory = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    for (size, words) in [(1_u32 << 30, "would pass 512 MB"), (10, "cannot be unpacked")] {
        bytes[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        let error = open_bytes(&bytes, "a.zip".as_ref(), &OpenOptions::default()).unwrap_err();
        assert!(error.reason.contains(words), "{error}");
    }
}

/// Asserts that two robots have about the same box in every pose, the same guns and the same number of points.
fn assert_alike(first: &Robot, second: &Robot) {
    let slack = 0.03 * first.radius();
    for pose in Pose::ALL {
        let [a, b] = [first, second].map(|robot| {
            let motions = robot.skeleton().motions(&robot.skeleton().angles(Some(pose)));
            let points = robot.numbered_submodels().flat_map(|(id, part)| part.points().map(move |point| (id, point)));
            points.map(|(id, point)| motions[id.index()].transform_point3(point)).collect::<matcen::geometry::Bounds>()
        });
        assert!(a.min.abs_diff_eq(b.min, slack) && a.max.abs_diff_eq(b.max, slack), "{pose:?}: {a:?} {b:?}");
    }
    assert_eq!(first.guns.len(), second.guns.len());
    let [a, b] = [first, second].map(|robot| {
        let motions = robot.skeleton().motions(&robot.skeleton().angles(Some(Pose::Rest)));
        Vec::from_iter(robot.guns.iter().map(|gun| motions[gun.submodel.index()].transform_point3(gun.position)))
    });
    assert!(a.iter().zip(&b).all(|(a, b)| a.distance(*b) < slack), "{a:?} {b:?}");
    let [a, b] = [first, second].map(|robot| robot.points().count());
    assert!(a.abs_diff(b) <= a / 20, "{a} and {b} points");
}

fn rigged_fbx() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models/rigged.fbx")
}

#[test]
fn an_fbx_has_the_skin_poses_and_images_of_its_gltf() {
    let fbx = open(&rigged_fbx());
    let gltf = open(&sample("rigged.glb"));
    assert_alike(&gltf, &fbx);
    let images = |robot: &Robot| robot.materials.iter().filter_map(|it| it.texture()?.image.clone()).count();
    assert!(fbx.skeleton().is_animated() && images(&fbx) == images(&gltf));
}

#[test]
fn a_damaged_fbx_or_obj_is_refused_or_read_and_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, sound) in [("a.fbx", std::fs::read(rigged_fbx()).unwrap()), ("a.obj", OBJ.into())] {
        for _ in 0..40 {
            let mut bytes = sound.clone();
            (0..3).for_each(|_| bytes[random.usize(..sound.len())] = random.u8(..));
            _ = open_bytes(&bytes, name.as_ref(), &OpenOptions::default());
        }
    }
    let half = &std::fs::read(rigged_fbx()).unwrap()[..9000];
    assert!(open_bytes(half, "a.fbx".as_ref(), &OpenOptions::default()).unwrap_err().reason.contains("as FBX"));
}

#[test]
#[ignore = "needs ../shared"]
fn other_peoples_models_are_the_same_robots_in_every_format() {
    let lander = |extension: &str| open(&shared(&format!("wild/lander/lander_A.{extension}")));
    assert_alike(&lander("gltf"), &lander("fbx"));
    assert_alike(&lander("gltf"), &lander("obj"));
    assert_alike(&open(&shared("wild/walker.glb")), &open(&shared("wild/walker.fbx")));
    assert_alike(&open(&sample("claw.glb")), &open(&shared("blender/claw.blend")));

    let clip_files = ["General", "CombatRanged"].map(|name| shared(&format!("wild/mannequin/Med_{name}.glb"))).to_vec();
    let options = OpenOptions { settings: Settings { clip_files, ..Settings::default() }, ..OpenOptions::default() };
    let mannequin = files::open(&shared("wild/mannequin/manny_med_mod.gltf"), &options).unwrap().robot;
    for robot in [mannequin, open(&shared("wild/humanoid.zip")), open(&shared("wild/fox.glb"))] {
        assert!(robot.skeleton().is_animated() && !robot.guns.is_empty());
    }
}

#[test]
fn without_blender_a_blend_says_what_to_do() {
    let desk = Desk::new();
    desk.write("a.blend", std::fs::read(crate::downloads::path("packed.blend")).unwrap());
    let output = desk.command("info a.blend --blender no-blender").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("Blender's own file, and Blender was not found") && said.contains("Export"), "{said}");
}

#[test]
fn other_formats_are_named_and_never_called_damaged() {
    let cases = [
        ("a.vox", "VOX \0", "MagicaVoxel"),
        ("a.ase", "*3DSMAX_ASCIIEXPORT 200", "ASE"),
        ("a.cob", "Caligari V00.01", "trueSpace"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ("a.stl", "solid a", "STL"),
        ("a.bbmodel", "{}", "Blockbench"),
        ("a.rar", "Rar!", "RAR"),
    ];
    for (name, text, format) in cases {
        let error = open_bytes(text.as_bytes(), name.as_ref(), &OpenOptions::default()).unwrap_err();
        assert!(error.reason.contains(format) && !error.reason.contains("damaged"), "{error}");
    }
}

#[test]
fn hidden_nodes_and_faded_vertices_are_left_out() {
    let mut scene = Scene::new();
    scene.block(json!({ "name": "Body" }), 2.0);
    let child = scene.block(json!({ "name": "Sword", "translation": [0, 3, 0] }), 1.0);
    scene.add("nodes", json!({ "children": [child], "extensions": { "KHR_node_visibility": { "visible": false } } }));
    scene.0["extensionsRequired"] = json!(["KHR_node_visibility"]);
    assert_eq!(scene.open().robot.points().count(), 8);

    for (mode, points) in [("BLEND", 4), ("MASK", 4), ("OPAQUE", 8)] {
        let mut scene = Scene::new();
        let material = scene.add("materials", json!({ "alphaMode": mode }));
        scene.object(json!({}), &[square(-2.5), square(0.5)].concat(), &[], Some(material));
        let colours = [[[1.0, 1.0, 1.0, 0.0]; 6], [[1.0; 4]; 6]].concat();
        scene.0["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = scene.accessor(&colours).into();
        assert_eq!(scene.open().robot.points().count(), points, "{mode}");
    }
}

#[test]
fn counts_with_a_decimal_point_and_unknown_chunks_are_read() {
    let mut scene = Scene::new();
    scene.block(json!({}), 2.0);
    scene.0["accessors"][0]["count"] = json!(36.0);
    scene.0["nodes"][0]["mesh"] = json!(0.0);
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let chunks = [chunk(b"JSON", &scene.bytes()), chunk(b"XTRA", b"more")].concat();
    let glb = [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat();
    let opened = open_bytes(&glb, "a.glb".as_ref(), &OpenOptions::default()).unwrap();
    assert_eq!((opened.robot.points().count(), codes(&opened.problems)), (8, vec![]));
}
