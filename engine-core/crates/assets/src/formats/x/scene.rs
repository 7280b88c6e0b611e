//! The tree of frames, and joining up what refers to things by name.

use std::collections::HashMap;

use glam::{Mat4, Vec4};

use super::animation::{self, AnimationSet};
use super::error::{Fault, XError};
use super::material;
use super::mesh::{self, MaterialEntry, Mesh};
use super::tokens::{Item, Tokens, is};
use crate::builder::{ModelBuilder, Placing, RestPose, SkinJoint};
use crate::limits::MAX_NESTING;
use crate::model::{Material, Model};
use crate::rig::{Clip, Node, Track};

/// The index of the material for a mesh that has none, or that names one which the file lacks.
const DEFAULT_MATERIAL: u32 = 0;

/// What has been read of a file, while its parts still refer to each other by name.
#[derive(Default)]
struct Scene<'a> {
    nodes: Vec<Node>,
    /// The node of each name. Of frames with one name, the first counts.
    node_names: HashMap<&'a [u8], usize>,
    meshes: Vec<NamedMesh<'a>>,
    /// A frame, and the mesh or frame that it places by name.
    references: Vec<(usize, &'a [u8])>,
    /// The materials outside any mesh.
    materials: Vec<NamedMaterial<'a>>,
    /// The matrices outside any frame, which frames may refer to.
    matrices: HashMap<&'a [u8], Mat4>,
    /// Animations outside any set.
    loose_tracks: Vec<(&'a [u8], Track)>,
    sets: Vec<AnimationSet<'a>>,
    ticks_per_second: Option<f32>,
}

struct NamedMesh<'a> {
    name: &'a [u8],
    /// The frame that it is written in.
    frame: Option<usize>,
    mesh: Mesh<'a>,
}

struct NamedMaterial<'a> {
    name: &'a [u8],
    meshes_before: usize,
    material: Material,
}

/// One list of materials for a whole model.
struct MaterialTable<'a> {
    all: Vec<Material>,
    /// The definitions of each name: how many meshes came before it, and its index in `all`.
    definitions: HashMap<&'a [u8], Vec<(usize, u32)>>,
}

impl<'a> MaterialTable<'a> {
    fn new() -> Self {
        let grey = Material { colour: Vec4::new(0.6, 0.6, 0.6, 1.0), ..Material::default() };
        Self { all: vec![grey], definitions: HashMap::new() }
    }

    fn push(&mut self, material: Material) -> u32 {
        self.all.push(material);
        self.all.len() as u32 - 1
    }

    fn define(&mut self, name: &'a [u8], meshes_before: usize, material: &Material) -> u32 {
        let index = self.push(Material { name: material::text(name), ..material.clone() });
        self.definitions.entry(name).or_default().push((meshes_before, index));
        index
    }

    /// The last definition of a name before a mesh, or else the first after it. The definitions must be sorted.
    fn nearest(&self, name: &[u8], mesh_index: usize) -> u32 {
        let Some(definitions) = self.definitions.get(name) else { return DEFAULT_MATERIAL };
        let earlier = definitions.partition_point(|(meshes_before, _)| *meshes_before <= mesh_index);
        let (_, index) = definitions[earlier.saturating_sub(1)];
        index
    }
}

/// A material of a mesh's list, while names cannot yet be looked up.
enum MaterialRef<'a> {
    Index(u32),
    Name(&'a [u8]),
}

