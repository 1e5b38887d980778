//! A build depends on the recipe and on the author's content, and never on what was built before.

use std::collections::BTreeMap;

use fastrand::Rng;
use matcen::format::bitmap::Bitmap;
use matcen::format::hog::Hog;
use matcen::format::hxm::Hxm;
use matcen::format::record::Item;
use matcen::format::{level, record};
use matcen::game::CustomFiles;

use super::author_folder::{AuthorFolder, HOG};

const STEPS: usize = 10;

/// What the game makes of a HOG: its files, whatever their order and that of their records.
fn meaning(author: &AuthorFolder) -> (BTreeMap<String, Vec<u8>>, Vec<CustomFiles>) {
    let mission = author.mission();
    let is_plain = |name: &String| !["hxm", "pog", "rec"].iter().any(|end| name.ends_with(end));
    let files = mission.hog.files().map(|(name, bytes)| (name.to_lowercase(), bytes.to_vec()));
    let custom = |level: &String| {
        let CustomFiles { mut hxm, mut pog } = mission.custom_files(level).unwrap().sorted();
        // DLE's marks in a record, and the average colour of a bitmap, mean nothing to the game.
        for (number, record) in hxm.robots.clone().iter() {
            let mut bytes = record.to_bytes();
            bytes.0[289..292].fill(0);
            hxm.robots.set(number, Item::from_bytes(&bytes).unwrap());
        }
        for (number, bitmap) in pog.bitmaps.clone().iter() {
            pog.bitmaps.set(number, Bitmap::for_model("", bitmap.pixels().unwrap(), 0, false));
        }
        let mut bare = Hxm::default();
        (bare.robots, bare.joints, bare.models) = (hxm.robots, hxm.joints, hxm.models);
        (bare.bitmap_slots, bare.texture_list) = (hxm.bitmap_slots, hxm.texture_list);
        CustomFiles { hxm: bare, pog }
    };
    let mut levels = mission.levels();
    levels.sort();
    (files.filter(|file| is_plain(&file.0)).collect(), levels.iter().map(custom).collect())
}

fn random_recipe(random: &mut Rng) -> (&'static str, Vec<String>) {
    let mut slots = [0, 1, 2];
    random.shuffle(&mut slots);
    let count = random.usize(0..=3);
    let mut entry = |slot: &usize| {
        let source = random.choice(["still", "arm", "arms"]).unwrap();
        let keys =
            [format!("slot = {slot}"), format!("borrow = [{}]", random.usize(0..2)), "stats.strength = 7".into()];
        let kept = keys.into_iter().zip([0.8, 0.5, 0.4]).filter(|key| random.f64() < key.1);
        kept.fold(source.to_string(), |entry, (key, _)| format!("{entry};{key}"))
    };
    let entries = slots[..count].iter().map(&mut entry).collect();
    (random.choice(["", "", "levels = ['one']", "levels = ['two']"]).unwrap(), entries)
}

/// Makes the same edit to the HOG that is built into, and to one that never is.
fn random_edit(shops: [&AuthorFolder; 2], step: usize, random: &mut Rng) {
    let level = random.choice(shops[0].mission().levels()).unwrap();
    let kind = random.usize(0..8);
    let number = random.usize(0..3);
    let new = format!("new{step}.rl2");
    for author in shops {
        let store = |level: &str, files: [Vec<u8>; 2]| {
            author.edit_hog(|hog| {
                CustomFiles::names(Default::default(), level)
                    .iter()
                    .zip(files)
                    .for_each(|(name, bytes)| hog.set(name, bytes))
            });
        };
        match kind {
            0 => author.set_strength(&level, number, 200.0 + step as f64),
            1 => store(&level, author.authors_robot(number).write()),
            2 => author.edit_hog(|hog| hog.set(&new, level::room(&[], "groupa"))),
            // A level is saved under another name, with its custom files.
            3 => {
                author.edit_hog(|hog| hog.set(&new, hog.get(&level).unwrap().to_vec()));
                store(&new, author.files(&level).write());
            }
            // A level editor's save orders the records, pads the HXM, and moves both files to the HOG's end.
            4 => {
                let [hxm, pog] = author.files(&level).sorted().write();
                author.edit_hog(|hog| {
                    CustomFiles::names(Default::default(), &level).iter().for_each(|name| hog.remove(name))
                });
                store(&level, [[hxm, vec![0; 4]].concat(), pog]);
            }
            5 => author.save_with_dle(&level),
            6 => author.edit_hog(|hog| hog.remove(record::NAME_IN_HOG)),
            _ => author.edit_hog(|hog| {
                CustomFiles::names(Default::default(), &level).iter().for_each(|name| hog.remove(name))
            }),
        }
    }
}

#[test]
fn any_history_gives_one_build_of_the_last_recipe() {
    let seeds = std::env::var("MATCEN_SEEDS").map_or(8, |seeds| seeds.parse().unwrap());
    let [built, author, fresh] = [(); 3].map(|()| AuthorFolder::new());
    let mut successes = 0;
    let start = built.desk.read(HOG);
    for seed in 0..seeds {
        let random = &mut Rng::with_seed(seed);
        [&built, &author].iter().for_each(|author| author.desk.write(HOG, &start));
        for step in 0..STEPS {
            if random.bool() {
                random_edit([&built, &author], step, random);
                continue;
            }
            let (head, entries) = random_recipe(random);
            let entries = Vec::from_iter(entries.iter().map(String::as_str));
            let before = built.desk.read(HOG);
            fresh.desk.write(HOG, author.desk.read(HOG));
            // Backups from another seed are not this mission's.
            for (author, end) in [&built, &fresh].into_iter().flat_map(|author| [(author, "orig"), (author, "bak")]) {
                _ = std::fs::remove_file(author.desk.path(&format!("{HOG}.{end}")));
            }
            let [now, once] = [&built, &fresh].map(|author| author.try_build(head, &entries).is_ok());
            let context = format!("seed {seed}, step {step}: {head} {entries:?}");
            assert_eq!(now, once, "{context}");
            assert!(if now { meaning(&built) == meaning(&fresh) } else { built.desk.read(HOG) == before }, "{context}");
            // Inferno deletes a POG that has a number past the PIG, with the author's wall textures in it.
            let numbers = meaning(&built).1.iter().flat_map(CustomFiles::bitmap_numbers).max();
            assert!(usize::from(numbers.unwrap_or(0)) <= crate::toy_game::PIG_BITMAPS, "{context}");
            successes += usize::from(now && !entries.is_empty());
        }
        built.build(&[]);
        assert!(meaning(&built) == meaning(&author), "seed {seed}: an empty recipe gives the author's content back");
        assert!(Hog::read(&built.desk.read(HOG)).unwrap().get(record::NAME_IN_HOG).is_none());
    }
    assert!(successes as u64 >= seeds, "only {successes} builds had room");
}
