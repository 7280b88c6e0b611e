// Ambient occlusion from the picture's depth, at half its size, after McGuire's Alchemy estimator.

@group(1) @binding(0) var source: texture_2d<f32>;

const SAMPLES = 10;
// How far around a point things occlude it, in the world and at most as a share of the picture's height.
const RADIUS = 1.1;
const MOST_OF_PICTURE = 0.08;

// What a pixel of the depth shows, along the picture's right, down and forward.
fn point_at(pixel: vec2i) -> vec3f {
    let inside = clamp(pixel, vec2i(0), vec2i(frame.picture_size) - 1);
    let ahead = min(depth_ahead(textureLoad(source, inside, 0).r), 6e4);
    let pixel_size = frame.pixel_size.x + frame.pixel_size.y * ahead;
    return vec3f((vec2f(inside) + 0.5 - frame.picture_size / 2.0) * pixel_size, ahead);
}

// The step to a neighbour on the same surface, which is the one that differs less in depth.
fn step_along(pixel: vec2i, centre: vec3f, way: vec2i) -> vec3f {
    let forwards = point_at(pixel + way) - centre;
    let backwards = centre - point_at(pixel - way);
    // At the picture's edge, one of them is the pixel itself.
    let takes_forwards = (abs(forwards.z) < abs(backwards.z) && any(forwards != vec3f(0.0)))
        || all(backwards == vec3f(0.0));
    return select(backwards, forwards, takes_forwards);
}

// Gives how open a point is, and how far ahead it lies.
@fragment
fn fragment_measure(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let own = vec2u(position.xy);
    let pixel = vec2i(own * 2u);
    let centre = point_at(pixel);
    let across = cross(step_along(pixel, centre, vec2i(0, 1)), step_along(pixel, centre, vec2i(1, 0)));
    let normal = across / max(length(across), 1e-20);
    let pixel_size = frame.pixel_size.x + frame.pixel_size.y * centre.z;
    let pixels = min(RADIUS / pixel_size, MOST_OF_PICTURE * frame.picture_size.y);
    let radius = pixels * pixel_size;

    // Each of 4 x 4 pixels turns the spiral its own way, and the blur then averages just those.
    let turn = f32(((own.x & 3u) * 4u + (own.y & 3u)) * 7u % 16u) / 16.0;
    var way = vec2f(cos(turn * 2.0 * PI), sin(turn * 2.0 * PI));
    var occluded = 0.0;
    for (var index = 0; index < SAMPLES; index++) {
        // This turns it by the golden angle.
        way = vec2f(dot(way, vec2f(-0.7374, -0.6755)), dot(way, vec2f(0.6755, -0.7374)));
        let pixels_away = 1.5 + pixels * (f32(index) + fract(turn * 4.0 + 0.125)) / f32(SAMPLES);
        let offset = point_at(pixel + vec2i(round(way * pixels_away))) - centre;
        let squared = dot(offset, offset);
        let rise = dot(offset, normal) * inverseSqrt(squared + 1e-12);
        occluded += saturate(rise - 0.15) * saturate(1.0 - squared / (radius * radius * 2.0));
    }
    let open = saturate(1.0 - 2.4 * occluded / f32(SAMPLES) * saturate(pixels / 3.0 - 0.3));
    return vec4f(open, centre.z, 0.0, 1.0);
}

@fragment
fn fragment_blur(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let last = vec2i(textureDimensions(source)) - 1;
    let ahead = textureLoad(source, pixel, 0).g;
    let tolerance = 30.0 * (frame.pixel_size.x + frame.pixel_size.y * ahead);
    var sum = vec2f(0.0);
    for (var index = 0; index < 16; index++) {
        let other = textureLoad(source, clamp(pixel + vec2i(index & 3, index >> 2u) - 2, vec2i(0), last), 0);
        sum += vec2f(other.r, 1.0) * saturate(1.5 - abs(other.g - ahead) / tolerance);
    }
    return vec4f(sum.x / sum.y);
}
