//! Making shapes, and the tree of submodels.

use std::collections::BTreeSet;

use super::{Action, Group};
use crate::check::Rules;
use crate::edit::ops::{self, Primitive};
use crate::edit::tools::{AddPoints, Outline, PickFace};
use crate::edit::{Item, Level};
use crate::model::SubmodelId;
use crate::ui::app::App;
use crate::ui::chooser::Purpose;
use crate::ui::dialogs::Dialog;
use crate::ui::icons;
use crate::ui::inspector::NewShape;
use crate::ui::palette::Palette;

const ADD: &str = "Add this shape to the active submodel. The inspector then sets its size and sides.";

pub const PRIMITIVES: Group = &[
    Action::new("Add box", ADD, |app| NewShape::add(app, Primitive::Box))
        .icon(icons::BOX)
        .keys("Shift+B")
        .words("cube mesh"),
    Action::new("Add wedge", ADD, |app| NewShape::add(app, Primitive::Wedge)).icon(icons::WEDGE).words("ramp"),
    Action::new("Add pyramid", ADD, |app| NewShape::add(app, Primitive::Pyramid)).icon(icons::PYRAMID),
    Action::new("Add prism", ADD, |app| NewShape::add(app, Primitive::Prism))
        .icon(icons::PRISM)
        .words("cylinder circle tube"),
    Action::new("Add cone", ADD, |app| NewShape::add(app, Primitive::Cone)).icon(icons::CONE),
    Action::new("Add sphere", ADD, |app| NewShape::add(app, Primitive::Sphere)).icon(icons::SPHERE).words("ico ball"),
];

pub(super) const ADD_BY_NAME: Action = Action::new("Choose a shape…", "List the shapes that can be added.", |app| {
    app.dialog = Some(Dialog::Palette(Palette::searching("Add ")));
})
.keys("Shift+A");

pub(super) const ADD_REFERENCE: Action = Action::new(
    "Add a reference image…",
    "Show a picture to model from in this straight view, or in the front view.",
    |app| app.choose(Purpose::Reference),
)
.words("background blueprint");

pub const DRAWING: Group = &[
    Action::new("Polygon tool", "Click the corners of an outline, close it on the first, and pull it up.", |app| {
        app.editor.start(|_| Ok(Outline::default()));
    })
    .keys("P")
    .words("plane draw")
    .icon(icons::OUTLINE),
    Action::new("Add points", "Click to add points on edges, on polygons or on the grid.", |app| {
        app.select(|state| state.set_level(Level::Point));
        app.editor.start(|_| Ok(AddPoints::default()));
    })
    .keys("V")
    .words("vertex vertices")
    .icon(icons::ADD_POINT),
];

const NO_JOINT: &str = "Select a submodel other than the root first.";

fn has_joint(app: &App) -> bool {
    app.state().active != SubmodelId::ROOT
}

pub const NEW_SUBMODEL: Action = Action::new(
    "New submodel",
    "Move the selected chunks into a new child of their submodel, with its pivot where they meet.",
    |app| {
        app.edit("New submodel", |draft| {
            let chunks = if draft.level == Level::Submodel { Vec::new() } else { draft.selection.chunks(&draft.robot) };
            let is_in_active = chunks.iter().any(|at| at.part == draft.active);
            let parent = chunks.first().filter(|_| !is_in_active).map_or(draft.active, |at| at.part);
            ops::add_submodel(draft, parent, &chunks)
        });
    },
)
.keys("Ctrl+G")
.words("parent bone joint object group limb")
.icon(icons::PLUS);
pub const DELETE_SUBMODEL: Action =
    Action::new("Delete submodel", "Delete the active submodel with its chunks.", |app| {
        app.edit("Delete submodel", |draft| ops::delete_submodel(draft, draft.active));
    })
    .icon(icons::BIN)
    .needs(has_joint, NO_JOINT);
