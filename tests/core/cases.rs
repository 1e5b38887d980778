//! The small scenes of `tests/cases`. Each stands for a kind of file that once came out wrong.

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, dvec3};
use image::RgbaImage;
use matcen::files::{self, OpenOptions, Opened};
use matcen::game::Game;
use matcen::geometry::Ray;
use matcen::model::Settings;
use matcen::model::{DrawnPolygon, Look, Material, Paint, Pose, Program, Rgb555, Robot, Topology};
use serde_json::json;

use crate::support::{codes, shared};
use crate::toy_game;
use crate::toy_scene::{Scene, cuboid, square};

const RED: Rgb555 = Rgb555(0x7C00);

fn case_with(name: &str, options: &OpenOptions) -> Opened {
    files::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name), options).unwrap()
}

fn case(name: &str) -> Robot {
    case_with(name, &OpenOptions::default()).robot
}

fn material<'a>(robot: &'a Robot, name: &str) -> &'a Material {
    robot.materials.iter().find(|material| material.name == name).unwrap()
}

fn image(material: &Material) -> &RgbaImage {
    material.texture().unwrap().image.as_ref().unwrap()
}

fn solid_share(image: &RgbaImage) -> f64 {
    image.pixels().filter(|pixel| pixel[3] == 255).count() as f64 / image.pixels().len() as f64
}

fn compiled(robot: &Robot) -> Program {
    matcen::check::assess(robot, &Default::default(), &Default::default()).unwrap().built.unwrap().program
}

/// The polygons that the game paints at one spot, in its order.
fn painted(program: &Program, eye: DVec3, target: DVec3) -> Vec<&DrawnPolygon> {
    let ray = Ray { origin: eye, direction: (target - eye).normalize() };
    let drawn = program.draw_order(eye).into_iter().map(|index| &program.polygons[index]);
    drawn.filter(|face| face.plane.distance(eye) > 0.0 && ray.hit_polygon(&face.corners).is_some()).collect()
}

fn bank_degrees(robot: &Robot) -> [f64; 5] {
    robot.submodels[1].joint.poses.map(|angles| angles.to_radians()[1].to_degrees().abs().round())
}

#[test]
fn a_model_far_from_its_origin_is_centred_unless_that_is_declined() {
    let opened = case_with("far-origin.glb", &OpenOptions::default());
    let bounds = opened.robot.bounds();
    assert!(bounds.centre().length() < 1e-6 && codes(&opened.problems).contains(&"centred"));
    let settings = Settings { keep_origin: true, ..Settings::default() };
    let kept = case_with("far-origin.glb", &OpenOptions { settings, ..OpenOptions::default() }).robot;
    assert!(kept.bounds().centre().length() > 29.0);
    assert!(opened.robot.guns[0].position.abs_diff_eq(kept.guns[0].position - kept.bounds().centre(), 1e-6));
}

#[test]
fn of_several_roots_the_middle_one_is_the_body() {
    assert_eq!(case("unparented.glb").submodels[0].name, "Body");
}

#[test]
fn the_far_end_of_a_swing_is_the_pose() {
    let opened = case_with("swing.glb", &OpenOptions::default());
    assert_eq!(bank_degrees(&opened.robot), [0.0, 40.0, 40.0, 40.0, 40.0]);
    assert!(opened.problems.iter().any(|problem| problem.message.contains("fire is \"fire\" at 0.50 s")));
}

#[test]
fn a_prefix_does_not_hide_the_name_of_a_pose() {
    let poses = case("clip-prefix.glb").submodels[1].joint.poses;
    assert_eq!(Pose::ALL.map(|pose| poses[pose.index()] != poses[0]), [false, false, true, false, false]);
}

#[test]
fn vertices_whose_weights_are_not_numbers_follow_their_neighbours() {
    let opened = case_with("nan-weights.glb", &OpenOptions::default());
    assert!(codes(&opened.problems).contains(&"bad-weights"));
    let [part] = &opened.robot.submodels[..] else { panic!("every vertex follows the one bone") };
    assert!(part.name == "bone" && Topology::of(&part.chunks[0]).is_sealed());
}

