//! `map-tool repair` finishes or abandons a save that was interrupted.

use std::path::{Path, PathBuf};

use anyhow::Result;
use editor_app::program::say;
use engine_level::store::{self, Disk, IfChanged};

use crate::shared::output::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// The map whose save was interrupted
    map: PathBuf,
    /// Finish the save, and keep each changed file as NAME.changed
    #[arg(long, conflicts_with = "abandon")]
    finish: bool,
    /// Leave the files as they are, and keep what was being saved as NAME.unsaved
    #[arg(long)]
    abandon: bool,
}

pub fn run(Arguments { map, finish, abandon }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    if !store::is_interrupted(map) {
        store::open(map, root)?;
        say(format_args!("{}: no save of it was interrupted", map.display()));
    }
    let if_changed = if *finish {
        IfChanged::Finish
    } else if *abandon {
        IfChanged::Abandon
    } else {
        IfChanged::Refuse
    };
    for file in store::finish_save(map, root, if_changed, Disk::REAL)? {
        say(format_args!("kept {}", file.display()));
    }
    Ok(Outcome::AllWell)
}
