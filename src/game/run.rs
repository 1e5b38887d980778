//! Chooses a POL's run of the Polymodel Texture List.
//!
//! Every window of the list is scored. First comes how many of the bitmaps asked for by name it lacks, then how
//! unlike the rest look, weighted by the area that they cover, then its length.

use std::ops::Range;

use glam::Vec3;
use image::RgbaImage;

use super::{Game, problems};
use crate::geometry::polygon;
use crate::model::{MaterialId, Robot, Texture, limits};
use crate::report::{Problem, listed};

/// Pictures are compared at this many cells a side.
const CELLS: u32 = 4;
/// An upper bound on the distance between two thumbnails.
const UNLIKE: f64 = 4.0;

/// What choosing a run may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunFreedom {
    /// The first texture, and which entry each material takes.
    Any,
    /// Only the first texture, so that the model data stays as it is.
    Slide,
}

/// A picture reduced to the colours of a few cells.
struct Thumbnail(Vec<Vec3>);

impl Thumbnail {
    fn of(image: &RgbaImage) -> Self {
        let cells = image::imageops::thumbnail(&crate::texture::shrink(image), CELLS, CELLS);
        Self(cells.pixels().map(|cell| Vec3::new(cell[0].into(), cell[1].into(), cell[2].into()) / 255.0).collect())
    }

    /// The overall colour counts as much as the pattern.
    fn distance(&self, other: &Self) -> f64 {
        let differences = || self.0.iter().zip(&other.0).map(|(a, b)| a - b);
        f64::from(differences().sum::<Vec3>().length() + differences().map(Vec3::length).sum::<f32>())
            / self.0.len() as f64
    }
}

/// One textured material, and how badly each entry of the list would serve it.
struct TextureCosts {
    material: MaterialId,
    offset: usize,
    /// For each entry of the list: 1 if it is not the bitmap that was asked for by name, and how unlike it looks.
    costs: Vec<(usize, f64)>,
}

impl TextureCosts {
    fn cost(&self, entry: usize) -> (usize, f64) {
        self.costs.get(entry).copied().unwrap_or((1, f64::MAX))
    }

    fn best_in(&self, window: Range<usize>) -> usize {
        let first = window.start;
        window.min_by(|&a, &b| self.cost(a).partial_cmp(&self.cost(b)).unwrap_or(a.cmp(&b))).unwrap_or(first)
    }
}

impl Game {
    /// Sets the robot's run to the shortest that holds every bitmap it wants, or else to the one that looks most
    /// alike. A run that is right already stays, and so does one that someone chose for a robot that names no bitmap.
    pub(crate) fn choose_run(&self, robot: &mut Robot, freedom: RunFreedom) {
        let textures = self.texture_costs(robot);
        let is_numbered =
            |costed: &TextureCosts| robot[costed.material].texture().is_some_and(|texture| texture.entry.is_some());
        let is_right =
            |costed: &TextureCosts| costed.cost(usize::from(robot.first_texture) + costed.offset) == (0, 0.0);
        let names_none =
            |costed: &TextureCosts| robot[costed.material].texture().is_some_and(|texture| texture.bitmap.is_none());
        let is_chosen = robot.first_texture > 0 && textures.iter().all(names_none);
        if self.art.count() == 0 || is_chosen || textures.iter().all(|costed| is_numbered(costed) && is_right(costed)) {
            return;
        }
        let size = textures[0].costs.len();
        let cost = |entries: &[usize]| {
            let costs = textures.iter().zip(entries).map(|(costed, &entry)| costed.cost(entry));
            costs.fold((0, 0.0), |sum, cost| (sum.0 + cost.0, sum.1 + cost.1))
        };
        let cheapest = |runs: &mut dyn Iterator<Item = (usize, Vec<usize>)>| {
            runs.map(|run| (cost(&run.1), run)).reduce(|best, next| if next.0 < best.0 { next } else { best })
        };
        let chosen = if freedom == RunFreedom::Slide {
            cheapest(&mut (0..size).map(|first| (first, textures.iter().map(|costed| first + costed.offset).collect())))
        } else {
            let windows = |length: usize| (length..=size).map(move |end| end - length..end);
            let run =
                |window: Range<usize>| (window.start, textures.iter().map(|w| w.best_in(window.clone())).collect());
            let holds_all = |&length: &usize| windows(length).any(|window| holds_all(&textures, &window));
            // A longer run is worth its drawbacks only if it holds everything that was asked for by name.
            let usual = limits::OVERRIDDEN_TEXTURES.max(textures.len()).min(limits::TEXTURES);
            let longest = (1..=limits::TEXTURES).find(holds_all).unwrap_or(0).max(usual);
            cheapest(&mut (1..=longest).flat_map(windows).map(run))
        };
        let Some((_, (first, entries))) = chosen else { return };
        robot.first_texture = first as u16;
        for (costed, entry) in textures.iter().zip(entries) {
            if let Some(texture) = robot.materials[costed.material.index()].texture_mut() {
                texture.entry = Some((entry - first) as u16);
            }
        }
    }

