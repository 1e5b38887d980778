//! The robot as people edit it.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{
    Chunk, ChunkId, Joint, Links, Material, MaterialId, Settings, Skeleton, Stats, StoredModel, SubmodelId, TextureList,
};
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Bounds, Plane};

/// An editable robot. Every position in it is in model space with all joint angles zero, so moving a pivot or
/// changing a parent moves no point. Cloning is cheap: chunks and images are shared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Robot {
    /// The root comes first. The order is that of the cutting planes.
    pub submodels: Vec<Submodel>,
    /// Everything that its polygons may be painted with.
    pub materials: Vec<Material>,
    /// In firing order.
    pub guns: Vec<Gun>,
    /// Where its run starts in the game's Polymodel Texture List.
    pub first_texture: u16,
    /// Whether that run was chosen by hand, so that a POL keeps it.
    pub pinned_run: bool,
    /// The points that it was simplified to fit, if fewer than the game holds. Cuts stay within them.
    pub point_budget: Option<usize>,
    /// How it was simplified, if it was.
    #[serde(skip)]
    pub fit_record: Option<super::FitRecord>,
    /// Its surface as the clips that its poses came from bend it.
    #[serde(skip)]
    pub clip_shapes: super::ClipShapes,
    /// How the robot is to be built, and where it goes in the game.
    #[serde(skip)]
    pub settings: Settings,
    /// What remains of the robot if it replaces a reactor. Without one, a wreck is made from the robot.
    #[serde(skip)]
    pub wreck: Option<Arc<Robot>>,
    /// Who chose its joints and guns.
    pub rigging: Rigging,
    /// Its ties to other models of the game.
    pub links: Links,
    /// How it fights, where that differs from the robot that it replaces.
    pub stats: Stats,
    /// The added weapons that its statistics name.
    #[serde(skip)]
    pub weapons: Vec<AddedWeapon>,
    /// Its name, author and terms.
    #[serde(skip)]
    pub credits: super::Credits,
    /// The pictures that it is modelled from.
    pub references: Vec<super::Reference>,
    /// The game model that it was read from. While the geometry is unedited, that model data is written back.
    pub original: Option<Arc<StoredModel>>,
}

/// An added weapon that goes wherever its robot goes.
#[derive(Clone, Debug, PartialEq)]
pub struct AddedWeapon {
    /// Its name and values.
    pub design: super::WeaponDesign,
    /// Its model, unless it looks like the stock weapon.
    pub model: Option<Arc<Robot>>,
}

/// Who chose a robot's joints and guns, and so how freely export may change them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rigging {
    /// The modeller chose them, and they are written as they are.
    #[default]
    Authored,
    /// Its file had neither guns nor poses. It gets guns as it enters the game, and a fit may join its still parts.
    Missing,
    /// Matcen derived them from clips. Joints are given up until the game has slots for the rest.
    Derived,
}

/// A part that turns as one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Submodel {
    /// As the modeller named it.
    pub name: String,
    /// Its parent, pivot and poses.
    pub joint: Joint,
    /// Its geometry.
    pub chunks: Vec<Arc<Chunk>>,
    /// The cutting plane that the modeller chose for its joint. The submodel lies behind it.
    pub pinned_plane: Option<Plane>,
}

/// Where shots leave the robot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gun {
    /// The part that carries it.
    pub submodel: SubmodelId,
    /// The muzzle.
    pub position: DVec3,
    /// Where it points, as a unit vector. Only reactors use that.
    pub direction: DVec3,
}

impl Submodel {
    /// The chunks with their ids.
    pub(crate) fn numbered_chunks(&self) -> impl Iterator<Item = (ChunkId, &Arc<Chunk>)> {
        self.chunks.iter().enumerate().map(|(index, chunk)| (ChunkId::at(index), chunk))
    }

    /// The points of all its chunks.
    pub fn points(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.chunks.iter().flat_map(|chunk| chunk.points.iter().copied())
    }

