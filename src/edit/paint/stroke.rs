//! One stroke of a brush, from the press to the release.
//!
//! The brush is a ball that rolls over the surface. Each texel keeps the most that the stroke has covered it, so going
//! over a place twice in one stroke does not paint it twice.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use image::Rgba;

use super::brush::{Brush, BrushKind};
use super::canvas::{Canvas, Spot};
use super::face::{Face, Texel};
use super::glow::CLEAR;
use crate::edit::solid::FLIP;
use crate::edit::{Draft, Outcome};
use crate::geometry::{Bounds, polygon};
use crate::model::MaterialId;

/// The brush goes round an edge onto a face that is turned by up to 120°, but not onto the back of a thin plate.
const LEAST_ALIGNMENT: f64 = -0.5;
/// At full strength, Lighten and Darken go this share of the way to white or black.
const TONE_SHARE: f32 = 0.6;

/// A texel of a material's image.
type Pixel = (MaterialId, (u32, u32));

/// A stroke in progress, and the canvas that it has painted so far.
#[derive(Clone, Debug)]
pub struct Stroke {
    pub(super) canvas: Canvas,
    pub(super) brush: Brush,
    /// The brush's radius in the model. It is fixed where the stroke begins, so that a line keeps its width.
    radius: Option<f64>,
    /// Each painted texel's colour before the stroke, and how far it is covered.
    covered: HashMap<Pixel, (Rgba<u8>, f32)>,
    /// New colours that have yet to be brought to the palette and written.
    pending: Vec<(Pixel, Rgba<u8>)>,
}

impl Stroke {
    /// A stroke that has painted nothing yet.
    pub fn new(canvas: Canvas, brush: Brush) -> Self {
        Self { canvas, brush, radius: None, covered: HashMap::new(), pending: Vec::new() }
    }

    /// The canvas, with the stroke so far.
    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    /// Whether it has reached any texel.
    pub fn has_painted(&self) -> bool {
        !self.covered.is_empty()
    }

    /// Puts the painted robot in place of a draft's, without any layer of glowing paint that was left empty.
    pub fn finish(self, draft: &mut Draft) -> Outcome {
        if self.has_painted() {
            let empty = self.canvas.empty_layers();
            self.canvas.finish(draft);
            empty.into_iter().for_each(|at| draft.remove(at));
        }
        Ok(())
    }

    /// Moves the brush through spots that lie close together. A single spot makes a dot.
    pub fn draw(&mut self, path: &[Spot]) {
        let Some(&first) = path.first() else { return };
        let half_size = self.brush.size / 2.0;
        let radius =
            *self.radius.get_or_insert_with(|| self.canvas.texel_length(first, self.brush.paints_tile) * half_size);
        let previous = std::iter::once(&first).chain(path);
        for (from, to) in previous.zip(path).skip(usize::from(path.len() > 1)) {
            self.roll([from.position, to.position], to.normal, radius);
            if self.canvas.is_mirrored {
                self.roll([from.position * FLIP, to.position * FLIP], to.normal * FLIP, radius);
            }
        }
        self.flush();
    }

    fn roll(&mut self, [from, to]: [DVec3; 2], normal: DVec3, radius: f64) {
        let reach = radius + from.distance(to) / 2.0;
        let middle = from.midpoint(to);
        let bounds = Bounds::from_iter([from, to]).grown(radius);
        let is_reached = |face: &Face| {
            face.normal.dot(normal) > LEAST_ALIGNMENT
                && face.bounds.meets(&bounds, 0.0)
                && face.nearest(middle).distance(middle) <= reach
        };
        let is_soft = matches!(self.brush.kind, BrushKind::Soft | BrushKind::Lighten | BrushKind::Darken);
        for number in self.prepare(is_reached) {
            let face = &self.canvas.faces[number];
            let length = face.texel_length(self.canvas.size_of(face.material));
            // However small the brush is, a line has no gaps, and a dot reaches the middle of the texel that it is in.
            let radius = radius.max(length * if from == to { 0.5f64.sqrt() } else { 0.5 });
            let distance = |texel: &Texel| match from == to {
                true => texel.position.distance(from),
                false => polygon::distance_to_edge(from, to, texel.position),
            };
            let mut texels = self.texels(number, Some(&bounds.grown(length)));
            texels.retain(|texel| distance(texel) <= radius);
            if from == to && self.brush.size <= 1.0 {
                // The finest dot is one texel, with any padding that lies in the same place.
                let nearest = texels.iter().map(distance).fold(f64::INFINITY, f64::min);
                texels.retain(|texel| distance(texel) <= nearest + length / 100.0);
            }
            for texel in texels {
                let outward = (distance(&texel) / (radius + length / 2.0)) as f32;
                let coverage = if is_soft { self.brush.strength * (1.0 - outward * outward) } else { 1.0 };
                self.cover(number, &texel, self.colour(), coverage);
            }
        }
    }

    pub(super) fn colour(&self) -> Vec3 {
        Vec3::from(self.brush.colour.map(f32::from))
    }

    fn glows(&self) -> bool {
        self.brush.glows && self.brush.kind.adds_colour()
    }

