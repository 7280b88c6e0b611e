// Sunlight, shadows and fog.

const SUN_LIGHT = vec3f(0.98, 0.89, 0.72);
const SKY_LIGHT = vec3f(0.36, 0.43, 0.55);
const BOUNCED_LIGHT = vec3f(0.27, 0.26, 0.21);
const HORIZON = vec3f(0.66, 0.78, 0.90);
const ZENITH = vec3f(0.13, 0.33, 0.74);
const BELOW_HORIZON = vec3f(0.36, 0.46, 0.58);

// The sky without its sun and clouds. Fog fades to it, so far things melt into what is behind them.
fn sky_gradient(direction: vec3f) -> vec3f {
    let level = 1.0 - abs(direction.y);
    return mix(select(BELOW_HORIZON, ZENITH, direction.y > 0.0), HORIZON, level * level * level * level);
}

// How much of the sun reaches a point, from the nearest cascade that covers it.
fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    for (var index = 0; index < 3; index++) {
        let lifted = position + (normal * 1.2 + frame.towards_sun.xyz * 0.8) * frame.shadow_texels[index];
        let seen = (frame.cascades[index] * vec4f(lifted, 1.0)).xyz;
        let from_centre = max(abs(seen.x), abs(seen.y));
        if from_centre < 0.99 && seen.z < 1.0 {
            let at = seen.xy * vec2f(0.5, -0.5) + 0.5;
            let step = 0.6 / vec2f(textureDimensions(shadow_maps));
            let lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, at + step, index, seen.z)
                + textureSampleCompareLevel(shadow_maps, shadow_sampler, at - step, index, seen.z)
                + textureSampleCompareLevel(shadow_maps, shadow_sampler, at + vec2f(step.x, -step.y), index, seen.z)
                + textureSampleCompareLevel(shadow_maps, shadow_sampler, at + vec2f(-step.x, step.y), index, seen.z);
            return mix(lit / 4.0, 1.0, smoothstep(0.8, 0.99, from_centre) * f32(index == 2));
        }
    }
    return 1.0;
}

// The light on a surface that gets this share of the sun.
fn daylight(normal: vec3f, sun: f32) -> vec3f {
    return mix(BOUNCED_LIGHT, SKY_LIGHT, normal.y * 0.5 + 0.5) + SUN_LIGHT * sun;
}

fn light_at(position: vec3f, normal: vec3f) -> vec3f {
    var sun = saturate(dot(normal, frame.towards_sun.xyz));
    if HIGH_QUALITY && sun > 0.0 {
        sun *= sun_visibility(position, normal);
    }
    return daylight(normal, sun);
}

// How much of a colour the fog replaces, from 0 to 1.
fn fog_at(distance: f32) -> f32 {
    let share = saturate(distance * frame.inverse_far);
    return share * (0.7 + 0.3 * share * share);
}

// Fogs a linear colour, and gives it as sRGB.
fn through_fog(colour: vec3f, direction: vec3f, distance: f32) -> vec3f {
    return to_srgb(mix(colour, sky_gradient(direction), fog_at(distance)));
}
