//! Cuts pieces from faces to give them other places, shifts those cuts, and takes them back.

use glam::DVec3;

use super::chord::{Chord, Cutter, Spot};
use super::placement::{Constraints, Placing};
use super::price::Prices;
use super::state::{Attempt, Optimiser};
use super::tree::{Place, Summary};
use crate::compile::face::{Face, area_of};
use crate::compile::merge;
use crate::compile::order::cost::piece_bytes;
use crate::compile::script::FaceId;
use crate::geometry::{Facet, Plane};

/// From how many patches of a face's wrong rays a cut is looked for, and how often each is then bettered.
const PATCHES: usize = 4;
const TURNS: usize = 2;
/// A patch is smaller than the piece that it leads to, so its place may cost this many bytes more than it saves.
const PATCH_ALLOWANCE: f64 = 200.0;
/// A piece is offered a better place only if it pays this share of its cost at the place of its patch.
const PROMISING: f64 = 0.5;
/// A cut is shifted only for a gain of this many rays, so that it does not creep for nothing.
const LEAST_SHIFT_GAIN: f64 = 0.5;
/// Points get this many times dearer after each round that used them all, so that poor cuts make way for better.
const SCARCITY_STEP: f64 = 2.0;

/// One face's rays.
struct Evidence {
    constraints: Constraints,
    /// By constraint, where it meets the face.
    points: Vec<DVec3>,
}

impl Evidence {
    fn only(&self, keeps: impl Fn(DVec3) -> bool) -> Constraints {
        self.constraints.only(|index| keeps(self.points[index]))
    }

    /// The spots that fare otherwise if they are lost as in `then`, and not as in `now`.
    fn spots(&self, now: &[bool], then: &[bool]) -> impl Iterator<Item = Spot> {
        let spot = |index: usize| {
            let weight = f32::from(self.constraints.all[index].weight);
            Spot { point: self.points[index], gain: if now[index] { weight } else { -weight } }
        };
        (0..now.len()).filter(|&index| now[index] != then[index]).map(spot)
    }
}

/// Two pieces that make one convex face.
struct Pair {
    ids: [FaceId; 2],
    whole: Face,
    /// Each gains by being in the second piece.
    spots: Vec<Spot>,
    /// The gain of those that are in it now.
    present: f64,
}

