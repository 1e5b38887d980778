//! Reference images: adding one, showing them in the straight views, and their fields in the inspector.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, Color32, Painter, Rect, TextureHandle, Ui, pos2};
use image::{DynamicImage, RgbaImage};

use crate::format::{disk, picture};
use crate::geometry::Aspect;
use crate::geometry::tolerance::FURTHEST;
use crate::model::Reference;
use crate::ui::app::App;
use crate::ui::widgets;

/// Every adapter takes a texture of this side, and a larger image would only slow each save.
const LONGEST_SIDE: u32 = 2048;
/// The height of a new one beside an empty robot: that of a usual robot.
const USUAL_HEIGHT: f64 = 8.0;

/// The images that are with the graphics driver.
#[derive(Default)]
pub struct Uploaded(Vec<(Arc<RgbaImage>, TextureHandle)>);

fn shrunk(image: RgbaImage) -> RgbaImage {
    if image.width().max(image.height()) <= LONGEST_SIDE {
        return image;
    }
    DynamicImage::from(image).thumbnail(LONGEST_SIDE, LONGEST_SIDE).into_rgba8()
}

impl App {
    /// Reads an image, and puts it in the straight view that is shown, or else in the front view.
    pub(in crate::ui) fn load_reference(&mut self, path: PathBuf) {
        self.in_background(&format!("Reading {}", crate::session::name_of(&path)), move |_| {
            let image = disk::read(&path).map_err(|error| error.to_string()).and_then(|bytes| picture::read(&bytes));
            let image = image.map(shrunk);
            move |app: &mut App| match image {
                Ok(image) => add(app, image),
                Err(reason) => {
                    app.show_message(format!("{} cannot be used", crate::session::name_of(&path)), reason, Vec::new())
                }
            }
        });
    }
}

fn add(app: &mut App, image: RgbaImage) {
    let aspect = app.views.active().camera.aspect().unwrap_or(Aspect::Front);
    let bounds = app.state().robot.bounds();
    let width = bounds.size().max_element().max(USUAL_HEIGHT) * f64::from(image.width()) / f64::from(image.height());
    app.edit("Add reference image", |draft| {
        draft.robot.references.push(Reference {
            aspect,
            image: image.into(),
            centre: bounds.centre(),
            width,
            opacity: 0.4,
        });
        draft.select([]);
        Ok(())
    });
    app.views.face(aspect);
    app.tab = crate::ui::sidebar::Tab::Inspector;
}

pub fn paint(app: &mut App, painter: &Painter, index: usize) {
    let slot = &app.views.slots[index];
    let uploaded = &mut app.graphics.references.0;
    let references = &app.editor.state().robot.references;
    uploaded.retain(|known| references.iter().any(|it| Arc::ptr_eq(&it.image, &known.0)));
    for reference in
        references.iter().filter(|it| it.is_seen_by(&slot.camera) && !app.settings.overlays.hide_references)
    {
        let known = uploaded.iter().position(|known| Arc::ptr_eq(&known.0, &reference.image)).unwrap_or_else(|| {
            let image = shrunk(RgbaImage::clone(&reference.image));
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
        // From the other side the corners change places, and so must the image's.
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

/// The fields of each image, while nothing is selected.
pub fn inspect(app: &mut App, ui: &mut Ui) {
    if !app.state().selection.is_empty() {
        return;
    }
    for (index, old) in app.state().robot.references.clone().into_iter().enumerate() {
        let mut new = old.clone();
        let is_removed = ui.push_id(index, |ui| {
            widgets::heading(ui, &format!("Reference image: {:?}", old.aspect));
            new.centre =
                widgets::vector(ui, "Middle", old.centre).filter(|it| it.length() < FURTHEST).unwrap_or(old.centre);
            let width = widgets::row(ui, "Width", |ui| widgets::number(ui, "Width", old.width, 72.0, 0.02));
            new.width = width.filter(|&width| width > 0.0 && width < FURTHEST).unwrap_or(old.width);
            widgets::row(ui, "Opacity", |ui| {
                new.opacity =
                    widgets::number(ui, "Opacity", old.opacity, 72.0, 0.005).unwrap_or(old.opacity).clamp(0.0, 1.0);
                ui.button("Remove image").clicked()
            })
        });
        if is_removed.inner {
            return app.edit("Remove reference image", |draft| {
                draft.robot.references.remove(index);
                Ok(())
            });
        }
        if new != old {
            app.adjust("Place reference image", |draft| {
                draft.robot.references[index] = new;
                Ok(())
            });
        }
    }
}
