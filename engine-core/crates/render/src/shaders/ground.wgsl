// A zone's ground, and the guides on it: the grid, zone borders and tints.
// Guides are painted by the ground's own pixels, so they follow any terrain.

struct Ground {
    // Lush grass, dry grass, sand and rock.
    tints: array<vec4f, 4>,
    // From a place on the zone to a texture: scale, then offset. Two are of grain, and four are painted.
    layers: array<vec4f, 6>,
    // The heights of no red and of full red.
    height_range: vec2f,
    cells: vec2f,
}

// A ground that has a model binds only the first two.
@group(1) @binding(0) var normals_and_limits: texture_2d<f32>;
@group(1) @binding(1) var walkability: texture_2d<f32>;
@group(1) @binding(2) var<uniform> ground: Ground;
@group(1) @binding(3) var heights: texture_2d<u32>;
@group(1) @binding(4) var paint_shares: texture_2d<f32>;
@group(1) @binding(5) var grain_texture: texture_2d<f32>;
@group(1) @binding(6) var first_paint: texture_2d<f32>;
@group(1) @binding(7) var second_paint: texture_2d<f32>;
@group(1) @binding(8) var third_paint: texture_2d<f32>;
@group(1) @binding(9) var fourth_paint: texture_2d<f32>;
@group(1) @binding(10) var clamping: sampler;
@group(1) @binding(11) var repeating: sampler;

// The tints are sRGB, since they go over the finished colour and so show by night too.
const BLOCKED = vec3f(0.95, 0.12, 0.1);
const WALKABLE = vec3f(0.0, 0.45, 1.0);
const UNREACHABLE = vec3f(0.14, 0.09, 0.22);
const BORDER = vec3f(0.85, 0.9, 1.0);
const CURRENT_BORDER = vec3f(1.0, 0.72, 0.1);

// `pixel` is how much ground one pixel covers. Lines fade out before they crowd together.
fn grid_lines(at: vec2f, pixel: vec2f, spacing: f32) -> f32 {
    let away = abs(fract(at / spacing + 0.5) - 0.5) * spacing / pixel;
    return saturate(1.0 - min(away.x, away.y)) * saturate(1.0 - 7.0 * max(pixel.x, pixel.y) / spacing);
}

fn pixels_from_edge(at: vec3f, pixel: vec2f, corners: vec4f) -> f32 {
    // On a crest seen edge-on one pixel spans so much ground that it would touch a distant border.
    let inside = min(at.xz - corners.xy, corners.zw - at.xz) / min(pixel, vec2f(length(at) * 0.015 + 0.5));
    return abs(min(inside.x, inside.y));
}

fn with_ground_lines(colour: vec3f, at: vec3f, footprint: vec4f) -> vec3f {
    let pixel = max(fwidth(at.xz), vec2f(1e-6));
    let in_grid = at.xz + frame.eye_in_grid;
    let lines = max(max(grid_lines(in_grid, pixel, 1.0) * 0.5, grid_lines(in_grid, pixel, 10.0) * 0.8), grid_lines(in_grid, pixel, 100.0));
    // The lines darken bright ground, and lighten dark ground.
    var result = mix(colour, select(colour * 0.58, colour + 0.04, brightest(colour) < 0.05), lines * frame.shows_grid);
    // The borders of a thousand zones must not hide what is on them.
    let boldness = clamp((footprint.z - footprint.x) / pixel.x / 120.0, 0.12, 0.5);
    // At night they would outshine all else.
    let dimming = saturate(0.15 + brightest(colour) * 5.0);
    result = mix(result, BORDER * dimming, saturate(1.3 - pixels_from_edge(at, pixel, footprint)) * boldness * frame.shows_borders);
    let has_current = f32(frame.current_zone.z > frame.current_zone.x);
    return mix(result, CURRENT_BORDER * dimming, saturate(1.8 - pixels_from_edge(at, pixel, frame.current_zone)) * has_current * frame.shows_borders);
}

// The texture coordinates of a place on the zone. The outermost pixels' centres lie on the zone's edges.
fn on_image(place: vec2f, size: vec2u) -> vec2f {
    return (place * vec2f(size - 1u) + 0.5) / vec2f(size);
}

fn nearest_pixel(place: vec2f, size: vec2u) -> vec2u {
    return vec2u(saturate(place) * vec2f(size - 1u) + 0.5);
}

// Tints by the limits and the walkability of the nearest pixel, as the player's movement reads them.
// Blocked ground is striped, so that it does not rest on colour alone.
fn with_ground_tint(colour: vec3f, place: vec2f, screen: vec2f) -> vec3f {
    let is_blocked = textureLoad(normals_and_limits, nearest_pixel(place, textureDimensions(normals_and_limits)), 0).a;
    let is_walkable = textureLoad(walkability, nearest_pixel(place, textureDimensions(walkability)), 0).r;
    let stripe = step(0.5, fract((screen.x + screen.y) / 10.0));
    let tinted = mix(colour, mix(UNREACHABLE, WALKABLE, is_walkable), mix(0.6, 0.45, is_walkable) * frame.shows_walkability);
    return mix(tinted, BLOCKED, is_blocked * (0.42 + 0.2 * stripe) * frame.shows_limits);
}
