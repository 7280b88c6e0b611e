// The grid and zone borders. They are painted by the ground's own pixels, so they follow any terrain.

const BORDER = vec3f(0.85, 0.9, 1.0);
const CURRENT_BORDER = vec3f(1.0, 0.72, 0.1);

// `pixel` is how much ground one pixel covers. Lines fade out before they crowd together.
fn grid_lines(at: vec2f, pixel: vec2f, spacing: f32) -> f32 {
    let away = abs(fract(at / spacing + 0.5) - 0.5) * spacing / pixel;
    return saturate(1.0 - min(away.x, away.y)) * saturate(1.0 - 7.0 * max(pixel.x, pixel.y) / spacing);
}

fn pixels_from_edge(at: vec3f, pixel: vec2f, corners: vec4f) -> f32 {
    // On a crest seen edge-on one pixel spans so much ground that it would touch a distant border.
    let inside = min(at.xz - corners.xy, corners.zw - at.xz) / min(pixel, vec2f(length(at) * 0.015 + 0.5));
    return abs(min(inside.x, inside.y));
}

fn with_guides(colour: vec3f, at: vec3f, footprint: vec4f) -> vec3f {
    let pixel = max(fwidth(at.xz), vec2f(1e-6));
    let in_grid = at.xz + frame.eye_in_grid;
    let lines = max(max(grid_lines(in_grid, pixel, 1.0) * 0.5, grid_lines(in_grid, pixel, 10.0) * 0.8), grid_lines(in_grid, pixel, 100.0));
    var result = colour * (1.0 - 0.42 * lines * frame.grid);
    result = mix(result, BORDER, saturate(1.3 - pixels_from_edge(at, pixel, footprint)) * 0.5 * frame.borders);
    let has_current = f32(frame.current_zone.z > frame.current_zone.x);
    return mix(result, CURRENT_BORDER, saturate(1.8 - pixels_from_edge(at, pixel, frame.current_zone)) * has_current * frame.borders);
}
