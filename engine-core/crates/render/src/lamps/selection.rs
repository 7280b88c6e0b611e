//! Gathers the lamps that reach into the picture, and chooses those that are drawn and those that have shadows.

use std::f32::consts::PI;

use engine_base::light::Light;
use engine_level::lighting::{Lighting, WHITE_LUMINANCE, linear};
use engine_level::prelude::*;
use engine_level::scene::Placed;
use engine_level::terrain::noise::cell_hash;
use glam::{Affine3A, DAffine3, FloatExt, I64Vec2, Vec3, Vec3A};

use crate::culling::Frustum;
use crate::lod::PixelSize;
use crate::target::Target;
use crate::view::{Quality, View};

/// The most lamps that light one picture.
const MAX_LAMPS: usize = 1024;
/// The most lamps that have shadows in one picture.
pub const MAX_SHADOWS: usize = 12;
/// A lamp fades in while its range grows between these many pixels, and its shadows between the next two.
const LAMP_FADE_PIXELS: [f32; 2] = [1.5, 5.0];
const SHADOW_FADE_PIXELS: [f32; 2] = [16.0, 40.0];
/// An object that carries a light and is no larger than this in radius is its housing, as a torch or a lamp post is.
/// A larger one, such as a house, blocks its own lights.
const LARGEST_HOUSING: f32 = 2.0;
/// A lamp must outrank the best that is left out by this share to count in full.
const RANK_MARGIN: f32 = 0.3;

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
    time: f64,
    found: FrameLamps,
}

impl FrameLamps {
    pub fn gather(placed: &[Placed], view: &View, target: &Target, frustum: &Frustum, lighting: &Lighting) -> Self {
        let pixel_size = PixelSize::new(view, target);
        let mut gatherer = Gatherer { frustum, pixel_size, lighting, time: view.time, found: Self::default() };
        for Placed { batch, matrix } in placed {
            if batch.lamps.is_empty() && !batch.carries_lights {
                continue;
            }
            let to_eye = DAffine3 { translation: matrix.translation - view.camera.eye, ..*matrix }.as_affine3a();
            for lamp in &batch.lamps {
                gatherer.add(&lamp.light, &to_eye, None, lamp.object.map_or(0, |id| id.phase().into()));
            }
            for (instance, sphere) in batch.instances.iter().zip(&batch.spheres) {
                let housing =
                    (sphere.w <= LARGEST_HOUSING).then(|| to_eye.transform_point3a(Vec3A::from_vec4(*sphere)));
                for (index, light) in (0..).zip(batch.shapes[instance.shape as usize].look.lights.iter()) {
                    let carrier = to_eye * Affine3A::from(instance.matrix);
                    gatherer.add(light, &carrier, housing, i64::from(instance.phase) + index);
                }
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
        let Some(cut) = self.all.get(MAX_LAMPS).map(|lamp| lamp.rank) else { return };
        self.all.truncate(MAX_LAMPS);
        // Where a pile of lamps is tied for the last place, they must not all fade.
        let cut = cut.min(self.all[0].rank / (1.0 + RANK_MARGIN));
        for lamp in &mut self.all {
            lamp.light *= share_above(lamp.rank, cut);
        }
    }

    fn choose_shadows(&mut self) {
        let rank = |lamp: &VisibleLamp| lamp.shadow_strength * lamp.rank;
        self.all.sort_by(|left, right| rank(right).total_cmp(&rank(left)));
        let cut = self.all.get(MAX_SHADOWS).map_or(0.0, rank);
        for lamp in self.all.iter_mut().take(MAX_SHADOWS) {
            lamp.shadow_strength *= share_above(rank(lamp), cut);
        }
        self.shadow_count = self.all.iter().take(MAX_SHADOWS).take_while(|lamp| lamp.shadow_strength > 0.0).count();
    }
}

/// From 0 for a rank that is at the cut, to 1 for one that is well above it.
fn share_above(rank: f32, cut: f32) -> f32 {
    if cut > 0.0 { ((rank / cut - 1.0) / RANK_MARGIN).clamp(0.0, 1.0) } else { 1.0 }
}

impl Gatherer<'_> {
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
            rank: in_view * range.sqrt() / (distance + 1.0),
        });
    }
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
