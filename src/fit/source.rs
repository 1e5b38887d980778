//! The robot that is being fitted, and how much the eye sees of each place on it.

use glam::DVec3;
use rayon::prelude::*;

use super::likeness::COLOUR_SLACK;
use super::mesh::Finder;
use super::picture::{Photo, STEPS, View, inner_pixels, pixel_at};
use super::surface::{SIDE, Stance, Surface};
use crate::model::SubmodelId;

const VIEWS: usize = 48;
/// A place at most this many pixels behind what a picture shows counts as seen.
const DEPTH_SLACK: f32 = 1.0;
/// A step in depth of more pixels than this is an outline.
pub const OUTLINE_STEP: f32 = 6.0;
/// A face that is seen edge on makes the outline, so it counts as if it faced the eye this squarely.
const GRAZING: f64 = 0.15;

/// One view of the source.
pub struct Sighting {
    pub view: View,
    pub photo: Photo,
    /// For each pixel, the furthest depth round it, and how strong an edge runs through it, from 0 to 1.
    surroundings: Vec<(f32, f32)>,
}

impl Sighting {
    fn new(surface: &Surface, view: View) -> Self {
        let photo = Photo::of(surface, &view, None);
        let mut surroundings = vec![(f32::INFINITY, 0.0); SIDE * SIDE];
        let depths = &photo.picture.depths;
        for pixel in inner_pixels(1) {
            let mut furthest = depths[pixel];
            let mut edge = 0.0_f32;
            for beside in STEPS.map(|step| pixel.wrapping_add_signed(step)) {
                furthest = furthest.max(depths[beside]);
                edge = edge.max(match (photo.colour(pixel), photo.colour(beside)) {
                    (Some(a), Some(b)) => ((a - b).abs().max_element() / (4.0 * COLOUR_SLACK)).min(0.5),
                    (None, None) => 0.0,
                    _ => 1.0,
                });
            }
            surroundings[pixel] = (furthest, edge);
        }
        Self { view, photo, surroundings }
    }
}

/// How much of a place the eye sees, on average over all views.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exposure {
    /// The pixels that a unit of its area covers: 0.25 where nothing hides it.
    pub area: f64,
    /// Those of them that lie on an outline or an edge of colour, which moves if the place does.
    pub edges: f64,
}

/// The source, ready to be looked at and searched.
pub struct Source<'a> {
    pub surface: &'a Surface,
    pub stances: &'a [Stance],
    /// By submodel.
    pub finders: Vec<Finder<'a>>,
    pub sightings: Vec<Sighting>,
}

impl<'a> Source<'a> {
    pub fn new(surface: &'a Surface, stances: &'a [Stance]) -> Self {
        let (finders, sightings) = rayon::join(
            || Finder::by_part(&surface.mesh, stances[0].motions.len()),
            || View::all_round(VIEWS, 0.2, stances).into_par_iter().map(|view| Sighting::new(surface, view)).collect(),
        );
        Self { surface, stances, finders, sightings }
    }

    pub fn parts(&self) -> impl Iterator<Item = SubmodelId> + use<> {
        (0..self.finders.len()).map(SubmodelId::at)
    }

    /// Of a place on or near the surface of a submodel, which faces along a unit `normal`.
    pub fn exposure(&self, part: SubmodelId, point: DVec3, normal: DVec3) -> Exposure {
        let mut sum = Exposure::default();
        for Sighting { view, surroundings, .. } in &self.sightings {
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
