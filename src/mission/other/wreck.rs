//! Makes a reactor's wreck: its lower part, scorched and hollow.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::geometry::Plane;
use crate::geometry::polygon::{self, Vertex};
use crate::mesh;
use crate::model::{Chunk, Corner, Look, Material, MaterialId, PointId, Polygon, Rgb555, Robot};

/// The share of each colour that the fire leaves.
const SCORCHED: f32 = 0.45;
/// The inside of the shell.
const SOOT: [u8; 3] = [24, 16, 16];
/// The break runs aslant, so that it does not look sawn off.
const BREAK_NORMAL: DVec3 = DVec3::new(0.42, 0.87, 0.26);
/// How far along that normal the break lies, as a share of the model's extent.
const BREAK_AT: f64 = 0.58;

/// Darkens every colour and own image, and puts out every lamp.
pub fn scorch(robot: &mut Robot) {
    let darker = |channel: u8| (f32::from(channel) * SCORCHED) as u8;
    for material in &mut robot.materials {
        material.emissive = false;
        match &mut material.look {
            Look::Flat(colour) => *colour = Rgb555::from_srgb(colour.to_srgb().map(darker)),
            Look::Texture(texture) => {
                let Some(image) = &mut texture.image else { continue };
                Arc::make_mut(image).pixels_mut().flat_map(|pixel| &mut pixel.0[..3]).for_each(|it| *it = darker(*it));
                texture.bitmap = None;
            }
        }
    }
    robot.original = None;
}

/// Breaks the top off a model of one submodel, and lines what is left with soot.
pub fn break_open(robot: &mut Robot) {
    let tolerance = robot.tolerance();
    let normal = BREAK_NORMAL.normalize();
    let (low, high) = Plane::new(normal, DVec3::ZERO).span(&Vec::from_iter(robot.points()));
    let plane = Plane::new(normal, normal * (low + BREAK_AT * (high - low)));
    let soot = MaterialId::at(robot.materials.len());
    robot.materials.push(Material::flat("Soot", Rgb555::from_srgb(SOOT)));
    let remains = |chunk: &Arc<Chunk>| {
        let mut shell = Chunk::default();
        for face in &chunk.polygons {
            let corners = face.corners.iter().map(|corner| Mapped(chunk[corner.point], corner.uv)).collect();
            let corner = |Mapped(position, uv)| {
                shell.points.push(position);
                Corner { point: PointId::at(shell.points.len() - 1), uv }
            };
            let corners: Vec<Corner> =
                polygon::behind(corners, &plane, tolerance.flat).into_iter().map(corner).collect();
            shell.polygons.extend((!corners.is_empty()).then_some(Polygon {
                corners,
                material: face.material,
                glow: None,
            }));
        }
        mesh::weld(&mut shell, tolerance.weld);
        mesh::drop_degenerate(&mut shell, &tolerance);
        mesh::drop_unused_points(&mut shell);
        if plane.span(&chunk.points).1 > tolerance.flat {
            let lining = |face: &Polygon| Polygon {
                corners: face.corners.iter().rev().copied().collect(),
                material: soot,
                glow: None,
            };
            shell.polygons.extend(shell.polygons.iter().map(lining).collect::<Vec<_>>());
        }
        (!shell.polygons.is_empty()).then(|| Arc::new(shell))
    };
    for part in &mut robot.submodels {
        part.chunks = part.chunks.iter().filter_map(remains).collect();
    }
}

/// A corner with its texture coordinates.
#[derive(Clone, Copy)]
struct Mapped(DVec3, DVec2);

impl Vertex for Mapped {
    fn position(&self) -> DVec3 {
        self.0
    }

    fn towards(&self, other: &Self, t: f64) -> Self {
        Self(self.0.lerp(other.0, t), self.1.lerp(other.1, t))
    }
}
