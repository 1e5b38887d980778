//! A model as the game's files hold it, rounded to 16.16.

use serde::{Deserialize, Serialize};

use super::{Angles, Fix, FixVec, SubmodelId};

/// Everything that a POL, POF, HAM or HXM says about one model. No format holds all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredModel {
    /// The record and the model data.
    pub polymodel: Polymodel,
    /// Its ties to other models.
    pub links: Links,
    /// In firing order.
    pub guns: Vec<StoredGun>,
    /// For each submodel, its angles in the five poses. None where the file cannot say, as in a POL.
    pub poses: Option<Vec<[Angles; 5]>>,
    /// The bitmap name of each entry of its texture list. Empty where the file has none.
    pub texture_names: Vec<String>,
}

/// The model slots that a model is tied to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Links {
    /// The slot that it came from.
    pub slot: u32,
    /// The model drawn in its place from afar.
    pub simpler: Option<u8>,
    /// The model that breaks apart in its place.
    pub dying: Option<u32>,
    /// The model that remains afterwards.
    pub dead: Option<u32>,
}

/// The game's polymodel record with its model data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Polymodel {
    /// The root first.
    pub submodels: Vec<StoredSubmodel>,
    /// The least corner of the whole model's box.
    pub min: FixVec,
    /// Its greatest corner.
    pub max: FixVec,
    /// The collision radius.
    pub radius: Fix,
    /// The length of its run of the Polymodel Texture List.
    pub texture_count: u16,
    /// Where that run starts.
    pub first_texture: u16,
    /// The drawing program, with flat colours in RGB555.
    pub data: Vec<u8>,
}

/// One submodel's share of the polymodel record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredSubmodel {
    /// None for the root.
    pub parent: Option<SubmodelId>,
    /// Where in the model data it is drawn alone, as debris.
    pub entry: u32,
    /// The pivot, in the parent's frame.
    pub offset: FixVec,
    /// The normal of the plane between it and its parent, pointing at the parent.
    pub plane_normal: FixVec,
    /// A point on that plane, in the parent's frame.
    pub plane_point: FixVec,
    /// Its size as debris.
    pub radius: Fix,
    /// The least corner of its box, in its own frame.
    pub min: FixVec,
    /// The greatest corner.
    pub max: FixVec,
}

/// A gun, in the frame of the submodel that carries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredGun {
    /// The part that carries it.
    pub submodel: SubmodelId,
    /// The muzzle.
    pub position: FixVec,
    /// Of unit length.
    pub direction: FixVec,
}
