//! The tab that poses joints, and plays poses and debris.

use eframe::egui::{self, Key, RichText, Ui, vec2};

use super::{clips, guns};
use crate::edit::{Animation, Item, Sequence, ops};
use crate::model::{Angles, Pose, SubmodelId};
use crate::ui::actions;
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, choose_submodel, theme};

/// Each angle's name and its index in [`Angles::to_array`], in the order of the axes that they turn about.
const ANGLES: [(&str, usize); 3] = [("Pitch", 0), ("Heading", 2), ("Bank", 1)];

pub fn show(cx: &mut PanelContext, ui: &mut Ui) {
    ui.add_space(2.0);
    if cx.state().robot.submodels.len() < 2 {
        ui.weak(
            "Poses turn submodels, and this robot is one piece. Select chunks and press Ctrl+G to make a submodel.",
        );
        return clips::show(cx, ui);
    }
    strip(cx, ui);
    match cx.session.editor.pose {
        // The joint's fields stay during a playback, disabled, so that the Pause button does not move from where Run
        // was.
        Some(pose) => _ = ui.add_enabled_ui(cx.session.editor.playback.is_none(), |ui| joint(cx, ui, pose)),
        None => _ = ui.weak("Choose a pose to turn its joints."),
    }
    guns::offer_gun(cx, ui);
    widgets::heading(ui, "Playback");
    sequence(cx, ui);
    transport(cx, ui);
    clips::show(cx, ui);
}

/// The poses in a row. During a playback, the one that the robot is turning to is lit.
fn strip(cx: &mut PanelContext, ui: &mut Ui) {
    let playing = cx.session.editor.playback.as_ref().map(|playback| playback.pose(&cx.state().robot));
    let lit = playing.unwrap_or(cx.session.editor.pose).map_or(0, |pose| pose.index() + 1);
    theme::frame(theme::CARD, 0, 0).corner_radius(4).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 2.0;
            let size = vec2((ui.available_width() / actions::POSES.len() as f32).floor(), 24.0);
            for (place, (name, action)) in
                std::iter::once("Built").chain(clips::POSE_NAMES).zip(actions::POSES).enumerate()
            {
                let button = ui.add_sized(size, egui::Button::selectable(place == lit, name));
                if button.on_hover_text(action.help).clicked() {
                    action.run(cx);
                }
            }
        });
    });
}

fn joint(cx: &mut PanelContext, ui: &mut Ui, pose: Pose) {
    let part = cx.state().active;
    if let Some(part) = widgets::row(ui, "Joint", |ui| choose_submodel(&cx.state().robot, ui, "Joint", part)) {
        cx.select(move |state| state.select([Item::Submodel(part)]));
    }
    if part == SubmodelId::ROOT {
        ui.weak("The root never turns. Click another submodel.");
    } else {
        angles(cx, ui, pose, part);
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.menu_button("Copy to", |ui| actions::menu(cx, ui, &[actions::POSE_COPIES]));
        actions::MIRROR_POSE.button(cx, ui, "Mirror");
        actions::MIRROR_LIMB.button(cx, ui, "To other side");
        actions::CLEAR_POSE.button(cx, ui, "Clear");
    });
}

fn angles(cx: &mut PanelContext, ui: &mut Ui, pose: Pose, part: SubmodelId) {
    // The fields follow a drag of the gizmo. They do not follow their own preview, which would feed back into the drag.
    let robot = if cx.session.editor.tool().is_some() { &cx.session.editor.state().robot } else { &cx.state().robot };
    let mut radians = robot[part].joint.poses[pose.index()].to_radians();
    ui.columns(ANGLES.len(), |columns| {
        for ((ui, (name, place)), colour) in columns.iter_mut().zip(ANGLES).zip(theme::AXES) {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(RichText::new(format!("{name} °")).small().color(colour));
            // Two decimals are all that the game's angles hold.
            let degrees = (radians[place].to_degrees() * 100.0).round() / 100.0;
            if let Some(degrees) = widgets::number(ui, name, degrees, ui.available_width(), 0.5) {
                radians[place] = (degrees % 360.0).to_radians();
                cx.adjust("Pose joint", move |draft| ops::set_angles(draft, pose, part, Angles::from_radians(radians)));
            }
        }
    });
}

fn sequence(cx: &mut PanelContext, ui: &mut Ui) {
    let field = egui::TextEdit::singleline(&mut cx.view.sequence).hint_text("The game's cycle, or: alert 300ms fire");
    let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Sequence");
    let is_typing = field.has_focus();
    if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        actions::play_sequence(cx);
    } else if field.changed() {
        // A playback of the old sequence must not go on once its text has changed.
        cx.with_editor(|editor| editor.playback = None);
    }
    field.on_hover_text("Poses and waits, such as: alert 300ms fire 100ms recoil. Enter plays them.");
    let typed = cx.view.sequence.trim();
    if let Some(error) = typed.parse::<Sequence>().err().filter(|_| !typed.is_empty()) {
        ui.colored_label(if is_typing { theme::WEAK } else { theme::ERROR }, error.to_string());
    }
}

fn transport(cx: &mut PanelContext, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let is_running = cx.session.editor.playback.as_ref().is_some_and(|playback| !playback.is_paused);
        actions::PLAY_POSES.button(cx, ui, if is_running { "Pause" } else { "Run" });
        actions::STOP.button(cx, ui, "Stop");
        actions::DEBRIS.button(cx, ui, "Debris");
        actions::SLOW_MOTION.button(cx, ui, "Slow motion");
    });
    let Some(playback) = &cx.session.editor.playback else { return };
    let length = playback.length(cx.session.editor.document.robot());
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 52.0;
        let mut seconds = playback.seconds;
        let slider = egui::Slider::new(&mut seconds, 0.0..=length).show_value(false).trailing_fill(true);
        let slider = ui.add(slider.smart_aim(false)).accessible_name("Time");
        let is_held = slider.is_pointer_button_down_on() || slider.drag_stopped() || slider.clicked();
        if is_held || slider.changed() {
            cx.with_editor(move |editor| {
                if let Some(playback) = &mut editor.playback {
                    playback.seconds = seconds;
                    playback.is_paused |= is_held;
                }
            });
        }
        ui.weak(format!("{:.2} s", playback.seconds));
    });
    if playback.animation == Animation::Debris {
        ui.weak("Each submodel is drawn alone, from its own entry in the compiled model.");
    }
}
