//! Measures worlds of up to a million objects against their targets, and prints the tables of `docs/performance.md`.
//!
//! `cargo bench --bench large_worlds [-- PART...]`, where a part is `programs`, `frames`, `editing` or `growth`.
//!
//! `PEER_TOOLS` names a folder with `make_big_map.py` and `godot_peer.py`. The worlds then come from the first, and the
//! second times Godot. It defaults to `shared/tools` beside the checkout. With none, the worlds are written here.

mod editing;
mod frames;
mod growth;
mod programs;
mod report;
mod worlds;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use editor_app as _;
use engine_level::store;

use worlds::Worlds;

/// This program runs itself with this flag and a map, to time a process that does nothing but open it.
const JUST_OPEN: &str = "--just-open";
/// And with this flag and a command, since a child's peak of memory counts that of the process that starts it.
const COST_OF: &str = "--cost-of";

/// What Godot takes for 100,000 objects, in seconds.
#[derive(Clone, Copy)]
struct Godot {
    load: f64,
    frame: f64,
}

// The programs take their allocator from this crate, and so must what measures them.

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    match &arguments[..] {
        [flag, map] if flag == JUST_OPEN => return Ok(store::open(Path::new(map), None).map(drop)?),
        [flag, program, rest @ ..] if flag == COST_OF => return programs::print_cost(program, rest),
        _ => {}
    }
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/tools");
    let tools = std::env::var_os("PEER_TOOLS").map(PathBuf::from).or(Some(beside).filter(|it| it.is_dir()));
    let tools = tools.filter(|folder| !folder.as_os_str().is_empty());
    let is_wanted = |part: &str| arguments.is_empty() || arguments.iter().any(|it| it == part);
    let worlds = Worlds::new(tools.clone())?;
    let peer = tools.filter(|_| is_wanted("programs") || is_wanted("frames")).map(|tools| time_godot(&tools));
    let godot = peer.transpose().unwrap_or_else(|error| {
        println!("Godot was not timed: {error:#}");
        None
    });
    let parts: [(&str, &dyn Fn() -> Result<()>); 4] = [
        ("programs", &|| programs::run(&worlds, godot)),
        ("frames", &|| frames::run(&worlds, godot)),
        ("editing", &|| editing::run(&worlds)),
        ("growth", &|| growth::run(&worlds)),
    ];
    parts.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, run)| run())
}

fn time_godot(tools: &Path) -> Result<Godot> {
    let mut command = std::process::Command::new("python3");
    let output = command.arg(tools.join("godot_peer.py")).args(["100000", "--frames"]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let number = |key: &str| report[key].as_f64().with_context(|| format!("its report has no {key}"));
    let godot = Godot { load: number("load_s")?, frame: number("frame_ms")? / 1e3 };
    println!(
        "Godot loads 100,000 objects in {}, and draws them in {}.",
        report::time(godot.load),
        report::time(godot.frame)
    );
    Ok(godot)
}
