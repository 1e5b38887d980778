//! Takes a model's submodels together, or apart, for the game's objects that have no poses.

use std::io::Cursor;
use std::sync::Arc;

use binrw::BinWrite;
use glam::DVec3;

use crate::format::model_data::Record;
use crate::geometry::polygon;
use crate::mesh;
use crate::model::names::base_name;
use crate::model::{FixVec, Joint, Polygon, Polymodel, Pose, Rigging, Robot, StoredModel, Submodel, SubmodelId};

/// A face flies off with a side of the model if it lies further out than this share of that side's reach.
const OUTER_SHARE: f64 = 0.4;

/// Joins all submodels into one, as they stand at rest, and drops the guns. With `keeps_inner`, parts named `inner` or
/// `core` become a second submodel instead, unless there is nothing else.
pub fn join(robot: &mut Robot, keeps_inner: bool) {
    robot.guns.clear();
    robot.rigging = Rigging::Authored;
    if robot.submodels.len() < 2 {
        return;
    }
    let is_inner =
        |part: &Submodel| ["inner", "core"].iter().any(|name| base_name(&part.name).eq_ignore_ascii_case(name));
    let keeps_inner = keeps_inner && robot.submodels.iter().any(|part| !part.chunks.is_empty() && !is_inner(part));
    let skeleton = robot.skeleton();
    let motions = skeleton.motions(&skeleton.angles(Some(Pose::Rest)));
    let mut outer = Submodel { name: robot.submodels[0].name.clone(), ..Submodel::default() };
    let joint = Joint { parent: Some(SubmodelId::ROOT), ..Joint::default() };
    let mut inner = Submodel { name: "Inner".into(), joint, ..Submodel::default() };
    for (part, motion) in robot.submodels.drain(..).zip(motions) {
        let whole = if keeps_inner && is_inner(&part) { &mut inner } else { &mut outer };
        for mut chunk in part.chunks {
            Arc::make_mut(&mut chunk).points.iter_mut().for_each(|point| *point = motion.transform_point3(*point));
            whole.chunks.push(chunk);
        }
    }
    robot.submodels.extend([outer].into_iter().chain(Some(inner).filter(|inner| !inner.chunks.is_empty())));
}

/// Takes out the second submodel that [`join`] left, as a model of its own.
pub fn take_inner(robot: &mut Robot) -> Option<Robot> {
    let inner = robot.submodels.drain(1..).next().filter(|inner| !inner.chunks.is_empty())?;
    Some(Robot { submodels: vec![Submodel { joint: Joint::default(), ..inner }], original: None, ..robot.clone() })
}

/// A model that draws nothing.
pub fn empty_model() -> StoredModel {
    // The game reads a point list at every debris entry, and DXX-Rebirth rejects a branch in the last two bytes.
    let records = [Record::Points { first: 0, points: vec![FixVec::default()] }, Record::End, Record::End];
    let mut data = Cursor::new(Vec::new());
    records.write_le(&mut data).expect("writing to memory cannot fail");
    let polymodel = Polymodel { submodels: vec![Default::default()], data: data.into_inner(), ..Polymodel::default() };
    StoredModel { polymodel, ..StoredModel::default() }
}

/// Splits a model of one submodel into pieces that can fly off as debris: its sides, its nose, its tail and its top.
pub fn in_pieces(robot: &Robot) -> Robot {
    let sides = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, DVec3::Y];
    let reach = sides.map(|side| robot.points().map(|point| point.dot(side)).fold(0.0, f64::max));
    let mut pieces = vec![Submodel::default(); sides.len() + 1];
    for (_, _, chunk) in robot.chunks() {
        let piece_of = |face: &Polygon| {
            let centre = polygon::centre(&chunk.outline(face));
            (0..sides.len())
                .find(|&side| centre.dot(sides[side]) > OUTER_SHARE * reach[side])
                .map_or(0, |side| side + 1)
        };
        for (number, piece) in pieces.iter_mut().enumerate() {
            let faces: Vec<Polygon> = chunk.polygons.iter().filter(|face| piece_of(face) == number).cloned().collect();
            piece.chunks.extend((!faces.is_empty()).then(|| Arc::new(mesh::subset(&chunk.points, faces))));
        }
    }
    pieces.retain(|piece| !piece.chunks.is_empty());
    for (number, piece) in pieces.iter_mut().enumerate() {
        piece.name = format!("Piece {number}");
        if number > 0 {
            let pivot = piece.points().collect::<crate::geometry::Bounds>().centre();
            piece.joint = Joint { parent: Some(SubmodelId::ROOT), pivot, ..Joint::default() };
        }
    }
    Robot { submodels: pieces, original: None, ..robot.clone() }
}
