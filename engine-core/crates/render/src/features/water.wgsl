// Water: clear where it is shallow, its own colour where it is deep, and a mirror of the sky at a slant.

// The depth of all that is solid.
@group(1) @binding(0) var solid_depth: texture_2d<f32>;
// The depth of the nearest water, if waters may overlap.
@group(1) @binding(1) var water_depth: texture_2d<f32>;

override MAY_OVERLAP: bool = false;
override FOLLOWS_COURSE: bool = false;

// A river carries its ripples for so many seconds, and then starts them again, or bends would stretch them without end.
const CARRYING_TIME: f32 = 3.0;

// `WaterInstance` describes the fields.
struct WaterInstance {
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    // The drift in XY, the clarity in Z and the ripples in W.
    @location(7) settings: vec4f,
    // The colour in RGB, and the speed along its course in A.
    @location(8) colour: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat, either) settings: vec4f,
    @location(3) @interpolate(flat, either) colour: vec3f,
    @location(4) current: vec2f,
}

@vertex
fn vertex_water(
    @location(0) own_position: vec3f,
    @location(1) own_normal: vec3f,
    @location(2) downstream: vec2f,
    instance: WaterInstance,
) -> Varyings {
    let rows = mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    let position = vec4f(own_position, 1.0) * rows;
    let normal = normalize(own_normal * cofactors_of(rows));
    let current = (vec4f(downstream.x, 0.0, downstream.y, 0.0) * rows).xz * instance.colour.a;
    let clip = frame.view_projection * vec4f(position, 1.0);
    return Varyings(clip, position, normal, instance.settings, instance.colour.rgb, current);
}

@fragment
fn fragment_water_depth() {}

fn solid_depth_at(pixel: vec2i) -> f32 {
    return textureLoad(solid_depth, clamp(pixel, vec2i(0), vec2i(textureDimensions(solid_depth)) - 1), 0).r;
}

// How far ahead of the eye the solid things behind a pixel are.
fn solid_ahead(pixel: vec2i) -> f32 {
    var value = textureLoad(solid_depth, pixel, 0).r;
    if HIGH_QUALITY {
        // At the edge of something in front, some samples of a pixel are water and its one depth is not.
        let rising = min(solid_depth_at(pixel + vec2i(1, -1)), solid_depth_at(pixel + vec2i(-1, 1)));
        let furthest = min(rising, min(solid_depth_at(pixel + 1), solid_depth_at(pixel - 1)));
        value = select(value, furthest, furthest < value * 0.98);
    }
    return depth_ahead(value);
}

// Layers of ripples drift against each other, and all move with the flow. Each span divides the period of
// `eye_in_grid`.
fn ripples_at(place: vec2f) -> vec4f {
    var sum = textureSample(noise, noise_sampler, place / 12.5 + frame.time * vec2f(0.013, 0.009))
        + textureSample(noise, noise_sampler, place.yx / 5.0 + frame.time * vec2f(-0.027, 0.019)).grba - 1.0;
    if HIGH_QUALITY {
        sum += textureSample(noise, noise_sampler, place / 50.0 + frame.time * vec2f(-0.005, 0.003)) - 0.5;
    }
    return sum;
}

// Two sets of ripples are carried half a period apart, and each is faded out when it starts again.
fn ripples_in_current(place: vec2f, current: vec2f) -> vec4f {
    let phase = fract(frame.time / CARRYING_TIME);
    let first = ripples_at(place - current * CARRYING_TIME * (phase - 0.5));
    let second = ripples_at(place + 7.3 - current * CARRYING_TIME * (fract(phase + 0.5) - 0.5));
    let share = abs(2.0 * phase - 1.0);
    return mix(first, second, share) / length(vec2f(share, 1.0 - share));
}

@fragment
fn fragment_water(point: Varyings) -> @location(0) vec4f {
    let drift = point.settings.xy;
    let clarity = point.settings.z;
    let choppiness = point.settings.w;
    let view = towards_eye(point.position);
    let level = normalize(point.normal) * select(-1.0, 1.0, dot(point.normal, view) > 0.0);
    let place = point.position.xz + frame.eye_in_grid - drift;
    var ripples: vec4f;
    if FOLLOWS_COURSE {
        ripples = ripples_in_current(place, point.current);
    } else {
        ripples = ripples_at(place);
    }
    let slope = vec3f(ripples.x, 0.0, ripples.y) * choppiness * 0.45;

    let forward = frame.view_axes[2].xyz;
    let thickness = min((solid_ahead(vec2i(point.clip.xy)) - dot(point.position, forward)) / -dot(view, forward), 1e4);
    let depth = thickness * dot(view, level);
    // Light goes down through the water before it comes back along the line of sight.
    let murk = 1.0 - exp(-1.5 * max(thickness + depth, 0.0) / clarity);
    let shallow = sqrt(point.colour * vec3f(0.3, 0.75, 0.3)) * sqrt(brightest(point.colour));
    let foam = saturate(1.0 - depth / 0.22) * saturate(ripples.a * 2.5 + 0.4) * saturate(choppiness * 1.5);
    let colour = mix(mix(shallow, point.colour * 0.3, 1.0 - exp(-1.5 * max(depth, 0.0) / clarity)), vec3f(0.9), foam);
    let opacity = max(murk, foam * 0.8);

    // Ripples that are smaller than a pixel blur the reflection instead.
    let pixel = frame.pixel_size.x + frame.pixel_size.y * length(point.position);
    let blur = saturate(pixel * 2.0);
    let roughness = 0.07 + choppiness * (0.06 + 0.25 * blur);
    var normal = normalize(level - slope);
    // No ripple can show the side that faces away, or mirror what is under the horizon.
    normal = normalize(normal + view * max(0.5 * dot(view, level) - dot(view, normal), 0.0));
    var light = shade(Surface(point.position, normal, level, colour, 0.0, roughness, vec2f(0.02, 1.0), 1.0));
    // Near the horizon the sun's path is so bright that it would burn white through any fog, so it levels off.
    let brightest_glint = mix(12.0, 1.6, blur);
    light.specular *= brightest_glint / length(vec2f(brightest_glint, brightest(light.specular)));

    let mirrored = dot(vec2f(0.02, 1.0), reflection_terms(saturate(dot(normal, view)), roughness));
    let alpha = max(1.0 - (1.0 - opacity) * (1.0 - mirrored), saturate(brightest(light.specular)));
    let seen = (light.diffuse * opacity + light.specular) / max(alpha, 1e-3);
    var shore = smoothstep(0.0, 0.06, depth);
    if MAY_OVERLAP {
        // The two passes agree only to within a small part of a pixel.
        let tolerance = max(fwidth(point.clip.z) * 0.05, point.clip.z * 2e-6);
        shore *= step(textureLoad(water_depth, vec2i(point.clip.xy), 0).r - tolerance, point.clip.z);
    }
    // The picture is blended as sRGB, in which a thin layer counts for too little.
    return vec4f(to_picture(through_fog(seen, point.position), point.clip.xy), mix(alpha, sqrt(alpha), 0.4) * shore);
}
