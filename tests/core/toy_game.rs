//! A tiny game in the formats of the full Descent 2 and of Descent 1, written byte by byte without the library's
//! writers for those formats.
//!
//! | Robot | Model | Joint slots | Texture list entries |
//! |---|---|---|---|
//! | 0 | 0, with 1 as its simpler model | 0 to 19 | 0 to 2 |
//! | 1 | 2 | 20 to 44 | 4 and 5, the second animated |
//! | 2 | 3 | none | 6 and 7 |
//! | 3 and 4 | 4 | none | 8 |

use matcen::check;
use matcen::format::pol;
use matcen::model::{Fix, StoredModel};
use serde_json::json;

use crate::support::Desk;
use crate::toy_scene::{Scene, cuboid};

/// From bitmap 1 on. Bitmap `n` is filled with palette index `10 * n`, but for its first pixel.
pub const BITMAPS: [&str; 9] =
    ["rbot001", "rbot002", "rbot003", "rbot012", "rbot005", "eye01", "rock001", "rbot008", "gauge"];
/// Those, and after them the bitmaps that nothing shows.
pub const PIG_BITMAPS: usize = 49;
/// The bitmap in each slot. Entry `n` of the texture list points at slot `n`, and the game animates slot 5.
const SLOTS: [u16; 9] = [1, 2, 3, 1, 4, 0, 5, 3, 8];
/// The first texture, count of textures and radius of each model.
const MODELS: [(u16, u16, f64); 5] = [(0, 3, 5.0), (3, 1, 5.0), (4, 2, 6.0), (6, 2, 4.0), (8, 1, 7.0)];

