//! A mesh whose edges can be collapsed, and the rules that keep it a surface while they are.

use glam::DVec3;
use smallvec::SmallVec;

use crate::fit::mesh::Mesh;
use crate::geometry::Triangle;
use crate::model::PointId;

/// No triangle may turn further in one collapse than the angle with this cosine.
const LEAST_ALIGNMENT: f64 = 0.2;
/// A triangle with less area than this, in pixels, has no reliable normal, so it cannot fold over.
const NEGLIGIBLE_AREA: f64 = 0.01;
/// The most points that a loop may enclose and count as going round a patch. With more, it may be the mouth of a
/// cavity.
const PATCH_POINTS: usize = 24;

/// What collapsing an edge would do to the surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollapseEffect {
    Kept,
    /// It would close the loop through this third point, which goes round a limb or a tunnel.
    Pinched(PointId),
    Broken,
}

#[derive(Clone)]
pub struct Fans {
    /// Removed triangles stay in this list, so that the numbers of the others do not change.
    pub mesh: Mesh,
    /// For each point, the triangles round it. A removed point has none.
    fans: Vec<SmallVec<[u32; 8]>>,
}

/// The neighbours of a point, each with the number of triangles at the edge to it.
type Ring = SmallVec<[(PointId, u8); 16]>;

impl Fans {
    pub fn new(mesh: Mesh) -> Self {
        let mut fans = vec![SmallVec::new(); mesh.points.len()];
        for (number, corners) in mesh.triangles.iter().enumerate() {
            corners.iter().for_each(|corner| fans[corner.index()].push(number as u32));
        }
        Self { mesh, fans }
    }

    pub fn is_there(&self, point: PointId) -> bool {
        !self.fans[point.index()].is_empty()
    }

