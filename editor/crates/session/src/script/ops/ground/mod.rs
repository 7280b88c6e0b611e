//! The ops that edit the project's ground textures, rules and covers.

mod add_ground_textures;
mod move_ground_texture;
mod remove_ground_cover;
mod remove_ground_texture;
mod set_ground_cover;
mod set_ground_rules;
mod set_ground_texture;

use crate::script::op::Op;

pub const OPS: &[Op] = &[
    add_ground_textures::OP,
    set_ground_texture::OP,
    move_ground_texture::OP,
    remove_ground_texture::OP,
    set_ground_rules::OP,
    set_ground_cover::OP,
    remove_ground_cover::OP,
];
