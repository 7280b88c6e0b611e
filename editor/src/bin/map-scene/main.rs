//! The play-test, and under another name the player of a packaged level. Of the engine it uses only `engine_core`, as a
//! game would.

// On Windows, this opens no console.
#![windows_subsystem = "windows"]

mod invite;
mod packaged;
mod play_test;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use editor_app::program;
use editor_exchange::package::Manifest;
use engine_core::glam::DVec2;
use engine_core::host::{self, Launch};

use invite::InvitePrinter;
use packaged::PackagedLevel;
use play_test::PlayTest;

/// Plays a map with no editor, alone or together.
#[derive(Parser)]
#[command(name = "map-scene", version)]
struct Arguments {
    /// The map to play. With none, it plays the package that it is in, or else starts in its menu
    map: Option<PathBuf>,
    /// Start in this zone, instead of the first
    #[arg(long, value_name = "N", conflicts_with = "join")]
    zone: Option<u32>,
    /// Start at this point of the world
    #[arg(long, value_name = "X,Z", value_parser = engine_host::parse_point, allow_hyphen_values = true, conflicts_with = "join")]
    at: Option<DVec2>,
    /// The folder that the map's paths start at, if it should not be found by the usual rule
    #[arg(long, value_name = "DIR", requires = "map")]
    root: Option<PathBuf>,
    /// Let others join at this address of this computer, and print their invite. Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS:PORT", conflicts_with = "join")]
    host: Option<SocketAddr>,
    /// Join the game that this invite leads to. The map and its files come from the host
    #[arg(long, value_name = "INVITE", conflicts_with = "map")]
    join: Option<String>,
    /// What the other players call you, instead of your login name
    #[arg(long)]
    name: Option<String>,
}

fn main() -> ExitCode {
    host::run_main("map-scene", run)
}

fn run() -> Result<()> {
    let arguments: Arguments = program::start_windowed("error,engine=warn");
    let mut launch = Launch::default();
    launch.map = arguments.map;
    launch.zone = arguments.zone;
    launch.at = arguments.at;
    launch.root = arguments.root;
    launch.host = arguments.host;
    launch.join = arguments.join;
    launch.name = arguments.name;
    let invite = InvitePrinter::new(&launch);
    if launch.map.is_none()
        && let Some((title, map)) = own_package()?
    {
        if launch.join.is_none() {
            launch.map = Some(map.clone());
        }
        return Ok(host::run(PackagedLevel::new(title, map, invite), launch)?);
    }
    let needs_map = launch.zone.is_some() || launch.at.is_some() || launch.host.is_some();
    ensure!(launch.map.is_some() || !needs_map, "--zone, --at and --host need a map");
    Ok(host::run(PlayTest::new(invite), launch)?)
}

/// The title and the map of the package that this program is in, if it is in one.
fn own_package() -> Result<Option<(String, PathBuf)>> {
    let folder = std::env::current_exe().context("cannot find this program's own folder")?.with_file_name("");
    Ok(Manifest::of_folder(&folder)?.map(|manifest| (manifest.title, folder.join(manifest.map))))
}
