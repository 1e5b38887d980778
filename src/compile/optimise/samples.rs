//! Samples which face hides which, by casting rays through the robot in all its pose samples.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::raster::{Hit, Quad, Raster, keep_only};
use crate::compile::draw_tree::FaceId;
use crate::compile::face::Face;
use crate::compile::input::SortInput;
use crate::compile::motion::SampledMotion;
use crate::geometry::ray_bundle::random_eye;
use crate::geometry::{Bounds, Plane};
use crate::model::SubmodelId;

/// Nearly all wrong pixels are between faces that are nearer each other than this share of the radius. Faces further
/// apart are easy to order, so their rays are thinned out: one in two is kept at this distance, one in three at twice
/// it, and so on.
const EASY_GAP_SHARE: f64 = 0.025;
/// Two faces may be painted in either order if their gap is less than this share of the smallest visible distance.
const UNSEEN_GAP_SHARE: f64 = 0.5;
/// The most rays that one kept ray may represent. With more, small pieces would be missed by all rays.
const MOST_RAY_WEIGHT: f32 = 12.0;
/// The highest price of a ray in bytes. Without it, a single ray of a sparse set could pay for a plane by chance.
const MOST_RAY_PRICE: f64 = 100.0;
/// This many viewpoints are tried first, to estimate how many occlusions each ray finds.
const TRIAL_EYES: usize = 32;

/// How many rays to cast, at most.
#[derive(Clone, Copy)]
pub struct Density {
    pub eyes: usize,
    pub rays_per_eye: usize,
    /// The time of every move grows with the occlusions, so a robot with many overlapping faces gets fewer rays.
    pub occlusions: usize,
}

/// The index of a viewpoint. Each looks at one pose sample.
#[derive(Clone, Copy, Default)]
pub struct EyeId(u16);

impl EyeId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A ray that sees one face, and meets another behind it.
#[derive(Clone, Copy)]
pub struct OcclusionSample {
    /// The face that must be painted last, and the other.
    pub faces: [FaceId; 2],
    pub eye: EyeId,
    /// How many rays it represents, after thinning.
    pub weight: u16,
}

pub struct Samples {
    pub occlusions: Vec<OcclusionSample>,
    /// For each occlusion, where its ray meets the two faces, with all angles zero.
    pub points: Vec<[Vec3; 2]>,
    /// For each face, the indices of its occlusions.
    pub of_face: Vec<Vec<u32>>,
    /// For each submodel, the viewpoints in the space that moves with that submodel.
    pub eyes: Vec<Vec<Vec3>>,
    /// How many rays hit the robot.
    pub covered: usize,
}

/// The faces with numbered corners, so that a point which several share is posed and projected only once.
struct IndexedFaces<'a> {
    faces: &'a [Face],
    /// The distinct points of each submodel, with all angles zero.
    points: Vec<(SubmodelId, DVec3)>,
    /// Their planes are for all angles zero.
    quads: Vec<Quad>,
}

/// The robot in one pose sample.
struct PosedFaces<'a> {
    faces: &'a [Face],
    quads: Vec<Quad>,
    /// These are centred on the robot, where `f32` is most precise.
    points: Vec<Vec3>,
    submodel_from_model: Vec<DAffine3>,
    radius: f64,
    /// Of two faces that are nearer each other than this, either may show.
    slack: f64,
    /// Whether any face has a cut-out texture.
    has_holes: bool,
}

/// The occlusions seen from one viewpoint.
struct EyeSamples {
    eye: Vec<Vec3>,
    found: Vec<(OcclusionSample, [Vec3; 2])>,
    covered: usize,
}

impl Samples {
    /// Casts rays through all faces.
    pub fn cast(faces: &[Face], input: &SortInput, most: Density, set: u64) -> Self {
        Self::cast_through(&Vec::from_iter((0..faces.len()).map(FaceId::at)), faces, input, most, set)
    }

    /// Casts rays through the `drawn` faces. `set` seeds the viewpoints, so that another number gives independent samples.
    pub fn cast_through(drawn: &[FaceId], faces: &[Face], input: &SortInput, most: Density, set: u64) -> Self {
        let faces = &IndexedFaces::of(drawn, faces);
        let trial = Self::cast_from(TRIAL_EYES, most.rays_per_eye, faces, input, set);
        let share = (most.occlusions * TRIAL_EYES) as f64 / (trial.occlusions.len() * most.eyes) as f64;
        Self::cast_from(most.eyes, (most.rays_per_eye as f64 * share.min(1.0)).ceil() as usize, faces, input, set)
    }

