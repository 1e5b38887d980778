//! Proposes planes for splitting a cycle of faces, and ranks them by a quick estimate.

use glam::DVec3;

use super::graph::Graph;
use crate::compile::face::{Face, points_of};
use crate::geometry::separation::separating_plane;
use crate::geometry::{Plane, Side};
use crate::model::SubmodelId;

/// How many random planes are proposed for each face of a cycle, and at most for each plane that the caller wants.
const GUESSES_PER_FACE: usize = 12;
const GUESSES_PER_WANTED: usize = 24;
/// How many times a plane between two faces is refitted to avoid one more face that it crosses.
const MOST_RETRIES: usize = 12;

/// Up to `wanted` planes, the most promising first.
pub fn promising_planes(faces: &[Face], graph: &Graph, wanted: usize, thickness: f64) -> Vec<Plane> {
    let mut random = fastrand::Rng::with_seed(faces.len() as u64);
    let guesses = (faces.len() * GUESSES_PER_FACE).min(wanted * GUESSES_PER_WANTED);
    let mut planes = random.choose_multiple(faces.iter().map(|face| *face.plane()), guesses / 3);
    planes.extend((0..guesses).filter_map(|_| through_an_edge(faces, graph, &mut random)));
    let pairs = random.choose_multiple(graph.mutual_pairs(), wanted / 2);
    planes.extend(pairs.into_iter().flat_map(|pair| between_pair(faces, pair, thickness)));

    // A face that hides or is hidden by few others can usually cross a plane uncut, so it gets little weight.
    let overlapping = |face| graph.under(face, graph.all_faces()).count() + graph.over(face, graph.all_faces()).count();
    let weights: Vec<f64> = (0..faces.len()).map(|face| (overlapping(face) as f64).sqrt()).collect();
    let mut rated: Vec<(f64, Plane)> =
        planes.into_iter().map(|plane| (rating(faces, &weights, &plane, thickness), plane)).collect();
    rated.sort_by(|a, b| a.0.total_cmp(&b.0));
    rated.dedup_by(|a, b| a.0 == b.0 && a.1.normal.dot(b.1.normal).abs() > 0.999);
    rated.into_iter().take(wanted).map(|(_, plane)| plane).collect()
}

/// Rates a plane. Lower is better: it crosses few faces, and divides the others evenly.
fn rating(faces: &[Face], weights: &[f64], plane: &Plane, thickness: f64) -> f64 {
    let mut sums = [0.0; 4];
    for (face, weight) in faces.iter().zip(weights) {
        sums[plane.side(face.points(), thickness) as usize] += weight;
    }
    let sum = |side: Side| sums[side as usize];
    2.0 * sum(Side::Both) - sum(Side::Front).min(sum(Side::Back)) - sum(Side::On)
}

/// Planes between two faces that hide each other. Each plane avoids one more of the faces that the previous one
/// crossed.
fn between_pair(faces: &[Face], pair: [usize; 2], thickness: f64) -> Vec<Plane> {
    let mut clouds = pair.map(|face| faces[face].points().to_vec());
    let mut planes = Vec::new();
    while planes.len() < MOST_RETRIES
        && let Some(plane) = separating_plane(&clouds[0], &clouds[1], thickness / 2.0)
    {
        planes.push(plane);
        let spans = faces.iter().map(|face| (plane.span(face.points()), face));
        let crossed = spans.filter(|&(span, _)| Side::of_span(span, thickness) == Side::Both);
        let lopsidedness = |(least, greatest): (f64, f64)| (greatest + least).abs() / (greatest - least);
        let Some((span, face)) = crossed.max_by(|a, b| lopsidedness(a.0).total_cmp(&lopsidedness(b.0))) else { break };
        clouds[usize::from(span.0 + span.1 < 0.0)].extend(face.points());
    }
    planes
}

/// The widest-margin plane between each submodel and each other, where there is one.
pub fn between_submodels(faces: &[Face], thickness: f64) -> Vec<Plane> {
    let mut submodels: Vec<SubmodelId> = faces.iter().map(|face| face.style.submodel).collect();
    submodels.sort_unstable();
    submodels.dedup();
    let cloud = |id: SubmodelId| points_of(faces.iter().filter(|face| face.style.submodel == id)).collect();
    let clouds: Vec<Vec<DVec3>> = submodels.into_iter().map(cloud).collect();
    let pairs = (0..clouds.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.filter_map(|(a, b)| separating_plane(&clouds[a], &clouds[b], thickness)).collect()
}

/// A plane through an edge cuts neither face at that edge, and often follows a whole loop of edges.
fn through_an_edge(faces: &[Face], graph: &Graph, random: &mut fastrand::Rng) -> Option<Plane> {
    let index = random.usize(..faces.len());
    let points = faces[index].points();
    let corner = random.usize(..points.len());
    let from = points[corner];
    let to = points[(corner + 1) % points.len()];
    let any_corner = |face: usize, random: &mut fastrand::Rng| random.choice(faces[face].points()).copied();
    let third = match random.u8(..6) {
        0 => from + *random.choice(&DVec3::AXES)?,
        1 => return Some(Plane::new(*random.choice(&DVec3::AXES)?, from)),
        2 => any_corner(random.usize(..faces.len()), random)?,
        3 => {
            let overlapping: Vec<usize> = graph.under(index, graph.all_faces()).collect();
            any_corner(random.choice(overlapping)?, random)?
        }
        _ => {
            let neighbours: Vec<usize> =
                (0..faces.len()).filter(|&n| n != index && faces[n].points().contains(&to)).collect();
            any_corner(random.choice(neighbours)?, random)?
        }
    };
    Plane::through(from, to, third)
}
