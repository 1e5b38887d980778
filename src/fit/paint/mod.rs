//! Paints a simplified mesh to look like its source, and makes a robot of it.

mod bake;
mod charts;
mod pack;
mod probe;
mod survey;
mod transfer;

use std::sync::Arc;

use rayon::prelude::*;

use self::bake::{Job, bake};
use self::probe::Probe;
use self::survey::Survey;
use super::source::Source;
use super::surface::{Coat, Frame};
use super::symmetry::Whole;
use crate::mesh;
use crate::model::{Chunk, Corner, Look, Material, MaterialId, Polygon, Robot};

/// A simplified mesh, and what the source looks like on each of its triangles.
pub struct Painter<'a> {
    whole: &'a Whole,
    probe: Probe<'a>,
    surveys: Vec<Survey>,
}

impl<'a> Painter<'a> {
    pub fn new(whole: &'a Whole, source: &'a Source) -> Self {
        let probe = Probe::new(source, &whole.mesh);
        let count = whole.mesh.triangles.len();
        let first_mirrored = count - whole.mirrored_triangles.len();
        let surveys = (0..count).into_par_iter().map(|it| Survey::of(&probe, it, it >= first_mirrored)).collect();
        Self { whole, probe, surveys }
    }

    /// `original` with the mesh in place of its own. Materials that it `keeps` are mapped as they were, and the others
    /// are baked onto at most so many `bitmaps`.
    pub fn paint(
        &self,
        original: &Robot,
        frame: Frame,
        keeps: &(dyn Fn(&Material) -> bool + Sync),
        bitmaps: usize,
    ) -> Robot {
        let kept = |(number, survey): (usize, &Survey)| {
            keeps(&original[survey.material]).then(|| transfer::coat(&self.probe, number, survey))
        };
        let mut coats: Vec<Option<Coat>> = self.surveys.par_iter().enumerate().map(kept).collect();
        transfer::weld(&self.whole.mesh, &mut coats);

        let mut jobs: Vec<Option<Job>> = self
            .surveys
            .iter()
            .zip(&coats)
            .map(|(survey, coat)| coat.is_none().then_some(Job { survey, is_shared: false }))
            .collect();
        let first_mirrored = jobs.len() - self.whole.mirrored_triangles.len();
        let mut twins: Vec<(usize, usize)> =
            self.whole.mirrored_triangles.iter().copied().zip(first_mirrored..).collect();
        twins.retain(|&(first, image)| jobs[first].is_some() && self.surveys[first].mirrors(&self.surveys[image]));
        for &(first, image) in &twins {
            (jobs[first], jobs[image]) = (Some(Job { survey: &self.surveys[first], is_shared: true }), None);
        }
        let mut materials = original.materials.clone();
        bake(&self.probe, &jobs, bitmaps, &mut materials, &mut coats);
        for (first, image) in twins {
            coats[image] = coats[first].map(|coat| Coat { uvs: [0, 2, 1].map(|corner| coat.uvs[corner]), ..coat });
        }
        self.assemble(Robot { materials, ..original.clone() }, frame, &coats)
    }

    /// The same, with everything baked that can be.
    pub fn baked(&self, original: &Robot, frame: Frame, bitmaps: usize) -> Robot {
        // The game's bitmaps cost none of ours, and baking would only blur them.
        let is_kept = |material: &Material| match &material.look {
            Look::Flat(_) => original.flat_colours,
            Look::Texture(texture) => texture.image.is_none(),
        };
        self.paint(original, frame, &is_kept, bitmaps)
    }

    fn assemble(&self, mut robot: Robot, frame: Frame, coats: &[Option<Coat>]) -> Robot {
        let whole = &self.whole.mesh;
        let tolerance = robot.tolerance();
        // Materials that nothing shows any more go, with their large images.
        let mut used: Vec<MaterialId> = coats.iter().flatten().map(|coat| coat.material).collect();
        used.sort_unstable();
        used.dedup();
        robot.materials = used.iter().map(|&id| robot[id].clone()).collect();
        let points: Vec<_> = whole.points.iter().map(|&point| frame.to_model(point)).collect();
        let polygon = |number: usize| {
            let Coat { material, uvs, glow } = coats[number]?;
            let corners = (0..3).map(|at| Corner { point: whole.triangles[number][at], uv: uvs[at] }).collect();
            Some(Polygon { corners, material: MaterialId::at(used.partition_point(|&id| id < material)), glow })
        };
        let shells = whole.shells().into_labeling();
        let mut numbers = Vec::from_iter(0..coats.len());
        let shell = |&number: &usize| shells[whole.triangles[number][0].index()];
        numbers.sort_by_key(shell);
        robot.submodels.iter_mut().for_each(|submodel| submodel.chunks.clear());
        for numbers in numbers.chunk_by(|a, b| shell(a) == shell(b)) {
            let mut chunk: Chunk = mesh::subset(&points, numbers.iter().copied().filter_map(polygon).collect());
            mesh::drop_degenerate(&mut chunk, &tolerance);
            mesh::join(&mut chunk, &tolerance, &robot.materials);
            robot[whole.part_of(numbers[0])].chunks.extend((!chunk.polygons.is_empty()).then(|| Arc::new(chunk)));
        }
        robot
    }
}
