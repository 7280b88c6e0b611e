// On Windows, this opens no console.
#![windows_subsystem = "windows"]

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use editor_app::manual::Manual;
use editor_app::program;
use editor_session::settings::SettingsFolder;
use editor_ui::Launch;
use include_dir::{Dir, include_dir};

// Cargo watches each file that is embedded. A new page or picture is linked from an old page, so it is noticed too.
static README: &[u8] = include_bytes!("../../../README.md");
static DOCS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../docs");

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
    engine_host::run_main("map-editor", run)
}

fn run() -> anyhow::Result<()> {
    let Arguments { map, root } = program::start_windowed("error");
    let launch = Launch {
        map,
        root,
        settings: SettingsFolder::of_user(),
        data_folder: editor_session::storage::user_data_folder(),
        manual: Manual::embedded(README, &DOCS),
    };
    editor_ui::run(launch)
}
