//! `--hue` on the game's animations, and `--shade` on a scene's normal and occlusion maps.

use std::collections::BTreeMap;

use image::Rgba;
use matcen::format::hxm::Hxm;
use matcen::format::pog::Pog;
use matcen::game::Game;

use crate::support::{Desk, open};
use crate::toy_game;
use crate::toy_scene::square_with_maps;

/// The colour of each bitmap that a POG replaces, by its number.
fn colours_in(desk: &Desk, name: &str) -> BTreeMap<usize, [u8; 3]> {
    let game = Game::open(&desk.path("d2")).unwrap();
    let pog = std::fs::read(desk.path(name)).map_or_else(|_| Pog::default(), |bytes| Pog::read(&bytes).unwrap());
    let colour = |bitmap| {
        let Rgba([colour @ .., _]) = game.art.palette().unwrap().image(bitmap).unwrap()[(9, 9)];
        colour
    };
    pog.bitmaps.iter().map(|(number, bitmap)| (number, colour(bitmap))).collect()
}

/// The colours of the frames of slot 5, turned by 120°.
fn turned_frames(desk: &Desk) -> [[u8; 3]; 3] {
    let game = Game::open(&desk.path("d2")).unwrap();
    [6, 21, 20].map(|number| {
        let Rgba([red, green, blue, _]) = game.art.image(number).unwrap()[(9, 9)];
        [blue, red, green]
    })
}

fn shows_slot(desk: &Desk, name: &str, slot: u16) -> bool {
    Hxm::read(&desk.read(name)).unwrap().texture_list.iter().any(|(_, &shown)| shown == slot)
}

#[test]
fn a_recoloured_animation_takes_its_own_frames_or_spare_ones_and_changes_no_other_robot() {
    let desk = toy_game::desk();
    desk.write("d2/DESCENT2.HAM", toy_game::ham_with_animations());
    let frames = turned_frames(&desk);
    desk.expect(0, "convert d2/DESCENT2.HAM own.hxm --game d2 --robot 1 --hue 120");
    let own = colours_in(&desk, "own.pog");
    assert!(shows_slot(&desk, "own.hxm", 5) && [6, 21, 20].map(|number| own[&number]) == frames, "{own:?}");

    // Robot 1 stays in this level, and shows the frames as they were.
    desk.expect(0, "convert d2/DESCENT2.HAM plain.matcen --game d2 --robot 1");
    desk.expect(0, "convert plain.matcen red.matcen --game d2 --hue 120");
    for _ in 0..2 {
        desk.expect(0, "convert red.matcen spare.hxm --game d2 --robot 2").says(&["spare one, at 100% of its speed"]);
        let spare = colours_in(&desk, "spare.pog");
        assert_eq!(Vec::from_iter((30..36).map(|number| spare[&number])), frames.repeat(2));
        assert!(shows_slot(&desk, "spare.hxm", 9) && [6, 21, 20].iter().all(|number| !spare.contains_key(number)));
    }
    desk.expect(0, "check spare.hxm --game d2");
    desk.expect(0, "convert plain.matcen spare.hxm --game d2 --robot 2");
    assert!(shows_slot(&desk, "spare.hxm", 5) && colours_in(&desk, "spare.pog").is_empty());

    desk.expect(0, "convert red.matcen added.ham --game d2");
    assert_eq!(colours_in(&desk, "added.pog")[&31], frames[1]);
}

#[test]
fn an_animation_that_another_robot_shows_keeps_its_colours_if_no_other_is_spare() {
    let desk = toy_game::desk();
    desk.expect(0, "convert d2/DESCENT2.HAM red.matcen --game d2 --robot 1 --hue 120");
    desk.expect(0, "convert red.matcen kept.hxm --game d2 --robot 2").says(&["keeps its old colours"]);
    assert!(shows_slot(&desk, "kept.hxm", 5) && !colours_in(&desk, "kept.pog").contains_key(&6));
}

#[test]
fn shade_bakes_a_scenes_normal_and_occlusion_maps() {
    let desk = Desk::new();
    desk.write("plate.gltf", square_with_maps().bytes());
    desk.expect(0, "convert plate.gltf plain.matcen");
    assert!(open(&desk.path("plain.matcen")).used_materials().all(|(_, material)| material.texture().is_none()));

    desk.expect(0, "convert plate.gltf shaded.matcen --shade 1");
    let robot = open(&desk.path("shaded.matcen"));
    let face = matcen::edit::paint::faces_of(&robot).next().unwrap();
    let image = robot[face.material].texture().unwrap().image.as_ref().unwrap();
    let grey_at = |row: f64| {
        let bounds = robot.bounds();
        let uv = face.uv_at(bounds.centre().with_y(bounds.max.y - bounds.size().y * row / 256.0));
        image[((uv.x * f64::from(image.width())) as u32, (uv.y * f64::from(image.height())) as u32)][0]
    };
    let [flat, groove, ridge, shadow] = [30.5, 63.5, 127.5, 220.5].map(grey_at);
    assert!(flat.abs_diff(149) < 3 && groove < 90 && ridge > 175 && shadow < 70, "{flat} {groove} {ridge} {shadow}");
}
