//! Ties materials to the game's bitmaps, by their names or by the user's choice.

use image::RgbaImage;

use super::{Game, problems};
use crate::model::names::base_name;
use crate::model::{Look, Material, Robot, Texture, TextureChoice, has_clear_pixels};
use crate::report::{Problem, Severity, listed, plain};

/// Tools widen the palette's 6 bits to 8 in ways that differ by up to this much, which is less than the step between
/// two of its colours.
const SAME_LEVEL: u8 = 3;

/// The game's own name for the bitmap. Without game data, the name is taken on trust.
fn chosen_bitmap(choice: &TextureChoice, game: &Game) -> Result<String, String> {
    let art = &game.art;
    let name = plain(&choice.bitmap);
    if art.count() == 0 {
        return if name.parse::<u16>().is_ok() {
            Err(format!("bitmap {name} needs the game's data"))
        } else {
            Ok(name)
        };
    }
    let number = art.number(&name).or(name.parse().ok());
    match number.and_then(|number| Some((art.bitmap(number)?, art.name(number)?))) {
        Some((bitmap, name)) if bitmap.fits_models() => Ok(name),
        Some(_) => Err(format!("the bitmap \"{name}\" is not 64x64, so no model can use it")),
        None => Err(format!("{} has no bitmap \"{name}\" in its PIG", game.edition)),
    }
}

