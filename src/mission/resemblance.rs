//! Knows a robot again by its looks, in a file that has no record of where its models came from.
//!
//! An earlier Matcen may have centred, simplified and painted the same source in another way, so only the robot's
//! proportions and its average colour count.

use glam::DVec3;

use crate::game::{Game, Preview, Shown};
use crate::geometry::polygon;
use crate::model::{Robot, StoredModel};

/// Two models are of the same robot if the sides of their boxes differ by at most this share of the longest side.
const SAME_PROPORTIONS: f64 = 0.1;
/// Likewise for their radii, as a share of the radius.
const SAME_RADIUS: f64 = 0.1;
/// Likewise for each channel of their average colours, from 0 to 255.
const SAME_COLOUR: f64 = 24.0;

/// Whether two robots have the same shape, whatever their sizes and origins.
pub(super) fn has_same_proportions(first: &Robot, second: &Robot) -> bool {
    let proportions = |robot: &Robot| robot.bounds().size() / robot.bounds().size().max_element();
    proportions(first).abs_diff_eq(proportions(second), SAME_PROPORTIONS)
}

/// Whether one of the game's models has the shape, the size and the colour of `robot`.
pub(super) fn is_same_robot(game: &Game, model: StoredModel, robot: &Robot) -> bool {
    game.edit(model).is_ok_and(|stored| {
        has_same_proportions(&stored, robot)
            && (stored.radius() / robot.radius() - 1.0).abs() <= SAME_RADIUS
            && average_colour(game, &stored).abs_diff_eq(average_colour(game, robot), SAME_COLOUR)
    })
}

fn average_colour(game: &Game, robot: &Robot) -> DVec3 {
    let shown = game.show(robot, Preview::Hxm { dither: false });
    let mut sum = DVec3::ZERO;
    let mut total_area = 0.0;
    for (_, _, chunk) in robot.chunks() {
        for face in &chunk.polygons {
            let colour = match &shown[face.material.index()] {
                Shown::Colour(colour) => *colour,
                Shown::Image(image) => {
                    let uv =
                        face.corners.iter().map(|corner| corner.uv).sum::<glam::DVec2>() / face.corners.len() as f64;
                    let texel =
                        |share: f64, size: u32| ((share.rem_euclid(1.0) * f64::from(size)) as u32).min(size - 1);
                    let [red, green, blue, _] = image[(texel(uv.x, image.width()), texel(uv.y, image.height()))].0;
                    [red, green, blue]
                }
                Shown::Unknown => continue,
            };
            let area = polygon::area_vector(&chunk.outline(face)).length();
            sum += DVec3::from(colour.map(f64::from)) * area;
            total_area += area;
        }
    }
    if total_area > 0.0 { sum / total_area } else { DVec3::ZERO }
}
