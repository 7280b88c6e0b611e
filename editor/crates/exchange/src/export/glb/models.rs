//! Adds each model to the file once, and gives each object what its node needs of it.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use engine_assets::Model;
use engine_assets::conventions::unmarked;
use engine_level::prelude::*;
use engine_level::scene::Shape;
use engine_map::Name;
use engine_map::project::Collision;
use gltf::json::{self, Index, Mesh, Node};

use super::clips::{self, Cast};
use super::colliders;
use super::file::GlbFile;
use super::materials::MaterialWriter;
use super::meshes::{Geometry, mesh};
use super::rigged::Skeleton;
use crate::export::{ExportError, Loss};

/// What an object's node holds.
#[derive(Default)]
pub struct NodeContent {
    pub mesh: Option<Index<Mesh>>,
    pub children: Vec<Index<Node>>,
}

/// A model as it is in the file.
struct Written {
    /// It is held, so that its address stays its own.
    model: Arc<Model>,
    /// The one mesh of a still model.
    mesh: Option<Index<Mesh>>,
    skeleton: Option<Rc<Skeleton>>,
    colliders: Vec<(String, Index<Mesh>)>,
}

/// A model's address, whether it is animated, and how it collides.
type Key = (*const Model, bool, &'static str);

#[derive(Default)]
pub struct ModelWriter {
    materials: MaterialWriter,
    written: HashMap<Key, Written>,
    casts: Vec<Cast>,
    cast_indices: HashMap<(Name, Key), usize>,
    pub losses: Vec<Loss>,
}

impl ModelWriter {
    /// Adds the nodes that one object needs under its own.
    pub fn add_object(
        &mut self,
        file: &mut GlbFile,
        type_name: &Name,
        shape: &Shape,
        ticks_per_second: Option<f32>,
    ) -> Result<NodeContent, ExportError> {
        let key = (Arc::as_ptr(&shape.model), shape.clip.is_some(), shape.collision.word());
        if !self.written.contains_key(&key) {
            let written = self.write(file, type_name, shape)?;
            self.written.insert(key, written);
        }
        let Written { model, mesh, skeleton, colliders } = &self.written[&key];
        let mut children = Vec::new();
        if let (Some(skeleton), Some(clip)) = (skeleton, shape.clip) {
            let cast = *self.cast_indices.entry((type_name.clone(), key)).or_insert(self.casts.len());
            if cast == self.casts.len() {
                let (model, skeleton) = (model.clone(), skeleton.clone());
                self.casts.push(Cast {
                    type_name: type_name.to_string(),
                    model,
                    skeleton,
                    ticks_per_second,
                    objects: Vec::new(),
                });
            }
            let root = skeleton.instantiate(file)?;
            self.casts[cast].objects.push((root, clip.index));
            children.push(root);
        }
        for (name, mesh) in colliders {
            children.push(file.add_node(&Node { name: Some(name.clone()), mesh: Some(*mesh), ..Node::default() })?);
        }
        Ok(NodeContent { mesh: *mesh, children })
    }

    /// Adds a sculpted ground, with its colours as a JPEG.
    pub fn add_ground(
        &mut self,
        file: &mut GlbFile,
        name: &str,
        model: &Model,
        jpeg: &[u8],
    ) -> Result<Index<Mesh>, ExportError> {
        let mut geometry = Geometry::of_model(model, &[self.materials.add_baked(file, name, jpeg)?]);
        geometry.parts[0].uv_sets = 1;
        let primitives = geometry.write(file);
        Ok(file.root.push(mesh(format!("{name}{}", colliders::suffix_of_drawn(model, Collision::Mesh)), primitives)))
    }

    /// Adds the clips of all the objects that have been added.
    pub fn add_clips(&self, file: &mut GlbFile) {
        clips::add_all(file, &self.casts);
    }

    fn write(&mut self, file: &mut GlbFile, type_name: &Name, shape: &Shape) -> Result<Written, ExportError> {
        let model = &shape.model;
        let name = unmarked(type_name.as_str());
        let materials = model.parts.iter().map(|part| self.materials.add(file, &part.material, type_name.as_str()));
        let materials: Vec<Index<json::Material>> = materials.collect::<Result<_, _>>()?;
        let suffix = colliders::suffix_of_drawn(model, shape.collision);
        let colliders = colliders::add(file, &mut self.materials, &name, model, shape.collision)?;
        let mut written = Written { model: model.clone(), mesh: None, skeleton: None, colliders };
        if shape.clip.is_some() {
            written.skeleton = Some(Rc::new(Skeleton::new(file, model, &materials, suffix)?));
        } else {
            let primitives = Geometry::of_model(model, &materials).write(file);
            written.mesh = Some(file.root.push(mesh(format!("{name}{suffix}"), primitives)));
        }
        self.note_losses(type_name, &written);
        Ok(written)
    }

    fn note_losses(&mut self, type_name: &Name, Written { model, skeleton, .. }: &Written) {
        let name = || type_name.clone();
        let rig = &model.rig;
        match skeleton {
            Some(skeleton) => self.losses.extend(skeleton.had_shear.then(|| Loss::Shear { name: name() })),
            None if !rig.clips.is_empty() => self.losses.push(Loss::ClipsOfStillType { name: name() }),
            None => {
                self.losses.extend(rig.skinned.then(|| Loss::StillSkin { name: name() }));
                self.losses.extend((!rig.morphs.is_empty()).then(|| Loss::StillMorphs { name: name() }));
            }
        }
        if !model.contents.lods.is_empty() {
            self.losses.push(Loss::LevelsOfDetail { name: name() });
        }
        if !model.contents.unread.is_empty() {
            self.losses.push(Loss::Unread { name: name(), what: model.contents.unread.clone() });
        }
    }
}
