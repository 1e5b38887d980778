//! Measures a draw order by casting rays: how often is the polygon painted last not the nearest one?

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use crate::geometry::ray_bundle::RayBundle;
use crate::geometry::tolerance::VISIBLE_SHARE;
use crate::model::Program;

/// An eye that hits little of the model is rated as if it had this many hits.
const LEAST_HITS: usize = 50;

/// What the rays found.
#[derive(Clone, Debug, Default)]
pub struct Measurement {
    /// Of the rays that hit, the share that show the wrong polygon, in percent.
    pub wrong_pct: f64,
    /// The eye from which that share is greatest.
    pub worst: Option<Fault>,
}

/// The largest fault that one eye sees.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    /// The share of all wrong rays from this eye, in percent.
    pub view_pct: f64,
    pub eye: DVec3,
    /// A wrong spot.
    pub target: DVec3,
    /// The polygon that shows, though it is further away.
    pub painted: usize,
    /// The polygon that should.
    pub nearest: usize,
}

/// The percentage of wrong pixels, from few enough rays to be asked for often.
pub fn rough_wrong_pct(program: &Program) -> f64 {
    const EYES: u64 = 100;
    const RAYS_PER_EYE: usize = 800;
    measure(program, 0..EYES, RAYS_PER_EYE).wrong_pct
}

/// Each number of `eyes` always stands for the same eye.
pub fn measure(program: &Program, eyes: Range<u64>, rays_per_eye: usize) -> Measurement {
    let bounds = program.bounds();
    let look = |seed: u64| {
        let bundle = RayBundle::random(&bounds, bounds.radius(), rays_per_eye, &mut fastrand::Rng::with_seed(seed));
        look(program, &bundle, VISIBLE_SHARE * bounds.radius())
    };
    let views: Vec<(usize, usize, Option<Fault>)> = eyes.into_par_iter().map(look).collect();
    let (hits, wrong) = views.iter().fold((0, 0), |sum, view| (sum.0 + view.0, sum.1 + view.1));
    let worst = views.iter().filter_map(|view| view.2).max_by(|a, b| a.view_pct.total_cmp(&b.view_pct));
    Measurement { wrong_pct: 100.0 * wrong as f64 / hits.max(1) as f64, worst }
}

/// How many rays hit, how many of them wrongly, and the pair of polygons most at fault.
fn look(program: &Program, bundle: &RayBundle, slack: f64) -> (usize, usize, Option<Fault>) {
    // For each ray, the nearest hit and the last, as distance and polygon.
    let mut hits: Vec<Option<[(f64, usize); 2]>> = vec![None; bundle.ray_count()];
    // The undercoat is left out, because the model paints over all of it but for hairlines between parts.
    for index in program.draw_order_of(&program.steps, bundle.eye) {
        bundle.cast(&program.polygons[index].corners, |ray, distance| {
            let nearest = hits[ray].map(|[nearest, _]| nearest).filter(|nearest| nearest.0 < distance);
            hits[ray] = Some([nearest.unwrap_or((distance, index)), (distance, index)]);
        });
    }
    let mut spots: BTreeMap<(usize, usize), Vec<DVec3>> = BTreeMap::new();
    for (ray, hit) in hits.iter().enumerate() {
        if let Some([nearest, painted]) = hit.filter(|[nearest, painted]| painted.0 - nearest.0 > slack) {
            spots.entry((painted.1, nearest.1)).or_default().push(bundle.point(ray, nearest.0));
        }
    }
    let covered = hits.iter().flatten().count();
    let wrong = spots.values().map(Vec::len).sum::<usize>();
    let fault = spots.into_iter().max_by_key(|(_, spots)| spots.len()).map(|((painted, nearest), spots)| {
        let view_pct = 100.0 * wrong as f64 / covered.max(LEAST_HITS) as f64;
        Fault { view_pct, eye: bundle.eye, target: spots[spots.len() / 2], painted, nearest }
    });
    (covered, wrong, fault)
}
