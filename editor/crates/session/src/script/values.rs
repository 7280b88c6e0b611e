//! The kinds of value that the keys of several ops have.

use std::borrow::Cow;

use engine_level::prelude::*;
use engine_map::project::{PropertyKind, PropertyValue};
use engine_map::syntax::number::{self, DecimalMark};
use engine_map::{Name, NotAUid, Uid};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, Deserializer};
use serde_json::Value;

use crate::schema::values::{colour, one_or_list, or_null, scalar, text};
use crate::script::error::OpError;
use crate::script::line::JsonObject;

/// A value for each axis, where `null` leaves that axis alone.
pub type PartialVector = [Option<f64>; 3];

/// A property's name and its new values, or `None` if it is to be removed.
type PropertyChange = (String, Option<Vec<String>>);

#[derive(Debug, thiserror::Error)]
#[error("the values of `{property}` must be strings or numbers")]
struct NestedValue {
    property: String,
}

/// An sRGB colour, written in any way that a map allows.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(schema_with = "colour_schema")]
pub struct Colour(pub [u8; 3]);

fn colour_schema(_: &mut SchemaGenerator) -> Schema {
    colour()
}

impl TryFrom<Value> for Colour {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let values = if let Value::Array(values) = value { values } else { vec![value] };
        let texts: Result<Vec<_>, _> = values.into_iter().map(|value| text_of("colour", value)).collect();
        match texts.map(|texts| PropertyKind::Colour.read(&texts)) {
            Ok(Ok(PropertyValue::Colour(colour))) => Ok(Self(colour)),
            _ => Err(r##"a colour is written as "#ffcc88", or as three numbers from 0 to 255"##),
        }
    }
}

/// An object's id, such as `@gate`.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", extend("pattern" = "^@[^ @_-]+$"))]
pub struct Id(pub Uid);

impl TryFrom<String> for Id {
    type Error = NotAUid;

    fn try_from(text: String) -> Result<Self, NotAUid> {
        text.parse().map(Self)
    }
}

/// One name, a list of names, or names with their weights.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(schema_with = "weighted_names_schema")]
pub struct WeightedNames(pub Vec<(Name, f64)>);

impl TryFrom<Value> for WeightedNames {
    type Error = &'static str;

    fn try_from(given: Value) -> Result<Self, Self::Error> {
        let unweighted = |name: &Value| Some((Name::new(name.as_str()?), 1.0));
        let names = match &given {
            Value::Object(weights) => {
                weights.iter().map(|(name, weight)| Some((Name::new(name), weight.as_f64()?))).collect()
            }
            Value::Array(names) => names.iter().map(unweighted).collect(),
            name => unweighted(name).map(|only| vec![only]),
        };
        names.map(Self).ok_or(r#"it must be a name, a list of names, or weights such as {"pine": 3, "oak": 1}"#)
    }
}

fn weighted_names_schema(_: &mut SchemaGenerator) -> Schema {
    let weights = json_schema!({ "type": "object", "additionalProperties": { "type": "number", "minimum": 0 } });
    json_schema!({ "anyOf": [one_or_list(text()), weights] })
}

/// A list, for which one item may stand.
pub struct OneOrMany<T>(pub Vec<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for OneOrMany<T> {
    // An untagged enum would not say what is wrong with an item.
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(from)?;
        let list = if value.is_array() { value } else { Value::Array(vec![value]) };
        serde_json::from_value(list).map(Self).map_err(de::Error::custom)
    }
}

impl<T: JsonSchema> JsonSchema for OneOrMany<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMany{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        one_or_list(generator.subschema_for::<T>())
    }
}

/// The schema of each value in `properties`.
pub fn property_schema() -> Schema {
    or_null(one_or_list(scalar()))
}

/// Turns `properties` into the values that a map holds.
pub fn read_properties(properties: Option<JsonObject>) -> Result<Vec<PropertyChange>, OpError> {
    let mut changes = Vec::new();
    for (name, value) in properties.unwrap_or_default() {
        let values = match value {
            Value::Null => None,
            Value::Array(values) => {
                Some(values.into_iter().map(|value| text_of(&name, value)).collect::<Result<_, _>>()?)
            }
            single => Some(vec![text_of(&name, single)?]),
        };
        changes.push((name, values));
    }
    Ok(changes)
}

/// One value as a map would hold it.
pub fn text_of(property: &str, value: Value) -> Result<String, OpError> {
    match value {
        Value::String(text) => Ok(text),
        Value::Bool(flag) => Ok(flag.to_string()),
        Value::Number(given) => match given.as_f64() {
            Some(float) if given.is_f64() => Ok(number::write(float, DecimalMark::Point)),
            _ => Ok(given.to_string()),
        },
        Value::Null | Value::Array(_) | Value::Object(_) => {
            Err(OpError::refused(NestedValue { property: property.to_owned() }))
        }
    }
}
