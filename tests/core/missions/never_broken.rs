//! `check` finds what would break the game, and Matcen never writes it.

use std::collections::BTreeSet;

use matcen::build::{Output, Pipeline};
use matcen::check;
use matcen::format::hxm::Hxm;
use matcen::format::mission_file::{AddedRobots, MissionFile};
use matcen::format::robot::{JointList, JointRecord, RobotRecord};
use matcen::format::{level, record::Item};
use matcen::model::{Glow, Material, Rgb555, Stats, WeaponId};

use super::author_folder::{AuthorFolder, HOG, small_robot};
use super::{custom_files, looks, motions};
use crate::support::{codes, shared};
use crate::toy_game;

const SECOND_WEAPON_AT: usize = 117;
const CLOAK_AT: usize = 274;

/// Empties the toy game's weapon 2.
fn empty_a_weapon(author: &mut AuthorFolder) {
    author.edit_ham(|ham, _| {
        let start = ham.windows(125).position(|bytes| bytes == toy_game::weapon(20)).unwrap();
        ham[start] = 0;
    });
}

#[test]
fn check_finds_each_broken_record() {
    let mut author = AuthorFolder::new();
    empty_a_weapon(&mut author);
    let arms = |weapon, second| Stats {
        weapon: Some(WeaponId::Number(weapon)),
        second_weapon: Some(WeaponId::Number(second)),
        ..Stats::default()
    };
    type Damage<'a> = &'a dyn Fn(&mut RobotRecord, &mut Hxm);
    let cases: [(&str, i32, Damage); 5] = [
        ("[endless-fire]", 1, &|record, _| record.set_stats(&arms(1, 0))),
        ("[empty-weapon]", 1, &|record, _| record.set_stats(&arms(2, -1))),
        ("gun 0 is on submodel 7", 1, &|record, _| record.gun_submodels[0] = 7),
        ("joints turn submodel 9", 1, &|_, hxm| hxm.joints.set(0, JointRecord { submodel: 9, ..Default::default() })),
        ("[junk-joint-list]", 0, &|record, _| record.joint_lists[1][0] = JointList { count: 0, first: -30 }),
    ];
    author.desk.expect(0, "convert arm.matcen l.hxm --game d2 --robot 0");
    let sound = custom_files(&author.desk, "l").hxm;
    for (phrase, status, damage) in cases {
        let mut hxm = sound.clone();
        let mut record = sound.robots.get(0).unwrap().clone();
        damage(&mut record, &mut hxm);
        hxm.robots.set(0, record);
        author.desk.write("l.hxm", hxm.write());
        author.desk.expect(status, "check l.hxm --game d2").says(&[phrase]);
    }
    let mut bare = Hxm::default();
    let mut record = author.game.tables.robots[&2].clone();
    record.set_stats(&arms(2, -1));
    bare.robots.set(2, record);
    author.desk.write("bare.hxm", bare.write());
    author.desk.expect(1, "check bare.hxm --game d2").says(&["Robot 2 fires weapon 2"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_shared_case_of_missing_submodels_is_found() {
    let path = shared("cases/missing-submodel.hxm");
    let problems = matcen::open::inspect(&path, &Default::default()).unwrap().problems;
    assert!(problems.len() >= 2 && codes(&problems).iter().all(|code| *code == "missing-submodel"), "{problems:?}");
}

#[test]
fn no_broken_record_is_written() {
    let mut author = AuthorFolder::new();
    empty_a_weapon(&mut author);
    author.edit_ham(|ham, robot| ham[robot + SECOND_WEAPON_AT] = 0);
    let mut junk = author.game.tables.robots[&4].clone();
    junk.joint_lists[0][0].first = -30;
    author.edit_files("one", |files| files.hxm.robots.set(4, junk));
    let built = author.try_build("", &["arm; slot = 0"]).unwrap();
    assert!(codes(&built.entries[0].result.as_ref().unwrap().problems).contains(&"no-second-weapon"));
    let tables = author.level("one").tables;
    assert_eq!([0, 4].map(|number| tables.record_problems(number)), [[], []]);
    for (keys, phrase) in [("stats.second_weapon = 0", "every frame"), ("stats.weapon = 2", "ends the game")] {
        let refused = author.try_build("", &[&format!("arm; slot = 1; {keys}")]).unwrap_err().to_string();
        assert!(refused.contains(phrase), "{refused}");
    }
}

#[test]
fn a_description_is_read_as_users_save_it() {
    let clean = "zname = Mine\ntype = normal\nnum_levels = 2\nb.rl2\na.rl2\nnum_secrets = 1\ns.rl2,2\n";
    let file = MissionFile::read(clean.as_bytes());
    assert_eq!((&*file.title, &file.added_robots), ("Mine", &AddedRobots::Namesake));
    assert_eq!(
        (&file.levels[..], &file.secret_levels[..]),
        (&["b.rl2", "a.rl2"].map(String::from)[..], &["s.rl2".into()][..])
    );
    let saved = format!("\u{feff}{}\x1a", clean.replace("zname = ", "ZNAME=").replace('\n', " ;a remark\r\n"));
    assert_eq!(MissionFile::read(saved.as_bytes()), file);
    assert_eq!(MissionFile::read(b"!name = A\n!ham = b.ham").added_robots, AddedRobots::File("b.ham".into()));
    assert_eq!(MissionFile::read(b"name = First Strike\nnum_levels = 1\nlevel01.rdl").levels, ["level01.rdl"]);
}

#[test]
fn a_vham_counts_only_under_zname() {
    let author = AuthorFolder::new();
    author.desk.expect(0, "convert arms.matcen mine.ham --game d2");
    author.edit_hog(|hog| hog.set("mine.ham", author.desk.read("mine.ham")));
    let built = author.try_build("", &["arms"]).unwrap();
    assert!(
        built.entries[0].result.as_ref().unwrap().replaced.robot() < Some(66)
            && codes(&built.problems) == ["unloaded-vham"]
    );
    assert!(author.try_build("", &["arm; slot = 66"]).unwrap_err().to_string().contains("no robot 66"));
    author.desk.write("mine.mn2", "zname = Mine\n");
    assert_eq!(author.build(&["arm; slot = 66"]), [66]);
}

#[test]
fn the_missions_own_ham_and_palette_are_used() {
    let mut author = AuthorFolder::new();
    author.edit_hog(|hog| hog.set("two.rl2", level::room(&[], "own")));
    assert!(author.try_build("", &["arm; slot = 0"]).unwrap_err().to_string().contains("palette own.256"));

    let stock = author.game.clone();
    author.edit_ham(|ham, robot| ham[robot + 134] = 55);
    let ham = author.desk.read("d2/DESCENT2.HAM");
    let water = stock.clone().with_palette("water").unwrap();
    let colours = matcen::format::hog::Hog::read(&author.desk.read("d2/descent2.hog"))
        .unwrap()
        .get("water.256")
        .unwrap()
        .to_vec();
    author.edit_hog(|hog| {
        [("descent2.ham", ham), ("own.256", colours)].into_iter().for_each(|(name, bytes)| hog.set(name, bytes))
    });
    author.game = stock;
    author.build(&["arm; slot = 0"]);
    assert_eq!(author.files("one").hxm.robots.get(0).unwrap().stats().strength, Some(55.0));
    assert_eq!(author.level("two").art.palette(), water.art.palette());
    assert_ne!(author.files("one").pog, author.files("two").pog);
}

#[test]
fn a_loose_file_that_hides_the_hogs_is_named() {
    let author = AuthorFolder::new();
    author.desk.write("TWO.HXM", Hxm::default().write());
    let problems = author.try_build("", &["arm"]).unwrap().problems;
    assert!(codes(&problems) == ["hidden-file"] && problems[0].message.contains("TWO.HXM"));
}

#[test]
fn in_dos_a_level_without_the_robots_has_the_games_own() {
    let author = AuthorFolder::new();
    author.try_build("levels = ['one']", &["arm; slot = 2; borrow = [0]"]).unwrap();
    // DOS keeps the first level's HXM, and drops its POG.
    let carried = author.game.clone().with_hxm(&author.files("one").hxm).with_files(&author.files("two"));
    assert!(looks(&carried) == looks(&author.game) && motions(&carried) == motions(&author.game));
    assert_eq!(carried.tables.robots, author.game.tables.robots);
    assert_eq!(author.files("two").hxm.models.get(3).unwrap().to_bytes().0[8..12], [0; 4], "DOS frees this pointer");
    assert_eq!(
        author.desk.json(&format!("info {HOG} --robot 2 --game d2 --json"))["submodels"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn own_images_take_private_bitmaps_and_then_count_down() {
    let author = AuthorFolder::new();
    author.save("four", &small_robot(0, 4, 1.0));
    author.build(&["four; slot = 0", "arm; slot = 1; textures.Paint0 = 'rbot002'"]);
    let numbers = Vec::from_iter(author.files("one").pog.bitmaps.iter().map(|(number, _)| number));
    assert_eq!(numbers, [1, 49, 48, 47], "bitmap 2 is left to the robot that shows it");
    author.desk.expect(0, "convert four.matcen l.hxm --game d2 --robot 0");
    author.desk.expect(0, "convert arm.matcen l.hxm --game d2 --robot 1 --texture Paint0=rbot002");
    let game = author.game.clone().with_files(&super::custom_files(&author.desk, "l"));
    assert!(game.art.is_replaced(2));
    assert_eq!(looks(&game)[&2].1, [author.game.art.bitmap(2).cloned()], "a taken bitmap is copied");
}

#[test]
fn a_default_slot_is_never_cloaked_or_special_and_preferably_unseen() {
    let mut author = AuthorFolder::new();
    let robot = small_robot(0, 1, 1.0);
    let stock = std::sync::Arc::new(author.game.clone());
    let showing = |shown: &[usize]| {
        let mut level = matcen::mission::Level::new(stock.clone(), Default::default());
        level.shown_robots.extend(shown);
        level
    };
    let all = |level: matcen::mission::Level| {
        let mut taken = BTreeSet::new();
        Vec::from_iter(std::iter::from_fn(|| {
            level.default_slot(&robot, &taken).inspect(|&slot| _ = taken.insert(slot))
        }))
    };
    assert_eq!(all(showing(&[])), [2, 0, 1]);
    assert_eq!(all(showing(&[2])), [0, 1, 2]);
    assert_eq!(showing(&[1]).possible_lenders(), [(0, 20), (1, 25)]);
    for special in [7, 44, 65] {
        let mut game = author.game.clone();
        let record = game.tables.robots.remove(&2).unwrap();
        game.tables.robots.insert(special, record);
        assert_eq!(all(matcen::mission::Level::new(game.into(), Default::default())), [0, 1]);
    }
    author.edit_ham(|ham, robot| ham[robot + CLOAK_AT] = 1);
    assert_eq!(all(matcen::mission::Level::new(author.game.clone().into(), Default::default())), [2, 1]);
}

#[test]
fn engine_glow_never_reaches_the_game_on_a_flat_polygon() {
    let mut robot = small_robot(0, 1, 1.0);
    robot.materials[0] = Material::flat("Red", Rgb555(31 << 10));
    std::sync::Arc::make_mut(&mut robot.submodels[0].chunks[0]).polygons[0].glow = Some(Glow::ENGINE);
    let assess = |robot: &_| check::assess(robot, &Default::default(), &Default::default()).unwrap();
    let glowing =
        |robot: &_| assess(robot).built.unwrap().program.polygons.iter().filter(|it| it.glow.is_some()).count();
    assert_eq!(glowing(&robot), 0);
    let pipeline = Pipeline {
        game: &Default::default(),
        output: Output::ANY_LEVEL,
        check: &Default::default(),
        progress: &Default::default(),
    };
    robot = pipeline.paint(&robot).unwrap().robot;
    assert_eq!(glowing(&robot), 1, "in a mission the colour is a texture, which can glow");

    // The first polygon of this model is textured, and so its record has room for a flat one.
    let mut model = assess(&robot).built.unwrap();
    let at = model.program.polygons.iter().find(|it| it.glow.is_some()).unwrap().byte;
    let corners = usize::from(model.model.polymodel.data[at + 2]);
    let data = &mut model.model.polymodel.data;
    let uvs_at = at + 30 + 2 * (corners | 1);
    data[at] = 2;
    data.copy_within(at - 4..uvs_at, at - 4 + 12 * corners);
    data[at - 4..][..12 * corners].chunks_mut(4).for_each(|record| record.copy_from_slice(&[8, 0, 0, 0]));
    let problems = assess(&matcen::import::from_stored(model.model).unwrap()).problems;
    assert!(problems.iter().any(|problem| problem.message.contains("glow leaks")), "{problems:?}");
}

#[test]
fn replace_names_the_slot_while_robot_picks() {
    let desk = toy_game::desk();
    desk.expect(0, "convert d2/DESCENT2.HAM same.hxm --game d2 --robot 2").says(&["Robot 2 (", "rbot005"]);
    desk.expect(0, "convert d2/DESCENT2.HAM l.hxm --game d2 --robot 2 --replace 1").says(&["Robot 1 ("]);
    assert_eq!(
        desk.json("list l.hxm --game d2 --json")["models"][0]["textures"],
        serde_json::json!(["rbot005", "rbot003"])
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_games_own_records_pass() {
    for folder in ["game-data/d2-demo", "game-data/d1-shareware"].map(shared) {
        let tables = matcen::game::Game::open(&folder).unwrap().tables;
        assert_eq!(Vec::from_iter(tables.robots.keys().flat_map(|&number| tables.record_problems(number))), []);
    }
}