    /// How many polygons its chunks have.
    pub fn polygon_count(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.polygons.len()).sum()
    }
}

impl Robot {
    /// The submodels with their ids.
    pub fn numbered_submodels(&self) -> impl Iterator<Item = (SubmodelId, &Submodel)> {
        self.submodels.iter().enumerate().map(|(index, submodel)| (SubmodelId::at(index), submodel))
    }

    /// Every chunk, with its submodel and its id there.
    pub fn chunks(&self) -> impl Iterator<Item = (SubmodelId, ChunkId, &Arc<Chunk>)> {
        self.numbered_submodels().flat_map(|(id, part)| part.numbered_chunks().map(move |(n, chunk)| (id, n, chunk)))
    }

    /// Every point.
    pub fn points(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.submodels.iter().flat_map(Submodel::points)
    }

    /// What messages call a submodel: its name in quotes, with anything unprintable escaped.
    pub fn label(&self, id: SubmodelId) -> String {
        format!("{:?}", self[id].name)
    }

    /// Whether two robots differ in nothing but their settings.
    pub fn is_same_model(&self, other: &Self) -> bool {
        *self == Self { settings: self.settings.clone(), ..other.clone() }
    }

    /// Its joints alone.
    pub fn skeleton(&self) -> Skeleton {
        Skeleton { joints: self.submodels.iter().map(|submodel| submodel.joint).collect() }
    }

    /// The box round every point.
    pub fn bounds(&self) -> Bounds {
        self.points().collect()
    }

    /// The distance from the origin to the furthest point: the collision radius.
    pub fn radius(&self) -> f64 {
        self.points().map(DVec3::length).fold(0.0, f64::max)
    }

    /// The tolerances for a robot of this size.
    pub fn tolerance(&self) -> Tolerance {
        Tolerance::for_radius(self.bounds().radius())
    }

    /// The materials that some polygon uses, in order.
    pub fn used_materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        let mut used = vec![false; self.materials.len()];
        for polygon in self.chunks().flat_map(|(_, _, chunk)| &chunk.polygons) {
            used[polygon.material.index()] = true;
        }
        let numbered = self.materials.iter().enumerate();
        numbered.filter(move |&(index, _)| used[index]).map(|(index, material)| (MaterialId::at(index), material))
    }

    /// How many of the materials in use have an image of their own.
    pub(crate) fn own_image_count(&self) -> usize {
        self.used_materials().filter_map(|(_, material)| material.texture()?.image.as_ref()).count()
    }

    /// The model's texture list.
    pub fn texture_list(&self) -> TextureList {
        TextureList::new(self.used_materials().filter_map(|(id, material)| Some((id, material.texture()?))))
    }

    /// Scales everything about the origin by a positive `factor`.
    pub fn scale(&mut self, factor: f64) {
        if factor == 1.0 {
            return;
        }
        for submodel in &mut self.submodels {
            submodel.joint.pivot *= factor;
            if let Some(plane) = &mut submodel.pinned_plane {
                plane.offset *= factor;
            }
            for chunk in &mut submodel.chunks {
                Arc::make_mut(chunk).points.iter_mut().for_each(|point| *point *= factor);
            }
        }
        self.guns.iter_mut().for_each(|gun| gun.position *= factor);
        self.clip_shapes.transform(&glam::DAffine3::from_scale(DVec3::splat(factor)));
    }
}

impl std::ops::Index<SubmodelId> for Robot {
    type Output = Submodel;

    fn index(&self, id: SubmodelId) -> &Submodel {
        &self.submodels[id.index()]
    }
}

impl std::ops::IndexMut<SubmodelId> for Robot {
    fn index_mut(&mut self, id: SubmodelId) -> &mut Submodel {
        &mut self.submodels[id.index()]
    }
}

impl std::ops::Index<MaterialId> for Robot {
    type Output = Material;

    fn index(&self, id: MaterialId) -> &Material {
        &self.materials[id.index()]
    }
}
