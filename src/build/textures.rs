//! The first stage: paints materials with the chosen bitmaps of the game, and lights flat colours if asked to.

use super::error::BuildError;
use super::pipeline::Pipeline;
use crate::model::Robot;
use crate::report::Unusable;
use crate::{game, texture};

/// A robot whose materials are those that its settings ask for.
#[derive(Clone, Debug)]
pub struct TexturedRobot {
    pub(super) robot: Robot,
}

pub(super) fn run(mut robot: Robot, pipeline: &Pipeline) -> Result<TexturedRobot, BuildError> {
    // A stage takes the settings that it has carried out, so that building its result again does not repeat them.
    let choices = std::mem::take(&mut robot.settings.textures);
    game::choose_textures(&mut robot, &choices, pipeline.game).map_err(Unusable::from)?;
    if std::mem::take(&mut robot.settings.lit_colours) {
        texture::light_flat_colours(&mut robot);
    }
    pipeline.game.mark_bitmap_holes(&mut robot);
    Ok(TexturedRobot { robot })
}
