//! What an environment comes to at some hour: the sun or the moon, the sky, the fog and the wind.
//!
//! A [`Lighting`] is all that the renderer is told of these. Its colours are linear, and count so that 1 is white in
//! the picture at an exposure of 0. `daylight` has how they change through the day.

mod daylight;

use std::f64::consts::TAU;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_assets::model::to_linear;
use engine_assets::panorama::Panorama;
use engine_assets::prelude::*;
use engine_map::look::Environment;
use glam::{DQuat, DVec2, DVec3, FloatExt, Vec2, Vec3};

use crate::level::Level;
use daylight::Daylight;

/// The candela a square unit that show as white at an exposure of 0. It suits lamps, and daylight is scaled to match.
pub const WHITE_LUMINANCE: f32 = 10.0;
/// The light of an indoor location at an `ambient` of 1. It is dim, so that lamps tell.
const INDOORS: f32 = 0.07;
/// The share of light that the ground sends back up.
const GROUND_ALBEDO: Vec3 = Vec3::new(0.25, 0.24, 0.19);

/// A sky as a few colours. Fog fades to it even where a panorama is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub below: Vec3,
    /// What the horizon gains towards the sun.
    pub glow: Vec3,
    /// What a white, matte surface shows of it when it faces up, and when it faces down.
    pub from_above: Vec3,
    pub from_below: Vec3,
}

/// A panorama that stands in for the computed sky.
#[derive(Clone)]
pub struct PanoramaSky {
    pub image: Arc<Panorama>,
    /// In radians about Y.
    pub turn: f32,
    /// What its light is multiplied with.
    pub tint: Vec3,
    /// It is below 1 only while one location's look blends into another's.
    pub share: f32,
}

#[derive(Clone, PartialEq)]
pub struct Lighting {
    /// The sun may be below the horizon. The moon is opposite.
    pub towards_sun: DVec3,
    /// Towards whichever of those two is up.
    pub towards_light: DVec3,
    /// What a white, matte surface that faces that light shows of it.
    pub light: Vec3,
    pub sky: Sky,
    pub panorama: Option<PanoramaSky>,
    /// How much of the sun's disc, the moon, the stars and the clouds is shown, from 0 to 1.
    pub open_air: f32,
    pub clouds: f32,
    /// The colour of a cloud where it is lit.
    pub cloud_light: Vec3,
    /// From 0 to 1: how far the lamps that are on at night have come on.
    pub night: f32,
    /// The optical depth of one unit of fog, and of one unit of ground fog at its height.
    pub fog_density: f32,
    pub ground_fog_density: f32,
    pub fog_height: f64,
    pub fog_tint: Vec3,
    /// Along X and Z, in units a second.
    pub wind: Vec2,
    /// Where the air was at the time 0. It keeps the clouds in their place when the wind changes.
    pub wind_start: DVec2,
    /// The factor on all light.
    pub exposure: f32,
}

impl Default for Lighting {
    /// A clear day, which is also the editor's neutral light.
    fn default() -> Self {
        let day = Environment::default();
        Self::new(&day, day.hour, None)
    }
}

impl Lighting {
    /// An environment at some hour. The computed sky stands in for a panorama that is loading or cannot be read.
    pub fn of(level: &Level, environment: &Environment, hour: f64, load_mode: LoadMode) -> Self {
        Self::new(environment, hour, panorama_of(level, environment, load_mode))
    }

    fn new(environment: &Environment, hour: f64, panorama: Option<Arc<Panorama>>) -> Self {
        let towards_sun = towards_sun(environment, hour);
        let is_indoors = environment.is_indoors;
        let clouds = if panorama.is_some() { 0.0 } else { environment.clouds as f32 };
        let daylight = Daylight::at(towards_sun.y as f32).under_clouds(clouds);
        let towards_light = towards_sun * towards_sun.y.signum();
        let light = if is_indoors { Vec3::ZERO } else { daylight.light * environment.sun as f32 };
        let tint = linear(environment.ambient_colour) * environment.ambient as f32;
        let sky = match &panorama {
            Some(image) => Sky::like(image, tint),
            None if is_indoors => Sky::even(tint * INDOORS),
            None => Sky::of_day(&daylight, tint, light * towards_light.y as f32),
        };
        let turn = environment.panorama_turn.to_radians() as f32;
        let (wind_x, wind_z) = environment.wind_direction.to_radians().sin_cos();
        Self {
            towards_sun,
            towards_light,
            light,
            sky,
            open_air: f32::from(!is_indoors && panorama.is_none()),
            panorama: panorama.map(|image| PanoramaSky { image, turn, tint, share: 1.0 }),
            clouds,
            cloud_light: daylight.cloud * tint,
            night: if is_indoors { 1.0 } else { (towards_sun.y as f32).remap(0.14, 0.08, 0.0, 1.0).clamp(0.0, 1.0) },
            // An optical depth of 3 hides 95%.
            fog_density: if environment.fog_distance > 0.0 {
                3.0 / environment.fog_distance.max(1.0) as f32
            } else {
                0.0
            },
            ground_fog_density: 0.25 * environment.ground_fog.powi(2) as f32,
            fog_height: environment.fog_height,
            fog_tint: linear(environment.fog_colour),
            wind: Vec2::new(wind_x as f32, wind_z as f32) * environment.wind as f32,
            wind_start: DVec2::ZERO,
            exposure: environment.exposure.exp2() as f32,
        }
    }

