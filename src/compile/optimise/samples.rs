//! The evidence for an order: rays through the robot in all its stances, on which one face covers another.

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::compile::face::Face;
use crate::compile::input::Input;
use crate::compile::motion::Motion;
use crate::compile::script::FaceId;
use crate::geometry::sight::Sight;
use crate::geometry::{Bounds, Plane};
use crate::model::SubmodelId;

/// Nearly all faults are between faces nearer each other than this, as a share of the radius. Further apart they are
/// easy to order, and a few rays can stand for many: one in four is kept at twice this distance.
const EASY_GAP_SHARE: f64 = 0.1;
/// The most rays that one occlusion stands for. With more, small pieces slip between them.
const HEAVIEST: f64 = 5.0;
/// However few the rays, one is never worth more bytes than this, or single rays would buy planes by chance.
const DEAREST_RAY: f64 = 100.0;
/// So many eyes show well enough how many layers a robot has.
const TRIAL_EYES: usize = 32;

/// How many rays to cast, at most.
#[derive(Clone, Copy)]
pub struct Density {
    pub eyes: usize,
    pub rays_per_eye: usize,
    /// The time of every move grows with these, so a robot of many layers gets fewer rays.
    pub occlusions: usize,
}

/// One eye, which looks at one stance.
#[derive(Clone, Copy, Default)]
pub struct EyeId(u16);

impl EyeId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A ray that sees one face, and meets another behind it.
#[derive(Clone, Copy)]
pub struct Occlusion {
    /// The face that must be painted last, and the other.
    pub faces: [FaceId; 2],
    pub eye: EyeId,
    /// How many rays it stands for.
    pub weight: u16,
}

pub struct Samples {
    /// Those of one pair of faces lie together.
    pub occlusions: Vec<Occlusion>,
    /// By occlusion, where it meets its two faces as they were modelled.
    pub points: Vec<[Vec3; 2]>,
    /// By face, its occlusions.
    pub of_face: Vec<Vec<u32>>,
    /// By submodel, each eye in that submodel's frame.
    pub eyes: Vec<Vec<Vec3>>,
    /// How many rays met anything.
    pub covered: usize,
}

/// The robot in one stance.
struct Posed<'a> {
    faces: &'a [Face],
    outlines: Vec<SmallVec<[DVec3; 4]>>,
    submodel_from_model: Vec<DAffine3>,
    bounds: Bounds,
    /// Of two faces that are nearer each other than this, either may show.
    slack: f64,
}

/// What one eye found.
struct View {
    eye: Vec<Vec3>,
    found: Vec<(Occlusion, [Vec3; 2])>,
    covered: usize,
}

/// A ray meeting a face, in a list of all that it meets.
struct Hit {
    face: FaceId,
    distance: f64,
    earlier: Option<u32>,
}

impl Samples {
    pub fn cast(faces: &[Face], input: &Input, most: Density) -> Self {
        let trial = Self::cast_from(TRIAL_EYES, most.rays_per_eye, faces, input);
        let share = (most.occlusions * TRIAL_EYES) as f64 / (trial.occlusions.len() * most.eyes) as f64;
        Self::cast_from(most.eyes, (most.rays_per_eye as f64 * share.min(1.0)).ceil() as usize, faces, input)
    }

    fn cast_from(eyes: usize, rays_per_eye: usize, faces: &[Face], input: &Input) -> Self {
        let (motion, slack) = (&input.motion, input.tolerance.flat);
        let mut views: Vec<View> = Vec::new();
        for (stance, eyes) in motion.share_out(eyes) {
            let posed = Posed::new(faces, motion, stance, slack);
            let numbers = (views.len()..views.len() + eyes).into_par_iter();
            views.par_extend(numbers.map(|eye| posed.look(EyeId(eye as u16), rays_per_eye)));
        }
        let mut found: Vec<(Occlusion, [Vec3; 2])> = views.iter().flat_map(|view| &view.found).copied().collect();
        for end in [1, 0] {
            found = sorted_by_small_key(&found, faces.len(), |(occlusion, _)| occlusion.faces[end].index());
        }
        let (occlusions, points): (Vec<Occlusion>, _) = found.into_iter().unzip();
        let mut of_face = vec![Vec::new(); faces.len()];
        for (index, occlusion) in (0..).zip(&occlusions) {
            occlusion.faces.iter().for_each(|face| of_face[face.index()].push(index));
        }
        let eyes = motion.skeleton.ids().map(|id| views.iter().map(|view| view.eye[id.index()]).collect()).collect();
        Self { occlusions, points, of_face, eyes, covered: views.iter().map(|view| view.covered).sum() }
    }

