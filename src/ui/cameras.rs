//! The cameras of the four views, where each view lies in the window, and how the pointer steers them.

use std::ops::Range;

use eframe::egui::{self, Key, Modifiers, Pos2, Rect, pos2, vec2};
use glam::{DVec2, DVec3, dvec2};

use crate::edit::tools::Pointer;
use crate::geometry::{Aspect, Bounds, Camera, View};

/// The view that is shown alone, or at the bottom right of four.
const MAIN: usize = 3;
const FLIGHT_SECONDS: f64 = 0.22;
pub const ORBIT_RADIANS_PER_POINT: f64 = 0.008;
const LOOK_RADIANS_PER_POINT: f64 = 0.004;

/// What a drag does to the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    Orbit,
    Pan,
    Zoom,
    Fly,
}

impl Steering {
    pub fn chosen_by(held: Modifiers) -> Self {
        match (held.shift, held.command) {
            (true, _) => Self::Pan,
            (_, true) => Self::Zoom,
            _ => Self::Orbit,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CameraView {
    pub camera: Camera,
    pub rect: Rect,
    /// An animated move: the camera at its start, the camera at its end, and the share that is done.
    flight: Option<(Camera, Camera, f64)>,
    /// Perspective was turned off only for a straight view, and comes back with the next orbit.
    is_snapped: bool,
}

impl CameraView {
    pub fn view(&self) -> View {
        View { camera: self.camera, size: dvec2(self.rect.width().into(), self.rect.height().into()).max(DVec2::ONE) }
    }

    /// Converts a position in this view to one in the window.
    pub fn to_window(self, place: DVec2) -> Pos2 {
        self.rect.min + vec2(place.x as f32, place.y as f32)
    }

    /// The square that its compass stands in.
    pub fn compass(&self) -> Rect {
        Rect::from_center_size(self.rect.right_top() + vec2(-48.0, 48.0), vec2(80.0, 80.0))
    }

    fn goal(&self) -> Camera {
        self.flight.map_or(self.camera, |flight| flight.1)
    }

    fn fly_to(&mut self, goal: Camera) {
        self.flight = Some((self.camera, goal, 0.0));
    }

    /// Ends any animated move at its goal, and returns the camera so that the user can steer it.
    fn finish_flight(&mut self) -> &mut Camera {
        self.camera = self.goal();
        self.flight = None;
        &mut self.camera
    }

    pub fn face(&mut self, aspect: Aspect) {
        self.is_snapped |= !self.goal().parallel;
        self.fly_to(self.goal().facing(aspect));
    }

    pub fn orbit(&mut self, radians: DVec2) {
        let was_snapped = std::mem::take(&mut self.is_snapped);
        self.finish_flight().orbit(radians);
        self.camera.parallel &= !was_snapped;
    }
}

#[derive(Debug)]
pub struct Cameras {
    pub slots: [CameraView; 4],
    pub active: usize,
    pub area: Rect,
    four: bool,
    place: Pos2,
    /// The pointer is over the active view, with nothing between.
    pub is_hovered: bool,
    /// Whether a tool keeps the pointer in the active view, even when it moves outside.
    pub is_held: bool,
    pub steering: Option<Steering>,
    /// Whether releasing the right button opens the context menu. It does not once the press has been used for
    /// something else.
    pub allows_menu: bool,
    /// How many clicks in a row were not meant for a tool.
    pub clicks_selected: usize,
    pub was_typing: bool,
    /// Where the main button went down with Alt. If it comes up there, that was a click and no orbit.
    pub alt_press: Option<Pos2>,
}

impl Default for Cameras {
    fn default() -> Self {
        let camera = Camera::default();
        let area = Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0));
        let cameras = [camera.facing(Aspect::Top), camera.facing(Aspect::Front), camera.facing(Aspect::Right), camera];
        Self {
            slots: cameras.map(|camera| CameraView { camera, rect: area, flight: None, is_snapped: false }),
            active: MAIN,
            area,
            four: false,
            place: area.center(),
            is_hovered: false,
            is_held: false,
            steering: None,
            allows_menu: false,
            clicks_selected: 0,
            was_typing: false,
            alt_press: None,
        }
    }
}

impl Cameras {
    pub fn active(&self) -> &CameraView {
        &self.slots[self.active]
    }

    /// The camera of the view that can be turned.
    pub fn main(&self) -> Camera {
        self.slots[MAIN].goal()
    }

    pub fn set_main(&mut self, camera: Camera) {
        *self.slots[MAIN].finish_flight() = camera;
    }

    pub fn shown(&self) -> Range<usize> {
        if self.four { 0..4 } else { MAIN..4 }
    }

    /// Whether a view may be orbited. Of four views, the top, front and side ones always look along their axis.
    pub fn turns(index: usize) -> bool {
        index == MAIN
    }

    pub fn lay_out(&mut self, area: Rect, four: bool) {
        self.area = area;
        self.four = four;
        let size = ((area.size() - vec2(2.0, 2.0)) / 2.0).floor();
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let corner =
                pos2([area.left(), area.right() - size.x][index % 2], [area.top(), area.bottom() - size.y][index / 2]);
            slot.rect = if four { Rect::from_min_size(corner, size) } else { area };
        }
        self.active = self.active.max(self.shown().start);
    }

    /// Advances the animated moves by one frame.
    pub fn advance(&mut self, context: &egui::Context) {
        let step = f64::from(context.input(|input| input.stable_dt)) / FLIGHT_SECONDS;
        for slot in &mut self.slots {
            let Some((from, goal, done)) = slot.flight.take() else { continue };
            let done = done + step;
            slot.camera = if done < 1.0 { from.towards(&goal, done * done * (3.0 - 2.0 * done)) } else { goal };
            slot.flight = (done < 1.0).then_some((from, goal, done));
            context.request_repaint();
        }
    }

