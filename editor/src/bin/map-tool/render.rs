//! `map-tool render` draws a map into a PNG, and reports what the frame cost.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use editor_exchange::export::{Scope, picture};
use editor_exchange::relocate;
use editor_session::tools::CameraRig;
use engine_assets::LoadMode;
use engine_base::real_path::RealPath;
use engine_level::lighting::Lighting;
use engine_level::prelude::*;
use engine_level::scene::{Camera, Scene, bounds_to_frame};
use engine_level::{Level, store};
use engine_map::ZoneId;
use engine_map::look::Environment;
use engine_render::{Content, Gpu, Quality, Renderer, Target, View, ViewMode};
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageFormat};
use serde_json::json;

use crate::shared::arguments::{coordinates, distance, seconds, size};
use crate::shared::level::{open, warn_of_files, zone_numbered};
use crate::shared::output::{Outcome, print_json};

const WARM_UP_FRAMES: u32 = 2;

#[derive(clap::Args)]
pub struct Arguments {
    /// The map to draw
    map: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// Frame this zone, instead of the first location
    #[arg(long, value_name = "N")]
    zone: Option<u32>,
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = coordinates::<3>, allow_hyphen_values = true, requires = "target")]
    eye: Option<[f64; 3]>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = coordinates::<3>, allow_hyphen_values = true, requires = "eye")]
    target: Option<[f64; 3]>,
    /// Draw the whole world, or the zone, from straight above and with no perspective
    #[arg(long, conflicts_with_all = ["eye", "far", "frames"])]
    top: bool,
    /// The distance at which fog hides everything
    #[arg(long, value_name = "F", value_parser = distance)]
    far: Option<f64>,
    /// The picture's width and height
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    size: [u32; 2],
    /// `low` has no shadows, anti-aliasing, ambient occlusion or bloom
    #[arg(long, value_parser = ["low", "high"], default_value = "high")]
    quality: String,
    /// Draw everything in full, however far away
    #[arg(long)]
    no_lod: bool,
    /// Time this many frames after warming up
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// What to show of the scene
    #[arg(long, value_name = "MODE", value_parser = ViewMode::ALL.map(|(_, name)| name), default_value = "lit", conflicts_with = "top")]
    view: String,
    /// Draw it at this hour, from 0 to 24, instead of the location's own
    #[arg(long, value_name = "H", value_parser = hour, conflicts_with = "top")]
    hour: Option<f64>,
    /// How long the game has run: for clips, wind, water, and a day that runs
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "0")]
    time: f64,
}

impl Arguments {
    fn quality(&self) -> Quality {
        if self.quality == "low" { Quality::Low } else { Quality::High }
    }

    fn mode(&self) -> ViewMode {
        ViewMode::ALL.into_iter().find(|(_, name)| *name == self.view).map_or(ViewMode::Lit, |(mode, _)| mode)
    }
}

fn hour(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|hour| (0.0..=24.0).contains(hour)).ok_or("expected a number from 0 to 24")
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let level = open(&arguments.map, root)?;
    check_output(arguments, &level)?;
    let zone = arguments.zone.map(|number| zone_numbered(&level, &arguments.map, number)).transpose()?;
    let draw = if arguments.top { draw_from_above } else { draw_in_perspective };
    let drawn = draw(arguments, &level, zone);
    warn_of_files(&level, &arguments.map);
    drawn.map(|()| Outcome::AllWell)
}

/// Refuses to write over one of the map's own files, or under the extension of another format.
fn check_output(Arguments { map, output, .. }: &Arguments, level: &Level) -> Result<()> {
    ensure!(!output.is_same_file(map), "the picture would overwrite the map {}", map.display());
    let is_needed = output.real_path().is_ok_and(|output| relocate::files_used(level).contains(&output));
    ensure!(!is_needed, "the picture would overwrite {}, which the map needs", output.display());
    let named_format = ImageFormat::from_path(output).unwrap_or(ImageFormat::Png);
    ensure!(named_format == ImageFormat::Png, "the picture is a PNG, so it cannot be named {}", output.display());
    Ok(())
}

fn draw_from_above(arguments: &Arguments, level: &Level, zone: Option<ZoneId>) -> Result<()> {
    let scope = match zone {
        Some(zone) => Scope::Zones(vec![zone]),
        None => Scope::World,
    };
    let (image, area) = picture::draw(level, &scope, arguments.size, arguments.quality())?;
    save_png(&arguments.output, image.into())?;
    print_json(&json!({"min": area.min.to_array(), "max": area.max.to_array()}))
}

