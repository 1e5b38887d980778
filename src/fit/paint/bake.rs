//! Paints the source's colours and small detail onto new bitmaps.
//!
//! A triangle of one colour shows a swatch. Only the others take texels, as many as their detail is worth.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec4, dvec2};
use image::RgbaImage;
use rayon::prelude::*;

use super::charts::{charts, extent};
use super::pack::{Chart, Placed, pack};
use super::probe::Probe;
use super::survey::Survey;
use crate::fit::surface::Coat;
use crate::geometry::Triangle;
use crate::model::limits::BITMAP_SIZE;
use crate::model::{Glow, Look, Material, MaterialId, Rgb555, Texture};

/// Unlit patterns get a bitmap of their own if they have at least this share of all detail. Else they are flat colours.
const UNLIT_SHARE: f64 = 0.03;
/// Flat colours are scarce in DOS, so lamps have at most this many, which differ by the second number of 255.
const LAMP_COLOURS: usize = 8;
const SAME_LAMP: u8 = 16;
/// Samples along each side of a texel.
const SAMPLES: usize = 2;
/// A chart that nobody sees is worth texels as if it had this exposure.
const HIDDEN: f64 = 0.005;
/// A smooth change of colour has no edge. It counts as this length of one for each unit of its area.
const GRADIENT_DETAIL: f64 = 0.01;

/// A triangle to bake.
pub struct Job<'a> {
    pub survey: &'a Survey,
    /// Whether its mirror image will show the same texels.
    pub is_shared: bool,
}

/// Sets the coat of each triangle that has a job, and adds the materials for them. It uses at most so many `bitmaps`.
pub fn bake(
    probe: &Probe,
    jobs: &[Option<Job>],
    bitmaps: usize,
    materials: &mut Vec<Material>,
    coats: &mut [Option<Coat>],
) {
    let surface = probe.source.surface;
    let glow = |job: &Job| job.survey.glow.filter(|&glow| glow == Glow::ENGINE);
    let is_unlit = |job: &Job| surface.materials[job.survey.material.index()].emissive && glow(job).is_none();
    let detail = |unlit: bool| {
        jobs.iter().flatten().filter(|job| is_unlit(job) == unlit).map(|job| job.survey.detail).sum::<f64>()
    };
    let bakes_unlit = bitmaps > 1 && detail(true) > UNLIT_SHARE * detail(false);
    let takes_texels = |job: &&Job| !job.survey.is_plain() && (bakes_unlit || !is_unlit(job));

    let class = |number: usize| jobs[number].as_ref().filter(takes_texels).map(|job| (is_unlit(job), job.is_shared));
    let chart = |triangles: Vec<_>| Chart {
        density: 0.0,
        is_unlit: triangles.first().and_then(|it: &(usize, _)| class(it.0)).is_some_and(|it| it.0),
        triangles,
    };
    let mut charts: Vec<Chart> = charts(probe.mesh, class).into_iter().map(chart).collect();
    share_out_texels(&mut charts, probe, jobs);

    let mut swatches = BTreeMap::new();
    let first_lamp = materials.len();
    let plain = jobs
        .iter()
        .enumerate()
        .filter_map(|(number, job)| Some((number, job.as_ref().filter(|job| !takes_texels(job))?)));
    for (number, job) in plain {
        let [red, green, blue, alpha] = texel(premultiplied(job.survey.colour), 1.0).0;
        let colour = Rgb555::from_srgb([red, green, blue]);
        if is_unlit(job) && alpha > 0 {
            coats[number] =
                Some(Coat { material: lamp(materials, first_lamp, colour), uvs: [DVec2::ZERO; 3], glow: None });
        } else {
            swatches.entry((colour, alpha)).or_insert_with(Vec::new).push((number, [DVec2::ZERO; 3]));
        }
    }
    charts.extend(swatches.into_values().map(|triangles| Chart { triangles, density: 0.0, is_unlit: false }));

    let places = pack(&charts, bitmaps);
    let first_page = materials.len();
    let texels: Vec<_> =
        charts.par_iter().zip(&places).map(|(chart, place)| paint(chart, place, probe, jobs)).collect();
    for page in 0..places.iter().map(|place| place.page + 1).max().unwrap_or(0) {
        let own = || (0..charts.len()).filter(|&chart| places[chart].page == page);
        let image = page_image(own().flat_map(|chart| &texels[chart]));
        let look = Look::Texture(Texture { image: Some(Arc::new(image)), ..Texture::default() });
        materials.push(Material {
            name: format!("Baked {}", page + 1),
            look,
            emissive: own().any(|it| charts[it].is_unlit),
        });
    }
    for (chart, place) in charts.iter().zip(&places) {
        for &(number, corners) in &chart.triangles {
            let uvs = corners.map(|corner| place.texels_from_chart.transform_point2(corner) / f64::from(BITMAP_SIZE));
            coats[number] = Some(Coat {
                material: MaterialId::at(first_page + place.page),
                uvs,
                glow: jobs[number].as_ref().and_then(glow),
            });
        }
    }
}

