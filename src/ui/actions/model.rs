//! Making shapes, and the tree of submodels.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3};

use super::action::{Action, Group};
use crate::check::{self, Rules};
use crate::edit::ops::{self, Primitive};
use crate::edit::tools::{AddPoints, Outline, PickFace};
use crate::edit::{Item, Level};
use crate::model::SubmodelId;
use crate::session::{Command, Purpose};
use crate::ui::context::PanelContext;
use crate::ui::view_state::{NewShape, Popup};
use crate::ui::widgets::icons;

const ADD: &str = "Add this shape to the active submodel. The inspector then sets its size and sides.";

/// The width, height and depth of a new shape.
const NEW_SIZE: f64 = 2.0;

/// Adds a shape on the middle plane, as near as possible to where the view looks.
fn add_shape(cx: &mut PanelContext, shape: Primitive) {
    let view = cx.view.cameras.active().view();
    let centre = cx.session.editor.free_place(&view, NEW_SIZE, cx.view.settings.snapping.step());
    let is_in_view =
        view.project(centre).is_some_and(|place| place.cmpgt(DVec2::ZERO).all() && place.cmplt(view.size).all());
    let new_shape = NewShape { shape, sides: 8, centre, size: DVec3::splat(NEW_SIZE) };
    cx.with_editor(move |editor| _ = new_shape.add_to(editor));
    cx.afterwards(move |session, view| {
        view.note_new_shape(new_shape, session);
        if !is_in_view {
            view.cameras.frame(session.state().robot.bounds());
        }
    });
}

pub const PRIMITIVES: Group = &[
    Action::new("Add box", ADD, |cx| add_shape(cx, Primitive::Box)).icon(icons::BOX).keys("Shift+B").words("cube mesh"),
    Action::new("Add wedge", ADD, |cx| add_shape(cx, Primitive::Wedge)).icon(icons::WEDGE).words("ramp"),
    Action::new("Add pyramid", ADD, |cx| add_shape(cx, Primitive::Pyramid)).icon(icons::PYRAMID),
    Action::new("Add prism", ADD, |cx| add_shape(cx, Primitive::Prism))
        .icon(icons::PRISM)
        .words("cylinder circle tube"),
    Action::new("Add cone", ADD, |cx| add_shape(cx, Primitive::Cone)).icon(icons::CONE),
    Action::new("Add sphere", ADD, |cx| add_shape(cx, Primitive::Sphere)).icon(icons::SPHERE).words("ico ball"),
];

pub const ADD_BY_NAME: Action = Action::new("Choose a shape…", "List the shapes that can be added.", |cx| {
    cx.view.popup = Some(Popup::CommandSearch("Add "));
})
.keys("Shift+A");

pub const ADD_REFERENCE: Action = Action::new(
    "Add a reference image…",
    "Show a picture to model from in this straight view, or in the front view.",
    |cx| cx.ask_for_path(Purpose::Reference),
)
.words("background blueprint");

pub const DRAWING: Group = &[
    Action::new("Polygon tool", "Click the corners of an outline, close it on the first, and pull it up.", |cx| {
        cx.start_tool(|_| Ok(Outline::default()));
    })
    .keys("P")
    .words("plane draw")
    .icon(icons::OUTLINE),
    Action::new("Add points", "Click to add points on edges, on polygons or on the grid.", |cx| {
        cx.select(move |state| state.set_level(Level::Point));
        cx.start_tool(|_| Ok(AddPoints::default()));
    })
    .keys("V")
    .words("vertex vertices")
    .icon(icons::ADD_POINT),
];

const NO_JOINT: &str = "Select a submodel other than the root first.";

fn has_joint(cx: &PanelContext) -> bool {
    cx.state().active != SubmodelId::ROOT
}

pub const NEW_SUBMODEL: Action = Action::new(
    "New submodel",
    "Move the selected chunks or polygons into a new child of their submodel, with its pivot where they meet.",
    |cx| cx.edit("New submodel", ops::new_submodel),
)
.keys("Ctrl+G")
.words("parent bone joint object group limb")
.icon(icons::PLUS);
pub const DELETE_SUBMODEL: Action =
    Action::new("Delete submodel", "Delete the active submodel with its chunks.", |cx| {
        cx.edit("Delete submodel", move |draft| ops::delete_submodel(draft, draft.active));
    })
    .icon(icons::BIN)
    .needs(has_joint, NO_JOINT);
