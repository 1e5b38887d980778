//! Planes worth trying on a knot of faces, and a quick guess at which are best.

use glam::DVec3;

use super::graph::Graph;
use crate::compile::face::{Face, points_of};
use crate::geometry::separation::separating_plane;
use crate::geometry::{Plane, Side};
use crate::model::SubmodelId;

pub fn tune(name: &str, default: f64) -> f64 {
    static V: std::sync::OnceLock<std::collections::HashMap<String, f64>> = std::sync::OnceLock::new();
    *V.get_or_init(|| std::env::vars().filter_map(|(k, v)| Some((k, v.parse().ok()?))).collect())
        .get(name)
        .unwrap_or(&default)
}

/// Up to `wanted` planes, the most promising first.
pub fn promising_planes(faces: &[Face], graph: &Graph, wanted: usize, thickness: f64) -> Vec<Plane> {
    let mut random = fastrand::Rng::with_seed(faces.len() as u64);
    let guesses = (faces.len() * tune("G1", 12.0) as usize).min(wanted * tune("G2", 24.0) as usize);
    let mut planes = between_submodels(faces, thickness);
    planes.extend(random.choose_multiple(faces.iter().map(|face| *face.plane()), guesses / 3));
    planes.extend((0..guesses).filter_map(|_| through_an_edge(faces, graph, &mut random)));

    let everyone = graph.everyone();
    let entanglement: Vec<f64> = (0..faces.len())
        .map(|face| {
            ((graph.under(face, everyone).count() + graph.over(face, everyone).count()) as f64).powf(tune("EP", 0.5))
        })
        .collect();
    let crossing_weight = tune("CW", 2.0);
    let mut rated: Vec<(f64, Plane)> = planes
        .into_iter()
        .map(|plane| (rating(faces, &entanglement, &plane, thickness, crossing_weight), plane))
        .collect();
    rated.sort_by(|a, b| a.0.total_cmp(&b.0));
    rated.dedup_by(|a, b| a.0 == b.0 && a.1.normal.dot(b.1.normal).abs() > 0.999);
    rated.into_iter().take(wanted).map(|(_, plane)| plane).collect()
}

/// Lower is better: few faces crossed, for how many it parts.
fn rating(faces: &[Face], entanglement: &[f64], plane: &Plane, thickness: f64, crossing_weight: f64) -> f64 {
    let [mut front, mut back, mut on, mut crossed] = [0.0; 4];
    for (face, weight) in faces.iter().zip(entanglement) {
        *match plane.side(face.points(), thickness) {
            Side::Front => &mut front,
            Side::Back => &mut back,
            Side::On => &mut on,
            Side::Both => &mut crossed,
        } += weight;
    }
    crossing_weight * crossed - f64::min(front, back) - on
}

/// The widest-margin plane between each submodel and each other, where there is one.
fn between_submodels(faces: &[Face], thickness: f64) -> Vec<Plane> {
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
    let (from, to) = (points[corner], points[(corner + 1) % points.len()]);
    let any_corner = |face: usize, random: &mut fastrand::Rng| random.choice(faces[face].points()).copied();
    let third = match random.u8(..6) {
        0 => from + *random.choice(&DVec3::AXES)?,
        1 => return Some(Plane::new(*random.choice(&DVec3::AXES)?, from)),
        2 => any_corner(random.usize(..faces.len()), random)?,
        3 => {
            let rivals: Vec<usize> = graph.under(index, graph.everyone()).collect();
            any_corner(random.choice(rivals)?, random)?
        }
        _ => {
            let neighbours: Vec<usize> =
                (0..faces.len()).filter(|&n| n != index && faces[n].points().contains(&to)).collect();
            any_corner(random.choice(neighbours)?, random)?
        }
    };
    Plane::through(from, to, third)
}
