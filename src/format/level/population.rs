//! Who is in a level: its placed robots, its generators and its reactors.
//!
//! It goes by the file's offsets and skips the mine, whose layout differs most between versions. That reads the levels
//! of both games, of their demos and of D2X-XL.

use super::{GAME_SIGNATURE, REACTOR_OBJECT, SIGNATURE};
use crate::format::bytes::{FormatError, Reader};
use crate::format::robot::ROBOT_OBJECT;

/// Where the game header has the offset and count of the objects, and of the generators.
const OBJECTS_AT: usize = 35;
const GENERATORS_AT: usize = 107;
/// Only D2X-XL reads levels of this file version or a later one.
const FIRST_XL_VERSION: i32 = 9;

/// What a level holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Population {
    /// The robots that are there from the start.
    pub placed: Vec<Placed>,
    /// The robots that each generator makes.
    pub generators: Vec<Vec<usize>>,
    /// Each reactor's number in the game's table.
    pub reactors: Vec<usize>,
    /// Whether it is a level of D2X-XL, whose triggers can spawn any robot.
    pub has_spawning_triggers: bool,
}

/// A robot that a level places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    /// Its number.
    pub robot: usize,
    /// What it leaves behind.
    pub drop: Drop,
}

/// What a level says that one robot drops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drop {
    /// Whatever its record says.
    Usual,
    /// A powerup, whatever its record says.
    Powerup,
    /// Robots of this number, whatever its record says.
    Robot(usize),
}

/// The versions of a level's two headers.
#[derive(Clone, Copy)]
struct Versions {
    file: i32,
    game: u16,
}

impl Population {
    /// Reads a level of either game.
    pub fn read(level: &[u8]) -> Result<Self, FormatError> {
        Ok(Self::read_with_offsets(level)?.0)
    }

    /// Reads a level, and also returns where in the file each of its objects starts.
    pub(super) fn read_with_offsets(level: &[u8]) -> Result<(Self, Vec<usize>), FormatError> {
        let mut reader = Reader::new(level);
        reader.signature(SIGNATURE, "a level")?;
        let (file, _mine, game_at): (i32, u32, u32) = reader.read("the header")?;
        let header = reader.at(game_at as usize);
        let (signature, game): (u16, u16) = header.clone().read("the game header")?;
        if signature != GAME_SIGNATURE {
            return Err(header.fault("the level's game header is not where its file header says"));
        }
        let table = |at: usize, what: &str| -> Result<(Reader, i32), FormatError> {
            let (offset, count): (i32, i32) = header.at(header.position().saturating_add(at)).read(what)?;
            Ok(usize::try_from(offset).map_or((header.clone(), 0), |offset| (header.at(offset), count)))
        };
        let mut population = Self { has_spawning_triggers: file >= FIRST_XL_VERSION, ..Self::default() };
        let versions = Versions { file, game };
        let (mut objects, count) = table(OBJECTS_AT, "the table of objects")?;
        let mut offsets = Vec::new();
        for _ in 0..count {
            offsets.push(objects.position());
            population.read_object(&mut objects, versions)?;
        }
        let (mut generators, count) = table(GENERATORS_AT, "the table of generators")?;
        for _ in 0..count {
            population.generators.push(read_generator(&mut generators, versions)?);
        }
        Ok((population, offsets))
    }

    fn read_object(&mut self, reader: &mut Reader, versions: Versions) -> Result<(), FormatError> {
        const WHAT: &str = "an object";
        let [kind, id, control, movement, drawn_as, _flags]: [u8; 6] = reader.read(WHAT)?;
        // D2X-XL has one more byte of flags.
        reader.take(70 + usize::from(versions.game > 37), WHAT)?;
        let [drop_kind, drop_id, drop_count]: [u8; 3] = reader.read(WHAT)?;
        reader
            .take(movement_size(movement) + control_size(control, versions) + drawing_size(drawn_as, versions), WHAT)?;
        let drop = match (drop_kind, drop_count.cast_signed()) {
            (_, ..=0) => Drop::Usual,
            (ROBOT_OBJECT, _) => Drop::Robot(drop_id.into()),
            _ => Drop::Powerup,
        };
        match kind {
            ROBOT_OBJECT => self.placed.push(Placed { robot: id.into(), drop }),
            // Descent 1 has one reactor, whatever the object says.
            REACTOR_OBJECT => self.reactors.push(if versions.file > 1 { id.into() } else { 0 }),
            _ => {}
        }
        Ok(())
    }
}

/// A generator has a bit for each robot: 32 in Descent 1, and 64 since.
fn read_generator(reader: &mut Reader, versions: Versions) -> Result<Vec<usize>, FormatError> {
    const WHAT: &str = "a generator";
    let robots = if versions.game < 27 { reader.read::<u32>(WHAT)?.into() } else { reader.read::<u64>(WHAT)? };
    reader.take(12, WHAT)?;
    Ok((0..64).filter(|robot| robots >> robot & 1 == 1).collect())
}

fn movement_size(movement: u8) -> usize {
    const PHYSICS: u8 = 1;
    const SPINNING: u8 = 3;
    match movement {
        PHYSICS => 64,
        SPINNING => 12,
        _ => 0,
    }
}

fn control_size(control: u8, versions: Versions) -> usize {
    const AI: u8 = 1;
    const EXPLOSION: u8 = 2;
    const WEAPON: u8 = 9;
    const POWERUP: u8 = 13;
    const LIGHT: u8 = 14;
    const WAYPOINT: u8 = 17;
    match control {
        AI if versions.game <= 25 => 24,
        AI => 20,
        EXPLOSION => 10,
        WEAPON => 8,
        POWERUP if versions.game < 25 => 0,
        POWERUP | LIGHT => 4,
        WAYPOINT => 12,
        _ => 0,
    }
}

fn drawing_size(drawn_as: u8, versions: Versions) -> usize {
    const MODEL: u8 = 1;
    const FIREBALL: u8 = 2;
    const HOSTAGE: u8 = 4;
    const POWERUP: u8 = 5;
    const MATERIALISING: u8 = 6;
    const WEAPON_CLIP: u8 = 7;
    // These three are D2X-XL's, and grew with its versions.
    const PARTICLES: u8 = 11;
    const LIGHTNING: u8 = 12;
    const SOUND: u8 = 13;
    let since = |version: i32| usize::from(versions.file >= version);
    match drawn_as {
        MODEL | MATERIALISING => 72,
        FIREBALL | HOSTAGE | POWERUP | WEAPON_CLIP => 9,
        PARTICLES => 29 + since(18) + since(19),
        LIGHTNING => 44 + since(19) + since(22) + 4 * since(23),
        SOUND => 44 + since(19),
        _ => 0,
    }
}
