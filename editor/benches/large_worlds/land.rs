//! Lands of up to 100 x 100 zones, each with its own heights and paint, with the cache of summaries empty and filled.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use editor_testing::ground::raising;
use editor_testing::large_land;
use glam::DVec3;
use serde_json::json;

use crate::editing::{catch_up, open};
use crate::interface::Interface;
use crate::programs::{CACHE, Cost, cost, first_frame, tool};
use crate::report::{Cell, heading, median, megabytes, row, time, timed};
use crate::worlds::Worlds;

/// The benchmark runs itself with this flag, a map and its side, so that a flight has its memory to itself.
pub const FLY: &str = "--fly";

/// The zones along a side of each land. The targets are for the second, against the first.
const SIDES: [u32; 3] = [4, 32, 100];
const RUNS: usize = 5;
/// Work is not repeated once it has taken so many seconds.
const ENOUGH: f64 = 3.0;
const FROM_THE_GROUND: [&str; 6] = ["--eye", "0,112,0", "--target", "0,100,200", "--far", "600"];
const FLIGHT_FRAMES: u32 = 120;
const LONGEST_FLIGHT: f64 = 8192.0;

/// What was measured of one land. Each pair is with the cache empty, and then filled.
struct Figures {
    walk: [Cost; 2],
    check: [Cost; 2],
    ground: [Cost; 2],
    whole: [Cost; 2],
    /// Why the editor was not timed, if it was not.
    first_frame: Result<[f64; 2]>,
    stroke: f64,
    save: f64,
    flight: [Flight; 2],
}

#[derive(Clone, Copy, serde::Deserialize)]
struct Flight {
    median_frame: f64,
    worst_frame: f64,
    /// The process's memory after each third of the way.
    bytes: [f64; 3],
}

/// One land, and the folders of its summaries.
struct Land {
    map: PathBuf,
    side: u32,
}

impl Land {
    fn filled_cache(&self) -> PathBuf {
        self.map.with_file_name("filled")
    }

    fn empty_cache(&self) -> Result<PathBuf> {
        let folder = self.map.with_file_name("empty");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        Ok(folder)
    }

    fn cache(&self, is_filled: bool) -> Result<PathBuf> {
        if is_filled { Ok(self.filled_cache()) } else { self.empty_cache() }
    }

    fn cost(&self, verb: &str, arguments: &[&OsStr], is_filled: bool) -> Result<Cost> {
        let mut runs: Vec<Cost> = Vec::new();
        while runs.len() < RUNS && runs.iter().map(|run| run.seconds).sum::<f64>() < ENOUGH {
            runs.push(cost(tool(&[&verb, &self.map]).args(arguments).env(CACHE, self.cache(is_filled)?), 0)?);
        }
        Ok(Cost::median(&runs))
    }

    fn costs(&self, verb: &str, arguments: &[&OsStr]) -> Result<[Cost; 2]> {
        Ok([self.cost(verb, arguments, false)?, self.cost(verb, arguments, true)?])
    }

    fn flight(&self, is_filled: bool) -> Result<Flight> {
        let mut command = Command::new(std::env::current_exe()?);
        let output =
            command.arg(FLY).arg(&self.map).arg(self.side.to_string()).env(CACHE, self.cache(is_filled)?).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}

pub fn run(worlds: &Worlds) -> Result<()> {
    let mut lands = Vec::new();
    for side in SIDES {
        let folder = worlds.scratch(&format!("land-{side}"));
        let land = Land { map: folder.join("land.map"), side };
        large_land::write(&land.map, side, 256);
        lands.push(measure(worlds, &land)?);
        fs::remove_dir_all(folder)?;
    }
    print_table(&lands);
    Ok(())
}

fn measure(worlds: &Worlds, land: &Land) -> Result<Figures> {
    // A check reads every image, and so leaves all the summaries.
    let first_check = land.cost("check", &[], false)?;
    fs::rename(land.map.with_file_name("empty"), land.filled_cache())?;
    let picture = worlds.scratch("frame.png");
    let to_picture = ["-o".as_ref(), picture.as_os_str()];
    let start = |is_filled| first_frame(worlds, &land.map, 3, || land.cache(is_filled));
    let mut figures = Figures {
        check: [first_check, land.cost("check", &[], true)?],
        walk: land.costs("walk", &["--from", "5,5", "--to", "25,5"].map(OsStr::new))?,
        ground: land.costs("render", &[&to_picture[..], &FROM_THE_GROUND.map(OsStr::new)].concat())?,
        whole: land.costs("render", &to_picture)?,
        first_frame: start(false).and_then(|empty| Ok([empty, start(true)?])),
        flight: [land.flight(false)?, land.flight(true)?],
        stroke: 0.0,
        save: 0.0,
    };
    // This comes last, since it changes the land.
    [figures.stroke, figures.save] = time_strokes(land)?;
    Ok(figures)
}

/// The median seconds of a stroke, until the scene and the checks are up to date, and of saving it.
fn time_strokes(land: &Land) -> Result<[f64; 2]> {
    // This process keeps its summaries elsewhere. The first check, which is not timed, makes them.
    let mut document = open(&land.map)?;
    let [mut strokes, mut saves] = <[Vec<f64>; 2]>::default();
    for run in 0..2 * RUNS + 1 {
        let points: Vec<_> = (0..40).map(|step| [f64::from(step) - 20.0, run as f64 * 8.0 - 40.0]).collect();
        let stroke = raising(document.level(), &points, 0.1);
        strokes.push(timed(|| {
            document.execute(&stroke)?;
            catch_up(&mut document);
            Ok(())
        })?);
        saves.push(timed(|| document.save_to(&land.map))?);
    }
    Ok([strokes, saves].map(median))
}

/// Flies the editor's camera across the middle of a land from the moment that it opens, and prints the [`Flight`].
pub fn print_flight(map: &Path, side: u32) -> Result<()> {
    let mut interface = Interface::start(map)?;
    let length = (f64::from(side) * 256.0).min(LONGEST_FLIGHT);
    let mut fly_to = |frame: u32| {
        let eye = DVec3::new(length * (f64::from(frame) / f64::from(FLIGHT_FRAMES) - 0.5), 190.0, 0.0);
        interface.time_frame_from(eye, eye + DVec3::new(300.0, -100.0, 0.0))
    };
    // The first frames with any ground compile its shaders.
    for _ in 0..10 {
        fly_to(0)?;
    }
    let mut frames = Vec::new();
    let mut bytes = Vec::new();
    for frame in 1..=FLIGHT_FRAMES {
        frames.push(fly_to(frame)?);
        if frame % (FLIGHT_FRAMES / 3) == 0 {
            bytes.push(resident_bytes()?);
        }
    }
    let worst = frames.iter().copied().fold(0.0, f64::max);
    println!("{}", json!({"median_frame": median(frames), "worst_frame": worst, "bytes": bytes}));
    Ok(())
}

fn resident_bytes() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0)
}

