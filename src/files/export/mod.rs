//! Writes a robot in the format that a file's name asks for.

mod added;
mod companions;
mod format;
mod levels;
mod loose;
mod losses;
mod options;
mod other;
mod outcome;
mod prepare;
mod replace;
mod textures;

use std::path::Path;

pub use self::format::Format;
pub(super) use self::levels::{Job, Level, distinct};
pub use self::loose::Occupancy;
pub use self::losses::losses;
pub use self::options::{ExportOptions, Overrides};
pub use self::outcome::{ExportError, Exported};
pub use self::prepare::{as_in_game, fit, lights_flat_colours};
pub(super) use self::replace::{Stage, replace_all};
use super::write::until_settled;
use crate::check;
use crate::format::disk::{self, FileError};
use crate::format::{gltf, pof, pol, project};
use crate::game::Preview;
use crate::model::Robot;
use crate::report::Progress;

/// Writes a robot. An existing HXM, V-HAM or POG is merged into. On any failure every file stays as it was.
pub fn export(
    robot: &Robot,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Exported, ExportError> {
    let format = Format::of(path)?;
    let exported = until_settled(|transaction| {
        let out = match format {
            Format::Hxm => loose::write_hxm(robot, &disk::in_any_case(path), options, transaction, progress)?,
            Format::VHam => added::write_vham(robot, &disk::in_any_case(path), options, transaction, progress)?,
            _ => {
                let mut out = Exported::of(robot);
                transaction.write(path.into(), single(&mut out, format, path, options, progress)?);
                out
            }
        };
        progress.check()?;
        Ok(out)
    });
    let (mut out, written) = exported.map_err(|error| match error {
        ExportError::Choice(choice) => FileError::advised(path, choice).into(),
        error => error,
    })?;
    out.problems.extend(losses(&out.robot, format));
    Ok(Exported { written, ..out })
}

/// The bytes of a file that holds one robot and nothing else.
fn single(
    out: &mut Exported,
    format: Format,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Vec<u8>, ExportError> {
    let options =
        &ExportOptions { check: check::Options { pof: format == Format::Pof, ..options.check }, ..options.clone() };
    out.fit(if matches!(format, Format::Pol | Format::Pof) { 0 } else { crate::fit::BITMAPS }, options, progress)?;
    Ok(match format {
        Format::Pol => {
            options.choose_run(&mut out.robot);
            out.problems.extend(options.game.run_differences(&out.robot));
            pol::write(&out.compile(options, progress)?)
        }
        Format::Pof => pof::write(&out.compile(options, progress)?),
        Format::Glb => {
            let shown = options.game.show(&out.robot, Preview::Modelled);
            gltf::write(&out.robot, &Vec::from_iter(shown.iter().map(|shown| shown.image().cloned())))
        }
        _ => {
            let text = project::write_with_choices(&out.robot, &options.choices().stored_in(path));
            text.map_err(|error| FileError::new(path, error))?.into_bytes()
        }
    })
}
