//! The ids that are written in a map, by which one object refers to another.

use std::fmt;
use std::str::FromStr;

use engine_base::content_hash::ContentHash;

use super::damage::excerpt;
use super::type_name::{Name, NameExt};

/// How many letters a generated id has. With 36 to choose from, a million ids share one about once in a hundred maps,
/// and whoever hands one out checks that it is free.
const GENERATED_LENGTH: usize = 9;

/// Stands before a value of a `Change` that looks like an id but is text, and so must be written in quotes. No map can
/// hold a control character, so no other value can be mistaken for a marked one.
const TEXT_MARK: char = '\u{2}';

/// Marks a value that looks like an id as text.
pub fn marked_as_text(value: &str) -> String {
    format!("{TEXT_MARK}{value}")
}

/// The text of a value that is marked so.
pub fn marked_text(value: &str) -> Option<&str> {
    value.strip_prefix(TEXT_MARK).filter(|text| Uid::is_one(text))
}

/// An id such as `@k3x9q2`. Unlike an `ObjectId` it is saved. Letter case does not matter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uid(Name);

/// Text that was given as an id, and is none.
#[derive(Debug, thiserror::Error)]
#[error("`{}` is not an id: that is @ followed by letters and digits", excerpt(.0))]
pub struct NotAUid(String);

impl Uid {
    /// Whether a value is an id. Any other value is a game's own data, whatever its property is called.
    pub fn is_one(text: &str) -> bool {
        text.strip_prefix('@').is_some_and(|rest| !rest.is_empty() && rest.chars().all(char::is_alphanumeric))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::is_one(text).then(|| Self(Name::new(text)))
    }

    /// The id that follows from some words. Stored maps hold such ids, so the result must never change.
    pub fn derived(words: &[&str]) -> Self {
        let mut hash = ContentHash::of(words.join("\n").as_bytes()).0;
        let mut text = String::from("@");
        for _ in 0..GENERATED_LENGTH {
            text.extend(char::from_digit((hash % 36) as u32, 36));
            hash /= 36;
        }
        Self(Name::new(&text))
    }

    /// The id that follows from this one and another.
    pub fn joined(&self, other: &Self) -> Self {
        Self::derived(&[self.0.folded(), other.0.folded()])
    }

    /// The id as it is written, with its `@`.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl FromStr for Uid {
    type Err = NotAUid;

    fn from_str(text: &str) -> Result<Self, NotAUid> {
        Self::parse(text).ok_or_else(|| NotAUid(text.to_owned()))
    }
}

impl fmt::Display for Uid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
