//! Writes a robot in the format that a file's name asks for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::Format;
use super::losses::losses;
use super::problems;
use crate::build::{BuildError, CompiledRobot, FittedRobot, Output, Pipeline};
use crate::check;
use crate::format::disk::{self, FileError};
use crate::format::project::Workspace;
use crate::format::{gltf, pof, pol, project};
use crate::game::{Game, Preview};
use crate::mission::{self, Installed, LooseFile};
use crate::model::Robot;
use crate::report::{Problem, Progress};
use crate::storage::{Transaction, write_together};

/// What an export needs besides the robot and its [settings](Robot::settings).
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// The game that textures and slots refer to. For an HXM or V-HAM it must not have that file over it.
    pub game: Arc<Game>,
    /// The rules that the robot is held to, and the cache.
    pub check: check::Options,
    /// The robot's [identity](super::Opened::identity), by which an HXM or V-HAM knows it again.
    pub identity: Option<PathBuf>,
    /// What a project remembers for the editor.
    pub workspace: Workspace,
    /// Whether the user has agreed to replace the file. Otherwise a project or a foreign `.glb` is kept in a backup.
    pub may_replace: bool,
    /// DXX-Rebirth's program, if the user has named one. The export says if that program could not read the result.
    pub rebirth: Option<PathBuf>,
}

/// The outcome of an export.
#[derive(Clone, Debug)]
pub struct Exported {
    /// The robot as it went into the file.
    pub robot: ExportedRobot,
    /// The warnings and notes.
    pub problems: Vec<Problem>,
    /// The files that were written.
    pub files: Vec<PathBuf>,
}

/// A robot as each kind of file holds it.
#[derive(Clone, Debug)]
pub enum ExportedRobot {
    /// A project or a `.glb` holds it uncompiled.
    Editable(Box<FittedRobot>),
    /// A POL or a POF holds its model data.
    Model(Box<CompiledRobot>),
    /// An HXM or a V-HAM holds it in a slot of the game.
    InGame(Box<Installed>),
}

impl ExportedRobot {
    /// The robot, after the stages that its file needs.
    pub fn robot(&self) -> &Robot {
        match self {
            Self::Editable(fitted) => &fitted.robot,
            Self::Model(compiled) => &compiled.robot,
            Self::InGame(installed) => &installed.compiled.robot,
        }
    }

    /// Its model data and checks, unless it was written uncompiled.
    pub fn compiled(&self) -> Option<&CompiledRobot> {
        match self {
            Self::Editable(_) => None,
            Self::Model(compiled) => Some(compiled),
            Self::InGame(installed) => Some(&installed.compiled),
        }
    }

    /// Its slot in the game, if it has one.
    pub fn installed(&self) -> Option<&Installed> {
        if let Self::InGame(installed) = self { Some(installed) } else { None }
    }

    fn problems(&self) -> &[Problem] {
        match self {
            Self::Editable(fitted) => &fitted.problems,
            Self::Model(compiled) => &compiled.problems,
            Self::InGame(installed) => &installed.compiled.problems,
        }
    }
}

/// Writes a robot. An existing HXM, V-HAM or POG is merged into. On any failure every file stays as it was.
pub fn export(
    robot: &Robot,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Exported, BuildError> {
    let format = Format::of(path)?;
    let outcome = write_together(|transaction| {
        let written = write(robot, path, format, options, progress, transaction)?;
        progress.check()?;
        Ok(written)
    });
    let (written, files) = outcome.map_err(|error| match error {
        BuildError::Choice(choice) => FileError::advised(path, choice).into(),
        error => error,
    })?;
    let problems = written.problems().iter().cloned().chain(losses(written.robot(), format)).collect();
    Ok(Exported { robot: written, problems, files })
}

fn write(
    robot: &Robot,
    path: &Path,
    format: Format,
    options: &ExportOptions,
    progress: &Progress,
    transaction: &mut Transaction,
) -> Result<ExportedRobot, BuildError> {
    let game = &options.game;
    let check = &check::Options { pof: false, ..options.check.clone() };
    let pipeline = |output| Pipeline { game, output, check, progress };
    match format {
        Format::Hxm | Format::VHam => {
            let robot = pipeline(Output::Editable).as_modelled(robot)?;
            let identity = options.identity.as_deref();
            let file = LooseFile {
                path: &disk::in_any_case(path),
                identity,
                game,
                check,
                progress,
                rebirth: options.rebirth.as_deref(),
            };
            let write_file = if format == Format::Hxm { mission::write_hxm } else { mission::write_vham };
            Ok(ExportedRobot::InGame(write_file(&robot, &file, transaction)?.into()))
        }
        Format::Pol => {
            let compiled = pipeline(Output::Pol).build(robot)?;
            transaction.write(path.into(), pol::write(&compiled.model));
            Ok(ExportedRobot::Model(compiled.into()))
        }
        Format::Pof => {
            let compiled = pipeline(Output::Pof).build(robot)?;
            transaction.write(path.into(), pof::write(&compiled.model));
            Ok(ExportedRobot::Model(compiled.into()))
        }
        Format::Glb | Format::Project => {
            let mut fitted = pipeline(Output::Editable).fit(robot)?;
            BuildError::unless_sound(&fitted.problems)?;
            let bytes = if format == Format::Glb {
                let shown = game.show(&fitted.robot, Preview::Modelled);
                gltf::write(&fitted.robot, &Vec::from_iter(shown.iter().map(|shown| shown.image().cloned())))
            } else {
                let text = project::write_with_workspace(&fitted.robot, &options.workspace.clone().stored_in(path));
                text.map_err(|error| FileError::new(path, error))?.into_bytes()
            };
            if !options.may_replace {
                fitted.problems.extend(back_up_handiwork(path, &bytes, transaction)?);
            }
            transaction.write(path.into(), bytes);
            Ok(ExportedRobot::Editable(fitted.into()))
        }
    }
}

/// Keeps a copy of the file that `bytes` are about to replace, unless it is a `.glb` that Matcen could write again.
fn back_up_handiwork(path: &Path, bytes: &[u8], transaction: &mut Transaction) -> Result<Option<Problem>, FileError> {
    let is_handiwork = |old: &Vec<u8>| old != bytes && !gltf::is_from_matcen(old, path);
    let has_handiwork = transaction.read(path)?.is_some_and(|old| !old.is_empty() && is_handiwork(&old));
    let backup = has_handiwork.then(|| transaction.keep_copies(&[path], "bak"));
    Ok(backup.map(|backup| problems::BACKED_UP.problem(format!("The file existed. {backup} has it as it was."))))
}
