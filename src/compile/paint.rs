//! How each face is painted. The order knows a face only by its source, and gets its paint when it is written.

use glam::{DVec2, DVec3, dvec2};

use super::face::{Face, SourceId};
use crate::geometry::tolerance::{Tolerance, UV_SHIFT};
use crate::geometry::{Facet, polygon};
use crate::model::{Glow, Paint};

/// A polygon of the robot, or a flat and convex piece of one.
pub struct Source {
    pub facet: Facet,
    pub uvs: Vec<DVec2>,
    pub paint: Paint,
    pub glow: Option<Glow>,
}

#[derive(Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, source: Source) -> SourceId {
        self.0.push(source);
        SourceId::at(self.0.len() - 1)
    }

    fn of(&self, face: &Face) -> &Source {
        &self.0[face.style.source.index()]
    }

    pub fn look(&self, face: &Face) -> (Paint, Option<Glow>) {
        (self.of(face).paint, self.of(face).glow.filter(|_| !face.style.is_cap))
    }

    /// The texture coordinates at a point of a face. A cap is painted at the same scale as its source.
    pub fn uv_at(&self, face: &Face, point: DVec3) -> DVec2 {
        let Source { facet: Facet { corners, plane }, uvs, .. } = self.of(face);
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
        // A fan of triangles blends along each edge as the game does. Outside them all, the nearest is carried on.
        let blends = polygon::fan(corners.len()).filter_map(|fan| {
            let [a, b, c] = fan.map(|corner| corners[corner] - point);
            let areas = DVec3::from_array([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(plane.normal)));
            let shares = (areas.element_sum() > 0.0).then(|| areas / areas.element_sum())?;
            Some((shares.min_element(), uvs[fan[0]] * shares.x + uvs[fan[1]] * shares.y + uvs[fan[2]] * shares.z))
        });
        blends.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(uvs[0], |blend| blend.1)
    }

    /// Whether a face is painted as `large` would be if it went on that far.
    pub fn continues(&self, large: &Face, small: &Face) -> bool {
        let agree = |&point: &DVec3| self.uv_at(large, point).distance(self.uv_at(small, point)) <= UV_SHIFT / 4.0;
        self.look(large) == self.look(small) && (!large.style.is_textured || small.points().iter().all(agree))
    }

    /// Gives a [`look`](super::face::Style::look) to those of one submodel's faces that overlap in one plane.
    pub fn tell_apart(&self, mut faces: Vec<&mut Face>, tolerance: &Tolerance) {
        let overlap = |a: usize, b: usize| a != b && faces[a].facet.overlaps_flush(&faces[b].facet, tolerance.proof());
        let rivals: Vec<usize> = (0..faces.len()).filter(|&a| (0..faces.len()).any(|b| overlap(a, b))).collect();
        for &rival in &rivals {
            let first = rivals.iter().find(|&&other| self.look(faces[other]) == self.look(faces[rival]));
            faces[rival].style.look = first.map(|&first| faces[first].style.source);
        }
    }
}
