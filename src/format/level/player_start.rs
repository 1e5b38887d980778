//! Moves the player's start to where a robot can be seen.

use glam::DVec3;

use super::mine::{self, Segment};
use super::{PLAYER_OBJECT, Population};
use crate::format::bytes::{FormatError, Reader, Writer};
use crate::format::robot::ROBOT_OBJECT;
use crate::model::{Fix, FixVec};

/// Where an object's segment, position, orientation and radius start, and where it has its previous position.
const PLACE_AT: usize = 6;
const PREVIOUS_POSITION_AT: usize = 64;
/// The player stands about this many units further from a robot than twice its radius.
const CLEARANCE: f64 = 16.0;

/// The level with the player facing the first placed robot of this number. None if the level places no such robot.
pub fn with_player_beside(level: &[u8], robot: usize) -> Result<Option<Vec<u8>>, FormatError> {
    let (_, objects) = Population::read_with_offsets(level)?;
    let find =
        |kind: u8, id: usize| objects.iter().copied().find(|&at| level[at] == kind && usize::from(level[at + 1]) == id);
    let (Some(player_at), Some(robot_at)) = (find(PLAYER_OBJECT, 0), find(ROBOT_OBJECT, robot)) else {
        return Ok(None);
    };
    let segments = mine::read(level)?;
    let mut reader = Reader::new(level).at(robot_at + PLACE_AT);
    let (home, position, [_, up, forward], radius): (u16, FixVec, [FixVec; 3], Fix) = reader.read("a robot")?;
    let target = position.to_dvec3();

    let wanted = target + forward.to_dvec3() * (2.0 * radius.to_f64() + CLEARANCE);
    // The right distance matters most, and after that seeing the robot's front.
    let cost = |place: DVec3| 3.0 * (place.distance(target) - wanted.distance(target)).abs() + place.distance(wanted);
    let best = places_in_sight(&segments, home.into()).into_iter().min_by(|a, b| cost(a.1).total_cmp(&cost(b.1)));
    let (segment, place) = best.ok_or_else(|| reader.fault("a robot is in a segment that the mine does not have"))?;

    let ahead = (target - place).normalize_or(DVec3::Z);
    let right = up.to_dvec3().cross(ahead).try_normalize().unwrap_or_else(|| ahead.any_orthonormal_vector());
    let mut moved = level.to_vec();
    let mut overwrite = |at: usize, writer: &mut Writer| moved[at..at + writer.0.len()].copy_from_slice(&writer.0);
    let vectors = [place, right, ahead.cross(right), ahead].map(FixVec::nearest);
    overwrite(player_at + PLACE_AT, Writer::default().put(&(segment as u16, vectors)));
    overwrite(player_at + PREVIOUS_POSITION_AT, Writer::default().put(&FixVec::nearest(place)));
    Ok(Some(moved))
}

/// Places well inside a segment and its open neighbours, each with the number of its segment.
fn places_in_sight(segments: &[Segment], home: usize) -> Vec<(usize, DVec3)> {
    let neighbours = segments.get(home).into_iter().flat_map(|segment| segment.open_neighbours.iter().copied());
    let mut places = Vec::new();
    for number in neighbours.chain([home]) {
        let Some(Segment { corners, .. }) = segments.get(number) else { continue };
        let centre = corners.iter().sum::<DVec3>() / corners.len() as f64;
        places.push((number, centre));
        if number == home {
            places.extend(corners.iter().map(|corner| (number, centre.lerp(*corner, 0.4))));
        }
    }
    places
}
