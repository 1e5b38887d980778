//! `matcen play`.

use std::path::PathBuf;

use super::args::{Compiling, GameArgs, Reading, Replacing, settings};
use super::output::{self, say};
use super::{Verdict, Wording, progress, refusal};
use crate::files::{Rebirth, START_KEYS, TestMission};
use crate::game::Game;

#[derive(clap::Args)]
pub(super) struct Play {
    /// Any file that `convert` reads
    file: PathBuf,
    /// Only write the mission, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// DXX-Rebirth's program [default: d2x-rebirth or d1x-rebirth on the PATH]
    #[arg(long, value_name = "PROGRAM", conflicts_with = "out")]
    rebirth: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    compiling: Compiling,
    #[command(flatten)]
    replacing: Replacing,
}

impl Play {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let game = self.game.find(None)?;
        let (opened, options) =
            self.reading.open_for_game(&self.file, &game, &self.compiling, &self.replacing, false)?;
        let (mission, exported) = match progress::shown(|progress| TestMission::new(&opened.robot, &options, progress))
        {
            Ok(made) => made,
            Err(error) => return refusal(&self.file, error, Wording::Options),
        };
        output::remarks(&[&opened.problems[..], &exported.problems].concat(), Wording::Options);
        output::summary(&exported, &Game::default());
        if let Some(folder) = &self.out {
            output::written(&mission.write(folder)?);
            say!("Put both files in the game's missions folder, and start a new game of \"Matcen test\".");
        } else {
            let named =
                self.rebirth.map_or_else(|| settings().map(|settings| settings.rebirth), |path| Ok(Some(path)))?;
            let rebirth = Rebirth::find(named.as_deref(), &game)?;
            say!("{START_KEYS}");
            rebirth.play(&mission, &game)?;
        }
        Ok(Verdict::Success)
    }
}
