//! What lamps cost a frame of the sample world at night, and what moving one or the hour costs in a large map.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use editor_edit::commands::environment::SetEnvironment;
use editor_edit::commands::{Command, Motion};
use editor_testing::{copy_folder, in_repository};
use engine_map::project::PropertyValue;
use glam::DVec3;
use serde_json::json;

use crate::editing::{catch_up, open};
use crate::frames::frame_time;
use crate::programs::tool;
use crate::report::{Cell, heading, median, row, time, timed};
use crate::worlds::{MILLION, Worlds};

const EYE_Z: f64 = -100.0;
/// How far ahead of the eye the ground in the picture starts, and how far the lamps go.
const AHEAD: [f64; 2] = [30.0, 220.0];
const EDIT_RUNS: u32 = 201;

pub fn run(worlds: &Worlds) -> Result<()> {
    let valley = worlds.scratch("valley");
    copy_folder(&in_repository("samples/valley"), &valley);
    let maps = [10, 500].map(|count| (count, valley.join(format!("lamps-{count}.map"))));
    for (count, map) in &maps {
        write_night(&valley.join("valley.map"), *count, map)?;
    }
    heading(&["Work", "Target", "10 lamps", "500 lamps"]);
    let eye = format!("0,35,{EYE_Z}");
    for (quality, target, most) in [("high", "2x", 2.0), ("low", "", f64::INFINITY)] {
        let view = ["--quality", quality, "--eye", &eye, "--target", "0,0,0"];
        let mut samples = [Vec::new(), Vec::new()];
        for _ in 0..3 {
            for (own, (_, map)) in samples.iter_mut().zip(&maps) {
                own.push(frame_time(worlds, map, &view, 9)?);
            }
        }
        let [few, many] = samples.map(median);
        let cells = [Cell::plain(time(few)), Cell::relative(many, time, Some(few), most)];
        row(&[&format!("a frame at {quality} quality"), target], cells);
    }
    time_edits(worlds)
}

/// Writes the sample at midnight, with its own lights off and so many street lamps spread over the ground in view.
fn write_night(sample: &Path, count: u32, map: &Path) -> Result<()> {
    let mut lines = vec![json!({"op": "set_environment", "zone": 0, "keys": {"hour": 0}})];
    lines.extend(
        ["lamp", "house", "cottage"].map(|name| json!({"op": "set_type", "type": name, "keys": {"lights": []}})),
    );
    for rank in 0..count {
        // The view widens with distance, and the golden ratio leaves no clumps across it.
        let [near, far] = AHEAD.map(|ahead| ahead * ahead);
        let ahead = (near + (far - near) * (f64::from(rank) + 0.5) / f64::from(count)).sqrt();
        let across = (f64::from(rank) * 0.618_034 + 0.5).fract() * 2.0 - 1.0;
        lines.push(json!({"op": "add", "type": "light", "at": [across * ahead * 0.85, EYE_Z + ahead]}));
    }
    save_edited(sample, &lines, map)
}

fn save_edited(source: &Path, lines: &[serde_json::Value], map: &Path) -> Result<()> {
    let script = map.with_extension("jsonl");
    std::fs::write(&script, lines.iter().map(|line| format!("{line}\n")).collect::<String>())?;
    let output = tool(&[&"edit", &source, &script, &"-o", &map]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// An edit counts until the scene and the checks are up to date.
fn time_edits(worlds: &Worlds) -> Result<()> {
    let world = worlds.map(MILLION, 1000)?;
    let map = world.with_file_name("one-lamp.map");
    let lamp = json!({"op": "add", "zone": 0, "type": "light", "pos": [0, 3, 0]});
    save_edited(&world, &[lamp], &map)?;
    let mut document = open(&map)?;
    let zone = document.level().map.zones().first().context("no zone")?.clone();
    let lamp = zone.objects().last().context("no lamp")?.id();
    let moving = |_| Command::Arrange(vec![lamp], Motion::Nudge(DVec3::X * 0.01));
    let setting = |run: u32| {
        let hour = PropertyValue::Number(f64::from(run) / 10.0);
        Command::new(SetEnvironment { zone: zone.id(), values: vec![("hour", hour)] })
    };
    heading(&["Work", "Among a million objects"]);
    for (work, command) in [("moving a lamp", &moving as &dyn Fn(u32) -> Command), ("setting the hour", &setting)] {
        let once = |run| {
            timed(|| {
                document.execute(&command(run))?;
                catch_up(&mut document);
                Ok(())
            })
        };
        row(&[work], [Cell::plain(time(median((0..EDIT_RUNS).map(once).collect::<Result<_>>()?)))]);
    }
    Ok(())
}