/// Reads all that follows a file's header.
pub fn read<'a>(mut tokens: impl Tokens<'a>) -> Result<Model, XError> {
    let mut scene = Scene::default();
    let mut open_frames: Vec<usize> = Vec::new();
    loop {
        let frame = open_frames.last().copied();
        // Some exporters leave out the last braces.
        if !scene.meshes.is_empty() && tokens.at_end() {
            break;
        }
        match tokens.item()? {
            Item::EndOfFile if frame.is_none() => break,
            Item::EndOfFile => return Err(tokens.error(Fault::EndsBefore("a frame's closing `}`"))),
            // A spare closing brace at the top does no harm.
            Item::Close => drop(open_frames.pop()),
            Item::Reference(name) => {
                if let Some(frame) = frame {
                    scene.references.push((frame, name));
                }
            }
            Item::Object { template, name } if is(template, "Frame") => {
                if open_frames.len() >= MAX_NESTING {
                    return Err(tokens.error(Fault::TooDeep));
                }
                open_frames.push(scene.nodes.len());
                scene.node_names.entry(name).or_insert(scene.nodes.len());
                scene.nodes.push(Node { name: material::text(name), parent: frame, rest: Mat4::IDENTITY });
            }
            Item::Object { template, name } => scene.read_object(&mut tokens, template, name, frame)?,
        }
    }
    if !scene.loose_tracks.is_empty() {
        scene.sets.push(AnimationSet {
            name: b"",
            ticks_per_second: None,
            tracks: std::mem::take(&mut scene.loose_tracks),
        });
    }
    if scene.meshes.is_empty() && scene.sets.is_empty() && scene.nodes.is_empty() {
        return Err(tokens.error(Fault::NoContent));
    }
    scene.build()
}

impl<'a> Scene<'a> {
    fn read_object(
        &mut self,
        tokens: &mut impl Tokens<'a>,
        template: &[u8],
        name: &'a [u8],
        frame: Option<usize>,
    ) -> Result<(), XError> {
        if is(template, "Mesh") {
            self.meshes.push(NamedMesh { name, frame, mesh: mesh::read(tokens)? });
        } else if is(template, "Material") {
            self.materials.push(NamedMaterial {
                name,
                meshes_before: self.meshes.len(),
                material: material::read(tokens)?,
            });
        } else if is(template, "Animation") {
            self.loose_tracks.push(animation::read_track(tokens)?);
        } else if is(template, "AnimationSet") {
            self.sets.push(animation::read_set(tokens, name, self.ticks_per_second)?);
        } else if is(template, "AnimTicksPerSecond") {
            self.ticks_per_second = animation::read_rate(tokens)?;
        } else {
            if is(template, "FrameTransformMatrix") && tokens.at_number() {
                // Only its affine part: some exporters leave rubbish in the last column.
                let matrix = Mat4::from(glam::Affine3A::from_mat4(tokens.matrix()?));
                match frame {
                    Some(frame) => self.nodes[frame].rest = matrix,
                    None => drop(self.matrices.insert(name, matrix)),
                }
            }
            tokens.skip_object()?;
        }
        Ok(())
    }

    fn build(mut self) -> Result<Model, XError> {
        let materials = self.gather_materials();
        let clips = self.clips();
        let placements = self.follow_references()?;
        let mut builder = ModelBuilder::new(self.nodes, clips, materials, RestPose::AsStored);
        for (NamedMesh { frame, mesh, .. }, mut frames) in self.meshes.iter().zip(placements) {
            // A mesh outside any frame is only a definition, once some frame places it.
            if frame.is_some() || frames.is_empty() {
                frames.push(*frame);
            }
            let mut skin = Vec::new();
            for &(bone, inverse_bind) in &mesh.bones {
                skin.push(SkinJoint { node: self.node_names.get(bone).copied(), inverse_bind });
            }
            for frame in frames {
                builder.add(&mesh.source, Placing { node: frame, skin: &skin, ..Placing::default() })?;
            }
        }
        Ok(builder.finish())
    }

