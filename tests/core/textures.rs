//! Mapping materials to the game's bitmaps, and making bitmaps of own images.

use std::sync::Arc;

use glam::DVec2;
use image::RgbaImage;
use matcen::files::{self, OpenOptions};
use matcen::game::{Game, Preview, Shown};
use matcen::model::{Polygon, Robot};
use matcen::texture;
use serde_json::json;

use crate::support::{Desk, codes, open};
use crate::toy_game;
use crate::toy_scene::{Scene, square};

fn game(desk: &Desk) -> Arc<Game> {
    Arc::new(Game::open(&desk.path("d2")).unwrap())
}

/// A square for each material name.
fn write_squares(desk: &Desk, names: &[&str]) {
    let mut scene = Scene::new();
    for (place, name) in names.iter().enumerate() {
        let material = scene.add("materials", json!({ "name": name }));
        scene.object(json!({}), &square(3.0 * place as f32), &[[0.5; 2]; 6], Some(material));
    }
    desk.write("toy.gltf", scene.bytes());
}

/// The bitmap that the game finds for each square, from left to right in glTF.
fn shown(desk: &Desk, file: &str) -> Vec<String> {
    let robot = files::open(&desk.path(file), &OpenOptions { game: game(desk), ..Default::default() }).unwrap().robot;
    let mut chunks: Vec<_> = robot.chunks().map(|(_, _, chunk)| chunk).collect();
    chunks.sort_by(|a, b| b.bounds().min.x.total_cmp(&a.bounds().min.x));
    chunks.iter().map(|chunk| robot[chunk.polygons[0].material].name.clone()).collect()
}

/// The colour in the middle of a face.
fn colour_of(robot: &Robot, face: &Polygon) -> [u8; 4] {
    let image = robot[face.material].texture().unwrap().image.as_ref().unwrap();
    let uv = face.corners.iter().map(|corner| corner.uv).sum::<DVec2>() / face.corners.len() as f64;
    image[((uv.x * f64::from(image.width())) as u32, (uv.y * f64::from(image.height())) as u32)].0
}

#[test]
fn a_pol_gets_the_shortest_run_that_holds_its_bitmaps() {
    let desk = toy_game::desk();
    write_squares(&desk, &["RBOT003.001", "rbot005"]);
    desk.expect(0, "convert toy.gltf toy.pol --game d2").says(&["texture 0 = list entry 6: rbot005"]);
    assert_eq!(desk.json("info toy.pol --json")["budget"]["textures"], 2);
    assert_eq!(shown(&desk, "toy.pol"), ["rbot003", "rbot005"]);
}

#[test]
fn a_bitmap_outside_the_list_gets_a_lookalike_in_a_pol_and_itself_in_an_hxm() {
    let desk = toy_game::desk();
    write_squares(&desk, &["Hull", "eye01", "rbot002"]);
    let choice = "--game d2 --texture hull=ROCK001";
    desk.expect(0, &format!("convert toy.gltf toy.pol {choice}")).says(&[
        "\"Hull\" will show",
        "instead of rock001",
        "HXM",
    ]);
    assert_eq!(shown(&desk, "toy.pol")[1..], ["eye01", "rbot002"]);
    desk.expect(0, &format!("convert toy.gltf toy.hxm {choice} --robot 2"));
    assert_eq!(shown(&desk, "toy.hxm"), ["rock001", "eye01", "rbot002"]);
    assert!(!desk.path("toy.pog").exists());
}

#[test]
fn names_that_match_nothing_are_reported() {
    let desk = toy_game::desk();
    write_squares(&desk, &["rbot999"]);
    desk.expect(0, "convert toy.gltf toy.pol --game d2").says(&["warning", "no 64x64 bitmap \"rbot999\""]);
    desk.expect(2, "info toy.gltf --game d2 --texture rbot999=nope").says(&["no bitmap \"nope\""]);
    desk.expect(2, "info toy.gltf --game d2 --texture rbot999=gauge").says(&["not 64x64"]);
    desk.expect(2, "info toy.gltf --game d2 --texture Nope=rbot001").says(&["no material \"Nope\""]);
    desk.expect(0, "convert drone.glb far.pol --first-texture 300");
    desk.expect(0, "check far.pol --game d2").says(&["no entry 300"]);
    desk.expect(0, "convert far.pol again.pol --game d2");
    assert_eq!(desk.read("again.pol"), desk.read("far.pol"));
}

