//! The ops that add objects, and those that act on objects that are there.

mod add;
mod align;
mod align_to_slope;
mod distribute;
mod drop;
mod duplicate;
mod mirror;
mod paste;
mod remove;
mod reorder;
mod repeat;
mod replace;
mod scale;
mod set;
mod slide;
mod translate;
mod turn;

use crate::script::op::Op;

pub const OPS: &[Op] = &[
    add::OP,
    paste::OP,
    repeat::OP,
    set::OP,
    translate::OP,
    slide::OP,
    turn::OP,
    scale::OP,
    mirror::OP,
    drop::OP,
    align_to_slope::OP,
    align::OP,
    distribute::OP,
    duplicate::OP,
    replace::OP,
    reorder::OP,
    remove::OP,
];
