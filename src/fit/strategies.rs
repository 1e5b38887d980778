//! The two strategies for making a simplified, painted robot from a source.

use rayon::prelude::*;

use super::FitOptions;
use super::contact::Contacts;
use super::flatten::flatten;
use super::importance::Importance;
use super::paint::Painter;
use super::refine::refine;
use super::simplify::Simplifier;
use super::surface::PixelSpace;
use super::wrap::{voxel_width, wrap};
use crate::model::{Engine, Robot, limits};
use crate::report::{Cancelled, Progress};

/// The bytes of model data for each point: the point itself, two triangles, and their share of planes and cuts.
const TEXTURED_POINT_BYTES: usize = 185;
const FLAT_POINT_BYTES: usize = 115;

/// What is simplified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// The source's own shells. Their edges stay sharp, but where they cross, sorting them takes many cuts.
    Shells,
    /// One sealed wrap round each submodel.
    Wrap,
}

impl Strategy {
    /// How many of the allowed points the simplified shape may use. The rest are left for the cuts of sorting. `share`
    /// scales the usual number.
    pub fn shape_points(self, robot: &Robot, options: &FitOptions, share: f64) -> usize {
        let points = options.points;
        // These are the shares for budgets of 199 and of 1000 points; they differ because cuts grow faster than the
        // shape. An animated robot has no exact order, and gains less from a cut than from a point of its shape.
        let [small, large] = match (robot.settings.engine(), self, robot.skeleton().is_animated()) {
            (Engine::OpenGl, ..) => [1.0, 1.0],
            (Engine::Any, Self::Shells, false) => [0.6, 0.4],
            (Engine::Any, Self::Wrap, false) => [0.82, 0.62],
            (Engine::Any, Self::Shells, true) => [0.6, 0.6],
            (Engine::Any, Self::Wrap, true) => [0.9, 0.95],
        };
        let size =
            points.saturating_sub(limits::SPAWNED_POINTS) as f64 / (limits::POINTS - limits::SPAWNED_POINTS) as f64;
        let point_bytes = if robot.texture_list().count() > 0 { TEXTURED_POINT_BYTES } else { FLAT_POINT_BYTES };
        let in_file = if options.check.pof { limits::POF_BYTES / point_bytes } else { points };
        let usual = ((small + (large - small) * size) * points as f64).min(in_file as f64);
        ((usual * share) as usize).min(options.modelled_points(robot))
    }
}

/// What all strategies share.
pub struct Strategies<'a> {
    pub robot: &'a Robot,
    pub options: &'a FitOptions,
    pub space: PixelSpace,
    pub importance: Importance<'a>,
    pub contacts: Contacts,
}

impl Strategies<'_> {
    /// Both strategies, the more promising first. Crossing shells cost many cuts, so they come first only if a depth
    /// buffer orders them, or if they need not give up any point that can be seen.
    pub fn in_order(&self) -> [Strategy; 2] {
        let is_enough =
            || self.importance.source.seen_points() <= Strategy::Shells.shape_points(self.robot, self.options, 1.0);
        if self.robot.settings.engine() == Engine::OpenGl || is_enough() {
            [Strategy::Shells, Strategy::Wrap]
        } else {
            [Strategy::Wrap, Strategy::Shells]
        }
    }

    /// Simplifies the robot by one strategy to a `share` of its usual points. Returns one result for each way of
    /// painting it, the one with the fewest bitmaps first.
    pub fn follow(&self, strategy: Strategy, share: f64, progress: &Progress) -> Result<Vec<Robot>, Cancelled> {
        let Self { robot, importance, .. } = self;
        let source = importance.source;
        let symmetry = importance.symmetry;
        let goal = strategy.shape_points(robot, self.options, share);
        let is_wrapped = |part| strategy == Strategy::Wrap && !importance.is_protected(part);
        let mut dense = importance.shells(|part| !is_wrapped(part));
        let width = voxel_width(&source.surface.mesh, goal);
        let wrapped = Vec::from_iter(source.parts().filter(|&part| is_wrapped(part) && !symmetry.is_copy(part)));
        let wraps = wrapped.into_par_iter().map(|part| progress.check().map(|()| wrap(importance, part, width)));
        wraps.collect::<Result<Vec<_>, _>>()?.into_iter().for_each(|wrap| dense.append(wrap));
        progress.report("Simplifying", 0.3)?;
        let mut half = Simplifier::new(dense, symmetry).reduce_to(goal, progress)?;
        refine(&mut half, importance, progress)?;
        flatten(&mut half, importance);
        self.contacts.restore(&mut half, source, symmetry);

        progress.report("Painting", 0.6)?;
        let whole = symmetry.whole(&half);
        let painter = Painter::new(&whole, source, self.options.palette.as_ref());
        let mapped = || painter.paint(robot, self.space, &|_| true, 0);
        let bitmaps = self.options.bitmaps;
        if bitmaps == 0 {
            return Ok(vec![mapped()]);
        }
        let baked = painter.baked(robot, self.space, bitmaps);
        // The search is given a palette only if that lacks the robot's hues, and only baking leaves room to mix them.
        let may_keep_mapping = fits_unbaked(robot, bitmaps) && self.options.palette.is_none();
        Ok(may_keep_mapping.then(mapped).into_iter().chain([baked]).collect())
    }
}

/// Whether a robot's own images go onto so many bitmaps as they are, with one more for its flat colours.
fn fits_unbaked(robot: &Robot, bitmaps: usize) -> bool {
    let images: Vec<_> = robot.used_materials().filter_map(|(_, it)| it.texture()?.image.as_ref()).collect();
    images.len() < bitmaps && images.iter().all(|image| image.width().max(image.height()) <= limits::BITMAP_SIZE)
}
