//! The placed world as one GLB: a node for each zone, and under it one for each object.
//!
//! Objects with one model share one mesh. Sculpted ground has no model, so it is baked into a mesh and a texture first.
//! The map's axes are left-handed and glTF's are right-handed, so Z is negated throughout.

mod file;
mod meshes;
mod nodes;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use engine_assets::{LoadMode, Model};
use engine_base::progress::Stage;
use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::Ground;
use engine_map::{MeshKind, Object, Zone};
use glam::DVec3;
use gltf::json::{Index, Mesh, Node};
use image::codecs::jpeg::JpegEncoder;
use rayon::prelude::*;

use super::scope::ZoneContents;
use super::{ExportError, Loss, Scope, ground, loss};
use file::GlbFile;
use meshes::MeshWriter;
use nodes::{ObjectNode, ZoneNode};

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
    meshes: MeshWriter,
    /// The mesh of each model by its address. Each entry holds its model, so that the address stays its own.
    models: HashMap<*const Model, (Arc<Model>, Option<Index<Mesh>>)>,
    /// Each loss once, by its message.
    losses: BTreeMap<String, Loss>,
}

/// The file, and what could not be carried over.
pub fn export(level: &Level, scope: &Scope) -> Result<(Vec<u8>, Vec<Loss>), ExportError> {
    let zones = scope.contents(&level.map);
    if zones.is_empty() {
        return Err(ExportError::Empty);
    }
    let grounds = bake_grounds(level, &zones)?;
    let mut exporter = Exporter {
        level,
        file: GlbFile::default(),
        meshes: MeshWriter::default(),
        models: HashMap::new(),
        losses: BTreeMap::new(),
    };
    let stage = Stage::begin("Exporting zones", zones.len());
    let mut zone_nodes = Vec::new();
    for (contents, ground) in zones.iter().zip(grounds) {
        stage.advance(1)?;
        zone_nodes.push(exporter.add_zone(contents, ground)?);
    }
    exporter.add_losses(loss::damaged_text(&level.map));
    Ok((exporter.file.finish(zone_nodes)?, exporter.losses.into_values().collect()))
}

/// A zone's ground, if its terrain is among the objects and has no model.
fn sculpted_ground(level: &Level, ZoneContents { zone, objects }: &ZoneContents<'_>) -> Option<Ground> {
    if !objects.iter().any(Object::is_terrain) {
        return None;
    }
    level.ground(zone, LoadMode::Wait).filter(|ground| ground.surface.is_none())
}

/// Bakes the sculpted ground of each zone that has it, unless its heights are unknown.
fn bake_grounds(level: &Level, zones: &[ZoneContents<'_>]) -> Result<Vec<Option<BakedGround>>, ExportError> {
    let stage = Stage::begin("Baking the ground", zones.len());
    let bake_zone = |contents: &ZoneContents<'_>| {
        let known = sculpted_ground(level, contents).filter(|ground| ground.unknown.is_none());
        let baked = known.map(|ground| bake(level, contents.zone, &ground));
        stage.advance(1)?;
        baked.transpose()
    };
    zones.par_iter().map(bake_zone).collect()
}

fn bake(level: &Level, zone: &Zone, ground: &Ground) -> Result<BakedGround, ExportError> {
    let mut jpeg = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY);
    ground::texture(level, zone, ground).write_with_encoder(encoder).map_err(ExportError::encoding)?;
    Ok(BakedGround { model: ground::model(ground, MOST_CELLS), jpeg })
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
        let mut children = Vec::new();
        for object in &contents.objects {
            let mut mesh = self.declared_mesh(object)?;
            let mut transform = object.transform();
            if object.is_terrain() {
                // A terrain's position is its zone's centre, which the zone's node has.
                transform.pos = DVec3::ZERO;
                if let Some(BakedGround { model, jpeg }) = &baked {
                    let name = format!("ground of {}", zone.title());
                    mesh = self.meshes.add_mesh(&mut self.file, &name, model, Some(jpeg))?;
                    transform = Transform::IDENTITY;
                }
            }
            children.push(self.file.add_node(&ObjectNode::new(&self.level.project, object, mesh, transform))?);
        }
        self.file.add_node(&ZoneNode::new(&self.level.map, zone, children))
    }

    /// The mesh of the model that an object's type declares, which is added when it is first asked for.
    fn declared_mesh(&mut self, object: &Object<'_>) -> Result<Option<Index<Mesh>>, ExportError> {
        let name = object.type_name();
        let Some(declared) = self.level.map.declaration(object.zone().id(), name) else {
            if !object.is_terrain() && !self.level.is_group(object) {
                self.add_losses([Loss::UndeclaredModel { name: name.clone() }]);
            }
            return Ok(None);
        };
        let model = match self.level.assets.model(&declared.path) {
            Ok(model) => model,
            Err(cause) => {
                self.add_losses([Loss::UnreadableModel { name: name.clone(), cause }]);
                return Ok(None);
            }
        };
        if let Some((_, mesh)) = self.models.get(&Arc::as_ptr(&model)) {
            return Ok(*mesh);
        }
        if declared.kind == MeshKind::Animated && !model.rig.clips.is_empty() {
            self.add_losses([Loss::AnimationInGlb { name: name.clone() }]);
        }
        self.add_losses(loss::of_model(name, &declared.path, &model));
        let mesh = self.meshes.add_mesh(&mut self.file, name.as_str(), &model, None)?;
        self.models.insert(Arc::as_ptr(&model), (model, mesh));
        Ok(mesh)
    }
}