    fn paints_tile(&self, number: usize) -> bool {
        self.brush.paints_tile && self.canvas.has_tile(number) && !self.canvas.layer_bases.contains_key(&number)
    }

    /// Makes the faces that a tool reaches ready for its paint, and returns the faces that take it.
    pub(super) fn prepare(&mut self, is_reached: impl Fn(&Face) -> bool) -> Vec<usize> {
        let canvas = &self.canvas;
        let is_wanted = |&number: &usize| {
            !canvas.layer_bases.contains_key(&number)
                && is_reached(&canvas.faces[number])
                && canvas.is_paintable(number)
        };
        let reached: Vec<usize> = (0..canvas.faces.len()).filter(is_wanted).collect();
        if !self.glows() && self.brush.kind != BrushKind::Eraser {
            // Moving many faces at once is much faster than moving each when its turn comes.
            let moving = Vec::from_iter(reached.iter().copied().filter(|&number| !self.paints_tile(number)));
            self.canvas.give_own_texels(&moving);
        }
        reached.into_iter().flat_map(|number| self.prepare_face(number)).collect()
    }

    /// Makes one face ready, and returns the faces that take its paint: itself, its layer of glowing paint, or both.
    pub(super) fn prepare_face(&mut self, number: usize) -> Vec<usize> {
        let mut targets = match self.glows() {
            true => vec![self.canvas.glowing_face(number)],
            false => std::iter::once(number).chain(self.canvas.layer_on(number)).collect(),
        };
        if self.brush.kind == BrushKind::Eraser {
            // A face that still shares its texels has never been painted, unless with its whole tile.
            targets.retain(|&target| self.paints_tile(target) || self.canvas.has_own_texels(target));
        }
        for &target in &targets {
            match self.paints_tile(target) {
                true => self.canvas.take_over_tile(self.canvas.faces[target].material),
                false => self.canvas.give_own_texels(&[target]),
            }
        }
        targets
    }

    /// The texels that the stroke may paint for a face that is ready.
    pub(super) fn texels(&self, number: usize, within: Option<&Bounds>) -> Vec<Texel> {
        if !self.paints_tile(number) {
            return self.canvas.own_texels(number, within);
        }
        let face = &self.canvas.faces[number];
        let mut texels = face.texels(self.canvas.size_of(face.material), within);
        texels.retain(Texel::is_shown);
        texels
    }

    /// Covers a texel of a face with a colour, unless the stroke has covered it further already.
    pub(super) fn cover(&mut self, number: usize, texel: &Texel, colour: Vec3, coverage: f32) {
        let material = self.canvas.faces[number].material;
        let Some(image) = self.canvas.own_image(material) else { return };
        let (old, covered) = self.covered.entry((material, texel.pixel)).or_insert((image[texel.pixel], 0.0));
        if coverage > *covered {
            *covered = coverage;
            let old = *old;
            let new = self.mixed(number, texel, old, colour, coverage);
            self.pending.push(((material, texel.pixel), new));
        }
    }

    fn mixed(&self, number: usize, texel: &Texel, old: Rgba<u8>, colour: Vec3, coverage: f32) -> Rgba<u8> {
        let towards = |goal: Vec3, share: f32| {
            let from = Vec3::new(old[0].into(), old[1].into(), old[2].into());
            let [red, green, blue] = from.lerp(goal, share).round().as_u8vec3().to_array();
            Rgba([red, green, blue, 255])
        };
        let is_clear = old[3] < 128;
        let is_layer = self.canvas.layer_bases.contains_key(&number);
        match self.brush.kind {
            BrushKind::CutOut => CLEAR,
            BrushKind::Eraser => {
                if is_layer {
                    CLEAR
                } else {
                    self.unpainted_colour(number, texel).unwrap_or(old)
                }
            }
            BrushKind::Lighten | BrushKind::Darken if is_clear => old,
            BrushKind::Lighten => towards(Vec3::splat(255.0), coverage * TONE_SHARE),
            BrushKind::Darken => towards(Vec3::ZERO, coverage * TONE_SHARE),
            // The game has no blending, so a texel changes between clear and opaque only where it is half covered.
            _ if coverage < 0.5 && (is_clear || is_layer && !self.glows()) => old,
            _ if is_layer && !self.glows() => CLEAR,
            _ => towards(colour, if is_clear { 1.0 } else { coverage }),
        }
    }

    fn unpainted_colour(&self, number: usize, texel: &Texel) -> Option<Rgba<u8>> {
        let texture = self.canvas.robot[self.canvas.faces[number].material].texture()?;
        texture.unpainted.as_ref().map(|unpainted| unpainted[texel.pixel])
    }

    /// Brings the new colours to the palette, and writes them.
    pub(super) fn flush(&mut self) {
        let (pixels, mut colours): (Vec<Pixel>, Vec<Rgba<u8>>) = std::mem::take(&mut self.pending).into_iter().unzip();
        if let Some(palette) = self.canvas.palette.as_ref().filter(|_| self.brush.kind != BrushKind::Eraser) {
            palette.match_colours(&mut colours);
        }
        for ((material, pixel), colour) in pixels.into_iter().zip(colours) {
            if let Some(image) = self.canvas.image_to_paint(material) {
                image[pixel] = colour;
            }
        }
    }
}
