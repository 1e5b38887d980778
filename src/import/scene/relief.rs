//! Reads the shape of a surface from its normal and occlusion maps, so that it can be shaded into the paint.
//!
//! The game has no direction that light comes from, so a normal map is shown by its curvature: hollows are dark and
//! ridges light. Grooves that are too fine for that are found as cells whose normals disagree, and are darkened. Neither
//! measure takes much notice of the wide, even slopes with which a baked map rounds off a coarse mesh.

use glam::{IVec2, UVec2, Vec3};
use image::{Rgba, RgbaImage};

use crate::model::Relief;

/// Maps are averaged over this many cells each way, which is about the finest detail that a robot's bitmaps keep.
pub(super) const CELLS: u32 = 256;
/// How much a place is lightened or darkened, for each radian that the surface turns across it.
const CURVATURE_GAIN: f32 = 1.2;
/// How much a cell is darkened, for each unit that its mean normal is shorter than one.
const GROOVE_GAIN: f32 = 4.0;
/// The mean of a normal map points up at least this far. That of a grey map of heights does not.
const LEAST_UPRIGHT: f32 = 0.8;

/// An image averaged over square cells, with each channel from 0 to 1. It repeats.
struct Cells {
    size: UVec2,
    means: Vec<Vec3>,
}

impl Cells {
    fn of(image: &RgbaImage) -> Self {
        let whole = UVec2::from(image.dimensions());
        let size = whole.min(UVec2::splat(CELLS));
        let mut sums = vec![glam::Vec4::ZERO; size.element_product() as usize];
        for (x, y, &Rgba([red, green, blue, _])) in image.enumerate_pixels() {
            let cell = UVec2::new(x, y) * size / whole;
            sums[(cell.y * size.x + cell.x) as usize] += glam::Vec4::new(red.into(), green.into(), blue.into(), 255.0);
        }
        Self { size, means: sums.into_iter().map(|sum| sum.truncate() / sum.w).collect() }
    }

    fn at(&self, cell: IVec2) -> Vec3 {
        let cell = cell.rem_euclid(self.size.as_ivec2()).as_uvec2();
        self.means[(cell.y * self.size.x + cell.x) as usize]
    }

    /// The cell under a pixel of an image of this `size`.
    fn under(&self, pixel: UVec2, size: UVec2) -> IVec2 {
        (pixel * self.size / size).as_ivec2()
    }

    fn normal(&self, cell: IVec2) -> Vec3 {
        self.at(cell) * 2.0 - 1.0
    }

    /// How the normal changes across a cell to the right, and upwards.
    fn changes(&self, cell: IVec2) -> [Vec3; 2] {
        [IVec2::X, IVec2::NEG_Y].map(|step| (self.normal(cell + step) - self.normal(cell - step)) / 2.0)
    }

    /// 1 if green points up the image as in glTF, or -1 if it points down as for DirectX. The slopes of a real surface
    /// have no curl, and read with the wrong sign they have.
    fn green_sign(&self) -> f32 {
        let cells = (0..self.size.y as i32).flat_map(|y| (0..self.size.x as i32).map(move |x| IVec2::new(x, y)));
        let agreement: f32 = cells.map(|cell| self.changes(cell)).map(|[across, up]| across.y * up.x).sum();
        if agreement < 0.0 { -1.0 } else { 1.0 }
    }
}

/// The maps of one material.
pub(super) struct ReliefMaps {
    /// The normals, and the factor for each of their two slopes.
    normals: Option<(Cells, [f32; 2])>,
    occlusion: Option<(Cells, f32)>,
}

impl ReliefMaps {
    /// Each map comes with the factor that its material gives it. None if there is no map that can be used.
    pub fn new(normals: Option<(RgbaImage, f32)>, occlusion: Option<(RgbaImage, f32)>) -> Option<Self> {
        let averaged = |(image, factor): (RgbaImage, f32)| {
            (!image.is_empty() && factor.is_finite()).then(|| (Cells::of(&image), factor))
        };
        let points_up = |cells: &Cells| {
            let mean = cells.means.iter().sum::<Vec3>() / cells.means.len() as f32;
            (mean * 2.0 - 1.0).normalize_or_zero().z >= LEAST_UPRIGHT
        };
        let normals = normals.and_then(averaged).filter(|(cells, _)| points_up(cells)).map(|(cells, scale)| {
            let scales = [scale, scale * cells.green_sign()];
            (cells, scales)
        });
        let occlusion = occlusion.and_then(averaged);
        (normals.is_some() || occlusion.is_some()).then_some(Self { normals, occlusion })
    }

    /// The shape at a pixel of an image of this `size`.
    pub fn at(&self, pixel: UVec2, size: UVec2) -> Relief {
        let mut light = 1.0;
        let mut wear = 0.0;
        if let Some((cells, [across_scale, up_scale])) = &self.normals {
            let cell = cells.under(pixel, size);
            let [across, up] = cells.changes(cell);
            let bulge = (across.x * across_scale + up.y * up_scale) * CURVATURE_GAIN;
            let grooves = (1.0 - cells.normal(cell).length()).max(0.0) * across_scale.abs() * GROOVE_GAIN;
            wear = bulge.clamp(0.0, 1.0);
            light = 1.0 - (grooves - bulge.min(0.0)).min(1.0);
        }
        if let Some((cells, strength)) = &self.occlusion {
            light *= 1.0 - (1.0 - cells.at(cells.under(pixel, size)).x) * strength.clamp(0.0, 1.0);
        }
        Relief { cover: 1.0 - light, wear }
    }
}
