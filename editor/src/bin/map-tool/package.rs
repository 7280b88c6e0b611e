//! `map-tool package` writes a level for people who have no editor.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use editor_app::program::say;
use editor_exchange::package::{Package, Player, usual_title};

use crate::shared::level::open;
use crate::shared::output::{Outcome, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The map to package
    map: PathBuf,
    /// A folder, or a name that ends in .zip. Only an earlier package is replaced
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The name of the program and of its window, instead of the map's
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    title: Option<String>,
    /// The map-scene of another system, or the zip that holds it, instead of this system's
    #[arg(long, value_name = "FILE")]
    player: Option<PathBuf>,
}

pub fn run(Arguments { map, output, title, player }: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let level = open(map, root)?;
    let player = match player {
        Some(file) => Player::at(file)?,
        None => Player::own()?,
    };
    let title = title.clone().unwrap_or_else(|| usual_title(&level, map));
    let package = Package { title, player, to: output.clone() };
    let packaged = package.write(&level).with_context(|| format!("cannot package {}", map.display()))?;
    for warning in &packaged.warnings {
        say(format_args!("{}: warning: {warning}", map.display()));
    }
    print_json(&packaged)?;
    Ok(Outcome::AllWell)
}