    pub fn fan(&self, point: PointId) -> impl Iterator<Item = usize> + '_ {
        self.fans[point.index()].iter().map(|&number| number as usize)
    }

    fn has(&self, triangle: usize, point: PointId) -> bool {
        self.mesh.triangles[triangle].contains(&point)
    }

    /// The two other corners of a triangle, in order from `point` on.
    fn after(&self, triangle: usize, point: PointId) -> [PointId; 2] {
        match self.mesh.triangles[triangle] {
            [a, b, c] if a == point => [b, c],
            [a, b, c] if b == point => [c, a],
            [a, b, _] => [a, b],
        }
    }

    pub fn ring(&self, point: PointId) -> Ring {
        let mut ring = Ring::new();
        for other in self.fan(point).flat_map(|triangle| self.after(triangle, point)) {
            match ring.iter_mut().find(|known| known.0 == other) {
                Some(known) => known.1 = known.1.saturating_add(1),
                None => ring.push((other, 1)),
            }
        }
        ring
    }

    pub fn collapse_effect(&self, a: PointId, b: PointId) -> CollapseEffect {
        let rings = [a, b].map(|end| self.ring(end));
        let uses = |ring: &Ring, point: PointId| ring.iter().find(|it| it.0 == point).map_or(0, |it| it.1);
        let on_edge = |&triangle: &usize| self.has(triangle, b);
        let is_apex = |point: PointId| self.fan(a).filter(on_edge).any(|triangle| self.has(triangle, point));
        let are_on_borders = rings.iter().all(|ring| ring.iter().any(|it| it.1 == 1));
        if are_on_borders && uses(&rings[0], b) != 1 {
            return CollapseEffect::Broken;
        }
        // Collapsing a tetrahedron would leave a flat double triangle, and collapsing a lone triangle would leave
        // nothing.
        let is_last =
            rings.iter().all(|ring| ring.len() <= 3) && (!are_on_borders || rings[0].len() + rings[1].len() < 5);
        let mut collapse_effect = if is_last { CollapseEffect::Broken } else { CollapseEffect::Kept };
        for &(third, first_uses) in rings[0].iter().filter(|it| uses(&rings[1], it.0) > 0) {
            let is_on_borders = first_uses == 1 && uses(&rings[1], third) == 1;
            collapse_effect = match (is_apex(third), is_on_borders, collapse_effect) {
                // A hole of three edges just closes.
                (true, false, _) | (false, true, _) => collapse_effect,
                (false, false, CollapseEffect::Kept) => CollapseEffect::Pinched(third),
                _ => CollapseEffect::Broken,
            };
        }
        collapse_effect
    }

    /// The triangles that a collapse of the edge to `goal` keeps, before and after.
    pub fn moved(&self, ends: [PointId; 2], goal: DVec3) -> impl Iterator<Item = (usize, Triangle, Triangle)> + '_ {
        let own = move |(end, other): (PointId, PointId)| self.fan(end).filter(move |&it| !self.has(it, other));
        [(ends[0], ends[1]), (ends[1], ends[0])].into_iter().flat_map(own).map(move |number| {
            let after = self.mesh.triangles[number].map(|it| if ends.contains(&it) { goal } else { self.mesh[it] });
            (number, self.mesh.triangle(number), Triangle(after))
        })
    }

    /// Whether a collapse of the edge to `goal` would fold no triangle over.
    pub fn stays_upright(&self, ends: [PointId; 2], goal: DVec3) -> bool {
        self.moved(ends, goal).all(|(_, before, after)| {
            let before = before.area_vector();
            let after = after.area_vector();
            let old = before.length();
            let new = after.length();
            before.dot(after) > LEAST_ALIGNMENT * old * new || old < NEGLIGIBLE_AREA && new < 10.0 * NEGLIGIBLE_AREA
        })
    }

    /// Moves `kept` to `goal`, and merges `lost` into it.
    pub fn collapse(&mut self, kept: PointId, lost: PointId, goal: DVec3) {
        for number in std::mem::take(&mut self.fans[lost.index()]) {
            if self.has(number as usize, kept) {
                self.remove(number as usize);
            } else {
                self.replace(number as usize, lost, kept);
            }
        }
        self.mesh.points[kept.index()] = goal;
    }

    fn remove(&mut self, triangle: usize) {
        for corner in self.mesh.triangles[triangle] {
            self.fans[corner.index()].retain(|other| *other as usize != triangle);
        }
    }

    fn replace(&mut self, triangle: usize, old: PointId, new: PointId) {
        self.mesh.triangles[triangle].iter_mut().filter(|corner| **corner == old).for_each(|corner| *corner = new);
        self.fans[old.index()].retain(|other| *other as usize != triangle);
        self.fans[new.index()].push(triangle as u32);
    }

    /// Takes a point out, with its triangles.
    pub fn remove_point(&mut self, point: PointId) {
        self.fans[point.index()].clone().into_iter().for_each(|triangle| self.remove(triangle as usize));
    }

    /// Whether a loop of three edges goes round a tunnel, and not round a limb: the surface there faces its middle.
    pub fn is_tunnel(&self, corners: [PointId; 3]) -> bool {
        let middle = Triangle(corners.map(|corner| self.mesh[corner])).at(Triangle::MIDDLE);
        let outward = |(from, to): (usize, usize)| {
            let along = self.fan(corners[from]).filter(|&triangle| self.has(triangle, corners[to]));
            let normal: DVec3 = along.map(|triangle| self.mesh.triangle(triangle).normal()).sum();
            normal.dot(self.mesh[corners[from]].midpoint(self.mesh[corners[to]]) - middle)
        };
        [(0, 1), (1, 2), (2, 0)].map(outward).iter().all(|&outward| outward < 0.0)
    }

    /// Whether a loop of three edges only goes round a small patch, which can be collapsed like any other.
    pub fn rings_a_patch(&self, corners: [PointId; 3]) -> bool {
        let is_in_patch = |start: PointId| {
            let mut patch = vec![start];
            let mut done = 0;
            while let Some(&point) = patch.get(done).filter(|_| patch.len() <= PATCH_POINTS) {
                done += 1;
                let new: Ring = self
                    .ring(point)
                    .into_iter()
                    .filter(|it| !corners.contains(&it.0) && !patch.contains(&it.0))
                    .collect();
                patch.extend(new.iter().map(|it| it.0));
            }
            patch.len() <= PATCH_POINTS
        };
        let beside = self.fan(corners[0]).filter(|&triangle| self.has(triangle, corners[1]));
        beside.flat_map(|triangle| self.mesh.triangles[triangle]).filter(|it| !corners.contains(it)).any(is_in_patch)
    }

    /// Cuts the surface along a loop of three edges, and caps both sides. Returns the copies of its corners, or None if
    /// the surface is not a manifold there.
    pub fn cut_along(&mut self, corners: [PointId; 3]) -> Option<[PointId; 3]> {
        let left_of = |at: usize| {
            let corner = corners[at];
            let end = corners[(at + 2) % 3];
            let mut towards = corners[(at + 1) % 3];
            let mut side = Vec::new();
            while towards != end && side.len() < self.fans[corner.index()].len() {
                side.push(self.fan(corner).find(|&triangle| self.after(triangle, corner)[0] == towards)?);
                towards = self.after(*side.last()?, corner)[1];
            }
            (towards == end).then_some(side)
        };
        let sides = [left_of(0)?, left_of(1)?, left_of(2)?];
        let copies = corners.map(|corner| self.mesh.add_point(self.mesh[corner], self.mesh.parts[corner.index()]));
        self.fans.resize(self.mesh.points.len(), SmallVec::new());
        for (at, side) in sides.into_iter().enumerate() {
            side.into_iter().for_each(|triangle| self.replace(triangle, corners[at], copies[at]));
        }
        for cap in [corners, [copies[0], copies[2], copies[1]]] {
            cap.iter().for_each(|corner| self.fans[corner.index()].push(self.mesh.triangles.len() as u32));
            self.mesh.triangles.push(cap);
        }
        Some(copies)
    }

    /// The triangles that are left.
    pub fn triangles(&self) -> impl Iterator<Item = [PointId; 3]> + '_ {
        let once = |point: PointId| self.fan(point).map(|it| self.mesh.triangles[it]).filter(move |it| it[0] == point);
        (0..self.fans.len()).map(PointId::at).flat_map(once)
    }
}
