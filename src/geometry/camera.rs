//! A turntable camera, and the mapping between the model and a picture.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::dcamera::lh::proj::directx;
use glam::{DMat3, DMat4, DVec2, DVec3, dvec2, dvec3};

use super::tolerance::NOISE;
use super::{Bounds, Ray};

const FIELD_OF_VIEW: f64 = 40.0 * PI / 180.0;
/// How much of a fitted picture the robot may fill.
const FILLED_SHARE: f64 = 0.9;
const DISTANCES: (f64, f64) = (1e-3, 1e6);
/// How many camera distances a parallel view sees before and behind its target.
const PARALLEL_REACH: f64 = 200.0;

/// A side of the robot to look at, straight on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    /// From +Z.
    Front,
    /// From -Z.
    Back,
    /// From +X.
    Right,
    /// From -X.
    Left,
    /// From +Y.
    Top,
    /// From -Y.
    Bottom,
}

impl Aspect {
    /// Each aspect, with the direction from the robot to the eye.
    pub const ALL: [(Self, DVec3); 6] = [
        (Self::Front, DVec3::Z),
        (Self::Back, DVec3::NEG_Z),
        (Self::Right, DVec3::X),
        (Self::Left, DVec3::NEG_X),
        (Self::Top, DVec3::Y),
        (Self::Bottom, DVec3::NEG_Y),
    ];

    fn heading_and_pitch(self) -> (f64, f64) {
        match self {
            Self::Front => (PI, 0.0),
            Self::Back => (0.0, 0.0),
            Self::Right => (-FRAC_PI_2, 0.0),
            Self::Left => (FRAC_PI_2, 0.0),
            Self::Top => (PI, FRAC_PI_2),
            Self::Bottom => (PI, -FRAC_PI_2),
        }
    }
}

/// A camera that looks at a target and never banks.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Camera {
    /// The point that it looks at and orbits.
    pub target: DVec3,
    /// In radians; positive turns +Z towards +X.
    pub heading: f64,
    /// In radians; positive looks down.
    pub pitch: f64,
    /// From the eye to the target.
    pub distance: f64,
    /// Whether it has no perspective.
    pub parallel: bool,
}

impl Default for Camera {
    /// A three-quarter view of the face of a robot of the usual size.
    fn default() -> Self {
        Self { target: DVec3::ZERO, heading: PI + 0.6, pitch: 0.42, distance: 18.0, parallel: false }
    }
}

/// Sine and cosine, exact at right angles, so that straight views give exact coordinates.
fn sin_cos(angle: f64) -> (f64, f64) {
    let exact = |value: f64| if value.abs() < NOISE { 0.0 } else { value };
    (exact(libm::sin(angle)), exact(libm::cos(angle)))
}

impl Camera {
    /// Whether its numbers are in the ranges that steering keeps them in. One from a file may be anywhere.
    pub fn is_sound(&self) -> bool {
        (DISTANCES.0..=DISTANCES.1).contains(&self.distance)
            && self.pitch.abs() <= FRAC_PI_2
            && self.heading.abs().max(self.target.abs().max_element()) <= DISTANCES.1
    }

    /// A perspective camera at `eye`.
    pub fn looking(eye: DVec3, target: DVec3) -> Self {
        let forward = (target - eye).normalize_or(DVec3::NEG_Z);
        let distance = eye.distance(target).clamp(DISTANCES.0, DISTANCES.1);
        let heading = libm::atan2(forward.x, forward.z);
        let pitch = -libm::asin(forward.y);
        Self { target, heading, pitch, distance, parallel: false }
    }

    /// The same target and distance, straight on and without perspective.
    pub fn facing(self, aspect: Aspect) -> Self {
        let (heading, pitch) = aspect.heading_and_pitch();
        Self { heading, pitch, parallel: true, ..self }
    }

    /// The side that it looks at straight on, if any.
    pub fn aspect(&self) -> Option<Aspect> {
        Aspect::ALL.into_iter().find(|&(_, to_eye)| to_eye == -self.forward()).map(|pair| pair.0)
    }

    /// The unit direction of view.
    pub fn forward(&self) -> DVec3 {
        let (sin_heading, cos_heading) = sin_cos(self.heading);
        let (sin_pitch, cos_pitch) = sin_cos(self.pitch);
        dvec3(sin_heading * cos_pitch, -sin_pitch, cos_heading * cos_pitch)
    }

    /// The unit direction that is to the right in the picture.
    pub fn right(&self) -> DVec3 {
        let (sin, cos) = sin_cos(self.heading);
        dvec3(cos, 0.0, -sin)
    }

    /// The unit direction that is up in the picture.
    pub fn up(&self) -> DVec3 {
        self.forward().cross(self.right())
    }

    /// The position of the eye. For a parallel view, that is far behind the target.
    pub fn eye(&self) -> DVec3 {
        self.target - self.forward() * self.distance * if self.parallel { PARALLEL_REACH } else { 1.0 }
    }

