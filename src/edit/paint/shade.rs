//! Bakes ambient occlusion and worn edges into the paint. The game lights each polygon evenly, so without them a robot
//! of one colour shows little of its shape.

use std::f64::consts::PI;

use glam::DVec3;

use super::canvas::Canvas;
use super::face::{Face, Texel};
use super::unwrap::Unwrapping;
use crate::edit::{Draft, Outcome};
use crate::game::Game;
use crate::geometry::{Bvh, Ray, Triangle, polygon};
use crate::model::Relief;
use crate::report::Progress;

/// How many bitmaps shading adds at most, for the surface that has no texels of its own.
pub const SHADE_BITMAPS: usize = 4;
const RAYS: usize = 32;
/// Surface that is further away than this share of the robot's radius casts no shade.
const REACH_SHARE: f64 = 0.6;
/// At full strength, a place that is this much covered is as dark as shade gets.
const FULL_COVER: f32 = 0.6;
/// An edge is worn if its faces meet at more than the angle with this cosine, which is 25°.
const SHARP_EDGE: f64 = 0.906;
/// The width of the wear in cells.
const WEAR_WIDTH: f64 = 1.3;

/// Shades the selected polygons, or the whole robot, with a `strength` from 0 to 1. Those that share their texels are
/// first unwrapped onto so many new `bitmaps`. If that is zero, all are unwrapped onto the bitmaps that they have.
pub fn shade(draft: &mut Draft, game: &Game, strength: f32, bitmaps: usize, progress: &Progress) -> Outcome {
    // Mirrored halves that share their texels also have the same shade, so they may go on sharing.
    let mut canvas = Canvas::new(draft, game, draft.selection.is_empty() || draft.rules.symmetry)?;
    let mut numbers = canvas.still_surface();
    numbers.retain(|&number| !canvas.is_unlit(canvas.faces[number].material));
    if numbers.is_empty() {
        return Err("There is no lit polygon to shade whose picture is at hand. Add a shape, or find the game.".into());
    }
    let shared: Vec<usize> = numbers.iter().copied().filter(|&number| !canvas.has_own_texels(number)).collect();
    if !shared.is_empty() && bitmaps == 0 {
        let bitmaps = canvas.robot.own_image_count();
        canvas.unwrap(&numbers, &Unwrapping { bitmaps, ..Unwrapping::default() })?;
    } else if !shared.is_empty() {
        // A small part of the robot gets only its share of the bitmaps.
        let area = |numbers: &[usize]| numbers.iter().map(|&number| canvas.faces[number].area()).sum::<f64>();
        let whole: f64 = canvas.faces.iter().map(|face| face.area()).sum();
        let bitmaps = ((area(&shared) / whole * SHADE_BITMAPS as f64).ceil() as usize).clamp(1, bitmaps);
        canvas.unwrap(&shared, &Unwrapping { bitmaps, ..Unwrapping::default() })?;
    }

    let occluders = Occluders::of(&canvas);
    let neighbours = canvas.neighbours();
    for (done, &number) in numbers.iter().enumerate() {
        progress.report("Shading", done as f32 / numbers.len() as f32)?;
        let face = canvas.faces[number].clone();
        let edges = worn_edges(&canvas, &face, &neighbours[number]);
        let width = WEAR_WIDTH / face.density();
        let shares = |texel: Texel| {
            let cover = (occluders.cover(&face, texel.position) / FULL_COVER).min(1.0);
            let gaps = edges.iter().map(|&(from, to)| polygon::distance_to_edge(from, to, texel.position));
            let wear = (1.0 - gaps.fold(f64::INFINITY, f64::min) / width).max(0.0) as f32;
            (texel.pixel, Relief { cover, wear })
        };
        let reliefs = Vec::from_iter(canvas.own_texels(number, None).into_iter().map(shares));
        for image in canvas.images_mut(face.material) {
            reliefs.iter().for_each(|(pixel, relief)| relief.shade(&mut image[*pixel], strength));
        }
    }
    canvas.finish(draft);
    Ok(())
}

/// The edges of a face that stick out sharply.
fn worn_edges(canvas: &Canvas, face: &Face, neighbours: &[Option<usize>]) -> Vec<(DVec3, DVec3)> {
    let is_worn = |(from, _): (DVec3, DVec3), other: &Face| {
        other.normal.dot(face.normal) < SHARP_EDGE && (polygon::centre(&other.outline) - from).dot(face.normal) < 0.0
    };
    let edges = polygon::edges(&face.outline).zip(neighbours);
    edges
        .filter(|&(edge, other)| other.is_some_and(|other| is_worn(edge, &canvas.faces[other])))
        .map(|it| it.0)
        .collect()
}

/// All of the robot that casts shade.
struct Occluders {
    triangles: Vec<Triangle>,
    bvh: Bvh,
    reach: f64,
    /// Directions over a surface that faces +Z, each of which stands for the same share of the light.
    directions: Vec<DVec3>,
}

impl Occluders {
    fn of(canvas: &Canvas) -> Self {
        let solid = canvas.faces.iter().enumerate().filter(|(number, _)| !canvas.layer_bases.contains_key(number));
        let triangles: Vec<Triangle> = solid.flat_map(|(_, face)| face.triangles()).collect();
        // Points on a sunflower's spiral cover a disc evenly, and lifting them onto the dome weights them by the cosine.
        let golden_angle = PI * (3.0 - 5f64.sqrt());
        let direction = |index: usize| {
            let area = (index as f64 + 0.5) / RAYS as f64;
            let (sin, cos) = libm::sincos(index as f64 * golden_angle);
            DVec3::new(cos * area.sqrt(), sin * area.sqrt(), (1.0 - area).sqrt())
        };
        Self {
            bvh: triangles.iter().map(Triangle::bounds).enumerate().collect(),
            triangles,
            reach: canvas.robot.bounds().radius() * REACH_SHARE,
            directions: (0..RAYS).map(direction).collect(),
        }
    }

    /// The share of the light that is kept from a point of a face. Near surface keeps off more than far surface.
    fn cover(&self, face: &Face, point: DVec3) -> f32 {
        let [across, down] = face.upright_axes();
        // The rays start a little inside the face and above it, so that they miss the face and its flat neighbours.
        let origin = point.lerp(polygon::centre(&face.outline), 0.01) + face.normal * self.reach * 1e-3;
        let blocked = |way: &DVec3| {
            let ray = Ray { origin, direction: across * way.x + down * way.y + face.normal * way.z };
            let hit = self.bvh.first_hit(&ray, self.reach, |item| self.triangles[item].hit(&ray).map(|hit| hit.0));
            hit.map_or(0.0, |(_, distance)| 1.0 - distance / self.reach)
        };
        (self.directions.iter().map(blocked).sum::<f64>() / RAYS as f64) as f32
    }
}
