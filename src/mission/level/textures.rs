//! What each texture of a model should show, and the bitmap slots and numbers that make it show that.

use image::RgbaImage;

use crate::format::bitmap::Bitmap;
use crate::game::Game;
use crate::mission::problems;
use crate::model::{Engine, Material, Robot, Texture};
use crate::report::{Advice, Problem, counted};

/// The name of every recoloured frame in a POG, which tells it from a frame that the level's author has painted.
pub(super) const FRAME_NAME: &str = "recolour";

/// An animation of the game in other colours.
#[derive(Clone, PartialEq)]
pub(super) struct RecolouredAnimation {
    /// The name of the material that shows it.
    pub material: String,
    /// The bitmap slot that shows it in the game's colours.
    pub slot: u16,
    pub frames: Vec<Bitmap>,
}

/// What an entry of the texture list should show.
#[derive(Clone, PartialEq)]
pub(super) enum WantedTexture {
    /// The bitmap slot with this number, which the game animates.
    Animation(u16),
    /// An animation in other colours, until `animations` has found it a slot.
    Recoloured(RecolouredAnimation),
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
        return own(&*game.stock_picture(robot, texture)?, false);
    }
    let recoloured = |number: u16, name: &str| {
        let picture = texture.recoloured(game.art.pig_image(number)?);
        game.own_bitmap(name, &picture, Engine::Any, false, game.art.bitmap(number)?.is_unlit())
    };
    let surroundings = &game.tables.surroundings;
    let slot = surroundings.animations.iter().find(|(_, first_frame)| *first_frame == number).map(|found| found.0);
    Some(match (slot, texture.recolourings.is_empty()) {
        (None, true) => WantedTexture::Stock(number),
        (None, false) => WantedTexture::Own(recoloured(number, &material.name)?),
        (Some(slot), true) => WantedTexture::Animation(slot as u16),
        (Some(slot), false) => {
            let numbers = surroundings.animation_frames.get(&slot).cloned().unwrap_or_else(|| vec![number]);
            let frames: Option<Vec<Bitmap>> = numbers.into_iter().map(|it| recoloured(it, FRAME_NAME)).collect();
            let slot = slot as u16;
            frames.map_or(WantedTexture::Animation(slot), |frames| {
                WantedTexture::Recoloured(RecolouredAnimation { material: material.name.clone(), slot, frames })
            })
        }
    })
}

/// Gives each different still texture one of the free `slots`, and each own image one of the free `numbers`. Both are
/// taken from the front.
pub(super) fn assign_slots(
    wanted: &[WantedTexture],
    slots: &[usize],
    numbers: &[usize],
) -> Result<TextureTables, Box<Problem>> {
    let mut different: Vec<&WantedTexture> = Vec::new();
    for texture in wanted.iter().filter(|texture| matches!(texture, WantedTexture::Stock(_) | WantedTexture::Own(_))) {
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
            WantedTexture::Stock(number) => *number,
            WantedTexture::Animation(_) | WantedTexture::Recoloured(_) => continue,
        };
        tables.slots.push((slot, number));
    }
    let slot_of = |texture: &WantedTexture| match texture {
        WantedTexture::Animation(slot) | WantedTexture::Recoloured(RecolouredAnimation { slot, .. }) => *slot,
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
