//! What a model looks like from far away, measured by drawing it small from six sides.

use std::f32::consts::TAU;

use engine_assets::Model;
use engine_assets::model::{Alpha, Material, TextureSlot, Vertex, to_linear};
use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

const SAMPLES: usize = 32;

/// The means of what is seen from one side.
#[derive(Clone, Copy, Default)]
pub struct Side {
    pub area: f32,
    /// The square roots of these two, since the eye mixes those. The colour is yet to be lit.
    pub colour: Vec3A,
    pub glow: Vec3A,
    pub normal: Vec3A,
}

pub struct Silhouettes {
    /// For each axis, from its positive end and from its negative one.
    pub sides: [[Side; 2]; 3],
    /// The middle and the half axes of the ellipsoid that it is most like.
    pub middle: Vec3A,
    pub reach: Vec3A,
    /// 1 for a solid oval of one colour, and down to 0.4 for what is ragged or motley.
    pub plainness: f32,
}

#[derive(Clone, Copy)]
struct Sample {
    position: Vec3,
    /// Its `area` is how opaque it is.
    look: Side,
}

impl Silhouettes {
    pub fn of(model: &Model) -> Self {
        let (centre, size) = (model.bounds().centre().as_vec3a(), (model.bounds().max - model.bounds().min).as_vec3());
        let (mut sides, mut moments) = ([[Side::default(); 2]; 3], [Vec3A::ZERO; 3]);
        let mut colour_spread = 0.0;
        for (axis, end) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
            let (side, across) = (&mut sides[axis][end], Vec3A::ONE - Vec3A::AXES[axis]);
            let area = size[(axis + 1) % 3] * size[(axis + 2) % 3] / (SAMPLES * SAMPLES) as f32;
            for Sample { position, look } in picture(model, axis, [1.0, -1.0][end]).into_iter().flatten() {
                let (weight, offset) = (look.area * area, Vec3A::from(position) - centre);
                side.area += weight;
                side.colour += look.colour * weight;
                side.glow += look.glow * weight;
                side.normal += look.normal * weight;
                colour_spread += (look.colour + look.glow).length_squared() * weight;
                for (moment, value) in moments.iter_mut().zip([Vec3A::ONE, offset, offset * offset]) {
                    *moment += value * across * weight;
                }
            }
            for sum in [&mut side.colour, &mut side.glow, &mut side.normal] {
                *sum /= side.area.max(f32::MIN_POSITIVE);
            }
            colour_spread -= (side.colour + side.glow).length_squared() * side.area;
        }
        let [_, mean, square] = moments.map(|moment| moment / moments[0].max(Vec3A::splat(f32::MIN_POSITIVE)));
        let reach = 2.0 * (square - mean * mean).max(Vec3A::ZERO).sqrt();
        let area: f32 = sides.as_flattened().iter().map(|side| side.area).sum();
        let (fullness, contrast) = (area / (TAU * reach.dot(reach.yzx())), (colour_spread / area).max(0.0).sqrt());
        let plainness = (fullness * fullness).min(1.0 - 2.0 * contrast).max(0.4);
        Self { sides, middle: centre + mean, reach, plainness }
    }
}

/// The nearest surface at each point of a grid over the model's box, seen from one end of an axis.
fn picture(model: &Model, axis: usize, end: f32) -> Vec<Option<Sample>> {
    let flat = |point: Vec3| Vec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3]);
    let (min, max) = (flat(model.bounds().min.as_vec3()), flat(model.bounds().max.as_vec3()));
    let mut samples = vec![None::<Sample>; SAMPLES * SAMPLES];
    for part in &model.parts {
        for indices in model.indices[part.indices.start as usize..part.indices.end as usize].as_chunks::<3>().0 {
            let corners = indices.map(|index| &model.vertices[index as usize]);
            let [a, b, c] = corners.map(|it| (flat(it.position) - min) / (max - min) * SAMPLES as f32 - 0.5);
            let turn = (b - a).perp_dot(c - a);
            if !turn.is_normal() || (turn * end < 0.0 && !part.material.double_sided) {
                continue;
            }
            let (first, last) = (a.min(b).min(c).ceil().as_usizevec2(), a.max(b).max(c).as_usizevec2());
            let span = |first: usize, last: usize| first..=last.min(SAMPLES - 1);
            for (x, y) in span(first.y, last.y).flat_map(|y| span(first.x, last.x).map(move |x| (x, y))) {
                let [a, b, c] = [a, b, c].map(|it| it - Vec2::new(x as f32, y as f32));
                let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / turn;
                let position: Vec3 = (0..3).map(|at| corners[at].position * shares[at]).sum();
                let known = &mut samples[y * SAMPLES + x];
                if shares.min_element() >= 0.0 && known.is_none_or(|it| it.position[axis] * end < position[axis] * end)
                {
                    let look = look_at(corners, shares, &part.material, (turn * end).signum());
                    let opacity = known.map_or(look.area, |behind| behind.look.area.max(look.area));
                    *known = (look.area > 0.0)
                        .then_some(Sample { position, look: Side { area: opacity, ..look } })
                        .or(*known);
                }
            }
        }
    }
    samples
}

/// `facing` is -1 for the back of a triangle.
fn look_at(corners: [&Vertex; 3], shares: Vec3, material: &Material, facing: f32) -> Side {
    let linear = |[red, green, blue, alpha]: [u8; 4]| {
        Vec3::from([red, green, blue].map(|it| to_linear(f32::from(it) / 255.0))).extend(f32::from(alpha) / 255.0)
    };
    let uv: Vec2 = (0..3).map(|at| corners[at].uv * shares[at]).sum();
    let texel = |slot: &TextureSlot| {
        let Some(image) = slot.image.as_ref().and_then(|texture| texture.levels.first()) else { return Vec4::ONE };
        let size = glam::UVec2::from(image.dimensions());
        let at = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        linear(image.get_pixel(at.x, at.y).0)
    };
    let own: Vec4 = (0..3).map(|at| linear(corners[at].colour) * shares[at]).sum();
    let (surface, lit) = (own * material.colour * texel(&material.texture), f32::from(!material.unlit));
    Side {
        area: match material.alpha {
            Alpha::CutOut(cut_off) => f32::from(surface.w >= cut_off),
            Alpha::Blend => surface.w,
            Alpha::Opaque | Alpha::AsTextureSuggests => 1.0,
        },
        colour: Vec3A::from_vec4(surface * lit).sqrt(),
        glow: Vec3A::from(material.glow * texel(&material.glow_texture).truncate() + surface.truncate() * (1.0 - lit))
            .sqrt(),
        normal: ((0..3).map(|at| corners[at].normal * shares[at]).sum::<Vec3>().normalize_or_zero() * facing).into(),
    }
}
