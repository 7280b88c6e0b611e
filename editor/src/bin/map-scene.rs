//! The play-test. It uses engine-core alone, as a game would.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use engine_core::glam::DVec2;
use engine_core::host::{self, Launch, PlayTest};

/// Plays a map, with no editor.
#[derive(Parser)]
#[command(name = "map-scene", version)]
struct Arguments {
    /// The map to play. With none, it starts in its menu
    map: Option<PathBuf>,
    /// Start in this zone, instead of the first
    #[arg(long, value_name = "N", requires = "map")]
    zone: Option<u32>,
    /// Start at this point of the world
    #[arg(long, value_name = "X,Z", value_parser = Launch::point, allow_hyphen_values = true, requires = "map")]
    at: Option<DVec2>,
    /// The folder that the map's paths start at, if it should not be found by the usual rule
    #[arg(long, value_name = "DIR", requires = "map")]
    root: Option<PathBuf>,
}

fn main() -> ExitCode {
    // wgpu_hal logs an error for each backend that it tries and does not need.
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("error,engine_core=warn,wgpu_hal=off"));
    let (Arguments { map, zone, at, root }, mut launch) = (Arguments::parse(), Launch::default());
    (launch.map, launch.zone, launch.at, launch.root) = (map, zone, at, root);
    host::run(PlayTest, launch).map_or_else(
        |error| {
            eprintln!("map-scene: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
