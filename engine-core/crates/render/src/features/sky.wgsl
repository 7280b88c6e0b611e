// The sky, drawn wherever nothing else was.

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

fn cloud_hash(cell: vec2f) -> f32 {
    var bits = bitcast<vec2u>(vec2i(cell));
    var mixed = (bits.x * 1597334677u) ^ (bits.y * 3812015801u);
    mixed = (mixed ^ (mixed >> 15u)) * 2246822519u;
    return f32(mixed >> 8u) / 16777216.0;
}

fn cloud_noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let t = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let low = mix(cloud_hash(cell), cloud_hash(cell + vec2f(1.0, 0.0)), t.x);
    let high = mix(cloud_hash(cell + vec2f(0.0, 1.0)), cloud_hash(cell + 1.0), t.x);
    return mix(low, high, t.y);
}

@fragment
fn fragment_sky(point: SkyVaryings) -> @location(0) vec4f {
    let direction = normalize(point.direction);
    let from_sun = 1.0 - dot(direction, frame.towards_sun.xyz);
    var colour = sky_gradient(direction) + vec3f(1.0, 0.9, 0.7) * 0.0012 / (from_sun + 0.0006) * saturate(direction.y * 4.0);
    if HIGH_QUALITY && direction.y > 0.0 {
        let at = direction.xz / (direction.y + 0.16) * 1.7;
        let density = cloud_noise(at) * 0.55 + cloud_noise(at * 2.3) * 0.28 + cloud_noise(at * 5.9) * 0.17;
        colour = mix(colour, vec3f(0.96), smoothstep(0.52, 0.78, density) * smoothstep(0.01, 0.16, direction.y) * 0.85);
    }
    return vec4f(to_srgb(colour), 1.0);
}
