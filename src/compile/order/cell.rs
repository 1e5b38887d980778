//! Some faces and blocks that no plane has yet parted, and their best fixed order.
//!
//! Costs are in bytes; a wrong pixel has a price in bytes too.

use super::clashes::{Clash, Rival};
use super::graph::Graph;
use super::rigid::graph_of;
use super::runs;
use crate::compile::face::Face;
use crate::model::SubmodelId;

/// Counts of clashes between one block and one rival, by whether the block is on top.
pub type Votes = [u32; 2];

pub struct Cell {
    pub faces: Vec<Face>,
    /// Each block's number among all blocks, and its child. Clashes count blocks by their place in this list.
    pub blocks: Vec<(usize, SubmodelId)>,
    pub clashes: Vec<Clash>,
    /// What one wrong clash costs.
    pub price: f64,
    pub thickness: f64,
    pub graph: Graph,
}

/// The best order that needs no plane between a block and anything else.
pub struct FixedOrder {
    pub knots: Vec<Vec<Rival>>,
    pub cost: f64,
    /// By pair: the order goes against most of its clashes, for the sake of other pairs.
    pub overruled: Vec<bool>,
    votes: Vec<Votes>,
}

impl Cell {
    pub fn new(
        faces: Vec<Face>,
        blocks: Vec<(usize, SubmodelId)>,
        clashes: Vec<Clash>,
        price: f64,
        thickness: f64,
    ) -> Self {
        Self { graph: graph_of(&faces, thickness), faces, blocks, clashes, price, thickness }
    }

    /// Faces are numbered first, then blocks.
    fn number(&self, rival: Rival) -> usize {
        match rival {
            Rival::Face(face) => face as usize,
            Rival::Block(block) => self.faces.len() + block as usize,
        }
    }

    fn rival(&self, number: usize) -> Rival {
        number.checked_sub(self.faces.len()).map_or(Rival::Face(number as u32), |block| Rival::Block(block as u32))
    }

    pub fn pair(&self, clash: &Clash) -> usize {
        self.number(clash.rival) * self.blocks.len() + clash.block as usize
    }

    pub fn pair_count(&self) -> usize {
        (self.faces.len() + self.blocks.len()) * self.blocks.len()
    }

    /// Follows the majority of each pair, the clearest first, unless that would close a cycle.
    pub fn fixed_order(&self) -> FixedOrder {
        let mut votes: Vec<Votes> = vec![[0; 2]; self.pair_count()];
        self.clashes.iter().for_each(|clash| votes[self.pair(clash)][usize::from(clash.block_on_top)] += 1);
        let mut graph = Graph::unconnected(self.faces.len() + self.blocks.len());
        for top in 0..self.faces.len() {
            self.graph.under(top, self.graph.everyone()).for_each(|under| graph.set(top, under, true));
        }
        let margin = |pair: usize| votes[pair][0].abs_diff(votes[pair][1]);
        let mut pairs: Vec<usize> = (0..votes.len()).filter(|&pair| margin(pair) > 0).collect();
        pairs.sort_by_key(|&pair| std::cmp::Reverse(margin(pair)));
        let mut wrong: u32 = votes.iter().map(|votes| votes[0].min(votes[1])).sum();
        let mut overruled = vec![false; votes.len()];
        for pair in pairs {
            let (rival, block) = (pair / self.blocks.len(), self.faces.len() + pair % self.blocks.len());
            let (top, under) = if votes[pair][1] > votes[pair][0] { (block, rival) } else { (rival, block) };
            overruled[pair] = graph.reaches(under, top);
            if overruled[pair] {
                wrong += margin(pair);
            } else {
                graph.set(top, under, true);
            }
        }
        let owners: Vec<_> =
            self.faces.iter().map(|face| face.style.lane()).chain(self.blocks.iter().map(|b| (b.1, false))).collect();
        let knots = runs::in_few_runs(&owners, &graph).into_iter();
        let knots = knots.map(|knot| knot.into_iter().map(|number| self.rival(number)).collect()).collect();
        FixedOrder { knots, cost: f64::from(wrong) * self.price, overruled, votes }
    }

    /// The clashes that the fixed order gets wrong: where a plane could help.
    pub fn contested(&self, order: &FixedOrder) -> Vec<Clash> {
        let loses = |clash: &&Clash| {
            let (pair, side) = (self.pair(clash), usize::from(clash.block_on_top));
            (order.votes[pair][side] <= order.votes[pair][1 - side]) != order.overruled[pair]
        };
        self.clashes.iter().filter(loses).copied().collect()
    }
}
