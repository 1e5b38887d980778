//! The application, without a toolkit.
//!
//! A [`Session`] owns the editor, the open mission, the background jobs and the [`Screen`] that is up. A front end reads
//! it, changes it with [`Session::run`], and calls [`Session::update`] once a frame. A workflow that needs an answer
//! leaves a [`Prompt`], and reports what it did as [`Event`]s.
//!
//! To add a workflow, give [`Command`] a variant, and write its steps as methods of [`Session`] in a file like these:
//!
//! | File | Workflow |
//! |---|---|
//! | `editing` | Edits, undo, and the fixes that problems offer |
//! | `opening`, `saving` | Opening, saving and exporting, with their questions about unsaved work |
//! | `reloading` | Following the glTF file that the robot came from |
//! | `images` | Reading an image for a material, or to model from |
//! | `painting` | Decals, and painting in another program |
//! | `choosing_game` | The game's folder, a mod over it, and the palette |
//! | `placing`, `putting_in_game` | Writing the robot into an HXM or a V-HAM |
//! | `mission_editing` | Changing and building the open mission |
//! | `playing` | Running DXX-Rebirth |

#![cfg_attr(not(feature = "app"), allow(dead_code, reason = "only the window reads some of this"))]

mod choosing_game;
mod command;
mod editing;
mod file_name;
mod fit_preview;
mod games;
mod images;
mod link;
mod material_preview;
mod mission;
mod mission_building;
mod mission_editing;
mod mission_plan;
mod model_facts;
mod opening;
mod outside_image;
mod painting;
mod placing;
mod playing;
mod prompt;
mod putting_in_game;
mod recipe_edits;
mod reloading;
mod samples;
mod saving;
mod setup;
mod state;
mod update;

pub use command::Command;
pub use editing::remedy_name;
pub use file_name::name_of;
pub use fit_preview::{FitChoices, FitPreview, FitState};
pub use games::{Games, ModLayer, edition_name};
pub use images::shrink_reference;
pub use link::{ImportChoices, LinkedScene, Reloaded};
pub use material_preview::{MaterialDetail, MaterialLooks, MaterialPreview};
pub use mission::{Direction, OpenMission};
pub(crate) use mission_building::is_harm;
pub use mission_editing::{MissionCommand, pick_of};
pub use mission_plan::MissionPlan;
pub use placing::TestRoom;
pub use prompt::{Next, Prompt, Purpose};
pub use samples::{SAMPLES, Sample};
pub use setup::Setup;
pub use state::{Event, OwnFile, Screen, Session};
pub use update::Previews;
