//! A weapon that a mission adds to the game's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::WeaponId;

/// An added weapon, as a recipe or a project describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeaponDesign {
    /// The name by which robots fire it.
    pub name: String,
    /// The stock weapon whose record it starts from.
    pub based_on: WeaponId,
    /// The radius of its model, if that is not to be the stock weapon's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
    /// What differs from the stock weapon, by the keys of [`FIELDS`](crate::format::weapon::FIELDS).
    #[serde(flatten)]
    pub values: BTreeMap<String, WeaponValue>,
}

/// One value of a weapon, in plain units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected true or false, a number, a list of five numbers, or a name in quotes")]
pub enum WeaponValue {
    /// Yes or no.
    Switch(bool),
    /// A number, which may stand for all five difficulties.
    Number(f64),
    /// A number for each difficulty.
    Five([f64; 5]),
    /// The name of a sound or a weapon, or a keyword.
    Name(String),
}

impl WeaponDesign {
    /// Whether robots that name `name` fire this weapon.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        super::names::keyword(name, &[(&self.name, ())]).is_ok()
    }
}