    /// The bytes that one ray is worth, if one percent of them is worth `worth`.
    pub fn ray_price(&self, worth: f64) -> f64 {
        (100.0 * worth / self.covered.max(1) as f64).min(DEAREST_RAY)
    }

    /// For each eye, whether it is in front of a plane that moves with `frame`.
    pub fn eyes_in_front(&self, frame: SubmodelId, plane: &Plane) -> Box<[bool]> {
        let (normal, offset) = (plane.normal.as_vec3(), plane.offset as f32);
        self.eyes[frame.index()].iter().map(|eye| normal.dot(*eye) > offset).collect()
    }

    /// Where an occlusion meets one of its faces.
    pub fn point_on(&self, occlusion: u32, face: FaceId) -> DVec3 {
        let end = usize::from(self.occlusions[occlusion as usize].faces[1] == face);
        self.points[occlusion as usize][end].as_dvec3()
    }

    /// Shares the occlusions of two pieces of one face afresh, by where they meet it.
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
    let (mut starts, mut sorted) = (vec![0u32; limit + 1], items.to_vec());
    items.iter().for_each(|item| starts[key(item) + 1] += 1);
    (1..limit).for_each(|key| starts[key] += starts[key - 1]);
    for item in items {
        let start = &mut starts[key(item)];
        sorted[*start as usize] = *item;
        *start += 1;
    }
    sorted
}

impl<'a> Posed<'a> {
    fn new(faces: &'a [Face], motion: &Motion, stance: usize, slack: f64) -> Self {
        let places: Vec<DAffine3> =
            motion.skeleton.ids().map(|id| motion.relative(id, SubmodelId::ROOT, stance)).collect();
        let outline = |face: &Face| {
            face.points().iter().map(|&point| places[face.style.submodel.index()].transform_point3(point)).collect()
        };
        let outlines: Vec<SmallVec<_>> = faces.iter().map(outline).collect();
        let bounds = outlines.iter().flatten().copied().collect();
        Self { faces, outlines, submodel_from_model: places.iter().map(DAffine3::inverse).collect(), bounds, slack }
    }

    fn look(&self, eye: EyeId, rays: usize) -> View {
        let mut random = fastrand::Rng::with_seed(!u64::from(eye.0));
        let sight = Sight::random(&self.bounds, self.bounds.radius(), rays, &mut random);
        let seen_from: Vec<DVec3> = self.submodel_from_model.iter().map(|to| to.transform_point3(sight.eye)).collect();
        let (mut hits, mut latest) = (Vec::<Hit>::with_capacity(rays), vec![None; rays]);
        for (index, (face, outline)) in self.faces.iter().zip(&self.outlines).enumerate() {
            if face.plane().distance(seen_from[face.style.submodel.index()]) > 0.0 {
                sight.cast(outline, |ray, distance| {
                    let earlier = latest[ray].replace(hits.len() as u32);
                    hits.push(Hit { face: FaceId::at(index), distance, earlier });
                });
            }
        }
        let (mut found, mut along) = (Vec::new(), Vec::<&Hit>::new());
        let easy_gap = EASY_GAP_SHARE * self.bounds.radius();
        for (ray, last) in latest.iter().enumerate().filter_map(|(ray, last)| Some((ray, &hits[(*last)? as usize]))) {
            if last.earlier.is_none() {
                continue;
            }
            along.clear();
            along.extend(std::iter::successors(Some(last), |hit| Some(&hits[hit.earlier? as usize])));
            along.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
            let point = |hit: &Hit| {
                let to = &self.submodel_from_model[self.faces[hit.face.index()].style.submodel.index()];
                to.transform_point3(sight.point(ray, hit.distance)).as_vec3()
            };
            for (depth, top) in along.iter().enumerate() {
                for under in &along[depth + 1..] {
                    let gap = under.distance - top.distance;
                    let weight = (gap / easy_gap).powi(2).clamp(1.0, HEAVIEST) as u16;
                    if gap > self.slack && random.u16(..weight) == 0 {
                        let occlusion = Occlusion { faces: [top.face, under.face], eye, weight };
                        found.push((occlusion, [point(top), point(under)]));
                    }
                }
                // Through the holes of a cut-out texture, the next face must be right too.
                if !self.faces[top.face.index()].style.see_through {
                    break;
                }
            }
        }
        View {
            eye: seen_from.iter().map(|eye| eye.as_vec3()).collect(),
            found,
            covered: latest.iter().flatten().count(),
        }
    }
}
