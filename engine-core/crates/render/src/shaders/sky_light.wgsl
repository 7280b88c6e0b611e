// The sky as it is seen, as it is reflected and as it lights things, and the fog that fades to it.

// What the computed sky is drawn from. It is a struct so that sky.wgsl can bring it by a quicker way than the uniform.
struct Sky {
    towards_sun: vec3f,
    zenith: vec3f,
    horizon: vec3f,
    below: vec3f,
    glow: vec3f,
    cloud_light: vec3f,
    // Their drift along X and Z, their cover, and how much of them is shown.
    clouds: vec4f,
}

fn frame_sky() -> Sky {
    let own = frame.environment;
    let clouds = vec4f(own.cloud_drift, own.clouds, own.open_air * saturate(own.clouds * 20.0));
    return Sky(own.towards_sun, own.zenith, own.horizon, own.below, own.glow, own.cloud_light, clouds);
}

// The glow that the sun adds to the horizon in some direction.
fn glow_towards(sky: Sky, direction: vec3f) -> vec3f {
    let sunward = dot(direction, sky.towards_sun) * 0.5 + 0.5;
    let squared = sunward * sunward;
    return sky.glow * (squared * squared);
}

// The computed sky without its sun and clouds. Far things fade to it, and so melt into what is behind them.
fn sky_gradient(sky: Sky, direction: vec3f) -> vec3f {
    let level = 1.0 - abs(direction.y);
    let squared = level * level;
    let pole = select(sky.below, sky.zenith, direction.y > 0.0);
    return mix(pole, sky.horizon + glow_towards(sky, direction), squared * squared);
}

// Lays the clouds over a colour of the sky.
fn behind_clouds(sky: Sky, colour: vec3f, direction: vec3f) -> vec3f {
    let place = direction.xz / (max(direction.y, 0.0) + 0.14) * 0.11 - sky.clouds.xy;
    var density = textureSampleLevel(noise, noise_sampler, place, 0.0).b;
    if HIGH_QUALITY {
        density += (textureSampleLevel(noise, noise_sampler, place * 5.0, 0.0).a - 0.5) * 0.2;
    }
    let thickness = density - mix(0.92, 0.0, sky.clouds.z);
    let cover = smoothstep(0.0, 0.22, thickness) * saturate(direction.y * 8.0) * sky.clouds.w;
    // A cloud is darker where it is thick.
    let cloud = sky.cloud_light * (1.0 - 0.55 * saturate(thickness - 0.1)) + glow_towards(sky, direction) * 0.3;
    return mix(colour, cloud, cover);
}

