//! The ops that place and erase many objects at once.
//!
//! Most of their keys are shared, so they take each one out of the line and then refuse what is left.

mod erase;
mod fill;
mod keys;
mod place_along;
mod scatter;

use crate::script::op::Op;

pub(super) use keys::take_types;

pub const OPS: &[Op] = &[scatter::OP, fill::OP, erase::OP, place_along::OP];
