//! The faces of one material, grouped by the part of its image that they show.

use glam::{DAffine2, DVec2, dvec2};
use image::RgbaImage;

use super::sampling::{colour_at, extent, premultiplied};
use crate::geometry::polygon;
use crate::geometry::tolerance::UV_SHIFT;
use crate::mesh;
use crate::model::limits::BITMAP_SIZE;
use crate::model::{ChunkId, MaterialId, PointId, PolygonId, Robot, SubmodelId};

/// Samples along a face's edge for each texel that the edge crosses.
const SAMPLES_PER_TEXEL: f64 = 3.0;
const MOST_SAMPLES: f64 = 256.0;
/// Colours that differ by less than this, of 255, need no texels of their own.
const SAME_COLOUR: f32 = 4.0;
/// An island that reaches this far into a pixel only does so by rounding.
const PIXEL_SLACK: f64 = 0.01;

pub(super) struct IslandFace {
    pub polygon_at: (SubmodelId, ChunkId, PolygonId),
    points: Vec<PointId>,
    /// Its texture coordinates, shifted by whole repeats to lie on the image.
    pub uvs: Vec<DVec2>,
    /// Its area on the robot.
    pub area: f32,
}

pub(super) struct Island {
    pub faces: Vec<IslandFace>,
    pub min: DVec2,
    pub max: DVec2,
    /// How many pixels it needs along U and along V. That is one along an axis where its colour does not change.
    pub detail: DVec2,
}

impl IslandFace {
    /// Whether it crosses the image's edge.
    pub fn repeats(&self) -> bool {
        !self.uvs.iter().all(|uv| (uv - 0.5).abs().max_element() <= 0.5 + UV_SHIFT)
    }

    /// Points spread evenly over the face, densely enough for the bitmap that `map` takes it to.
    pub fn samples(&self, map: &DAffine2) -> impl Iterator<Item = DVec2> + '_ {
        let (min, max) = extent(self.uvs.iter().map(|&uv| map.transform_point2(uv)));
        let steps = (min.distance(max) * f64::from(BITMAP_SIZE) * SAMPLES_PER_TEXEL).clamp(4.0, MOST_SAMPLES) as u32;
        let share = move |step: u32| (f64::from(step) + 1.0 / 3.0) / f64::from(steps);
        self.uvs.windows(2).skip(1).flat_map(move |pair| {
            let first = self.uvs[0];
            let across = pair[0] - self.uvs[0];
            let up = pair[1] - self.uvs[0];
            (0..steps).flat_map(move |a| (0..steps - a).map(move |b| first + across * share(a) + up * share(b)))
        })
    }
}

pub(super) fn faces(robot: &Robot, material: MaterialId) -> Vec<IslandFace> {
    let mut faces = Vec::new();
    for (submodel, number, chunk) in robot.chunks() {
        for (id, face) in
            chunk.numbered_polygons().filter(|(_, face)| face.material == material && face.corners.len() > 2)
        {
            let (min, max) = extent(face.corners.iter().map(|corner| corner.uv));
            let uvs = face.corners.iter().map(|corner| corner.uv - min.midpoint(max).floor()).collect();
            let area = polygon::area(&chunk.outline(face)) as f32;
            faces.push(IslandFace { polygon_at: (submodel, number, id), points: face.points().collect(), uvs, area });
        }
    }
    faces
}

/// What two faces can have in common that puts them on one island.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    /// A point of a chunk, with the bits of the texture coordinates there.
    Corner(SubmodelId, ChunkId, PointId, [u64; 2]),
    /// The least and the greatest pixel of the box that a face covers.
    Pixels([glam::IVec2; 2]),
}

/// Groups faces into islands. Two are on one island if the texture continues from one to the other, or if they show the
/// same pixels.
pub(super) fn group(faces: Vec<IslandFace>, image: &RgbaImage) -> Vec<Island> {
    let size = dvec2(image.width().into(), image.height().into());
    let groups = mesh::groups_sharing_keys(faces, |face| {
        let (submodel, chunk, _) = face.polygon_at;
        let corner =
            |(&point, uv): (&PointId, &DVec2)| Shared::Corner(submodel, chunk, point, uv.to_array().map(f64::to_bits));
        let (min, max) = extent(face.uvs.iter().copied());
        let pixels = Shared::Pixels([min, max].map(|uv| (uv * size).floor().as_ivec2()));
        Vec::from_iter(face.points.iter().zip(&face.uvs).map(corner).chain([pixels]))
    });
    let island = |faces: Vec<IslandFace>| {
        let (min, max) = extent(faces.iter().flat_map(|face| face.uvs.iter().copied()));
        let varies = varies(image, min, max);
        // Whole pixels, so that a pattern can be copied texel for texel.
        let first = (min * size + PIXEL_SLACK).floor();
        let end = (max * size - PIXEL_SLACK).ceil();
        let min = DVec2::select(varies, min.min(first / size), min);
        let max = DVec2::select(varies, max.max(end / size), max);
        let detail = DVec2::select(varies, (end - first).max(DVec2::splat(2.0)), DVec2::ONE);
        Island { faces, min, max, detail }
    };
    groups.into_iter().map(island).collect()
}

/// Whether the colour changes across a box of the image, and whether it does down it.
fn varies(image: &RgbaImage, min: DVec2, max: DVec2) -> glam::BVec2 {
    const STEPS: u32 = 24;
    let at = |x: u32, y: u32| {
        premultiplied(colour_at(image, min + (max - min) * (dvec2(x.into(), y.into()) + 0.5) / f64::from(STEPS)))
    };
    let cells = || (0..STEPS).flat_map(|x| (0..STEPS).map(move |y| (x, y)));
    let differ = |a: glam::Vec4, b: glam::Vec4| (a - b).abs().max_element() > SAME_COLOUR;
    glam::bvec2(cells().any(|(x, y)| differ(at(x, y), at(0, y))), cells().any(|(x, y)| differ(at(x, y), at(x, 0))))
}