    /// How far the wind has carried the air at some time.
    pub fn wind_travel(&self, time: f64) -> DVec2 {
        self.wind_start + self.wind.as_dvec2() * time
    }

    /// A point on the way to another, from 0 to 1.
    ///
    /// What cannot be mixed fades out over the first half and in over the second. A sun that swung across the sky
    /// would draw far more notice.
    pub fn blended(&self, other: &Self, share: f32) -> Self {
        let nearer = if share < 0.5 { self } else { other };
        let dip = (1.0 - 2.0 * share).abs();
        let has_one_sun = self.towards_sun.dot(other.towards_sun) > 0.999;
        let has_one_panorama = self.panorama == other.panorama;
        let mix = |of: fn(&Self) -> f32| of(self).lerp(of(other), share);
        let faded = |own: &PanoramaSky| PanoramaSky { share: own.share * dip, ..own.clone() };
        Self {
            towards_sun: nearer.towards_sun,
            towards_light: nearer.towards_light,
            light: if has_one_sun { self.light.lerp(other.light, share) } else { nearer.light * dip },
            sky: self.sky.blended(&other.sky, share, if has_one_sun { 1.0 } else { dip }),
            panorama: if has_one_panorama { self.panorama.clone() } else { nearer.panorama.as_ref().map(faded) },
            open_air: if has_one_sun { mix(|own| own.open_air) } else { nearer.open_air * dip },
            clouds: mix(|own| own.clouds),
            cloud_light: self.cloud_light.lerp(other.cloud_light, share),
            night: mix(|own| own.night),
            fog_density: mix(|own| own.fog_density),
            ground_fog_density: mix(|own| own.ground_fog_density),
            fog_height: self.fog_height.lerp(other.fog_height, share.into()),
            fog_tint: self.fog_tint.lerp(other.fog_tint, share),
            wind: self.wind.lerp(other.wind, share),
            wind_start: self.wind_start.lerp(other.wind_start, share.into()),
            exposure: mix(|own| own.exposure.log2()).exp2(),
        }
    }
}

impl Sky {
    /// `sunlight` is what falls on level ground.
    fn of_day(daylight: &Daylight, tint: Vec3, sunlight: Vec3) -> Self {
        let from_above = daylight.ambient * tint;
        Self {
            zenith: daylight.zenith * tint,
            horizon: daylight.horizon * tint,
            below: daylight.horizon * tint * 0.6,
            glow: daylight.glow * tint,
            from_above,
            from_below: (from_above + sunlight) * GROUND_ALBEDO,
        }
    }

    fn even(light: Vec3) -> Self {
        Self { zenith: light, horizon: light, below: light, glow: Vec3::ZERO, from_above: light, from_below: light }
    }

    fn like(panorama: &Panorama, tint: Vec3) -> Self {
        let [zenith, horizon, below] = panorama.bands.map(|band| band * tint);
        let [mean, _, upward, ..] = panorama.irradiance.map(|term| term * tint);
        let from_below = (mean - upward).max(Vec3::ZERO);
        Self { zenith, horizon, below, glow: Vec3::ZERO, from_above: (mean + upward).max(Vec3::ZERO), from_below }
    }

    fn blended(&self, other: &Self, share: f32, glow_left: f32) -> Self {
        let mix = |of: fn(&Self) -> Vec3| of(self).lerp(of(other), share);
        Self {
            zenith: mix(|own| own.zenith),
            horizon: mix(|own| own.horizon),
            below: mix(|own| own.below),
            glow: mix(|own| own.glow) * glow_left,
            from_above: mix(|own| own.from_above),
            from_below: mix(|own| own.from_below),
        }
    }
}

impl PartialEq for PanoramaSky {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image)
            && (self.turn, self.tint, self.share) == (other.turn, other.tint, other.share)
    }
}

/// An environment's panorama, unless it has none, or that is loading or cannot be read. The map's problems say why.
pub fn panorama_of(level: &Level, environment: &Environment, load_mode: LoadMode) -> Option<Arc<Panorama>> {
    if environment.panorama.is_empty() {
        None
    } else {
        level.assets.ask_panorama(&environment.panorama, load_mode)?.ok()
    }
}

/// Unless its path is turned, the sun rises at +X at 6, stands towards -Z at noon, and sets at -X at 18.
fn towards_sun(environment: &Environment, hour: f64) -> DVec3 {
    let (westward, upward) = ((hour - 12.0) / 24.0 * TAU).sin_cos();
    let (height, lean) = environment.sun_height.to_radians().sin_cos();
    DQuat::from_rotation_y(environment.sun_turn.to_radians()) * DVec3::new(-westward, upward * height, -upward * lean)
}

/// An sRGB colour as linear light.
pub fn linear(colour: [u8; 3]) -> Vec3 {
    Vec3::from(colour.map(|channel| to_linear(f32::from(channel) / 255.0)))
}
