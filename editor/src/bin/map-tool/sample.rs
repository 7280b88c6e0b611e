//! `map-tool sample` writes the built-in sample world into a folder.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use editor_app::program::print;

use crate::shared::output::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder that is empty, or does not exist yet
    #[arg(default_value = "valley", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments) -> Result<Outcome> {
    let failed = || format!("cannot write the sample into {}", folder.display());
    let mut entries = std::fs::create_dir_all(folder).and_then(|()| folder.read_dir()).with_context(failed)?;
    ensure!(entries.next().is_none(), "{} is not empty: name a new folder", folder.display());
    let map = editor_app::sample::write_to(folder).with_context(failed)?;
    print(|out| writeln!(out, "{}", map.display()))?;
    Ok(Outcome::AllWell)
}
