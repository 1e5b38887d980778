//! The manual's page of keys, made from the table of actions.

use super::action::Action;
use super::menus;

/// What the mouse does, and the keys that are held with it.
pub const GESTURES: &[(&str, &str)] = &[
    ("Click", "Select. With Shift, add or take away"),
    ("Drag", "Select what is seen in a box, or with X-ray all in it. With Shift, add; with Ctrl, take away"),
    ("Alt+click", "Select a loop. With Ctrl, a ring; with Shift, add it"),
    ("Drag the selection or a gizmo", "Move, rotate or scale"),
    ("Double-click", "Open the inspector on a polygon"),
    ("Middle drag, or Alt+drag", "Orbit. With Shift, pan; with Ctrl, zoom"),
    ("Wheel or pinch", "Zoom towards the pointer"),
    ("Hold the right button", "Look around, and fly with W A S D, Q and E; Shift is faster. Without perspective, pan"),
    ("Right click", "Open a menu for the selection, or cancel a drag"),
    ("X, Y or Z in a transform", "Lock to that axis. With Shift, to the other two; twice, to the selection's own"),
    ("Digits in a tool", "Type the distance, angle, factor or count. Sums such as 1/2 work, in fields too"),
    ("Ctrl in a tool", "Turn snapping the other way"),
    ("Drag a bitmap or colour", "Paint the polygon, or replace the material, that it is dropped on"),
    ("Drag in the UV editor", "Move the polygons or a corner; by a handle, scale or turn them; outside them, pan"),
    ("Escape", "Cancel the tool, or stop a playback, or else clear the selection"),
    ("Shift+Tab", "Step through the buttons and fields"),
    ("Ctrl+Plus, Ctrl+Minus, Ctrl+0", "Make the interface larger, smaller or its usual size"),
];

/// The text of `docs/keys.md`.
pub fn key_manual() -> String {
    let mut page = String::from(
        "# Keys and mouse\n\n\
         <!-- Made from the table of actions by `UPDATE_DOCS=1 cargo test --test ui keys`. -->\n\n\
         F1 shows this list in the window, and F3 searches it. Digits are those of the top row or the number pad. On a\n\
         Mac, Ctrl is Command.\n\n\
         ## Mouse and tools\n\n| Input | Effect |\n|---|---|\n",
    );
    page.extend(GESTURES.iter().map(|(input, effect)| format!("| {input} | {effect} |\n")));
    let row = |action: &Action| {
        let keys: Vec<String> = action.keys.split_whitespace().map(|keys| format!("`{keys}`")).collect();
        format!("| {} | {} | {} |\n", action.label, keys.join(" or "), action.help)
    };
    for (menu, groups) in menus::MENUS {
        page += &format!("\n## {menu}\n\n| Command | Keys | Effect |\n|---|---|---|\n");
        page.extend(groups.iter().copied().flatten().map(row));
    }
    page
}
