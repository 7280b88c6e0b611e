// What every shader starts with. Positions are relative to the eye, and colours are linear.

// `Shading` in phase.rs describes these.
override HIGH_QUALITY: bool = false;
override VIEW_MODE: u32 = 0u;
override LAMPS: bool = false;
override PANORAMA: bool = false;
override FOG: bool = false;
override OCCLUSION: bool = false;

// The values of VIEW_MODE, in the order of `ViewMode`. Those from WIREFRAME on are diagrams.
const LIT = 0u;
const LIGHTING_ONLY = 1u;
const UNLIT = 2u;
const WIREFRAME = 3u;
const COLLIDERS = 4u;
const LEVEL_OF_DETAIL = 5u;

const PI = 3.14159265;
const ROW_TEXTURE_WIDTH = 2048u;

// `Lighting` and `Sky` in the level crate describe most of these. Every light is already multiplied by the exposure.
struct Environment {
    towards_sun: vec3f,
    open_air: f32,
    towards_light: vec3f,
    exposure: f32,
    light: vec3f,
    clouds: f32,
    zenith: vec3f,
    fog_density: f32,
    horizon: vec3f,
    ground_fog_density: f32,
    below: vec3f,
    // Counted from the eye.
    fog_height: f32,
    glow: vec3f,
    // How far the stars have come out, from 0 to 1.
    stars: f32,
    from_above: vec3f,
    panorama_share: f32,
    from_below: vec3f,
    // The level of the panorama that a perfect mirror shows.
    mirror_level: f32,
    cloud_light: vec3f,
    fog_tint: vec3f,
    panorama_tint: vec3f,
    wind: vec2f,
    // The cosine and the sine of the panorama's turn.
    panorama_turn: vec2f,
    // How far the wind has carried the clouds over their texture.
    cloud_drift: vec2f,
    irradiance: array<vec4f, 9>,
}

struct LampFrame {
    // A depth's slice of clusters is X plus Y times its logarithm.
    slicing: vec2f,
    // How many of `frame_rows` the lamps take.
    rows: u32,
    // For each lamp that has shadows: its radius, and how far those have faded in.
    shadows: array<vec4f, 12>,
}

