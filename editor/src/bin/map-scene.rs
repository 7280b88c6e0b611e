//! The play-test. Of the engine it uses only `engine_core`, as a game would.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use editor_app::{program, sample};
use engine_core::glam::DVec2;
use engine_core::host::{self, Game, Launch, Session, egui};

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
    #[arg(long, value_name = "X,Z", value_parser = engine_host::parse_point, allow_hyphen_values = true, requires = "map")]
    at: Option<DVec2>,
    /// The folder that the map's paths start at, if it should not be found by the usual rule
    #[arg(long, value_name = "DIR", requires = "map")]
    root: Option<PathBuf>,
}

/// The plain play-test, whose menu also offers the sample world.
struct Scene {
    sample: Option<std::io::Result<(tempfile::TempDir, PathBuf)>>,
}

impl Game for Scene {
    fn title(&self) -> &str {
        "map-scene"
    }

    fn has_aids(&self) -> bool {
        true
    }

    fn menu(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        egui::Panel::bottom("sample").show_separator_line(false).show(ui, |ui| {
            ui.vertical_centered(|ui| {
                if ui.add_sized([200.0, 30.0], egui::Button::new("Play the sample world")).clicked() {
                    self.sample.take_if(|unpacked| unpacked.is_err());
                    let unpack = || {
                        tempfile::tempdir().and_then(|folder| sample::write_to(folder.path()).map(|map| (folder, map)))
                    };
                    if let Ok((_, map)) = self.sample.get_or_insert_with(unpack) {
                        session.launch = Launch::of(&*map);
                        session.play();
                    }
                }
                if let Some(Err(error)) = &self.sample {
                    ui.colored_label(ui.visuals().error_fg_color, format!("It cannot be unpacked: {error}"));
                }
                ui.add_space(16.0);
            });
        });
        session.usual_menu(ui, self.title());
    }
}

fn main() -> ExitCode {
    let (Arguments { map, zone, at, root }, mut launch) = (program::start("error,engine=warn"), Launch::default());
    (launch.map, launch.zone, launch.at, launch.root) = (map, zone, at, root);
    host::run(Scene { sample: None }, launch)
        .map_or_else(|error| program::fail("map-scene", error), |()| ExitCode::SUCCESS)
}
