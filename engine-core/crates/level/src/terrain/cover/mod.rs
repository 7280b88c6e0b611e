//! Grass, flowers and pebbles: where each tuft or stone stands.
//!
//! The world is a grid of chances for each cover. Whether a chance is taken depends only on its place, the cover's seed
//! and the ground there, so any part can be grown alone, and looks the same every time.

mod models;

use std::f64::consts::TAU;
use std::sync::Arc;

use engine_assets::model::{colour_bytes, to_srgb};
use engine_assets::prelude::*;
use engine_assets::{Assets, LoadMode, Model};
use engine_base::content_hash::ContentHash;
use engine_base::space::Footprint;
use engine_map::look::Tint;
use engine_map::project::{CoverShape, GroundCover, GroundSettings};
use glam::{Affine3, DQuat, DVec2, DVec3, I64Vec2, Vec3, Vec3Swizzles};

use super::blend::{Blend, Spot};
use super::ground::Ground;
use super::noise::{cell_hash, layered, smoothstep};
use super::paint::{Meaning, shares_at};

/// The cosines of the slopes between which cover thins out: 55° and 42°.
const STEEP: [f64; 2] = [0.57, 0.74];
/// Over how many units the ground's colour is averaged for a tuft.
const COLOUR_BLUR: f64 = 1.0;

/// One of a project's covers, ready to be grown.
pub struct Cover {
    pub model: Arc<Model>,
    /// How far it bends in the wind.
    pub sway: f32,
    /// How high it is.
    pub size: f64,
    listed: GroundCover,
    index: usize,
    has_own_model: bool,
    seed: u64,
    on: Vec<usize>,
    keep_off: Vec<usize>,
}

/// The ground of one zone, to grow cover on.
#[derive(Clone, Copy)]
pub struct Bed<'a> {
    pub ground: &'a Ground,
    pub blend: &'a Blend,
    pub centre: DVec3,
}

/// One tuft or stone, counted from its zone's centre.
pub struct Tuft {
    pub matrix: Affine3,
    pub tint: Tint,
    /// A random number. The lower it is, the sooner the tuft fades with distance.
    pub rank: u8,
}

/// What a random number of a chance is for.
#[derive(Clone, Copy)]
enum Draw {
    Across,
    Along,
    Taken,
    Yaw,
    Size,
    Shade,
    Rank,
}

impl Cover {
    /// `None` while its model loads in the background. Its shape stands in for a model that cannot be read.
    pub fn of(settings: &GroundSettings, index: usize, assets: &Arc<Assets>, load_mode: LoadMode) -> Option<Self> {
        let listed = &settings.covers[index];
        let own = match &listed.model {
            Some(path) => assets.ask_model(path, load_mode)?.ok().filter(|model| model.bounds().max.y > 0.0),
            None => None,
        };
        let textures = |names: &[String]| names.iter().filter_map(|name| settings.find_texture(name)).collect();
        Some(Self {
            has_own_model: own.is_some(),
            model: own.unwrap_or_else(|| models::of(listed.shape)),
            sway: if listed.shape == CoverShape::Pebbles { 0.0 } else { 7.0 },
            size: listed.size,
            index,
            seed: ContentHash::of(format!("{} {}", listed.name.to_lowercase(), listed.seed).as_bytes()).0 as u64,
            on: textures(&listed.on),
            keep_off: textures(&listed.keep_off),
            listed: listed.clone(),
        })
    }

