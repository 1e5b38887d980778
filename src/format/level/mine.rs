//! The shape of a level's mine: its segments, and the open sides between them.

use glam::DVec3;

use super::SIGNATURE;
use crate::format::bytes::{FormatError, Reader};
use crate::model::FixVec;

/// The file version of the Descent 2 demo, which has a segment's fields in another order.
const DEMO_VERSION: i32 = 5;
const LAST_VERSION: i32 = 8;
/// The game's limit, by which a mine of another layout is told from a large one.
const MOST_SEGMENTS: u16 = 9000;
const HAS_PURPOSE: u8 = 1 << 6;
const HAS_OVERLAY: u16 = 1 << 15;
const NO_WALL: u8 = 255;

/// One of the boxes that a mine is made of.
pub(super) struct Segment {
    pub corners: [DVec3; 8],
    /// The segments that it opens into with no door or grate between.
    pub open_neighbours: Vec<usize>,
}

/// Reads the mine of a level of the full Descent 1, of Descent 2 or of its demo.
pub(super) fn read(level: &[u8]) -> Result<Vec<Segment>, FormatError> {
    const WHAT: &str = "the mine";
    let mut header = Reader::new(level);
    header.signature(SIGNATURE, "a level")?;
    let (version, mine_at): (i32, u32) = header.read("the header")?;
    let mut reader = header.at(mine_at as usize);
    let (_, vertex_count, segment_count): (u8, u16, u16) = reader.read(WHAT)?;
    if version > LAST_VERSION || !(1..=MOST_SEGMENTS).contains(&segment_count) {
        return Err(reader.fault("its mine has the layout of D2X-XL or of Descent's shareware"));
    }
    let vertices: Vec<FixVec> = reader.many(vertex_count.into(), WHAT)?;
    (0..segment_count).map(|_| read_segment(&mut reader, version, &vertices)).collect()
}

fn read_segment(reader: &mut Reader, version: i32, vertices: &[FixVec]) -> Result<Segment, FormatError> {
    const WHAT: &str = "a segment";
    let mask: u8 = reader.read(WHAT)?;
    let purpose_size = if mask & HAS_PURPOSE != 0 { 4 } else { 0 };
    let mut neighbours = [-1i16; 6];
    let mut read_neighbours = |reader: &mut Reader| {
        let mut sides = neighbours.iter_mut().enumerate().filter(|(side, _)| mask >> side & 1 == 1);
        sides.try_for_each(|(_, neighbour)| reader.read(WHAT).map(|number| *neighbour = number))
    };
    let numbers: [u16; 8];
    if version == DEMO_VERSION {
        reader.take(purpose_size, WHAT)?;
        numbers = reader.read(WHAT)?;
        read_neighbours(reader)?;
    } else {
        read_neighbours(reader)?;
        numbers = reader.read(WHAT)?;
        reader.take(if version <= 1 { purpose_size } else { 0 }, WHAT)?;
    }
    let light_size = if version <= DEMO_VERSION { 2 } else { 0 };
    reader.take(light_size, WHAT)?;

    let wall_mask: u8 = reader.read(WHAT)?;
    let mut has_wall = [false; 6];
    for side in (0..6).filter(|side| wall_mask >> side & 1 == 1) {
        has_wall[side] = reader.read::<u8>(WHAT)? != NO_WALL;
    }
    for _ in (0..6).filter(|&side| neighbours[side] == -1 || has_wall[side]) {
        let overlay_size = if reader.read::<u16>(WHAT)? & HAS_OVERLAY != 0 { 2 } else { 0 };
        reader.take(overlay_size + 24, WHAT)?;
    }
    if numbers.iter().any(|&number| usize::from(number) >= vertices.len()) {
        return Err(reader.fault("a segment names a vertex that the mine does not have"));
    }
    let open = (0..6).filter(|&side| !has_wall[side]).filter_map(|side| neighbours[side].try_into().ok());
    Ok(Segment {
        corners: numbers.map(|number| vertices[usize::from(number)].to_dvec3()),
        open_neighbours: open.collect(),
    })
}
