//! Lays faces out afresh on a number of pages, at an even density, and keeps their look. The charts are made and packed
//! by the code that the fit uses.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use glam::{DVec2, DVec3};
use image::Rgba;

use super::canvas::Canvas;
use super::face::{CELLS, Face};
use crate::edit::{ChunkRef, Draft, Outcome, Refusal, State};
use crate::game::Game;
use crate::geometry::{Triangle, polygon};
use crate::model::{MaterialId, PointId};
use crate::report::counted;
use crate::texture::{self, Chart, ChartTriangle};

/// Charts are measured in pixels of a screen on which the robot's radius is this long.
const RADIUS_IN_PIXELS: f64 = 100.0;
/// A favoured face gets this many times more texels along each side.
const FAVOUR: f64 = 2.0;
/// Normals are sorted into directions by rounding them at this length. Only faces of one direction share a chart, which
/// keeps the stretch small.
const DIRECTION_STEPS: f64 = 1.4;

/// How to unwrap. Marks are kept by position, so they outlast any renumbering, and lapse when the surface moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Unwrapping {
    /// How many bitmaps to fill.
    pub bitmaps: usize,
    /// The ends of the edges that must be cut, besides those that Matcen cuts.
    pub seams: Vec<[DVec3; 2]>,
    /// The middles of the polygons that get more texels.
    pub favoured: Vec<DVec3>,
}

impl Default for Unwrapping {
    fn default() -> Self {
        Self { bitmaps: 4, seams: Vec::new(), favoured: Vec::new() }
    }
}

impl Unwrapping {
    /// Makes seams of the selected edges.
    pub fn mark_seams(&mut self, state: &State) {
        let marks = self.marks();
        for (at, edges) in state.selection.edges(&state.robot) {
            let ends = edges.iter().map(|ends| ends.map(|end| state.robot[at][end]));
            self.seams.extend(ends.filter(|&[from, to]| !marks.is_seam(from, to)));
        }
    }

    /// Favours the selected polygons.
    pub fn favour(&mut self, state: &State) {
        let marks = self.marks();
        for (at, ids) in state.selection.polygons(&state.robot) {
            let unmarked = ids.into_iter().map(|id| Face::of(&state.robot, at, id)).filter(|face| !marks.favours(face));
            self.favoured.extend(unmarked.map(|face| polygon::centre(&face.outline)));
        }
    }

    /// Its marks, ready to be looked up.
    pub fn marks(&self) -> UnwrapMarks {
        UnwrapMarks {
            seams: self.seams.iter().map(|ends| ends.map(key)).collect(),
            favoured: self.favoured.iter().copied().map(key).collect(),
        }
    }
}

/// A position, exactly.
type PositionKey = [u64; 3];

fn key(position: DVec3) -> PositionKey {
    // Adding zero makes a negative zero positive.
    (position + 0.0).to_array().map(f64::to_bits)
}

/// The seams and the favoured polygons of an [`Unwrapping`].
pub struct UnwrapMarks {
    seams: HashSet<[PositionKey; 2]>,
    favoured: HashSet<PositionKey>,
}

impl UnwrapMarks {
    /// Whether this polygon gets more texels.
    pub fn favours(&self, face: &Face) -> bool {
        self.favoured.contains(&key(polygon::centre(&face.outline)))
    }

    /// Whether the edge between these points must be cut.
    pub fn is_seam(&self, from: DVec3, to: DVec3) -> bool {
        self.seams.contains(&[key(from), key(to)]) || self.seams.contains(&[key(to), key(from)])
    }
}

/// Unwraps the selected polygons, or the whole robot. Animations, unlit colours and layers of glowing paint stay as they
/// are.
pub fn unwrap(draft: &mut Draft, game: &Game, unwrapping: &Unwrapping) -> Outcome {
    let mut canvas = Canvas::new(draft, game, draft.rules.symmetry)?;
    let numbers = canvas.still_surface();
    if numbers.is_empty() {
        return Err("There is no polygon to unwrap whose picture is at hand. Add a shape, or find the game.".into());
    }
    canvas.unwrap(&numbers, unwrapping)?;
    canvas.finish(draft);
    Ok(())
}

/// The corners of each face of a chart.
type FlatFaces = Vec<(usize, Vec<DVec2>)>;

impl Canvas {
    /// The chosen faces that lose nothing by being baked.
    pub(super) fn still_surface(&self) -> Vec<usize> {
        let is_wanted = |&number: &usize| {
            let material = self.faces[number].material;
            let is_lamp = self.robot[material].emissive && self.robot[material].texture().is_none();
            let is_animated = self.sources[material.index()].is_animated;
            self.is_paintable(number) && !is_lamp && !is_animated && !self.layer_bases.contains_key(&number)
        };
        (0..self.faces.len()).filter(is_wanted).collect()
    }

