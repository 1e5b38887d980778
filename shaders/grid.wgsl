// The grid and the two axes that lie in it.

const REACH = 3.0;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
}

fn centre() -> vec2f {
    return vec2f(dot(view.focus, view.grid_across), dot(view.focus, view.grid_along));
}

@vertex
fn sheet(@builtin(vertex_index) corner: u32) -> Fragment {
    let place = centre() + (vec2f(f32(corner % 2u), f32(corner / 2u)) * 2.0 - 1.0) * view.distance * REACH;
    return Fragment(to_clip(lifted(view.grid_across * place.x + view.grid_along * place.y, -0.0005)), place);
}

// The share of the pixel that is covered by grid lines `step` apart. Lines fade out before they get too close together.
fn ruling(place: vec2f, pixel: vec2f, step: f32) -> f32 {
    let gap = abs(fract(place / step + 0.5) - 0.5) * step / pixel;
    let cover = (1.0 - min(gap, vec2f(1.0))) * smoothstep(vec2f(3.0), vec2f(14.0), step / pixel);
    return max(cover.x, cover.y);
}

fn axis_colour(axis: vec3f) -> vec3f {
    return mat3x3f(vec3f(0.89, 0.33, 0.36), vec3f(0.47, 0.77, 0.3), vec3f(0.3, 0.55, 0.95)) * axis;
}

@fragment
fn rule(fragment: Fragment) -> @location(0) vec4f {
    let place = fragment.place;
    let pixel = fwidth(place) * view.pixel_scale;
    let fine = 0.07 * ruling(place, pixel, view.grid_step);
    let coarse = 0.13 * ruling(place, pixel, view.grid_step * 4.0);
    var colour = vec4f(0.8, 0.85, 0.95, max(fine, coarse));
    let on_axis = 1.0 - min(abs(place) / (1.3 * pixel), vec2f(1.0));
    colour = mix(colour, vec4f(axis_colour(view.grid_along), 0.65), on_axis.x);
    colour = mix(colour, vec4f(axis_colour(view.grid_across), 0.65), on_axis.y);
    let fade = 1.0 - smoothstep(0.15, 1.0, length(place - centre()) / (view.distance * REACH));
    // Most of the sheet lies between lines, and blending nothing there would cost as much as blending something.
    if colour.a * fade < 0.5 / 255.0 {
        discard;
    }
    return vec4f(colour.rgb, colour.a * fade);
}
