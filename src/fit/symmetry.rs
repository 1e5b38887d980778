//! Finds the submodels that mirror themselves or each other at X = 0. Only one half of those is fitted, and the other
//! is its mirror image.

use std::collections::HashMap;

use glam::{DVec3, dvec3};
use rayon::prelude::*;

use super::mesh::Mesh;
use super::source::Source;
use crate::geometry::Triangle;
use crate::model::{PointId, SubmodelId};

/// How many pixels a place may lie from the mirrored surface. Bent quads are split differently on the two sides.
const SLACK: f64 = 1.0;
/// A place that is less exposed than this need not have a mirror image.
const HIDDEN: f64 = 0.03;
/// No more triangles of a submodel are tested than this.
const MOST_TESTED: usize = 20_000;
/// A point this near to the mirror, in pixels, lies in it.
const IN_MIRROR: f64 = 0.02;

pub const MIRROR: DVec3 = dvec3(-1.0, 1.0, 1.0);

/// For each submodel, the one that is its mirror image.
#[derive(Clone, Debug)]
pub struct Symmetry {
    twins: Vec<Option<SubmodelId>>,
}

/// A half with its mirror image. The half's points and triangles come first, under their own numbers.
pub struct MirroredMesh {
    pub mesh: Mesh,
    /// For each point after the half's, the point that it mirrors.
    pub mirrored_points: Vec<PointId>,
    /// For each triangle after the half's, the triangle that it mirrors. It has that triangle's corners, with the last
    /// two exchanged.
    pub mirrored_triangles: Vec<usize>,
}

impl MirroredMesh {
    /// The point of the half that a point stands for, and the scale (identity or mirror) that takes one to the other.
    pub fn in_half(&self, point: PointId) -> (PointId, DVec3) {
        let mirrored = point.index().checked_sub(self.mesh.points.len() - self.mirrored_points.len());
        mirrored.map_or((point, DVec3::ONE), |at| (self.mirrored_points[at], MIRROR))
    }
}

impl Symmetry {
    pub fn of(source: &Source) -> Self {
        let mut twins = vec![None; source.finders.len()];
        for part in source.parts() {
            let is_twin = |other: &SubmodelId| {
                [part, *other].iter().all(|it| twins[it.index()].is_none())
                    && mirrors(source, part, *other)
                    && (part == *other || mirrors(source, *other, part))
            };
            if let Some(twin) = source.parts().skip(part.index()).find(is_twin) {
                twins[part.index()] = Some(twin);
                twins[twin.index()] = Some(part);
            }
        }
        Self { twins }
    }

    pub fn twin(&self, part: SubmodelId) -> Option<SubmodelId> {
        self.twins[part.index()]
    }

    /// Whether only the side of a submodel with positive X is fitted.
    pub fn is_halved(&self, part: SubmodelId) -> bool {
        self.twin(part) == Some(part)
    }

    /// Whether a submodel is wholly the mirror image of one that is fitted.
    pub fn is_copy(&self, part: SubmodelId) -> bool {
        self.twin(part).is_some_and(|twin| twin < part)
    }

    /// Whether a point is its own mirror image, and has to stay so.
    pub fn is_in_mirror(&self, half: &Mesh, point: PointId) -> bool {
        half[point].x == 0.0 && self.is_halved(half.parts[point.index()])
    }

    /// Constrains the `goal` of a point of the half. A point in the mirror plane stays in it, and any other stays on
    /// its own side.
    pub fn held(&self, half: &Mesh, point: PointId, goal: DVec3) -> DVec3 {
        match self.is_halved(half.parts[point.index()]) {
            true if half[point].x == 0.0 => goal.with_x(0.0),
            true => goal.with_x(goal.x.max(half[point].x / 2.0).max(IN_MIRROR)),
            false => goal,
        }
    }

    /// The part of a mesh that is fitted, and for each of its triangles the one that it is a piece of.
    pub fn half(&self, mesh: &Mesh) -> (Mesh, Vec<usize>) {
        let mut cut = Mesh { triangles: Vec::new(), ..mesh.clone() };
        for (point, &part) in cut.points.iter_mut().zip(&mesh.parts) {
            point.x = if self.is_halved(part) && point.x.abs() < IN_MIRROR { 0.0 } else { point.x };
        }
        let mut crossings = HashMap::new();
        let mut kept = Vec::new();
        for (number, &[a, b, c]) in mesh.triangles.iter().enumerate() {
            let part = mesh.part_of(number);
            if !self.is_halved(part) {
                kept.extend((!self.is_copy(part)).then_some(([a, b, c], number)));
            } else if [a, b, c].iter().any(|&corner| cut[corner].x > 0.0) {
                let mut outline = Vec::new();
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    let here = cut[from];
                    let there = cut[to];
                    outline.extend((here.x >= 0.0).then_some(from));
                    if here.x * there.x < 0.0 {
                        let crossing = here.lerp(there, here.x / (here.x - there.x)).with_x(0.0);
                        let known = crossings.entry((from.min(to), from.max(to)));
                        outline.push(*known.or_insert_with(|| cut.add_point(crossing, part)));
                    }
                }
                kept.extend(outline.windows(2).skip(1).map(|pair| ([outline[0], pair[0], pair[1]], number)));
            }
        }
        (cut.subset(kept.iter().map(|piece| piece.0)), kept.iter().map(|piece| piece.1).collect())
    }

    pub fn whole(&self, half: &Mesh) -> MirroredMesh {
        let mut whole =
            MirroredMesh { mesh: half.clone(), mirrored_points: Vec::new(), mirrored_triangles: Vec::new() };
        let image = |point: PointId| {
            let twin = self.twin(half.parts[point.index()])?;
            if self.is_in_mirror(half, point) {
                return Some(point);
            }
            whole.mirrored_points.push(point);
            Some(whole.mesh.add_point(half[point] * MIRROR, twin))
        };
        let images: Vec<Option<PointId>> = (0..half.points.len()).map(PointId::at).map(image).collect();
        for (number, corners) in half.triangles.iter().enumerate() {
            if let [Some(a), Some(b), Some(c)] = corners.map(|corner| images[corner.index()]) {
                whole.mesh.triangles.push([a, c, b]);
                whole.mirrored_triangles.push(number);
            }
        }
        whole
    }
}

/// Whether all that can be seen of a submodel has a mirror image in another.
fn mirrors(source: &Source, part: SubmodelId, other: SubmodelId) -> bool {
    let mesh = &source.surface.mesh;
    let triangles: Vec<usize> = mesh.triangles_of(part).collect();
    let has_image = |point: DVec3, normal: DVec3| {
        source.finders[other.index()].nearest(point * MIRROR, SLACK, |_| true).is_some()
            || source.exposure(part, point, normal).area < HIDDEN
    };
    let tested =
        triangles.par_iter().step_by(triangles.len().div_ceil(MOST_TESTED).max(1)).map(|&it| mesh.triangle(it));
    tested.all(|it| it.0.into_iter().chain([it.at(Triangle::MIDDLE)]).all(|point| has_image(point, it.normal())))
}
