//! The nodes of zones and objects, with the map's own data in their `extras`.
//!
//! These are not the `gltf` crate's nodes. Those hold a translation as `f32`, whose steps are 8 mm at 100 km from the
//! origin, and they would all have to be held until the end, where these are written out one by one.

use editor_edit::wording::location_title;
use engine_assets::conventions::unmarked;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::{Project, PropertyValue, TERRAIN_TYPE};
use engine_map::syntax::relation::NAME;
use engine_map::{Map, Object, Zone};
use glam::{DQuat, DVec3};
use gltf::json::{Index, Mesh, Node};
use serde::Serialize;
use serde_json::{Value, json};

use super::models::NodeContent;

/// Where a node is relative to its parent, in map space.
#[derive(Clone, Copy)]
pub struct NodePose {
    pub position: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

#[derive(Serialize)]
pub struct ZoneNode {
    name: String,
    translation: [f64; 3],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Index<Node>>,
    extras: ZoneExtras,
}

#[derive(Serialize)]
struct ZoneExtras {
    #[serde(skip_serializing_if = "Option::is_none")]
    zone: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    neighbors: Option<[i64; 4]>,
}

impl ZoneNode {
    pub fn new(map: &Map, zone: &Zone, children: Vec<Index<Node>>) -> Self {
        let extras = ZoneExtras {
            zone: zone.number(),
            location: map.zone_index(zone.id()).map(|index| location_title(map, map.locations().index_of_zone(index))),
            neighbors: zone.terrain().map(|terrain| terrain.neighbors),
        };
        Self { name: zone.title(), translation: right_handed(zone.centre()), children, extras }
    }
}

#[derive(Serialize)]
pub struct ObjectNode {
    name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Index<Node>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mesh: Option<Index<Mesh>>,
    translation: [f64; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f64; 3]>,
    extras: ObjectExtras,
}

#[derive(Serialize)]
struct ObjectExtras {
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<u32>,
    properties: serde_json::Map<String, Value>,
}

impl ObjectNode {
    /// The node is named after its type, or after its `Name` if it is a group.
    pub fn new(level: &Level, object: &Object<'_>, content: NodeContent, pose: NodePose) -> Self {
        let project = &*level.project;
        let NodePose { position, rotation, scale } = pose;
        let rotation = rotation.normalize();
        let own_name = if level.is_group(object) {
            object.property(NAME).and_then(|values| values.into_iter().next())
        } else {
            None
        };
        let name = unmarked(own_name.as_deref().filter(|name| !name.is_empty()).unwrap_or(object.type_name().as_str()));
        let extras = ObjectExtras {
            r#type: project.current_name(object.type_name()).as_str().to_owned(),
            code: type_code(project, object),
            properties: properties(project, object),
        };
        Self {
            name,
            children: content.children,
            mesh: content.mesh,
            translation: right_handed(position),
            rotation: (rotation != DQuat::IDENTITY).then_some([-rotation.x, -rotation.y, rotation.z, rotation.w]),
            scale: (scale != DVec3::ONE).then_some(scale.to_array()),
            extras,
        }
    }
}

/// A point in glTF's axes. Adding zero drops the sign of a negative zero.
fn right_handed(point: DVec3) -> [f64; 3] {
    (point.with_z(-point.z) + 0.0).to_array()
}

fn type_code(project: &Project, object: &Object<'_>) -> Option<u32> {
    let (terrain_name, terrain_code) = TERRAIN_TYPE;
    match project.object_type(object.type_name()).and_then(|listed| listed.code) {
        None if object.type_name().folded() == terrain_name => Some(terrain_code),
        code => code,
    }
}

/// An object's properties. One that its type lists has its kind, and its default where the object is silent. Any other
/// is text.
fn properties(project: &Project, object: &Object<'_>) -> serde_json::Map<String, Value> {
    let listed = project.object_type(object.type_name());
    let mut properties = serde_json::Map::new();
    if let Some(listed) = listed {
        for spec in &listed.properties {
            let written = spec.written(object);
            let value = match &written {
                Some(values) => spec.read(values),
                None => Ok(spec.default.clone()),
            };
            let value = match value {
                Ok(PropertyValue::Number(number)) => json!(number),
                Ok(PropertyValue::Flag(flag)) => json!(flag),
                Ok(PropertyValue::Text(text)) => json!(text),
                Ok(PropertyValue::Colour(colour)) => json!(colour),
                // A value that is not of its kind is kept as it is written.
                _ => json!(written),
            };
            properties.insert(spec.name.clone(), value);
        }
    }
    for property in object.properties() {
        if listed.is_none_or(|listed| listed.property(&property.name).is_none()) {
            properties.insert(property.name, json!(property.values));
        }
    }
    properties
}
