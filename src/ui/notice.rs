//! A line that is shown over the views for a few seconds.

use std::time::Duration;

use eframe::egui::{self, Align2, Color32, Id, Mesh, Pos2, Shape, Stroke, vec2};
use glam::DVec3;

use super::context::PanelContext;
use super::widgets::icons::Icon;
use super::widgets::{self, theme};
use crate::edit::Revision;
use crate::geometry::polygon;
use crate::report::Severity;

pub struct Notice {
    pub severity: Severity,
    pub text: String,
    pub since: f64,
    /// For a refused edit, the revision of the robot, and the outlines of its polygons that are in the way.
    pub in_the_way: Option<(Revision, Vec<Vec<DVec3>>)>,
}

impl Notice {
    pub fn new(severity: Severity, text: String, context: &egui::Context) -> Self {
        Self { severity, text, since: context.time(), in_the_way: None }
    }

    /// Shows the notice, and returns false once its time is up.
    pub fn show(&self, cx: &PanelContext) -> bool {
        let seconds = 2.0 + self.text.len() as f64 / 20.0 - (cx.egui.time() - self.since);
        if seconds <= 0.0 {
            return false;
        }
        cx.egui.request_repaint_after(Duration::from_secs_f64(seconds));
        self.mark_polygons(cx);
        let over = if !cx.is_editing() { cx.egui.content_rect() } else { cx.view.cameras.area };
        let area = egui::Area::new(Id::unique("notice"))
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(over.center_bottom() - vec2(0.0, 14.0));
        area.interactable(false).fade_in(false).show(cx.egui, |ui| {
            theme::frame(theme::BAR, 12, 8).corner_radius(6).stroke((1.0, theme::HOVER)).show(ui, |ui| {
                ui.set_max_width(over.width() * 0.8);
                ui.horizontal_top(|ui| {
                    widgets::icon(ui, Icon::of(self.severity), theme::severity(self.severity));
                    ui.add(egui::Label::new(&self.text).wrap());
                });
            });
        });
        true
    }

    /// Marks the polygons that are in the way in every view. They show through the robot, since they may be at its back.
    fn mark_polygons(&self, cx: &PanelContext) {
        let editor = &cx.session.editor;
        let is_current = |revision: Revision| revision == editor.document.committed_revision() && editor.is_as_built();
        let Some((_, outlines)) = self.in_the_way.as_ref().filter(|it| is_current(it.0) && cx.is_editing()) else {
            return;
        };
        for slot in &cx.view.cameras.slots[cx.view.cameras.shown()] {
            let painter = cx.egui.layer_painter(egui::LayerId::background()).with_clip_rect(slot.rect);
            let in_window = |corner: &DVec3| Some(slot.to_window(slot.view().project(*corner)?));
            for path in outlines.iter().filter_map(|outline| outline.iter().map(in_window).collect::<Option<Vec<_>>>())
            {
                // Each edge is drawn alone, because the joins of a sliver's outline would reach far beyond it.
                let edges = Vec::from_iter(polygon::edges(&path).map(<[Pos2; 2]>::from));
                let mut fill = Mesh::default();
                path.iter().for_each(|&corner| fill.colored_vertex(corner, theme::IN_THE_WAY.gamma_multiply(0.45)));
                fill.indices.extend(polygon::fan(path.len()).flatten().map(|corner| corner as u32));
                painter.add(fill);
                for stroke in [Stroke::new(5.0, Color32::WHITE), Stroke::new(3.0, theme::IN_THE_WAY)] {
                    painter.extend(edges.iter().map(|&ends| Shape::line_segment(ends, stroke)));
                }
            }
        }
    }
}
