//! The ops that make and change roads, rivers, lakes, areas, lines and routes.

mod add;
mod bake_shape;
mod lookup;
mod options;
mod points;
mod reshape;
mod set_shape;
mod styles;
mod topology;

use crate::script::op::Op;

pub const OPS: &[Op] = &[
    add::ROAD,
    add::RIVER,
    add::LAKE,
    add::AREA,
    add::LINE,
    add::ROUTE,
    reshape::OP,
    set_shape::OP,
    topology::SPLIT,
    topology::JOIN,
    topology::REVERSE,
    bake_shape::OP,
    styles::SAVE,
    styles::REMOVE,
];