struct Frame {
    view_projection: mat4x4f,
    // The projection into each shadow map.
    cascades: array<mat4x4f, 3>,
    // How wide a texel of each shadow map is in the world.
    shadow_texels: vec4f,
    // The camera's right, up and forward, scaled so that they add up to a corner of the picture.
    view_axes: array<vec4f, 3>,
    // The corners of the zone whose border stands out, or zero.
    current_zone: vec4f,
    // A value of the depth buffer lies (X + Y * value) / (Z + W * value) ahead of the eye.
    depth_terms: vec4f,
    // Where the eye is in a world that repeats after 1,000 units.
    eye_in_grid: vec2f,
    // One over the distance at which fog hides everything, or 0 for no fog.
    inverse_far: f32,
    // Each field that starts with `shows` is 0 or 1.
    shows_grid: f32,
    shows_borders: f32,
    shows_limits: f32,
    // How deep the skirt of a terrain chunk is at the eye, and how much deeper for each unit of distance.
    skirt_depth: vec2f,
    shows_walkability: f32,
    // In seconds. It starts again after 1,000, so a wave with a frequency of three decimals has no jump.
    time: f32,
    // How high a pixel is in the world at the eye, and how much higher for each unit ahead.
    pixel_size: vec2f,
    picture_size: vec2f,
    // It is 1 in a view with no perspective.
    is_parallel: f32,
    eye_height: f32,
    // The height from one contour line to the next, or 0 for none.
    contour_interval: f32,
    shows_slopes: f32,
    environment: Environment,
    lamps: LampFrame,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// Three rows for each lamp, and then the poses. They share a texture, since OpenGL has room for only 16 in all.
@group(0) @binding(1) var frame_rows: texture_2d<f32>;
@group(0) @binding(2) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(3) var lamp_shadows: texture_depth_2d;
@group(0) @binding(4) var shadow_sampler: sampler_comparison;
@group(0) @binding(5) var clusters: texture_2d<u32>;
@group(0) @binding(6) var panorama: texture_2d<f32>;
// It repeats from left to right only.
@group(0) @binding(7) var panorama_sampler: sampler;
@group(0) @binding(8) var screen_occlusion: texture_2d<f32>;
// The slope of ripples in red and green, and two cloud patterns in blue and alpha.
@group(0) @binding(9) var noise: texture_2d<f32>;
@group(0) @binding(10) var noise_sampler: sampler;

// Where an entry of a list is in a texture that holds it row by row.
fn place_of_row(index: u32) -> vec2u {
    return vec2u(index % ROW_TEXTURE_WIDTH, index / ROW_TEXTURE_WIDTH);
}

// A cubic fits the sRGB curve to within 0.002, and costs a software driver far less than pow does.
fn to_linear(srgb: vec3f) -> vec3f {
    return srgb * (srgb * (srgb * 0.305306 + 0.682171) + 0.012523);
}

// Square roots fit the sRGB curve to within one step, and also spare a pow.
fn to_srgb(light: vec3f) -> vec3f {
    let clamped = saturate(light);
    let root = sqrt(clamped);
    let curve = 0.8111 * root + 0.3165 * sqrt(root) - 0.0468 * clamped - 0.0807;
    return select(curve, clamped * 12.92, clamped <= vec3f(0.0031308));
}

fn brightest(colour: vec3f) -> f32 {
    return max(colour.r, max(colour.g, colour.b));
}

// What normals are multiplied by under a matrix. Unlike that, it keeps them square to the surface under uneven scale.
fn cofactors_of(rows: mat3x4f) -> mat3x3f {
    let x = rows[0].xyz;
    let y = rows[1].xyz;
    let z = rows[2].xyz;
    return mat3x3f(cross(y, z), cross(z, x), cross(x, y));
}

// The tone curve leaves light alone up to here.
const SHOULDER = 0.76;

// The shoulder of Khronos's PBR Neutral curve. Its toe is left out, since that would blacken a night.
fn tone_curve(light: vec3f) -> vec3f {
    let peak = max(brightest(light), SHOULDER);
    // The peak becomes 1 - (1 - SHOULDER)^2 / span, and the colour pales. This is that, with only one division.
    let span = peak + 1.0 - 2.0 * SHOULDER;
    let paling = 0.15 * (peak - SHOULDER) * (peak - SHOULDER);
    let scale = (span - (1.0 - SHOULDER) * (1.0 - SHOULDER)) / (span * peak * (span + paling));
    return light * (span * scale) + peak * paling * scale;
}

// A number from 0 to 1 for each pixel, which is evenly spread among any few neighbours.
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.98292 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// A number from 0 to 1 for each cell of a grid.
fn cell_hash(cell: vec2i) -> f32 {
    let bits = bitcast<vec2u>(cell);
    var mixed = (bits.x * 1597334677u) ^ (bits.y * 3812015801u);
    mixed = (mixed ^ (mixed >> 15u)) * 2246822519u;
    return f32(mixed >> 8u) / 16777216.0;
}

// Half a step of noise hides the bands of a smooth gradient.
fn dithered(srgb: vec3f, pixel: vec2f) -> vec3f {
    return srgb + (pixel_noise(pixel) - 0.5) / 260.0;
}

// How far ahead of the eye a value of the depth buffer is.
fn depth_ahead(value: f32) -> f32 {
    let terms = frame.depth_terms;
    return (terms.x + terms.y * value) / max(terms.z + terms.w * value, 1e-9);
}

// The corners of one triangle that covers the whole picture, in clip space.
fn full_screen_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}

@vertex
fn vertex_full_screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(full_screen_corner(index), 0.0, 1.0);
}
