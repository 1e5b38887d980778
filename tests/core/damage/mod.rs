//! Damaged files: every parser on seeded mutations of good ones, and model data built to do harm.

#[cfg(unix)]
mod interrupted;
mod model_data;
mod targets;

use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use matcen::format::hxm::{Form, Hxm};

use crate::scene_formats::{pyramid_files, zipped};
use crate::toy_scene::Scene;
use crate::{compression, support, toy_game};

struct Target {
    name: &'static str,
    feed: fn(&[u8]),
    mutations: usize,
    seeds: Vec<Vec<u8>>,
}

fn all_targets() -> Vec<Target> {
    let desk = toy_game::desk();
    let mut scene = Scene::new();
    let arm = scene.block(serde_json::json!({"name": "Arm", "translation": [1.5, 0, 0]}), 0.7);
    scene.block(serde_json::json!({"name": "Body", "children": [arm]}), 1.0);
    scene.key("alert", arm, "rotation", [0.0, 0.6, 0.0, 0.8]);
    desk.write("toy.gltf", scene.bytes());
    for out in ["toy.pol", "toy.pof", "toy.matcen", "toy.glb", "toy.hxm --game d2 --robot 0", "toy.ham --game d2"] {
        desk.expect(0, &format!("convert toy.gltf {out}"));
    }
    desk.expect(0, "convert drone.glb drone.hxm --game d2 --robot 0");
    desk.expect(0, "convert toy.pof stored.matcen");
    let files = |names: &[&str]| names.iter().map(|name| desk.read(name)).collect::<Vec<_>>();
    let mission = toy_game::hog(&["toy.hxm", "drone.pog", "toy.pof"].map(|name| (name, desk.read(name))));
    let table = b"$ROBOT a.pof name=x b.bbm %1 simple_model=c.pof\n$ECLIP clip_num=1\nd.abm\n";
    let scrambled = table.map(|byte| if byte == b'\n' { byte } else { (byte.rotate_right(1) ^ 0xD3).rotate_right(1) });
    let mut long = Hxm::read(&desk.read("toy.hxm")).unwrap();
    long.form = Form::LongHx1;
    let levels = [(1, 25), (8, 32), (27, 40)].map(|versions| toy_game::level(versions, &[(0, Some(1))], &[&[1, 2]]));
    let packed = vec![compression::draco(), compression::packed_box().bytes(), compression::instanced_cubes().bytes()];
    let mut random = Rng::with_seed(0);
    let target = |name, feed, mutations, seeds| Target { name, feed, mutations, seeds };
    vec![
        target("pol", targets::pol, 2000, files(&["toy.pol"])),
        target("pof", targets::pof, 2000, files(&["toy.pof"])),
        target("hog", targets::hog, 300, vec![mission]),
        target("ham", targets::ham, 300, vec![toy_game::ham()]),
        target("vham", targets::vham, 300, files(&["toy.ham"])),
        target("hxm", targets::hxm, 300, files(&["toy.hxm"])),
        target("hx1", targets::hx1, 300, vec![desk.read("toy.hxm"), long.write()]),
        target("level", targets::level, 2000, levels.into()),
        target(
            "description",
            targets::description,
            500,
            vec![b"zname = A\r\nnum_levels = 2\na.rl2\nb.rl2,1\n".to_vec()],
        ),
        target("record", targets::record, 500, files(&["toy.hxm.rec"])),
        target("pig", targets::pig, 500, vec![toy_game::pig(3), toy_game::descent1_pig()]),
        target("pog", targets::pog, 500, files(&["drone.pog"])),
        target("tables", targets::tables, 300, vec![scrambled.to_vec(), toy_game::palette()]),
        target("gltf", targets::gltf, 200, files(&["toy.gltf", "toy.glb", "rigged.glb"])),
        target("gltf", targets::gltf, 100, packed),
        target("fbx", targets::fbx, 60, vec![std::fs::read(support::sample("../tests/models/rigged.fbx")).unwrap()]),
        target("obj", targets::obj, 1000, vec![pyramid_files().swap_remove(0).1]),
        target("zip", targets::zip, 1000, vec![zipped(&pyramid_files())]),
        target("project", targets::project, 500, files(&["toy.matcen", "stored.matcen"])),
        target("recipe", targets::recipe, 500, vec![std::fs::read(support::sample("mission.toml")).unwrap()]),
        target("sequence", targets::sequence, 500, vec![b"alert 300ms fire 0.1 s, RECOIL 0ms flinch".to_vec()]),
        target("geometry", targets::geometry, 20, (0..5).map(|_| (0..84).map(|_| random.u8(..)).collect()).collect()),
        target("fit", targets::fit, 3, (0..3).map(|_| (0..168).map(|_| random.u8(..)).collect()).collect()),
        target("pipeline", targets::pipeline, 12, files(&["toy.pol", "toy.pof", "toy.hxm", "toy.glb", "toy.matcen"])),
    ]
}

