//! Simplifies the debris of a robot that is modelled with more points than DOS can spawn.
//!
//! One point at a time is merged into a neighbour, always where that changes the surface least. No point moves, so the
//! debris can share its point slots with the whole model. The fit's simplifier would give a better shape, but it moves
//! points and repaints, and debris is seen for about a second.
//!
//! Debris with flat colours is also drawn by the whole model, as an undercoat. So that it never shows, such a submodel
//! keeps only triangles that were modelled, or that lie inside their chunk.

use std::collections::{BTreeSet, HashMap};

use glam::DVec3;
use rayon::prelude::*;

use super::face::{Face, Style, area_of};
use super::input::SortInput;
use crate::geometry::{Probe, Solid, Triangle, polygon};
use crate::model::{FixVec, SubmodelId, id};
use crate::report::{Cancelled, Progress};

/// If flat colours cover less than this share of a submodel, its debris shows the nearest texture in their place, and
/// so needs no undercoat.
const SMALL_FLAT_SHARE: f64 = 0.25;
/// A submodel keeps at least the points of a tetrahedron.
const FEWEST_POINTS: usize = 4;
/// The cost of changing the area round a point, for each squared unit of area. It keeps the rims of open sheets, and
/// thin limbs, whose sides hardly move as they shrink.
const RESIZING_COST: f64 = 0.05;
/// The cost of a triangle that folds over or has to be left out, for each squared unit of its area.
const HOLE_COST: f64 = 10.0;

id!(
    /// A point of the mesh that is being simplified.
    MeshPointId
);

/// Each submodel's faces, with at most `most_points` points in all, unless that leaves fewer than four for each.
pub fn simplified(input: &SortInput, most_points: usize, progress: &Progress) -> Result<Vec<Vec<Face>>, Cancelled> {
    let mut mesh = DebrisMesh::of(input);
    let mut merges: Vec<Option<Merge>> =
        (0..mesh.points.len()).map(|at| mesh.best_merge(MeshPointId::at(at))).collect();
    loop {
        progress.check()?;
        let counts = mesh.point_counts();
        if counts.iter().map(|&count| count.max(1)).sum::<usize>() <= most_points {
            break;
        }
        let is_allowed = |merge: &&Merge| counts[mesh.points[merge.from.index()].submodel.index()] > FEWEST_POINTS;
        let cheapest = merges.iter().flatten().filter(is_allowed).min_by(|a, b| a.cost.total_cmp(&b.cost));
        let Some(&merge) = cheapest else { break };
        let affected = mesh.neighbours(merge.from);
        mesh.apply(merge);
        for point in affected.into_iter().chain([merge.from]) {
            merges[point.index()] = mesh.best_merge(point);
        }
    }
    Ok(mesh.faces())
}

/// Removes the point `from`, and gives its triangles to its neighbour `into`.
#[derive(Clone, Copy)]
struct Merge {
    from: MeshPointId,
    into: MeshPointId,
    cost: f64,
}

struct MeshPoint {
    position: DVec3,
    submodel: SubmodelId,
    /// The indices of the triangles that use it.
    triangles: Vec<usize>,
}

#[derive(Clone, Copy)]
struct MeshTriangle {
    corners: [MeshPointId; 3],
    /// The index of the modelled face that it started as a piece of.
    face: usize,
    is_changed: bool,
}

struct ModelledFace<'a> {
    face: &'a Face,
    /// The index of its chunk in [`DebrisMesh::solids`].
    chunk: usize,
}

struct DebrisMesh<'a> {
    points: Vec<MeshPoint>,
    /// None for a triangle that has been removed.
    triangles: Vec<Option<MeshTriangle>>,
    faces: Vec<ModelledFace<'a>>,
    /// The space that each chunk hides. None for a chunk that is open or has holes.
    solids: Vec<Option<Solid>>,
    /// For each submodel, whether its debris will be an undercoat.
    is_undercoat: Vec<bool>,
    /// The answers of [`Self::would_show`] so far, which are slow to find.
    known_to_show: HashMap<([MeshPointId; 3], usize), bool>,
    thickness: f64,
}