fn print_table(lands: &[Figures]) {
    heading(&["Work", "Cache", "Target at 32 x 32", "4 x 4", "32 x 32", "100 x 100"]);
    let small = &lands[0];
    // Only the second column has targets.
    let print = |words: [&str; 3], cell: &dyn Fn(&Figures) -> Cell| {
        let cells = lands.iter().map(cell).enumerate();
        row(&words, cells.map(|(index, cell)| Cell { is_missed: cell.is_missed && index == 1, ..cell }));
    };
    let cell = |cost: Cost, is_missed| Cell {
        text: format!("{}, {}", time(cost.seconds), megabytes(cost.peak_bytes)),
        is_missed,
    };
    let print_costs = |work: &str, of: fn(&Figures) -> [Cost; 2], memory: (&str, f64), speed: (&str, f64)| {
        print([work, "empty", memory.0], &|land| cell(of(land)[0], of(land)[0].peak_bytes > memory.1));
        print(["", "filled", speed.0], &|land| cell(of(land)[1], of(land)[1].seconds > speed.1));
    };
    let any_time = ("", f64::INFINITY);
    print_costs(
        "a short `walk`",
        |land| land.walk,
        ("150 MB", 150e6),
        ("2x the time at 4 x 4", 2.0 * small.walk[1].seconds),
    );
    print_costs("`check`", |land| land.check, ("300 MB", 300e6), any_time);
    print(["the cores that it keeps busy", "empty; filled", "all"], &|land| {
        Cell::plain(format!("{:.1}; {:.1}", land.check[0].cores, land.check[1].cores))
    });
    let like_small = ("1.5x the memory at 4 x 4", 1.5 * small.ground[0].peak_bytes);
    print_costs("`render` from the ground, `--far 600`", |land| land.ground, like_small, any_time);
    print_costs("`render` of the whole land", |land| land.whole, ("800 MB", 800e6), any_time);
    for (index, words) in
        [["the editor's first usable frame", "empty", ""], ["", "filled", "2x"]].into_iter().enumerate()
    {
        let most = if words[2].is_empty() { f64::INFINITY } else { 2.0 };
        print(words, &|land| match &land.first_frame {
            Ok(seconds) => {
                Cell::relative(seconds[index], time, small.first_frame.as_ref().ok().map(|own| own[index]), most)
            }
            Err(error) => Cell::plain(format!("not timed: {error:#}")),
        });
    }
    print(["a stroke", "filled", "2x"], &|land| Cell::relative(land.stroke, time, Some(small.stroke), 2.0));
    print(["saving it", "filled", "2x"], &|land| Cell::relative(land.save, time, Some(small.save), 2.0));
    for (index, cache) in ["empty", "filled"].into_iter().enumerate() {
        print(["a flight's median and worst frame", cache, ""], &|land| {
            Cell::plain(format!("{}, {}", time(land.flight[index].median_frame), time(land.flight[index].worst_frame)))
        });
        print(["its memory after each third", cache, "levels off"], &|land| {
            Cell::plain(land.flight[index].bytes.map(|bytes| format!("{:.0}", bytes / 1e6)).join(", ") + " MB")
        });
    }
}
