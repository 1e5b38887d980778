//! The tree of submodels, and its planes.

use glam::DVec3;

use crate::edit::{ChunkRef, Draft, Item, Outcome};
use crate::geometry::{Bounds, Plane};
use crate::model::{Chunk, Joint, Robot, Submodel, SubmodelId};

const ROOT_IS_FIRST: &str = "The root is always submodel 0, and hangs from nothing.";

/// `wanted`, or that with a number if a submodel has the name already.
pub(super) fn free_name(robot: &Robot, wanted: &str) -> String {
    let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end();
    let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| robot.submodels.iter().all(|part| part.name != *name)).unwrap_or_default()
}

/// Adds a child of `parent` and moves `chunks` into it. Its pivot is in the middle of the side of their box that faces
/// the parent.
pub fn add_submodel(draft: &mut Draft, parent: SubmodelId, chunks: &[ChunkRef]) -> Outcome {
    let id = SubmodelId::at(draft.robot.submodels.len());
    let joint = Joint { parent: Some(parent), pivot: draft.part_centre(parent), ..Joint::default() };
    let name = free_name(&draft.robot, &format!("Part {id}"));
    draft.robot.submodels.push(Submodel { name, joint, ..Submodel::default() });
    move_chunks(draft, chunks, id)?;
    let bounds: Bounds = draft.robot[id].points().collect();
    if !bounds.is_empty() {
        let towards = draft.part_centre(parent) - bounds.centre();
        let side = DVec3::AXES[(towards.abs() / (bounds.size() + draft.tolerance.visible)).max_position()];
        draft.robot[id].joint.pivot = (bounds.centre() + towards * side).clamp(bounds.min, bounds.max);
    }
    draft.active = id;
    Ok(())
}

/// Moves chunks into a submodel, and selects them.
pub fn move_chunks(draft: &mut Draft, chunks: &[ChunkRef], to: SubmodelId) -> Outcome {
    draft.rules.symmetry = false;
    draft.select([]);
    let mut moved = Vec::new();
    for &at in chunks {
        if at.part == to {
            moved.push(at);
        } else {
            let chunk = Chunk::clone(&draft.robot[at]);
            draft.remove(at);
            moved.push(draft.add(to, chunk));
        }
    }
    draft.select(moved.into_iter().map(Item::Chunk));
    Ok(())
}

/// Renames a submodel.
pub fn rename(draft: &mut Draft, part: SubmodelId, name: &str) -> Outcome {
    if name.trim().is_empty() {
        return Err("A submodel needs a name.".into());
    }
    draft.robot[part].name = name.trim().into();
    Ok(())
}

/// Deletes a submodel with its chunks. Its parent takes over its children and guns.
pub fn delete_submodel(draft: &mut Draft, part: SubmodelId) -> Outcome {
    let parent = draft.robot[part].joint.parent.ok_or("The root cannot be deleted; only its chunks can.")?;
    let children = draft.robot.submodels.iter_mut().filter(|child| child.joint.parent == Some(part));
    children.for_each(|child| child.joint.parent = Some(parent));
    draft.robot.guns.iter_mut().filter(|gun| gun.submodel == part).for_each(|gun| gun.submodel = parent);
    keep_in_order(draft, &draft.robot.skeleton().ids().filter(|&id| id != part).collect::<Vec<_>>());
    Ok(())
}

/// Hangs a submodel from another. No point moves.
pub fn reparent(draft: &mut Draft, part: SubmodelId, parent: SubmodelId) -> Outcome {
    if part == SubmodelId::ROOT {
        return Err(ROOT_IS_FIRST.into());
    }
    if draft.robot.skeleton().is_within(parent, part) {
        return Err("A submodel cannot hang from itself or from its own child.".into());
    }
    draft.robot[part].joint.parent = Some(parent);
    Ok(())
}

/// Puts the submodels, and so their planes, in this order, given by their present numbers.
pub fn renumber(draft: &mut Draft, order: &[SubmodelId]) -> Outcome {
    let mut sorted = order.to_vec();
    sorted.sort();
    if !sorted.into_iter().eq(draft.robot.skeleton().ids()) {
        return Err("The submodels have changed since that order was found.".into());
    }
    if order[0] != SubmodelId::ROOT {
        return Err(ROOT_IS_FIRST.into());
    }
    keep_in_order(draft, order);
    Ok(())
}

/// Gives a submodel this number. The others keep their order.
pub fn move_submodel(draft: &mut Draft, part: SubmodelId, number: usize) -> Outcome {
    let mut order: Vec<SubmodelId> = draft.robot.skeleton().ids().filter(|&id| id != part).collect();
    order.insert(number.min(order.len()), part);
    renumber(draft, &order)
}

fn place_in(order: &[SubmodelId], id: SubmodelId) -> Option<SubmodelId> {
    order.iter().position(|&own| own == id).map(SubmodelId::at)
}

/// Keeps only these submodels, in this order.
pub(in crate::edit) fn reorder(robot: &mut Robot, order: &[SubmodelId]) {
    let number = |id| place_in(order, id);
    robot.submodels = order.iter().map(|&id| robot[id].clone()).collect();
    robot.submodels.iter_mut().for_each(|part| part.joint.parent = part.joint.parent.and_then(number));
    robot.guns.iter_mut().for_each(|gun| gun.submodel = number(gun.submodel).unwrap_or_default());
}

fn keep_in_order(draft: &mut Draft, order: &[SubmodelId]) {
    let number = |id| place_in(order, id);
    draft.rules.symmetry = false;
    reorder(&mut draft.robot, order);
    draft.renumber(|at| Some(ChunkRef { part: number(at.part)?, ..at }), number);
}

/// Pins a joint's plane, turned so that the submodel lies behind it, or with None leaves it to the compiler.
pub fn pin_plane(draft: &mut Draft, part: SubmodelId, plane: Option<Plane>) -> Outcome {
    if part == SubmodelId::ROOT {
        return Err("The root has no joint, and so no plane. Select another submodel.".into());
    }
    let centre = draft.part_centre(part);
    draft.robot[part].pinned_plane =
        plane.map(|plane| if plane.distance(centre) > 0.0 { plane.flipped() } else { plane });
    Ok(())
}
