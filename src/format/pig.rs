//! PIG: the game's bitmaps. From version 1.4 on, Descent 1's also holds the tables that Descent 2 keeps in a HAM.

use super::bitmap::{Bitmap, Header};
use super::bytes::{FormatError, Reader};
use super::ham::{
    CLIP_SIZE, EFFECT_SIZE, Lists, PLAYER_SHIP_SIZE, POWERUP_SIZE, Reactor, Surroundings, animation, shown_clips,
    shown_powerups,
};
use super::model_data;
use super::palette::Palette;
use super::polymodel::ModelEntry;
use super::robot::Descent1Robot;
use super::sounds;
use super::weapon::{Weapon, WeaponRecord};
use crate::model::{FixVec, Rgb555};

/// How Descent 2's PIG starts. Descent 1's has no signature.
pub const SIGNATURE: &[u8] = b"PPIG";

/// Descent 1's PIG starts with a count of bitmaps if that number is below this, and else with its directory's offset.
const MOST_BITMAPS: u32 = 65536;
const SOUNDS_AT: usize = 22408;
const CLIPS_AT: usize = 22912;
const EFFECTS_AT: usize = 28652;
const ROBOTS_AT: usize = 38440;
const JOINTS_AT: usize = 53024;
const WEAPONS_AT: usize = 57828;
const POWERUPS_AT: usize = 61282;
const MODELS_AT: usize = 61750;
/// The bytes between the model data and the directory, with the five more gauges that the Macintosh has.
const MACINTOSH_TAIL: usize = 6650;
const MACINTOSH_SHAREWARE_SIZE: usize = 2_714_487;
/// The sizes of the Macintosh's PIGs of Descent 2 and its demo, by which the game too knows them.
const MACINTOSH_DESCENT2_SIZES: [usize; 6] = [5_013_035, 4_909_916, 4_969_035, 4_929_684, 4_923_425, 4_832_403];
/// The sizes of the PIGs of Descent's registered version 1.0, which like the shareware's hold no tables.
const FIRST_REGISTERED_SIZES: [usize; 2] = [4_520_145, 7_640_220];
const REACTOR_OBJECT: u8 = 4;

/// A PIG of either game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pig {
    /// Bitmap number 1 comes first.
    pub bitmaps: Vec<Bitmap>,
    /// Descent 1's tables. Flat colours in these models are palette indices: see [`with_rgb_colours`].
    pub tables: Option<(Lists, Surroundings)>,
    /// Whether it is of Descent's registered version 1.0.
    pub is_first_registered: bool,
}

impl Pig {
    /// Reads a PIG of either game.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        if bytes.starts_with(SIGNATURE) {
            reader.signature(SIGNATURE, "a PIG")?;
            reader.version(&[2], "a PIG")?;
            let mut bitmaps = Bitmap::read_all(reader.list("the directory")?, &reader)?;
            bitmaps.iter_mut().for_each(|bitmap| bitmap.swapped = MACINTOSH_DESCENT2_SIZES.contains(&bytes.len()));
            return Ok(Self { bitmaps, ..Self::default() });
        }
        let first: u32 = reader.clone().read("the header")?;
        if first < MOST_BITMAPS {
            return Ok(Self {
                bitmaps: descent1_directory(reader, bytes.len() == MACINTOSH_SHAREWARE_SIZE)?.0,
                tables: None,
                is_first_registered: FIRST_REGISTERED_SIZES.contains(&bytes.len()),
            });
        }
        let (lists, surroundings, macintosh) = descent1_tables(&reader.section(first as usize, "Descent 1's tables")?)?;
        let (bitmaps, samples) = descent1_directory(reader, macintosh)?;
        Ok(Self {
            bitmaps,
            tables: Some((lists, Surroundings { samples, ..surroundings })),
            is_first_registered: false,
        })
    }
}

/// The bitmaps, and the names of the samples.
fn descent1_directory(mut reader: Reader, swapped: bool) -> Result<(Vec<Bitmap>, Vec<String>), FormatError> {
    let bitmaps = reader.count("the bitmaps")?;
    let sounds = reader.count("the sounds")?;
    let entry = |(name, [frame, width, height, flags, average], offset): ([u8; 8], [u8; 5], u32)| {
        (Header { name, frame: frame & 127, width, height, high_bits: frame >> 7, flags, average }, offset)
    };
    let directory = reader.many(bitmaps, "the directory")?.into_iter().map(entry).collect();
    let samples = sounds::names(&mut reader, sounds)?;
    let bitmaps = Bitmap::read_all(directory, &reader)?.into_iter().map(|bitmap| Bitmap { swapped, ..bitmap });
    Ok((bitmaps.collect(), samples))
}

