//! `map-tool edit`

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use editor_exchange::export::Exported;
use editor_exchange::relocate;
use editor_session::save::Destination;
use editor_session::script::{self, Files};
use engine_base::encoding::Codec;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::store;

use super::{Outcome, save, say, with_warnings};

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

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let name = arguments.script.display();
    let bytes = read(&arguments.script).with_context(|| format!("cannot open {name}"))?;
    let mut level = with_warnings(store::open_to_edit(&arguments.map, root)?);
    super::resolve::ensure_ground_is_merged(&level, &arguments.map)?;
    let (_, text) = Codec::decode(bytes, level.project.code_page);
    let before = level.clone();
    level.name_images_for(arguments.output.as_ref().unwrap_or(&arguments.map));
    let files = Files { folder: arguments.script.parent().unwrap_or(Path::new("")), map: Some(&arguments.map) };
    let done =
        script::run_with(&mut level, &text, files).map_err(|remark| anyhow!("{name}:{remark} (nothing was saved)"))?;
    done.warnings.iter().for_each(|remark| say(format_args!("{name}:{}: warning: {}", remark.line, remark.message)));
    let mut to = Destination::at(arguments.output.as_ref().unwrap_or(&arguments.map));
    if root.is_none() && !to.path.is_same_file(&arguments.map) {
        // A copy outside any project and away from any ground is opened with `--root`, so its images stay there.
        let is_a_root = |it: &PathBuf| store::project_folder(it).is_some() || relocate::has_other_ground(&level, it);
        to.new_root = relocate::other_root(&level, &std::path::absolute(&to.path)?).filter(is_a_root);
    }
    save(&mut level, (&before, &arguments.map), to)?;
    done.exports.iter().try_for_each(Exported::write)?;
    Ok(Outcome::AllWell)
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    if path != Path::new("-") {
        return std::fs::read(path);
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}
