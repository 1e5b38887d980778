//! Shares a level's joint slots or bitmaps out among the robots that go into it.

/// How much of something one robot asks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    /// What it cannot do without.
    pub least: usize,
    /// The most that it has a use for.
    pub most: usize,
    /// Whether it gets more than the least only once the others have all that they ask for.
    pub comes_last: bool,
}

/// How much of what is `available` the first of the `demands` may take, so that the others get a fair share. Each
/// gets its least, and the rest goes to whoever has least so far.
pub(super) fn share_of_first(available: usize, demands: impl Iterator<Item = Demand>) -> usize {
    let demands = Vec::from_iter(demands);
    let mut shares = Vec::from_iter(demands.iter().map(|demand| demand.least));
    for _ in shares.iter().sum()..available {
        let unsatisfied = (0..demands.len()).filter(|&index| shares[index] < demands[index].most);
        let Some(neediest) = unsatisfied.min_by_key(|&index| (demands[index].comes_last, shares[index])) else { break };
        shares[neediest] += 1;
    }
    available.saturating_sub(shares[1..].iter().sum()).max(shares[0].min(available))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_small_demand_leaves_goes_to_the_large_ones_alike() {
        let share = |available, mosts: [usize; 3]| {
            share_of_first(available, mosts.into_iter().map(|most| Demand { least: 0, most, comes_last: false }))
        };
        assert_eq!([share(50, [40, 40, 10]), share(50, [10, 40, 40]), share(100, [10, 5, 5])], [20, 10, 90]);
    }
}
