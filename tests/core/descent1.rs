//! Robots in missions of Descent 1.

use matcen::format::hxm::{Form, Hxm};
use matcen::format::pog::Pog;
use matcen::format::{Generation, model_data};
use matcen::game::{Game, Mission};
use matcen::mission::Rebirth;
use matcen::model::Paint;

use crate::toy_game::{self, descent1_desk, level};

fn hx1(bytes: &[u8]) -> Hxm {
    Hxm::read_for(Generation::Descent1, bytes).unwrap()
}

fn paints(hx1: &Hxm) -> Vec<Paint> {
    let model = hx1.models.get(2).unwrap().to_model(2);
    model_data::decode(&model).unwrap().0.polygons.iter().map(|polygon| polygon.paint).collect()
}

#[test]
fn an_hx1_keeps_the_stock_run_and_takes_spare_joints_and_bitmaps() {
    let desk = descent1_desk();
    desk.expect(0, "convert claw.glb one.hx1 --game d1 --robot 0");
    let file = hx1(&desk.read("one.hx1"));
    let pg1 = Pog::read(&desk.read("one.pg1")).unwrap();
    assert_eq!((file.form, file.texture_list.iter().len()), (Form::Hx1, 0));
    assert_eq!(file.models.get(2).unwrap().texture_run(), 4..5, "its other entry is animated");
    assert_eq!(Vec::from_iter(file.bitmap_slots.iter()), [(4, &1799)]);
    assert!(pg1.bitmaps.get(1799).is_some() && file.joints.iter().len() > 0);
    assert_eq!(file.robots.get(0).unwrap().stats().strength, Some(70.0));

    assert_eq!(desk.json("list one.hx1 --game d1 --json")["format"], "HX1");
    assert_eq!(desk.json("info one.hx1 --game d1 --json")["textures"][0]["own_image"], true);
    desk.expect(0, "check one.hx1 --game d1");
    desk.expect(2, "info one.hx1").says(&["Descent 1", "--game"]);
    desk.expect(2, "convert claw.glb one.hxm --game d1 --robot 0").says(&["Descent 2"]);
    toy_game::desk().expect(2, "convert claw.glb one.hx1 --game d2 --robot 0").says(&["Descent 1"]);
}

#[test]
fn flat_colours_are_palette_indices_that_read_back() {
    let desk = descent1_desk();
    desk.expect(0, "convert claw.glb one.hx1 --game d1 --robot 0 --flat-colours");
    let stored = paints(&hx1(&desk.read("one.hx1")));
    assert!(stored.iter().any(|it| matches!(it, Paint::Colour(_))));
    assert!(stored.iter().all(|it| !matches!(it, Paint::Colour(colour) if colour.0 > 253)));
    desk.expect(0, "convert one.hx1 two.hx1 --game d1 --replace 0");
    // On the way a colour has five bits, and the palette has six.
    let is_same = |(first, second): (Paint, Paint)| match (first, second) {
        (Paint::Colour(first), Paint::Colour(second)) => {
            let [first, second] = [first, second].map(|index| toy_game::colour(index.0 as u8));
            first.into_iter().zip(second).all(|(a, b)| a.abs_diff(b) <= 1)
        }
        _ => first == second,
    };
    assert!(paints(&hx1(&desk.read("two.hx1"))).into_iter().zip(stored).all(is_same));
}

#[test]
fn long_records_have_four_more_bytes_and_both_forms_are_read() {
    let desk = descent1_desk();
    desk.expect(0, "convert drone.glb short.hx1 --game d1 --robot 0");
    desk.expect(0, "convert drone.glb long.hx1 --game d1 --robot 0 --long-records");
    let short = desk.read("short.hx1");
    let long = desk.read("long.hx1");
    let pointer_end = 8 + (4 + 484) + 4 + 8 + 12;
    assert_eq!(long, [&short[..pointer_end], &[0; 4], &short[pointer_end..]].concat());
    assert_eq!((hx1(&long).form, hx1(&long).models), (Form::LongHx1, hx1(&short).models));
    desk.expect(0, "convert claw.glb long.hx1 --game d1 --robot 0");
    assert_eq!(hx1(&desk.read("long.hx1")).form, Form::LongHx1);
}

#[test]
fn a_build_gives_the_other_levels_the_stock_robot_back() {
    let desk = descent1_desk();
    let original = toy_game::hog(&["one.rdl", "two.rdl"].map(|name| (name, level((1, 25), &[(0, None)], &[]))));
    desk.write("mine.hog", &original);
    desk.write("mine.msn", "name = Mine\nnum_levels = 2\none.rdl\ntwo.rdl\n");
    let top = "game = 'd1'\nmission = 'mine.msn'\nlevels = ['one']\nlong_records = true\n";
    desk.write("r.toml", format!("{top}[[robot]]\nsource = 'claw.glb'\nslot = 0\nstats.kamikaze = true\n"));
    desk.expect(0, "build r.toml").says(&["does not read kamikaze"]);
    let mission = Mission::open(&desk.path("mine.hog")).unwrap();
    let stock = Game::open(&desk.path("d1")).unwrap();
    assert!(["one.hx1", "one.pg1", "two.hx1"].iter().all(|name| mission.hog.get(name).is_some()));
    let two = mission.custom_files("two").unwrap().hxm;
    assert_eq!((two.form, two.bitmap_slots.get(4)), (Form::LongHx1, stock.tables.bitmap_slots.get(&4)));
    assert_eq!(two.robots.get(0), stock.tables.robots.get(&0));
    desk.write("r.toml", top);
    desk.expect(0, "build r.toml");
    assert_eq!(desk.read("mine.hog"), original);
}

#[cfg(unix)]
#[test]
fn the_program_tells_which_form_it_reads() {
    use std::os::unix::fs::PermissionsExt;
    let desk = descent1_desk();
    let game = Game::open(&desk.path("d1")).unwrap();
    let needs_long = |bits: u8, version: &str| {
        desk.write("d1x-rebirth", [b"\x7FELF", &[bits][..], version.as_bytes()].concat());
        std::fs::set_permissions(desk.path("d1x-rebirth"), PermissionsExt::from_mode(0o755)).unwrap();
        Rebirth::find(Some(&desk.path("d1x-rebirth")), &game).unwrap().needs_long_records()
    };
    assert!(needs_long(2, "D1X-Rebirth v0.58.1") && needs_long(2, "D1X-Redux 1.1"));
    assert!(!needs_long(1, "D1X-Rebirth v0.58.1") && !needs_long(2, "D1X-Rebirth 0.61.0"));
    desk.expect(0, "play drone.glb --game d1 --out played");
    assert!(Mission::open(&desk.path("played/matcen.msn")).unwrap().hog.get("room.hx1").is_some());
}

#[test]
fn files_of_descent_2_are_never_read_with_the_first_games_data() {
    let first = descent1_desk();
    let second = toy_game::desk();
    second.expect(0, "convert drone.glb l.hxm --game d2 --robot 1");
    second.write("l.hog", toy_game::hog(&[("l.rl2", level((7, 32), &[(37, None)], &[]))]));
    ["l.hxm", "l.pog", "l.hog"].into_iter().for_each(|name| first.write(name, second.read(name)));
    first.expect(2, "convert l.hxm l.hx1 --game d1 --replace 0").says(&["the data of Descent 2", "--game"]);
    assert_eq!(first.json("list l.hog --json --game d1")["cast"][0]["robot"], 37);
}
