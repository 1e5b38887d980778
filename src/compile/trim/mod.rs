//! Removes surface that is buried in every pose, so that parts touch instead of penetrating.
//!
//! Submodels are ranked by volume, and each is trimmed only by those ranked above it. If two trimmed each other, they
//! would leave a gap. A submodel is capped where another trims it, because it flies alone as debris.

mod cap;
mod swept;

use super::chunk_faces::ChunkFaces;
use super::face::{Face, area_of};
use super::merge;
use super::motion::SampledMotion;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Probe, Solid};
use crate::model::SubmodelId;
use crate::report::{Cancelled, Progress};

/// A submodel with less than this share of its surface visible is left whole.
const LEAST_REMAINDER: f64 = 0.01;
/// A face that a smaller chunk covers may be cut into two pieces if that removes at least this share of it.
const WORTH_A_PIECE: f64 = 0.2;

/// One submodel after trimming.
#[derive(Default)]
pub struct Trimmed {
    pub faces: Vec<Face>,
    /// The area that lay inside its own chunks.
    pub inside_itself: f64,
    /// The area that lay inside other submodels.
    pub inside_others: f64,
    /// The submodels that it was trimmed by.
    pub others: Vec<SubmodelId>,
}

/// A solid chunk of a submodel that ranks higher than the one being trimmed.
struct Cutter {
    submodel: SubmodelId,
    solid: Solid,
}

/// Trims each submodel. Those for which `ranks_last` is true are trimmed by all others, whatever their volume.
pub fn trim(
    mut parts: Vec<Vec<ChunkFaces>>,
    ranks_last: impl Fn(SubmodelId) -> bool,
    motion: &SampledMotion,
    tolerance: &Tolerance,
    progress: &Progress,
) -> Result<Vec<Trimmed>, Cancelled> {
    let volume = |id: SubmodelId| parts[id.index()].iter().map(|chunk| chunk.volume).sum::<f64>();
    let mut ranking: Vec<SubmodelId> = motion.skeleton.ids().collect();
    ranking.sort_by(|&a, &b| ranks_last(a).cmp(&ranks_last(b)).then(volume(b).total_cmp(&volume(a))));

    let mut results: Vec<Trimmed> = parts.iter().map(|_| Trimmed::default()).collect();
    let mut cutters: Vec<Cutter> = Vec::new();
    for (rank, &id) in ranking.iter().enumerate() {
        progress.report("Trimming", rank as f32 / ranking.len() as f32)?;
        let chunks = &mut parts[id.index()];
        let result = &mut results[id.index()];
        let (rigid, moving): (Vec<&Cutter>, Vec<&Cutter>) =
            cutters.iter().filter(|c| motion.is_known(id, c.submodel)).partition(|c| motion.are_rigid(id, c.submodel));
        for cutter in moving {
            let cutter_motions = motion.sweep(cutter.submodel, id);
            let removed =
                chunks.iter_mut().map(|chunk| swept::trim(chunk, &cutter.solid, &cutter_motions, tolerance)).sum();
            result.note_removal(removed, cutter.submodel);
        }
        let solids: Vec<Solid> = chunks.iter().map(ChunkFaces::solid).collect();
        result.faces = united(chunks, &solids, tolerance, progress)?;
        result.inside_itself = chunks.iter().map(ChunkFaces::area).sum::<f64>() - area_of(&result.faces);
        result.subtract(&solids, &rigid, tolerance);
        let own = chunks.iter().zip(solids).filter(|(chunk, _)| chunk.is_solid());
        cutters.extend(own.map(|(_, solid)| Cutter { submodel: id, solid }));
    }
    Ok(results)
}

/// The surface of a submodel's chunks taken together. A chunk's faces stop where they enter a larger one. Where a
/// smaller one covers a patch of a face, the face stays whole unless little is left: a hole in it would cost more
/// bytes than it saves, and sort no better.
fn united(
    chunks: &[ChunkFaces],
    solids: &[Solid],
    tolerance: &Tolerance,
    progress: &Progress,
) -> Result<Vec<Face>, Cancelled> {
    let mut faces = Vec::new();
    for (rank, chunk) in chunks.iter().enumerate() {
        progress.check()?;
        let touches = |other: &usize| {
            chunks[*other].is_solid() && solids[*other].bounds().meets(solids[rank].bounds(), tolerance.flat)
        };
        let larger: Vec<&Solid> = (0..rank).filter(touches).map(|other| &solids[other]).collect();
        let smaller: Vec<&Solid> = (rank + 1..chunks.len()).filter(touches).map(|other| &solids[other]).collect();
        for face in chunk.faces.iter().flat_map(|face| outside(face, &larger, Probe::InFront, tolerance)) {
            let rest = outside(&face, &smaller, Probe::InFront, tolerance);
            let worth_it = rest.len() <= 1 || rest.len() == 2 && area_of(&rest) < (1.0 - WORTH_A_PIECE) * face.area();
            faces.extend(if worth_it { rest } else { vec![face] });
        }
    }
    Ok(faces)
}

/// The pieces of a face that lie in none of `solids`.
fn outside(face: &Face, solids: &[&Solid], probe: Probe, tolerance: &Tolerance) -> Vec<Face> {
    let pieces = solids.iter().fold(vec![face.points().to_vec()], |pieces, solid| {
        pieces
            .into_iter()
            .flat_map(|piece| solid.partition(piece, face.plane(), probe, tolerance.flat).outside)
            .collect()
    });
    merge::pieces(pieces.into_iter().map(|piece| face.reshaped(piece)).collect(), tolerance)
}

impl Trimmed {
    fn note_removal(&mut self, area: f64, inside: SubmodelId) {
        self.inside_others += area;
        if area > 0.0 && !self.others.contains(&inside) {
            self.others.push(inside);
        }
    }

    /// Subtracts the `cutters` from the submodel, whose own solids are `own`, and caps it with their surface.
    fn subtract(&mut self, own: &[Solid], cutters: &[&Cutter], tolerance: &Tolerance) {
        let buried_area =
            |face: &Face, solid: &Solid| face.area() - area_of(&outside(face, &[solid], Probe::Behind, tolerance));
        // Each cutter that buries something, with the face that it buries most of. The cap is painted like that face.
        let overlapping = cutters.iter().filter_map(|&cutter| {
            let losses = self.faces.iter().map(|face| (buried_area(face, &cutter.solid), face));
            let (area, face) = losses.max_by(|a, b| a.0.total_cmp(&b.0))?;
            (area > tolerance.flat * tolerance.flat).then(|| (cutter, face.clone()))
        });
        let overlapping: Vec<(&Cutter, Face)> = overlapping.collect();
        let solids: Vec<&Solid> = overlapping.iter().map(|(cutter, _)| &cutter.solid).collect();
        let mut kept: Vec<Face> =
            self.faces.iter().flat_map(|face| outside(face, &solids, Probe::Behind, tolerance)).collect();
        let before = area_of(&self.faces);
        let after = area_of(&kept);
        if after < LEAST_REMAINDER * before {
            return;
        }
        for (index, (cutter, pattern)) in overlapping.iter().enumerate() {
            let others = [&solids[..index], &solids[index + 1..]].concat();
            for cap in cutter.solid.facets().flat_map(|facet| cap::cap(facet, own, pattern, tolerance)) {
                kept.extend(outside(&cap, &others, Probe::Behind, tolerance));
            }
            self.note_removal((before - after) / overlapping.len() as f64, cutter.submodel);
        }
        self.faces = kept;
    }
}
