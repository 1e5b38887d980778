//! Rays through the whole robot in all its stances, with every face that each one meets.

use std::cmp::Ordering;

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::tree::Tree;
use crate::compile::face::Face;
use crate::compile::motion::Motion;
use crate::compile::script::FaceId;
use crate::geometry::sight::Sight;
use crate::geometry::{Bounds, Plane};
use crate::model::{SubmodelId, id};

const EYES: usize = 3000;
const RAYS_PER_EYE: usize = 600;
/// Time and memory grow with the hits, so a robot of many layers gets fewer eyes.
const ENOUGH_HITS: usize = 1_000_000;
const EYES_PER_BATCH: usize = 100;

id!(
    /// One eye, which looks at one stance.
    EyeId
);

#[derive(Clone, Copy)]
pub struct Hit {
    pub face: FaceId,
    /// Where the face was built, not where the stance puts it.
    pub point: Vec3,
}

/// A ray that meets several faces.
pub struct Ray {
    pub eye: EyeId,
    pub nearest: FaceId,
    /// In the order painted.
    pub hits: Box<[Hit]>,
}

impl Ray {
    /// The faces that are painted over the nearest.
    pub fn offenders(&self) -> &[Hit] {
        self.hits.rsplit(|hit| hit.face == self.nearest).next().unwrap_or_default()
    }
}

/// The eyes, each as every submodel sees it.
#[derive(Default)]
pub struct Eyes(Vec<Vec<DVec3>>);

impl Eyes {
    pub fn seen_from(&self, frame: SubmodelId, eye: EyeId) -> DVec3 {
        self.0[eye.index()][frame.index()]
    }
}

#[derive(Default)]
pub struct Rays {
    pub eyes: Eyes,
    rays: Vec<Ray>,
    /// By face, the rays that meet it.
    through: Vec<Vec<u32>>,
    /// How many rays met anything.
    pub covered: usize,
}

impl Rays {
    /// Faces less than `slack` behind the nearest are left out: either may show.
    pub fn cast(tree: &Tree, motion: &Motion, slack: f64) -> Self {
        let faces = &tree.faces;
        let mut stances: Vec<usize> = (0..motion.stance_count())
            .flat_map(|stance| std::iter::repeat_n(stance, motion.eyes_on(stance, EYES)))
            .collect();
        fastrand::Rng::with_seed(0).shuffle(&mut stances);
        let look = |eye: usize| {
            let place = |id| motion.relative(id, SubmodelId::ROOT, stances[eye]);
            Self::from_one_eye(EyeId::at(eye), faces, &motion.skeleton.ids().map(place).collect::<Vec<_>>(), slack)
        };
        let (mut all, mut hits) = (Self { through: vec![Vec::new(); faces.len()], ..Self::default() }, 0);
        while all.eyes.0.len() < stances.len() && hits < ENOUGH_HITS {
            let batch = all.eyes.0.len()..stances.len().min(all.eyes.0.len() + EYES_PER_BATCH);
            for some in batch.into_par_iter().map(look).collect::<Vec<_>>() {
                hits += some.rays.iter().map(|ray| ray.hits.len()).sum::<usize>();
                all.eyes.0.extend(some.eyes.0);
                all.rays.extend(some.rays);
                all.covered += some.covered;
            }
        }
        all.rays.par_iter_mut().for_each(|ray| paint(ray, tree, &all.eyes));
        for (index, ray) in (0..).zip(&all.rays) {
            ray.hits.iter().for_each(|hit| all.through[hit.face.index()].push(index));
        }
        all
    }

