//! The properties that have a known kind on objects of some type: those of `project.toml`, and the built-in ones.

use engine_assets::LoadMode;
use engine_base::light::Light;
use engine_map::Object;
use engine_map::look::{Settings, Water};
use engine_map::prelude::*;
use engine_map::project::PropertySpec;
use engine_map::syntax::relation::is_named_water_surface;

use super::shape::Shape;
use crate::level::{Level, LevelExt};

/// Those of an object's type in its location. The project's own word goes before a built-in one of that name.
///
/// `Tint` is not among them, since every object that has a model can have one.
pub fn described_properties(level: &Level, object: &Object<'_>, load_mode: LoadMode) -> Vec<PropertySpec> {
    if level.is_lamp(object) {
        return Light::default().specs();
    }
    if is_named_water_surface(object.type_name()) && level.is_built_in(object) {
        return Water::default().specs();
    }
    let mut specs =
        level.project.object_type(object.type_name()).map(|listed| listed.properties.clone()).unwrap_or_default();
    if !object.is_terrain()
        && let Some(declaration) = level.map.declaration(object.zone().id(), object.type_name())
    {
        let mut built_in = Shape::of(level, declaration, load_mode).look.specs();
        built_in.retain(|spec| specs.iter().all(|own| !own.answers_to(&spec.name)));
        specs.append(&mut built_in);
    }
    specs
}
