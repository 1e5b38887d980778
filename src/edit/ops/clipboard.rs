//! Copies. The clipboard holds the text of a project file, so it works between windows.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::or_refuse;
use crate::edit::symmetry::{self, FLIP};
use crate::edit::{ChunkRef, Draft, Item, Level, Outcome, Refusal, State, solid};
use crate::format::project;
use crate::geometry::Ray;
use crate::mesh;
use crate::mesh::PointFinder;
use crate::model::{Angles, Chunk, Gun, Material, MaterialId, Robot, Submodel, SubmodelId};

const MOST_IN_A_RING: usize = 64;

/// The selected chunks, or the selected polygons or points as chunks of their own.
fn selected_geometry(state: &State) -> Outcome<Vec<(SubmodelId, Chunk)>> {
    let robot = &state.robot;
    let polygons = state.selection.polygons(&state.robot);
    let part = |(at, points): (ChunkRef, std::collections::BTreeSet<_>)| {
        let whole: &Chunk = &robot[at];
        let chunk = match polygons.get(&at) {
            _ if state.level >= Level::Chunk => whole.clone(),
            Some(ids) => mesh::subset(&whole.points, ids.iter().map(|&id| whole[id].clone()).collect()),
            None => Chunk {
                points: points.into_iter().map(|point: crate::model::PointId| whole[point]).collect(),
                polygons: Vec::new(),
            },
        };
        (at.part, chunk)
    };
    or_refuse(state.selection.points(robot).into_iter().map(part).collect(), "something to copy")
}

/// The selection as text for the clipboard.
pub fn copy(state: &State) -> Outcome<String> {
    let chunks = selected_geometry(state)?.into_iter().map(|(_, chunk)| Arc::new(chunk)).collect();
    let submodels = vec![Submodel { name: "Copied".into(), chunks, ..Submodel::default() }];
    let mut robot = Robot { submodels, materials: state.robot.materials.clone(), ..Robot::default() };
    let used: Vec<MaterialId> = robot.used_materials().map(|pair| pair.0).collect();
    for chunk in &mut robot.submodels[0].chunks {
        let renumber = |face: &mut crate::model::Polygon| {
            face.material = MaterialId::at(used.partition_point(|&id| id < face.material))
        };
        Arc::make_mut(chunk).polygons.iter_mut().for_each(renumber);
    }
    robot.materials = used.iter().map(|&id| state.robot[id].clone()).collect();
    project::write(&robot).map_err(|error| Refusal::from(error.to_string()))
}

/// Adds what was copied to the active submodel, moved by `offset`, and selects it.
pub fn paste(draft: &mut Draft, text: &str, offset: DVec3) -> Outcome {
    let copied = project::read(text.as_bytes()).map_err(|_| "The clipboard holds nothing copied from Matcen.")?;
    let materials: Vec<MaterialId> =
        copied.materials.iter().map(|material| find_or_add_material(draft, material)).collect();
    let mut added = Vec::new();
    for (_, _, chunk) in copied.chunks() {
        let mut chunk = solid::transformed(chunk, &DAffine3::from_translation(offset));
        chunk.polygons.iter_mut().for_each(|face| face.material = materials[face.material.index()]);
        added.push(Item::Chunk(draft.add(draft.active, chunk)));
    }
    draft.select(added);
    Ok(())
}

/// The robot's material that equals `material`. If it has none, one is added.
fn find_or_add_material(draft: &mut Draft, material: &Material) -> MaterialId {
    // The material's entry in the texture list belonged to the run of the model that it was copied from.
    let mut added = material.clone();
    added.texture_mut().into_iter().for_each(|texture| texture.entry = None);
    let materials = &mut draft.robot.materials;
    let known = [material, &added].into_iter().find_map(|wanted| materials.iter().position(|own| own == wanted));
    MaterialId::at(known.unwrap_or_else(|| {
        materials.push(added);
        materials.len() - 1
    }))
}

