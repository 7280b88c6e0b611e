//! Writes the text of a map with only the tags and properties of 2008.

use std::collections::BTreeMap;

use editor_edit::commands::prefab_links::values::is_prefab_link;
use engine_base::space::Transform;
use engine_level::prelude::*;
use engine_map::syntax::generated::GENERATED_BY;
use engine_map::syntax::name::same_word;
use engine_map::syntax::number;
use engine_map::syntax::properties::{HEIGHT_RANGE, LIM_TEX, LOCATION, NEIGHBORS, SIZE, TRANSFORM};
use engine_map::syntax::relation::PARENT;
use engine_map::syntax::splice::{quoted, written_property, written_value};
use engine_map::wire::has_wire_name;
use engine_map::{Declaration, ImageRole, Map, Object, Zone};
use glam::DVec3;

use super::assets::OldTerrain;

/// The properties of a terrain that the copy has, in this form or another, besides its images.
const CARRIED_BY_TERRAIN: [&str; 4] = [NEIGHBORS, SIZE, HEIGHT_RANGE, LOCATION];

pub struct MapWriter<'a> {
    map: &'a Map,
    pub text: String,
    /// How many objects had each property that is left out.
    pub dropped_properties: BTreeMap<String, usize>,
}

impl<'a> MapWriter<'a> {
    pub fn new(map: &'a Map) -> Self {
        Self { map, text: String::new(), dropped_properties: BTreeMap::new() }
    }

    fn write_line(&mut self, depth: usize, line: &str) {
        self.text.extend([&"  ".repeat(depth), line, "\r\n"]);
    }

    /// Writes a zone, with its terrain as the first object.
    pub fn write_zone(&mut self, zone: &Zone, terrain: &OldTerrain, declarations: &[Declaration]) {
        let number = zone.number().unwrap_or_default();
        self.write_line(0, &format!("[zone {number}\\]"));
        self.write_line(1, "[zoneobjects\\]");
        for Declaration { kind, name, path } in declarations {
            self.write_line(2, &format!("{} {name} {};", kind.keyword(), quoted(path, '\'')));
        }
        self.write_line(1, "[\\zoneobjects]");
        if let Some(object) = zone.terrain_object() {
            self.write_object(&object, Some(terrain));
        }
        for object in zone.objects().filter(|object| !object.is_terrain()) {
            self.write_object(&object, None);
        }
        self.write_line(0, &format!("[\\zone {number}]"));
    }

    /// `terrain` is what stands for the object, if that is its zone's terrain.
    fn write_object(&mut self, object: &Object<'_>, terrain: Option<&OldTerrain>) {
        // A game of 2008 may match names in exact letter case, so the declaration's spelling is used.
        let name = match (self.map.declaration(object.zone().id(), object.type_name()), terrain) {
            (Some(declared), _) => &declared.name,
            (None, Some(terrain)) => &terrain.name,
            (None, None) => object.type_name(),
        };
        self.write_line(1, &format!("[{name}\\]"));
        // Sculpted ground is neither turned nor scaled, whatever its terrain says.
        let is_baked = terrain.is_some_and(|terrain| terrain.baked_model.is_some());
        self.write_transform(if is_baked { Transform::at(object.transform().pos) } else { object.transform() });
        if let (Some(old), Some(terrain)) = (terrain, object.zone().terrain()) {
            self.write_line(2, &written_property(NEIGHBORS, &terrain.neighbors.map(|number| number.to_string())));
            if let Some(path) = &old.lim_tex {
                self.write_line(2, &written_property(LIM_TEX, &[written_value(path, None)]));
            }
        }
        self.write_line(1, &format!("[\\{name}]"));
        self.count_dropped_properties(object);
    }

    /// Writes the position, and the rotation and scale unless they are the usual ones.
    fn write_transform(&mut self, Transform { pos, rotate, scale }: Transform) {
        let [pos_name, rotate_name, scale_name] = TRANSFORM;
        self.write_vector(pos_name, pos);
        if rotate != Transform::IDENTITY.rotate {
            self.write_vector(rotate_name, rotate);
        }
        if scale != Transform::IDENTITY.scale {
            self.write_vector(scale_name, scale);
        }
    }

    fn write_vector(&mut self, name: &str, vector: DVec3) {
        let values = vector.to_array().map(|value| number::write(value, self.map.decimal_mark()));
        self.write_line(2, &written_property(name, &values));
    }

    fn count_dropped_properties(&mut self, object: &Object<'_>) {
        for property in object.properties() {
            let is_among = |names: &[&str]| names.iter().any(|name| same_word(name, &property.name));
            // A stamp serves only merges, and what is lost of an image is listed as it is baked.
            let is_of_image =
                || ImageRole::is_stamp(&property.name) || ImageRole::of_property(&property.name).is_some();
            let is_terrains_own = object.is_terrain() && (is_among(&CARRIED_BY_TERRAIN) || is_of_image());
            // These went with the groups, which are a loss of their own.
            let is_link = is_prefab_link(&property.name)
                || is_among(&[GENERATED_BY])
                || (is_among(&[PARENT]) && object.relation().is_some_and(|relation| relation.parent.is_some()));
            if !is_among(&TRANSFORM) && !is_link && !is_terrains_own {
                // Each wire has a name of its own, which would make a line each.
                let name = if has_wire_name(&property.name) { "Wire".to_owned() } else { property.name };
                *self.dropped_properties.entry(name).or_default() += 1;
            }
        }
    }
}
