// The material of the ground at a pixel. The level crate's `Blend` is the same on the processor.
//
// A software driver runs the body of a loop once more to find that it is done, so each loop here tests at its end.

override PAINTED: bool = false;
override TINTED: bool = false;
// Whether the project's rules take the place of the built-in look.
override RULED: bool = false;
// Whether the zone has any slope that a texture would stretch on.
override STEEP: bool = false;

// These are the same in blend.rs and rules.rs.
const BARE_WEIGHT = 0.62;
const SOFTNESS = vec3f(4.0, 3.0, 0.35);
const JITTER = vec3f(14.0, 12.0, 1.0);
// A weight that is too small to show.
const FAINT = 0.02;
// The higher this is, the smaller the patches of a texture that are shifted alike.
const SHIFTS = 7.0;
// The pattern of those patches is that of the broad ones at this many times the frequency. A whole number has no seam.
const SHIFT_FREQUENCY = 4.0;

struct Spot {
    // From the zone's origin, with how that changes from one pixel to the next.
    at: vec3f,
    across: vec3f,
    down: vec3f,
    normal: vec3f,
    // How much of a texture is projected along each axis.
    planes: vec3f,
    // The number of a patch, and the share that the next one has here.
    shifted: vec2f,
    // Which kind of broad patch it is in, from 0 to 1.
    dryness: f32,
    // How far a pixel covers so much ground that it shows a mean, from 0 to 1.
    blur: f32,
}

// A material, or a sum of some that are each multiplied by their weight.
struct Mix {
    colour: vec3f,
    weight: f32,
    // What is added to the normal.
    tilt: vec3f,
    roughness: f32,
}

// A 1 for the first of the largest components, and 0 for the others.
fn largest_of(values: vec4f) -> vec4f {
    let is_largest = vec4f(values >= vec4f(max(brightest(values.xyz), values.w)));
    let not_yet = 1.0 - is_largest;
    return is_largest * vec4f(1.0, not_yet.x, not_yet.x * not_yet.y, not_yet.x * not_yet.y * not_yet.z);
}

// Whichever material stands higher at a point takes most of it. From afar each has its plain share, or a narrow road
// would vanish.
fn by_height(weight: f32, height: f32, spot: Spot) -> f32 {
    let raised = weight * (0.2 + height);
    return raised * mix(raised * raised * raised, 0.2, spot.blur);
}

// The cosine and the sine of one of four turns. Each is a fraction of 65, so that a turned texture repeats after 65
// spans and runs on across zones. `placing` in uniform.rs relies on that.
fn turn_of_patch(number: f32) -> vec2f {
    let bits = fract(number * vec2f(0.5, 0.25)) >= vec2f(0.5);
    let turns = select(vec4f(65.0, 0.0, 39.0, 52.0), vec4f(-25.0, 60.0, -63.0, 16.0), bits.y) / 65.0;
    return select(turns.xy, turns.zw, bits.x);
}

// Adds one layer. On a slope it is projected from up to three sides, and where two patches meet it is taken from both.
fn with_layer(sum: Mix, index: u32, weight: f32, spot: Spot) -> Mix {
    let layer = ground.layers[index];
    let at = spot.at * layer.placing.w + layer.placing.xyz;
    var colour = vec4f(0.0);
    var relief = vec4f(0.0);
    var planes = spot.planes;
    loop {
        let axis = largest_of(vec4f(planes, 0.0)).xyz;
        let plane_share = dot(planes, axis);
        planes *= 1.0 - axis;
        let upright = mat2x3f(vec3f(1.0 - axis.x, 0.0, axis.x), vec3f(0.0, axis.y - 1.0, axis.y));
        var shares = select(vec2f(1.0 - spot.shifted.y, spot.shifted.y), vec2f(1.0, 0.0), layer.shift == 0.0);
        loop {
            let is_next = shares.x <= 0.0;
            let share = select(shares.x, shares.y, is_next) * plane_share;
            shares = select(vec2f(0.0, shares.y), vec2f(0.0), is_next);
            let number = spot.shifted.x + f32(is_next);
            // The strata of a cliff must stay level.
            let turn = turn_of_patch(number * axis.y * sign(layer.shift));
            let to_texture = upright * mat2x2f(turn, vec2f(-turn.y, turn.x));
            let uv = at * to_texture + fract(number * vec2f(0.7549, 0.5698)) * layer.shift;
            let across = spot.across * to_texture * layer.placing.w;
            let down = spot.down * to_texture * layer.placing.w;
            colour += textureSampleGrad(ground_colours, repeating, uv, u32(layer.index), across, down) * share;
            if GLOSSY {
                let stored = textureSampleGrad(ground_reliefs, repeating, uv, u32(layer.index), across, down);
                let normal = stored.xyz * 2.0 - 1.0;
                relief += vec4f(to_texture * vec2f(normal.x, -normal.y) / max(normal.z, 0.4), stored.a) * share;
            }
            continuing {
                break if shares.y <= 0.0;
            }
        }
        continuing {
            break if brightest(planes) <= 0.0;
        }
    }
    let own = by_height(weight, colour.a, spot);
    let tinted = colour.rgb * mix(layer.first_tint, layer.second_tint, spot.dryness);
    let tilt = sum.tilt + relief.xyz * own;
    return Mix(sum.colour + tinted * own, sum.weight + own, tilt, sum.roughness + relief.a * own);
}

