//! The robot that is being fitted, and how visible each point of its surface is.

use glam::DVec3;
use rayon::prelude::*;

use super::likeness::COLOUR_SLACK;
use super::mesh::MeshSearch;
use super::picture::{ParallelView, STEPS, ShadedPicture, pixel_at};
use super::surface::{PaintedMesh, PoseSample, SIDE};
use crate::model::SubmodelId;

const VIEWS: usize = 32;
/// A place at most this many pixels behind what a picture shows counts as seen.
const DEPTH_SLACK: f32 = 1.0;
/// A step in depth of more pixels than this is an outline.
pub const OUTLINE_STEP: f32 = 6.0;
/// A face that is seen edge on makes the outline, so it counts as if it faced the eye this squarely.
const GRAZING: f64 = 0.15;

/// One view of the source.
pub struct SourceView {
    pub view: ParallelView,
    pub shaded: ShadedPicture,
    /// For each pixel: the greatest depth among it and its neighbours, and the strength of any edge through it, from 0
    /// to 1.
    surroundings: Vec<(f32, f32)>,
}

impl SourceView {
    fn new(surface: &PaintedMesh, view: ParallelView) -> Self {
        let shaded = ShadedPicture::of(surface, &surface.mesh, &view, None);
        let mut surroundings = vec![(f32::INFINITY, 0.0); SIDE * SIDE];
        let depths = &shaded.picture.depths;
        for pixel in shaded.picture.pixel_rows(1, 1).flatten() {
            let mut furthest = depths[pixel];
            let mut edge = 0.0_f32;
            let colour = shaded.colour(pixel);
            for step in STEPS {
                let beside = pixel.wrapping_add_signed(step);
                furthest = furthest.max(depths[beside]);
                edge = edge.max(match (colour, shaded.colour(beside)) {
                    (Some(a), Some(b)) => ((a - b).abs().max_element() / (4.0 * COLOUR_SLACK)).min(0.5),
                    (None, None) => 0.0,
                    _ => 1.0,
                });
            }
            surroundings[pixel] = (furthest, edge);
        }
        Self { view, shaded, surroundings }
    }
}

/// How much of a place the eye sees, on average over all views.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exposure {
    /// The pixels that a unit of its area covers: 0.25 where nothing hides it.
    pub area: f64,
    /// The part of those pixels that lies on an outline or a colour edge, where a move of the surface shows most.
    pub edges: f64,
}

/// The source, ready to be looked at and searched.
pub struct Source<'a> {
    pub surface: &'a PaintedMesh,
    pub pose_samples: &'a [PoseSample],
    /// A search of each submodel's triangles.
    pub finders: Vec<MeshSearch<'a>>,
    pub source_views: Vec<SourceView>,
}

impl<'a> Source<'a> {
    pub fn new(surface: &'a PaintedMesh, pose_samples: &'a [PoseSample]) -> Self {
        let (finders, source_views) = rayon::join(
            || MeshSearch::by_part(&surface.mesh, pose_samples[0].motions.len()),
            || {
                ParallelView::all_round(VIEWS, 0.2, pose_samples)
                    .into_par_iter()
                    .map(|view| SourceView::new(surface, view))
                    .collect()
            },
        );
        Self { surface, pose_samples, finders, source_views }
    }

    pub fn parts(&self) -> impl Iterator<Item = SubmodelId> + use<> {
        (0..self.finders.len()).map(SubmodelId::at)
    }

    /// How many points belong to a triangle that some view shows.
    pub fn seen_points(&self) -> usize {
        let mesh = &self.surface.mesh;
        let mut is_seen = vec![false; mesh.points.len()];
        for picture in self.source_views.iter().map(|view| &view.shaded.picture) {
            for triangle in picture.pixel_rows(0, 0).step_by(2).flatten().filter_map(|pixel| picture.triangle(pixel)) {
                mesh.triangles[triangle].iter().for_each(|corner| is_seen[corner.index()] = true);
            }
        }
        is_seen.into_iter().filter(|&is_seen| is_seen).count()
    }

    /// The exposure of a point on or near a submodel's surface, where that faces along the unit `normal`.
    pub fn exposure(&self, part: SubmodelId, point: DVec3, normal: DVec3) -> Exposure {
        let mut sum = Exposure::default();
        for SourceView { view, surroundings, .. } in &self.source_views {
            let view_from_part = view.view_from(part);
            let facing = -view_from_part.matrix3.row(2).dot(normal);
            if facing > -GRAZING {
                let seen = view_from_part.transform_point3(point);
                let (furthest, edge) = pixel_at(seen).map_or((f32::INFINITY, 0.0), |pixel| surroundings[pixel]);
                if seen.z as f32 <= furthest + DEPTH_SLACK {
                    sum.area += facing.max(0.0);
                    sum.edges += facing.max(GRAZING) * f64::from(edge) * (1.0 - facing * facing);
                }
            }
        }
        Exposure { area: sum.area / VIEWS as f64, edges: sum.edges / VIEWS as f64 }
    }
}
