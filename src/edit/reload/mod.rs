//! Reloads a source file that was saved again, and keeps what was done to the robot in the editor.
//!
//! It is a three-way merge of the last import (`base`), the edited robot (`ours`) and the new import. Whatever differs
//! between the first two was done in the editor. Submodels and materials are matched by name.

mod matching;
mod paint;
mod poses;

use std::sync::Arc;

use self::matching::counterpart;
use super::solid::is_joined_alike;
use super::{Document, State};
use crate::model::{Fit, FitRecord, Gun, Pose, Robot, Submodel, SubmodelId, limits};
use crate::report::listed;

/// A new import with the editor's work carried over, ready to be made an undo step.
#[derive(Clone, Debug)]
pub struct Reload {
    state: State,
    /// A sentence on each kind of work that cannot be carried over.
    pub losses: Vec<String>,
}

/// The guns of `own`, attached to the corresponding submodels of `other`. None if one of those submodels is missing.
fn guns_on(own: &Robot, other: &Robot) -> Option<Vec<Gun>> {
    own.guns.iter().map(|gun| Some(Gun { submodel: counterpart(own, gun.submodel, other)?, ..*gun })).collect()
}

impl Reload {
    /// Carries the work in `now` over to `fresh`. A robot that was fitted, and whose surface has changed, comes with the
    /// settings to be fitted again.
    pub fn new(now: &State, fresh: Robot) -> Self {
        let is_same = |base: &Robot| poses::has_same_joints(base, &fresh) && has_same_surface(base, &fresh);
        if now.imported.as_deref().is_some_and(is_same) {
            Self::with_new_poses(now, fresh)
        } else {
            Self::merged(now, fresh)
        }
    }

    /// Like [`new`](Self::new), where `fresh` is known to have the surface of the last import, if on other joints.
    pub fn with_new_poses(now: &State, fresh: Robot) -> Self {
        let Some(base) = now.imported.as_deref().filter(|base| is_reshaped(base, &now.robot)) else {
            return Self::merged(now, fresh);
        };
        let mut state = now.clone();
        let mut losses = Vec::from_iter(poses::take_changed(base, &fresh, &mut state.robot));
        if guns_on(base, &fresh).as_ref() != Some(&fresh.guns) && poses::has_same_joints(base, &fresh) {
            let mut armed = fresh.clone();
            losses.extend(carry_guns(base, &now.robot, &mut armed));
            state.robot.guns = guns_on(&armed, &now.robot).unwrap_or(state.robot.guns);
        }
        state.imported = Some(fresh.into());
        Self { state, losses }
    }

    fn merged(now: &State, fresh: Robot) -> Self {
        let mut state = State { level: now.level, ..State::new(fresh) };
        let ours = &now.robot;
        let fresh = Arc::new(state.robot.clone());
        let base = now.imported.as_deref().unwrap_or(&fresh);
        let new = &mut state.robot;
        let mut losses = Vec::new();
        let fit = fit_of(base, ours);
        match &fit {
            Some(fit) if fit.checksum == Some(ours.surface_checksum()) => {}
            Some(_) => losses.push("The shaping and painting done here. The robot is fitted again.".into()),
            None => {
                let message = "The changes made here to shapes, pivots or submodels.";
                losses.extend(is_reshaped(base, ours).then(|| message.into()));
                losses.extend(paint::carry(base, ours, new));
            }
        }
        losses.extend(carry_joints(base, ours, new));
        losses.extend(carry_guns(base, ours, new));
        carry_order(base, ours, new);
        new.stats = ours.stats.clone();
        new.links = ours.links;
        new.references = ours.references.clone();
        new.first_texture = ours.first_texture;
        new.pinned_run = ours.pinned_run;
        new.settings = ours.settings.clone();
        if let Some(FitRecord { bitmaps, protected, .. }) = fit {
            let ids = new.numbered_submodels().filter(|(_, part)| protected.contains(&part.name));
            new.settings.protected = ids.map(|(id, _)| id).collect();
            new.settings.fit_bitmaps = Some(bitmaps);
            new.settings.fit.get_or_insert(ours.point_budget.map_or(Fit::ToLimits, Fit::Points));
        }
        new.wreck = ours.wreck.clone();
        new.weapons = ours.weapons.clone();
        if ours.credits != base.credits {
            new.credits = ours.credits.clone();
        }
        state.active = counterpart(ours, now.active, &state.robot).unwrap_or_default();
        state.imported = Some(fresh);
        Self { state, losses }
    }

