//! From the draw order to the polymodel record and its model data.

mod frames;
mod layout;
mod round;

use glam::DVec3;

use self::frames::Framer;
use self::round::PointList;
use super::CompileError;
use super::face::Face;
use super::script::Script;
use crate::format::model_data::Record;
use crate::geometry::Bounds;
use crate::geometry::tolerance::Tolerance;
use crate::model::{Fix, FixVec, Polymodel, Skeleton, StoredSubmodel, SubmodelId};

/// The model for a draw order, but for its texture run and the joint planes in its record.
pub fn polymodel(script: &Script, skeleton: &Skeleton, tolerance: Tolerance) -> Result<Polymodel, CompileError> {
    let pivots = stored_pivots(skeleton);
    let offset =
        |id: SubmodelId| skeleton[id].parent.map_or(DVec3::ZERO, |parent| pivots[id.index()] - pivots[parent.index()]);
    let offsets: Vec<FixVec> = skeleton.ids().map(|id| FixVec::nearest(offset(id))).collect();
    let (lists, records) = rounded(&script.faces, &pivots, tolerance);
    let (sequences, main, entries) = Framer::new(script, skeleton, &offsets, &lists, records).frame();
    let (data, entries) = sequences.lay_out(main, &entries)?;

    let local_points = |id: SubmodelId| lists[id.index()].points.iter().map(|point| point.to_dvec3());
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

/// Each submodel's points, and each face's records.
fn rounded(faces: &[Face], pivots: &[DVec3], tolerance: Tolerance) -> (Vec<PointList>, Vec<Vec<Record>>) {
    let (mut lists, mut records) = (Vec::new(), vec![Vec::new(); faces.len()]);
    let mut next_slot = 0;
    for (index, &pivot) in pivots.iter().enumerate() {
        let mut list = PointList::new(next_slot, pivot, tolerance);
        for (face, records) in faces.iter().zip(&mut records).filter(|(face, _)| face.style.submodel.index() == index) {
            *records = list.records(face);
        }
        // A count of zero makes the DOS game's loop run wild.
        if list.points.is_empty() {
            list.points.push(FixVec::default());
        }
        next_slot += list.points.len();
        lists.push(list);
    }
    (lists, records)
}
