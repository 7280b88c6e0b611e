// Impostors, which stand for objects of a few pixels. Each has one colour, so it is lit at its corners.

struct ImpostorVertex {
    @location(0) position: vec3f,
    @location(1) colour: vec4f,
    @location(2) emissive: vec4f,
    @location(3) normal: vec4f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) colour: vec3f,
}

// The mean of the sun on normals with this mean. It is exact for a sheet, and close for a sphere.
fn mean_sun(normal: vec3f) -> f32 {
    let along = dot(normal, frame.environment.towards_light);
    let agreement = max(dot(normal, normal), 1e-4);
    let spread = 0.324 * saturate(1.0 - agreement) * saturate(1.0 - along * along / agreement);
    return (along + sqrt(along * along + spread)) / 2.0;
}

// The colour of impostors in a diagram of the levels of detail.
const IMPOSTOR = vec3f(0.5, 0.1, 0.8);

fn light_on(position: vec3f, normal: vec3f) -> vec3f {
    var sun = mean_sun(normal);
    // Shadows are looked up a few pixels towards the light, clear of the one that it casts itself.
    let clearance = 3.0 * (frame.skirt_depth.x + frame.skirt_depth.y * length(position));
    if HIGH_QUALITY {
        sun *= sun_visibility(position + frame.environment.towards_light * clearance, vec3f(0.0));
    }
    var light = Light(ambient_light(normal) + frame.environment.light * sun, vec3f(0.0));
    if LAMPS {
        light = with_lamps(light, matte_surface(position, normal, vec3f(1.0)), vec3f(0.0));
    }
    return light.diffuse;
}

@vertex
fn vertex_impostor(corner: ImpostorVertex) -> Varyings {
    var light = corner.colour.rgb * corner.colour.rgb;
    if VIEW_MODE == LIGHTING_ONLY {
        light = CLAY;
    }
    if VIEW_MODE < UNLIT {
        light *= light_on(corner.position, corner.normal.xyz);
    }
    light += corner.emissive.rgb * corner.emissive.rgb * frame.environment.exposure;
    if VIEW_MODE == WIREFRAME {
        light = WIRE;
    } else if VIEW_MODE == LEVEL_OF_DETAIL {
        light = IMPOSTOR;
    }
    let colour = to_srgb(tone_curve(through_fog(light, corner.position)));
    return Varyings(frame.view_projection * vec4f(corner.position, 1.0), colour);
}

@fragment
fn fragment_lit(point: Varyings) -> @location(0) vec4f {
    return vec4f(point.colour, 1.0);
}

@fragment
fn fragment_depth(point: Varyings) {}

@fragment
fn fragment_mask(point: Varyings) -> @location(0) vec4f {
    return vec4f(1.0);
}
