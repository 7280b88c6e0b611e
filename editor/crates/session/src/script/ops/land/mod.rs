//! The ops that shape, limit and paint the ground.

mod add_grid;
mod bake;
mod block;
mod block_slopes;
mod flatten;
mod free;
mod height_range;
mod import_heightmap;
mod lower;
mod make_sculptable;
mod noise;
mod paint;
mod raise;
mod ramp;
mod smooth;
mod stitch;
mod unpaint;

use crate::script::op::Op;

pub const OPS: &[Op] = &[
    raise::OP,
    lower::OP,
    smooth::OP,
    flatten::OP,
    ramp::OP,
    noise::OP,
    block::OP,
    free::OP,
    paint::OP,
    unpaint::OP,
    block_slopes::OP,
    height_range::OP,
    stitch::OP,
    bake::OP,
    make_sculptable::OP,
    import_heightmap::OP,
    add_grid::OP,
];