    /// The new robot.
    pub fn robot(&self) -> &Robot {
        &self.state.robot
    }

    /// Puts the new robot through `fit`, if it is to be fitted again.
    pub fn refit<E>(&mut self, fit: impl FnOnce(&Robot) -> Result<Robot, E>) -> Result<(), E> {
        if self.state.robot.settings.fit.is_some() {
            self.state = State { imported: self.state.imported.clone(), ..State::new(fit(&self.state.robot)?) };
        }
        Ok(())
    }

    /// Makes the reload one undo step of this name.
    pub fn commit(self, document: &mut Document, name: &str) {
        document.show(self.state);
        document.commit(name);
    }
}

/// How the robot was fitted, if it was. A project of version 2 has no record of that, and shows it by its points.
fn fit_of(base: &Robot, ours: &Robot) -> Option<FitRecord> {
    let has_shrunk = base.points().count() > limits::POINTS && ours.points().count() <= limits::POINTS;
    let usual = || FitRecord { bitmaps: crate::fit::BITMAPS, protected: Vec::new(), checksum: None };
    ours.fit_record
        .clone()
        .or_else(|| (has_shrunk || ours.point_budget.is_some() && is_reshaped(base, ours)).then(usual))
}

fn has_same_surface(base: &Robot, fresh: &Robot) -> bool {
    base.materials == fresh.materials && base.submodels.iter().zip(&fresh.submodels).all(|(a, b)| a.chunks == b.chunks)
}

fn is_reshaped(base: &Robot, ours: &Robot) -> bool {
    let is_kept = |(id, part): (SubmodelId, &Submodel)| {
        let Some(old) = counterpart(ours, id, base).map(|old| &base[old]) else { return false };
        part.joint.pivot == old.joint.pivot
            && part.joint.parent.and_then(|parent| counterpart(ours, parent, base)) == old.joint.parent
            && part.chunks.len() == old.chunks.len()
            && part.chunks.iter().zip(&old.chunks).all(|(a, b)| a.points == b.points && is_joined_alike(a, b))
    };
    base.submodels.len() != ours.submodels.len() || !ours.numbered_submodels().all(is_kept)
}

/// Carries pinned planes and poses over. Where both the file and the editor have changed a pose, the file's is kept.
fn carry_joints(base: &Robot, ours: &Robot, new: &mut Robot) -> Option<String> {
    let mut lost = Vec::new();
    for (id, part) in ours.numbered_submodels() {
        let old = counterpart(ours, id, base).map(|old| base[old].joint.poses).unwrap_or_default();
        let Some(there) = counterpart(ours, id, new) else {
            lost.extend((part.pinned_plane.is_some() || part.joint.poses != old).then(|| ours.label(id)));
            continue;
        };
        new[there].pinned_plane = part.pinned_plane;
        for pose in Pose::ALL.map(Pose::index).into_iter().filter(|&pose| part.joint.poses[pose] != old[pose]) {
            let angles = &mut new[there].joint.poses[pose];
            if *angles == old[pose] {
                *angles = part.joint.poses[pose];
            }
            lost.extend((*angles != part.joint.poses[pose]).then(|| ours.label(id)));
        }
    }
    lost.dedup();
    (!lost.is_empty()).then(|| format!("The poses or planes set here for {}, which changed there too.", listed(lost)))
}

fn carry_guns(base: &Robot, ours: &Robot, new: &mut Robot) -> Option<String> {
    if guns_on(ours, base).as_ref() == Some(&base.guns) {
        return None;
    }
    match guns_on(ours, new).filter(|guns| *guns == new.guns || guns_on(new, base).as_ref() == Some(&base.guns)) {
        Some(guns) => new.guns = guns,
        None => return Some("The guns placed here, since the file's guns or their submodels changed too.".into()),
    }
    None
}

/// Keeps an order of submodels that was chosen in the editor, because pinned planes are used in that order.
fn carry_order(base: &Robot, ours: &Robot, new: &mut Robot) {
    if ours.skeleton().ids().filter_map(|id| counterpart(ours, id, base)).is_sorted() {
        return;
    }
    let mut order: Vec<SubmodelId> = new.skeleton().ids().collect();
    order.sort_by_cached_key(|&id| counterpart(new, id, ours).map_or(usize::MAX, SubmodelId::index));
    super::ops::reorder(new, &order);
}
