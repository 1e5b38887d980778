//! Turns a glTF scene into a robot.
//!
//! The scene as modelled is the robot with all angles zero. Every mesh is baked into that space, so a part's
//! rotation, shear and scale leave no trace; a pose is the motion from there to an animation's last key.

mod back_faces;
mod extensions;
mod guns;
mod images;
mod materials;
mod nodes;
mod occlusion;
mod parts;
mod poses;
mod tidy;
mod triangles;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use self::nodes::Nodes;
use self::parts::Part;
use self::triangles::Triangle;
use super::kinds;
use crate::format::gltf::{Document, GltfError};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, polygon};
use crate::model::{Robot, Submodel, SubmodelId};
use crate::report::Problem;

pub use materials::{BitmapNamer, base_name};
pub use triangles::MAX_TRIANGLES;

/// How large to make an imported model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Size {
    /// One unit of the file is one of the game, unless that is absurd for a robot.
    #[default]
    Auto,
    /// Scale to this radius.
    Radius(f64),
    /// Scale by this factor.
    Scale(f64),
}

impl Size {
    const PLAUSIBLE_RADII: std::ops::RangeInclusive<f64> = 1.0..=50.0;
    const USUAL_RADIUS: f64 = 5.0;

    /// Scales a robot that is already in the game's units.
    pub fn apply(self, robot: &mut Robot) {
        match self {
            Self::Radius(radius) if robot.radius() > 0.0 => robot.scale(radius / robot.radius()),
            Self::Scale(factor) if factor != 1.0 => robot.scale(factor),
            _ => {}
        }
    }
}

/// Imports the document's scene. `namer` says which materials stand for bitmaps of the game.
pub fn from_gltf(document: &Document, size: Size, namer: BitmapNamer) -> Result<(Robot, Vec<Problem>), GltfError> {
    let mut report = Vec::new();
    extensions::vet(&document.root, &mut report)?;
    let nodes = Nodes::of(document, &mut report)?;
    let mut by_node = triangles::gather(document, &nodes, &mut report)?;
    by_node.retain(|_, triangles| triangles.iter().any(|triangle| polygon::area(&triangle.points) > 0.0));
    let palette = materials::assign(document, by_node.values_mut().flatten().collect(), namer, &mut report)?;
    let poses = poses::Poses::of(document, &nodes, &mut report)?;
    let mut parts = parts::arrange(&nodes, &by_node, &poses, &mut report).ok_or_else(no_faces)?;
    let origin = parts[0].joint.pivot;

    // Tidy at the usual size: tolerances have a floor, which would swallow a tiny model whole.
    let points = || by_node.values().flatten().flat_map(|triangle| triangle.points);
    let working_scale = Size::USUAL_RADIUS / points().collect::<Bounds>().radius();
    if !working_scale.is_normal() {
        return Err(GltfError::damaged("its transforms take the mesh beyond any usable size"));
    }
    let place = |point: DVec3| (point - origin) * working_scale;
    parts.iter_mut().for_each(|part| part.joint.pivot = place(part.joint.pivot));
    let mut robot = Robot {
        guns: guns::find(&nodes, &parts, place, &mut report),
        submodels: submodels(&parts, &nodes, by_node, place, &palette, &mut report),
        materials: palette.materials,
        ..Robot::default()
    };
    if robot.points().next().is_none() {
        return Err(no_faces());
    }
    back_faces::add(&mut robot, &palette.double_sided, &mut report);
    let radius = robot.radius() / working_scale;
    robot.scale(final_scale(size, radius, &mut report) / working_scale);
    Ok((robot, report))
}

fn no_faces() -> GltfError {
    GltfError("its scene has no faces; export it again with the robot's mesh objects visible and included".into())
}

fn submodels(
    parts: &[Part],
    nodes: &Nodes,
    mut by_node: BTreeMap<usize, Vec<Triangle>>,
    place: impl Fn(DVec3) -> DVec3,
    palette: &materials::Palette,
    report: &mut Vec<Problem>,
) -> Vec<Submodel> {
    let tolerance = Tolerance::for_radius(Size::USUAL_RADIUS);
    let mut submodels = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let mut chunks = Vec::new();
        for &node in &part.nodes {
            let soup = triangles::to_chunk(&by_node.remove(&node).unwrap_or_default(), &place);
            let (shells, changes) = tidy::tidy(soup, &tolerance, palette);
            let problems = changes.problems(&nodes[node].name).into_iter();
            report.extend(problems.map(|problem| problem.in_submodel(SubmodelId::at(index))));
            chunks.extend(shells.into_iter().map(Arc::new));
        }
        let name = nodes[part.nodes[0]].name.clone();
        submodels.push(Submodel { name, joint: part.joint, chunks, pinned_plane: None });
    }
    submodels
}

fn final_scale(size: Size, radius: f64, report: &mut Vec<Problem>) -> f64 {
    match size {
        Size::Scale(factor) => factor,
        Size::Radius(wanted) => wanted / radius,
        Size::Auto if Size::PLAUSIBLE_RADII.contains(&(f64::from(radius as f32))) => 1.0,
        Size::Auto => {
            let (usual, factor) = (Size::USUAL_RADIUS, Size::USUAL_RADIUS / radius);
            report.push(kinds::RESCALED.problem(format!(
                "The radius would be {radius:.3}, so the model was scaled by {factor:.4} to a radius of {usual}. \
                 --radius or --scale overrules this."
            )));
            factor
        }
    }
}
