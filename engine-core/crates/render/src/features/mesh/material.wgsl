// A part's material as bind group 2, and the coverage of one that is cut out.

override TEXTURED: bool = false;
override EMISSIVE: bool = false;
override EMISSIVE_MAPPED: bool = false;
override ROUGHNESS_MAPPED: bool = false;
override NORMAL_MAPPED: bool = false;
override OCCLUSION_MAPPED: bool = false;
override CUT_OUT: bool = false;
override BLENDED: bool = false;
// Whether the material shows its own colour, whatever the light.
override SELF_LIT: bool = false;
// Whether the edges of the triangles are drawn, and not their faces.
override LINES: bool = false;

struct Material {
    colour: vec4f,
    emissive: vec3f,
    cut_off: f32,
    metallic: f32,
    roughness: f32,
    specular: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // Two rows of each texture's transform. W is 1 where it goes by the second coordinates.
    uv_rows: array<vec4f, 10>,
}

@group(2) @binding(0) var<uniform> material: Material;
// Two texels for each `MorphOffset`.
@group(2) @binding(1) var morph_offsets: texture_2d<f32>;
@group(2) @binding(2) var base_texture: texture_2d<f32>;
@group(2) @binding(3) var emissive_map: texture_2d<f32>;
@group(2) @binding(4) var roughness_map: texture_2d<f32>;
@group(2) @binding(5) var normal_map: texture_2d<f32>;
@group(2) @binding(6) var occlusion_map: texture_2d<f32>;
@group(2) @binding(7) var base_sampler: sampler;
@group(2) @binding(8) var emissive_sampler: sampler;
@group(2) @binding(9) var roughness_sampler: sampler;
@group(2) @binding(10) var normal_sampler: sampler;
@group(2) @binding(11) var occlusion_sampler: sampler;

struct Coverage {
    // How much of a pixel the material fills.
    share: f32,
    // A number from 0 to 1 to round that share with.
    dither: f32,
}

// From near, the cut is a sharp line through the texture. From afar, its smaller levels hold the share that passes, and
// that many pixels are kept. Which ones is fixed to the texture, so that they do not crawl, and so that layers of
// leaves fill each other's gaps.
fn coverage_at(uv: vec2f, texel_alpha: f32, own_alpha: f32) -> Coverage {
    let alpha = texel_alpha * own_alpha;
    if !TEXTURED {
        return Coverage(step(material.cut_off, alpha), 0.5);
    }
    let size = vec2f(textureDimensions(base_texture));
    let level = log2(max(max(length(dpdx(uv) * size), length(dpdy(uv) * size)), 1e-4));
    let edge = saturate((alpha - material.cut_off) / max(fwidth(alpha), 1e-5) + 0.5 + 1e-3);
    let sharp = edge * step(material.cut_off * 0.5, alpha);
    let afar = saturate(level);
    // At a slant, the cells are long in the texture so as to be about a pixel each way.
    let cell = exp2(floor(log2(max(fwidth(uv) * size, vec2f(1.0)))));
    let hash = cell_hash(vec2i(floor(uv * size / cell)));
    let share = mix(max(sharp, f32(alpha >= 1.0)), texel_alpha * step(material.cut_off, own_alpha), afar);
    return Coverage(share, mix(0.5, 0.005 + 0.99 * hash, afar));
}
