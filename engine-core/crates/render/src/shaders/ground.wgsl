// A zone's ground, and the guides on it: the grid, zone borders and tints.
// Guides are painted by the ground's own pixels, so they follow any terrain.

// One material on one zone.
struct Layer {
    // Where the zone's origin lies in the texture, and how far one unit leads in that.
    placing: vec4f,
    // Its colour is multiplied by the one tint or the other, in broad patches.
    first_tint: vec3f,
    // Its layer in the array textures.
    index: f32,
    second_tint: vec3f,
    // How far a patch of it may be shifted in the texture.
    shift: f32,
}

// The limits of a rule on the slope, the altitude and the height above the zone's centre.
struct Bands {
    least: vec4f,
    most: vec4f,
}

const FIRST_RULE_LAYER = 40u;

// A zone's origin is its corner of least X and Z, at the height of its centre.
struct Ground {
    // Lush grass, dry grass, sand and rock.
    tints: array<vec4f, 4>,
    // The placing of the grain: close up, as patches, and as the broadest patches.
    grains: array<vec4f, 3>,
    // The heights of no red and of full red.
    height_range: vec2f,
    cells: vec2f,
    size: vec2f,
    // The size of one page of `paint_pages`, and how many of those hold shares. The next holds the tint.
    page_size: vec2f,
    centre_height: f32,
    pages: u32,
    rule_count: u32,
    // The height that a cut-away digs it down to.
    dug_to: f32,
    rules: array<Bands, 8>,
    // Four for each page, and then one for each rule.
    layers: array<Layer, 48>,
}

// A ground that has a model binds only the first two.
@group(1) @binding(0) var normals_and_limits: texture_2d<f32>;
@group(1) @binding(1) var walkability: texture_2d<f32>;
@group(1) @binding(2) var<uniform> ground: Ground;
@group(1) @binding(3) var heights: texture_2d<u32>;
@group(1) @binding(4) var holes: texture_2d<f32>;
@group(1) @binding(5) var paint_pages: texture_2d<f32>;
@group(1) @binding(6) var grain_texture: texture_2d<f32>;
// Colour with height, and normal with roughness.
@group(1) @binding(7) var ground_colours: texture_2d_array<f32>;
@group(1) @binding(8) var ground_reliefs: texture_2d_array<f32>;
@group(1) @binding(9) var clamping: sampler;
@group(1) @binding(10) var repeating: sampler;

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
    let finer = max(grid_lines(in_grid, pixel, 1.0) * 0.5, grid_lines(in_grid, pixel, 10.0) * 0.8);
    let lines = max(finer, grid_lines(in_grid, pixel, 100.0));
    // The lines darken bright ground, and lighten dark ground.
    var result = mix(colour, select(colour * 0.58, colour + 0.04, brightest(colour) < 0.05), lines * frame.shows_grid);
    // The borders of a thousand zones must not hide what is on them.
    let boldness = clamp((footprint.z - footprint.x) / pixel.x / 120.0, 0.12, 0.5);
    // At night they would outshine all else.
    let dimming = saturate(0.15 + brightest(colour) * 5.0);
    let on_border = saturate(1.3 - pixels_from_edge(at, pixel, footprint)) * boldness;
    result = mix(result, BORDER * dimming, on_border * frame.shows_borders);
    let has_current = f32(frame.current_zone.z > frame.current_zone.x);
    let on_current = saturate(1.8 - pixels_from_edge(at, pixel, frame.current_zone)) * has_current;
    return mix(result, CURRENT_BORDER * dimming, on_current * frame.shows_borders);
}

// The texture coordinates of a place on the zone. The outermost pixels' centres lie on the zone's edges.
fn on_image(place: vec2f, size: vec2u) -> vec2f {
    return (place * vec2f(size - 1u) + 0.5) / vec2f(size);
}

fn nearest_pixel(place: vec2f, size: vec2u) -> vec2u {
    return vec2u(saturate(place) * vec2f(size - 1u) + 0.5);
}

// Green where it is level, yellow at 30 degrees, orange up to the 50 that the player can climb, and purple beyond.
fn slope_colour(normal: vec3f) -> vec3f {
    let angle = degrees(acos(clamp(normal.y, -1.0, 1.0)));
    let gentle = mix(vec3f(0.2, 0.7, 0.35), vec3f(0.95, 0.88, 0.2), saturate(angle / 30.0));
    let climbable = mix(gentle, vec3f(0.95, 0.42, 0.1), saturate(angle / 20.0 - 1.5));
    return mix(climbable, vec3f(0.5, 0.08, 0.55), saturate(angle - 49.5));
}

// How far a pixel is on a contour line. Every fifth is bolder, and they fade out before they crowd together.
fn contour_lines(at: vec3f) -> f32 {
    // The offset keeps level ground at a round height from being one great line.
    let steps = (at.y + frame.eye_height + 0.02) / max(frame.contour_interval, 1e-6);
    let pixel = max(fwidth(steps), 1e-5);
    let away = abs(fract(vec2f(steps, steps / 5.0) + 0.5) - 0.5) * vec2f(1.0, 5.0) / pixel;
    let lines = saturate(vec2f(1.0, 1.4) - away) * saturate(1.3 - pixel * vec2f(4.0, 0.8)) * vec2f(0.6, 0.85);
    return max(lines.x, lines.y) * f32(frame.contour_interval > 0.0);
}

// Tints by the limits and the walkability of the nearest pixel, as the player's movement reads them.
// Blocked ground is striped, so that it does not rest on colour alone.
fn with_ground_tint(lit: vec3f, at: vec3f, normal: vec3f, place: vec2f, screen: vec2f) -> vec3f {
    let by_slope = mix(lit, slope_colour(normal) * (0.55 + 0.6 * brightest(lit)), 0.75 * frame.shows_slopes);
    let colour = mix(by_slope, select(by_slope * 0.2, by_slope + 0.5, brightest(by_slope) < 0.25), contour_lines(at));
    let is_blocked = textureLoad(normals_and_limits, nearest_pixel(place, textureDimensions(normals_and_limits)), 0).a;
    let is_walkable = textureLoad(walkability, nearest_pixel(place, textureDimensions(walkability)), 0).r;
    let stripe = step(0.5, fract((screen.x + screen.y) / 10.0));
    let strength = mix(0.6, 0.45, is_walkable) * frame.shows_walkability;
    let tinted = mix(colour, mix(UNREACHABLE, WALKABLE, is_walkable), strength);
    return mix(tinted, BLOCKED, is_blocked * (0.42 + 0.2 * stripe) * frame.shows_limits);
}
