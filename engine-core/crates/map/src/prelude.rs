//! The methods that the engine and the editor have on documented types, and that games do not.
//!
//! `engine-core` cannot hide a method of a type that it re-exports, so these are extension traits, which it leaves out.

pub use engine_base::prelude::*;

pub use crate::map::MapExt as _;
pub use crate::map::adopt::DraftAdoptExt as _;
pub use crate::map::adopt::MapAdoptExt as _;
pub use crate::map::change::ChangeExt as _;
pub use crate::map::copy::DraftCopyExt as _;
pub use crate::map::declare::DraftDeclareExt as _;
pub use crate::map::draft::DraftExt as _;
pub use crate::map::draft::EditErrorExt as _;
pub use crate::map::locations::LocationExt as _;
pub use crate::map::membership::DraftMembershipExt as _;
pub use crate::map::membership::MapMembershipExt as _;
pub use crate::map::object::ObjectExt as _;
pub use crate::map::object::ObjectIdExt as _;
pub use crate::map::patch::PatchExt as _;
pub use crate::map::place::MapPlaceExt as _;
pub use crate::map::reread::DraftRereadExt as _;
pub use crate::map::retype::DraftRetypeExt as _;
pub use crate::map::structure::DraftStructureExt as _;
pub use crate::map::structure::MapStructureExt as _;
pub use crate::map::structure::ZoneStructureExt as _;
pub use crate::map::terrain::TerrainExt as _;
pub use crate::map::typed_properties::PropertySpecNameExt as _;
pub use crate::map::variant::MapVariantExt as _;
pub use crate::map::zone::ZoneExt as _;
pub use crate::project::CollisionExt as _;
pub use crate::project::ObjectTypeExt as _;
pub use crate::project::ProjectExt as _;
pub use crate::project::ground_texture::ProjectGroundTextureExt as _;
pub use crate::project::names::ObjectTypeNamesExt as _;
pub use crate::project::names::ProjectNamesExt as _;
pub use crate::project::property::PropertyKindExt as _;
pub use crate::project::property::PropertySpecExt as _;
pub use crate::project::property::PropertyValueExt as _;
pub use crate::syntax::content::MeshKindExt as _;
pub use crate::syntax::name::NameExt as _;
