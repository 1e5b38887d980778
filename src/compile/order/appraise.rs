//! What a plane through a cell would cost, in bytes and in clashes ordered wrongly.

use glam::{DVec3, Vec3};

use super::cell::{Cell, FixedOrder, Votes};
use super::clashes::{Clash, Rival};
use super::cost::{RUN_BYTES, SORT_BYTES, cut_bytes};
use super::divide::{Branch, Division, Wish};
use crate::geometry::Plane;

/// Planes are compared on at most this many clashes.
const SAMPLE: usize = 8000;

/// Prices planes for one cell.
pub struct Appraiser<'a> {
    cell: &'a Cell,
    order: &'a FixedOrder,
    sample: Vec<(usize, Clash)>,
    price: f64,
    /// The middle of where each block clashes. A block goes to the side that this lies on.
    centres: Vec<DVec3>,
    /// The share of the clashes still wrong on each side that later planes are not expected to mend.
    pessimism: f64,
}

/// What a plane would do.
pub struct Appraisal {
    pub plane: Plane,
    /// The clashes that it orders wrongly, its bytes, and a share of what is still wrong on each side.
    pub cost: f64,
    /// All that is still wrong on each side.
    pub left_over: f64,
    wishes: Vec<Wish>,
}

/// A cell parted by a plane.
pub struct Parting {
    pub plane: Plane,
    pub cells: [Cell; 2],
    /// Its bytes, and the clashes that it orders wrongly.
    pub cost: f64,
    pub cuts: usize,
}

/// What one rival, or one piece of it, costs in a branch: in clashes ordered wrongly, and in clashes left open.
#[derive(Clone, Copy, Default)]
struct Outcome {
    wrong: f64,
    open: f64,
}

impl<'a> Appraiser<'a> {
    pub fn new(cell: &'a Cell, order: &'a FixedOrder, pessimism: f64) -> Self {
        let stride = cell.clashes.len().div_ceil(SAMPLE).max(1);
        let sample = cell.clashes.iter().step_by(stride).map(|clash| (cell.pair(clash), *clash)).collect();
        let mut sums = vec![(DVec3::ZERO, 0.0); cell.blocks.len()];
        let mut add = |block: u32, point: Vec3| {
            let sum = &mut sums[block as usize];
            *sum = (sum.0 + point.as_dvec3(), sum.1 + 1.0);
        };
        for clash in &cell.clashes {
            add(clash.block, clash.on_block);
            if let Rival::Block(block) = clash.rival {
                add(block, clash.on_rival);
            }
        }
        let centres = sums.into_iter().map(|(sum, count)| sum / f64::max(count, 1.0)).collect();
        Self { cell, order, sample, price: cell.price * stride as f64, centres, pessimism }
    }

    fn block_branch(&self, block: usize, plane: &Plane) -> Branch {
        Branch::of_height(plane.distance(self.centres[block]))
    }

    /// What is wrong with no plane at all, to compare [`Appraisal::left_over`] with.
    pub fn idle(&self) -> f64 {
        self.appraise(Plane { normal: DVec3::X, offset: f64::MIN }).left_over
    }

