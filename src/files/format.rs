//! The formats that a robot can be written in.

use std::path::Path;

use crate::format::disk::{FileError, has_extension};
use crate::format::project;
use crate::report::{Advice, Unusable, either};

/// What can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One model, for Polytron32 and HAXMEDIT.
    Pol,
    /// One model with its guns and poses.
    Pof,
    /// A whole robot in place of one of the game's, with a POG for own images. For Descent 1, an HX1 and a PG1.
    Hxm,
    /// A whole robot as a new one of a mission.
    VHam,
    /// For Blender.
    Glb,
    /// Matcen's own.
    Project,
}

impl Format {
    /// Every format with its extension.
    pub const ALL: [(Self, &str); 8] = [
        (Self::Pol, "pol"),
        (Self::Pof, "pof"),
        (Self::Hxm, "hxm"),
        (Self::Hxm, "hx1"),
        (Self::VHam, "ham"),
        (Self::VHam, "vham"),
        (Self::Glb, "glb"),
        (Self::Project, project::EXTENSION),
    ];

    /// The format that a path's extension names, in any letter case.
    pub fn of(path: &Path) -> Result<Self, FileError> {
        let found = Self::ALL.iter().find(|format| has_extension(path, format.1));
        let known = either(Self::ALL.map(|format| format!(".{}", format.1)));
        let reason = format!("its extension picks the format, and must be {known}");
        let advice = has_extension(path, "hog").then_some(Advice::Build);
        let unknown = || FileError::advised(path, Unusable { reason, advice });
        found.map(|format| format.0).ok_or_else(unknown)
    }
}
