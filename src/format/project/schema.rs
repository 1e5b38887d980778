//! The form of the file.

use serde::{Deserialize, Serialize, Serializer};

use crate::model::{Credits, Engine, Recolouring, Replaced, Rigging, Stats, WeaponDesign};

/// A value that is written on one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Line<T>(pub T);

impl<T: Serialize> Serialize for Line<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::value::to_raw_value(&self.0).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

/// Base64, cut into lines.
pub type Blob = Vec<String>;
pub type Vector = [f64; 3];
/// In 16.16.
pub type FixVector = [i32; 3];
/// Pitch, bank and heading in each of the five poses.
pub type Poses = [[i16; 3]; 5];

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Deserialize)]
pub struct Header {
    pub matcen: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Project {
    pub matcen: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub credits: Credits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub choices: Choices,
    #[serde(default)]
    pub first_texture: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned_run: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub point_budget: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spawnable: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flat_colours: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub engine: Engine,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rigging: Rigging,
    #[serde(default, skip_serializing_if = "is_default")]
    pub links: Links,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fit: Option<Line<crate::model::FitRecord>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stats: Stats,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weapons: Vec<Weapon>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guns: Vec<Line<Gun<Vector>>>,
    pub submodels: Vec<Submodel>,
    pub materials: Vec<Material>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Reference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<Original>,
    /// What the linked file gave, if the robot differs from that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported: Option<Box<Project>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub design: WeaponDesign,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Box<Project>>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choices {
    #[serde(skip_serializing_if = "is_default")]
    pub slot: Option<Replaced>,
    #[serde(skip_serializing_if = "is_default")]
    pub based_on: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub borrow: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub keep_size: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub dither: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub no_trim: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub symmetry: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub concave: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: Line<Vec<(crate::model::SubmodelId, crate::model::ChunkId)>>,
    #[serde(skip_serializing_if = "is_default")]
    pub camera: Option<Line<crate::geometry::Camera>>,
    #[serde(skip_serializing_if = "is_default")]
    pub seams: Vec<Line<[Vector; 2]>>,
    #[serde(skip_serializing_if = "is_default")]
    pub favoured: Vec<Line<Vector>>,
    #[serde(skip_serializing_if = "is_default")]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub mission: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub level: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub link: Option<SceneLink>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneLink {
    pub file: String,
    pub follows: bool,
    /// None leaves it to import to find the front.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<f64>,
    pub keep_origin: bool,
    pub clips: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tip: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skip: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clip_files: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub make_poses: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shade: Option<f64>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Links {
    pub slot: u32,
    pub simpler: Option<u8>,
    pub dying: Option<u32>,
    pub dead: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gun<V> {
    pub submodel: u32,
    pub position: V,
    pub direction: V,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Submodel {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<u32>,
    pub pivot: Line<Vector>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub poses: Option<Line<Poses>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pinned_plane: Option<Line<Plane>>,
    pub chunks: Vec<Chunk>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plane {
    pub normal: Vector,
    pub offset: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chunk {
    pub points: Vec<Line<Vector>>,
    pub polygons: Vec<Line<Polygon>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Polygon {
    pub points: Vec<u32>,
    pub material: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glow: Option<u16>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uvs: Vec<[f64; 2]>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub emissive: bool,
    /// Without one it is a texture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rgb555: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bitmap: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub page: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub png: Option<Blob>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unpainted_png: Option<Blob>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recolour: Vec<Line<Recolouring>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    pub view: crate::geometry::Aspect,
    pub centre: Line<Vector>,
    pub width: f64,
    pub opacity: f64,
    pub png: Blob,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Original {
    pub min: Line<FixVector>,
    pub max: Line<FixVector>,
    pub radius: i32,
    pub texture_count: u16,
    pub first_texture: u16,
    pub texture_names: Vec<String>,
    pub links: Line<Links>,
    pub guns: Vec<Line<Gun<FixVector>>>,
    pub poses: Option<Vec<Line<Poses>>>,
    pub submodels: Vec<Line<OriginalSubmodel>>,
    pub data: Blob,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OriginalSubmodel {
    pub parent: Option<u32>,
    pub entry: u32,
    pub offset: FixVector,
    pub plane_normal: FixVector,
    pub plane_point: FixVector,
    pub radius: i32,
    pub min: FixVector,
    pub max: FixVector,
}