    pub fn pointer(&self, held: Modifiers) -> Pointer {
        let place = self.place - self.active().rect.min;
        Pointer {
            view: self.active().view(),
            place: dvec2(place.x.into(), place.y.into()),
            shift: held.shift,
            control: held.command,
        }
    }

    /// Follows the pointer, which steers the camera during a drag.
    pub fn point_at(&mut self, place: Pos2, is_covered: bool) {
        let travel = place - std::mem::replace(&mut self.place, place);
        if let Some(steering) = self.steering {
            return self.steer(steering, dvec2(travel.x.into(), travel.y.into()));
        }
        // The outermost pixels of a view belong to the handle that resizes the panel beside it.
        let is_in = |index: &usize| {
            let slot = &self.slots[*index];
            slot.rect.shrink(3.0).contains(place) && !(Self::turns(*index) && slot.compass().contains(place))
        };
        let under = self.shown().find(is_in).filter(|_| !is_covered);
        self.active = under.filter(|_| !self.is_held).unwrap_or(self.active);
        self.is_hovered = under == Some(self.active);
    }

    fn steer(&mut self, steering: Steering, travel: DVec2) {
        let slot = &mut self.slots[self.active];
        let turns = Self::turns(self.active);
        if travel == DVec2::ZERO {
            return;
        }
        let camera = *slot.finish_flight();
        match steering {
            Steering::Orbit if turns => slot.orbit(travel * ORBIT_RADIANS_PER_POINT),
            Steering::Fly if !camera.parallel => slot.camera.look(travel * LOOK_RADIANS_PER_POINT),
            Steering::Zoom => slot.camera.zoom((travel.y * 0.006).exp(), camera.target),
            _ => slot.camera.target = slot.view().unproject(slot.view().size / 2.0 - travel, camera.target),
        }
    }

    /// Zooms by the wheel, and flies by the keys that are held. Returns whether the camera moved.
    pub fn steer_by_wheel_and_keys(&mut self, context: &egui::Context) -> bool {
        let place = self.pointer(Modifiers::NONE).place;
        let before = self.active().camera;
        let slot = &mut self.slots[self.active];
        let zoom = context.input(|input| (-input.smooth_scroll_delta().y * 0.003).exp() / input.zoom_delta());
        if zoom != 1.0 && self.is_hovered {
            let anchor = slot.view().unproject(place, before.target);
            slot.finish_flight().zoom(zoom.into(), anchor);
        }
        if self.steering == Some(Steering::Fly) {
            let ways =
                [(Key::W, Key::S, before.forward()), (Key::D, Key::A, before.right()), (Key::E, Key::Q, before.up())];
            let step = context.input(|input| {
                let held = |key| f64::from(u8::from(input.key_down(key)));
                let way: DVec3 = ways.into_iter().map(|(on, back, way)| way * (held(on) - held(back))).sum();
                way * f64::from(input.stable_dt.min(0.1)) * if input.modifiers.shift { 2.4 } else { 0.8 }
            });
            if step != DVec3::ZERO {
                slot.finish_flight().target += step * before.distance;
                context.request_repaint();
            }
        }
        slot.camera != before
    }

    pub fn orbit_by_drag(&mut self, travel: egui::Vec2) {
        self.orbit(dvec2(travel.x.into(), travel.y.into()) * ORBIT_RADIANS_PER_POINT);
    }

    pub fn orbit(&mut self, radians: DVec2) {
        self.slots[MAIN].orbit(radians);
    }

    pub fn face(&mut self, aspect: Aspect) {
        self.slots[self.active].face(aspect);
    }

    pub fn look_from_behind(&mut self) {
        let slot = &mut self.slots[self.active];
        let camera = slot.goal();
        slot.fly_to(Camera { heading: camera.heading + std::f64::consts::PI, pitch: -camera.pitch, ..camera });
    }

    pub fn reset_angle(&mut self) {
        let Camera { target, distance, .. } = self.slots[MAIN].goal();
        self.fly_to(Camera { target, distance, ..Camera::default() });
    }

    pub fn toggle_perspective(&mut self) {
        self.slots[MAIN].finish_flight().parallel ^= true;
        self.slots[MAIN].is_snapped = false;
    }

    pub fn zoom(&mut self, factor: f64) {
        let mut goal = self.active().goal();
        goal.zoom(factor, goal.target);
        self.slots[self.active].fly_to(goal);
    }

    pub fn fly_to(&mut self, goal: Camera) {
        self.slots[MAIN].fly_to(goal);
    }

    /// Fills every view with `bounds`.
    pub fn frame(&mut self, bounds: Bounds) {
        self.slots
            .iter_mut()
            .for_each(|slot| slot.fly_to(slot.goal().framing(bounds, slot.rect.aspect_ratio().into())));
    }

    /// Frames `bounds` with a margin, so that the user can tell where on the robot it is.
    pub fn frame_loosely(&mut self, bounds: Bounds) {
        let margin = bounds.radius() * 0.4;
        self.frame(Bounds { min: bounds.min - margin, max: bounds.max + margin });
    }

    /// Resets every camera, and frames another robot.
    pub fn reset(&mut self, bounds: Bounds) {
        let area = self.area;
        let four = self.four;
        *self = Self::default();
        self.lay_out(area, four);
        self.frame(bounds);
        self.slots.iter_mut().for_each(|slot| _ = slot.finish_flight());
    }
}
