//! Every field of a robot's record, and the names that stand for numbers.

use matcen::format::robot::RobotRecord;
use matcen::game::Game;
use matcen::model::{Behaviour, LootKind, Sound, Stats, WeaponId, names};

use crate::support::shared;
use crate::toy_game;

fn parse(text: &str) -> Result<Stats, String> {
    toml::from_str(text).map_err(|error| error.message().to_owned())
}

fn bytes(record: &RobotRecord) -> Vec<u8> {
    let mut hxm = matcen::format::hxm::Hxm::default();
    hxm.robots.set(0, record.clone());
    hxm.write()[16..][..480].to_vec()
}

#[test]
fn each_statistic_lands_at_its_own_offset() {
    let fix = |value: i32| (value << 16).to_le_bytes().to_vec();
    let rows: Vec<(&str, usize, Vec<u8>)> = vec![
        ("hit_explosion = 2", 108, vec![2]),
        ("hit_sound = 'none'", 110, vec![255, 255]),
        ("death_explosion = 60", 112, vec![60]),
        ("death_sound = 20", 114, vec![20]),
        ("weapon = 'Homing Missile'", 116, vec![15]),
        ("second_weapon = 'NONE'", 117, vec![255]),
        ("drop = { id = 'baby spider', count = 3, chance = 1 }", 119, vec![14, 3, 1, 2]),
        ("kamikaze = true", 123, vec![1]),
        ("score = 513", 124, vec![1, 2]),
        ("death_blast = 9", 126, vec![9]),
        ("energy_drain = 8", 127, vec![8]),
        ("strength = 7", 132, fix(7)),
        ("mass = 6", 136, fix(6)),
        ("drag = 0.5", 140, vec![0, 128]),
        ("field_of_view = 180", 144, fix(-1).repeat(5)),
        ("fire_wait = 2", 164, fix(2).repeat(5)),
        ("second_fire_wait = 3", 184, fix(3).repeat(5)),
        ("turn_time = 4", 204, fix(4).repeat(5)),
        ("speed = 5", 224, fix(5).repeat(5)),
        ("circling_distance = 6", 244, fix(6).repeat(5)),
        ("burst = [1, 2, 3, 4, 5]", 264, vec![1, 2, 3, 4, 5]),
        ("evasion = 2", 269, vec![2; 5]),
        ("cloak = true", 274, vec![1]),
        ("melee = true", 275, vec![1]),
        ("see_sound = 170", 276, vec![170]),
        ("attack_sound = 171", 277, vec![171]),
        ("claw_sound = 190", 278, vec![190]),
        ("boss = 21", 280, vec![21]),
        ("guide_bot = true", 281, vec![1]),
        ("energy_blobs = 3", 283, vec![3]),
        ("thief = true", 284, vec![1]),
        ("pursuit = 7", 285, vec![7]),
        ("light_cast = 4", 286, vec![4]),
        ("death_roll = 5", 287, vec![5]),
        ("death_roll_sound = 185", 292, vec![185]),
        ("glow = 0.75", 293, vec![12]),
        ("behaviour = 'Run Away'", 294, vec![0x83]),
        ("aim = 100", 295, vec![255]),
    ];
    assert_eq!(rows.len(), Stats::TABLE.len());
    let mut game = Game::default();
    game.tables.surroundings.sounds = vec![0; 254];
    for (line, offset, value) in rows {
        let stats = parse(line).unwrap();
        let mut record = RobotRecord::default();
        let stats = if line.contains("_sound") { game.resolve_stats(&stats).unwrap() } else { stats };
        record.set_stats(&stats);
        let mut wanted = vec![0; 480];
        wanted[offset..][..value.len()].copy_from_slice(&value);
        assert_eq!(bytes(&record), wanted, "{line}");
        let mut again = RobotRecord::default();
        again.set_stats(&record.stats().without(&RobotRecord::default().stats()));
        assert_eq!(again, record, "{line} does not read back");
    }
}

