//! Merges a whole robot into an HXM or a V-HAM, and into the POG beside it.

use std::path::{Path, PathBuf};

use super::export::Files;
use super::{ExportError, ExportOptions, Exported, FileError, kinds};
use crate::format::FormatError;
use crate::format::hxm::Hxm;
use crate::format::pog::Pog;
use crate::format::vham::{VHam, slots};
use crate::game::{Game, Patch, Target, find_file, joint_slots_of};
use crate::model::{Robot, StoredModel};
use crate::report::{Problem, Progress, either};

/// An existing file to merge into, or else an empty one.
fn existing<T: Default>(path: &Path, read: fn(&[u8]) -> Result<T, FormatError>) -> Result<T, FileError> {
    if path.metadata().map_or(true, |file| file.is_file() && file.len() == 0) {
        return Ok(T::default());
    }
    let explained =
        |error: FileError| FileError::new(path, format!("it exists and cannot be merged into: {}", error.reason));
    FileError::parse(path, read).map_err(explained)
}

/// The POG that goes with a file: the one that is there in any letter case, or else one in that file's case.
fn pog_beside(path: &Path) -> PathBuf {
    let is_upper = path.extension().is_some_and(|end| end == end.to_ascii_uppercase());
    let own = path.with_extension(if is_upper { "POG" } else { "pog" });
    find_file(path.parent().unwrap_or(path), &own.file_name().unwrap_or_default().to_string_lossy()).unwrap_or(own)
}

/// The POG goes first: bitmaps that nothing uses yet are harmless, and a model without its bitmaps is not.
fn with_pog(path: &Path, bytes: Vec<u8>, (old, new): (&Pog, &Pog)) -> Files {
    (old != new).then(|| (pog_beside(path), new.write())).into_iter().chain([(path.into(), bytes)]).collect()
}

pub(super) fn hxm(
    out: &mut Exported,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Files, ExportError> {
    let game = &options.game;
    let old = Patch { hxm: existing(path, Hxm::read)?, pog: existing(&pog_beside(path), Pog::read)? };
    let unnamed = || {
        let hosts = either(game.hosts(&old, &out.robot));
        let offer =
            if hosts.is_empty() { "and the game's folder with --game".into() } else { format!("such as {hosts}") };
        FileError::new(path, format!("an HXM replaces one of the game's robots; name it with --robot N, {offer}"))
    };
    let number = options.robot.ok_or_else(unnamed)?;
    let radius = options.radius_of(number).map_err(|reason| FileError::new(path, reason))?;
    let model = out.compile_to_replace((number, radius), &old, options, progress)?;
    let new = out.install(game, &old, &model, &options.target(number))?;
    Ok(with_pog(path, new.hxm.write(), (&old.pog, &new.pog)))
}

impl Exported {
    pub(super) fn install(
        &mut self,
        game: &Game,
        patch: &Patch,
        model: &StoredModel,
        target: &Target,
    ) -> Result<Patch, ExportError> {
        let (patch, problems) =
            game.replace(patch, &self.robot, model, target).map_err(|error| self.refused(*error))?;
        let slot = game.tables.robot(target.robot).and_then(|(_, slot)| patch.hxm.models.get(slot));
        self.robot.first_texture = slot.map_or(0, |model| model.texture_run().start as u16);
        self.number = Some(target.robot);
        // A mission has many levels, with the same things to say about each.
        let fresh: Vec<Problem> = problems.into_iter().filter(|problem| !self.problems.contains(problem)).collect();
        self.problems.extend(fresh);
        Ok(patch)
    }
}

pub(super) fn vham(
    out: &mut Exported,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Files, ExportError> {
    let game = &options.game;
    let (mut vham, old_pog) = (existing(path, VHam::read)?, existing(&pog_beside(path), Pog::read)?);
    let unarmed = Robot { guns: Vec::new(), ..out.robot.clone() };
    let pattern = options.robot.or(game.hosts(&Patch::default(), &unarmed).first().copied()).unwrap_or(0);
    Game::clone(game).with_vham(&vham).radius_of(pattern).map_err(|reason| FileError::new(path, reason))?;
    let has_room = |robot: &Robot| vham.lists.joints.len() + joint_slots_of(robot) <= slots::JOINTS.len();
    let bitmaps = Game::clone(game).with_vham(&vham).bitmaps_to_add(&old_pog);
    let (model, mut pog) = (out.compile_to_add(has_room, bitmaps, options, progress)?, old_pog.clone());
    let added = game.add((&mut vham, &mut pog), &out.robot, &model, &options.target(pattern));
    let (number, problems) = added.map_err(|error| out.refused(*error))?;
    let written = Game::default().with_vham(&vham).tables.robot_model(number);
    out.robot.first_texture = written.map_or(0, |model| model.polymodel.first_texture);
    out.number = Some(number);
    out.problems.extend(problems);
    let pog_advice =
        if pog == Pog::default() { "" } else { " Put the POG in its HOG once for each level, under the level's name." };
    out.problems.push(kinds::LEVEL_FILES.problem(format!(
        "The new robot is number {number}, with robot {pattern}'s sounds and other fields. \
         Name the V-HAM after the mission, and start the MN2 with zname instead of name.{pog_advice}"
    )));
    Ok(with_pog(path, vham.write(), (&old_pog, &pog)))
}
