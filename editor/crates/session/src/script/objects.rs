//! The ops that add objects, and those that act on objects that are there.

use std::sync::Arc;

use editor_edit::commands::{About, Command, Edge, Fragment, Landing, Motion, NewObject, Survey, middle_of, tidy};
use editor_edit::prefabs;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::number::{self, DecimalMark};
use engine_map::{Change, Declaration, Map, MeshKind, Name, ObjectId, Zone};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use serde::Deserialize;
use serde_json::Value;

use super::{Json, Run, listed, numbered, read};

pub const NEW: &[&str] = &["add", "paste", "repeat"];
pub const EXISTING: &[&str] = &[
    "set",
    "translate",
    "slide",
    "turn",
    "scale",
    "drop",
    "align_to_slope",
    "align",
    "distribute",
    "duplicate",
    "replace",
    "reorder",
    "remove",
];

/// A `null` leaves that axis alone.
type Vector = [Option<f64>; 3];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Axis {
    X,
    Y,
    Z,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum New {
    Add {
        zone: Option<u32>,
        at: Option<[f64; 2]>,
        #[serde(rename = "type")]
        type_name: String,
        model: Option<String>,
        #[serde(default)]
        animated: bool,
        pos: Option<Vector>,
        rotate: Option<Vector>,
        scale: Option<Vector>,
        properties: Option<Json>,
    },
    Paste {
        zone: u32,
        text: Option<String>,
        prefab: Option<String>,
        pos: Option<[f64; 3]>,
        yaw: Option<f64>,
        scale: Option<f64>,
    },
    Repeat {
        count: Option<usize>,
    },
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Existing {
    Set {
        pos: Option<Vector>,
        rotate: Option<Vector>,
        scale: Option<Vector>,
        properties: Option<Json>,
    },
    Translate {
        by: [f64; 3],
        #[serde(default)]
        local: bool,
    },
    Slide {
        by: [f64; 2],
    },
    Turn {
        by: f64,
        axis: Option<Axis>,
        #[serde(default)]
        each: bool,
    },
    Scale {
        by: [f64; 3],
        #[serde(default)]
        each: bool,
    },
    Drop {},
    AlignToSlope {},
    Align {
        axis: Axis,
        to: Edge,
    },
    Distribute {
        axis: Option<Axis>,
    },
    Duplicate {
        by: Option<[f64; 3]>,
    },
    Replace {
        #[serde(rename = "type")]
        type_name: String,
    },
    Reorder {
        after: usize,
    },
    Remove {},
}

pub fn new(run: &Run<'_>, json: Json) -> Result<Command, String> {
    let map = &run.level.map;
    Ok(match read(json)? {
        New::Add { zone, at, type_name, model, animated, pos, rotate, scale, properties } => {
            let (type_name, kind) =
                (Name::new(&type_name), if animated { MeshKind::Animated } else { MeshKind::Static });
            let (zone, pos) = match (zone, at, pos) {
                (Some(zone), None, pos) => (numbered(map, zone)?, pos),
                (None, Some(at), None) => on_the_ground(&run.level, at.into())?,
                _ => return Err("add needs either `zone`, with or without `pos`, or else `at`".to_owned()),
            };
            let usual = run.level.project.object_type(&type_name).and_then(|listed| listed.scale);
            let scale = Some(scale.unwrap_or_default().map(|factor| factor.or(usual)));
            Command::Add(Box::new(NewObject {
                zone: zone.id(),
                values: change([pos, rotate, scale], properties)?,
                model: model.map(|path| Declaration { kind, name: type_name.clone(), path }),
                type_name,
            }))
        }
        New::Paste { zone, text, prefab, pos, yaw, scale } => {
            let fragment = match (text, prefab) {
                (Some(text), None) => Arc::new(Fragment::parse(&text).map_err(|cause| format!("in `text`, {cause}"))?),
                (None, Some(name)) => prefabs::named(run.level.assets.root(), &name)?,
                _ => return Err("paste needs either `text` or `prefab`".to_owned()),
            };
            if pos.is_none() && yaw.or(scale).is_some() {
                return Err("`yaw` and `scale` need `pos`".to_owned());
            }
            if scale.is_some_and(|scale| scale <= 0.0) {
                return Err("`scale` must be more than 0".to_owned());
            }
            let (yaw, scale) = (yaw.unwrap_or(0.0), scale.unwrap_or(1.0));
            let landing = pos.map(|pos| Landing { pos: pos.into(), follows_ground: true, yaw, scale });
            Command::Paste { fragment, zone: numbered(map, zone)?.id(), landing }
        }
        New::Repeat { count } => Command::Repeat { pairs: run.steps.pairs().clone(), count: count.unwrap_or(1) },
    })
}

fn on_the_ground(level: &Level, at: DVec2) -> Result<(&Zone, Option<Vector>), String> {
    let zone = level.likely_zone_at(at).ok_or("`at` does not lie on a zone")?;
    let pos = (at - zone.centre().xz()).extend(0.0).xzy();
    let height = Survey::new(level).height(zone, pos).map_err(|unknown| unknown.to_string())?;
    let height = height.ok_or("there is no ground at `at`")?;
    Ok((zone, Some(pos.with_y(tidy(height)).to_array().map(Some))))
}

pub fn existing(map: &Map, mut json: Json) -> Result<Command, String> {
    let targets = take_targets(map, &mut json)?;
    let objects = map.objects(targets.iter().copied());
    let about =
        |each, own| if each || objects.len() == 1 { own } else { About::Point(middle_of(&objects), DQuat::IDENTITY) };
    let motion = match read(json)? {
        Existing::Translate { by, local } => Motion::Move { by: by.into(), own_axes: local },
        Existing::Slide { by } => Motion::Slide(by.into()),
        Existing::Turn { by, axis, each } => {
            let axis = DVec3::AXES[axis.unwrap_or(Axis::Y) as usize];
            Motion::Turn { axis, radians: by, about: about(each, About::EachWithWorldAxes) }
        }
        Existing::Scale { by, .. } if by.iter().any(|factor| *factor <= 0.0) => {
            return Err("the factors of `by` must be more than 0: `set` can mirror an object".to_owned());
        }
        Existing::Scale { by, each } => Motion::Scale { by: by.into(), about: about(each, About::EachWithOwnAxes) },
        Existing::Drop {} => Motion::DropToGround,
        Existing::AlignToSlope {} => Motion::AlignToSlope,
        Existing::Align { axis, to } => Motion::Align { axis: axis as usize, to },
        Existing::Distribute { axis } => Motion::Distribute { axis: axis.map(|axis| axis as usize) },
        Existing::Set { pos, rotate, scale, properties } => {
            let change = change([pos, rotate, scale], properties)?;
            return Ok(Command::Set(targets.into_iter().map(|id| (id, change.clone())).collect()));
        }
        Existing::Duplicate { by } => {
            return Ok(Command::Duplicate(targets, Motion::by(by.unwrap_or_default().into())));
        }
        Existing::Replace { type_name } => {
            return Ok(Command::Replace { targets, type_name: Name::new(&type_name), model: None });
        }
        Existing::Reorder { after } => {
            let zone = objects.first().and_then(|object| object.zone().number()).unwrap_or_default();
            return Ok(Command::Reorder { after: listed(map, zone, after)?, targets });
        }
        Existing::Remove {} => return Ok(Command::Remove(targets)),
    };
    Ok(Command::Arrange(targets, motion))
}

/// `zone` with one `index` or a list of them, or else `objects`, a list of zones and indices.
fn take_targets(map: &Map, json: &mut Json) -> Result<Vec<ObjectId>, String> {
    let field = |name: &'static str| move |error| format!("`{name}`: {error}");
    let places: Vec<(u32, usize)> = match ["zone", "index", "objects"].map(|key| json.remove(key)) {
        [Some(zone), Some(index), None] => {
            let zone = read(zone).map_err(field("zone"))?;
            let indices: Vec<_> =
                read(if index.is_array() { index } else { vec![index].into() }).map_err(field("index"))?;
            indices.into_iter().map(|index| (zone, index)).collect()
        }
        [None, None, Some(objects)] => read(objects).map_err(field("objects"))?,
        _ => Vec::new(),
    };
    if places.is_empty() {
        return Err("the line needs `zone` and `index`, or else `objects`".to_owned());
    }
    places.into_iter().map(|(zone, index)| listed(map, zone, index)).collect()
}

fn change(vectors: [Option<Vector>; 3], properties: Option<Json>) -> Result<Change, String> {
    let [pos, rotate, scale] = vectors.map(Option::unwrap_or_default);
    let property = |(name, value): (String, Value)| {
        let text = |value: Value| match value {
            Value::String(text) => Ok(text),
            Value::Bool(flag) => Ok(flag.to_string()),
            Value::Number(it) => Ok(it
                .as_f64()
                .filter(|_| it.is_f64())
                .map_or(it.to_string(), |it| number::write(it, DecimalMark::Point))),
            _ => Err(format!("the values of `{name}` must be strings or numbers")),
        };
        let values = match value {
            Value::Null => None,
            Value::Array(values) => Some(values.into_iter().map(text).collect::<Result<_, _>>()?),
            single => Some(vec![text(single)?]),
        };
        Ok((name, values))
    };
    let properties = properties.into_iter().flatten().map(property).collect::<Result<_, String>>()?;
    Ok(Change { pos, rotate, scale, properties })
}
