// Objects of a few pixels. Each has one colour, so it is lit at its corners.

struct SpeckCorner {
    @location(0) position: vec3f,
    @location(1) colour: vec4f,
    @location(2) glow: vec4f,
    @location(3) normal: vec4f,
}

struct SpeckPoint {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) colour: vec3f,
}

// The mean of the sun on normals with this mean. It is exact for a sheet, and close for a ball.
fn mean_sun(normal: vec3f) -> f32 {
    let along = dot(normal, frame.towards_sun.xyz);
    let agreement = max(dot(normal, normal), 1e-4);
    let spread = 0.324 * saturate(1.0 - agreement) * saturate(1.0 - along * along / agreement);
    return (along + sqrt(along * along + spread)) / 2.0;
}

@vertex
fn place_speck(corner: SpeckCorner) -> SpeckPoint {
    let distance = length(corner.position);
    var sun = mean_sun(corner.normal.xyz);
    if HIGH_QUALITY {
        // From clear of its own shadow.
        sun *= sunlit(corner.position + frame.towards_sun.xyz * 3.0 * (frame.skirt.x + frame.skirt.y * distance), vec3f(0.0));
    }
    let colour = corner.colour.rgb * corner.colour.rgb * daylight(corner.normal.xyz, sun) + corner.glow.rgb * corner.glow.rgb;
    return SpeckPoint(frame.view_projection * vec4f(corner.position, 1.0), through_fog(colour, corner.position / distance, distance));
}

@fragment
fn shade_speck(point: SpeckPoint) -> @location(0) vec4f {
    return vec4f(point.colour, 1.0);
}

@fragment
fn cast_speck_shadow(point: SpeckPoint) {}

@fragment
fn mark_speck(point: SpeckPoint) -> @location(0) vec4f {
    return vec4f(1.0);
}