    fn texture_costs(&self, robot: &Robot) -> Vec<TextureCosts> {
        let list = robot.texture_list();
        if list.count() > limits::TEXTURES || list.iter().count() > limits::TEXTURE_LIST {
            return Vec::new();
        }
        let size =
            self.tables.texture_list.keys().rfind(|&&entry| entry < limits::TEXTURE_LIST).map_or(0, |last| last + 1);
        let offer = |entry| self.tables.bitmap_at(entry).and_then(|n| Some((n, Thumbnail::of(&*self.art.image(n)?))));
        let offers: Vec<Option<(u16, Thumbnail)>> = (0..size).map(offer).collect();
        let mut areas = vec![f64::MIN_POSITIVE; robot.materials.len()];
        for (_, _, chunk) in robot.chunks() {
            chunk.polygons.iter().for_each(|face| areas[face.material.index()] += polygon::area(&chunk.outline(face)));
        }
        let costed = |(material, offset): (MaterialId, u16)| {
            let texture = robot[material].texture()?;
            let named = self.stock_bitmap(robot, texture);
            let picture = named.and_then(|number| self.art.image(number)).or(texture.image.clone());
            let thumbnail = picture.as_deref().map(Thumbnail::of);
            let cost = |offer: &Option<(u16, Thumbnail)>| {
                let Some((number, offered)) = offer else { return (1, UNLIKE * areas[material.index()]) };
                let distance = thumbnail.as_ref().map_or(0.0, |thumbnail| thumbnail.distance(offered));
                (usize::from(named.is_some_and(|named| named != *number)), distance * areas[material.index()])
            };
            Some(TextureCosts { material, offset: offset.into(), costs: offers.iter().map(cost).collect() })
        };
        list.iter().filter_map(costed).collect()
    }

    /// The warning that names each texture which a POL of the robot, with its present run, does not show as modelled.
    pub(crate) fn run_differences(&self, robot: &Robot) -> Option<Problem> {
        let difference = |(material, offset): (MaterialId, u16)| {
            let material = &robot[material];
            let entry = usize::from(robot.first_texture) + usize::from(offset);
            let texture = material.texture()?;
            let shown = self.tables.bitmap_at(entry);
            let is_right = match texture {
                Texture { image: Some(own), .. } => shown
                    .and_then(|number| self.art.image(number))
                    .is_some_and(|shown| super::naming::same_pixels(own, &shown)),
                _ => shown.is_some() && shown == self.stock_bitmap(robot, texture),
            };
            let wanted = if texture.image.is_some() { Some("its own image") } else { texture.bitmap.as_deref() };
            let shown = self.name_at(entry).unwrap_or_else(|| format!("whatever entry {entry} holds"));
            let wanted = wanted.unwrap_or("a picture that is missing");
            (!is_right).then(|| format!("\"{}\" will show {shown} instead of {wanted}", material.name))
        };
        let differences: Vec<String> = robot.texture_list().iter().filter_map(difference).collect();
        (self.art.count() > 0 && !differences.is_empty()).then(|| {
            let first = robot.first_texture;
            let differences = listed(differences);
            problems::TEXTURES_DIFFER
                .problem(format!("With the run from entry {first}, {differences}. An HXM gets them exactly."))
        })
    }
}

fn holds_all(textures: &[TextureCosts], window: &Range<usize>) -> bool {
    textures.iter().all(|costed| window.clone().any(|entry| costed.cost(entry).0 == 0))
}
