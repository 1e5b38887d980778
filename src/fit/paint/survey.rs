//! What the source looks like over one triangle of the simplified mesh.

use glam::{DVec3, Vec3Swizzles, Vec4};

use super::probe::Probe;
use crate::fit::mesh::Spot;
use crate::geometry::Triangle;
use crate::model::{Glow, MaterialId};

/// A triangle is sampled about once in each pixel, and along its length at least once in this many.
const LONGEST_GAP: f64 = 3.0;
/// The square roots of the fewest and most samples.
const STEPS: [usize; 2] = [2, 48];
/// Colours that differ by this much, of 255, are wholly different.
const FULL_CONTRAST: f32 = 48.0;
/// Other colours go unnoticed on this area in pixels, and on this share of a triangle.
const SPECK: f64 = 0.3;
const FAINT_SHARE: f64 = 0.003;
/// The edges of colour on twins may be this many pixels apart.
const TWIN_SHIFT: f64 = 0.1;

pub struct Survey {
    colours: Vec<Vec4>,
    area: f64,
    /// The material and glow that cover most of it.
    pub material: MaterialId,
    pub glow: Option<Glow>,
    /// The weights of the most central place with that material, and what lies there.
    pub anchor: (DVec3, Spot),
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

impl Survey {
    /// A triangle that `is_mirrored` is sampled at the mirror images of its twin's places.
    pub fn of(probe: &Probe, number: usize, is_mirrored: bool) -> Self {
        let surface = probe.source.surface;
        let triangle = probe.mesh.triangle(number);
        let area = triangle.area();
        let steps = (area.sqrt().max(triangle.length() / LONGEST_GAP).ceil() as usize).clamp(STEPS[0], STEPS[1]);
        let places = Triangle::spread(steps).map(|weights| if is_mirrored { weights.xzy() } else { weights });
        let spots: Vec<(DVec3, Spot)> = places.map(|weights| (weights, probe.at(number, weights))).collect();
        let colours: Vec<Vec4> = spots.iter().map(|spot| surface.texel_at(&spot.1)).collect();

        let coat = |spot: &(DVec3, Spot)| &surface.coats[spot.1.triangle];
        let material = commonest(spots.iter().map(|spot| coat(spot).material)).unwrap_or_default();
        let off_centre = |spot: &&(DVec3, Spot)| spot.0.distance_squared(Triangle::MIDDLE).to_bits();
        let anchor =
            *spots.iter().filter(|spot| coat(spot).material == material).min_by_key(off_centre).unwrap_or(&spots[0]);

        let bin = |colour: &Vec4| (*colour / FULL_CONTRAST).as_u8vec4().to_array();
        let fullest = commonest(colours.iter().map(bin));
        let alike = || colours.iter().filter(|colour| Some(bin(colour)) == fullest);
        let colour = alike().sum::<Vec4>() / alike().count() as f32;

        let mut first = 0;
        let mut changes = 0.0;
        let each = area / colours.len() as f64;
        for length in (0..steps).map(|row| 2 * (steps - row) - 1) {
            // A sample that points down borders the two beside it, and one in the next row.
            for down in (first + 1..first + length).step_by(2) {
                let beside = [down - 1, down + 1, down + length - 1];
                changes += beside.iter().map(|&other| contrast(colours[down], colours[other])).sum::<f64>();
            }
            first += length;
        }
        let off_colour = each * colours.iter().map(|&other| contrast(colour, other)).sum::<f64>();
        let detail = changes * each.sqrt();
        let glow = coat(&anchor).glow;
        Self { colours, area, material, glow, anchor, colour, detail, off_colour }
    }

    /// Whether one colour would show it as well as texels, which blur each edge.
    pub fn is_plain(&self) -> bool {
        self.off_colour <= SPECK + FAINT_SHARE * self.area
    }

    /// Whether a mirrored twin looks the same.
    pub fn mirrors(&self, twin: &Self) -> bool {
        let differences = self.colours.iter().zip(&twin.colours).map(|(&a, &b)| contrast(a, b));
        let differing = self.area * differences.sum::<f64>() / self.colours.len() as f64;
        (self.material, self.glow) == (twin.material, twin.glow) && differing <= 2.0 * SPECK + TWIN_SHIFT * self.detail
    }
}
