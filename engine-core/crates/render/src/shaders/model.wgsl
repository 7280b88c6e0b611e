// Places, skins and lights models.

override TEXTURED: bool = false;
override GLOW_TEXTURED: bool = false;
override CUT_OUT: bool = false;
override BLENDED: bool = false;
override GUIDES: bool = false;
override OVERLAY: bool = false;

const JOINT_TEXTURE_WIDTH = 2048u;
const SUN_LIGHT = vec3f(0.98, 0.89, 0.72);
const SKY_LIGHT = vec3f(0.36, 0.43, 0.55);
const BOUNCED_LIGHT = vec3f(0.27, 0.26, 0.21);

struct Material {
    colour: vec4f,
    glow: vec3f,
    cut_off: f32,
    lit: f32,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_colour: texture_2d<f32>;
@group(2) @binding(2) var glow_colour: texture_2d<f32>;
@group(2) @binding(3) var base_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
}

struct Instance {
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    @location(7) extra: vec4f,
}

struct Binding {
    @location(8) joints: vec4u,
    @location(9) weights: vec4f,
    @location(10) position_offset: vec3f,
    @location(11) normal_offset: vec3f,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) @interpolate(flat, either) footprint: vec4f,
}

// By the cofactors, which stay right under uneven scale. The sign keeps a mirrored normal pointing out.
fn turn_normal(rows: mat3x4f, normal: vec3f) -> vec3f {
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    return normalize(normal * cofactors) * select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
}

fn place(vertex: Vertex, instance: Instance) -> Point {
    let rows = mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    let position = vec4f(vertex.position, 1.0) * rows;
    let colour = vec4f(to_linear(vertex.colour.rgb), vertex.colour.a) * material.colour;
    let clip = frame.view_projection * vec4f(position, 1.0);
    return Point(clip, position, turn_normal(rows, vertex.normal), vertex.uv, colour, instance.extra);
}

@vertex
fn place_rigid(vertex: Vertex, instance: Instance) -> Point {
    return place(vertex, instance);
}

fn joint_row(index: u32) -> vec4f {
    return textureLoad(joint_rows, vec2u(index % JOINT_TEXTURE_WIDTH, index / JOINT_TEXTURE_WIDTH), 0);
}

fn joint(index: u32) -> mat3x4f {
    return mat3x4f(joint_row(index * 3u), joint_row(index * 3u + 1u), joint_row(index * 3u + 2u));
}

@vertex
fn place_skinned(vertex: Vertex, instance: Instance, bound: Binding) -> Point {
    let joints = bound.joints + u32(instance.extra.x);
    let weights = bound.weights;
    let skin = joint(joints.x) * weights.x + joint(joints.y) * weights.y + joint(joints.z) * weights.z + joint(joints.w) * weights.w;
    let position = vec4f(vertex.position + bound.position_offset, 1.0) * skin;
    return place(Vertex(position, turn_normal(skin, vertex.normal + bound.normal_offset), vertex.uv, vertex.colour), instance);
}

fn texel(point: Point) -> vec4f {
    if TEXTURED {
        return textureSample(base_colour, base_sampler, point.uv);
    }
    return vec4f(1.0);
}

// How much of the sun reaches a point, from the nearest cascade that covers it.
fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    for (var index = 0; index < 3; index++) {
        let lifted = position + (normal * 1.2 + frame.towards_sun.xyz * 0.8) * frame.shadow_texels[index];
        let seen = (frame.cascades[index] * vec4f(lifted, 1.0)).xyz;
        let from_middle = max(abs(seen.x), abs(seen.y));
        if from_middle < 0.99 && seen.z < 1.0 {
            let at = seen.xy * vec2f(0.5, -0.5) + 0.5;
            let step = 0.6 / vec2f(textureDimensions(shadow_maps));
            let lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, at + step, index, seen.z)
                + textureSampleCompareLevel(shadow_maps, shadow_sampler, at - step, index, seen.z)
                + textureSampleCompareLevel(shadow_maps, shadow_sampler, at + vec2f(step.x, -step.y), index, seen.z)
                + textureSampleCompareLevel(shadow_maps, shadow_sampler, at + vec2f(-step.x, step.y), index, seen.z);
            return mix(lit / 4.0, 1.0, smoothstep(0.8, 0.99, from_middle) * f32(index == 2));
        }
    }
    return 1.0;
}

