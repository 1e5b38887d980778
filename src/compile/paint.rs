//! How each face is painted. While sorting, a face carries only the id of its source polygon. The writer looks its
//! paint up here.

use glam::{DVec2, DVec3, dvec2};

use super::face::{Face, SourceId};
use crate::geometry::tolerance::{Tolerance, UV_SHIFT};
use crate::geometry::{Facet, polygon};
use crate::model::{Glow, Paint};

/// A polygon of the robot, or a flat and convex piece of one.
pub struct SourcePolygon {
    pub facet: Facet,
    pub uvs: Vec<DVec2>,
    pub paint: Paint,
    pub glow: Option<Glow>,
}

#[derive(Default)]
pub struct SourcePolygons(Vec<SourcePolygon>);

impl SourcePolygons {
    pub fn add(&mut self, source: SourcePolygon) -> SourceId {
        self.0.push(source);
        SourceId::at(self.0.len() - 1)
    }

    fn of(&self, face: &Face) -> &SourcePolygon {
        &self.0[face.style.source.index()]
    }

    pub fn look(&self, face: &Face) -> (Paint, Option<Glow>) {
        (self.of(face).paint, self.of(face).glow.filter(|_| !face.style.is_cap))
    }

    /// The texture coordinates at a point of a face. A cap is painted at the same scale as its source.
    pub fn uv_at(&self, face: &Face, point: DVec3) -> DVec2 {
        let SourcePolygon { facet: Facet { corners, plane }, uvs, .. } = self.of(face);
        if face.style.is_cap {
            let outline: Vec<DVec3> = uvs.iter().map(|uv| uv.extend(0.0)).collect();
            let scale = (polygon::area(&outline) / polygon::area(corners)).sqrt();
            let offset = point - polygon::centre(corners);
            let (across, up) = face.plane().normal.any_orthonormal_pair();
            return polygon::centre(&outline).truncate() + scale * dvec2(across.dot(offset), up.dot(offset));
        }
        if let Some(corner) = corners.iter().position(|&corner| corner == point) {
            return uvs[corner];
        }
        // Interpolating over a fan of triangles matches the game along each edge. A point outside all of them
        // extrapolates from the nearest.
        let blends = polygon::fan(corners.len()).filter_map(|fan| {
            let [a, b, c] = fan.map(|corner| corners[corner] - point);
            let areas = DVec3::from_array([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(plane.normal)));
            let shares = (areas.element_sum() > 0.0).then(|| areas / areas.element_sum())?;
            let inside = shares.max(DVec3::ZERO);
            let used = if face.style.is_stretched { inside / inside.element_sum() } else { shares };
            Some((shares.min_element(), uvs[fan[0]] * used.x + uvs[fan[1]] * used.y + uvs[fan[2]] * used.z))
        });
        blends.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(uvs[0], |blend| blend.1)
    }

    /// Whether `small` is painted as `large` would be if it were extended over `small`.
    pub fn continues(&self, large: &Face, small: &Face) -> bool {
        let agree = |&point: &DVec3| self.uv_at(large, point).distance(self.uv_at(small, point)) <= UV_SHIFT / 4.0;
        self.look(large) == self.look(small) && (!large.style.is_textured || small.points().iter().all(agree))
    }

    /// Gives a [`look`](super::face::Style::look) to those of one submodel's faces that overlap in one plane.
    pub fn mark_coplanar_looks(&self, mut faces: Vec<&mut Face>, tolerance: &Tolerance) {
        let overlap =
            |a: usize, b: usize| a != b && faces[a].facet.overlaps_coplanar(&faces[b].facet, tolerance.proof());
        let overlapping: Vec<usize> = (0..faces.len()).filter(|&a| (0..faces.len()).any(|b| overlap(a, b))).collect();
        for &overlapped in &overlapping {
            let first = overlapping.iter().find(|&&other| self.look(faces[other]) == self.look(faces[overlapped]));
            faces[overlapped].style.look = first.map(|&first| faces[first].style.source);
        }
    }
}
