//! Keeps connected what was connected in the source. Simplified shells shrink, and may no longer touch.

use glam::DVec3;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::mesh::{Mesh, MeshSearch};
use super::source::Source;
use super::symmetry::Symmetry;
use crate::geometry::{Ray, Triangle};
use crate::model::PointId;

/// Surfaces within this many pixels of each other look joined.
const TOUCH: f64 = 0.5;
/// A point that is moved to touch a surface goes this many pixels into it.
const SINK: f64 = 0.3;
/// Closing a gap in one pose may open one in another, so all poses are checked again, up to this many times.
const ROUNDS: usize = 4;

/// For each pose sample, the connected component of each point of the source. They are found when first needed.
pub struct Contacts(Vec<std::sync::OnceLock<Vec<usize>>>);

impl Contacts {
    pub fn new(source: &Source) -> Self {
        Self(vec![std::sync::OnceLock::new(); source.pose_samples.len()])
    }

    /// Closes each gap that the source does not have, by moving the point that is nearest across it.
    pub fn restore(&self, half: &mut Mesh, source: &Source, symmetry: &Symmetry) {
        for _ in 0..ROUNDS {
            let whole = symmetry.whole(half);
            let in_each_pose = (0..source.pose_samples.len()).into_par_iter();
            let moves: Vec<_> =
                in_each_pose.flat_map_iter(|sample| self.closing_moves(sample, &whole.mesh, source)).collect();
            if moves.is_empty() {
                break;
            }
            // Where several poses move one point, the last of them decides.
            for (from, step) in moves {
                let (point, flip) = whole.in_half(from);
                half.points[point.index()] = symmetry.held(half, point, (whole.mesh[from] + step) * flip);
            }
        }
    }

    /// The points that close the gaps of one pose sample, each with its move.
    fn closing_moves(&self, pose_sample: usize, whole: &Mesh, source: &Source) -> Vec<(PointId, DVec3)> {
        let motions = &source.pose_samples[pose_sample].motions;
        let posed = whole.posed(motions);
        let finder = MeshSearch::new(&posed, 0..posed.triangles.len());
        let mut pieces = pieces(&posed, &finder);
        if (1..posed.points.len()).all(|point| pieces.equiv(0, point)) {
            return Vec::new();
        }
        let source_pieces = self.0[pose_sample].get_or_init(|| {
            let posed = source.surface.mesh.posed(motions);
            self::pieces(&posed, &MeshSearch::new(&posed, 0..posed.triangles.len())).into_labeling()
        });
        let in_source = |(&point, part): (&DVec3, &crate::model::SubmodelId)| {
            let nearest = source.finders[part.index()].nearest(point, f64::INFINITY, |_| true)?;
            Some(source_pieces[source.surface.mesh.triangles[nearest.triangle][0].index()])
        };
        let origins: Vec<Option<usize>> = whole.points.iter().zip(&whole.parts).map(in_source).collect();
        let labels = pieces.clone().into_labeling();
        let gap = |point: usize| {
            let first = |triangle: usize| posed.triangles[triangle][0].index();
            let is_lost =
                |triangle| labels[first(triangle)] != labels[point] && origins[first(triangle)] == origins[point];
            let location = finder.nearest(posed.points[point], super::surface::SIDE as f64 / 8.0, is_lost)?;
            Some((location.position - posed.points[point], point, first(location.triangle)))
        };
        let mut gaps: Vec<(DVec3, usize, usize)> = (0..posed.points.len()).filter_map(gap).collect();
        gaps.sort_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
        gaps.retain(|&(_, from, to)| pieces.union(from, to));
        let closing = |(way, from, _): (DVec3, usize, usize)| {
            let step = motions[posed.parts[from].index()].matrix3.transpose() * (way + way.normalize_or_zero() * SINK);
            (PointId::at(from), step)
        };
        gaps.into_iter().map(closing).collect()
    }
}

/// The points of a mesh, grouped into components whose shells touch or cross.
fn pieces(mesh: &Mesh, finder: &MeshSearch) -> UnionFind<usize> {
    let mut pieces = mesh.shells();
    let mut apart = (0..mesh.points.len()).filter(|&point| pieces.find(point) == point).count();
    for (number, corners) in mesh.triangles.iter().enumerate() {
        if apart <= 1 {
            break;
        }
        let triangle = mesh.triangle(number);
        finder.bvh().meeting(&triangle.bounds().grown(TOUCH), |other| {
            let ends = (corners[0].index(), mesh.triangles[other][0].index());
            if pieces.find_mut(ends.0) != pieces.find_mut(ends.1) && reaches(&triangle, &mesh.triangle(other)) {
                pieces.union(ends.0, ends.1);
                apart -= 1;
            }
        });
    }
    pieces
}

/// Whether a corner or an edge of one triangle touches another.
fn reaches(one: &Triangle, other: &Triangle) -> bool {
    (0..3).any(|at| {
        let origin = one.0[at];
        let way = one.0[(at + 1) % 3] - one.0[at];
        other.at(other.nearest(origin)).distance(origin) <= TOUCH
            || other.hit(&Ray { origin, direction: way.normalize_or_zero() }).is_some_and(|hit| hit.0 <= way.length())
    })
}
