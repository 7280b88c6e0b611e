//! Whole frames at 1280 x 720, and what levels of detail cost the picture.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use editor_testing::pictures::share_wrong;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Camera, Instance, Placed, Scene, bounds_of};
use engine_level::store;
use engine_render::{Content, Gpu, Quality, Renderer, Target, View};
use glam::DVec3;
use image::RgbaImage;

use crate::godot::Godot;
use crate::programs::{NEAR_VIEW, tool};
use crate::report::{Cell, heading, median, row, time};
use crate::worlds::{COLUMNS, MILLION, Worlds};

/// With no `--eye`, the first location is framed, and that is the whole world.
const WHOLE_VIEW: [&str; 2] = ["--quality", "low"];
const MOST_WRONG: f64 = 0.05;

struct Case {
    name: &'static str,
    objects: usize,
    /// The arguments of `map-tool render` that choose the camera.
    view: &'static [&'static str],
    /// The target, as a multiple of Godot's frame.
    most: f64,
    /// The same for the crowded world.
    most_crowded: f64,
}

pub fn run(worlds: &Worlds, godot: Option<Godot>) -> Result<()> {
    let gpu = Gpu::headless()?;
    println!("\nFrames are drawn by {}.", gpu.info.name);
    heading(&COLUMNS);
    let cases = [
        Case { name: "a frame of 100,000", objects: 100_000, view: &NEAR_VIEW, most: 0.5, most_crowded: f64::INFINITY },
        Case { name: "the same frame at a million", objects: MILLION, view: &NEAR_VIEW, most: 0.6, most_crowded: 3.0 },
        Case {
            name: "the whole world in view",
            objects: MILLION,
            view: &WHOLE_VIEW,
            most: 1.5,
            most_crowded: f64::INFINITY,
        },
    ];
    for Case { name, objects, view, most, most_crowded } in cases {
        let sparse =
            (0..5).map(|_| frame_time(worlds, &worlds.map(objects, 1000)?, view, 60)).collect::<Result<_>>()?;
        let crowded = frame_time(worlds, &worlds.map(objects, 100_000)?, view, 9)?;
        let cell = |seconds, most| Cell::relative(seconds, time, godot.map(|godot| godot.frame), most);
        let in_a_crowd =
            if most_crowded.is_finite() { format!(", and {most_crowded}x in the crowd") } else { String::new() };
        row(
            &[name, &format!("{most}x Godot's frame{in_a_crowd}")],
            [cell(median(sparse), most), cell(crowded, most_crowded)],
        );
    }
    compare_pictures(&worlds.map(MILLION, 1000)?, gpu)?;
    let wrong = wrong_in_crowd(worlds)?;
    row(
        &["that frame among 100,000 a zone"],
        [Cell { text: format!("{:.2}%", wrong * 100.0), is_missed: wrong > MOST_WRONG }],
    );
    Ok(())
}

/// The share of wrong pixels in the timed frame of the crowded world.
fn wrong_in_crowd(worlds: &Worlds) -> Result<f64> {
    let crowded = worlds.map(MILLION, 100_000)?;
    let gpu = Gpu::headless()?;
    let all: Vec<_> = Scene::of(&store::open(&crowded, None)?).placed().collect();
    let eye = DVec3::new(0.0, 20.0, 0.0);
    let view = View::new(Camera { far: 600.0, ..Camera::looking_at(eye, eye + DVec3::NEG_Z) });
    let target = Target::new(&gpu, [1280, 720], Quality::Low)?;
    let mut renderer = Renderer::new(gpu.clone());
    let mut draw = |placed: &[Placed], lod| {
        renderer.draw(&target, &View { lod, ..view }, Content { placed, ..Content::default() });
        target.read(&gpu)
    };
    Ok(share_wrong(&draw(&all, true)?, &draw(&all, false)?, &draw(&within(&all, eye, 0.0), false)?))
}

pub fn frame_time(worlds: &Worlds, map: &Path, view: &[&str], frames: u32) -> Result<f64> {
    let output = tool(&[&"render", &map, &"-o", &worlds.scratch("frame.png"), &"--frames", &frames.to_string()])
        .args(view)
        .output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    Ok(report["frame_ms"].as_f64().context("no frame_ms")? / 1e3)
}

/// Prints how far pictures with levels of detail are from those with none.
fn compare_pictures(map: &Path, gpu: Gpu) -> Result<()> {
    let all: Vec<_> = Scene::of(&store::open(map, None)?).placed().collect();
    let target = Target::new(&gpu, [1280, 720], Quality::Low)?;
    let mut renderer = Renderer::new(gpu.clone());
    let mut draw = |camera, placed: &[Placed], lod| -> Result<(RgbaImage, usize)> {
        let stats =
            renderer.draw(&target, &View { lod, ..View::new(camera) }, Content { placed, ..Content::default() });
        Ok((target.read(&gpu)?, stats.triangles))
    };
    let near = |step: u32| {
        let eye = DVec3::new(0.0, 20.0, -7.0 * f64::from(step));
        Camera { far: 600.0, ..Camera::looking_at(eye, eye + DVec3::NEG_Z) }
    };
    let world = bounds_of(all.iter().cloned());
    let grounds = within(&all, DVec3::ZERO, 0.0);
    let above = Camera {
        far: 1e6,
        ..Camera::looking_at(world.centre() + DVec3::new(0.0, 1.0, -1.0) * world.radius(), world.centre())
    };
    let (_, triangles) = draw(near(0), &all, true)?;
    let mut wrong = |camera, placed: &[Placed], lod| {
        let (picture, _) = draw(camera, placed, lod)?;
        let (full, _) = draw(camera, &all, false)?;
        let (bare, _) = draw(camera, &grounds, false)?;
        anyhow::Ok(share_wrong(&picture, &full, &bare))
    };
    let flight = (1..=30).map(|step| wrong(near(step), &all, true)).collect::<Result<Vec<_>>>()?;
    // The objects in view grow with the square of the distance.
    let dropping = within(&all, near(0).eye, 600.0 * (triangles as f64 / 445_000.0).sqrt());
    let with_lod = [
        ("that frame", wrong(near(0), &all, true)?),
        ("the worst of 30 frames of a flight", flight.into_iter().fold(0.0, f64::max)),
        ("the whole world", wrong(above, &all, true)?),
    ];
    let by_dropping = wrong(near(0), &dropping, false)?;
    heading(&["Picture", "Wrong pixels, of which 5% are allowed"]);
    let cell = |share: f64, should_pass: bool| Cell {
        text: format!("{:.2}%", share * 100.0),
        is_missed: (share <= MOST_WRONG) != should_pass,
    };
    for (picture, share) in with_lod {
        row(&[picture], [cell(share, true)]);
    }
    // This one must fail, or the measure would be too kind to mean anything.
    row(&["that frame with as many triangles, by dropping far objects instead"], [cell(by_dropping, false)]);
    Ok(())
}

/// The ground, and the objects that are no farther from the eye than this.
fn within(all: &[Placed], eye: DVec3, distance: f64) -> Vec<Placed> {
    let cut = |placed: &Placed| {
        let Batch { shapes, instances, ground: None, .. } = &*placed.batch else { return placed.clone() };
        let position = |instance: &Instance| placed.matrix.transform_point3(instance.matrix.translation.as_dvec3());
        let near = instances.iter().filter(|instance| position(instance).distance(eye) < distance).copied().collect();
        Placed { batch: Arc::new(Batch::new(shapes.clone(), near)), ..*placed }
    };
    all.iter().map(cut).collect()
}
