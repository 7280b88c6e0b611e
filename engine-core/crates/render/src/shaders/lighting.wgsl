// Lights a surface by glTF's metallic-roughness model: the sun or the moon, the lamps and the sky.
//
// A light is counted as what a white, matte surface that faces it shows, which is its illuminance over pi.

// Whether the surface has highlights and reflections. One that has none costs far less.
override GLOSSY: bool = false;
// Whether light comes through it from behind, as through a leaf.
override TRANSLUCENT: bool = false;

// How much of the light on a leaf's back shows on its front.
const TRANSLUCENCY = 0.55;

struct Surface {
    position: vec3f,
    normal: vec3f,
    // The normal before any map bent it.
    smooth_normal: vec3f,
    colour: vec3f,
    metallic: f32,
    roughness: f32,
    // What it reflects where it is no metal: head on, and at a grazing angle.
    reflectance: vec2f,
    // How much of the sky it can see.
    occlusion: f32,
}

fn matte_surface(position: vec3f, normal: vec3f, colour: vec3f) -> Surface {
    return Surface(position, normal, normal, colour, 0.0, 1.0, vec2f(0.0), 1.0);
}

// Light that has arrived at a surface. `diffuse` is yet to be multiplied with the surface's colour.
struct Light {
    diffuse: vec3f,
    specular: vec3f,
}

fn towards_eye(position: vec3f) -> vec3f {
    return select(-normalize(position), -frame.view_axes[2].xyz, frame.is_parallel > 0.0);
}

// The GGX highlight of a light, with Smith's correlated shadowing and Schlick's Fresnel term.
fn highlight(surface: Surface, view: vec3f, towards: vec3f) -> vec3f {
    let halfway = normalize(view + towards + 1e-6);
    let to_light = saturate(dot(surface.normal, towards));
    let to_view = saturate(dot(surface.normal, view));
    let to_halfway = saturate(dot(surface.normal, halfway));
    let alpha = surface.roughness * surface.roughness;
    let squared = alpha * alpha;
    let falloff = (1.0 - to_halfway * to_halfway) + to_halfway * to_halfway * squared;
    let shadowing = to_light * sqrt(mix(to_view * to_view, 1.0, squared))
        + to_view * sqrt(mix(to_light * to_light, 1.0, squared));
    let slant = 1.0 - saturate(dot(view, halfway));
    let head_on = mix(vec3f(surface.reflectance.x), surface.colour, surface.metallic);
    let grazing = mix(surface.reflectance.y, 1.0, surface.metallic);
    let fresnel = mix(head_on, vec3f(grazing), slant * slant * slant * slant * slant);
    return fresnel * (0.5 * squared * to_light / max(falloff * falloff * shadowing, 1e-12));
}

fn with_light(sum: Light, surface: Surface, view: vec3f, towards: vec3f, light: vec3f) -> Light {
    let facing = dot(surface.normal, towards);
    var result = Light(sum.diffuse + light * saturate(facing), sum.specular);
    if TRANSLUCENT {
        // It is brightest when one looks through it into the light.
        let through = saturate(-dot(view, towards));
        result.diffuse += light * (TRANSLUCENCY * saturate(-facing) * (1.0 + through * through)) * vec3f(1.0, 1.0, 0.6);
    }
    if GLOSSY {
        result.specular += light * highlight(surface, view, towards);
    }
    return result;
}

// The normal of the side that a light falls on, along which a point is lifted to look up its shadow.
fn lit_side(surface: Surface, towards: vec3f) -> vec3f {
    return surface.smooth_normal * select(1.0, -1.0, TRANSLUCENT && dot(surface.smooth_normal, towards) < 0.0);
}

// It is the same in lamps/clusters.rs.
const CLUSTER_GRID = vec3f(32.0, 18.0, 16.0);

