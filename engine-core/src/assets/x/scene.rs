//! The tree of frames, and joining up what refers to things by name.

use std::collections::HashMap;

use glam::{Mat4, Vec4};

use super::animation::{self, AnimationSet};
use super::mesh::{self, MaterialEntry, Mesh};
use super::tokens::{Item, Tokens, is};
use crate::assets::builder::ModelBuilder;
use crate::assets::model::{Material, Model};
use crate::assets::rig::{Clip, Node, Track};
use crate::assets::{MAX_NESTING, too_deep};

#[derive(Default)]
struct Scene<'a> {
    nodes: Vec<Node>,
    /// Of frames with one name, the first counts.
    node_names: HashMap<&'a [u8], usize>,
    /// Each with its name and the frame that it is written in.
    meshes: Vec<(&'a [u8], Option<usize>, Mesh<'a>)>,
    /// A frame, and the mesh that it places by name.
    references: Vec<(usize, &'a [u8])>,
    materials: Vec<(&'a [u8], Material)>,
    sets: Vec<AnimationSet<'a>>,
    ticks_per_second: Option<f32>,
}

pub fn read<'a>(mut tokens: impl Tokens<'a>) -> Result<Model, String> {
    let mut scene = Scene::default();
    let mut open_frames: Vec<usize> = Vec::new();
    loop {
        let frame = open_frames.last().copied();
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
            self.materials.push((name, mesh::material(tokens)?));
        } else if is(template, "AnimationSet") {
            self.sets.push(animation::read_set(tokens, name, self.ticks_per_second)?);
        } else if is(template, "AnimTicksPerSecond") {
            self.ticks_per_second = animation::read_rate(tokens)?;
        } else {
            if let Some(frame) = frame.filter(|_| is(template, "FrameTransformMatrix") && tokens.at_number()) {
                let matrix = tokens.matrix()?;
                // Only its affine part: some exporters leave rubbish in the last column.
                self.nodes[frame].rest = Mat4::from(glam::Affine3A::from_mat4(matrix));
            }
            tokens.skip_object()?;
        }
        Ok(())
    }

    fn build(mut self) -> Result<Model, String> {
        let materials = self.gather_materials();
        let clips = self.clips();
        let mut placements: Vec<Vec<Option<usize>>> = vec![Vec::new(); self.meshes.len()];
        let by_name: HashMap<_, _> =
            self.meshes.iter().enumerate().rev().map(|(index, (name, ..))| (*name, index)).collect();
        for (frame, name) in &self.references {
            if let Some(&mesh) = by_name.get(name).filter(|_| !name.is_empty()) {
                placements[mesh].push(Some(*frame));
            }
        }
        let mut builder = ModelBuilder::new(self.nodes, clips, materials);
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

    /// One list for the whole model, with each mesh's indices changed to count in it.
    fn gather_materials(&mut self) -> Vec<Material> {
        let mut all = vec![Material { colour: Vec4::new(0.6, 0.6, 0.6, 1.0), ..Material::default() }];
        let mut by_name = HashMap::new();
        let mut add = |name, material, by_name: &mut HashMap<&'a [u8], u32>| {
            by_name.insert(name, all.len() as u32);
            all.push(material);
            all.len() as u32 - 1
        };
        for (name, material) in std::mem::take(&mut self.materials) {
            add(name, material, &mut by_name);
        }
        let white = add(b"", Material::default(), &mut HashMap::new());
        for (.., mesh) in &mut self.meshes {
            let own: Vec<u32> = (std::mem::take(&mut mesh.materials).into_iter())
                .map(|entry| match entry {
                    MaterialEntry::Inline(name, material) => add(name, material, &mut by_name),
                    MaterialEntry::Named(name) => by_name.get(name).copied().unwrap_or(0),
                })
                .collect();
            let fallback = own.last().copied().unwrap_or(if mesh.source.colours.is_empty() { 0 } else { white });
            if mesh.source.materials.is_empty() {
                mesh.source.materials.push(0);
            }
            for index in &mut mesh.source.materials {
                *index = own.get(*index as usize).copied().unwrap_or(fallback);
            }
        }
        all
    }

    fn clips(&mut self) -> Vec<Clip> {
        let fallback = self.ticks_per_second.unwrap_or_else(|| animation::guess_rate(&self.sets));
        let clip = |set: AnimationSet<'_>| {
            let tracks = set.tracks.into_iter();
            let tracks =
                tracks.filter_map(|(frame, track)| Some(Track { node: *self.node_names.get(frame)?, ..track }));
            Clip::new(
                String::from_utf8_lossy(set.name).into(),
                set.ticks_per_second.unwrap_or(fallback),
                tracks.collect(),
            )
        };
        std::mem::take(&mut self.sets).into_iter().map(clip).collect()
    }
}
