//! The ops for groups and layers.

mod group;
mod move_to_layer;
mod regroup;
mod remove_layer;
mod set_layer;
mod set_pivot;
mod ungroup;

use crate::script::op::Op;

pub const OPS: &[Op] =
    &[group::OP, ungroup::OP, regroup::OP, set_pivot::OP, move_to_layer::OP, set_layer::OP, remove_layer::OP];
