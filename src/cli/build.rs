//! `matcen build`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc;

use super::args::{GameArgs, remembered_rebirth};
use super::output::{self, say};
use super::verdict::{Verdict, refusal};
use super::{Wording, progress};
use crate::mission::{self, MissionOptions, Recipe};
use crate::report::listed;
use crate::storage::{Cache, Watcher};

#[derive(clap::Args)]
pub(super) struct Build {
    /// The recipe, a TOML file
    recipe: PathBuf,
    /// Keep running, and build again whenever the recipe or a source is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    game: GameArgs,
}

impl Build {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let mut sources = BTreeSet::from([self.recipe.clone()]);
        let options = MissionOptions { cache: Cache::usual(), rebirth: remembered_rebirth() };
        if !self.watch || !self.recipe.exists() {
            return self.once(&mut sources, &options);
        }
        let (sender, saves) = mpsc::channel();
        let watch = |sources: &BTreeSet<PathBuf>| {
            let sender = sender.clone();
            Watcher::new(&Vec::from_iter(sources.iter().cloned()), move || sender.send(()).unwrap_or(()))
        };
        // Each new watcher starts before the old one is dropped, so that no save is missed, even during a build.
        let mut watching = (sources.clone(), watch(&sources)?);
        let mut follow = |sources: &BTreeSet<PathBuf>| {
            if *sources != watching.0 {
                watching = (sources.clone(), watch(sources)?);
            }
            anyhow::Ok(())
        };
        loop {
            sources.extend(Recipe::read(&self.recipe).iter().flat_map(Recipe::sources));
            follow(&sources)?;
            if let Err(error) = self.once(&mut sources, &options) {
                output::failure(&error, Wording::Recipe);
            }
            follow(&sources)?;
            say!("Watching for changes. Press Ctrl+C to stop.");
            saves.recv()?;
            saves.try_iter().for_each(drop);
        }
    }

    fn once(&self, sources: &mut BTreeSet<PathBuf>, options: &MissionOptions) -> anyhow::Result<Verdict> {
        let recipe = Recipe::read(&self.recipe)?;
        let game = self.game.find(recipe.game.as_deref())?;
        let built = match progress::shown(|progress| mission::build(&recipe, &game, options, progress)) {
            Ok(built) => built,
            Err(error) => return refusal(&self.recipe, error, Wording::Recipe),
        };
        sources.extend(built.side_files);
        for (source, installed) in built.entries.iter().filter_map(|it| Some((&it.source, it.result.as_ref().ok()?))) {
            say!("{}", source.display());
            output::remarks(&installed.compiled.problems, Wording::Recipe);
            output::installed(installed);
        }
        output::remarks(&built.problems, Wording::Recipe);
        say!("Levels: {}", listed(&built.levels));
        output::written(&built.written);
        if built.written.is_empty() {
            say!("{} is up to date.", built.mission.path.display());
        }
        Ok(Verdict::Success)
    }
}
