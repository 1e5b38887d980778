//! The conventions by which exporters name things.

/// `Walk.001` for `Armature|Walk.001`.
pub fn without_prefix(name: &str) -> &str {
    name.rsplit(['|', ':', '/', '@']).next().unwrap_or(name).trim()
}
