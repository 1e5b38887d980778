//! Whose work a robot is.

use serde::{Deserialize, Serialize};

/// A robot's name, author and terms, which a published mission lists. Any of them may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Credits {
    /// What it is called.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Who made it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub author: String,
    /// On what terms others may use it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub terms: String,
}
