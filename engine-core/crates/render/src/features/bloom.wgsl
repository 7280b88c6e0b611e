// Bloom: what is brighter than white is blurred down a chain of halvings and back up, and laid over the picture.

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var source_sampler: sampler;

// Sunlit snow stays below this.
const THRESHOLD = 1.5;
// The picture's top step stands for all light from about here up.
const BRIGHTEST = 7.0;
const STRENGTH = 0.4;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn vertex_bloom(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = full_screen_corner(index);
    return Varyings(vec4f(corner, 0.0, 1.0), corner * vec2f(0.5, -0.5) + 0.5);
}

// The light past the threshold at a pixel of the picture. Undoing the tone curve finds that light again, which spares
// the scene a multisampled buffer of floats.
fn excess_at(pixel: vec2i) -> vec3f {
    let shown = to_linear(textureLoad(source, min(pixel, vec2i(textureDimensions(source)) - 1), 0).rgb);
    let peak = (1.0 - SHOULDER) * (1.0 - SHOULDER) / max(1.0 - brightest(shown), 1e-4) + 2.0 * SHOULDER - 1.0;
    // Squaring brings back some of the hue that the curve washed out.
    return shown * shown * max(min(peak, BRIGHTEST) - THRESHOLD, 0.0);
}

@fragment
fn fragment_bright(point: Varyings) -> @location(0) vec4f {
    let pixel = vec2i(point.clip.xy) * 2;
    let sum = excess_at(pixel) + excess_at(pixel + 1) + excess_at(pixel + vec2i(1, 0)) + excess_at(pixel + vec2i(0, 1));
    return vec4f(sum / 4.0, 1.0);
}

// The mean of four samples that lie some texels from a place.
fn blurred(place: vec2f, texels: f32) -> vec3f {
    let step = texels / vec2f(textureDimensions(source));
    let sum = textureSampleLevel(source, source_sampler, place + step, 0.0)
        + textureSampleLevel(source, source_sampler, place - step, 0.0)
        + textureSampleLevel(source, source_sampler, place + vec2f(step.x, -step.y), 0.0)
        + textureSampleLevel(source, source_sampler, place + vec2f(-step.x, step.y), 0.0);
    return sum.rgb / 4.0;
}

@fragment
fn fragment_down(point: Varyings) -> @location(0) vec4f {
    return vec4f(blurred(point.place, 0.9), 1.0);
}

// It is blended over the finer level.
@fragment
fn fragment_up(point: Varyings) -> @location(0) vec4f {
    return vec4f(blurred(point.place, 0.7), 0.65);
}

// The glow is blended towards its own hue at full brightness, so that it can never clip.
@fragment
fn fragment_glow(point: Varyings) -> @location(0) vec4f {
    let glow = textureSampleLevel(source, source_sampler, point.place, 0.0).rgb * STRENGTH;
    let peak = max(brightest(glow), 1e-6);
    let share = peak / (1.0 + peak);
    return vec4f(sqrt(glow / peak), mix(share, sqrt(share), 0.35) + (pixel_noise(point.clip.xy) - 0.5) / 260.0);
}