    pub(super) fn unwrap(&mut self, numbers: &[usize], unwrapping: &Unwrapping) -> Outcome {
        let marks = unwrapping.marks();
        let flat = self.charts(numbers, &marks);
        let chart = |faces: &FlatFaces| {
            let first = &self.faces[faces[0].0];
            let fans = faces.iter().flat_map(|(number, corners)| {
                polygon::fan(corners.len()).map(|triangle| (*number, triangle.map(|corner| corners[corner])))
            });
            let density = if marks.favours(first) { FAVOUR } else { 1.0 };
            Chart { triangles: fans.collect(), density, is_unlit: self.is_unlit(first.material) }
        };
        let charts: Vec<Chart> = flat.iter().map(chart).collect();
        let kinds = charts.iter().map(|chart| chart.is_unlit).collect::<BTreeSet<_>>().len();
        let most_pages = unwrapping.bitmaps.max(kinds);
        let placements = texture::pack_charts(&charts, most_pages);
        let pages = placements.iter().map(|placement| placement.page + 1).max().unwrap_or(0);
        if pages > most_pages {
            let needed = counted(pages, "bitmap");
            return Err(Refusal::from(format!(
                "So many polygons need at least {needed}. Allow more, or select fewer."
            )));
        }

        let before = self.clone();
        // The faces leave their pages first, so that a page which they alone were on can be used again.
        let nowhere = MaterialId(u32::MAX);
        numbers.iter().for_each(|&number| std::sync::Arc::make_mut(&mut self.faces[number]).material = nowhere);
        let mut materials = BTreeMap::new();
        for ((faces, chart), placement) in flat.iter().zip(&charts).zip(&placements) {
            let first = faces[0].0;
            let colour = before.colour_on(first, before.faces[first].outline[0]).with_w(255.0);
            let background = Rgba(colour.as_u8vec4().to_array());
            let page = *materials.entry(placement.page).or_insert_with(|| self.add_page(chart.is_unlit, background));
            for (number, corners) in faces {
                let uvs = corners.iter().map(|&corner| placement.texels_from_chart.transform_point2(corner) / CELLS);
                self.remap(*number, page, uvs.collect());
            }
        }
        let left = numbers.iter().map(|&number| before.faces[number].material);
        for material in left.chain(materials.into_values()).collect::<BTreeSet<_>>() {
            self.update_usage(material);
        }
        self.spaces = None;
        for &number in numbers {
            let old = &before.faces[number];
            self.resample(number, old, &before.pictures(old.material));
        }
        Ok(())
    }

    /// Groups faces into flat charts.
    fn charts(&self, numbers: &[usize], marks: &UnwrapMarks) -> Vec<FlatFaces> {
        let scale = RADIUS_IN_PIXELS / self.robot.bounds().radius();
        let mut triangles = Vec::new();
        let mut owners = Vec::new();
        let mut by_edge = BTreeMap::new();
        let mut edges_of = Vec::new();
        for &number in numbers {
            let face = &self.faces[number];
            let points: Vec<_> = self.robot[face.at][face.id].points().collect();
            for corners in polygon::fan(points.len()) {
                let edges = [0, 1, 2].map(|edge| (face.at, points[corners[edge]], points[corners[(edge + 1) % 3]]));
                by_edge.extend(edges.map(|edge| (edge, triangles.len())));
                edges_of.push(edges);
                owners.push((number, corners));
                triangles.push(Triangle(corners.map(|corner| face.outline[corner] * scale)));
            }
        }
        let across = |(at, from, to): (ChunkRef, PointId, PointId)| {
            let chunk = &self.robot[at];
            by_edge.get(&(at, to, from)).copied().filter(|_| !marks.is_seam(chunk[from], chunk[to]))
        };
        let neighbours: Vec<[Option<usize>; 3]> = edges_of.iter().map(|edges| edges.map(across)).collect();
        let class = |triangle: usize| {
            let face = &self.faces[owners[triangle].0];
            Some(((face.normal * DIRECTION_STEPS).round(), self.is_unlit(face.material), marks.favours(face)))
        };
        let whole_faces = |chart: Vec<ChartTriangle>| {
            let mut found: BTreeMap<usize, (usize, Vec<DVec2>)> = BTreeMap::new();
            for (triangle, flat) in chart {
                let (number, corners) = owners[triangle];
                let empty = || (0, vec![DVec2::ZERO; self.faces[number].outline.len()]);
                let (count, outline) = found.entry(number).or_insert_with(empty);
                *count += 1;
                corners.into_iter().zip(flat).for_each(|(corner, point)| outline[corner] = point);
            }
            let whole = found.into_iter().filter(|(_, (count, outline))| count + 2 == outline.len());
            whole.map(|(number, (_, outline))| (number, outline)).collect::<FlatFaces>()
        };
        let mut charts: Vec<FlatFaces> =
            texture::unwrap(&triangles, &neighbours, class).into_iter().map(whole_faces).collect();
        // A polygon has one pair of coordinates at each corner, so one that was cut between charts gets a chart of its own.
        let placed: BTreeSet<usize> = charts.iter().flatten().map(|face| face.0).collect();
        for &number in numbers.iter().filter(|number| !placed.contains(number)) {
            charts.push(vec![(number, self.faces[number].flattened().iter().map(|&it| it * scale).collect())]);
        }
        charts.retain(|chart| !chart.is_empty());
        charts.iter_mut().for_each(|chart| self.turn_upright(chart));
        charts
    }

    /// Turns a chart so that its rows of texels are level on its largest face. A level line then has no steps.
    fn turn_upright(&self, chart: &mut FlatFaces) {
        let Some((number, flat)) = chart.iter().max_by_key(|it| self.faces[it.0].area().to_bits()) else { return };
        let face = &self.faces[*number];
        let triangles = polygon::fan(flat.len()).zip(face.triangles());
        let Some((corners, triangle)) = triangles.max_by_key(|it| it.1.area().to_bits()) else { return };
        let on_chart = Triangle(corners.map(|corner| flat[corner].extend(0.0)));
        let level = on_chart.at(triangle.weights_under(triangle.0[0] + face.upright_axes()[0])) - on_chart.0[0];
        let turn = DVec2::new(level.x, -level.y).normalize_or(DVec2::X);
        chart.iter_mut().flat_map(|face| &mut face.1).for_each(|corner| *corner = turn.rotate(*corner));
    }
}
