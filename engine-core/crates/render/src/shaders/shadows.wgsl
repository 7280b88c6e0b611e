// Looks up the shadows of the sun and of lamps.

// How much of one cascade's light reaches a place in it.
fn cascade_visibility(index: i32, seen: vec3f) -> f32 {
    let at = seen.xy * vec2f(0.5, -0.5) + 0.5;
    let step = 0.6 / vec2f(textureDimensions(shadow_maps));
    // The map holds 16 bits.
    let depth = seen.z - 1.0 / 65535.0;
    let lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, at + step, index, depth)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, at - step, index, depth)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, at + vec2f(step.x, -step.y), index, depth)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, at + vec2f(-step.x, step.y), index, depth);
    return lit / 4.0;
}

// A point in a cascade, lifted off its surface so that this does not shadow itself.
fn in_cascade(index: i32, position: vec3f, lift: vec3f) -> vec3f {
    return (frame.cascades[index] * vec4f(position + lift * frame.shadow_texels[index], 1.0)).xyz;
}

// How much of the sun or the moon reaches a point. Each cascade fades into the next at its edge, and the last into
// light.
fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    let lift = normal * 1.3 + frame.environment.towards_light * 0.8;
    var index = 3;
    for (var coarser = 2; coarser >= 0; coarser--) {
        let seen = in_cascade(coarser, position, lift);
        index = select(index, coarser, max(abs(seen.x), abs(seen.y)) < 0.99 && seen.z < 1.0);
    }
    var lit = 0.0;
    var left = 1.0;
    for (; index < 3 && left > 0.0; index++) {
        let seen = in_cascade(index, position, lift);
        let share = left * saturate((0.99 - max(abs(seen.x), abs(seen.y))) / 0.15);
        lit += share * cascade_visibility(index, seen);
        left -= share;
    }
    return lit + left;
}

// These are the same in lamps/shadows.rs.
const LAMP_COLUMNS = 9u;
const LAMP_ROWS = 8u;
const LAMP_TILE_SIDE = 384.0;
const LAMP_FACE_SPREAD = 1.03;

// How much of a lamp reaches a point that lies at `from_lamp`. Each lamp has a tile for each face of a cube.
fn lamp_visibility(lamp: u32, from_lamp: vec3f, normal: vec3f) -> f32 {
    let texel = brightest(abs(from_lamp)) * 2.0 * LAMP_FACE_SPREAD / LAMP_TILE_SIDE;
    let lifted = from_lamp + normal * texel * 1.6;
    let size = abs(lifted);
    var face = 4u;
    var own = lifted;
    if size.x >= size.y && size.x >= size.z {
        face = 0u;
        own = lifted.yzx;
    } else if size.y >= size.z {
        face = 2u;
        own = lifted.zxy;
    }
    let tile = lamp * 6u + face + u32(own.z < 0.0);
    let ahead = max(abs(own.z), 1e-4);
    let in_tile = own.xy / (ahead * LAMP_FACE_SPREAD) * vec2f(0.5, -0.5) + 0.5;
    let at = (vec2f(vec2u(tile % LAMP_COLUMNS, tile / LAMP_COLUMNS)) + in_tile) / vec2f(vec2u(LAMP_COLUMNS, LAMP_ROWS));
    let step = 0.6 / vec2f(textureDimensions(lamp_shadows));
    let shadow = frame.lamps.shadows[lamp];
    let depth = max(1.0 - shadow.x / (ahead * 0.995), 0.0);
    let lit = textureSampleCompareLevel(lamp_shadows, shadow_sampler, at + step, depth)
        + textureSampleCompareLevel(lamp_shadows, shadow_sampler, at - step, depth)
        + textureSampleCompareLevel(lamp_shadows, shadow_sampler, at + vec2f(step.x, -step.y), depth)
        + textureSampleCompareLevel(lamp_shadows, shadow_sampler, at + vec2f(-step.x, step.y), depth);
    return mix(1.0, lit / 4.0, shadow.y);
}
