//! History, the clipboard, the rules, and transforming.

use eframe::egui::ViewportCommand;
use glam::{DAffine3, DVec3, dvec3};

use super::{Action, Group, apply};
use crate::edit::tools::{Motion, Snapping, Transform};
use crate::edit::{Document, ops};
use crate::report::Severity;
use crate::ui::app::App;
use crate::ui::icons::{self, Icon};

pub const HISTORY: Group = &[
    Action::new("Undo", "Take back the last step.", |app| {
        if app.shows_mission() { app.undo_in_mission(false) } else { travel(app, "Undid", Document::undo) }
    })
    .keys("Ctrl+Z")
    .icon(icons::UNDO)
    .needs(
        |app| app.editor.document.undo_names().len() > 0 || app.can_undo_in_mission(false),
        "There is no step to take back.",
    ),
    Action::new("Redo", "Make the undone step again.", |app| {
        if app.shows_mission() { app.undo_in_mission(true) } else { travel(app, "Redid", Document::redo) }
    })
    .keys("Ctrl+Shift+Z Ctrl+Y")
    .icon(icons::REDO)
    .needs(
        |app| app.editor.document.redo_names().next().is_some() || app.can_undo_in_mission(true),
        "No step has been undone.",
    ),
];

fn travel(app: &mut App, verb: &str, step: fn(&mut Document) -> Option<String>) {
    let was_previewing = app.editor.document.is_previewing();
    app.editor.cancel();
    if !was_previewing && let Some(name) = step(&mut app.editor.document) {
        app.tell(Severity::Note, format!("{verb}: {name}"));
    }
}

pub const COPY: Action = Action::new("Copy", "Copy the selection, for this window or another.", |app| _ = copy(app))
    .keys("Ctrl+C")
    .on_selection();
pub const CUT: Action = Action::new("Cut", "Copy the selection and delete it.", |app| {
    if copy(app) {
        apply(app, "Cut", ops::delete);
    }
})
.keys("Ctrl+X")
.on_selection();
pub const DUPLICATE: Action = Action::new("Duplicate", "Copy the selection and move the copy.", |app| {
    app.editor.start(|document| Ok(Transform::new(document, Motion::Move)?.copying()));
})
.keys("Shift+D Ctrl+D")
.icon(icons::DUPLICATE)
.on_selection();
pub const DELETE: Action = Action::new("Delete", "Delete the selection.", |app| apply(app, "Delete", ops::delete))
    .keys("X Delete")
    .words("remove erase")
    .icon(icons::BIN)
    .on_selection();

pub const CLIPBOARD: Group = &[
    CUT,
    COPY,
    Action::new("Paste", "Add what was copied, a step further along each time. With Shift, in its own place.", |app| {
        app.context.send_viewport_cmd(ViewportCommand::RequestPaste);
    })
    .keys("Ctrl+V"),
    DUPLICATE,
    DELETE,
];

fn copy(app: &mut App) -> bool {
    app.tasks.pastes = 0;
    let copied = ops::copy(app.state()).map(|text| app.context.copy_text(text));
    app.editor.refusal = copied.err();
    app.editor.refusal.is_none()
}

pub fn paste(app: &mut App, text: &str) {
    let in_place = app.context.input(|input| input.modifiers.shift);
    app.tasks.pastes += u32::from(!in_place);
    let steps = if in_place { 0.0 } else { 2.0 * f64::from(app.tasks.pastes) };
    let offset = dvec3(1.0, 1.0, 1.0) * steps * app.settings.snapping.step();
    app.edit("Paste", |draft| ops::paste(draft, text, offset));
}

pub const RULES: Group = &[
    Action::new("Keep convex", "A convex chunk stays sealed and convex while you shape it.", |app| {
        app.editor.document.rules.keep_convex ^= true;
    })
    .keys("K")
    .checked(|app| app.editor.document.rules.keep_convex),
    Action::new("X symmetry", "What you do on one side of the robot is done on the other.", |app| {
        app.editor.document.rules.symmetry ^= true;
    })
    .keys("Shift+X")
    .words("mirror modifier")
    .checked(|app| app.editor.document.rules.symmetry),
];

pub const TEXTURE_LOCK: Action = Action::new(
    "Texture lock",
    "A polygon that you reshape shows more or less of its bitmap, and does not stretch it.",
    |app| {
        app.editor.document.rules.texture_lock ^= true;
    },
)
.keys("Shift+L")
.icon(icons::LOCK)
.words("correct face attributes")
.checked(|app| app.editor.document.rules.texture_lock);

pub const SNAP_GRID: Action =
    Action::new("Snap to grid", "Move in steps of the grid, turn in steps of 5° and scale in tenths.", |app| {
        app.settings.snapping.grid ^= true;
    })
    .keys("Shift+G")
    .icon(icons::GRID)
    .checked(|app| app.settings.snapping.grid);
pub const SNAP_POINTS: Action = Action::new("Snap to points", "Move the nearest selected point onto another.", |app| {
    app.settings.snapping.points ^= true;
})
.keys("Shift+V")
.icon(icons::MAGNET)
.checked(|app| app.settings.snapping.points);

