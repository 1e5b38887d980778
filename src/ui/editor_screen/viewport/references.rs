//! Reference images: adding one, and showing them in the straight views.

use std::sync::Arc;

use eframe::egui::{self, Color32, Painter, Rect, TextureHandle, pos2};
use image::RgbaImage;

use crate::geometry::Aspect;
use crate::model::Reference;
use crate::session::shrink_reference;
use crate::ui::context::PanelContext;
use crate::ui::view_state::Tab;

/// The least height of a new reference image, which is that of a usual robot.
const USUAL_HEIGHT: f64 = 8.0;

/// The reference images that have been uploaded to the GPU.
#[derive(Default)]
pub struct UploadedReferences(Vec<(Arc<RgbaImage>, TextureHandle)>);

/// Puts an image in the straight view that is shown, or else in the front view.
pub fn add_reference(cx: &mut PanelContext, image: Arc<RgbaImage>) {
    let aspect = cx.view.cameras.active().camera.aspect().unwrap_or(Aspect::Front);
    let bounds = cx.state().robot.bounds();
    let width = bounds.size().max_element().max(USUAL_HEIGHT) * f64::from(image.width()) / f64::from(image.height());
    cx.edit("Add reference image", move |draft| {
        draft.robot.references.push(Reference { aspect, image, centre: bounds.centre(), width, opacity: 0.4 });
        draft.select([]);
        Ok(())
    });
    cx.view.cameras.face(aspect);
    cx.view.tab = Tab::Inspector;
}

pub fn paint(
    cx: &PanelContext,
    UploadedReferences(uploaded): &mut UploadedReferences,
    painter: &Painter,
    index: usize,
) {
    let slot = &cx.view.cameras.slots[index];

    let references = &cx.session.editor.state().robot.references;
    uploaded.retain(|known| references.iter().any(|it| Arc::ptr_eq(&it.image, &known.0)));
    for reference in
        references.iter().filter(|it| it.is_seen_by(&slot.camera) && !cx.view.settings.overlays.hide_references)
    {
        let known = uploaded.iter().position(|known| Arc::ptr_eq(&known.0, &reference.image)).unwrap_or_else(|| {
            let image = shrink_reference(RgbaImage::clone(&reference.image));
            let image =
                egui::ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image);
            uploaded
                .push((reference.image.clone(), painter.ctx().load_texture("reference", image, Default::default())));
            uploaded.len() - 1
        });
        let [Some(from), Some(to)] = reference.corners().map(|it| slot.view().project(it).map(|it| slot.to_window(it)))
        else {
            continue;
        };
        // Seen from the other side, the corners swap on the screen, so the image is mirrored to match.
        let start = pos2(f32::from(from.x > to.x), f32::from(from.y > to.y));
        let uv = Rect { min: start, max: pos2(1.0 - start.x, 1.0 - start.y) };
        painter.image(
            uploaded[known].1.id(),
            Rect::from_two_pos(from, to),
            uv,
            Color32::WHITE.gamma_multiply(reference.opacity as f32),
        );
    }
}
