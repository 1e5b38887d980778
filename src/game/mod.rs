//! The game's own robots, models and bitmaps, and how a robot of ours gets in among them.
//!
//! A [`Game`] is a folder's data as one level sees it. Layers go over it as in the game: a mission's V-HAM, then the
//! level's HXM and POG. A polygon's texture resolves in three steps, which go by these names here:
//!
//! ```text
//! entry of the texture list  ->  bitmap slot   ->  bitmap number
//! (ObjBitmapPtrs)                (ObjBitmaps)      (PIG or POG, from 1)
//! ```

mod art;

mod cast;
mod catalogue;
mod folder;
mod install;
mod mission;
mod naming;
mod other;
mod preview;
pub mod problems;
mod run;
mod shareware;
mod statistics;

mod tables;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub(crate) use crate::texture::MOST_PAGES;
pub use crate::texture::{fit_images, light_flat_colours};
pub use art::{Art, BitmapInfo};
pub use cast::{Appearance, Cast, CastMember, Entrances, LevelCast};
pub use catalogue::{ListEntry, ModelInfo, RobotInfo};
pub use folder::usual_folders;
pub use install::{
    Addition, CustomFiles, Entries, Piece, Room, Target, arm, joint_slots_of, unplayed_poses, with_edits,
};
pub use mission::Mission;
pub use naming::{TextureChoice, bitmap_for, choose_textures};
pub use other::{Role, StockModel, parts, ship, wreck};
pub use preview::{Preview, Shown};
pub use run::RunFreedom;

pub use tables::Tables;

use crate::format::hxm::{Form, Hxm};
use crate::format::pog::Pog;
use crate::format::vham::VHam;
use crate::format::{Generation, pig};

/// Which game a folder holds. Slot numbers differ between all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edition {
    /// No game: only what layers bring.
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
    pub fn generation(self) -> Generation {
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
    /// Each palette's PIG is read once, however many levels use it.
    pub(crate) arts: Arc<Mutex<HashMap<String, Art>>>,
}

impl Game {
    /// The game with what a mission adds.
    pub fn with_vham(mut self, vham: &VHam) -> Self {
        self.tables.add(vham);
        self
    }

    /// The game with what a level replaces.
    pub fn with_hxm(mut self, hxm: &Hxm) -> Self {
        self.tables.replace(hxm);
        if let Some(palette) = self.art.palette().filter(|_| hxm.form != Form::Hxm) {
            let models = hxm.models.iter().map(|(slot, model)| (slot, pig::with_rgb_colours(model.clone(), palette)));
            self.tables.models.extend(models);
        }
        self
    }

    /// The game of a mission that shows these robots. Matcen prefers others as default slots and as lenders.
    pub fn with_shown_robots(mut self, robots: BTreeSet<usize>) -> Self {
        self.tables.shown_robots = robots;
        self
    }

    /// The same for a whole cast, whose first reactor is then the one that is meant unless another is named.
    pub fn with_cast(mut self, cast: &Cast) -> Self {
        self.tables.shown_reactors = cast.reactors();
        let robots = &self.tables.shown_robots | &cast.robots();
        self.with_shown_robots(robots)
    }

    /// The game of a mission whose other files use these bitmap numbers, so that no own image takes them.
    pub fn with_reserved_bitmaps(mut self, numbers: impl IntoIterator<Item = u16>) -> Self {
        self.tables.reserved_bitmaps.extend(numbers);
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
}
