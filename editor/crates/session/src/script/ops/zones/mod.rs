//! The ops that act on zones, links, locations and problems.

mod add_zone;
mod duplicate_zone;
mod fix;
mod link;
mod link_touching;
mod merge_locations;
mod move_to_location;
mod move_zone;
mod remove_zone;
mod renumber_zone;
mod replace_text;
mod set_environment;
mod start_location;
mod unlink;

use crate::script::op::Op;

pub const OPS: &[Op] = &[
    add_zone::OP,
    remove_zone::OP,
    move_zone::OP,
    duplicate_zone::OP,
    renumber_zone::OP,
    link::OP,
    unlink::OP,
    link_touching::OP,
    start_location::OP,
    move_to_location::OP,
    merge_locations::OP,
    set_environment::OP,
    replace_text::OP,
    fix::OP,
];