    /// For each mesh, the frames that place it by name. A frame placed by name is copied, with all that it holds.
    fn follow_references(&mut self) -> Result<Vec<Vec<Option<usize>>>, XError> {
        const MAX_COPIES: usize = 1 << 20;
        let mut mesh_names = HashMap::new();
        let mut meshes_of_frame = vec![Vec::new(); self.nodes.len()];
        for (index, mesh) in self.meshes.iter().enumerate() {
            mesh_names.entry(mesh.name).or_insert(index);
            if let Some(frame) = mesh.frame {
                meshes_of_frame[frame].push(index);
            }
        }
        let mut placements = vec![Vec::new(); self.meshes.len()];
        let mut copies = Vec::new();
        for &(frame, name) in self.references.iter().filter(|(_, name)| !name.is_empty()) {
            if let Some(&mesh) = mesh_names.get(name) {
                placements[mesh].push(Some(frame));
                meshes_of_frame[frame].push(mesh);
            } else if let Some(matrix) = self.matrices.get(name) {
                self.nodes[frame].rest = *matrix;
            } else if let Some(&original) = self.node_names.get(name) {
                copies.push((frame, original));
            }
        }
        let mut budget = MAX_COPIES;
        for (new_parent, original) in copies {
            let first_copy = self.nodes.len();
            // A frame's descendants follow it directly.
            for (node, meshes) in meshes_of_frame.iter().enumerate().skip(original) {
                let parent = match self.nodes[node].parent {
                    Some(parent) if parent >= original => first_copy + (parent - original),
                    _ if node == original => new_parent,
                    _ => break,
                };
                budget = budget.checked_sub(1 + meshes.len()).ok_or(XError::TooManyCopies)?;
                for &mesh in meshes {
                    placements[mesh].push(Some(self.nodes.len()));
                }
                self.nodes.push(Node { parent: Some(parent), ..self.nodes[node].clone() });
            }
        }
        Ok(placements)
    }

    /// One list for the whole model, with each mesh's indices changed to count in it.
    fn gather_materials(&mut self) -> Vec<Material> {
        let mut table = MaterialTable::new();
        for NamedMaterial { name, meshes_before, material } in &self.materials {
            table.define(name, *meshes_before, material);
        }
        let mut lists: Vec<Vec<MaterialRef<'_>>> = Vec::new();
        for (mesh_index, NamedMesh { mesh, .. }) in self.meshes.iter().enumerate() {
            let list = mesh.materials.iter().map(|entry| match entry {
                MaterialEntry::Inline(name, material) => MaterialRef::Index(table.define(name, mesh_index, material)),
                MaterialEntry::Named(name) => MaterialRef::Name(name),
            });
            lists.push(list.collect());
        }
        for definitions in table.definitions.values_mut() {
            definitions.sort_unstable();
        }
        for (mesh_index, (NamedMesh { mesh, .. }, list)) in self.meshes.iter_mut().zip(lists).enumerate() {
            let resolved = list.into_iter().map(|material| match material {
                MaterialRef::Index(index) => index,
                MaterialRef::Name(name) => table.nearest(name, mesh_index),
            });
            let mut own: Vec<u32> = resolved.collect();
            if own.is_empty() {
                own.push(DEFAULT_MATERIAL);
            }
            for index in &mut own {
                // Another mesh may use the same material with no vertex colours.
                if let Some(material) = mesh.under_vertex_colours(&table.all[*index as usize]) {
                    *index = table.push(material);
                }
            }
            if mesh.source.materials.is_empty() {
                mesh.source.materials.push(0);
            }
            for index in &mut mesh.source.materials {
                *index = own[(*index as usize).min(own.len() - 1)];
            }
        }
        table.all
    }

    /// A clip for each animation set, without the tracks of frames that the file lacks.
    fn clips(&mut self) -> Vec<Clip> {
        let usual_rate = self.ticks_per_second.unwrap_or_else(|| animation::guess_rate(&self.sets));
        let any_case: HashMap<_, _> =
            self.node_names.iter().map(|(name, node)| (name.to_ascii_lowercase(), *node)).collect();
        let mut clips = Vec::new();
        for set in std::mem::take(&mut self.sets) {
            let mut tracks = Vec::new();
            for (frame, track) in set.tracks {
                if let Some(&node) = self.node_names.get(frame).or_else(|| any_case.get(&frame.to_ascii_lowercase())) {
                    tracks.push(Track { node, ..track });
                }
            }
            let name = String::from_utf8_lossy(set.name).into_owned();
            clips.push(Clip::new(name, set.ticks_per_second.unwrap_or(usual_rate), tracks));
        }
        clips
    }
}
