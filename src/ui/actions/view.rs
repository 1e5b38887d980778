//! Cameras, modes and overlays.

use glam::dvec2;

use super::action::{Action, Group};
use crate::geometry::Aspect;
use crate::render::Mode;
use crate::ui::context::PanelContext;
use crate::ui::view_state::DrawerPage;
use crate::ui::widgets::icons;

const ASPECT: &str = "Look straight at this side, without perspective.";

pub const ASPECTS: Group = &[
    Action::new("Front view", ASPECT, |cx| cx.view.cameras.face(Aspect::Front)).keys("1"),
    Action::new("Back view", ASPECT, |cx| cx.view.cameras.face(Aspect::Back)).keys("Ctrl+1"),
    Action::new("Right view", ASPECT, |cx| cx.view.cameras.face(Aspect::Right)).keys("3"),
    Action::new("Left view", ASPECT, |cx| cx.view.cameras.face(Aspect::Left)).keys("Ctrl+3"),
    Action::new("Top view", ASPECT, |cx| cx.view.cameras.face(Aspect::Top)).keys("7"),
    Action::new("Bottom view", ASPECT, |cx| cx.view.cameras.face(Aspect::Bottom)).keys("Ctrl+7"),
    Action::new("Opposite view", "Look from the other side.", |cx| cx.view.cameras.look_from_behind()).keys("9"),
    Action::new("Three-quarter view", "Look at the face from above and aside, in perspective.", |cx| {
        cx.view.cameras.reset_angle()
    })
    .keys("0"),
    Action::new("Perspective", "Turn perspective on or off.", |cx| cx.view.cameras.toggle_perspective())
        .keys("5")
        .words("orthographic")
        .checked(|cx| !cx.view.cameras.active().camera.parallel),
];

fn orbit(cx: &mut PanelContext, x: f64, y: f64) {
    cx.view.cameras.orbit(dvec2(x, y) * 15f64.to_radians());
}

const ORBIT: &str = "Swing the view by 15°.";

pub const ORBITS: Group = &[
    Action::new("Orbit left", ORBIT, |cx| orbit(cx, 1.0, 0.0)).keys("4"),
    Action::new("Orbit right", ORBIT, |cx| orbit(cx, -1.0, 0.0)).keys("6"),
    Action::new("Orbit up", ORBIT, |cx| orbit(cx, 0.0, 1.0)).keys("8"),
    Action::new("Orbit down", ORBIT, |cx| orbit(cx, 0.0, -1.0)).keys("2"),
    Action::new("Zoom in", "Move nearer.", |cx| cx.view.cameras.zoom(0.8)).keys("Plus Equals"),
    Action::new("Zoom out", "Move further off.", |cx| cx.view.cameras.zoom(1.25)).keys("Minus"),
];

pub const FOUR_VIEWS: Action = Action::new("Four views", "Show top, front, side and perspective together.", |cx| {
    cx.view.settings.four_views ^= true;
})
.keys("Q Ctrl+Alt+Q")
.words("quad")
.icon(icons::QUAD)
.checked(|cx| cx.view.settings.four_views);
const FRAME_SELECTION: Action = Action::new("Frame selection", "Fill the views with the selection.", |cx| {
    cx.view.cameras.frame(cx.session.editor.selection_bounds());
})
.keys(".")
.on_selection();

pub const FRAMING: Group = &[
    FRAME_SELECTION,
    Action::new("Frame all", "Fill the views with the robot.", |cx| cx.view.cameras.frame(cx.state().robot.bounds()))
        .keys("Home"),
    FOUR_VIEWS,
];

macro_rules! mode {
    ($label:literal, $help:literal, $mode:ident, $keys:literal) => {
        Action::new($label, $help, |cx| cx.view.mode = Mode::$mode)
            .keys($keys)
            .checked(|cx| cx.view.mode == Mode::$mode)
    };
}

pub const MODES: Group = &[
    mode!("Textured", "Show the robot as modelled, with its colours and textures.", Textured, "F5"),
    mode!(
        "Chunks",
        "Show convex chunks calm, concave ones violet with red edges, open ones pink with yellow edges.",
        Chunks,
        "F6"
    ),
    mode!("Normals", "Show an arrow on each polygon, and back faces in red.", Normals, "F7"),
    mode!("Game", "Show the compiled robot as the game paints it, with no depth buffer.", Game, "F8"),
    mode!("Errors", "Show in red where the game's order differs from true depth.", Errors, "F9"),
];

macro_rules! overlay {
    ($label:literal, $help:literal, $field:ident) => {
        Action::new($label, $help, |cx| cx.view.settings.overlays.$field ^= true)
            .checked(|cx| cx.view.settings.overlays.$field)
    };
}

pub const DRAW_ORDER: Action =
    Action::new("Draw order", "List the cutting planes, and show what each one parts and costs.", |cx| {
        cx.view.texturing.toggle(DrawerPage::Order)
    })
    .keys("Shift+O")
    .words("bsp tree planes sort")
    .checked(|cx| cx.view.texturing.page == Some(DrawerPage::Order));

pub const X_RAY: Action =
    Action::new("X-ray", "See through the robot. A box then selects, and the knife cuts, what is behind too.", |cx| {
        cx.with_editor(|editor| editor.x_ray ^= true)
    })
    .keys("Alt+Z")
    .icon(icons::X_RAY)
    .words("xray")
    .checked(|cx| cx.session.editor.x_ray);

pub const DENSITY: Action = overlay!(
    "Texel density",
    "Colour polygons with few texels blue and with many red, cross stretched ones, and draw the marked seams.",
    density
)
.words("uv stretch");

pub const OVERLAYS: Group = &[
    overlay!("Grid and axes", "Draw the grid.", hide_grid).checked(|cx| !cx.view.settings.overlays.hide_grid),
    overlay!("Wireframe", "Draw every edge.", wireframe).keys("Z"),
    overlay!("Normal arrows", "Draw an arrow on each polygon.", normals),
    overlay!("Reflex and open edges", "Mark where chunks are concave or open.", convexity),
    overlay!("Bent faces", "Colour each bent face by how far it is folded, and give the angle.", bends)
        .words("distortion non-planar warped"),
    DENSITY,
    overlay!("Reference images", "Show them in the straight views.", hide_references)
        .checked(|cx| !cx.view.settings.overlays.hide_references),
    overlay!("Cutting planes", "Draw each joint's plane as glass, with its number in the draw order.", planes)
        .keys("Shift+Z"),
    overlay!("Pivots", "Draw the point that each submodel turns about.", pivots),
    overlay!("Gun points", "Draw each gun with its number, whichever tab is open.", guns),
    overlay!("Collision sphere", "Draw the sphere that the game collides with.", sphere),
    overlay!("Size reference", "Draw a 20-unit room and an outline as large as the player's ship.", size_reference),
];