/// Draws one frame or several, and reports the one that took the median time.
fn draw_in_perspective(arguments: &Arguments, level: &Level, zone: Option<ZoneId>) -> Result<()> {
    // Only framing needs to know how high every zone is, which in a large land is much to read.
    let is_rough = arguments.eye.is_some() && !level.has_small_land();
    let scene = if is_rough { Scene::with_rough_bounds(level) } else { Scene::of(level) };
    let view = view(arguments, level, &scene, zone)?;
    let gpu = Gpu::headless()?;
    let target = Target::new(&gpu, arguments.size, arguments.quality())?;
    let mut renderer = gpu.guarded(|| Renderer::new(gpu.clone()))?;
    let placed: Vec<_> = scene.placed().collect();
    let lighting = lighting(arguments, level, &scene, &view, zone);
    let content = Content { placed: &placed, lighting: Some(&lighting), ..Content::default() };
    let warm_up = if arguments.frames.is_some() { WARM_UP_FRAMES } else { 0 };
    let mut frames = Vec::new();
    for _ in 0..arguments.frames.unwrap_or(1).saturating_add(warm_up) {
        let start = Instant::now();
        let stats = renderer.try_draw(&target, &view, content)?;
        gpu.finish()?;
        frames.push((start.elapsed(), stats));
    }
    let timed = &mut frames[warm_up as usize..];
    timed.sort_by_key(|(time, _)| *time);
    let (time, stats) = timed[timed.len() / 2];

    save_png(&arguments.output, DynamicImage::from(target.read(&gpu)?).into_rgb8().into())?;
    print_json(&json!({
        "frame_ms": time.as_micros() as f64 / 1000.0,
        "draw_calls": stats.draw_calls,
        "instances": stats.instances,
        "triangles": stats.triangles,
        "lamps": stats.lamps,
        "lamp_shadows": stats.lamp_shadows,
        "driver": gpu.info.name,
    }))
}

/// The lighting of the location that was asked for, or else of the one that the camera is in or looks at.
fn lighting(arguments: &Arguments, level: &Level, scene: &Scene, view: &View, zone: Option<ZoneId>) -> Lighting {
    let locations = level.map.locations().all();
    let location = match (zone, arguments.target) {
        (Some(zone), _) => level.map.location_of(zone),
        (None, Some(target)) => {
            scene.location_seen(level, view.camera.eye, target.into(), None).map(|index| &locations[index])
        }
        (None, None) => locations.first(),
    };
    let environment = location.map(|location| Environment::of(&level.map, location)).unwrap_or_default();
    let hour = arguments.hour.unwrap_or(environment.hour_after(arguments.time));
    Lighting::of(level, &environment, hour, LoadMode::Wait)
}

fn save_png(path: &Path, picture: DynamicImage) -> Result<()> {
    store::replace_file(path, |out| picture.write_with_encoder(PngEncoder::new(out)).map_err(std::io::Error::other))
        .with_context(|| format!("cannot save {}", path.display()))
}

/// The view from `--eye`, or else one that frames the zone or the first location.
fn view(arguments: &Arguments, level: &Level, scene: &Scene, zone: Option<ZoneId>) -> Result<View> {
    let mut rig = CameraRig::default();
    if let (Some(eye), Some(target)) = (arguments.eye, arguments.target) {
        ensure!(eye != target, "--eye and --target are the same point");
        rig.look_from(eye.into(), target.into());
    } else {
        let zones = match zone.and_then(|zone| level.map.zone_index(zone)) {
            Some(index) => index..index + 1,
            None => level.map.locations().all().first().map(|location| location.zones()).unwrap_or_default(),
        };
        let bounds = bounds_to_frame(scene.zones()[zones].iter().flat_map(|zone| zone.placed()));
        let [width, height] = arguments.size.map(f64::from);
        rig.frame(&bounds, width / height);
        rig.arrive();
    }
    let view = rig.view();
    Ok(View {
        camera: Camera { far: arguments.far.unwrap_or(view.camera.far), ..view.camera },
        time: arguments.time,
        mode: arguments.mode(),
        lod: !arguments.no_lod,
        ..view
    })
}
