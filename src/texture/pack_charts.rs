//! Lays charts out on pages by their outlines, as large as they will go. A row of a page is the 64 bits of one number.

use std::ops::Range;

use glam::{DAffine2, DMat2, DVec2, dvec2};

use super::charts::ChartTriangle;
use super::sampling::extent;
use crate::geometry::polygon;
use crate::model::limits::BITMAP_SIZE;

const SIDE: usize = BITMAP_SIZE as usize;
const _: () = assert!(SIDE == u64::BITS as usize);
/// The most texels for each pixel of the screen. More could not be seen.
const DENSEST: f64 = 3.0;
/// A chart takes the texels whose middles are this near to it, because a port's filtering reaches about that far.
const MARGIN: f64 = 0.9;
/// The search for the largest scale tries two scales at once, and narrows its range to a third, so many times.
const SEARCH_STEPS: usize = 5;

/// A chart that needs room on a page.
pub struct Chart {
    pub triangles: Vec<ChartTriangle>,
    /// The texel density that it should have, relative to the other charts. Zero makes it a swatch of one colour.
    pub density: f64,
    /// Lit and unlit charts cannot share a bitmap.
    pub is_unlit: bool,
}

/// Where a chart went.
pub struct PlacedChart {
    pub page: usize,
    pub texels_from_chart: DAffine2,
    /// The texels that it takes, as a row and its columns.
    pub rows: Vec<(usize, Range<usize>)>,
}

struct PageOccupancy {
    taken: [u64; SIDE],
    is_unlit: bool,
}

/// Places each chart on at most so many `pages`. More are used only if the charts do not fit even at their smallest.
pub fn pack_charts(charts: &[Chart], pages: usize) -> Vec<PlacedChart> {
    if let Some(placed) = pack_at(charts, DENSEST, pages) {
        return placed;
    }
    let mut fits = 0.0;
    let mut too_large = DENSEST;
    let mut best = None;
    for _ in 0..SEARCH_STEPS {
        let [lower, higher] = [1.0, 2.0].map(|thirds| fits + (too_large - fits) * thirds / 3.0);
        match rayon::join(|| pack_at(charts, lower, pages), || pack_at(charts, higher, pages)) {
            (_, Some(placed)) => {
                fits = higher;
                best = Some(placed);
            }
            (Some(placed), None) => {
                fits = lower;
                too_large = higher;
                best = Some(placed);
            }
            (None, None) => too_large = lower,
        }
    }
    best.or_else(|| pack_at(charts, 0.0, usize::MAX)).unwrap_or_default()
}

fn pack_at(charts: &[Chart], scale: f64, most_pages: usize) -> Option<Vec<PlacedChart>> {
    let turns = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    let mut footprints: Vec<(usize, [Footprint; 4])> =
        charts.iter().map(|chart| turns.map(|turn| Footprint::of(chart, scale, turn))).enumerate().collect();
    footprints.sort_by_key(|(_, turned)| std::cmp::Reverse(turned[0].rows.len() * turned[0].width));
    let mut pages: Vec<PageOccupancy> = Vec::new();
    let mut placed = Vec::new();
    for (number, turned) in &footprints {
        let is_unlit = charts[*number].is_unlit;
        let (page, footprint, (top, left)) = (0..most_pages).find_map(|index| {
            if index == pages.len() {
                pages.push(PageOccupancy { taken: [0; SIDE], is_unlit });
            }
            let page = Some(&pages[index]).filter(|page| page.is_unlit == is_unlit)?;
            let locations =
                turned.iter().filter_map(|footprint| Some((index, footprint, footprint.first_free_position(page)?)));
            locations.min_by_key(|(_, footprint, (top, left))| (top + footprint.rows.len(), *left))
        })?;
        let rows: Vec<_> = (top..).zip(footprint.rows.iter().map(|row| left + row.start..left + row.end)).collect();
        for (row, columns) in &rows {
            pages[page].taken[*row] |= columns.clone().fold(0, |bits, column| bits | 1 << column);
        }
        let texels_from_chart =
            DAffine2::from_translation(dvec2(left as f64, top as f64)) * footprint.texels_from_chart;
        placed.push((*number, PlacedChart { page, texels_from_chart, rows }));
    }
    placed.sort_by_key(|placement| placement.0);
    Some(placed.into_iter().map(|placement| placement.1).collect())
}

/// The texels that a chart covers at one scale and rotation, with its padding.
struct Footprint {
    texels_from_chart: DAffine2,
    width: usize,
    /// The columns that it takes in each row.
    rows: Vec<Range<usize>>,
}

impl Footprint {
    fn of(chart: &Chart, scale: f64, turn: DVec2) -> Self {
        let (min, max) =
            extent(chart.triangles.iter().flat_map(|triangle| triangle.1).map(|corner| turn.rotate(corner)));
        let edging = 2.0 * MARGIN - 1.0;
        let size = ((max - min) * (chart.density * scale).min(DENSEST) + edging)
            .ceil()
            .clamp(DVec2::splat(2.0), DVec2::splat(SIDE as f64));
        // The chart is stretched to fill a whole number of texels.
        let stretch =
            if chart.density > 0.0 { (size - edging) / (max - min).max(DVec2::splat(0.1)) } else { DVec2::ZERO };
        let linear = DMat2::from_diagonal(stretch) * DMat2::from_cols(turn, turn.perp());
        let texels_from_chart = DAffine2::from_mat2_translation(linear, size / 2.0 - min.midpoint(max) * stretch);

        let mut spans = vec![(f64::INFINITY, f64::NEG_INFINITY); size.y as usize];
        let near = |low: f64, high: f64, count: f64| {
            (low + 0.5 - MARGIN + 1e-6) as usize..((high + 0.5 + MARGIN - 1e-6).min(count)) as usize
        };
        for (_, corners) in &chart.triangles {
            for (from, to) in polygon::edges(&corners.map(|corner| texels_from_chart.transform_point2(corner))) {
                for row in near(from.y.min(to.y), from.y.max(to.y), size.y) {
                    let x_at = |y: f64, end: f64| {
                        if from.y == to.y {
                            end
                        } else {
                            from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0)
                        }
                    };
                    let a = x_at(row as f64 + 0.5 - MARGIN, from.x);
                    let b = x_at(row as f64 + 0.5 + MARGIN, to.x);
                    spans[row] = (spans[row].0.min(a).min(b), spans[row].1.max(a).max(b));
                }
            }
        }
        let rows =
            spans.into_iter().map(|(low, high)| if low <= high { near(low, high, size.x) } else { 0..0 }).collect();
        Self { texels_from_chart, width: size.x as usize, rows }
    }

    /// The first row and column of a page where it fits.
    fn first_free_position(&self, page: &PageOccupancy) -> Option<(usize, usize)> {
        (0..=SIDE - self.rows.len()).find_map(|top| {
            let mut free = u64::MAX >> (self.width - 1);
            for (taken, columns) in page.taken[top..].iter().zip(&self.rows).filter(|row| !row.1.is_empty()) {
                // Smear the taken bits over the span's length, doubling each time. Each bit then says whether the span
                // is blocked if it starts there.
                let mut blocked = taken >> columns.start;
                let mut covered = 1;
                while covered < columns.len() {
                    let step = covered.min(columns.len() - covered);
                    blocked |= blocked >> step;
                    covered += step;
                }
                free = Some(free & !blocked).filter(|&free| free != 0)?;
            }
            Some((top, free.trailing_zeros() as usize))
        })
    }
}
