//! Whole processes, each timed from its start to its end.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use engine_level::store;
use serde_json::json;
use wait4::Wait4;

use crate::godot::Godot;
use crate::report::{Cell, heading, median, megabytes, row, time};
use crate::worlds::{COLUMNS, MILLION, OBJECTS_PER_ZONE, Worlds};

/// The benchmark runs itself with this flag and a map, to time a process that does nothing but open it.
pub const JUST_OPEN: &str = "--just-open";
/// The benchmark runs itself with this flag to measure a command, since a child's peak of memory counts that of the
/// process that starts it.
pub const COST_OF: &str = "--cost-of";

/// The variable that names the folder in which the programs keep summaries of terrain images.
pub const CACHE: &str = "MAP_EDITOR_CACHE";

const RUNS: usize = 9;
pub const ONE_EDIT: &str = r#"{"op": "translate", "zone": 0, "index": 1, "by": [0.5, 0, 0]}"#;
pub const NEAR_VIEW: [&str; 8] = ["--quality", "low", "--eye", "0,20,0", "--target", "0,20,-100", "--far", "600"];

/// What one run of a program takes.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_bytes: f64,
    /// How many cores it keeps busy on average.
    pub cores: f64,
}

impl Cost {
    pub fn median(runs: &[Self]) -> Self {
        let of = |figure: fn(&Self) -> f64| median(runs.iter().map(figure).collect());
        Self { seconds: of(|run| run.seconds), peak_bytes: of(|run| run.peak_bytes), cores: of(|run| run.cores) }
    }
}

/// A command line of `map-tool`.
pub fn tool(arguments: &[&dyn AsRef<OsStr>]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_map-tool"));
    command.args(arguments);
    command
}

/// The medians for each command, with the exit code that it must give. They take turns, so a slow spell hits them all.
pub fn costs<const N: usize>(commands: [(Command, i32); N]) -> Result<[Cost; N]> {
    let mut samples = [(); N].map(|()| Vec::new());
    for _ in 0..RUNS {
        for ((command, code), own) in commands.iter().zip(&mut samples) {
            own.push(cost(command, *code)?);
        }
    }
    Ok(samples.map(|own| Cost::median(&own)))
}

/// What one run of a command takes, which must end with this exit code.
pub fn cost(command: &Command, code: i32) -> Result<Cost> {
    let output = Command::new(std::env::current_exe()?)
        .arg(COST_OF)
        .arg(command.get_program())
        .args(command.get_args())
        .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .output()?;
    let (given, seconds, peak_bytes, cores): (Option<i32>, f64, f64, f64) = serde_json::from_slice(&output.stdout)?;
    ensure!(given == Some(code), "{command:?} ended with {given:?}");
    Ok(Cost { seconds, peak_bytes, cores })
}

/// Runs a program, and prints its exit code and what it took for [`cost`] to read.
pub fn print_cost(program: &str, arguments: &[String]) -> Result<()> {
    let start = Instant::now();
    let end = Command::new(program).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    let cores = (end.rusage.utime + end.rusage.stime).as_secs_f64() / seconds;
    println!("{}", json!([end.status.code(), seconds, end.rusage.maxrss, cores]));
    Ok(())
}

pub fn run(worlds: &Worlds, godot: Option<Godot>) -> Result<()> {
    let mut columns = Vec::new();
    for per_zone in OBJECTS_PER_ZONE {
        columns.push(measure(worlds, &worlds.map(MILLION, per_zone)?, godot.map(|godot| godot.load))?.into_iter());
    }
    heading(&COLUMNS);
    for words in [
        ["`dd conv=fsync` copies the file", ""],
        ["`map-tool edit`, one edit", "8x `dd`, and 4x is the aim"],
        ["its peak memory", "3x the file"],
        ["`map-tool check`", "1x Godot's load"],
        ["`map-tool render`, one frame", "1x Godot's load"],
        ["the editor's first usable frame", "1x Godot's load"],
        ["a process that only opens the map", ""],
        ["`map-tool diff`, 1,000 changes", "4x opening"],
        ["`map-tool merge`, 1,000 changes a side", "4x opening"],
    ] {
        row(&words, columns.iter_mut().flat_map(Iterator::next));
    }
    Ok(())
}

