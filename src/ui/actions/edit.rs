//! History, the clipboard, the rules, and transforming.

use eframe::egui::ViewportCommand;
use glam::{DAffine3, DVec3, dvec3};

use super::action::{Action, Group, apply};
use crate::edit::ops;
use crate::edit::tools::{Snapping, Transform, TransformKind};
use crate::report::Severity;
use crate::session::{Command, Direction};
use crate::ui::context::PanelContext;
use crate::ui::widgets::icons::{self, Icon};

pub const HISTORY: Group = &[
    Action::new("Undo", "Take back the last step.", |cx| cx.send(Command::Step(Direction::Undo)))
        .keys("Ctrl+Z")
        .icon(icons::UNDO)
        .needs(|cx| cx.session.can_step(Direction::Undo), "There is no step to take back."),
    Action::new("Redo", "Make the undone step again.", |cx| cx.send(Command::Step(Direction::Redo)))
        .keys("Ctrl+Shift+Z Ctrl+Y")
        .icon(icons::REDO)
        .needs(|cx| cx.session.can_step(Direction::Redo), "No step has been undone."),
];

pub const COPY: Action = Action::new("Copy", "Copy the selection, for this window or another.", |cx| _ = copy(cx))
    .keys("Ctrl+C")
    .on_selection();
pub const CUT: Action = Action::new("Cut", "Copy the selection and delete it.", |cx| {
    if copy(cx) {
        apply(cx, "Cut", ops::delete);
    }
})
.keys("Ctrl+X")
.on_selection();
pub const DUPLICATE: Action = Action::new("Duplicate", "Copy the selection and move the copy.", |cx| {
    cx.start_tool(|document| Ok(Transform::new(document, TransformKind::Move)?.copying()));
})
.keys("Shift+D Ctrl+D")
.icon(icons::DUPLICATE)
.on_selection();
pub const DELETE: Action = Action::new("Delete", "Delete the selection.", |cx| apply(cx, "Delete", ops::delete))
    .keys("X Delete")
    .words("remove erase")
    .icon(icons::BIN)
    .on_selection();

pub const CLIPBOARD: Group = &[
    CUT,
    COPY,
    Action::new("Paste", "Add what was copied, a step further along each time. With Shift, in its own place.", |cx| {
        cx.egui.send_viewport_cmd(ViewportCommand::RequestPaste);
    })
    .keys("Ctrl+V"),
    DUPLICATE,
    DELETE,
];

fn copy(cx: &mut PanelContext) -> bool {
    cx.view.pastes = 0;
    let copied = ops::copy(cx.state()).map(|text| cx.egui.copy_text(text));
    copied.map_err(|refusal| cx.notify(Severity::Warning, refusal.reason)).is_ok()
}

pub fn paste(cx: &mut PanelContext, text: &str) {
    let in_place = cx.egui.input(|input| input.modifiers.shift);
    cx.view.pastes += u32::from(!in_place);
    let steps = if in_place { 0.0 } else { 2.0 * f64::from(cx.view.pastes) };
    let offset = dvec3(1.0, 1.0, 1.0) * steps * cx.view.settings.snapping.step();
    let text = text.to_owned();
    cx.edit("Paste", move |draft| ops::paste(draft, &text, offset));
}

pub const RULES: Group = &[
    Action::new("Keep convex", "A convex chunk stays sealed and convex while you shape it.", |cx| {
        cx.with_editor(|editor| editor.document.rules.keep_convex ^= true);
    })
    .keys("K")
    .checked(|cx| cx.session.editor.document.rules.keep_convex),
    Action::new("X symmetry", "What you do on one side of the robot is done on the other.", |cx| {
        cx.with_editor(|editor| editor.document.rules.symmetry ^= true);
    })
    .keys("Shift+X")
    .words("mirror modifier")
    .checked(|cx| cx.session.editor.document.rules.symmetry),
];

pub const TEXTURE_LOCK: Action = Action::new(
    "Texture lock",
    "A polygon that you reshape shows more or less of its bitmap, and does not stretch it.",
    |cx| {
        cx.with_editor(|editor| editor.document.rules.texture_lock ^= true);
    },
)
.keys("Shift+L")
.icon(icons::LOCK)
.words("correct face attributes")
.checked(|cx| cx.session.editor.document.rules.texture_lock);

pub const SNAP_GRID: Action =
    Action::new("Snap to grid", "Move in steps of the grid, turn in steps of 5° and scale in tenths.", |cx| {
        cx.view.settings.snapping.grid ^= true;
    })
    .keys("Shift+G")
    .icon(icons::GRID)
    .checked(|cx| cx.view.settings.snapping.grid);
pub const SNAP_POINTS: Action = Action::new("Snap to points", "Move the nearest selected point onto another.", |cx| {
    cx.view.settings.snapping.points ^= true;
})
.keys("Shift+V")
.icon(icons::MAGNET)
.checked(|cx| cx.view.settings.snapping.points);

pub const SNAPPING: Group = &[
    SNAP_GRID,
    SNAP_POINTS,
    Action::new("Finer grid", "Halve the grid's step.", |cx| resize_grid(cx, -1)).keys("["),
    Action::new("Coarser grid", "Double the grid's step.", |cx| resize_grid(cx, 1)).keys("]"),
];

