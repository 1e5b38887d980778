//! Finds the place on the source that each place on the simplified mesh stands for.

use glam::DVec3;

use crate::fit::mesh::{Finder, Mesh, Spot};
use crate::fit::source::Source;
use crate::geometry::Ray;

/// A place that is fewer pixels than this above the mesh cannot belong to another stretch of it.
const CLOSE: f64 = 0.75;
/// The source strays from the mesh by up to about this share of the size of its triangles.
const REACH_SHARE: f64 = 0.4;

pub struct Probe<'a> {
    pub source: &'a Source<'a>,
    pub mesh: &'a Mesh,
    finders: Vec<Finder<'a>>,
    /// How many pixels above and below the mesh the source is looked for. A coarse mesh strays further.
    reach: f64,
}

impl<'a> Probe<'a> {
    pub fn new(source: &'a Source, mesh: &'a Mesh) -> Self {
        let area: f64 = (0..mesh.triangles.len()).map(|number| mesh.triangle(number).area()).sum();
        let reach = 1.0 + REACH_SHARE * (area / mesh.triangles.len().max(1) as f64).sqrt();
        Self { source, mesh, finders: Finder::by_part(mesh, source.finders.len()), reach }
    }

    /// What an eye straight above a place would see of the source there, so that trim which was left out is painted on.
    pub fn at(&self, triangle: usize, weights: DVec3) -> Spot {
        let part = self.mesh.part_of(triangle).index();
        let surface = self.source.surface;
        let place = self.mesh.triangle(triangle).at(weights);
        let normal = self.mesh.triangle(triangle).normal();
        let faces_eye = |number: usize| surface.mesh.triangle(number).area_vector().dot(normal) > 0.0;
        let finder = &self.source.finders[part];
        let from = |height: f64| {
            let shows = |spot: &Spot| faces_eye(spot.triangle) && surface.is_opaque(spot.triangle, || spot.weights);
            finder.cast(&Ray { origin: place + normal * height, direction: -normal }, height + self.reach, shows)
        };
        let below_others = |spot: Spot| {
            let height = normal.dot(spot.position - place);
            let up = Ray { origin: place, direction: normal };
            let is_other = |other: &Spot| other.triangle != triangle;
            match (height > CLOSE).then(|| self.finders[part].cast(&up, height + CLOSE, is_other)).flatten() {
                Some(other) => from(other.position.distance(place) / 2.0),
                None => Some(spot),
            }
        };
        let seen = from(self.reach).and_then(below_others).or_else(|| finder.nearest(place, self.reach, faces_eye));
        seen.or_else(|| finder.nearest(place, f64::INFINITY, |_| true)).expect("a part with a mesh has a source")
    }
}