// The lamps that may reach a point, as entries of `clusters`: the first, the first that has no shadow, and the end.
fn cluster_at(position: vec3f) -> vec3u {
    let clip = frame.view_projection * vec4f(position, 1.0);
    let depth = max(dot(position, frame.view_axes[2].xyz), 1e-3);
    let across = (clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5) * CLUSTER_GRID.xy;
    let cell = vec3f(across, frame.lamps.slicing.x + frame.lamps.slicing.y * log2(depth));
    let strides = vec3f(1.0, CLUSTER_GRID.x, CLUSTER_GRID.x * CLUSTER_GRID.y);
    let index = dot(floor(clamp(cell, vec3f(0.0), CLUSTER_GRID - 0.5)), strides);
    let packed = textureLoad(clusters, place_of_row(u32(index)), 0).r;
    return (packed >> 12u) * 4u + vec3u(0u, (packed >> 8u) & 15u, packed & 255u);
}

struct LampRay {
    lamp: u32,
    offset: vec3f,
    towards: vec3f,
    light: vec3f,
}

// The light of one entry of a cluster at a point. `GpuLamp` describes the rows.
fn lamp_ray(entry: u32, position: vec3f) -> LampRay {
    let lamp = textureLoad(clusters, place_of_row(entry), 0).r;
    let place = textureLoad(frame_rows, place_of_row(lamp * 3u), 0);
    let light = textureLoad(frame_rows, place_of_row(lamp * 3u + 1u), 0);
    let cone = textureLoad(frame_rows, place_of_row(lamp * 3u + 2u), 0);
    let offset = place.xyz - position;
    let squared = max(dot(offset, offset), 1e-8);
    let towards = offset * inverseSqrt(squared);
    let of_range = squared * place.w;
    let fade = saturate(1.0 - of_range * of_range) * saturate(dot(towards, cone.xyz) + cone.w);
    return LampRay(lamp, offset, towards, light.rgb * (fade * fade / max(squared, light.w)));
}

fn with_lamps(sum: Light, surface: Surface, view: vec3f) -> Light {
    let entries = cluster_at(surface.position);
    var result = sum;
    // A software driver pays for a branch that it does not take, so the lamps that have shadows get a loop of their
    // own.
    if HIGH_QUALITY {
        for (var entry = entries.x; entry < entries.y; entry++) {
            let ray = lamp_ray(entry, surface.position);
            let visible = lamp_visibility(ray.lamp, -ray.offset, lit_side(surface, ray.towards));
            result = with_light(result, surface, view, ray.towards, ray.light * visible);
        }
    }
    for (var entry = entries.y; entry < entries.z; entry++) {
        let ray = lamp_ray(entry, surface.position);
        result = with_light(result, surface, view, ray.towards, ray.light);
    }
    return result;
}

// The light of the sun or the moon, and of the lamps.
fn direct_light(surface: Surface, view: vec3f) -> Light {
    let towards = frame.environment.towards_light;
    var sun = frame.environment.light;
    if HIGH_QUALITY {
        sun *= sun_visibility(surface.position, lit_side(surface, towards));
    }
    let sum = with_light(Light(), surface, view, towards, sun);
    if LAMPS {
        return with_lamps(sum, surface, view);
    }
    return sum;
}

// What a GGX surface reflects of an even sky is X times its reflectance head on, plus Y times that at a grazing angle.
// This is Lazarov's fit.
fn reflection_terms(to_view: f32, roughness: f32) -> vec2f {
    let terms = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let fresnel = min(terms.x * terms.x, exp2(-9.28 * to_view)) * terms.x + terms.y;
    return max(vec2f(-1.04, 1.04) * fresnel + terms.zw, vec2f(0.0));
}

// The light that leaves a surface after further bounces between its facets, after Fdez-Aguera. Without it, rough
// metal would be too dark.
fn later_bounces(first: vec3f, head_on: vec3f, lost: f32) -> vec3f {
    let mean = mix(head_on, vec3f(1.0), 1.0 / 21.0);
    return first * mean * lost / (1.0 - lost * mean);
}

