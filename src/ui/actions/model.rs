//! Making shapes, and the tree of submodels.

use super::{Action, Group};
use crate::check::Rules;
use crate::edit::ops::{self, Primitive};
use crate::edit::tools::{AddPoints, Clip, Outline, PickFace, Pull, PullKind};
use crate::edit::{Item, Level};
use crate::model::SubmodelId;
use crate::ui::app::App;
use crate::ui::dialogs::Dialog;
use crate::ui::icons;
use crate::ui::inspector::NewShape;
use crate::ui::palette::Palette;

const ADD: &str = "Add this shape to the active submodel. The inspector then sets its size and sides.";

pub const PRIMITIVES: Group = &[
    Action::new("Add box", ADD, |app| NewShape::add(app, Primitive::Box)).icon(icons::BOX).keys("Shift+B"),
    Action::new("Add wedge", ADD, |app| NewShape::add(app, Primitive::Wedge)).icon(icons::WEDGE),
    Action::new("Add pyramid", ADD, |app| NewShape::add(app, Primitive::Pyramid)).icon(icons::PYRAMID),
    Action::new("Add prism", ADD, |app| NewShape::add(app, Primitive::Prism)).icon(icons::PRISM),
    Action::new("Add cone", ADD, |app| NewShape::add(app, Primitive::Cone)).icon(icons::CONE),
    Action::new("Add sphere", ADD, |app| NewShape::add(app, Primitive::Sphere)).icon(icons::SPHERE),
];

pub(super) const ADD_BY_NAME: Action = Action::new("Choose a shape…", "List the shapes that can be added.", |app| {
    app.dialog = Some(Dialog::Palette(Palette::searching("Add ")));
})
.keys("Shift+A");

pub const DRAWING: Group = &[
    Action::new("Polygon tool", "Click the corners of an outline, close it on the first, and pull it up.", |app| {
        app.editor.start(|_| Ok(Outline::default()));
    })
    .keys("P")
    .icon(icons::OUTLINE),
    Action::new("Add points", "Click to add points on edges, on polygons or on the grid.", |app| {
        app.select(|state| state.set_level(Level::Point));
        app.editor.start(|_| Ok(AddPoints::default()));
    })
    .keys("V")
    .icon(icons::ADD_POINT),
];

fn pull(app: &mut App, kind: PullKind) {
    app.editor.start(|document| Pull::new(document, kind));
}

pub const PULLS: Group = &[
    Action::new("Extrude", "Lift the selected polygons on new walls.", |app| pull(app, PullKind::Extrude))
        .keys("E")
        .icon(icons::EXTRUDE)
        .on_selection(),
    Action::new("Inset", "Shrink each selected polygon inside a border.", |app| pull(app, PullKind::Inset))
        .keys("I")
        .icon(icons::INSET)
        .on_selection(),
    Action::new("Push face", "Move the selected polygons along their normals.", |app| pull(app, PullKind::Push))
        .keys("Alt+E")
        .icon(icons::PUSH)
        .on_selection(),
];

pub const SPLIT: Action =
    Action::new("Split into convex chunks", "Cut concave chunks into convex ones with the same surface.", |app| {
        app.editor.edit_slowly("Split into convex chunks", &app.waker, ops::split_into_convex);
    })
    .keys("Shift+C")
    .icon(icons::SPLIT)
    .on_selection();

pub const SOLIDS: Group = &[
    Action::new("Clip", "Cut the selected chunks with a plane, and keep one side or both.", |app| {
        app.editor.start(Clip::new)
    })
    .keys("C")
    .icon(icons::CLIP)
    .on_selection(),
    Action::new("Convex hull", "Wrap the selection in one convex chunk.", |app| {
        app.edit("Convex hull", ops::convex_hull)
    })
    .keys("Ctrl+J")
    .icon(icons::HULL)
    .on_selection(),
    SPLIT,
    Action::new("Attach to face", "Seat the selected chunk flush on a polygon that you click.", |app| {
        app.editor.start(PickFace::attach);
    })
    .keys("T")
    .icon(icons::ATTACH)
    .on_selection(),
];

pub const FILL: Action = Action::new("Fill holes", "Close each hole that the selection touches.", |app| {
    app.edit("Fill holes", ops::fill_holes)
})
.keys("Alt+F")
.on_selection();

