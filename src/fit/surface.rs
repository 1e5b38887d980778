//! A robot as painted triangles, measured in the pixels of the fit's pictures.

use std::sync::LazyLock;

use glam::{DAffine3, DVec2, DVec3, Vec3, Vec4};
use image::RgbaImage;

use super::mesh::{Mesh, MeshLocation};
use crate::format::palette::Palette;
use crate::geometry::{Triangle, polygon};
use crate::model::{Glow, Look, Material, MaterialId, Paint, PointId, Pose, Program, Robot, Texture};

/// The width and height of a picture, in pixels. The diagonal of the robot's box spans it, so that the robot is about
/// as large as it is on the screen in a close fight.
pub const SIDE: usize = 192;

/// Takes model space to pixels, with the middle of the robot at the origin.
#[derive(Clone, Copy, Debug)]
pub struct PixelSpace {
    centre: DVec3,
    pixel: f64,
}

impl PixelSpace {
    /// None for a robot without a size that can be measured.
    pub fn of(robot: &Robot) -> Option<Self> {
        let bounds = robot.bounds();
        let space = Self { centre: bounds.centre(), pixel: 2.0 * bounds.radius() / SIDE as f64 };
        (space.pixel.is_normal() && robot.points().all(DVec3::is_finite)).then_some(space)
    }

    pub fn to_pixels(self, point: DVec3) -> DVec3 {
        (point - self.centre) / self.pixel
    }

    pub fn to_model(self, point: DVec3) -> DVec3 {
        point * self.pixel + self.centre
    }

    /// Each distinct pose of the robot. The first has all angles zero.
    pub fn pose_samples(self, robot: &Robot) -> Vec<PoseSample> {
        let skeleton = robot.skeleton();
        let mut in_pixels = robot.skeleton();
        in_pixels.joints.iter_mut().for_each(|joint| joint.pivot = self.to_pixels(joint.pivot));
        let mut pose_samples: Vec<PoseSample> = Vec::new();
        for pose in std::iter::once(None).chain(Pose::ALL.map(Some)) {
            let angles = skeleton.angles(pose);
            let in_model = skeleton.motions(&angles);
            if pose_samples.iter().all(|known| known.in_model != in_model) {
                pose_samples.push(PoseSample { pose, in_model, motions: in_pixels.motions(&angles) });
            }
        }
        pose_samples
    }
}

/// Where a pose puts each submodel.
#[derive(Clone, Debug, PartialEq)]
pub struct PoseSample {
    /// None for all angles zero.
    pub pose: Option<Pose>,
    /// Each submodel's transform, in pixel space.
    pub motions: Vec<DAffine3>,
    pub in_model: Vec<DAffine3>,
}

/// How one triangle is painted.
#[derive(Clone, Copy, Debug)]
pub struct TrianglePaint {
    pub material: MaterialId,
    pub uvs: [DVec2; 3],
    pub glow: Option<Glow>,
}

impl TrianglePaint {
    pub fn uv(&self, weights: DVec3) -> DVec2 {
        self.uvs[0] * weights.x + self.uvs[1] * weights.y + self.uvs[2] * weights.z
    }
}

/// A mesh with its paint.
pub struct PaintedMesh {
    pub mesh: Mesh,
    /// The paint of each triangle.
    pub paints: Vec<TrianglePaint>,
    pub materials: Vec<Material>,
    /// For each material, whether some of its texels are clear.
    has_holes: Vec<bool>,
}

impl PaintedMesh {
    fn empty(robot: &Robot) -> Self {
        let has_holes = robot.materials.iter().map(|it| it.texture().is_some_and(Texture::has_holes)).collect();
        Self { mesh: Mesh::default(), paints: Vec::new(), materials: robot.materials.clone(), has_holes }
    }

