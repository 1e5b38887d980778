//! The stages that turn a robot into model data. Every file that Matcen writes, and every preview, comes through them.
//!
//! | Stage | Returns | What it does |
//! |---|---|---|
//! | `textures` | [`TexturedRobot`] | Paints materials with the chosen bitmaps of the game |
//! | `rig` | [`RiggedRobot`] | Adds guns, seats joints, and gives up the joints that a level has no slots for |
//! | `fit` | [`FittedRobot`] | Simplifies the robot, if it was asked to or must be spawnable |
//! | `surface` | [`FittedRobot`] | Turns its hue and shades it, if it was asked to |
//! | `scale` | [`ScaledRobot`] | Scales it to the collision radius of what it replaces |
//! | `paint` | [`PaintedRobot`] | Brings its images into the bitmaps and texture entries that the output has |
//! | `compile` | [`CompiledRobot`] | Sorts it, writes its model data and checks that |
//!
//! A stage reads the robot's [`Settings`](crate::model::Settings) and the [`Pipeline`], and nothing else. Slow stages
//! keep their results in the pipeline's cache.

mod cached;
mod compile;
mod error;
mod fit;
mod paint;
mod pipeline;
pub mod problems;
mod rig;
mod scale;
mod surface;
mod textures;

pub use self::compile::{CompiledRobot, InspectedRobot};
pub use self::error::BuildError;
pub use self::fit::FittedRobot;
pub(crate) use self::fit::useful_bitmaps;
pub use self::paint::{PaintedRobot, lights_flat_colours};
pub use self::pipeline::{Destination, Output, Pipeline, Slot};
pub use self::rig::RiggedRobot;
pub use self::scale::ScaledRobot;
pub use self::textures::TexturedRobot;
use crate::model::Robot;

impl Pipeline<'_> {
    /// Runs the first two stages as for a project, which gives the robot the textures, gun and seated joints that its
    /// settings ask for, and changes nothing else.
    pub(crate) fn as_modelled(&self, robot: &Robot) -> Result<Robot, BuildError> {
        let editable = Pipeline { output: Output::Editable, ..*self };
        Ok(rig::run(textures::run(robot.clone(), &editable)?, &editable)?.robot)
    }

    /// Runs the stages before scaling. The result is still a robot that people can edit, in its own size.
    pub fn fit(&self, robot: &Robot) -> Result<FittedRobot, BuildError> {
        let textured = textures::run(robot.clone(), self)?;
        let rigged = rig::run(textured, self)?;
        let fitted = fit::run(rigged, self)?;
        surface::run(fitted, self)
    }

    /// Runs every stage but the last.
    pub fn paint(&self, robot: &Robot) -> Result<PaintedRobot, BuildError> {
        let fitted = self.fit(robot)?;
        let scaled = scale::run(fitted, self);
        Ok(paint::run(scaled, self))
    }

    /// Runs every stage. A robot that breaks a rule of the engine is refused.
    pub fn build(&self, robot: &Robot) -> Result<CompiledRobot, BuildError> {
        self.compile(self.paint(robot)?)
    }

    /// Runs every stage, for a robot that is only to be looked at. Errors are reported, and refuse nothing.
    pub fn preview(&self, robot: &Robot) -> Result<InspectedRobot, BuildError> {
        compile::preview(self.paint(robot)?, self)
    }

    /// Runs the last stage alone.
    pub fn compile(&self, painted: PaintedRobot) -> Result<CompiledRobot, BuildError> {
        compile::run(painted, self)
    }
}