#[test]
fn a_channel_without_a_node_is_skipped() {
    let robot = case("pointer.gltf");
    assert_eq!((robot.submodels[0].polygon_count() > 0, robot.skeleton().is_animated()), (true, false));
}

#[test]
fn an_emission_map_is_painted_onto_a_lit_base_colour() {
    let robot = case("emission-map.gltf");
    let count = |colour| image(&robot.materials[0]).pixels().filter(|pixel| pixel.0 == colour).count();
    let red = count([255, 0, 0, 255]);
    let green = count([0, 255, 0, 255]);
    assert!(green > 0 && red > green && !robot.materials[0].emissive, "{red} red, {green} green");
}

#[test]
fn a_faint_glow_leaves_a_texture_lit() {
    assert!(!case("faint-glow.gltf").materials[0].emissive);
}

#[test]
fn a_lamp_has_the_colour_of_its_light() {
    let robot = case("red-lamp.glb");
    let lamp = material(&robot, "RedEye");
    assert_eq!((&lamp.look, lamp.emissive), (&Look::Flat(RED), true));
}

#[test]
fn a_specular_material_shows_its_diffuse_texture() {
    let opened = case_with("specular.gltf", &OpenOptions::default());
    assert!(image(&opened.robot.materials[0]).pixels().any(|pixel| pixel.0 != [255; 4]));
    assert_eq!(codes(&opened.problems), [""; 0]);
}

#[test]
fn glass_with_an_image_is_a_mesh_as_dense_as_it_is_opaque() {
    let share = solid_share(image(material(&case("glass-image.glb"), "Glass")));
    assert!((0.35..0.5).contains(&share), "{share}");
}

#[test]
fn what_is_under_a_glass_dome_can_be_seen() {
    let robot = case("glass-dome.glb");
    assert!((0.1..0.3).contains(&solid_share(image(material(&robot, "Glass")))));
    let program = compiled(&robot);
    let paints: Vec<Paint> =
        painted(&program, dvec3(0.2, 0.1, 14.0), dvec3(0.2, 0.1, 0.0)).iter().map(|it| it.paint).collect();
    assert_eq!(paints, [Paint::Colour(RED), Paint::Texture(0)]);
}

fn with_game(folder: &Path) -> OpenOptions {
    OpenOptions { game: Arc::new(Game::open(folder).unwrap()), ..OpenOptions::default() }
}

#[test]
fn everyday_names_of_materials_mean_no_bitmap() {
    let desk = toy_game::desk();
    let mut scene = Scene::new();
    let names = ["Eye01", "eye01", "Rbot002.001"];
    for (place, name) in names.into_iter().enumerate() {
        let material = scene.add("materials", json!({ "name": name }));
        scene.object(json!({}), &square(3.0 * place as f32), &[[0.0; 2]; 6], Some(material));
    }
    let robot = scene.open_with(&with_game(&desk.path("d2"))).unwrap().robot;
    assert_eq!(names.map(|name| material(&robot, name).texture().is_some()), [false, true, true]);
}

#[test]
#[ignore = "needs ../shared"]
fn everyday_names_mean_no_bitmap_of_the_demo() {
    let robot = case_with("everyday-names.glb", &with_game(&shared("game-data/d2-demo"))).robot;
    let looks = ["Missiles", "Flare", "Steel1"].map(|name| material(&robot, name).look.clone());
    assert_eq!(looks, [RED, Rgb555(0x001F), Rgb555(0x03E0)].map(Look::Flat));
}

#[test]
fn the_whole_inside_of_an_open_barrel_is_there() {
    let program = compiled(&case("open-barrel.glb"));
    for offset in [0.0, 0.2, 0.4, 0.6] {
        assert!(!painted(&program, dvec3(-2.1, 0.0, 14.0), dvec3(-2.1 + offset, 0.05, -3.0)).is_empty(), "{offset}");
    }
}

#[test]
fn the_far_side_of_a_cage_shows_through_its_holes() {
    let program = compiled(&case("cage.glb"));
    let sides = painted(&program, dvec3(1.5, 1.4, 14.0), dvec3(1.5, 1.4, 0.0));
    assert_eq!(sides.iter().map(|side| side.corners[0].z.round()).collect::<Vec<_>>(), [-2.0, 2.0]);
}

