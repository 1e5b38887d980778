//! `matcen play`.

use std::path::PathBuf;

use super::args::{Entrance, GameArgs, RobotArgs, game_settings};
use super::output::{self, say};
use super::verdict::{Verdict, refusal};
use super::{Wording, progress};
use crate::mission::{Rebirth, START_KEYS, TestMission};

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
    robot: RobotArgs,
}

impl Play {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let game = self.game.find(None)?;
        let opened = self.robot.open_for_game(&self.file, &game, Entrance::Replacing)?;
        let check = &self.robot.check_options();
        let (mission, installed) =
            match progress::shown(|progress| TestMission::new(&opened.robot, &game, check, progress)) {
                Ok(made) => made,
                Err(error) => return refusal(&self.file, error, Wording::Options),
            };
        output::remarks(&[&opened.problems[..], &installed.compiled.problems].concat(), Wording::Options);
        output::installed(&installed);
        if let Some(folder) = &self.out {
            output::written(&mission.write(folder)?);
            say!("Put both files in the game's missions folder, and start a new game of \"Matcen test\".");
        } else {
            let named =
                self.rebirth.map_or_else(|| game_settings().map(|settings| settings.rebirth), |path| Ok(Some(path)))?;
            let rebirth = Rebirth::find(named.as_deref(), &game)?;
            say!("{START_KEYS}");
            rebirth.play(&mission, &game)?;
        }
        Ok(Verdict::Success)
    }
}
