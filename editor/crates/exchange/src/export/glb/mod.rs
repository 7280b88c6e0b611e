//! The placed world as one GLB: a node for each zone, and under it one for each object, with members under their group.
//!
//! Objects with one model share its meshes. Sculpted ground has no model, so it is baked into a mesh and a texture
//! first. The map's axes are left-handed and glTF's are right-handed, so Z is negated throughout.

mod clips;
mod colliders;
mod file;
mod lights;
mod materials;
mod meshes;
mod models;
mod nodes;
mod rigged;

pub use clips::ALL_AT_ONCE;

use std::collections::{BTreeMap, HashMap, HashSet};

use engine_assets::{LoadMode, Model};
use engine_base::light::Light;
use engine_base::progress::Stage;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::{ModelState, Shape};
use engine_level::terrain::Ground;
use engine_map::look::Environment;
use engine_map::project::Collision;
use engine_map::syntax::relation::is_named_water_surface;
use engine_map::{Declaration, Object, ObjectId};
use glam::{DQuat, DVec3};
use gltf::json::{Index, Node};
use image::codecs::jpeg::JpegEncoder;
use rayon::prelude::*;

use super::ground_mesh::GroundMesh;
use super::scope::ZoneContents;
use super::{ExportError, Loss, Scope, ground, loss};
use file::GlbFile;
use lights::LightWriter;
use models::{ModelWriter, NodeContent};
use nodes::{NodePose, ObjectNode, ZoneNode};

/// How deep groups nest as nodes. Deeper ones stand under their zone, since readers limit the depth of a tree.
const MAX_GROUP_DEPTH: usize = 64;
/// The most cells that a side of a baked ground has.
const MOST_CELLS: u32 = 512;
const JPEG_QUALITY: u8 = 90;

/// Sculpted ground as a model, with its colours as a JPEG.
struct BakedGround {
    model: Model,
    jpeg: Vec<u8>,
}

struct Exporter<'a> {
    level: &'a Level,
    file: GlbFile,
    models: ModelWriter,
    lights: LightWriter,
    /// The shape of each declaration by its address, or `None` if it has no triangles to export.
    shapes: HashMap<*const Declaration, Option<Shape>>,
    /// The members of each group, as far as both are exported.
    members: HashMap<ObjectId, Vec<Object<'a>>>,
    /// Each loss once, by its message.
    losses: BTreeMap<String, Loss>,
}

/// The file, and what could not be carried over.
pub fn export(level: &Level, scope: &Scope) -> Result<(Vec<u8>, Vec<Loss>), ExportError> {
    let mut zones = scope.contents(&level.map);
    if zones.is_empty() {
        return Err(ExportError::Empty);
    }
    let mut exporter = Exporter {
        level,
        file: GlbFile::default(),
        models: ModelWriter::default(),
        lights: LightWriter::default(),
        shapes: HashMap::new(),
        members: take_members(level, &mut zones),
        losses: BTreeMap::new(),
    };
    let stage = Stage::begin("Exporting zones", zones.len());
    let mut zone_nodes = Vec::new();
    // Only as many grounds are held as are baked side by side.
    for batch in zones.chunks(rayon::current_num_threads()) {
        let grounds: Vec<_> = batch.par_iter().map(|contents| bake_ground(level, contents)).collect();
        for (contents, ground) in batch.iter().zip(grounds) {
            stage.advance(1)?;
            zone_nodes.push(exporter.add_zone(contents, ground?)?);
        }
    }
    exporter.models.add_clips(&mut exporter.file);
    let of_models = std::mem::take(&mut exporter.models.losses);
    exporter.add_losses(of_models.into_iter().chain(loss::damaged_text(&level.map)));
    exporter.lights.finish(&mut exporter.file);
    Ok((exporter.file.finish(zone_nodes)?, exporter.losses.into_values().collect()))
}

/// Takes the objects whose group is exported too out of their zones' lists, and gives them by that group.
fn take_members<'a>(level: &Level, zones: &mut [ZoneContents<'a>]) -> HashMap<ObjectId, Vec<Object<'a>>> {
    let objects = zones.iter().flat_map(|contents| &contents.objects);
    let groups: HashSet<_> = objects.filter(|object| level.is_group(object)).map(Object::id).collect();
    let mut members = HashMap::<_, Vec<_>>::new();
    if groups.is_empty() {
        return members;
    }
    for contents in zones {
        contents.objects.retain(|object| {
            let is_nested = !object.is_terrain() && level.map.ancestors(object).len() < MAX_GROUP_DEPTH;
            let Some(group) = level.map.parent_of(object).filter(|group| is_nested && groups.contains(&group.id()))
            else {
                return true;
            };
            members.entry(group.id()).or_default().push(*object);
            false
        });
    }
    members
}

/// A zone's ground, if its terrain is among the objects and has no model.
fn sculpted_ground(level: &Level, ZoneContents { zone, objects }: &ZoneContents<'_>) -> Option<Ground> {
    if !objects.iter().any(Object::is_terrain) {
        return None;
    }
    level.ground(zone, LoadMode::Wait).filter(|ground| ground.surface.is_none())
}

/// Bakes a zone's sculpted ground, if it has that and its heights are known.
fn bake_ground(level: &Level, contents: &ZoneContents<'_>) -> Result<Option<BakedGround>, ExportError> {
    let Some(ground) = sculpted_ground(level, contents).filter(|ground| ground.unknown.is_none()) else {
        return Ok(None);
    };
    let mut jpeg = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY);
    ground::texture(level, contents.zone, &ground).write_with_encoder(encoder).map_err(ExportError::encoding)?;
    Ok(Some(BakedGround { model: GroundMesh::new(&ground, MOST_CELLS).into_model(), jpeg }))
}

