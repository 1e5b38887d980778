//! Keeps the hue of a colour that the palette lacks, such as cyan or pink.
//!
//! The nearest entry to such a colour is often a grey. An image gets a fine chequer of two entries instead, which the
//! eye mixes. A flat colour, or a face that shows a single texel, gets the best shade of the right hue. Colours whose
//! nearest entry has their hue are left alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles, Vec4};
use image::{Rgba, RgbaImage};
use quantette::deps::palette::{FromColor, Oklab, Srgb};

use super::problems;
use super::sampling::colour_at;
use crate::format::bitmap::SUPER_CLEAR;
use crate::format::palette::Palette;
use crate::model::{Look, MaterialId, Rgb555, Robot};
use crate::report::{Problem, listed};

/// A colour with less chroma than this, in Oklab, has no hue to lose.
const LEAST_CHROMA: f32 = 0.05;
/// A colour keeps the hue of another if the cosine of the angle between their hues is at least the first number (22
/// degrees), and it has at least the second share of that one's chroma.
const SAME_HUE_COSINE: f32 = 0.927;
const LEAST_CHROMA_SHARE: f32 = 0.45;
/// A substitute may be at most this far from the colour in Oklab. A far darker shade is no better than a grey.
const MOST_DISTANCE: f32 = 0.3;
/// How much the difference between the two entries of a chequer counts against it, since that shows from close by.
const CHEQUER_COST: f32 = 0.03;

/// Two palette entries that alternate, and the colour that they blend to. A plain shade is the same entry twice.
struct Mix {
    entries: [[u8; 3]; 2],
    blend: Vec3,
    cost: f32,
}

fn oklab(colour: [u8; 3]) -> Vec3 {
    let Oklab { l, a, b } = Oklab::from_color(Srgb::from(colour).into_linear::<f32>());
    Vec3::new(l, a, b)
}

fn keeps_hue(wanted: Vec3, shown: Vec3) -> bool {
    let chroma = wanted.yz().length();
    let shown_chroma = shown.yz().length();
    chroma < LEAST_CHROMA
        || shown_chroma >= LEAST_CHROMA_SHARE * chroma
            && wanted.yz().dot(shown.yz()) >= SAME_HUE_COSINE * chroma * shown_chroma
}

/// For each colour, whether its nearest entry in the palette has another hue.
pub fn lost_hues(colours: &[Vec4], palette: &Palette) -> Vec<bool> {
    let opaque = |at: u32| Rgba(colours[at as usize].with_w(255.0).as_u8vec4().to_array());
    let image = RgbaImage::from_fn(colours.len() as u32, 1, |at, _| opaque(at));
    let is_lost =
        |(&Rgba([colour @ .., _]), index): (&Rgba<u8>, u8)| !keeps_hue(oklab(colour), oklab(palette.colour(index)));
    if colours.is_empty() {
        Vec::new()
    } else {
        image.pixels().zip(palette.indices(&image, false)).map(is_lost).collect()
    }
}

/// Finds what to show in place of a colour whose hue would be lost.
struct Substitutes {
    shades: Vec<Mix>,
    /// Every pair of entries. They are listed when the first is needed.
    mixes: Vec<Mix>,
    known: BTreeMap<(Rgb555, bool), Option<[[u8; 3]; 2]>>,
}

impl Substitutes {
    fn new(palette: &Palette) -> Self {
        let shade = |colour| Mix { entries: [colour; 2], blend: oklab(colour), cost: 0.0 };
        let shades = (0..SUPER_CLEAR).map(|index| shade(palette.colour(index))).collect();
        Self { shades, mixes: Vec::new(), known: BTreeMap::new() }
    }

    fn list_mixes(&mut self) {
        for (index, first) in self.shades.iter().enumerate() {
            for second in &self.shades[index..] {
                let entries = [first.entries[0], second.entries[0]];
                let blend = oklab(std::array::from_fn(|channel| entries[0][channel].midpoint(entries[1][channel])));
                let cost = CHEQUER_COST * first.blend.distance_squared(second.blend);
                self.mixes.extend((blend.yz().length() > LEAST_CHROMA / 2.0).then_some(Mix { entries, blend, cost }));
            }
        }
    }

