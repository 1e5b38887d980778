//! `matcen convert`.

use std::path::PathBuf;

use super::args::{Compiling, GameArgs, Reading, Replacing};
use super::{Verdict, output, progress, refusal};
use crate::files::{self, ExportError, ExportOptions, Format};
use crate::game::Game;
use crate::import::Size;

#[derive(clap::Args)]
pub(super) struct Convert {
    /// A .glb, .gltf, .matcen, POL or POF; or a HAM, HXM, HOG or Descent 1's PIG
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Its extension picks the format: .pol, .pof, .hxm, .ham (a V-HAM), .glb or .matcen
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
        let mut opened = match enters_game {
            true => self.reading.open_to_replace(&self.input, &game)?,
            false => self.reading.open(&self.input, &game)?,
        };
        self.compiling.apply_to(&mut opened.robot);
        let options = ExportOptions {
            check: self.compiling.options(),
            fit: self.compiling.fit(),
            game: if enters_game { game } else { opened.game },

            keep_size: self.reading.size() != Size::Auto,
            robot: self.reading.robot,
            lenders: self.replacing.borrow,
            dither: self.replacing.dither,
            from_stock: false,
        };
        match progress::shown(|progress| files::export(&opened.robot, &self.output, &options, progress)) {
            Ok(exported) => {
                opened.problems.extend_from_slice(&exported.problems);
                output::remarks(&opened.problems);
                // Only a POL shows what the game's own list holds.
                output::summary(
                    &exported,
                    Some(&*options.game).filter(|_| format == Format::Pol).unwrap_or(&Game::default()),
                );
                output::written(&exported.written);
                Ok(Verdict::Success)
            }
            Err(ExportError::Refused(problems)) => {
                refusal(&self.input, ExportError::Refused([opened.problems, problems].concat()))
            }
            Err(error) => Err(error.into()),
        }
    }
}
