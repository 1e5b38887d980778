//! Paints a simplified mesh to look like its source, and makes a robot of it.

mod appearance;
mod bake;

mod projector;
mod transfer;

use std::sync::Arc;

use rayon::prelude::*;

use self::appearance::SourceAppearance;
use self::bake::{BakeTask, bake};
pub use self::projector::Projector;
use super::source::Source;
use super::surface::{PixelSpace, TrianglePaint};
use super::symmetry::MirroredMesh;
use crate::format::palette::Palette;
use crate::model::{Chunk, Corner, Look, Material, MaterialId, Polygon, Robot};
use crate::{mesh, texture};

/// A simplified mesh, and what the source looks like on each of its triangles.
pub struct Painter<'a> {
    whole: &'a MirroredMesh,
    projector: Projector<'a>,
    appearances: Vec<SourceAppearance>,
    /// For each triangle, whether the palette lacks its hue.
    is_mixed: Vec<bool>,
}

impl<'a> Painter<'a> {
    pub fn new(whole: &'a MirroredMesh, source: &'a Source, palette: Option<&Palette>) -> Self {
        let projector = Projector::new(source, &whole.mesh);
        let count = whole.mesh.triangles.len();
        let first_mirrored = count - whole.mirrored_triangles.len();
        let appearances: Vec<SourceAppearance> =
            (0..count).into_par_iter().map(|it| SourceAppearance::of(&projector, it, it >= first_mirrored)).collect();
        let colours = Vec::from_iter(appearances.iter().map(|appearance| appearance.colour));
        let is_mixed = palette.map_or_else(|| vec![false; count], |palette| texture::lost_hues(&colours, palette));
        Self { whole, projector, appearances, is_mixed }
    }

    /// A copy of `original` with the simplified mesh in place of its own. The materials that `keeps` accepts keep their
    /// mapping, and the others are baked onto at most so many `bitmaps`.
    pub fn paint(
        &self,
        original: &Robot,
        space: PixelSpace,
        keeps: &(dyn Fn(&Material) -> bool + Sync),
        bitmaps: usize,
    ) -> Robot {
        let kept = |(number, appearance): (usize, &SourceAppearance)| {
            keeps(&original[appearance.material]).then(|| transfer::source_paint(&self.projector, number, appearance))
        };
        let mut paints: Vec<Option<TrianglePaint>> = self.appearances.par_iter().enumerate().map(kept).collect();
        transfer::weld(&self.whole.mesh, &mut paints);

        let mut tasks: Vec<Option<BakeTask>> = self
            .appearances
            .iter()
            .zip(&self.is_mixed)
            .zip(&paints)
            .map(|((appearance, &is_mixed), paint)| {
                paint.is_none().then_some(BakeTask { appearance, is_shared: false, is_mixed })
            })
            .collect();
        let first_mirrored = tasks.len() - self.whole.mirrored_triangles.len();
        let mut twins: Vec<(usize, usize)> =
            self.whole.mirrored_triangles.iter().copied().zip(first_mirrored..).collect();
        twins.retain(|&(first, image)| {
            tasks[first].is_some() && self.appearances[first].mirrors(&self.appearances[image])
        });
        for &(first, image) in &twins {
            tasks[first].iter_mut().for_each(|task| task.is_shared = true);
            tasks[image] = None;
        }
        let mut materials = original.materials.clone();
        bake(&self.projector, &tasks, bitmaps, &mut materials, &mut paints);
        for (first, image) in twins {
            paints[image] =
                paints[first].map(|paint| TrianglePaint { uvs: [0, 2, 1].map(|corner| paint.uvs[corner]), ..paint });
        }
        self.assemble(Robot { materials, ..original.clone() }, space, &paints)
    }

    /// Like [`paint`](Self::paint), baking every material that should be baked.
    pub fn baked(&self, original: &Robot, space: PixelSpace, bitmaps: usize) -> Robot {
        // The game's bitmaps cost none of ours, and baking would only blur them.
        let is_kept = |material: &Material| match &material.look {
            Look::Flat(_) => original.settings.keeps_flat_colours(),
            Look::Texture(texture) => texture.image.is_none(),
        };
        self.paint(original, space, &is_kept, bitmaps)
    }

    fn assemble(&self, mut robot: Robot, space: PixelSpace, paints: &[Option<TrianglePaint>]) -> Robot {
        let whole = &self.whole.mesh;
        let tolerance = robot.tolerance();
        // Unused materials are dropped, which frees their large images.
        let mut used: Vec<MaterialId> = paints.iter().flatten().map(|paint| paint.material).collect();
        used.sort_unstable();
        used.dedup();
        robot.materials = used.iter().map(|&id| robot[id].clone()).collect();
        let points: Vec<_> = whole.points.iter().map(|&point| space.to_model(point)).collect();
        let polygon = |number: usize| {
            let TrianglePaint { material, uvs, glow } = paints[number]?;
            let corners = (0..3).map(|at| Corner { point: whole.triangles[number][at], uv: uvs[at] }).collect();
            Some(Polygon { corners, material: MaterialId::at(used.partition_point(|&id| id < material)), glow })
        };
        let shells = whole.shells().into_labeling();
        let mut numbers = Vec::from_iter(0..paints.len());
        let shell = |&number: &usize| shells[whole.triangles[number][0].index()];
        numbers.sort_by_key(shell);
        robot.submodels.iter_mut().for_each(|submodel| submodel.chunks.clear());
        let chunk_of = |numbers: &[usize]| {
            let mut chunk: Chunk = mesh::subset(&points, numbers.iter().copied().filter_map(polygon).collect());
            mesh::drop_degenerate(&mut chunk, &tolerance);
            mesh::join(&mut chunk, &tolerance, &robot.materials);
            (whole.part_of(numbers[0]), chunk)
        };
        let chunks: Vec<_> = numbers.par_chunk_by(|a, b| shell(a) == shell(b)).map(chunk_of).collect();
        for (part, chunk) in chunks.into_iter().filter(|(_, chunk)| !chunk.polygons.is_empty()) {
            robot[part].chunks.push(Arc::new(chunk));
        }
        robot
    }
}
