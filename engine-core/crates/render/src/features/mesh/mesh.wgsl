// Shades models.

override GROUND_LINES: bool = false;

fn base_texel(point: Varyings) -> vec4f {
    if TEXTURED {
        return textureSample(base_texture, base_sampler, point.base_and_emissive_uv.xy);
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
    let point = place_vertex(vertex, instance);
    let fog = fog_to(point.position);
    var light = light_leaving(matte_surface(point.position, point.normal, point.colour.rgb)) * fog.a;
    if !TEXTURED {
        light = to_srgb(tone_curve(light + fog.rgb));
    }
    return PrelitVaryings(point.clip, light, fog.rgb, point.base_and_emissive_uv.xy);
}

@fragment
fn fragment_prelit(point: PrelitVaryings) -> @location(0) vec4f {
    if TEXTURED {
        let texel = textureSample(base_texture, base_sampler, point.uv).rgb;
        return vec4f(to_srgb(tone_curve(texel * point.light + point.fog)), 1.0);
    }
    return vec4f(point.light, 1.0);
}

// The normal that the map gives, as MikkTSpace asks: from the interpolated vectors, which are not normalised first.
fn mapped_normal(point: Varyings) -> vec3f {
    let stored = textureSample(normal_map, normal_sampler, point.rough_and_normal_uv.zw).xyz * 2.0 - 1.0;
    let bitangent = cross(point.normal, point.tangent.xyz) * sign(point.tangent.w);
    let across = (point.tangent.xyz * stored.x + bitangent * stored.y) * material.normal_scale;
    return normalize(across + point.normal * max(stored.z, 1e-3));
}

fn surface_at(point: Varyings, colour: vec3f, is_front: bool) -> Surface {
    let side = select(-1.0, 1.0, is_front);
    var surface = matte_surface(point.position, normalize(point.normal) * side, colour);
    if VIEW_MODE == COLLIDERS {
        surface.smooth_normal = normalize(cross(dpdx(point.position), dpdy(point.position)));
    }
    if NORMAL_MAPPED {
        surface.normal = mapped_normal(point) * side;
    }
    if OCCLUSION_MAPPED {
        let stored = textureSample(occlusion_map, occlusion_sampler, point.occlusion_uv).r;
        surface.occlusion = mix(1.0, stored, material.occlusion_strength);
    }
    if !BLENDED {
        surface.occlusion = min(surface.occlusion, occlusion_at(point.clip.xy));
    }
    if GLOSSY {
        var factors = vec2f(material.roughness, material.metallic);
        if ROUGHNESS_MAPPED {
            factors *= textureSample(roughness_map, roughness_sampler, point.rough_and_normal_uv.xy).gb;
        }
        // Where the normal turns within a pixel, a sharp highlight would sparkle.
        let turning = brightest(max(abs(dpdx(surface.smooth_normal)), abs(dpdy(surface.smooth_normal))));
        surface.roughness = min(max(factors.x, 0.045) + turning, 1.0);
        surface.metallic = factors.y;
        surface.reflectance = vec2f(0.04, 1.0) * material.specular;
    }
    return surface;
}

fn shade_pixel(point: Varyings, texel: vec4f, is_front: bool) -> vec4f {
    let colour = select(texel.rgb, vec3f(1.0), VIEW_MODE >= WIREFRAME) * point.colour.rgb;
    let surface = surface_at(point, colour, is_front);
    var light = colour;
    if !SELF_LIT {
        light = light_leaving(surface);
    }
    if EMISSIVE && VIEW_MODE < WIREFRAME {
        var emissive = material.emissive * frame.environment.exposure;
        if EMISSIVE_MAPPED {
            emissive *= textureSample(emissive_map, emissive_sampler, point.base_and_emissive_uv.zw).rgb;
        }
        light += emissive;
    }
    if GROUND_LINES {
        light = with_ground_lines(light, point.position, point.footprint);
    }
    var alpha = 1.0;
    if BLENDED {
        alpha = texel.a * point.colour.a;
        if GLOSSY {
            // Glass mirrors the sky when seen at a slant, and so hides more.
            let slant = 1.0 - abs(dot(towards_eye(point.position), surface.normal));
            let fresnel = slant * slant * slant * slant * slant;
            alpha = mix(alpha, 1.0, fresnel * saturate(alpha * 4.0) * (1.0 - surface.roughness));
        }
    }
    light = through_fog(light, point.position);
    if SELF_LIT || VIEW_MODE == UNLIT {
        return vec4f(to_srgb(light), alpha);
    }
    return vec4f(to_picture(light, point.clip.xy), alpha);
}

fn is_cut_away(point: Varyings, texel: vec4f) -> bool {
    if !CUT_OUT {
        return false;
    }
    let coverage = coverage_at(point.base_and_emissive_uv.xy, texel.a, point.colour.a);
    return coverage.share < coverage.dither;
}

@fragment
fn fragment_lit(point: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = base_texel(point);
    let colour = shade_pixel(point, texel, is_front);
    if is_cut_away(point, texel) {
        discard;
    }
    return colour;
}

struct MaskedColour {
    @location(0) colour: vec4f,
    @builtin(sample_mask) samples: u32,
}

// Keeps as many of a pixel's four samples as a cut-out covers. Alpha to coverage would keep the same ones in every
// layer of leaves, and the crown would stay as thin as one.
@fragment
fn fragment_masked(point: Varyings, @builtin(front_facing) is_front: bool) -> MaskedColour {
    let texel = base_texel(point);
    let coverage = coverage_at(point.base_and_emissive_uv.xy, texel.a, point.colour.a);
    let kept = (1u << u32(coverage.share * 4.0 + coverage.dither)) - 1u;
    let samples = ((kept * 17u) >> (u32(coverage.dither * 256.0) & 3u)) & 15u;
    return MaskedColour(shade_pixel(point, texel, is_front), samples);
}

@fragment
fn fragment_tinted(point: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = base_texel(point);
    let colour = shade_pixel(point, texel, is_front);
    if is_cut_away(point, texel) {
        discard;
    }
    let in_zone = (point.position.xz - point.footprint.xy) / (point.footprint.zw - point.footprint.xy);
    let tinted = with_ground_tint(colour.rgb, point.position, normalize(point.normal), in_zone, point.clip.xy);
    return vec4f(tinted, colour.a);
}

@fragment
fn fragment_line(point: Varyings) -> @location(0) vec4f {
    let colour = select(point.colour.rgb * 0.15, WIRE, VIEW_MODE == WIREFRAME);
    return vec4f(to_srgb(through_fog(colour, point.position)), 1.0);
}

@fragment
fn fragment_depth(point: Varyings) {
    if is_cut_away(point, base_texel(point)) {
        discard;
    }
}

// An outline goes around each hole, so it takes a plain cut without the dither.
@fragment
fn fragment_mask(point: Varyings) -> @location(0) vec4f {
    if CUT_OUT && coverage_at(point.base_and_emissive_uv.xy, base_texel(point).a, point.colour.a).share < 0.15 {
        discard;
    }
    return vec4f(1.0);
}
