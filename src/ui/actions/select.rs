//! Selecting and hiding.

use super::action::{Action, Group};
use crate::edit::tools::Select;
use crate::edit::{ChunkRef, EdgePath, Level, State};
use crate::ui::widgets::icons;

macro_rules! level {
    ($label:literal, $help:literal, $level:ident, $keys:literal, $icon:expr) => {
        Action::new($label, $help, |cx| cx.select(move |state| state.set_level(Level::$level)))
            .keys($keys)
            .icon($icon)
            .checked(|cx| cx.state().level == Level::$level)
    };
}

pub const LEVELS: Group = &[
    level!("Select points", "Clicks select points.", Point, "Shift+1", icons::POINT).words("vertex vertices mode"),
    level!("Select edges", "Clicks select edges.", Edge, "Shift+2", icons::EDGE),
    level!("Select polygons", "Clicks select polygons.", Polygon, "Shift+3", icons::POLYGON).words("faces mode"),
    level!("Select chunks", "Clicks select whole chunks.", Chunk, "Shift+4", icons::CHUNK).words("objects mode"),
    level!("Select submodels", "Clicks select whole submodels.", Submodel, "Shift+5", icons::SUBMODEL),
];

pub const SWITCH_LEVEL: Action =
    Action::new("Chunks or polygons", "Switch between selecting whole chunks and their polygons.", |cx| {
        cx.select(move |state| state.set_level(if state.level < Level::Chunk { Level::Chunk } else { Level::Polygon }))
    })
    .keys("Tab")
    .words("edit mode");

pub const EDGE_PATHS: Group = &[
    Action::new("Select loop", "Extend the selected edges end to end. Alt+click does so from one.", |cx| {
        cx.select(move |state| state.select_edge_paths(EdgePath::Loop))
    })
    .words("edge loops")
    .on_selection(),
    Action::new("Select ring", "Extend the selected edges across quads. Ctrl+Alt+click does so from one.", |cx| {
        cx.select(move |state| state.select_edge_paths(EdgePath::Ring))
    })
    .words("edge rings")
    .on_selection(),
];

pub const SELECTING: Group = &[
    Action::new("Select all", "Select everything that is shown.", |cx| {
        cx.select(move |state| state.selection = state.selectable().collect());
    })
    .keys("A Ctrl+A"),
    Action::new("Select none", "Clear the selection.", |cx| cx.select(move |state| state.select([])))
        .keys("Alt+A Escape")
        .words("deselect"),
    Action::new("Invert selection", "Select what is not selected.", |cx| cx.select(State::invert_selection))
        .keys("Ctrl+I"),
    Action::new("Select linked", "Widen the selection to whole chunks, or from chunks to submodels.", |cx| {
        cx.select(State::select_linked);
    })
    .keys("L Ctrl+L")
    .on_selection(),
    Action::new("Grow selection", "Add the points, edges or polygons that touch the selection.", |cx| {
        cx.select(State::grow_selection);
    })
    .keys("Ctrl+Shift+G")
    .words("more expand")
    .on_selection(),
    Action::new("Shrink selection", "Take away the border of the selection.", |cx| cx.select(State::shrink_selection))
        .keys("Ctrl+Alt+G")
        .words("less contract")
        .on_selection(),
    Action::new(
        "Select similar",
        "Add the polygons that face the same way, the edges as long, or the chunks with as many points.",
        |cx| cx.select(State::select_similar),
    )
    .needs(|cx| !cx.state().selection.is_empty() && !cx.state().is_dense(), "Select part of a fitted robot first."),
    Action::new("Box select", "Drag a box, even from on top of the selection.", |cx| {
        cx.start_tool(|_| Ok(Select::boxed()))
    })
    .keys("B"),
];

pub const HIDING: Group = &[
    Action::new("Hide", "Hide the selected chunks. They are still exported.", |cx| {
        cx.select(move |state| state.set_hidden(&state.selection.chunks(&state.robot), true));
    })
    .keys("H")
    .on_selection(),
    Action::new("Isolate", "Hide all but the selected chunks, or show all again.", |cx| cx.select(State::isolate))
        .keys("/ Shift+H")
        .words("local view")
        .needs(|cx| !cx.state().selection.is_empty() || !cx.state().hidden.is_empty(), "Select something first."),
    Action::new("Show all", "Show every hidden chunk.", |cx| {
        cx.select(move |state| state.set_hidden(&ChunkRef::all(&state.robot).collect::<Vec<_>>(), false));
    })
    .keys("Alt+H")
    .words("reveal unhide")
    .needs(|cx| !cx.state().hidden.is_empty(), "Nothing is hidden."),
];