fn resize_grid(cx: &mut PanelContext, by: i8) {
    let power = &mut cx.view.settings.snapping.power;
    *power = power.saturating_add(by).clamp(Snapping::POWERS.0, Snapping::POWERS.1);
}

fn transform(cx: &mut PanelContext, motion: TransformKind) {
    match cx.session.editor.posed_joint().filter(|_| motion == TransformKind::Rotate) {
        Some((pose, _)) => cx.start_tool(move |document| Transform::posing(document, pose)),
        None => cx.start_tool(move |document| Transform::new(document, motion)),
    }
}

pub const TRANSFORMS: Group = &[
    Action::new("Move", "Move the selection with the pointer.", |cx| transform(cx, TransformKind::Move))
        .keys("G")
        .words("grab translate")
        .on_selection(),
    Action::new("Rotate", "Turn the selection with the pointer. In a pose, turn its joint.", |cx| {
        transform(cx, TransformKind::Rotate)
    })
    .keys("R")
    .on_selection(),
    Action::new("Scale", "Resize the selection with the pointer.", |cx| transform(cx, TransformKind::Scale))
        .keys("S")
        .words("resize")
        .on_selection(),
    Action::new("Round to grid", "Put each selected point on the nearest point of the grid.", |cx| {
        let step = cx.view.settings.snapping.step();
        cx.edit("Round to grid", move |draft| ops::snap_to_grid(draft, step));
    })
    .keys("Shift+S")
    .on_selection(),
];

const fn gizmo(label: &'static str, icon: Icon, keys: &'static str, effect: fn(&mut PanelContext)) -> Action {
    Action::new(label, "Show these handles on the selection, or none if they are shown.", effect).keys(keys).icon(icon)
}

fn toggle_gizmo(cx: &mut PanelContext, motion: TransformKind) {
    cx.view.gizmo = Some(motion).filter(|_| cx.view.gizmo != Some(motion));
}

pub const GIZMOS: Group = &[
    gizmo("Move gizmo", icons::MOVE, "Alt+G", |cx| toggle_gizmo(cx, TransformKind::Move))
        .checked(|cx| cx.view.gizmo == Some(TransformKind::Move)),
    gizmo("Rotate gizmo", icons::ROTATE, "Alt+R", |cx| toggle_gizmo(cx, TransformKind::Rotate))
        .checked(|cx| cx.view.gizmo == Some(TransformKind::Rotate)),
    gizmo("Scale gizmo", icons::SCALE, "Alt+S", |cx| toggle_gizmo(cx, TransformKind::Scale))
        .checked(|cx| cx.view.gizmo == Some(TransformKind::Scale)),
];

/// Moves one step of the grid along the axis that is nearest to a direction on the screen.
fn nudge(cx: &mut PanelContext, on_screen: DVec3) {
    let camera = cx.view.cameras.active().camera;
    let mut free = DVec3::ONE;
    let axes = [camera.right(), camera.up(), camera.forward()].map(|way| {
        let axis = (way.abs() * free + free).max_position();
        free[axis] = 0.0;
        DVec3::AXES[axis] * way[axis].signum()
    });
    let offset = glam::DMat3::from_cols(axes[0], axes[1], axes[2]) * on_screen * cx.view.settings.snapping.step();
    cx.edit("Nudge", move |draft| ops::transform(draft, &DAffine3::from_translation(offset)));
}

const NUDGE: &str = "Move the selection one step of the grid, as the view sees it.";

pub const NUDGES: Group = &[
    Action::new("Nudge left", NUDGE, |cx| nudge(cx, DVec3::NEG_X)).keys("Left").on_selection(),
    Action::new("Nudge right", NUDGE, |cx| nudge(cx, DVec3::X)).keys("Right").on_selection(),
    Action::new("Nudge up", NUDGE, |cx| nudge(cx, DVec3::Y)).keys("Up").on_selection(),
    Action::new("Nudge down", NUDGE, |cx| nudge(cx, DVec3::NEG_Y)).keys("Down").on_selection(),
    Action::new("Nudge away", NUDGE, |cx| nudge(cx, DVec3::Z)).keys("PageUp").on_selection(),
    Action::new("Nudge nearer", NUDGE, |cx| nudge(cx, DVec3::NEG_Z)).keys("PageDown").on_selection(),
];

pub const MIRROR_COPY: Action =
    Action::new("Mirror a copy", "Add the selection's mirror image on the robot's other side.", |cx| {
        apply(cx, "Mirror a copy", ops::mirror_copy);
    })
    .keys("Ctrl+M")
    .words("symmetrize")
    .icon(icons::MIRROR)
    .on_selection();

const MIRROR: &str = "Mirror the selection where it stands.";

pub const MIRRORS: Group = &[
    MIRROR_COPY,
    Action::new("Mirror along X", MIRROR, |cx| cx.edit("Mirror", move |draft| ops::flip_axis(draft, 0))).on_selection(),
    Action::new("Mirror along Y", MIRROR, |cx| cx.edit("Mirror", move |draft| ops::flip_axis(draft, 1))).on_selection(),
    Action::new("Mirror along Z", MIRROR, |cx| cx.edit("Mirror", move |draft| ops::flip_axis(draft, 2))).on_selection(),
];
