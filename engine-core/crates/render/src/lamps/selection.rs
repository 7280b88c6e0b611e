//! Gathers the lamps that reach into the picture, and chooses those that are drawn and those that have shadows.

use std::f32::consts::PI;

use engine_base::light::Light;
use engine_level::lighting::{Lighting, WHITE_LUMINANCE, linear};
use engine_level::prelude::*;
use engine_level::scene::{Batch, LightReach, Placed};
use engine_level::terrain::noise::cell_hash;
use glam::{Affine3A, DAffine3, DVec3, FloatExt, I64Vec2, Vec3, Vec3A};

use crate::culling::Frustum;
use crate::lod::PixelSize;
use crate::target::Target;
use crate::view::{Quality, View};

/// The most lamps that light one picture.
const MAX_LAMPS: usize = 1024;
/// Where there are more than that, at most so many within one cubic unit count.
const MOST_ON_A_SPOT: usize = 32;
/// The most lamps that have shadows in one picture.
pub const MAX_SHADOWS: usize = 12;
/// A lamp fades in while its range grows between these many pixels, and its shadows between the next two.
const LAMP_FADE_PIXELS: [f32; 2] = [1.5, 5.0];
const SHADOW_FADE_PIXELS: [f32; 2] = [16.0, 40.0];
/// An object that carries a light and is no larger than this in radius is its housing, as a torch or a lamp post is.
/// A larger one, such as a house, blocks its own lights.
const LARGEST_HOUSING: f32 = 2.0;
/// A lamp that outranks the best that is left out by this share counts in full.
const RANK_MARGIN: f32 = 0.3;
/// So many lamps, and so many shadows, count in full even where all lamps rank nearly alike, as they do from afar.
const FULL_LAMPS: usize = 896;
const FULL_SHADOWS: usize = 9;

#[derive(Clone, Copy)]
pub struct Cone {
    pub direction: Vec3,
    /// The angles from its axis at which it starts to fade, and has faded.
    pub inner: f32,
    pub outer: f32,
}

/// A lamp that reaches into the picture, relative to the eye.
pub struct VisibleLamp {
    pub position: Vec3,
    pub range: f32,
    pub radius: f32,
    pub cone: Option<Cone>,
    /// What a white, matte surface shows of it from one unit away.
    pub light: Vec3,
    /// The middle of the small object that carries it, which would otherwise cast a huge shadow.
    pub housing: Option<Vec3A>,
    /// From 0 for no shadows to 1.
    pub shadow_strength: f32,
    /// How much it matters to the picture. It changes smoothly with the camera, and is 0 as the lamp leaves the view.
    rank: f32,
}

#[derive(Default)]
pub struct FrameLamps {
    /// Those that have shadows come first.
    pub all: Vec<VisibleLamp>,
    pub shadow_count: usize,
    /// Whether any flickers, so that the next frame would differ.
    pub is_flickering: bool,
}

struct Gatherer<'a> {
    frustum: &'a Frustum,
    pixel_size: PixelSize,
    lighting: &'a Lighting,
    eye: DVec3,
    time: f64,
    found: FrameLamps,
}

impl FrameLamps {
    pub fn gather(placed: &[Placed], view: &View, target: &Target, frustum: &Frustum, lighting: &Lighting) -> Self {
        let pixel_size = PixelSize::new(view, target);
        let mut gatherer =
            Gatherer { frustum, pixel_size, lighting, eye: view.camera.eye, time: view.time, found: Self::default() };
        for Placed { batch, matrix } in placed {
            let Some(reach) = batch.light_reach else { continue };
            let to_eye = DAffine3 { translation: matrix.translation - view.camera.eye, ..*matrix }.as_affine3a();
            if gatherer.may_see(&reach, &to_eye) {
                gatherer.add_batch(batch, &to_eye);
            }
        }
        let mut lamps = gatherer.found;
        lamps.keep_best();
        if target.quality == Quality::High {
            lamps.choose_shadows();
        }
        lamps
    }

    pub fn shadowed(&self) -> &[VisibleLamp] {
        &self.all[..self.shadow_count]
    }

    /// Sorts them, the best first, and drops those past the limit.
    fn keep_best(&mut self) {
        self.all.sort_by(|left, right| right.rank.total_cmp(&left.rank));
        if self.all.len() > MAX_LAMPS {
            self.thin_out_piles();
        }
        let Some(cut) = self.all.get(MAX_LAMPS).map(|lamp| lamp.rank) else { return };
        self.all.truncate(MAX_LAMPS);
        let fade = RankFade::new(cut, self.all[FULL_LAMPS - 1].rank);
        for lamp in &mut self.all {
            lamp.light *= fade.share(lamp.rank);
        }
    }

    /// Keeps a pile of lamps on one spot from taking the places of all others.
    fn thin_out_piles(&mut self) {
        let mut counts = foldhash::HashMap::default();
        self.all.retain(|lamp| {
            let count = counts.entry(lamp.position.round().as_ivec3()).or_insert(0);
            *count += 1;
            *count <= MOST_ON_A_SPOT
        });
    }

