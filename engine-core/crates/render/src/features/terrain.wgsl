// Ground built from a LimTex. `GroundMaterial::colour` is the same blend on the processor.

override PAINTED: bool = false;
override GROUND_LINES: bool = false;
override GROUND_TINT: bool = false;
override LINES: bool = false;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // From 0 to 1 across the zone, then the height above its centre, then the chunk's level of detail.
    @location(1) place: vec4f,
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
    if LINES {
        position = in_front(position);
    }
    let place = vec4f(pixel / ground.cells, mix(ground.height_range.x, ground.height_range.y, red), instance.row_y.x);
    return Varyings(frame.view_projection * vec4f(position, 1.0), position, place, instance.extra);
}

// `across` and `down` are how the place changes from one pixel to the next.
fn painted(image: texture_2d<f32>, layer: vec4f, share: f32, place: vec2f, across: vec2f, down: vec2f) -> vec3f {
    if share <= 0.0 {
        return vec3f(0.0);
    }
    return textureSampleGrad(image, repeating, place * layer.xy + layer.zw, across * layer.xy, down * layer.xy).rgb * share;
}

// How a height changes from one pixel to the next, across and down.
fn rise_of(height: f32) -> vec2f {
    return vec2f(dpdx(height), dpdy(height));
}

// Tilts a normal by the rise of small bumps. That fades where they are smaller than a pixel.
fn bumped(normal: vec3f, position: vec3f, rise: vec2f) -> vec3f {
    let across = cross(dpdy(position), normal);
    let down = cross(normal, dpdx(position));
    let area = dot(dpdx(position), across);
    let slope = (across * rise.x + down * rise.y) * sign(area) / max(abs(area), 1e-12);
    return normalize(normal - slope * saturate(1.5 - sqrt(abs(area)) * 12.0) / max(length(slope) * 1.5, 1.0));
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
    var painted_share = 0.0;
    var paint_shade = 0.0;
    if PAINTED {
        let shares = textureSampleLevel(paint_shares, clamping, on_image(place, textureDimensions(paint_shares)), 0.0);
        let across = dpdx(place);
        let down = dpdy(place);
        let cover = dot(shares, vec4f(1.0));
        let paint = painted(first_paint, ground.layers[2], shares.r, place, across, down)
            + painted(second_paint, ground.layers[3], shares.g, place, across, down)
            + painted(third_paint, ground.layers[4], shares.b, place, across, down)
            + painted(fourth_paint, ground.layers[5], shares.a, place, across, down);
        paint_shade = sqrt(dot(paint, vec3f(0.3, 0.55, 0.15)) / max(cover, 0.001));
        painted_share = smoothstep(0.05, 0.7, cover * (0.4 + 1.2 * grain.r));
        surface = mix(surface, paint / max(cover, 0.001), painted_share);
    }
    var lit = matte_surface(point.position, normal, surface);
    if GLOSSY {
        // Whatever is lighter stands higher, and is worn smoother: stones over their joints, and rock over its cracks.
        let natural_rise = mix(rise_of(grain.r) * mix(0.04, 0.015, sandy), rise_of(grain.g) * 0.16, rocky);
        lit.normal = bumped(normal, point.position, mix(natural_rise, rise_of(paint_shade) * 0.2, painted_share));
        lit.roughness = mix(0.95, 0.55, max(sandy, painted_share * paint_shade));
        lit.reflectance = vec2f(0.03, mix(0.1, 0.6, max(sandy, painted_share)));
    }
    lit.occlusion = occlusion_at(point.clip.xy);
    if VIEW_MODE == WIREFRAME {
        lit.colour = BEHIND_WIRES;
    } else if VIEW_MODE == COLLIDERS {
        lit.colour = CLAY * 0.5;
    } else if VIEW_MODE == LEVEL_OF_DETAIL {
        lit.colour = level_colour(point.place.w) * 0.45;
    }
    var light = light_leaving(lit);
    if GROUND_LINES {
        light = with_ground_lines(light, point.position, point.footprint);
    }
    var colour = to_picture(through_fog(light, point.position), point.clip.xy);
    if GROUND_TINT {
        colour = with_ground_tint(colour, place, point.clip.xy);
    }
    return vec4f(colour, 1.0);
}

@fragment
fn fragment_line(point: Varyings) -> @location(0) vec4f {
    return vec4f(to_srgb(through_fog(WIRE * 0.4, point.position)), 1.0);
}

@fragment
fn fragment_depth(point: Varyings) {}

@fragment
fn fragment_mask(point: Varyings) -> @location(0) vec4f {
    return vec4f(1.0);
}
