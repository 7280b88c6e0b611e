//! Times gameplay: the proof of the sample, the navmesh after an edit, idle triggers, and how the proof grows with land.
//!
//! `cargo bench --bench gameplay`

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use editor_edit::check::{Playability, Verdict};
use editor_session::document::Document;
use editor_session::script;
use editor_testing::{Project, in_repository};
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::scene::Scene;
use engine_runtime::{Input, Navigator, Play, Start};
use serde_json::{Value, json};

const RUNS: usize = 5;

fn main() -> Result<()> {
    time_growth()?;
    let sample = Document::open(&in_repository("samples/valley/valley.map"), None)?.level().clone();
    time_proof(&sample)?;
    time_moving_a_wall(sample)?;
    time_idle_triggers()
}

fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed().as_secs_f64() * 1e3);
    result
}

/// The median and the worst.
fn summary(mut times: Vec<f64>) -> [f64; 2] {
    times.sort_by(f64::total_cmp);
    [times[times.len() / 2], times[times.len() - 1]]
}

fn edit(level: &mut Level, ops: impl IntoIterator<Item = Value>) -> Result<()> {
    script::run(level, &ops.into_iter().map(|op| format!("{op}\n")).collect::<String>())?;
    Ok(())
}

/// Each run starts with no navmesh, and includes the real player's walk.
fn time_proof(sample: &Level) -> Result<()> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let found = timed(&mut times, || Playability::of(&mut Navigator::default(), sample, &Scene::default()))?;
        ensure!(found.verdict() == Verdict::Proven, "the sample is not proven");
    }
    let [median, worst] = summary(times);
    println!("the proof of the sample: median {median:.0} ms, worst {worst:.0}");
    Ok(())
}

/// Each time is that of the edited tiles, and of flooding the whole land again.
fn time_moving_a_wall(mut level: Level) -> Result<()> {
    edit(&mut level, [json!({"op": "add", "type": "wall", "uid": "@moved", "at": [-30, 12]})])?;
    let mut scene = Scene::default();
    scene.sync(&level, LoadMode::Wait);
    let mut navigator = Navigator::default();
    let tiles = navigator.overview(&level, &scene)?.tiles.len();
    let built = navigator.tiles_built();
    let mut times = Vec::new();
    for _ in 0..40 {
        edit(&mut level, [json!({"op": "slide", "uids": ["@moved"], "by": [0.9, -0.7]})])?;
        scene.sync(&level, LoadMode::Wait);
        timed(&mut times, || navigator.overview(&level, &scene))?;
    }
    let rebuilt = (navigator.tiles_built() - built) as f64 / times.len() as f64;
    let [median, worst] = summary(times);
    println!("the navmesh after moving a wall: median {median:.1} ms, worst {worst:.1}, {rebuilt:.1} of {tiles} tiles");
    Ok(())
}

/// The player walks between rows of triggers, each of which has a wire to the next.
fn time_idle_triggers() -> Result<()> {
    const SIDE: usize = 100;
    let project = Project::new("");
    let mut level = project.level();
    edit(&mut level, [json!({"op": "add_grid", "columns": 3, "rows": 3, "size": 140})])?;
    let bare = time_steps(&level)?;
    let place = |index: usize| [index % SIDE, index / SIDE].map(|own| own as f64 * 4.0 - 198.0);
    let count = SIDE * SIDE;
    let triggers =
        (0..count).map(|own| json!({"op": "add", "type": "trigger", "uid": format!("@t{own}"), "at": place(own)}));
    edit(&mut level, triggers)?;
    let wire = |own: usize| {
        let [source, target] = [own, (own + 1) % count].map(|index| format!("@t{index}"));
        json!({"op": "connect", "source": source, "event": "enter", "target": target, "action": "disable"})
    };
    edit(&mut level, (0..count).map(wire))?;
    let wired = time_steps(&level)?;
    println!("a step: {bare:.4} ms bare, and {wired:.4} ms among {count} triggers and wires");
    Ok(())
}

/// The mean, so that a rare slow step counts too.
fn time_steps(level: &Level) -> Result<f64> {
    const STEPS: u32 = 1200;
    let mut start = Start::default();
    start.at = Some([0.0, -60.0].into());
    let mut play = Play::start(level.clone(), start)?;
    play.finish_loading();
    let mut input = Input::default();
    input.movement.y = 1.0;
    let began = Instant::now();
    (0..STEPS).for_each(|_| play.update(&input, Play::STEP));
    ensure!(play.position().z > 30.0, "the player was stopped");
    Ok(began.elapsed().as_secs_f64() * 1e3 / f64::from(STEPS))
}

/// Proves wooded hills of several sizes. The navmeshes are all kept, so that each takes memory that none had before.
fn time_growth() -> Result<()> {
    let mut kept = Vec::new();
    for zones in [1, 2, 4, 8] {
        let project = Project::new("");
        let mut level = project.level();
        let grid = json!({"op": "add_grid", "columns": zones, "rows": zones, "size": 128, "cells": 128, "hills": 8});
        let all: Vec<_> = (0..zones * zones).collect();
        edit(&mut level, [grid, json!({"op": "fill", "zone": all, "types": "pine", "density": 1})])?;
        let mut scene = Scene::default();
        scene.sync(&level, LoadMode::Wait);
        let before = resident_megabytes()?;
        let mut navigator = Navigator::default();
        let mut times = Vec::new();
        timed(&mut times, || Playability::of(&mut navigator, &level, &scene))?;
        let (tiles, megabytes) = (navigator.tiles_built(), resident_megabytes()? - before);
        println!("the proof of land {} wide: {tiles} tiles, {:.0} ms, {megabytes:.0} MB", zones * 128, times[0]);
        kept.push((navigator, scene));
    }
    Ok(())
}

fn resident_megabytes() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
    Ok(line.trim().trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}