    pub fn of(robot: &Robot, space: PixelSpace) -> Self {
        let mut surface = Self::empty(robot);
        for (part, _, chunk) in robot.chunks() {
            let ids: Vec<PointId> =
                chunk.points.iter().map(|&point| surface.mesh.add_point(space.to_pixels(point), part)).collect();
            for face in &chunk.polygons {
                let is_whole = face.corners.len() == 3;
                for numbers in if is_whole { vec![[0, 1, 2]] } else { polygon::triangulate(&chunk.outline(face)) } {
                    let corners = numbers.map(|number| face.corners[number]);
                    let [a, b, c] = corners.map(|corner| ids[corner.point.index()]);
                    if a != b && b != c && c != a {
                        surface.mesh.triangles.push([a, b, c]);
                        surface.paints.push(TrianglePaint {
                            material: face.material,
                            uvs: corners.map(|it| it.uv),
                            glow: face.glow,
                        });
                    }
                }
            }
        }
        surface
    }

    /// What the compiled `program` of a robot draws, and each polygon's range of triangles.
    pub fn of_program(program: &Program, robot: &Robot, space: PixelSpace) -> (Self, Vec<std::ops::Range<usize>>) {
        let mut surface = Self::empty(robot);
        let list = robot.texture_list();
        let mut ranges = Vec::new();
        for face in &program.polygons {
            let material = match face.paint {
                Paint::Texture(entry) => list.material(entry),
                Paint::Colour(colour) => {
                    robot.materials.iter().position(|it| it.look == Look::Flat(colour)).map(MaterialId::at)
                }
            };
            let add = |&corner: &DVec3| surface.mesh.add_point(space.to_pixels(corner), face.submodel);
            let ids: Vec<PointId> = face.corners.iter().map(add).collect();
            let first = surface.paints.len();
            for fan in polygon::fan(ids.len()) {
                surface.mesh.triangles.push(fan.map(|corner| ids[corner]));
                let uvs = fan.map(|corner| face.uvs[corner]);
                surface.paints.push(TrianglePaint { material: material.unwrap_or_default(), uvs, glow: face.glow });
            }
            ranges.push(first..surface.paints.len());
        }
        (surface, ranges)
    }

    /// The surface in other colours, which must have the same holes.
    pub fn with_materials(self, materials: &[Material]) -> Self {
        Self { materials: materials.to_vec(), ..self }
    }

    pub fn material(&self, triangle: usize) -> &Material {
        &self.materials[self.paints[triangle].material.index()]
    }

    /// The image that a triangle shows, unless it has a flat colour.
    #[inline]
    pub fn image(&self, triangle: usize) -> Option<&RgbaImage> {
        static UNKNOWN: LazyLock<RgbaImage> = LazyLock::new(Texture::placeholder);
        let image = self.material(triangle).texture()?.image.as_deref();
        Some(image.filter(|image| !image.is_empty()).unwrap_or_else(|| &UNKNOWN))
    }

    /// The colour in sRGB from 0 to 255, and the opacity.
    #[inline]
    pub fn texel(&self, triangle: usize, weights: DVec3) -> Vec4 {
        match (&self.material(triangle).look, self.image(triangle)) {
            (Look::Flat(colour), _) => Vec3::from(colour.to_srgb().map(f32::from)).extend(255.0),
            (_, image) => {
                image.map_or(Vec4::ZERO, |it| crate::texture::colour_at(it, self.paints[triangle].uv(weights)))
            }
        }
    }

    /// About what share of the surface has a hue that the palette lacks.
    pub fn lost_hue_share(&self, palette: &Palette) -> f64 {
        const SAMPLES: usize = 1000;
        let sampled = Vec::from_iter((0..self.paints.len()).step_by(self.paints.len() / SAMPLES + 1));
        let colours = Vec::from_iter(sampled.iter().map(|&triangle| self.texel(triangle, Triangle::MIDDLE)));
        let area = |&triangle: &usize| self.mesh.triangle(triangle).area();
        let lost = sampled.iter().zip(crate::texture::lost_hues(&colours, palette)).filter(|it| it.1);
        lost.map(|it| area(it.0)).sum::<f64>() / sampled.iter().map(area).sum::<f64>()
    }

    /// Whether the game would draw this point of a triangle. `weights` is called only if the texture has holes.
    #[inline]
    pub fn is_opaque(&self, triangle: usize, weights: impl FnOnce() -> DVec3) -> bool {
        !self.has_holes[self.paints[triangle].material.index()] || self.texel(triangle, weights()).w >= 128.0
    }

    pub fn texel_at(&self, location: &MeshLocation) -> Vec4 {
        self.texel(location.triangle, location.weights)
    }
}
