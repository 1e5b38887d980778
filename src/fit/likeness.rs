//! Measures how unlike its source a fitted robot looks.

use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::picture::{Photo, View};
use super::surface::{Frame, SIDE, Stance, Surface};
use crate::model::{Program, Robot};

/// Colours that differ by more than this, of 255 in any channel, look different.
pub const COLOUR_SLACK: f32 = 32.0;
const VIEWS: usize = 24;
/// Not the views that the fit looks at, so that it cannot flatter itself.
const TWIST: f64 = 0.7;
/// The eye that decides the draw order stands this many pixels off, where its view is as good as parallel.
const EYE_DISTANCE: f64 = 100.0 * SIDE as f64;

/// How much of the picture a fit has changed, over views from all round and every pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unlikeness {
    /// Of the pixels that either covers, the percentage that only one covers, or that show different colours.
    pub unlike_pct: f64,
    /// The percentage that only one covers.
    pub outline_pct: f64,
}

/// The source's pictures, to hold others against.
pub struct Judge {
    frame: Frame,
    stances: Vec<Stance>,
    photos: Vec<(View, Photo)>,
}

impl Judge {
    pub fn new(source: &Surface, frame: Frame, stances: &[Stance]) -> Self {
        let photo = |view: View| (view.clone(), Photo::of(source, &view, None));
        let photos = View::all_round(VIEWS, TWIST, stances).into_par_iter().map(photo).collect();
        Self { frame, stances: stances.to_vec(), photos }
    }

    /// The robot as a depth buffer shows it.
    pub fn modelled(&self, robot: &Robot) -> Unlikeness {
        let surface = Surface::of(robot, self.frame);
        self.compare(|view| Photo::of(&surface, view, None))
    }

    /// The robot as its `program` paints it.
    pub fn compiled(&self, robot: &Robot, program: &Program) -> Unlikeness {
        let (surface, triangles) = Surface::of_program(program, robot, self.frame);
        let posed: Vec<Program> = self.stances.iter().map(|stance| program.posed(&stance.in_model)).collect();
        self.compare(|view| {
            let order = posed[view.stance].draw_order(self.frame.to_model(view.forward * -EYE_DISTANCE));
            Photo::of(&surface, view, Some(order.into_iter().flat_map(|face| triangles[face].clone()).collect()))
        })
    }

    fn compare(&self, photo: impl Fn(&View) -> Photo + Sync) -> Unlikeness {
        let counts = self.photos.par_iter().map(|(view, wanted)| count(wanted, &photo(view)));
        let [shown, apart, off_colour] = counts.reduce(|| [0; 3], |a, b| std::array::from_fn(|at| a[at] + b[at]));
        let percent = |pixels: usize| 100.0 * pixels as f64 / shown.max(1) as f64;
        Unlikeness { unlike_pct: percent(apart + off_colour), outline_pct: percent(apart) }
    }
}

/// Of blocks of four pixels, in which a shift too small to see evens out: how many either photo covers, how many only
/// one does, and how many differ in colour.
fn count(wanted: &Photo, got: &Photo) -> [usize; 3] {
    let [mut shown, mut apart, mut off_colour] = [0; 3];
    for first in (0..SIDE).step_by(2).flat_map(|row| (row * SIDE..(row + 1) * SIDE).step_by(2)) {
        let [(a, a_covers), (b, b_covers)] = [wanted, got].map(|photo| {
            let colours = [0, 1, SIDE, SIDE + 1].into_iter().filter_map(|step| photo.colour(first + step));
            colours.fold((Vec3::ZERO, 0.0), |(sum, count): (Vec3, f32), colour| (sum + colour, count + 1.0))
        });
        if (a_covers - b_covers).abs() >= 2.0 {
            (shown, apart) = (shown + 1, apart + 1);
        } else if a_covers.min(b_covers) > 0.0 {
            shown += 1;
            off_colour += usize::from((a / a_covers - b / b_covers).abs().max_element() > COLOUR_SLACK);
        }
    }
    [shown, apart, off_colour]
}