    /// Swings round the target.
    pub(crate) fn orbit(&mut self, radians: DVec2) {
        self.heading += radians.x;
        self.pitch = (self.pitch + radians.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Turns the view without moving the eye.
    pub fn look(&mut self, radians: DVec2) {
        let eye = self.eye();
        self.orbit(radians);
        self.target += eye - self.eye();
    }

    /// Multiplies the distance by `factor`, keeping `anchor` at its place in the picture.
    pub(crate) fn zoom(&mut self, factor: f64, anchor: DVec3) {
        let distance = (self.distance * factor).clamp(DISTANCES.0, DISTANCES.1);
        self.target = anchor.lerp(self.target, distance / self.distance);
        self.distance = distance;
    }

    /// The same direction of view, moved so that `bounds` fill a picture whose width is `shape` times its height.
    pub(crate) fn framing(self, bounds: Bounds, shape: f64) -> Self {
        let radius = if bounds.is_empty() { 5.0 } else { bounds.radius() };
        let half_angle = libm::atan(libm::tan(FIELD_OF_VIEW / 2.0) * shape.min(1.0));
        let distance = if radius > 0.0 { radius / libm::sin(half_angle) } else { self.distance };
        Self { target: bounds.centre(), distance: distance.clamp(DISTANCES.0, DISTANCES.1), ..self }
    }

    /// Like [`framing`](Self::framing), but as near as these very points allow from this one direction.
    pub fn fitting(self, points: impl Iterator<Item = DVec3>, shape: f64) -> Self {
        let points: Vec<DVec3> = points.collect();
        let framed = self.framing(points.iter().copied().collect(), shape);
        let reach = dvec2(shape, 1.0) * libm::tan(FIELD_OF_VIEW / 2.0) * FILLED_SHARE;
        let needed = |offset: DVec3| {
            (dvec2(offset.dot(self.right()), offset.dot(self.up())).abs() / reach).max_element()
                - offset.dot(self.forward())
        };
        let distance = points.iter().map(|point| needed(point - framed.target)).fold(0.0, f64::max);
        Self { distance: if distance > DISTANCES.0 { distance } else { framed.distance }, ..framed }
    }

    /// The camera a share `t` of the way to `goal`.
    pub(crate) fn towards(&self, goal: &Self, t: f64) -> Self {
        let turn = (goal.heading - self.heading + PI).rem_euclid(2.0 * PI) - PI;
        Self {
            target: self.target.lerp(goal.target, t),
            heading: self.heading + turn * t,
            pitch: self.pitch + (goal.pitch - self.pitch) * t,
            distance: self.distance * libm::pow(goal.distance / self.distance, t),
            parallel: goal.parallel,
        }
    }
}

/// A camera with the size of its picture. Places in the picture count from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Where it looks from.
    pub camera: Camera,
    /// Width and height, in any unit of the screen.
    pub size: DVec2,
}

impl View {
    /// The projection, with depth 1 at the eye and 0 far away.
    pub(crate) fn clip_from_model(&self) -> DMat4 {
        let camera = &self.camera;
        let rotation = DMat3::from_cols(camera.right(), camera.up(), camera.forward()).transpose();
        let eye_from_model = DMat4::from_mat3(rotation) * DMat4::from_translation(-camera.eye());
        let projection = if camera.parallel {
            let half = self.size / 2.0 * self.scale_at(camera.target);
            directx::orthographic(-half.x, half.x, -half.y, half.y, 2.0 * PARALLEL_REACH * camera.distance, 0.0)
        } else {
            directx::perspective_infinite_reverse(FIELD_OF_VIEW, self.size.x / self.size.y, camera.distance / 500.0)
        };
        projection * eye_from_model
    }

    /// The length in the model of one unit of the picture, at `point`. Not positive behind the eye.
    pub fn scale_at(&self, point: DVec3) -> f64 {
        let camera = &self.camera;
        let beyond_target = if camera.parallel { 0.0 } else { (point - camera.target).dot(camera.forward()) };
        (camera.distance + beyond_target) * 2.0 * libm::tan(FIELD_OF_VIEW / 2.0) / self.size.y
    }

    /// Where `point` is in the picture, unless it is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let scale = self.scale_at(point);
        let offset = point - self.camera.target;
        let across = dvec2(offset.dot(self.camera.right()), -offset.dot(self.camera.up()));
        (scale > 0.0).then(|| self.size / 2.0 + across / scale)
    }

    /// The model point under `picture_point` that has the same depth as `beside`.
    pub(crate) fn unproject(&self, picture_point: DVec2, beside: DVec3) -> DVec3 {
        let camera = &self.camera;
        let across = (picture_point - self.size / 2.0) * self.scale_at(beside);
        let depth = camera.forward() * (beside - camera.target).dot(camera.forward());
        camera.target + depth + camera.right() * across.x - camera.up() * across.y
    }

    /// The ray from the eye through `point`.
    pub(crate) fn ray_to(&self, point: DVec3) -> Ray {
        let eye = self.camera.eye();
        let forward = self.camera.forward();
        if self.camera.parallel {
            Ray { origin: point - forward * (point - eye).dot(forward), direction: forward }
        } else {
            Ray { origin: eye, direction: (point - eye).normalize_or(forward) }
        }
    }

    /// The ray through a place in the picture.
    pub fn ray(&self, picture_point: DVec2) -> Ray {
        self.ray_to(self.unproject(picture_point, self.camera.target))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_matrix_the_projection_and_the_ray_agree() {
        let point = dvec3(1.0, -2.0, 0.5);
        for camera in [Camera::default(), Camera::default().facing(Aspect::Top)] {
            let view = View { camera, size: dvec2(800.0, 600.0) };
            let picture_point = view.project(point).unwrap();
            let clip = view.clip_from_model().project_point3(point);
            assert!(picture_point.distance(dvec2(clip.x + 1.0, 1.0 - clip.y) * view.size / 2.0) < 1e-9);
            assert!((0.0..1.0).contains(&clip.z));
            let ray = view.ray(picture_point);
            assert!((point - ray.origin).cross(ray.direction).length() < 1e-9);
        }
    }

    #[test]
    fn from_behind_the_robots_right_is_on_the_right() {
        let camera = Camera::default().facing(Aspect::Back);
        assert_eq!((camera.right(), camera.up(), camera.aspect()), (DVec3::X, DVec3::Y, Some(Aspect::Back)));
    }
}
