//! The bucket: paints the connected area of one colour, across the edges of a chunk.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, IVec2, Vec4};

use super::canvas::Spot;
use super::face::Texel;
use super::stroke::Stroke;
use crate::geometry::polygon;

/// Colours that differ by no more than this in every channel, of 255, belong to one area.
const SAME_COLOUR: f32 = 12.0;
/// The most places at which the area is tried across one edge.
const MOST_CROSSINGS: f64 = 256.0;

impl Stroke {
    /// Paints the whole polygon at a spot whatever its colours, or the whole selection if there is one.
    pub fn fill_polygons(&mut self, spot: Spot) {
        let has_selection = self.canvas.is_chosen.contains(&false);
        let pointed = [Some(spot), self.canvas.mirror_of(spot)].into_iter().flatten();
        let pointed: Vec<_> = pointed.map(|spot| &self.canvas.faces[spot.face]).map(|it| (it.at, it.id)).collect();
        for number in self.prepare(|face| has_selection || pointed.contains(&(face.at, face.id))) {
            for texel in self.texels(number, None) {
                self.cover(number, &texel, self.colour(), 1.0);
            }
        }
        self.flush();
    }

    /// Paints the area round a spot that has its colour.
    pub fn fill(&mut self, spot: Spot) {
        let neighbours = self.canvas.neighbours();
        let mut reached = HashSet::new();
        for start in [Some(spot), self.canvas.mirror_of(spot)].into_iter().flatten() {
            let colour = self.canvas.colour_on(start.face, start.position);
            let mut seeds = vec![(start.face, start.position)];
            while let Some((number, position)) = seeds.pop() {
                if self.canvas.is_paintable(number) && self.flood(number, position, colour, &mut reached) {
                    seeds.extend(self.crossings(number, &neighbours[number], &reached));
                }
            }
        }
        self.flush();
    }

    /// The column and row of a face's texel at a point, in the repetition of the image that the face lies on.
    fn cell_at(&self, number: usize, position: DVec3) -> IVec2 {
        let face = &self.canvas.faces[number];
        (face.uv_at(position) * self.canvas.size_of(face.material).as_dvec2()).floor().as_ivec2()
    }

    /// Paints the area within one face. Returns whether that was not painted yet.
    fn flood(&mut self, number: usize, seed: DVec3, colour: Vec4, reached: &mut HashSet<(usize, IVec2)>) -> bool {
        let is_alike = |other: Vec4| (other - colour).abs().max_element() <= SAME_COLOUR;
        if !is_alike(self.canvas.colour_on(number, seed)) {
            return false;
        }
        // The area is followed on the face's own texels, even if the paint goes on its layer.
        if !(self.brush.paints_tile && self.canvas.has_tile(number)) {
            self.canvas.give_own_texels(&[number]);
        }
        let first = self.cell_at(number, seed);
        if reached.contains(&(number, first)) {
            return false;
        }
        let face = self.canvas.faces[number].clone();
        let size = self.canvas.size_of(face.material);
        let cell_of = |texel: &Texel| (texel.uv * size.as_dvec2()).floor().as_ivec2();
        let shown = face.texels(size, None).into_iter().filter(Texel::is_shown);
        let mut open: HashMap<IVec2, Texel> = shown.map(|texel| (cell_of(&texel), texel)).collect();
        if let Some(picture) = self.canvas.picture(face.material) {
            open.retain(|_, texel| is_alike(Vec4::from(picture[texel.pixel].0.map(f32::from))));
        }
        reached.insert((number, first));
        let mut pending = vec![first];
        while let Some(cell) = pending.pop() {
            if open.remove(&cell).is_some() {
                reached.insert((number, cell));
                pending.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step));
            }
        }
        for target in self.prepare_face(number) {
            for texel in self.texels(target, None) {
                let is_own = target == number && texel.is_shown();
                let cell = if is_own { cell_of(&texel) } else { self.cell_at(number, texel.position) };
                if reached.contains(&(number, cell)) {
                    self.cover(target, &texel, self.colour(), 1.0);
                }
            }
        }
        true
    }

    /// The points on a face's edges that the area has reached, each with the face on the other side.
    fn crossings(
        &self,
        number: usize,
        neighbours: &[Option<usize>],
        reached: &HashSet<(usize, IVec2)>,
    ) -> Vec<(usize, DVec3)> {
        let face = &self.canvas.faces[number];
        let length = face.texel_length(self.canvas.size_of(face.material));
        let mut crossings = Vec::new();
        for ((from, to), neighbour) in polygon::edges(&face.outline).zip(neighbours) {
            let Some(neighbour) = *neighbour else { continue };
            let steps = (from.distance(to) / length).ceil().clamp(1.0, MOST_CROSSINGS);
            let points = (0..steps as u32).map(|step| from.lerp(to, (f64::from(step) + 0.5) / steps));
            let is_reached = |point: &DVec3| reached.contains(&(number, self.cell_at(number, *point)));
            crossings.extend(points.filter(is_reached).map(|point| (neighbour, point)));
        }
        crossings
    }
}
