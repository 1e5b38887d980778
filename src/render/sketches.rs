//! Ready-made sketches: cutting planes, pivots, the collision sphere and things to judge size by.

use glam::{DAffine3, DVec3, dvec3};

use super::{Rgba, Sketch};
use crate::check::{PlaneNode, PlaneTree};
use crate::compile::JointPlane;
use crate::geometry::{Bounds, polygon};
use crate::model::{Program, Robot, SubmodelId};

const GLASS: [[u8; 3]; 5] = [[90, 200, 250], [130, 225, 160], [200, 160, 255], [250, 215, 110], [250, 150, 200]];
const REFERENCE: Rgba = [150, 165, 190, 150];
/// The side of the game's standard cube.
const ROOM_SIDE: f64 = 20.0;
/// The right half of a plain outline as large as the player's ship, whose radius is about 4.7.
const SHIP: [[f64; 2]; 7] = [[0.0, 4.4], [0.7, 3.4], [1.1, 0.6], [3.4, -1.0], [3.4, -2.8], [1.2, -2.2], [0.9, -3.8]];

/// One joint's cutting plane, as much of it as is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Pane {
    /// The submodel that it splits off.
    pub child: SubmodelId,
    /// The outline of the part that is shown.
    pub corners: Vec<DVec3>,
    /// The plane's number in the draw order, unless the compiler does not use it.
    pub number: Option<usize>,
    /// Where the plane's number is drawn.
    pub label: DVec3,
}

/// The panes of a robot's planes in order of use, each clipped to the space that it divides.
pub(crate) fn panes(robot: &Robot, planes: &[JointPlane], tree: &PlaneTree, motions: &[DAffine3]) -> Vec<Pane> {
    let skeleton = robot.skeleton();
    let whole = robot.bounds();
    let bounds: Vec<Bounds> = robot.submodels.iter().map(|part| part.points().collect()).collect();
    let pane = |joint: &JointPlane| {
        let parent = robot.submodels.get(joint.child.index())?.joint.parent?;
        let block = skeleton.ids().filter(|&id| skeleton.is_within(id, joint.child));
        let block = block.fold(Bounds::EMPTY, |all, id| all.union(bounds[id.index()]));
        // A pinned plane may cross anything, so it is shown across the whole robot.
        let covered = if joint.pinned { whole } else { block };
        let normal = joint.plane.normal;
        let span = |way: DVec3| way * (way.abs().dot(covered.size()) / 2.0 + whole.radius() * 0.15);
        let level = normal.cross(if normal.y.abs() > 0.9 { DVec3::Z } else { DVec3::Y }).normalize_or_zero();
        let centre = joint.plane.project(covered.centre());
        let across = span(level);
        let up = span(level.cross(normal));
        let square = vec![centre + across + up, centre - across + up, centre - across - up, centre + across - up];
        let corners = joint.within.iter().fold(square, |left, wall| polygon::behind(left, &wall.flipped(), 0.0));
        let motion = motions.get(parent.index()).unwrap_or(&DAffine3::IDENTITY);
        let corners: Vec<DVec3> = corners.into_iter().map(|corner| motion.transform_point3(corner)).collect();
        let number = tree.find(&joint.plane).map(|node| node.number);
        Some(Pane { child: joint.child, number, label: *corners.first()?, corners })
    };
    planes.iter().filter_map(pane).collect()
}

/// Adds the panes to one sketch as translucent polygons, and their numbers to another.
pub(crate) fn glass(panes: &[Pane], sheets: &mut Sketch, labels: &mut Sketch) {
    for (place, pane) in panes.iter().enumerate() {
        // Two joints can share one plane, which is then drawn once.
        if pane.number.is_some() && panes[..place].iter().any(|earlier| earlier.number == pane.number) {
            continue;
        }
        let [red, green, blue] = GLASS[place % GLASS.len()];
        sheets.pane(&pane.corners, [red, green, blue, 30]);
        sheets.outline(&pane.corners, [red, green, blue, 190], 1.3);
        pane.number.into_iter().for_each(|number| labels.number(pane.label, number, [red, green, blue, 255]));
    }
}

/// The tints of the side of a plane that is painted first, and of the side that is painted last. Blue and orange differ
/// for colour-blind eyes too.
pub const SIDE_TINTS: [[u8; 3]; 2] = [[70, 140, 255], [255, 170, 40]];

/// The corners of one of a program's polygons, in a pose.
pub fn posed_outline(program: &Program, index: usize, motions: &[DAffine3]) -> Vec<DVec3> {
    let drawn = &program.polygons[index];
    let motion = motions.get(drawn.submodel.index()).copied().unwrap_or_default();
    drawn.corners.iter().map(|&corner| motion.transform_point3(corner)).collect()
}

