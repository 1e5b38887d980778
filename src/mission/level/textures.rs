//! What each texture of a model should show, and the bitmap slots and numbers that make it show that.

use image::RgbaImage;

use crate::format::bitmap::Bitmap;
use crate::game::Game;
use crate::mission::problems;
use crate::model::{Material, Robot, Texture};
use crate::report::{Advice, Problem, counted};

/// What an entry of the texture list should show.
#[derive(Clone, PartialEq)]
pub(super) enum WantedTexture {
    /// The bitmap slot with this number, which the game animates.
    Animation(u16),
    /// The game's bitmap with this number.
    Stock(u16),
    /// New pixels.
    Own(Bitmap),
}

/// The table entries that give a model its textures.
#[derive(Default)]
pub(super) struct TextureTables {
    /// The bitmap slot for each entry of the model's run.
    pub run: Vec<u16>,
    /// Each bitmap slot that the model takes, with the bitmap number to put in it.
    pub slots: Vec<(usize, u16)>,
    /// Each own image, with its bitmap number.
    pub bitmaps: Vec<(usize, Bitmap)>,
}

/// What each of the `count` entries of a robot's run should show.
pub(super) fn wanted_textures(
    game: &Game,
    robot: &Robot,
    count: usize,
    notes: &mut Vec<Problem>,
) -> Vec<WantedTexture> {
    let list = robot.texture_list();
    let used: Vec<Option<WantedTexture>> =
        (0..count as u16).map(|entry| wanted_texture(game, robot, &robot[list.material(entry)?], notes)).collect();
    // No polygon uses a gap in the run, but the game still looks its entry up.
    let filler = used.iter().flatten().next().cloned().unwrap_or(WantedTexture::Stock(1));
    used.into_iter().map(|wanted| wanted.unwrap_or_else(|| filler.clone())).collect()
}

fn wanted_texture(game: &Game, robot: &Robot, material: &Material, notes: &mut Vec<Problem>) -> Option<WantedTexture> {
    let texture = material.texture()?;
    let own = |image: &RgbaImage, dither: bool| {
        game.own_bitmap(&material.name, image, robot.settings.engine(), dither, material.emissive)
            .map(WantedTexture::Own)
    };
    if let Some(image) = &texture.image {
        return own(image, robot.settings.dithers());
    }
    let Some(number) = game.stock_bitmap(robot, texture) else {
        let message = format!("\"{}\" has no picture, and will be a grey chequerboard.", material.name);
        notes.push(problems::PLACEHOLDER_BITMAP.problem(message));
        return own(&Texture::placeholder(), false);
    };
    // Whether a bitmap is lit is a flag of the bitmap itself, so an emissive material needs a copy of a lit one.
    if material.emissive && !game.art.bitmap(number)?.is_unlit() {
        return own(&*game.art.image(number)?, false);
    }
    let animation = game.tables.surroundings.animations.iter().find(|(_, first_frame)| *first_frame == number);
    Some(animation.map_or(WantedTexture::Stock(number), |&(slot, _)| WantedTexture::Animation(slot as u16)))
}

/// Gives each different still texture one of the free `slots`, and each own image one of the free `numbers`. Both are
/// taken from the front.
pub(super) fn assign_slots(
    wanted: &[WantedTexture],
    slots: &[usize],
    numbers: &[usize],
) -> Result<TextureTables, Box<Problem>> {
    let mut different: Vec<&WantedTexture> = Vec::new();
    for texture in wanted.iter().filter(|texture| !matches!(texture, WantedTexture::Animation(_))) {
        if !different.contains(&texture) {
            different.push(texture);
        }
    }
    let own = different.iter().filter(|texture| matches!(texture, WantedTexture::Own(_))).count();
    if own > numbers.len() {
        let problem = shortage(own, "bitmap", numbers.len(), "Use fewer images, or the game's bitmaps");
        return Err(problem.advised(Some(Advice::Lenders)).into());
    }
    if different.len() > slots.len() {
        return Err(shortage(different.len(), "bitmap slot", slots.len(), "Use fewer textures").into());
    }
    let mut tables = TextureTables::default();
    for (&slot, texture) in slots.iter().zip(&different) {
        let number = match texture {
            WantedTexture::Own(bitmap) => {
                let number = numbers[tables.bitmaps.len()];
                tables.bitmaps.push((number, bitmap.clone()));
                number as u16
            }
            WantedTexture::Stock(number) | WantedTexture::Animation(number) => *number,
        };
        tables.slots.push((slot, number));
    }
    let slot_of = |texture: &WantedTexture| match texture {
        WantedTexture::Animation(slot) => *slot,
        _ => slots[different.iter().position(|known| *known == texture).unwrap_or(0)] as u16,
    };
    tables.run = wanted.iter().map(slot_of).collect();
    Ok(tables)
}

/// The error for a robot that needs more of something than is free.
pub(super) fn shortage(needed: usize, noun: &str, free: usize, advice: &str) -> Problem {
    let message = format!("The robot needs {}, and {free} can be had. {advice}.", counted(needed, noun));
    problems::NO_ROOM.problem(message).advised(None)
}
