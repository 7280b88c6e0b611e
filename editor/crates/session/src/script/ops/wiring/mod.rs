//! The ops that wire objects together, and have one refer to another.

mod connect;
mod disconnect;
mod end;
mod refer;

use crate::script::op::Op;

pub const OPS: &[Op] = &[connect::OP, disconnect::OP, refer::OP];
