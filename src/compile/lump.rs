//! The robot's chunks as faces that the game could draw: flat, convex and not too thin.

use glam::DVec3;

use super::face::{Corner, Face, Style, area_of};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Solid, polygon};
use crate::mesh::split_polygon;
use crate::model::{Chunk, Look, Paint, Robot, Submodel, SubmodelId, Topology};

/// A chunk, in the compiler's hands.
#[derive(Clone, Debug)]
pub struct Lump {
    pub faces: Vec<Face>,
    /// Its volume if it is sealed, outward-facing and opaque, so that what lies inside it cannot be seen. Else zero.
    pub volume: f64,
}

impl Lump {
    pub fn is_solid(&self) -> bool {
        self.volume > 0.0
    }

    pub fn area(&self) -> f64 {
        area_of(&self.faces)
    }

    pub fn solid(&self) -> Solid {
        self.faces.iter().map(|face| face.facet.clone()).collect()
    }
}

/// The lumps of each submodel, the largest solid first.
pub fn lumps(robot: &Robot, tolerance: &Tolerance) -> Vec<Vec<Lump>> {
    let list = robot.texture_list();
    let mut paints = vec![(Paint::Texture(0), false); robot.materials.len()];
    for (id, material) in robot.used_materials() {
        paints[id.index()] = match &material.look {
            Look::Flat(colour) => (Paint::Colour(*colour), false),
            Look::Texture(texture) => (Paint::Texture(list.entry(id).unwrap_or(0)), texture.has_holes()),
        };
    }
    let of_submodel = |(id, submodel): (SubmodelId, &Submodel)| {
        let mut lumps: Vec<Lump> = submodel.chunks.iter().map(|chunk| lump(chunk, id, &paints, tolerance)).collect();
        lumps.sort_by(|a, b| b.volume.total_cmp(&a.volume).then(b.area().total_cmp(&a.area())));
        lumps
    };
    robot.numbered_submodels().map(of_submodel).collect()
}

fn lump(chunk: &Chunk, submodel: SubmodelId, paints: &[(Paint, bool)], tolerance: &Tolerance) -> Lump {
    let legal = chunk.polygons.iter().flat_map(|polygon| split_polygon(&chunk.points, polygon, tolerance));
    let faces = legal.filter_map(|piece| {
        let outline: Vec<DVec3> = chunk.outline(&piece);
        let plane = polygon::plane(&outline).filter(|_| polygon::width(&outline) > tolerance.weld / 2.0)?;
        let corner = |(&position, corner): (&DVec3, &crate::model::Corner)| Corner { position, uv: corner.uv };
        let corners: Vec<Corner> = outline.iter().zip(&piece.corners).map(corner).collect();
        let (paint, see_through) = paints[piece.material.index()];
        Some(Face::new(&corners, plane, Style { submodel, paint, glow: piece.glow, see_through, early: false }))
    });
    let faces: Vec<Face> = faces.collect();
    let topology = Topology::of(chunk);
    let closed = topology.is_sealed() && !topology.edges.iter().any(|edge| edge.is_inconsistent());
    let opaque = !faces.iter().any(|face| face.style.see_through);
    let volume = chunk.volume();
    // A sheet with back faces is sealed too, but has no inside.
    let thick = volume > tolerance.flat * area_of(&faces);
    Lump { volume: if closed && opaque && thick { volume } else { 0.0 }, faces }
}
