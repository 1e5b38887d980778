//! Changes the colours of materials, and keeps their detail and mapping.

use super::canvas::Source;
use crate::game::Game;
use crate::model::{Look, MaterialId, Recolouring, Rgb555, Robot, Texture};

/// Recolours one material, or all that are in use. A still bitmap of the game becomes an own image, unless it would look
/// the same. An animation remembers the change, for all its frames. Returns the names of the materials that had to be
/// left, because their pictures are not at hand.
pub fn recolour(robot: &mut Robot, game: &Game, only: Option<MaterialId>, change: Recolouring) -> Vec<String> {
    let used = || robot.used_materials().map(|(id, _)| id).collect();
    let chosen: Vec<MaterialId> = only.map_or_else(used, |id| vec![id]);
    let mut left = Vec::new();
    for id in chosen {
        let Some(material) = robot.materials.get(id.index()) else { continue };
        let source = Source::of(material, robot, game);
        let material = &mut robot.materials[id.index()];
        let texture = match &mut material.look {
            Look::Flat(colour) => {
                *colour = Rgb555::from_srgb(change.apply(colour.to_srgb()));
                continue;
            }
            Look::Texture(texture) => texture,
        };
        let Some(old) = texture.image.clone().or(source.picture) else {
            left.push(material.name.clone());
            continue;
        };
        if source.is_animated {
            add_change(&mut texture.recolourings, change);
            continue;
        }
        let new = change.of_image(&old);
        let palette = game.art.palette().filter(|_| texture.image.is_none());
        if new != *old && palette.is_none_or(|palette| palette.indices(&new, false) != palette.indices(&old, false)) {
            *texture = Texture {
                image: Some(new.into()),
                unpainted: texture.unpainted.as_ref().map(|unpainted| change.of_image(unpainted).into()),
                entry: texture.entry,
                is_page: texture.is_page,
                ..Texture::default()
            };
            material.emissive |= source.is_unlit;
        }
    }
    left
}

/// Two turns of the hue in a row are one, so that turning back leaves the game's own animation.
fn add_change(changes: &mut Vec<Recolouring>, change: Recolouring) {
    match (changes.last_mut(), change) {
        (Some(Recolouring::Hue(sum)), Recolouring::Hue(degrees)) => *sum += degrees,
        _ => changes.push(change),
    }
    changes.retain(|change| !matches!(change, Recolouring::Hue(degrees) if degrees.rem_euclid(360.0) == 0.0));
}