#[test]
fn names_are_taken_in_any_case_and_an_ambiguous_one_lists_the_choices() {
    assert_eq!(names::ROBOTS.find("diamond claw"), Ok(40));
    assert_eq!(names::ROBOTS.find("GUIDEBOT"), Ok(33));
    assert_eq!(names::ROBOTS.find(" 38 "), Ok(38));
    assert_eq!(names::ROBOTS.find("hornet"), Ok(41));
    let choices = names::ROBOTS.find("claw").unwrap_err();
    assert!(choices.contains("Diamond Claw (40)") && choices.contains("Cloaked Diamond Claw (54)"), "{choices}");
    assert!(names::ROBOTS.find("").is_err() && names::ROBOTS.find("gnome").is_err());
    let stats = parse("behaviour = 'SNIPE'\nweapon = 22\ndrop = { kind = 'Powerup', id = 'SHIELD' }").unwrap();
    assert_eq!((stats.behaviour, stats.weapon.clone()), (Some(Behaviour::Snipe), Some(WeaponId::Number(22))));
    assert_eq!(stats.drop.map(|loot| (loot.kind, loot.id, loot.count)), Some((LootKind::Powerup, 2, 1)));
    assert_eq!(serde_json::to_string(&stats.weapon).unwrap(), "22", "JSON keeps its numbers");
    let recipe = matcen::mission::Recipe::parse(b"[[robot]]\nslot = 1\nstats.weapon = 'missile'", "r.toml".as_ref());
    assert!(recipe.unwrap_err().reason.contains("Mega missile (18)"));
    assert!(parse("behaviour = 'sulk'").unwrap_err().contains("still, normal"));
}

#[test]
fn a_value_that_would_break_the_game_is_refused_under_its_key() {
    let desk = toy_game::desk();
    let game = Game::open(&desk.path("d2")).unwrap();
    for (line, phrase) in [
        ("boss = 5", "must be 0, 1, 2, or from 21 to 28"),
        ("boss = 21", "releases robot 38 and 40"),
        ("weapon = 'none'", "from 0 to 127"),
        ("second_weapon = 9", "no weapon 9"),
        ("energy_blobs = 1", "no weapon 29"),
        ("death_explosion = 0", "no video clip 0"),
        ("see_sound = 200", "no sound 200"),
        ("see_sound = 'frog'", "descent2.s22"),
        ("drop = { kind = 'robot', id = 5 }", "no robot 5"),
        ("drop = { id = 'quad lasers' }", "no powerup 12"),
        ("drag = 1", "from 0 to 0.99"),
        ("aim = nan", "from 0 to 100"),
    ] {
        let faults = game.resolve_stats(&parse(line).unwrap()).unwrap_err();
        assert!(line.starts_with(faults[0].key) && faults[0].reason.contains(phrase), "{line}: {faults:?}");
    }
}

#[test]
fn sounds_take_their_names_from_the_game() {
    let desk = toy_game::desk();
    let header = |name: &str| [name.as_bytes(), &[0; 20][name.len()..]].concat();
    let names = ["hum", "beep", "growl"].map(header).concat();
    desk.write("d2/DESCENT2.S22", [b"DSND".to_vec(), toy_game::int(1), toy_game::int(3), names].concat());
    let game = Game::open(&desk.path("d2")).unwrap();
    assert_eq!(game.resolve_stats(&parse("see_sound = 'Growl'").unwrap()).unwrap().see_sound, Some(Sound::Number(0)));
}

#[test]
#[ignore = "needs ../shared"]
fn the_real_games_accept_their_own_robots() {
    for folder in ["game-data/d2-demo", "game-data/d1-shareware"] {
        let folder = shared(folder);
        let game = Game::open(&folder).unwrap();
        for info in game.robots() {
            let stats = game.tables.robots[&info.robot].stats();
            let stats = Stats { second_fire_wait: None, ..stats };
            assert_eq!(game.resolve_stats(&stats).err(), None, "robot {}", info.robot);
        }
    }
    let game = Game::open(&shared("game-data/d2-demo")).unwrap();
    assert_eq!(game.resolve_stats(&parse("see_sound = 'frog'").unwrap()).unwrap().see_sound, Some(Sound::Number(219)));
    assert!(game.resolve_stats(&parse("weapon = 7").unwrap()).unwrap_err()[0].reason.contains("ends the game"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_sharewares_tables_come_out_in_the_games_own_slots() {
    let folder = shared("game-data/d1-shareware");
    let tables = Game::open(&folder).unwrap().tables;
    let runs = [(0, 0, 0), (1, 2, 5), (4, 8, 21), (14, 10, 28), (17, 14, 39), (19, 17, 44), (20, 19, 54)];
    for (robot, model, first_entry) in runs {
        assert_eq!(tables.robot(robot).map(|found| found.1), Some(model));
        assert_eq!(tables.models[&model].texture_run().start, first_entry);
    }
    let is_animated =
        |entry: &usize| tables.surroundings.animations.iter().any(|it| it.0 as u16 == tables.texture_list[entry]);
    assert_eq!(Vec::from_iter((0..59).filter(is_animated)), [40, 44, 46, 49, 51, 56, 58]);
    assert_eq!((tables.robots.len(), tables.robots[&1].stats().strength), (24, Some(80.0)));
}