    fn choose_shadows(&mut self) {
        let rank = |lamp: &VisibleLamp| lamp.shadow_strength * lamp.rank;
        self.all.sort_by(|left, right| rank(right).total_cmp(&rank(left)));
        if let Some(cut) = self.all.get(MAX_SHADOWS).map(rank) {
            let fade = RankFade::new(cut, rank(&self.all[FULL_SHADOWS - 1]));
            for lamp in &mut self.all[..MAX_SHADOWS] {
                lamp.shadow_strength *= fade.share(rank(lamp));
            }
        }
        self.shadow_count = self.all.iter().take(MAX_SHADOWS).take_while(|lamp| lamp.shadow_strength > 0.0).count();
    }
}

/// Fades out those that are near the end of a budget, so that nothing pops when two change places there.
struct RankFade {
    /// The rank of the best that is left out.
    cut: f32,
    /// The least rank that counts in full.
    full: f32,
}

impl RankFade {
    fn new(cut: f32, last_guaranteed: f32) -> Self {
        Self { cut, full: last_guaranteed.min(cut * (1.0 + RANK_MARGIN)) }
    }

    fn share(&self, rank: f32) -> f32 {
        if rank >= self.full { 1.0 } else { f32::inverse_lerp(self.cut, self.full, rank) }
    }
}

impl Gatherer<'_> {
    /// Whether any light of a batch could shine into the picture, and be large enough there to be drawn.
    fn may_see(&self, reach: &LightReach, to_eye: &Affine3A) -> bool {
        let places = reach.places.transformed(&to_eye.as_daffine3());
        let centre = places.centre().as_vec3a();
        let radius = places.radius() as f32;
        let nearest = (centre.length() - radius).max(0.0);
        self.frustum.touches_sphere(centre, radius + reach.longest_range)
            && reach.longest_range > self.pixel_size.at(nearest) * LAMP_FADE_PIXELS[0]
    }

    fn add_batch(&mut self, batch: &Batch, to_eye: &Affine3A) {
        for lamp in &batch.lamps {
            self.add(&lamp.light, to_eye, None, lamp.object.map_or(0, |id| id.phase().into()));
        }
        for (instance, sphere) in batch.instances.iter().zip(&batch.spheres) {
            let housing = (sphere.w <= LARGEST_HOUSING).then(|| to_eye.transform_point3a(Vec3A::from_vec4(*sphere)));
            let carrier = *to_eye * Affine3A::from(instance.matrix);
            for (index, light) in (0..).zip(batch.shapes[instance.shape as usize].look.lights.iter()) {
                self.add(light, &carrier, housing, i64::from(instance.phase) + index);
            }
        }
    }

    /// Adds a light if it shines into the picture. `seed` sets its flicker apart from others'.
    fn add(&mut self, light: &Light, to_eye: &Affine3A, housing: Option<Vec3A>, seed: i64) {
        let position = to_eye.transform_point3a(light.position.into());
        let range = light.range as f32;
        let is_on = if light.is_night_only { self.lighting.night } else { 1.0 } * f32::from(light.is_on);
        if is_on * light.intensity as f32 <= 0.0 || !self.frustum.touches_sphere(position, range) {
            return;
        }
        let distance = position.length();
        let pixels = range / self.pixel_size.at(distance);
        let fade = |[from, to]: [f32; 2]| pixels.remap(from, to, 0.0, 1.0).clamp(0.0, 1.0);
        if pixels <= LAMP_FADE_PIXELS[0] {
            return;
        }
        self.found.is_flickering |= light.flicker > 0.0;
        let flame = 1.0 - light.flicker as f32 * flicker(self.time, seed);
        let strength = light.intensity as f32 / (PI * WHITE_LUMINANCE) * self.lighting.exposure;
        let in_view = (2.0 - 2.0 * self.frustum.distance_outside(position) / range).clamp(0.0, 1.0);
        let [inner, outer] = light.cone_angles().map(|angle| angle as f32);
        let direction = to_eye.transform_vector3(light.direction).normalize_or(Vec3::NEG_Y);
        self.found.all.push(VisibleLamp {
            position: position.into(),
            range,
            radius: light.radius as f32,
            cone: light.is_spot.then_some(Cone { direction, inner, outer }),
            light: linear(light.colour) * strength * is_on * flame * fade(LAMP_FADE_PIXELS),
            housing,
            shadow_strength: f32::from(light.casts_shadows) * fade(SHADOW_FADE_PIXELS),
            rank: in_view * range.sqrt() / (distance + 1.0) * tie_breaker(self.eye + position.as_dvec3()),
        });
    }
}

/// A factor near 1 that varies quickly but smoothly over the world. Lamps that are equally far away would otherwise all
/// change places at once, which leaves no room to fade.
fn tie_breaker(place: DVec3) -> f32 {
    let cycles = place.dot(DVec3::new(0.618, 0.414, 0.732));
    0.8 + 0.8 * (cycles.rem_euclid(1.0) as f32 - 0.5).abs()
}

/// How far a flame has sunk, from 0 to 1: a slow wander and a quick one.
fn flicker(time: f64, seed: i64) -> f32 {
    let wander = |rate: f64| {
        let steps = time * rate + seed as f64 * 0.37;
        let at = |step: f64| cell_hash(I64Vec2::new(step as i64, seed), rate as u64);
        at(steps.floor()).lerp(at(steps.floor() + 1.0), steps.rem_euclid(1.0))
    };
    (0.6 * wander(4.0) + 0.4 * wander(13.0)) as f32
}
