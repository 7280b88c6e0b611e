//! `map-tool model` describes a model file as JSON.

use std::path::PathBuf;

use anyhow::Result;
use engine_assets::Assets;
use engine_level::prelude::*;
use glam::DVec3;
use serde::Serialize;

use crate::shared::output::{Outcome, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// A glTF, GLB, FBX, .x or OBJ file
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
    /// The triangles of each of the artist's coarser levels of detail.
    lods: Vec<usize>,
    colliders: usize,
    morph_targets: usize,
    parts: Vec<String>,
    pieces: Vec<&'a str>,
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
    let corners = if bounds.is_empty() { [DVec3::ZERO; 2] } else { [bounds.min, bounds.max] };
    let [min, max] = corners.map(|corner| corner.as_vec3().to_array());
    let clips = model.rig.clips.iter();
    print_json(&Description {
        triangles: model.triangle_count(),
        min,
        max,
        clips: clips.len(),
        skinned: model.rig.skinned,
        textures: model.texture_names(),
        clip_details: clips
            .map(|clip| ClipDetails {
                name: &clip.name,
                seconds: clip.seconds(),
                ticks_per_second: clip.ticks_per_second,
            })
            .collect(),
        lods: model.contents.lods.iter().map(|lod| lod.triangle_count()).collect(),
        colliders: model.contents.colliders.len(),
        morph_targets: model.rig.morphs.len(),
        parts: model.part_names(),
        pieces: model.pieces().iter().map(|piece| piece.name.as_str()).collect(),
    })?;
    Ok(Outcome::AllWell)
}
