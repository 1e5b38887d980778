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
/// The most unlike that two pictures can be.
const UNLIKE: f64 = 4.0;

/// What choosing a run may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunFreedom {
    /// The first texture, and which entry each material takes.
    Any,
    /// Only the first texture, so that the model data stays as it is.
    Slide,
}

/// A picture in brief: the colours of its cells.
struct Likeness(Vec<Vec3>);

impl Likeness {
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
struct Wish {
    material: MaterialId,
    offset: usize,
    /// Whether the entry is other than the bitmap asked for, and how unlike it looks.
    costs: Vec<(usize, f64)>,
}

impl Wish {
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
    pub fn choose_run(&self, robot: &mut Robot, freedom: RunFreedom) {
        let wishes = self.wishes(robot);
        let is_numbered = |wish: &Wish| robot[wish.material].texture().is_some_and(|texture| texture.entry.is_some());
        let is_right = |wish: &Wish| wish.cost(usize::from(robot.first_texture) + wish.offset) == (0, 0.0);
        let names_none = |wish: &Wish| robot[wish.material].texture().is_some_and(|texture| texture.bitmap.is_none());
        let is_chosen = robot.first_texture > 0 && wishes.iter().all(names_none);
        if self.art.count() == 0 || is_chosen || wishes.iter().all(|wish| is_numbered(wish) && is_right(wish)) {
            return;
        }
        let size = wishes[0].costs.len();
        let cost = |entries: &[usize]| {
            let costs = wishes.iter().zip(entries).map(|(wish, &entry)| wish.cost(entry));
            costs.fold((0, 0.0), |sum, cost| (sum.0 + cost.0, sum.1 + cost.1))
        };
        let cheapest = |runs: &mut dyn Iterator<Item = (usize, Vec<usize>)>| {
            runs.map(|run| (cost(&run.1), run)).reduce(|best, next| if next.0 < best.0 { next } else { best })
        };
        let chosen = if freedom == RunFreedom::Slide {
            cheapest(&mut (0..size).map(|first| (first, wishes.iter().map(|wish| first + wish.offset).collect())))
        } else {
            let windows = |length: usize| (length..=size).map(move |end| end - length..end);
            let run = |window: Range<usize>| (window.start, wishes.iter().map(|w| w.best_in(window.clone())).collect());
            let holds_all = |&length: &usize| windows(length).any(|window| holds_all(&wishes, &window));
            // A longer run is worth its drawbacks only if it holds everything that was asked for by name.
            let usual = limits::OVERRIDDEN_TEXTURES.max(wishes.len()).min(limits::TEXTURES);
            let longest = (1..=limits::TEXTURES).find(holds_all).unwrap_or(0).max(usual);
            cheapest(&mut (1..=longest).flat_map(windows).map(run))
        };
        let Some((_, (first, entries))) = chosen else { return };
        robot.first_texture = first as u16;
        for (wish, entry) in wishes.iter().zip(entries) {
            if let Some(texture) = robot.materials[wish.material.index()].texture_mut() {
                texture.entry = Some((entry - first) as u16);
            }
        }
    }

    fn wishes(&self, robot: &Robot) -> Vec<Wish> {
        let list = robot.texture_list();
        if list.count() > limits::TEXTURES || list.iter().count() > limits::TEXTURE_LIST {
            return Vec::new();
        }
        let size =
            self.tables.texture_list.keys().rfind(|&&entry| entry < limits::TEXTURE_LIST).map_or(0, |last| last + 1);
        let offer = |entry| self.tables.bitmap_at(entry).and_then(|n| Some((n, Likeness::of(&*self.art.image(n)?))));
        let offers: Vec<Option<(u16, Likeness)>> = (0..size).map(offer).collect();
        let mut areas = vec![f64::MIN_POSITIVE; robot.materials.len()];
        for (_, _, chunk) in robot.chunks() {
            chunk.polygons.iter().for_each(|face| areas[face.material.index()] += polygon::area(&chunk.outline(face)));
        }
        let wish = |(material, offset): (MaterialId, u16)| {
            let texture = robot[material].texture()?;
            let named = self.stock_bitmap(robot, texture);
            let picture = named.and_then(|number| self.art.image(number)).or(texture.image.clone());
            let likeness = picture.as_deref().map(Likeness::of);
            let cost = |offer: &Option<(u16, Likeness)>| {
                let Some((number, offered)) = offer else { return (1, UNLIKE * areas[material.index()]) };
                let distance = likeness.as_ref().map_or(0.0, |likeness| likeness.distance(offered));
                (usize::from(named.is_some_and(|named| named != *number)), distance * areas[material.index()])
            };
            Some(Wish { material, offset: offset.into(), costs: offers.iter().map(cost).collect() })
        };
        list.iter().filter_map(wish).collect()
    }

    /// Says which textures a POL of the robot, with its present run, shows otherwise than they were modelled.
    pub fn run_differences(&self, robot: &Robot) -> Option<Problem> {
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

fn holds_all(wishes: &[Wish], window: &Range<usize>) -> bool {
    wishes.iter().all(|wish| window.clone().any(|entry| wish.cost(entry).0 == 0))
}
