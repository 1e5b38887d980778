//! The tabs for what makes a model a robot: its poses, its guns and its statistics.

mod clips;
pub mod guns;
pub mod poses;
pub mod stats;

use eframe::egui::Ui;

use super::app::App;
use super::sidebar::Tab;
use super::theme;
use crate::edit::{Item, Playback, Sequence, Show};
use crate::geometry::Bounds;
use crate::render::Mode;

/// The longest step of a playback, so that a late frame skips no pose.
const LONGEST_STEP_SECONDS: f32 = 0.1;
const SLOW_MOTION: f64 = 0.2;

/// What the tabs remember.
#[derive(Debug, Default)]
pub struct Rig {
    /// The typed sequence. While it is empty, the game's own cycle is played.
    pub sequence: String,
    pub is_slow: bool,
}

impl App {
    /// Plays the typed sequence, or says what is wrong with it.
    pub(super) fn play_poses(&mut self) {
        let typed = self.rig.sequence.trim();
        match if typed.is_empty() { Ok(Sequence::cycle()) } else { typed.parse() } {
            Ok(sequence) => self.editor.play(Show::Poses(sequence)),
            Err(_) => self.editor.playback = None,
        }
        self.tab = Tab::Poses;
    }

    /// Breaks the robot apart, in a mode that draws the compiled debris.
    pub(super) fn play_debris(&mut self) {
        self.editor.play(Show::Debris);
        if !self.mode.is_compiled() {
            self.mode = Mode::Game;
        }
        let bounds = self.state().robot.bounds();
        let reach = self.facts.radius * Playback::DEBRIS_REACH / 3.0;
        self.views.frame(Bounds { min: bounds.min - reach, max: bounds.max + reach });
        self.tab = Tab::Poses;
    }

    /// Moves a playback on by one frame, and settles whether guns are shown.
    pub(super) fn follow_rig(&mut self) {
        let has_gun = self.editor.state().selection.iter().take(1).any(|item| matches!(item, Item::Gun(..)));
        self.editor.shows_guns = self.settings.overlays.guns || self.tab == Tab::Guns || has_gun;
        if let Some(playback) = self.editor.playback.as_mut().filter(|it| !it.is_paused && self.dialog.is_none()) {
            let step = f64::from(self.context.input(|input| input.stable_dt).min(LONGEST_STEP_SECONDS));
            playback.advance(self.editor.document.robot(), if self.rig.is_slow { step * SLOW_MOTION } else { step });
            self.context.request_repaint();
        }
    }
}

/// Warns of poses that the game would never play, and offers the gun that they need.
fn offer_gun(app: &mut App, ui: &mut Ui) {
    let robot = &app.state().robot;
    if robot.guns.is_empty() && robot.skeleton().is_animated() {
        ui.horizontal(|ui| {
            super::actions::ARM.button(app, ui, "Add a gun");
            ui.colored_label(theme::WARNING, "Without one it never moves.");
        });
    }
}
