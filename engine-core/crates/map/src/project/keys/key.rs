//! What is known of one key.

use crate::project::property::PropertyKind;
use crate::project::setting::Setting;

/// The limits of a number that may be any.
pub(super) const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Clone, Debug)]
pub struct Key {
    pub name: &'static str,
    pub kind: KeyKind,
    pub presence: Presence,
    /// One or two sentences, without the last full stop.
    pub help: &'static str,
}

/// The values that a key takes. Numbers come with their least and their greatest, which may be infinite.
#[derive(Clone, Debug)]
pub enum KeyKind {
    Text,
    Flag,
    Number([f64; 2]),
    /// A number of more than 0.
    Positive,
    Whole([f64; 2]),
    /// Two numbers, the lesser first.
    Span([f64; 2]),
    /// X, Y and Z.
    Vector,
    Choice(Vec<&'static str>),
    Colour,
    /// A code page's name or number.
    CodePage,
    /// A list of texts.
    List,
    /// A list of texts, or one that stands for a list of itself.
    TextOrList,
    /// A list of at least one text, number or flag.
    Values,
    /// A text, a number or a flag, or a list of them.
    ValueOrList,
    /// A table with any keys, each of which has a text.
    TextByName,
    Table(Vec<Key>),
    /// A list of tables, and the most that it may have.
    Tables(Vec<Key>, Option<usize>),
    /// A list of tables that have these keys, and the options of a shape, which only the editor knows.
    Styles(Vec<Key>),
}

/// When a table must have a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Optional,
    Required,
    /// It is required where another key has this value.
    RequiredIf {
        key: &'static str,
        is: &'static str,
    },
    /// It is required unless the value of another key starts so, in any letter case.
    RequiredUnless {
        key: &'static str,
        starts_with: &'static str,
    },
}

impl Key {
    pub(super) fn optional(name: &'static str, kind: KeyKind, help: &'static str) -> Self {
        Self { name, kind, presence: Presence::Optional, help }
    }

    pub(super) fn required(name: &'static str, kind: KeyKind, help: &'static str) -> Self {
        Self { name, kind, presence: Presence::Required, help }
    }

    /// The key that holds a setting.
    pub fn of_setting<T: Clone>(setting: &Setting<T>) -> Self {
        let kind = match setting.kind() {
            PropertyKind::Number { min, max } => KeyKind::Number([min.unwrap_or(ANY[0]), max.unwrap_or(ANY[1])]),
            PropertyKind::Flag => KeyKind::Flag,
            PropertyKind::Colour => KeyKind::Colour,
            PropertyKind::Text | PropertyKind::Choice(_) | PropertyKind::Object => KeyKind::Text,
        };
        Self::optional(setting.key, kind, setting.help)
    }
}
