//! `matcen play`.

use std::path::PathBuf;

use super::args::{Entrance, GameArgs, RobotArgs, game_settings, mission_options};
use super::output::{self, say};
use super::verdict::{Verdict, refusal};
use super::{Wording, progress};
use crate::format::disk::has_extension;
use crate::game::Game;
use crate::mission::{MISSION_KEYS, Publication, Rebirth, Recipe, START_KEYS, TestMission};
use crate::model::{Settings, names};

#[derive(clap::Args)]
pub(super) struct Play {
    /// Any file that `convert` reads, or a recipe
    file: PathBuf,
    /// With a recipe, start in this level
    #[arg(long, value_name = "NAME", conflicts_with = "out")]
    level: Option<String>,
    /// With a recipe, start in front of a robot of this number or name
    #[arg(long, value_name = "ROBOT", conflicts_with = "out", value_parser = |text: &str| names::ROBOTS.find(text))]
    beside: Option<usize>,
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
        if has_extension(&self.file, "toml") {
            return self.play_recipe();
        }
        anyhow::ensure!(self.level.is_none() && self.beside.is_none(), "--level and --beside are for a recipe");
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
            let rebirth = self.rebirth(&game)?;
            say!("{START_KEYS}");
            rebirth.play(&mission, &game)?;
        }
        Ok(Verdict::Success)
    }

    fn play_recipe(&self) -> anyhow::Result<Verdict> {
        anyhow::ensure!(self.out.is_none(), "--out is for one robot; `matcen publish` writes a recipe's mission");
        let Settings { engine, long_records, .. } = self.robot.settings;
        let others = Settings { engine: None, long_records: None, ..self.robot.settings.clone() };
        anyhow::ensure!(
            others == Settings::default(),
            "a recipe has its own keys, and takes only --engine and --long-records"
        );
        let recipe = Recipe::read(&self.file)?.overruled(engine, long_records);
        let game = self.game.find(recipe.game.as_deref())?;
        let rebirth = self.rebirth(&game)?;
        let publication =
            match progress::shown(|progress| Publication::new(&recipe, &game, &mission_options(), progress)) {
                Ok(publication) => publication,
                Err(error) => return refusal(&self.file, error, Wording::Recipe),
            };
        let mission = publication.starting_at(self.level.as_deref(), self.beside)?;
        output::built(&publication.build);
        say!("{MISSION_KEYS}");
        rebirth.play_mission(&mission, &game)?;
        Ok(Verdict::Success)
    }

    fn rebirth(&self, game: &Game) -> anyhow::Result<Rebirth> {
        let named = if self.rebirth.is_some() { self.rebirth.clone() } else { game_settings()?.rebirth };
        Ok(Rebirth::find(named.as_deref(), game)?)
    }
}
