//! The tree of frames, and joining up what refers to things by name.

use std::collections::HashMap;

use glam::{Mat4, Vec4};

use super::animation::{self, AnimationSet};
use super::mesh::{self, MaterialEntry, Mesh};
use super::tokens::{Item, Tokens, is};
use crate::builder::{ModelBuilder, RestPose};
use crate::model::{Material, Model};
use crate::rig::{Clip, Node, Track};
use crate::{MAX_NESTING, too_deep};

#[derive(Default)]
struct Scene<'a> {
    nodes: Vec<Node>,
    /// Of frames with one name, the first counts.
    node_names: HashMap<&'a [u8], usize>,
    /// Each with its name and the frame that it is written in.
    meshes: Vec<(&'a [u8], Option<usize>, Mesh<'a>)>,
    /// A frame, and the mesh or frame that it places by name.
    references: Vec<(usize, &'a [u8])>,
    /// Each with its name, and how many meshes came before it.
    materials: Vec<(&'a [u8], usize, Material)>,
    /// Those outside any frame, which frames may refer to.
    matrices: HashMap<&'a [u8], Mat4>,
    /// Animations outside any set.
    loose_tracks: Vec<(&'a [u8], Track)>,
    sets: Vec<AnimationSet<'a>>,
    ticks_per_second: Option<f32>,
}

pub fn read<'a>(mut tokens: impl Tokens<'a>) -> Result<Model, String> {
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
            Item::EndOfFile => return Err(tokens.error("the file ends before a frame's closing `}`")),
            // A spare one at the top does no harm.
            Item::Close => drop(open_frames.pop()),
            Item::Reference(name) => scene.references.extend(frame.map(|frame| (frame, name))),
            Item::Object { template, name } if is(template, "Frame") => {
                if open_frames.len() >= MAX_NESTING {
                    return Err(tokens.error(too_deep()));
                }
                open_frames.push(scene.nodes.len());
                scene.node_names.entry(name).or_insert(scene.nodes.len());
                scene.nodes.push(Node { parent: frame, rest: Mat4::IDENTITY });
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
        return Err(tokens.error("the file ends without a mesh, a frame or an animation"));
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
    ) -> Result<(), String> {
        if is(template, "Mesh") {
            self.meshes.push((name, frame, mesh::read(tokens)?));
        } else if is(template, "Material") {
            self.materials.push((name, self.meshes.len(), mesh::material(tokens)?));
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

    fn build(mut self) -> Result<Model, String> {
        let materials = self.gather_materials();
        let clips = self.clips();
        let placements = self.follow_references()?;
        let mut builder = ModelBuilder::new(self.nodes, clips, materials, RestPose::AsStored);
        for ((_, frame, mesh), mut frames) in self.meshes.iter().zip(placements) {
            // A mesh outside any frame is only a definition, once some frame places it.
            if frame.is_some() || frames.is_empty() {
                frames.push(*frame);
            }
            let skin: Vec<_> =
                mesh.bones.iter().map(|(bone, offset)| (self.node_names.get(bone).copied(), *offset)).collect();
            frames.into_iter().try_for_each(|frame| builder.add(&mesh.source, frame, &skin))?;
        }
        Ok(builder.finish())
    }

    /// For each mesh, the frames that place it from afar. A frame placed by name is copied, with all that it holds.
    fn follow_references(&mut self) -> Result<Vec<Vec<Option<usize>>>, String> {
        const MOST_COPIES: usize = 1 << 20;
        let by_name: HashMap<_, _> =
            self.meshes.iter().enumerate().rev().map(|(index, (name, ..))| (*name, index)).collect();
        let (mut held, mut copies) = (vec![Vec::new(); self.nodes.len()], Vec::new());
        let mut placements = vec![Vec::new(); self.meshes.len()];
        for (mesh, (_, frame, _)) in self.meshes.iter().enumerate() {
            frame.iter().for_each(|&frame| held[frame].push(mesh));
        }
        for &(frame, name) in self.references.iter().filter(|(_, name)| !name.is_empty()) {
            if let Some(&mesh) = by_name.get(name) {
                placements[mesh].push(Some(frame));
                held[frame].push(mesh);
            } else if let Some(matrix) = self.matrices.get(name) {
                self.nodes[frame].rest = *matrix;
            } else {
                copies.extend(self.node_names.get(name).map(|&original| (frame, original)));
            }
        }
        let mut budget = MOST_COPIES;
        for (parent, original) in copies {
            let first_copy = self.nodes.len();
            // A frame's descendants follow it directly.
            for (node, meshes) in held.iter().enumerate().skip(original) {
                let inner_parent = self.nodes[node].parent.and_then(|parent| parent.checked_sub(original));
                if node != original && inner_parent.is_none() {
                    break;
                }
                budget = budget
                    .checked_sub(1 + meshes.len())
                    .ok_or("it places more than the limit of a million copies by name")?;
                meshes.iter().for_each(|&mesh| placements[mesh].push(Some(self.nodes.len())));
                self.nodes.push(Node {
                    parent: Some(inner_parent.map_or(parent, |it| first_copy + it)),
                    rest: self.nodes[node].rest,
                });
            }
        }
        Ok(placements)
    }

    /// One list for the whole model, with each mesh's indices changed to count in it.
    fn gather_materials(&mut self) -> Vec<Material> {
        const GREY: u32 = 0;
        let mut all = vec![Material { colour: Vec4::new(0.6, 0.6, 0.6, 1.0), ..Material::default() }];
        // For each name, its definitions in file order: how many meshes came before, and the place in `all`.
        let mut defined: HashMap<&[u8], Vec<(usize, u32)>> = HashMap::new();
        let mut define = |name, meshes_before, material: &Material| {
            defined.entry(name).or_default().push((meshes_before, all.len() as u32));
            all.push(material.clone());
            all.len() as u32 - 1
        };
        self.materials.iter().for_each(|(name, before, material)| _ = define(*name, *before, material));
        let mut lists = Vec::new();
        for (index, (.., mesh)) in self.meshes.iter().enumerate() {
            let entries = mesh.materials.iter().map(|entry| match entry {
                MaterialEntry::Inline(name, material) => Ok(define(*name, index, material)),
                MaterialEntry::Named(name) => Err(*name),
            });
            lists.push(entries.collect::<Vec<_>>());
        }
        defined.values_mut().for_each(|definitions| definitions.sort_unstable());
        for (index, ((.., mesh), list)) in self.meshes.iter_mut().zip(lists).enumerate() {
            // The last definition before the mesh, or else the first after it.
            let nearest =
                |all: &Vec<(usize, u32)>| all[all.partition_point(|(before, _)| *before <= index).saturating_sub(1)].1;
            let mut own: Vec<u32> =
                list.into_iter().map(|it| it.unwrap_or_else(|name| defined.get(name).map_or(GREY, nearest))).collect();
            if own.is_empty() {
                own.push(GREY);
            }
            for place in &mut own {
                // Another mesh may use the same material with no vertex colours.
                if let Some(material) = mesh.under_vertex_colours(&all[*place as usize]) {
                    *place = all.len() as u32;
                    all.push(material);
                }
            }
            if mesh.source.materials.is_empty() {
                mesh.source.materials.push(0);
            }
            for index in &mut mesh.source.materials {
                *index = own[(*index as usize).min(own.len() - 1)];
            }
        }
        all
    }

    fn clips(&mut self) -> Vec<Clip> {
        let fallback = self.ticks_per_second.unwrap_or_else(|| animation::guess_rate(&self.sets));
        let any_case: HashMap<_, _> =
            self.node_names.iter().map(|(name, node)| (name.to_ascii_lowercase(), *node)).collect();
        let node =
            |name: &[u8]| self.node_names.get(name).or_else(|| any_case.get(&name.to_ascii_lowercase())).copied();
        let clip = |set: AnimationSet<'_>| {
            let tracks = set.tracks.into_iter();
            let tracks = tracks.filter_map(|(frame, track)| Some(Track { node: node(frame)?, ..track }));
            Clip::new(
                String::from_utf8_lossy(set.name).into(),
                set.ticks_per_second.unwrap_or(fallback),
                tracks.collect(),
            )
        };
        std::mem::take(&mut self.sets).into_iter().map(clip).collect()
    }
}
