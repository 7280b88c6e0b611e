//! The ops that place and erase many objects at once.

mod erase;
mod fill;
mod keys;
mod place_along;
mod scatter;

use crate::script::op::Op;

pub const OPS: &[Op] = &[scatter::OP, fill::OP, erase::OP, place_along::OP];
