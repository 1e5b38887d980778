//! Icons, drawn as lines so that they are sharp at any scale.

use eframe::egui::{self, Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};

/// Strokes on a grid of 16 by 16, parted by `|`. Each is a letter and its numbers: `L` a line through points, `O` a
/// closed outline, `F` a filled convex shape, `T` one that is tinted, `C` a circle and `D` a dot (x, y, radius).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Icon(&'static str);

pub const POINT: Icon = Icon("O 3 3 13 3 13 13 3 13|D 3 3 2.6");
pub const EDGE: Icon = Icon("O 3 3 13 3 13 13 3 13|F 1.2 2 4.8 2 4.8 14 1.2 14");
pub const POLYGON: Icon = Icon("O 2 2 14 2 14 14 2 14|F 4.5 4.5 11.5 4.5 11.5 11.5 4.5 11.5");
pub const CHUNK: Icon = Icon("T 8 1 14 4.5 14 11.5 8 15 2 11.5 2 4.5|F 8 1 14 4.5 8 8 2 4.5|L 8 8 8 15");
pub const SUBMODEL: Icon = Icon(
    "F 5 1 11 1 11 6 5 6|O 1.5 10.5 6 10.5 6 14.5 1.5 14.5|O 10 10.5 14.5 10.5 14.5 14.5 10 14.5|L 4 10.5 8 6 12 10.5",
);
pub const MOVE: Icon = Icon(
    "L 8 3 8 13|L 3 8 13 8|F 8 0 10.5 3.5 5.5 3.5|F 8 16 5.5 12.5 10.5 12.5|F 0 8 3.5 5.5 3.5 10.5|F 16 8 12.5 10.5 12.5 5.5",
);
pub const ROTATE: Icon = Icon(
    "L 13.8 9.5 12.2 12.2 9.5 13.8 6.5 13.8 3.8 12.2 2.2 9.5 2.2 6.5 3.8 3.8 6.5 2.2 9.5 2.2 12.2 3.8|F 15 1.5 15 7 9.5 6.5|D 8 8 1.3",
);
pub const SCALE: Icon = Icon("T 1.5 8.5 7.5 8.5 7.5 14.5 1.5 14.5|L 7.5 8.5 13 3|F 15 1 15 6.5 9.5 1");
pub const BOX: Icon = Icon("O 8 1 14 4.5 14 11.5 8 15 2 11.5 2 4.5|L 2 4.5 8 8 14 4.5|L 8 8 8 15");
pub const WEDGE: Icon = Icon("O 1.5 4.5 7 1.5 15 11 9.5 14.5 1.5 13|L 1.5 4.5 9.5 14.5");
pub const PYRAMID: Icon = Icon("O 8 1 15 11.5 9.5 15 1 12|L 8 1 9.5 15");
pub const PRISM: Icon =
    Icon("O 2 3.5 5 1.5 11 1.5 14 3.5 11 6 5 6|L 2 3.5 2 12.5 5 15 11 15 14 12.5 14 3.5|L 5 6 5 15|L 11 6 11 15");
