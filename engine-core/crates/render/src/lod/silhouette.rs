//! What a model looks like from far away, measured by drawing it small from six sides.

use std::f32::consts::TAU;
use std::sync::Arc;

use engine_assets::Model;
use engine_assets::model::{Alpha, Material, TextureSlot, Vertex, to_linear};
use engine_assets::texture::Texture;
use engine_level::terrain::noise::cell_hash;
use glam::{UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

/// How many samples wide and high each side is drawn.
const RESOLUTION: usize = 32;

/// What is needed to light a surface. The colours are square roots of linear light, since the eye mixes those.
#[derive(Clone, Copy, Default)]
pub struct Surface {
    /// The colour before it is lit.
    pub colour: Vec3A,
    pub emissive: Vec3A,
    pub normal: Vec3A,
}

/// What is seen from one side.
#[derive(Clone, Copy, Default)]
pub struct Side {
    pub area: f32,
    /// The mean over that area.
    pub surface: Surface,
}

pub struct Silhouettes {
    /// For each axis, the side at its positive end and the side at its negative one.
    pub sides: [[Side; 2]; 3],
    /// The middle of the ellipsoid that the model is most like.
    pub middle: Vec3A,
    /// The half axes of that ellipsoid.
    pub half_axes: Vec3A,
    /// How well an impostor stands for the model: 1 for a solid oval of one colour, and down to 0.4 for what is ragged
    /// or has many colours.
    pub plainness: f32,
}

/// The nearest point of the model at one sample.
#[derive(Clone, Copy)]
struct Sample {
    position: Vec3,
    opacity: f32,
    surface: Surface,
}

/// Sums over the samples of all sides, each weighted by its area.
#[derive(Default)]
struct Moments {
    /// For each axis, the area of the sides that show it.
    weight: Vec3A,
    offset: Vec3A,
    offset_squared: Vec3A,
    /// The squared difference of each colour from the mean of its side.
    colour_variance: f32,
}

impl Silhouettes {
    pub fn of(model: &Model) -> Self {
        let mut moments = Moments::default();
        let sides = [0, 1, 2].map(|axis| [1.0, -1.0].map(|end| measure_side(model, axis, end, &mut moments)));

        let weight = moments.weight.max(Vec3A::splat(f32::MIN_POSITIVE));
        let mean = moments.offset / weight;
        let variance = moments.offset_squared / weight - mean * mean;
        let half_axes = 2.0 * variance.max(Vec3A::ZERO).sqrt();

        let area: f32 = sides.as_flattened().iter().map(|side| side.area).sum();
        let fullness = area / (TAU * half_axes.dot(half_axes.yzx()));
        let contrast = (moments.colour_variance / area).max(0.0).sqrt();
        let plainness = (fullness * fullness).min(1.0 - 2.0 * contrast).max(0.4);
        Self { sides, middle: model.bounds().centre().as_vec3a() + mean, half_axes, plainness }
    }
}

/// Averages what is seen from one end of an axis, and adds it to the moments. `end` is 1 or -1.
fn measure_side(model: &Model, axis: usize, end: f32, moments: &mut Moments) -> Side {
    let centre = model.bounds().centre().as_vec3a();
    let size = (model.bounds().max - model.bounds().min).as_vec3();
    let sample_area = size[(axis + 1) % 3] * size[(axis + 2) % 3] / (RESOLUTION * RESOLUTION) as f32;
    let shown_axes = Vec3A::ONE - Vec3A::AXES[axis];

    let mut area = 0.0;
    let mut sum = Surface::default();
    for Sample { position, opacity, surface } in rasterise(model, axis, end).into_iter().flatten() {
        let weight = opacity * sample_area;
        let offset = Vec3A::from(position) - centre;
        area += weight;
        sum.colour += surface.colour * weight;
        sum.emissive += surface.emissive * weight;
        sum.normal += surface.normal * weight;
        moments.colour_variance += (surface.colour + surface.emissive).length_squared() * weight;
        moments.weight += shown_axes * weight;
        moments.offset += offset * shown_axes * weight;
        moments.offset_squared += offset * offset * shown_axes * weight;
    }
    let divisor = area.max(f32::MIN_POSITIVE);
    let mean = Surface { colour: sum.colour / divisor, emissive: sum.emissive / divisor, normal: sum.normal / divisor };
    moments.colour_variance -= (mean.colour + mean.emissive).length_squared() * area;
    Side { area, surface: mean }
}

/// The nearest surface at each point of a grid over the model's box, seen from one end of an axis.
fn rasterise(model: &Model, axis: usize, end: f32) -> Vec<Option<Sample>> {
    let project = |point: Vec3| Vec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3]);
    let min = project(model.bounds().min.as_vec3());
    let max = project(model.bounds().max.as_vec3());
    let mut samples = vec![None::<Sample>; RESOLUTION * RESOLUTION];
    for part in &model.parts {
        for indices in model.indices[part.indices.start as usize..part.indices.end as usize].as_chunks::<3>().0 {
            let corners = indices.map(|index| &model.vertices[index as usize]);
            let on_grid =
                corners.map(|corner| (project(corner.position) - min) / (max - min) * RESOLUTION as f32 - 0.5);
            let [a, b, c] = on_grid;
            let signed_area = (b - a).perp_dot(c - a);
            let is_back = signed_area * end < 0.0;
            if !signed_area.is_normal() || (is_back && !part.material.double_sided) {
                continue;
            }
            for (index, weights) in samples_in_triangle(on_grid, signed_area) {
                let position: Vec3 = (0..3).map(|at| corners[at].position * weights[at]).sum();
                let behind = samples[index];
                let is_nearer = behind.is_none_or(|behind| behind.position[axis] * end < position[axis] * end);
                if !is_nearer {
                    continue;
                }
                let (opacity, surface) = shade(corners, weights, &part.material, is_back);
                if opacity > 0.0 {
                    let opacity = behind.map_or(opacity, |behind| behind.opacity.max(opacity));
                    samples[index] = Some(Sample { position, opacity, surface });
                }
            }
        }
    }
    samples
}

