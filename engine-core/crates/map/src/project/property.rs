//! Typed properties: what a type says that its objects' values mean.

use easy_ext::ext;

use super::needs::{self, NEEDS};
use crate::syntax::damage::excerpt;
use crate::syntax::name::same_word;
use crate::syntax::number::{self, DecimalMark};
use crate::syntax::uid::Uid;

/// A property that a type gives its objects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropertySpec {
    /// Its name in a map.
    pub name: String,
    /// The names that it had before it was renamed, oldest first. Maps and games may still use them.
    pub former_names: Vec<String>,
    /// The values that it can have.
    pub kind: PropertyKind,
    /// The value of an object that does not write it.
    pub default: PropertyValue,
}

impl PropertySpec {
    /// Its name, and then its former names from the newest to the oldest.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(self.former_names.iter().rev()).map(String::as_str)
    }
}

/// Making and renaming a typed property, and reading its values.
#[ext(PropertySpecExt)]
pub impl PropertySpec {
    /// A property with the plainest default that its kind allows.
    fn new(name: String, kind: PropertyKind) -> Self {
        let default = match &kind {
            PropertyKind::Number { min, max } => {
                PropertyValue::Number(0_f64.min(max.unwrap_or(0.0)).max(min.unwrap_or(f64::MIN)))
            }
            PropertyKind::Text | PropertyKind::Object => PropertyValue::Text(String::new()),
            PropertyKind::Flag => PropertyValue::Flag(false),
            PropertyKind::Choice(choices) => PropertyValue::Text(choices.first().cloned().unwrap_or_default()),
            PropertyKind::Colour => PropertyValue::Colour([255; 3]),
        };
        Self { name, former_names: Vec::new(), kind, default }
    }

    /// Whether this is its name or one of its former names.
    fn answers_to(&self, name: &str) -> bool {
        self.names().any(|own| same_word(own, name))
    }

    /// Gives it another name, and keeps the one that it had as a former name.
    fn rename(&mut self, name: &str) {
        self.former_names.push(std::mem::replace(&mut self.name, name.to_owned()));
        self.former_names.retain(|former| !same_word(former, name));
    }

    /// Reads its values from a map, as [`PropertyKind::read`] does. `Needs = coin; 5;` counts as the one value
    /// `coin 5`.
    fn read(&self, values: &[String]) -> Result<PropertyValue, BadValue> {
        let is_name_and_amount = || {
            let (names, amounts) = needs::parts(values);
            names.len() == 1 && amounts.len() == 1
        };
        match values {
            [_, _] if self.answers_to(NEEDS) && is_name_and_amount() => self.kind.read(&[values.join(" ")]),
            _ => self.kind.read(values),
        }
    }
}

/// The values that a property can have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PropertyKind {
    /// A number, within a range if one is given.
    #[expect(missing_docs)]
    Number { min: Option<f64>, max: Option<f64> },
    /// Any one value.
    Text,
    /// `true` or `false`. `1`, `0`, `yes`, `no`, `on` and `off` are read too.
    Flag,
    /// One of some words, in any letter case.
    Choice(Vec<String>),
    /// `#rrggbb`, or three whole numbers from 0 to 255, or three shares such as `1; 0.5; 0`.
    Colour,
    /// The id of another object, or nothing. Its value is text.
    Object,
}

/// The value of a typed property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PropertyValue {
    /// A number.
    Number(f64),
    /// Text, or a choice as the type spells it.
    Text(String),
    /// On or off.
    Flag(bool),
    /// Red, green and blue, in sRGB.
    Colour([u8; 3]),
}

/// Values that a property's kind does not allow. Its message goes on from the property's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("must be {expected}, not `{}`", excerpt(text))]
pub struct BadValue {
    expected: String,
    /// The values as a map has them.
    pub text: String,
}