    /// The two entries that show a colour best with its hue. They are the same unless `may_mix`.
    fn find(&mut self, colour: [u8; 3], may_mix: bool) -> Option<[[u8; 3]; 2]> {
        if may_mix && self.mixes.is_empty() {
            self.list_mixes();
        }
        let rounded = Rgb555::from_srgb(colour);
        *self.known.entry((rounded, may_mix)).or_insert_with(|| {
            let wanted = oklab(rounded.to_srgb());
            let error = |mix: &&Mix| mix.blend.distance_squared(wanted) + mix.cost;
            let options = if may_mix { &self.mixes } else { &self.shades };
            let best = options.iter().filter(|mix| keeps_hue(wanted, mix.blend)).min_by_key(|it| error(it).to_bits());
            best.filter(|mix| mix.blend.distance(wanted) <= MOST_DISTANCE).map(|mix| mix.entries)
        })
    }
}

/// Repaints the colours and own images of a robot wherever the palette would lose their hue. The images must have their
/// final size. The note names the flat colours that the palette has no shade of.
pub fn keep_hues(robot: &mut Robot, palette: &Palette) -> Option<Problem> {
    let mut substitutes = Substitutes::new(palette);
    let mut lost = BTreeSet::new();
    for id in Vec::from_iter(robot.used_materials().map(|(id, _)| id)) {
        let spots = spot_colours(robot, id);
        let dithers = robot.settings.dithers();
        match &mut robot.materials[id.index()].look {
            Look::Flat(colour) => {
                let shown = palette.colour(palette.nearest(*colour));
                if !keeps_hue(oklab(colour.to_srgb()), oklab(shown)) {
                    match substitutes.find(colour.to_srgb(), false) {
                        Some([shade, _]) => *colour = Rgb555::from_srgb(shade),
                        None => _ = lost.insert(*colour),
                    }
                }
            }
            Look::Texture(texture) if texture.bitmap.is_none() && !dithers => {
                if let Some(image) = &mut texture.image {
                    lost.extend(repaint(image, &spots, palette, &mut substitutes));
                }
            }
            Look::Texture(_) => {}
        }
    }
    let names = listed(lost.iter().map(|colour| colour.to_hex()));
    let message = format!("The palette has no shade of {names}, so the game shows another hue there.");
    (!lost.is_empty()).then(|| problems::LOST_HUE.problem(message))
}

/// The colours of the texels that some face of this material shows alone. A chequer would be lost on those.
fn spot_colours(robot: &Robot, id: MaterialId) -> BTreeSet<[u8; 3]> {
    let Some(image) = robot[id].texture().and_then(|texture| texture.image.as_ref()) else { return BTreeSet::new() };
    let faces = robot.chunks().flat_map(|(_, _, chunk)| &chunk.polygons).filter(|face| face.material == id);
    faces.filter_map(|face| face.spot()).map(|uv| colour_at(image, uv).truncate().as_u8vec3().to_array()).collect()
}

/// Repaints one image, and returns those of the `spots` whose hue is lost all the same.
fn repaint(
    image: &mut Arc<RgbaImage>,
    spots: &BTreeSet<[u8; 3]>,
    palette: &Palette,
    substitutes: &mut Substitutes,
) -> Vec<Rgb555> {
    let mut lost = Vec::new();
    let width = image.width();
    for (place, index) in (0..).zip(palette.indices(image, false)).filter(|&(_, index)| index < SUPER_CLEAR) {
        let x = place % width;
        let y = place / width;
        let [colour @ .., _] = image[(x, y)].0;
        if keeps_hue(oklab(colour), substitutes.shades[usize::from(index)].blend) {
            continue;
        }
        let is_spot = spots.contains(&colour);
        match substitutes.find(colour, !is_spot) {
            Some(entries) => Arc::make_mut(image)[(x, y)].0[..3].copy_from_slice(&entries[(x + y) as usize % 2]),
            None => lost.extend(is_spot.then(|| Rgb555::from_srgb(colour))),
        }
    }
    lost
}