    fn cast_from(eyes: usize, rays_per_eye: usize, faces: &IndexedFaces, input: &SortInput, set: u64) -> Self {
        let motion = &input.motion;
        let slack = UNSEEN_GAP_SHARE * input.tolerance.visible;
        let mut first_eye = 0;
        let mut eyes_of_poses = Vec::new();
        for (pose_sample, count) in motion.share_out(eyes) {
            eyes_of_poses.push((pose_sample, first_eye..first_eye + count));
            first_eye += count;
        }
        let views_of_pose = |(pose_sample, numbers): (usize, Range<usize>)| {
            let posed = faces.posed(motion, pose_sample, slack);
            numbers.into_par_iter().map(move |eye| posed.look(EyeId(eye as u16), rays_per_eye.isqrt(), set))
        };
        let views: Vec<EyeSamples> = eyes_of_poses.into_par_iter().flat_map(views_of_pose).collect();
        let (occlusions, points) = views.iter().flat_map(|view| &view.found).copied().unzip();
        let eyes = motion.skeleton.ids().map(|id| views.iter().map(|view| view.eye[id.index()]).collect()).collect();
        let covered = views.iter().map(|view| view.covered).sum();
        let mut samples = Self { occlusions, points, of_face: vec![Vec::new(); faces.faces.len()], eyes, covered };
        samples.group_by_pair();
        samples
    }

    /// Sorts the occlusions so that those of each pair of faces are adjacent, which speeds up all work on them.
    pub fn group_by_pair(&mut self) {
        let mut order: Vec<(u32, OcclusionSample)> = (0..).zip(self.occlusions.drain(..)).collect();
        for end in [1, 0] {
            order = sorted_by_small_key(&order, self.of_face.len(), |(_, occlusion)| occlusion.faces[end].index());
        }
        self.points = order.iter().map(|&(index, _)| self.points[index as usize]).collect();
        self.occlusions.extend(order.iter().map(|&(_, occlusion)| occlusion));
        self.of_face.iter_mut().for_each(Vec::clear);
        for (index, occlusion) in (0..).zip(&self.occlusions) {
            occlusion.faces.iter().for_each(|face| self.of_face[face.index()].push(index));
        }
    }

    /// The price of one ray in bytes, if one percent of all rays is worth `worth` bytes.
    pub fn ray_price(&self, worth: f64) -> f64 {
        (100.0 * worth / self.covered.max(1) as f64).min(MOST_RAY_PRICE)
    }

    /// For each eye, whether it is in front of a plane that moves with `frame`.
    pub fn eyes_in_front(&self, frame: SubmodelId, plane: &Plane) -> Box<[bool]> {
        let normal = plane.normal.as_vec3();
        let offset = plane.offset as f32;
        self.eyes[frame.index()].iter().map(|eye| normal.dot(*eye) > offset).collect()
    }

    /// Where an occlusion meets one of its faces.
    pub fn point_on(&self, occlusion: u32, face: FaceId) -> DVec3 {
        let end = usize::from(self.occlusions[occlusion as usize].faces[1] == face);
        self.points[occlusion as usize][end].as_dvec3()
    }

    /// Reassigns the occlusions of two pieces of one face, by where each ray meets the face.
    pub fn share(&mut self, pieces: [FaceId; 2], is_second: impl Fn(DVec3) -> bool) {
        let all = pieces.map(|piece| std::mem::take(&mut self.of_face[piece.index()]));
        for (old, indices) in pieces.into_iter().zip(all) {
            for index in indices {
                let new = pieces[usize::from(is_second(self.point_on(index, old)))];
                let faces = &mut self.occlusions[index as usize].faces;
                *faces = faces.map(|face| if face == old { new } else { face });
                self.of_face[new.index()].push(index);
            }
        }
    }
}

/// A stable counting sort, by keys below `limit`.
pub fn sorted_by_small_key<T: Copy>(items: &[T], limit: usize, key: impl Fn(&T) -> usize) -> Vec<T> {
    let mut starts = vec![0u32; limit + 1];
    let mut sorted = items.to_vec();
    items.iter().for_each(|item| starts[key(item) + 1] += 1);
    (1..limit).for_each(|key| starts[key] += starts[key - 1]);
    for item in items {
        let start = &mut starts[key(item)];
        sorted[*start as usize] = *item;
        *start += 1;
    }
    sorted
}

impl<'a> IndexedFaces<'a> {
    fn of(drawn: &[FaceId], faces: &'a [Face]) -> Self {
        let mut points = Vec::new();
        let mut indices = HashMap::new();
        let mut quads = Vec::new();
        for &id in drawn {
            let face = &faces[id.index()];
            let submodel = face.style.submodel;
            let index_of = |&point: &DVec3| {
                *indices.entry((submodel, point.to_array().map(f64::to_bits))).or_insert_with(|| {
                    points.push((submodel, point));
                    points.len() as u32 - 1
                })
            };
            let corners: Vec<u32> = face.points().iter().map(index_of).collect();
            let last = corners.len() - 1;
            quads.extend((1..last).step_by(2).map(|second| Quad {
                face: id,
                corners: [0, second, second + 1, last.min(second + 2)].map(|corner| corners[corner]),
                plane: *face.plane(),
            }));
        }
        Self { faces, points, quads }
    }