fn page_at(page: u32, place: vec2f) -> vec4f {
    let corner = vec2f(vec2u(page % 4u, page / 4u)) * ground.page_size;
    let texel = corner + saturate(place) * (ground.page_size - 1.0) + 0.5;
    return textureSampleLevel(paint_pages, clamping, texel / vec2f(textureDimensions(paint_pages)), 0.0);
}

// The four largest weights at a pixel, and their layers. Any others have no say.
struct Strongest {
    weights: vec4f,
    layers: vec4f,
}

fn with_candidate(strongest: Strongest, weight: f32, layer: u32) -> Strongest {
    let weakest = largest_of(-strongest.weights);
    let replaced = weakest * f32(weight > max(dot(strongest.weights, weakest), FAINT));
    let weights = mix(strongest.weights, vec4f(weight), replaced);
    return Strongest(weights, mix(strongest.layers, vec4f(f32(layer)), replaced));
}

// How far a rule holds for ground with this slope, altitude and height above the zone's centre.
fn rule_share(rule: Bands, values: vec3f) -> f32 {
    let inside = saturate(min(values - rule.least.xyz, rule.most.xyz - values) / (2.0 * SOFTNESS) + 0.5);
    return inside.x * inside.y * inside.z;
}

// Tilts a normal by small bumps of some height. That fades where they are smaller than a pixel.
fn tilt_of_bumps(spot: Spot, height: f32) -> vec3f {
    let across = cross(spot.down, spot.normal);
    let down = cross(spot.normal, spot.across);
    let area = dot(spot.across, across);
    let slope = (across * dpdx(height) + down * dpdy(height)) * sign(area) / max(abs(area), 1e-12);
    return -slope * saturate(1.5 - sqrt(abs(area)) * 12.0) / max(length(slope) * 1.5, 1.0);
}

// The built-in look: grass, sand where it is low, and rock where it is steep.
fn natural(spot: Spot, grain: vec2f, patches: f32) -> Mix {
    var cracks = grain.g;
    if STEEP {
        let faces_x = abs(spot.normal.x) - abs(spot.normal.z) > patches - 0.5;
        let to_texture = mat2x3f(select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), faces_x), vec3f(0.0, 1.0, 0.0));
        let placing = ground.grains[0];
        let uv = (spot.at * placing.w + placing.xyz) * to_texture + (patches - 0.5) * 1.5;
        let across = spot.across * to_texture * placing.w;
        let down = spot.down * to_texture * placing.w;
        let from_side = textureSampleGrad(grain_texture, repeating, uv, across, down);
        cracks = mix(from_side.g, cracks, spot.planes.y);
    }
    let grass = mix(ground.tints[0].rgb, ground.tints[1].rgb, spot.dryness) * (0.62 + 0.7 * grain.r);
    let sandy = smoothstep(-0.1, 0.5, -spot.at.y - patches * 0.6 - grain.r * 0.4);
    let rocky = smoothstep(0.07, 0.14, 1.0 - spot.normal.y - patches * 0.08 - grain.g * 0.12);
    let sand = ground.tints[2].rgb * (0.8 + 0.4 * grain.r);
    let rock = ground.tints[3].rgb * (0.45 + 1.1 * cracks);
    let colour = mix(mix(grass, sand, sandy), rock, rocky);
    var tilt = vec3f(0.0);
    if GLOSSY {
        let of_soil = tilt_of_bumps(spot, grain.r * 0.04) * (1.0 - 0.6 * sandy);
        tilt = mix(of_soil, tilt_of_bumps(spot, cracks * 0.16), rocky);
    }
    return Mix(colour, 1.0, tilt, mix(0.95, 0.55, sandy));
}

