//! Why a zone's ground is not known. What could not be read is never taken for flat, free or unpainted.

use engine_assets::AssetError;
use engine_map::prelude::*;
use engine_map::{EditError, Zone};

/// A part of a zone's ground that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{subject} cannot be read: {cause}")]
pub struct UnknownGround {
    /// What cannot be read, such as "the LimTex of zone 3".
    pub subject: String,
    pub cause: Unreadable,
}

/// Why a part of a ground cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error(transparent)]
    File(#[from] AssetError),
    /// The model at this path loads, but has no surface.
    #[error("{0} has no triangles")]
    EmptyModel(String),
    #[error("its text in the map is damaged")]
    DamagedText,
    #[error("the zone has no terrain")]
    NoTerrain,
}

impl UnknownGround {
    pub fn new(part: &str, zone: &Zone, cause: impl Into<Unreadable>) -> Self {
        Self::of_titled(part, &zone.title(), cause)
    }

    pub(super) fn of_titled(part: &str, zone_title: &str, cause: impl Into<Unreadable>) -> Self {
        Self { subject: format!("the {part} of {zone_title}"), cause: cause.into() }
    }
}

// Hidden, or rustdoc would list it on the documented `EditError`, although games never see an `UnknownGround`.
#[doc(hidden)]
impl From<UnknownGround> for EditError {
    fn from(unknown: UnknownGround) -> Self {
        Self::new(unknown.to_string())
    }
}
