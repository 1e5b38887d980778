//! Chooses, among the correct orders, one that seldom changes submodel. Each change costs a call.

use super::graph::Graph;
use crate::model::SubmodelId;

/// The components of `graph` in an order to paint them in. `submodels` gives the submodel of each face.
pub fn in_few_runs(submodels: &[SubmodelId], graph: &Graph) -> Vec<Vec<usize>> {
    let owner = |component: &[usize]| {
        let first = submodels[component[0]];
        component.iter().all(|&face| submodels[face] == first).then_some(first)
    };
    let components = graph.components(graph.all_faces());
    let mut waiting: Vec<(Option<SubmodelId>, &[usize])> =
        components.iter().map(|component| (owner(component), component)).collect();
    let mut unpainted = graph.all_faces().clone();
    let mut ordered = Vec::with_capacity(waiting.len());
    while !waiting.is_empty() {
        // The components of one submodel that can be painted next in one run, and whether those are all that it has
        // left. A component of several submodels has the owner None.
        let run_of = |who: Option<SubmodelId>| {
            let mut unpainted = unpainted.clone();
            let mut run = Vec::new();
            let mut finishes = true;
            for (position, &(_, component)) in waiting.iter().enumerate().filter(|(_, waiter)| waiter.0 == who) {
                component.iter().for_each(|&face| unpainted.remove(face));
                if component.iter().all(|&face| graph.under(face, &unpainted).next().is_none()) {
                    run.push(position);
                } else {
                    unpainted.extend(component.iter().copied());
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
        ordered.extend(run.iter().map(|&position| waiting[position].1.to_vec()));
        unpainted = rest;
        waiting.retain(|(_, component)| unpainted.contains(component[0]));
    }
    ordered
}