/// Tints the two sides of a plane, and outlines the pieces of the polygons that it cut.
pub fn sides_of_plane(
    node: &PlaneNode,
    program: &Program,
    motions: &[DAffine3],
    is_eye_in_front: bool,
    sketch: &mut Sketch,
) {
    let outline = |index: usize| posed_outline(program, index, motions);
    for (side, polygons) in node.polygons.iter().enumerate() {
        let [red, green, blue] = SIDE_TINTS[usize::from((side == 0) == is_eye_in_front)];
        polygons.iter().for_each(|&index| sketch.pane(&outline(index), [red, green, blue, 150]));
    }
    node.pieces.iter().for_each(|&index| sketch.cased_outline(&outline(index), [255; 4], 1.6));
}

/// Adds one plane within its own cell.
pub fn plane_in_cell(node: &PlaneNode, program: &Program, motions: &[DAffine3], sketch: &mut Sketch) {
    let motion = |id: SubmodelId| motions.get(id.index()).copied().unwrap_or_default();
    let bounds: Bounds = node.polygons.iter().flatten().flat_map(|&it| posed_outline(program, it, motions)).collect();
    let plane = node.plane.moved(&motion(node.submodel));
    let disc = polygon::circle(plane.project(bounds.centre()), plane.normal, bounds.radius() * 1.1, 32);
    let walls = node.walls.iter().map(|&(submodel, wall)| wall.moved(&motion(submodel)).flipped());
    let shown = walls.fold(disc, |left, wall| polygon::behind(left, &wall, 0.0));
    sketch.pane(&shown, [255, 255, 255, 45]);
    sketch.cased_outline(&shown, [130, 225, 160, 255], 2.0);
}

/// Adds each pivot, with a line to its parent's.
pub fn pivots(robot: &Robot, motions: &[DAffine3], sketch: &mut Sketch) {
    let pivot = |id: SubmodelId| motions[id.index()].transform_point3(robot[id].joint.pivot);
    for (id, part) in robot.numbered_submodels() {
        if let Some(parent) = part.joint.parent {
            sketch.line(pivot(parent), pivot(id), [190, 140, 255, 130], 1.5);
        }
        sketch.dot(pivot(id), [20, 22, 26, 255], 11.0);
        sketch.dot(pivot(id), [190, 140, 255, 255], 8.0);
    }
}

/// Adds each gun as an arrow from its muzzle, with its number, in the colour that `colour` gives for that.
pub fn guns(robot: &Robot, motions: &[DAffine3], colour: impl Fn(usize) -> Rgba, sketch: &mut Sketch) {
    let length = robot.radius().max(1.0) * 0.3;
    for (number, gun) in robot.guns.iter().enumerate() {
        let at = |far: f64| motions[gun.submodel.index()].transform_point3(gun.position + gun.direction * length * far);
        sketch.arrow(at(0.0), at(1.0), colour(number), 2.2);
        sketch.dot(at(0.0), [20, 22, 26, 255], 11.0);
        sketch.dot(at(0.0), colour(number), 8.0);
        sketch.number(at(1.3), number, colour(number));
    }
}

/// Adds the sphere that the game collides with.
pub(crate) fn collision_sphere(robot: &Robot, sketch: &mut Sketch) {
    let radius = robot.radius();
    DVec3::AXES.into_iter().for_each(|axis| sketch.circle(DVec3::ZERO, axis, radius, [110, 220, 200, 150], 1.3));
}

/// Adds a standard room round the robot, and the outline of a ship beside it.
pub(crate) fn size_reference(sketch: &mut Sketch) {
    let half = ROOM_SIDE / 2.0;
    for axis in 0..3 {
        let [along, across, up] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] * half);
        for corner in [across + up, across - up, up - across, -across - up] {
            sketch.line(corner - along, corner + along, REFERENCE, 1.2);
        }
    }
    let berth = dvec3(-half - 5.0, 0.0, 0.0);
    let side = |sign: f64| SHIP.map(|[x, z]| berth + dvec3(x * sign, 0.0, z));
    let plan: Vec<DVec3> = side(1.0).into_iter().chain(side(-1.0).into_iter().rev()).collect();
    sketch.outline(&plan, REFERENCE, 1.8);
    let profile = [[0.0, 4.4], [1.0, 1.2], [0.8, -2.0], [1.8, -3.8], [-0.6, -3.8], [-0.8, 1.0]];
    sketch.outline(&profile.map(|[y, z]| berth + dvec3(0.0, y, z)), REFERENCE, 1.8);
}
