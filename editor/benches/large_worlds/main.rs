//! Measures large worlds and large lands against their targets, and prints the tables of `docs/performance.md`.
//!
//! `cargo bench --bench large_worlds [-- PART...]`, where a part is `programs`, `frames`, `lamps`, `editing`,
//! `pieces`, `growth`, `land` or `network`.
//!
//! `PEER_TOOLS` names a folder with `make_big_map.py` and `godot_peer.py`. The worlds then come from the first, and the
//! second times Godot. It defaults to `shared/tools` beside the checkout. With none, the worlds are written here.

mod editing;
mod frames;
mod godot;
mod growth;
mod interface;
mod lamps;
mod land;
mod network;
mod pieces;
mod programs;
mod report;
mod worlds;

use std::path::{Path, PathBuf};

use anyhow::Result;
// The programs take their allocator from this crate, and so must what measures them.
use editor_app as _;
use engine_level::store;

use godot::Godot;
use programs::{COST_OF, JUST_OPEN};
use worlds::Worlds;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments[..] {
        [flag, map] if flag == JUST_OPEN => {
            store::open(Path::new(map), None)?;
            Ok(())
        }
        [flag, program, rest @ ..] if flag == COST_OF => programs::print_cost(program, rest),
        [flag, map, side] if flag == land::FLY => land::print_flight(Path::new(map), side.parse()?),
        parts => measure(parts),
    }
}

/// Runs the parts that are named, or all of them if none is.
fn measure(parts: &[String]) -> Result<()> {
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|named| named == part);
    let tools = peer_tools();
    let worlds = Worlds::new(tools.clone())?;
    let mut godot = None;
    if let Some(tools) = &tools
        && (is_wanted("programs") || is_wanted("frames"))
    {
        match Godot::measure(tools) {
            Ok(times) => godot = Some(times),
            Err(error) => println!("Godot was not timed: {error:#}"),
        }
    }
    if is_wanted("programs") {
        programs::run(&worlds, godot)?;
    }
    if is_wanted("frames") {
        frames::run(&worlds, godot)?;
    }
    if is_wanted("lamps") {
        lamps::run(&worlds)?;
    }
    if is_wanted("editing") {
        editing::run(&worlds)?;
    }
    if is_wanted("pieces") {
        pieces::run(&worlds)?;
    }
    if is_wanted("growth") {
        growth::run(&worlds)?;
    }
    if is_wanted("land") {
        land::run(&worlds)?;
    }
    if is_wanted("network") {
        network::run(&worlds)?;
    }
    Ok(())
}

/// The folder of the scripts that make worlds and time Godot. An empty `PEER_TOOLS` asks for none.
fn peer_tools() -> Option<PathBuf> {
    match std::env::var_os("PEER_TOOLS") {
        Some(folder) if folder.is_empty() => None,
        Some(folder) => Some(folder.into()),
        None => {
            let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/tools");
            beside.is_dir().then_some(beside)
        }
    }
}