pub fn int(value: usize) -> Vec<u8> {
    (value as i32).to_le_bytes().to_vec()
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn list(records: &[Vec<u8>]) -> Vec<u8> {
    [int(records.len()), records.concat()].concat()
}

fn padded(bytes: &[u8], size: usize) -> Vec<u8> {
    bytes.iter().copied().chain(std::iter::repeat(0)).take(size).collect()
}

fn record(size: usize, fields: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let mut record = vec![0; size];
    fields.iter().for_each(|(at, bytes)| record[*at..at + bytes.len()].copy_from_slice(bytes));
    record
}

/// Six levels each of red, green and blue, then greys.
pub fn colour(index: u8) -> [u8; 3] {
    if index < 216 { [index / 36, index / 6 % 6, index % 6].map(|level| level * 12) } else { [index - 200; 3] }
}

pub fn palette() -> Vec<u8> {
    padded(&(0..=255).flat_map(colour).collect::<Vec<_>>(), 9472)
}

pub fn hog(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let entry = |(name, data): &(&str, Vec<u8>)| {
        [padded(format!("{name}\0junk").as_bytes(), 13), int(data.len()), data.clone()].concat()
    };
    [b"DHF".to_vec(), files.iter().flat_map(entry).collect()].concat()
}

/// A box with a material for each of `textures`, and one flat face.
pub fn model(textures: u16) -> StoredModel {
    let mut scene = Scene::new();
    let triangles = cuboid([2.0; 3]);
    let mut primitives = Vec::new();
    for (side, quad) in triangles.chunks(6).enumerate() {
        let material =
            (side < textures.into()).then(|| scene.add("materials", json!({ "name": format!("rbot10{side}") })));
        let attributes = json!({ "POSITION": scene.accessor(quad), "TEXCOORD_0": scene.accessor(&[[0.5; 2]; 6]) });
        primitives.push(json!({ "attributes": attributes, "material": material }));
    }
    scene.add("meshes", json!({ "primitives": primitives }));
    scene.add("nodes", json!({ "mesh": 0 }));
    check::assess(&scene.open().robot, &Default::default(), &Default::default()).unwrap().built.unwrap().model
}

/// The count, all polymodel records and all model data.
fn models(models: &[(u16, u16, f64)], with_simpler: &[usize]) -> Vec<u8> {
    let pol = |(slot, &(first, count, radius)): (usize, &(u16, u16, f64))| {
        let mut model = model(count);
        (model.polymodel.first_texture, model.polymodel.radius) = (first, Fix::nearest(radius));
        model.links.simpler = with_simpler.contains(&slot).then_some(slot as u8 + 1);
        let mut pol = pol::write(&model);
        pol[24..28].copy_from_slice(b"JUNK");
        pol
    };
    let pols: Vec<Vec<u8>> = models.iter().enumerate().map(pol).collect();
    let (records, data): (Vec<_>, Vec<_>) = pols.iter().map(|pol| pol[16..pol.len() - 8].split_at(734)).unzip();
    [int(models.len()), records.concat(), data.concat()].concat()
}

fn robot(model: i32, first_joint: u16, joints_per_pose: u16) -> Vec<u8> {
    let lists: Vec<u16> = (0..5).flat_map(|pose| [joints_per_pose, first_joint + pose * joints_per_pose]).collect();
    let fields = [
        (0, model.to_le_bytes().to_vec()),
        (116, vec![1, 255, 1]),
        (124, words(&[500])),
        (132, [int(100 << 16), int(4 << 16)].concat()),
        (276, vec![11, 12, 13, 14]),
        (294, vec![0x81]),
        (296, words(&lists)),
        (476, int(0xABCD)),
    ];
    record(480, &fields)
}

fn effect() -> Vec<u8> {
    record(130, &[(4, int(1)), (18, words(&[6])), (92, words(&[5]))])
}

fn texture_tables(size: usize) -> Vec<u8> {
    [padded(&words(&SLOTS), 2 * size), padded(&words(&Vec::from_iter((0..23).map(|entry| entry.min(8)))), 2 * size)]
        .concat()
}

/// A sprite that does so much damage on the easiest difficulty, and one more on each harder one.
pub fn weapon(damage: usize) -> Vec<u8> {
    let damages = (0..5).flat_map(|difficulty| int((damage + difficulty) << 16)).collect();
    record(125, &[(0, vec![1]), (26, vec![255]), (41, int(2 << 16)), (53, damages), (73, int(90 << 16).repeat(5))])
}

/// A HAM of version 3. Its ship colours take entries 9 to 22.
pub fn ham() -> Vec<u8> {
    sections().concat()
}

/// The same with models that are no robots: reactor 0 in slot 5 and its wreck in 6, the marker in 7, the ship in 8 with
/// its simpler and dying models in 9 and 10, and weapon 1 in 11 with its inner model in 12.
pub fn ham_with_other_models() -> Vec<u8> {
    let others =
        [(6, 2, 12.0), (6, 1, 10.0), (8, 1, 1.5), (0, 6, 4.75), (0, 6, 4.75), (0, 6, 4.75), (8, 1, 2.5), (8, 1, 2.0)];
    let all = [&MODELS[..], &others].concat();
    let link =
        |from: usize, to: usize| (0..all.len()).flat_map(move |slot| if slot == from { int(to) } else { vec![255; 4] });
    let mut sections = sections();
    sections[9] = list(&[weapon(8), record(125, &[(0, vec![2]), (2, words(&[11, 12]))]), weapon(20)]);
    sections[11] = models(&all, &[0, 8]).into_iter().chain(link(8, 10)).chain(link(5, 6)).collect();
    sections[14] = record(132, &[(0, int(8))]);
    sections[17] = list(&[record(200, &[(0, int(5)), (4, int(2)), (16, int(6 << 16)), (20, int(40 << 16))])]);
    sections[18] = int(7);
    sections.concat()
}

/// The same as [`ham`], but slot 5 goes through bitmaps 6, 21 and 20 in 0.3 seconds. Slot 9, which no model shows, goes
/// through 30 to 35 in twice that time.
pub fn ham_with_animations() -> Vec<u8> {
    let effect = |slot: u16, frames: &[u16]| {
        record(130, &[(4, int(frames.len())), (8, int(6554)), (18, words(frames)), (90, words(&[0xFFFF, slot]))])
    };
    let no_next_effect = |mut effect: Vec<u8>| {
        effect[98..130].fill(0xFF);
        effect
    };
    let mut sections = sections();
    sections[5] = list(&[effect(5, &[6, 21, 20]), effect(9, &[30, 31, 32, 33, 34, 35])].map(no_next_effect));
    sections.concat()
}

fn sections() -> Vec<Vec<u8>> {
    let robots = [robot(0, 0, 4), robot(2, 20, 5), robot(3, 0, 0), robot(4, 0, 0), robot(4, 0, 0), robot(-1, 0, 0)];
    let joints: Vec<Vec<u8>> = (0..45).map(|joint| words(&[1, joint, 0, 0])).collect();
    vec![
        b"HAM!".to_vec(),
        int(3),
        [int(1), words(&[7]), vec![1; 20]].concat(),
        list(&[vec![2; 2]]),
        list(&[vec![0; 82]]),
        list(&[effect()]),
        list(&[vec![3; 126]]),
        list(&robots),
        list(&joints),
        list(&[weapon(8), weapon(3), weapon(20)]),
        list(&[vec![7; 16], vec![7; 16], vec![7; 16]]),
        [models(&MODELS, &[0]), vec![255; 8 * MODELS.len()]].concat(),
        list(&[vec![8; 4]]),
        [int(600), texture_tables(600)].concat(),
        vec![9; 132],
        list(&[words(&[9])]),
        int(9),
        list(&[]),
        vec![10; 44],
    ]
}

/// Run-length encoded, 64 by 64.
fn pixels(number: usize) -> Vec<u8> {
    let index = (10 * number % 216) as u8;
    let row = |first: u8| vec![first, 0xFF, index, 0xFF, index, 0xE1, index, 0xE0];
    [int(4 + 64 + 64 * 8), vec![8; 64], row(0), row(index).repeat(63)].concat()
}

/// The directory of `count` bitmaps, and their pixels. Descent 2 has one more byte in each entry.
fn bitmaps(count: usize, high_bits: &[u8]) -> Vec<u8> {
    let entry = |index: usize| {
        let name = BITMAPS.get(index).copied().unwrap_or("filler");
        let frame = if name == "eye01" { 64 } else { 0 };
        let height = if name == "gauge" { 8 } else { 64 };
        let offset = index.min(BITMAPS.len()) * pixels(0).len();
        [padded(name.as_bytes(), 8), vec![frame, 64, height], high_bits.to_vec(), vec![8, 0], int(offset)].concat()
    };
    (0..count).flat_map(entry).chain((1..=BITMAPS.len() + 1).flat_map(pixels)).collect()
}

pub fn pig(count: usize) -> Vec<u8> {
    [b"PPIG".to_vec(), int(2), int(count), bitmaps(count, &[0])].concat()
}

/// Descent 1's PIG from version 1.4, with one robot of two guns.
pub fn descent1_pig() -> Vec<u8> {
    let robot = record(486, &[(0, int(2)), (4, int(2)), (20, int(3 << 16)), (134, int(70 << 16))]);
    let head = record(61750, &[(28652, list(&[effect()])), (38440, list(&[robot]))]);
    let tail = [vec![0; 160], vec![255; 680], texture_tables(210), vec![0; 4960]].concat();
    let mut tables = [head, models(&MODELS, &[0]), tail].concat();
    let size = int(tables.len());
    tables[..4].copy_from_slice(&size);
    [tables, int(BITMAPS.len()), int(0), bitmaps(BITMAPS.len(), &[])].concat()
}

/// A level with these file and game versions, written without the library. Each robot may drop another, and has a
/// powerup and a light before it. Nothing reads its mine, so it has none.
pub fn level((file, game): (usize, u16), robots: &[(u8, Option<u8>)], generators: &[&[u32]]) -> Vec<u8> {
    let object = |start: [u8; 5], drop: [u8; 3], rest: usize| {
        [&start[..], &vec![9; 71 + usize::from(game > 37)], &drop, &vec![9; rest]].concat()
    };
    let robot = |&(robot, dropped): &(u8, Option<u8>)| {
        let powerup = object([7, 1, 13, 0, 5], [0; 3], 9 + if game >= 25 { 4 } else { 0 });
        let drop = dropped.map_or([0; 3], |dropped| [2, dropped, 1]);
        let ai = if game <= 25 { 24 } else { 20 };
        [powerup, object([13, 0, 14, 0, 0], [0; 3], 4), object([2, robot, 1, 1, 1], drop, 64 + ai + 72)].concat()
    };
    let generator = |robots: &&[u32]| {
        let flags = robots.iter().fold(0u64, |flags, robot| flags | 1 << robot).to_le_bytes();
        [&flags[..if game < 27 { 4 } else { 8 }], &[9; 12]].concat()
    };
    let objects: Vec<u8> = robots.iter().flat_map(robot).collect();
    let mut header = [&0x6705u16.to_le_bytes()[..], &game.to_le_bytes(), &[0; 139]].concat();
    header[35..43].copy_from_slice(&[int(170), int(3 * robots.len())].concat());
    header[107..115].copy_from_slice(&[int(170 + objects.len()), int(generators.len())].concat());
    let start = [&b"LVLP"[..], &int(file), &int(0), &int(27), b"groupa.256\n"].concat();
    [start, header, objects, generators.iter().flat_map(generator).collect()].concat()
}

/// A desk with Descent 1 in `d1`. Its one robot has model 2, whose second texture is animated.
pub fn descent1_desk() -> Desk {
    let desk = Desk::new();
    desk.write("d1/DESCENT.PIG", descent1_pig());
    desk.write("d1/descent.hog", hog(&[("palette.256", palette())]));
    desk
}

/// A desk with the game in `d2`, under names as DOS left them.
pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("d2/DESCENT2.HAM", ham());
    desk.write("d2/GroupA.PIG", pig(PIG_BITMAPS));
    desk.write("d2/water.pig", pig(PIG_BITMAPS));
    let water: Vec<u8> = padded(&(0..=255).rev().flat_map(colour).collect::<Vec<_>>(), 9472);
    desk.write("d2/descent2.hog", hog(&[("GROUPA.256", palette()), ("water.256", water)]));
    desk
}
