//! The keys that give an object's transform and properties.

use engine_level::prelude::*;
use engine_map::project::{PropertyKind, PropertyValue};
use engine_map::syntax::number::{self, DecimalMark};
use serde::Deserialize;
use serde_json::Value;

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
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Colour(pub [u8; 3]);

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
