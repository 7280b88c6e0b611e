//! The methods that the engine and the editor have on documented types, and that games do not.
//!
//! `engine-core` cannot hide a method of a type that it re-exports, so these are extension traits, which it leaves out.
//! Each must be defined in a private module, or rustdoc lists it on its type.

pub use engine_base::prelude::*;

pub use crate::draft::change::ChangeExt as _;
pub use crate::draft::copy::DraftMoveExt as _;
pub use crate::draft::declarations::DraftDeclarationsExt as _;
pub use crate::draft::error::EditErrorExt as _;
pub use crate::draft::finish::DraftFinishExt as _;
pub use crate::draft::insert::DraftInsertExt as _;
pub use crate::draft::locations::DraftLocationsExt as _;
pub use crate::draft::state::DraftExt as _;
pub use crate::draft::text::DraftTextExt as _;
pub use crate::draft::zones::DraftZonesExt as _;
pub use crate::draft::zones::MapZonesExt as _;
pub use crate::hierarchy::MapHierarchyExt as _;
pub use crate::ids::{ObjectIdExt as _, ZoneIdExt as _};
pub use crate::locations::LocationExt as _;
pub use crate::locator::MapSpansExt as _;
pub use crate::look::reading::SettingsObjectExt as _;
pub use crate::map::MapExt as _;
pub use crate::object::ObjectExt as _;
pub use crate::object::ZoneObjectsExt as _;
pub use crate::patch::MapPatchExt as _;
pub use crate::patch::PatchExt as _;
pub use crate::project::load::ProjectReadExt as _;
pub use crate::project::object_type::CollisionExt as _;
pub use crate::project::object_type::ObjectTypeExt as _;
pub use crate::project::property::PropertyKindExt as _;
pub use crate::project::property::PropertySpecExt as _;
pub use crate::project::property::PropertyValueExt as _;
pub use crate::project::settings::ProjectExt as _;
pub use crate::read::file::MapReadExt as _;
pub use crate::syntax::content::MeshKindExt as _;
pub use crate::syntax::type_name::NameExt as _;
pub use crate::terrain::TerrainExt as _;
pub use crate::typed_properties::PropertySpecObjectExt as _;
pub use crate::zone::ZoneExt as _;