fn mutated(seed: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..random.usize(1..4) {
        // Counts and offsets gather near the start.
        let at = (random.f64().powi(2) * bytes.len() as f64) as usize;
        let piece: Vec<u8> = seed.iter().skip(random.usize(..seed.len())).take(random.usize(1..40)).copied().collect();
        let patch: Vec<u8> = match random.u8(..11) {
            0 => return bytes[..at].to_vec(),
            1 | 2 => random.choice([0, 1, -1, i32::MAX, i32::MIN, 0x7FFF]).unwrap().to_le_bytes().to_vec(),
            3 | 4 => vec![random.digit(10) as u8],
            5 => piece,
            6 => {
                bytes.splice(at..at, piece);
                continue;
            }
            7 => {
                bytes.drain(at..bytes.len().min(at + piece.len()));
                continue;
            }
            _ => vec![random.u8(..)],
        };
        bytes[at..].iter_mut().zip(patch).for_each(|(byte, new)| *byte = new);
    }
    bytes
}

impl Target {
    /// If the bytes cause a panic, returns the file that they were kept in.
    fn failure(&self, bytes: &[u8]) -> Option<String> {
        std::panic::catch_unwind(|| (self.feed)(bytes)).err()?;
        let kept = format!("{}/{}-{:08x}", env!("CARGO_TARGET_TMPDIR"), self.name, crc32fast::hash(bytes));
        std::fs::write(&kept, bytes).unwrap();
        Some(kept)
    }
}

#[test]
fn no_mutation_of_a_good_file_makes_anything_panic() {
    let mut random = Rng::with_seed(1);
    for target in all_targets() {
        for seed in &target.seeds {
            (target.feed)(seed);
            assert_eq!((0..target.mutations).find_map(|_| target.failure(&mutated(seed, &mut random))), None);
        }
    }
}

/// `FUZZ_TARGETS` names some, with commas between, and `FUZZ_SECONDS` is the time for each.
#[test]
#[ignore = "tries fresh mutations for minutes"]
fn fresh_mutations() {
    let wanted = std::env::var("FUZZ_TARGETS").ok();
    let seconds = std::env::var("FUZZ_SECONDS").ok();
    let time = Duration::from_secs(seconds.map_or(10, |seconds| seconds.parse().unwrap()));
    let is_wanted = |target: &Target| wanted.as_ref().is_none_or(|all| all.split(',').any(|it| it == target.name));
    let mut random = Rng::new();
    let mut failures = Vec::new();
    for target in all_targets().into_iter().filter(is_wanted) {
        let start = Instant::now();
        let mut tries = 0;
        let mut inputs = target.seeds.iter().cycle().take_while(|_| start.elapsed() < time).inspect(|_| tries += 1);
        failures.extend(inputs.find_map(|seed| target.failure(&mutated(seed, &mut random))));
        println!("{}: {tries} inputs", target.name);
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "writes the fuzzer's first inputs to .fuzz/corpus"]
fn write_fuzz_corpus() {
    for target in all_targets() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(".fuzz/corpus").join(target.name);
        std::fs::create_dir_all(&folder).unwrap();
        for seed in &target.seeds {
            std::fs::write(folder.join(format!("seed-{:08x}", crc32fast::hash(seed))), seed).unwrap();
        }
    }
}
