//! The dialog that fits a robot: its choices, and the source beside the result.

use std::time::Duration;

use eframe::egui::{self, Align2, FontId, Sense, Ui, Vec2, vec2};
use glam::dvec2;

use super::layout;
use crate::fit;
use crate::game::Preview;
use crate::geometry::Camera;
use crate::model::{Robot, limits};
use crate::report::Severity;
use crate::session::{Command, FitChoices, FitPreview, FitState};
use crate::ui::cameras::ORBIT_RADIANS_PER_POINT;
use crate::ui::context::PanelContext;
use crate::ui::graphics::RobotPicture;
use crate::ui::widgets::{self, theme};

const PICTURE: Vec2 = vec2(406.0, 280.0);

pub struct FitDialog {
    /// The choices as they are on screen. While a slider is dragged, they are ahead of the fit.
    options: FitChoices,
    source: RobotPicture,
    /// The picture of the finished fit, and the options that gave it.
    result: Option<(FitChoices, RobotPicture)>,
    /// The picture of the rough shape that is shown until then, and its points.
    draft: Option<(usize, RobotPicture)>,
    camera: Camera,
}

fn robot_picture(cx: &PanelContext, robot: &Robot, preview: Preview) -> RobotPicture {
    let size = [PICTURE.x, PICTURE.y].map(|side| (side * cx.egui.pixels_per_point()) as u32);
    cx.view.graphics.robot_picture(robot, &cx.session.games.shown.show(robot, preview), size)
}

impl FitDialog {
    pub fn new(cx: &PanelContext, preview: &FitPreview) -> Self {
        let robot = &cx.state().robot;
        Self {
            options: preview.options.clone(),
            source: robot_picture(cx, robot, Preview::Modelled),
            result: None,
            draft: None,
            camera: Camera::default().fitting(robot.points(), f64::from(PICTURE.x / PICTURE.y)),
        }
    }

    pub fn show(&mut self, cx: &mut PanelContext, ui: &mut Ui, preview: &FitPreview) {
        layout::title(ui, "Fit to the engine");
        self.pictures(cx, ui, preview);
        self.choices(&cx.state().robot, ui);
        let is_current = self.options == preview.options;
        if !is_current && !ui.input(|input| input.pointer.any_down()) {
            cx.send(Command::Refit(self.options.clone()));
        }
        ui.allocate_ui(vec2(ui.available_width(), 40.0), |ui| {
            ui.set_min_height(40.0);
            if is_current {
                Self::outcome(ui, &preview.state);
            } else {
                ui.weak("The draft is rougher than the fit, which starts when you let go.");
            }
        });
        let names: &[&str] = if is_current && preview.usable().is_some() { &["Apply", "Cancel"] } else { &["Cancel"] };
        if let Some(clicked) = layout::buttons(ui, names) {
            cx.send(if names[clicked] == "Apply" { Command::Accept } else { Command::Dismiss });
        }
    }

    fn pictures(&mut self, cx: &PanelContext, ui: &mut Ui, preview: &FitPreview) {
        self.result.take_if(|(options, _)| *options != preview.options);
        let look = if preview.is_baked() {
            Preview::Hxm { dither: cx.state().robot.settings.dithers() }
        } else {
            Preview::Modelled
        };
        let result = preview.fitted().filter(|_| self.options == preview.options).map(|fitted| {
            let (_, picture) =
                self.result.get_or_insert_with(|| (preview.options.clone(), robot_picture(cx, &fitted.robot, look)));
            let has_palette = preview.is_baked() && cx.session.games.has_game();
            let colours = if has_palette { ", in the game's palette" } else { "" };
            (format!("Result: {} points{colours}", fitted.robot.points().count()), picture)
        });
        let result = result.or_else(|| {
            let draft = preview.draft(&cx.state().robot, &self.options)?;
            let points = draft.points().count();
            self.draft.take_if(|(drawn, _)| *drawn != points);
            let (_, picture) = self.draft.get_or_insert_with(|| (points, robot_picture(cx, draft, Preview::Modelled)));
            Some((format!("Draft of {points} points"), picture))
        });
        let source = (format!("Source: {} points", cx.state().robot.points().count()), &mut self.source);
        ui.horizontal(|ui| {
            for (name, shown) in [("Source", Some(source)), ("Result", result)] {
                let (rect, response) = ui.allocate_exact_size(PICTURE, Sense::drag());
                ui.painter().rect_filled(rect, 5.0, theme::CARD);
                let name = shown.as_ref().map_or(name.into(), |(caption, _)| caption.clone());
                if let Some((caption, robot_picture)) = shown {
                    egui::Image::new((cx.view.graphics.draw(robot_picture, self.camera), PICTURE))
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
                response.accessible_name(&name).on_hover_text("Drag to turn both.");
            }
        });
    }

    fn choices(&mut self, robot: &Robot, ui: &mut Ui) {
        let options = &mut self.options;
        ui.add_space(4.0);
        widgets::row(ui, "Points", |ui| {
            ui.spacing_mut().slider_width = 420.0;
            ui.add(
                egui::Slider::new(&mut options.points, fit::FEWEST_POINTS..=limits::POINTS)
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

    fn outcome(ui: &mut Ui, state: &FitState) {
        match state {
            FitState::Running(job) => {
                ui.ctx().request_repaint_after(Duration::from_millis(100));
                let (stage, share) = job.stage().unwrap_or_default();
                ui.weak(stage);
                ui.add(egui::ProgressBar::new(share).desired_height(8.0)).accessible_name("Fitting");
            }
            FitState::Done(fitted) => match fitted.problems.first() {
                None => _ = ui.label("The robot fits already, so its shape stays as it is."),
                Some(problem) if problem.severity == Severity::Note => _ = ui.label(&problem.message),
                Some(problem) => _ = ui.colored_label(theme::severity(problem.severity), &problem.message),
            },
            FitState::Failed => _ = ui.label("That failed through a fault in Matcen. The robot is unchanged."),
        }
    }
}
