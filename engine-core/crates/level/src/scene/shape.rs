//! What an object is drawn with: a model, and the clip that it plays.

use std::sync::Arc;

use engine_assets::prelude::*;
use engine_assets::{LoadMode, Model};
use engine_base::space::Bounds;
use engine_map::project::Collision;
use engine_map::{Declaration, MeshKind};

use super::placeholder;
use crate::level::Level;

/// Whether a shape is its own model, or a box that stands in for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelState {
    Loaded,
    Loading,
    Missing,
}

/// A clip that plays in a loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// The clip's index in the model.
    pub index: usize,
    /// How long one play takes. At 0 it stands still.
    pub seconds: f32,
}

/// A model, and the clip that it plays.
#[derive(Clone)]
pub struct Shape {
    pub model: Arc<Model>,
    pub state: ModelState,
    pub clip: Option<Playback>,
    /// What of it stops the player.
    pub collision: Collision,
}

impl Shape {
    /// A model at rest, which stops nobody.
    pub fn still(model: Arc<Model>) -> Self {
        Self { model, state: ModelState::Loaded, clip: None, collision: Collision::None }
    }

    /// A model that plays the clip with this name, or else the first that moves, or else its first. With no clips, it
    /// is still.
    pub fn playing(model: Arc<Model>, clip_name: Option<&str>, ticks_per_second: Option<f32>) -> Self {
        let clips = &model.rig.clips;
        if clips.is_empty() || model.vertices.is_empty() {
            return Self::still(model);
        }
        let named = clip_name.and_then(|name| clips.iter().position(|clip| clip.name.eq_ignore_ascii_case(name)));
        let index = named.or_else(|| clips.iter().position(|clip| clip.seconds() > 0.0)).unwrap_or(0);
        let own_rate = clips[index].ticks_per_second;
        let seconds = clips[index].seconds() * own_rate / ticks_per_second.unwrap_or(own_rate);
        Self { clip: Some(Playback { index, seconds }), ..Self::still(model) }
    }

    /// The box that stands in for a model that cannot be read.
    pub fn missing() -> Self {
        Self { state: ModelState::Missing, ..Self::still(placeholder::for_missing()) }
    }

    /// What objects with this declaration are drawn with.
    pub fn of(level: &Level, declaration: &Declaration, load_mode: LoadMode) -> Self {
        let model = match level.assets.ask_model(&declaration.path, load_mode) {
            None => return Self { state: ModelState::Loading, ..Self::still(placeholder::for_loading()) },
            Some(Ok(model)) if model.triangle_count() > 0 => model,
            // The map's problems say why.
            Some(_) => return Self::missing(),
        };
        let object_type = level.project.object_type(&declaration.name);
        let shape = if declaration.kind == MeshKind::Static {
            Self::still(model)
        } else {
            let clip_name = object_type.and_then(|object_type| object_type.clip.as_deref());
            Self::playing(model, clip_name, object_type.and_then(|object_type| object_type.ticks_per_second))
        };
        Self { collision: object_type.map(|object_type| object_type.collision).unwrap_or_default(), ..shape }
    }

    /// The box around the model, in every pose of its clip.
    pub fn bounds(&self) -> Bounds {
        match self.clip {
            Some(clip) => self.model.bounds_in_clip(clip.index),
            None => self.model.bounds(),
        }
    }

    /// How far through its clip, from 0 to 1, a copy with some phase is at a time.
    pub fn progress(&self, time: f64, phase: u8) -> f32 {
        match self.clip {
            Some(clip) if clip.seconds > 0.0 => {
                (time / f64::from(clip.seconds) + f64::from(phase) / 256.0).rem_euclid(1.0) as f32
            }
            _ => 0.0,
        }
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && self.clip == other.clip && self.collision == other.collision
    }
}
