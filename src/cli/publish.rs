//! `matcen publish`.

use std::path::PathBuf;

use super::args::{GameArgs, mission_options};
use super::output;
use super::verdict::{Verdict, refusal};
use super::{Wording, progress};
use crate::mission::{Publication, Recipe};
use crate::model::Engine;

#[derive(clap::Args)]
pub(super) struct Publish {
    /// The recipe, a TOML file
    recipe: PathBuf,
    /// The zip to write
    #[arg(value_name = "OUT.zip")]
    output: PathBuf,
    /// The engines that every robot must look right in [default: what each entry says]
    #[arg(long, value_enum, ignore_case = true)]
    engine: Option<Engine>,
    /// For Descent 1, write HX1s for 64-bit D1X-Rebirth 0.58.1 or Redux, which no other version reads
    #[arg(long)]
    long_records: bool,
    #[command(flatten)]
    game: GameArgs,
}

impl Publish {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let recipe = Recipe::read(&self.recipe)?.overruled(self.engine, self.long_records.then_some(true));
        let game = self.game.find(recipe.game.as_deref())?;
        let mut publication =
            match progress::shown(|progress| Publication::new(&recipe, &game, &mission_options(), progress)) {
                Ok(publication) => publication,
                Err(error) => return refusal(&self.recipe, error, Wording::Recipe),
            };
        publication.write(&self.output)?;
        output::built(&publication.build);
        output::written(&[self.output]);
        Ok(Verdict::Success)
    }
}