fn daylight(normal: vec3f, sun: f32) -> vec3f {
    return mix(BOUNCED_LIGHT, SKY_LIGHT, normal.y * 0.5 + 0.5) + SUN_LIGHT * sun;
}

fn light_at(position: vec3f, normal: vec3f) -> vec3f {
    var sun = saturate(dot(normal, frame.towards_sun.xyz));
    if HIGH_QUALITY && sun > 0.0 {
        sun *= sunlit(position, normal);
    }
    return daylight(normal, sun);
}

fn fog_at(distance: f32) -> f32 {
    let reach = saturate(distance * frame.inverse_far);
    return reach * (0.7 + 0.3 * reach * reach);
}

fn through_fog(colour: vec3f, direction: vec3f, distance: f32) -> vec3f {
    return to_srgb(mix(colour, haze(direction), fog_at(distance)));
}

struct SmallPoint {
    @builtin(position) clip: vec4f,
    // What the texture is multiplied with, or with none the finished colour.
    @location(0) light: vec3f,
    @location(1) haze: vec3f,
    @location(2) uv: vec2f,
}

// A software driver shades 16 pixels for a triangle that covers one, so small models leave it little to do.
@vertex
fn place_small(vertex: Vertex, instance: Instance) -> SmallPoint {
    let point = place(vertex, instance);
    let distance = length(point.position);
    let fog = fog_at(distance);
    let light = point.colour.rgb * mix(vec3f(1.0), light_at(point.position, point.normal), material.lit) * (1.0 - fog);
    let veil = haze(point.position / distance) * fog;
    return SmallPoint(point.clip, select(to_srgb(light + veil), light, TEXTURED), veil, point.uv);
}

@fragment
fn shade_small(point: SmallPoint) -> @location(0) vec4f {
    if TEXTURED {
        return vec4f(to_srgb(textureSample(base_colour, base_sampler, point.uv).rgb * point.light + point.haze), 1.0);
    }
    return vec4f(point.light, 1.0);
}

@fragment
fn shade(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return shade_surface(point, texel(point) * point.colour, is_front);
}

@fragment
fn shade_under_overlay(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let surface = texel(point) * point.colour;
    let place = (point.position.xz - point.footprint.xy) / (point.footprint.zw - point.footprint.xy);
    return shade_surface(point, vec4f(with_overlay(surface.rgb, place, point.clip.xy), surface.a), is_front);
}

fn shade_surface(point: Point, surface: vec4f, is_front: bool) -> vec4f {
    var glow = material.glow;
    if GLOW_TEXTURED {
        glow *= textureSample(glow_colour, base_sampler, point.uv).rgb;
    }
    let normal = normalize(point.normal) * select(-1.0, 1.0, is_front);
    var colour = surface.rgb * mix(vec3f(1.0), light_at(point.position, normal), material.lit) + glow;
    if GUIDES {
        colour = with_guides(colour, point.position, point.footprint);
    }
    if CUT_OUT && surface.a < material.cut_off {
        discard;
    }
    let distance = length(point.position);
    let direction = point.position / distance;
    var alpha = 1.0;
    if BLENDED {
        // Water and glass mirror the sky when seen at a slant.
        let slant = 1.0 - abs(dot(direction, normal));
        let mirrored = slant * slant * slant * slant * material.lit * saturate(surface.a * 2.0);
        colour = mix(colour, haze(reflect(direction, normal)), mirrored * 0.8);
        alpha = mix(surface.a, 1.0, mirrored * surface.a);
    }
    return vec4f(through_fog(colour, direction, distance), alpha);
}

fn cut(point: Point) {
    if CUT_OUT && texel(point).a * point.colour.a < material.cut_off {
        discard;
    }
}

@fragment
fn cast_shadow(point: Point) {
    cut(point);
}

@fragment
fn mark(point: Point) -> @location(0) vec4f {
    cut(point);
    return vec4f(1.0);
}