/// The place and turn in the world of a node that others are under. It has no scale, which could shear them.
#[derive(Clone, Copy)]
struct Parent {
    zone_centre: DVec3,
    position_in_zone: DVec3,
    rotation: DQuat,
}

impl Exporter<'_> {
    fn add_losses(&mut self, losses: impl IntoIterator<Item = Loss>) {
        self.losses.extend(losses.into_iter().map(|loss| (loss.to_string(), loss)));
    }

    fn add_zone(
        &mut self,
        contents: &ZoneContents<'_>,
        baked: Option<BakedGround>,
    ) -> Result<Index<Node>, ExportError> {
        let zone = contents.zone;
        if let Some(ground) = sculpted_ground(self.level, contents) {
            match ground.require_known() {
                Ok(()) => self.add_losses(ground::losses(self.level, zone, &ground, MOST_CELLS)),
                Err(cause) => self.add_losses([Loss::UnknownGround { zone: zone.title(), cause }]),
            }
        }
        let terrain = contents.objects.iter().find(|object| object.is_terrain());
        if terrain.is_some_and(|terrain| Environment::default().with_those_of(terrain) != Environment::default()) {
            self.add_losses([Loss::Environment]);
        }
        let parent = Parent { zone_centre: zone.centre(), position_in_zone: DVec3::ZERO, rotation: DQuat::IDENTITY };
        let mut children = Vec::new();
        for object in &contents.objects {
            children.push(match &baked {
                Some(baked) if object.is_terrain() => self.add_ground(object, baked)?,
                _ => self.add_object(object, parent)?,
            });
        }
        self.file.add_node(&ZoneNode::new(&self.level.map, zone, children))
    }

    fn add_ground(&mut self, terrain: &Object<'_>, baked: &BakedGround) -> Result<Index<Node>, ExportError> {
        let name = format!("ground of {}", terrain.zone().title());
        // A ground may be all hole, and glTF allows no empty mesh.
        let mesh = match baked.model.triangle_count() {
            0 => None,
            _ => Some(self.models.add_ground(&mut self.file, &name, &baked.model, &baked.jpeg)?),
        };
        let pose = NodePose { position: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };
        let content = NodeContent { mesh, children: Vec::new() };
        self.file.add_node(&ObjectNode::new(self.level, terrain, content, pose))
    }

    fn add_object(&mut self, object: &Object<'_>, parent: Parent) -> Result<Index<Node>, ExportError> {
        let level = self.level;
        let transform = object.transform();
        let own = Parent {
            zone_centre: object.zone().centre(),
            // A terrain's position is its zone's centre, which the zone's node has.
            position_in_zone: if object.is_terrain() { DVec3::ZERO } else { transform.pos },
            rotation: level.project.rotation_order.rotation(transform.rotate),
        };
        let offset = own.zone_centre - parent.zone_centre + own.position_in_zone - parent.position_in_zone;
        let back = parent.rotation.inverse();
        let mut pose = NodePose { position: back * offset, rotation: back * own.rotation, scale: transform.scale };

        let mut content = NodeContent::default();
        let mut lights = Vec::new();
        if level.is_lamp(object) {
            lights.push(Light::default().with_those_of(object));
        } else if let Some(shape) = self.shape_of(object) {
            let rate = level.project.object_type(object.type_name()).and_then(|listed| listed.ticks_per_second);
            content = self.models.add_object(&mut self.file, object.type_name(), &shape, rate)?;
            lights.extend(shape.look.lights.iter());
            self.add_losses(loss::of_look(object, &shape.look, &self.level.project));
        }
        for light in &lights {
            content.children.push(self.lights.add(&mut self.file, light)?);
            self.add_losses((light.flicker > 0.0 || light.is_night_only).then_some(Loss::LampTiming));
        }
        for member in self.members.remove(&object.id()).unwrap_or_default() {
            pose.scale = DVec3::ONE;
            content.children.push(self.add_object(&member, own)?);
        }
        self.file.add_node(&ObjectNode::new(level, object, content, pose))
    }

    /// What an object is drawn with. `None`, and mostly a loss, if that is nothing or a box that stands in for its model.
    fn shape_of(&mut self, object: &Object<'_>) -> Option<Shape> {
        let level = self.level;
        let name = object.type_name();
        let Some(declared) = level.map.declaration(object.zone().id(), name) else {
            if is_named_water_surface(name) && level.is_built_in(object) {
                return Shape::of_water_surface(object);
            }
            if !object.is_terrain() && !level.is_built_in(object) {
                self.add_losses([Loss::UndeclaredModel { name: name.clone() }]);
            }
            return None;
        };
        let key = std::ptr::from_ref(declared);
        if !self.shapes.contains_key(&key) {
            match level.model(declared) {
                Ok(model) => self.add_losses(loss::of_model(name, &declared.path, &model)),
                Err(cause) => self.add_losses([Loss::UnreadableModel { name: name.clone(), cause }]),
            }
            let shape = Shape::of(level, declared, LoadMode::Wait);
            self.shapes.insert(key, (shape.state == ModelState::Loaded).then_some(shape));
        }
        let of_type = self.shapes[&key].as_ref()?;
        Some(match object.is_terrain() {
            true => Shape { collision: Collision::Mesh, ..Shape::still(of_type.model.clone()) },
            false => of_type.of_object(object, &level.project),
        })
    }
}
