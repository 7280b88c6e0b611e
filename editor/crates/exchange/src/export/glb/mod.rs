//! The placed world as one GLB: a node for each zone, and under it one for each object.

mod file;
mod meshes;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Result, ensure};
use editor_edit::wording::location_title;
use engine_assets::{LoadMode, Model};
use engine_base::progress::Stage;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::PropertyValue;
use engine_map::{MeshKind, Object, Zone};
use glam::DVec3;
use image::codecs::jpeg::JpegEncoder;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Scope, ground};
use file::GlbFile;
use meshes::Meshes;

const MOST_CELLS: u32 = 512;
const FLIP_Z: DVec3 = DVec3::new(1.0, 1.0, -1.0);

/// Sculpted ground as a model, and its look as a JPEG.
type Baked = (Model, Vec<u8>);

struct Exporter<'a> {
    level: &'a Level,
    file: GlbFile,
    meshes: Meshes,
    /// Each holds its model, so that the address stays its own.
    models: HashMap<*const Model, (Arc<Model>, Option<usize>)>,
    losses: BTreeSet<String>,
}

/// The file, and what could not be carried over.
pub fn export(level: &Level, scope: &Scope) -> Result<(Vec<u8>, Vec<String>)> {
    let zones = scope.contents(&level.map);
    ensure!(!zones.is_empty(), "there is nothing to export");
    let stage = Stage::begin("Baking the ground", zones.len());
    let baked = |(zone, objects): &(&Zone, Vec<Object<'_>>)| {
        let baked = objects.iter().any(Object::is_terrain).then(|| bake(level, zone)).flatten();
        stage.advance(1)?;
        baked.transpose()
    };
    let grounds = zones.par_iter().map(baked).collect::<Result<Vec<_>>>()?;
    drop(stage);
    let (file, meshes, models, losses) = Default::default();
    let mut exporter = Exporter { level, file, meshes, models, losses };
    let stage = Stage::begin("Exporting zones", zones.len());
    let nodes = zones.iter().zip(grounds).map(|((zone, objects), ground)| {
        stage.advance(1)?;
        exporter.zone(zone, objects, ground)
    });
    let nodes = nodes.collect::<Result<Vec<_>>>()?;
    let Exporter { mut file, meshes, mut losses, .. } = exporter;
    losses.extend(super::damaged_text(&level.map));
    file.add("scenes", json!({"nodes": nodes}));
    let head = json!({
        "asset": {"version": "2.0", "generator": concat!("map-editor ", env!("CARGO_PKG_VERSION"))},
        "scene": 0,
        "extensionsUsed": meshes.has_unlit.then_some([meshes::UNLIT]),
    });
    Ok((file.finish(head)?, losses.into_iter().collect()))
}

/// `None` where the terrain has a model, or its ground is unknown.
fn bake(level: &Level, zone: &Zone) -> Option<Result<Baked>> {
    let ground = level.ground(zone, LoadMode::Wait).filter(|it| it.surface.is_none() && it.unknown.is_none())?;
    let mut jpeg = Vec::new();
    let written =
        ground::texture(level, zone, &ground).write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, 90));
    Some(written.map(|()| (ground::model(&ground, MOST_CELLS), jpeg)).map_err(Into::into))
}

