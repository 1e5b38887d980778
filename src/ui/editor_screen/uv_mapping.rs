//! A repeating texture in the window, as the UV editor shows it.

use eframe::egui::{self, Color32, Painter, Pos2, Rect, Response, Stroke, Ui, pos2, vec2};
use glam::{DVec2, dvec2};

use crate::model::limits;

pub const TEXELS: f64 = limits::BITMAP_SIZE as f64;

/// Converts between texture coordinates and positions in the window.
#[derive(Clone, Copy)]
pub struct UvMapping {
    pub rect: Rect,
    pub centre: DVec2,
    pub zoom: f64,
}

impl UvMapping {
    pub fn place(&self, uv: DVec2) -> Pos2 {
        let offset = (uv - self.centre) * self.zoom;
        self.rect.center() + vec2(offset.x as f32, offset.y as f32)
    }

    pub fn uv(&self, place: Pos2) -> DVec2 {
        let offset = place - self.rect.center();
        self.centre + dvec2(offset.x.into(), offset.y.into()) / self.zoom
    }

    /// Zooms about the pointer.
    pub fn zoom_by_wheel(&mut self, ui: &Ui, response: &Response) {
        if let Some(place) = response.hover_pos() {
            let anchor = self.uv(place);
            let factor = ui.input(|input| (input.smooth_scroll_delta().y * 0.003).exp() * input.zoom_delta());
            self.zoom = (self.zoom * f64::from(factor)).clamp(1.0, 20_000.0);
            self.centre += anchor - self.uv(place);
        }
    }
}

/// Draws the texture, at a `brightness` out of 255, with the borders of its texels and repetitions.
pub fn background(painter: &Painter, mapping: UvMapping, texture: egui::TextureId, brightness: u8) {
    let [min, max] = [mapping.rect.min, mapping.rect.max].map(|place| mapping.uv(place));
    let span = Rect::from_min_max(pos2(min.x as f32, min.y as f32), pos2(max.x as f32, max.y as f32));
    painter.image(texture, mapping.rect, span, Color32::from_gray(brightness));
    for (step, alpha) in [(1.0 / TEXELS, 30), (1.0, 150)].into_iter().filter(|(step, _)| step * mapping.zoom >= 9.0) {
        let lines =
            |axis: usize| ((min[axis] / step).ceil() as i64..=(max[axis] / step) as i64).map(move |n| n as f64 * step);
        let stroke = Stroke::new(1.0, Color32::from_black_alpha(alpha));
        lines(0).for_each(|u| _ = painter.vline(mapping.place(DVec2::splat(u)).x, mapping.rect.y_range(), stroke));
        lines(1).for_each(|v| _ = painter.hline(mapping.rect.x_range(), mapping.place(DVec2::splat(v)).y, stroke));
    }
}
