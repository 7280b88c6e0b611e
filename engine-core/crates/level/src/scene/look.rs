//! How a shape is lit and drawn, beyond what its model's materials say.

use std::sync::Arc;

use engine_assets::Model;
use engine_assets::model::Alpha;
use engine_base::light::Light;
use engine_map::look::{LampAdjustment, Settings, Water};
use engine_map::prelude::*;
use engine_map::project::{Project, PropertySpec, TypeLook};
use engine_map::{Name, Object};

#[derive(Clone, Default, PartialEq)]
pub struct Look {
    /// The lights that it carries, in its model's space.
    pub lights: Arc<[Light]>,
    /// Whether those came with the model, and so go with the parts of it that are switched off.
    has_lights_of_model: bool,
    /// How far it bends in the wind.
    pub sway: f32,
    /// If this is set, it is drawn as water, in the colour of its materials.
    pub water: Option<Water>,
}

impl Look {
    /// That of a model which no type says anything about.
    pub fn of_model(model: &Model) -> Self {
        Self { has_lights_of_model: true, ..Self::default() }.with_model(model)
    }

    /// That of a plant which carries no lights.
    pub fn swaying(sway: f32) -> Self {
        Self { sway, ..Self::default() }
    }

    pub(super) fn of_type(name: &Name, listed: &TypeLook, model: &Model) -> Self {
        let is_transparent = || model.parts.iter().all(|part| part.material.alpha == Alpha::Blend);
        let is_water =
            listed.is_water.unwrap_or_else(|| name.as_str().eq_ignore_ascii_case("water") && is_transparent());
        let look = match &listed.lights {
            Some(lights) => Self { lights: lights[..].into(), ..Self::default() },
            None => Self::of_model(model),
        };
        Self { sway: listed.sway as f32, water: is_water.then(Water::default), ..look }
    }

    /// The same look on another variant of its model.
    pub(super) fn with_model(mut self, model: &Model) -> Self {
        if self.has_lights_of_model && !(self.lights.is_empty() && model.contents.lights.is_empty()) {
            self.lights = model.contents.lights.iter().map(|own| own.light).collect();
        }
        self
    }

    /// That of one object, where this is its type's.
    pub(super) fn of_object(mut self, object: &Object<'_>, project: &Project) -> Self {
        self.water = self.water.map(|water| water.with_those_of_typed(object, project));
        if let Some(usual) = self.lights.first().map(LampAdjustment::none) {
            let own = usual.with_those_of_typed(object, project);
            if own != usual {
                self.lights = self.lights.iter().map(|light| own.apply(&usual, *light)).collect();
            }
        }
        self
    }

    /// The same look with all its lights on or off, whatever the hour.
    pub fn switched(mut self, is_on: bool) -> Self {
        self.lights = self.lights.iter().map(|light| Light { is_on, is_night_only: false, ..*light }).collect();
        self
    }

    /// Whether it carries lights and they are all off. Its emissive parts, such as a flame, are then dark too.
    pub fn is_switched_off(&self, is_night: bool) -> bool {
        let shines = |light: &Light| light.is_on && light.intensity > 0.0 && (is_night || !light.is_night_only);
        !self.lights.is_empty() && !self.lights.iter().any(shines)
    }

    /// The properties by which an object can differ from this.
    pub fn specs(&self) -> Vec<PropertySpec> {
        let of_lights = self.lights.first().map(|first| LampAdjustment::none(first).specs());
        of_lights.into_iter().chain(self.water.map(|water| water.specs())).flatten().collect()
    }
}
