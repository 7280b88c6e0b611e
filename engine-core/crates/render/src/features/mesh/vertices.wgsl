// Places, skins and sways the vertices of models.

override MORPHED: bool = false;
override SWAYS: bool = false;
// Whether the instance is a zone's ground, whose `extra` is its footprint.
override IS_GROUND: bool = false;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
    @location(13) second_uv: vec2f,
    @location(14) tangent: vec4f,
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
    @location(2) colour: vec4f,
    @location(3) @interpolate(flat, either) footprint: vec4f,
    @location(4) tangent: vec4f,
    // Two pairs of texture coordinates in each.
    @location(5) base_and_emissive_uv: vec4f,
    @location(6) rough_and_normal_uv: vec4f,
    @location(7) occlusion_uv: vec2f,
}

// A vertex under a matrix. A mirror would turn the normal inwards and a normal map's green the wrong way, so both take
// the sign of the determinant.
fn transformed(vertex: Vertex, rows: mat3x4f) -> Vertex {
    let cofactors = cofactors_of(rows);
    let handedness = select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
    var result = vertex;
    result.position = vec4f(vertex.position, 1.0) * rows;
    result.normal = normalize(vertex.normal * cofactors) * handedness;
    if NORMAL_MAPPED {
        let tangent = vec4f(vertex.tangent.xyz, 0.0) * rows;
        result.tangent = vec4f(tangent / max(length(tangent), 1e-20), vertex.tangent.w * handedness);
    }
    return result;
}

fn wave(cycles: f32) -> f32 {
    return sin(fract(cycles) * 2.0 * PI);
}

// How far the wind moves a vertex. A plant bends from its origin, and gusts travel across a wood.
fn sway_offset(vertex: Vertex, instance: Instance) -> vec3f {
    let up = vec3f(instance.row_x.y, instance.row_y.y, instance.row_z.y);
    let height = max(vertex.position.y, 0.0);
    let bend = instance.extra.y * height * instance.extra.z * height * length(up);
    let place = vec2f(instance.row_x.w, instance.row_z.w) + frame.eye_in_grid;
    let gust = wave(frame.time * 0.19 - dot(place, vec2f(0.021, 0.013)));
    let swing = wave(frame.time * 0.43 + dot(place, vec2f(0.137, 0.211)));
    let sideways = frame.environment.wind.yx * vec2f(0.15, -0.15) * swing;
    var offset = frame.environment.wind * (0.4 + 0.45 * gust + 0.3 * swing) + sideways;
    if CUT_OUT {
        let flutter = wave(frame.time * 1.3 + dot(vertex.position, vec3f(4.1, 3.3, 5.7)) * instance.extra.z);
        offset += frame.environment.wind.yx * flutter * 0.2;
    }
    return vec3f(offset.x, 0.0, offset.y) * (bend * 0.006);
}

fn texture_uv(vertex: Vertex, slot: u32, is_used: bool) -> vec2f {
    if !is_used {
        return vec2f(0.0);
    }
    let rows = mat2x4f(material.uv_rows[slot * 2u], material.uv_rows[slot * 2u + 1u]);
    return vec4f(select(vertex.uv, vertex.second_uv, rows[0].w > 0.0), 1.0, 0.0) * rows;
}

// The colour of a vertex before any texture. An object's `extra.w` is its tint as 24 bits, or what a diagram shows of
// it.
fn vertex_colour(vertex: Vertex, instance: Instance) -> vec4f {
    let own = vec4f(to_linear(vertex.colour.rgb), vertex.colour.a) * material.colour;
    if VIEW_MODE == WIREFRAME {
        return vec4f(BEHIND_WIRES, own.a);
    }
    if IS_GROUND {
        return select(own, vec4f(CLAY * 0.5, own.a), VIEW_MODE >= WIREFRAME);
    }
    if VIEW_MODE == LEVEL_OF_DETAIL {
        return vec4f(level_colour(instance.extra.w), own.a);
    }
    let tint = (vec3u(u32(instance.extra.w)) >> vec3u(16u, 8u, 0u)) & vec3u(255u);
    return vec4f(own.rgb * to_linear(vec3f(tint) / 255.0), own.a);
}

fn place_vertex(vertex: Vertex, instance: Instance) -> Varyings {
    var placed = transformed(vertex, mat3x4f(instance.row_x, instance.row_y, instance.row_z));
    if SWAYS {
        placed.position += sway_offset(vertex, instance);
    }
    if LINES {
        placed.position = in_front(placed.position);
    }
    return Varyings(
        frame.view_projection * vec4f(placed.position, 1.0),
        placed.position,
        placed.normal,
        vertex_colour(vertex, instance),
        instance.extra,
        placed.tangent,
        vec4f(texture_uv(vertex, 0u, TEXTURED), texture_uv(vertex, 1u, EMISSIVE_MAPPED)),
        vec4f(texture_uv(vertex, 2u, ROUGHNESS_MAPPED), texture_uv(vertex, 3u, NORMAL_MAPPED)),
        texture_uv(vertex, 4u, OCCLUSION_MAPPED),
    );
}

@vertex
fn vertex_rigid(vertex: Vertex, instance: Instance) -> Varyings {
    return place_vertex(vertex, instance);
}

fn joint_row(index: u32) -> vec4f {
    return textureLoad(frame_rows, place_of_row(frame.lamps.rows + index), 0);
}

fn joint(index: u32) -> mat3x4f {
    return mat3x4f(joint_row(index * 3u), joint_row(index * 3u + 1u), joint_row(index * 3u + 2u));
}

@vertex
fn vertex_skinned(vertex: Vertex, instance: Instance, skinning: SkinWeights) -> Varyings {
    let joints = skinning.joints + u32(instance.extra.x);
    let weights = skinning.weights;
    let skin = joint(joints.x) * weights.x + joint(joints.y) * weights.y
        + joint(joints.z) * weights.z + joint(joints.w) * weights.w;
    var bound = vertex;
    bound.position += skinning.position_offset;
    bound.normal += skinning.normal_offset;
    if MORPHED {
        let first = skinning.morph_offsets.x;
        for (var entry = first; entry < first + skinning.morph_offsets.y; entry++) {
            let offset = textureLoad(morph_offsets, place_of_row(entry * 2u), 0);
            // A pose's weights stand before its joints, the first one last.
            let weight = joint_row(u32(instance.extra.x) * 3u - 1u - u32(offset.w)).x;
            bound.position += offset.xyz * weight;
            bound.normal += textureLoad(morph_offsets, place_of_row(entry * 2u + 1u), 0).xyz * weight;
        }
    }
    return place_vertex(transformed(bound, skin), instance);
}
