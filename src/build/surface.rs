//! The fourth stage: recolours and shades a robot. It comes after the fit, because only a fitted robot can be shaded.

use super::error::BuildError;
use super::fit::FittedRobot;
use super::pipeline::{Output, Pipeline};
use super::problems;
use crate::edit::{Draft, State, paint};
use crate::model::Recolouring;
use crate::report::{listed, plain};

pub(super) fn run(mut fitted: FittedRobot, pipeline: &Pipeline) -> Result<FittedRobot, BuildError> {
    let FittedRobot { robot, problems, .. } = &mut fitted;
    let hue = robot.settings.turn_of_hue();
    robot.settings.hue = None;
    let shade = robot.settings.shade.take().filter(|&strength| strength > 0.0);
    let room = match pipeline.output {
        Output::Editable => usize::MAX,
        Output::Pol | Output::Pof => 0,
        Output::Level(slot) => slot.bitmaps,
    };
    if let Some(degrees) = hue {
        let left = paint::recolour(robot, pipeline.game, None, Recolouring::Hue(degrees));
        if !left.is_empty() {
            let names = listed(left.iter().map(|name| format!("\"{}\"", plain(name))));
            let message = format!("The hue leaves {names} alone, because the game's bitmaps are not at hand.");
            problems.push(problems::NOT_RECOLOURED.problem(message));
        }
    }
    if let Some(strength) = shade {
        let bitmaps = room.saturating_sub(robot.own_image_count()).min(paint::SHADE_BITMAPS);
        let shaded = Draft::run(&State::new(robot.clone()), &Default::default(), |draft| match room {
            0 => Err("This output has no room for bitmaps of the robot's own.".into()),
            _ => paint::shade(draft, pipeline.game, strength as f32, bitmaps, pipeline.progress),
        });
        pipeline.progress.check()?;
        match shaded {
            Ok(state) => *robot = state.robot,
            Err(refusal) => problems.push(problems::NOT_SHADED.problem(format!("It was not shaded. {refusal}"))),
        }
    }
    if hue.or(shade).is_some() {
        fitted.bitmaps = fitted.bitmaps.max(room.min(fitted.robot.own_image_count() + 1));
    }
    Ok(fitted)
}
