//! Measures how unlike its source a fitted robot looks.

use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::clip_pose::as_in_clips;
use super::picture::{ParallelView, ShadedPicture};
use super::surface::{PaintedMesh, PixelSpace, PoseSample, SIDE};
use crate::model::{ClipShapes, Material, Program, Robot};

/// Colours that differ by more than this, of 255 in any channel, look different.
pub const COLOUR_SLACK: f32 = 32.0;
const VIEWS: usize = 24;
/// Turns these views away from those that the fit is optimised for, which would underestimate the error.
const TWIST: f64 = 0.7;
/// The draw order is taken for an eye this many pixels away, where the view is practically parallel.
const EYE_DISTANCE: f64 = 100.0 * SIDE as f64;

/// How much of the picture a fit has changed, over views from all round and every pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unlikeness {
    /// Of the pixels that either covers, the percentage that only one covers, or that show different colours.
    pub unlike_pct: f64,
    /// The percentage that only one covers.
    pub outline_pct: f64,
}

/// Pictures of the source, which results are compared with.
pub struct ReferencePictures {
    space: PixelSpace,
    pose_samples: Vec<PoseSample>,
    pictures: Vec<(ParallelView, ShadedPicture)>,
}

impl ReferencePictures {
    /// Pictures of the source's rigid parts in its poses.
    pub fn new(source: &PaintedMesh, space: PixelSpace, pose_samples: &[PoseSample]) -> Self {
        let shaded = |view: ParallelView| (view.clone(), ShadedPicture::of(source, &source.mesh, &view, None));
        let pictures = ParallelView::all_round(VIEWS, TWIST, pose_samples).into_par_iter().map(shaded).collect();
        Self { space, pose_samples: pose_samples.to_vec(), pictures }
    }

    /// Draws the source again in each pose that came from a clip, as that clip bends it.
    pub fn follow_clips(&mut self, source: &PaintedMesh, clip_shapes: &ClipShapes) {
        if clip_shapes.points().is_empty() {
            return;
        }
        let shapes = as_in_clips(&source.mesh, clip_shapes.points(), self.space, &self.pose_samples);
        self.pictures.par_iter_mut().for_each(|(view, picture)| {
            if let Some(shape) = &shapes[view.pose_sample] {
                *picture = ShadedPicture::of(source, shape, view, None);
            }
        });
    }

    /// Measures the robot as a depth buffer shows it.
    pub fn modelled(&self, robot: &Robot) -> Unlikeness {
        self.measure(robot, None, &robot.materials)
    }

    /// Measures the robot with these `materials` in place of its own. A `program` paints it, with any errors of draw
    /// order, and without one a depth buffer shows it.
    pub fn measure(&self, robot: &Robot, program: Option<&Program>, materials: &[Material]) -> Unlikeness {
        let Some(program) = program else {
            let surface = PaintedMesh::of(robot, self.space).with_materials(materials);
            return self.compare(|view| ShadedPicture::of(&surface, &surface.mesh, view, None));
        };
        let (surface, triangles) = PaintedMesh::of_program(program, robot, self.space);
        let surface = surface.with_materials(materials);
        let posed: Vec<Program> =
            self.pose_samples.par_iter().map(|pose_sample| program.posed(&pose_sample.in_model)).collect();
        self.compare(|view| {
            let order = posed[view.pose_sample].draw_order(self.space.to_model(view.forward * -EYE_DISTANCE));
            let order = order.into_iter().flat_map(|face| triangles[face].clone()).collect();
            ShadedPicture::of(&surface, &surface.mesh, view, Some(order))
        })
    }

    fn compare(&self, shaded: impl Fn(&ParallelView) -> ShadedPicture + Sync) -> Unlikeness {
        let counts = self.pictures.par_iter().map(|(view, wanted)| count(wanted, &shaded(view)));
        let [shown, apart, off_colour] = counts.reduce(|| [0; 3], |a, b| std::array::from_fn(|at| a[at] + b[at]));
        let percent = |pixels: usize| 100.0 * pixels as f64 / shown.max(1) as f64;
        Unlikeness { unlike_pct: percent(apart + off_colour), outline_pct: percent(apart) }
    }
}

/// Compares two pictures in blocks of 2x2 pixels, which hides shifts that are too small to see. Returns how many blocks
/// either picture covers, how many only one covers, and how many differ in colour.
fn count(wanted: &ShadedPicture, got: &ShadedPicture) -> [usize; 3] {
    let [mut shown, mut apart, mut off_colour] = [0; 3];
    let rows = wanted.picture.pixel_rows(1, 0).zip(got.picture.pixel_rows(1, 0)).step_by(2);
    for first in rows.flat_map(|(a, b)| (a.start.min(b.start) / 2 * 2..a.end.max(b.end)).step_by(2)) {
        let [(a, a_covers), (b, b_covers)] = [wanted, got].map(|shaded| {
            let colours = [0, 1, SIDE, SIDE + 1].into_iter().filter_map(|step| shaded.colour(first + step));
            colours.fold((Vec3::ZERO, 0.0), |(sum, count): (Vec3, f32), colour| (sum + colour, count + 1.0))
        });
        if (a_covers - b_covers).abs() >= 2.0 {
            shown += 1;
            apart += 1;
        } else if a_covers.min(b_covers) > 0.0 {
            shown += 1;
            off_colour += usize::from((a / a_covers - b / b_covers).abs().max_element() > COLOUR_SLACK);
        }
    }
    [shown, apart, off_colour]
}
