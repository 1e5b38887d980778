//! From glTF to the editable robot.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DVec3, dvec2, dvec3};
use image::RgbaImage;
use matcen::files::{self, OpenOptions};
use matcen::model::Settings;
use matcen::model::{Angles, Look, Pose, Rgb555, Robot, SubmodelId, limits};
use serde_json::json;

use crate::support::{Desk, codes, open, sample, shared};
use crate::toy_scene::{Scene, cuboid, square};

/// A quarter turn about glTF's +Y.
const QUARTER: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

fn names(robot: &Robot) -> Vec<&str> {
    robot.submodels.iter().map(|part| &*part.name).collect()
}

fn polygons(robot: &Robot) -> usize {
    robot.submodels.iter().map(|part| part.polygon_count()).sum()
}

fn refusal(scene: &Scene) -> String {
    scene.open_with(&OpenOptions::default()).unwrap_err().to_string()
}

#[test]
fn the_tree_is_baked_into_descents_axes() {
    let mut scene = Scene::new();
    let arm = scene.block(json!({ "name": "Arm", "translation": [3, 1, 2], "scale": [-1, 2, 1] }), 0.5);
    scene.block(json!({ "name": "Body", "translation": [10, 0, 0], "children": [arm] }), 2.0);
    scene.block(json!({ "name": "Moon", "translation": [10, 4, 0] }), 1.0);
    let opened = scene.open();
    let robot = &opened.robot;
    assert_eq!(names(robot), ["Body", "Arm", "Moon"]);
    let pivots: Vec<DVec3> = robot.submodels.iter().map(|part| (part.joint.pivot * 1e6).round() / 1e6).collect();
    assert_eq!(pivots, [DVec3::ZERO, dvec3(-3., 1., 2.), dvec3(0., 4., 0.)]);
    assert!((robot.submodels[1].chunks[0].volume() - 2.0).abs() < 1e-6);
    assert_eq!(codes(&opened.problems), [""; 0], "a negative scale needs no flipping");
    assert_eq!((robot.points().count(), polygons(robot)), (24, 18));
}

#[test]
fn only_an_absurd_size_is_changed_unasked() {
    for (half, size, radius, said) in [
        (2.0, (None, None), 12f64.sqrt(), false),
        (1e-5, (None, None), 5.0, true),
        (100.0, (None, None), 5.0, true),
        (100.0, (Some(3.0), None), 3.0, false),
        (100.0, (None, Some(1.0)), 30000f64.sqrt(), false),
    ] {
        let mut scene = Scene::new();
        scene.block(json!({}), half);
        let settings = Settings { radius: size.0, scale: size.1, ..Settings::default() };
        let opened = scene.open_with(&OpenOptions { settings, ..Default::default() }).unwrap();
        assert!((opened.robot.radius() - radius).abs() < 1e-6, "{half} {size:?}");
        assert_eq!((codes(&opened.problems).contains(&"rescaled"), polygons(&opened.robot)), (said, 6));
    }
}

#[test]
fn surplus_parts_that_do_not_move_are_folded_first() {
    let mut scene = Scene::new();
    let part = |n: usize| json!({ "name": format!("Part{n}"), "translation": [n, 3, 0] });
    let parts: Vec<usize> = (0..11).map(|n| scene.block(part(n), 0.1 + 0.02 * n as f32)).collect();
    scene.block(json!({ "name": "Body", "children": parts }), 2.0);
    scene.key("fire", 0, "rotation", QUARTER);
    let opened = scene.open();
    assert_eq!((opened.robot.submodels.len(), opened.robot.submodels[0].chunks.len()), (10, 3));
    assert!(opened.problems[1].message.contains("\"Part1\" into \"Body\" and \"Part2\" into \"Body\""));
}

#[test]
fn a_very_long_chain_folds_to_four_levels() {
    let mut scene = Scene::new();
    scene.block(json!({ "children": [1] }), 0.4);
    for link in 1..3000 {
        scene.add("nodes", json!({ "mesh": 0, "translation": [1, 0, 0], "children": Vec::from_iter((link < 2999).then_some(link + 1)) }));
    }
    let robot = scene.open().robot;
    assert_eq!((robot.submodels.len(), robot.skeleton().level(SubmodelId(4)), polygons(&robot)), (5, 4, 18000));
}

