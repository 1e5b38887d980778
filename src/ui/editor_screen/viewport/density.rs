//! The overlay that shows how dense and how stretched each polygon's texels are, and the marks for unwrapping.

use glam::{DAffine3, DVec3, Vec3};

use crate::edit::State;
use crate::edit::paint::{Face, UnwrapMarks, faces_of, mean_density};
use crate::geometry::polygon;
use crate::render::Sketch;

/// Texels that are this many times longer than wide count as stretched.
const STRETCHED: f64 = 1.5;
const SPARSE: Vec3 = Vec3::new(40.0, 100.0, 255.0);
const EVEN: Vec3 = Vec3::new(235.0, 235.0, 235.0);
const DENSE: Vec3 = Vec3::new(235.0, 50.0, 30.0);

pub fn draw(state: &State, motions: &[DAffine3], marks: &UnwrapMarks, sketch: &mut Sketch) {
    if state.is_dense() {
        return;
    }
    let faces: Vec<Face> = faces_of(&state.robot).filter(|face| !state.hidden.contains(&face.at)).collect();
    let mean = mean_density(faces.iter()).unwrap_or(1.0);
    for face in &faces {
        let posed = |corner: &DVec3| motions[face.at.part.index()].transform_point3(*corner);
        let outline: Vec<DVec3> = face.outline.iter().map(posed).collect();
        let middle = polygon::centre(&outline);
        if face.covers_texels() {
            // Half the mean density is wholly blue, and twice the mean wholly red.
            let doublings = (face.density() / mean).log2().clamp(-1.0, 1.0) as f32;
            let colour = EVEN.lerp(if doublings < 0.0 { SPARSE } else { DENSE }, doublings.abs());
            sketch.pane(&outline, colour.extend(150.0).as_u8vec4().to_array());
            if face.stretch() > STRETCHED {
                outline.iter().for_each(|&corner| sketch.line(middle, corner, [20, 20, 20, 220], 1.2));
            }
        }
        if marks.favours(face) {
            sketch.dot(middle, [255, 220, 40, 255], 9.0);
        }
        for ((from, to), (a, b)) in polygon::edges(&face.outline).zip(polygon::edges(&outline)) {
            if marks.is_seam(from, to) {
                sketch.line(a, b, [255, 220, 40, 255], 3.0);
            }
        }
    }
}
