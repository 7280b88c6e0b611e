//! The ops that write other files from the level.

mod export_2008;
mod export_heightmap;
mod prepare;

use crate::script::op::Op;

pub const OPS: &[Op] = &[export_heightmap::OP, export_2008::OP];