impl<'a> DebrisMesh<'a> {
    fn of(input: &'a SortInput) -> Self {
        let mut mesh = Self {
            points: Vec::new(),
            triangles: Vec::new(),
            faces: Vec::new(),
            solids: Vec::new(),
            is_undercoat: Vec::new(),
            known_to_show: HashMap::new(),
            thickness: input.tolerance.flat,
        };
        for chunks in &input.parts {
            let faces = || chunks.iter().flat_map(|chunk| &chunk.faces);
            let flat_area = area_of(faces().filter(|face| !face.style.is_textured));
            mesh.is_undercoat.push(flat_area >= SMALL_FLAT_SHARE * area_of(faces()));
            let mut known_points = HashMap::new();
            for chunk in chunks {
                chunk.faces.iter().for_each(|face| mesh.add_face(face, &mut known_points));
                mesh.solids.push(chunk.is_solid().then(|| chunk.solid()));
            }
        }
        mesh
    }

    fn add_face(&mut self, face: &'a Face, known_points: &mut HashMap<FixVec, MeshPointId>) {
        let id_of = |&position: &DVec3| {
            *known_points.entry(FixVec::nearest(position)).or_insert_with(|| {
                self.points.push(MeshPoint { position, submodel: face.style.submodel, triangles: Vec::new() });
                MeshPointId::at(self.points.len() - 1)
            })
        };
        let outline: Vec<MeshPointId> = face.points().iter().map(id_of).collect();
        for fan in polygon::fan(outline.len()) {
            let corners = fan.map(|at| outline[at]);
            self.add_triangle(MeshTriangle { corners, face: self.faces.len(), is_changed: false });
        }
        self.faces.push(ModelledFace { face, chunk: self.solids.len() });
    }

    fn add_triangle(&mut self, triangle: MeshTriangle) {
        for corner in triangle.corners {
            self.points[corner.index()].triangles.push(self.triangles.len());
        }
        self.triangles.push(Some(triangle));
    }

    fn shape(&self, triangle: &MeshTriangle) -> Triangle {
        Triangle(triangle.corners.map(|corner| self.points[corner.index()].position))
    }

