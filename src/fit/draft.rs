//! Rough shapes of a robot at every size, which a slider can follow while the real fit is worked out.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::RgbaImage;
use rayon::prelude::*;

use super::importance::Importance;
use super::mesh::Mesh;
use super::paint::Projector;
use super::simplify::Simplifier;
use super::source::Source;
use super::strategies::Strategy;
use super::surface::{PaintedMesh, PixelSpace};
use super::symmetry::Symmetry;
use super::{FEWEST_POINTS, FitOptions};
use crate::geometry::Triangle;
use crate::model::limits::BITMAP_SIZE;
use crate::model::{Chunk, Corner, MaterialId, Polygon, Robot, Submodel, limits};
use crate::report::{Cancelled, Progress};
use crate::texture::{self, ColourSum};

/// Each shape has about this share of the points of the one before.
const STEP: f64 = 0.94;

/// The shapes that one run of the simplifier passes through. Each triangle has one colour, and nothing is refined.
pub struct Drafts {
    /// The largest first.
    shapes: Vec<Robot>,
}

impl Drafts {
    /// None for a robot that has no surface.
    pub fn of(robot: &Robot, options: &FitOptions, progress: &Progress) -> Result<Option<Self>, Cancelled> {
        let Some(space) = PixelSpace::of(robot) else { return Ok(None) };
        let surface = PaintedMesh::of(robot, space);
        if surface.paints.is_empty() {
            return Ok(None);
        }
        let pose_samples = space.pose_samples(robot);
        let source = Source::new(&surface, &pose_samples);
        let symmetry = Symmetry::of(&source);
        let importance = Importance { source: &source, symmetry: &symmetry, protected: &options.protected };
        let mut simplifier = Simplifier::new(importance.shells(|_| true), &symmetry);
        let goals = std::iter::successors(Some(limits::POINTS), |&last| Some((last as f64 * STEP) as usize));
        let halves =
            goals.take_while(|&goal| goal >= FEWEST_POINTS / 2).map(|goal| simplifier.reduce_to(goal, progress));
        let mut halves = halves.collect::<Result<Vec<Mesh>, Cancelled>>()?;
        halves.dedup_by_key(|half| half.points.len());
        let shapes = halves.par_iter().map(|half| coloured(&symmetry.whole(half).mesh, &source, space)).collect();
        Ok(Some(Self { shapes }))
    }

    /// The shape that is nearest to what fitting `robot` with these options will give.
    pub fn nearest(&self, robot: &Robot, options: &FitOptions) -> &Robot {
        let wanted = Strategy::Wrap.shape_points(robot, options, 1.0);
        let fitting = self.shapes.iter().position(|shape| shape.points().count() <= wanted);
        &self.shapes[fitting.unwrap_or(self.shapes.len() - 1)]
    }
}

/// A robot of one chunk, each of whose triangles shows one texel with the colour of the source at its middle.
fn coloured(mesh: &Mesh, source: &Source, space: PixelSpace) -> Robot {
    let projector = Projector::new(source, mesh);
    let mut image = RgbaImage::new(BITMAP_SIZE, BITMAP_SIZE);
    let mut polygons = Vec::new();
    for (number, corners) in mesh.triangles.iter().enumerate() {
        let texel = UVec2::new(number as u32, number as u32 / BITMAP_SIZE) % BITMAP_SIZE;
        let colour = source.surface.texel_at(&projector.over(number).at(Triangle::MIDDLE));
        image[(texel.x, texel.y)] = ColourSum::from_iter([colour]).mean();
        let uv = (texel.as_dvec2() + DVec2::splat(0.5)) / f64::from(BITMAP_SIZE);
        let corners = corners.map(|point| Corner { point, uv }).into();
        polygons.push(Polygon { corners, material: MaterialId::at(0), glow: None });
    }
    let chunk = Chunk { points: mesh.points.iter().map(|&point| space.to_model(point)).collect(), polygons };
    Robot {
        submodels: vec![Submodel { chunks: vec![Arc::new(chunk)], ..Submodel::default() }],
        materials: vec![texture::page_material("Draft".into(), image, false)],
        ..Robot::default()
    }
}
