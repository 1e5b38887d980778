//! Finds the empties that mark muzzles.

use glam::DVec3;

use super::base_name;
use super::nodes::{Node, Nodes};
use super::parts::{Part, carrier};
use crate::import::kinds;
use crate::model::Gun;
use crate::report::{Problem, listed};

/// The guns, in the order of their numbers. `place` takes a point of the scene into the model.
pub(super) fn find(
    nodes: &Nodes,
    parts: &[Part],
    place: impl Fn(DVec3) -> DVec3,
    report: &mut Vec<Problem>,
) -> Vec<Gun> {
    let mut found: Vec<(usize, usize)> =
        (0..nodes.all.len()).filter_map(|at| Some((number(&nodes[at])?, at))).collect();
    found.sort_by_key(|&(number, node)| (number, &nodes[node].name));
    if !found.iter().map(|gun| gun.0).eq(0..found.len()) {
        let guns = found.iter().enumerate().map(|(new, &(_, node))| format!("\"{}\" is gun {new}", nodes[node].name));
        report.push(kinds::GUN_NUMBERS.problem(format!("Guns count from 0 without gaps, so {}.", listed(guns))));
    }
    let is_misnamed = |&at: &usize| {
        let node = &nodes[at];
        let is_bare =
            node.json.mesh.is_none() && node.end == at + 1 && !parts.iter().any(|part| part.nodes.contains(&at));
        is_bare && node.name.to_ascii_lowercase().starts_with("gun") && number(node).is_none()
    };
    let misnamed = listed((0..nodes.all.len()).filter(is_misnamed).map(|at| format!("\"{}\"", nodes[at].name)));
    if !misnamed.is_empty() {
        report.push(
            kinds::SKIPPED.problem(format!("Skipped the empty {misnamed}: a gun is named gun0, gun1 and so on.")),
        );
    }
    let gun = |&(_, node): &(usize, usize)| Gun {
        submodel: carrier(nodes, parts, node),
        position: place(nodes[node].origin()),
        direction: direction(&nodes[node]).unwrap_or(DVec3::Z),
    };
    found.iter().map(gun).collect()
}

fn number(node: &Node) -> Option<usize> {
    let digits =
        base_name(&node.name).to_ascii_lowercase().strip_prefix("gun")?.trim_start_matches([' ', '_']).to_owned();
    let is_gun = node.json.mesh.is_none() && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_gun)
}

/// An empty's own rotation is whatever its parent left it with, so a direction is a custom property.
fn direction(node: &Node) -> Option<DVec3> {
    #[derive(serde::Deserialize)]
    struct Extras {
        direction: DVec3,
    }
    serde_json::from_str::<Extras>(node.json.extras.as_ref()?.get()).ok()?.direction.try_normalize()
}
