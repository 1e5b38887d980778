//! Lines, dots, numbers and translucent polygons, drawn besides the robot.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::gpu::{Gpu, Items};
use crate::geometry::polygon;

/// An sRGB colour and its opacity.
pub type Rgba = [u8; 4];

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct SketchLine {
    ends: [[f32; 3]; 2],
    colour: Rgba,
    width: f32,
    shifts: [i8; 4],
}

impl SketchLine {
    fn new(from: DVec3, to: DVec3, colour: Rgba, width: f32) -> Self {
        Self { ends: [from, to].map(|end| end.as_vec3().into()), colour, width, shifts: [0; 4] }
    }
}

/// How much wider than its line a rim is, on both sides together.
const RIM_WIDTH: f32 = 1.6;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct PaneVertex {
    position: [f32; 3],
    colour: Rgba,
}

/// Each digit as one stroke through a box 2 wide and 4 high.
const DIGITS: [&[[i8; 2]]; 10] = [
    &[[0, 0], [2, 0], [2, 4], [0, 4], [0, 0], [2, 4]],
    &[[0, 3], [1, 4], [1, 0], [0, 0], [2, 0]],
    &[[0, 4], [2, 4], [2, 2], [0, 2], [0, 0], [2, 0]],
    &[[0, 4], [2, 4], [2, 2], [1, 2], [2, 2], [2, 0], [0, 0]],
    &[[0, 4], [0, 2], [2, 2], [2, 4], [2, 0]],
    &[[2, 4], [0, 4], [0, 2], [2, 2], [2, 0], [0, 0]],
    &[[2, 4], [0, 4], [0, 0], [2, 0], [2, 2], [0, 2]],
    &[[0, 4], [2, 4], [1, 0]],
    &[[0, 2], [0, 0], [2, 0], [2, 4], [0, 4], [0, 2], [2, 2]],
    &[[0, 0], [2, 0], [2, 4], [0, 4], [0, 2], [2, 2]],
];

/// Things to draw besides the robot, in model space. Widths are on the screen.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    /// These are drawn before the lines, so that no rim covers a line where two meet.
    rims: Vec<SketchLine>,
    lines: Vec<SketchLine>,
    panes: Vec<PaneVertex>,
}

/// A [`Sketch`] on the GPU.
#[derive(Debug, Default)]
pub struct Overlay {
    pub(super) lines: Option<Items>,
    pub(super) panes: Option<Items>,
}

impl Sketch {
    /// Adds a line.
    pub fn line(&mut self, from: DVec3, to: DVec3, colour: Rgba, width: f32) {
        self.lines.push(SketchLine::new(from, to, colour, width));
    }

    /// Adds a closed outline.
    pub fn outline(&mut self, corners: &[DVec3], colour: Rgba, width: f32) {
        polygon::edges(corners).for_each(|(from, to)| self.line(from, to, colour, width));
    }

    /// Adds a line with a dark or a light rim, whichever its colour is not, so that it shows on any background.
    pub fn cased_line(&mut self, from: DVec3, to: DVec3, colour: Rgba, width: f32) {
        let [red, green, blue, alpha] = colour;
        let is_light = 3 * u16::from(red) + 6 * u16::from(green) + u16::from(blue) > 1280;
        let rim = if is_light { 10 } else { 245 };
        self.rims.push(SketchLine::new(from, to, [rim, rim, rim, alpha / 4 * 3], width + RIM_WIDTH));
        self.line(from, to, colour, width);
    }

    /// Adds a closed outline of [cased lines](Self::cased_line).
    pub fn cased_outline(&mut self, corners: &[DVec3], colour: Rgba, width: f32) {
        polygon::edges(corners).for_each(|(from, to)| self.cased_line(from, to, colour, width));
    }

    /// Adds a square dot.
    pub fn dot(&mut self, at: DVec3, colour: Rgba, width: f32) {
        self.line(at, at, colour, width);
    }

    /// Adds a circle round `axis`.
    pub fn circle(&mut self, centre: DVec3, axis: DVec3, radius: f64, colour: Rgba, width: f32) {
        self.outline(&polygon::circle(centre, axis, radius, 64), colour, width);
    }

    /// Adds an arrow.
    pub fn arrow(&mut self, from: DVec3, to: DVec3, colour: Rgba, width: f32) {
        let Some(direction) = (to - from).try_normalize() else { return };
        let neck = from.lerp(to, 0.72);
        let barb = direction.any_orthonormal_vector() * from.distance(to) * 0.12;
        [from, neck + barb, neck - barb].into_iter().for_each(|tail| self.line(tail, to, colour, width));
    }

    /// Adds a convex pane, seen from both sides.
    pub(crate) fn pane(&mut self, corners: &[DVec3], colour: Rgba) {
        let fan = polygon::fan(corners.len()).flatten();
        self.panes.extend(fan.map(|at| PaneVertex { position: corners[at].as_vec3().into(), colour }));
    }

    /// Adds a number below 1,000 on a dark label.
    pub fn number(&mut self, at: DVec3, number: usize, colour: Rgba) {
        let text = (number % 1000).to_string();
        let side = if text.len() > 2 { 33.0 } else { 24.0 };
        self.dot(at, colour, side);
        self.dot(at, [20, 22, 26, 255], side - 3.0);
        for (place, digit) in (0..).zip(text.bytes()) {
            let shift = |[x, y]: [i8; 2]| [x * 3 + place * 9 + 1 - text.len() as i8 * 4, y * 3 - 6];
            for pair in DIGITS[usize::from(digit - b'0')].windows(2) {
                let shifts = bytemuck::cast([shift(pair[0]), shift(pair[1])]);
                self.lines.push(SketchLine { ends: [at.as_vec3().into(); 2], colour, width: 2.0, shifts });
            }
        }
    }

    /// Uploads the sketch to the GPU.
    pub(crate) fn upload(&self, gpu: &Gpu) -> Overlay {
        let usage = wgpu::BufferUsages::VERTEX;
        Overlay {
            lines: gpu.upload(&[&self.rims[..], &self.lines].concat(), usage),
            panes: gpu.upload(&self.panes, usage),
        }
    }
}
