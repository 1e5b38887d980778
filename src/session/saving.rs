//! Saving and exporting, and what to ask first where that would lose something.

use std::path::{Path, PathBuf};

use super::state::{Session, Stamp, name_of};
use crate::edit::{Document, Revision};
use crate::files::{self, ExportError, Exported, FileError, Format, Pick};
use crate::format::project::Choices;
use crate::model::Robot;
use crate::report::Progress;

/// What saving to the robot's own file takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SavePlan {
    /// It has no file that Matcen can save to.
    ChoosePath,
    /// Nothing would be lost.
    Write(PathBuf),
    /// The user must agree first.
    Ask {
        /// The file.
        path: PathBuf,
        /// Whether another program has changed it.
        is_changed: bool,
        /// A sentence on each thing that its format cannot hold.
        losses: Vec<String>,
    },
}

/// The outcome of writing the robot.
pub struct Written {
    /// Where it was to go.
    pub path: PathBuf,
    /// What was written, or why nothing was.
    pub result: Result<Exported, ExportError>,
    /// What was saved, if that file is to become the robot's own.
    saved: Option<(Revision, Choices)>,
}

impl Session {
    /// What saving takes now.
    pub fn save_plan(&self, document: &Document) -> SavePlan {
        let own = self.file.path.clone().and_then(|path| Some((Format::of(&path).ok()?, path)));
        let Some((format @ (Format::Project | Format::Pol | Format::Pof), path)) = own else {
            return SavePlan::ChoosePath;
        };
        let is_changed = Stamp::of(&path).is_some_and(|now| Some(now) != self.file.stamp);
        let losses = if format == Format::Project { Vec::new() } else { losses(&document.committed().robot, format) };
        if is_changed || !losses.is_empty() {
            SavePlan::Ask { path, is_changed, losses }
        } else {
            SavePlan::Write(path)
        }
    }

    /// The work of writing the robot in the format that `path` names. With `is_save`, that becomes its own file.
    pub fn writing(
        &mut self,
        document: &Document,
        path: &Path,
        is_save: bool,
    ) -> impl FnOnce(&Progress) -> Written + Send + use<> {
        let options = if self.aim_at(path) { self.mission_options(document) } else { self.export_options(document) };
        let is_scene = self.link.as_ref().is_some_and(|link| link.is_to(path));
        let robot = document.committed().robot.clone();
        let path = path.to_path_buf();
        let saved = is_save.then(|| (document.committed_revision(), self.comparable_choices(document)));
        move |progress| {
            let reason =
                "the robot came from that scene, and holds only what Matcen takes from it. Give it another name";
            let result = match is_scene {
                true => Err(FileError::new(&path, reason).into()),
                false => files::export(&robot, &path, &options, progress),
            };
            Written { path, result, saved }
        }
    }

    /// Notes what was written.
    pub fn take_written(&mut self, document: &mut Document, written: &Written) {
        let (path, Ok(exported)) = (&written.path, &written.result) else { return };
        if Format::of(path) == Ok(Format::VHam) {
            self.added = exported.number.map(|number| (path.clone(), number));
        }
        if let Some((revision, choices)) = written.saved.clone() {
            document.set_saved(Some(revision));
            let identity = Pick::default().identity(path);
            // A robot that is saved under another name is another robot.
            if self.file.identity.replace(identity.clone()).is_some_and(|old| old != identity) {
                self.added = None;
            }
            (self.file.name, self.file.stamp) = (name_of(path), Stamp::of(path));
            (self.file.path, self.file.choices) = (Some(path.clone()), choices);
        }
    }
}

/// What a POL or POF would lose of a robot.
fn losses(robot: &Robot, format: Format) -> Vec<String> {
    let is_pinned = robot.submodels.iter().any(|part| part.pinned_plane.is_some());
    let always = [
        "It keeps no names of submodels or materials.",
        "It keeps chunks only as compiled: cut, and without buried surface.",
    ];
    let lines =
        always.into_iter().chain(is_pinned.then_some("It does not keep which planes are pinned.")).map(String::from);
    lines.chain(files::losses(robot, format).map(|problem| problem.message)).collect()
}
