//! Projects each point of the simplified mesh onto the source, to find the point that it stands for.

use glam::DVec3;

use crate::fit::mesh::{Mesh, MeshLocation, MeshSearch};
use crate::fit::source::Source;
use crate::geometry::{Ray, Triangle};

/// A hit that is fewer pixels than this above the mesh is accepted without checking for other simplified surface in
/// between.
const CLOSE: f64 = 0.75;
/// The source strays from the mesh by up to about this share of the size of its triangles.
const REACH_SHARE: f64 = 0.4;

pub struct Projector<'a> {
    pub source: &'a Source<'a>,
    pub mesh: &'a Mesh,
    finders: Vec<MeshSearch<'a>>,
    /// How many pixels above and below the mesh the source is looked for. A coarse mesh strays further.
    reach: f64,
}

impl<'a> Projector<'a> {
    pub fn new(source: &'a Source, mesh: &'a Mesh) -> Self {
        let area: f64 = (0..mesh.triangles.len()).map(|number| mesh.triangle(number).area()).sum();
        let reach = 1.0 + REACH_SHARE * (area / mesh.triangles.len().max(1) as f64).sqrt();
        Self { source, mesh, finders: MeshSearch::by_part(mesh, source.finders.len()), reach }
    }

    /// Prepares to project the points of one triangle.
    pub fn over(&self, number: usize) -> TriangleProjector<'_> {
        let triangle = self.mesh.triangle(number);
        TriangleProjector { projector: self, number, triangle, normal: triangle.normal() }
    }
}

#[derive(Clone, Copy)]
pub struct TriangleProjector<'a> {
    projector: &'a Projector<'a>,
    number: usize,
    triangle: Triangle,
    normal: DVec3,
}

impl TriangleProjector<'_> {
    /// The point of the source that an eye would see from straight above a point of the triangle. So small parts that
    /// simplifying removed are painted on.
    pub fn at(&self, weights: DVec3) -> MeshLocation {
        let &Projector { source, mesh, ref finders, reach } = self.projector;
        let part = mesh.part_of(self.number).index();
        let surface = source.surface;
        let place = self.triangle.at(weights);
        let normal = self.normal;
        let faces_eye = |number: usize| surface.mesh.triangle(number).area_vector().dot(normal) > 0.0;
        let finder = &source.finders[part];
        let from = |height: f64| {
            let shows = |location: &MeshLocation| {
                faces_eye(location.triangle) && surface.is_opaque(location.triangle, || location.weights)
            };
            finder.cast(&Ray { origin: place + normal * height, direction: -normal }, height + reach, shows)
        };
        let below_others = |location: MeshLocation| {
            let height = normal.dot(location.position - place);
            let up = Ray { origin: place, direction: normal };
            let is_other = |other: &MeshLocation| other.triangle != self.number;
            match (height > CLOSE).then(|| finders[part].cast(&up, height + CLOSE, is_other)).flatten() {
                Some(other) => from(other.position.distance(place) / 2.0),
                None => Some(location),
            }
        };
        let seen = from(reach).and_then(below_others).or_else(|| finder.nearest(place, reach, faces_eye));
        seen.or_else(|| finder.nearest(place, f64::INFINITY, |_| true)).expect("a part with a mesh has a source")
    }
}
