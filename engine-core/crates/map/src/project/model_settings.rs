//! How a type takes its model. The artist's file is never rewritten, so these settings are kept beside the type.

use std::collections::BTreeMap;

use engine_base::space::Fit;

/// The keys that name a type's clips for standing, walking and running.
pub const PACE_CLIP_KEYS: [&str; 3] = ["idle_clip", "walk_clip", "run_clip"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModelSettings {
    pub fit: Fit,
    /// The names of the nodes that are not drawn.
    pub hidden_parts: Vec<String>,
    /// For some images that the model names, the path of the one to use instead.
    pub textures: BTreeMap<String, String>,
    /// The paths of the models whose clips it has besides its own.
    pub clip_files: Vec<String>,
    /// The clips of [`PACE_CLIP_KEYS`]. One that is left out is found by its name.
    pub pace_clips: [Option<String>; 3],
    /// What stands for the place that the model came from, by which importing that kit again finds the type.
    pub source: Option<String>,
}
