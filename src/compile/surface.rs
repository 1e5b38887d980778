//! The surface that is to be drawn, and what the modeller is told of how it differs from the robot's.

use super::chunk_faces::ChunkFaces;
use super::face::{Face, area_of, distinct_points};
use super::input::SortInput;
use super::{coplanar, problems, trim};
use crate::report::{Cancelled, Problem, Progress, counted, listed};

/// The faces that are to be drawn.
#[derive(Clone)]
pub struct DrawnSurface {
    /// The faces of each submodel.
    pub parts: Vec<Vec<Face>>,
    pub problems: Vec<Problem>,
}

impl DrawnSurface {
    /// The faces as they were modelled, with no new points.
    pub fn modelled(parts: &[Vec<ChunkFaces>]) -> Self {
        let faces = |chunks: &Vec<ChunkFaces>| chunks.iter().flat_map(|chunk| chunk.faces.clone()).collect();
        Self { parts: parts.iter().map(faces).collect(), problems: Vec::new() }
    }

    /// The faces with every overlap in one plane resolved. With `trim`, buried surface is removed too.
    pub fn settled(input: &SortInput, trim: bool, progress: &Progress) -> Result<Self, Cancelled> {
        let mut chunks = input.parts.clone();
        let tolerance = &input.tolerance;
        let mut overlaps = coplanar::raise_decals(&mut chunks, tolerance);
        let Self { mut parts, mut problems } = Self::modelled(&chunks);
        if trim {
            // A pinned plane usually lies in the parent's surface, so the child must end there.
            let trimmed =
                trim::trim(chunks, |id| input.pins[id.index()].is_some(), &input.motion, tolerance, progress)?;
            problems.extend(trimming_note(input, &trimmed, &parts));
            parts = trimmed.into_iter().map(|part| part.faces).collect();
        }
        for part in &mut parts {
            progress.check()?;
            let count;
            (*part, count) = coplanar::cut_out_overlaps(std::mem::take(part), tolerance);
            overlaps += count;
        }
        if overlaps > 0 {
            let places = counted(overlaps, "place");
            problems.push(
                problems::COPLANAR_FACES
                    .problem(format!("Faces overlap in one plane in {places}; each has a fixed winner.")),
            );
        }
        Ok(Self { parts, problems })
    }

    /// The point slots that it takes. A submodel with no faces takes one.
    pub fn points(&self) -> usize {
        self.parts.iter().map(|part| distinct_points(part).len().max(1)).sum()
    }
}

/// One note on all that was trimmed. `whole` has the faces of each submodel before that.
fn trimming_note(input: &SortInput, trimmed: &[trim::Trimmed], whole: &[Vec<Face>]) -> Option<Problem> {
    /// Less than this percentage of a submodel inside its own chunks is not worth a word.
    const LEAST_PCT: f64 = 0.05;
    let mut findings = Vec::new();
    for (id, part) in input.motion.skeleton.ids().zip(trimmed) {
        let percent = |area: f64| 100.0 * area / area_of(&whole[id.index()]);
        let others = part.others.iter().map(|&other| input.labels[other.index()].as_str());
        let covers = listed(others.chain((percent(part.inside_itself) >= LEAST_PCT).then_some("its own chunks")));
        let share = percent(part.inside_others + part.inside_itself);
        findings.extend(
            (!covers.is_empty()).then(|| (id, format!("{share:.1}% of {} in {covers}", input.labels[id.index()]))),
        );
    }
    let &(first, _) = findings.first()?;
    let findings = Vec::from_iter(findings.into_iter().map(|finding| finding.1)).join("; ");
    Some(problems::TRIMMED.problem(format!("Trimmed the surface that is buried: {findings}.")).in_submodel(first))
}
