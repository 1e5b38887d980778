//! `bitmaps.tbl`: the text from which Descent 1's shareware builds its tables. It ships scrambled, as `bitmaps.bin`.

use std::collections::HashMap;

use super::hog::split_name;
use crate::report::plain;

/// What the table says about models.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// Each line that loads models, in order.
    pub things: Vec<Thing>,
}

/// A robot, a weapon, the ship or another object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thing {
    /// Its robot number. Robots that the shareware leaves out have numbers too.
    pub robot: Option<usize>,
    /// Whether it attacks by touch.
    pub melee: bool,
    /// The main one first.
    pub models: Vec<Model>,
}

/// A POF and its textures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    /// The POF's name in the HOG.
    pub file: String,
    /// How it belongs to the models before it.
    pub role: Role,
    /// Bitmap names. An animated texture is given by its animation's name.
    pub textures: Vec<String>,
}

/// Why a line names a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// For its own sake.
    Main,
    /// To be drawn from afar.
    Simpler,
    /// To break apart.
    Dying,
    /// To remain afterwards.
    Dead,
}

impl Table {
    /// Reads `bitmaps.bin`. Whatever is not about models is skipped.
    pub fn read_scrambled(bytes: &[u8]) -> Self {
        let letter =
            |&byte: &u8| char::from(if byte == b'\n' { byte } else { (byte.rotate_left(1) ^ 0xD3).rotate_left(1) });
        let text = bytes.iter().map(letter).collect::<String>().replace('\r', "").replace("\\\n", " ");
        let words = |line: &str| line.split(';').take(1).flat_map(str::split_whitespace).map(plain).collect::<Vec<_>>();
        let lines: Vec<Vec<String>> = text.lines().map(words).filter(|line| !line.is_empty()).collect();
        let effects = effects(&lines);
        let (mut things, mut robots) = (Vec::new(), 0..);
        for line in &lines {
            let robot = (line[0].trim_start_matches('@') == "$ROBOT").then(|| robots.next()).flatten();
            if ["$ROBOT", "$OBJECT", "$PLAYER_SHIP", "$WEAPON"].contains(&line[0].as_str()) {
                let melee = line.iter().any(|word| word == "attack_type=1");
                things.push(Thing { robot, melee, models: models(line, &effects) });
            }
        }
        Self { things }
    }
}

/// Each effect's animation is named on the line after its number.
fn effects(lines: &[Vec<String>]) -> HashMap<&str, &str> {
    let named = lines.windows(2).filter(|pair| pair[0][0] == "$ECLIP").filter_map(|pair| {
        Some((pair[0].iter().find_map(|word| word.strip_prefix("clip_num="))?, split_name(&pair[1][0]).0))
    });
    named.collect()
}

fn models(line: &[String], effects: &HashMap<&str, &str>) -> Vec<Model> {
    let mut models: Vec<Model> = Vec::new();
    for word in line.iter().take_while(|word| *word != "multi_textures") {
        let (key, value) = word.split_once('=').unwrap_or(("", word));
        let (stem, extension) = split_name(value);
        let texture = match value.strip_prefix('%') {
            Some(effect) => Some(effects.get(effect).copied().unwrap_or(value)),
            None => (key.is_empty() && extension.eq_ignore_ascii_case("bbm")).then_some(stem),
        };
        if extension.eq_ignore_ascii_case("pof") {
            let role = match key {
                "simple_model" => Role::Simpler,
                "dying_pof" => Role::Dying,
                "dead_pof" => Role::Dead,
                _ => Role::Main,
            };
            // The ship's wreck shares the ship's textures.
            let textures =
                models.first().filter(|_| role == Role::Dying).map_or(Vec::new(), |ship| ship.textures.clone());
            models.push(Model { file: value.into(), role, textures });
        } else if let Some((texture, model)) = texture.zip(models.last_mut()) {
            model.textures.push(texture.into());
            model.textures.truncate(crate::model::limits::TEXTURES);
        }
    }
    models
}
