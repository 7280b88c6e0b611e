//! The point lights and spot lights of `KHR_lights_punctual`.

use std::f64::consts::FRAC_PI_4;

use engine_base::light::{CONES, Light, MAX_INTENSITY, RADII, RANGES};
use glam::Vec3;
use gltf::json::{self, Root};
use serde::Deserialize;

use super::error::GltfError;
use super::extensions;
use crate::model::{colour_bytes, to_srgb};

/// A light with no range of its own ends where it has fallen to so many lux, which a picture barely shows.
const FAINTEST: f64 = 0.5;
/// A file seldom says how large a light is, and it is mostly inside a bulb or a flame.
const RADIUS: f64 = 0.25;

#[derive(Deserialize)]
struct List {
    lights: Vec<Punctual>,
}

#[derive(Deserialize)]
struct Punctual {
    r#type: String,
    color: Option<[f32; 3]>,
    intensity: Option<f64>,
    range: Option<f64>,
    #[serde(default)]
    spot: Spot,
    /// Any program may put anything here. Ours puts what glTF has no words for.
    #[serde(default)]
    extras: serde_json::Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spot {
    inner_cone_angle: Option<f64>,
    outer_cone_angle: Option<f64>,
}

#[derive(Deserialize)]
struct Placed {
    light: usize,
}

/// Each of a file's lights in the space of a node that has it, or `None` for a directional one.
pub fn all(root: &Root) -> Result<Vec<Option<Light>>, GltfError> {
    let list: Option<List> = extensions::get(root.extensions.as_ref().map(|own| &own.others), extensions::LIGHTS)?;
    Ok(list.iter().flat_map(|list| &list.lights).map(Punctual::to_light).collect())
}

/// The light that a node has, of `all`.
pub fn of_node(node: &json::Node, all: &[Option<Light>]) -> Result<Option<Light>, GltfError> {
    let placed: Option<Placed> = extensions::get(node.extensions.as_ref().map(|own| &own.others), extensions::LIGHTS)?;
    Ok(placed.and_then(|placed| *all.get(placed.light)?))
}

impl Punctual {
    fn to_light(&self) -> Option<Light> {
        if self.r#type == "directional" {
            return None;
        }
        let colour = self.color.map_or(Vec3::ONE, Vec3::from).clamp(Vec3::ZERO, Vec3::ONE);
        let [red, green, blue, _] = colour_bytes(colour.map(to_srgb).extend(1.0));
        let intensity = self.intensity.unwrap_or(1.0).clamp(0.0, MAX_INTENSITY);
        let range = self.range.filter(|range| *range > 0.0).unwrap_or((intensity / FAINTEST).sqrt().min(100.0));
        let cone = (2.0 * self.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).to_degrees()).clamp(CONES[0], CONES[1]);
        let inner_cone = 2.0 * self.spot.inner_cone_angle.unwrap_or(0.0).to_degrees();
        Some(Light {
            // This is glTF's -Z.
            direction: Vec3::Z,
            colour: [red, green, blue],
            intensity,
            range: range.clamp(RANGES[0], RANGES[1]),
            is_spot: self.r#type == "spot",
            cone,
            softness: (1.0 - inner_cone / cone).clamp(0.0, 1.0),
            radius: self.extras["radius"].as_f64().map_or(RADIUS, |radius| radius.clamp(RADII[0], RADII[1])),
            flicker: self.extras["flicker"].as_f64().unwrap_or(0.0).clamp(0.0, 1.0),
            is_night_only: self.extras["at_night"] == true,
            casts_shadows: self.extras["shadows"] != false,
            ..Light::default()
        })
    }
}