pub const CONE: Icon = Icon("O 8 1 14 12 12.5 14 8 15 3.5 14 2 12|L 2 12 4 10.8 8 10.2 12 10.8 14 12");
pub const SPHERE: Icon = Icon("C 8 8 6.8|L 1.2 8 4 9.8 8 10.4 12 9.8 14.8 8|L 8 1.2 10 4 10.6 8 10 12 8 14.8");
pub const OUTLINE: Icon = Icon("L 13 13 3 13 3 3 8 7 13 3|D 3 3 1.8|D 13 3 1.8|D 3 13 1.8|D 13 13 1.8");
pub const ADD_POINT: Icon = Icon("D 5.5 10.5 2.6|L 12 1 12 8|L 8.5 4.5 15.5 4.5");
pub const EXTRUDE: Icon = Icon("O 2 11 14 11 14 15 2 15|L 4 11 4 7|L 12 11 12 7|L 8 10 8 4|F 8 0 11.5 5 4.5 5");
pub const INSET: Icon = Icon(
    "O 1.5 1.5 14.5 1.5 14.5 14.5 1.5 14.5|T 5 5 11 5 11 11 5 11|L 1.5 1.5 5 5|L 14.5 1.5 11 5|L 14.5 14.5 11 11|L 1.5 14.5 5 11",
);
pub const PUSH: Icon = Icon("T 2 2 7 4 7 14 2 12|L 7 8.5 12 8.5|F 16 8.5 11 12 11 5");
pub const BEVEL: Icon = Icon("O 2 14 2 7 7 2 14 2 14 14|F 1.2 6.6 6.6 1.2 8.6 3.2 3.2 8.6");
pub const LOOP_CUT: Icon = Icon("O 1.5 3 14.5 3 14.5 13 1.5 13|F 7 0.5 9 0.5 9 15.5 7 15.5");
pub const KNIFE: Icon = Icon("T 1 15 9 4.5 11.5 7 8 12|F 9.8 3.8 13.5 0.5 15.5 2.5 12.2 6.2");
pub const SUBDIVIDE: Icon = Icon("O 2 2 14 2 14 14 2 14|L 8 2 8 14|L 2 8 14 8|D 8 8 1.8");
pub const BRIDGE: Icon = Icon("F 1 2 4 2 4 14 1 14|F 12 4 15 4 15 12 12 12|L 4 3.5 12 5.5|L 4 12.5 12 10.5");
pub const SUBTRACT: Icon = Icon("F 1 1 11 1 11 5 1 5|F 1 5 5 5 5 11 1 11|O 6.5 6.5 14.5 6.5 14.5 14.5 6.5 14.5");
pub const UNION: Icon = Icon("F 1 1 11 1 11 11 1 11|F 5 5 15 5 15 15 5 15");
pub const RADIAL: Icon = Icon("D 8 2.2 2|C 13 5.1 1.5|C 13 10.9 1.5|C 8 13.8 1.5|C 3 10.9 1.5|C 3 5.1 1.5|D 8 8 0.9");
pub const X_RAY: Icon = Icon("O 1.5 1.5 10.5 1.5 10.5 10.5 1.5 10.5|T 5.5 5.5 14.5 5.5 14.5 14.5 5.5 14.5");
pub const LOCK: Icon = Icon("T 3 7.5 13 7.5 13 14.5 3 14.5|L 5 7.5 5 4 6.5 2 9.5 2 11 4 11 7.5|D 8 11 1.2");
pub const CLIP: Icon = Icon("T 2 3 9 3 5.5 13 2 13|O 12.5 3 14.5 3 14.5 13 9 13|L 11.8 0 6.2 16");
pub const HULL: Icon =
    Icon("O 2 6 9 2 14 7 11 14 4 13|D 2 6 1.6|D 9 2 1.6|D 14 7 1.6|D 11 14 1.6|D 4 13 1.6|D 8 8.5 1.3");
pub const SPLIT: Icon =
    Icon("O 1.5 2 5.5 2 5.5 8.5 1.5 8.5|O 10.5 2 14.5 2 14.5 8.5 10.5 8.5|T 1.5 11 14.5 11 14.5 14.5 1.5 14.5");