pub const MOVE_PIVOT: Action = Action::new("Select pivot", "Select the active submodel's pivot, to move it.", |cx| {
    cx.select(move |state| state.select([Item::Pivot(state.active)]));
})
.needs(has_joint, NO_JOINT);
pub const CENTRE_PIVOT: Action =
    Action::new("Pivot to selection", "Put the active submodel's pivot in the middle of the selection.", |cx| {
        let centre = cx.session.editor.selection_bounds().centre();
        cx.edit("Set pivot", move |draft| ops::set_pivot(draft, draft.active, centre));
    })
    .keys("Shift+P")
    .words("set origin")
    .needs(
        |cx| has_joint(cx) && !cx.state().selection.is_empty(),
        "Make a limb active, and then select the place for its pivot.",
    );
pub const SEAT_JOINT: Action = Action::new(
    "Seat the joint",
    "Taper the active limb to a pivot on its parent, so that it sorts exactly as it turns.",
    |cx| {
        cx.propose("Seat the joint", |draft, _| {
            let twin = draft.rules.symmetry.then(|| ops::twin_of(draft, draft.active)).flatten();
            ops::seat_joints(draft, &Vec::from_iter(BTreeSet::from([draft.active, twin.unwrap_or(draft.active)])))
        })
    },
)
.needs(has_joint, NO_JOINT);

pub const TREE: Group = &[
    NEW_SUBMODEL,
    Action::new("Rename submodel", "Rename the active submodel.", |cx| {
        cx.view.renaming = Some((cx.state().active, true))
    })
    .keys("F2"),
    DELETE_SUBMODEL,
    MOVE_PIVOT,
    CENTRE_PIVOT,
    Action::new(
        "Centre on selection",
        "Move the whole robot, so that the middle of the selection is its centre.",
        |cx| {
            let centre = cx.session.editor.selection_bounds().centre();
            cx.edit("Centre on selection", move |draft| ops::set_pivot(draft, SubmodelId::ROOT, centre));
        },
    )
    .on_selection(),
];

pub const MOVE_PLANE: Action =
    Action::new("Select plane", "Select the active submodel's cutting plane. Moving or turning it pins it.", |cx| {
        cx.select(move |state| state.select([Item::Plane(state.active)]));
    })
    .icon(icons::PLANE)
    .needs(has_joint, NO_JOINT);
pub const PIN_PLANE: Action =
    Action::new("Pin plane to face", "Pin the active submodel's cutting plane to a polygon that you click.", |cx| {
        cx.start_tool(PickFace::pin);
    })
    .keys("Alt+P")
    .icon(icons::PIN)
    .needs(has_joint, NO_JOINT);
pub const UNPIN_PLANE: Action =
    Action::new("Unpin plane", "Let the compiler choose the active submodel's cutting plane.", |cx| {
        cx.edit("Unpin plane", move |draft| ops::pin_plane(draft, draft.active, None));
    })
    .needs(
        |cx| cx.state().robot[cx.state().active].pinned_plane.is_some(),
        "The active submodel's plane is not pinned.",
    );

pub const PLANES: Group = &[MOVE_PLANE, PIN_PLANE, UNPIN_PLANE];

pub const FIT: Action = Action::new(
    "Fit to the engine",
    "Simplify the robot to the game's limits, or to fewer points, and compare the two.",
    |cx| cx.send(Command::StartFit),
)
.words("decimate reduce remesh");

fn change_checks(cx: &mut PanelContext, change: fn(&mut check::Options)) {
    let mut checks = cx.session.checks.clone();
    change(&mut checks);
    cx.send(Command::SetChecks(checks));
}

pub const COMPILING: Group = &[
    FIT,
    Action::new("Trim buried surface", "Leave out of the export what is buried in every pose.", |cx| {
        cx.change_settings(|settings| settings.trim = Some(!settings.trims()))
    })
    .checked(|cx| cx.state().robot.settings.trims()),
    Action::new(
        "Recompile game models",
        "Sort an unedited POL or POF afresh, instead of keeping its model data.",
        |cx| {
            cx.change_settings(|settings| settings.recompile ^= true);
        },
    )
    .checked(|cx| cx.state().robot.settings.recompile),
    Action::new(
        "Hold to a POF's size",
        "Give up cuts to stay within the bytes that the game loads from a POF, and show that limit.",
        |cx| change_checks(cx, |checks| checks.pof ^= true),
    )
    .checked(|cx| cx.session.checks.pof),
    Action::new("Polytron32's rules", "Also hold the robot to Polytron32's stricter rules.", |cx| {
        change_checks(cx, |checks| {
            checks.rules = if checks.rules == Rules::Engine { Rules::Polytron } else { Rules::Engine }
        });
    })
    .checked(|cx| cx.session.checks.rules == Rules::Polytron),
];
