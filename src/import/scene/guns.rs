//! Finds the nodes that mark muzzles.

use glam::{DMat3, DVec3};

use super::clip_names::words;
use super::nodes::{Nodes, PlacedNode};
use super::parts::Parts;
use super::triangles::{SceneTriangle, to_chunk};
use crate::geometry::polygon;
use crate::import::{barrels, placement, problems};
use crate::model::names::base_name;
use crate::model::{Angles, Gun, Robot, Submodel, limits};
use crate::report::{Problem, counted, listed};

/// Words that name the very point from which shots leave, and words that do so together with one of [`PLACES`].
const MUZZLES: [&str; 7] = ["muzzle", "firepoint", "shootpoint", "shotpoint", "gunpoint", "guntip", "bulletspawn"];
const SHOTS: [&str; 7] = ["shoot", "shot", "fire", "bullet", "projectile", "missile", "laser"];
const PLACES: [&str; 9] = ["point", "pos", "position", "spawn", "origin", "socket", "emitter", "tip", "end"];
/// Words that name a weapon.
const WEAPONS: [&str; 6] = ["barrel", "gun", "cannon", "blaster", "rifle", "weapon"];
/// So many nodes with such names are looked at, which bounds the work.
const MAX_WEAPONS: usize = 64;
/// A node with more than this share of the surface is the robot itself, even if it is called a gun.
const MAX_WEAPON_SHARE: f64 = 0.5;

/// Whether any empty is named `gun0` or the like.
pub(super) fn are_numbered(nodes: &Nodes) -> bool {
    nodes.all.iter().any(|node| number(node).is_some())
}

/// The guns of the empties named `gun0` and so on, in that order. Those on `skipped` nodes are left out.
pub(super) fn numbered(
    nodes: &Nodes,
    skipped: &[bool],
    parts: &Parts,
    model_from_scene: impl Fn(DVec3) -> DVec3,
    report: &mut Vec<Problem>,
) -> Vec<Gun> {
    let mut found: Vec<(usize, usize)> =
        (0..nodes.all.len()).filter_map(|at| Some((number(&nodes[at])?, at))).collect();
    found.sort_by_key(|&(number, node)| (number, &nodes[node].source.name));
    if !found.iter().map(|gun| gun.0).eq(0..found.len()) {
        let guns =
            found.iter().enumerate().map(|(new, &(_, node))| format!("\"{}\" is gun {new}", nodes[node].source.name));
        report.push(problems::GUN_NUMBERS.problem(format!("Guns count from 0 without gaps, so {}.", listed(guns))));
    }
    let is_misnamed = |&at: &usize| {
        let node = &nodes[at];
        is_bare(nodes, parts, at) && node.source.name.to_ascii_lowercase().starts_with("gun") && number(node).is_none()
    };
    let misnamed = listed((0..nodes.all.len()).filter(is_misnamed).map(|at| format!("\"{}\"", nodes[at].source.name)));
    if !misnamed.is_empty() && !found.is_empty() {
        report.push(
            problems::SKIPPED.problem(format!("Skipped the empty {misnamed}: a gun is named gun0, gun1 and so on.")),
        );
    }
    found.retain(|&(_, node)| !skipped[node]);
    found.iter().map(|&(_, node)| gun_at(nodes, parts, node, &model_from_scene)).collect()
}

/// Whether a node is only a point: it has no mesh and no children, and is no part.
fn is_bare(nodes: &Nodes, parts: &Parts, at: usize) -> bool {
    nodes[at].source.mesh.is_none() && nodes[at].end == at + 1 && parts.all.iter().all(|part| part.node != at)
}

fn gun_at(nodes: &Nodes, parts: &Parts, node: usize, model_from_scene: impl Fn(DVec3) -> DVec3) -> Gun {
    let direction = nodes[node].source.direction.and_then(DVec3::try_normalize).unwrap_or(DVec3::Z);
    Gun { submodel: parts.carriers[node], position: model_from_scene(nodes[node].origin()), direction }
}

/// Finds guns from ordinary node names: points that mark muzzles, or else the fronts of weapons. The guns are already
/// rotated by `orientation`, since that decides where a weapon's front is.
pub(super) fn named(
    nodes: &Nodes,
    skipped: &[bool],
    parts: &Parts,
    triangles: &[SceneTriangle],
    model_from_scene: impl Fn(DVec3) -> DVec3,
    orientation: DMat3,
) -> Option<(Vec<Gun>, Problem)> {
    let has = |at: usize, list: &[&str]| {
        !skipped[at] && words(&nodes[at].source.name).iter().any(|word| list.contains(&word.as_str()))
    };
    let is_muzzle =
        |&at: &usize| nodes[at].source.mesh.is_none() && (has(at, &MUZZLES) || has(at, &SHOTS) && has(at, &PLACES));
    let mut found: Vec<usize> = (0..nodes.all.len()).filter(is_muzzle).collect();
    let are_muzzles = !found.is_empty();
    found.extend((0..nodes.all.len()).filter(|&at| !are_muzzles && has(at, &WEAPONS)).take(MAX_WEAPONS));

    let owners: Vec<usize> = triangles.iter().filter(|_| !found.is_empty()).map(SceneTriangle::owner).collect();
    let shape =
        |top: usize| triangles.iter().zip(&owners).filter(move |pair| nodes.is_within(*pair.1, top)).map(|pair| pair.0);
    let area = |triangle: &SceneTriangle| polygon::area(&triangle.points);
    let most = MAX_WEAPON_SHARE * triangles.iter().map(area).sum::<f64>();
    // Meshes count as weapons only in an animated model. The objects of a still one are often all named after the
    // model.
    let moves = parts.all.iter().any(|part| part.joint.poses != [Angles::ZERO; 5]);
    found.retain(|&at| {
        are_muzzles
            || is_bare(nodes, parts, at)
            || moves && (f64::MIN_POSITIVE..most).contains(&shape(at).map(area).sum())
    });
    // A bone called `Gun` comes with one called `Gun_end`.
    found.dedup_by(|below, above| nodes.is_within(*below, *above));
    found.truncate(limits::GUNS);

    let guns_of = |&node: &usize| {
        let faces: Vec<SceneTriangle> = shape(node).filter(|_| !are_muzzles).cloned().collect();
        let submodels =
            vec![Submodel { chunks: vec![to_chunk(&faces, &model_from_scene).into()], ..Submodel::default() }];
        let mut weapon =
            Robot { submodels, guns: vec![gun_at(nodes, parts, node, &model_from_scene)], ..Robot::default() };
        placement::orient(&mut weapon, orientation);
        let guns = if faces.is_empty() { weapon.guns } else { barrels::muzzles(&weapon) };
        guns.into_iter().map(move |gun| Gun { submodel: parts.carriers[node], ..gun })
    };
    let guns: Vec<Gun> = found.iter().flat_map(guns_of).take(limits::GUNS).collect();
    let names = listed(found.iter().map(|&node| format!("\"{}\"", nodes[node].source.name)));
    let note = problems::FOUND_GUNS.problem(format!("The robot got {}, from {names}.", counted(guns.len(), "gun")));
    (!guns.is_empty()).then_some((guns, note))
}

fn number(node: &PlacedNode) -> Option<usize> {
    let digits = base_name(&node.source.name)
        .to_ascii_lowercase()
        .strip_prefix("gun")?
        .trim_start_matches([' ', '_'])
        .to_owned();
    let is_gun = node.source.mesh.is_none() && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_gun)
}
