//! Makes shells of few, flat, convex, outward polygons from one object's loose triangles.

use super::materials::Palette;
use crate::geometry::tolerance::Tolerance;
use crate::import::kinds;
use crate::mesh;
use crate::model::{Chunk, MaterialId, Topology};
use crate::report::{Problem, counted, listed};

/// How many faces were mended.
#[derive(Default)]
pub(super) struct Changes {
    degenerate: usize,
    doubled: usize,
    flipped: usize,
    inside_out: usize,
}

pub(super) fn tidy(mut soup: Chunk, tolerance: &Tolerance, palette: &Palette) -> (Vec<Chunk>, Changes) {
    let mut changes = Changes::default();
    mesh::weld(&mut soup, tolerance.weld);
    changes.degenerate = mesh::drop_degenerate(&mut soup, tolerance);
    changes.doubled = mesh::drop_doubles(&mut soup);
    mesh::stitch(&mut soup, tolerance);
    let textured = |material: MaterialId| palette.materials[material.index()].texture().is_some();
    let mut shells = Vec::new();
    for mut shell in mesh::shells(&soup) {
        orient(&mut shell, palette, &mut changes);
        mesh::join(&mut shell, tolerance, &textured);
        // Two copies of a quad that were split along different diagonals are the same only now.
        match mesh::drop_doubles(&mut shell) {
            0 => shells.push(shell),
            doubled => {
                changes.doubled += doubled;
                orient(&mut shell, palette, &mut changes);
                shells.extend(mesh::shells(&shell));
            }
        }
    }
    (shells, changes)
}

/// An open, single-sided surface is left alone: the modeller could see which way it faces.
fn orient(shell: &mut Chunk, palette: &Palette, changes: &mut Changes) {
    let double_sided = shell.polygons.iter().all(|face| palette.double_sided[face.material.index()]);
    if double_sided || Topology::of(shell).is_sealed() {
        match mesh::orient_sealed_outward(shell).len() {
            all if all == shell.polygons.len() => changes.inside_out += 1,
            some => changes.flipped += some,
        }
    }
}

impl Changes {
    pub fn problems(&self, name: &str) -> Vec<Problem> {
        let list = |counts: [(usize, &str); 2]| {
            Some(listed(counts.iter().filter(|count| count.0 > 0).map(|&(count, noun)| counted(count, noun))))
                .filter(|list| !list.is_empty())
        };
        let dropped = list([(self.degenerate, "degenerate triangle"), (self.doubled, "doubled face")]);
        let flipped = list([(self.flipped, "inward triangle"), (self.inside_out, "inside-out shell")]);
        let dropped = dropped.map(|list| kinds::DROPPED_FACES.problem(format!("Dropped {list} of \"{name}\".")));
        let flipped = flipped.map(|list| kinds::FLIPPED.problem(format!("Flipped {list} of \"{name}\" outward.")));
        dropped.into_iter().chain(flipped).collect()
    }
}
