//! Writes the text of a `.map` file.

use glam::Vec3;

#[derive(Clone, Copy)]
pub struct Object {
    pub type_name: &'static str,
    /// The position, in world space.
    pub at: Vec3,
    pub yaw: f32,
}

pub struct Zone {
    pub comment: &'static str,
    pub declarations: Vec<String>,
    pub terrain_type: String,
    pub centre: Vec3,
    /// The lines that follow `Pos` in the terrain's block.
    pub terrain_properties: Vec<String>,
    pub objects: Vec<Object>,
}

fn vector(name: &str, vector: Vec3) -> String {
    format!(
        "{name} = {};",
        vector.to_array().map(|coordinate| ((coordinate * 100.0).round() / 100.0 + 0.0).to_string()).join("; ")
    )
}

fn block(name: &str, lines: impl IntoIterator<Item = String>) -> String {
    format!("  [{name}\\]\n{}  [\\{name}]\n", lines.into_iter().map(|line| format!("    {line}\n")).collect::<String>())
}

/// Returns the text of a map with these zones, numbered in order from 0.
pub fn write(zones: &[Zone]) -> String {
    let mut text = String::new();
    for (number, zone) in zones.iter().enumerate() {
        text += &format!("// {}\n[zone {number}\\]\n", zone.comment);
        text += &block("zoneobjects", zone.declarations.clone());
        text += &block(
            &zone.terrain_type,
            std::iter::once(vector("Pos", zone.centre)).chain(zone.terrain_properties.clone()),
        );
        for object in &zone.objects {
            let rotate = (object.yaw != 0.0).then(|| vector("Rotate", Vec3::Y * object.yaw));
            text += &block(object.type_name, std::iter::once(vector("Pos", object.at - zone.centre)).chain(rotate));
        }
        text += &format!("[\\zone {number}]\n");
    }
    text
}