/// Adds a copy of the selection after `motion`, and selects it. Submodels are copied with their children.
pub fn duplicate(draft: &mut Draft, motion: &DAffine3) -> Outcome {
    if draft.level == Level::Submodel && draft.selection.has_geometry() {
        return duplicate_submodels(draft, motion);
    }
    let copies = selected_geometry(draft)?;
    let added: Vec<Item> =
        copies.iter().map(|(part, chunk)| Item::Chunk(draft.add(*part, solid::transformed(chunk, motion)))).collect();
    draft.select(added);
    Ok(())
}

/// Adds copies of the selected chunks round an axis, until there are `count` in the ring, and selects them all.
pub fn radial_array(draft: &mut Draft, axis: &Ray, count: usize) -> Outcome {
    let chunks = or_refuse(draft.selection.chunks(&draft.robot), "the chunks to repeat")?;
    if !(2..=MOST_IN_A_RING).contains(&count) {
        return Err(Refusal::from(format!("A ring has from 2 to {MOST_IN_A_RING} copies.")));
    }
    let twins = symmetry::with_twins(draft, &chunks);
    let mut ring = chunks.clone();
    let slack = draft.tolerance.visible;
    for (&at, step) in chunks.iter().flat_map(|at| (1..count).map(move |step| (at, step))) {
        let turn = DAffine3::from_axis_angle(axis.direction, std::f64::consts::TAU * step as f64 / count as f64);
        let motion = DAffine3::from_translation(axis.origin) * turn * DAffine3::from_translation(-axis.origin);
        let copy = solid::transformed(&draft.robot[at], &motion);
        // Under symmetry the chunk's twin may already be at this position in the ring, and must not be doubled.
        let finder = PointFinder::new(&copy.points, slack);
        let is_same = |other: &Chunk| {
            other.points.len() == copy.points.len() && other.points.iter().all(|&it| finder.find(it).is_some())
        };
        let standing = ChunkRef::all(&draft.robot).find(|&other| is_same(&draft.robot[other]));
        ring.push(standing.unwrap_or_else(|| draft.add(at.part, copy)));
    }
    // A ring round the middle lies on both sides already. Its mirror image would be a second ring through the first.
    if axis.origin.x.abs() <= slack && axis.direction.x.abs() <= slack {
        draft.rules.symmetry = false;
        twins.into_iter().filter(|twin| !ring.contains(twin)).for_each(|twin| draft.remove(twin));
    }
    draft.select(ring.into_iter().map(Item::Chunk));
    Ok(())
}

/// Adds the mirror image of the selection across X = 0.
pub fn mirror_copy(draft: &mut Draft) -> Outcome {
    draft.rules.symmetry = false;
    duplicate(draft, &DAffine3::from_scale(FLIP))
}

fn duplicate_submodels(draft: &mut Draft, motion: &DAffine3) -> Outcome {
    let before = draft.robot.clone();
    let skeleton = draft.robot.skeleton();
    let is_copied =
        |id: &SubmodelId| skeleton.lineage(*id).any(|above| draft.selection.contains(Item::Submodel(above)));
    let copied: Vec<SubmodelId> = skeleton.ids().filter(is_copied).collect();
    let copy_of =
        |id| copied.iter().position(|&own| own == id).map(|place| SubmodelId::at(before.submodels.len() + place));
    for (id, copy) in copied.iter().filter_map(|&id| Some((id, copy_of(id)?))) {
        let mut part = before[id].clone();
        part.name = super::tree::free_name(&draft.robot, &part.name);
        part.joint.parent = Some(part.joint.parent.map_or(SubmodelId::ROOT, |above| copy_of(above).unwrap_or(above)));
        part.chunks = part.chunks.iter().map(|chunk| Arc::new(solid::transformed(chunk, motion))).collect();
        if motion.matrix3.determinant() < 0.0 {
            part.joint.poses = part.joint.poses.map(Angles::mirrored);
        }
        draft.robot.submodels.push(part);
        draft
            .robot
            .guns
            .extend(before.guns.iter().filter(|gun| gun.submodel == id).map(|gun| Gun { submodel: copy, ..*gun }));
        super::transform::move_joint_and_guns(draft, copy, motion);
    }
    draft.select(copied.iter().filter_map(|&id| copy_of(id)).map(Item::Submodel));
    Ok(())
}
