//! The conventions by which exporters name things.

/// A name without the number that Blender adds to a copy: `Steel` for `Steel.001`.
pub fn base_name(name: &str) -> &str {
    let is_number = |end: &str| end.len() >= 3 && end.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, end)| is_number(end)).map_or(name, |(base, _)| base)
}

/// `Walk.001` for `Armature|Walk.001`.
pub fn without_prefix(name: &str) -> &str {
    name.rsplit(['|', ':', '/', '@']).next().unwrap_or(name).trim()
}
