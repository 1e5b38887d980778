//! Triangles over shared points: what every stage of a fit works on.

use glam::{DAffine3, DVec3};
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use crate::geometry::{Bvh, Ray, Triangle};
use crate::model::{PointId, SubmodelId};

/// The triangles of some submodels. No triangle joins points of different submodels.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub points: Vec<DVec3>,
    /// The submodel of each point.
    pub parts: Vec<SubmodelId>,
    pub triangles: Vec<[PointId; 3]>,
}

impl Mesh {
    pub fn add_point(&mut self, position: DVec3, part: SubmodelId) -> PointId {
        self.points.push(position);
        self.parts.push(part);
        PointId::at(self.points.len() - 1)
    }

    pub fn append(&mut self, other: Self) {
        let first = self.points.len();
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|id| PointId::at(first + id.index()))));
        self.points.extend(other.points);
        self.parts.extend(other.parts);
    }

    /// A mesh of some of its triangles, with only the points that they use.
    pub fn subset(&self, triangles: impl Iterator<Item = [PointId; 3]>) -> Self {
        let mut subset = Self::default();
        let mut new_ids = vec![None; self.points.len()];
        for corners in triangles {
            let corners = corners.map(|id| {
                *new_ids[id.index()].get_or_insert_with(|| subset.add_point(self[id], self.parts[id.index()]))
            });
            subset.triangles.push(corners);
        }
        subset
    }

    #[inline]
    pub fn triangle(&self, number: usize) -> Triangle {
        let [a, b, c] = self.triangles[number];
        Triangle([self[a], self[b], self[c]])
    }

    #[inline]
    pub fn part_of(&self, triangle: usize) -> SubmodelId {
        self.parts[self.triangles[triangle][0].index()]
    }

    pub fn triangles_of(&self, part: SubmodelId) -> impl Iterator<Item = usize> + '_ {
        (0..self.triangles.len()).filter(move |&number| self.part_of(number) == part)
    }

    /// The mesh with each submodel moved by its motion.
    pub fn posed(&self, motions: &[DAffine3]) -> Self {
        let moved = self.points.iter().zip(&self.parts).map(|(&at, part)| motions[part.index()].transform_point3(at));
        Self { points: moved.collect(), ..self.clone() }
    }

    /// The points, grouped by the shell that they are on.
    pub fn shells(&self) -> UnionFind<usize> {
        let mut shells = UnionFind::new(self.points.len());
        for [a, b, c] in &self.triangles {
            shells.union(a.index(), b.index());
            shells.union(a.index(), c.index());
        }
        shells
    }

    /// Every edge of every triangle with that triangle's number, sorted.
    pub fn directed_edges(&self) -> Vec<([PointId; 2], usize)> {
        let own = |(number, &[a, b, c]): (usize, &[PointId; 3])| [[a, b], [b, c], [c, a]].map(|edge| (edge, number));
        let mut edges: Vec<_> = self.triangles.iter().enumerate().flat_map(own).collect();
        edges.sort_unstable();
        edges
    }

    /// For each triangle, the neighbour across the edge that starts at each corner. Of several, it is the one whose
    /// normal is most alike.
    pub fn neighbours(&self) -> Vec<[Option<usize>; 3]> {
        /// Only this many triangles at one edge are compared, which avoids quadratic time on degenerate meshes.
        const MOST_AT_EDGE: usize = 8;
        let edges = self.directed_edges();
        let across = |number: usize, back: [PointId; 2]| {
            let first = edges.partition_point(|edge| edge.0 < back);
            let others = edges[first..].iter().take_while(|edge| edge.0 == back).take(MOST_AT_EDGE);
            let alignment = |other: usize| self.triangle(other).normal().dot(self.triangle(number).normal());
            others.map(|edge| edge.1).max_by(|&a, &b| alignment(a).total_cmp(&alignment(b)))
        };
        let of =
            |(number, &[a, b, c]): (usize, &[PointId; 3])| [[b, a], [c, b], [a, c]].map(|back| across(number, back));
        self.triangles.iter().enumerate().map(of).collect()
    }
}

impl std::ops::Index<PointId> for Mesh {
    type Output = DVec3;

    #[inline]
    fn index(&self, point: PointId) -> &DVec3 {
        &self.points[point.index()]
    }
}

/// A point on the surface of a mesh, with its barycentric weights in its triangle.
#[derive(Clone, Copy, Debug)]
pub struct MeshLocation {
    pub triangle: usize,
    pub weights: DVec3,
    pub position: DVec3,
}

/// Finds nearest points and ray hits on some triangles of a mesh.
pub struct MeshSearch<'a> {
    mesh: &'a Mesh,
    bvh: Bvh,
}

impl<'a> MeshSearch<'a> {
    pub fn new(mesh: &'a Mesh, triangles: impl Iterator<Item = usize>) -> Self {
        Self { mesh, bvh: triangles.map(|number| (number, mesh.triangle(number).bounds())).collect() }
    }

    /// One search for each of the first `parts` submodels.
    pub fn by_part(mesh: &'a Mesh, parts: usize) -> Vec<Self> {
        (0..parts).into_par_iter().map(|part| Self::new(mesh, mesh.triangles_of(SubmodelId::at(part)))).collect()
    }

    pub fn bvh(&self) -> &Bvh {
        &self.bvh
    }

    fn location(&self, triangle: usize, weights: DVec3) -> MeshLocation {
        MeshLocation { triangle, weights, position: self.mesh.triangle(triangle).at(weights) }
    }

    /// The nearest point within `reach` on the triangles that are `wanted`.
    pub fn nearest(&self, point: DVec3, reach: f64, wanted: impl Fn(usize) -> bool) -> Option<MeshLocation> {
        let on = |number: usize| self.location(number, self.mesh.triangle(number).nearest(point));
        let gap = |number: usize| wanted(number).then(|| on(number).position.distance_squared(point));
        self.bvh.nearest(point, reach, gap).map(on)
    }

    /// The first hit of a ray within `reach` that is `wanted`.
    pub fn cast(&self, ray: &Ray, reach: f64, wanted: impl Fn(&MeshLocation) -> bool) -> Option<MeshLocation> {
        let hit = |number: usize| self.mesh.triangle(number).hit(ray);
        let mut first = None;
        let mut least = reach;
        self.bvh.first_hit(ray, reach, |number| {
            let (distance, weights) = hit(number).filter(|hit| hit.0 < least)?;
            let location = MeshLocation { triangle: number, weights, position: ray.origin + ray.direction * distance };
            first = Some(Some(location).filter(&wanted)?);
            least = distance;
            Some(distance)
        });
        first
    }
}
