//! A 3D scene as plain data, whatever file it came from. A reader fills it, and `import` makes a robot of it.
//!
//! A reader checks every index, holds the scene to [`MAX_NODES`] and [`MAX_TRIANGLES`] before it allocates, and passes
//! names through [`plain`]. Damage in an animation, a bone or an image is stored where it is found, so that it matters
//! only if the robot needs that part.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine2, DMat4, DQuat, DVec2, DVec3, DVec4, Vec3, Vec4};
use image::RgbaImage;
use smallvec::SmallVec;

use super::{disk, picture};
use crate::model::id;
use crate::report::plain;

/// The most triangles that a scene may have, counting each copy of a shared mesh.
pub(crate) const MAX_TRIANGLES: usize = 2_000_000;
/// The most nodes that a scene may have, counting each instance.
pub(crate) const MAX_NODES: usize = 100_000;
/// The most times, and the most values, that all animations together may have. A small file can claim any number.
pub(crate) const MAX_KEYS: usize = 1 << 24;
/// The name of the image that Matcen exports for a texture whose picture it does not have. Import leaves it out again.
pub(crate) const PLACEHOLDER_IMAGE: &str = "matcen-placeholder";
/// The endings of a material's name that mark its faces with the game's glow values, indexed by that value.
pub(crate) const GLOW_SUFFIXES: [&str; 2] = ["+glow", "+headlight"];

id!(
    /// An index into [`Scene::meshes`].
    MeshId
);
id!(
    /// An index into [`Scene::skins`].
    SkinId
);
id!(
    /// An index into [`Scene::materials`].
    SceneMaterialId
);
id!(
    /// An index into [`Scene::images`].
    ImageId
);

/// Why a scene cannot be used, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct SceneError(pub String);

impl SceneError {
    /// For a fault that no exporter would write.
    pub fn damaged(fault: impl std::fmt::Display) -> Self {
        Self(format!("{}; the file is damaged, so export it again", plain(&fault.to_string())))
    }

    pub fn too_many_nodes() -> Self {
        Self(format!("it has more than {MAX_NODES} objects; export the robot alone"))
    }

    pub fn too_many_keys() -> Self {
        Self(format!("the file passes {MAX_KEYS} keyframes; export it with fewer animations"))
    }

    pub fn too_many_triangles() -> Self {
        Self(format!(
            "it has more than {MAX_TRIANGLES} triangles, and a robot holds about 1,000; \
             export it without subdivision, or with a Decimate modifier"
        ))
    }

    pub fn in_node(self, name: &str) -> Self {
        Self(format!("in \"{name}\", {self}"))
    }
}

pub(crate) struct Scene {
    /// In depth-first order: each node is followed by its descendants.
    pub nodes: Vec<SceneNode>,
    pub meshes: Vec<SceneMesh>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    pub materials: Vec<SceneMaterial>,
    pub images: Vec<SceneImage>,
    /// Takes the file's axes to Descent's. Import reverses the winding of triangles if this mirrors them.
    pub game_from_scene: DMat4,
    pub is_from_matcen: bool,
    /// The title, author and terms that the file gives.
    pub credits: crate::model::Credits,
    /// The names of the file's extensions that the reader passed over.
    pub ignored_extensions: Vec<String>,
    /// Where the materials are, if that file cannot be read. It completes the words "they are in".
    pub unread_materials: Option<String>,
}

pub(crate) struct SceneNode {
    pub name: String,
    /// An index into [`Scene::nodes`].
    pub parent: Option<usize>,
    /// Where the file lists it, which can decide the order of submodels.
    pub number_in_file: usize,
    pub local: LocalTransform,
    pub mesh: Option<MeshId>,
    pub skin: Option<SkinId>,
    /// Whether the file hides it, and so all that hangs below it.
    pub is_hidden: bool,
    /// "camera" or "light", if the node holds such a thing that the game has no use for.
    pub unused_attachment: Option<&'static str>,
    /// The custom property `direction`, in Descent's axes. It aims a gun, because the rotation of an empty is usually
    /// an accident of parenting.
    pub direction: Option<DVec3>,
}

/// A node's transform relative to its parent.
#[derive(Clone, Copy)]
pub(crate) struct LocalTransform {
    pub scale: DVec3,
    pub rotation: DQuat,
    pub translation: DVec3,
    /// Overrides the three above, until an animation sets one of them. Only a matrix can hold a shear.
    pub matrix: Option<DMat4>,
}

impl LocalTransform {
    pub fn from_matrix(matrix: DMat4) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { scale, rotation, translation, matrix: Some(matrix) }
    }

    /// The rotation at unit length, whatever length the file gave it.
    pub fn unit_rotation(&self) -> DQuat {
        if self.rotation.length() > 0.0 { self.rotation.normalize() } else { DQuat::IDENTITY }
    }

    pub fn to_matrix(self) -> DMat4 {
        let rotation = self.unit_rotation();
        self.matrix.unwrap_or_else(|| DMat4::from_scale_rotation_translation(self.scale, rotation, self.translation))
    }
}

#[derive(Default)]
pub(crate) struct SceneMesh {
    pub parts: Vec<MeshPart>,
    /// Whether the file also has lines or points in this mesh, which were left out.
    pub has_lines_or_points: bool,
    /// How many vertices had skin weights that were not numbers, and were given those of a neighbour.
    pub repaired_weights: usize,
}

