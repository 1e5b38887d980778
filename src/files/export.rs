//! Writes a robot in the format that a file's name asks for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::write::write_together;
use super::{FileError, kinds};
use crate::check::{self, Budget, Sorting};
use crate::format::hxm::Hxm;
use crate::format::pog::Pog;
use crate::format::vham::VHam;
use crate::format::{FormatError, gltf, pof, pol, project};
use crate::game::{Game, Patch, Preview, RunFreedom, Target, find_file};
use crate::import;
use crate::model::{Links, Robot};
use crate::report::{Cancelled, Problem, Progress, Severity, counted, listed};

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
        let found =
            Self::ALL.iter().find(|format| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(format.1)));
        let known = listed(Self::ALL.map(|format| format!(".{}", format.1))).replace(" and ", " or ");
        found
            .map(|format| format.0)
            .ok_or_else(|| FileError::new(path, format!("its extension picks the format, and must be {known}")))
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

type Files = Vec<(PathBuf, Vec<u8>)>;

/// Writes a robot. An existing HXM, V-HAM or POG is merged into. On any failure every file stays as it was.
pub fn export(
    robot: &Robot,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Exported, ExportError> {
    let (format, mut out) = (Format::of(path)?, Exported::of(robot));
    let files = match format {
        Format::Hxm => hxm(&mut out, path, options, progress)?,
        Format::VHam => vham(&mut out, path, options, progress)?,
        _ => {
            out.fit(options, progress)?;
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
            let bytes = pof::write(&out.compile(options, progress)?);
            out.problems.extend(check::pof_size(bytes.len()));
            bytes
        }
        Format::Glb => {
            let images: Vec<_> =
                game.show(&out.robot, Preview::Modelled).iter().map(|shown| shown.image().cloned()).collect();
            gltf::write(&out.robot, &images)
        }
        _ => project::write(&out.robot).map_err(|error| FileError::new(path, error))?.into_bytes(),
    })
}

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

fn hxm(out: &mut Exported, path: &Path, options: &ExportOptions, progress: &Progress) -> Result<Files, ExportError> {
    let game = &options.game;
    let old = Patch { hxm: existing(path, Hxm::read)?, pog: existing(&pog_beside(path), Pog::read)? };
    let unnamed = || {
        let hosts = listed(game.hosts(&old, &out.robot)).replace(" and ", " or ");
        let offer =
            if hosts.is_empty() { "and the game's folder with --game".into() } else { format!("such as {hosts}") };
        FileError::new(path, format!("an HXM replaces one of the game's robots; name it with --robot N, {offer}"))
    };
    let number = options.robot.ok_or_else(unnamed)?;
    let radius = options.radius_of(number).map_err(|reason| FileError::new(path, reason))?;
    let model = out.compile_to_replace(number, radius, options, progress)?;
    let new = out.install(game, &old, &model, &options.target(number))?;
    Ok(with_pog(path, new.hxm.write(), (&old.pog, &new.pog)))
}

impl Exported {
    pub(super) fn install(
        &mut self,
        game: &Game,
        patch: &Patch,
        model: &crate::model::StoredModel,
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

fn vham(out: &mut Exported, path: &Path, options: &ExportOptions, progress: &Progress) -> Result<Files, ExportError> {
    let game = &options.game;
    let (mut vham, old_pog) = (existing(path, VHam::read)?, existing(&pog_beside(path), Pog::read)?);
    let unarmed = Robot { guns: Vec::new(), ..out.robot.clone() };
    let pattern = options.robot.or(game.hosts(&Patch::default(), &unarmed).first().copied()).unwrap_or(0);
    Game::clone(game).with_vham(&vham).radius_of(pattern).map_err(|reason| FileError::new(path, reason))?;
    let (model, mut pog) = (out.compile_to_add(options, progress)?, old_pog.clone());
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

/// What a file of this format cannot hold of the robot, as far as it would matter in the game.
pub fn losses(robot: &Robot, format: Format) -> Option<Problem> {
    let textures = || robot.used_materials().filter_map(|(_, material)| material.texture());
    let images = textures().filter(|texture| texture.image.is_some()).count();
    let unplaced = textures().filter(|texture| texture.bitmap.is_some() && texture.entry.is_none()).count();
    let (is_pol, is_pof, is_glb) = (format == Format::Pol, format == Format::Pof, format == Format::Glb);
    let is_linked = robot.links != Links { slot: robot.links.slot, ..Links::default() };
    let grave = [
        (is_pol && !robot.guns.is_empty(), counted(robot.guns.len(), "gun")),
        (is_pol && robot.skeleton().is_animated(), "poses".into()),
        ((is_pol || is_pof || is_glb) && !robot.stats.is_empty(), "statistics".into()),
    ];
    let slight = [
        ((is_pol || is_pof) && images > 0, counted(images, "own image")),
        (is_pol && unplaced > 0, "bitmap names (with --game, they choose its run of the texture list)".into()),
        ((is_pof || is_glb) && is_linked, "links to simpler, dying and dead models".into()),
    ];
    let severity = if grave.iter().any(|loss| loss.0) { Severity::Warning } else { Severity::Note };
    let lost = listed(grave.into_iter().chain(slight).filter(|loss| loss.0).map(|loss| loss.1));
    let name = if is_pol {
        "POL"
    } else if is_pof {
        "POF"
    } else {
        ".glb"
    };
    let message = format!(
        "A {name} cannot hold the robot's {lost}. An HXM takes the whole robot into the game, and a .matcen keeps it."
    );
    (!lost.is_empty()).then(|| kinds::LEFT_OUT.problem(message).rated(severity))
}
