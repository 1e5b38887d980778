//! The voxels that some triangles enclose, and the closed surface round them.

use std::collections::HashMap;

use glam::{DVec3, IVec3};

use crate::fit::mesh::Mesh;
use crate::geometry::{Bounds, Triangle};
use crate::model::{PointId, SubmodelId};

/// The empty voxels on each side: one for the flood fill to pass through, and one that stops it.
const MARGIN: i32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Voxel {
    /// Not reached from outside.
    Enclosed,
    /// On the surface.
    Touched,
    Outside,
}

pub struct Voxels {
    cells: Vec<Voxel>,
    size: IVec3,
    /// The least corner, in voxels from the origin. So X = 0 lies between two voxels.
    start: IVec3,
    width: f64,
}

impl Voxels {
    pub fn enclosed_by(triangles: &[Triangle], width: f64) -> Self {
        let bounds: Bounds = triangles.iter().flat_map(|triangle| triangle.0).collect();
        let start = (bounds.min / width).floor().as_ivec3() - MARGIN - 1;
        let size = (bounds.max / width).floor().as_ivec3() + MARGIN + 2 - start;
        let mut voxels = Self { cells: vec![Voxel::Enclosed; size.element_product() as usize], size, start, width };
        triangles.iter().for_each(|triangle| voxels.touch(triangle));
        voxels.flood();
        voxels.mend_contacts();
        voxels
    }

    fn index(&self, cell: IVec3) -> usize {
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }

    fn cell(&self, index: usize) -> IVec3 {
        let index = index as i32;
        IVec3::new(index % self.size.x, index / self.size.x % self.size.y, index / (self.size.x * self.size.y))
    }

    fn strides(&self) -> [usize; 3] {
        IVec3::AXES.map(|axis| self.index(axis))
    }

    /// Marks the voxels that a triangle passes through. The samples are half a voxel apart, so that the flood fill
    /// cannot leak through.
    fn touch(&mut self, triangle: &Triangle) {
        let mut corners = triangle.0.map(|corner| corner / self.width);
        // Rows run along the shortest edge, so that a sliver takes few places.
        let shortest = (0..3).map(|at| (corners[(at + 1) % 3].distance(corners[(at + 2) % 3]), at));
        let apex = shortest.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |edge| edge.1);
        corners.swap(0, apex);
        let between = |from: DVec3, to: DVec3, length: f64| {
            let steps = (2.0 * length) as usize + 1;
            (0..=steps).map(move |step| from.lerp(to, step as f64 / steps as f64))
        };
        let [apex, left, right] = corners;
        let length = apex.distance(left).max(apex.distance(right));
        for (from, to) in between(apex, left, length).zip(between(apex, right, length)) {
            for place in between(from, to, from.distance(to)) {
                let index = self.index((place - self.start.as_dvec3()).as_ivec3());
                self.cells[index] = Voxel::Touched;
            }
        }
    }

    /// Flood-fills the outside from the margin, a row at a time.
    fn flood(&mut self) {
        let [_, row, layer] = self.strides();
        let end = self.cells.len();
        // The first and last layers stop the flood. At the other sides it runs on into the next row, which is outside too.
        self.cells[..layer].fill(Voxel::Outside);
        self.cells[end - layer..].fill(Voxel::Outside);
        let mut pending = vec![layer];
        while let Some(seed) = pending.pop() {
            if self.cells[seed] != Voxel::Enclosed {
                continue;
            }
            let is_open = |cell: &&Voxel| **cell == Voxel::Enclosed;
            let first = seed - self.cells[..seed].iter().rev().take_while(is_open).count();
            let length = self.cells[first..].iter().take_while(is_open).count();
            self.cells[first..first + length].fill(Voxel::Outside);
            for start in [first - row, first + row, first - layer, first + layer] {
                let mut was_open = false;
                for (index, cell) in (start..).zip(&self.cells[start..start + length]) {
                    if is_open(&cell) && !was_open {
                        pending.push(index);
                    }
                    was_open = is_open(&cell);
                }
            }
        }
    }

    /// The index offsets of the eight voxels round a corner, from the least of them.
    fn block(&self) -> [usize; 8] {
        std::array::from_fn(|bits| self.index(IVec3::new(bits as i32 & 1, bits as i32 >> 1 & 1, bits as i32 >> 2)))
    }

    fn touched(&self) -> impl Iterator<Item = usize> + '_ {
        self.cells.iter().enumerate().filter(|cell| *cell.1 == Voxel::Touched).map(|cell| cell.0)
    }

    /// Fills voxels wherever solid or empty ones meet only at an edge or a corner, where the surface would cross itself.
    fn mend_contacts(&mut self) {
        let block = self.block();
        let is_plain: [bool; 256] =
            std::array::from_fn(|solid| is_connected(solid as u8) && is_connected(!solid as u8));
        let mut pending: Vec<usize> = self.touched().collect();
        while let Some(cell) = pending.pop() {
            for first in block.map(|step| cell - step) {
                let is_solid = |bit: usize| self.cells[first + block[bit]] != Voxel::Outside;
                let solid = (0..8).fold(0, |bits, bit| bits | usize::from(is_solid(bit)) << bit);
                if !is_plain[solid] {
                    let solid_neighbours = |bit: &usize| [1, 2, 4].iter().filter(|&&axis| is_solid(bit ^ axis)).count();
                    let filled = (0..8).filter(|&bit| !is_solid(bit)).max_by_key(solid_neighbours).unwrap_or(0);
                    self.cells[first + block[filled]] = Voxel::Touched;
                    pending.push(first + block[filled]);
                }
            }
        }
    }

    /// The sides of the voxels that face the outside.
    pub fn surface(&self, part: SubmodelId) -> Mesh {
        let mut mesh = Mesh::default();
        let mut corners = HashMap::new();
        let strides = self.strides();
        for cell in self.touched() {
            for (axis, is_far) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
                let [out, across, up] = [0, 1, 2].map(|turn| strides[(axis + turn) % 3]);
                if self.cells[if is_far { cell + out } else { cell - out }] == Voxel::Outside {
                    let (first, across, up) = if is_far { (cell + out, across, up) } else { (cell, up, across) };
                    let [a, b, c, d]: [PointId; 4] =
                        [first, first + across, first + across + up, first + up].map(|at| {
                            let position = || (self.cell(at) + self.start).as_dvec3() * self.width;
                            *corners.entry(at).or_insert_with(|| mesh.add_point(position(), part))
                        });
                    mesh.triangles.extend([[a, b, c], [a, c, d]]);
                }
            }
        }
        mesh
    }
}

/// Whether some of the eight voxels round a corner, given as bits, all join by their sides.
fn is_connected(voxels: u8) -> bool {
    let grown = |set: u8, _| {
        let beside = [(1, 0x55), (2, 0x33), (4, 0x0f)].map(|(step, low)| (set & low) << step | set >> step & low);
        beside.iter().fold(set, |set, more| set | more) & voxels
    };
    (0..8).fold(voxels & voxels.wrapping_neg(), grown) == voxels
}