// A count, in a form that no driver can tell is the same for every pixel. Where a uniform ends a loop, Mesa 22's
// software driver compiles the shader again for each zone in each frame, and never frees it.
fn loop_count(count: u32, place: vec2f) -> u32 {
    return count + u32(place.x > 1e9);
}

fn grain_place(at: vec3f, scale: u32) -> vec2f {
    return at.xz * ground.grains[scale].w + ground.grains[scale].xz;
}

// `place` is from 0 to 1 across the zone, and `height` is above its centre.
fn ground_material(place: vec2f, height: f32, normal: vec3f, distance: f32) -> Mix {
    let at = vec3f(place.x * ground.size.x, height, place.y * ground.size.y);
    let patches = textureSampleLevel(grain_texture, repeating, grain_place(at, 1u), 0.0).b;
    let broadest = textureSampleLevel(grain_texture, repeating, grain_place(at, 2u), 0.0).b;
    // From afar, whatever repeats gives way to what does not.
    let far = saturate(distance / 400.0 - 0.3);
    let grain = mix(textureSample(grain_texture, repeating, grain_place(at, 0u)).rg, vec2f(0.5), far);
    let varied = mix(patches, 0.5 + (patches - 0.5) * 0.35 + (broadest - 0.5) * 0.9, far);

    var planes = vec3f(0.0, 1.0, 0.0);
    if STEEP {
        let facing = normal * normal * vec3f(1.0, 1.4, 1.0);
        let sharpened = max(facing - brightest(facing) * 0.7, vec3f(0.0));
        planes = sharpened / dot(sharpened, vec3f(1.0));
    }
    // The height counts too, or the patches on a cliff would be stripes.
    let altitude = ground.centre_height + height;
    let shift_place = grain_place(at, 1u) * SHIFT_FREQUENCY + altitude * vec2f(0.011, 0.007);
    let shifted = (textureSampleLevel(grain_texture, repeating, shift_place, 0.0).b + patches) * SHIFTS;
    let next_share = saturate((fract(shifted) - 0.5 + (grain.r - 0.5) * 0.8) * 5.0 + 0.5);
    let across = dpdx(at);
    let blur = saturate(dot(across, across) * 0.25 - 0.02);
    let dryness = smoothstep(0.25, 0.8, varied);
    let spot = Spot(at, across, dpdy(at), normal, planes, vec2f(floor(shifted), next_share), dryness, blur);

    var strongest = Strongest();
    var bare = 1.0;
    if PAINTED {
        let pages = loop_count(ground.pages, place);
        var page = 0u;
        loop {
            let shares = page_at(page, place);
            bare -= dot(shares, vec4f(1.0));
            strongest = with_candidate(with_candidate(strongest, shares.r, page * 4u), shares.g, page * 4u + 1u);
            strongest = with_candidate(with_candidate(strongest, shares.b, page * 4u + 2u), shares.a, page * 4u + 3u);
            continuing {
                page++;
                break if page >= pages;
            }
        }
        bare = max(bare, 0.0) * BARE_WEIGHT;
    }
    var sum = Mix();
    if RULED {
        let slope = degrees(acos(min(normal.y, 1.0)));
        let values = vec3f(slope, altitude, height) + JITTER * (varied * 0.6 + grain.r * 0.4 - 0.5);
        var rule = loop_count(ground.rule_count, place);
        loop {
            rule--;
            // The first rule takes whatever the others leave.
            let weight = bare * select(rule_share(ground.rules[rule], values), 1.0, rule == 0u);
            bare -= weight;
            strongest = with_candidate(strongest, weight, FIRST_RULE_LAYER + rule);
            continuing {
                break if rule == 0u;
            }
        }
    } else {
        let own = natural(spot, grain, varied);
        let weight = select(1.0, by_height(bare, grain.r, spot), PAINTED);
        sum = Mix(own.colour * weight, weight, own.tilt * weight, own.roughness * weight);
    }
    if PAINTED || RULED {
        loop {
            let chosen = largest_of(strongest.weights);
            sum = with_layer(sum, u32(dot(strongest.layers, chosen) + 0.5), dot(strongest.weights, chosen), spot);
            strongest.weights *= 1.0 - chosen;
            continuing {
                break if dot(strongest.weights, vec4f(1.0)) <= 0.0;
            }
        }
    }
    let scale = 1.0 / max(sum.weight, 1e-12);
    var colour = sum.colour * scale;
    if TINTED {
        colour *= to_linear(page_at(ground.pages, place).rgb);
    }
    return Mix(colour, 1.0, sum.tilt * scale, sum.roughness * scale);
}
