// The sky, drawn wherever nothing else was.

override NIGHT_SKY: bool = false;

struct SkyVaryings {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex_sky(@builtin(vertex_index) index: u32) -> SkyVaryings {
    let corner = full_screen_corner(index);
    let direction = frame.view_axes[0] * corner.x + frame.view_axes[1] * corner.y + frame.view_axes[2];
    return SkyVaryings(vec4f(corner, 0.0, 1.0), direction.xyz);
}

// Each cell of a grid over the sky may hold one star.
fn starlight(direction: vec3f) -> f32 {
    let at = direction.xz / (1.0 + abs(direction.y)) * 90.0;
    let cell = vec2i(floor(at));
    let chance = cell_hash(cell);
    let offset = fract(at) - 0.25 - 0.5 * fract(chance * vec2f(137.0, 719.0));
    // A star stays about a pixel wide, or it would twinkle as the camera turns.
    let radius = clamp(frame.pixel_size.y * 70.0, 0.06, 0.25);
    let magnitude = saturate((chance - 0.9) * 10.0);
    return saturate(1.0 - length(offset) / radius) * magnitude * magnitude * magnitude * saturate(direction.y * 4.0);
}

fn moonlight(direction: vec3f) -> vec3f {
    let offset = direction + frame.environment.towards_sun;
    let from_centre = length(offset);
    let seas = textureSampleLevel(noise, noise_sampler, (offset.xz + offset.y * vec2f(0.8, -0.6)) * 4.0, 2.0).b;
    let disc = smoothstep(0.0, 0.002, 0.028 - from_centre) * (0.55 + 0.9 * seas);
    return vec3f(0.8, 0.88, 1.0) * (disc + 0.0003 / (from_centre * from_centre + 0.004));
}

@fragment
fn fragment_sky(point: SkyVaryings) -> @location(0) vec4f {
    let direction = normalize(point.direction);
    let shown = frame.environment.open_air * saturate(direction.y * 40.0);
    var colour = sky_gradient(direction);
    if NIGHT_SKY {
        colour += (moonlight(direction) + starlight(direction)) * (shown * frame.environment.stars * frame.environment.exposure);
    } else {
        let from_sun = max(1.0 - dot(direction, frame.environment.towards_sun), 0.0);
        let sun = 0.0008 / (from_sun + 0.0012) + 12.0 * saturate((0.00022 - from_sun) * 2e4);
        colour += frame.environment.light * (sun * shown);
    }
    colour = behind_clouds(colour, direction);
    if PANORAMA {
        colour = mix(colour, panorama_light(direction, 0.0), frame.environment.panorama_share);
    }
    let weather = weather_along(direction, 1.0 / max(frame.inverse_far, 1e-5));
    return vec4f(dithered(to_srgb(tone_curve(colour * weather.a + weather.rgb)), point.clip.xy), 1.0);
}