pub const ATTACH: Icon = Icon("L 1 14.5 15 14.5|T 4.5 8 11.5 8 11.5 12.5 4.5 12.5|L 8 0.5 8 4|F 8 7 5 3 11 3");
pub const FLIP: Icon = Icon("L 1 8 15 8|L 5 8 5 3|F 5 0 8 4 2 4|L 11 8 11 13|F 11 16 8 12 14 12");
pub const MIRROR: Icon = Icon("L 8 0.5 8 15.5|F 5.8 3 5.8 13 0.5 13|O 10.5 3.5 15 12.5 10.5 12.5");
pub const DUPLICATE: Icon = Icon("T 5.5 5.5 14.5 5.5 14.5 14.5 5.5 14.5|L 3.5 10.5 1.5 10.5 1.5 1.5 10.5 1.5 10.5 3.5");
pub const MIRROR_DOWN: Icon = Icon("L 0.5 8 15.5 8|F 3 5.8 13 0.5 13 5.8|O 3.5 10.5 12.5 15 12.5 10.5");
pub const BRUSH: Icon = Icon("T 13.5 1 15 2.5 9 10 6 7|F 5 8.5 7.5 11 6 14 1 15 2.5 10.5");
pub const DROPPER: Icon = Icon("O 8.5 5 11 7.5 5 13.5 1.8 14.2 2.5 11|L 7 3.5 12.5 9|F 9 4 12.5 0.5 15.5 3.5 12 7");
pub const GRID: Icon = Icon("L 5 1 5 15|L 11 1 11 15|L 1 5 15 5|L 1 11 15 11");
pub const MAGNET: Icon = Icon(
    "L 3.5 2 3.5 9.5 5 12.5 8 13.8 11 12.5 12.5 9.5 12.5 2|F 1.5 1 5.5 1 5.5 5 1.5 5|F 10.5 1 14.5 1 14.5 5 10.5 5",
);
pub const QUAD: Icon = Icon("O 1.5 2.5 14.5 2.5 14.5 13.5 1.5 13.5|L 8 2.5 8 13.5|L 1.5 8 14.5 8");
pub const UNDO: Icon = Icon("L 4 6 10 6 13 7.2 14 9.5 13 11.8 10 13 6 13|F 1 6 6 2 6 10");
pub const REDO: Icon = Icon("L 12 6 6 6 3 7.2 2 9.5 3 11.8 6 13 10 13|F 15 6 10 10 10 2");
pub const PLUS: Icon = Icon("L 8 2.5 8 13.5|L 2.5 8 13.5 8");
pub const BIN: Icon = Icon("L 2 4 14 4|L 3.5 4 4.5 14.5 11.5 14.5 12.5 4|L 6 4 6 1.5 10 1.5 10 4");
pub const EYE: Icon = Icon("O 1 8 4 4.8 8 3.6 12 4.8 15 8 12 11.2 8 12.4 4 11.2|D 8 8 2.3");
pub const EYE_SHUT: Icon = Icon("L 1 7 4 10 8 11 12 10 15 7|L 4 10 3 13|L 8 11 8 14|L 12 10 13 13");
pub const OPENED: Icon = Icon("F 3.5 5.5 12.5 5.5 8 11.5");
pub const CLOSED: Icon = Icon("F 5.5 3.5 11.5 8 5.5 12.5");
pub const PIN: Icon = Icon("F 5.5 1.5 10.5 1.5 11 8.5 5 8.5|L 3 9 13 9|L 8 9 8 15.5");
pub const PLANE: Icon = Icon("T 3 5 13 1.5 13 11 3 14.5");
pub const GUN: Icon = Icon("C 8 8 4.8|D 8 8 1.4|L 8 0.5 8 4.5|L 8 11.5 8 15.5|L 0.5 8 4.5 8|L 11.5 8 15.5 8");
pub const FOLDER: Icon = Icon("T 1.5 5 14.5 5 14.5 13.5 1.5 13.5|L 1.5 5 1.5 2.5 6 2.5 8 5");
pub const FILE: Icon = Icon("O 3 1.5 9.5 1.5 13 5 13 14.5 3 14.5|L 9.5 1.5 9.5 5 13 5");
pub const TICK: Icon = Icon("L 2.5 8.5 6.5 12.5 13.5 3.5");
pub const NOTE: Icon = Icon("C 8 8 6.8|L 8 7 8 12|D 8 4.6 1");
pub const WARNING: Icon = Icon("T 8 1.5 15 14 1 14|L 8 6 8 10|D 8 12 0.9");
pub const ERROR: Icon = Icon("C 8 8 6.8|L 5.3 5.3 10.7 10.7|L 10.7 5.3 5.3 10.7");

impl Icon {
    pub fn of(severity: crate::report::Severity) -> Self {
        [NOTE, WARNING, ERROR][severity as usize]
    }

    /// Draws it `size` wide round `centre`.
    pub fn paint(self, painter: &Painter, centre: Pos2, size: f32, colour: Color32) {
        let corner = Rect::from_center_size(centre, vec2(size, size)).min;
        let scale = size / 16.0;
        let stroke = Stroke::new(1.25 * scale.max(1.0).sqrt(), colour);
        for (kind, numbers) in self.0.split('|').map(|part| part.split_at(1)) {
            let numbers: Vec<f32> = numbers.split(' ').filter_map(|number| number.parse().ok()).collect();
            let points: Vec<Pos2> = numbers.as_chunks().0.iter().map(|&[x, y]| corner + vec2(x, y) * scale).collect();
            painter.add(match kind {
                "L" => Shape::line(points, stroke),
                "O" => Shape::closed_line(points, stroke),
                "F" => Shape::convex_polygon(points, colour, Stroke::NONE),
                "T" => Shape::convex_polygon(points, colour.gamma_multiply(0.3), stroke),
                "C" => Shape::circle_stroke(points[0], numbers[2] * scale, stroke),
                _ => Shape::circle_filled(points[0], numbers[2] * scale, colour),
            });
        }
    }
}

/// The window's icon: a cube lit from above.
pub fn application() -> egui::IconData {
    const SIDE: u32 = 64;
    let image = image::RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let [x, y] = [x, y].map(|at| (at as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0);
        let slope = x.abs() / 3f32.sqrt();
        image::Rgba(match () {
            () if x.abs() > 0.82 || y.abs() + slope > 0.95 => [0; 4],
            () if y < -slope => [255, 190, 100, 255],
            () if x < 0.0 => [235, 140, 40, 255],
            () => [58, 104, 168, 255],
        })
    });
    egui::IconData { rgba: image.into_raw(), width: SIDE, height: SIDE }
}
