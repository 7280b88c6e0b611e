//! The map format and `project.toml`. It knows nothing of assets or history.
//!
//! A [`Map`] is its text. Each [`Zone`] is a list of immutable [`Page`]s, and a page holds its text and a typed row for
//! each [`Object`]. Typed values are only ever read from the text, so saving is concatenation, and a clone of a map is
//! a snapshot that shares every page. A map changes only by a [`Patch`], which a [`Draft`] works out.
//!
//! [`syntax`] scans and splices text. [`project`] reads the types that a project lists, and [`look`] the properties
//! that say how things are lit and drawn. [`wire`] and [`points`] read what connects objects in play, and their routes.
//! [`replica`] builds a copy of a map that has the ids of its original.

mod draft;
mod hierarchy;
mod ids;
mod image_role;
mod index;
mod locations;
mod locator;
pub mod look;
mod map;
mod object;
mod page;
mod patch;
pub mod points;
pub mod project;
mod read;
mod relations;
pub mod replica;
mod same_bytes;
pub mod syntax;
mod terrain;
mod text_span;
mod typed_properties;
pub mod wire;
mod zone;

// Hidden, or rustdoc would list these traits on the types that `engine-core` shows.
#[doc(hidden)]
pub mod prelude;

pub use draft::{Change, Draft, DraftWarning, EditError, Insertion};
pub use hierarchy::{MAX_DEPTH, ObjectChange};
pub use ids::{ObjectId, ZoneId};
pub use image_role::{ImageRole, name_in_property};
pub use locations::{Location, Locations};
pub use locator::{LineColumn, Locator};
pub use map::Map;
pub use object::{Object, Property};
pub use page::{Page, PageChanges};
pub use patch::Patch;
pub use read::{ReadError, VersionReader};
pub use relations::{Relations, changed_pages};
pub use same_bytes::are_same_bytes;
pub use syntax::content::{Declaration, MeshKind};
pub use syntax::type_name::Name;
pub use syntax::uid::{NotAUid, Uid, marked_as_text};
pub use terrain::Terrain;
pub use text_span::TextSpan;
pub use zone::Zone;
