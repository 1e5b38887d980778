//! One polygon: its normal, and its corners in order.

use eframe::egui::{RichText, Ui};

use crate::edit::{ChunkRef, Item, ops};
use crate::geometry::polygon;
use crate::model::{PolygonId, limits};
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, theme};

pub fn show(cx: &mut PanelContext, ui: &mut Ui, at: ChunkRef, id: PolygonId) {
    let chunk = cx.state().robot[at].clone();

    let face = &chunk[id];
    let count = chunk[id].corners.len();
    let area = polygon::area_vector(&chunk.outline(face));
    let [x, y, z] = (area.normalize_or_zero() * 1e3).round().to_array().map(|value| value / 1e3 + 0.0);
    widgets::row(ui, "Normal", |ui| {
        ui.label(format!("{x}, {y}, {z}"));
        ui.label(RichText::new(format!("area {:.3}", area.length())).color(theme::WEAK));
    });
    let order: Option<Vec<usize>> = widgets::row(ui, "Order", |ui| {
        let turned = ui.button("Start at next").on_hover_text("Make corner 2 the first.").clicked();
        let reversed = ui.button("Reverse").on_hover_text("Go round the other way, which flips the normal.").clicked();
        (turned || reversed)
            .then(|| (0..count).map(|place| if turned { place + 1 } else { count - place } % count).collect())
    });
    if let Some(order) = order {
        cx.edit("Reorder corners", move |draft| ops::reorder_corners(draft, at, id, &order));
    }
    let is_textured = cx.state().robot[face.material].texture().is_some();
    for (place, &corner) in face.corners.iter().enumerate().take(limits::ENGINE_CORNERS) {
        let name = format!("Corner {}", place + 1);
        if let Some(to) = widgets::vector(ui, &name, chunk[corner.point]) {
            cx.adjust("Move corner", move |draft| ops::move_corner(draft, Item::Polygon(at, id), corner.point, to));
        }
    }
    if is_textured {
        ui.collapsing("Texture coordinates", |ui| {
            for (place, &corner) in face.corners.iter().enumerate().take(limits::ENGINE_CORNERS) {
                let name = format!("Corner {}", place + 1);
                let field = |ui: &mut Ui, axis: usize| {
                    widgets::number(ui, &format!("{name} {}", ["U", "V"][axis]), corner.uv[axis], 72.0, 0.005)
                };
                if let changed @ ([Some(_), _] | [_, Some(_)]) =
                    widgets::row(ui, &name, |ui| [0, 1].map(|axis| field(ui, axis)))
                {
                    let uv = glam::dvec2(changed[0].unwrap_or(corner.uv.x), changed[1].unwrap_or(corner.uv.y));
                    cx.adjust("Set texture coordinates", move |draft| ops::set_uv(draft, at, id, place, uv));
                }
            }
        });
    }
}
