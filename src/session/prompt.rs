//! What a workflow tells or asks the user before it can go on.

use std::path::PathBuf;
use std::sync::Arc;

use super::fit_preview::FitPreview;
use super::link::Reloaded;
use super::samples::Sample;
use crate::edit::RecoveredFile;
use crate::files::FileError;
use crate::model::{MaterialId, Replaced};
use crate::open::{Archive, Pick};
use crate::report::{Advice, Problem};

/// The dialog that is open. [`Command::Dismiss`](super::Command::Dismiss) closes any of them. Where one warns of a loss
/// or shows a preview, [`Command::Accept`](super::Command::Accept) goes ahead.
pub enum Prompt {
    /// Something to read, which needs no answer.
    Message {
        /// What happened, in a few words.
        title: String,
        /// The details.
        text: String,
        /// The choice that would help, if there is one.
        advice: Option<Advice>,
        /// The problems to list under the text.
        problems: Vec<Problem>,
    },
    /// Asks whether to save the robot before it is closed.
    Unsaved(Next),
    /// Asks whether to save over the robot's own file, where that would lose something.
    Overwrite {
        /// The robot's own file.
        path: PathBuf,
        /// Whether another program has changed the file.
        is_changed: bool,
        /// A sentence on each thing that the file's format cannot hold.
        losses: Vec<String>,
    },
    /// Asks for a path.
    Path(Purpose),
    /// Asks for the game's folder, a mod and a palette, and says why the last choice could not be used.
    Game(Option<FileError>),
    /// Asks which robot or model of an archive to open.
    Browse {
        /// What is being browsed.
        title: String,
        /// The robots and models to choose from.
        archive: Arc<Archive>,
        /// Whether the user has already agreed to lose unsaved changes.
        may_discard: bool,
    },
    /// Asks where the robot goes in an HXM or a V-HAM, and lists the errors that refused the last attempt.
    PutInGame(Vec<Problem>),
    /// Asks whether to replace the custom robot that this HXM has under this number.
    Displace(PathBuf, usize),
    /// Shows a fit, and asks whether to apply it.
    Fit(Box<FitPreview>),
    /// Asks where DXX-Rebirth is.
    Rebirth,
    /// Asks where Blender is.
    Blender,
    /// Asks whether to reload the linked file, where that would lose work.
    Reload(Box<Reloaded>),
}

/// What takes the place of the open robot.
#[derive(Debug)]
pub enum Next {
    /// An empty robot.
    New,
    /// The robot or mission in a file.
    Open(PathBuf),
    /// One robot or model of an archive, and what to call it.
    Pick(Arc<Archive>, Pick, String),
    /// A robot that is built into the program.
    Sample(&'static Sample),
    /// Unsaved work from an earlier run.
    Recover(RecoveredFile),
    /// The open mission, or the start screen if there is none.
    Close,
    /// Nothing, because the application ends.
    Quit,
}

/// What a path is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A robot or a mission to open.
    Open,
    /// A mission to open.
    OpenMission,
    /// A project to save the robot as.
    Save,
    /// A file to export the robot to.
    Export,
    /// The game's folder.
    Game,
    /// A mod to lay over the game.
    Mod,
    /// The model that replaces this member of the open mission's cast.
    Member(Replaced),
    /// The model that remains of this reactor in the open mission.
    Wreck(Replaced),
    /// The model of the weapon with this index in the open mission's recipe.
    WeaponModel(usize),
    /// A zip to publish the open mission as.
    Publish,
    /// An HXM to write the robot into.
    Hxm,
    /// An HX1 to write the robot into.
    Hx1,
    /// A V-HAM to add the robot to.
    VHam,
    /// The program that plays the game.
    Rebirth,
    /// The program that reads a `.blend`.
    Blender,
    /// An image for this material, or for a new one.
    Image(Option<MaterialId>),
    /// A scene with more clips for the robot's own.
    Clips,
    /// An image to model from.
    Reference,
    /// An image to stamp on the robot.
    Decal,
    /// A PNG to write the robot's own bitmaps to, for another program.
    OutsideImage,
}
