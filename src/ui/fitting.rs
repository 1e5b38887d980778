//! The dialog that fits a robot: its choices, and the source beside the result.

use eframe::egui::{self, Align2, FontId, Sense, Ui, Vec2, vec2};
use glam::dvec2;

use super::app::App;
use super::dialogs::{self, Dialog};
use super::viewport::{ORBIT_RADIANS_PER_POINT, Portrait};
use super::{theme, widgets};
use crate::edit::{Job, Poll, ops};
use crate::fit::{self, Fitted};
use crate::game::Preview;
use crate::geometry::Camera;
use crate::model::{Robot, limits};
use crate::report::{Cancelled, Severity};

const PICTURE: Vec2 = vec2(406.0, 280.0);
/// Fewer points than this make no robot.
const FEWEST_POINTS: usize = 40;
const NAME: &str = "Fit to the engine";

/// How the fit for the dialog's choices stands.
enum Stage {
    Running(Job<Result<Fitted, Cancelled>>),
    Done(Box<(Fitted, Portrait)>),
    Failed,
}

pub struct FitDialog {
    options: fit::Options,
    /// The choices that were last started, and what has come of them.
    attempt: Option<(fit::Options, Stage)>,
    source: Portrait,
    camera: Camera,
}

impl App {
    pub(super) fn show_fit_dialog(&mut self) {
        self.editor.cancel();
        let robot = &self.state().robot;
        let points = robot.point_budget.unwrap_or(limits::POINTS);
        self.dialog = Some(Dialog::Fit(Box::new(FitDialog {
            options: fit::Options { points, check: self.session.checks, ..Default::default() },
            attempt: None,
            source: self.portrait(robot, Preview::Modelled),
            camera: Camera::default().fitting(robot.points(), f64::from(PICTURE.x / PICTURE.y)),
        })));
    }

    fn portrait(&self, robot: &Robot, preview: Preview) -> Portrait {
        let size = [PICTURE.x, PICTURE.y].map(|side| (side * self.context.pixels_per_point()) as u32);
        self.graphics.portrait(robot, &self.session.games.shown.show(robot, preview), size)
    }
}

impl FitDialog {
    pub fn is_busy(&self) -> bool {
        matches!(self.attempt, None | Some((_, Stage::Running(_))))
    }

    /// Returns whether it closes. Closing it stops the work.
    pub fn show(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        dialogs::title(ui, NAME);
        self.pictures(app, ui);
        self.choices(&app.state().robot, ui);
        self.follow(app, ui);
        ui.allocate_ui(vec2(ui.available_width(), 40.0), |ui| {
            ui.set_min_height(40.0);
            self.outcome(ui);
        });
        let done = self.attempt.as_ref().and_then(|(options, stage)| match stage {
            Stage::Done(done) if *options == self.options => Some(&done.0),
            _ => None,
        });
        let fitted = done.filter(|fitted| fitted.problems.iter().all(|problem| problem.severity < Severity::Error));
        match (dialogs::buttons(ui, &[&["Apply"][..fitted.iter().len()], &["Cancel"]].concat()), fitted) {
            (Some(0), Some(fitted)) => {
                app.edit(NAME, |draft| ops::take_fitted(draft, fitted.clone()));
                app.editor.notes.clone_from(&fitted.problems);
                true
            }
            (choice, _) => choice.is_some(),
        }
    }

    /// Takes a finished fit, and starts another once the pointer has let go of new choices.
    fn follow(&mut self, app: &App, ui: &Ui) {
        if let Some((_, stage)) = &mut self.attempt
            && let Stage::Running(job) = stage
        {
            match job.poll() {
                Poll::Running => ui.ctx().request_repaint_after(std::time::Duration::from_millis(100)),
                Poll::Done(Ok(fitted)) => {
                    let is_baked = fitted.unlikeness.is_some() && self.options.bitmaps > 0;
                    let preview = if is_baked {
                        Preview::Hxm { dither: app.session.destination.dither }
                    } else {
                        Preview::Modelled
                    };
                    let portrait = app.portrait(&fitted.robot, preview);
                    *stage = Stage::Done(Box::new((fitted, portrait)));
                    ui.ctx().request_repaint();
                }
                Poll::Done(Err(Cancelled)) | Poll::Failed => *stage = Stage::Failed,
            }
        }
        if self.attempt.as_ref().is_none_or(|it| it.0 != self.options) && !ui.input(|input| input.pointer.any_down()) {
            let robot = app.state().robot.clone();
            let options = self.options.clone();
            let job = Job::start(&app.waker, move |progress| fit::fit(&robot, &options, progress));
            self.attempt = Some((self.options.clone(), Stage::Running(job)));
        }
    }

