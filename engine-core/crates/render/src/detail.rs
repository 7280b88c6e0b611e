//! How little of an object will do, by its size in the picture.

use std::sync::{Arc, OnceLock, Weak};

use engine_assets::Model;
use foldhash::HashMap;

use super::silhouette::Silhouettes;
use super::simplify::{self, Simpler};
use super::{Quality, Target, View};

/// How many pixels a simpler model's surface may be off by.
const TOLERANCE: f32 = 0.8;
/// A speck with so many corners stands for an object whose ball has a radius of up to so many pixels.
const SPECKS: [(usize, f32); 3] = [(3, 2.0), (4, 3.5), (6, 5.0)];
/// The same radius for an object that is small.
const SMALL: f32 = 24.0;
/// What fog has paled can be off by more before that shows: so many times as much more where it has gone.
const FOG: f32 = 3.0;
/// A model is not simplified until it may be off by this share of its radius.
const LEAST_ERROR: f32 = 1.0 / 2000.0;

/// How large a pixel is in the world.
#[derive(Clone, Copy, Default)]
pub struct Acuity {
    at_the_eye: f32,
    /// More for each unit of distance.
    growth: f32,
    /// The radius in pixels below which objects are thinned out, and those that are left grow to make up for it.
    finest: f32,
    /// 0 for no fog.
    inverse_far: f32,
}

/// What to draw for one object.
pub enum Choice {
    Nothing,
    /// It covers `gain` times what the object would.
    Speck {
        corners: usize,
        gain: f32,
    },
    /// It may be off by `error` in the world. A small one can be lit at its vertices.
    Mesh {
        error: f32,
        is_small: bool,
    },
}

impl Acuity {
    /// Without levels of detail a pixel has no size, so nothing is small.
    pub fn new(view: &View, target: &Target) -> Self {
        let at = |depth| (2.0 * view.camera.half_picture(depth, 1.0).y / f64::from(target.size[1])) as f32;
        let finest = if target.quality == Quality::High { 0.6 } else { 1.0 };
        if view.lod {
            Self { at_the_eye: at(0.0), growth: at(1.0) - at(0.0), finest, inverse_far: view.inverse_far() }
        } else {
            Self::default()
        }
    }

    pub fn pixel(self, distance: f32) -> f32 {
        self.at_the_eye + self.growth * distance.max(0.0)
    }

    /// No object of a lower rank is drawn at this distance or beyond.
    pub fn least_rank(self, distance: f32) -> f32 {
        (self.pixel(distance) * self.finest).powi(2)
    }

    /// For the ball around an object, its rank if it is one of a crowd, and how well a speck stands for its model.
    pub fn choose(self, distance: f32, radius: f32, rank: Option<f32>, plainness: impl FnOnce() -> f32) -> Choice {
        let (pixel, least_rank) = (self.pixel(distance - radius), self.least_rank(distance - radius));
        let pixel = pixel * (1.0 + FOG * ((distance - radius) * self.inverse_far).clamp(0.0, 1.0).powi(2));
        let speck = SPECKS.iter().find(|(_, most)| radius < most * pixel);
        match speck.filter(|_| radius < SPECKS[2].1 * pixel * plainness()) {
            _ if rank.is_some_and(|rank| rank < least_rank) => Choice::Nothing,
            Some(&(corners, _)) => {
                Choice::Speck { corners, gain: rank.map_or(1.0, |_| (least_rank / (radius * radius)).max(1.0)) }
            }
            None => Choice::Mesh { error: pixel * TOLERANCE, is_small: radius < SMALL * pixel },
        }
    }
}

/// What stands in for one model. Each is made when it is first needed.
pub struct Detail {
    is_ground: bool,
    levels: OnceLock<Vec<Simpler>>,
    silhouettes: OnceLock<Silhouettes>,
}

impl Detail {
    /// The coarsest level that is off by no more than `error`. The model itself is level 0.
    pub fn level_within(&self, model: &Model, radius: f32, error: f32) -> usize {
        if error <= radius * LEAST_ERROR {
            return 0;
        }
        let levels = self.levels.get_or_init(|| simplify::levels(model, self.is_ground));
        levels.partition_point(|level| level.error <= error)
    }

    pub fn level<'a>(&'a self, model: &'a Arc<Model>, level: usize) -> &'a Arc<Model> {
        let simpler = level.checked_sub(1).and_then(|index| self.levels.get()?.get(index));
        simpler.map_or(model, |simpler| &simpler.model)
    }

    pub fn silhouettes(&self, model: &Model) -> &Silhouettes {
        self.silhouettes.get_or_init(|| Silhouettes::of(model))
    }
}

/// By a model's address, which the weak pointer keeps from being used again, and whether it is ground.
#[derive(Default)]
pub struct Details(HashMap<(usize, bool), (Weak<Model>, Arc<Detail>)>);

impl Details {
    pub fn of(&mut self, model: &Arc<Model>, is_ground: bool) -> Arc<Detail> {
        let new = || {
            (
                Arc::downgrade(model),
                Arc::new(Detail { is_ground, levels: OnceLock::new(), silhouettes: OnceLock::new() }),
            )
        };
        self.0.entry((Arc::as_ptr(model).addr(), is_ground)).or_insert_with(new).1.clone()
    }

    pub fn free_unused(&mut self) {
        self.0.retain(|_, (model, _)| model.strong_count() > 0);
    }
}
