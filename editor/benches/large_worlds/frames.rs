//! Whole frames at 1280 x 720, and what levels of detail cost the picture.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use editor_testing::pictures::share_wrong;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Camera, Placed, Scene, bounds_of};
use engine_level::store;
use engine_render::{Content, Gpu, Quality, Renderer, Target, View};
use glam::DVec3;
use image::RgbaImage;

use crate::Godot;
use crate::programs::{NEAR_VIEW, tool};
use crate::report::{Cell, heading, median, row, time};
use crate::worlds::{COLUMNS, MILLION, Worlds};

/// With no `--eye`, the first location is framed, and that is the whole world.
const WHOLE_VIEW: [&str; 2] = ["--quality", "low"];
const MOST_WRONG: f64 = 0.05;

pub fn run(worlds: &Worlds, godot: Option<Godot>) -> Result<()> {
    let gpu = Gpu::headless()?;
    println!("\nFrames are drawn by {}.", gpu.info.name);
    heading(&COLUMNS);
    for (work, objects, view, most) in [
        ("a frame of 100,000", 100_000, &NEAR_VIEW[..], 0.5),
        ("the same frame at a million", MILLION, &NEAR_VIEW[..], 0.6),
        ("the whole world in view", MILLION, &WHOLE_VIEW[..], 1.5),
    ] {
        let sparse =
            (0..5).map(|_| frame_time(worlds, &worlds.map(objects, 1000)?, view, 60)).collect::<Result<_>>()?;
        let crowded = frame_time(worlds, &worlds.map(objects, 100_000)?, view, 9)?;
        let cells = [Cell::relative(median(sparse), time, godot.map(|it| it.frame), most), Cell(time(crowded), None)];
        row(&[work, &format!("{most}x Godot's frame")], cells);
    }
    compare_pictures(&worlds.map(MILLION, 1000)?, gpu)
}

fn frame_time(worlds: &Worlds, map: &Path, view: &[&str], frames: u32) -> Result<f64> {
    let output = tool(&[&"render", &map, &"-o", &worlds.scratch("frame.png"), &"--frames", &frames.to_string()])
        .args(view)
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    Ok(report["frame_ms"].as_f64().context("no frame_ms")? / 1e3)
}

fn compare_pictures(map: &Path, gpu: Gpu) -> Result<()> {
    let all: Vec<_> = Scene::of(&store::open(map, None)?).placed().collect();
    let (target, mut renderer) = (Target::new(&gpu, [1280, 720], Quality::Low)?, Renderer::new(gpu.clone()));
    let mut draw = |camera, placed: &[Placed], lod| -> Result<(RgbaImage, usize)> {
        let stats =
            renderer.draw(&target, &View { lod, ..View::new(camera) }, Content { placed, ..Content::default() });
        Ok((target.read(&gpu)?, stats.triangles))
    };
    let near = |step: u32| {
        let eye = DVec3::new(0.0, 20.0, -7.0 * f64::from(step));
        Camera { far: 600.0, ..Camera::looking_at(eye, eye + DVec3::NEG_Z) }
    };
    let (world, grounds) = (bounds_of(all.iter().cloned()), within(&all, DVec3::ZERO, 0.0));
    let above = Camera {
        far: 1e6,
        ..Camera::looking_at(world.centre() + DVec3::new(0.0, 1.0, -1.0) * world.radius(), world.centre())
    };
    let triangles = draw(near(0), &all, true)?.1;
    let mut wrong = |camera, placed: &[Placed], lod| {
        anyhow::Ok(share_wrong(
            &draw(camera, placed, lod)?.0,
            &draw(camera, &all, false)?.0,
            &draw(camera, &grounds, false)?.0,
        ))
    };
    let flight = (1..=30).map(|step| wrong(near(step), &all, true)).collect::<Result<Vec<_>>>()?;
    // The objects in view grow with the square of the distance.
    let dropping = within(&all, near(0).eye, 600.0 * (triangles as f64 / 445_000.0).sqrt());
    let rows = [
        ("that frame", wrong(near(0), &all, true)?, true),
        ("the worst of 30 frames of a flight", flight.into_iter().fold(0.0, f64::max), true),
        ("the whole world", wrong(above, &all, true)?, true),
        (
            "that frame with as many triangles, by dropping far objects instead",
            wrong(near(0), &dropping, false)?,
            false,
        ),
    ];
    heading(&["Picture", "Wrong pixels, of which 5% are allowed"]);
    for (picture, share, should_pass) in rows {
        row(&[picture], [Cell(format!("{:.2}%", share * 100.0), Some((share <= MOST_WRONG) == should_pass))]);
    }
    Ok(())
}

/// The ground, and the objects that are no farther from the eye than this.
fn within(all: &[Placed], eye: DVec3, distance: f64) -> Vec<Placed> {
    let cut = |placed: &Placed| {
        let Batch { shapes, instances, ground: None, .. } = &*placed.batch else { return placed.clone() };
        let place =
            |it: &engine_level::scene::Instance| placed.matrix.transform_point3(it.matrix.translation.as_dvec3());
        let near = instances.iter().filter(|it| place(it).distance(eye) < distance).copied().collect();
        Placed { batch: Arc::new(Batch::new(shapes.clone(), near)), ..*placed }
    };
    all.iter().map(cut).collect()
}
