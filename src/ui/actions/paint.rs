//! The paint mode, and changes to the whole surface.

use super::action::{Action, Group};
use crate::edit::State;
use crate::edit::paint::{self, Unwrapping};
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
        let unwrapping = cx.session.editor.unwrapping.clone();
        let unwrap = move |draft: &mut _, _: &_| paint::unwrap(draft, &game, &unwrapping);
        cx.send(Command::EditSlowly("Unwrap".into(), Box::new(unwrap)));
    })
    .words("uv atlas pack");

pub const SHADE: Action = Action::new("Shade", "Bake occlusion and worn edges into the paint.", |cx| {
    let game = cx.session.games.shown.clone();
    let strength = cx.view.shade_strength;
    cx.propose("Shade", move |draft, progress| paint::shade(draft, &game, strength, paint::SHADE_BITMAPS, progress));
})
.words("ambient occlusion bake");

pub const SHADE_FROM_MAPS: Action = Action::new(
    "Shade from maps",
    "Read the scene again with its normal and occlusion maps baked into the paint. Do this before a fit.",
    |cx| {
        let Some(mut options) = cx.session.reading().map(|reading| reading.options.clone()) else { return };
        options.shade = options.shade.xor(Some(cx.view.shade_strength.into()));
        cx.send(Command::ReloadWith(options.into(), "Shade from maps".into()));
    },
)
.words("normal bump ambient occlusion bake")
.checked(|cx| cx.session.reading().is_some_and(|reading| reading.options.shade.is_some()))
.needs(
    |cx| cx.session.reading().is_some_and(|it| it.decisions.has_relief_maps || it.options.shade.is_some()),
    "The robot did not come from a scene with normal or occlusion maps.",
);

pub const EDIT_OUTSIDE: Action =
    Action::new("Edit outside…", "Write the own bitmaps as one PNG, and take it back whenever it is saved.", |cx| {
        cx.ask_for_path(Purpose::OutsideImage)
    })
    .needs(|cx| cx.state().robot.own_image_count() > 0, "The robot has no bitmaps of its own yet. Unwrap it first.");

pub const SURFACE: Group = &[DECAL, UNWRAP, SHADE, SHADE_FROM_MAPS, EDIT_OUTSIDE];

pub const UNWRAP_MARKS: Group = &[
    Action::new("Mark seams", "Make Unwrap cut along the selected edges.", |cx| mark(cx, Unwrapping::mark_seams))
        .needs(can_mark, NOTHING_TO_MARK),
    Action::new("Favour", "Make Unwrap give the selected polygons twice the texels along each side.", |cx| {
        mark(cx, Unwrapping::favour)
    })
    .needs(can_mark, NOTHING_TO_MARK),
    Action::new("Clear marks", "Forget the marked seams and the favoured polygons.", |cx| {
        cx.with_editor(|editor| {
            editor.unwrapping = Unwrapping { bitmaps: editor.unwrapping.bitmaps, ..Default::default() }
        })
    }),
];

const NOTHING_TO_MARK: &str = "Select something first, on a robot that is not too dense to unwrap.";

fn can_mark(cx: &PanelContext) -> bool {
    !cx.state().selection.is_empty() && !cx.state().is_dense()
}

fn mark(cx: &mut PanelContext, add_marks: fn(&mut Unwrapping, &State)) {
    cx.with_editor(move |editor| add_marks(&mut editor.unwrapping, editor.document.committed()));
    cx.view.settings.overlays.density = true;
}
