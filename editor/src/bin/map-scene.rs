//! The play-test. Of the engine it uses only `engine_core`, as a game would.

// On Windows, this opens no console.
#![windows_subsystem = "windows"]

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use editor_app::{program, sample};
use engine_core::glam::DVec2;
use engine_core::host::{self, Game, Launch, Session, egui};
use engine_core::runtime::Play;

/// Plays a map with no editor, alone or together.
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
    /// Let others join at this address of this computer, and print their invite. Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS:PORT", requires = "map")]
    host: Option<SocketAddr>,
    /// Join the game that this invite leads to. The map and its files come from the host
    #[arg(long, value_name = "INVITE", conflicts_with = "map")]
    join: Option<String>,
    /// What the other players call you, instead of your login name
    #[arg(long)]
    name: Option<String>,
}

/// The plain play-test, whose menu also offers the sample world.
struct Scene {
    sample: Option<std::io::Result<(tempfile::TempDir, PathBuf)>>,
    /// Whether `--host` was given, and its invite has not been printed yet.
    owes_invite: bool,
}

impl Scene {
    /// Makes the sample world what the session plays, and gives whether it could be unpacked.
    fn choose_sample(&mut self, session: &mut Session) -> bool {
        self.sample.take_if(|unpacked| unpacked.is_err());
        let unpack = || tempfile::tempdir().and_then(|folder| sample::write_to(folder.path()).map(|map| (folder, map)));
        let Ok((_, map)) = self.sample.get_or_insert_with(unpack) else { return false };
        session.launch = Launch::of(&*map);
        true
    }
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
                let button = |ui: &mut egui::Ui, text| ui.add_sized([200.0, 30.0], egui::Button::new(text)).clicked();
                if button(ui, "Play the sample world") && self.choose_sample(session) {
                    session.play();
                }
                if button(ui, "Host the sample world…") && self.choose_sample(session) {
                    session.open_host_dialog();
                }
                if let Some(Err(error)) = &self.sample {
                    ui.colored_label(ui.visuals().error_fg_color, format!("It cannot be unpacked: {error}"));
                }
                ui.add_space(16.0);
            });
        });
        session.usual_menu(ui, self.title());
    }

    fn update(&mut self, _: &mut Play, session: &mut Session) {
        if self.owes_invite
            && let Some(invite) = session.invite()
        {
            self.owes_invite = false;
            if let Err(error) = program::print(|out| writeln!(out, "{}", serde_json::json!({ "invite": invite }))) {
                program::say(format_args!("map-scene: {error}"));
            }
        }
    }
}

fn main() -> ExitCode {
    host::run_main("map-scene", run)
}

fn run() -> Result<(), host::HostError> {
    let arguments: Arguments = program::start_windowed("error,engine=warn");
    let mut launch = Launch::default();
    launch.map = arguments.map;
    launch.zone = arguments.zone;
    launch.at = arguments.at;
    launch.root = arguments.root;
    launch.host = arguments.host;
    launch.join = arguments.join;
    launch.name = arguments.name;
    host::run(Scene { sample: None, owes_invite: launch.host.is_some() }, launch)
}
