//! The play-test. It uses engine-core alone, as a game would.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use engine_core::glam::DVec2;
use engine_core::runtime::{Play, Start};
use engine_core::{host, store};

/// Walks through a map, with no editor.
#[derive(Parser)]
#[command(name = "map-scene", version)]
struct Arguments {
    /// The map to play. With none, the window asks for one
    map: Option<PathBuf>,
    /// Start in this zone, instead of the first
    #[arg(long, value_name = "N", requires = "map")]
    zone: Option<u32>,
    /// Start at this point of the world
    #[arg(long, value_name = "X,Z", value_parser = point, allow_hyphen_values = true, requires = "map")]
    at: Option<DVec2>,
    /// The folder that the map's paths start at, if it should not be found by the usual rule
    #[arg(long, value_name = "DIR", requires = "map")]
    root: Option<PathBuf>,
}

fn point(text: &str) -> Result<DVec2, &'static str> {
    let parsed =
        text.split_once(',').and_then(|(x, z)| Some(DVec2::new(x.trim().parse().ok()?, z.trim().parse().ok()?)));
    parsed.filter(|point| point.is_finite()).ok_or("expected 2 numbers with a comma between them")
}

fn run(arguments: &Arguments) -> Result<()> {
    let Some(path) = &arguments.map else { return Ok(host::play_in_window("map-scene", None)?) };
    let level = store::open(path, arguments.root.as_deref())?;
    let mut start = Start::default();
    start.at = arguments.at;
    if let Some(number) = arguments.zone {
        let zone =
            level.map.zone_numbered(number).with_context(|| format!("{} has no zone {number}", path.display()))?;
        start.zone = Some(zone.id());
    }
    for declaration in level.map.zones().iter().flat_map(|zone| zone.declarations()) {
        if let Err(error) = level.assets.model(&declaration.path) {
            eprintln!("map-scene: warning: the model of `{}`: {error}", declaration.name);
        }
    }
    let play = Play::start(level, start).with_context(|| path.display().to_string())?;
    let stands_at = DVec2::new(play.position().x, play.position().z);
    if let Some(at) = arguments.at.filter(|at| at.distance(stands_at) > 1e-3) {
        eprintln!(
            "map-scene: warning: {} has no free ground at {at}, so play starts at {stands_at:.1}",
            play.zone().title()
        );
    }
    Ok(host::play_in_window(&format!("{} - map-scene", path.display()), Some(play))?)
}

fn main() -> ExitCode {
    // wgpu_hal logs an error for each backend that it tries and does not need.
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("error,wgpu_hal=off"));
    run(&Arguments::parse()).map_or_else(
        |error| {
            eprintln!("map-scene: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
