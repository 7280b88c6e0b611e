//! The ops that edit the object types in `project.toml`.

mod add_types;
mod editable;
mod find_texture;
mod relink;
mod remove_type;
mod rename_property;
mod set_type;

use crate::script::op::Op;

pub const OPS: &[Op] =
    &[add_types::OP, set_type::OP, rename_property::OP, relink::OP, find_texture::OP, remove_type::OP];
