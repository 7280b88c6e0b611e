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
    let along = dot(normal, frame.towards_sun.xyz);
    let agreement = max(dot(normal, normal), 1e-4);
    let spread = 0.324 * saturate(1.0 - agreement) * saturate(1.0 - along * along / agreement);
    return (along + sqrt(along * along + spread)) / 2.0;
}

@vertex
fn vertex_impostor(corner: ImpostorVertex) -> Varyings {
    let distance = length(corner.position);
    var sun = mean_sun(corner.normal.xyz);
    if HIGH_QUALITY {
        // The shadow is looked up a few pixels towards the sun, clear of the one that it casts itself.
        sun *= sun_visibility(corner.position + frame.towards_sun.xyz * 3.0 * (frame.skirt_depth.x + frame.skirt_depth.y * distance), vec3f(0.0));
    }
    let colour = corner.colour.rgb * corner.colour.rgb * daylight(corner.normal.xyz, sun) + corner.emissive.rgb * corner.emissive.rgb;
    return Varyings(frame.view_projection * vec4f(corner.position, 1.0), through_fog(colour, corner.position / distance, distance));
}

@fragment
fn fragment_lit(point: Varyings) -> @location(0) vec4f {
    return vec4f(point.colour, 1.0);
}

@fragment
fn fragment_shadow(point: Varyings) {}

@fragment
fn fragment_mask(point: Varyings) -> @location(0) vec4f {
    return vec4f(1.0);
}
