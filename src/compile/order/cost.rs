//! What orders cost in bytes of model data: measured for a finished tree, and guessed for a division.

use fixedbitset::FixedBitSet;

use super::divide::{Branch, Division};
use super::graph::Graph;
use crate::compile::face::{Face, OrderNode, faces_in};
use crate::format::model_data::Record;
use crate::model::{SubmodelId, limits};

/// A sort record and the ends of its two branches.
pub const SORT_BYTES: f64 = 36.0;
/// One more run of a submodel's faces: a call to it in the whole model, and a jump to it in the debris.
pub const RUN_BYTES: f64 = 64.0;
/// The new points of one cut, some of which it shares with its neighbours.
const POINT_BYTES: f64 = 18.0;
/// What a face is likely to cost for each face that it both hides and is hidden by.
const MUTUAL_BYTES: f64 = 6.0;
/// What two submodels that hide each other are likely to cost in runs.
const CYCLIC_PAIR_BYTES: f64 = 300.0;

/// The bytes of a face's record, if it had this many corners.
pub fn record_bytes(face: &Face, corners: usize) -> f64 {
    Record::polygon_size(corners, face.style.is_textured) as f64
}

/// What cutting a face adds besides points: a record, and two corners on each piece.
pub fn piece_bytes(face: &Face) -> f64 {
    record_bytes(face, 4)
}

fn cut_bytes(face: &Face) -> f64 {
    piece_bytes(face) + POINT_BYTES
}

/// Roughly the bytes of a tree, apart from a constant that is the same for all trees of the same faces.
pub fn tree_bytes(nodes: &[OrderNode]) -> f64 {
    let owner = |node: &OrderNode| {
        let mut owners = faces_in(std::slice::from_ref(node)).map(|face| face.style.submodel);
        let first = owners.next()?;
        owners.all(|owner| owner == first).then_some(first)
    };
    let owners: Vec<Option<SubmodelId>> = nodes.iter().map(owner).collect();
    let bytes = |(node, owner): (&OrderNode, &Option<SubmodelId>)| match node {
        OrderNode::Face(face) => record_bytes(face, face.points().len()) + POINT_BYTES,
        // A sort within one submodel is a single run, so its branches do not count as runs.
        OrderNode::Sort { front, back, .. } => {
            SORT_BYTES + tree_bytes(front) + tree_bytes(back) - owner.map_or(0.0, |_| 2.0 * RUN_BYTES)
        }
    };
    let runs = owners.chunk_by(|a, b| a == b).filter(|run| run[0].is_some()).count();
    nodes.iter().zip(&owners).map(bytes).sum::<f64>() + RUN_BYTES * runs as f64
}

/// The immediate cost of a division: its cuts, and one more run for each submodel that has faces on both sides.
fn division_bytes(faces: &[Face], division: &Division) -> f64 {
    let submodels =
        |branch| division.members(branch).ones().fold(0u32, |set, face| set | 1 << faces[face].style.submodel.0);
    let parted = (submodels(Branch::Front) & submodels(Branch::Back)).count_ones();
    division.cuts().map(|face| cut_bytes(&faces[face])).sum::<f64>() + RUN_BYTES * f64::from(parted)
}

/// The immediate and estimated later cost of dividing a cycle. None if it leaves a cycle as large as before.
pub fn for_cycle(faces: &[Face], graph: &Graph, division: &Division) -> Option<f64> {
    let mut bytes = division_bytes(faces, division);
    for branch in Branch::BOTH {
        let graph = division.graph(graph, branch);
        for component in graph.components(division.members(branch)).iter().filter(|component| component.len() > 1) {
            if component.len() == faces.len() {
                return None;
            }
            bytes += cycle_bytes(&graph, component);
        }
    }
    Some(bytes)
}

/// Estimates what splitting a cycle will cost. Planes and cuts are forced by pairs of faces that hide each other.
fn cycle_bytes(graph: &Graph, component: &[usize]) -> f64 {
    let mut members = FixedBitSet::with_capacity(graph.all_faces().len());
    members.extend(component.iter().copied());
    let mutual: usize = component.iter().map(|&face| graph.mutual_count(face, &members)).sum();
    let size = component.len() as f64;
    SORT_BYTES + size * libm::log2(size) + MUTUAL_BYTES * mutual as f64
}

/// The immediate and estimated later cost of dividing several submodels. None if one side has as many pairs of
/// submodels that hide each other as before.
pub fn for_submodels(faces: &[Face], graph: &Graph, division: &Division, cyclic_before: usize) -> Option<f64> {
    let left = Branch::BOTH.map(|branch| cyclic_pairs(faces, &division.graph(graph, branch), division.members(branch)));
    let bytes = division_bytes(faces, division) + CYCLIC_PAIR_BYTES * (left[0] + left[1]) as f64;
    (left[0].max(left[1]) < cyclic_before).then_some(bytes)
}

/// How many pairs of submodels hide each other, among `members`.
pub fn cyclic_pairs(faces: &[Face], graph: &Graph, members: &FixedBitSet) -> usize {
    let mut owned = vec![FixedBitSet::with_capacity(faces.len()); limits::SUBMODELS];
    members.ones().for_each(|face| owned[faces[face].style.submodel.index()].insert(face));
    let hides =
        |top: usize, under: usize| owned[top].ones().any(|face| graph.under(face, &owned[under]).next().is_some());
    (0..owned.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, b)| hides(a, b) && hides(b, a)).count()
}