pub(super) const SNAPPING: Group = &[
    SNAP_GRID,
    SNAP_POINTS,
    Action::new("Finer grid", "Halve the grid's step.", |app| resize_grid(app, -1)).keys("["),
    Action::new("Coarser grid", "Double the grid's step.", |app| resize_grid(app, 1)).keys("]"),
];

fn resize_grid(app: &mut App, by: i8) {
    let power = &mut app.settings.snapping.power;
    *power = power.saturating_add(by).clamp(Snapping::POWERS.0, Snapping::POWERS.1);
}

fn transform(app: &mut App, motion: Motion) {
    match app.editor.posed_joint().filter(|_| motion == Motion::Rotate) {
        Some((pose, _)) => app.editor.start(|document| Transform::posing(document, pose)),
        None => app.editor.start(|document| Transform::new(document, motion)),
    }
}

pub const TRANSFORMS: Group = &[
    Action::new("Move", "Move the selection with the pointer.", |app| transform(app, Motion::Move))
        .keys("G")
        .words("grab translate")
        .on_selection(),
    Action::new("Rotate", "Turn the selection with the pointer. In a pose, turn its joint.", |app| {
        transform(app, Motion::Rotate)
    })
    .keys("R")
    .on_selection(),
    Action::new("Scale", "Resize the selection with the pointer.", |app| transform(app, Motion::Scale))
        .keys("S")
        .words("resize")
        .on_selection(),
    Action::new("Round to grid", "Put each selected point on the nearest point of the grid.", |app| {
        let step = app.settings.snapping.step();
        app.edit("Round to grid", |draft| ops::snap_to_grid(draft, step));
    })
    .keys("Shift+S")
    .on_selection(),
];

const fn gizmo(label: &'static str, icon: Icon, keys: &'static str, effect: fn(&mut App)) -> Action {
    Action::new(label, "Show these handles on the selection, or none if they are shown.", effect).keys(keys).icon(icon)
}

fn toggle_gizmo(app: &mut App, motion: Motion) {
    app.gizmo = Some(motion).filter(|_| app.gizmo != Some(motion));
}

pub const GIZMOS: Group = &[
    gizmo("Move gizmo", icons::MOVE, "Alt+G", |app| toggle_gizmo(app, Motion::Move))
        .checked(|app| app.gizmo == Some(Motion::Move)),
    gizmo("Rotate gizmo", icons::ROTATE, "Alt+R", |app| toggle_gizmo(app, Motion::Rotate))
        .checked(|app| app.gizmo == Some(Motion::Rotate)),
    gizmo("Scale gizmo", icons::SCALE, "Alt+S", |app| toggle_gizmo(app, Motion::Scale))
        .checked(|app| app.gizmo == Some(Motion::Scale)),
];

/// Moves one step of the grid along the axis that is nearest to a direction on the screen.
fn nudge(app: &mut App, on_screen: DVec3) {
    let camera = app.views.active().camera;
    let mut free = DVec3::ONE;
    let axes = [camera.right(), camera.up(), camera.forward()].map(|way| {
        let axis = (way.abs() * free + free).max_position();
        free[axis] = 0.0;
        DVec3::AXES[axis] * way[axis].signum()
    });
    let offset = glam::DMat3::from_cols(axes[0], axes[1], axes[2]) * on_screen * app.settings.snapping.step();
    app.edit("Nudge", |draft| ops::transform(draft, &DAffine3::from_translation(offset)));
}

const NUDGE: &str = "Move the selection one step of the grid, as the view sees it.";

pub(super) const NUDGES: Group = &[
    Action::new("Nudge left", NUDGE, |app| nudge(app, DVec3::NEG_X)).keys("Left").on_selection(),
    Action::new("Nudge right", NUDGE, |app| nudge(app, DVec3::X)).keys("Right").on_selection(),
    Action::new("Nudge up", NUDGE, |app| nudge(app, DVec3::Y)).keys("Up").on_selection(),
    Action::new("Nudge down", NUDGE, |app| nudge(app, DVec3::NEG_Y)).keys("Down").on_selection(),
    Action::new("Nudge away", NUDGE, |app| nudge(app, DVec3::Z)).keys("PageUp").on_selection(),
    Action::new("Nudge nearer", NUDGE, |app| nudge(app, DVec3::NEG_Z)).keys("PageDown").on_selection(),
];

pub const MIRROR_COPY: Action =
    Action::new("Mirror a copy", "Add the selection's mirror image on the robot's other side.", |app| {
        apply(app, "Mirror a copy", ops::mirror_copy);
    })
    .keys("Ctrl+M")
    .words("symmetrize")
    .icon(icons::MIRROR)
    .on_selection();

const MIRROR: &str = "Mirror the selection where it stands.";

pub(super) const MIRRORS: Group = &[
    MIRROR_COPY,
    Action::new("Mirror along X", MIRROR, |app| app.edit("Mirror", |draft| ops::flip_axis(draft, 0))).on_selection(),
    Action::new("Mirror along Y", MIRROR, |app| app.edit("Mirror", |draft| ops::flip_axis(draft, 1))).on_selection(),
    Action::new("Mirror along Z", MIRROR, |app| app.edit("Mirror", |draft| ops::flip_axis(draft, 2))).on_selection(),
];
