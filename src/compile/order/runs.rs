//! Chooses, among the right orders, one that seldom changes submodel. Each change costs a call.

use super::graph::Graph;
use crate::model::SubmodelId;

/// The knots of `graph` in an order to paint them in. `submodels` has the submodel of each of its members.
pub fn in_few_runs(submodels: &[SubmodelId], graph: &Graph) -> Vec<Vec<usize>> {
    let owner = |knot: &[usize]| {
        let first = submodels[knot[0]];
        knot.iter().all(|&face| submodels[face] == first).then_some(first)
    };
    let knots = graph.knots(graph.everyone());
    let mut waiting: Vec<(Option<SubmodelId>, &[usize])> = knots.iter().map(|knot| (owner(knot), knot)).collect();
    let mut unpainted = graph.everyone().clone();
    let mut ordered = Vec::with_capacity(waiting.len());
    while !waiting.is_empty() {
        // What each owner could paint now without another's turn, and whether that is all that it has left.
        let run_of = |who: Option<SubmodelId>| {
            let mut unpainted = unpainted.clone();
            let mut run = Vec::new();
            let mut finishes = true;
            for (place, &(_, knot)) in waiting.iter().enumerate().filter(|(_, waiter)| waiter.0 == who) {
                knot.iter().for_each(|&face| unpainted.remove(face));
                if knot.iter().all(|&face| graph.under(face, &unpainted).next().is_none()) {
                    run.push(place);
                } else {
                    unpainted.extend(knot.iter().copied());
                    finishes = false;
                }
            }
            (finishes, run, unpainted)
        };
        let mut owners: Vec<_> = waiting.iter().map(|waiter| waiter.0).collect();
        owners.sort_unstable();
        owners.dedup();
        let best = owners.into_iter().map(run_of).max_by_key(|(finishes, run, _)| (*finishes, run.len()));
        let Some((_, run, rest)) = best else { break };
        ordered.extend(run.iter().map(|&place| waiting[place].1.to_vec()));
        unpainted = rest;
        waiting.retain(|(_, knot)| unpainted.contains(knot[0]));
    }
    ordered
}