/// Triangles of one material. The other lists are indexed by vertex, and hold only finite numbers.
#[derive(Default)]
pub(crate) struct MeshPart {
    pub material: Option<SceneMaterialId>,
    pub triangles: Vec<[u32; 3]>,
    /// With the shape keys that are in effect applied.
    pub positions: Vec<DVec3>,
    /// The set that the material's [main map](SceneMaterial::main_map) uses. V runs down the image.
    pub uvs: Option<Vec<DVec2>>,
    /// In linear RGB.
    pub colours: Option<Vec<Vec3>>,
    /// The alpha of the vertex colours, if they have any.
    pub alphas: Option<Vec<f32>>,
    pub influences: Option<Vec<Influences>>,
}

/// The bones that move a vertex: each an index into [`Skin::bones`], with a positive weight.
pub(crate) type Influences = SmallVec<[(usize, f64); 4]>;

pub(crate) struct Skin {
    /// None for a bone that is not in the scene, or has no usable bind matrix.
    pub bones: Vec<Option<Bone>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Bone {
    /// An index into [`Scene::nodes`].
    pub node: usize,
    /// The inverse bind matrix.
    pub bone_from_mesh: DMat4,
}

pub(crate) struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
}

/// The keys for one property of one node.
pub(crate) struct Channel {
    /// An index into [`Scene::nodes`].
    pub node: usize,
    pub property: Property,
    pub curve: Result<Curve, SceneError>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    ShapeKeys,
    Other,
}

/// Keyframes. Their numbers are as the file has them, so they may be infinite or NaN.
pub(crate) struct Curve {
    /// In seconds, rising.
    pub times: Arc<[f64]>,
    /// Vectors or quaternions. Empty for a property that is no part of a transform.
    pub values: Arc<[DVec4]>,
    pub interpolation: Interpolation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: its incoming tangent, its own value, and its outgoing tangent.
    CubicSpline,
}

pub(crate) struct SceneMaterial {
    pub name: String,
    /// In linear RGB, with alpha.
    pub base_colour: Vec4,
    /// In linear RGB, times its strength.
    pub emission: Vec3,
    pub transparency: Transparency,
    /// The share of light that passes through, if the whole material is glass.
    pub transmission: Option<f32>,
    pub double_sided: bool,
    pub base_map: Option<TextureMap>,
    pub emission_map: Option<TextureMap>,
    /// The normals in tangent space, and the factor for their slopes.
    pub normal_map: Option<(TextureMap, f32)>,
    /// In its red channel, the share of light that reaches each place, and how much that counts.
    pub occlusion_map: Option<(TextureMap, f32)>,
}

impl Default for SceneMaterial {
    /// The material of faces that have none.
    fn default() -> Self {
        Self {
            name: "Default".into(),
            base_colour: Vec4::ONE,
            emission: Vec3::ZERO,
            transparency: Transparency::None,
            transmission: None,
            double_sided: true,
            base_map: None,
            emission_map: None,
            normal_map: None,
            occlusion_map: None,
        }
    }
}

impl SceneMaterial {
    /// The map that gives the material its colour.
    pub fn colour_map(&self) -> Option<&TextureMap> {
        self.base_map.as_ref().or(self.emission_map.as_ref())
    }

    /// The maps that show the shape of its surface.
    pub fn relief_maps(&self) -> impl Iterator<Item = &TextureMap> {
        self.normal_map.iter().chain(&self.occlusion_map).map(|(map, _)| map)
    }

    /// The map whose texture coordinates the faces get.
    pub fn main_map(&self) -> Option<&TextureMap> {
        self.colour_map().or(self.relief_maps().next())
    }
}

/// How a material's alpha is used.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Transparency {
    None,
    CutOutBelow(f32),
    Blended,
}

/// An image, and how it lies on the faces.
pub(crate) struct TextureMap {
    pub image: ImageId,
    /// Along U and along V.
    pub wrap: [Wrap; 2],
    /// Which of the file's sets of texture coordinates it uses.
    pub uv_set: u32,
    pub image_from_uv: DAffine2,
}

impl TextureMap {
    /// Whether both lie on the faces in the same way, so that one can be painted onto the other.
    pub fn is_aligned_with(&self, other: &Self) -> bool {
        (self.uv_set, self.image_from_uv) == (other.uv_set, other.image_from_uv)
    }
}

/// What lies beyond the edge of an image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// An image that is not yet decoded. Most files have large ones, such as normal maps, that a robot never needs.
pub(crate) struct SceneImage {
    /// The image's own name, or else that of its file.
    pub name: Option<String>,
    pub data: ImageData,
}

pub(crate) enum ImageData {
    Embedded {
        buffer: Arc<Vec<u8>>,
        range: Range<usize>,
    },
    File(PathBuf),
    /// With the reason.
    Unavailable(String),
}

impl SceneImage {
    /// The pixels, or the reason why there are none.
    pub fn decode(&self) -> Result<RgbaImage, String> {
        match &self.data {
            ImageData::Embedded { buffer, range } => picture::read(&buffer[range.clone()]),
            ImageData::File(path) => picture::read(&read_side_file(path).map_err(|why| format!("it is in {why}"))?),
            ImageData::Unavailable(why) => Err(why.clone()),
        }
    }
}

/// Reads a file that a scene refers to. The error completes the words "it is in".
pub(crate) fn read_side_file(path: &std::path::Path) -> Result<Vec<u8>, String> {
    disk::read(path).map_err(|error| format!("{}, which cannot be read: {error}", plain(&path.to_string_lossy())))
}