impl Exporter<'_> {
    fn zone(&mut self, zone: &Zone, objects: &[Object<'_>], baked: Option<Baked>) -> Result<usize> {
        let (map, mut children) = (&self.level.map, Vec::new());
        if objects.iter().any(Object::is_terrain) {
            self.note_losses_of_ground(zone);
        }
        for object in objects {
            let (own, declared) = (object.transform(), self.declared_mesh(object)?);
            let (mesh, at) = match baked.as_ref().filter(|_| object.is_terrain()) {
                Some((model, jpeg)) => {
                    let name = format!("ground of {}", zone.title());
                    (self.meshes.add(&mut self.file, &name, model, Some(jpeg))?, Transform::IDENTITY)
                }
                None => (declared, Transform { pos: if object.is_terrain() { DVec3::ZERO } else { own.pos }, ..own }),
            };
            let turn = self.level.project.rotation_order.rotation(at.rotate).normalize();
            let node = json!({
                "name": object.type_name().as_str(),
                "mesh": mesh,
                "translation": (at.pos * FLIP_Z + 0.0).to_array(),
                "rotation": (at.rotate != DVec3::ZERO).then_some([-turn.x, -turn.y, turn.z, turn.w]),
                "scale": (at.scale != DVec3::ONE).then_some(at.scale.to_array()),
                "extras": self.extras(object),
            });
            children.push(self.file.add("nodes", node));
        }
        let location = map.zone_index(zone.id()).map(|at| location_title(map, map.locations().index_of_zone(at)));
        let extras =
            json!({"zone": zone.number(), "location": location, "neighbors": zone.terrain().map(|it| it.neighbors)});
        let translation = (zone.centre() * FLIP_Z + 0.0).to_array();
        Ok(self.file.add(
            "nodes",
            json!({"name": zone.title(), "translation": translation, "children": children, "extras": extras}),
        ))
    }

    fn note_losses_of_ground(&mut self, zone: &Zone) {
        let Some(ground) = self.level.ground(zone, LoadMode::Wait).filter(|it| it.surface.is_none()) else { return };
        match ground.require_known() {
            Ok(()) => self.losses.extend(ground::losses(self.level, zone, &ground, MOST_CELLS)),
            Err(unknown) => _ = self.losses.insert(format!("the ground of {}, because {unknown}", zone.title())),
        }
    }

    fn declared_mesh(&mut self, object: &Object<'_>) -> Result<Option<usize>> {
        let name = object.type_name();
        let Some(declared) = self.level.map.declaration(object.zone().id(), name) else {
            self.losses.extend((!object.is_terrain()).then(|| format!("the model of `{name}`: it has no declaration")));
            return Ok(None);
        };
        let model = match self.level.assets.model(&declared.path) {
            Ok(model) => model,
            Err(error) => {
                self.losses.insert(format!("the model of `{name}`: {error}"));
                return Ok(None);
            }
        };
        if let Some((_, mesh)) = self.models.get(&Arc::as_ptr(&model)) {
            return Ok(*mesh);
        }
        let is_animated = declared.kind == MeshKind::Animated && !model.rig.clips.is_empty();
        self.losses.extend(is_animated.then(|| format!("the animation of `{name}`, which is exported at rest")));
        self.losses.extend(super::losses_of_model(name, &declared.path, &model));
        let mesh = self.meshes.add(&mut self.file, name.as_str(), &model, None)?;
        self.models.insert(Arc::as_ptr(&model), (model, mesh));
        Ok(mesh)
    }

    /// A property that the type lists has its kind, and its default where the object is silent. Any other is text.
    fn extras(&self, object: &Object<'_>) -> Value {
        let listed = self.level.project.object_type(object.type_name());
        let mut properties = serde_json::Map::new();
        for spec in listed.iter().flat_map(|it| &it.properties) {
            let written = spec.written(object);
            let value = match written.as_ref().map_or(Ok(spec.default.clone()), |values| spec.read(values)) {
                Ok(PropertyValue::Number(number)) => json!(number),
                Ok(PropertyValue::Flag(flag)) => json!(flag),
                Ok(PropertyValue::Text(text)) => json!(text),
                Ok(PropertyValue::Colour(colour)) => json!(colour),
                _ => json!(written),
            };
            properties.insert(spec.name.clone(), value);
        }
        let others =
            object.properties().into_iter().filter(|it| listed.is_none_or(|own| own.property(&it.name).is_none()));
        properties.extend(others.map(|it| (it.name, json!(it.values))));
        let fixed = Some(engine_map::project::TERRAIN_TYPE).filter(|(name, _)| object.type_name().folded() == *name);
        let code = listed.and_then(|it| it.code).or(fixed.map(|(_, code)| code));
        let name = self.level.project.current_name(object.type_name());
        json!({"type": name.as_str(), "code": code, "properties": properties})
    }
}
