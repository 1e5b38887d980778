//! The robot's chunks as faces that the game could draw: flat, convex and not too thin.

use super::face::{Face, Style, area_of};
use super::merge;
use super::paint::{SourcePolygon, SourcePolygons};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Facet, Solid, polygon};
use crate::mesh::split_polygon;
use crate::model::{Chunk, Look, Paint, Robot, SubmodelId, Topology};

/// The drawable faces of one chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct ChunkFaces {
    pub faces: Vec<Face>,
    /// The chunk's volume if it hides whatever is inside it, which needs it to be sealed, outward-facing and opaque.
    /// Otherwise this is zero.
    pub volume: f64,
}

impl ChunkFaces {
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

/// The chunks of each submodel, the largest solid first. How each face is painted goes into `sources`.
pub fn by_submodel(robot: &Robot, tolerance: &Tolerance, sources: &mut SourcePolygons) -> Vec<Vec<ChunkFaces>> {
    let list = robot.texture_list();
    let mut paints = vec![(Paint::Texture(0), false); robot.materials.len()];
    for (id, material) in robot.used_materials() {
        paints[id.index()] = match &material.look {
            Look::Flat(colour) => (Paint::Colour(*colour), false),
            Look::Texture(texture) => (Paint::Texture(list.entry(id).unwrap_or(0)), texture.has_holes()),
        };
    }
    let mut parts = vec![Vec::new(); robot.submodels.len()];
    for (id, _, chunk) in robot.chunks() {
        let mut faces = legal_faces(chunk, id, &paints, tolerance, sources);
        if robot.original.is_some() {
            faces = merge::old_cuts(faces, sources, tolerance);
        }
        parts[id.index()].push(ChunkFaces { volume: hiding_volume(chunk, &faces, tolerance), faces });
    }
    for chunks in &mut parts {
        chunks.sort_by(|a: &ChunkFaces, b| b.volume.total_cmp(&a.volume).then(b.area().total_cmp(&a.area())));
        sources.mark_coplanar_looks(chunks.iter_mut().flat_map(|chunk| &mut chunk.faces).collect(), tolerance);
    }
    parts
}

fn legal_faces(
    chunk: &Chunk,
    submodel: SubmodelId,
    paints: &[(Paint, bool)],
    tolerance: &Tolerance,
    sources: &mut SourcePolygons,
) -> Vec<Face> {
    let legal = chunk.polygons.iter().flat_map(|polygon| split_polygon(&chunk.points, polygon, tolerance));
    let faces = legal.filter_map(|piece| {
        let corners = chunk.outline(&piece);
        let plane = polygon::plane(&corners).filter(|_| polygon::width(&corners) > tolerance.weld / 2.0)?;
        let facet = Facet { corners, plane };
        let (paint, see_through) = paints[piece.material.index()];
        let uvs = piece.corners.iter().map(|corner| corner.uv).collect();
        let is_textured = matches!(paint, Paint::Texture(_));
        // A flat polygon would pass the engine's glow on to the next textured one that is drawn.
        let glow = piece.glow.filter(|&glow| is_textured || glow != crate::model::Glow::ENGINE);
        let source = sources.add(SourcePolygon { facet: facet.clone(), uvs, paint, glow });
        let style =
            Style { submodel, source, is_cap: false, is_stretched: false, look: None, is_textured, see_through };
        Some(Face { facet, style })
    });
    faces.collect()
}

fn hiding_volume(chunk: &Chunk, faces: &[Face], tolerance: &Tolerance) -> f64 {
    let topology = Topology::of(chunk);
    let closed = topology.is_sealed() && !topology.edges.iter().any(|edge| edge.is_inconsistent());
    let opaque = !faces.iter().any(|face| face.style.see_through);
    let volume = chunk.volume();
    // A sheet with back faces is sealed too, but has no inside.
    let thick = volume > tolerance.flat * area_of(faces);
    if closed && opaque && thick { volume } else { 0.0 }
}
