//! `project.toml`: marks the root, names the project's conventions and lists its object types.
//!
//! Reading it never fails. Each key that is wrong becomes a [`Mistake`] and takes its default, and the rest of the file
//! still counts. Types and properties keep their former names, so that maps, prefabs and games which use an old name
//! go on working. The editor changes the file's text elsewhere, and mirrors that here with an [`EntryEdit`].
//! [`keys`] lists all that the file may hold.

mod entry_edit;
mod ground;
pub mod keys;
mod layer;
pub(crate) mod load;
mod mistake;
mod model_settings;
mod name_index;
pub mod needs;
pub(crate) mod object_type;
pub(crate) mod property;
mod read;
pub(crate) mod setting;
pub(crate) mod settings;
mod shared_text;
mod style;
mod type_look;

pub use entry_edit::EntryEdit;
pub use ground::{CoverShape, GroundCover, GroundRule, GroundSettings, GroundTexture, NoSuchName, Pattern};
pub use layer::Layer;
pub use load::FILE_NAME;
pub use mistake::Mistake;
pub use model_settings::{ModelSettings, PACE_CLIP_KEYS};
pub use object_type::{Collision, ObjectType, TERRAIN_TYPE};
pub use property::{BadValue, PropertyKind, PropertySpec, PropertyValue};
pub use settings::Project;
pub use shared_text::shared_text;
pub use style::Style;
pub use type_look::TypeLook;
