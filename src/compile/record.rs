//! What a stored model holds beside its model data.

use glam::DVec3;

use super::planes::joint_planes;
use super::write;
use crate::geometry::{Bounds, Plane};
use crate::model::{FixVec, Gun, Material, Polymodel, Program, Robot, StoredGun, StoredModel, SubmodelId};

/// A polymodel of the robot's geometry, with the robot's texture run, guns, poses and links.
pub fn with_attachments(mut polymodel: Polymodel, robot: &Robot) -> StoredModel {
    let skeleton = robot.skeleton();
    let list = robot.texture_list();
    let pivots = write::stored_pivots(&skeleton);
    polymodel.first_texture = robot.first_texture;
    polymodel.texture_count = polymodel.texture_count.max(list.count().min(u16::MAX.into()) as u16);
    let name = |entry: u16| {
        let wants_entry = |material: &&Material| material.texture().is_some_and(|texture| texture.entry == Some(entry));
        let material =
            list.material(entry).map(|id| &robot[id]).or_else(|| robot.materials.iter().find(wants_entry))?;
        Some(material.texture()?.bitmap.clone().unwrap_or_else(|| material.name.clone()))
    };
    let gun = |gun: &Gun| StoredGun {
        submodel: gun.submodel,
        position: FixVec::nearest(gun.position - pivots[gun.submodel.index()]),
        direction: FixVec::nearest(gun.direction),
    };
    StoredModel {
        links: robot.links,
        guns: robot.guns.iter().map(gun).collect(),
        poses: Some(skeleton.joints.iter().map(|joint| joint.poses).collect()),
        texture_names: (0..polymodel.texture_count).map(|entry| name(entry).unwrap_or_default()).collect(),
        polymodel,
    }
}

/// Fills in the record's joint planes. The game's spawn effect orders submodels by them, so a child that has no joint
/// plane gets an approximate one.
pub fn record_joint_planes(polymodel: &mut Polymodel, program: &Program, robot: &Robot) {
    let skeleton = &program.skeleton;
    let planes = joint_planes(program, robot);
    let centre = |id: SubmodelId| robot[id].points().collect::<Bounds>().centre();
    for (id, submodel) in skeleton.ids().zip(&mut polymodel.submodels) {
        let Some(parent) = skeleton[id].parent else { continue };
        let rough =
            || Plane::new((centre(parent) - centre(id)).normalize_or(DVec3::Z), centre(parent).midpoint(centre(id)));
        let plane = planes.iter().find(|joint| joint.child == id).map_or_else(rough, |joint| joint.plane);
        submodel.plane_normal = FixVec::nearest(plane.normal);
        submodel.plane_point = FixVec::nearest(plane.project(skeleton[id].pivot) - skeleton[parent].pivot);
    }
}
