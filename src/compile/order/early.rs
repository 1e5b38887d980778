//! Marks surface that is buried in most poses, to be painted before everything else.
//!
//! Round a turning joint is a band of the limb that is buried in some poses and bare in others. It cannot be trimmed,
//! and no order suits both cases. Painted with its limb, it shows through the body when buried; painted first, it is
//! painted over when bare. So each spot goes with what it mostly is.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::cost::cut_bytes;
use crate::compile::face::{Face, Style};
use crate::compile::motion::Motion;
use crate::compile::spots::{Spot, best_cut};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Probe, Solid, polygon};
use crate::model::SubmodelId;

/// Each triangle of a face is sampled at this many points squared.
const SAMPLES_ACROSS: usize = 8;
const MAX_CUTS: usize = 2;
/// Planes can often hide a buried spot, but nothing can save a bare one that was painted first.
const BREAK_EVEN: f64 = 0.7;
/// The share of views in which a spot on the wrong side of that choice shows.
const EXPOSURE: f64 = 0.3;

/// A larger submodel, and the motion into its frame in each key stance.
struct Host<'a> {
    solid: &'a Solid,
    places: Vec<DAffine3>,
}

/// The faces of each submodel, cut where that pays, and marked. An area drawn wrongly costs `worth_per_area`.
pub fn mark(parts: &[Vec<Face>], motion: &Motion, worth_per_area: f64, tolerance: &Tolerance) -> Vec<Vec<Face>> {
    let opaque = |faces: &Vec<Face>| {
        faces.iter().filter(|face| !face.style.see_through).map(|face| face.facet.clone()).collect()
    };
    let solids: Vec<Solid> = parts.iter().map(opaque).collect();
    let volumes: Vec<f64> = solids.iter().map(Solid::volume).collect();
    let stances = 0..motion.stance_count().min(Motion::KEY_STANCES);
    let of_part = |id: SubmodelId| {
        let is_host = |host: &SubmodelId| {
            !motion.are_rigid(id, *host) && (volumes[host.index()], id) > (volumes[id.index()], *host)
        };
        let host = |host: SubmodelId| Host {
            solid: &solids[host.index()],
            places: stances.clone().map(|stance| motion.relative(id, host, stance)).collect(),
        };
        let hosts: Vec<Host> = motion.skeleton.ids().filter(is_host).map(host).collect();
        let pieces = |face: &Face| split(face.clone(), spots(face, &hosts, worth_per_area, tolerance), tolerance);
        parts[id.index()].par_iter().flat_map_iter(pieces).collect()
    };
    motion.skeleton.ids().map(of_part).collect()
}

fn spots(face: &Face, hosts: &[Host], worth_per_area: f64, tolerance: &Tolerance) -> Vec<Spot> {
    let Some(stances) = hosts.first().map(|host| host.places.len()) else { return Vec::new() };
    let patches_in = |host: &Host, stance: usize| {
        let (place, back) = (host.places[stance], host.places[stance].inverse());
        let moved = face.points().iter().map(|&point| place.transform_point3(point)).collect();
        let inside = host.solid.partition(moved, &face.plane().moved(&place), Probe::InFront, tolerance.flat).inside;
        inside.into_iter().map(move |patch| patch.into_iter().map(|point| back.transform_point3(point)).collect())
    };
    // By stance, the patches of the face that are buried.
    let patches: Vec<Vec<Vec<DVec3>>> =
        (0..stances).map(|stance| hosts.iter().flat_map(|host| patches_in(host, stance)).collect()).collect();
    if patches.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let mut spots = Vec::new();
    for pair in face.points()[1..].windows(2) {
        let (corner, across) = (face.points()[0], SAMPLES_ACROSS as f64);
        let weight = EXPOSURE * worth_per_area * polygon::area(&[corner, pair[0], pair[1]]) / (across * across);
        for index in 0..SAMPLES_ACROSS * SAMPLES_ACROSS {
            // A grid on the parallelogram, with its far half folded back onto the triangle.
            let (s, t) =
                (((index / SAMPLES_ACROSS) as f64 + 0.33) / across, ((index % SAMPLES_ACROSS) as f64 + 0.33) / across);
            let (s, t) = if s + t > 1.0 { (1.0 - s, 1.0 - t) } else { (s, t) };
            let point = corner + (pair[0] - corner) * s + (pair[1] - corner) * t;
            let covers = |patch: &Vec<DVec3>| polygon::contains(patch, face.plane().normal, point);
            let buried = patches.iter().filter(|patches| patches.iter().any(covers)).count() as f64 / stances as f64;
            spots.push(Spot { point, gain: weight * (buried - BREAK_EVEN) });
        }
    }
    spots
}

/// Cuts off the mostly buried ends of a face.
fn split(mut face: Face, mut spots: Vec<Spot>, tolerance: &Tolerance) -> Vec<Face> {
    let early = |face: Face| Face { style: Style { early: true, ..face.style }, ..face };
    let mut pieces = Vec::new();
    for _ in 0..MAX_CUTS {
        let whole: f64 = spots.iter().map(|spot| spot.gain).sum();
        let Some((_, plane)) = best_cut(&face, &spots).filter(|&(gain, _)| gain - cut_bytes(&face) > whole.max(0.0))
        else {
            break;
        };
        let Some([front, back]) = face.cut(&plane, tolerance.flat) else { break };
        pieces.push(early(back));
        face = front;
        spots.retain(|spot| plane.distance(spot.point) > 0.0);
    }
    pieces.push(if spots.iter().map(|spot| spot.gain).sum::<f64>() > 0.0 { early(face) } else { face });
    pieces
}