    fn pictures(&mut self, app: &App, ui: &mut Ui) {
        let result = match &mut self.attempt {
            Some((_, Stage::Done(done))) => {
                Some((format!("Result: {} points", done.0.robot.points().count()), &mut done.1))
            }
            _ => None,
        };
        let source = (format!("Source: {} points", app.state().robot.points().count()), &mut self.source);
        ui.horizontal(|ui| {
            for (name, shown) in [("Source", Some(source)), ("Result", result)] {
                let (rect, response) = ui.allocate_exact_size(PICTURE, Sense::drag());
                ui.painter().rect_filled(rect, 5.0, theme::CARD);
                if let Some((caption, portrait)) = shown {
                    egui::Image::new((app.graphics.draw(portrait, self.camera), PICTURE))
                        .corner_radius(5)
                        .paint_at(ui, rect);
                    ui.painter().text(
                        rect.min + vec2(8.0, 6.0),
                        Align2::LEFT_TOP,
                        caption,
                        FontId::proportional(13.0),
                        theme::TEXT,
                    );
                }
                if response.dragged() {
                    let travel = response.drag_delta();
                    self.camera.orbit(dvec2(travel.x.into(), travel.y.into()) * ORBIT_RADIANS_PER_POINT);
                }
                response.accessible_name(name).on_hover_text("Drag to turn both.");
            }
        });
    }

    fn choices(&mut self, robot: &Robot, ui: &mut Ui) {
        let options = &mut self.options;
        ui.add_space(4.0);
        widgets::row(ui, "Points", |ui| {
            ui.spacing_mut().slider_width = 420.0;
            ui.add(
                egui::Slider::new(&mut options.points, FEWEST_POINTS..=limits::POINTS)
                    .update_while_editing(false)
                    .text("at most, with cuts"),
            );
        });
        widgets::row(ui, "Colours", |ui| {
            let mut bakes = options.bitmaps > 0;
            ui.checkbox(&mut bakes, "Bake into bitmaps")
                .on_hover_text("Leave this off for a POL or POF, which hold none.");
            options.bitmaps = if bakes { fit::BITMAPS } else { 0 };
        });
        widgets::row(ui, "Protect", |ui| {
            ui.horizontal_wrapped(|ui| {
                for (id, part) in robot.numbered_submodels().take(limits::SUBMODELS) {
                    let mut is_protected = options.protected.contains(&id);
                    if ui
                        .checkbox(&mut is_protected, &part.name)
                        .on_hover_text("The other parts give up their points first.")
                        .changed()
                    {
                        options.protected.retain(|&other| other != id);
                        options.protected.extend(is_protected.then_some(id));
                    }
                }
            })
        });
    }

    fn outcome(&self, ui: &mut Ui) {
        match self.attempt.as_ref().map(|attempt| &attempt.1) {
            None => {}
            Some(Stage::Running(job)) => {
                let (stage, share) = job.stage().unwrap_or_default();
                ui.weak(stage);
                ui.add(egui::ProgressBar::new(share).desired_height(8.0)).accessible_name("Fitting");
            }
            Some(Stage::Done(done)) => match done.0.problems.first() {
                None => _ = ui.label("The robot fits already, so its shape stays as it is."),
                Some(problem) if problem.severity == Severity::Note => _ = ui.label(&problem.message),
                Some(problem) => _ = ui.colored_label(theme::severity(problem.severity), &problem.message),
            },
            Some(Stage::Failed) => _ = ui.label("That failed through a fault in Matcen. The robot is unchanged."),
        }
    }
}
