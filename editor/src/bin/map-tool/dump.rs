//! `map-tool dump` prints a map as JSON.

use std::path::{Path, PathBuf};

use anyhow::Result;
use editor_app::program::say;
use editor_edit::wording::counted;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::properties::{LIM_TEX, NEIGHBORS};
use engine_map::{Declaration, Object, Zone};
use glam::DMat4;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::shared::level::open;
use crate::shared::output::{Outcome, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    /// The map to print
    map: PathBuf,
}

/// A list that is written as it is made, so that a huge map is never held as JSON.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct MapData<Z> {
    zones: Z,
}

#[derive(Serialize)]
struct ZoneData<'a, O> {
    number: Option<u32>,
    location: usize,
    neighbors: [i64; 4],
    lim_tex: Option<&'a str>,
    meshes: Vec<Value>,
    objects: O,
}

#[derive(Serialize)]
struct ObjectData<'a> {
    r#type: &'a str,
    pos: [f64; 3],
    rotate: [f64; 3],
    scale: [f64; 3],
    properties: serde_json::Map<String, Value>,
    world: [f64; 16],
}

pub fn run(arguments: &Arguments, root: Option<&Path>) -> Result<Outcome> {
    let level = open(&arguments.map, root)?;
    let zones = || level.map.zones().iter().enumerate().map(|(index, zone)| zone_data(&level, index, zone));
    print_json(&MapData { zones: Streamed(zones) })?;
    let damaged = level.map.damage().count();
    if damaged > 0 {
        let map = arguments.map.display();
        let places = counted(damaged, "place");
        say(format_args!("{map}: the text was not understood in {places}; `map-tool check` says where"));
    }
    Ok(Outcome::well_if(damaged == 0))
}

fn zone_data<'a>(level: &'a Level, index: usize, zone: &'a Zone) -> impl Serialize + 'a {
    let mesh = |Declaration { kind, name, path }: &Declaration| json!({"kind": kind.keyword(), "name": name.as_str(), "path": path});
    ZoneData {
        number: zone.number(),
        location: level.map.locations().index_of_zone(index),
        neighbors: zone.terrain().map_or([-1; 4], |terrain| terrain.neighbors),
        lim_tex: zone.terrain().and_then(|terrain| terrain.lim_tex.as_deref()),
        meshes: zone.declarations().iter().map(mesh).collect(),
        objects: Streamed(move || zone.objects().map(move |object| object_data(level, &object))),
    }
}

fn object_data<'a>(level: &Level, object: &Object<'a>) -> ObjectData<'a> {
    let transform = object.transform();
    // The zone has fields of its own for these two.
    let is_zones = |name: &str| same_word(name, NEIGHBORS) || same_word(name, LIM_TEX);
    let others = object.properties().into_iter().filter(|property| !is_zones(&property.name));
    ObjectData {
        r#type: object.type_name().as_str(),
        pos: transform.pos.into(),
        rotate: transform.rotate.into(),
        scale: transform.scale.into(),
        properties: others.map(|property| (property.name, property.values.into())).collect(),
        world: DMat4::from(object.world_transform().matrix(level.project.rotation_order)).to_cols_array(),
    }
}
