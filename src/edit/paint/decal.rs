//! Stamps an image over what is there, as a projector would throw it from straight above a spot.

use glam::{DQuat, DVec2, DVec3, Vec4, dvec2};
use image::RgbaImage;

use super::canvas::Spot;
use super::face::Face;
use super::stroke::Stroke;
use crate::edit::solid::FLIP;
use crate::geometry::Bounds;
use crate::texture::{colour_at, extent};

/// A face that is turned further from the projector than the angle with this cosine would only get streaks.
const LEAST_ALIGNMENT: f64 = 0.2;
/// The decal reaches this share of its longer side above and below its middle.
const DEPTH_SHARE: f64 = 0.35;
/// Samples along each side of a texel.
const SAMPLES: u32 = 3;
/// A decal that covers up to this many texels can be stamped anew each time that the pointer moves.
const QUICK_TEXELS: f64 = 160.0 * 160.0;

#[derive(Clone, Copy)]
struct Projector {
    middle: DVec3,
    normal: DVec3,
    /// The decal's top edge, from left to right.
    across: DVec3,
    /// Its left edge, from top to bottom.
    down: DVec3,
}

impl Projector {
    fn mirrored(self) -> Self {
        Self {
            middle: self.middle * FLIP,
            normal: self.normal * FLIP,
            across: self.across * FLIP,
            down: self.down * FLIP,
        }
    }

    fn uv(&self, point: DVec3) -> DVec2 {
        let share = |side: DVec3| (point - self.middle).dot(side) / side.length_squared();
        dvec2(share(self.across), share(self.down)) + 0.5
    }

    fn depth(&self) -> f64 {
        self.across.length().max(self.down.length()) * DEPTH_SHARE
    }

    fn bounds(&self) -> Bounds {
        let reach = (self.across.abs() + self.down.abs()) / 2.0 + self.normal.abs() * self.depth();
        Bounds { min: self.middle - reach, max: self.middle + reach }
    }

    fn reaches(&self, face: &Face) -> bool {
        let (min, max) = extent(face.outline.iter().map(|&corner| self.uv(corner)));
        let heights = || face.outline.iter().map(|&corner| (corner - self.middle).dot(self.normal));
        face.normal.dot(self.normal) > LEAST_ALIGNMENT
            && min.max_element() < 1.0
            && max.min_element() > 0.0
            && heights().any(|height| height < self.depth())
            && heights().any(|height| height > -self.depth())
    }

    /// The colour at a point, multiplied by its alpha, which is from 0 to 1.
    fn colour(&self, image: &RgbaImage, point: DVec3) -> Vec4 {
        let uv = self.uv(point);
        let is_inside = uv.min_element() >= 0.0 && uv.max_element() < 1.0;
        if !is_inside || (point - self.middle).dot(self.normal).abs() > self.depth() {
            return Vec4::ZERO;
        }
        let colour = colour_at(image, uv);
        colour.with_w(1.0) * colour.w / 255.0
    }
}

impl Stroke {
    /// Throws the brush's decal with its middle at a spot. Before it is turned, its top points towards `up`.
    fn projector(&self, spot: Spot, up: DVec3) -> Option<Projector> {
        let image = self.brush.decal.as_ref().filter(|image| !image.is_empty())?;
        let upright = up.reject_from_normalized(spot.normal).normalize_or(spot.normal.any_orthonormal_vector());
        let up = DQuat::from_axis_angle(spot.normal, self.brush.decal_degrees.to_radians()) * upright;
        let width = self.brush.decal_width;
        let height = width * f64::from(image.height()) / f64::from(image.width());
        Some(Projector {
            middle: spot.position,
            normal: spot.normal,
            across: spot.normal.cross(up) * width,
            down: -up * height,
        })
    }

    /// The corners of the decal at a spot, if stamping it there would take longer than a few frames.
    pub fn outline_of_slow_decal(&self, spot: Spot, up: DVec3) -> Option<[DVec3; 4]> {
        let projector @ Projector { middle, across, down, .. } = self.projector(spot, up)?;
        let reached = self.canvas.faces.iter().filter(|face| projector.reaches(face));
        let area = reached.map(|face| face.area()).sum::<f64>().min(across.cross(down).length());
        let length = self.canvas.texel_length(spot, self.brush.paints_tile);
        let corner = |(right, below): (f64, f64)| middle + across * right + down * below;
        (area > QUICK_TEXELS * length * length)
            .then(|| [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(corner))
    }

    /// Stamps the brush's decal with its middle at a spot. Before it is turned, its top points towards `up`.
    pub fn stamp(&mut self, spot: Spot, up: DVec3) {
        let Some((image, projector)) = self.brush.decal.clone().zip(self.projector(spot, up)) else { return };
        self.project(&image, projector);
        if self.canvas.is_mirrored {
            self.project(&image, projector.mirrored());
        }
        self.flush();
    }

    fn project(&mut self, image: &RgbaImage, projector: Projector) {
        for number in self.prepare(|face| projector.reaches(face)) {
            let face = self.canvas.faces[number].clone();
            let length = face.texel_length(self.canvas.size_of(face.material));
            let [across, down] = face.upright_axes();
            let offset = |step: u32| ((f64::from(step) + 0.5) / f64::from(SAMPLES) - 0.5) * length;
            for texel in self.texels(number, Some(&projector.bounds())) {
                let point = |step| texel.position + across * offset(step % SAMPLES) + down * offset(step / SAMPLES);
                let sum: Vec4 = (0..SAMPLES * SAMPLES).map(|step| projector.colour(image, point(step))).sum();
                if sum.w > 0.0 {
                    self.cover(number, &texel, sum.truncate() / sum.w, sum.w / (SAMPLES * SAMPLES) as f32);
                }
            }
        }
    }
}