impl Optimiser<'_> {
    fn evidence(&self, id: FaceId) -> Evidence {
        let constraints =
            Constraints::of(self.tree[self.tree.leaves[id.index()]].ranks.clone(), &self.tree, &self.samples);
        let points = constraints.all.iter().map(|it| self.samples.point_on(it.occlusion, id)).collect();
        Evidence { constraints, points }
    }

    fn placing(&self, id: FaceId) -> Placing<'_> {
        let face = &self.faces[id.index()];
        let home = self.tree.leaves[id.index()];
        let branch = Summary::of_face(face.style.submodel);
        let centre = face.centre();
        Placing { tree: &self.tree, samples: &self.samples, prices: self.prices(), branch, home, centre }
    }

    /// Offers a cut to each face with enough wrong rays to pay for one, the worst first.
    pub fn cut_faces(&mut self) {
        let losses = self.losses().by_node;
        let prices = self.prices();
        let loss = |face: FaceId| losses[self.tree.leaves[face.index()].index()];
        let mut faces: Vec<(FaceId, u32)> = self.tree.face_at.iter().map(|&face| (face, loss(face))).collect();
        faces.retain(|&(face, loss)| prices.ray * f64::from(loss) > piece_bytes(&self.faces[face.index()]));
        faces.retain(|&(face, loss)| self.is_due(Attempt::Cut(face), loss));
        faces.sort_by_key(|&(_, loss)| std::cmp::Reverse(loss));
        for (id, _) in faces {
            let Some((chord, place)) = self.best_cut(id) else { continue };
            let face = &self.faces[id.index()];
            let Some(pieces) = face.cut(&chord.plane, self.input.tolerance.flat) else { continue };
            let piece = FaceId::at(self.faces.len());
            let submodel = face.style.submodel;
            self.calls += self.placing(id).overhead(&place).calls;
            self.faces.push(Face { facet: Facet { corners: Vec::new(), ..face.facet }, ..*face });
            self.origins.push(self.origins[id.index()]);
            self.samples.of_face.push(Vec::new());
            self.reshape([id, piece], pieces, &chord.plane);
            let leaf = self.tree.add_leaf(piece, submodel);
            self.tree.attach(leaf, place);
            self.tree.renumber();
        }
        self.samples.group_by_pair();
        if self.spare_points() < 2 {
            self.point_scarcity *= SCARCITY_STEP;
        }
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

    /// Finds by turns the best place for a patch of a face, and the piece that gains most there.
    fn best_cut(&mut self, id: FaceId) -> Option<(Chord, Place)> {
        let mut random = self.random.fork();
        let tree = &self.tree;
        let face = &self.faces[id.index()];
        let placing = self.placing(id);
        let evidence = self.evidence(id);
        let prices = placing.prices;
        let here = Place::after(placing.home);
        let now = evidence.constraints.losses_at(&here, tree);
        let wrong: Vec<DVec3> = evidence.points.iter().zip(&now).filter(|it| *it.1).map(|it| *it.0).collect();
        let cutter = Cutter::new(face, &self.points[face.style.submodel.index()], &self.input.tolerance);
        let cost_at =
            |constraints: &Constraints, place: &Place| prices.ray * f64::from(constraints.lost_at(place, tree));
        let mut best: Option<(f64, Chord, Place)> = None;
        for _ in 0..PATCHES {
            let centre = *random.choice(&wrong)?;
            let mut distances: Vec<f64> = wrong.iter().map(|point| point.distance_squared(centre)).collect();
            let reach = *distances.select_nth_unstable_by(random.usize(wrong.len() / 4..wrong.len()), f64::total_cmp).1;
            let patch = evidence.only(|point| point.distance_squared(centre) <= reach);
            let Some((_, mut place)) = placing.best(&patch, cost_at(&patch, &here) + PATCH_ALLOWANCE, 1) else {
                continue;
            };
            for _ in 0..TURNS {
                let spots: Vec<Spot> = evidence.spots(&now, &evidence.constraints.losses_at(&place, tree)).collect();
                if prices.ray * f64::from(spots.iter().map(|spot| spot.gain.max(0.0)).sum::<f32>()) < piece_bytes(face)
                {
                    break;
                }
                let Some(chord) = cutter.best(&spots, prices.point / prices.ray, self.spare_points()) else { break };
                if prices.ray * chord.gain < PROMISING * (piece_bytes(face) + prices.point * chord.new_points as f64) {
                    break;
                }
                let piece = evidence.only(|point| chord.plane.distance(point) <= 0.0);
                let unmoved = cost_at(&piece, &here);
                let moved = cost_at(&piece, &place) + prices.of(placing.overhead(&place));
                let better = placing.best(&piece, moved.min(unmoved) - 1.0, 1);
                let is_settled = better.is_none();
                let cost;
                (cost, place) = better.unwrap_or((moved, place));
                let gain = unmoved - cost - piece_bytes(face) - prices.point * chord.new_points as f64;
                if gain > best.as_ref().map_or(0.0, |best| best.0) {
                    best = Some((gain, chord, place.clone()));
                }
                if is_settled {
                    break;
                }
            }
        }
        best.map(|(_, chord, place)| (chord, place))
    }

    /// Every two pieces of one face.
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
        let mut pair = Pair { ids, whole: self.joined(ids)?, spots: Vec::new(), present: 0.0 };
        for id in ids {
            let evidence = self.evidence(id);
            let [first, second] =
                ids.map(|id| evidence.constraints.losses_at(&Place::after(self.tree.leaves[id.index()]), &self.tree));
            let spots: Vec<Spot> = evidence.spots(&first, &second).collect();
            pair.present = spots.iter().map(|spot| f64::from(spot.gain)).sum();
            pair.spots.extend(spots);
        }
        Some(pair)
    }

    /// Shifts each cut to where it is now best, or takes it back if it no longer pays.
    pub fn recut_faces(&mut self) {
        let losses = self.losses().by_node;
        for ids in self.siblings() {
            let loss = ids.iter().map(|id| losses[self.tree.leaves[id.index()].index()]).sum();
            if self.is_due(Attempt::Recut(ids), loss)
                && let Some(pair) = self.pair(ids)
            {
                self.recut(pair);
            }
        }
        debug_assert_eq!(self.calls, self.tree.calls(), "each join counts its calls");
    }

    fn recut(&mut self, Pair { ids, whole, spots, present }: Pair) {
        let prices = self.prices();
        let submodel = whole.style.submodel.index();
        let mut points = self.points[submodel].clone();
        points.add(&whole);
        ids.iter().for_each(|id| points.remove(&self.faces[id.index()]));
        let freed = self.points[submodel].count() - points.count();
        let savings = ids.map(|id| {
            let leaf = self.tree.leaves[id.index()];
            let Some(old) = self.tree.detach(leaf) else { return f64::NEG_INFINITY };
            let saving = Prices { spare_calls: i32::MAX, ..prices }.of(self.placing(id).overhead(&old));
            self.tree.attach(leaf, old);
            saving + piece_bytes(&whole)
        });
        let cutter = Cutter::new(&whole, &points, &self.input.tolerance);
        let chord = cutter.best(&spots, prices.point / prices.ray, self.spare_points() + freed);
        let shifted = chord.map_or(f64::NEG_INFINITY, |it| prices.ray * it.gain - prices.point * it.new_points as f64);
        let joined = [savings[1], prices.ray * spots.iter().map(|spot| f64::from(spot.gain)).sum::<f64>() + savings[0]];
        let kept = usize::from(joined[1] > joined[0]);
        if shifted.max(joined[kept]) <= prices.ray * (present + LEAST_SHIFT_GAIN) - prices.point * freed as f64 {
            return;
        }
        if let Some(Chord { plane, .. }) = chord.filter(|_| shifted > joined[kept]) {
            whole
                .cut(&plane, self.input.tolerance.flat)
                .into_iter()
                .for_each(|pieces| self.reshape(ids, pieces, &plane));
        } else {
            self.samples.share(ids, |_| kept == 1);
            (self.faces[ids[kept].index()], self.points[submodel]) = (whole, points);
            self.tree.remove(ids[1 - kept]);
            self.calls = self.tree.calls();
        }
    }
}
