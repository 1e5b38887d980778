//! Mends what is still wrong round turning joints, one face at a time.
//!
//! The order so far keeps each limb in one piece. Here any face, or a piece cut from it, may go anywhere in the order
//! of the whole model, with a new plane if that helps. So the near side of a limb can be painted over the collar that
//! is painted over its far side. Debris keeps the exact order.

mod poll;
mod rays;
mod side;
mod touch;
mod tree;

use rayon::prelude::*;

use self::poll::{Ballot, Poll};
use self::rays::Rays;
use self::touch::{Proposer, Touch};
use self::tree::Tree;
use super::motion::Motion;
use super::script::{FaceId, Script};
use crate::geometry::Plane;
use crate::model::Robot;
use crate::report::{Cancelled, Progress};

/// Up to this share of wrong pixels, in percent, a robot gets one round and no cuts.
const GOOD_ENOUGH_PCT: f64 = 0.3;
const ROUNDS: usize = 12;
/// What it is worth to put right one percent of the pixels: at first, and at most. The cheapest mends come first.
const BYTES_PER_PERCENT: [f64; 2] = [60_000.0, 480_000.0];
const RISE_PER_ROUND: f64 = 1.3;
/// Each move leaves jumps that cross the model data. With more than this buys, their relays crowd out the polygons.
const SPARE_BYTES: f64 = 60_000.0;
const POINTS_PER_CUT: usize = 2;

struct Retoucher<'a> {
    tree: Tree<'a>,
    rays: Rays,
    walls: Vec<Plane>,
    /// The bytes that it is worth to put one ray right.
    price: f64,
    spare_points: usize,
    spare_bytes: f64,
    thickness: f64,
}

/// A script that is wrong less often, whose cuts add at most `spare_points`.
pub fn retouch(
    script: Script,
    robot: &Robot,
    motion: &Motion,
    spare_points: usize,
    progress: &Progress,
) -> Result<Script, Cancelled> {
    let (tree, thickness) = (Tree::new(script, &motion.skeleton), robot.tolerance().flat);
    let rays = Rays::cast(&tree, motion, thickness);
    let walls = robot.submodels.iter().filter_map(|submodel| submodel.pinned_plane).collect();
    let [price, top_price] = BYTES_PER_PERCENT.map(|bytes| 100.0 * bytes / rays.covered.max(1) as f64);
    let mut retoucher = Retoucher { tree, rays, walls, price, spare_points, spare_bytes: SPARE_BYTES, thickness };
    for round in 0..ROUNDS {
        progress.report("Retouching joints", round as f32 / ROUNDS as f32)?;
        let is_good_enough = retoucher.rays.wrong_pct() <= GOOD_ENOUGH_PCT;
        for touch in retoucher.proposals(round, !is_good_enough) {
            retoucher.make(touch);
        }
        if is_good_enough {
            break;
        }
        retoucher.price = top_price.min(retoucher.price * RISE_PER_ROUND);
    }
    Ok(retoucher.tree.into_script())
}

impl Retoucher<'_> {
    fn proposer(&self, face: FaceId) -> Proposer<'_> {
        Proposer::new(Poll::take(Ballot {
            face,
            tree: &self.tree,
            rays: &self.rays,
            walls: &self.walls,
            price: self.price,
        }))
    }

    /// The best touch for each face, the most gainful first.
    fn proposals(&self, round: usize, may_cut: bool) -> Vec<Touch> {
        let (faults, may_cut) = (self.rays.faults(), may_cut && self.spare_points >= POINTS_PER_CUT);
        let could_pay = |&face: &FaceId| {
            let bytes = touch::bytes(&self.tree, face, false);
            bytes <= self.spare_bytes && bytes < faults[face.index()] as f64 * self.price
        };
        let faces = (0..faults.len()).into_par_iter().map(FaceId::at).filter(could_pay);
        let propose = |face: FaceId| {
            let mut random = fastrand::Rng::with_seed((round as u64) << 32 | u64::from(face.0));
            self.proposer(face).best(may_cut, &mut random)
        };
        let mut touches: Vec<(f64, Touch)> = faces.filter_map(propose).collect();
        touches.sort_by(|a, b| b.0.total_cmp(&a.0));
        touches.into_iter().map(|(_, touch)| touch).collect()
    }

    /// Makes a touch, if it still pays after those made since it was proposed.
    fn make(&mut self, touch: Touch) {
        let (mut face, bytes) = (touch.face, touch::bytes(&self.tree, touch.face, touch.cut.is_some()));
        if bytes > self.spare_bytes || !self.tree.allows(face, touch.place) || self.proposer(face).gain(touch) <= 0.0 {
            return;
        }
        if let Some(plane) = touch.cut {
            let pieces = self.tree.faces[face.index()].cut(&plane, self.thickness);
            let Some((pieces, spare_points)) = pieces.zip(self.spare_points.checked_sub(POINTS_PER_CUT)) else {
                return;
            };
            self.spare_points = spare_points;
            self.rays.cut(face, &plane);
            face = self.tree.cut(face, pieces);
        }
        self.spare_bytes -= bytes;
        self.tree.move_face(face, touch.place);
        self.rays.repaint(face, &self.tree);
    }
}
