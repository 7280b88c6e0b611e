// The sky, drawn wherever nothing else was.

const ZENITH = vec3f(0.13, 0.33, 0.74);
const BELOW_HORIZON = vec3f(0.36, 0.46, 0.58);

struct SkyPoint {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn full_screen(@builtin(vertex_index) index: u32) -> SkyPoint {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let direction = frame.view_axes[0] * corner.x + frame.view_axes[1] * corner.y + frame.view_axes[2];
    return SkyPoint(vec4f(corner, 0.0, 1.0), direction.xyz);
}

// The sky without its sun and clouds. Fog fades to it, so far things melt into what is behind them.
fn haze(direction: vec3f) -> vec3f {
    let level = 1.0 - abs(direction.y);
    return mix(select(BELOW_HORIZON, ZENITH, direction.y > 0.0), HORIZON, level * level * level * level);
}

fn cloud_corner(cell: vec2f) -> f32 {
    var bits = bitcast<vec2u>(vec2i(cell));
    var mixed = (bits.x * 1597334677u) ^ (bits.y * 3812015801u);
    mixed = (mixed ^ (mixed >> 15u)) * 2246822519u;
    return f32(mixed >> 8u) / 16777216.0;
}

fn cloud_noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let low = mix(cloud_corner(cell), cloud_corner(cell + vec2f(1.0, 0.0)), t.x);
    let high = mix(cloud_corner(cell + vec2f(0.0, 1.0)), cloud_corner(cell + 1.0), t.x);
    return mix(low, high, t.y);
}

@fragment
fn draw_sky(point: SkyPoint) -> @location(0) vec4f {
    let direction = normalize(point.direction);
    let from_sun = 1.0 - dot(direction, frame.towards_sun.xyz);
    var colour = haze(direction) + vec3f(1.0, 0.9, 0.7) * 0.0012 / (from_sun + 0.0006) * saturate(direction.y * 4.0);
    if HIGH_QUALITY && direction.y > 0.0 {
        let at = direction.xz / (direction.y + 0.16) * 1.7;
        let density = cloud_noise(at) * 0.55 + cloud_noise(at * 2.3) * 0.28 + cloud_noise(at * 5.9) * 0.17;
        colour = mix(colour, vec3f(0.96), smoothstep(0.52, 0.78, density) * smoothstep(0.01, 0.16, direction.y) * 0.85);
    }
    return vec4f(to_srgb(colour), 1.0);
}
