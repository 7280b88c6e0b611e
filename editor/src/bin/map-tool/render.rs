//! `map-tool render`

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use editor_exchange::export::{Scope, picture};
use editor_exchange::relocate;
use editor_session::tools::CameraRig;
use engine_base::real_path::RealPath;
use engine_level::prelude::*;
use engine_level::scene::{Camera, Scene, bounds_of};
use engine_level::{Level, store};
use engine_map::syntax::number;
use engine_render::{Content, Gpu, Quality, Renderer, Target, View};
use image::DynamicImage;
use image::codecs::png::PngEncoder;
use serde_json::json;

use super::{Outcome, coordinates, open, print_json, warn_of_files, zone_numbered};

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
    /// `low` has no shadows or anti-aliasing
    #[arg(long, value_parser = ["low", "high"], default_value = "high")]
    quality: String,
    /// Draw everything in full, however far away
    #[arg(long)]
    no_lod: bool,
    /// Time this many frames after warming up
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// How long animated objects have been playing
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "0")]
    time: f64,
}

fn distance(text: &str) -> Result<f64, &'static str> {
    number::parse(text).filter(|distance| *distance > 0.0).ok_or("expected a distance of more than 0")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    number::parse(text).ok_or("expected a number of seconds")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides: Option<Vec<u32>> =
        text.split(['x', 'X', '×']).map(|it| it.trim().parse().ok().filter(|side| *side > 0)).collect();
    sides.and_then(|sides| sides.try_into().ok()).ok_or("expected a width and a height, like 1280x720")
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let level = open(&arguments.map, root)?;
    let is_map = arguments.output.is_same_file(&arguments.map);
    ensure!(!is_map, "the picture would overwrite the map {}", arguments.map.display());
    let is_needed = arguments.output.real_path().is_ok_and(|output| relocate::files_used(&level).contains(&output));
    ensure!(!is_needed, "the picture would overwrite {}, which the map needs", arguments.output.display());
    let named_format = image::ImageFormat::from_path(&arguments.output).unwrap_or(image::ImageFormat::Png);
    ensure!(
        named_format == image::ImageFormat::Png,
        "the picture is a PNG, so it cannot be named {}",
        arguments.output.display()
    );
    let quality = if arguments.quality == "low" { Quality::Low } else { Quality::High };
    if arguments.top {
        let zone = arguments.zone.map(|number| zone_numbered(&level, &arguments.map, number)).transpose()?;
        warn_of_files(&level, &arguments.map);
        let (image, area) =
            picture::draw(&level, &zone.map_or(Scope::World, |it| Scope::Zones(vec![it])), arguments.size, quality)?;
        save(&arguments.output, image.into())?;
        return print_json(&json!({"min": area.min.to_array(), "max": area.max.to_array()})).map(|()| Outcome::AllWell);
    }
    let scene = Scene::of(&level);
    let view = view(arguments, &level, &scene)?;
    warn_of_files(&level, &arguments.map);
    let gpu = Gpu::headless()?;
    let target = Target::new(&gpu, arguments.size, quality)?;
    let (mut renderer, placed) = (gpu.guarded(|| Renderer::new(gpu.clone()))?, scene.placed().collect::<Vec<_>>());
    let mut frames = Vec::new();
    for _ in 0..arguments.frames.map_or(1, |frames| frames.saturating_add(WARM_UP_FRAMES)) {
        let start = Instant::now();
        let stats = renderer.try_draw(&target, &view, Content { placed: &placed, ..Content::default() })?;
        gpu.finish()?;
        frames.push((start.elapsed(), stats));
    }
    let timed = if arguments.frames.is_some() { &mut frames[WARM_UP_FRAMES as usize..] } else { &mut frames[..] };
    timed.sort_by_key(|(time, _)| *time);
    let (time, stats) = timed[timed.len() / 2];

    save(&arguments.output, DynamicImage::from(target.read(&gpu)?).into_rgb8().into())?;
    print_json(&json!({
        "frame_ms": time.as_micros() as f64 / 1000.0,
        "draw_calls": stats.draw_calls,
        "instances": stats.instances,
        "triangles": stats.triangles,
        "driver": gpu.info.name,
    }))?;
    Ok(Outcome::AllWell)
}

fn save(path: &Path, picture: DynamicImage) -> Result<()> {
    store::replace_file(path, |out| picture.write_with_encoder(PngEncoder::new(out)).map_err(std::io::Error::other))
        .with_context(|| format!("cannot save {}", path.display()))
}

fn view(arguments: &Arguments, level: &Level, scene: &Scene) -> Result<View> {
    let zone = arguments.zone.map(|number| zone_numbered(level, &arguments.map, number)).transpose()?;
    let mut rig = CameraRig::default();
    if let Some((eye, target)) = arguments.eye.zip(arguments.target) {
        ensure!(eye != target, "--eye and --target are the same point");
        rig.look_from(eye.into(), target.into());
    } else {
        let first_location = level.map.locations().all().first().map(|location| location.zones());
        let zones = zone.and_then(|zone| level.map.zone_index(zone)).map(|index| index..index + 1).or(first_location);
        let bounds = bounds_of(scene.zones()[zones.unwrap_or_default()].iter().flat_map(|zone| zone.placed()));
        rig.frame(&bounds, f64::from(arguments.size[0]) / f64::from(arguments.size[1]));
        rig.arrive();
    }
    let view = rig.view();
    Ok(View {
        camera: Camera { far: arguments.far.unwrap_or(view.camera.far), ..view.camera },
        time: arguments.time,
        lod: !arguments.no_lod,
        ..view
    })
}