    fn from_one_eye(eye: EyeId, faces: &[Face], places: &[DAffine3], slack: f64) -> Self {
        let posed = |face: &Face| {
            let place = places[face.style.submodel.index()];
            face.points().iter().map(|&point| place.transform_point3(point)).collect::<smallvec::SmallVec<[DVec3; 8]>>()
        };
        let outlines: Vec<_> = faces.iter().map(posed).collect();
        let bounds: Bounds = outlines.iter().flatten().copied().collect();
        let sight =
            Sight::random(&bounds, bounds.radius(), RAYS_PER_EYE, &mut fastrand::Rng::with_seed(!u64::from(eye.0)));
        let ways_back: Vec<DAffine3> = places.iter().map(DAffine3::inverse).collect();
        let seen_from: Vec<DVec3> = ways_back.iter().map(|back| back.transform_point3(sight.eye)).collect();

        let mut meetings: Vec<(usize, f64, FaceId)> = Vec::new();
        for (index, (face, outline)) in faces.iter().zip(&outlines).enumerate() {
            if face.plane().distance(seen_from[face.style.submodel.index()]) > 0.0 {
                sight.cast(outline, |ray, distance| meetings.push((ray, distance, FaceId::at(index))));
            }
        }
        meetings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        let hit = |&(ray, distance, face): &(usize, f64, FaceId)| {
            let back = &ways_back[faces[face.index()].style.submodel.index()];
            Hit { face, point: back.transform_point3(sight.point(ray, distance)).as_vec3() }
        };
        let (mut rays, mut covered) = (Vec::new(), 0);
        for mut along in meetings.chunk_by(|a, b| a.0 == b.0) {
            covered += 1;
            while let [nearest, behind @ ..] = along {
                along = &behind[behind.partition_point(|meeting| meeting.1 - nearest.1 <= slack)..];
                if !along.is_empty() {
                    rays.push(Ray {
                        eye,
                        nearest: nearest.2,
                        hits: [nearest].into_iter().chain(along).map(hit).collect(),
                    });
                }
                // Through the holes of a cut-out texture, the next face must be right too.
                if !faces[nearest.2.index()].style.see_through {
                    break;
                }
            }
        }
        Self { eyes: Eyes(vec![seen_from]), rays, through: Vec::new(), covered }
    }

    /// The share of the rays that show the wrong face, in percent.
    pub fn wrong_pct(&self) -> f64 {
        100.0 * self.rays.iter().filter(|ray| !ray.offenders().is_empty()).count() as f64 / self.covered.max(1) as f64
    }

    /// For each face, on how many rays it is painted over the nearest, or is the nearest and painted over.
    pub fn faults(&self) -> Vec<usize> {
        let mut faults = vec![0; self.through.len()];
        for ray in self.rays.iter().filter(|ray| !ray.offenders().is_empty()) {
            ray.offenders().iter().map(|hit| hit.face).chain([ray.nearest]).for_each(|face| faults[face.index()] += 1);
        }
        faults
    }

    /// Follows the move of a face.
    pub fn repaint(&mut self, face: FaceId, tree: &Tree) {
        self.through[face.index()].iter().for_each(|&ray| paint(&mut self.rays[ray as usize], tree, &self.eyes));
    }

    pub fn through(&self, face: FaceId) -> impl Iterator<Item = &Ray> {
        self.through[face.index()].iter().map(|&ray| &self.rays[ray as usize])
    }

    /// Gives the hits behind `plane` to a new face, the last.
    pub fn cut(&mut self, face: FaceId, plane: &Plane) {
        let piece = FaceId::at(self.through.len());
        let moves = |ray: &mut u32| {
            let Ray { hits, nearest, .. } = &mut self.rays[*ray as usize];
            let is_behind = |hit: &&mut Hit| hit.face == face && plane.distance(hit.point.as_dvec3()) <= 0.0;
            let Some(hit) = hits.iter_mut().find(is_behind) else { return false };
            hit.face = piece;
            if *nearest == face {
                *nearest = piece;
            }
            true
        };
        let moved = self.through[face.index()].extract_if(.., moves).collect();
        self.through.push(moved);
    }
}

fn paint(ray: &mut Ray, tree: &Tree, eyes: &Eyes) {
    ray.hits.sort_by(|a, b| match tree.parting(tree.leaf(a.face), tree.leaf(b.face)) {
        Some(turn) if turn.is_last(ray.eye, eyes) => Ordering::Greater,
        Some(_) => Ordering::Less,
        None => Ordering::Equal,
    });
}