    fn fan(&self, point: MeshPointId) -> impl Iterator<Item = MeshTriangle> + '_ {
        self.points[point.index()].triangles.iter().filter_map(|&index| self.triangles[index])
    }

    fn neighbours(&self, point: MeshPointId) -> BTreeSet<MeshPointId> {
        self.fan(point).flat_map(|triangle| triangle.corners).filter(|&corner| corner != point).collect()
    }

    /// How many points of each submodel are still in use.
    fn point_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.is_undercoat.len()];
        for point in self.points.iter().filter(|point| !point.triangles.is_empty()) {
            counts[point.submodel.index()] += 1;
        }
        counts
    }

    /// The triangles that a merge leaves round its point, each as it was and as it would be.
    fn reshaped(&self, from: MeshPointId, into: MeshPointId) -> Vec<[MeshTriangle; 2]> {
        let moved = |before: MeshTriangle| {
            let corners = before.corners.map(|corner| if corner == from { into } else { corner });
            [before, MeshTriangle { corners, is_changed: true, ..before }]
        };
        self.fan(from).filter(|triangle| !triangle.corners.contains(&into)).map(moved).collect()
    }

    fn best_merge(&mut self, from: MeshPointId) -> Option<Merge> {
        let priced = |into| Merge { from, into, cost: self.shape_cost(from, into) };
        let mut merges: Vec<Merge> = self.neighbours(from).into_iter().map(priced).collect();
        merges.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut best: Option<Merge> = None;
        // The test for holes is slow and only adds to a cost, so it is skipped for merges that have lost already.
        for mut merge in merges {
            if best.is_some_and(|best| best.cost <= merge.cost) {
                break;
            }
            for [_, after] in self.reshaped(from, merge.into) {
                if self.would_show(&after) {
                    let area = self.shape(&after).area();
                    merge.cost += HOLE_COST * area * area;
                }
            }
            best = best.filter(|best| best.cost <= merge.cost).or(Some(merge));
        }
        best
    }

    /// The squared distance that a merge moves the surface, times the area that moves.
    fn shape_cost(&self, from: MeshPointId, into: MeshPointId) -> f64 {
        let step = self.points[into.index()].position - self.points[from.index()].position;
        let mut cost = 0.0;
        let mut area_change = 0.0;
        for before in self.fan(from).map(|triangle| self.shape(&triangle)) {
            let height = before.normal().dot(step);
            cost += before.area() * height * height;
            area_change -= before.area();
        }
        for [before, after] in self.reshaped(from, into).iter().map(|pair| pair.map(|it| self.shape(&it))) {
            area_change += after.area();
            if after.area_vector().dot(before.area_vector()) < 0.0 {
                cost += HOLE_COST * after.area() * after.area();
            }
        }
        cost + RESIZING_COST * area_change * area_change
    }

    /// Whether a new triangle would be part of an undercoat, and stand outside the chunk that is to cover it.
    fn would_show(&mut self, triangle: &MeshTriangle) -> bool {
        let ModelledFace { face, chunk } = self.faces[triangle.face];
        let corners = self.shape(triangle).0;
        if !self.is_undercoat[face.style.submodel.index()] {
            return false;
        }
        let (Some(solid), Some(plane)) = (&self.solids[chunk], polygon::plane(&corners)) else { return true };
        let sticks_out =
            || !solid.partition(corners.to_vec(), &plane, Probe::Behind, self.thickness).outside.is_empty();
        *self.known_to_show.entry((triangle.corners, chunk)).or_insert_with(sticks_out)
    }

    fn apply(&mut self, Merge { from, into, .. }: Merge) {
        let reshaped = self.reshaped(from, into);
        for index in std::mem::take(&mut self.points[from.index()].triangles) {
            for corner in self.triangles[index].take().into_iter().flat_map(|triangle| triangle.corners) {
                self.points[corner.index()].triangles.retain(|&other| other != index);
            }
        }
        for [_, after] in reshaped {
            if !self.would_show(&after) {
                self.add_triangle(after);
            }
        }
    }

    /// The faces of each submodel. A modelled face that no merge has touched stays one polygon.
    fn faces(&self) -> Vec<Vec<Face>> {
        let mut triangles_of = vec![Vec::new(); self.faces.len()];
        self.triangles.iter().flatten().for_each(|triangle| triangles_of[triangle.face].push(triangle));
        let what_is_left = |(&ModelledFace { face, .. }, triangles): (&ModelledFace, Vec<&MeshTriangle>)| {
            let submodel = face.style.submodel;
            let is_whole = triangles.iter().filter(|it| !it.is_changed).count() == face.points().len() - 2;
            if is_whole && self.may_paint(face, submodel) {
                return vec![face.clone()];
            }
            triangles.into_iter().filter_map(|it| self.painted(self.shape(it), submodel)).collect()
        };
        let faces: Vec<Face> = self.faces.par_iter().zip(triangles_of).flat_map_iter(what_is_left).collect();
        let mut parts = vec![Vec::new(); self.is_undercoat.len()];
        faces.into_iter().for_each(|face| parts[face.style.submodel.index()].push(face));
        parts
    }

    fn may_paint(&self, face: &Face, submodel: SubmodelId) -> bool {
        face.style.submodel == submodel && (face.style.is_textured || self.is_undercoat[submodel.index()])
    }

    /// A triangle with the paint of the modelled face that is nearest to its middle. None if it has no area.
    fn painted(&self, triangle: Triangle, submodel: SubmodelId) -> Option<Face> {
        let plane = polygon::plane(&triangle.0).filter(|_| polygon::width(&triangle.0) > self.thickness)?;
        let middle = triangle.at(Triangle::MIDDLE);
        let rank = |face: &&Face| {
            let pieces = polygon::fan(face.points().len()).map(|fan| Triangle(fan.map(|at| face.points()[at])));
            let distance = pieces.map(|it| it.at(it.nearest(middle)).distance(middle)).fold(f64::INFINITY, f64::min);
            let faces_away = face.plane().normal.dot(plane.normal) <= 0.0;
            (faces_away, distance.to_bits())
        };
        let nearest = self.faces.iter().map(|it| it.face).filter(|it| self.may_paint(it, submodel)).min_by_key(rank)?;
        Some(Face::new(triangle.0.to_vec(), plane, Style { is_stretched: true, look: None, ..nearest.style }))
    }
}
