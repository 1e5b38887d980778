//! The guns, and the statistics that the robot fights with.

use glam::DAffine3;

use super::twin_of;
use crate::edit::symmetry::FLIP;
use crate::edit::{Draft, Item, Outcome, Refusal, solid};
use crate::geometry::tolerance::FURTHEST;
use crate::model::{Gun, Stats, limits};
use crate::report::listed;

fn select_gun(draft: &mut Draft, number: usize) {
    let item = Item::Gun(draft.robot.guns[number].submodel, number);
    draft.select([item]);
}

/// Under symmetry, the mirror image of a gun that is not on the middle plane.
fn mirror_image(draft: &Draft, gun: &Gun) -> Option<Gun> {
    (draft.rules.symmetry && gun.position.x.abs() > draft.tolerance.visible).then(|| Gun {
        submodel: twin_of(draft, gun.submodel).unwrap_or(gun.submodel),
        position: gun.position * FLIP,
        direction: gun.direction * FLIP,
    })
}

/// Under symmetry, the gun that mirrors this one.
fn partner(draft: &Draft, number: usize) -> Option<usize> {
    let mirror_image = mirror_image(draft, &draft.robot.guns[number])?;
    draft.robot.guns.iter().position(|gun| gun.position.distance(mirror_image.position) <= draft.tolerance.visible)
}

/// Adds a gun, last in firing order, and selects it. Under symmetry it gets a twin.
pub fn add_gun(draft: &mut Draft, gun: Gun) -> Outcome {
    let number = draft.robot.guns.len();
    let twin = mirror_image(draft, &gun);
    draft.robot.guns.extend([gun].into_iter().chain(twin));
    if draft.robot.guns.len() > limits::GUNS {
        return Err(Refusal::from(format!("A robot has at most {} guns. Delete one first.", limits::GUNS)));
    }
    select_gun(draft, number);
    Ok(())
}

/// Gives a robot that has no guns one at the front of its body.
pub fn arm(draft: &mut Draft) -> Outcome {
    if draft.robot.guns.is_empty() {
        let gun = crate::import::front_gun(&draft.robot);
        draft.robot.guns.extend(gun);
    }
    if draft.robot.guns.is_empty() {
        return Err("The root has no shape to put a gun on. Place one on another submodel.".into());
    }
    select_gun(draft, 0);
    Ok(())
}

fn put(draft: &mut Draft, number: usize, gun: Gun) -> Outcome {
    if !gun.position.abs().cmplt(glam::DVec3::splat(FURTHEST)).all() {
        return Err("That is too far from the origin. Use a smaller number.".into());
    }
    let gun = Gun { direction: gun.direction.try_normalize().ok_or("A gun must point somewhere.")?, ..gun };
    if let Some((other, mirror_image)) = partner(draft, number).zip(mirror_image(draft, &gun)) {
        draft.robot.guns[other] = mirror_image;
    }
    draft.robot.guns[number] = gun;
    Ok(())
}

/// Changes a gun, and selects it. Under symmetry its twin follows.
pub(crate) fn set_gun(draft: &mut Draft, number: usize, gun: Gun) -> Outcome {
    put(draft, number, gun)?;
    select_gun(draft, number);
    Ok(())
}

fn selected(draft: &Draft) -> Vec<usize> {
    draft
        .selection
        .iter()
        .filter_map(|item| if let Item::Gun(_, number) = item { Some(number) } else { None })
        .collect()
}

/// Applies `motion` to the selected guns.
pub(super) fn transform_guns(draft: &mut Draft, motion: &DAffine3) -> Outcome {
    let old = draft.robot.guns.clone();
    selected(draft).into_iter().try_for_each(|number| put(draft, number, moved(old[number], motion)))
}

pub(super) fn moved(gun: Gun, motion: &DAffine3) -> Gun {
    let direction = motion.transform_vector3(gun.direction).normalize_or(gun.direction);
    Gun { position: solid::moved(gun.position, motion), direction, ..gun }
}

/// Deletes the selected guns, and under symmetry their twins. The selection is left for the caller to clear.
pub(super) fn delete_guns(draft: &mut Draft) {
    let doomed: Vec<usize> =
        selected(draft).into_iter().flat_map(|it| [Some(it), partner(draft, it)]).flatten().collect();
    let kept = draft.robot.guns.iter().enumerate().filter(|(number, _)| !doomed.contains(number));
    draft.robot.guns = kept.map(|(_, gun)| *gun).collect();
}

/// Gives a gun another place in the firing order.
pub(crate) fn renumber_gun(draft: &mut Draft, number: usize, to: usize) -> Outcome {
    let gun = draft.robot.guns.remove(number);
    let to = to.min(draft.robot.guns.len());
    draft.robot.guns.insert(to, gun);
    select_gun(draft, to);
    Ok(())
}

/// Sets the statistics. It refuses a change that puts a statistic out of range, but allows those that already were.
pub fn set_stats(draft: &mut Draft, stats: Stats) -> Outcome {
    let known = draft.robot.stats.faults();
    let fresh = listed(stats.faults().into_iter().filter(|fault| !known.contains(fault)));
    if !fresh.is_empty() {
        return Err(Refusal::from(format!("Not changed: {}.", fresh.replace('_', " "))));
    }
    draft.robot.stats = stats;
    Ok(())
}
