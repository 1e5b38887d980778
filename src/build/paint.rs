//! The sixth stage: brings a robot's images into the bitmaps and the texture entries that its output has.

use std::convert::Infallible;

use super::cached::{BareRobot, with_extras};
use super::fit::FittedRobot;
use super::pipeline::{Output, Pipeline};
use super::problems;
use super::scale::ScaledRobot;
use crate::fit::{self, Unlikeness};
use crate::format::palette::Palette;
use crate::game::{FixedRun, Preview, RunFreedom};
use crate::model::{Look, Rgb555, Robot, Texture};
use crate::report::{Advice, Problem, counted};
use crate::{import, texture};

/// A robot as it goes to the compiler.
#[derive(Clone, Debug)]
pub struct PaintedRobot {
    /// The robot, with the materials that the output will have.
    pub robot: Robot,
    /// The warnings and notes of all stages so far.
    pub problems: Vec<Problem>,
    /// How much simplifying changed its picture. None if it was not simplified.
    pub unlikeness: Option<Unlikeness>,
}

pub(super) fn run(ScaledRobot(fitted): ScaledRobot, pipeline: &Pipeline) -> PaintedRobot {
    let FittedRobot { mut robot, mut problems, unlikeness, bitmaps } = fitted;
    match pipeline.output {
        Output::Editable | Output::Pof => {}
        Output::Pol => {
            choose_run(&mut robot, pipeline);
            problems.extend(pipeline.game.run_differences(&robot));
        }
        Output::Level(_) => {
            problems.extend(shrink_images(&mut robot, pipeline));
            if pipeline.fixed_run().is_none() && (1..robot.own_image_count()).contains(&bitmaps) {
                let had = counted(robot.own_image_count(), "image");
                bake_onto(&mut robot, bitmaps, pipeline);
                let message =
                    format!("Its {had} were baked onto the {} that the level has free.", counted(bitmaps, "bitmap"));
                problems.push(problems::FEW_TEXTURES.problem(message).advised(Some(Advice::Lenders)));
            }
            // The colours of the game's own models are the palette's already.
            let palette = pipeline.game.art.palette().filter(|_| robot.original.is_none());
            problems.extend(palette.and_then(|palette| keep_hues(&mut robot, palette, pipeline)));
            if lights_flat_colours(&robot, bitmaps) {
                texture::light_flat_colours(&mut robot);
            }
            if let Some(run) = pipeline.fixed_run() {
                problems.extend(confine_to_run(&mut robot, &run, bitmaps, pipeline));
            }
        }
    }
    PaintedRobot { robot, problems, unlikeness }
}

/// Gives a robot the run of the texture list that shows its textures best, unless someone has pinned its run.
fn choose_run(robot: &mut Robot, pipeline: &Pipeline) {
    if robot.pinned_run {
        return;
    }
    let mut textures = robot.used_materials().filter_map(|(_, material)| material.texture());
    let is_numbered = textures.all(|texture| texture.entry.is_some());
    let keeps_data = is_numbered && !robot.settings.recompile && import::is_unedited(robot);
    drop(textures);
    pipeline.game.choose_run(robot, if keeps_data { RunFreedom::Slide } else { RunFreedom::Any });
}

fn shrink_images(robot: &mut Robot, pipeline: &Pipeline) -> Vec<Problem> {
    let Ok(shrunk) = pipeline.check.cache.in_memory(BareRobot::of(robot), |bare| {
        let mut shrunk = bare.0.clone();
        let problems = texture::fit_images(&mut shrunk);
        Ok::<_, Infallible>((shrunk, problems))
    });
    let (shrunk, problems) = shrunk.value;
    *robot = with_extras(shrunk, robot);
    problems
}

fn keep_hues(robot: &mut Robot, palette: &Palette, pipeline: &Pipeline) -> Option<Problem> {
    let key = (BareRobot::of(robot), palette.clone(), robot.settings.dither);
    let Ok(repainted) = pipeline.check.cache.in_memory(key, |(bare, palette, dither)| {
        let mut repainted = bare.0.clone();
        repainted.settings.dither = *dither;
        let problem = texture::keep_hues(&mut repainted, palette);
        Ok::<_, Infallible>((repainted.materials, problem))
    });
    let (materials, problem) = repainted.value;
    robot.materials = materials;
    problem
}

/// Whether a robot's flat colours become a texture, in a level that has room for so many `bitmaps`. The game does not
/// light flat colours, which makes a robot look like a cut-out. The game's own models stay as they are.
pub fn lights_flat_colours(robot: &Robot, bitmaps: usize) -> bool {
    !robot.settings.keeps_flat_colours() && robot.original.is_none() && robot.own_image_count() < bitmaps
}

fn bake_onto(robot: &mut Robot, bitmaps: usize, pipeline: &Pipeline) {
    let bake = |(bare, bitmaps): &(BareRobot, usize)| Ok::<_, Infallible>(fit::repaint(&bare.0, *bitmaps, None));
    let Ok(baked) = pipeline.check.cache.in_memory((BareRobot::of(robot), bitmaps), bake);
    *robot = with_extras(baked.value, robot);
}

/// Gives every texture one of the run's entries, after reducing the textures to as many as there are entries.
fn confine_to_run(robot: &mut Robot, run: &FixedRun, bitmaps: usize, pipeline: &Pipeline) -> Option<Problem> {
    let needed = run.materials_needing_an_entry(robot).count();
    let free = run.free.len();
    if needed > free || (1..robot.own_image_count()).contains(&bitmaps) {
        if run.stock_textures(robot) >= free {
            replace_stock_textures(robot, run, pipeline);
        }
        if free > 0 {
            bake_onto(robot, run.room_for_images(robot).min(bitmaps), pipeline);
        }
    }
    // A texture that is known only by its entry would lose its picture when it gets another entry.
    for (index, shown) in pipeline.game.show(robot, Preview::Modelled).into_iter().enumerate() {
        if let Some(texture) = robot.materials[index].texture_mut().filter(|texture| texture.bitmap.is_none()) {
            texture.image = shown.image().cloned();
        }
    }
    run.assign_entries(robot);
    let had = counted(needed, "texture");
    let room = counted(free, "texture");
    let message = format!("Its {had} were brought into the {room} that it may have.");
    (needed > free).then(|| problems::FEW_TEXTURES.problem(message))
}

/// Turns each texture that needs an entry into an own image, which can be baked together with the others. If the run
/// has no free entry at all, each becomes its average colour instead.
fn replace_stock_textures(robot: &mut Robot, run: &FixedRun, pipeline: &Pipeline) {
    let shown = pipeline.game.show(robot, Preview::Modelled);
    for id in Vec::from_iter(run.materials_needing_an_entry(robot)) {
        let image = shown[id.index()].image().cloned().unwrap_or_else(|| Texture::placeholder().into());
        let [red, green, blue, _] = image::imageops::thumbnail(&*image, 1, 1)[(0, 0)].0;
        match &mut robot.materials[id.index()].look {
            Look::Texture(texture) if !run.free.is_empty() => {
                texture.image = Some(image);
                texture.bitmap = None;
            }
            look => *look = Look::Flat(Rgb555::from_srgb([red, green, blue])),
        }
    }
}
