//! Changing shapes.

use super::action::{Action, Group, apply};
use crate::edit::ops;
use crate::edit::tools::{Clip, Knife, LoopCut, PickFace, Pull, PullKind, Radial};
use crate::ui::context::PanelContext;
use crate::ui::widgets::icons;

fn pull(cx: &mut PanelContext, kind: PullKind) {
    cx.start_tool(move |document| Pull::new(document, kind));
}

pub const PULLS: Group = &[
    Action::new(
        "Extrude",
        "Lift the selected polygons on new walls, or carry a surface on past its open edges.",
        |cx| pull(cx, PullKind::Extrude),
    )
    .keys("E")
    .icon(icons::EXTRUDE)
    .on_selection(),
    Action::new("Inset", "Shrink the selected polygons inside one border. I again gives each its own.", |cx| {
        pull(cx, PullKind::Inset)
    })
    .keys("I")
    .icon(icons::INSET)
    .on_selection(),
    Action::new("Push face", "Move the selected polygons along their normals.", |cx| pull(cx, PullKind::Push))
        .keys("Alt+E")
        .words("shrink fatten offset")
        .icon(icons::PUSH)
        .on_selection(),
];

pub const BEVELS: Group = &[
    Action::new("Bevel", "Cut back the selected edges, or those of the selected polygons or chunks.", |cx| {
        pull(cx, PullKind::Bevel)
    })
    .keys("Ctrl+B")
    .icon(icons::BEVEL)
    .words("chamfer")
    .on_selection(),
    Action::new("Bevel corners", "Cut off the selected points.", |cx| pull(cx, PullKind::BevelCorners))
        .keys("Ctrl+Shift+B")
        .words("chamfer vertex vertices")
        .on_selection(),
    Action::new("Slide edges", "Move the selected edges along the surface, to either side.", |cx| {
        pull(cx, PullKind::Slide)
    })
    .words("edge slide loop")
    .on_selection(),
];

pub const CUTS: Group = &[
    Action::new("Loop cut", "Cut round the ring of quads under the pointer, and slide the cut.", |cx| {
        cx.start_tool(|_| Ok(LoopCut::default()))
    })
    .keys("Ctrl+Shift+R")
    .icon(icons::LOOP_CUT)
    .words("slide"),
    Action::new(
        "Knife",
        "Draw new edges across the selected chunks, or across any. With X-ray, right through.",
        |cx| cx.start_tool(|_| Ok(Knife::default())),
    )
    .keys("Shift+K")
    .icon(icons::KNIFE)
    .words("connect"),
    Action::new("Subdivide", "Halve the selected edges, and divide the polygons between them.", |cx| {
        pull(cx, PullKind::Subdivide)
    })
    .icon(icons::SUBDIVIDE)
    .on_selection(),
];

pub const BRIDGE: Action =
    Action::new("Bridge", "Join two selected polygons, or the rims of two holes, with a tube.", |cx| {
        cx.propose("Bridge", ops::bridge)
    })
    .icon(icons::BRIDGE)
    .words("edge loops faces")
    .on_selection();

pub const SUBTRACT: Action =
    Action::new("Subtract", "Cut the selected chunks out of every shown chunk that they pass into.", |cx| {
        cx.propose("Subtract", |draft, progress| ops::subtract(draft, false, progress))
    })
    .keys("Alt+Minus")
    .icon(icons::SUBTRACT)
    .words("boolean difference carve")
    .on_selection();
pub const UNION: Action =
    Action::new("Union", "Make one solid of the selected chunks.", |cx| cx.propose("Union", ops::union))
        .keys("Alt+Plus Alt+Equals")
        .icon(icons::UNION)
        .words("boolean")
        .on_selection();

