// The sky, drawn wherever nothing else was.

override NIGHT_SKY: bool = false;

// How bright the sky is indoors, as a share of the even light there.
const VOID = 0.1;

// A software driver takes far longer to read a uniform than a varying, and the sky can fill the whole picture.
struct SkyVaryings {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
    @location(1) @interpolate(flat, either) towards_sun: vec3f,
    @location(2) @interpolate(flat, either) zenith: vec3f,
    @location(3) @interpolate(flat, either) horizon: vec3f,
    @location(4) @interpolate(flat, either) below: vec3f,
    @location(5) @interpolate(flat, either) glow: vec3f,
    @location(6) @interpolate(flat, either) cloud_light: vec3f,
    @location(7) @interpolate(flat, either) clouds: vec4f,
    // The light of the sun's disc, or of the moon and the stars.
    @location(8) @interpolate(flat, either) light: vec3f,
}

@vertex
fn vertex_sky(@builtin(vertex_index) index: u32) -> SkyVaryings {
    let corner = full_screen_corner(index);
    let direction = frame.view_axes[0] * corner.x + frame.view_axes[1] * corner.y + frame.view_axes[2];
    var sky = frame_sky();
    // Indoors, the even light is no sky. What shows between the walls is darker than they are.
    let shown = mix(VOID, 1.0, frame.environment.open_air);
    sky.zenith *= shown;
    sky.horizon *= shown;
    sky.below *= shown;
    let at_night = vec3f(frame.environment.stars * frame.environment.exposure);
    let light = select(frame.environment.light, at_night, NIGHT_SKY) * frame.environment.open_air;
    return SkyVaryings(
        vec4f(corner, 0.0, 1.0),
        direction.xyz,
        sky.towards_sun, sky.zenith, sky.horizon, sky.below, sky.glow, sky.cloud_light, sky.clouds,
        light,
    );
}

// Each cell of a grid over the sky may hold one star.
fn starlight(direction: vec3f) -> f32 {
    let at = direction.xz / (1.0 + abs(direction.y)) * 90.0;
    let cell = vec2i(floor(at));
    let chance = cell_hash(cell);
    let offset = fract(at) - 0.25 - 0.5 * fract(chance * vec2f(137.0, 719.0));
    // A star stays about a pixel wide, or it would twinkle as the camera turns.
    let radius = clamp(frame.pixel_size.y * 55.0, 0.06, 0.25);
    let magnitude = saturate((chance - 0.9) * 10.0);
    return saturate(1.0 - length(offset) / radius) * magnitude * magnitude * magnitude * saturate(direction.y * 4.0);
}

// `offset` leads from the middle of the moon to a direction.
fn moonlight(offset: vec3f) -> vec3f {
    let from_centre = length(offset);
    let seas = textureSampleLevel(noise, noise_sampler, (offset.xz + offset.y * vec2f(0.8, -0.6)) * 4.0, 2.0).b;
    let disc = smoothstep(0.0, 0.002, 0.028 - from_centre) * (0.55 + 0.9 * seas);
    return vec3f(0.8, 0.88, 1.0) * (disc + 0.0003 / (from_centre * from_centre + 0.004));
}

@fragment
fn fragment_sky(point: SkyVaryings) -> @location(0) vec4f {
    let direction = normalize(point.direction);
    let sky = Sky(
        point.towards_sun, point.zenith, point.horizon, point.below, point.glow, point.cloud_light, point.clouds,
    );
    let light = point.light * saturate(direction.y * 40.0);
    var colour = sky_gradient(sky, direction);
    if NIGHT_SKY {
        colour += light * (moonlight(direction + sky.towards_sun) + starlight(direction));
    } else {
        let from_sun = max(1.0 - dot(direction, sky.towards_sun), 0.0);
        colour += light * (0.0008 / (from_sun + 0.0012) + 12.0 * saturate((0.00022 - from_sun) * 2e4));
    }
    colour = behind_clouds(sky, colour, direction);
    if PANORAMA {
        colour = mix(colour, panorama_light(direction, 0.0), frame.environment.panorama_share);
    }
    let weather = weather_along(direction, 1.0 / max(frame.inverse_far, 1e-5));
    return vec4f(to_picture(colour * weather.a + weather.rgb, point.clip.xy), 1.0);
}