#[test]
fn a_flush_panel_shows_though_it_is_another_object() {
    let program = compiled(&case("inlay.glb"));
    for eye in [dvec3(0.0, 0.0, 14.0), dvec3(9.0, 5.0, 4.0)] {
        assert_eq!(painted(&program, eye, dvec3(0.3, 0.2, 2.0)).last().unwrap().paint, Paint::Colour(RED));
    }
}

#[test]
fn an_inward_shell_round_a_body_stays_as_modelled_and_a_lone_one_is_turned() {
    let robot = case("inverted-hull.glb");
    assert_eq!(robot.chunks().map(|(.., chunk)| chunk.volume().round()).collect::<Vec<_>>(), [99.0, -131.0]);
    let program = compiled(&robot);
    assert_eq!(
        painted(&program, dvec3(0.2, 0.1, 14.0), dvec3(0.2, 0.1, 0.0)).last().unwrap().paint,
        Paint::Colour(RED)
    );

    let mut scene = Scene::new();
    let material = scene.add("materials", json!({}));
    scene.object(json!({}), &Vec::from_iter(cuboid([1.0; 3]).into_iter().rev()), &[], Some(material));
    assert_eq!(scene.open().robot.submodels[0].chunks[0].volume().round(), 8.0);
}

#[test]
fn vertex_colours_tint_a_texture() {
    let mut scene = Scene::new();
    let material = scene.textured("Hull", &RgbaImage::from_pixel(2, 2, [200, 100, 50, 255].into()));
    scene.object(json!({}), &[square(-2.5), square(0.5)].concat(), &[[0.5; 2]; 12], Some(material));
    let tints = [[[1.0, 0.0, 1.0]; 6], [[1.0; 3]; 6]].concat();
    scene.0["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = scene.accessor(&tints).into();
    let robot = scene.open().robot;
    let colours = robot.chunks().map(|(.., chunk)| image(&robot[chunk.polygons[0].material])[(0, 0)].0);
    assert_eq!(colours.collect::<Vec<_>>(), [[200, 0, 50, 255], [200, 100, 50, 255]]);
}

#[test]
fn an_image_that_is_extended_or_mirrored_is_not_repeated() {
    let ramp = RgbaImage::from_fn(2, 1, |x, _| [x as u8, 0, 0, 255].into());
    for (mode, row) in [(33071, &[0, 0, 0, 1, 1, 1][..]), (33648, &[1, 0, 0, 1, 1, 0]), (10497, &[0, 1])] {
        let mut scene = Scene::new();
        let material = scene.textured("Eye", &ramp);
        scene.0["textures"][0]["sampler"] = scene.add("samplers", json!({ "wrapS": mode })).into();
        let uvs: Vec<[f32; 2]> = square(0.0).iter().map(|point| [1.5 * point[0] - 1.0, 0.5]).collect();
        scene.object(json!({}), &square(0.0), &uvs, Some(material));
        let opened = scene.open();
        assert_eq!(image(&opened.robot.materials[0]).pixels().map(|pixel| pixel[0]).collect::<Vec<_>>(), row);
        let corners = &opened.robot.submodels[0].chunks[0].polygons[0].corners;
        let widest = corners.iter().map(|corner| corner.uv.x).fold(0.0, f64::max);
        assert_eq!(
            (widest, codes(&opened.problems).contains(&"texture-mapping")),
            (if row.len() > 2 { 1.0 } else { 2.0 }, false)
        );
    }
}

#[test]
fn a_tube_is_one_barrel_and_a_ball_is_none() {
    for (name, guns) in [("open-barrel.glb", 2), ("inverted-hull.glb", 1)] {
        let mut robot = case(name);
        matcen::import::find_guns(&mut robot);
        assert_eq!(robot.guns.len(), guns, "{name}");
    }
}

#[test]
fn a_wholly_clear_material_is_left_out() {
    let mut scene = Scene::new();
    let clear = json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0] } });
    let clear = scene.add("materials", clear);
    scene.object(json!({ "name": "Collider" }), &cuboid([3.0; 3]), &[], Some(clear));
    scene.block(json!({ "name": "Body" }), 1.0);
    let robot = scene.open().robot;
    assert_eq!((robot.submodels.len(), robot.bounds().size().round()), (1, DVec3::splat(2.0)));
}
