//! Reactors, the ship, weapons and the marker.

use matcen::format::hxm::Hxm;
use matcen::format::level::Population;
use matcen::format::model_data;
use matcen::format::pog::Pog;
use matcen::game::{Game, Mission};
use matcen::mission::Recipe;
use matcen::model::{Glow, Paint, Program, Replaced};
use serde_json::json;

use crate::support::{Desk, shared};
use crate::toy_game;
use crate::toy_scene::{Scene, cuboid};

fn desk() -> Desk {
    let desk = toy_game::desk();
    desk.write("d2/DESCENT2.HAM", toy_game::ham_with_other_models());
    desk
}

/// The slots that `out.hxm` replaces, and the game with it.
fn written(desk: &Desk) -> (Vec<usize>, Game) {
    let hxm = Hxm::read(&desk.read("out.hxm")).unwrap();
    let pog = std::fs::read(desk.path("out.pog")).map(|bytes| Pog::read(&bytes).unwrap()).unwrap_or_default();
    assert_eq!(hxm.robots.iter().len(), 0);
    (hxm.models.iter().map(|it| it.0).collect(), Game::open(&desk.path("d2")).unwrap().with_hxm(&hxm).with_pog(&pog))
}

fn program(game: &Game, slot: usize) -> Program {
    model_data::decode(&game.tables.model(slot).unwrap()).unwrap().0
}

/// A box with a material of each name on one side after another, and with these children.
fn boxed(materials: &[serde_json::Value], children: &[&str]) -> Vec<u8> {
    let mut scene = Scene::new();
    let children: Vec<_> = children.iter().map(|name| scene.block(json!({ "name": name }), 0.5)).collect();
    let materials: Vec<_> = materials.iter().map(|material| scene.add("materials", material.clone())).collect();
    let sides = cuboid([2.0; 3])
        .chunks(6)
        .zip(materials.iter().cycle())
        .map(|(quad, material)| json!({ "attributes": { "POSITION": scene.accessor(quad) }, "material": material }))
        .collect::<Vec<_>>();
    let mesh = scene.add("meshes", json!({ "primitives": sides }));
    scene.add("nodes", json!({ "name": "Hull", "mesh": mesh, "children": children }));
    scene.bytes()
}

#[test]
fn what_is_replaced_is_named_in_words_or_numbers() {
    for (text, replaced) in [
        ("38", Replaced::Robot(38)),
        ("Diamond Claw", Replaced::Robot(40)),
        ("REACTOR", Replaced::Reactor(None)),
        ("reactor:2", Replaced::Reactor(Some(2))),
        ("Ship", Replaced::Ship),
        ("marker", Replaced::Marker),
        ("weapon:homing missile", Replaced::Weapon(15)),
        ("Model: 22", Replaced::Model(22)),
    ] {
        assert_eq!((text.parse(), replaced.keyword().parse()), (Ok(replaced), Ok(replaced)));
    }
    assert!(["-1", "model:x", "door:1", ""].iter().all(|text| text.parse::<Replaced>().is_err()));
    let desk = desk();
    desk.expect(2, "convert drone.glb out.hxm --game d2 --replace weapon:0").says(&["not drawn as a model"]);
    desk.expect(2, "convert drone.glb out.hxm --game d2 --replace reactor:1").says(&["has no reactor 1"]);
    desk.expect(2, "convert drone.glb out.ham --game d2 --replace ship").says(&["only adds robots"]);
    desk.expect(0, "convert drone.glb out.hxm --game d2 --replace model:3").says(&["Robot 2"]);
}

#[test]
fn a_reactor_is_one_submodel_with_a_wreck() {
    let desk = desk();
    desk.expect(0, "convert claw.glb out.hxm --game d2 --replace reactor")
        .says(&["wreck was made", "1 will fire from far off"]);
    let (slots, game) = written(&desk);
    let [reactor, wreck] = [5, 6].map(|slot| game.tables.models[&slot].clone());
    assert_eq!(
        (slots, reactor.submodel_count(), reactor.radius(), reactor.links(0).dead),
        (vec![5, 6], 1, 12.0, Some(6))
    );
    let top = |slot| {
        program(&game, slot)
            .polygons
            .iter()
            .flat_map(|it| it.corners.clone())
            .map(|it| it.x + 2.0 * it.y + it.z)
            .fold(0.0, f64::max)
    };
    assert!(wreck.submodel_count() == 1 && top(6) < top(5) && wreck.texture_run() != reactor.texture_run());

    let first = desk.read("out.hxm");
    desk.expect(0, "convert claw.glb out.hxm --game d2 --replace reactor");
    assert!(desk.read("out.hxm") == first && !desk.path("out.hxm.bak").exists());
    desk.write("box.gltf", boxed(&[json!({})], &[]));
    desk.expect(0, "convert drone.glb out.hxm --game d2 --replace reactor --wreck box.gltf")
        .says(&["another custom model"]);
    assert_eq!((program(&written(&desk).1, 6).polygons.len(), desk.read("out.hxm.bak")), (6, first));
}