/// Naming and describing a kind of property, and reading values of that kind.
#[ext(PropertyKindExt)]
pub impl PropertyKind {
    /// One of each, with no range or choices.
    const ALL: [PropertyKind; 6] = [
        Self::Number { min: None, max: None },
        Self::Text,
        Self::Flag,
        Self::Choice(Vec::new()),
        Self::Colour,
        Self::Object,
    ];

    /// The word that `project.toml` uses.
    fn word(&self) -> &'static str {
        match self {
            Self::Number { .. } => "number",
            Self::Text => "text",
            Self::Flag => "flag",
            Self::Choice(_) => "choice",
            Self::Colour => "colour",
            Self::Object => "object",
        }
    }

    /// Reads a property's values from a map.
    fn read(&self, values: &[String]) -> Result<PropertyValue, BadValue> {
        let is_among = |words: [&str; 4], text: &str| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        let value = match (self, values) {
            (Self::Number { min, max }, [text]) => number::parse(text)
                .filter(|number| min.is_none_or(|min| *number >= min) && max.is_none_or(|max| *number <= max))
                .map(PropertyValue::Number),
            (Self::Text, [] | [_]) => Some(PropertyValue::Text(values.concat())),
            (Self::Flag, [text]) if is_among(["true", "1", "yes", "on"], text) => Some(PropertyValue::Flag(true)),
            (Self::Flag, [text]) if is_among(["false", "0", "no", "off"], text) => Some(PropertyValue::Flag(false)),
            (Self::Choice(choices), [text]) => {
                choices.iter().find(|choice| same_word(choice, text)).cloned().map(PropertyValue::Text)
            }
            (Self::Colour, _) => colour(values).map(PropertyValue::Colour),
            (Self::Object, [] | [_]) => {
                Some(values.concat()).filter(|id| id.is_empty() || Uid::is_one(id)).map(PropertyValue::Text)
            }
            (Self::Number { .. } | Self::Text | Self::Flag | Self::Choice(_) | Self::Object, _) => None,
        };
        value.ok_or_else(|| BadValue { expected: self.description(), text: values.join("; ") })
    }

    /// The values that it allows in words, such as "a number from 0 to 10".
    fn description(&self) -> String {
        match self {
            Self::Number { min: Some(min), max: Some(max) } => format!("a number from {min} to {max}"),
            Self::Number { min: Some(min), .. } => format!("a number of at least {min}"),
            Self::Number { max: Some(max), .. } => format!("a number of at most {max}"),
            Self::Number { .. } => "a number".to_owned(),
            Self::Text => "one value, in quotes if it holds a semicolon".to_owned(),
            Self::Flag => "true or false".to_owned(),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::Colour => "a colour such as #ffcc88".to_owned(),
            Self::Object => "the id of an object, such as @gate".to_owned(),
        }
    }
}

/// Writing a typed value into a map.
#[ext(PropertyValueExt)]
pub impl PropertyValue {
    /// The value as a map holds it, before any quotes are added.
    fn written(&self, mark: DecimalMark) -> String {
        match self {
            Self::Number(value) => number::write(*value, mark),
            Self::Text(text) => text.clone(),
            Self::Flag(flag) => flag.to_string(),
            Self::Colour([red, green, blue]) => format!("#{red:02x}{green:02x}{blue:02x}"),
        }
    }
}

pub(super) fn colour(values: &[String]) -> Option<[u8; 3]> {
    let channel = |text: &String| u8::try_from(number::parse_whole(text)?).ok();
    let share = |text: &String| {
        let share = number::parse(text).filter(|share| (0.0..=1.0).contains(share))?;
        Some((share * 255.0).round() as u8)
    };
    match values {
        [red, green, blue] => {
            let as_bytes = || Some([channel(red)?, channel(green)?, channel(blue)?]);
            as_bytes().or_else(|| Some([share(red)?, share(green)?, share(blue)?]))
        }
        [text] => {
            let digits = text.trim_start_matches('#');
            let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            if !is_hex {
                return None;
            }
            let [_, channels @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            Some(channels)
        }
        _ => None,
    }
}
