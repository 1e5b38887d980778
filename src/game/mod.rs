//! The game's own robots, models and bitmaps, and a mission's, for reading. `mission` is what changes them.
//!
//! A [`Game`] is a folder's data as one level sees it. Layers go over it as in the game: a mission's V-HAM, then the
//! level's HXM and POG. A polygon's texture resolves in three steps, which go by these names here:
//!
//! ```text
//! entry of the texture list  ->  bitmap slot   ->  bitmap number
//! (ObjBitmapPtrs)                (ObjBitmaps)      (PIG or POG, from 1)
//! ```

mod art;
mod balance;
mod cast;
mod catalogue;
mod custom_files;
mod fixed_run;
mod folder;
mod joints;
mod mission;
mod naming;
mod other_models;
mod preview;
pub mod problems;
mod run;
mod shareware;
mod statistics;
mod tables;
mod weapons;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use art::{Art, BitmapInfo};
pub use balance::{Balance, BalanceRow, MAIN_WEAPONS};
pub(crate) use cast::robots_brought_by;
pub use cast::{Appearance, Cast, CastMember, Entrances, LevelCast};
pub use catalogue::{ListEntry, ModelInfo, RobotInfo};
pub use custom_files::CustomFiles;
pub(crate) use fixed_run::{FixedRun, SHIP_TEAM_ENTRIES, SHIP_TEXTURES};
pub use folder::usual_folders;
pub use joints::joint_slots_of;
pub(crate) use joints::{JointPlan, PlacedJoints, starts_of_free_runs};
pub use mission::Mission;
pub(crate) use mission::VERTIGO_HAM;
pub use naming::{bitmap_for, choose_textures};
pub use other_models::{Role, StockModel};
pub use preview::{Preview, Shown};
pub use run::RunFreedom;
pub use tables::Tables;
pub use weapons::WeaponFault;

use crate::format::hxm::{Form, Hxm};
use crate::format::pog::Pog;
use crate::format::vham::{VHam, slots};
use crate::format::{Generation, pig};
use crate::model::names;
use crate::report::{Advice, Unusable, listed};

/// Which game a folder holds. Slot numbers differ between all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edition {
    /// No game's data. The tables hold only what a V-HAM or an HXM has put there.
    #[default]
    None,
    /// Descent, shareware or full.
    Descent1,
    /// The Descent 2 demo.
    Descent2Demo,
    /// Descent 2.
    Descent2,
}

impl Edition {
    /// The game whose missions it plays.
    pub(crate) fn generation(self) -> Generation {
        if self == Self::Descent1 { Generation::Descent1 } else { Generation::Descent2 }
    }
}

impl std::fmt::Display for Edition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["no game", "Descent 1", "the Descent 2 demo", "Descent 2"][*self as usize])
    }
}

/// A game's data. The default has none, so that everything resolves to placeholders.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// Which game it is.
    pub edition: Edition,
    /// Where its files are.
    pub folder: PathBuf,
    /// Its robots, joints, models and texture slots.
    pub tables: Tables,
    /// Its bitmaps, in one palette.
    pub art: Art,
    /// The names of the palettes that [`with_palette`](Self::with_palette) can choose.
    pub palettes: Vec<String>,
    /// Whether it is Descent's registered version 1.0.
    pub(crate) is_first_registered: bool,
    /// Each palette's PIG is read once, however many levels use it.
    pub(crate) arts: Arc<Mutex<HashMap<String, Art>>>,
}

impl Game {
    /// The game with what a mission adds.
    pub fn with_vham(mut self, vham: &VHam) -> Self {
        self.tables = self.tables.with_vham(vham);
        self
    }

    /// The game with what a level replaces.
    pub fn with_hxm(mut self, hxm: &Hxm) -> Self {
        self.tables = self.tables.with_hxm(hxm);
        if let Some(palette) = self.art.palette().filter(|_| hxm.form != Form::Hxm) {
            let models = hxm.models.iter().map(|(slot, model)| (slot, pig::with_rgb_colours(model.clone(), palette)));
            self.tables.models.extend(models);
        }
        self
    }

    /// The game of a mission with this cast. "The reactor" then means the first one that the mission shows.
    pub(crate) fn with_cast(mut self, cast: &Cast) -> Self {
        self.tables.shown_reactors = cast.reactors();
        self
    }

    /// The game with a level's own bitmaps.
    pub fn with_pog(self, pog: &Pog) -> Self {
        Self { art: self.art.with_pog(pog), ..self }
    }

    /// The game with a level's HXM and POG.
    pub fn with_files(self, files: &CustomFiles) -> Self {
        self.with_hxm(&files.hxm).with_pog(&files.pog)
    }

    /// What players call the robot with this number. A V-HAM's robots have Vertigo's names only if it is Vertigo's.
    pub(crate) fn robot_name(&self, robot: usize) -> Option<&'static str> {
        names::ROBOTS.get(robot).filter(|_| robot < slots::FIRST_ROBOT || self.tables.has_vertigo)
    }

    /// Fails unless there is game data to put robots among.
    pub(crate) fn takes_robots(&self) -> Result<(), Unusable> {
        let wrong = || Advice::GameFolder.because(format!("this needs the game's data, and found {}", self.edition));
        (self.edition != Edition::None).then_some(()).ok_or_else(wrong)
    }

    /// Fails unless this is the game that a file or a mission is for.
    pub(crate) fn is_for(&self, generation: Generation) -> Result<(), Unusable> {
        let reason = format!("this needs the data of Descent {}, and found {}", generation.number(), self.edition);
        let is_right = self.edition != Edition::None && self.edition.generation() == generation;
        is_right.then_some(()).ok_or_else(|| Advice::GameFolder.because(reason))
    }

    /// The collision radius that a robot keeps whatever replaces it, or why there is no such robot.
    pub(crate) fn radius_of(&self, robot: usize) -> Result<f64, Unusable> {
        self.takes_robots()?;
        let missing = || {
            let numbers: Vec<usize> = self.robots().iter().map(|info| info.robot).collect();
            let describe_run = |run: &[usize]| match run {
                [first, _, .., last] => vec![format!("{first} to {last}")],
                few => few.iter().map(usize::to_string).collect(),
            };
            let numbers = listed(numbers.chunk_by(|a, b| a + 1 == *b).flat_map(describe_run));
            format!("{} has no robot {robot}; its robots are {numbers}", self.edition).into()
        };
        self.tables.robot(robot).map(|(_, slot)| self.tables.models[&slot].radius()).ok_or_else(missing)
    }
}
