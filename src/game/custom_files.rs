//! The files in which one level replaces things of the game.

use crate::format::hog::split_name;
use crate::format::hxm::Hxm;
use crate::format::pog::Pog;
use crate::format::{FormatError, Generation};

/// What one level replaces. A file that the level lacks is empty here.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CustomFiles {
    /// Robots, joints, models and texture slots.
    pub hxm: Hxm,
    /// Bitmaps.
    pub pog: Pog,
}

impl CustomFiles {
    /// The files' names for a level, which may be named with or without an extension. They are in the order that
    /// [`read`](Self::read) and [`write`](Self::write) have.
    pub fn names(generation: Generation, level: &str) -> [String; 2] {
        generation.custom_files().map(|extension| format!("{}.{extension}", split_name(level).0))
    }

    /// Reads those of the files that exist and are not empty. An error comes with the index of the faulty file.
    pub fn read(generation: Generation, files: [Option<&[u8]>; 2]) -> Result<Self, (usize, FormatError)> {
        let [hxm, pog] = files.map(|bytes| bytes.filter(|bytes| !bytes.is_empty()));
        Ok(Self {
            hxm: hxm
                .map(|bytes| Hxm::read_for(generation, bytes))
                .transpose()
                .map_err(|error| (0, error))?
                .unwrap_or_default(),
            pog: pog.map(Pog::read).transpose().map_err(|error| (1, error))?.unwrap_or_default(),
        })
    }

    /// The files.
    pub fn write(&self) -> [Vec<u8>; 2] {
        [self.hxm.write(), self.pog.write()]
    }

    /// Sorts every list by slot, so that files which mean the same compare as equal.
    pub fn sorted(mut self) -> Self {
        self.hxm.robots.sort();
        self.hxm.joints.sort();
        self.hxm.models.sort();
        self.hxm.bitmap_slots.sort();
        self.hxm.texture_list.sort();
        self.pog.bitmaps.sort();
        self
    }

    /// The bitmap numbers that the files give pixels to, or point at.
    pub fn bitmap_numbers(&self) -> impl Iterator<Item = u16> + '_ {
        let painted = self.pog.bitmaps.iter().map(|(number, _)| number as u16);
        painted.chain(self.hxm.bitmap_slots.iter().map(|(_, &number)| number))
    }
}
