// What every shader knows about the view. This file is put before each of the others, and must match `Uniforms` in
// `renderer.rs`.

struct View {
    clip_from_model: mat4x4f,
    eye: vec3f,
    parallel: u32,
    forward: vec3f,
    style: u32,
    right: vec3f,
    // Pixels to one unit of line width.
    pixel_scale: f32,
    up: vec3f,
    // How much nearer than the painted polygon another must be to make a pixel wrong.
    slack: f32,
    focus: vec3f,
    distance: f32,
    size: vec2f,
    // The submodel and the chunk that the pointer is over.
    hovered: vec2u,
    grid_across: vec3f,
    grid_step: f32,
    grid_along: vec3f,
    // How many pixels a line fades out over beyond its edge. It is 0 where several samples smooth the edge.
    feather: f32,
}

@group(0) @binding(0) var<uniform> view: View;

fn away_from_eye(position: vec3f) -> vec3f {
    return select(normalize(position - view.eye), view.forward, view.parallel != 0u);
}

// Moves a point towards the eye by a share of its distance, which keeps its place in the picture.
fn lifted(position: vec3f, share: f32) -> vec3f {
    let distance = select(length(position - view.eye), view.distance, view.parallel != 0u);
    return position - away_from_eye(position) * distance * share;
}

fn to_clip(position: vec3f) -> vec4f {
    return view.clip_from_model * vec4f(position, 1.0);
}

// The motion of one submodel.
struct Instance {
    @location(8) x_axis: vec3f,
    @location(9) y_axis: vec3f,
    @location(10) z_axis: vec3f,
    @location(11) translation: vec3f,
    @location(12) submodel: u32,
}

fn turned(instance: Instance, vector: vec3f) -> vec3f {
    return mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis) * vector;
}

fn moved(instance: Instance, position: vec3f) -> vec3f {
    return turned(instance, position) + instance.translation;
}
