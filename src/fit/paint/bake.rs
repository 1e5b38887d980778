//! Paints the source's colours and small detail onto new bitmaps.
//!
//! Triangles of one colour share a small swatch. Only the others get texels of their own, in proportion to their
//! visible detail.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, dvec2};

use rayon::prelude::*;

use super::appearance::SourceAppearance;

use super::projector::{Projector, TriangleProjector};
use crate::fit::surface::TrianglePaint;
use crate::geometry::Triangle;
use crate::model::limits::BITMAP_SIZE;
use crate::model::{Glow, Look, Material, MaterialId, Rgb555};
use crate::texture::{self, Chart, ChartTriangle, ColourSum, PlacedChart, Texel, extent};

/// Unlit patterns get a bitmap of their own if they have at least this share of all detail. Else they are flat colours.
const UNLIT_SHARE: f64 = 0.03;
/// DOS has few flat colours, so unlit surface gets at most this many. Colours that differ by less than the second
/// number, of 255, become one.
const UNLIT_COLOURS: usize = 8;
const SAME_UNLIT_COLOUR: u8 = 16;
/// A texel is sampled at two places, and at two more unless those differ by less than this, of 255.
const SAME_COLOUR: f32 = 8.0;
/// The exposure that is assumed for hidden surface, so that it still gets a few texels.
const HIDDEN: f64 = 0.005;
/// A gradient has no edge, but needs texels too. Each unit of its area counts as an edge of this length.
const GRADIENT_DETAIL: f64 = 0.01;

/// The least density of texels, relative to the mean, for surface that will be a chequer. A coarser one would show.
const CHEQUER_DENSITY: f64 = 1.0;

/// A triangle to bake.
pub struct BakeTask<'a> {
    pub appearance: &'a SourceAppearance,
    /// Whether its mirror image will show the same texels.
    pub is_shared: bool,
    /// Whether the palette lacks its hue, so that it needs texels for a chequer of two entries.
    pub is_mixed: bool,
}

