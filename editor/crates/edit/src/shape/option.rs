//! What an option of a shape is, and reading and writing its values.

use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Name;
use engine_map::project::{PropertyKind, PropertyValue};
use engine_map::syntax::damage::excerpt;
use engine_map::syntax::number::{self, DecimalMark};

/// The values that an option can have. Numbers come with their least and their greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptionKind {
    Number([f64; 2]),
    Whole([f64; 2]),
    /// Two numbers, the lesser first.
    Span([f64; 2]),
    Flag,
    Choice(&'static [&'static str]),
    Colour,
    /// One ground texture, or none.
    Texture,
    Textures,
    /// Types and prefabs, each with a weight.
    Mix,
    /// Types, and categories of the palette.
    Categories,
}

/// One option, as a map, a script, a style and the inspector each know it.
#[derive(Debug, PartialEq)]
pub struct ShapeOption {
    /// Its name in scripts and styles.
    pub key: &'static str,
    /// Its name in a map.
    pub property: &'static str,
    pub label: &'static str,
    pub kind: OptionKind,
    /// Its default as a map would write it. With no values, a number is unset.
    pub default: &'static [&'static str],
    pub help: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Unset,
    Number(f64),
    Span([f64; 2]),
    Flag(bool),
    Names(Vec<String>),
    Mix(Vec<(Name, f64)>),
}

/// Values that an option does not allow.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct BadOption(String);

impl ShapeOption {
    pub fn read(&self, values: &[impl AsRef<str>]) -> Result<Value, BadOption> {
        let values: Vec<_> =
            values.iter().map(|value| value.as_ref().trim()).filter(|value| !value.is_empty()).collect();
        let within =
            |text: &str, [least, most]: [f64; 2]| number::parse(text).filter(|own| (least..=most).contains(own));
        let owned = || values.iter().map(|value| (*value).to_owned()).collect::<Vec<_>>();
        let value = match (self.kind, &values[..]) {
            (OptionKind::Number(_) | OptionKind::Whole(_) | OptionKind::Span(_), []) if self.default.is_empty() => {
                Some(Value::Unset)
            }
            (OptionKind::Number(limits), [text]) => within(text, limits).map(Value::Number),
            (OptionKind::Whole(limits), [text]) => {
                within(text, limits).filter(|own| own.fract() == 0.0).map(Value::Number)
            }
            (OptionKind::Span(limits), [low, high]) => {
                let both = within(low, limits).zip(within(high, limits));
                both.filter(|(low, high)| low <= high).map(|both| Value::Span(both.into()))
            }
            (OptionKind::Flag, _) => {
                PropertyKind::Flag.read(&owned()).ok().map(|flag| Value::Flag(flag == PropertyValue::Flag(true)))
            }
            (OptionKind::Colour, _) => {
                let colour = PropertyKind::Colour.read(&owned()).ok();
                colour.map(|colour| Value::Names(vec![colour.written(DecimalMark::Point)]))
            }
            (OptionKind::Choice(choices), [text]) => {
                let chosen = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
                chosen.map(|choice| Value::Names(vec![(*choice).to_owned()]))
            }
            (OptionKind::Texture, [] | [_]) | (OptionKind::Textures | OptionKind::Categories, _) => {
                Some(Value::Names(owned()))
            }
            (OptionKind::Mix, _) => values.iter().map(|value| weighted(value)).collect::<Option<_>>().map(Value::Mix),
            (
                OptionKind::Number(_)
                | OptionKind::Whole(_)
                | OptionKind::Span(_)
                | OptionKind::Choice(_)
                | OptionKind::Texture,
                _,
            ) => None,
        };
        value.ok_or_else(|| BadOption(format!("it must be {}, not `{}`", self.allowed(), excerpt(&values.join("; ")))))
    }

    /// What it allows, in words.
    fn allowed(&self) -> String {
        match self.kind {
            OptionKind::Number([least, most]) => format!("a number from {least} to {most}"),
            OptionKind::Whole([least, most]) => format!("a whole number from {least} to {most}"),
            OptionKind::Span([least, most]) => format!("two numbers from {least} to {most}, the lesser first"),
            OptionKind::Flag => PropertyKind::Flag.description(),
            OptionKind::Colour => PropertyKind::Colour.description(),
            OptionKind::Choice(choices) => format!("one of {}", choices.join(", ")),
            OptionKind::Texture => "one ground texture".to_owned(),
            OptionKind::Textures | OptionKind::Categories => "a list of names".to_owned(),
            OptionKind::Mix => "a list of types, each of which may be followed by a weight of 0 or more".to_owned(),
        }
    }

