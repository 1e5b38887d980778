//! Writes a robot in the format that a file's name asks for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::write::write_together;
use super::{FileError, losses, merge};
use crate::check::{self, Budget, Sorting};
use crate::fit::{self, Unlikeness};
use crate::format::disk::has_extension;
use crate::format::{gltf, pof, pol, project};
use crate::game::{Game, Preview, RunFreedom, Target};
use crate::import;
use crate::model::Robot;
use crate::report::{Cancelled, Problem, Progress, Severity, either};

/// What can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One model, for Polytron32 and HAXMEDIT.
    Pol,
    /// One model with its guns and poses.
    Pof,
    /// A whole robot in place of one of the game's, with a POG for own images.
    Hxm,
    /// A whole robot as a new one of a mission.
    VHam,
    /// For Blender.
    Glb,
    /// Matcen's own.
    Project,
}

impl Format {
    /// Every format with its extension.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Pol, "pol"),
        (Self::Pof, "pof"),
        (Self::Hxm, "hxm"),
        (Self::VHam, "ham"),
        (Self::VHam, "vham"),
        (Self::Glb, "glb"),
        (Self::Project, project::EXTENSION),
    ];

    /// The format that a path's extension names, in any letter case.
    pub fn of(path: &Path) -> Result<Self, FileError> {
        let found = Self::ALL.iter().find(|format| has_extension(path, format.1));
        let known = either(Self::ALL.map(|format| format!(".{}", format.1)));
        let hint = if has_extension(path, "hog") { ". `matcen build` puts robots into a HOG" } else { "" };
        let unknown = || FileError::new(path, format!("its extension picks the format, and must be {known}{hint}"));
        found.map(|format| format.0).ok_or_else(unknown)
    }
}

/// How to export.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// How to compile.
    pub check: check::Options,
    /// Simplify to at most this many points, and until the engine's limits hold.
    pub fit: Option<usize>,
    /// The game that textures and slots refer to. For an HXM or V-HAM it must not have that file over it.
    pub game: Arc<Game>,

    /// For an HXM, keep the robot's size instead of fitting it to the robot that it replaces.
    pub keep_size: bool,
    /// The robot that an HXM replaces, or that a V-HAM's new one starts from.
    pub robot: Option<usize>,
    /// See [`Target::lenders`].
    pub lenders: Vec<usize>,
    /// Whether to dither own images.
    pub dither: bool,
    /// See [`Target::from_stock`].
    pub from_stock: bool,
}

impl ExportOptions {
    /// Gives a robot the run of the texture list that a POL of it gets.
    pub fn choose_run(&self, robot: &mut Robot) {
        if !robot.pinned_run {
            let is_numbered = robot.used_materials().filter_map(|(_, m)| m.texture()).all(|t| t.entry.is_some());
            let keeps_data = is_numbered && !self.check.recompile && import::is_unedited(robot);
            self.game.choose_run(robot, if keeps_data { RunFreedom::Slide } else { RunFreedom::Any });
        }
    }

    pub(super) fn target(&self, robot: usize) -> Target {
        Target { robot, lenders: self.lenders.clone(), dither: self.dither, from_stock: self.from_stock }
    }

    /// Fails unless the game is Descent 2 and has `robot` and the lenders.
    pub(super) fn radius_of(&self, robot: usize) -> Result<f64, String> {
        self.lenders.iter().try_for_each(|&lender| self.game.radius_of(lender).map(drop))?;
        self.game.radius_of(robot)
    }
}

/// What was written.
#[derive(Clone, Debug, Default)]
pub struct Exported {
    /// The robot as it went into the file: scaled, simplified, and with its run of the texture list.
    pub robot: Robot,
    /// Warnings and notes.
    pub problems: Vec<Problem>,
    /// What it uses, if it was compiled.
    pub budget: Option<Budget>,
    /// How right its draw order is, if it was compiled.
    pub sorting: Option<Sorting>,
    /// How much fitting changed its picture, if it was simplified.
    pub unlikeness: Option<Unlikeness>,
    /// Its robot number in an HXM or V-HAM.
    pub number: Option<usize>,
    /// The files.
    pub written: Vec<PathBuf>,
}

/// Why nothing was written.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ExportError {
    /// The robot breaks a rule of the engine, or there is no room for it. At least one problem is an error.
    #[error("{}", .0.iter().filter(|p| p.severity == Severity::Error).map(|p| &*p.message).collect::<Vec<_>>().join(" "))]
    Refused(Vec<Problem>),
    /// A file or an option cannot be used.
    #[error(transparent)]
    File(#[from] FileError),
    /// Someone asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The files to write, each with its contents.
pub(super) type Files = Vec<(PathBuf, Vec<u8>)>;

/// Writes a robot. An existing HXM, V-HAM or POG is merged into. On any failure every file stays as it was.
pub fn export(
    robot: &Robot,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Exported, ExportError> {
    let (format, mut out) = (Format::of(path)?, Exported::of(robot));
    let files = match format {
        Format::Hxm => merge::hxm(&mut out, path, options, progress)?,
        Format::VHam => merge::vham(&mut out, path, options, progress)?,
        _ => {
            let options = &ExportOptions {
                check: check::Options { pof: format == Format::Pof, ..options.check },
                ..options.clone()
            };
            out.fit(if matches!(format, Format::Pol | Format::Pof) { 0 } else { fit::BITMAPS }, options, progress)?;
            vec![(path.into(), single(&mut out, format, path, options, progress)?)]
        }
    };
    progress.check()?;
    write_together(&files)?;
    out.written = files.into_iter().rev().map(|file| file.0).collect();
    out.problems.extend(losses(&out.robot, format));
    Ok(out)
}

fn single(
    out: &mut Exported,
    format: Format,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Vec<u8>, ExportError> {
    let game = &options.game;
    Ok(match format {
        Format::Pol => {
            options.choose_run(&mut out.robot);
            out.problems.extend(game.run_differences(&out.robot));
            pol::write(&out.compile(options, progress)?)
        }
        Format::Pof => {
            let options = ExportOptions { check: check::Options { pof: true, ..options.check }, ..options.clone() };
            pof::write(&out.compile(&options, progress)?)
        }
        Format::Glb => {
            let images: Vec<_> =
                game.show(&out.robot, Preview::Modelled).iter().map(|shown| shown.image().cloned()).collect();
            gltf::write(&out.robot, &images)
        }
        _ => project::write(&out.robot).map_err(|error| FileError::new(path, error))?.into_bytes(),
    })
}
