//! Chooses the clip of the linked glTF file that each pose is taken from.

use eframe::egui::{DragValue, Ui};

use crate::model::{ClipChoice, Pose};
use crate::session::Command;
use crate::ui::context::PanelContext;
use crate::ui::widgets;

const AUTOMATIC: &str = "Automatic";
pub const POSE_NAMES: [&str; 5] = ["Rest", "Alert", "Fire", "Recoil", "Flinch"];
const TIME_WIDTH: f32 = 56.0;

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    let Some(reading) = cx.session.reading().filter(|reading| !reading.clips.all.is_empty()).cloned() else { return };
    widgets::heading(ui, "Clips");
    for (pose, name) in Pose::ALL.into_iter().zip(POSE_NAMES) {
        let used = reading.clips.used.iter().find(|used| used.pose == pose);
        let is_chosen = reading.options.clips.iter().any(|choice| choice.pose == pose);
        let changed = widgets::row(ui, name, |ui| row(ui, pose, &reading.clips.all, used, is_chosen));
        if let Some(choice) = changed {
            let mut options = reading.options.clone();
            options.clips.retain(|other| other.pose != pose);
            options.clips.extend(choice);
            cx.send(Command::ReloadWith(options.into(), format!("Choose the {} clip", pose.name())));
            cx.show_pose(Some(pose));
        }
    }
}

/// Shows one pose's row. If the user changes it, returns the new choice, which is None for the automatic clip.
fn row(
    ui: &mut Ui,
    pose: Pose,
    clips: &[(String, f64)],
    used: Option<&ClipChoice>,
    is_chosen: bool,
) -> Option<Option<ClipChoice>> {
    let shown = match used {
        Some(used) if is_chosen => used.clip.clone(),
        Some(used) => format!("Auto: {}", crate::import::without_prefix(&used.clip)),
        None => AUTOMATIC.into(),
    };
    let names = std::iter::once(AUTOMATIC.into()).chain(clips.iter().map(|clip| clip.0.clone()));
    let width = ui.available_width() - TIME_WIDTH - ui.spacing().item_spacing.x;
    if let Some(place) = widgets::choose(ui, &format!("Clip for {}", pose.name()), &shown, width, names) {
        return Some(place.checked_sub(1).map(|clip| ClipChoice { pose, clip: clips[clip].0.clone(), seconds: None }));
    }
    // The file is read again for each change, so a drag counts only once it ends.
    let used = used?;
    let id = ui.scope_id().with(pose);
    let mut seconds = ui.data(|data| data.get_temp(id)).or(used.seconds)?;
    let length = clips.iter().find(|clip| clip.0 == used.clip)?.1;
    let field = DragValue::new(&mut seconds).range(0.0..=length).clamp_existing_to_range(false);
    let field = field.speed(0.01).fixed_decimals(2).suffix(" s").update_while_editing(false);
    let field = ui.add_sized([TIME_WIDTH, 22.0], field).accessible_name(format!("Time for {}", pose.name()));
    ui.data_mut(|data| if field.dragged() { _ = data.insert_temp(id, seconds) } else { data.remove::<f64>(id) });
    let is_done = field.drag_stopped() || field.changed() && !field.dragged();
    is_done.then(|| Some(ClipChoice { seconds: Some(seconds), ..used.clone() }))
}
