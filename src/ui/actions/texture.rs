//! Materials, painting and texture coordinates.

use glam::{DAffine2, DMat2, DVec2};

use super::action::{Action, Group, apply};
use crate::edit::ops;
use crate::edit::tools::{Brush, PickFace};
use crate::model::{Look, Rgb555, Texture};
use crate::session::{Command, Purpose};
use crate::ui::painting;
use crate::ui::view_state::{DrawerPage, Tab};
use crate::ui::widgets::icons;

macro_rules! page {
    ($label:literal, $help:literal, $page:ident) => {
        Action::new($label, $help, |cx| cx.view.texturing.toggle(DrawerPage::$page))
            .checked(|cx| cx.view.texturing.page == Some(DrawerPage::$page))
    };
}

pub const DRAWER: Group = &[
    page!("Bitmaps", "Show the game's bitmaps, to paint with.", Bitmaps).words("textures").keys("Shift+T"),
    page!("Colours", "Show flat colours as the palette has them, to paint with.", Colours),
    page!("Texture list", "Show the run of the game's texture list that a POL takes, and the robot with it.", Run),
    Action::new("UV editor", "Show the selected polygons over their texture.", |cx| {
        cx.view.texturing.shows_uvs ^= true
    })
    .keys("U")
    .checked(|cx| cx.view.texturing.shows_uvs),
];

pub const BRUSH: Action =
    Action::new("Brush", "Paint polygons by clicking or dragging over them.", painting::start_brush)
        .keys("Alt+B")
        .icon(icons::BRUSH)
        .checked(painting::has_brush);
pub const PICK_MATERIAL: Action = Action::new("Pick material", "Take the material of a polygon for the brush.", |cx| {
    cx.start_tool(|document| Ok(Brush::new(document, None)));
})
.keys("Alt+I")
.words("eyedropper")
.icon(icons::DROPPER);
pub const GLOW: Action =
    Action::new("Engine glow", "Make the selected textured polygons dim at rest and brighter with speed.", |cx| {
        apply(cx, "Engine glow", ops::toggle_engine_glow);
    })
    .on_selection()
    .checked(|cx| cx.view.texturing.glows());

pub const PAINTING: Group = &[
    Action::new("Show materials", "Show each material beside what the game will make of it.", |cx| {
        cx.view.tab = Tab::Materials
    })
    .keys("Shift+M"),
    BRUSH,
    PICK_MATERIAL,
];

pub const NEW_MATERIALS: Group = &[
    Action::new("New colour material", "Add a flat colour, and paint the selection with it.", |cx| {
        cx.send(Command::AddMaterial("Colour".into(), Look::Flat(Rgb555::from_srgb([160; 3]))));
    }),
    Action::new(
        "New texture material",
        "Add a texture that has no picture yet, and paint the selection with it.",
        |cx| {
            cx.send(Command::AddMaterial("Texture".into(), Look::Texture(Texture::default())));
        },
    ),
    Action::new(
        "New material from an image…",
        "Add a PNG or JPEG of your own, and paint the selection with it.",
        |cx| {
            cx.ask_for_path(Purpose::Image(None));
        },
    ),
];

pub const UNPIN_RUN: Action =
    Action::new("Choose the run for me", "Let the export choose a POL's run of the texture list again.", |cx| {
        apply(cx, "Unpin run", ops::unpin_run);
    })
    .needs(|cx| cx.state().robot.pinned_run, "The run is not pinned.");

pub const MATERIAL_TOOLS: Group = &[
    GLOW,
    Action::new(
        "Light flat colours",
        "Turn the flat colours into swatches of one texture, which the game lights.",
        |cx| {
            apply(cx, "Light flat colours", ops::light_flat_colours);
        },
    ),
    Action::new("Dither own images", "Mix the palette's colours where it has none near enough.", |cx| {
        cx.change_settings(|settings| settings.dither = Some(!settings.dithers()));
    })
    .checked(|cx| cx.state().robot.settings.dithers()),
    Action::new("Remove unused materials", "Delete the materials that no polygon has.", |cx| {
        cx.edit("Remove unused materials", ops::remove_unused_materials);
        cx.view.texturing.source = None;
    }),
    UNPIN_RUN,
];

macro_rules! motion {
    ($label:literal, $help:literal, $icon:ident, $x:expr, $y:expr) => {
        Action::new($label, $help, |cx| {
            cx.edit($label, move |draft| ops::transform_uvs(draft, DAffine2::from_mat2(DMat2::from_cols($x, $y))));
        })
        .icon(icons::$icon)
        .on_selection()
    };
}

pub const UV_MOTIONS: Group = &[
    motion!(
        "Turn UVs",
        "Turn the selected polygons a quarter clockwise on their texture.",
        ROTATE,
        DVec2::Y,
        DVec2::NEG_X
    ),
    motion!("Flip UVs across", "Mirror the texture from left to right.", MIRROR, DVec2::NEG_X, DVec2::Y),
    motion!("Flip UVs down", "Mirror the texture from top to bottom.", MIRROR_DOWN, DVec2::X, DVec2::NEG_Y),
];

macro_rules! layout {
    ($label:literal, $help:literal, $operation:ident) => {
        Action::new($label, $help, |cx| apply(cx, $label, ops::$operation)).on_selection()
    };
}

pub const UV_LAYOUTS: Group = &[
    layout!("Fit UVs", "Stretch the selected polygons, together, to fill the bitmap once.", fit_uvs),
    layout!(
        "Planar projection",
        "Lay the texture once across the selection, from the way that it faces.",
        project_planar
    )
    .words("unwrap uv project from view"),
    layout!("Box projection", "Lay the texture on each polygon from the nearest side of a box.", project_box)
        .words("unwrap uv cube"),
    Action::new(
        "Wrap from a neighbour",
        "Continue the texture of a polygon that you click over the selection.",
        |cx| {
            cx.start_tool(PickFace::wrap);
        },
    )
    .keys("Alt+W")
    .on_selection(),
    layout!("Snap UVs to texels", "Move each corner to the nearest corner of a texel.", snap_uvs),
];