/// Reads Descent 1's tables, and says whether they are those of the Macintosh version.
fn descent1_tables(file: &Reader) -> Result<(Lists, Surroundings, bool), FormatError> {
    let effects = file.at(EFFECTS_AT).raw_list(EFFECT_SIZE, "the effects")?;
    let robots = file.at(ROBOTS_AT).list::<Descent1Robot>("the robots")?.into_iter().map(Into::into).collect();
    let joints = file.at(JOINTS_AT).list("the joints")?;
    let mut reader = file.at(MODELS_AT);
    let mut models = ModelEntry::read_unlinked(&mut reader)?;
    let macintosh = reader.rest().len() == MACINTOSH_TAIL;
    reader.take(2 * if macintosh { 85 } else { 80 }, "the gauges")?;
    ModelEntry::read_links(&mut models, 85, &mut reader)?;
    let bitmap_slots = reader.many(210, "the bitmap slots")?;
    let texture_list = reader.many(210, "the texture list")?;
    let ship: i32 = reader.clone().read("the player's ship")?;
    reader.take(PLAYER_SHIP_SIZE + 4 + 8 + 500 + 4, "the player's ship")?;
    let types = reader.take(100, "the objects")?;
    let ids = reader.take(100, "the objects")?;
    reader.take(400, "the objects")?;
    let (ship_colours, gun_count, points, directions): (u32, u32, [FixVec; 4], [FixVec; 4]) =
        reader.read("the reactor")?;
    let padded = |four: [FixVec; 4]| std::array::from_fn(|gun| four.get(gun).copied().unwrap_or_default());
    let reactor = types.iter().position(|&kind| kind == REACTOR_OBJECT).map(|object| Reactor {
        model: ids[object].into(),
        gun_count: gun_count.min(4),
        gun_points: padded(points),
        gun_directions: padded(directions),
    });
    let weapons = file.at(WEAPONS_AT).raw_list(115, "the weapons")?;
    let surroundings = Surroundings {
        animations: effects.records().filter_map(animation).collect(),
        ship_colours: Some(ship_colours as usize),
        reactors: Vec::from_iter(reactor),
        ship: ship.try_into().ok(),
        weapons: weapons.records().map(Weapon::of_descent1).collect(),
        weapon_records: weapons.records().map(WeaponRecord::of_descent1).enumerate().collect(),
        powerups: shown_powerups(file.at(POWERUPS_AT).raw_list(POWERUP_SIZE, "the powerups")?.records()),
        // The count of clips may be 0 though the table is filled.
        clips: shown_clips(file.at(CLIPS_AT).take(70 * CLIP_SIZE, "the clips")?.chunks(CLIP_SIZE)),
        sounds: file.at(SOUNDS_AT).take(250, "the sounds")?.to_vec(),
        ..Surroundings::default()
    };
    Ok((Lists { robots, joints, models, bitmap_slots, texture_list }, surroundings, macintosh))
}

/// A model of Descent 1's PIG or of an HX1, with its flat colours turned from palette indices into RGB555.
pub fn with_rgb_colours(entry: ModelEntry, palette: &Palette) -> ModelEntry {
    recoloured(entry, |index| Rgb555::from_srgb(palette.colour(index as u8)).0)
}

/// A model with its flat colours turned from RGB555 into palette indices, as Descent 1 stores them.
pub fn with_indexed_colours(entry: ModelEntry, palette: &Palette) -> ModelEntry {
    recoloured(entry, |colour| palette.nearest(Rgb555(colour)).into())
}

/// Changes every flat colour. Model data that cannot be decoded stays as it is, and is reported when it is opened.
fn recoloured(mut entry: ModelEntry, change: impl Fn(u16) -> u16) -> ModelEntry {
    const PAINT_AT: usize = 28;
    let Ok((program, _)) = model_data::decode(&entry.to_model(0)) else { return entry };
    for polygon in program.polygons {
        if let crate::model::Paint::Colour(Rgb555(colour)) = polygon.paint {
            entry.data[polygon.byte + PAINT_AT..][..2].copy_from_slice(&change(colour).to_le_bytes());
        }
    }
    entry
}
