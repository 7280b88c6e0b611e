// Places, skins and lights models.

override TEXTURED: bool = false;
override EMISSIVE_TEXTURED: bool = false;
override MORPHED: bool = false;
override CUT_OUT: bool = false;
override BLENDED: bool = false;
override GROUND_LINES: bool = false;

const ROW_TEXTURE_WIDTH = 2048u;

struct Material {
    colour: vec4f,
    emissive: vec3f,
    cut_off: f32,
    lit: f32,
    // The rows of each texture's transform. W is 1 where it goes by the second coordinates.
    base_uv_rows: mat2x4f,
    emissive_uv_rows: mat2x4f,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_texture: texture_2d<f32>;
@group(2) @binding(2) var emissive_texture: texture_2d<f32>;
@group(2) @binding(3) var base_sampler: sampler;
@group(2) @binding(4) var emissive_sampler: sampler;
// Two texels for each `MorphOffset`.
@group(2) @binding(5) var morph_offsets: texture_2d<f32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(13) second_uv: vec2f,
}

// `Binding` describes the fields.
struct SkinWeights {
    @location(8) joints: vec4u,
    @location(9) weights: vec4f,
    @location(10) position_offset: vec3f,
    @location(11) normal_offset: vec3f,
    @location(12) morph_offsets: vec2u,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(4) @interpolate(flat, either) footprint: vec4f,
    @location(5) emissive_uv: vec2f,
}

// Transforms a normal by the cofactors, which stay right under uneven scale. The sign keeps a mirrored normal pointing out.
fn transform_normal(rows: mat3x4f, normal: vec3f) -> vec3f {
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    return normalize(normal * cofactors) * select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
}

fn texture_uv(vertex: Vertex, rows: mat2x4f) -> vec2f {
    return vec4f(select(vertex.uv, vertex.second_uv, rows[0].w > 0.0), 1.0, 0.0) * rows;
}

fn transform_vertex(vertex: Vertex, instance: Instance) -> Varyings {
    let rows = mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    let position = vec4f(vertex.position, 1.0) * rows;
    let colour = vec4f(to_linear(vertex.colour.rgb), vertex.colour.a) * material.colour;
    let clip = frame.view_projection * vec4f(position, 1.0);
    var uv = vec2f(0.0);
    if TEXTURED {
        uv = texture_uv(vertex, material.base_uv_rows);
    }
    var emissive_uv = vec2f(0.0);
    if EMISSIVE_TEXTURED {
        emissive_uv = texture_uv(vertex, material.emissive_uv_rows);
    }
    return Varyings(clip, position, transform_normal(rows, vertex.normal), uv, colour, instance.extra, emissive_uv);
}

@vertex
fn vertex_rigid(vertex: Vertex, instance: Instance) -> Varyings {
    return transform_vertex(vertex, instance);
}

fn place_of_row(index: u32) -> vec2u {
    return vec2u(index % ROW_TEXTURE_WIDTH, index / ROW_TEXTURE_WIDTH);
}

fn joint_row(index: u32) -> vec4f {
    return textureLoad(joint_rows, place_of_row(index), 0);
}

fn joint(index: u32) -> mat3x4f {
    return mat3x4f(joint_row(index * 3u), joint_row(index * 3u + 1u), joint_row(index * 3u + 2u));
}

@vertex
fn vertex_skinned(vertex: Vertex, instance: Instance, skinning: SkinWeights) -> Varyings {
    let joints = skinning.joints + u32(instance.extra.x);
    let weights = skinning.weights;
    let skin = joint(joints.x) * weights.x + joint(joints.y) * weights.y + joint(joints.z) * weights.z + joint(joints.w) * weights.w;
    var position = vertex.position + skinning.position_offset;
    var normal = vertex.normal + skinning.normal_offset;
    if MORPHED {
        for (var entry = skinning.morph_offsets.x; entry < skinning.morph_offsets.x + skinning.morph_offsets.y; entry++) {
            let offset = textureLoad(morph_offsets, place_of_row(entry * 2u), 0);
            // A pose's weights stand before its joints, the first one last.
            let weight = joint_row(u32(instance.extra.x) * 3u - 1u - u32(offset.w)).x;
            position += offset.xyz * weight;
            normal += textureLoad(morph_offsets, place_of_row(entry * 2u + 1u), 0).xyz * weight;
        }
    }
    let posed = Vertex(vec4f(position, 1.0) * skin, transform_normal(skin, normal), vertex.uv, vertex.colour, vertex.second_uv);
    return transform_vertex(posed, instance);
}

fn texel(point: Varyings) -> vec4f {
    if TEXTURED {
        return textureSample(base_texture, base_sampler, point.uv);
    }
    return vec4f(1.0);
}

struct PrelitVaryings {
    @builtin(position) clip: vec4f,
    // What the texture is multiplied with, or with none the finished colour.
    @location(0) light: vec3f,
    // The light that fog adds.
    @location(1) fog: vec3f,
    @location(2) uv: vec2f,
}

// A software driver shades 16 pixels for a triangle that covers one, so small models leave it little to do.
@vertex
fn vertex_prelit(vertex: Vertex, instance: Instance) -> PrelitVaryings {
    let point = transform_vertex(vertex, instance);
    let distance = length(point.position);
    let fog = fog_at(distance);
    let light = point.colour.rgb * mix(vec3f(1.0), light_at(point.position, point.normal), material.lit) * (1.0 - fog);
    let fog_light = sky_gradient(point.position / distance) * fog;
    return PrelitVaryings(point.clip, select(to_srgb(light + fog_light), light, TEXTURED), fog_light, point.uv);
}

@fragment
fn fragment_prelit(point: PrelitVaryings) -> @location(0) vec4f {
    if TEXTURED {
        return vec4f(to_srgb(textureSample(base_texture, base_sampler, point.uv).rgb * point.light + point.fog), 1.0);
    }
    return vec4f(point.light, 1.0);
}

@fragment
fn fragment_lit(point: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return shade_surface(point, texel(point) * point.colour, is_front);
}

@fragment
fn fragment_tinted(point: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let surface = texel(point) * point.colour;
    let in_zone = (point.position.xz - point.footprint.xy) / (point.footprint.zw - point.footprint.xy);
    return shade_surface(point, vec4f(with_ground_tint(surface.rgb, in_zone, point.clip.xy), surface.a), is_front);
}

fn shade_surface(point: Varyings, surface: vec4f, is_front: bool) -> vec4f {
    var emissive = material.emissive;
    if EMISSIVE_TEXTURED {
        emissive *= textureSample(emissive_texture, emissive_sampler, point.emissive_uv).rgb;
    }
    let normal = normalize(point.normal) * select(-1.0, 1.0, is_front);
    var colour = surface.rgb * mix(vec3f(1.0), light_at(point.position, normal), material.lit) + emissive;
    if GROUND_LINES {
        colour = with_ground_lines(colour, point.position, point.footprint);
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
        colour = mix(colour, sky_gradient(reflect(direction, normal)), mirrored * 0.8);
        alpha = mix(surface.a, 1.0, mirrored * surface.a);
    }
    return vec4f(through_fog(colour, direction, distance), alpha);
}

fn discard_if_cut_out(point: Varyings) {
    if CUT_OUT && texel(point).a * point.colour.a < material.cut_off {
        discard;
    }
}

@fragment
fn fragment_shadow(point: Varyings) {
    discard_if_cut_out(point);
}

@fragment
fn fragment_mask(point: Varyings) -> @location(0) vec4f {
    discard_if_cut_out(point);
    return vec4f(1.0);
}
