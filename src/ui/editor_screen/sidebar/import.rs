//! The tab that shows what import decided about a download, and changes it.

use eframe::egui::{self, Id, Ui};
use glam::DVec3;

use super::{clips, guns};
use crate::edit::{Item, Level};
use crate::geometry::polygon;
use crate::import::{self, SceneObject};
use crate::model::Settings;
use crate::session::{Command, ImportChoices, Purpose};
use crate::ui::context::PanelContext;
use crate::ui::view_state::Tab;
use crate::ui::{actions, widgets};

/// No more objects than this are listed.
const MAX_OBJECTS: usize = 40;

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    let Some(reading) = cx.session.reading().cloned() else {
        ui.weak("The robot did not come from a scene.");
        return;
    };
    front(cx, ui, &reading);
    objects(cx, ui, &reading);
    poses(cx, ui, &reading);
    widgets::heading(ui, "Muzzles");
    guns::show(cx, ui);
    if actions::SHADE_FROM_MAPS.is_enabled(cx) {
        widgets::heading(ui, "Normal and occlusion maps");
        ui.horizontal(|ui| actions::SHADE_FROM_MAPS.button(cx, ui, actions::SHADE_FROM_MAPS.label));
    }
    colours(cx, ui);
}

fn reload_with(cx: &mut PanelContext, reading: &ImportChoices, step: &str, change: impl FnOnce(&mut Settings)) {
    let mut options = reading.options.clone();
    change(&mut options);
    cx.send(Command::ReloadWith(options.into(), step.into()));
}

fn front(cx: &mut PanelContext, ui: &mut Ui, reading: &ImportChoices) {
    widgets::heading(ui, "Facing");
    let turn = reading.decisions.turn_degrees.rem_euclid(360.0);
    let tip = reading.options.tip.unwrap_or(0.0);
    ui.weak(match (turn, tip) {
        (0.0, 0.0) => "As in the file.".into(),
        (_, 0.0) => format!("Turned by {turn:.0}°."),
        _ => format!("Tipped by {tip:.0}° and turned by {turn:.0}°."),
    });
    let id = Id::unique("awaits the front");
    let mut awaits_click = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    ui.horizontal_wrapped(|ui| {
        for (name, degrees) in [("Turn left", -90.0), ("Turn right", 90.0), ("Turn round", 180.0)] {
            if ui.button(name).clicked() {
                cx.send(Command::Turn(degrees));
            }
        }
        let button = ui.add(egui::Button::new("Click the front").selected(awaits_click));
        if button.clicked() {
            awaits_click = !awaits_click;
            cx.show_pose(None);
            cx.select(|state| {
                state.select([]);
                state.set_level(Level::Polygon);
            });
        } else if let Some(normal) = selected_normal(cx).filter(|_| awaits_click) {
            awaits_click = false;
            let in_file = import::orientation(turn, tip).transpose() * normal;
            reload_with(cx, reading, "Choose the front", |options| import::face_forward(options, in_file));
        }
    });
    if awaits_click {
        ui.label("Now click a face that should look at the player.");
    }
    ui.data_mut(|data| data.insert_temp(id, awaits_click));
}

fn selected_normal(cx: &PanelContext) -> Option<DVec3> {
    let Item::Polygon(at, face) = cx.state().selection.single()? else { return None };
    let chunk = &cx.state().robot[at.part].chunks[at.chunk.index()];
    polygon::area_vector(&chunk.outline(&chunk[face])).try_normalize()
}

fn objects(cx: &mut PanelContext, ui: &mut Ui, reading: &ImportChoices) {
    widgets::heading(ui, "Objects");
    let mut objects: Vec<&SceneObject> = reading.decisions.objects.iter().collect();
    // Rows keep their places when they are ticked, unless that would hide some that are left out.
    if objects.len() > MAX_OBJECTS {
        objects.sort_by_key(|object| object.left_out.is_none());
    }
    for SceneObject { name, left_out } in objects.iter().take(MAX_OBJECTS) {
        let mut is_kept = left_out.is_none();
        let label = left_out.map_or(format!("Keep {name}"), |extra| format!("Keep {name} ({})", extra.description()));
        if ui.checkbox(&mut is_kept, label).changed() {
            reload_with(cx, reading, "Choose the objects", |options| {
                options.skip.retain(|other| other != name);
                options.keep.retain(|other| other != name);
                let list = if is_kept { &mut options.keep } else { &mut options.skip };
                list.push(name.clone());
            });
        }
    }
    if objects.len() > MAX_OBJECTS {
        ui.weak(format!("And {} more.", objects.len() - MAX_OBJECTS));
    }
}

fn poses(cx: &mut PanelContext, ui: &mut Ui, reading: &ImportChoices) {
    if reading.clips.all.is_empty() {
        widgets::heading(ui, "Clips");
    }
    clips::show(cx, ui);
    for file in &reading.options.clip_files {
        let name = crate::report::plain(&file.file_name().unwrap_or_default().to_string_lossy());
        if ui.checkbox(&mut true, format!("Clips of {name}")).changed() {
            reload_with(cx, reading, "Remove clips", |options| {
                options.clip_files.retain(|other| other != file);
                // A chosen clip may have come from that file.
                options.clips.clear();
            });
        }
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button("Add clips from a file…").clicked() {
            cx.ask_for_path(Purpose::Clips);
        }
        let mut makes_poses = reading.options.make_poses;
        let help = "Make plausible poses wherever no clip suits one.";
        if ui.checkbox(&mut makes_poses, "Make poses").on_hover_text(help).changed() {
            reload_with(cx, reading, "Make poses", |options| options.make_poses = makes_poses);
        }
    });
}

fn colours(cx: &mut PanelContext, ui: &mut Ui) {
    widgets::heading(ui, "Lost colours");
    match cx.session.materials.looks().and_then(|looks| looks.lost_hues.as_ref()) {
        Some(problem) => {
            ui.label(&problem.message);
            if ui.button("Change them in Materials").clicked() {
                cx.view.tab = Tab::Materials;
            }
        }
        None if cx.session.games.has_game() => _ = ui.weak("None found."),
        None => _ = ui.weak("Choose the game's folder to see what its palette lacks."),
    }
}
