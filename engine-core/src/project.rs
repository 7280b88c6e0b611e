//! `project.toml`: marks the root, names the project's conventions and lists its object types.

pub use engine_map::project::{
    Collision, FILE_NAME, Mistake, ObjectType, Project, PropertyKind, PropertySpec, PropertyValue,
};
