//! The names of object types.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use easy_ext::ext;

/// The name of an object type. Two names are equal if they differ only in letter case.
#[derive(Clone)]
pub struct Name {
    spelling: Arc<str>,
    folded: Arc<str>,
}

impl Name {
    /// A name with this spelling.
    pub fn new(spelling: &str) -> Self {
        let folded = spelling.to_lowercase();
        let spelling: Arc<str> = spelling.into();
        let folded = if *folded == *spelling { spelling.clone() } else { folded.into() };
        Self { spelling, folded }
    }

    /// The name as it was written.
    pub fn as_str(&self) -> &str {
        &self.spelling
    }
}

/// What the format makes of a type's name.
#[ext(NameExt)]
pub impl Name {
    /// The name in lower case.
    fn folded(&self) -> &str {
        &self.folded
    }

    /// Whether the name alone makes an object a terrain.
    fn names_a_terrain(&self) -> bool {
        self.folded.starts_with("nanoterra")
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.folded == other.folded
    }
}

impl Eq for Name {}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.folded.cmp(&other.folded)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.folded.hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.spelling)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spelling.fmt(formatter)
    }
}

impl From<&str> for Name {
    fn from(spelling: &str) -> Self {
        Self::new(spelling)
    }
}
