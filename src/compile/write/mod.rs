//! From the draw order to the polymodel record and its model data.

mod layout;
mod outline;
mod round;
mod sequences;

use glam::DVec3;

use self::round::PointList;
use self::sequences::{Sequencer, SubmodelPoints};
use super::CompileError;
use super::debris::{Debris, DebrisPolygons};
use super::draw_tree::{DrawTree, FaceId, draws_in};
use super::input::PaintAndScale;
use crate::format::model_data::Record;
use crate::geometry::Bounds;
use crate::geometry::tolerance::Tolerance;
use crate::model::{Fix, FixVec, Polymodel, Skeleton, StoredSubmodel, SubmodelId};

/// The polymodel for a draw order. The caller still has to fill in its texture run and its joint planes.
pub fn polymodel(
    draw_tree: &DrawTree,
    debris: &[Debris],
    paint_and_scale: &PaintAndScale,
    skeleton: &Skeleton,
    tolerance: Tolerance,
) -> Result<Polymodel, CompileError> {
    let pivots = stored_pivots(skeleton);
    let offset =
        |id: SubmodelId| skeleton[id].parent.map_or(DVec3::ZERO, |parent| pivots[id.index()] - pivots[parent.index()]);
    let offsets: Vec<FixVec> = skeleton.ids().map(|id| FixVec::nearest(offset(id))).collect();
    let (parts, records) = rounded(draw_tree, debris, paint_and_scale, &pivots, tolerance);
    let sequencer =
        Sequencer { draw_tree, skeleton, offsets: &offsets, pivots: &pivots, scale: paint_and_scale.scale, records };
    let (sequences, main, entries) = sequencer.sequence(&parts, debris);
    let (data, entries) = sequences.lay_out(main, &entries)?;

    let local_points = |id: SubmodelId| parts[id.index()].points().map(FixVec::to_dvec3);
    let submodel = |id: SubmodelId| {
        let bounds: Bounds = local_points(id).collect();
        StoredSubmodel {
            parent: skeleton[id].parent,
            entry: entries[id.index()],
            offset: offsets[id.index()],
            radius: Fix::at_least(local_points(id).map(|point| point.distance(bounds.centre())).fold(0.0, f64::max)),
            min: FixVec::nearest(bounds.min),
            max: FixVec::nearest(bounds.max),
            ..StoredSubmodel::default()
        }
    };
    let pivots = &pivots;
    let points = || skeleton.ids().flat_map(|id| local_points(id).map(move |point| point + pivots[id.index()]));
    let bounds: Bounds = points().collect();
    Ok(Polymodel {
        submodels: skeleton.ids().map(submodel).collect(),
        min: FixVec::nearest(bounds.min),
        max: FixVec::nearest(bounds.max),
        radius: Fix::at_least(points().map(DVec3::length).fold(0.0, f64::max)),
        data,
        ..Polymodel::default()
    })
}

/// The pivots as the game will have them: rounded, and the root's at the origin.
pub fn stored_pivots(skeleton: &Skeleton) -> Vec<DVec3> {
    let pivot = |id| skeleton[id].parent.map_or(DVec3::ZERO, |_| FixVec::nearest(skeleton[id].pivot).to_dvec3());
    skeleton.ids().map(pivot).collect()
}

/// Each submodel's point lists, and each face's records.
///
/// The lowest slots are those that debris and the whole model have in common. Above them, the points of debris alone
/// and those of the whole model alone take the same slots, since the two are never drawn together.
fn rounded(
    draw_tree: &DrawTree,
    debris: &[Debris],
    paint_and_scale: &PaintAndScale,
    pivots: &[DVec3],
    tolerance: Tolerance,
) -> (Vec<SubmodelPoints>, Vec<Vec<Record>>) {
    let mut parts = Vec::new();
    let mut records = vec![Vec::new(); draw_tree.faces.len()];
    let list_of = |index: usize| {
        let mut list = PointList::new(draw_tree, paint_and_scale, pivots[index], tolerance);
        list.add(draws_in(&debris[index].steps));
        // The DOS game's loop over a point list overruns if the count is zero, so an empty list gets one point.
        list.points.extend(list.points.is_empty().then(FixVec::default));
        list
    };
    let lists: Vec<PointList> = (0..debris.len()).map(list_of).collect();
    let in_common = lists.iter().zip(debris).filter(|(_, debris)| debris.polygons != DebrisPolygons::Own);
    let mut next_common = 0;
    let mut next_debris: usize = in_common.map(|(list, _)| list.points.len()).sum();
    let mut next_whole = next_debris;
    let take = |next: &mut usize, points: &[FixVec]| {
        *next += points.len();
        ((*next - points.len()) as u16, points.to_vec())
    };
    for (index, (mut list, debris)) in lists.into_iter().zip(debris).enumerate() {
        let is_own = debris.polygons == DebrisPolygons::Own;
        let debris_list = take(if is_own { &mut next_debris } else { &mut next_common }, &list.points);
        let mut keep =
            |all: Vec<(FaceId, Vec<Record>)>| all.into_iter().for_each(|(face, it)| records[face.index()] = it);
        keep(list.records(|point| debris_list.0 + point as u16));
        if is_own {
            list = PointList::new(draw_tree, paint_and_scale, pivots[index], tolerance);
        }
        let common = list.points.len();
        let is_left = |face: &FaceId| {
            debris.polygons != DebrisPolygons::Shared && draw_tree[*face].style.submodel.index() == index
        };
        list.add(draws_in(&draw_tree.steps).filter(is_left));
        let whole_list = take(&mut next_whole, &list.points[common..]);
        let slot = |point: usize| {
            point.checked_sub(common).map_or(debris_list.0 + point as u16, |it| whole_list.0 + it as u16)
        };
        keep(list.records(slot));
        parts.push(SubmodelPoints { debris_list, whole_list });
    }
    (parts, records)
}
