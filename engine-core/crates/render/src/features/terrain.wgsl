// Ground built from a LimTex. `GroundMaterial::colour` is the same blend on the processor.

override PAINTED: bool = false;
override GROUND_LINES: bool = false;
override GROUND_TINT: bool = false;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // From 0 to 1 across the zone, then the height above its centre.
    @location(1) place: vec3f,
    @location(2) @interpolate(flat, either) footprint: vec4f,
}

// Every chunk of a zone has the same matrix, so that a vertex on an edge lands in one place for both.
@vertex
fn vertex_chunk(@builtin(vertex_index) index: u32, instance: Instance) -> Varyings {
    let pixel = vec2f(instance.row_x.y, instance.row_z.y) + vec2f(vec2u(index & 127u, (index >> 7u) & 127u));
    let red = f32(textureLoad(heights, min(vec2u(pixel), textureDimensions(heights) - 1u), 0).r) / 65535.0;
    let scale = vec3f(instance.row_x.x, instance.row_y.y, instance.row_z.z);
    var position = vec3f(pixel.x, red, pixel.y) * scale + vec3f(instance.row_x.w, instance.row_y.w, instance.row_z.w);
    position.y -= f32(index >> 14u) * (0.02 + frame.skirt_depth.x + frame.skirt_depth.y * length(position));
    let place = vec3f(pixel / ground.cells, mix(ground.height_range.x, ground.height_range.y, red));
    return Varyings(frame.view_projection * vec4f(position, 1.0), position, place, instance.extra);
}

// `across` and `down` are how the place changes from one pixel to the next.
fn painted(image: texture_2d<f32>, layer: vec4f, share: f32, place: vec2f, across: vec2f, down: vec2f) -> vec3f {
    if share <= 0.0 {
        return vec3f(0.0);
    }
    return textureSampleGrad(image, repeating, place * layer.xy + layer.zw, across * layer.xy, down * layer.xy).rgb * share;
}

@fragment
fn fragment_lit(point: Varyings) -> @location(0) vec4f {
    let place = point.place.xy;
    let stored = textureSampleLevel(normals_and_limits, clamping, on_image(place, textureDimensions(normals_and_limits)), 0.0);
    let normal = normalize(stored.xyz * 2.0 - 1.0);
    let grain = textureSample(grain_texture, repeating, place * ground.layers[0].xy + ground.layers[0].zw);
    let patches = textureSampleLevel(grain_texture, repeating, place * ground.layers[1].xy + ground.layers[1].zw, 0.0).b;
    let grass = mix(ground.tints[0].rgb, ground.tints[1].rgb, smoothstep(0.25, 0.8, patches)) * (0.62 + 0.7 * grain.r);
    let sandy = smoothstep(-0.1, 0.5, -point.place.z - patches * 0.6 - grain.r * 0.4);
    let rocky = smoothstep(0.07, 0.14, 1.0 - normal.y - patches * 0.08 - grain.g * 0.12);
    var surface = mix(mix(grass, ground.tints[2].rgb * (0.8 + 0.4 * grain.r), sandy), ground.tints[3].rgb * (0.45 + 1.1 * grain.g), rocky);
    if PAINTED {
        let shares = textureSampleLevel(paint_shares, clamping, on_image(place, textureDimensions(paint_shares)), 0.0);
        let across = dpdx(place);
        let down = dpdy(place);
        let cover = dot(shares, vec4f(1.0));
        let paint = painted(first_paint, ground.layers[2], shares.r, place, across, down)
            + painted(second_paint, ground.layers[3], shares.g, place, across, down)
            + painted(third_paint, ground.layers[4], shares.b, place, across, down)
            + painted(fourth_paint, ground.layers[5], shares.a, place, across, down);
        surface = mix(surface, paint / max(cover, 0.001), smoothstep(0.05, 0.7, cover * (0.4 + 1.2 * grain.r)));
    }
    if GROUND_TINT {
        surface = with_ground_tint(surface, place, point.clip.xy);
    }
    var colour = surface * light_at(point.position, normal);
    if GROUND_LINES {
        colour = with_ground_lines(colour, point.position, point.footprint);
    }
    let distance = length(point.position);
    return vec4f(through_fog(colour, point.position / distance, distance), 1.0);
}

@fragment
fn fragment_shadow(point: Varyings) {}

@fragment
fn fragment_mask(point: Varyings) -> @location(0) vec4f {
    return vec4f(1.0);
}
