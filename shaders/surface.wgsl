// Polygons, in every mode. Colours stay gamma-encoded throughout, as in the game.

// The values of `Mode`.
const TEXTURED = 0u;
const CHUNKS = 1u;
const NORMALS = 2u;
const GAME = 3u;
const ERRORS = 4u;

const EVERY_CHUNK = 0xffffffffu;

@group(1) @binding(0) var pictures: texture_2d_array<f32>;
@group(1) @binding(1) var nearest: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // Alpha is 1 where light falls on it.
    @location(3) colour: vec4f,
    @location(4) shape_colour: vec4f,
    @location(5) layer: u32,
    @location(6) chunk: u32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) colour: vec4f,
    @location(3) @interpolate(flat) layer: u32,
    @location(4) @interpolate(flat) hovered: f32,
}

fn fragment_at(position: vec3f, vertex: Vertex, instance: Instance) -> Fragment {
    var colour = vertex.colour;
    if view.style == CHUNKS {
        colour = vertex.shape_colour;
    } else if view.style == NORMALS {
        colour = vec4f(0.47, 0.58, 0.74, 1.0);
    }
    let hovered = instance.submodel == view.hovered.x && (view.hovered.y == EVERY_CHUNK || view.hovered.y == vertex.chunk);
    return Fragment(to_clip(position), vertex.uv, turned(instance, vertex.normal), colour, vertex.layer, f32(hovered));
}

@vertex
fn in_place(vertex: Vertex, instance: Instance) -> Fragment {
    return fragment_at(moved(instance, vertex.position), vertex, instance);
}

// Puts the polygon a little further from the eye, so that it loses the depth test to any polygon in the same plane.
@vertex
fn set_back(vertex: Vertex, instance: Instance) -> Fragment {
    let position = moved(instance, vertex.position);
    return fragment_at(position + away_from_eye(position) * view.slack, vertex, instance);
}

fn paint(fragment: Fragment) -> vec3f {
    let texel = textureSampleLevel(pictures, nearest, fragment.uv, fragment.layer, 0.0);
    if view.style == CHUNKS || view.style == NORMALS {
        return fragment.colour.rgb;
    }
    if texel.a < 0.5 {
        discard;
    }
    return texel.rgb * fragment.colour.rgb;
}

// Lamps that move with the camera, so that no two faces of a box look alike.
fn studio_light(normal: vec3f) -> f32 {
    let key = normalize(view.up * 0.75 - view.right * 0.45 - view.forward * 0.6);
    let fill = normalize(view.right * 0.8 - view.up * 0.25 - view.forward * 0.5);
    return 0.42 + 0.62 * max(dot(normal, key), 0.0) + 0.24 * max(dot(normal, fill), 0.0);
}

fn engine_light(normal: vec3f) -> f32 {
    return clamp(0.25 - 0.75 * dot(normal, view.forward), 0.0, 1.0);
}

fn shaded(fragment: Fragment) -> vec3f {
    let light = select(studio_light(fragment.normal), engine_light(fragment.normal), view.style >= GAME);
    var colour = paint(fragment) * mix(1.0, light, fragment.colour.a);
    if view.style == ERRORS {
        // The robot is grey in this mode, so that red marks only wrong pixels.
        colour = vec3f(0.18 + 0.3 * dot(colour, vec3f(0.3, 0.59, 0.11)) + 0.25 * light);
    }
    return mix(colour, vec3f(1.0, 0.9, 0.75), 0.16 * fragment.hovered);
}

@fragment
fn front(fragment: Fragment) -> @location(0) vec4f {
    return vec4f(shaded(fragment), 1.0);
}

@fragment
fn glass(fragment: Fragment) -> @location(0) vec4f {
    return vec4f(shaded(fragment), 0.45);
}

@fragment
fn back(fragment: Fragment) -> @location(0) vec4f {
    let dim = mix(paint(fragment) * 0.3, vec3f(0.4, 0.1, 0.14), 0.5);
    let colour = select(dim, vec3f(0.95, 0.2, 0.25), view.style == NORMALS);
    return vec4f(colour * studio_light(-fragment.normal), 1.0);
}

@fragment
fn wrong(fragment: Fragment) -> @location(0) vec4f {
    _ = paint(fragment);
    return vec4f(1.0, 0.0, 0.0, 1.0);
}
