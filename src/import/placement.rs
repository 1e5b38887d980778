//! Turns a whole robot, and centres it in its collision sphere.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};

use super::problems;
use crate::geometry::tolerance::{NOISE, RAY_SLACK};
use crate::model::{Angles, Robot, Settings};
use crate::report::Problem;

/// A collision sphere this many times the smallest possible is too loose. The game's own robots reach 1.19.
const LOOSE_SPHERE: f64 = 1.35;
/// Each step takes one more point into the sphere. Real shapes need about ten.
const MAX_SPHERE_STEPS: usize = 200;

/// Turns the robot about the vertical, with its guns and poses. A positive angle turns its front to its right.
pub fn turn(robot: &mut Robot, degrees: f64) {
    orient(robot, orientation(degrees, 0.0));
}

/// The rotation that tips a robot's top to the front by one angle, and then turns its front to its right by the other.
pub fn orientation(turn_degrees: f64, tip_degrees: f64) -> DMat3 {
    let [turn, tip] = [turn_degrees, tip_degrees].map(|degrees| (degrees % 360.0).to_radians());
    // Quarter turns are exact, so that a symmetric robot stays so.
    let exact = |entry: f64| if (entry - entry.round()).abs() < NOISE { entry.round() } else { entry };
    DMat3::from_cols_array(&(DMat3::from_rotation_y(turn) * DMat3::from_rotation_x(tip)).to_cols_array().map(exact))
}

/// Sets the turn and the tip that bring a `direction` of the file to the front. Few faces look straight ahead, so it
/// takes the nearest axis.
pub fn face_forward(settings: &mut Settings, direction: DVec3) {
    let axis = direction.abs().max_position();
    let quarter = 90.0 * direction[axis].signum();
    settings.tip = (axis == 1).then_some(quarter);
    settings.turn = Some([-quarter, 0.0, 90.0 - quarter][axis]);
}

/// Rotates the robot about its origin, with its guns and poses.
pub fn orient(robot: &mut Robot, rotation: DMat3) {
    if rotation == DMat3::IDENTITY {
        return;
    }
    for angles in robot.submodels.iter_mut().flat_map(|part| &mut part.joint.poses) {
        *angles = Angles::from_rotation(rotation * angles.rotation() * rotation.transpose());
    }
    transform(robot, &DAffine3::from_mat3(rotation));
}

/// Scales a robot to the radius, or by the factor, that the settings give. Without either it keeps its size.
pub fn resize(robot: &mut Robot, settings: &Settings) {
    match (settings.radius, settings.scale) {
        (Some(radius), _) if robot.radius() > 0.0 => robot.scale(radius / robot.radius()),
        (None, Some(factor)) if factor != 1.0 => robot.scale(factor),
        _ => {}
    }
}

/// Centres the robot if its collision sphere is far larger than it need be.
pub(super) fn centre_if_loose(robot: &mut Robot) -> Option<Problem> {
    let (centre, radius) = smallest_sphere(robot);
    let slack = robot.radius() / radius;
    (slack > LOOSE_SPHERE).then(|| {
        transform(robot, &DAffine3::from_translation(-centre));
        problems::CENTRED.problem(format!(
            "The collision sphere would be {slack:.2} times as wide as it need be, so the model was centred."
        ))
    })
}

/// Moves everything but the body's pivot, which is the origin.
fn transform(robot: &mut Robot, motion: &DAffine3) {
    for part in &mut robot.submodels {
        if part.joint.parent.is_some() {
            part.joint.pivot = motion.transform_point3(part.joint.pivot);
        }
        part.pinned_plane = part.pinned_plane.map(|plane| plane.moved(motion));
        for point in part.chunks.iter_mut().flat_map(|chunk| &mut Arc::make_mut(chunk).points) {
            *point = motion.transform_point3(*point);
        }
    }
    robot.clip_shapes.transform(motion);
    for gun in &mut robot.guns {
        gun.position = motion.transform_point3(gun.position);
        gun.direction = motion.transform_vector3(gun.direction);
    }
}

/// The centre and radius of the smallest sphere round the robot.
pub fn smallest_sphere(robot: &Robot) -> (DVec3, f64) {
    // At most four points support the sphere. In each step, the point farthest outside it replaces some of them.
    let middle = robot.bounds().centre();
    let mut support = Vec::from_iter(robot.points().next());
    let mut centre = support.first().copied().unwrap_or_default();
    let mut radius = 0.0;
    for _ in 0..MAX_SPHERE_STEPS {
        let farthest = robot.points().max_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)));
        let Some(point) = farthest.filter(|point| point.distance(centre) > radius * (1.0 + RAY_SLACK)) else { break };
        let through = |subset: usize| {
            let kept = support.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
            let points: Vec<DVec3> = std::iter::once(point).chain(kept.map(|(_, &supporting)| supporting)).collect();
            let centre = circumcentre(&points)?;
            Some((
                support.iter().map(|supporting| supporting.distance(centre)).fold(point.distance(centre), f64::max),
                centre,
                points,
            ))
        };
        let Some(best) = (0..1 << support.len()).filter_map(through).min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        (radius, centre, support) = best;
    }
    // Rounding must not take a symmetric robot off its plane of symmetry.
    let is_middle = (centre - middle).abs().cmplt(DVec3::splat(robot.tolerance().visible));
    (DVec3::select(is_middle, middle, centre), radius)
}

/// The centre of the smallest sphere through two to four points.
fn circumcentre(points: &[DVec3]) -> Option<DVec3> {
    let arms: Vec<DVec3> = points[1..].iter().map(|point| *point - points[0]).collect();
    let (rows, last) = match arms[..] {
        [a] => return Some(points[0] + a / 2.0),
        [a, b] => ([a, b, a.cross(b)], 0.0),
        [a, b, c] => ([a, b, c], c.length_squared()),
        _ => return None,
    };
    let halves = DVec3::new(rows[0].length_squared(), rows[1].length_squared(), last) / 2.0;
    Some(points[0] + DMat3::from_cols(rows[0], rows[1], rows[2]).transpose().inverse() * halves)
        .filter(|it| it.is_finite())
}
