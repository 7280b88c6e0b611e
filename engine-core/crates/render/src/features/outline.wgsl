// Draws a line around the mask's shapes: red there is selected, green is hovered.

@group(1) @binding(0) var mask: texture_2d<f32>;

const SELECTED = vec3f(1.0, 0.62, 0.1);
const HOVERED = vec3f(1.0, 1.0, 1.0);

fn mask_at(at: vec2i) -> vec2f {
    return textureLoad(mask, clamp(at, vec2i(0), vec2i(textureDimensions(mask)) - 1), 0).rg;
}

@fragment
fn fragment_outline(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2i(position.xy);
    let straight = mask_at(at + vec2i(2, 0)) + mask_at(at - vec2i(2, 0))
        + mask_at(at + vec2i(0, 2)) + mask_at(at - vec2i(0, 2));
    let slanted = mask_at(at + 1) + mask_at(at - 1) + mask_at(at + vec2i(1, -1)) + mask_at(at + vec2i(-1, 1));
    let inside = mask_at(at);
    let edge = saturate(straight * 0.7 + slanted) * (1.0 - inside);
    let selected = max(edge.r, inside.r * 0.12);
    return select(vec4f(HOVERED, edge.g * 0.7), vec4f(SELECTED, selected), selected > 0.0);
}
