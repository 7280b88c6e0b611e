//! Why an edit is refused.

use easy_ext::ext;
use engine_base::progress::Cancelled;

use crate::syntax::damage::{Fault, excerpt};
use crate::syntax::type_name::Name;
use crate::zone::{Zone, ZoneTitle};

/// Why an edit was refused, in words for a designer. A refused edit changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub(super) Refusal);

/// The reasons for which a draft refuses an edit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Refusal {
    /// The refusal of a layer above, in its own words.
    #[error("{0}")]
    Other(String),
    #[error(transparent)]
    Cancelled(Cancelled),
    #[error("the object is no longer in the map")]
    NoSuchObject,
    #[error("the zone is no longer in the map")]
    NoSuchZone,
    #[error("the text has changed since this edit was made")]
    StaleText,

    #[error("this edit would make a line longer than the limit of 1 MiB")]
    LineTooLong,
    #[error("{property} cannot hold {number}: numbers go up to 1e15")]
    NumberOutOfRange { property: &'static str, number: String },
    #[error("`{}` cannot name a property: a name is one word, without any of ; = [ ] \\ / or quotes", excerpt(.0))]
    BadPropertyName(String),
    #[error("{0} is set as three numbers, not as a property")]
    TransformAsProperty(&'static str),
    #[error("the property `{0}` is given twice")]
    RepeatedProperty(String),
    #[error("`{}` cannot be written: it holds a line break", excerpt(.0))]
    LineBreakInValue(String),
    #[error("`{}` cannot be written: it holds a control character", excerpt(.0))]
    ControlCharacterInValue(String),
    #[error("`{}` cannot be written: this map is saved as {encoding}, which has no `{letter}`", excerpt(.line))]
    NotInEncoding { line: String, encoding: &'static str, letter: char },
    #[error("`{}` cannot name an object type", excerpt(.0.as_str()))]
    BadTypeName(Name),
    #[error("the type `{0}` has no model: neither the map nor project.toml names one")]
    NoModel(Name),

    #[error("damaged text in {0} would change meaning with this edit: repair it first")]
    DamageInTheWay(ZoneTitle),
    #[error("damaged text in this zone would change meaning with this edit: repair it first")]
    ZoneReadsDifferently,
    #[error("this {0} has damaged text: repair it first")]
    DamagedObject(Name),
    #[error("{0} has damaged text: repair it first")]
    DamagedZone(ZoneTitle),
    #[error("{}", .fault.message(.text))]
    NewTerrainDamage { fault: Fault, text: String },

    #[error("{0} needs its terrain, which cannot be deleted or taken elsewhere")]
    TerrainRemoved(ZoneTitle),
    #[error("{0} would lose its terrain: that is its first object that is a `nanoterra`, or has Neighbors or LimTex")]
    TerrainLost(ZoneTitle),
    #[error("{0} has no terrain: give it one first")]
    NoTerrain(ZoneTitle),
    #[error("a terrain cannot be replaced by an object, nor an object by a terrain")]
    TerrainRetyped,
    #[error("the terrain stays first in the draw list")]
    TerrainReordered,
    #[error("objects can only be listed after another object of their own zone")]
    BadReorderAnchor,

    #[error("a map needs at least one zone")]
    LastZone,
    #[error("no zone number is left above the highest")]
    NoZoneNumberLeft,
    #[error("there is a zone {0} already")]
    ZoneNumberTaken(u32),
    #[error("a location needs a name")]
    UnnamedLocation,
    #[error("this edit would move {0} to another location")]
    BoundaryMoved(ZoneTitle),
}

impl EditError {
    pub(super) fn damage_in_the_way(zone: &Zone) -> Self {
        Self(Refusal::DamageInTheWay(ZoneTitle::of(zone)))
    }
}

/// Refusing an edit from outside this crate.
#[ext(EditErrorExt)]
pub impl EditError {
    /// A refusal with this explanation.
    fn new(message: impl std::fmt::Display) -> Self {
        Self(Refusal::Other(message.to_string()))
    }
}

// Hidden, since only the editor can cancel an edit.
#[doc(hidden)]
impl From<Cancelled> for EditError {
    fn from(cancelled: Cancelled) -> Self {
        Self(Refusal::Cancelled(cancelled))
    }
}