#[test]
fn a_ship_has_six_textures_with_the_team_colours_last() {
    let desk = desk();
    let lamp = json!({ "name": "Lamp", "emissiveFactor": [1, 1, 1] });
    let materials = ["Team 1", "team_2", "Hull", "Hull", "Hull", "Hull"].map(|name| json!({ "name": name }));
    for (materials, glow) in [(materials.to_vec(), Glow::ENGINE), (vec![lamp], Glow::HEADLIGHT)] {
        desk.write("ship.gltf", boxed(&materials, &[]));
        desk.expect(0, "convert ship.gltf out.hxm --game d2 --replace ship");
        let (slots, game) = written(&desk);
        let ship = &game.tables.models[&8];
        let links = game.tables.models[&8].links(0);
        assert_eq!((slots, links.simpler, links.dying, ship.radius()), (vec![8, 9, 10], Some(9), Some(10), 4.75));
        assert!([9, 10].iter().all(|slot| game.tables.models[slot].texture_run() == ship.texture_run()));
        let bitmaps: Vec<_> = ship.texture_run().map(|entry| game.tables.bitmap_at(entry).unwrap()).collect();
        assert_eq!((bitmaps.len(), &bitmaps[4..]), (6, &[4, 6][..]));
        let polygons = program(&game, 8).polygons;
        let team = polygons.iter().filter(|it| matches!(it.paint, Paint::Texture(4 | 5))).count();
        assert_eq!(team, if glow == Glow::ENGINE { 2 } else { 0 });
        assert!(polygons.iter().any(|it| it.glow == Some(glow)) && game.tables.models[&10].submodel_count() > 3);
    }
}

#[test]
fn a_ship_with_too_many_textures_is_baked_onto_four() {
    let desk = desk();
    desk.write(
        "ship.gltf",
        boxed(&["rbot001", "rbot002", "rbot003", "rbot005", "rbot008"].map(|it| json!({ "name": it })), &[]),
    );
    desk.expect(0, "convert ship.gltf out.hxm --game d2 --replace ship").says(&["few-textures"]);
    assert!(program(&written(&desk).1, 8).polygons.iter().all(|it| matches!(it.paint, Paint::Texture(..4))));
}

#[test]
fn a_weapon_keeps_its_radius_and_loses_the_games_core() {
    let desk = desk();
    for (children, more, polygons, radius) in
        [(&[][..], "", 0, 2.5), (&["Core"], "", 6, 2.5), (&[], " --radius 4", 0, 4.0)]
    {
        desk.write("bolt.gltf", boxed(&[json!({})], children));
        desk.expect(0, &format!("convert bolt.gltf out.hxm --game d2 --replace weapon:1{more}"));
        let (slots, game) = written(&desk);
        assert_eq!(
            (slots, program(&game, 11).polygons.len(), program(&game, 12).polygons.len()),
            (vec![11, 12], 6, polygons)
        );
        assert!((game.tables.models[&11].radius() - radius).abs() < 1e-4);
    }
}

#[test]
fn a_build_puts_them_in_its_room_and_takes_them_back() {
    let desk = desk();
    let entries = ["reactor", "ship", "marker", "weapon:1"]
        .map(|it| format!("[[robot]]\nsource = 'drone.glb'\nreplace = '{it}'\n"));
    desk.write("r.toml", format!("game = 'd2'\n{}", entries.concat()));
    assert_eq!(Recipe::read(&desk.path("r.toml")).unwrap().robots[2].settings.slot, Some(Replaced::Marker));
    desk.expect(0, "build r.toml").says(&["Reactor 0:", "Ship:", "Marker:", "Weapon 1 (Laser 2):"]);
    let slots = || {
        let mission = Mission::open(&desk.path("r.hog")).unwrap();
        let reactors = Population::read(mission.hog.get("room.rl2").unwrap()).unwrap().reactors;
        (Vec::from_iter(mission.custom_files("room").unwrap().sorted().hxm.models.iter().map(|it| it.0)), reactors)
    };
    assert_eq!(slots(), (Vec::from_iter(5..=12), vec![0]));
    desk.expect(0, "build r.toml").says(&["up to date"]);
    desk.write("r.toml", format!("game = 'd2'\n{}", entries[2]));
    desk.expect(0, "build r.toml");
    assert_eq!(slots(), (vec![7], vec![]));
}

#[test]
#[ignore = "needs ../shared"]
fn the_reactor_is_the_first_that_the_game_has_a_model_for() {
    let game = Game::open(&shared("game-data/d2-demo")).unwrap();
    assert_eq!(game.resolve(Replaced::Reactor(None)), Replaced::Reactor(Some(2)));
}

#[test]
fn every_model_that_goes_with_a_ship_or_a_weapon_passes_check() {
    let desk = desk();
    desk.write("box.gltf", boxed(&[json!({})], &[]));
    for conversion in ["drone.glb out.hxm --replace ship", "box.gltf out.hxm --replace weapon:1"] {
        desk.expect(0, &format!("convert {conversion} --game d2"));
        desk.expect(0, "check out.hxm --game d2 --strict");
    }
}