pub const MOVE_PIVOT: Action = Action::new("Select pivot", "Select the active submodel's pivot, to move it.", |app| {
    app.select(|state| state.select([Item::Pivot(state.active)]));
})
.needs(has_joint, NO_JOINT);
pub const CENTRE_PIVOT: Action =
    Action::new("Pivot to selection", "Put the active submodel's pivot in the middle of the selection.", |app| {
        let centre = app.editor.selection_bounds().centre();
        app.edit("Set pivot", |draft| ops::set_pivot(draft, draft.active, centre));
    })
    .keys("Shift+P")
    .words("set origin")
    .needs(
        |app| has_joint(app) && !app.state().selection.is_empty(),
        "Make a limb active, and then select the place for its pivot.",
    );
pub const SEAT_JOINT: Action = Action::new(
    "Seat the joint",
    "Taper the active limb to a pivot on its parent, so that it sorts exactly as it turns.",
    |app| {
        app.editor.propose("Seat the joint", &app.waker, |draft, _| {
            let twin = draft.rules.symmetry.then(|| ops::twin_of(draft, draft.active)).flatten();
            ops::seat_joints(draft, &Vec::from_iter(BTreeSet::from([draft.active, twin.unwrap_or(draft.active)])))
        })
    },
)
.needs(has_joint, NO_JOINT);

pub const TREE: Group = &[
    NEW_SUBMODEL,
    Action::new("Rename submodel", "Rename the active submodel.", |app| app.outliner.rename(app.editor.state().active))
        .keys("F2"),
    DELETE_SUBMODEL,
    MOVE_PIVOT,
    CENTRE_PIVOT,
    Action::new(
        "Centre on selection",
        "Move the whole robot, so that the middle of the selection is its centre.",
        |app| {
            let centre = app.editor.selection_bounds().centre();
            app.edit("Centre on selection", |draft| ops::set_pivot(draft, SubmodelId::ROOT, centre));
        },
    )
    .on_selection(),
];

pub const MOVE_PLANE: Action =
    Action::new("Select plane", "Select the active submodel's cutting plane. Moving or turning it pins it.", |app| {
        app.select(|state| state.select([Item::Plane(state.active)]));
    })
    .icon(icons::PLANE)
    .needs(has_joint, NO_JOINT);
pub const PIN_PLANE: Action =
    Action::new("Pin plane to face", "Pin the active submodel's cutting plane to a polygon that you click.", |app| {
        app.editor.start(PickFace::pin);
    })
    .keys("Alt+P")
    .icon(icons::PIN)
    .needs(has_joint, NO_JOINT);
pub const UNPIN_PLANE: Action =
    Action::new("Unpin plane", "Let the compiler choose the active submodel's cutting plane.", |app| {
        app.edit("Unpin plane", |draft| ops::pin_plane(draft, draft.active, None));
    })
    .needs(
        |app| app.state().robot[app.state().active].pinned_plane.is_some(),
        "The active submodel's plane is not pinned.",
    );

pub const PLANES: Group = &[MOVE_PLANE, PIN_PLANE, UNPIN_PLANE];

pub const FIT: Action = Action::new(
    "Fit to the engine",
    "Simplify the robot to the game's limits, or to fewer points, and compare the two.",
    App::show_fit_dialog,
)
.words("decimate reduce remesh");

pub(super) const COMPILING: Group = &[
    FIT,
    Action::new("Trim buried surface", "Leave out of the export what is buried in every pose.", |app| {
        app.session.checks.trim ^= true
    })
    .checked(|app| app.session.checks.trim),
    Action::new(
        "Recompile game models",
        "Sort an unedited POL or POF afresh, instead of keeping its model data.",
        |app| {
            app.session.checks.recompile ^= true;
        },
    )
    .checked(|app| app.session.checks.recompile),
    Action::new(
        "Hold to a POF's size",
        "Give up cuts to stay within the bytes that the game loads from a POF, and show that limit.",
        |app| app.session.checks.pof ^= true,
    )
    .checked(|app| app.session.checks.pof),
    Action::new("Polytron32's rules", "Also hold the robot to Polytron32's stricter rules.", |app| {
        app.session.checks.rules =
            if app.session.checks.rules == Rules::Engine { Rules::Polytron } else { Rules::Engine };
    })
    .checked(|app| app.session.checks.rules == Rules::Polytron),
];
