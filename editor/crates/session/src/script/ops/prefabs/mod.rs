//! The ops for linked prefabs.

mod apply_prefab;
mod make_prefab;
mod place_prefab;
mod remove_prefab;
mod revert_prefab;
mod unlink_prefab;

use crate::script::op::Op;

pub const OPS: &[Op] =
    &[make_prefab::OP, place_prefab::OP, apply_prefab::OP, revert_prefab::OP, unlink_prefab::OP, remove_prefab::OP];
