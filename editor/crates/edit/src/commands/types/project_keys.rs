//! The keys of `project.toml` that a type, its properties and a layer are written as.

use engine_base::light::Light;
use engine_base::space::Keyword;
use engine_level::prelude::*;
use engine_map::look::Settings;
use engine_map::project::{
    Collision, Layer, Mistake, ModelSettings, ObjectType, PACE_CLIP_KEYS, Project, PropertyKind, PropertySpec,
    PropertyValue,
};
use engine_map::syntax::number::DecimalMark;
use engine_map::{Declaration, MeshKind, Name};
use toml_edit::{InlineTable, Item, Table, TableLike, Value};

pub const TYPES: &str = "types";
pub const PROPERTIES: &str = "properties";

/// A table's keys in the order that new ones are written. `None` is a key that is left out.
pub type Keys = Vec<(&'static str, Option<Value>)>;

/// A key or a value that `project.toml` does not allow. It was never in the file, so it has no line.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct BadKey(Mistake);

/// A type with some keys of its entry replaced, or removed by `None`.
pub fn with_keys(
    old: &ObjectType,
    keys: impl IntoIterator<Item = (String, Option<Value>)>,
) -> Result<ObjectType, BadKey> {
    let mut entry = Table::new();
    write_keys(&mut entry, None, type_keys(old));
    let mut keeps_properties = true;
    for (key, value) in keys {
        keeps_properties &= key != PROPERTIES;
        entry[&key] = value.map_or(Item::None, Item::Value);
    }
    let mut read = Project::parse(&format!("[[{TYPES}]]\n{entry}"));
    if let Some(mistake) = read.mistakes.first() {
        return Err(BadKey(mistake.clone()));
    }
    let mut new = read.types.pop().expect("an entry with no mistake is a type");
    if keeps_properties {
        new.properties = old.properties.clone();
    }
    Ok(new)
}

/// The keys of a type, apart from its properties.
pub fn type_keys(listed: &ObjectType) -> Keys {
    let Declaration { name, path, kind } = &listed.declaration;
    let ModelSettings { fit, hidden_parts, textures, clip_files, pace_clips, source } = &listed.model_settings;
    let pace_clip = |pace: usize| (PACE_CLIP_KEYS[pace], pace_clips[pace].as_deref().map(Value::from));
    vec![
        ("name", Some(name.as_str().into())),
        ("former_names", list(listed.former_names.iter().map(Name::as_str))),
        ("code", listed.code.map(|code| i64::from(code).into())),
        ("model", if path.is_empty() { None } else { Some(path.as_str().into()) }),
        ("former_models", list(listed.former_models.iter().map(String::as_str))),
        ("source", source.as_deref().map(Value::from)),
        ("node", fit.node.as_deref().map(Value::from)),
        ("category", listed.category.as_deref().map(Value::from)),
        ("tags", list(listed.tags.iter().map(String::as_str))),
        ("up", keyword(fit.up)),
        ("facing", keyword(fit.facing)),
        ("origin", keyword(fit.origin)),
        ("hidden_parts", list(hidden_parts.iter().map(String::as_str))),
        ("textures", if textures.is_empty() { None } else { Some(textures.iter().collect()) }),
        ("clip_files", list(clip_files.iter().map(String::as_str))),
        ("sway", (listed.look.sway != 0.0).then(|| number(listed.look.sway))),
        ("water", listed.look.is_water.map(Value::from)),
        ("lights", listed.look.lights.as_ref().map(|lights| lights.iter().map(light_table).collect())),
        ("player", if listed.is_player { Some(true.into()) } else { None }),
        ("animated", if *kind == MeshKind::Animated { Some(true.into()) } else { None }),
        (
            "collision",
            if listed.collision == Collision::default() { None } else { Some(listed.collision.word().into()) },
        ),
        ("behaviour", listed.behaviour.as_deref().map(Value::from)),
        ("events", list(listed.events.iter().map(String::as_str))),
        ("actions", list(listed.actions.iter().map(String::as_str))),
        ("scale", listed.scale.map(number)),
        ("clip", listed.clip.as_deref().map(Value::from)),
        pace_clip(0),
        pace_clip(1),
        pace_clip(2),
        ("ticks_per_second", listed.ticks_per_second.map(|rate| number(rate.into()))),
        ("waive", list(listed.waive.iter().map(String::as_str))),
    ]
}

/// A light, with only the keys in which it differs from the default.
fn light_table(light: &Light) -> Value {
    let usual = Light::default();
    let mut table = InlineTable::new();
    for (key, own, usual) in [("at", light.position, usual.position), ("direction", light.direction, usual.direction)] {
        if own != usual {
            // Going through text keeps 0.1 from becoming 0.10000000149.
            let numbers = own.to_array().map(|own| number(own.to_string().parse().unwrap_or(own.into())));
            table.insert(key, numbers.into_iter().collect());
        }
    }
    for setting in Light::ALL.iter().filter(|setting| setting.get(light) != setting.get(&usual)) {
        table.insert(setting.key, typed_value(&setting.get(light)));
    }
    table.into()
}

fn typed_value(value: &PropertyValue) -> Value {
    match value {
        PropertyValue::Number(value) => number(*value),
        PropertyValue::Flag(flag) => (*flag).into(),
        other => other.written(DecimalMark::Point).into(),
    }
}

pub fn property_keys(spec: &PropertySpec) -> Keys {
    let [min, max] = if let PropertyKind::Number { min, max } = spec.kind { [min, max] } else { [None, None] };
    let choices = if let PropertyKind::Choice(choices) = &spec.kind { Some(choices.iter().collect()) } else { None };
    vec![
        ("name", Some(spec.name.as_str().into())),
        ("former_names", list(spec.former_names.iter().map(String::as_str))),
        ("kind", Some(spec.kind.word().into())),
        ("min", min.map(number)),
        ("max", max.map(number)),
        ("choices", choices),
        ("default", (spec.kind != PropertyKind::Object).then(|| typed_value(&spec.default))),
    ]
}

pub fn layer_keys(layer: &Layer) -> Keys {
    vec![
        ("name", Some(layer.name.as_str().into())),
        ("former_names", list(layer.former_names.iter().map(Name::as_str))),
        ("colour", layer.colour.map(|colour| PropertyValue::Colour(colour).written(DecimalMark::Point).into())),
        ("editor_only", if layer.is_editor_only { Some(true.into()) } else { None }),
    ]
}

/// Writes into a table the keys in which `new` differs from `old`. A value keeps the comments and spaces around it.
pub fn write_keys(table: &mut dyn TableLike, old: Option<Keys>, new: Keys) {
    let spelt = |value: &Option<Value>| value.as_ref().map(Value::to_string);
    for (index, (key, value)) in new.into_iter().enumerate() {
        if old.as_ref().is_some_and(|old| spelt(&old[index].1) == spelt(&value)) {
            continue;
        }
        let Some(mut value) = value else {
            table.remove(key);
            continue;
        };
        if let Some(present) = table.get_mut(key).and_then(Item::as_value_mut) {
            *value.decor_mut() = present.decor().clone();
            *present = value;
        } else {
            table.insert(key, Item::Value(value));
        }
    }
}

/// A setting's word, or no key at all for its default.
fn keyword<T: Keyword>(value: T) -> Option<Value> {
    if value == T::default() { None } else { Some(value.word().into()) }
}

/// An array of strings, or no key at all if there are none.
pub fn list<'a>(strings: impl ExactSizeIterator<Item = &'a str>) -> Option<Value> {
    if strings.len() == 0 { None } else { Some(strings.collect()) }
}

/// A number, without a fraction if it is whole.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}