    pub fn appraise(&self, plane: Plane) -> Appraisal {
        let (cell, block_count) = (self.cell, self.cell.blocks.len());
        // By pair, then by the branch of the rival's point, then by that of the eye.
        let mut tallies = vec![[[Votes::default(); 2]; 2]; cell.pair_count()];
        let (normal, offset) = (plane.normal.as_vec3(), plane.offset as f32);
        let branch = |point: Vec3| usize::from(normal.dot(point) <= offset);
        for (pair, clash) in &self.sample {
            tallies[*pair][branch(clash.on_rival)][branch(clash.eye)][usize::from(clash.block_on_top)] += 1;
        }
        let block_branches: Vec<Branch> = (0..block_count).map(|block| self.block_branch(block, &plane)).collect();
        let outcome = |rival: usize, pieces: &[Branch], placed: Branch| {
            let mut outcome = Outcome::default();
            for (block, &block_branch) in block_branches.iter().enumerate() {
                let pair = rival * block_count + block;
                let count = |eye: Branch, on_top: usize| -> u32 {
                    pieces.iter().map(|&piece| tallies[pair][piece as usize][eye as usize][on_top]).sum()
                };
                if block_branch == placed {
                    let [under, over] = [0, 1].map(|on_top| count(Branch::Front, on_top) + count(Branch::Back, on_top));
                    outcome.open +=
                        f64::from(if self.order.overruled[pair] { under.max(over) } else { under.min(over) });
                } else {
                    outcome.wrong += f64::from(count(block_branch, 0) + count(placed, 1));
                }
            }
            outcome
        };
        let cost = |outcome: &Outcome| self.price * (outcome.wrong + self.pessimism * outcome.open);

        let mut appraisal =
            Appraisal { plane, cost: SORT_BYTES, left_over: 0.0, wishes: Vec::with_capacity(cell.faces.len()) };
        let mut faces_go = [false; 2];
        for (index, face) in cell.faces.iter().enumerate() {
            let whole = |branch: Branch| (Wish::Only(branch), outcome(index, &Branch::BOTH, branch), 0.0);
            let span = plane.span(face.points());
            let (wish, outcome, bytes) = match Branch::of_face(face, span, &plane, cell.thickness) {
                Some(branch) => whole(branch),
                None => {
                    let [front, back] = Branch::BOTH.map(|piece| outcome(index, &[piece], piece));
                    let cut = (
                        Wish::Cut,
                        Outcome { wrong: front.wrong + back.wrong, open: front.open + back.open },
                        cut_bytes(face),
                    );
                    let mostly = Branch::of_height(span.0 + span.1);
                    let total = |choice: &(Wish, Outcome, f64)| cost(&choice.1) + choice.2;
                    [whole(mostly.other()), cut]
                        .into_iter()
                        .fold(whole(mostly), |a, b| if total(&b) < total(&a) { b } else { a })
                }
            };
            Branch::BOTH.into_iter().for_each(|branch| faces_go[branch as usize] |= wish != Wish::Only(branch.other()));
            appraisal.cost += cost(&outcome) + bytes;
            appraisal.left_over += self.price * outcome.open;
            appraisal.wishes.push(wish);
        }
        for (block, &branch) in block_branches.iter().enumerate() {
            let outcome = outcome(cell.faces.len() + block, &Branch::BOTH, branch);
            appraisal.cost += cost(&outcome);
            appraisal.left_over += self.price * outcome.open;
        }
        appraisal.cost += if faces_go == [true; 2] { RUN_BYTES } else { 0.0 };
        appraisal
    }

    pub fn divide(&self, appraisal: &Appraisal) -> Parting {
        let (cell, plane) = (self.cell, appraisal.plane);
        let division = Division::new(&cell.faces, &cell.graph, plane, cell.thickness, |face, _| appraisal.wishes[face]);
        let side_of = |point: Vec3| Branch::of_height(plane.distance(point.as_dvec3()));
        let blocks = Branch::BOTH.map(|branch| {
            (0..cell.blocks.len()).filter(|&block| self.block_branch(block, &plane) == branch).collect::<Vec<_>>()
        });
        let faces = Branch::BOTH.map(|branch| division.members(branch).ones().collect::<Vec<_>>());
        let (mut clashes, mut wrong) = ([Vec::new(), Vec::new()], 0.0);
        for clash in &cell.clashes {
            let branch = self.block_branch(clash.block as usize, &plane);
            let renumbered = |list: &[Vec<usize>; 2], old: u32| {
                list[branch as usize].binary_search(&(old as usize)).ok().map(|new| new as u32)
            };
            let rival = match clash.rival {
                Rival::Block(block) => renumbered(&blocks, block).map(Rival::Block),
                Rival::Face(face) => {
                    let in_other_piece =
                        division.members(branch.other()).contains(face as usize) && side_of(clash.on_rival) != branch;
                    renumbered(&faces, face).filter(|_| !in_other_piece).map(Rival::Face)
                }
            };
            match rival.zip(renumbered(&blocks, clash.block)) {
                Some((rival, block)) => clashes[branch as usize].push(Clash { block, rival, ..*clash }),
                None => wrong += f64::from((side_of(clash.eye) == branch) != clash.block_on_top),
            }
        }
        let scatters = faces.iter().all(|faces| !faces.is_empty());
        let bytes = division.cuts().map(|face| cut_bytes(&cell.faces[face])).sum::<f64>()
            + if scatters { RUN_BYTES } else { 0.0 };
        let cells = Branch::BOTH.map(|branch| {
            let blocks = blocks[branch as usize].iter().map(|&block| cell.blocks[block]).collect();
            Cell::new(
                division.faces(branch),
                blocks,
                std::mem::take(&mut clashes[branch as usize]),
                cell.price,
                cell.thickness,
            )
        });
        Parting { plane, cells, cost: SORT_BYTES + bytes + wrong * cell.price, cuts: division.cuts().count() }
    }
}
