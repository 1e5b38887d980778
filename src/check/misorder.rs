//! Explains one wrong pixel: which two polygons the game paints in the wrong order there, and why.

use glam::{DAffine3, DVec3};

use super::plane_tree::{PlaneTree, name_of};
use crate::geometry::{Plane, Ray};
use crate::model::{DrawnPolygon, Program, Robot};

/// Two polygons that the game paints in the wrong order for one eye.
#[derive(Clone, Debug, PartialEq)]
pub struct Misorder {
    /// The program's polygon that is nearest, and should be seen.
    pub nearest: usize,
    /// The polygon that is painted over it.
    pub painted: usize,
    /// The number of the plane that orders them. None if they are always painted in the same order.
    pub plane: Option<usize>,
    /// Which polygons they are, and why their order is wrong.
    pub explanation: String,
}

impl Misorder {
    /// What is wrong along a ray from the `eye`, with each submodel moved by its motion. None if the order is right there.
    pub fn along(
        ray: &Ray,
        eye: DVec3,
        (program, tree): (&Program, &PlaneTree),
        robot: &Robot,
        motions: &[DAffine3],
    ) -> Option<Self> {
        let posed = Some(program).filter(|it| it.skeleton.joints.len() == motions.len())?.posed(motions);
        let hit = |index: usize| Some((index, ray.hit_polygon(&posed.polygons[index].corners)?));
        let hits: Vec<(usize, f64)> = posed.draw_order(eye).into_iter().filter_map(hit).collect();
        let &(painted, painted_distance) = hits.last()?;
        let &(nearest, distance) = hits.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let slack = robot.tolerance().visible;
        if painted_distance - distance <= slack {
            return None;
        }
        let [near, far] = [nearest, painted].map(|index| &posed.polygons[index]);
        let side_of = |index: usize, sides: &[Vec<usize>; 2]| sides.iter().position(|side| side.contains(&index));
        let parting = tree.planes.iter().find(|node| {
            side_of(nearest, &node.polygons).zip(side_of(painted, &node.polygons)).is_some_and(|(a, b)| a != b)
        });
        let [near_name, far_name] = [near, far].map(|it| name_of(robot, it.submodel));
        let why = match parting {
            _ if pass_through_each_other(near, far, slack) => {
                "They pass through each other in this pose, so no order is right for both.".into()
            }
            Some(node) => {
                let plane = node.plane.moved(&motions[node.submodel.index()]);
                let is_in_front = side_of(nearest, &node.polygons) == Some(0);
                let strays = (plane.distance(ray.at(distance)) > 0.0) != is_in_front;
                let stray = if strays { &near_name } else { &far_name };
                format!("Plane {} orders them, and {stray} reaches across it in this pose.", node.number)
            }
            None => "No plane stands between them, so they have one order for every eye and pose.".into(),
        };
        let explanation = format!(
            "Polygon {painted} of {far_name} is painted over polygon {nearest} of {near_name}, which is nearer. {why}"
        );
        Some(Self { nearest, painted, plane: parting.map(|node| node.number), explanation })
    }
}

/// Whether two convex polygons cross each other's planes along a common stretch of the line where those meet.
fn pass_through_each_other(a: &DrawnPolygon, b: &DrawnPolygon, slack: f64) -> bool {
    let line = a.plane.normal.cross(b.plane.normal).normalize_or_zero();
    let stretch = |corners: &[DVec3], plane: &Plane| {
        let (lowest, highest) = plane.span(corners);
        let crossings = crate::geometry::polygon::edges(corners).filter_map(|(from, to)| {
            let [start, end] = [from, to].map(|corner| plane.distance(corner));
            ((start > 0.0) != (end > 0.0)).then(|| from.lerp(to, start / (start - end)).dot(line))
        });
        let ends = crossings.fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), at| (min.min(at), max.max(at)));
        (lowest < -slack && highest > slack).then_some(ends)
    };
    let both = stretch(&a.corners, &b.plane).zip(stretch(&b.corners, &a.plane));
    both.is_some_and(|(first, second)| first.1.min(second.1) - first.0.max(second.0) > slack)
}