/// Sets the paint of each triangle that has a task, and adds the materials for them. It uses at most so many `bitmaps`.
pub fn bake(
    projector: &Projector,
    tasks: &[Option<BakeTask>],
    bitmaps: usize,
    materials: &mut Vec<Material>,
    paints: &mut [Option<TrianglePaint>],
) {
    let surface = projector.source.surface;
    let glow = |task: &BakeTask| task.appearance.glow.filter(|&glow| glow == Glow::ENGINE);
    let is_unlit =
        |task: &BakeTask| surface.materials[task.appearance.material.index()].emissive && glow(task).is_none();
    let detail = |unlit: bool| {
        tasks.iter().flatten().filter(|task| is_unlit(task) == unlit).map(|task| task.appearance.detail).sum::<f64>()
    };
    let bakes_unlit = bitmaps > 1 && detail(true) > UNLIT_SHARE * detail(false);
    let takes_texels = |task: &&BakeTask| !task.appearance.is_plain() && (bakes_unlit || !is_unlit(task));

    let class =
        |number: usize| tasks[number].as_ref().filter(takes_texels).map(|task| (is_unlit(task), task.is_shared));
    let chart = |triangles: Vec<_>| Chart {
        density: 0.0,
        is_unlit: triangles.first().and_then(|it: &(usize, _)| class(it.0)).is_some_and(|it| it.0),
        triangles,
    };
    let mesh = projector.mesh;
    let triangles: Vec<Triangle> = (0..mesh.triangles.len()).map(|number| mesh.triangle(number)).collect();
    let mut charts: Vec<Chart> =
        texture::unwrap(&triangles, &mesh.neighbours(), class).into_iter().map(chart).collect();
    share_out_texels(&mut charts, projector, tasks);

    let detailed_charts = charts.len();
    let mut swatches = BTreeMap::new();
    // Triangles of one mixed colour lie on top of each other, on one patch of its chequer.
    let mut chequers = BTreeMap::new();
    let first_unlit = materials.len();
    let plain = tasks
        .iter()
        .enumerate()
        .filter_map(|(number, task)| Some((number, task.as_ref().filter(|task| !takes_texels(task))?)));
    for (number, task) in plain {
        let [red, green, blue, alpha] = ColourSum::from_iter([task.appearance.colour]).mean().0;
        let colour = Rgb555::from_srgb([red, green, blue]);
        if is_unlit(task) && alpha > 0 {
            paints[number] = Some(TrianglePaint {
                material: unlit_colour(materials, first_unlit, colour),
                uvs: [DVec2::ZERO; 3],
                glow: None,
            });
        } else if task.is_mixed && alpha > 0 {
            let patch: &mut Vec<ChartTriangle> = chequers.entry([red, green, blue].map(|it| it / 16)).or_default();
            patch.push((number, laid_flat(&triangles[number])));
        } else {
            swatches.entry((colour, alpha)).or_insert_with(Vec::new).push((number, [DVec2::ZERO; 3]));
        }
    }
    charts.extend(swatches.into_values().map(|triangles| Chart { triangles, density: 0.0, is_unlit: false }));
    charts.extend(chequers.into_values().map(|triangles| Chart {
        triangles,
        density: CHEQUER_DENSITY,
        is_unlit: false,
    }));

    let placements = texture::pack_charts(&charts, bitmaps);
    let first_page = materials.len();
    let texels: Vec<_> = charts
        .par_iter()
        .zip(&placements)
        .enumerate()
        .map(|(index, (chart, placement))| match index < detailed_charts && chart.density > 0.0 {
            true => paint(chart, placement, projector),
            false => paint_plain(chart, placement, tasks),
        })
        .collect();
    for page in 0..placements.iter().map(|placement| placement.page + 1).max().unwrap_or(0) {
        let own = || (0..charts.len()).filter(|&chart| placements[chart].page == page);
        let image = texture::page_of(own().flat_map(|chart| &texels[chart]));
        let is_unlit = own().any(|chart| charts[chart].is_unlit);
        materials.push(texture::page_material(format!("Baked {}", page + 1), image, is_unlit));
    }
    for (chart, placement) in charts.iter().zip(&placements) {
        for &(number, corners) in &chart.triangles {
            let uvs =
                corners.map(|corner| placement.texels_from_chart.transform_point2(corner) / f64::from(BITMAP_SIZE));
            paints[number] = Some(TrianglePaint {
                material: MaterialId::at(first_page + placement.page),
                uvs,
                glow: tasks[number].as_ref().and_then(glow),
            });
        }
    }
}

/// Sets each chart's texel density. A colour edge is blurred over one texel, and the texels used grow with the square
/// of the density. So the total blur is least when the density goes with about the cube root of the visible detail for
/// each unit of area.
fn share_out_texels(charts: &mut [Chart], projector: &Projector, tasks: &[Option<BakeTask>]) {
    let mut total_area = 0.0;
    let mut total_density = 0.0;
    for chart in charts.iter_mut() {
        let mut area = f64::MIN_POSITIVE;
        let mut detail = 0.0;
        for (number, task) in chart.triangles.iter().filter_map(|flat| Some((flat.0, tasks[flat.0].as_ref()?))) {
            let triangle = projector.mesh.triangle(number);
            let exposure = |weights| {
                projector.source.exposure(projector.mesh.part_of(number), triangle.at(weights), triangle.normal()).area
            };
            let seen = HIDDEN + Triangle::spread(2).map(exposure).sum::<f64>() / 4.0;
            area += triangle.area();
            detail += (task.appearance.detail + GRADIENT_DETAIL * task.appearance.off_colour)
                * seen
                * if task.is_shared { 2.0 } else { 1.0 };
        }
        let fourth_root = (detail / area).sqrt().sqrt();
        chart.density = fourth_root * fourth_root.sqrt();
        total_area += area;
        total_density += area * chart.density;
    }
    for chart in charts {
        let mixed = chart.triangles.iter().filter(|flat| tasks[flat.0].as_ref().is_some_and(|task| task.is_mixed));
        let least = if 2 * mixed.count() > chart.triangles.len() { CHEQUER_DENSITY } else { 0.0 };
        chart.density = (chart.density * total_area / total_density).max(least);
    }
}

