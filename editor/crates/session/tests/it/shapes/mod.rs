//! Roads, rivers, lakes, areas and lines.

mod bad_input;
mod keeping;
mod kinds;
mod random;
mod teams;

use engine_level::Level;
use glam::DVec3;
use serde_json::{Value, json};

/// The zone and the index of the object of a type that is nearest to a point, as a script names it.
fn nearest(level: &Level, name: &str, [x, z]: [f64; 2]) -> Value {
    let objects =
        level.map.zones().iter().flat_map(|zone| zone.objects()).filter(|object| object.type_name().as_str() == name);
    let distance =
        |object: &engine_map::Object<'_>| object.world_transform().pos.with_y(0.0).distance(DVec3::new(x, 0.0, z));
    let found = objects.min_by(|left, right| distance(left).total_cmp(&distance(right))).unwrap();
    json!([[found.zone().number(), found.index()]])
}
