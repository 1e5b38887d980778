//! `matcen build`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use super::args::{GameArgs, mission_options};
use super::output::{self, say};
use super::verdict::{Verdict, refusal};
use super::{Wording, progress};
use crate::format::disk;
use crate::mission::{self, MissionOptions, Recipe};
use crate::storage::Watcher;

#[derive(clap::Args)]
pub(super) struct Build {
    /// The recipe, a TOML file
    recipe: PathBuf,
    /// Keep running, and build again whenever the recipe, a source or the mission is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    game: GameArgs,
}

/// The checksum of each file, or None for one that is missing.
type Checksums = BTreeMap<PathBuf, Option<u32>>;

fn checksum(path: &Path) -> Option<u32> {
    disk::read(path).ok().map(|bytes| crc32fast::hash(&bytes))
}

fn watched_files(recipe: &Recipe) -> Vec<PathBuf> {
    [recipe.sources(), recipe.mission_files()].concat()
}

impl Build {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let mut sources = BTreeSet::from([self.recipe.clone()]);
        let options = mission_options();
        if !self.watch || !self.recipe.exists() {
            return self.once(&mut sources, &mut Checksums::new(), &options);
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
            sources.extend(Recipe::read(&self.recipe).iter().flat_map(watched_files));
            follow(&sources)?;
            let mut known = Checksums::from_iter(sources.iter().map(|path| (path.clone(), checksum(path))));
            if let Err(error) = self.once(&mut sources, &mut known, &options) {
                output::failure(&error, Wording::Recipe);
            }
            follow(&sources)?;
            say!("Watching for changes. Press Ctrl+C to stop.");
            // A build saves the HOG and the recipe too, which is no reason for another build.
            loop {
                saves.recv()?;
                saves.try_iter().for_each(drop);
                if sources.iter().any(|path| known.get(path) != Some(&checksum(path))) {
                    break;
                }
            }
        }
    }

    fn once(
        &self,
        sources: &mut BTreeSet<PathBuf>,
        own_writes: &mut Checksums,
        options: &MissionOptions,
    ) -> anyhow::Result<Verdict> {
        let recipe = Recipe::read(&self.recipe)?;
        let game = self.game.find(recipe.game.as_deref())?;
        let built = match progress::shown(|progress| mission::build(&recipe, &game, options, progress)) {
            Ok(built) => built,
            Err(error) => return refusal(&self.recipe, error, Wording::Recipe),
        };
        sources.extend(built.side_files.iter().cloned());
        own_writes.extend(built.written.iter().map(|path| (path.clone(), checksum(path))));
        output::built(&built);
        output::written(&built.written);
        if built.written.is_empty() {
            say!("{} is up to date.", built.mission.path.display());
        }
        Ok(Verdict::Success)
    }
}