/// The index and the barycentric weights of each sample that a triangle covers. `signed_area` is twice its area.
fn samples_in_triangle(corners: [Vec2; 3], signed_area: f32) -> impl Iterator<Item = (usize, Vec3)> {
    let [a, b, c] = corners;
    let first = a.min(b).min(c).ceil().as_usizevec2();
    let last = a.max(b).max(c).as_usizevec2().min([RESOLUTION - 1; 2].into());
    let in_box = (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| (x, y)));
    in_box.filter_map(move |(x, y)| {
        let [a, b, c] = corners.map(|corner| corner - Vec2::new(x as f32, y as f32));
        let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / signed_area;
        (weights.min_element() >= 0.0).then_some((y * RESOLUTION + x, weights))
    })
}

/// The opacity and the surface at a point of a triangle.
fn shade(corners: [&Vertex; 3], weights: Vec3, material: &Material, is_back: bool) -> (f32, Surface) {
    let sample = |slot: &TextureSlot| texel(slot, (0..3).map(|at| slot.uv(corners[at]) * weights[at]).sum());
    let vertex_colour: Vec4 = (0..3).map(|at| linear_colour(corners[at].colour) * weights[at]).sum();
    let normal = (0..3).map(|at| corners[at].normal * weights[at]).sum::<Vec3>().normalize_or_zero();
    let colour = vertex_colour * material.colour * sample(&material.texture);
    // The preview of a large texture has averaged its thin blades, so that share of the samples is kept.
    let is_averaged = |image: &Arc<Texture>| image.size != <[u32; 2]>::from(image.preview[0].dimensions());
    let hash = || cell_hash((weights.truncate() * 1e4).as_i64vec2(), 0) as f32;
    let opacity = match material.drawn_alpha() {
        Alpha::CutOut(1e-3..) if material.texture.image.as_ref().is_some_and(is_averaged) => {
            f32::from(colour.w > hash())
        }
        Alpha::CutOut(cut_off) => f32::from(colour.w >= cut_off),
        Alpha::Blend => colour.w,
        Alpha::Opaque | Alpha::AsTextureSuggests => 1.0,
    };
    // An unlit colour counts as emitted.
    let lit = f32::from(!material.unlit);
    let emissive = material.emissive * sample(&material.emissive_texture).truncate() + colour.truncate() * (1.0 - lit);
    let surface = Surface {
        colour: Vec3A::from_vec4(colour * lit).sqrt(),
        emissive: Vec3A::from(emissive).sqrt(),
        normal: if is_back { -normal } else { normal }.into(),
    };
    (opacity, surface)
}

/// The nearest texel as linear light, or white where there is no texture.
fn texel(slot: &TextureSlot, uv: Vec2) -> Vec4 {
    let Some(image) = slot.image.as_ref().and_then(|texture| texture.preview.first()) else { return Vec4::ONE };
    let size = UVec2::from(image.dimensions());
    let at = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
    linear_colour(image.get_pixel(at.x, at.y).0)
}

fn linear_colour(srgb: [u8; 4]) -> Vec4 {
    let [red, green, blue, alpha] = srgb.map(|byte| f32::from(byte) / 255.0);
    Vec4::new(to_linear(red), to_linear(green), to_linear(blue), alpha)
}