    /// Its tufts in an area of a zone. `is_taken` says whether something else lies on a point of the ground. Both count
    /// from the zone's centre.
    pub fn grow(&self, bed: Bed<'_>, area: Footprint, is_taken: impl Fn(DVec3) -> bool) -> Vec<Tuft> {
        let spacing = self.listed.density.sqrt().recip();
        let [first, last] =
            [area.min, area.max].map(|corner| ((bed.centre.xz() + corner) / spacing).floor().as_i64vec2());
        let mut tufts = Vec::new();
        for chance in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y))) {
            let random = |draw: Draw| cell_hash(chance, self.seed.wrapping_add(draw as u64));
            let in_world = (chance.as_dvec2() + DVec2::new(random(Draw::Across), random(Draw::Along))) * spacing;
            let at = in_world - bed.centre.xz();
            let is_inside = at.cmpge(area.min).all() && at.cmplt(area.max).all();
            let Some(height) = bed.ground.solid_height(at).filter(|_| is_inside && !bed.ground.is_paved(at)) else {
                continue;
            };
            let spot = bed.blend.spot(bed.ground, bed.centre, at, COLOUR_BLUR);
            let thickness = self.thickness(bed, &spot, at, in_world);
            let foot = at.extend(height).xzy();
            if random(Draw::Taken) >= thickness || is_taken(foot) {
                continue;
            }
            // It is smaller where it is thin, and in broad patches.
            let vigour = (0.6 + 0.4 * thickness) * (0.55 + 0.9 * layered(in_world / 5.0, 2, self.seed));
            let scale = self.size / self.model.bounds().max.y * vigour * (0.7 + 0.6 * random(Draw::Size));
            let lean = DQuat::from_rotation_arc(DVec3::Y, spot.normal.midpoint(DVec3::Y).normalize());
            let rotation = lean * DQuat::from_rotation_y(random(Draw::Yaw) * TAU);
            let matrix =
                Affine3::from_scale_rotation_translation(Vec3::splat(scale as f32), rotation.as_quat(), foot.as_vec3());
            tufts.push(Tuft {
                matrix,
                tint: self.tint(bed, &spot, random(Draw::Shade) as f32),
                rank: (random(Draw::Rank) * 256.0) as u8,
            });
        }
        tufts
    }

    /// The share of the chances at a spot that are taken.
    fn thickness(&self, bed: Bed<'_>, spot: &Spot, at: DVec2, in_world: DVec2) -> f64 {
        let shares = bed.blend.shares(spot);
        let share_of = |textures: &[usize]| {
            f64::from(
                shares.iter().filter(|(texture, _)| textures.contains(texture)).map(|(_, share)| share).sum::<f32>(),
            )
        };
        let brushed = bed.blend.paint.image_of(Meaning::Cover(self.index));
        let [sown, cleared, ..] =
            brushed.map_or([0.0; 4], |image| shares_at(image, bed.ground.place_on_image(at)).as_dvec4().into());
        // Left to themselves, flowers and pebbles gather in drifts.
        let drifts = match self.listed.shape {
            CoverShape::Grass => 1.0,
            CoverShape::Flowers | CoverShape::Pebbles => {
                smoothstep(layered(in_world / 11.0, 2, !self.seed), 0.38, 0.62)
            }
        };
        let natural = smoothstep(share_of(&self.on), 0.35, 0.9) * drifts;
        natural.max(sown)
            * (1.0 - cleared)
            * smoothstep(share_of(&self.keep_off), 0.35, 0.1)
            * smoothstep(spot.normal.y, STEEP[0], STEEP[1])
    }

    fn tint(&self, bed: Bed<'_>, spot: &Spot, shade: f32) -> Tint {
        let colour = match (self.listed.colour, self.listed.shape) {
            (Some(colour), _) => Vec3::from(colour.map(f32::from)) / 255.0,
            (None, _) if self.has_own_model => Vec3::ONE,
            (None, CoverShape::Grass) => (bed.blend.colour(spot) * models::GRASS_GAIN).map(to_srgb),
            (None, CoverShape::Flowers) => {
                return Tint(models::PETALS[(shade * models::PETALS.len() as f32) as usize % models::PETALS.len()]);
            }
            (None, CoverShape::Pebbles) => bed.blend.colour(spot).map(to_srgb).lerp(Vec3::new(0.6, 0.58, 0.55), 0.8),
        };
        let [red, green, blue, _] = colour_bytes((colour * (0.9 + 0.1 * shade)).extend(1.0));
        Tint([red, green, blue])
    }
}
