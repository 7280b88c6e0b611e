//! The text of a map.

use glam::Vec3;

#[derive(Clone, Copy)]
pub struct Thing {
    pub type_name: &'static str,
    /// In the world.
    pub at: Vec3,
    pub yaw: f32,
}

pub struct Zone {
    pub comment: &'static str,
    pub declarations: Vec<String>,
    pub terrain_type: String,
    pub centre: Vec3,
    /// After `Pos`, written out.
    pub terrain_properties: Vec<String>,
    pub things: Vec<Thing>,
}

fn vector(name: &str, vector: Vec3) -> String {
    format!("{name} = {};", vector.to_array().map(|it| ((it * 100.0).round() / 100.0 + 0.0).to_string()).join("; "))
}

fn block(name: &str, lines: impl IntoIterator<Item = String>) -> String {
    format!("  [{name}\\]\n{}  [\\{name}]\n", lines.into_iter().map(|line| format!("    {line}\n")).collect::<String>())
}

/// Zones are numbered in order from 0.
pub fn write(zones: &[Zone]) -> String {
    let mut text = String::new();
    for (number, zone) in zones.iter().enumerate() {
        text += &format!("// {}\n[zone {number}\\]\n", zone.comment);
        text += &block("zoneobjects", zone.declarations.clone());
        text += &block(
            &zone.terrain_type,
            std::iter::once(vector("Pos", zone.centre)).chain(zone.terrain_properties.clone()),
        );
        for thing in &zone.things {
            let rotate = (thing.yaw != 0.0).then(|| vector("Rotate", Vec3::Y * thing.yaw));
            text += &block(thing.type_name, std::iter::once(vector("Pos", thing.at - zone.centre)).chain(rotate));
        }
        text += &format!("[\\zone {number}]\n");
    }
    text
}
