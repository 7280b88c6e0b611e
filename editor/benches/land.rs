//! Times a step of each brush, and scattering, on four zones of 513 x 513 pixels.
//!
//! `cargo bench --bench land`
//!
//! A step is all that the editor does for one more point of a stroke, short of drawing: the dab, welding the edges,
//! moving the objects that ride, and bringing the scene up to date. The stroke circles the corner where the zones meet.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use editor_edit::commands::land::{Effect, Stroke};
use editor_edit::commands::scatter::{Habitat, Mix, Scatter, Spread, Variety};
use editor_edit::commands::{Brush, Command, LandEdit, Trail};
use editor_session::document::{Document, Home};
use engine_level::{Level, store};
use engine_map::Name;
use glam::DVec2;

const STEPS: u32 = 200;
const RUNS: usize = 11;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let map = folder.path().join("land.map");
    let stock = Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets/stock");
    std::fs::write(&map, "")?;
    let mut bare = store::open(&map, Some(&stock))?;
    editor_session::script::run(
        &mut bare,
        r#"{"op": "add_grid", "columns": 2, "rows": 2, "size": 256, "cells": 512, "hills": 10}"#,
    )?;
    let wooded = time_scattering(&bare)?;

    let noise = Effect::Noise { seed: 1, scale: None, sign: 1.0 };
    let effects = [Effect::Raise(None), Effect::Smooth, Effect::Flatten(None), noise, Effect::Block, Effect::Paint(0)];
    for (name, level) in [("bare", &bare), ("wooded", &wooded)] {
        for radius in [10.0, 32.0] {
            for effect in &effects {
                let kind = format!("{effect:?}").chars().take_while(char::is_ascii_alphabetic).collect::<String>();
                println!("{name:<6} radius {radius} {kind:<8} {}", summary(time_steps(level, effect, radius)?));
            }
        }
    }
    Ok(())
}

/// Prints how long it takes to fill a level with trees, and gives the level with them.
fn time_scattering(bare: &Level) -> Result<Level> {
    let mut times = Vec::new();
    let mut wooded = bare.clone();
    for _ in 0..RUNS {
        let mut document = loaded(bare);
        let command = fill_with_trees(bare);
        let start = Instant::now();
        document.execute(&command)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        wooded = document.level().clone();
    }
    let count = wooded.map.object_count() - bare.map.object_count();
    ensure!(count >= 10_000, "only {count} objects were scattered");
    println!("scattering {count} objects: {}", summary(times));
    Ok(wooded)
}

/// A document that has finished loading and checking a level.
fn loaded(level: &Level) -> Document {
    let mut document = Document::new(level.clone(), Home::Untitled);
    while document.is_loading() || document.is_checking() {
        document.catch_up();
    }
    document
}

fn fill_with_trees(level: &Level) -> Command {
    let types = [("pine", 3.0), ("oak", 1.0), ("bush", 1.0)].map(|(name, weight)| (Name::new(name), weight)).into();
    let zones = level.map.zones().iter().map(|zone| zone.id()).collect();
    let habitat = Habitat { density: 4.2, spacing: 2.0, ..Habitat::default() };
    Command::Scatter(Box::new(Scatter {
        mix: Mix { types, seed: 1, variety: Variety::default() },
        spread: Spread::Fill(zones, habitat),
    }))
}

/// The milliseconds that each step of one stroke takes.
fn time_steps(level: &Level, effect: &Effect, radius: f64) -> Result<Vec<f64>> {
    let mut document = loaded(level);
    let brush = Brush { radius, strength: 0.1, falloff: 0.8 };
    let mut trail = Trail { zone: level.map.zones()[0].id(), brush, points: Vec::new() };
    let mut times = Vec::new();
    for step in 0..STEPS {
        trail.points.push(DVec2::from_angle(f64::from(step) * brush.spacing() / 30.0) * 30.0);
        let command =
            Command::Land(LandEdit::Stroke(Stroke { trail: trail.clone(), effect: effect.clone(), tip: None }));
        let start = Instant::now();
        document.preview(&command)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(times)
}

fn summary(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    let quantile = |share: f64| times[((times.len() - 1) as f64 * share) as usize];
    format!("median {:.2} ms, 95% within {:.2}, worst {:.2}", quantile(0.5), quantile(0.95), quantile(1.0))
}
