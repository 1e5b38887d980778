//! What is wrong with a mission as a whole, whoever made it.

use super::problems;
use crate::format::hog;
use crate::format::mission_file::AddedRobots;
use crate::game::Mission;
use crate::report::{Problem, listed, plain};

/// The faults of a mission's files that would end the game, or make it leave something out.
pub fn faults_of(mission: &Mission) -> Vec<Problem> {
    let mut found = Vec::new();
    let vham = plain(&mission.vham_name());
    let wanted = mission.description.as_ref().map(|file| &file.added_robots);
    match (wanted, &mission.vham) {
        (Some(AddedRobots::None), Some(_)) => {
            let message = format!("The game does not load {vham}, because the MN2 does not start with zname.");
            found.push(problems::UNLOADED_VHAM.problem(message));
        }
        (Some(AddedRobots::Namesake | AddedRobots::File(_)), None) if !mission.has_vertigo() => {
            let place = if mission.loose_file(&vham).is_some() { "only beside the HOG" } else { "not in the HOG" };
            let message = format!("The MN2 asks for {vham}, which is {place}. That ends the game.");
            found.push(problems::MISSING_VHAM.problem(message));
        }
        _ => {}
    }
    let missing =
        listed(mission.listed_levels().filter(|level| mission.level_bytes(level).is_none()).map(|it| plain(it)));
    if !missing.is_empty() {
        found.push(problems::MISSING_LEVEL.problem(format!("The mission lists {missing}, which it does not have.")));
    }
    let files = mission.hog.files().len();
    if files > hog::MAX_FILES {
        let message = format!("The HOG has {files} files, and DOS quits on more than {}.", hog::MAX_FILES);
        found.push(problems::FULL_HOG.problem(message));
    }
    found
}
