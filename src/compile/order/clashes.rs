//! Evidence for ordering parts that move: rays, in every stance, on which one thing covers another.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::compile::face::{Face, Node, faces_in};
use crate::compile::motion::Motion;
use crate::geometry::sight::Sight;
use crate::geometry::{Bounds, Facet};
use crate::model::SubmodelId;

const EYES: usize = 1500;
const RAYS_PER_EYE: usize = 400;

/// A child with all that hangs from it, already ordered. It is drawn in one piece.
pub struct Block {
    pub child: SubmodelId,
    pub nodes: Vec<Node>,
}

/// What a block can clash with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rival {
    Face(u32),
    Block(u32),
}

/// One ray on which a block and a rival overlap, and one of the two is the nearest thing.
#[derive(Clone, Copy, Debug)]
pub struct Clash {
    pub block: u32,
    pub rival: Rival,
    pub block_on_top: bool,
    pub eye: Vec3,
    pub on_block: Vec3,
    pub on_rival: Vec3,
}

/// The faces of one frame and the blocks that move in it.
pub struct Scene<'a> {
    pub frame: SubmodelId,
    pub faces: &'a [Face],
    pub blocks: &'a [Block],
    pub motion: &'a Motion,
}

impl Scene<'_> {
    /// A block's faces in one stance.
    pub fn posed(&self, block: &Block, stance: usize) -> impl Iterator<Item = Facet> {
        let places: Vec<_> =
            self.motion.skeleton.ids().map(|id| self.motion.relative(id, self.frame, stance)).collect();
        faces_in(&block.nodes).filter(|face| !face.style.early).map(move |face| {
            let place = &places[face.style.submodel.index()];
            let corners = face.points().iter().map(|&point| place.transform_point3(point)).collect();
            Facet { corners, plane: face.plane().moved(place) }
        })
    }

    /// The clashes seen by eyes round a model of `radius`, and how many rays hit anything. Depths closer than `slack`
    /// do not clash.
    pub fn clashes(&self, radius: f64, slack: f64) -> (Vec<Clash>, usize) {
        let by_stance = (0..self.motion.stance_count())
            .into_par_iter()
            .map(|stance| self.clashes_in(stance, self.motion.eyes_on(stance, EYES), radius, slack));
        let (clashes, hits): (Vec<Vec<Clash>>, Vec<usize>) = by_stance.unzip();
        (clashes.concat(), hits.iter().sum())
    }

    fn clashes_in(&self, stance: usize, eyes: usize, radius: f64, slack: f64) -> (Vec<Clash>, usize) {
        let faces = (0..).map(Rival::Face).zip(self.faces).filter(|(_, face)| !face.style.early);
        let mut facets: Vec<(Rival, Facet)> = faces.map(|(rival, face)| (rival, face.facet.clone())).collect();
        for (rival, block) in (0..).map(Rival::Block).zip(self.blocks) {
            facets.extend(self.posed(block, stance).map(|facet| (rival, facet)));
        }
        let bounds: Bounds = facets.iter().flat_map(|facet| facet.1.corners.iter().copied()).collect();
        let mut random = fastrand::Rng::with_seed(stance as u64);
        let (mut clashes, mut covered) = (Vec::new(), 0);
        let mut hits: Vec<Vec<(f64, Rival)>> = vec![Vec::new(); RAYS_PER_EYE];
        for _ in 0..eyes {
            let sight = Sight::random(&bounds, radius.max(bounds.radius()), RAYS_PER_EYE, &mut random);
            for (owner, facet) in facets.iter().filter(|facet| facet.1.plane.distance(sight.eye) > 0.0) {
                sight.cast(&facet.corners, |ray, distance| match hits[ray].last_mut() {
                    Some(last) if last.1 == *owner => last.0 = last.0.min(distance),
                    _ => hits[ray].push((distance, *owner)),
                });
            }
            for (ray, hits) in hits.iter_mut().enumerate() {
                let Some(&(nearest, top)) = hits.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
                covered += 1;
                let behind = hits.drain(..).filter(|hit| hit.0 - nearest > slack);
                let at = |distance: f64| sight.point(ray, distance);
                clashes.extend(
                    behind
                        .filter_map(|(distance, under)| clash(sight.eye, [(top, at(nearest)), (under, at(distance))])),
                );
            }
        }
        (clashes, covered)
    }
}

/// None between two faces, which are ordered exactly.
fn clash(eye: DVec3, [top, under]: [(Rival, DVec3); 2]) -> Option<Clash> {
    let block_on_top = top.0 > under.0;
    let ((Rival::Block(block), on_block), (rival, on_rival)) = (if block_on_top { (top, under) } else { (under, top) })
    else {
        return None;
    };
    Some(Clash {
        block,
        rival,
        block_on_top,
        eye: eye.as_vec3(),
        on_block: on_block.as_vec3(),
        on_rival: on_rival.as_vec3(),
    })
}
