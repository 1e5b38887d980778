//! `bitmaps.tbl`: the text from which Descent 1's shareware builds its tables. It ships scrambled, as `bitmaps.bin`.

use std::ops::Range;

use super::hog::split_name;
use crate::model::{Loot, LootKind, PerDifficulty, Sound, Stats, WeaponId};
use crate::report::plain;

/// The table's lines, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table(pub Vec<Line>);

/// One line of the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its first word, such as `$ROBOT`.
    pub command: String,
    /// Whether the shareware leaves it out. It still takes its number.
    pub left_out: bool,
    /// The other words: names of files, and `key=value`.
    pub words: Vec<String>,
}

/// A texture that a line names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texture<'a> {
    /// A bitmap, by name.
    Still(&'a str),
    /// An effect, by its clip number.
    Animated(&'a str),
}

/// A POF that a line names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model<'a> {
    /// Its name in the HOG.
    pub file: &'a str,
    /// How it belongs to the line's other models.
    pub role: Role,
    /// Its run of the line's textures.
    pub textures: Range<usize>,
}

/// Why a line names a model. The game loads them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It is the object itself.
    Main,
    /// It is drawn in place of the main model from afar.
    Simpler,
    /// It is drawn inside a weapon's main model.
    Inner,
    /// It breaks apart when the object dies.
    Dying,
    /// It remains after the object has died.
    Dead,
}

/// What a line loads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Loaded<'a> {
    /// The textures, each of which takes the next entry of the texture list.
    pub textures: Vec<Texture<'a>>,
    /// The models, each of which takes the next model slot.
    pub models: Vec<Model<'a>>,
    /// Where the multiplayer ships' colours start among the textures.
    pub ship_colours: Option<usize>,
}

impl Table {
    /// Reads `bitmaps.bin`.
    pub fn read_scrambled(bytes: &[u8]) -> Self {
        let letter =
            |&byte: &u8| char::from(if byte == b'\n' { byte } else { (byte.rotate_left(1) ^ 0xD3).rotate_left(1) });
        let text = bytes.iter().map(letter).collect::<String>().replace('\r', "").replace("\\\n", " ");
        let line = |line: &str| {
            let mut words = line.split(';').take(1).flat_map(str::split_whitespace).map(plain);
            let first = words.next()?;
            let command = first.trim_start_matches('@').to_owned();
            Some(Line { left_out: first.starts_with('@'), command, words: words.collect() })
        };
        Self(text.lines().filter_map(line).collect())
    }

    /// The lines with that command that the shareware reads.
    pub fn lines<'a>(&'a self, command: &'a str) -> impl Iterator<Item = &'a Line> {
        self.0.iter().filter(move |line| line.command == command && !line.left_out)
    }

    /// The name of an effect's animation, which stands on the line after its number.
    pub fn animation(&self, clip: &str) -> Option<&str> {
        let is_it = |pair: &&[Line]| pair[0].command == "$ECLIP" && pair[0].value("clip_num") == Some(clip);
        self.0.windows(2).find(is_it).map(|pair| split_name(&pair[1].command).0)
    }

    /// The statistics of robot `number`, whose `$ROBOT` is `line`. What a line leaves out has the game's default.
    pub fn stats(&self, number: usize, line: &Line) -> Stats {
        let real = |key: &str, default: f64| line.value(key).and_then(|text| text.parse().ok()).unwrap_or(default);
        let whole = |key: &str, default: i16| real(key, default.into()) as i16;
        let sound = |key: &str, default: i16| Some(Sound::Number(whole(key, default)));
        let mind = self.lines("$ROBOT_AI").find(|line| line.words.first() == Some(&number.to_string()));
        let numbers: Vec<f64> = mind.iter().flat_map(|line| &line.words[1..]).flat_map(|word| word.parse()).collect();
        let five = |place: usize| numbers.as_chunks().0.get(place).copied().map(PerDifficulty);
        Stats {
            strength: Some(real("strength", 10.0)),
            mass: Some(real("mass", 4.0)),
            drag: Some(real("drag", 0.5)),
            score: Some(whole("score_value", 1000).into()),
            cloak: Some(whole("cloak_type", 0) == 1),
            melee: Some(whole("attack_type", 0) != 0),
            weapon: Some(WeaponId::Number(whole("weapon_type", 0))),
            boss: Some(whole("boss", 0).into()),
            drop: Some(Loot {
                kind: if whole("contains_type", 0) == 0 { LootKind::Powerup } else { LootKind::Robot },
                id: whole("contains_id", 0) as u8,
                count: whole("contains_count", 0) as u8,
                chance: real("contains_prob", 0.0) * 100.0 / 16.0,
            }),
            hit_explosion: Some(whole("exp1_vclip", -1).into()),
            death_explosion: Some(whole("exp2_vclip", -1).into()),
            hit_sound: sound("exp1_sound", -1),
            death_sound: sound("exp2_sound", -1),
            see_sound: sound("see_sound", 170),
            attack_sound: sound("attack_sound", 171),
            claw_sound: sound("claw_sound", 190),
            field_of_view: five(0),
            fire_wait: five(1),
            burst: five(2),
            turn_time: five(3),
            speed: five(6),
            circling_distance: five(7),
            evasion: five(8),
            ..Stats::default()
        }
    }
}

impl Line {
    /// The last value given for a key.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.words.iter().rev().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    /// Its models and textures.
    pub fn loaded(&self) -> Loaded<'_> {
        let mut loaded = Loaded::default();
        for word in &self.words {
            let (key, value) = word.split_once('=').unwrap_or(("", word));
            let (stem, extension) = split_name(value);
            let next = loaded.textures.len();
            if word == "multi_textures" {
                loaded.ship_colours = Some(next);
            } else if extension.eq_ignore_ascii_case("pof") {
                let role = match key {
                    "simple_model" => Role::Simpler,
                    "weapon_pof_inner" => Role::Inner,
                    "dying_pof" => Role::Dying,
                    "dead_pof" => Role::Dead,
                    _ => Role::Main,
                };
                loaded.models.push(Model { file: value, role, textures: next..next });
            } else if key.is_empty() && (extension.eq_ignore_ascii_case("bbm") || value.starts_with('%')) {
                loaded.textures.push(value.strip_prefix('%').map_or(Texture::Still(stem), Texture::Animated));
                let owner = loaded.models.iter_mut().rfind(|model| !model.role.shares_textures());
                if let Some(model) = owner.filter(|_| loaded.ship_colours.is_none()) {
                    model.textures.end = next + 1;
                }
            }
        }
        loaded.models.sort_by_key(|model| model.role);
        let main = loaded.models.first().map(|main| main.textures.clone()).unwrap_or_default();
        for model in loaded.models.iter_mut().filter(|model| model.role.shares_textures()) {
            model.textures = main.clone();
        }
        loaded
    }
}

impl Role {
    /// Whether the model is drawn with the main model's run.
    fn shares_textures(self) -> bool {
        matches!(self, Self::Inner | Self::Dying)
    }
}
