//! Cuts pieces off faces to draw them elsewhere in the order. It also shifts such cuts, and undoes those that no longer
//! pay.

use glam::DVec3;
use rayon::prelude::*;

use super::chord::{Chord, ChordFinder, GainSample};
use super::placement::{Constraints, PositionSearch};
use super::price::Prices;
use super::state::{Attempt, Optimiser};
use super::tree::{Summary, TreePosition};
use crate::compile::draw_tree::FaceId;
use crate::compile::face::{Face, area_of};
use crate::compile::merge;
use crate::compile::order::cost::piece_bytes;
use crate::geometry::{Facet, Plane};

/// How many patches of a face's wrong rays are tried as the seed of a cut, and how many times each cut is then refined.
const PATCHES: usize = 4;
const TURNS: usize = 2;
/// A patch is smaller than the piece that grows from it, so a position is tried even if it costs the patch this many
/// bytes more than it saves.
const PATCH_ALLOWANCE: f64 = 200.0;
/// A cut is refined further only if it already earns this share of its cost.
const PROMISING: f64 = 0.5;
/// A cut is shifted only if that gains this many rays, so that noise does not keep moving it.
const LEAST_SHIFT_GAIN: f64 = 0.5;
/// The price of a point is multiplied by this after each round that uses up the budget, so that poor cuts are undone to
/// make room for better ones.
const SCARCITY_STEP: f64 = 2.0;
/// So many cuts are worked out side by side, and then made one by one. The number does not depend on the threads, so
/// that the result does not either.
const CUTS_AT_ONCE: usize = 8;

/// A piece to cut from a face, and the position that it goes to.
struct Cut {
    face: FaceId,
    chord: Chord,
    position: TreePosition,
}

/// The rays that pass through one face.
struct FaceRays {
    constraints: Constraints,
    /// Where each constraint's ray meets the face.
    points: Vec<DVec3>,
}

impl FaceRays {
    fn only(&self, keeps: impl Fn(DVec3) -> bool) -> Constraints {
        self.constraints.only(|index| keeps(self.points[index]))
    }

    /// The rays whose result differs between two positions. `now` and `then` say which rays are wrong at each.
    fn gain_samples(&self, now: &[bool], then: &[bool]) -> impl Iterator<Item = GainSample> {
        let gain_sample = |index: usize| {
            let weight = f32::from(self.constraints.all[index].weight);
            GainSample { point: self.points[index], gain: if now[index] { weight } else { -weight } }
        };
        (0..now.len()).filter(|&index| now[index] != then[index]).map(gain_sample)
    }
}

/// Two pieces that make one convex face.
struct Pair {
    ids: [FaceId; 2],
    whole: Face,
    /// The gain of each sample is for being in the second piece.
    gain_samples: Vec<GainSample>,
    /// The total gain of the samples that are in the second piece now.
    present: f64,
}

