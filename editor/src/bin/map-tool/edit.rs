//! `map-tool edit` runs an edit script on a map, and saves it.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use editor_app::program::say;
use editor_exchange::relocate;
use editor_session::save::Destination;
use editor_session::script::{self, Files};
use engine_base::encoding::Codec;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::{Level, store};

use crate::resolve::ensure_ground_is_merged;
use crate::shared::level::{open_to_edit, save};
use crate::shared::output::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// The map to change
    map: PathBuf,
    /// One JSON object a line, or - for standard input
    script: PathBuf,
    /// Save here instead of in place
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(Arguments { map, script, output }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let name = script.display();
    let bytes = read_script(script).with_context(|| format!("cannot open {name}"))?;
    let mut level = open_to_edit(map, root)?;
    ensure_ground_is_merged(&level, map)?;
    let (_, text) = Codec::decode(bytes, level.project.code_page);
    let opened = level.clone();
    let output = output.as_ref().unwrap_or(map);
    level.name_images_for(output);
    let files = Files { folder: script.parent().unwrap_or(Path::new("")), map: Some(map) };
    let done =
        script::run_with(&mut level, &text, files).map_err(|remark| anyhow!("{name}:{remark} (nothing was saved)"))?;
    for remark in &done.warnings {
        say(format_args!("{name}:{}: warning: {}", remark.line, remark.message));
    }
    let mut to = Destination::at(output);
    if root.is_none() && !output.is_same_file(map) {
        to.new_root = root_for_copy(&level, &std::path::absolute(output)?);
    }
    save(&mut level, &opened, map, to)?;
    for exported in &done.exports {
        exported.write()?;
    }
    Ok(Outcome::AllWell)
}

/// The root that a copy of the map takes its images to. A copy outside any project and away from any ground is opened
/// with `--root`, so its images stay where they are.
fn root_for_copy(level: &Level, copy: &Path) -> Option<PathBuf> {
    let root = relocate::other_root(level, copy)?;
    (store::project_folder(&root).is_some() || relocate::has_other_ground(level, &root)).then_some(root)
}

fn read_script(path: &Path) -> std::io::Result<Vec<u8>> {
    if path != Path::new("-") {
        return std::fs::read(path);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}
