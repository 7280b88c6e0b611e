//! `map-tool model`

use std::path::PathBuf;

use anyhow::Result;
use engine_assets::Assets;
use engine_level::prelude::*;
use glam::Vec3;
use serde::Serialize;

use super::{Outcome, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .x, glTF or GLB file
    file: PathBuf,
}

#[derive(Serialize)]
struct Description<'a> {
    triangles: usize,
    min: [f32; 3],
    max: [f32; 3],
    clips: usize,
    skinned: bool,
    textures: Vec<&'a str>,
    clip_details: Vec<ClipDetails<'a>>,
}

#[derive(Serialize)]
struct ClipDetails<'a> {
    name: &'a str,
    seconds: f32,
    ticks_per_second: f32,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = Assets::read_model_file(&arguments.file)?;
    let bounds = model.bounds();
    let [min, max] =
        [bounds.min, bounds.max].map(|it| if bounds.is_empty() { Vec3::ZERO } else { it.as_vec3() }.into());
    let clips = model.rig.clips.iter();
    print_json(&Description {
        triangles: model.triangle_count(),
        min,
        max,
        clips: clips.len(),
        skinned: model.rig.skinned,
        textures: model.texture_names(),
        clip_details: clips
            .map(|it| ClipDetails { name: &it.name, seconds: it.seconds(), ticks_per_second: it.ticks_per_second })
            .collect(),
    })?;
    Ok(Outcome::AllWell)
}
