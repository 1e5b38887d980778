//! Brings a robot's textures into the few entries that its place may have.

use crate::fit;
use crate::game::{Entries, Game, Preview, problems};
use crate::model::{Look, Rgb555, Robot};
use crate::report::{Problem, counted};

/// How many own images there are entries for, beside the game's bitmaps that the robot shows.
pub(super) fn own_images_allowed(robot: &Robot, entries: &Entries) -> usize {
    entries.free.len().saturating_sub(stock_textures(robot, entries)).max(entries.free.len().min(1))
}

fn stock_textures(robot: &Robot, entries: &Entries) -> usize {
    entries
        .needing(robot)
        .filter(|&index| robot.materials[index].texture().is_some_and(|it| it.image.is_none()))
        .count()
}

/// Gives every texture one of the entries. If there are too few, it bakes the textures onto fewer, or with no entry at
/// all turns each into a flat colour.
pub(super) fn confine(robot: &mut Robot, game: &Game, entries: &Entries) -> Option<Problem> {
    let needing = Vec::from_iter(entries.needing(robot));
    let free = entries.free.len();
    if needing.len() > free {
        let shown = game.show(robot, Preview::Modelled);
        let bakes_stock = stock_textures(robot, entries) >= free;
        for &index in needing.iter().filter(|_| bakes_stock) {
            let image = shown[index].image().cloned().unwrap_or_else(|| crate::model::Texture::placeholder().into());
            let [red, green, blue, _] = image::imageops::thumbnail(&*image, 1, 1)[(0, 0)].0;
            match &mut robot.materials[index].look {
                Look::Texture(texture) if free > 0 => (texture.image, texture.bitmap) = (Some(image), None),
                look => *look = Look::Flat(Rgb555::from_srgb([red, green, blue])),
            }
        }
        if free > 0 {
            *robot = fit::repaint(robot, own_images_allowed(robot, entries));
        }
    }
    // An entry's number is all that names the picture of a game model's texture, and that number is about to change.
    for (index, shown) in game.show(robot, Preview::Modelled).into_iter().enumerate() {
        if let Some(texture) = robot.materials[index].texture_mut().filter(|it| it.bitmap.is_none()) {
            texture.image = shown.image().cloned();
        }
    }
    entries.assign(robot);
    let had = counted(needing.len(), "texture");
    let room = counted(free, "texture");
    (needing.len() > free)
        .then(|| problems::FEW_TEXTURES.problem(format!("Its {had} were brought into the {room} that it may have.")))
}