/// An edge of colour is blurred over one texel, and texels go by the square of the density. So the least is blurred
/// when density goes by about the cube root of the detail that is seen on a unit of area.
fn share_out_texels(charts: &mut [Chart], probe: &Probe, jobs: &[Option<Job>]) {
    let mut total_area = 0.0;
    let mut total_density = 0.0;
    for chart in charts.iter_mut() {
        let mut area = f64::MIN_POSITIVE;
        let mut detail = 0.0;
        for (number, job) in chart.triangles.iter().filter_map(|flat| Some((flat.0, jobs[flat.0].as_ref()?))) {
            let triangle = probe.mesh.triangle(number);
            let exposure = |weights| {
                probe.source.exposure(probe.mesh.part_of(number), triangle.at(weights), triangle.normal()).area
            };
            let seen = HIDDEN + Triangle::spread(2).map(exposure).sum::<f64>() / 4.0;
            area += triangle.area();
            detail += (job.survey.detail + GRADIENT_DETAIL * job.survey.off_colour)
                * seen
                * if job.is_shared { 2.0 } else { 1.0 };
        }
        let fourth_root = (detail / area).sqrt().sqrt();
        chart.density = fourth_root * fourth_root.sqrt();
        (total_area, total_density) = (total_area + area, total_density + area * chart.density);
    }
    charts.iter_mut().for_each(|chart| chart.density *= total_area / total_density);
}

/// The material for a lamp of this colour, among those from `first` on.
fn lamp(materials: &mut Vec<Material>, first: usize, colour: Rgb555) -> MaterialId {
    let difference = |at: &usize| match materials[*at].look {
        Look::Flat(other) => (0..3).map(|channel| other.to_srgb()[channel].abs_diff(colour.to_srgb()[channel])).max(),
        Look::Texture(_) => None,
    };
    let is_full = materials.len() - first == LAMP_COLOURS;
    let known =
        (first..materials.len()).min_by_key(difference).filter(|at| is_full || difference(at) < Some(SAME_LAMP));
    MaterialId::at(known.unwrap_or_else(|| {
        materials.push(Material { emissive: true, ..Material::flat(format!("Lamp {}", colour.to_hex()), colour) });
        materials.len() - 1
    }))
}

/// A colour multiplied by its opacity, so that clear samples lend none to a mean.
fn premultiplied(colour: Vec4) -> Vec4 {
    (colour.truncate() * colour.w / 255.0).extend(colour.w)
}

/// The mean of some premultiplied samples, either opaque or clear.
fn texel(sum: Vec4, count: f32) -> image::Rgba<u8> {
    let [red, green, blue] = (sum.truncate() * 255.0 / sum.w.max(1.0)).round().as_u8vec3().to_array();
    [red, green, blue, if sum.w / count < 127.5 { 0 } else { 255 }].into()
}

type Texel = ((u32, u32), image::Rgba<u8>);

/// The texels that a chart takes. One beside the chart has the colour of the nearest place on it.
fn paint(chart: &Chart, place: &Placed, probe: &Probe, jobs: &[Option<Job>]) -> Vec<Texel> {
    let cells = place.rows.iter().flat_map(|(row, columns)| columns.clone().map(|column| (column as u32, *row as u32)));
    if chart.density == 0.0 {
        let colours =
            chart.triangles.iter().filter_map(|flat| Some(premultiplied(jobs[flat.0].as_ref()?.survey.colour)));
        let colour = texel(colours.sum(), chart.triangles.len() as f32);
        return cells.map(|cell| (cell, colour)).collect();
    }
    let on_page = |&(number, corners): &(usize, [DVec2; 3])| {
        let corners = corners.map(|corner| place.texels_from_chart.transform_point2(corner));
        (number, Triangle(corners.map(|corner| corner.extend(0.0))), extent(corners.into_iter()))
    };
    let triangles: Vec<_> = chart.triangles.iter().map(on_page).collect();
    let colour =
        |(number, weights): (usize, DVec3)| premultiplied(probe.source.surface.texel_at(&probe.at(number, weights)));
    let under = |at: DVec2| {
        let near = triangles.iter().filter(|(.., (min, max))| at.cmpge(*min).all() && at.cmple(*max).all());
        near.map(|it| (it.0, it.1.weights_under(at.extend(0.0)))).find(|it| it.1.min_element() >= 0.0)
    };
    let nearest = |at: DVec2| {
        let places = triangles.iter().map(|it| (it.0, it.1, it.1.nearest(at.extend(0.0))));
        let (number, _, weights) = places.min_by_key(|it| it.1.at(it.2).truncate().distance_squared(at).to_bits())?;
        // Just inside, since the very edge may show the next face of the source.
        Some((number, weights.lerp(Triangle::MIDDLE, 0.05)))
    };
    let mean = |(column, row): (u32, u32)| {
        let middle = dvec2(column.into(), row.into()) + 0.5;
        let offsets = (0..SAMPLES * SAMPLES)
            .map(|at| (dvec2((at % SAMPLES) as f64, (at / SAMPLES) as f64) + 0.5) / SAMPLES as f64 - 0.5);
        let mut samples: smallvec::SmallVec<[Vec4; 4]> =
            offsets.filter_map(|offset| under(middle + offset)).map(colour).collect();
        if samples.is_empty() {
            samples.extend(nearest(middle).map(colour));
        }
        ((column, row), texel(samples.iter().sum(), samples.len() as f32))
    };
    cells.map(mean).collect()
}

/// Texels that no chart takes get the mean colour, which is what a port's smaller copies of the bitmap blend in.
fn page_image<'a>(texels: impl Iterator<Item = &'a Texel> + Clone) -> RgbaImage {
    let sum: Vec4 = texels.clone().map(|it| premultiplied(Vec4::from(it.1.0.map(f32::from)))).sum();
    let mut image = RgbaImage::from_pixel(BITMAP_SIZE, BITMAP_SIZE, texel(sum, 0.0));
    texels.for_each(|&(cell, colour)| image[cell] = colour);
    image
}
