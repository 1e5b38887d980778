//! Which actions each menu has, and finding an action by its key.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

use super::action::{Action, Group};
use super::{edit, file, model, paint, rig, select, shape, texture, view};

/// Each menu with its groups.
pub const MENUS: &[(&str, &[Group])] = &[
    ("File", &[file::OPENING, file::SAVING, file::MISSIONS, rig::INTO_THE_GAME, rig::LINK, file::LEAVING]),
    ("Edit", &[edit::HISTORY, edit::CLIPBOARD, edit::RULES, &[edit::TEXTURE_LOCK], edit::SNAPPING]),
    ("Select", &[select::LEVELS, &[select::SWITCH_LEVEL], select::SELECTING, select::EDGE_PATHS, select::HIDING]),
    ("Add", &[model::PRIMITIVES, model::DRAWING, &[model::ADD_BY_NAME, model::ADD_REFERENCE]]),
    ("Transform", &[edit::TRANSFORMS, edit::GIZMOS, edit::NUDGES, edit::MIRRORS, &[shape::RADIAL]]),
    (
        "Shape",
        &[shape::PULLS, shape::BEVELS, shape::CUTS, shape::SOLIDS, shape::BOOLEANS, shape::MENDING, shape::NORMALS],
    ),
    (
        "Texture",
        &[
            texture::DRAWER,
            paint::PAINT_PAGES,
            paint::SURFACE,
            paint::UNWRAP_MARKS,
            texture::PAINTING,
            texture::NEW_MATERIALS,
            texture::MATERIAL_TOOLS,
            texture::UV_MOTIONS,
            texture::UV_LAYOUTS,
        ],
    ),
    ("Robot", &[model::TREE, rig::PLACING, model::PLANES, &[model::SEAT_JOINT], rig::GUNS, model::COMPILING]),
    ("Pose", &[rig::POSES, rig::POSING, rig::POSE_COPIES, rig::PLAYBACK]),
    ("View", &[view::ASPECTS, view::ORBITS, view::FRAMING]),
    ("Show", &[view::MODES, &[view::X_RAY, view::DRAW_ORDER], view::OVERLAYS]),
    ("Help", &[file::HELP]),
];

/// Every action, with the name of its menu.
pub fn all() -> impl Iterator<Item = (&'static str, &'static Action)> {
    MENUS.iter().flat_map(|&(menu, groups)| groups.iter().copied().flatten().map(move |action| (menu, action)))
}

/// The action that a key runs.
pub fn for_key(key: Key, held: Modifiers) -> Option<&'static Action> {
    let find = |held: Modifiers| {
        let is_pressed = |keys: KeyboardShortcut| keys.logical_key == key && held.matches_exact(keys.modifiers);
        all().map(|pair| pair.1).find(|action| action.shortcuts().any(is_pressed))
    };
    // Some layouts need Shift for a sign.
    let is_sign =
        matches!(key, Key::Slash | Key::Period | Key::Plus | Key::Equals | Key::OpenBracket | Key::CloseBracket);
    find(held).or_else(|| find(Modifiers { shift: false, ..held }).filter(|_| is_sign))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_shortcut_is_a_real_key_and_runs_one_action() {
        let mut shortcuts = HashSet::new();
        let mut labels = HashSet::new();
        for (_, action) in all() {
            assert!(labels.insert(action.label), "{} is in the table twice", action.label);
            assert_eq!(action.shortcuts().count(), action.keys.split_whitespace().count(), "{}", action.keys);
            assert!(action.shortcuts().all(|keys| shortcuts.insert(keys)), "{} is taken twice", action.keys);
        }
    }
}