// A direction of the world in the panorama's own axes.
fn in_panorama(direction: vec3f) -> vec3f {
    let turn = frame.environment.panorama_turn;
    return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

fn panorama_light(direction: vec3f, level: f32) -> vec3f {
    let own = in_panorama(direction);
    // atan2 is undefined at the poles.
    let place = vec2f(atan2(own.x, own.z + 1e-9) / (2.0 * PI) + 0.5, acos(clamp(own.y, -1.0, 1.0)) / PI);
    return textureSampleLevel(panorama, panorama_sampler, place, level).rgb * frame.environment.panorama_tint;
}

// What a white, matte surface shows of the sky and of the light that the ground sends back.
fn ambient_light(normal: vec3f) -> vec3f {
    let sunward = saturate(dot(normal, frame.environment.towards_sun) * 0.5 + 0.25);
    let computed = mix(frame.environment.from_below, frame.environment.from_above, normal.y * 0.5 + 0.5)
        + frame.environment.glow * (sunward * 0.25);
    if !PANORAMA {
        return computed;
    }
    let n = in_panorama(normal);
    let terms = frame.environment.irradiance;
    let sum = terms[0] + terms[1] * n.x + terms[2] * n.y + terms[3] * n.z
        + terms[4] * (n.x * n.y) + terms[5] * (n.y * n.z) + terms[6] * (n.x * n.z)
        + terms[7] * (3.0 * n.y * n.y - 1.0) + terms[8] * (n.x * n.x - n.z * n.z);
    return mix(computed, max(sum.rgb, vec3f(0.0)), frame.environment.panorama_share);
}

// Whether reflections show the clouds, which only water is smooth and flat enough for.
override REFLECTS_CLOUDS: bool = false;

// What a surface of some roughness reflects from a direction.
fn reflected_sky(direction: vec3f, roughness: f32) -> vec3f {
    var sharp = sky_gradient(frame_sky(), direction);
    if REFLECTS_CLOUDS {
        sharp = mix(sharp, behind_clouds(frame_sky(), sharp, direction), saturate(1.0 - roughness * 7.0));
    }
    sharp = mix(sharp, frame.environment.from_below, saturate(-direction.y / (0.12 + roughness)));
    let blurred = mix(frame.environment.from_below, frame.environment.from_above, direction.y * 0.5 + 0.5);
    let computed = mix(sharp, blurred, smoothstep(0.1, 0.9, roughness));
    if !PANORAMA {
        return computed;
    }
    let level = frame.environment.mirror_level + 5.0 * roughness * (2.0 - roughness);
    return mix(computed, panorama_light(direction, level), frame.environment.panorama_share);
}

// Ground fog is even up to its height, and above that thins to a third over each so many units.
const GROUND_FOG_FALLOFF = 2.5;
// Fog by distance ends so far above the eye, or no sky would ever show through it.
const FOG_CEILING = 90.0;

// How much ground fog there is between the fog's own height and another.
fn ground_fog_up_to(height: f32) -> f32 {
    let above = height - frame.environment.fog_height;
    return min(above, 0.0) + GROUND_FOG_FALLOFF * (1.0 - exp(-max(above, 0.0) / GROUND_FOG_FALLOFF));
}

// The light that the environment's fog adds along a ray from the eye, and in alpha how much it lets through.
fn weather_along(direction: vec3f, distance: f32) -> vec4f {
    if !FOG {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let rise = direction.y * distance;
    let safe_rise = select(rise, 0.02, abs(rise) < 0.02);
    let in_ground_fog = distance * (ground_fog_up_to(safe_rise) - ground_fog_up_to(0.0)) / safe_rise;
    let in_fog = distance / sqrt(1.0 + max(rise, 0.0) * max(rise, 0.0) / (FOG_CEILING * FOG_CEILING));
    let passed = exp(-in_fog * frame.environment.fog_density - in_ground_fog * frame.environment.ground_fog_density);
    let ambient = mix(frame.environment.horizon, frame.environment.from_above * 1.3, 0.35);
    let light = ambient + glow_towards(frame_sky(), direction) * 0.5;
    return vec4f(light * frame.environment.fog_tint * (1.0 - passed), passed);
}

// The light that all fog adds between the eye and a point, and in alpha how much it lets through.
fn fog_to(position: vec3f) -> vec4f {
    let distance = length(position);
    let direction = position / distance;
    let share = saturate(distance * frame.inverse_far);
    let haze = share * (0.7 + 0.3 * share * share);
    var sky = sky_gradient(frame_sky(), direction);
    if PANORAMA {
        // Near things fade to its blurred colours, and far ones to what it shows behind them.
        let level = (frame.environment.mirror_level + 5.0) * (1.0 - share * share * share * share);
        sky = mix(sky, min(panorama_light(direction, level), sky * 2.0 + 0.1), frame.environment.panorama_share);
    }
    let weather = weather_along(direction, distance);
    return vec4f(sky * (haze * weather.a) + weather.rgb, (1.0 - haze) * weather.a);
}

fn through_fog(light: vec3f, position: vec3f) -> vec3f {
    let fog = fog_to(position);
    return light * fog.a + fog.rgb;
}

// Linear light as the picture holds it.
fn to_picture(light: vec3f, pixel: vec2f) -> vec3f {
    let srgb = to_srgb(tone_curve(light));
    if HIGH_QUALITY {
        return dithered(srgb, pixel);
    }
    return srgb;
}
