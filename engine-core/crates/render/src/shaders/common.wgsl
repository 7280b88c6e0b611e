// What every shader of the scene shares. Positions are relative to the eye, and colours are linear.

override HIGH_QUALITY: bool = false;

struct Frame {
    view_projection: mat4x4f,
    cascades: array<mat4x4f, 3>,
    shadow_texels: vec4f,
    view_axes: array<vec4f, 3>,
    towards_sun: vec4f,
    current_zone: vec4f,
    eye_in_grid: vec2f,
    inverse_far: f32,
    grid: f32,
    borders: f32,
    limits: f32,
    skirt: vec2f,
    reach: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var joint_rows: texture_2d<f32>;
@group(0) @binding(2) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;

const HORIZON = vec3f(0.66, 0.78, 0.90);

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
