//! A bitmap of the game that has holes hides nothing, just like an own image that has some.

use serde_json::json;

use crate::support::Desk;
use crate::toy_game::{self, BITMAPS, int};
use crate::toy_scene::{Scene, cuboid};

/// The toy game with `rbot005` as a grate, and `cage.gltf`: a box of this material, with a smaller box inside it.
fn desk_with_cage(material: serde_json::Value) -> Desk {
    const HEADER_BYTES: usize = 12;
    const ENTRY_BYTES: usize = 18;
    const TRANSPARENT: u8 = 1;
    let mut pig = toy_game::pig(BITMAPS.len());
    let entry = HEADER_BYTES + ENTRY_BYTES * BITMAPS.iter().position(|&name| name == "rbot005").unwrap();
    let offset = int(pig.len() - HEADER_BYTES - ENTRY_BYTES * BITMAPS.len());
    pig[entry + 12] = TRANSPARENT;
    pig[entry + 14..entry + ENTRY_BYTES].copy_from_slice(&offset);
    pig.extend([40, 255].repeat(64 * 32));
    let desk = toy_game::desk();
    desk.write("d2/GroupA.PIG", pig);

    let mut scene = Scene::new();
    let mut boxes = Vec::new();
    for (material, half) in [(material, 2.0), (json!({ "name": "Core" }), 1.0)] {
        let attributes =
            json!({ "POSITION": scene.accessor(&cuboid([half; 3])), "TEXCOORD_0": scene.accessor(&[[0.5; 2]; 36]) });
        boxes.push(json!({ "attributes": attributes, "material": scene.add("materials", material) }));
    }
    scene.add("meshes", json!({ "primitives": boxes }));
    scene.add("nodes", json!({ "mesh": 0 }));
    desk.write("cage.gltf", scene.bytes());
    desk
}

/// How many sides the compiled model draws. Joining faces does not matter, so they are told apart by their planes.
fn sides(desk: &Desk, arguments: &str) -> usize {
    desk.expect(0, &format!("convert {arguments} cage.pol --game d2"));
    let model = matcen::format::pol::read(&desk.read("cage.pol")).unwrap();
    let robot = matcen::import::from_stored(model).unwrap();
    let outlines = robot.chunks().flat_map(|(.., chunk)| chunk.polygons.iter().map(|face| chunk.outline(face)));
    let planes = outlines.map(|outline| {
        let plane = matcen::geometry::polygon::plane(&outline).unwrap();
        plane.normal.extend(plane.offset).round().as_ivec4().to_array()
    });
    planes.collect::<std::collections::BTreeSet<_>>().len()
}

#[test]
fn a_chunk_inside_a_grate_is_kept_and_one_inside_a_solid_bitmap_is_not() {
    let desk = desk_with_cage(json!({ "name": "Cage" }));
    assert_eq!(sides(&desk, "cage.gltf --texture Cage=rbot002"), 6);
    assert_eq!(sides(&desk, "cage.gltf --texture Cage=rbot005"), 12);
    desk.expect(0, "convert cage.gltf cage.matcen --game d2 --texture Cage=rbot005");
    assert_eq!(sides(&desk, "cage.matcen"), 12);
}

#[test]
fn a_double_sided_grate_gets_back_faces() {
    for (name, expected) in [("rbot002", 6), ("rbot005", 18)] {
        let desk = desk_with_cage(json!({ "name": name, "doubleSided": true }));
        assert_eq!(sides(&desk, "cage.gltf"), expected, "{name}");
    }
}

#[test]
fn the_editor_keeps_a_chunk_inside_a_box_that_is_painted_with_a_grate() {
    use matcen::edit::{BackgroundCheck, Document, PaintSource, Waker, ops};

    let desk = desk_with_cage(json!({ "name": "Cage" }));
    let game = std::sync::Arc::new(matcen::game::Game::open(&desk.path("d2")).unwrap());
    let waker: Waker = std::sync::Arc::new(|| ());
    let points_with = |bitmap: &str| {
        let mut document = Document::new(crate::support::open(&desk.path("cage.gltf")));
        document.select(|state| state.selection = state.selectable().collect());
        document.edit("Paint", |draft| ops::paint_with(draft, &PaintSource::Bitmap(bitmap.into()))).unwrap();
        let mut check = BackgroundCheck::default();
        while !check.update(&document, &game, &Default::default(), false, &waker) {
            std::thread::yield_now();
        }
        check.verdict().unwrap().assessment.budget.points
    };
    assert!(points_with("rbot005") > points_with("rbot002"));
}