#[test]
fn poses_are_turns_from_the_scene_as_modelled() {
    let mut scene = Scene::new();
    let gun = scene.add("nodes", json!({ "name": "GUN0", "translation": [0, 0, 1] }));
    let arm = scene.block(json!({ "name": "Arm", "translation": [1, 0, 0], "children": [gun] }), 0.5);
    let hinge = scene.add("nodes", json!({ "name": "Hinge", "translation": [2, 0, 0], "children": [arm] }));
    scene.block(json!({ "children": [hinge] }), 1.5);
    scene.key("Rest", hinge, "rotation", QUARTER);
    scene.key("FIRE", hinge, "rotation", [0.0, 0.0, 0.0, 1.0]);
    scene.key("walk", hinge, "rotation", QUARTER);
    let opened = scene.open();
    let joint = opened.robot.submodels[1].joint;
    let gun = opened.robot.guns[0];
    let left = Angles { heading: -16384, ..Angles::ZERO };
    assert_eq!(joint.poses, [left, left, Angles::ZERO, left, left], "a missing pose equals rest");
    assert!(joint.pivot.abs_diff_eq(dvec3(-2., 0., 0.), 1e-9), "the arm swings about the empty");
    assert!(gun.submodel == SubmodelId(1) && gun.position.abs_diff_eq(dvec3(-3., 0., 1.), 1e-9));
    assert_eq!(codes(&opened.problems), ["ignored-animation", "missing-poses"]);
    assert!(opened.problems[1].message.contains("alert, recoil and flinch"));

    scene.key("flinch", arm, "translation", [1.0, 1.0, 0.0]);
    scene.key("recoil", arm, "scale", [2.0; 3]);
    let messages: Vec<String> = scene.open().problems.into_iter().map(|problem| problem.message).collect();
    assert!(
        messages[2].contains("\"Arm\" is moved in") && messages[3].contains("scaled or sheared in recoil"),
        "{messages:?}"
    );
}

#[test]
fn an_empty_that_is_nearly_named_as_a_gun_is_reported() {
    let mut scene = Scene::new();
    let empties = ["gun_0", "Gun 1", "Gun.001"].map(|name| scene.add("nodes", json!({ "name": name })));
    let body = scene.block(json!({ "children": empties }), 1.5);
    scene.add("nodes", json!({ "name": "Gunship", "children": [body] }));
    let opened = scene.open();
    assert_eq!((opened.robot.guns.len(), codes(&opened.problems)), (2, vec!["skipped"]));
    assert!(opened.problems[0].message.contains("empty \"Gun.001\":"), "{}", opened.problems[0].message);
}

#[test]
fn a_rigid_skin_is_one_submodel_for_each_bone() {
    let robot = open(&sample("rigged.glb"));
    assert_eq!(names(&robot), ["body", "head", "arm.L", "cannon.L", "arm.R", "cannon.R"]);
    assert_eq!(robot.guns.iter().map(|gun| gun.submodel.0).collect::<Vec<_>>(), [3, 5]);
    let [pitch, bank, heading] = robot.submodels[1].joint.poses[Pose::Flinch.index()].to_radians().map(f64::to_degrees);
    assert_eq!([pitch.round(), bank.round(), heading.round()], [0.0, 0.0, -40.0]);
}

#[test]
fn only_a_back_that_can_be_seen_gets_a_face() {
    for (double_sided, boxed, expected) in [(true, false, 2), (false, false, 1), (true, true, 7)] {
        let mut scene = Scene::new();
        let material = Some(scene.add("materials", json!({ "doubleSided": double_sided })));
        scene.object(json!({}), &[square(0.0), if boxed { cuboid([3.0; 3]) } else { vec![] }].concat(), &[], material);
        assert_eq!(polygons(&scene.open().robot), expected);
    }
}

#[test]
fn copies_of_a_material_are_one_entry_and_uvs_are_transformed() {
    let mut scene = Scene::new();
    let image = RgbaImage::from_pixel(4, 4, [9, 8, 7, 6].into());
    let materials = ["Steel.001", "Steel", "Brass"].map(|name| scene.textured(name, &image));
    let transform = json!({ "offset": [0.5, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 2] });
    scene.0["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": transform });
    for material in materials {
        scene.object(json!({}), &square(3.0 * material as f32), &[[1.0, 0.0]; 6], Some(material));
    }
    let robot = scene.open().robot;
    assert_eq!(robot.materials.iter().map(|material| &*material.name).collect::<Vec<_>>(), ["Steel", "Brass"]);
    assert_eq!(robot.materials[0].texture().unwrap().image.as_ref().unwrap()[(0, 0)].0, [9, 8, 7, 255]);
    let first = robot.submodels.iter().find(|part| part.name == "Node 0").unwrap();
    assert!(first.chunks[0].polygons[0].corners[0].uv.abs_diff_eq(dvec2(0.5, -2.0), 1e-6));
}

#[test]
fn colours_are_converted_from_linear_and_kept_few() {
    let mut scene = Scene::new();
    let grey = scene.add("materials", json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.2, 0, 1] } }));
    scene.object(json!({}), &square(0.0), &[], Some(grey));
    assert_eq!(scene.open().robot.materials[0].look, Look::Flat(Rgb555::from_srgb([188, 124, 0])));

    let squares: Vec<_> = (0..200).flat_map(|n| square(3.0 * n as f32)).collect();
    let colours: Vec<_> = (0..1200).map(|n| [n / 6 % 6, n / 36 % 6, n / 216].map(|level| level as f32 / 5.0)).collect();
    scene.object(json!({}), &squares, &[], None);
    scene.0["meshes"][1]["primitives"][0]["attributes"]["COLOR_0"] = scene.accessor(&colours).into();
    let budget = matcen::check::assess(&scene.open().robot, &Default::default(), &Default::default()).unwrap().budget;
    assert_eq!(budget.colours, limits::COLOURS);
}

