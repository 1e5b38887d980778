//! Bends the source as its clips do, so that unlikeness counts what rigid parts lose.

use glam::{DMat4, DVec3};
use rayon::prelude::*;

use super::mesh::Mesh;
use super::surface::{PixelSpace, PoseSample};
use crate::geometry::{Bounds, Bvh};
use crate::import::best_rigid_motion;
use crate::model::{ClipPoint, PointId};

/// Recorded points within this many pixels of each other count as one place, where two parts touch.
const SAME_PLACE: f64 = 0.01;

/// For each pose sample, the mesh whose points that sample's motions take to where the clip has them. None where no
/// clip gave the pose.
pub fn as_in_clips(
    mesh: &Mesh,
    recorded: &[ClipPoint],
    space: PixelSpace,
    samples: &[PoseSample],
) -> Vec<Option<Mesh>> {
    let built: Vec<DVec3> = recorded.iter().map(|it| space.to_pixels(it.built)).collect();
    let bvh: Bvh = built.iter().map(|&point| Bounds::from_iter([point])).enumerate().collect();
    let nearest_to = |&point: &DVec3| {
        let mut nearest = Vec::new();
        if let Some(first) = bvh.nearest(point, f64::INFINITY, |item| Some(built[item].distance_squared(point))) {
            let place = Bounds::from_iter([built[first]]);
            bvh.meeting(&place.grown(SAME_PLACE), |item| nearest.push(item));
            nearest.retain(|&item| built[item].distance(built[first]) <= SAME_PLACE);
        }
        nearest
    };
    let nearest: Vec<Vec<usize>> = mesh.points.par_iter().map(nearest_to).collect();

    let bent = |sample: &PoseSample| {
        let pose = sample.pose?.index();
        let motion_of = |point: PointId| sample.motions[mesh.parts[point.index()].index()];
        let rigid = mesh.posed(&sample.motions);
        let points = || (0..mesh.points.len()).map(PointId::at);
        // A point follows the nearest recorded one. Where parts touch, that is the one which goes most as its own part.
        let in_clip = |point: PointId, model_from_clip: &DMat4| {
            let options = nearest[point.index()].iter().filter_map(|&item| {
                let posed = model_from_clip.transform_point3(space.to_pixels(recorded[item].posed[pose]?));
                Some(posed + motion_of(point).transform_vector3(mesh[point] - built[item]))
            });
            options.min_by_key(|option| option.distance_squared(rigid[point]).to_bits())
        };
        // The game does not move the body in a pose, and nobody misses that, so the clip is laid on the robot first.
        let pairs = points().map(|point| Some([in_clip(point, &DMat4::IDENTITY)?, rigid[point]]));
        let model_from_clip = best_rigid_motion(pairs.collect::<Option<Vec<_>>>()?);
        let unposed = |point| Some(motion_of(point).inverse().transform_point3(in_clip(point, &model_from_clip)?));
        Some(Mesh { points: points().map(unposed).collect::<Option<_>>()?, ..rigid })
    };
    samples.par_iter().map(bent).collect()
}
