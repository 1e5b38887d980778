//! The axes that a transform can be held to.

use glam::{DMat3, DVec3};

use crate::edit::{Item, Level, State};
use crate::geometry::polygon;

/// The axes that a transform is held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// The transform is not locked, and follows the screen.
    Free,
    /// The transform is locked to this axis.
    Axis(usize),
    /// The transform is locked to the two axes other than this one.
    Plane(usize),
}

impl Lock {
    /// 1 for each axis that may change.
    pub(super) fn mask(self) -> DVec3 {
        match self {
            Self::Free => DVec3::ONE,
            Self::Axis(axis) => DVec3::AXES[axis],
            Self::Plane(axis) => DVec3::ONE - DVec3::AXES[axis],
        }
    }
}

/// The selection's own axes, as the columns of a rotation, and what they are called.
///
/// For points, edges and polygons Z is the normal, and Y runs along the longest edge. Chunks remember no rotation, so
/// their axes are those of their largest polygon, each named for the model's axis that it is nearest to.
pub(super) fn own_axes(state: &State) -> (DMat3, &'static str) {
    let robot = &state.robot;
    let mut outlines = Vec::new();
    let mut edges = Vec::new();
    for (at, items) in state.selection.by_chunk(robot) {
        let chunk = &robot[at];
        for item in items.into_iter().take(MOST_ITEMS) {
            let points = item.points(chunk);
            match item {
                Item::Polygon(_, id) => outlines.push(chunk.outline(&chunk[id])),
                Item::Chunk(_) => outlines.extend(chunk.polygons.iter().map(|face| chunk.outline(face))),
                _ => {
                    let around = chunk
                        .polygons
                        .iter()
                        .filter(|face| points.iter().all(|&point| face.points().any(|it| it == point)));
                    outlines.extend(around.map(|face| chunk.outline(face)));
                    edges.extend(points.windows(2).map(|pair| chunk[pair[1]] - chunk[pair[0]]));
                }
            }
        }
    }
    let name = if state.level < Level::Chunk { "normal" } else { "local" };
    let Some(largest) = outlines.iter().max_by_key(|outline| polygon::area(outline).to_bits()) else {
        return (DMat3::IDENTITY, name);
    };
    let own = polygon::area_vector(largest).normalize_or(DVec3::Z);
    let mean = outlines.iter().map(|outline| polygon::area_vector(outline).normalize_or_zero()).sum::<DVec3>();
    let z = if state.level < Level::Chunk && mean.length() > 0.01 { mean.normalize() } else { own };
    if edges.is_empty() {
        edges.extend(polygon::edges(largest).map(|(a, b)| b - a));
    }
    let along = edges.into_iter().map(|edge| edge.reject_from_normalized(z)).max_by_key(|edge| edge.length().to_bits());
    let y = along.and_then(DVec3::try_normalize).unwrap_or(z.any_orthonormal_vector());
    let y = y * y[y.abs().max_position()].signum();
    let axes = DMat3::from_cols(y.cross(z), y, z);
    (if state.level < Level::Chunk { axes } else { nearest_to_model(axes) }, name)
}

/// Finding the polygons round an item is slow, and this many items are enough to tell which way a selection faces.
const MOST_ITEMS: usize = 200;

fn nearest_to_model(axes: DMat3) -> DMat3 {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let closeness = |order: &[usize; 3]| (0..3).map(|axis| axes.col(order[axis])[axis].abs()).sum::<f64>().to_bits();
    let order = orders.into_iter().max_by_key(closeness).unwrap_or(orders[0]);
    let [x, y, z] = [0, 1, 2].map(|axis| axes.col(order[axis]) * axes.col(order[axis])[axis].signum());
    DMat3::from_cols(x, y, z)
}