#[test]
fn unusable_files_get_one_clear_message() {
    let changed = |change: fn(&mut serde_json::Value)| {
        let mut scene = Scene::new();
        scene.block(json!({ "name": "Body" }), 2.0);
        change(&mut scene.0);
        refusal(&scene)
    };
    assert!(refusal(&Scene::new()).starts_with("toy.gltf: its scene has no faces"));
    assert!(
        changed(|s| s["extensionsRequired"] = json!(["EXT_mesh_nurbs"])).contains("needs the extension EXT_mesh_nurbs")
    );
    assert!(changed(|s| s["buffers"][0]["uri"] = json!("no%20such.bin")).contains("no such.bin, which cannot be read"));
    assert!(changed(|s| s["buffers"][0]["uri"] = json!("https://example.invalid/a.bin")).contains("not a local file"));
    assert!(changed(|s| s["nodes"][0]["children"] = json!([7])).contains("node 7, which does not exist"));
    assert!(changed(|s| s["accessors"][0]["count"] = json!(1u64 << 62)).contains("past the end"));
    let cycle =
        |s: &mut serde_json::Value| (s["nodes"][0]["children"], s["scenes"]) = (json!([0]), json!([{ "nodes": [0] }]));
    assert!(changed(cycle).contains("\"Body\" has two parents, or is its own ancestor"));
    assert!(
        changed(|s| s["accessors"][0] = json!({ "componentType": 5126, "count": 1u64 << 40, "type": "VEC3" }))
            .contains("more than 2000000")
    );
}

#[test]
fn a_gltf_as_people_save_it_opens_like_a_clean_one() {
    let desk = Desk::new();
    let mut scene = Scene::new();
    let material = scene.textured("Hull\u{1b}[2J", &RgbaImage::new(1, 1));
    scene.object(json!({}), &cuboid([2.0; 3]), &[[0.0; 2]; 36], Some(material));
    (scene.0["images"][0]["uri"], scene.0["extensionsRequired"]) =
        (json!("hull%20map.png"), json!(["KHR_materials_sheen"]));
    let text = serde_json::to_string_pretty(&scene.0).unwrap().replace('\n', "\r\n");
    desk.write("Röbot one.GLTF", format!("\u{feff}{text}"));
    let opened = files::open(&desk.path("Röbot one.GLTF"), &OpenOptions::default()).unwrap();
    assert_eq!(codes(&opened.problems), ["ignored-extension", "missing-image"]);
    assert!(opened.problems[1].message.contains("hull map.png"));
    assert_eq!((opened.robot.texture_list().count(), &*opened.robot.materials[0].name), (1, "Hull?[2J"));
}

#[test]
#[ignore = "needs ../shared"]
fn blenders_exports_come_out_as_modelled() {
    let folder = shared("blender");
    let settings = Settings { keep_origin: true, ..Settings::default() };
    let marker =
        files::open(&folder.join("marker.glb"), &OpenOptions { settings, ..Default::default() }).unwrap().robot;
    for (name, tip) in
        [("FrontRed", dvec3(0., 0., 3.)), ("UpGreen", dvec3(0., 2., 0.)), ("RightBlue", dvec3(1.5, 0., 0.))]
    {
        let mut spike = marker.chunks().filter(|(_, _, chunk)| marker[chunk.polygons[0].material].name == name);
        assert!(spike.next().unwrap().2.points.iter().any(|point| point.abs_diff_eq(tip, 1e-6)), "{name}");
    }
    for (file, expected) in [("default_scene.glb", 6), ("torus.glb", 128), ("drone.glb", 102), ("fins.glb", 52)] {
        assert_eq!(polygons(&open(&folder.join(file))), expected, "{file}");
    }
    let poses =
        |file: &str| open(&folder.join(file)).skeleton().joints.iter().map(|joint| joint.poses).collect::<Vec<_>>();
    assert_eq!(poses("claw.glb"), poses("claw_b34.glb"));
    assert_eq!(poses("claw.glb"), poses("claw_onekey.glb"));
}

#[test]
fn a_glow_never_lands_on_paint_that_cannot_take_it() {
    let mut scene = Scene::new();
    let red = json!({ "name": "Jet+glow", "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } });
    let jet = scene.add("materials", red);
    let lamp = scene.textured("Lamp+headlight", &RgbaImage::new(1, 1));
    scene.object(json!({}), &square(0.0), &[], Some(jet));
    scene.object(json!({}), &square(3.0), &[], Some(lamp));
    let robot = scene.open().robot;
    let faces = robot.chunks().flat_map(|(.., chunk)| &chunk.polygons);
    let mut glows: Vec<_> = faces.map(|face| (&*robot[face.material].name, face.glow)).collect();
    glows.sort_by_key(|pair| pair.0);
    assert_eq!(glows, [("Jet", Some(matcen::model::Glow::ENGINE)), ("Lamp", None)]);
    assert_eq!(robot.materials[0].texture().unwrap().image.as_ref().unwrap()[(9, 9)].0, [255, 0, 0, 255]);
}
