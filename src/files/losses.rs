//! What each format leaves out.

use super::format::Format;
use crate::files::problems;
use crate::model::{Links, Robot};
use crate::report::{Problem, Severity, counted, listed};

/// What a file of this format cannot hold of the robot, as far as it would matter in the game.
pub fn losses(robot: &Robot, format: Format) -> Option<Problem> {
    let textures = || robot.used_materials().filter_map(|(_, material)| material.texture());
    let images = textures().filter(|texture| texture.image.is_some()).count();
    let unplaced = textures().filter(|texture| texture.bitmap.is_some() && texture.entry.is_none()).count();
    let is_pol = format == Format::Pol;
    let is_pof = format == Format::Pof;
    let is_glb = format == Format::Glb;
    let is_linked = robot.links != Links { slot: robot.links.slot, ..Links::default() };
    let grave = [
        (is_pol && !robot.guns.is_empty(), counted(robot.guns.len(), "gun")),
        (is_pol && robot.skeleton().is_animated(), "poses".into()),
        ((is_pol || is_pof || is_glb) && !robot.stats.is_empty(), "statistics".into()),
    ];
    let slight = [
        ((is_pol || is_pof) && images > 0, counted(images, "own image")),
        (
            is_pol && unplaced > 0,
            "bitmap names (with the game at hand, they choose its run of the texture list)".into(),
        ),
        ((is_pof || is_glb) && is_linked, "links to simpler, dying and dead models".into()),
    ];
    let severity = if grave.iter().any(|loss| loss.0) { Severity::Warning } else { Severity::Note };
    let lost = listed(grave.into_iter().chain(slight).filter(|loss| loss.0).map(|loss| loss.1));
    let name = if is_pol {
        "POL"
    } else if is_pof {
        "POF"
    } else {
        ".glb"
    };
    let message = format!(
        "A {name} cannot hold the robot's {lost}. An HXM takes the whole robot into the game, and a .matcen keeps it."
    );
    (!lost.is_empty()).then(|| problems::LEFT_OUT.problem(message).rated(severity))
}
