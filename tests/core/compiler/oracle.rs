//! Compares the painter's order with true depth, one ray and one polygon at a time.

use fastrand::Rng;
use glam::DVec3;
use matcen::geometry::{Bounds, Plane, Ray, polygon};
use matcen::model::{Paint, Pose, Program, Robot, Step};

use super::shapes::random_point;

const EYES: usize = 40;
const RAYS: usize = 150;

/// Each eye with its rays.
fn views(bounds: Bounds) -> impl Iterator<Item = (DVec3, Vec<Ray>)> {
    let mut random = Rng::with_seed(7);
    (0..EYES).map(move |_| {
        let eye =
            bounds.centre() + random_point(1.0, &mut random).normalize() * bounds.radius() * (1.2 + 4.0 * random.f64());
        let aim = |_| bounds.centre() + bounds.size() * random_point(0.5, &mut random);
        (eye, (0..RAYS).map(aim).map(|aim| Ray { origin: eye, direction: (aim - eye).normalize() }).collect())
    })
}

fn hit(ray: &Ray, plane: &Plane, corners: &[DVec3]) -> Option<f64> {
    ray.hit_plane(plane).filter(|&distance| polygon::contains(corners, plane.normal, ray.at(distance)))
}

/// The distance and number of each polygon of `order` that a ray meets.
fn hits(program: &Program, order: &[usize], ray: &Ray) -> Vec<(f64, usize)> {
    let has_area = |index: &&usize| polygon::area(&program.polygons[**index].corners) > 0.0;
    let hit =
        |&index: &usize| Some((hit(ray, &program.polygons[index].plane, &program.polygons[index].corners)?, index));
    order.iter().filter(has_area).filter_map(hit).collect()
}

fn nearest(hits: &[(f64, usize)]) -> Option<(f64, usize)> {
    hits.iter().copied().min_by(|a, b| a.0.total_cmp(&b.0))
}

fn bounds_of(program: &Program, steps: &[Step]) -> Bounds {
    program.polygons_in(steps).flat_map(|index| program.polygons[index].corners.clone()).collect()
}

/// Of the rays for which `is_wrong` has an answer, the percentage where it is yes.
fn percentage(program: &Program, steps: &[Step], is_wrong: impl Fn(&Ray, &[(f64, usize)]) -> Option<bool>) -> f64 {
    let mut answers = Vec::new();
    for (eye, rays) in views(bounds_of(program, steps)) {
        let order = program.draw_order_of(steps, eye);
        answers.extend(rays.iter().filter_map(|ray| is_wrong(ray, &hits(program, &order, ray))));
    }
    assert!(answers.len() > 50, "too few rays hit to tell anything");
    100.0 * answers.iter().filter(|wrong| **wrong).count() as f64 / answers.len() as f64
}

pub fn posed(program: &Program, pose: Option<Pose>) -> Program {
    program.posed(&program.skeleton.motions(&program.skeleton.angles(pose)))
}

/// The percentage of pixels where `steps` paint something over what is nearer.
pub fn wrong_pct(program: &Program, steps: &[Step]) -> f64 {
    let slack = 0.002 * program.bounds().radius();
    percentage(program, steps, |_, hits| Some(hits.last()?.0 - nearest(hits)?.0 > slack))
}

/// The percentage of pixels where the nearest surface is not the robot's.
pub fn changed_pct(program: &Program, robot: &Robot, pose: Option<Pose>) -> f64 {
    let program = posed(program, pose);
    let skeleton = robot.skeleton();
    let motions = skeleton.motions(&skeleton.angles(pose));
    let mut triangles: Vec<(Plane, [DVec3; 3])> = Vec::new();
    for (id, _, chunk) in robot.chunks() {
        for outline in chunk.polygons.iter().map(|face| chunk.outline(face)) {
            let moved = |corners: [usize; 3]| corners.map(|at| motions[id.index()].transform_point3(outline[at]));
            triangles.extend(
                polygon::triangulate(&outline).into_iter().map(moved).filter_map(|t| Some((polygon::plane(&t)?, t))),
            );
        }
    }
    let slack = 0.01 * program.bounds().radius();
    percentage(&program, &program.steps, |ray, hits| {
        let facing = triangles.iter().filter(|triangle| triangle.0.distance(ray.origin) > 0.0);
        match (nearest(hits), facing.filter_map(|(plane, corners)| hit(ray, plane, corners)).reduce(f64::min)) {
            (None, None) => None,
            (Some(drawn), Some(modelled)) => Some((drawn.0 - modelled).abs() > slack),
            _ => Some(true),
        }
    })
}

/// The percentage of pixels where a hole lets the eye see the inside of what `steps` draw.
pub fn hollow_pct(program: &Program, steps: &[Step]) -> f64 {
    let (all, slack): (Vec<usize>, f64) = (program.polygons_in(steps).collect(), 0.002 * program.bounds().radius());
    percentage(program, steps, |ray, facing| {
        let any_side = nearest(&hits(program, &all, ray))?;
        Some(nearest(facing).is_none_or(|front| front.0 - any_side.0 > slack))
    })
}

/// What the game shows at `spot` from each eye on the side that `normal` points to.
pub fn paints_at(program: &Program, spot: DVec3, normal: DVec3) -> Vec<Paint> {
    let eyes = views(program.bounds()).map(|view| view.0).filter(|&eye| (eye - spot).normalize().dot(normal) > 0.1);
    let paint = |eye: DVec3| {
        let ray = Ray { origin: eye, direction: (spot - eye).normalize() };
        program.polygons[hits(program, &program.draw_order(eye), &ray).last().unwrap().1].paint
    };
    let mut paints: Vec<Paint> = eyes.map(paint).collect();
    paints.dedup();
    paints
}

/// How many edges have a neighbour's corner on them, as the whole model or a piece of debris draws them.
pub fn t_junctions(program: &Program, steps: &[Step]) -> usize {
    let polygons = program.polygons_in(steps).map(|index| &program.polygons[index]);
    let edges: Vec<_> =
        polygons.flat_map(|it| polygon::edges(&it.corners).map(|(from, to)| (it.submodel, from, to))).collect();
    let loose: Vec<_> = edges.iter().filter(|&&(part, from, to)| !edges.contains(&(part, to, from))).collect();
    let is_stopped_on = |&&&(part, from, to): &&&(_, DVec3, DVec3)| {
        loose.iter().filter(|other| other.0 == part && other.1 == to).any(|&&(.., stop)| {
            let share = (stop - from).dot(to - from) / from.distance_squared(to);
            (0.002..0.998).contains(&share) && stop.distance(from.lerp(to, share)) < 3.0 / 65536.0
        })
    };
    loose.iter().filter(is_stopped_on).count()
}
