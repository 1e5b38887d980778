//! Orders blocks that move among faces, where no plane parts them cleanly.
//!
//! No order is right in every pose, so this one is chosen by evidence: rays are cast in all stances, and planes are
//! placed where they put right the most clashes for their bytes. Round a sunken limb that comes to cutting the parent
//! along the limb's outline. The faces themselves stay exactly ordered among each other.

use glam::DVec3;
use rayon::prelude::*;

use super::appraise::{Appraisal, Appraiser, Parting};
use super::cell::{Cell, FixedOrder};
use super::clashes::{Block, Clash, Rival, Scene};
use super::cost::SORT_BYTES;
use super::rigid::Sorter;
use crate::compile::CompileError;
use crate::compile::face::{Face, Node, points_of};
use crate::compile::motion::Motion;
use crate::geometry::separation::rough_plane;
use crate::geometry::sight::random_direction;
use crate::geometry::tolerance::Tolerance;
use crate::geometry::{Facet, Plane};

/// The share of what a plane leaves wrong that later planes are assumed not to mend. No one figure suits every
/// joint, so a plan is made with each.
const PESSIMISMS: [f64; 2] = [0.35, 0.8];
const MAX_DEPTH: usize = 16;
/// Candidates of each sort, for each plane.
const CANDIDATES: usize = 40;
/// How many of the best candidates are then nudged, and how often.
const FINALISTS: usize = 4;
const NUDGES: usize = 50;

/// What sets the scale for the search.
#[derive(Clone, Copy)]
pub struct Stakes {
    /// Of the whole model.
    pub radius: f64,
    /// The bytes that it is worth to put right every pixel of these faces and blocks.
    pub worth: f64,
    pub tolerance: Tolerance,
}

enum Plan {
    Fixed(Vec<Turn>),
    Sort { plane: Plane, branches: Box<[Plan; 2]>, cuts: usize },
}

enum Turn {
    Faces(Vec<Face>),
    Block(usize),
}

struct Search<'a> {
    /// By block, its faces in each key stance.
    shapes: &'a [Vec<Facet>],
    pessimism: f64,
    radius: f64,
    sorter: &'a Sorter<'a>,
}

pub fn order(scene: &Scene, stakes: Stakes, sorter: &Sorter) -> Result<Vec<Node>, CompileError> {
    let (clashes, covered) = scene.clashes(stakes.radius, stakes.tolerance.visible);
    let keys = scene.motion.stance_count().min(Motion::KEY_STANCES);
    let shapes: Vec<Vec<Facet>> =
        scene.blocks.iter().map(|block| (0..keys).flat_map(|stance| scene.posed(block, stance)).collect()).collect();
    let blocks = scene.blocks.iter().map(|block| block.child).enumerate().collect();
    let cell = Cell::new(scene.faces.to_vec(), blocks, clashes, stakes.worth / covered.max(1) as f64, sorter.thickness);
    let plan = |pessimism: f64| Search { shapes: &shapes, pessimism, radius: stakes.radius, sorter }.plan(&cell, 0);
    let (hopeful, wary) = rayon::join(|| plan(PESSIMISMS[0]), || plan(PESSIMISMS[1]));
    realise(std::cmp::min_by(hopeful?, wary?, |a, b| a.1.total_cmp(&b.1)).0, scene.blocks, sorter)
}

fn realise(plan: Plan, blocks: &[Block], sorter: &Sorter) -> Result<Vec<Node>, CompileError> {
    match plan {
        Plan::Sort { plane, branches, cuts } => {
            sorter.account(cuts, 0)?;
            let [front, back] = branches.map(|branch| realise(branch, blocks, sorter));
            Ok(Node::sort(plane, front?, back?))
        }
        Plan::Fixed(turns) => {
            let nodes = turns.into_iter().map(|turn| match turn {
                Turn::Faces(faces) => sorter.order(faces),
                Turn::Block(block) => Ok(blocks[block].nodes.clone()),
            });
            Ok(nodes.collect::<Result<Vec<_>, _>>()?.concat())
        }
    }
}

