//! The ops that shape, limit and paint the ground, and those that export it.

use std::path::PathBuf;
use std::sync::Arc;

use editor_edit::commands::land::{Effect, Stroke, heightmap};
use editor_edit::commands::scatter::curve_through;
use editor_edit::commands::{Brush, Command, LandEdit, Trail};
use editor_exchange::export::Export;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ZoneId;
use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

use super::zones::SideName;
use super::{Json, Run, numbered, read, take};

pub const STROKES: &[&str] =
    &["raise", "lower", "smooth", "flatten", "ramp", "noise", "block", "free", "paint", "unpaint"];
pub const OPS: &[&str] =
    &["block_slopes", "height_range", "stitch", "bake", "make_sculptable", "import_heightmap", "add_grid"];
pub const EXPORTS: &[&str] = &["export_heightmap", "export_2008"];

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum StrokeOp {
    Raise { by: Option<f64> },
    Lower { by: Option<f64> },
    Smooth {},
    Flatten { height: Option<f64> },
    Ramp { heights: Option<Vec<f64>> },
    Noise { seed: Option<u64>, scale: Option<f64> },
    Block {},
    Free {},
    Paint { texture: String },
    Unpaint {},
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Op {
    BlockSlopes {
        degrees: f64,
        #[serde(default)]
        free_the_rest: bool,
    },
    HeightRange {
        range: [f64; 2],
    },
    Stitch {
        side: SideName,
    },
    Bake {},
    MakeSculptable {},
    ImportHeightmap {
        file: PathBuf,
        range: Option<[f64; 2]>,
    },
}

#[derive(Deserialize)]
#[serde(tag = "op", deny_unknown_fields)]
enum ExportOp {
    #[serde(rename = "export_heightmap")]
    Heightmap { file: PathBuf, range: Option<[f64; 2]> },
    #[serde(rename = "export_2008")]
    OldFormat { file: PathBuf },
}

pub fn stroke(level: &Level, mut json: Json) -> Result<Command, String> {
    let given = json.get("points").and_then(Value::as_array).map_or(0, Vec::len);
    let trail = take_trail(level, &mut json)?;
    // A curve has more points than were given, evenly between them.
    let spread = |heights: Vec<f64>| {
        let steps = trail.points.len().saturating_sub(1) / given.saturating_sub(1).max(1);
        let between = heights
            .windows(2)
            .flat_map(|ends| (1..=steps).map(move |step| ends[0] + (ends[1] - ends[0]) * step as f64 / steps as f64));
        heights.first().copied().into_iter().chain(between).collect()
    };
    let effect = match read(json)? {
        StrokeOp::Raise { by } => Effect::Raise(by),
        StrokeOp::Lower { by } => Effect::Lower(by),
        StrokeOp::Smooth {} => Effect::Smooth,
        StrokeOp::Flatten { height } => Effect::Flatten(height),
        StrokeOp::Ramp { heights } => Effect::Ramp(heights.map(spread)),
        StrokeOp::Noise { seed, scale } => Effect::Noise { seed: seed.unwrap_or(1), scale, sign: 1.0 },
        StrokeOp::Block {} => Effect::Block,
        StrokeOp::Free {} => Effect::Free,
        StrokeOp::Paint { texture } => Effect::Paint(level.project.ground_channel(&texture)?),
        StrokeOp::Unpaint {} => Effect::Unpaint,
    };
    Ok(Command::Land(LandEdit::Stroke(Stroke { trail, effect })))
}

pub fn edit(run: &Run<'_>, mut json: Json) -> Result<LandEdit, String> {
    if json.get("op").is_some_and(|op| op == "add_grid") {
        json.remove("op");
        return read(json).map(LandEdit::AddGrid);
    }
    let (level, zones) = (&run.level, take_zones(&run.level, &mut json)?);
    let only =
        || if let [zone] = zones[..] { Ok(zone) } else { Err("`zone` must be one number for this op".to_owned()) };
    Ok(match read(json)? {
        Op::BlockSlopes { degrees, free_the_rest } => {
            LandEdit::BlockSlopes { zones, degrees, frees_the_rest: free_the_rest }
        }
        Op::HeightRange { range } => LandEdit::HeightRange(zones.into_iter().map(|zone| (zone, range)).collect()),
        Op::Stitch { side } => {
            let (zone, side) = (only()?, side.into());
            let beyond = level.map.zone(zone).and_then(|zone| level.map.neighbor(zone, side));
            LandEdit::Stitch { zone, side, to: beyond.ok_or("that side is not linked to a zone")?.id() }
        }
        Op::Bake {} => LandEdit::Bake(only()?),
        Op::MakeSculptable {} => LandEdit::Convert(only()?),
        Op::ImportHeightmap { file, range } => {
            let heightmap = heightmap::read(&run.files.folder.join(file))?;
            let range = range.or(heightmap.range).unwrap_or_else(|| heightmap::usual_range(level, &zones));
            LandEdit::Import { image: Arc::new(heightmap.image), range, zones }
        }
    })
}

pub fn export(run: &mut Run<'_>, mut json: Json) -> Result<(), String> {
    let has_zones = json.get("op").is_some_and(|op| op == "export_heightmap");
    let zones = if has_zones { take_zones(&run.level, &mut json)? } else { Vec::new() };
    let (export, file) = match read(json)? {
        ExportOp::Heightmap { file, range } => (
            Export::Heightmap { range: range.unwrap_or_else(|| heightmap::usual_range(&run.level, &zones)), zones },
            file,
        ),
        ExportOp::OldFormat { file } => (Export::OldFormat, file),
    };
    let exported = export
        .prepare(&run.level, run.files.map, &run.files.folder.join(file))
        .map_err(|error| format!("{error:#}"))?;
    run.warnings.extend(exported.losses.iter().map(|loss| format!("not carried over: {loss}")));
    run.exports.push(exported);
    Ok(())
}

/// `zone`, as one number or a list of them.
pub fn take_zones(level: &Level, json: &mut Json) -> Result<Vec<ZoneId>, String> {
    let given: Value = take(json, "zone")?.ok_or("the line needs `zone`: a number, or a list of them")?;
    let numbers: Vec<u32> =
        read(if given.is_array() { given } else { vec![given].into() }).map_err(|error| format!("`zone`: {error}"))?;
    numbers.into_iter().map(|number| numbered(&level.map, number).map(|zone| zone.id())).collect()
}

/// `points` in the world, and the zone that decides their location: `zone`, or else the first under one of them.
pub fn take_points(level: &Level, json: &mut Json) -> Result<(ZoneId, Vec<DVec2>), String> {
    let points: Vec<[f64; 2]> =
        take(json, "points")?.ok_or("the line needs `points`, each an X and a Z in the world")?;
    let points: Vec<_> = points.into_iter().map(DVec2::from).collect();
    let zone = match take(json, "zone")? {
        Some(number) => numbered(&level.map, number)?,
        None => {
            points.iter().find_map(|point| level.likely_zone_at(*point)).ok_or("none of the `points` lies on a zone")?
        }
    };
    Ok((zone.id(), points))
}

pub fn take_trail(level: &Level, json: &mut Json) -> Result<Trail, String> {
    let (zone, points) = take_points(level, json)?;
    let brush = Brush {
        radius: take(json, "radius")?.ok_or("the line needs the brush's `radius`")?,
        strength: take(json, "strength")?.unwrap_or(1.0),
        falloff: take(json, "falloff")?.unwrap_or(Brush::default().falloff),
    };
    Ok(Trail { zone, brush, points: if take(json, "curved")? == Some(true) { curve_through(&points) } else { points } })
}
