//! What a position in the order costs in bytes and calls, and the prices of wrong rays, calls and points.

use super::tree::{EndStep, NodeId, Summary, Tree};
use crate::compile::order::cost::{RUN_BYTES, SORT_BYTES};
use crate::model::SubmodelId;

/// The current prices, all in bytes.
#[derive(Clone, Copy)]
pub struct Prices {
    /// The price of one ray that shows the wrong face.
    pub ray: f64,
    pub call: f64,
    pub point: f64,
    /// How many more calls may be made.
    pub spare_calls: i32,
}

/// How a branch joins the node that it goes beside.
#[derive(Clone, Copy)]
pub enum Joining {
    Before,
    After,
    /// They are ordered by a plane that moves with this submodel.
    Sorted(SubmodelId),
}

/// The records that an order needs besides its polygons and points.
#[derive(Clone, Copy, Default)]
pub struct Overhead {
    pub calls: i32,
    /// Runs of consecutive faces of one submodel. Its debris needs a jump to each.
    runs: i32,
    sorts: i32,
}

impl Prices {
    pub fn of(&self, overhead: Overhead) -> f64 {
        let Overhead { calls, runs, sorts } = overhead;
        if calls > self.spare_calls.max(0) {
            return f64::INFINITY;
        }
        self.call * f64::from(calls) + RUN_BYTES * f64::from(runs) + SORT_BYTES * f64::from(sorts)
    }
}

/// The extra records that are needed to put `branch` beside a node.
pub fn overhead(tree: &Tree, branch: &Summary, beside: NodeId, joining: Joining) -> Overhead {
    let mut total = Overhead::default();
    let other = &tree[beside].summary;
    let opening = |frame| EndStep { frame, is_pure: false };
    let mut before = None;
    let mut after = None;
    let mut is_enclosed = false;
    for above in tree.positions_above(beside) {
        let neighbour = &tree[above.beside].summary;
        let fork = &tree[above.fork].summary;
        match above.rule.frame() {
            Some(frame) => {
                before.get_or_insert(EndStep { frame, is_pure: fork.ends[0].is_pure });
                is_enclosed = true;
                if !fork.ends[0].is_pure || fork.submodels == branch.submodels {
                    break;
                }
                // This fork held faces of one submodel only, so the whole model and the debris shared it as one run. A
                // face of another submodel splits that into three runs, and the debris needs its own copy of the plane.
                total.runs += 2;
                total.sorts += 1;
            }
            None if is_enclosed => {}
            None if above.is_second => _ = before.get_or_insert(neighbour.ends[1]),
            None => _ = after.get_or_insert(neighbour.ends[0]),
        }
    }
    let before = before.unwrap_or(opening(SubmodelId::ROOT));
    let mut link = |sign: i32, from: EndStep, to: Option<EndStep>| {
        let Some(to) = to else { return };
        total.calls += sign * tree.frames.calls(from.frame, to.frame);
        total.runs += sign * i32::from(to.is_pure && from != to);
    };
    let [first, last] = branch.ends;
    let [other_first, other_last] = other.ends;
    let mut insert = |from: EndStep, [first, last]: [EndStep; 2], to: Option<EndStep>| {
        link(1, from, Some(first));
        link(1, last, to);
        link(-1, from, to);
    };
    match joining {
        Joining::Before => insert(before, [first, last], Some(other_first)),
        Joining::After => insert(other_last, [first, last], after),
        Joining::Sorted(frame) => {
            let [sort, _] = Summary::of_step(frame, branch.submodels | other.submodels).ends;
            link(-1, before, Some(other_first));
            link(-1, other_last, after);
            link(1, before, Some(sort));
            link(1, sort, after);
            link(1, sort, Some(first));
            link(1, sort, Some(other_first));
            total.sorts += 1;
        }
    }
    total
}