#[test]
fn a_repaint_is_kept_and_a_plain_copy_is_not() {
    let game = game(&toy_game::desk());
    let mut image = RgbaImage::clone(&game.art.image(2).unwrap());
    for is_repainted in [false, true] {
        image[(5, 5)][0] += 40 * u8::from(is_repainted);
        let mut scene = Scene::new();
        let material = scene.textured("rbot002", &image);
        scene.object(json!({}), &square(0.0), &[[0.5; 2]; 6], Some(material));
        let robot = scene.open_with(&OpenOptions { game: game.clone(), ..Default::default() }).unwrap().robot;
        let texture = robot.materials[0].texture().unwrap();
        assert_eq!((texture.bitmap.as_deref(), texture.image.is_some()), (Some("rbot002"), is_repainted));
    }
}

#[test]
fn own_images_keep_their_cut_outs_and_their_glow() {
    let desk = toy_game::desk();
    let mut scene = Scene::new();
    let material = scene
        .textured("Grille", &RgbaImage::from_fn(128, 128, |x, _| [243, 0, 0, if x < 64 { 255 } else { 0 }].into()));
    (scene.0["materials"][0]["alphaMode"], scene.0["materials"][0]["emissiveFactor"]) =
        (json!("MASK"), json!([1, 1, 1]));
    let triangles = square(0.0);
    let uvs: Vec<[f32; 2]> = triangles.iter().map(|point| [point[0] / 2.0, point[1] / 2.0]).collect();
    scene.object(json!({}), &triangles, &uvs, Some(material));
    desk.write("toy.gltf", scene.bytes());
    for palette in ["groupa", "water"] {
        desk.expect(0, &format!("convert toy.gltf toy.hxm --game d2 --robot 2 --palette {palette}"));
        let game = Arc::new(Game::clone(&game(&desk)).with_palette(palette).unwrap());
        let robot = files::open(&desk.path("toy.hxm"), &OpenOptions { game, ..Default::default() }).unwrap().robot;
        let image = robot.materials[0].texture().unwrap().image.as_ref().unwrap();
        assert_eq!((image[(31, 9)].0, image[(32, 9)][3], robot.materials[0].emissive), ([243, 0, 0, 255], 0, true));
    }
}

#[test]
fn dithering_mixes_colours_that_the_palette_lacks() {
    let game = game(&toy_game::desk());
    let between = RgbaImage::from_pixel(64, 64, [170, 0, 0, 255].into());
    let mean_red = |dither| {
        game.show_image(&between, Default::default(), dither).pixels().map(|pixel| f64::from(pixel[0])).sum::<f64>()
            / 4096.0
    };
    assert!((mean_red(false) - 170.0).abs() > 20.0 && (mean_red(true) - 170.0).abs() < 8.0);
}

#[test]
fn a_fine_swatch_atlas_keeps_each_faces_colour() {
    let mut scene = Scene::new();
    let swatch = |x: u32, y: u32| [(x * 83) as u8, (y * 157) as u8, ((x + y) * 41) as u8, 255];
    let material = scene.textured("Atlas", &RgbaImage::from_fn(256, 256, |x, y| swatch(x, y).into()));
    let triangles: Vec<_> = (0..100).flat_map(|n| square(3.0 * n as f32)).collect();
    let uvs: Vec<_> = (0..600).map(|n| [n / 6 % 10, n / 60].map(|pixel| (pixel as f32 + 0.5) / 256.0)).collect();
    scene.object(json!({}), &triangles, &uvs, Some(material));
    let before = scene.open().robot;
    let mut after = before.clone();
    assert_eq!(codes(&texture::fit_images(&mut after)), ["repacked-image"]);
    assert_eq!((after.materials.len(), after.materials[0].texture().unwrap().image.as_ref().unwrap().width()), (1, 64));
    for ((_, _, old), (_, _, new)) in before.chunks().zip(after.chunks()) {
        assert_eq!(colour_of(&after, &new.polygons[0]), colour_of(&before, &old.polygons[0]));
    }
}

