//! The tree of submodels, and its planes.

use std::collections::BTreeSet;

use glam::DVec3;

use super::pivot::meeting_point;
use crate::edit::symmetry::{self, FLIP};
use crate::edit::{ChunkRef, Draft, Item, Outcome, solid};
use crate::geometry::Plane;
use crate::model::{Chunk, Joint, Robot, Submodel, SubmodelId};

const ROOT_IS_FIRST: &str = "The root is always submodel 0, and hangs from nothing.";

/// The name `wanted`, with a number added if a submodel has that name already.
pub(super) fn free_name(robot: &Robot, wanted: &str) -> String {
    let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end();
    let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| robot.submodels.iter().all(|part| part.name != *name)).unwrap_or_default()
}

/// Adds a child of `parent` and moves `chunks` into it, with its pivot where they meet the parent. Under symmetry,
/// twins of chunks on one side get a submodel of their own, and twins of chunks that straddle the middle join the new
/// submodel.
pub fn add_submodel(draft: &mut Draft, parent: SubmodelId, chunks: &[ChunkRef]) -> Outcome {
    let is_central = chunks.iter().any(|&at| symmetry::twin_chunk(draft, at) == Some(at));
    let is_second = |at: ChunkRef| {
        let rank = |at: ChunkRef| (at.part == parent, draft.robot[at].bounds().centre().x, at);
        symmetry::twin_chunk(draft, at).is_some_and(|twin| chunks.contains(&twin) && rank(at) < rank(twin))
    };
    let (own, twins): (Vec<ChunkRef>, Vec<ChunkRef>) = if is_central {
        (symmetry::with_twins(draft, chunks), Vec::new())
    } else {
        let own: Vec<ChunkRef> = chunks.iter().copied().filter(|&at| !is_second(at)).collect();
        let twins = own.iter().filter_map(|&at| symmetry::twin_chunk(draft, at)).collect();
        (own, twins)
    };
    let other_parent = symmetry::opposite_part(draft, parent).unwrap_or(parent);
    draft.rules.symmetry = false;
    let id = add_child(draft, parent, &own);
    let selection = draft.selection.clone();
    let other = (!twins.is_empty()).then(|| add_child(draft, other_parent, &twins));
    let pivot = meeting_point(&draft.robot, id, parent).unwrap_or(draft.part_centre(parent));
    draft.robot[id].joint.pivot = solid::exact(if is_central { pivot.with_x(0.0) } else { pivot });
    if let Some(other) = other {
        draft.robot[other].joint.pivot = draft.robot[id].joint.pivot * FLIP + DVec3::ZERO;
    }
    draft.selection = selection;
    draft.active = id;
    Ok(())
}

fn add_child(draft: &mut Draft, parent: SubmodelId, chunks: &[ChunkRef]) -> SubmodelId {
    let id = SubmodelId::at(draft.robot.submodels.len());
    let name = free_name(&draft.robot, &format!("Part {id}"));
    let joint = Joint { parent: Some(parent), ..Joint::default() };
    draft.robot.submodels.push(Submodel { name, joint, ..Submodel::default() });
    transfer(draft, chunks, id);
    id
}

/// Moves chunks into a submodel, and selects them. Under symmetry their twins go to the submodel opposite.
pub(crate) fn move_chunks(draft: &mut Draft, chunks: &[ChunkRef], to: SubmodelId) -> Outcome {
    let twins = chunks.iter().filter_map(|&at| symmetry::twin_chunk(draft, at)).filter(|twin| !chunks.contains(twin));
    let twins: Vec<ChunkRef> = twins.collect();
    let opposite = symmetry::opposite_part(draft, to);
    draft.rules.symmetry = false;
    // Only a submodel in the middle takes the twins too. A limb that has no partner yet must not get the chunks of both
    // sides.
    let is_central = to == SubmodelId::ROOT || draft.part_centre(to).x.abs() <= draft.tolerance.visible;
    if let Some(home) = opposite.or(is_central.then_some(to)) {
        transfer(draft, &twins, home);
    }
    transfer(draft, chunks, to);
    Ok(())
}

fn transfer(draft: &mut Draft, chunks: &[ChunkRef], to: SubmodelId) {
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
}

/// Renames a submodel. Under symmetry, a name that ends in `.R` or `.L` gives its partner the other ending.
pub fn rename(draft: &mut Draft, part: SubmodelId, name: &str) -> Outcome {
    if name.trim().is_empty() {
        return Err("A submodel needs a name.".into());
    }
    let name = name.trim();
    let other_name = [(".R", ".L"), (".L", ".R")]
        .into_iter()
        .find_map(|(own, other)| Some([name.strip_suffix(own)?, other].concat()));
    if let Some((partner, other_name)) = opposite(draft, part).zip(other_name) {
        draft.robot[partner].name = other_name;
    }
    draft.robot[part].name = name.into();
    Ok(())
}

fn opposite(draft: &Draft, part: SubmodelId) -> Option<SubmodelId> {
    draft.rules.symmetry.then(|| symmetry::opposite_part(draft, part)).flatten()
}

/// These submodels and, under symmetry, those opposite them.
pub(super) fn with_opposites(draft: &Draft, parts: impl Iterator<Item = SubmodelId>) -> BTreeSet<SubmodelId> {
    parts.flat_map(|part| [Some(part), opposite(draft, part)]).flatten().collect()
}

/// Deletes a submodel with its chunks, and under symmetry its partner. Its parent takes over its children and guns.
pub fn delete_submodel(draft: &mut Draft, part: SubmodelId) -> Outcome {
    draft.robot[part].joint.parent.ok_or("The root cannot be deleted; only its chunks can.")?;
    delete_submodels(draft, &with_opposites(draft, std::iter::once(part)));
    Ok(())
}

pub(super) fn delete_submodels(draft: &mut Draft, parts: &BTreeSet<SubmodelId>) {
    let skeleton = draft.robot.skeleton();
    let heir = |id| skeleton.lineage(id).find(|above| !parts.contains(above)).unwrap_or(SubmodelId::ROOT);
    draft.robot.submodels.iter_mut().for_each(|child| child.joint.parent = child.joint.parent.map(heir));
    draft.robot.guns.iter_mut().for_each(|gun| gun.submodel = heir(gun.submodel));
    keep_in_order(draft, &skeleton.ids().filter(|id| !parts.contains(id)).collect::<Vec<_>>());
}

/// Gives a submodel another parent. Under symmetry, its partner gets that parent's partner. No point moves.
pub fn reparent(draft: &mut Draft, part: SubmodelId, parent: SubmodelId) -> Outcome {
    if part == SubmodelId::ROOT {
        return Err(ROOT_IS_FIRST.into());
    }
    if draft.robot.skeleton().is_within(parent, part) {
        return Err("A submodel cannot hang from itself or from its own child.".into());
    }
    let partner =
        opposite(draft, part).filter(|&it| it != parent).map(|it| (it, opposite(draft, parent).unwrap_or(parent)));
    draft.robot[part].joint.parent = Some(parent);
    if let Some((part, parent)) = partner.filter(|pair| !draft.robot.skeleton().is_within(pair.1, pair.0)) {
        draft.robot[part].joint.parent = Some(parent);
    }
    Ok(())
}

/// Puts the submodels, and so their planes, in this order, given by their present numbers.
pub(crate) fn renumber(draft: &mut Draft, order: &[SubmodelId]) -> Outcome {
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
