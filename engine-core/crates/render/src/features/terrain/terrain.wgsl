// Ground built from a LimTex.

override HOLES: bool = false;
override DUG: bool = false;
override GROUND_LINES: bool = false;
override GROUND_TINT: bool = false;
override LINES: bool = false;

// The colour of the ground from below, as one sees it through a hole.
const UNDERSIDE = vec3f(0.1, 0.08, 0.06);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // From 0 to 1 across the zone, then the height above its centre, then the chunk's level of detail.
    @location(1) place: vec4f,
    @location(2) @interpolate(flat, either) footprint: vec4f,
    // It is 0 but on a skirt.
    @location(3) hang: f32,
}

// Every chunk of a zone has the same matrix, so that a vertex on an edge lands in one place for both.
@vertex
fn vertex_chunk(@builtin(vertex_index) index: u32, instance: Instance) -> Varyings {
    let pixel = vec2f(instance.row_x.y, instance.row_z.y) + vec2f(vec2u(index & 127u, (index >> 7u) & 127u));
    let red = f32(textureLoad(heights, min(vec2u(pixel), textureDimensions(heights) - 1u), 0).r) / 65535.0;
    let scale = vec3f(instance.row_x.x, instance.row_y.y, instance.row_z.z);
    var position = vec3f(pixel.x, red, pixel.y) * scale + vec3f(instance.row_x.w, instance.row_y.w, instance.row_z.w);
    let height = mix(ground.height_range.x, ground.height_range.y, red);
    if DUG {
        position.y -= max(height - ground.dug_to, 0.0);
    }
    let hang = f32(index >> 14u);
    position.y -= hang * (0.02 + instance.row_y.z + frame.skirt_depth.x + frame.skirt_depth.y * length(position));
    if LINES {
        position = in_front(position);
    }
    let place = vec4f(pixel / ground.cells, height, instance.row_y.x);
    return Varyings(frame.view_projection * vec4f(position, 1.0), position, place, instance.extra, hang);
}

fn cut_holes(point: Varyings) {
    if HOLES && textureSampleLevel(holes, clamping, on_image(point.place.xy, textureDimensions(holes)), 0.0).r > 0.5 {
        discard;
    }
}

@fragment
fn fragment_lit(point: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let place = point.place.xy;
    let uv = on_image(place, textureDimensions(normals_and_limits));
    let stored = textureSampleLevel(normals_and_limits, clamping, uv, 0.0);
    let normal = normalize(stored.xyz * 2.0 - 1.0);
    let material = ground_material(place, point.place.z, normal, length(point.position));
    var lit = matte_surface(point.position, normal, material.colour);
    if GLOSSY {
        lit.normal = normalize(normal + material.tilt - normal * dot(material.tilt, normal));
        lit.roughness = max(material.roughness, 0.1);
        lit.reflectance = vec2f(0.03, saturate(1.3 - 1.25 * material.roughness));
    }
    if HOLES && (!is_front || (point.hang != 0.0 && dot(normal, point.position) > 0.0)) {
        lit = matte_surface(point.position, -normal, UNDERSIDE * (0.6 + brightest(material.colour)));
    }
    // What has been dug out keeps a dim picture of the surface, to find one's way by, and is hatched as in a section.
    if DUG && point.place.z > ground.dug_to + 0.25 {
        let hatch = step(0.85, fract((point.clip.x + point.clip.y) / 12.0));
        lit = matte_surface(point.position, vec3f(0.0, 1.0, 0.0), mix(material.colour, UNDERSIDE, 0.7) * (1.0 - 0.35 * hatch));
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
        colour = with_ground_tint(colour, point.position, normal, place, point.clip.xy);
    }
    cut_holes(point);
    return vec4f(colour, 1.0);
}

@fragment
fn fragment_line(point: Varyings) -> @location(0) vec4f {
    cut_holes(point);
    return vec4f(to_srgb(through_fog(WIRE * 0.4, point.position)), 1.0);
}

@fragment
fn fragment_depth(point: Varyings) {
    cut_holes(point);
}

@fragment
fn fragment_mask(point: Varyings) -> @location(0) vec4f {
    cut_holes(point);
    return vec4f(1.0);
}
