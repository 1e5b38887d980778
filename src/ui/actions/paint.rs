//! The paint mode, and changes to the whole surface.

use super::action::{Action, Group};
use crate::edit::paint::{self, faces_of};
use crate::edit::tools::UNWRAP_STEP;
use crate::geometry::polygon;
use crate::session::{Command, Purpose};
use crate::ui::context::PanelContext;
use crate::ui::view_state::DrawerPage;

pub const PAINT_PAGES: Group = &[
    Action::new("Paint mode", "Draw on the robot with a pencil, brushes and decals, in the level's palette.", |cx| {
        let texturing = &mut cx.view.texturing;
        if texturing.is_painting {
            texturing.toggle(DrawerPage::Paint);
        } else {
            texturing.start_painting();
            cx.show_pose(None);
        }
    })
    .keys("Ctrl+Shift+P")
    .words("texture paint pencil draw")
    .checked(|cx| cx.view.texturing.is_painting),
    Action::new("Whole surface", "Show the settings for unwrapping, shading and recolouring.", |cx| {
        cx.view.texturing.toggle(DrawerPage::Surface)
    })
    .words("recolour recolor hue")
    .checked(|cx| cx.view.texturing.page == Some(DrawerPage::Surface)),
];

pub const DECAL: Action = Action::new("Stamp a decal…", "Choose an image, and stamp it over the paint.", |cx| {
    cx.ask_for_path(Purpose::Decal)
})
.words("sticker badge");

pub const UNWRAP: Action =
    Action::new("Unwrap", "Lay the selection or the robot out on its own bitmaps, evenly, and keep its look.", |cx| {
        let game = cx.session.games.shown.clone();
        let unwrapping = cx.view.texturing.unwrapping.clone();
        let unwrap = move |draft: &mut _, _: &_| paint::unwrap(draft, &game, &unwrapping);
        cx.send(Command::EditSlowly(UNWRAP_STEP.into(), Box::new(unwrap)));
    })
    .words("uv atlas pack");

pub const SHADE: Action = Action::new("Shade", "Bake occlusion and worn edges into the paint.", |cx| {
    let game = cx.session.games.shown.clone();
    let strength = cx.view.shade_strength;
    cx.propose("Shade", move |draft, progress| paint::shade(draft, &game, strength, paint::SHADE_BITMAPS, progress));
})
.words("ambient occlusion bake");

pub const EDIT_OUTSIDE: Action =
    Action::new("Edit outside…", "Write the own bitmaps as one PNG, and take it back whenever it is saved.", |cx| {
        cx.ask_for_path(Purpose::OutsideImage)
    })
    .needs(|cx| cx.state().robot.own_image_count() > 0, "The robot has no bitmaps of its own yet. Unwrap it first.");

pub const SURFACE: Group = &[DECAL, UNWRAP, SHADE, EDIT_OUTSIDE];

pub const UNWRAP_MARKS: Group = &[
    Action::new("Mark seams", "Make Unwrap cut along the selected edges.", mark_seams).on_selection(),
    Action::new("Favour", "Make Unwrap give the selected polygons twice the texels along each side.", favour)
        .on_selection(),
    Action::new("Clear marks", "Forget the marked seams and the favoured polygons.", |cx| {
        cx.view.texturing.unwrapping.seams.clear();
        cx.view.texturing.unwrapping.favoured.clear();
    }),
];

fn mark_seams(cx: &mut PanelContext) {
    let robot = &cx.state().robot;
    for (at, edges) in cx.state().selection.edges(robot) {
        cx.view.texturing.unwrapping.seams.extend(edges.iter().map(|ends| ends.map(|end| robot[at][end])));
    }
    cx.view.settings.overlays.density = true;
}

fn favour(cx: &mut PanelContext) {
    let robot = &cx.state().robot;
    let selected = cx.state().selection.polygons(robot);
    let faces = faces_of(robot).filter(|face| selected.get(&face.at).is_some_and(|ids| ids.contains(&face.id)));
    cx.view.texturing.unwrapping.favoured.extend(faces.map(|face| polygon::centre(&face.outline)));
    cx.view.settings.overlays.density = true;
}
