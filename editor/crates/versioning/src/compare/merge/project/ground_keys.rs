//! The names of the ground's lists in `project.toml`, and of their keys.

pub const TEXTURES: &str = "ground_textures";
pub const RULES: &str = "ground_rules";
pub const COVERS: &str = "ground_covers";
pub const LISTS: [&str; 3] = [TEXTURES, RULES, COVERS];
pub const CHANNEL: &str = "channel";
pub const TEXTURE: &str = "texture";