#[test]
fn flat_colours_become_swatches_unless_they_are_emissive() {
    let mut before = open(&crate::support::sample("drone.glb"));
    before.materials.iter_mut().for_each(|material| material.emissive = material.name == "Eye");
    let mut after = before.clone();
    let shown = Game::default().show(&before, Preview::Modelled);
    assert_eq!(texture::light_flat_colours(&mut after), 1);
    let faces = |robot: &Robot| robot.chunks().flat_map(|(_, _, chunk)| chunk.polygons.clone()).collect::<Vec<_>>();
    for (old, new) in faces(&before).iter().zip(faces(&after)) {
        match &shown[old.material.index()] {
            Shown::Colour(colour) if !before[old.material].emissive => {
                assert_eq!(colour_of(&after, &new)[..3], *colour)
            }
            _ => assert_eq!(*old, new),
        }
    }
}

#[test]
fn flat_colours_are_lit_where_the_file_holds_bitmaps() {
    let desk = toy_game::desk();
    let flat_colours = |options: &str| {
        desk.expect(0, &format!("convert drone.glb out.hxm --game d2 --robot 2{options}"));
        desk.json("info out.hxm --game d2 --json")["colours"].as_array().unwrap().len()
    };
    let emissive = open(&desk.path("drone.glb")).used_materials().filter(|it| it.1.emissive).count();
    assert_eq!((flat_colours(""), flat_colours(" --lit-colours")), (emissive, emissive));
    assert!(flat_colours(" --flat-colours") > emissive);
}

fn case(name: &str) -> Robot {
    open(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name))
}

/// Of many places on a case's faces, the percentage that keep their colour when its images are brought to size.
fn kept_pct(name: &str) -> usize {
    let colours = |robot: &Robot| {
        let mut random = fastrand::Rng::with_seed(1);
        let mut colours = Vec::new();
        for face in robot.chunks().flat_map(|(.., chunk)| &chunk.polygons) {
            let image = robot[face.material].texture().unwrap().image.as_ref().unwrap();
            for _ in 0..200 {
                let [a, b, c] = [0, 1, 2].map(|corner| face.corners[corner].uv);
                let texel = a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()) * f64::from(image.width());
                colours.push(image[(texel.x as u32, texel.y as u32)].0);
            }
        }
        colours
    };
    let mut robot = case(name);
    let before = colours(&robot);
    texture::fit_images(&mut robot);
    let is_same = |(a, b): &([u8; 4], [u8; 4])| (0..3).all(|channel| a[channel].abs_diff(b[channel]) < 32);
    before.iter().copied().zip(colours(&robot)).filter(is_same).count() * 100 / before.len()
}

#[test]
fn small_islands_of_a_large_image_keep_their_stripes() {
    assert!(kept_pct("small-islands.glb") > 85);
}

#[test]
fn a_chequer_that_has_to_shrink_keeps_sharp_edges() {
    assert!(kept_pct("uneven-panel.glb") >= 98);
}

#[test]
fn a_chequer_on_a_small_island_is_not_bent_by_joining_its_triangles() {
    let mut robot = case("uneven-panel.glb");
    assert_eq!(codes(&texture::fit_images(&mut robot)), ["repacked-image"]);
    for (chunk, face) in robot.chunks().flat_map(|(.., chunk)| chunk.polygons.iter().map(move |face| (chunk, face))) {
        let map = matcen::mesh::UvMap::fit(&chunk.points, &face.corners).unwrap();
        assert!(map.fits(&chunk.points, &face.corners, 1.0 / 64.0));
    }
}