    /// Refuses a texture, a type or a prefab that the level does not have.
    pub fn check_names(&self, value: &Value, level: &Level) -> Result<(), BadOption> {
        match (self.kind, value) {
            (OptionKind::Texture | OptionKind::Textures, Value::Names(names)) => names.iter().try_for_each(|name| {
                level.project.ground.texture_named(name).map(drop).map_err(|error| BadOption(error.to_string()))
            }),
            (_, Value::Mix(types)) => match types.iter().find(|(name, _)| !can_be_placed(level, name)) {
                Some((name, _)) => Err(BadOption(format!("there is no type or prefab `{}`", excerpt(name.as_str())))),
                None => Ok(()),
            },
            _ => Ok(()),
        }
    }

    pub fn usual(&self) -> Value {
        self.read(self.default).unwrap_or(Value::Unset)
    }
}

/// Whether a name is that of a type with a model, of a lamp or of a prefab.
fn can_be_placed(level: &Level, name: &Name) -> bool {
    let has_model = level.project.object_type(name).is_some_and(|listed| !listed.declaration.path.is_empty())
        || level.map.locations().all().iter().any(|location| location.declaration(name).is_some());
    !name.names_a_terrain()
        && (has_model || engine_map::syntax::relation::is_named_light(name) || level.prefabs.file(name).is_some())
}

/// The name that a value of a mix starts with, as `oak` and `oak 3` do, and the weight after it.
pub(crate) fn split_weight(text: &str) -> (&str, f64) {
    let with_weight = text.rsplit_once(' ').and_then(|(name, weight)| Some((name.trim_end(), number::parse(weight)?)));
    with_weight.unwrap_or((text, 1.0))
}

/// Reads a value of a mix. `None` if its weight is out of range.
fn weighted(text: &str) -> Option<(Name, f64)> {
    let (name, weight) = split_weight(text);
    (0.0..=1e9).contains(&weight).then(|| (Name::new(name), weight))
}

impl Value {
    /// The values that a map holds for it. An empty list is one empty value, which tells it from the default.
    pub fn written(&self, mark: DecimalMark) -> Vec<String> {
        let with_weight = |(name, weight): &(Name, f64)| {
            if *weight == 1.0 && !name.as_str().contains(' ') {
                name.to_string()
            } else {
                format!("{name} {}", number::write(*weight, mark))
            }
        };
        let values = match self {
            Self::Unset => Vec::new(),
            Self::Number(value) => vec![number::write(*value, mark)],
            Self::Span(ends) => ends.map(|end| number::write(end, mark)).into(),
            Self::Flag(flag) => vec![flag.to_string()],
            Self::Names(names) => names.clone(),
            Self::Mix(types) => types.iter().map(with_weight).collect(),
        };
        if values.is_empty() { vec![String::new()] } else { values }
    }
}

/// The value of each option of one shape. An option that its kind lacks reads as unset, 0, false or empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Options(Vec<(&'static ShapeOption, Value)>);

impl Options {
    pub fn usual(options: &'static [ShapeOption]) -> Self {
        Self(options.iter().map(|option| (option, option.usual())).collect())
    }

    pub fn set(&mut self, option: &ShapeOption, value: Value) {
        if let Some((_, own)) = self.0.iter_mut().find(|(own, _)| own.key == option.key) {
            *own = value;
        }
    }

    pub fn all(&self) -> impl Iterator<Item = (&'static ShapeOption, &Value)> {
        self.0.iter().map(|(option, value)| (*option, value))
    }

    pub fn get(&self, option: &ShapeOption) -> &Value {
        self.0.iter().find(|(own, _)| own.key == option.key).map_or(&Value::Unset, |(_, value)| value)
    }

    pub fn given_number(&self, option: &ShapeOption) -> Option<f64> {
        if let Value::Number(number) = self.get(option) { Some(*number) } else { None }
    }

    pub fn number(&self, option: &ShapeOption) -> f64 {
        self.given_number(option).unwrap_or(0.0)
    }

    pub fn span(&self, option: &ShapeOption) -> Option<[f64; 2]> {
        if let Value::Span(span) = self.get(option) { Some(*span) } else { None }
    }

    pub fn flag(&self, option: &ShapeOption) -> bool {
        *self.get(option) == Value::Flag(true)
    }

    pub fn names(&self, option: &ShapeOption) -> &[String] {
        if let Value::Names(names) = self.get(option) { names } else { &[] }
    }

    pub fn name(&self, option: &ShapeOption) -> Option<&str> {
        self.names(option).first().map(String::as_str)
    }

    /// The types of a mix that have any weight, and that the level has. A default may name one that it lacks.
    pub fn types(&self, option: &ShapeOption, level: &Level) -> Vec<(Name, f64)> {
        let Value::Mix(types) = self.get(option) else { return Vec::new() };
        let present = types.iter().filter(|(name, weight)| *weight > 0.0 && can_be_placed(level, name));
        present.map(|(name, weight)| (level.project.current_name(name).clone(), *weight)).collect()
    }
}