fn measure(worlds: &Worlds, map: &Path, godot: Option<f64>) -> Result<[Cell; 9]> {
    let [script, picture] = ["one.jsonl", "frame.png"].map(|name| worlds.scratch(name));
    let [copy, edited, ours, theirs, merged] =
        ["copy", "edited", "ours", "theirs", "merged"].map(|side| map.with_extension(side));
    for (side, seed) in [(&ours, 0), (&theirs, 1)] {
        std::fs::write(&script, changes(map, seed)?)?;
        ensure!(tool(&[&"edit", &map, &script, &"-o", side]).status()?.success());
    }
    std::fs::write(&script, ONE_EDIT)?;
    std::fs::copy(map, &edited)?;
    let mut dd = Command::new("dd");
    dd.args([format!("if={}", map.display()), format!("of={}", copy.display())]).args(["bs=1M", "conv=fsync"]);
    let mut open = Command::new(std::env::current_exe()?);
    open.arg(JUST_OPEN).arg(map);
    let mut render = tool(&[&"render", &map, &"-o", &picture]);
    render.args(NEAR_VIEW);
    let [dd, edit, open, diff, merge] = costs([
        (dd, 0),
        (tool(&[&"edit", &edited, &script]), 0),
        (open, 0),
        (tool(&[&"diff", &map, &ours]), 1),
        (tool(&[&"merge", &map, &ours, &theirs, &"-o", &merged]), 0),
    ])?;
    let [check, render] = costs([(tool(&[&"check", &map]), 0), (render, 0)])?;
    let first_frame = match first_frame(worlds, map, 5, || Ok(worlds.scratch("cache"))) {
        Ok(seconds) => Cell::relative(seconds, time, godot, 1.0),
        Err(error) => Cell::plain(format!("not timed: {error:#}")),
    };
    Ok([
        Cell::plain(time(dd.seconds)),
        Cell::relative(edit.seconds, time, Some(dd.seconds), 8.0),
        Cell::relative(edit.peak_bytes, megabytes, Some(map.metadata()?.len() as f64), 3.0),
        Cell::relative(check.seconds, time, godot, 1.0),
        Cell::relative(render.seconds, time, godot, 1.0),
        first_frame,
        Cell::plain(time(open.seconds)),
        Cell::relative(diff.seconds, time, Some(open.seconds), 4.0),
        Cell::relative(merge.seconds, time, Some(open.seconds), 4.0),
    ])
}

/// A script of 1,000 moves, new properties, removals and additions all over the map. The two sides share no object.
fn changes(map: &Path, side: usize) -> Result<String> {
    let level = store::open(map, None)?;
    let mut rng = fastrand::Rng::with_seed(side as u64);
    let zones = level.map.zones();
    let place = |_| {
        let zone = rng.usize(..zones.len());
        (zone, 1 + side + 4 * rng.usize(..zones[zone].object_count() / 4 - 1))
    };
    let mut places: Vec<_> = (0..1000).map(place).collect();
    // The lines go from the end of the map, so that a removal shifts nothing that is still to come.
    places.sort_unstable_by(|left, right| right.cmp(left));
    let mut script = String::new();
    for (rank, (zone, index)) in places.into_iter().enumerate() {
        let line = match rank % 4 {
            0 => json!({"op": "translate", "zone": zone, "index": index, "by": [0.5, 0, 0.25]}),
            1 => json!({"op": "set", "zone": zone, "index": index, "properties": {"Title": ["changed"]}}),
            2 => json!({"op": "remove", "zone": zone, "index": index}),
            _ => json!({"op": "add", "zone": zone, "type": "prop0", "pos": [index % 100, 0, side]}),
        };
        script += &format!("{line}\n");
    }
    Ok(script)
}

/// A process that is ended when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if let Err(error) = self.0.kill().and_then(|()| self.0.wait()) {
            eprintln!("a process was left running: {error}");
        }
    }
}

/// The seconds until the editor has presented a frame that shows the map and its models, in a real window on an X
/// server of its own. It is the median of some runs, for each of which `cache` gives the folder of summaries.
pub fn first_frame(worlds: &Worlds, map: &Path, runs: usize, cache: impl Fn() -> Result<PathBuf>) -> Result<f64> {
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"]);
    let mut server = Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().context("no Xvfb")?);
    let display = BufReader::new(server.0.stdout.take().context("no pipe")?).lines().next().context("no display")??;
    let once = |_| {
        let mut editor = Command::new(env!("CARGO_BIN_EXE_map-editor"));
        editor.env(CACHE, cache()?);
        let start = Instant::now();
        editor
            .arg(map)
            .env("DISPLAY", format!(":{display}"))
            .env_remove("WAYLAND_DISPLAY")
            .env("RUST_LOG", "editor=info");
        editor.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, worlds.scratch("home"))));
        let mut editor = Running(editor.stderr(Stdio::piped()).spawn()?);
        let mut log = BufReader::new(editor.0.stderr.take().context("no pipe")?).lines().map_while(Result::ok);
        ensure!(log.any(|line| line.contains("on screen")), "the editor stopped");
        Ok(start.elapsed().as_secs_f64())
    };
    (0..runs).map(once).collect::<Result<_>>().map(median)
}
