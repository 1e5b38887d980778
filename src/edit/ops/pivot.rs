//! Finds where a limb meets its parent.

use glam::DVec3;

use crate::edit::solid::{self, faces_of};
use crate::geometry::{Bounds, Bvh, Probe, Triangle, polygon};
use crate::model::{Chunk, Robot, SubmodelId};

/// Above this many pairs of polygons, only the nearest points are looked for.
const MOST_PAIRS: usize = 500_000;
/// About how many points of a limb are tried in the search for the one nearest to its parent.
const PLACES_TRIED: usize = 2000;
/// Points of a limb count as equally near if their distances differ by less than this share of the limb's size.
const NEAR_SHARE: f64 = 0.02;

/// Surface of the parent that a limb covers.
struct Contact {
    bounds: Bounds,
    area: f64,
    /// The sum of each piece's middle times its area.
    moment: DVec3,
}

/// The middle of the surface of `parent` that `limb` covers. If they do not touch, the limb's point nearest to the
/// parent. None if the limb is empty.
pub(super) fn meeting_point(robot: &Robot, limb: SubmodelId, parent: SubmodelId) -> Option<DVec3> {
    let is_small = robot[limb].polygon_count() * robot[parent].polygon_count() <= MOST_PAIRS;
    is_small.then(|| contact_middle(robot, limb, parent)).flatten().or_else(|| nearest_place(robot, limb, parent))
}

fn contact_middle(robot: &Robot, limb: SubmodelId, parent: SubmodelId) -> Option<DVec3> {
    let slack = robot.tolerance().visible;
    let solids: Vec<_> = robot[limb].chunks.iter().map(|chunk| solid::solid_of(chunk)).collect();
    let contact = |chunk: &Chunk| {
        let mut contact = Contact { bounds: Bounds::EMPTY, area: 0.0, moment: DVec3::ZERO };
        for (outline, plane) in faces_of(chunk).filter_map(|face| Some((face.outline(), face.plane()?))) {
            for piece in
                solids.iter().flat_map(|it| it.partition(outline.clone(), &plane, Probe::InFront, slack).inside)
            {
                for fan in piece[1..].windows(2).map(|pair| Triangle([piece[0], pair[0], pair[1]])) {
                    contact.bounds = contact.bounds.union(fan.bounds());
                    contact.area += fan.area();
                    contact.moment += fan.at(Triangle::MIDDLE) * fan.area();
                }
            }
        }
        (contact.area > 0.0).then_some(contact)
    };
    let contacts: Vec<Contact> = robot[parent].chunks.iter().filter_map(|chunk| contact(chunk)).collect();
    // The parent may touch the limb in several places, as when it still holds a foot as well as the hip. The joint is
    // the contact nearest to the parent's own pivot.
    let first = contacts.iter().min_by_key(|it| (it.moment / it.area).distance(robot[parent].joint.pivot).to_bits())?;
    let beside = || contacts.iter().filter(|it| it.bounds.meets(&first.bounds, slack));
    Some(beside().map(|it| it.moment).sum::<DVec3>() / beside().map(|it| it.area).sum::<f64>())
}

fn nearest_place(robot: &Robot, limb: SubmodelId, parent: SubmodelId) -> Option<DVec3> {
    let outlines =
        |part: SubmodelId| robot[part].chunks.iter().flat_map(|it| it.polygons.iter().map(|face| it.outline(face)));
    let surface: Vec<Triangle> = outlines(parent).flat_map(Triangle::fan).collect();
    let bvh: Bvh = surface.iter().map(Triangle::bounds).enumerate().collect();
    let gap = |place: DVec3| {
        let squared = |item: usize| surface[item].at(surface[item].nearest(place)).distance_squared(place);
        let nearest = bvh.nearest(place, f64::INFINITY, |item| Some(squared(item)));
        nearest.map_or(place.distance(robot[parent].joint.pivot), |item| squared(item).sqrt())
    };
    let places: Vec<DVec3> =
        robot[limb].points().chain(outlines(limb).map(|outline| polygon::centre(&outline))).collect();
    let gaps: Vec<(DVec3, f64)> =
        places.iter().step_by(places.len() / PLACES_TRIED + 1).map(|&it| (it, gap(it))).collect();
    let reach =
        gaps.iter().map(|it| it.1).reduce(f64::min)? + places.iter().copied().collect::<Bounds>().radius() * NEAR_SHARE;
    Some(polygon::centre(&gaps.iter().filter(|it| it.1 <= reach).map(|it| it.0).collect::<Vec<_>>()))
}
