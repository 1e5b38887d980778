//! The overlay that shows which faces are bent, and how far.

use std::sync::Arc;

use eframe::egui::{Align2, Color32, FontId, Painter, vec2};
use glam::{DAffine3, DVec3};

use crate::edit::State;
use crate::geometry::polygon;
use crate::mesh::{self, BentFace};
use crate::model::{Chunk, SubmodelId};
use crate::render::Sketch;
use crate::ui::context::PanelContext;
use crate::ui::widgets::theme;

/// Chunks with more polygons than this are not searched. They need a fit, and nobody would flatten their faces one by
/// one.
const MOST_POLYGONS: usize = 20_000;
/// The fold that is shown in full red.
const WORST_DEGREES: f64 = 30.0;
/// More figures than this would hide the robot.
const MOST_LABELS: usize = 40;

/// The bent faces of the shown chunks.
#[derive(Default)]
pub struct Bends {
    /// The bent faces of each chunk. The chunk is kept alive, so that comparing addresses tells whether it has changed.
    found: Vec<(SubmodelId, Arc<Chunk>, Arc<[BentFace]>)>,
    /// The middle of each face and its fold, the worst first.
    labels: Vec<(DVec3, f64)>,
}

impl Bends {
    /// Finds the bent faces, and adds them to the sketch, from yellow for a slight fold to red for a sharp one.
    pub fn draw(&mut self, state: &State, motions: &[DAffine3], sketch: &mut Sketch) {
        let robot = &state.robot;
        let tolerance = state.robot.tolerance();
        let known = std::mem::take(&mut self.found);
        for at in state.shown().filter(|&at| robot[at].polygons.len() <= MOST_POLYGONS) {
            let faces = known.iter().find(|known| Arc::ptr_eq(&known.1, &robot[at])).map(|known| known.2.clone());
            let faces = faces.unwrap_or_else(|| mesh::bent_faces(&robot[at], &tolerance, &robot.materials).into());
            self.found.push((at.part, robot[at].clone(), faces));
        }
        self.labels.clear();
        for (part, chunk, faces) in &self.found {
            let posed = |point| motions[part.index()].transform_point3(chunk[point]);
            for face in faces.iter().filter(|face| face.warp > tolerance.visible) {
                let green = 225.0 - 185.0 * (face.fold_degrees / WORST_DEGREES).min(1.0);
                let pieces: Vec<Vec<DVec3>> =
                    face.polygons.iter().map(|&id| chunk[id].points().map(posed).collect()).collect();
                for piece in &pieces {
                    sketch.pane(piece, [255, green as u8, 40, 170]);
                    sketch.outline(piece, [60, 20, 10, 110], 1.0);
                }
                sketch.outline(
                    &face.corners.iter().map(|it| posed(it.point)).collect::<Vec<_>>(),
                    [30, 10, 5, 255],
                    1.6,
                );
                let largest = pieces.iter().max_by_key(|piece| polygon::area(piece).to_bits());
                self.labels.extend(largest.map(|piece| (polygon::centre(piece), face.fold_degrees)));
            }
        }
        self.labels.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
}

/// Writes the fold on each face that can be seen.
pub fn label(cx: &PanelContext, bends: &Bends, painter: &Painter, index: usize) {
    if !cx.view.settings.overlays.bends || cx.session.editor.document.is_previewing() {
        return;
    }
    let slot = cx.view.cameras.slots[index];
    let picker = cx.session.editor.picker();
    let seen = bends.labels.iter().take(4 * MOST_LABELS).filter(|label| picker.sees(&slot.view(), label.0));
    for (place, degrees) in seen.filter_map(|label| Some((slot.view().project(label.0)?, label.1))).take(MOST_LABELS) {
        let galley = painter.layout_no_wrap(format!("{degrees:.0}°"), FontId::proportional(11.5), theme::TEXT);
        let rect = Align2::CENTER_CENTER.anchor_size(slot.to_window(place), galley.size());
        painter.rect_filled(rect.expand2(vec2(3.0, 1.0)), 3.0, Color32::from_black_alpha(170));
        painter.galley(rect.min, galley, theme::TEXT);
    }
}
