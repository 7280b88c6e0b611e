//! The ops that shape, limit and paint the ground.

mod add_grid;
mod bake;
mod block;
mod block_slopes;
mod clear_cover;
mod copy_ground;
mod erode;
mod fill_hole;
mod flatten;
mod free;
mod height_range;
mod hole;
mod import_heightmap;
mod import_paint;
mod lower;
mod make_sculptable;
mod noise;
mod paint;
mod raise;
mod ramp;
mod reset_cover;
mod smooth;
mod sow;
mod stamp;
mod stitch;
mod terrace;
mod tint;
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
    hole::OP,
    fill_hole::OP,
    terrace::OP,
    erode::OP,
    stamp::OP,
    copy_ground::OP,
    tint::OP,
    sow::OP,
    clear_cover::OP,
    reset_cover::OP,
    block_slopes::OP,
    height_range::OP,
    stitch::OP,
    bake::OP,
    make_sculptable::OP,
    import_heightmap::OP,
    import_paint::OP,
    add_grid::OP,
];
