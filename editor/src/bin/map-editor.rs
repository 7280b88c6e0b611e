use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use editor::program;
use editor::settings::SettingsFolder;
use editor::ui::Launch;

/// Edits zone-based outdoor worlds in the tagged map format.
#[derive(Parser)]
#[command(name = "map-editor", version)]
struct Arguments {
    /// The map to open. With none, the built-in sample world
    map: Option<PathBuf>,
    /// The folder that the map's paths start at, if it should not be found by the usual rule
    #[arg(long, value_name = "DIR", requires = "map")]
    root: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Arguments { map, root } = program::start("error");
    let launch =
        Launch { map, root, settings: SettingsFolder::of_user(), safekeeping: editor::keeping::users_folder() };
    editor::ui::run(launch).map_or_else(|error| program::fail("map-editor", error), |()| ExitCode::SUCCESS)
}
