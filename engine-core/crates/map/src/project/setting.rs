//! Ties the fields of a struct to the properties that hold them.

use super::property::{BadValue, PropertyKind, PropertyKindExt, PropertySpec, PropertyValue};

/// The limits of an angle in degrees. A quarter turn to the left may be typed as -90 or as 270.
pub(crate) const TURN: [f64; 2] = [-360.0, 360.0];

/// How to reach one field of a `T`, by the kind of its value.
enum Field<T> {
    Number(fn(&mut T) -> &mut f64, [f64; 2]),
    Flag(fn(&mut T) -> &mut bool),
    Colour(fn(&mut T) -> &mut [u8; 3]),
    Text(fn(&mut T) -> &mut String),
}

/// One field of a `T` as a designer meets it.
pub struct Setting<T> {
    /// Its name in scripts and in `project.toml`.
    pub key: &'static str,
    /// Its name in a map.
    pub property: &'static str,
    /// What it means, for a tooltip or a schema. It is empty if neither shows it.
    pub help: &'static str,
    field: Field<T>,
}

impl<T: Clone> Setting<T> {
    pub(crate) const fn number(
        key: &'static str,
        property: &'static str,
        limits: [f64; 2],
        field: fn(&mut T) -> &mut f64,
    ) -> Self {
        Self { key, property, help: "", field: Field::Number(field, limits) }
    }

    pub(crate) const fn flag(key: &'static str, property: &'static str, field: fn(&mut T) -> &mut bool) -> Self {
        Self { key, property, help: "", field: Field::Flag(field) }
    }

    pub(crate) const fn colour(key: &'static str, property: &'static str, field: fn(&mut T) -> &mut [u8; 3]) -> Self {
        Self { key, property, help: "", field: Field::Colour(field) }
    }

    pub(crate) const fn text(key: &'static str, property: &'static str, field: fn(&mut T) -> &mut String) -> Self {
        Self { key, property, help: "", field: Field::Text(field) }
    }

    pub(crate) const fn with_help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub fn kind(&self) -> PropertyKind {
        match self.field {
            Field::Number(_, [min, max]) => PropertyKind::Number { min: Some(min), max: Some(max) },
            Field::Flag(_) => PropertyKind::Flag,
            Field::Colour(_) => PropertyKind::Colour,
            Field::Text(_) => PropertyKind::Text,
        }
    }

    /// Reads its values from a map. Nobody means `1; 1; 1` as nearly black, so in a colour 1 counts as full.
    pub fn read(&self, values: &[String]) -> Result<PropertyValue, BadValue> {
        Ok(match self.kind().read(values)? {
            PropertyValue::Colour(colour @ [0..=1, 0..=1, 0..=1]) if values.len() == 3 => {
                PropertyValue::Colour(colour.map(|channel| channel * 255))
            }
            value => value,
        })
    }

    pub fn get(&self, from: &T) -> PropertyValue {
        let copy = &mut from.clone();
        match self.field {
            Field::Number(field, _) => PropertyValue::Number(*field(copy)),
            Field::Flag(field) => PropertyValue::Flag(*field(copy)),
            Field::Colour(field) => PropertyValue::Colour(*field(copy)),
            Field::Text(field) => PropertyValue::Text(field(copy).clone()),
        }
    }

    /// Sets the field, with a number kept within its limits. A value of another kind changes nothing.
    pub fn set(&self, target: &mut T, value: PropertyValue) {
        match (&self.field, value) {
            (Field::Number(field, [min, max]), PropertyValue::Number(number)) => {
                *field(target) = number.clamp(*min, *max);
            }
            (Field::Flag(field), PropertyValue::Flag(flag)) => *field(target) = flag,
            (Field::Colour(field), PropertyValue::Colour(colour)) => *field(target) = colour,
            (Field::Text(field), PropertyValue::Text(text)) => *field(target) = text,
            (Field::Number(..) | Field::Flag(_) | Field::Colour(_) | Field::Text(_), _) => {}
        }
    }
}

/// A struct that is stored as properties.
pub trait Settings: Clone + 'static {
    const ALL: &'static [Setting<Self>];

    fn setting(key: &str) -> Option<&'static Setting<Self>> {
        Self::ALL.iter().find(|setting| setting.key == key)
    }

    /// Whether a property is one of its settings, in any letter case.
    fn has_property(name: &str) -> bool {
        Self::ALL.iter().any(|setting| setting.property.eq_ignore_ascii_case(name))
    }

    /// Its settings as typed properties, whose defaults are these values.
    fn specs(&self) -> Vec<PropertySpec> {
        let spec = |setting: &Setting<Self>| PropertySpec {
            name: setting.property.to_owned(),
            former_names: Vec::new(),
            kind: setting.kind(),
            default: setting.get(self),
        };
        Self::ALL.iter().map(spec).collect()
    }
}