impl Search<'_> {
    /// The cheaper of a fixed order and the best plane found, with its cost.
    fn plan(&self, cell: &Cell, depth: usize) -> Result<(Plan, f64), CompileError> {
        self.sorter.account(0, 0)?;
        let order = cell.fixed_order();
        if depth < MAX_DEPTH
            && let Some(Parting { plane, cells: [front, back], cost, cuts }) = self.parting(cell, &order)
        {
            let (front, back) = rayon::join(|| self.plan(&front, depth + 1), || self.plan(&back, depth + 1));
            let ((front, front_cost), (back, back_cost)) = (front?, back?);
            let cost = cost + front_cost + back_cost;
            if cost < order.cost {
                return Ok((Plan::Sort { plane, branches: Box::new([front, back]), cuts }, cost));
            }
        }
        let mut turns = Vec::new();
        for rival in order.knots.into_iter().flatten() {
            match (rival, turns.last_mut()) {
                (Rival::Block(block), _) => turns.push(Turn::Block(cell.blocks[block as usize].0)),
                (Rival::Face(face), Some(Turn::Faces(faces))) => faces.push(cell.faces[face as usize].clone()),
                (Rival::Face(face), _) => turns.push(Turn::Faces(vec![cell.faces[face as usize].clone()])),
            }
        }
        Ok((Plan::Fixed(turns), order.cost))
    }

    /// A plane that costs less by itself than the fixed order does.
    fn parting(&self, cell: &Cell, order: &FixedOrder) -> Option<Parting> {
        let contested = (order.cost > 2.0 * SORT_BYTES).then(|| cell.contested(order))?;
        [self.pessimism, 1.0].into_iter().find_map(|pessimism| {
            let appraiser = Appraiser::new(cell, order, pessimism);
            let best = self.best_plane(cell, &appraiser, &contested, order.cost)?;
            Some(appraiser.divide(&best)).filter(|parting| parting.cost < order.cost)
        })
    }

    fn best_plane(&self, cell: &Cell, appraiser: &Appraiser, contested: &[Clash], at_stake: f64) -> Option<Appraisal> {
        let idle = appraiser.idle();
        let helps = |appraisal: &Appraisal| appraisal.left_over < idle - SORT_BYTES.min(at_stake / 4.0);
        let mut random = fastrand::Rng::with_seed(contested.len() as u64);
        let candidates = self.candidates(cell, contested, &mut random).into_par_iter();
        let mut appraised: Vec<(Appraisal, DVec3)> =
            candidates.map(|(plane, near)| (appraiser.appraise(plane), near)).filter(|(a, _)| helps(a)).collect();
        appraised.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        appraised.dedup_by(|a, b| a.0.cost == b.0.cost);
        appraised.truncate(FINALISTS);
        let nudged = appraised.into_par_iter().enumerate().map(|(seed, (mut best, near))| {
            let mut random = fastrand::Rng::with_seed(seed as u64);
            for _ in 0..NUDGES {
                let size = 0.3 * 0.03f64.powf(random.f64());
                let tilt = if random.bool() { size } else { 0.0 };
                let normal = (best.plane.normal + random_direction(&mut random) * tilt).normalize();
                let point = best.plane.project(near) + normal * self.radius * size * 0.3 * (random.f64() - 0.5);
                let trial = appraiser.appraise(Plane::new(normal, point));
                if helps(&trial) && trial.cost < best.cost {
                    best = trial;
                }
            }
            best
        });
        nudged.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// Planes, each with a point near which it matters.
    fn candidates(&self, cell: &Cell, contested: &[Clash], random: &mut fastrand::Rng) -> Vec<(Plane, DVec3)> {
        let shape = |block: u32| &self.shapes[cell.blocks[block as usize].0];
        let cloud = |block: u32| -> Vec<DVec3> {
            shape(block).iter().flat_map(|facet| facet.corners.iter().copied()).collect()
        };
        let mut planes = Vec::new();
        for round in 0..CANDIDATES {
            let Some(clash) = random.choice(contested) else { break };
            let (on_block, on_rival) = (clash.on_block.as_dvec3(), clash.on_rival.as_dvec3());
            let near = on_block.midpoint(on_rival);
            let distance =
                |facet: &&Facet| facet.corners.iter().map(|corner| corner.distance(near)).fold(f64::MAX, f64::min);
            let some_facets: Vec<&Facet> = (0..12).filter_map(|_| random.choice(shape(clash.block))).collect();
            planes.extend(
                some_facets.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|f| (f.plane, near)),
            );
            planes.extend((on_block - on_rival).try_normalize().map(|normal| (Plane::new(normal, near), near)));
            let rival_cloud = match clash.rival {
                Rival::Block(block) => cloud(block),
                Rival::Face(face) => {
                    let face = &cell.faces[face as usize];
                    planes.push((*face.plane(), near));
                    // Parting a face from its neighbour along their edge cuts neither.
                    let edge = random.usize(..face.points().len());
                    let [from, to] = [edge, edge + 1].map(|at| face.points()[at % face.points().len()]);
                    planes.extend(Plane::through(from, to, from + random_direction(random)).map(|plane| (plane, from)));
                    if round % 2 == 0 { points_of(&cell.faces).collect() } else { face.points().to_vec() }
                }
            };
            if round < CANDIDATES / 2 {
                let shrink = self.radius * 0.5 * random.f64().powi(2);
                planes.extend(rough_plane(&cloud(clash.block), &rival_cloud, shrink).map(|plane| (plane, near)));
            }
        }
        planes
    }
}
