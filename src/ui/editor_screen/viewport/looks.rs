//! The pictures that the views show for the materials. Bringing an image to the palette is slow, so while one is being
//! painted the others keep their pictures.

use crate::build;
use crate::game::{Game, Preview, Shown};
use crate::model::{Look, Material, Robot};

/// The picture of each material. `known` holds earlier materials with their pictures, for the same game and preview.
pub fn of(robot: &Robot, game: &Game, preview: Preview, known: &[(&Material, &Shown)]) -> Vec<Shown> {
    let Preview::Hxm { dither } = preview else { return game.show(robot, preview) };
    let engine = robot.settings.engine();
    let lights_colours = build::lights_flat_colours(robot, usize::MAX);
    let in_palette = |(index, (material, modelled)): (usize, (&Material, Shown))| match (&material.look, modelled) {
        // A colour that becomes a swatch is matched to the palette as an image is.
        (Look::Flat(_), Shown::Colour([red, green, blue])) if lights_colours && !material.emissive => {
            let swatch = image::RgbaImage::from_pixel(1, 1, [red, green, blue, 255].into());
            let index = |palette: &crate::format::palette::Palette| palette.colour(palette.indices(&swatch, false)[0]);
            Shown::Colour(game.art.palette().map_or([red, green, blue], index))
        }
        (Look::Flat(colour), _) => Shown::Colour(game.show_colour(*colour)),
        (Look::Texture(texture), Shown::Image(image)) if texture.image.is_some() => {
            let same = known.get(index).filter(|(old, _)| *old == material);
            same.map_or_else(|| Shown::Image(game.show_image(&image, engine, dither).into()), |it| it.1.clone())
        }
        (_, modelled) => modelled,
    };
    robot.materials.iter().zip(game.show(robot, Preview::Modelled)).enumerate().map(in_palette).collect()
}
