//! `matcen convert`.

use std::path::PathBuf;

use super::args::{Compiling, GameArgs, Reading, Replacing};
use super::{Verdict, Wording, output, progress, refusal};
use crate::files::{self, ExportError, Format};
use crate::game::Game;

#[derive(clap::Args)]
pub(super) struct Convert {
    /// A .glb, .gltf, .matcen, POL or POF; or a HAM, HXM, HOG or Descent 1's PIG
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Its extension picks the format: .pol, .pof, .hxm, .hx1, .ham (a V-HAM), .glb or .matcen
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    compiling: Compiling,
    #[command(flatten)]
    replacing: Replacing,
}

impl Convert {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let format = Format::of(&self.output)?;
        let enters_game = matches!(format, Format::Hxm | Format::VHam);
        let game = if enters_game { self.game.find(None)? } else { self.game.load()? };
        anyhow::ensure!(
            !(format == Format::Glb && files::is_same_file(&self.input, &self.output)),
            "{}: this would replace the scene with only what Matcen takes from it; give OUT another name",
            self.output.display()
        );
        let reading = &self.reading;
        let input = &self.input;
        let (mut opened, options) = match enters_game {
            true => reading.open_for_game(input, &game, &self.compiling, &self.replacing, format == Format::VHam)?,
            false => reading.open_with(input, &game, &self.compiling, self.replacing.overrides())?,
        };
        match progress::shown(|progress| files::export(&opened.robot, &self.output, &options, progress)) {
            Ok(exported) => {
                opened.problems.extend_from_slice(&exported.problems);
                output::remarks(&opened.problems, Wording::Options);
                // Only a POL shows what the game's own list holds.
                output::summary(
                    &exported,
                    Some(&*options.game).filter(|_| format == Format::Pol).unwrap_or(&Game::default()),
                );
                output::written(&exported.written);
                Ok(Verdict::Success)
            }
            Err(ExportError::Refused(problems)) => {
                refusal(&self.input, ExportError::Refused([opened.problems, problems].concat()), Wording::Options)
            }
            Err(error) => Err(error.into()),
        }
    }
}