pub const MENDING: Group = &[
    Action::new("Make polygon", "Join the selected points into a polygon.", |app| {
        app.edit("Make polygon", ops::make_polygon)
    })
    .keys("F")
    .on_selection(),
    FILL,
    Action::new("Weld", "Merge the selected points into one. Of chunks, merge the points that coincide.", |app| {
        app.edit("Weld", ops::weld);
    })
    .keys("M")
    .on_selection(),
];

pub const FLIP: Action = Action::new("Flip normals", "Turn the selected polygons to face the other way.", |app| {
    app.edit("Flip normals", ops::flip_normals);
})
.keys("N")
.icon(icons::FLIP)
.on_selection();

pub const NORMALS: Group = &[
    FLIP,
    Action::new("Recalculate outside", "Turn the selected polygons outward.", |app| {
        app.edit("Recalculate outside", ops::recalculate_outside);
    })
    .keys("Shift+N")
    .on_selection(),
];

fn has_joint(app: &App) -> bool {
    app.state().active != SubmodelId::ROOT
}

pub const NEW_SUBMODEL: Action =
    Action::new("New submodel", "Add a child of the active submodel, with the selected chunks in it.", |app| {
        app.edit("New submodel", |draft| {
            let chunks = if draft.level == Level::Submodel { Vec::new() } else { draft.selection.chunks(&draft.robot) };
            ops::add_submodel(draft, draft.active, &chunks)
        });
    })
    .keys("Ctrl+G")
    .icon(icons::PLUS);
pub const DELETE_SUBMODEL: Action =
    Action::new("Delete submodel", "Delete the active submodel with its chunks.", |app| {
        app.edit("Delete submodel", |draft| ops::delete_submodel(draft, draft.active));
    })
    .icon(icons::BIN)
    .when(has_joint);
pub const MOVE_PIVOT: Action = Action::new("Select pivot", "Select the active submodel's pivot, to move it.", |app| {
    app.select(|state| state.select([Item::Pivot(state.active)]));
})
.when(has_joint);
pub const CENTRE_PIVOT: Action = Action::new(
    "Pivot to selection",
    "Put the active submodel's pivot in the middle of the selection. For the root, the robot moves instead.",
    |app| {
        let centre = app.editor.selection_bounds().centre();
        app.edit("Set pivot", |draft| ops::set_pivot(draft, draft.active, centre));
    },
)
.keys("Shift+P")
.on_selection();

pub const TREE: Group = &[
    NEW_SUBMODEL,
    Action::new("Rename submodel", "Rename the active submodel.", |app| app.outliner.rename(app.editor.state().active))
        .keys("F2"),
    DELETE_SUBMODEL,
    MOVE_PIVOT,
    CENTRE_PIVOT,
];

pub const MOVE_PLANE: Action =
    Action::new("Select plane", "Select the active submodel's cutting plane. Moving or turning it pins it.", |app| {
        app.select(|state| state.select([Item::Plane(state.active)]));
    })
    .icon(icons::PLANE)
    .when(has_joint);
pub const PIN_PLANE: Action =
    Action::new("Pin plane to face", "Pin the active submodel's cutting plane to a polygon that you click.", |app| {
        app.editor.start(PickFace::pin);
    })
    .keys("Alt+P")
    .icon(icons::PIN)
    .when(has_joint);
pub const UNPIN_PLANE: Action =
    Action::new("Unpin plane", "Let the compiler choose the active submodel's cutting plane.", |app| {
        app.edit("Unpin plane", |draft| ops::pin_plane(draft, draft.active, None));
    })
    .when(|app| app.state().robot[app.state().active].pinned_plane.is_some());

pub const PLANES: Group = &[MOVE_PLANE, PIN_PLANE, UNPIN_PLANE];

pub const FIT: Action = Action::new(
    "Fit to the engine",
    "Simplify the robot to the game's limits, or to fewer points, and compare the two.",
    App::show_fit_dialog,
);

pub(super) const COMPILING: Group = &[
    FIT,
    Action::new("Trim buried surface", "Leave out of the export what is buried in every pose.", |app| {
        app.checks.trim ^= true
    })
    .checked(|app| app.checks.trim),
    Action::new(
        "Recompile game models",
        "Sort an unedited POL or POF afresh, instead of keeping its model data.",
        |app| {
            app.checks.recompile ^= true;
        },
    )
    .checked(|app| app.checks.recompile),
    Action::new("Polytron32's rules", "Also hold the robot to Polytron32's stricter rules.", |app| {
        app.checks.rules = if app.checks.rules == Rules::Engine { Rules::Polytron } else { Rules::Engine };
    })
    .checked(|app| app.checks.rules == Rules::Polytron),
];
