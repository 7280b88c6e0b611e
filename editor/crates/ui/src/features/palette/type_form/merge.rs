//! Puts a form's changes onto its type as that is now, which a colleague may have changed meanwhile.

use engine_map::Name;
use engine_map::project::ObjectType;

use super::FormError;

/// Merges three ways: `current` takes each field in which `new` differs from `old`, unless both have changed it.
pub(super) fn with_changes(
    mut current: ObjectType,
    old: &ObjectType,
    new: ObjectType,
) -> Result<ObjectType, FormError> {
    fn merge<T: PartialEq>(field: &'static str, current: &mut T, old: &T, new: T) -> Result<(), FormError> {
        if new != *old && *current != *old && *current != new {
            return Err(FormError::ChangedMeanwhile { field });
        }
        if new != *old {
            *current = new;
        }
        Ok(())
    }
    // Names are equal in any letter case, and a new spelling is a change too.
    let mut name = current.declaration.name.to_string();
    merge("name", &mut name, &old.declaration.name.to_string(), new.declaration.name.to_string())?;
    current.declaration.name = Name::new(&name);
    merge("model", &mut current.declaration.path, &old.declaration.path, new.declaration.path)?;
    merge("animation", &mut current.declaration.kind, &old.declaration.kind, new.declaration.kind)?;
    merge("former names", &mut current.former_names, &old.former_names, new.former_names)?;
    merge("category", &mut current.category, &old.category, new.category)?;
    merge("collision", &mut current.collision, &old.collision, new.collision)?;
    merge("behaviour", &mut current.behaviour, &old.behaviour, new.behaviour)?;
    merge("events", &mut current.events, &old.events, new.events)?;
    merge("actions", &mut current.actions, &old.actions, new.actions)?;
    merge("scale", &mut current.scale, &old.scale, new.scale)?;
    merge("clip", &mut current.clip, &old.clip, new.clip)?;
    merge("properties", &mut current.properties, &old.properties, new.properties)?;
    merge("tags", &mut current.tags, &old.tags, new.tags)?;
    merge("lights", &mut current.look.lights, &old.look.lights, new.look.lights)?;
    merge("sway", &mut current.look.sway, &old.look.sway, new.look.sway)?;
    merge("water", &mut current.look.is_water, &old.look.is_water, new.look.is_water)?;
    let current_model = &mut current.model_settings;
    let old = &old.model_settings;
    let new = new.model_settings;
    merge("axes or origin", &mut current_model.fit, &old.fit, new.fit)?;
    merge("parts", &mut current_model.hidden_parts, &old.hidden_parts, new.hidden_parts)?;
    merge("textures", &mut current_model.textures, &old.textures, new.textures)?;
    merge("clip files", &mut current_model.clip_files, &old.clip_files, new.clip_files)?;
    merge("clips", &mut current_model.pace_clips, &old.pace_clips, new.pace_clips)?;
    merge("source", &mut current_model.source, &old.source, new.source)?;
    Ok(current)
}