/// Whether a name is of one of the numbered families that robots' bitmaps come from.
fn looks_like_bitmap(name: &str) -> bool {
    let name = base_name(name).to_ascii_lowercase();
    let digits = ["rbot", "metl"].iter().find_map(|family| name.strip_prefix(family));
    digits.is_some_and(|digits| (2..=4).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether a name can only mean a bitmap, as `eye01` does. `Flare` and `Steel1` name bitmaps too, but a modeller
/// may have chosen them by chance.
fn is_unmistakable(name: &str) -> bool {
    let stem = base_name(name).split('#').next().unwrap_or_default();
    let digits = stem.bytes().rev().take_while(u8::is_ascii_digit).count();
    let is_one_case = stem == stem.to_lowercase() || stem == stem.to_uppercase();
    looks_like_bitmap(name) || digits >= 2 && is_one_case
}

/// The bitmap that a material or its image is named after. Without game data, only the form of a name can tell. An
/// everyday name needs an image, which [`Game::recognise_bitmaps`] then compares with the bitmap.
pub fn bitmap_for(game: &Game, material: &str, image: Option<&str>) -> Option<String> {
    std::iter::once(material).chain(image).find_map(|name| match game.art.count() {
        0 => looks_like_bitmap(name).then(|| base_name(name).to_ascii_lowercase()),
        _ => game.art.name(game.art.texture_named(name).filter(|_| image.is_some() || is_unmistakable(name))?),
    })
}

/// Paints materials as chosen, in place of any image of their own. Fails on a name that matches nothing.
pub fn choose_textures(robot: &mut Robot, choices: &[TextureChoice], game: &Game) -> Result<(), String> {
    for choice in choices {
        let bitmap = chosen_bitmap(choice, game)?;
        if !robot.materials.iter().any(|material| choice.applies_to(&material.name)) {
            let names = listed(robot.materials.iter().map(|material| format!("\"{}\"", material.name)));
            return Err(format!("the robot has no material \"{}\", only {names}", plain(&choice.material)));
        }
        for material in robot.materials.iter_mut().filter(|material| choice.applies_to(&material.name)) {
            material.look = Look::Texture(Texture { bitmap: Some(bitmap.clone()), ..Texture::default() });
        }
    }
    Ok(())
}

pub(super) fn same_pixels(a: &RgbaImage, b: &RgbaImage) -> bool {
    let same = |(a, b): (&image::Rgba<u8>, &image::Rgba<u8>)| {
        (a[3] < 128 && b[3] < 128) || a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= SAME_LEVEL)
    };
    a.dimensions() == b.dimensions() && a.pixels().zip(b.pixels()).all(same)
}

impl Game {
    /// The bitmap that a texture names, if this game has it.
    pub(crate) fn bitmap_of(&self, texture: &Texture) -> Option<u16> {
        self.art.texture_named(texture.bitmap.as_deref()?)
    }

    /// Whether the bitmap of this name or number has clear texels, as a grate has.
    pub(crate) fn bitmap_has_holes(&self, name: &str) -> bool {
        self.has_holes_at(self.art.number(name).or(name.parse().ok()))
    }

    fn has_holes_at(&self, number: Option<u16>) -> bool {
        number.and_then(|number| self.art.image(number)).is_some_and(|image| has_clear_pixels(&image))
    }

    /// Tells each texture whether the bitmap that this game shows for it has holes. Call this before a robot is
    /// compiled, or the surface behind such a bitmap is taken to be hidden.
    pub(crate) fn mark_bitmap_holes(&self, robot: &mut Robot) {
        for index in 0..robot.materials.len() {
            let number = robot.materials[index].texture().and_then(|texture| self.stock_bitmap(robot, texture));
            if let Some(texture) = robot.materials[index].texture_mut() {
                texture.bitmap_has_holes = self.has_holes_at(number);
            }
        }
    }

    /// Drops each image that is only a copy of the bitmap it is named after, and notes which materials are bitmaps.
    pub(crate) fn recognise_bitmaps(&self, robot: &mut Robot) -> Vec<Problem> {
        let mut problems = Vec::new();
        for material in &mut robot.materials {
            let name = material.name.clone();
            let Some(texture) = material.texture_mut() else { continue };
            let Some(stock) = self.bitmap_of(texture).and_then(|number| self.art.image(number)) else { continue };
            texture.image.take_if(|image| same_pixels(image, &stock));
            let is_meant = |bitmap: &str| {
                is_unmistakable(bitmap) && (is_unmistakable(&name) || !base_name(&name).eq_ignore_ascii_case(bitmap))
            };
            texture.bitmap.take_if(|bitmap| texture.image.is_some() && !is_meant(bitmap));
            let Some(bitmap) = &texture.bitmap else { continue };
            let repainted = " Its image differs, and is kept for outputs that can hold one, such as an HXM.";
            let more = if texture.image.is_some() { repainted } else { "" };
            problems.push(problems::GAME_BITMAP.problem(format!("\"{name}\" is the game's bitmap {bitmap}.{more}")));
        }
        problems
    }

    /// Names of bitmaps that this game does not have.
    pub(crate) fn unknown_bitmaps(&self, robot: &Robot) -> Vec<Problem> {
        let problem = |material: &Material| {
            let texture = material.texture();
            let by_name = looks_like_bitmap(&material.name).then_some(&material.name);
            let unknown = match (texture.and_then(|texture| texture.bitmap.as_ref()).or(by_name), texture) {
                (Some(name), _) => {
                    self.art.texture_named(name).is_none().then(|| format!("64x64 bitmap \"{name}\""))?
                }
                (None, Some(&Texture { image: None, entry: Some(entry), .. })) => {
                    let entry = usize::from(robot.first_texture) + usize::from(entry);
                    self.tables.bitmap_at(entry).is_none().then(|| format!("entry {entry} in its texture list"))?
                }
                _ => return None,
            };
            let message = format!("For \"{}\": {} has no {unknown}.", material.name, self.edition);
            Some(match texture.is_some_and(|texture| texture.image.is_some()) {
                true => problems::UNKNOWN_BITMAP.problem(message + " Its own image stands in.").rated(Severity::Note),
                false => problems::UNKNOWN_BITMAP.problem(message),
            })
        };
        // The build will repaint a material that has a bitmap chosen for it, so its present name does not matter.
        let is_repainted = |material: &Material| robot.settings.textures.iter().any(|it| it.applies_to(&material.name));
        let materials = robot.used_materials().map(|(_, material)| material).filter(|it| !is_repainted(it));
        materials.filter(|_| self.art.count() > 0).filter_map(problem).collect()
    }

    /// Gives each texture that has no image the picture of its bitmap here, unless `destination` has that bitmap.
    pub(crate) fn pack_images(&self, robot: &mut Robot, destination: &Game) {
        for texture in robot.materials.iter_mut().filter_map(Material::texture_mut) {
            if texture.image.is_none() && destination.bitmap_of(texture).is_none() {
                let picture = self.bitmap_of(texture).and_then(|number| self.art.image(number));
                texture.image = picture.map(|picture| texture.recoloured(picture));
            }
        }
    }
}