    fn posed(&self, motion: &SampledMotion, pose_sample: usize, slack: f64) -> PosedFaces<'a> {
        let faces = self.faces;
        let model_from = |id: SubmodelId| motion.relative(id, SubmodelId::ROOT, pose_sample);
        let mut model_from_submodels: Vec<DAffine3> = motion.skeleton.ids().map(model_from).collect();
        let moved = |&(id, point): &(SubmodelId, DVec3)| model_from_submodels[id.index()].transform_point3(point);
        let points: Vec<DVec3> = self.points.iter().map(moved).collect();
        let bounds: Bounds = points.iter().copied().collect();
        let points = points.into_iter().map(|point| (point - bounds.centre()).as_vec3()).collect();
        for model_from_submodel in &mut model_from_submodels {
            model_from_submodel.translation -= bounds.centre();
        }
        let posed_quad = |quad: &Quad| {
            let submodel = faces[quad.face.index()].style.submodel;
            Quad { plane: quad.plane.moved(&model_from_submodels[submodel.index()]), ..*quad }
        };
        let quads = self.quads.iter().map(posed_quad).collect();
        let submodel_from_model = model_from_submodels.iter().map(DAffine3::inverse).collect();
        let has_holes = faces.iter().any(|face| face.style.see_through);
        PosedFaces { faces, quads, points, submodel_from_model, radius: bounds.radius(), slack, has_holes }
    }
}

impl PosedFaces<'_> {
    fn look(&self, id: EyeId, side: usize, set: u64) -> EyeSamples {
        let mut random = fastrand::Rng::with_seed(!(set << u16::BITS | u64::from(id.0)));
        let eye = random_eye(DVec3::ZERO, self.radius, &mut random);
        let raster = Raster::new(eye, &self.points, side, &mut random);
        let hits = raster.hits(&self.quads);
        let mut layers = vec![nearest_hits(hits.iter(), side * side)];
        // The nearest opaque face shows through the holes of a cut-out texture, so it must be ordered correctly too.
        if self.has_holes {
            let is_opaque = |hit: &&Hit| !self.faces[hit.face.index()].style.see_through;
            let opaque = nearest_hits(hits.iter().filter(is_opaque), side * side).into_iter().zip(&layers[0]);
            layers.push(opaque.map(|(opaque, first)| if opaque == *first { Hit::default() } else { opaque }).collect());
        }
        let mut found = Vec::new();
        let easy_gap = (EASY_GAP_SHARE * self.radius) as f32;
        // Systematic sampling: each occlusion adds its chance of being kept, and one is kept whenever the sum reaches
        // 1.
        let mut due = random.f32();
        for layer in &layers {
            let top_of = |hit: &Hit| layer[usize::from(hit.ray)];
            let mut hidden = hits.clone();
            keep_only(&mut hidden, |hit| (top_of(hit).face != hit.face) & (top_of(hit).nearness > hit.nearness));
            for under in hidden {
                let top = top_of(&under);
                let depths = [top.nearness.recip(), under.nearness.recip()];
                let weight = ((depths[1] - depths[0]) / easy_gap + 1.0).min(MOST_RAY_WEIGHT) as u16;
                due += f32::from(weight).recip();
                if due >= 1.0 {
                    due -= 1.0;
                    let faces = [top.face, under.face];
                    let point = |end: usize| {
                        let submodel_from_model =
                            &self.submodel_from_model[self.faces[faces[end].index()].style.submodel.index()];
                        submodel_from_model.transform_point3(raster.point(under.ray, depths[end])).as_vec3()
                    };
                    let is_clear = f64::from(depths[1] - depths[0]) > self.slack;
                    found.extend(is_clear.then(|| (OcclusionSample { faces, eye: id, weight }, [point(0), point(1)])));
                }
            }
        }
        let eye = self.submodel_from_model.iter().map(|to| to.transform_point3(eye).as_vec3()).collect();
        EyeSamples { eye, found, covered: layers[0].iter().filter(|nearest| nearest.nearness > 0.0).count() }
    }
}

/// For each of so many rays, its nearest hit. That has no nearness if the ray misses.
fn nearest_hits<'a>(hits: impl Iterator<Item = &'a Hit>, rays: usize) -> Vec<Hit> {
    let mut nearest = vec![Hit::default(); rays];
    for hit in hits {
        let old = &mut nearest[usize::from(hit.ray)];
        *old = *std::hint::select_unpredictable(hit.nearness > old.nearness, hit, &*old);
    }
    nearest
}
