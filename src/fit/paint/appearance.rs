//! What the source looks like over one triangle of the simplified mesh.

use glam::{DVec3, Vec3Swizzles, Vec4};

use super::projector::Projector;
use crate::fit::mesh::MeshLocation;
use crate::geometry::Triangle;
use crate::model::{Glow, MaterialId};

/// A triangle is sampled about once in each pixel, and along its length at least once in this many.
const LONGEST_GAP: f64 = 3.0;
/// The square roots of the fewest and most samples.
const STEPS: [usize; 2] = [2, 48];
/// Colours that differ by this much, of 255, are wholly different.
const FULL_CONTRAST: f32 = 48.0;
/// Other colours go unnoticed on this area in pixels, plus this share of the triangle.
const NEGLIGIBLE_AREA: f64 = 0.3;
const FAINT_SHARE: f64 = 0.003;
/// A triangle and its mirror image look the same if their colour edges are within this many pixels of each other.
const TWIN_SHIFT: f64 = 0.1;

pub struct SourceAppearance {
    colours: Vec<Vec4>,
    area: f64,
    /// The material and glow that cover most of it.
    pub material: MaterialId,
    pub glow: Option<Glow>,
    /// The most central sample that has that material: its weights in the triangle, and its location on the source.
    pub anchor: (DVec3, MeshLocation),
    /// The colour that covers most of it.
    pub colour: Vec4,
    /// The length in pixels of the edges of colour on it.
    pub detail: f64,
    /// The area in pixels that has other colours.
    pub off_colour: f64,
}

/// How different two colours look, from 0 to 1.
fn contrast(a: Vec4, b: Vec4) -> f64 {
    let step = (a - b).abs().max_element() / FULL_CONTRAST;
    f64::from((step * step).min(1.0))
}

/// The most frequent key.
fn commonest<K: Ord + Copy>(keys: impl Iterator<Item = K>) -> Option<K> {
    let mut keys: Vec<K> = keys.collect();
    keys.sort_unstable();
    keys.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

impl SourceAppearance {
    /// Samples one triangle. If it `is_mirrored`, its samples are the mirror images of those of the triangle that it
    /// mirrors.
    pub fn of(projector: &Projector, number: usize, is_mirrored: bool) -> Self {
        let surface = projector.source.surface;
        let triangle = projector.mesh.triangle(number);
        let area = triangle.area();
        let steps = (area.sqrt().max(triangle.length() / LONGEST_GAP).ceil() as usize).clamp(STEPS[0], STEPS[1]);
        let places = Triangle::spread(steps).map(|weights| if is_mirrored { weights.xzy() } else { weights });
        let over = projector.over(number);
        let locations: Vec<(DVec3, MeshLocation)> = places.map(|weights| (weights, over.at(weights))).collect();
        let colours: Vec<Vec4> = locations.iter().map(|location| surface.texel_at(&location.1)).collect();

        let paint = |location: &(DVec3, MeshLocation)| &surface.paints[location.1.triangle];
        let material = commonest(locations.iter().map(|location| paint(location).material)).unwrap_or_default();
        let off_centre = |location: &&(DVec3, MeshLocation)| location.0.distance_squared(Triangle::MIDDLE).to_bits();
        let anchor = *locations
            .iter()
            .filter(|location| paint(location).material == material)
            .min_by_key(off_centre)
            .unwrap_or(&locations[0]);

        let bin = |colour: &Vec4| (*colour / FULL_CONTRAST).as_u8vec4().to_array();
        let fullest = commonest(colours.iter().map(bin));
        let alike = || colours.iter().filter(|colour| Some(bin(colour)) == fullest);
        let colour = alike().sum::<Vec4>() / alike().count() as f32;

        let mut first = 0;
        let mut changes = 0.0;
        let each = area / colours.len() as f64;
        for length in (0..steps).map(|row| 2 * (steps - row) - 1) {
            // Each sample is the centre of a small triangle. One that points down borders the two beside it, and one in
            // the next row.
            for down in (first + 1..first + length).step_by(2) {
                let beside = [down - 1, down + 1, down + length - 1];
                changes += beside.iter().map(|&other| contrast(colours[down], colours[other])).sum::<f64>();
            }
            first += length;
        }
        let off_colour = each * colours.iter().map(|&other| contrast(colour, other)).sum::<f64>();
        let detail = changes * each.sqrt();
        let glow = paint(&anchor).glow;
        Self { colours, area, material, glow, anchor, colour, detail, off_colour }
    }

    /// Whether one colour would show it as well as texels, which blur each edge.
    pub fn is_plain(&self) -> bool {
        self.off_colour <= NEGLIGIBLE_AREA + FAINT_SHARE * self.area
    }

    /// Whether a mirrored twin looks the same.
    pub fn mirrors(&self, twin: &Self) -> bool {
        let differences = self.colours.iter().zip(&twin.colours).map(|(&a, &b)| contrast(a, b));
        let differing = self.area * differences.sum::<f64>() / self.colours.len() as f64;
        (self.material, self.glow) == (twin.material, twin.glow)
            && differing <= 2.0 * NEGLIGIBLE_AREA + TWIN_SHIFT * self.detail
    }
}
