//! Lays charts out on bitmaps, as large as they will go. A row of a bitmap is the 64 bits of a number.

use std::ops::Range;

use glam::{DAffine2, DMat2, DVec2, dvec2};

use super::charts::{Flat, extent};
use crate::geometry::polygon;
use crate::model::limits::BITMAP_SIZE;

const SIDE: usize = BITMAP_SIZE as usize;
const _: () = assert!(SIDE == u64::BITS as usize);
/// More texels to a pixel than this are not worth a bitmap.
const DENSEST: f64 = 3.0;
/// A chart takes the texels whose middles are this near to it, because a port's filtering reaches about that far.
const MARGIN: f64 = 0.9;
/// The search for the largest scale halves its range so many times.
const SEARCH_STEPS: usize = 8;

/// A chart that wants room.
pub struct Chart {
    pub triangles: Vec<Flat>,
    /// The texels to a pixel that it wants, relative to the others. With none it is a swatch of one colour.
    pub density: f64,
    /// Lit and unlit charts cannot share a bitmap.
    pub is_unlit: bool,
}

/// Where a chart went.
pub struct Placed {
    pub page: usize,
    pub texels_from_chart: DAffine2,
    /// The texels that it takes, as a row and its columns.
    pub rows: Vec<(usize, Range<usize>)>,
}

struct Page {
    taken: [u64; SIDE],
    is_unlit: bool,
}

/// Each chart's place on at most so many `pages`, or on more if even the smallest charts do not fit.
pub fn pack(charts: &[Chart], pages: usize) -> Vec<Placed> {
    if let Some(placed) = pack_at(charts, DENSEST, pages) {
        return placed;
    }
    let mut fits = 0.0;
    let mut too_large = DENSEST;
    let mut best = None;
    for _ in 0..SEARCH_STEPS {
        let scale = f64::midpoint(fits, too_large);
        match pack_at(charts, scale, pages) {
            Some(placed) => (fits, best) = (scale, Some(placed)),
            None => too_large = scale,
        }
    }
    best.or_else(|| pack_at(charts, 0.0, usize::MAX)).unwrap_or_default()
}

fn pack_at(charts: &[Chart], scale: f64, most_pages: usize) -> Option<Vec<Placed>> {
    let turns = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    let mut shapes: Vec<(usize, [Shape; 4])> =
        charts.iter().map(|chart| turns.map(|turn| Shape::of(chart, scale, turn))).enumerate().collect();
    shapes.sort_by_key(|(_, turned)| std::cmp::Reverse(turned[0].rows.len() * turned[0].width));
    let (mut pages, mut placed): (Vec<Page>, _) = (Vec::new(), Vec::new());
    for (number, turned) in &shapes {
        let is_unlit = charts[*number].is_unlit;
        let (page, shape, (top, left)) = (0..most_pages).find_map(|index| {
            if index == pages.len() {
                pages.push(Page { taken: [0; SIDE], is_unlit });
            }
            let page = Some(&pages[index]).filter(|page| page.is_unlit == is_unlit)?;
            let spots = turned.iter().filter_map(|shape| Some((index, shape, shape.first_spot(page)?)));
            spots.min_by_key(|(_, shape, (top, left))| (top + shape.rows.len(), *left))
        })?;
        let rows: Vec<_> = (top..).zip(shape.rows.iter().map(|row| left + row.start..left + row.end)).collect();
        for (row, columns) in &rows {
            pages[page].taken[*row] |= columns.clone().fold(0, |bits, column| bits | 1 << column);
        }
        let texels_from_chart = DAffine2::from_translation(dvec2(left as f64, top as f64)) * shape.texels_from_chart;
        placed.push((*number, Placed { page, texels_from_chart, rows }));
    }
    placed.sort_by_key(|place| place.0);
    Some(placed.into_iter().map(|place| place.1).collect())
}

/// A chart at some size, turned some way.
struct Shape {
    texels_from_chart: DAffine2,
    width: usize,
    /// The columns that it takes in each row.
    rows: Vec<Range<usize>>,
}

impl Shape {
    fn of(chart: &Chart, scale: f64, turn: DVec2) -> Self {
        let (min, max) = extent(chart.triangles.iter().flat_map(|flat| flat.1).map(|corner| turn.rotate(corner)));
        let edging = 2.0 * MARGIN - 1.0;
        let size = ((max - min) * (chart.density * scale).min(DENSEST) + edging)
            .ceil()
            .clamp(DVec2::splat(2.0), DVec2::splat(SIDE as f64));
        // Stretched to fill its whole texels.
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
    fn first_spot(&self, page: &Page) -> Option<(usize, usize)> {
        (0..=SIDE - self.rows.len()).find_map(|top| {
            let mut free = u64::MAX >> (self.width - 1);
            for (taken, columns) in page.taken[top..].iter().zip(&self.rows).filter(|row| !row.1.is_empty()) {
                // Each bit comes to say whether any of the span is taken, by doubling the length that it covers.
                let mut blocked = taken >> columns.start;
                let mut covered = 1;
                while covered < columns.len() {
                    let step = covered.min(columns.len() - covered);
                    (blocked, covered) = (blocked | blocked >> step, covered + step);
                }
                free = Some(free & !blocked).filter(|&free| free != 0)?;
            }
            Some((top, free.trailing_zeros() as usize))
        })
    }
}
