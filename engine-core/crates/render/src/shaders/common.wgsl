// What every shader starts with. Positions are relative to the eye, and colours are linear.

override HIGH_QUALITY: bool = false;

struct Frame {
    view_projection: mat4x4f,
    // The projection into each shadow map.
    cascades: array<mat4x4f, 3>,
    // How wide a texel of each shadow map is in the world.
    shadow_texels: vec4f,
    // The camera's right, up and forward, scaled so that they add up to a corner of the picture.
    view_axes: array<vec4f, 3>,
    towards_sun: vec4f,
    // The corners of the zone whose border stands out, or zero.
    current_zone: vec4f,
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
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var joint_rows: texture_2d<f32>;
@group(0) @binding(2) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;

fn to_linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

// Square roots fit the sRGB curve to within one step, and cost a software driver far less than pow does.
fn to_srgb(light: vec3f) -> vec3f {
    let clamped = saturate(light);
    let root = sqrt(clamped);
    let curve = 0.8111 * root + 0.3165 * sqrt(root) - 0.0468 * clamped - 0.0807;
    return select(curve, clamped * 12.92, clamped <= vec3f(0.0031308));
}

// The corners of one triangle that covers the whole picture, in clip space.
fn full_screen_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}