pub const BOOLEANS: Group = &[
    SUBTRACT,
    Action::new(
        "Subtract and keep",
        "Subtract the selected chunks and leave them there, as a limb in its socket.",
        |cx| cx.propose("Subtract", |draft, progress| ops::subtract(draft, true, progress)),
    )
    .words("boolean difference")
    .on_selection(),
    UNION,
    Action::new("Intersect", "Keep only the space that the selected chunks share.", |cx| {
        cx.propose("Intersect", ops::intersect)
    })
    .words("boolean")
    .on_selection(),
    Action::new("Join", "Make one chunk of the selected ones, and change no polygon.", |cx| {
        apply(cx, "Join", ops::join)
    })
    .keys("J")
    .on_selection(),
    Action::new("Separate", "Make a chunk of the selected polygons, or of each loose part of a chunk.", |cx| {
        apply(cx, "Separate", ops::separate)
    })
    .keys("Y")
    .words("loose parts")
    .on_selection(),
];

pub const RADIAL: Action = Action::new(
    "Radial array",
    "Repeat the selected chunks round the polygon under the pointer, or their pivot.",
    |cx| cx.start_tool(Radial::new),
)
.keys("Shift+R")
.icon(icons::RADIAL)
.words("spin circular")
.on_selection();

pub const HULL: Action = Action::new("Convex hull", "Wrap the selection in one convex chunk.", |cx| {
    apply(cx, "Convex hull", ops::convex_hull)
})
.keys("Ctrl+J")
.icon(icons::HULL)
.on_selection();

pub const SPLIT: Action =
    Action::new("Split into convex chunks", "Cut concave chunks into convex ones, and show the cost first.", |cx| {
        cx.propose("Split into convex chunks", ops::split_into_convex);
    })
    .keys("Shift+C")
    .words("decompose")
    .icon(icons::SPLIT)
    .on_selection();

pub const SOLIDS: Group = &[
    Action::new("Clip", "Cut the selected chunks with a plane, and keep one side or both.", |cx| {
        cx.start_tool(Clip::new)
    })
    .keys("C")
    .words("bisect slice")
    .icon(icons::CLIP)
    .on_selection(),
    HULL,
    SPLIT,
    Action::new("Attach to face", "Seat the selected chunk flush on a polygon that you click.", |cx| {
        cx.start_tool(PickFace::attach);
    })
    .keys("T")
    .words("snap align")
    .icon(icons::ATTACH)
    .on_selection(),
];

pub const FILL: Action = Action::new("Fill holes", "Close each hole that the selection touches.", |cx| {
    apply(cx, "Fill holes", ops::fill_holes)
})
.keys("Alt+F")
.on_selection();

pub const MENDING: Group = &[
    Action::new("Make polygon", "Join the selected points into a polygon.", |cx| {
        apply(cx, "Make polygon", ops::make_polygon)
    })
    .keys("F")
    .words("fill face")
    .on_selection(),
    FILL,
    BRIDGE,
    Action::new(
        "Dissolve",
        "Take out the selected points or edges, or join the selected polygons, and leave no hole.",
        |cx| apply(cx, "Dissolve", ops::dissolve),
    )
    .keys("Ctrl+Delete")
    .words("limited tris to quads")
    .on_selection(),
    Action::new("Flatten", "Make each bent face of the selection one flat polygon, moving its points least.", |cx| {
        cx.propose("Flatten", ops::flatten)
    })
    .keys("Shift+F")
    .words("make planar faces")
    .on_selection(),
    Action::new("Weld", "Merge the selected points into one. Of chunks, merge the points that coincide.", |cx| {
        apply(cx, "Weld", ops::weld);
    })
    .keys("M")
    .words("merge vertices doubles collapse")
    .on_selection(),
];

pub const FLIP: Action = Action::new("Flip normals", "Turn the selected polygons to face the other way.", |cx| {
    apply(cx, "Flip normals", ops::flip_normals);
})
.keys("N")
.icon(icons::FLIP)
.on_selection();

pub const NORMALS: Group = &[
    FLIP,
    Action::new("Recalculate outside", "Turn the selected polygons outward.", |cx| {
        apply(cx, "Recalculate outside", ops::recalculate_outside);
    })
    .keys("Shift+N")
    .words("normals")
    .on_selection(),
];