impl Optimiser<'_> {
    fn face_rays(&self, id: FaceId) -> FaceRays {
        let constraints =
            Constraints::of(self.tree[self.tree.leaves[id.index()]].ranks.clone(), &self.tree, &self.samples);
        let points = constraints.all.iter().map(|it| self.samples.point_on(it.occlusion, id)).collect();
        FaceRays { constraints, points }
    }

    fn search(&self, id: FaceId) -> PositionSearch<'_> {
        let face = &self.faces[id.index()];
        let home = self.tree.leaves[id.index()];
        let branch = Summary::of_face(face.style.submodel);
        let centre = face.centre();
        PositionSearch { tree: &self.tree, samples: &self.samples, prices: self.prices(), branch, home, centre }
    }

    /// Tries to cut each face that has enough wrong rays to pay for a cut, the worst face first.
    pub fn cut_faces(&mut self) {
        let losses = self.losses().by_node;
        let prices = self.prices();
        let loss = |face: FaceId| losses[self.tree.leaves[face.index()].index()];
        let mut faces: Vec<(FaceId, u32)> = self.tree.face_at.iter().map(|&face| (face, loss(face))).collect();
        faces.retain(|&(face, loss)| prices.ray * f64::from(loss) > piece_bytes(&self.faces[face.index()]));
        faces.retain(|&(face, loss)| self.is_due(Attempt::Cut(face), loss));
        faces.sort_by_key(|&(_, loss)| std::cmp::Reverse(loss));
        for batch in faces.chunks(CUTS_AT_ONCE) {
            let seeded = Vec::from_iter(batch.iter().map(|&(id, _)| (id, self.random.fork())));
            let cuts: Vec<Cut> = seeded.into_par_iter().filter_map(|(id, random)| self.best_cut(id, random)).collect();
            for (number, cut) in cuts.into_iter().enumerate() {
                // An earlier cut of the batch may have put the same rays right, or taken the last points or calls.
                let random = self.random.fork();
                let cut =
                    if number == 0 || self.still_pays(&cut) { Some(cut) } else { self.best_cut(cut.face, random) };
                if let Some(cut) = cut {
                    self.make_cut(cut);
                }
            }
        }
        self.samples.group_by_pair();
        if self.spare_points() < 2 {
            self.point_scarcity *= SCARCITY_STEP;
        }
    }

    fn still_pays(&self, Cut { face, chord, position }: &Cut) -> bool {
        let search = self.search(*face);
        if chord.new_points > self.spare_points() || !search.still_allows(position) {
            return false;
        }
        let prices = search.prices;
        let piece = self.face_rays(*face).only(|point| chord.plane.distance(point) <= 0.0);
        let [unmoved, moved] = [&TreePosition::after(search.home), position].map(|at| piece.lost_at(at, &self.tree));
        let cost = self.price_of_cutting(*face, chord) + prices.of(search.overhead(position));
        prices.ray * (f64::from(unmoved) - f64::from(moved)) > cost
    }

    /// The bytes of one more piece of a face, and the price of the chord's new points.
    fn price_of_cutting(&self, face: FaceId, chord: &Chord) -> f64 {
        piece_bytes(&self.faces[face.index()]) + self.prices().point * chord.new_points as f64
    }

    fn make_cut(&mut self, Cut { face: id, chord, position }: Cut) {
        let face = &self.faces[id.index()];
        let Some(pieces) = face.cut(&chord.plane, self.input.tolerance.flat) else { return };
        let piece = FaceId::at(self.faces.len());
        let submodel = face.style.submodel;
        self.calls += self.search(id).overhead(&position).calls;
        self.faces.push(Face { facet: Facet { corners: Vec::new(), ..face.facet }, ..*face });
        self.origins.push(self.origins[id.index()]);
        self.samples.of_face.push(Vec::new());
        self.reshape([id, piece], pieces, &chord.plane);
        let leaf = self.tree.add_leaf(piece, submodel);
        self.tree.attach(leaf, position);
        self.tree.renumber();
    }

    /// Gives two pieces new shapes, the second being what is behind `plane`.
    fn reshape(&mut self, ids: [FaceId; 2], pieces: [Face; 2], plane: &Plane) {
        let change = area_of(&pieces) - area_of(ids.map(|id| &self.faces[id.index()]));
        debug_assert!(
            change.abs() <= self.input.tolerance.visible,
            "cutting keeps the area, but changed it by {change}"
        );
        for (id, piece) in ids.into_iter().zip(pieces) {
            let points = &mut self.points[piece.style.submodel.index()];
            points.add(&piece);
            points.remove(&std::mem::replace(&mut self.faces[id.index()], piece));
        }
        self.samples.share(ids, |point| plane.distance(point) <= 0.0);
    }

    /// Finds a cut and a position for its piece, by alternating: the best position for the piece, then the best piece
    /// for the position.
    fn best_cut(&self, id: FaceId, mut random: fastrand::Rng) -> Option<Cut> {
        let tree = &self.tree;
        let face = &self.faces[id.index()];
        let search = self.search(id);
        let face_rays = self.face_rays(id);
        let prices = search.prices;
        let here = TreePosition::after(search.home);
        let now = face_rays.constraints.losses_at(&here, tree);
        let wrong: Vec<DVec3> = face_rays.points.iter().zip(&now).filter(|it| *it.1).map(|it| *it.0).collect();
        let chord_finder = ChordFinder::new(face, &self.points[face.style.submodel.index()], &self.input.tolerance);
        let cost_at = |constraints: &Constraints, position: &TreePosition| {
            prices.ray * f64::from(constraints.lost_at(position, tree))
        };
        let mut best: Option<(f64, Chord, TreePosition)> = None;
        for _ in 0..PATCHES {
            let centre = *random.choice(&wrong)?;
            let mut distances: Vec<f64> = wrong.iter().map(|point| point.distance_squared(centre)).collect();
            let reach = *distances.select_nth_unstable_by(random.usize(wrong.len() / 4..wrong.len()), f64::total_cmp).1;
            let patch = face_rays.only(|point| point.distance_squared(centre) <= reach);
            let Some((_, mut position)) = search.best(&patch, cost_at(&patch, &here) + PATCH_ALLOWANCE, 1) else {
                continue;
            };
            for _ in 0..TURNS {
                let gain_samples: Vec<GainSample> =
                    face_rays.gain_samples(&now, &face_rays.constraints.losses_at(&position, tree)).collect();
                if prices.ray * f64::from(gain_samples.iter().map(|gain_sample| gain_sample.gain.max(0.0)).sum::<f32>())
                    < piece_bytes(face)
                {
                    break;
                }
                let Some(chord) = chord_finder.best(&gain_samples, prices.point / prices.ray, self.spare_points())
                else {
                    break;
                };
                if prices.ray * chord.gain < PROMISING * self.price_of_cutting(id, &chord) {
                    break;
                }
                let piece = face_rays.only(|point| chord.plane.distance(point) <= 0.0);
                let unmoved = cost_at(&piece, &here);
                let moved = cost_at(&piece, &position) + prices.of(search.overhead(&position));
                let better = search.best(&piece, moved.min(unmoved) - 1.0, 1);
                let is_settled = better.is_none();
                let cost;
                (cost, position) = better.unwrap_or((moved, position));
                let gain = unmoved - cost - self.price_of_cutting(id, &chord);
                if gain > best.as_ref().map_or(0.0, |best| best.0) {
                    best = Some((gain, chord, position.clone()));
                }
                if is_settled {
                    break;
                }
            }
        }
        best.map(|(_, chord, position)| Cut { face: id, chord, position })
    }

    /// Every pair of pieces that were cut from the same face.
    fn siblings(&self) -> Vec<[FaceId; 2]> {
        let mut pieces = self.tree.face_at.clone();
        pieces.sort_by_key(|face| self.origins[face.index()]);
        let families = pieces.chunk_by(|a, b| self.origins[a.index()] == self.origins[b.index()]);
        families.flat_map(|all| (0..all.len()).flat_map(move |a| (0..a).map(move |b| [all[a], all[b]]))).collect()
    }

    fn joined(&self, ids: [FaceId; 2]) -> Option<Face> {
        let [first, second] = ids.map(|id| &self.faces[id.index()]);
        ids.iter().all(|&id| self.tree.has(id)).then(|| merge::union(first, second, &self.input.tolerance))?
    }

    fn pair(&self, ids: [FaceId; 2]) -> Option<Pair> {
        let mut pair = Pair { ids, whole: self.joined(ids)?, gain_samples: Vec::new(), present: 0.0 };
        for id in ids {
            let face_rays = self.face_rays(id);
            let [first, second] = ids.map(|id| {
                face_rays.constraints.losses_at(&TreePosition::after(self.tree.leaves[id.index()]), &self.tree)
            });
            let gain_samples: Vec<GainSample> = face_rays.gain_samples(&first, &second).collect();
            pair.present = gain_samples.iter().map(|gain_sample| f64::from(gain_sample.gain)).sum();
            pair.gain_samples.extend(gain_samples);
        }
        Some(pair)
    }

    /// Shifts each cut to where it is now best, or undoes it if it no longer pays.
    pub fn recut_faces(&mut self) {
        let losses = self.losses().by_node;
        let mut due = self.siblings();
        due.retain(|&ids| {
            let loss = ids.iter().map(|id| losses[self.tree.leaves[id.index()].index()]).sum();
            self.is_due(Attempt::Recut(ids), loss)
        });
        for batch in due.chunks(CUTS_AT_ONCE) {
            let pairs: Vec<Option<Pair>> = batch.par_iter().map(|&ids| self.pair(ids)).collect();
            let mut changed = Vec::new();
            for (&ids, pair) in batch.iter().zip(pairs) {
                let is_outdated = ids.iter().any(|id| changed.contains(id));
                let pair = if is_outdated { self.pair(ids) } else { pair };
                if pair.is_some_and(|pair| self.recut(pair)) {
                    changed.extend(ids);
                }
            }
        }
        debug_assert_eq!(self.calls, self.tree.calls(), "each join counts its calls");
    }

    /// Returns whether it changed the pieces.
    fn recut(&mut self, Pair { ids, whole, gain_samples, present }: Pair) -> bool {
        let prices = self.prices();
        let submodel = whole.style.submodel.index();
        let mut points = self.points[submodel].clone();
        points.add(&whole);
        ids.iter().for_each(|id| points.remove(&self.faces[id.index()]));
        let freed = self.points[submodel].count() - points.count();
        let savings = ids.map(|id| {
            let leaf = self.tree.leaves[id.index()];
            let Some(old) = self.tree.detach(leaf) else { return f64::NEG_INFINITY };
            let saving = Prices { spare_calls: i32::MAX, ..prices }.of(self.search(id).overhead(&old));
            self.tree.attach(leaf, old);
            saving + piece_bytes(&whole)
        });
        let chord_finder = ChordFinder::new(&whole, &points, &self.input.tolerance);
        let chord = chord_finder.best(&gain_samples, prices.point / prices.ray, self.spare_points() + freed);
        let shifted = chord.map_or(f64::NEG_INFINITY, |it| prices.ray * it.gain - prices.point * it.new_points as f64);
        let joined = [
            savings[1],
            prices.ray * gain_samples.iter().map(|gain_sample| f64::from(gain_sample.gain)).sum::<f64>() + savings[0],
        ];
        let kept = usize::from(joined[1] > joined[0]);
        if shifted.max(joined[kept]) <= prices.ray * (present + LEAST_SHIFT_GAIN) - prices.point * freed as f64 {
            return false;
        }
        if let Some(Chord { plane, .. }) = chord.filter(|_| shifted > joined[kept]) {
            whole
                .cut(&plane, self.input.tolerance.flat)
                .into_iter()
                .for_each(|pieces| self.reshape(ids, pieces, &plane));
        } else {
            self.samples.share(ids, |_| kept == 1);
            self.faces[ids[kept].index()] = whole;
            self.points[submodel] = points;
            self.tree.remove(ids[1 - kept]);
            self.calls = self.tree.calls();
        }
        true
    }
}
