//! Lamps, and the lights that objects carry, as nodes with `KHR_lights_punctual`.

use std::collections::HashMap;

use engine_base::light::Light;
use engine_level::lighting::linear;
use glam::{Quat, Vec3};
use gltf::json::{Index, Node};
use serde_json::{Value, json};

use super::file::{GlbFile, finite};
use crate::export::ExportError;

const EXTENSION: &str = "KHR_lights_punctual";

#[derive(Default)]
pub struct LightWriter {
    lights: Vec<Value>,
    /// The place of each in that list, by its JSON.
    indices: HashMap<String, usize>,
}

impl LightWriter {
    /// Adds a node for a light, to go under that of whatever carries it.
    pub fn add(&mut self, file: &mut GlbFile, light: &Light) -> Result<Index<Node>, ExportError> {
        let description = describe(light);
        let index = *self.indices.entry(description.to_string()).or_insert_with(|| {
            self.lights.push(description);
            self.lights.len() - 1
        });
        let right_handed = |vector: Vec3| vector.with_z(-vector.z) + 0.0;
        // A light of glTF shines along its node's -Z.
        let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, right_handed(light.direction).normalize_or(Vec3::NEG_Y));
        file.add_node(&json!({
            "name": "light",
            "translation": finite(right_handed(light.position).to_array()),
            "rotation": rotation.to_array(),
            "extensions": { EXTENSION: { "light": index } },
        }))
    }

    /// Lists the lights that the nodes refer to.
    pub fn finish(self, file: &mut GlbFile) {
        if !self.lights.is_empty() {
            file.use_extension(EXTENSION);
            let extensions = file.root.extensions.get_or_insert_default();
            extensions.others.insert(EXTENSION.to_owned(), json!({ "lights": self.lights }));
        }
    }
}

/// A light that is off is written with no intensity, so that a game can still find it.
fn describe(light: &Light) -> Value {
    let mut description = json!({
        "type": if light.is_spot { "spot" } else { "point" },
        "color": linear(light.colour).to_array(),
        "intensity": if light.is_on { light.intensity } else { 0.0 },
        "range": light.range,
        // glTF has no words for these, and only our own reader takes them back.
        "extras": {
            "radius": light.radius,
            "flicker": light.flicker,
            "at_night": light.is_night_only,
            "shadows": light.casts_shadows,
        },
    });
    if light.is_spot {
        let [inner, outer] = light.cone_angles();
        // glTF wants the inner angle to be the smaller.
        description["spot"] = json!({ "innerConeAngle": inner.min(outer * 0.999), "outerConeAngle": outer });
    }
    description
}
