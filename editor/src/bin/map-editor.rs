use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use editor::settings::SettingsFolder;
use editor::ui::{Editor, Launch};
use eframe::egui::ViewportBuilder;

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
    // wgpu_hal logs an error for each backend that it tries and does not need.
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("error,wgpu_hal=off"));
    let Arguments { map, root } = Arguments::parse();
    editor::ui::put_the_window_first();
    let launch =
        Launch { map, root, settings: SettingsFolder::of_user(), safekeeping: editor::keeping::users_folder() };
    let window = ViewportBuilder::default().with_title("Map Editor").with_app_id("map-editor");
    let window = window.with_inner_size([1440.0, 900.0]).with_min_inner_size([800.0, 500.0]);
    match engine_core::host::run_window(window, |context, state| Editor::new(&context.egui_ctx, state, launch)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("map-editor: {error}");
            ExitCode::from(2)
        }
    }
}
