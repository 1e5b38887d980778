//! A robot as painted triangles, measured in the pixels of the fit's pictures.

use std::sync::LazyLock;

use glam::{DAffine3, DVec2, DVec3, UVec2, Vec3, Vec4};
use image::RgbaImage;

use super::mesh::{Mesh, Spot};
use crate::geometry::polygon;
use crate::model::{Glow, Look, Material, MaterialId, Paint, PointId, Pose, Program, Robot, Texture};

/// The width and height of a picture, in pixels. The diagonal of the robot's box spans it, so that the robot is about
/// as large as it is on the screen in a close fight.
pub const SIDE: usize = 192;

/// Takes model space to pixels, with the middle of the robot at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    centre: DVec3,
    pixel: f64,
}

impl Frame {
    /// None for a robot without a size that can be measured.
    pub fn round(robot: &Robot) -> Option<Self> {
        let bounds = robot.bounds();
        let frame = Self { centre: bounds.centre(), pixel: 2.0 * bounds.radius() / SIDE as f64 };
        (frame.pixel.is_normal() && robot.points().all(DVec3::is_finite)).then_some(frame)
    }

    pub fn to_pixels(self, point: DVec3) -> DVec3 {
        (point - self.centre) / self.pixel
    }

    pub fn to_model(self, point: DVec3) -> DVec3 {
        point * self.pixel + self.centre
    }

    /// Each different pose of the robot, the first as it is built.
    pub fn stances(self, robot: &Robot) -> Vec<Stance> {
        let skeleton = robot.skeleton();
        let mut in_pixels = robot.skeleton();
        in_pixels.joints.iter_mut().for_each(|joint| joint.pivot = self.to_pixels(joint.pivot));
        let mut stances: Vec<Stance> = Vec::new();
        for angles in std::iter::once(None).chain(Pose::ALL.map(Some)).map(|pose| skeleton.angles(pose)) {
            let stance = Stance { in_model: skeleton.motions(&angles), motions: in_pixels.motions(&angles) };
            if !stances.contains(&stance) {
                stances.push(stance);
            }
        }
        stances
    }
}

/// Where a pose puts each submodel.
#[derive(Clone, Debug, PartialEq)]
pub struct Stance {
    /// In pixels.
    pub motions: Vec<DAffine3>,
    pub in_model: Vec<DAffine3>,
}

/// How one triangle is painted.
#[derive(Clone, Copy, Debug)]
pub struct Coat {
    pub material: MaterialId,
    pub uvs: [DVec2; 3],
    pub glow: Option<Glow>,
}

impl Coat {
    pub fn uv(&self, weights: DVec3) -> DVec2 {
        self.uvs[0] * weights.x + self.uvs[1] * weights.y + self.uvs[2] * weights.z
    }
}

/// A mesh with its paint.
pub struct Surface {
    pub mesh: Mesh,
    /// By triangle.
    pub coats: Vec<Coat>,
    pub materials: Vec<Material>,
    /// By material: whether some of its texels are clear.
    has_holes: Vec<bool>,
}

impl Surface {
    fn empty(robot: &Robot) -> Self {
        let has_holes = robot.materials.iter().map(|it| it.texture().is_some_and(Texture::has_holes)).collect();
        Self { mesh: Mesh::default(), coats: Vec::new(), materials: robot.materials.clone(), has_holes }
    }

    pub fn of(robot: &Robot, frame: Frame) -> Self {
        let mut surface = Self::empty(robot);
        for (part, _, chunk) in robot.chunks() {
            let ids: Vec<PointId> =
                chunk.points.iter().map(|&point| surface.mesh.add_point(frame.to_pixels(point), part)).collect();
            for face in &chunk.polygons {
                let is_whole = face.corners.len() == 3;
                for numbers in if is_whole { vec![[0, 1, 2]] } else { polygon::triangulate(&chunk.outline(face)) } {
                    let corners = numbers.map(|number| face.corners[number]);
                    let [a, b, c] = corners.map(|corner| ids[corner.point.index()]);
                    if a != b && b != c && c != a {
                        surface.mesh.triangles.push([a, b, c]);
                        surface.coats.push(Coat {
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
    pub fn of_program(program: &Program, robot: &Robot, frame: Frame) -> (Self, Vec<std::ops::Range<usize>>) {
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
            let add = |&corner: &DVec3| surface.mesh.add_point(frame.to_pixels(corner), face.submodel);
            let (ids, first): (Vec<PointId>, _) = (face.corners.iter().map(add).collect(), surface.coats.len());
            for fan in polygon::fan(ids.len()) {
                surface.mesh.triangles.push(fan.map(|corner| ids[corner]));
                let uvs = fan.map(|corner| face.uvs[corner]);
                surface.coats.push(Coat { material: material.unwrap_or_default(), uvs, glow: face.glow });
            }
            ranges.push(first..surface.coats.len());
        }
        (surface, ranges)
    }

    pub fn material(&self, triangle: usize) -> &Material {
        &self.materials[self.coats[triangle].material.index()]
    }

    /// The colour in sRGB from 0 to 255, and the opacity.
    pub fn texel(&self, triangle: usize, weights: DVec3) -> Vec4 {
        static UNKNOWN: LazyLock<RgbaImage> = LazyLock::new(Texture::placeholder);
        let coat = &self.coats[triangle];
        let image = match &self.material(triangle).look {
            Look::Flat(colour) => return Vec3::from(colour.to_srgb().map(f32::from)).extend(255.0),
            Look::Texture(texture) => texture.image.as_deref().filter(|image| !image.is_empty()).unwrap_or(&UNKNOWN),
        };
        let size = UVec2::from(image.dimensions());
        let at = (coat.uv(weights).fract_gl() * size.as_dvec2()).as_uvec2().min(size - 1);
        Vec4::from(image[(at.x, at.y)].0.map(f32::from))
    }

    /// Whether the game would draw this place. `weights` is asked only where that is in doubt.
    #[inline]
    pub fn is_opaque(&self, triangle: usize, weights: impl FnOnce() -> DVec3) -> bool {
        !self.has_holes[self.coats[triangle].material.index()] || self.texel(triangle, weights()).w >= 128.0
    }

    pub fn texel_at(&self, spot: &Spot) -> Vec4 {
        self.texel(spot.triangle, spot.weights)
    }
}
