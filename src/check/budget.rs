//! How much of each engine limit a robot uses.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::format::model_data::DataFacts;
use crate::model::{Look, Paint, Program, Robot, StoredModel};

/// What a robot uses. Without model data, the counts are those of the editable robot, and the sizes zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    /// Submodels.
    pub submodels: usize,
    /// Levels of children below the root.
    pub levels: usize,
    /// Points.
    pub points: usize,
    /// The points that the spawn effect reads: those of the debris.
    pub spawn_points: usize,
    /// Polygons.
    pub polygons: usize,
    /// Cutting planes.
    pub sorts: usize,
    /// Calls to submodels.
    pub calls: usize,
    /// The size of the model data.
    pub bytes: usize,
    /// The longest jump in it.
    pub longest_jump: usize,
    /// Entries of the texture list.
    pub textures: usize,
    /// Different flat colours.
    pub colours: usize,
    /// Guns.
    pub guns: usize,
    /// The collision radius.
    pub radius: f64,
}

impl Budget {
    pub(super) fn of_robot(robot: &Robot) -> Self {
        let skeleton = robot.skeleton();
        let colours = robot.used_materials().filter_map(|(_, material)| match material.look {
            Look::Flat(colour) => Some(colour),
            Look::Texture(_) => None,
        });
        Self {
            submodels: robot.submodels.len(),
            levels: skeleton.ids().map(|id| skeleton.level(id)).max().unwrap_or(0),
            points: robot.points().count(),
            polygons: robot.submodels.iter().map(|submodel| submodel.polygon_count()).sum(),
            textures: robot.texture_list().count(),
            colours: colours.collect::<HashSet<_>>().len(),
            guns: robot.guns.len(),
            radius: robot.radius(),
            ..Self::default()
        }
    }

    pub(super) fn with_data(self, model: &StoredModel, program: &Program, facts: &DataFacts) -> Self {
        let colours =
            program.polygons.iter().map(|polygon| polygon.paint).filter(|paint| matches!(paint, Paint::Colour(_)));
        Self {
            points: facts.point_count,
            spawn_points: facts.spawn_points,
            calls: facts.calls,
            polygons: program.polygons_in(&program.steps).count(),
            sorts: program.sorts().len(),
            bytes: model.polymodel.data.len(),
            longest_jump: facts.longest_jump,
            textures: model.polymodel.texture_count.into(),
            colours: colours.collect::<HashSet<_>>().len(),
            radius: model.polymodel.radius.to_f64(),
            ..self
        }
    }
}
