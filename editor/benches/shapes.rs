//! Times shapes: filling a wood, dragging a road through it, and opening a land that has many.
//!
//! `cargo bench --bench shapes`
//!
//! The land is 8 by 4 zones of 256 units, with a pixel a unit. Each time is all that the editor does short of drawing.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use editor_edit::commands::Command;
use editor_edit::commands::shapes::{AddShape, BakeShapes, Reshape};
use editor_edit::shape::catalogue::{DENSITY, TYPES};
use editor_edit::shape::{self, Kind, Point, Value};
use editor_session::document::{Document, Home};
use editor_session::script;
use editor_testing::Project;
use editor_testing::ground::save;
use engine_level::Level;
use engine_map::Name;
use glam::DVec2;
use serde_json::json;

const RUNS: usize = 5;
const STEPS_A_DRAG: u32 = 20;

fn main() -> Result<()> {
    let project = Project::new("");
    let mut bare = project.level();
    script::run(&mut bare, r#"{"op": "add_grid", "columns": 8, "rows": 4, "size": 256, "cells": 256, "hills": 14}"#)?;
    let wooded = time_filling(&bare)?;
    time_dragging(wooded)?;
    time_opening(bare, &project)
}

fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed().as_secs_f64() * 1e3);
    result
}

fn summary(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    let quantile = |share: f64| times[((times.len() - 1) as f64 * share) as usize];
    format!("median {:.1} ms, 95% within {:.1}, worst {:.1}", quantile(0.5), quantile(0.95), quantile(1.0))
}

fn catch_up(document: &mut Document) {
    while document.is_loading() || document.is_checking() {
        document.catch_up();
    }
}

fn loaded(level: &Level) -> Document {
    let mut document = Document::new(level.clone(), Home::Untitled);
    catch_up(&mut document);
    document
}

fn time_filling(bare: &Level) -> Result<Level> {
    let corners = [[-1020.0, -510.0], [1020.0, -510.0], [1020.0, 510.0], [-1020.0, 510.0]];
    let types = [("pine", 3.0), ("oak", 1.0)].map(|(name, weight)| (Name::new(name), weight));
    let command = Command::new(AddShape {
        kind: Kind::Area,
        zone: bare.map.zones()[0].id(),
        points: corners.map(|corner| Point::from(DVec2::from(corner))).into(),
        options: vec![(&TYPES, Some(Value::Mix(types.into()))), (&DENSITY, Some(Value::Number(7.2)))],
        uid: None,
        name: None,
    });
    let mut times = Vec::new();
    let mut wooded = bare.clone();
    for _ in 0..RUNS {
        let mut document = loaded(bare);
        timed(&mut times, || document.execute(&command))?;
        wooded = document.level().clone();
        catch_up(&mut document);
    }
    let count = wooded.map.object_count() - bare.map.object_count();
    ensure!(count >= 100_000, "only {count} trees were planted");
    println!("filling an area with {count} trees: {}", summary(times));
    Ok(wooded)
}

/// Drags points of a road that has one every 50 units, each 20 units aside.
fn time_dragging(mut level: Level) -> Result<()> {
    let points: Vec<_> = (-20..=20).map(|index| [f64::from(index) * 50.0, f64::from(index).sin() * 25.0]).collect();
    script::run(&mut level, &json!({"op": "add_road", "points": points, "width": 8}).to_string())?;
    let mut document = loaded(&level);
    let mut previews = Vec::new();
    let mut commits = Vec::new();
    for index in (4..40).step_by(4) {
        let road =
            document.shapes_in_order().iter().find(|shape| shape.kind == Kind::Road).context("there is no road")?;
        let mut reshape = Reshape { target: road.id, points: road.points.clone() };
        for _ in 0..STEPS_A_DRAG {
            reshape.points[index].at.y += 1.0;
            timed(&mut previews, || document.preview(&Command::new(reshape.clone())))?;
        }
        timed(&mut commits, || document.execute(&Command::new(reshape)))?;
        catch_up(&mut document);
    }
    println!("dragging a point of a 2 km road, a step: {}", summary(previews));
    println!("dragging a point of a 2 km road, the commit: {}", summary(commits));
    Ok(())
}

fn time_opening(mut level: Level, project: &Project) -> Result<()> {
    for index in 0..200 {
        let [x, z] = [index % 20 * 100 - 980, index / 20 * 100 - 480];
        let points = json!([[x, z], [x + 60, z + 8], [x + 70, z + 60], [x + 5, z + 70]]);
        let op = match index % 5 {
            0 => json!({"op": "add_road", "points": points}),
            1 => json!({"op": "add_river", "points": points}),
            2 => json!({"op": "add_line", "points": points, "types": "fence"}),
            _ => json!({"op": "add_area", "points": points, "types": "pine", "density": 8}),
        };
        script::run(&mut level, &op.to_string())?;
    }
    let mut document = loaded(&level);
    document.execute(&Command::new(BakeShapes(shape::in_order(&level).iter().map(|shape| shape.id).collect())))?;
    for (name, level) in [("200 shapes", &level), ("the same baked", document.level())] {
        save(project, level);
        let mut opening = Vec::new();
        let mut checking = Vec::new();
        for _ in 0..2 * RUNS {
            let mut opened = timed(&mut opening, || {
                let mut opened = Document::open(&project.map, None)?;
                while opened.is_loading_models() {
                    opened.catch_up();
                }
                anyhow::Ok(opened)
            })?;
            timed(&mut checking, || catch_up(&mut opened));
        }
        println!("opening {name}, {} objects: {}", level.map.object_count(), summary(opening));
        println!("    and checking it in the background: {}", summary(checking));
    }
    Ok(())
}
