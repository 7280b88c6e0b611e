//! What an object is drawn with: a model, and the clip that it plays.

use std::sync::Arc;

use engine_assets::prelude::*;
use engine_assets::rig::{Moment, Pose};
use engine_assets::{LoadMode, Model};
use engine_base::space::Bounds;
use engine_map::look::Water;
use engine_map::prelude::*;
use engine_map::project::{Collision, Project};
use engine_map::syntax::properties::{CLIP, HIDDEN_PARTS};
use engine_map::{Declaration, MeshKind, Object};

use super::look::Look;
use super::placeholder;
use crate::level::Level;
use crate::level::models::LevelModelsExt;
use crate::water::WaterSurface;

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

impl Playback {
    /// Where in the clip a copy with some phase is at a time.
    pub fn moment(self, time: f64, phase: u8) -> Moment {
        let plays = time / f64::from(self.seconds) + f64::from(phase) / 256.0;
        Moment { clip: self.index, progress: if self.seconds > 0.0 { plays.rem_euclid(1.0) as f32 } else { 0.0 } }
    }
}

/// A clip that another is taking over from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fade {
    pub from: Playback,
    /// How much of it is left in the pose, from 1 down to 0.
    pub weight: f32,
}

/// A model, and the clip that it plays.
#[derive(Clone)]
pub struct Shape {
    pub model: Arc<Model>,
    /// The model before any of its parts were switched off.
    pub with_all_parts: Arc<Model>,
    pub state: ModelState,
    pub clip: Option<Playback>,
    pub fade: Option<Fade>,
    /// What of it stops the player.
    pub collision: Collision,
    pub look: Look,
}

impl Shape {
    /// A model at rest, which stops nobody.
    pub fn still(model: Arc<Model>) -> Self {
        Self {
            look: Look::of_model(&model),
            with_all_parts: model.clone(),
            model,
            state: ModelState::Loaded,
            clip: None,
            fade: None,
            collision: Collision::None,
        }
    }

    /// A model that plays the clip with this name, or else the first that moves, or else its first. With no clips, it
    /// is still.
    pub fn playing(model: Arc<Model>, clip_name: Option<&str>, ticks_per_second: Option<f32>) -> Self {
        let clips = &model.rig.clips;
        if clips.is_empty() || model.vertices.is_empty() {
            return Self::still(model);
        }
        let named = clip_name.and_then(|name| model.rig.clip_named(name));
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
        let loading = || Self { state: ModelState::Loading, ..Self::still(placeholder::for_loading()) };
        let model = match level.ask_model_with_all_parts(declaration, load_mode) {
            None => return loading(),
            Some(Err(error)) if error.is_awaited() => return loading(),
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
        let collision = object_type.map(|object_type| object_type.collision).unwrap_or_default();
        let listed_look = object_type.map(|listed| listed.look.clone()).unwrap_or_default();
        let look = Look::of_type(level.project.current_name(&declaration.name), &listed_look, &shape.model);
        Self { collision, look, ..shape }.without_parts(level.hidden_parts(&declaration.name))
    }

    /// What an object of the type `water_surface` is drawn with, unless it has no area.
    pub fn of_water_surface(object: &Object<'_>) -> Option<Self> {
        let surface = WaterSurface::of(object);
        let mut shape = Self::still(surface.model()?);
        shape.look.water =
            Some(Water { follows_course: surface.has_course(), ..Water::default().with_those_of(object) });
        Some(shape)
    }

    /// The same shape with these parts switched off, and all others on.
    pub fn without_parts(self, names: &[String]) -> Self {
        let model = self.with_all_parts.without_parts(names);
        Self { look: self.look.with_model(&model), model, ..self }
    }

    /// What one object is drawn with, where this is its type's shape.
    pub fn of_object(&self, object: &Object<'_>, project: &Project) -> Self {
        let mut shape = self.clone();
        if self.state != ModelState::Loaded {
            return shape;
        }
        if object.has_properties()
            && let Some(parts) = object.property(HIDDEN_PARTS)
        {
            shape = shape.without_parts(&parts);
        }
        shape.look = shape.look.of_object(object, project);
        if self.clip.is_some()
            && let Some(clip) = object.property(CLIP)
        {
            let rate = project.object_type(object.type_name()).and_then(|listed| listed.ticks_per_second);
            shape.clip = Self::playing(shape.model.clone(), clip.first().map(String::as_str), rate).clip;
        }
        shape
    }

    /// The box around the model, in every pose of its clip.
    pub fn bounds(&self) -> Bounds {
        let clips = self.clip.into_iter().chain(self.fade.map(|fade| fade.from));
        clips.map(|clip| self.model.bounds_in_clip(clip.index)).reduce(Bounds::union).unwrap_or(self.model.bounds())
    }

    /// The pose of a copy with some phase at a time. `None` if it plays no clip.
    pub fn pose(&self, time: f64, phase: u8) -> Option<Pose> {
        let moment = self.clip?.moment(time, phase);
        Some(match self.fade {
            Some(Fade { from, weight }) => self.model.rig.blended_pose(moment, from.moment(time, phase), weight),
            None => self.model.rig.pose(moment),
        })
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && self.clip == other.clip
            && self.fade == other.fade
            && self.collision == other.collision
            && self.look == other.look
    }
}
