//! Makes varied robots whose limbs are sunk into each other, so that the compiler is measured on more than it was tuned on.

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, dvec3};
use matcen::format::gltf;
use matcen::model::{Angles, Chunk, Gun, Joint, Material, MaterialId, Rgb555, Robot, Submodel, SubmodelId, limits};

const ROBOTS_IN_A_HALF: u64 = 15;

/// One half of the robots.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Half {
    /// The compiler's settings are chosen on these.
    Tuning,
    /// These are only for reporting.
    HeldOut,
}

/// Writes the robots of one half into a folder, and returns their paths.
pub fn write(half: Half, folder: &Path) -> Vec<PathBuf> {
    std::fs::create_dir_all(folder).unwrap();
    let first = half as u64 * ROBOTS_IN_A_HALF;
    let write_one = |seed: u64| {
        let path = folder.join(format!("jointed-{seed}.glb"));
        let robot = robot(&mut fastrand::Rng::with_seed(seed));
        std::fs::write(&path, gltf::write(&robot, &vec![None; robot.materials.len()])).unwrap();
        path
    };
    (first..first + ROBOTS_IN_A_HALF).map(write_one).collect()
}

fn between(random: &mut fastrand::Rng, least: f64, most: f64) -> f64 {
    least + (most - least) * random.f64()
}

/// A body with a head and pairs of limbs of one or two segments. Each robot has its own depth of joints and width of swing.
fn robot(random: &mut fastrand::Rng) -> Robot {
    let width = between(random, 1.0, 1.8);
    let height = between(random, 0.9, 2.0);
    let depth = between(random, 0.15, 0.8);
    let swing_radians = between(random, 10.0, 35.0).to_radians();
    let body =
        prism(DVec3::Y * -height, DVec3::Y * height, [width * between(random, 0.7, 1.0), width], random.usize(4..=10));
    let mut submodels = vec![Submodel { name: "Body".into(), chunks: vec![body], ..Submodel::default() }];

    let mut add_limb = |random: &mut fastrand::Rng, sides: &[f64], start: DVec3, way: DVec3, radius: f64| {
        let segments = random.usize(1..=2).min((limits::SUBMODELS - submodels.len()) / sides.len());
        let corners = random.usize(4..=7);
        let mut parents = vec![SubmodelId::ROOT; sides.len()];
        let mut pivot = start;
        let mut way = way.normalize();
        let mut radius = radius;
        for _ in 0..segments {
            let end = pivot + way * radius * between(random, 2.5, 5.0);
            let end_radius = radius * between(random, 0.6, 1.0);
            for (&side, parent) in sides.iter().zip(&mut parents) {
                let flip = dvec3(side, 1.0, 1.0);
                let mut pose = |number: usize| {
                    let mut angle = |share: f64| between(random, -swing_radians, swing_radians) * share;
                    if number == 0 { Angles::ZERO } else { Angles::from_radians([angle(1.0), angle(0.5), angle(0.5)]) }
                };
                let joint = Joint { parent: Some(*parent), pivot: pivot * flip, poses: std::array::from_fn(&mut pose) };
                let chunk =
                    prism((pivot - way * radius * depth * 2.0) * flip, end * flip, [radius, end_radius], corners);
                *parent = SubmodelId::at(submodels.len());
                submodels.push(Submodel {
                    name: format!("Limb {parent}"),
                    joint,
                    chunks: vec![chunk],
                    pinned_plane: None,
                });
            }
            pivot = end;
            way = (way + dvec3(0.0, between(random, -0.8, 0.2), between(random, 0.0, 0.8))).normalize();
            radius = end_radius * between(random, 0.7, 1.1);
        }
    };
    for pair in 0..random.usize(1..=3) {
        let level = height * (0.55 - 0.55 * pair as f64);
        let way = dvec3(1.0, between(random, -0.9, 0.2) - 0.2 * pair as f64, between(random, -0.3, 0.6));
        let radius = between(random, 0.25, 0.5);
        add_limb(random, &[1.0, -1.0], dvec3(0.8 * width, level, 0.0), way, radius);
    }
    let way = dvec3(0.0, 1.0, between(random, 0.0, 0.7));
    let radius = between(random, 0.35, 0.6);
    add_limb(random, &[1.0], DVec3::Y * height, way, radius);

    Robot {
        submodels,
        materials: vec![Material::flat("Hull", Rgb555::from_srgb([160, 160, 160]))],
        guns: vec![Gun { submodel: SubmodelId::ROOT, position: DVec3::Z * width, direction: DVec3::Z }],
        ..Robot::default()
    }
}

/// A tapered prism between two points, with a radius at each.
fn prism(from: DVec3, to: DVec3, radii: [f64; 2], corners: usize) -> Arc<Chunk> {
    let axis = (to - from).normalize();
    let across = axis.any_orthonormal_vector();
    let up = axis.cross(across);
    let ring = |(middle, radius): (DVec3, f64)| {
        let angles = (0..corners).map(move |corner| TAU * corner as f64 / corners as f64);
        angles.map(move |angle| middle + (across * libm::cos(angle) + up * libm::sin(angle)) * radius)
    };
    let points = [from, to].into_iter().zip(radii).flat_map(ring).collect();
    let side = |at: usize| vec![at, (at + 1) % corners, corners + (at + 1) % corners, corners + at];
    let ends = [(0..corners).rev().collect(), (corners..2 * corners).collect()];
    let faces: Vec<Vec<usize>> = (0..corners).map(side).chain(ends).collect();
    Chunk::from_faces(points, &faces, MaterialId::at(0)).into()
}