/// A triangle on a chart, with its longest edge along X from the origin.
fn laid_flat(triangle: &Triangle) -> [DVec2; 3] {
    let edge = |from: usize| triangle.0[(from + 1) % 3] - triangle.0[from];
    let first = (0..3).max_by_key(|&from| edge(from).length_squared().to_bits()).unwrap_or(0);
    let along = edge(first).normalize_or_zero();
    let across = triangle.normal().cross(along);
    triangle.0.map(|corner| corner - triangle.0[first]).map(|offset| dvec2(offset.dot(along), offset.dot(across)))
}

/// An emissive flat material of about this colour. It reuses one of the materials from `first` on, or adds one.
fn unlit_colour(materials: &mut Vec<Material>, first: usize, colour: Rgb555) -> MaterialId {
    let difference = |at: &usize| match materials[*at].look {
        Look::Flat(other) => (0..3).map(|channel| other.to_srgb()[channel].abs_diff(colour.to_srgb()[channel])).max(),
        Look::Texture(_) => None,
    };
    let is_full = materials.len() - first == UNLIT_COLOURS;
    let known = (first..materials.len())
        .min_by_key(difference)
        .filter(|at| is_full || difference(at) < Some(SAME_UNLIT_COLOUR));
    MaterialId::at(known.unwrap_or_else(|| {
        materials.push(Material { emissive: true, ..Material::flat(format!("Lamp {}", colour.to_hex()), colour) });
        materials.len() - 1
    }))
}

fn texels_of(placement: &PlacedChart) -> impl Iterator<Item = (u32, u32)> {
    placement.rows.iter().flat_map(|(row, columns)| columns.clone().map(|column| (column as u32, *row as u32)))
}

/// Gives all texels of a chart the mean colour of its triangles.
fn paint_plain(chart: &Chart, placement: &PlacedChart, tasks: &[Option<BakeTask>]) -> Vec<Texel> {
    let colours = chart.triangles.iter().filter_map(|flat| Some(tasks[flat.0].as_ref()?.appearance.colour));
    let colour = colours.collect::<ColourSum>().mean();
    texels_of(placement).map(|texel| (texel, colour)).collect()
}

/// Paints the texels that a chart takes. A texel of its padding gets the colour of the nearest point of the chart.
fn paint(chart: &Chart, placement: &PlacedChart, projector: &Projector) -> Vec<Texel> {
    let on_page = |&(number, corners): &ChartTriangle| {
        let corners = corners.map(|corner| placement.texels_from_chart.transform_point2(corner));
        (projector.over(number), Triangle(corners.map(|corner| corner.extend(0.0))), extent(corners.into_iter()))
    };
    let triangles: Vec<_> = chart.triangles.iter().map(on_page).collect();
    let colour = |(over, weights): (TriangleProjector, DVec3)| projector.source.surface.texel_at(&over.at(weights));
    let under = |at: DVec2| {
        let near = triangles.iter().filter(|(.., (min, max))| at.cmpge(*min).all() && at.cmple(*max).all());
        near.map(|it| (it.0, it.1.weights_under(at.extend(0.0)))).find(|it| it.1.min_element() >= 0.0)
    };
    let nearest = |at: DVec2| {
        let nearest_on_each = triangles.iter().map(|it| (it.0, it.1, it.1.nearest(at.extend(0.0))));
        let (over, _, weights) =
            nearest_on_each.min_by_key(|it| it.1.at(it.2).truncate().distance_squared(at).to_bits())?;
        // Sample just inside the triangle, since its very edge may show the next face of the source.
        Some((over, weights.lerp(Triangle::MIDDLE, 0.05)))
    };
    let mean = |(column, row): (u32, u32)| {
        let middle = dvec2(column.into(), row.into()) + 0.5;
        let diagonal = |offset: DVec2| [offset, -offset].map(|offset| under(middle + offset).map(colour));
        let first = diagonal(dvec2(0.25, 0.25));
        let mut samples: ColourSum = first.into_iter().flatten().collect();
        if !matches!(first, [Some(a), Some(b)] if a.abs_diff_eq(b, SAME_COLOUR)) {
            diagonal(dvec2(0.25, -0.25)).into_iter().flatten().for_each(|colour| samples.add(colour));
        }
        if samples.is_empty() {
            samples = nearest(middle).map(colour).into_iter().collect();
        }
        ((column, row), samples.mean())
    };
    texels_of(placement).map(mean).collect()
}