// The light that a surface scatters from within, and that which it reflects.
fn shade(surface: Surface) -> Light {
    let view = towards_eye(surface.position);
    let direct = direct_light(surface, view);
    var ambient = ambient_light(surface.normal);
    if TRANSLUCENT {
        ambient = mix(ambient, ambient_light(-surface.normal), 0.35) * 1.2;
    }
    // Light also bounces within a crevice, so a bright surface darkens less there.
    ambient *= surface.occlusion / (1.0 - 0.7 * min(surface.colour, vec3f(1.0)) * (1.0 - surface.occlusion));
    if !GLOSSY {
        return Light((direct.diffuse + ambient) * surface.colour, vec3f(0.0));
    }

    let to_view = saturate(dot(surface.normal, view));
    let terms = reflection_terms(to_view, surface.roughness);
    let lost = saturate(1.0 - terms.x - terms.y);
    let of_plain = vec3f(dot(surface.reflectance, terms));
    let of_metal = surface.colour * terms.x + terms.y;
    let later_of_plain = later_bounces(of_plain, vec3f(surface.reflectance.x), lost);
    let first = mix(of_plain, of_metal, surface.metallic);
    let later = mix(later_of_plain, later_bounces(of_metal, surface.colour, lost), surface.metallic);
    let within = surface.colour * (1.0 - surface.metallic) * (1.0 - of_plain - later_of_plain);

    // A rough surface reflects from nearer its normal than a mirror does.
    let alpha = surface.roughness * surface.roughness;
    let mirrored = normalize(mix(reflect(-view, surface.normal), surface.normal, alpha * alpha));
    let open = mix(saturate(surface.occlusion * (1.0 + to_view)), surface.occlusion, surface.roughness);
    let of_sky = reflected_sky(mirrored, surface.roughness) * first * open + ambient * later;
    let highlights = direct.specular * (1.0 + later / max(first, vec3f(1e-4)));
    return Light((direct.diffuse + ambient) * within, highlights + of_sky);
}

// How much of the sky the things around a pixel leave it.
fn occlusion_at(pixel: vec2f) -> f32 {
    if !OCCLUSION {
        return 1.0;
    }
    let place = clamp(pixel, vec2f(1.0), frame.picture_size - 1.0) / frame.picture_size;
    return textureSampleLevel(screen_occlusion, noise_sampler, place, 0.0).r;
}

// The colour of a diagram at a point whose surface faces some way. It is lit from the eye, whatever the hour.
fn diagram_light(colour: vec3f, position: vec3f, normal: vec3f) -> vec3f {
    return colour * (0.4 + 0.4 * abs(dot(normal, towards_eye(position))) + 0.2 * abs(normal.y));
}

// The colour that every surface has while only the lighting is shown.
const CLAY = vec3f(0.6);
// The colour of surfaces behind a wireframe, and that of its lines.
const BEHIND_WIRES = vec3f(0.035, 0.04, 0.05);
const WIRE = vec3f(0.55, 0.62, 0.7);

// Green for the finest level of detail, then yellow, orange and red.
fn level_colour(level: f32) -> vec3f {
    return vec3f(mix(0.05, 0.9, saturate(level)), 0.65 * exp2(-1.3 * max(level - 1.0, 0.0)), 0.04);
}

// A point moved a few pixels towards the eye, so that a line shows over the surface that it lies on.
fn in_front(position: vec3f) -> vec3f {
    return position * (1.0 - 3.0 * frame.pixel_size.y) - frame.view_axes[2].xyz * 3.0 * frame.pixel_size.x;
}

// All the light that leaves a surface, as the view mode has it. In a diagram, its colour says what the diagram shows.
fn light_leaving(surface: Surface) -> vec3f {
    if VIEW_MODE == UNLIT {
        return surface.colour;
    }
    if VIEW_MODE >= WIREFRAME {
        return diagram_light(surface.colour, surface.position, surface.smooth_normal);
    }
    var shown = surface;
    if VIEW_MODE == LIGHTING_ONLY {
        shown.colour = CLAY;
        shown.metallic = 0.0;
    }
    let light = shade(shown);
    return light.diffuse + light.specular;
}
