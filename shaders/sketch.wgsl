// Lines of a set width on the screen, dots, and panes of glass.

struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) colour: vec4f,
    @location(3) width: f32,
    // How far each end is shifted on the screen.
    @location(4) shifts: vec4i,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
    // The pixels from the middle of a line, those from there to its edge, and 1. All are multiplied by the clip
    // position's w, so that dividing by the last undoes the perspective.
    @location(1) across: vec3f,
}

// Moves `point` along the line to the near plane, if it lies nearer than that.
fn clipped(point: vec4f, other: vec4f) -> vec4f {
    let inside = point.w - point.z;
    let other_inside = other.w - other.z;
    if inside < 0.0 && other_inside > 0.0 {
        return mix(point, other, inside / (inside - other_inside));
    }
    return point;
}

// Each line is one instance of a four-corner strip, with square ends.
@vertex
fn line(@builtin(vertex_index) corner: u32, stroke: Line, instance: Instance) -> Fragment {
    let lift = 0.001 + 0.0008 * stroke.width;
    let whole_start = to_clip(lifted(moved(instance, stroke.start), lift));
    let whole_end = to_clip(lifted(moved(instance, stroke.end), lift));
    let start = clipped(whole_start, whole_end);
    let end = clipped(whole_end, whole_start);
    let shifts = vec4f(stroke.shifts) * view.pixel_scale;
    let run = (end.xy / end.w - start.xy / start.w) * view.size / 2.0 + shifts.zw - shifts.xy;
    let along = select(vec2f(1.0, 0.0), normalize(run), dot(run, run) > 1e-6);

    let at_end = corner >= 2u;
    let half_width = stroke.width * view.pixel_scale / 2.0;
    let aside = select(-1.0, 1.0, corner % 2u == 1u) * (half_width + view.feather);
    let outward = select(-along, along, at_end) * half_width + vec2f(-along.y, along.x) * aside;
    let pixels = select(shifts.xy, shifts.zw, at_end) + outward;
    let clip = select(start, end, at_end);
    let across = vec3f(aside, half_width, 1.0) * clip.w;
    return Fragment(vec4f(clip.xy + pixels * 2.0 / view.size * clip.w, clip.zw), stroke.colour, across);
}

@vertex
fn pane(@location(0) position: vec3f, @location(1) colour: vec4f, instance: Instance) -> Fragment {
    return Fragment(to_clip(lifted(moved(instance, position), 0.0008)), colour, vec3f(0.0, 1.0, 1.0));
}

fn opacity(fragment: Fragment) -> f32 {
    let inside = (fragment.across.y - abs(fragment.across.x)) / fragment.across.z;
    return fragment.colour.a * select(1.0, saturate(inside + view.feather), view.feather > 0.0);
}

@fragment
fn plain(fragment: Fragment) -> @location(0) vec4f {
    return vec4f(fragment.colour.rgb, opacity(fragment));
}

@fragment
fn faint(fragment: Fragment) -> @location(0) vec4f {
    return vec4f(fragment.colour.rgb, opacity(fragment) * 0.22);
}
