//! `matcen convert`.

use std::path::PathBuf;

use super::args::{Entrance, GameArgs, RobotArgs, remembered_rebirth};
use super::verdict::{Verdict, refusal};
use super::{Wording, output, progress};
use crate::build::BuildError;
use crate::files::{self, ExportOptions, ExportedRobot, Format};
use crate::storage::is_same_file;

#[derive(clap::Args)]
pub(super) struct Convert {
    /// A .glb, .gltf, .fbx, .obj or .blend, or a zip or folder with one; a .matcen, POL or POF; or a HAM, HXM, HOG or Descent 1's PIG
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Its extension picks the format: .pol, .pof, .hxm, .hx1, .ham (a V-HAM), .glb or .matcen
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    robot: RobotArgs,
}

impl Convert {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let format = Format::of(&self.output)?;
        let enters_game = matches!(format, Format::Hxm | Format::VHam);
        let game = if enters_game { self.game.find(None)? } else { self.game.load()? };
        anyhow::ensure!(
            !(format == Format::Glb && is_same_file(&self.input, &self.output)),
            "{}: this would replace the scene with only what Matcen takes from it; give OUT another name",
            self.output.display()
        );
        let mut opened = match format {
            Format::Hxm => self.robot.open_for_game(&self.input, &game, Entrance::Replacing)?,
            Format::VHam => self.robot.open_for_game(&self.input, &game, Entrance::Added)?,
            _ => self.robot.open(&self.input, &game)?,
        };
        let options = ExportOptions {
            // The input's own files lie over the game that it is shown with, but not over the game that it goes into.
            game: if enters_game { game } else { opened.game },
            check: self.robot.check_options(),
            identity: opened.identity,
            workspace: opened.workspace,
            may_replace: false,
            rebirth: remembered_rebirth(),
        };
        match progress::shown(|progress| files::export(&opened.robot, &self.output, &options, progress)) {
            Ok(exported) => {
                opened.problems.extend_from_slice(&exported.problems);
                output::remarks(&opened.problems, Wording::Options);
                match &exported.robot {
                    ExportedRobot::Editable(_) => {}
                    // Only a POL shows what the game's own texture list holds.
                    ExportedRobot::Model(compiled) if format == Format::Pol => {
                        output::compiled("", compiled, &options.game)
                    }
                    ExportedRobot::Model(compiled) => output::compiled("", compiled, &Default::default()),
                    ExportedRobot::InGame(installed) => output::installed(installed),
                }
                output::written(&exported.files);
                Ok(Verdict::Success)
            }
            Err(BuildError::Refused(problems)) => {
                refusal(&self.input, BuildError::Refused([opened.problems, problems].concat()), Wording::Options)
            }
            Err(error) => Err(error.into()),
        }
    }
}
